#include "interp/program.h"

#include "interp/run/grid.h"
#include "interp/translate/translate.h"
#include "opt/index_in_memory.h"

namespace slanglens::interp {

std::optional<Program> Program::prepare(ir::Module& module, ir::Function* root, const Options& options,
                                        Diagnostics& diagnostics) {
    opt::indexInMemory(module);
    expandForEngine(module, root);
    try {
        Program program;
        program.code_ = translate(module, root, options, Use::Program);
        return program;
    } catch (Trap& stop) {
        report(stop, root->range, diagnostics);
        return std::nullopt;
    }
}

std::span<const Input> Program::inputs() const { return code_->inputs; }

std::array<uint32_t, 3> Program::groupSize() const { return code_->groupSize; }

Outcome Program::dispatch(std::array<uint32_t, 3> groups, Bindings& bindings, const Budget& budget,
                          Diagnostics& diagnostics) const {
    const Grid grid(*code_, groups);
    return runBatches(*code_, grid.plan(), bindings, budget, diagnostics);
}

}  // namespace slanglens::interp
