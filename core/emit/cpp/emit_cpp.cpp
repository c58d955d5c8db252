#include "emit/cpp/cpp.h"
#include "emit/cuda/optix.h"
#include "emit/text/passes.h"
#include "emit/text/text_targets.h"

namespace slanglens::emit {

using namespace ir;

bool legalizeForCpp(Module& module, const Options& options, Diagnostics& diagnostics) {
    legalize::bindParameters(
        module, {.layout = options.layout, .isStatic = [](const Type*) { return false; }, .separateCounters = false},
        diagnostics);
    if (diagnostics.hasErrors()) return false;
    if (module.target != Target::Cpp) lowerOptixStages(module, diagnostics);
    lowerComputeInputs(module, diagnostics);
    if (diagnostics.hasErrors()) return false;
    legalize::lowerByteAccess(module);
    const auto isByColumn = [](const Type*, MatrixLayout order, layout::Rules) {
        return order == MatrixLayout::ColumnMajor;
    };
    legalize::lowerStorageTypes(module, {.layout = options.layout, .bools = false, .matrices = isByColumn});
    outlineComposites(module, [](const Inst*) { return true; });
    // An empty struct takes a byte in C++, and none in the layout. Python's tuples keep theirs.
    if (module.target != Target::Torch) legalize::removeEmptyTypes(module);
    legalize::lowerMatrices(
        module, {[](const Type* type) { return type->is(TypeKind::Matrix); }, [](const Inst*) { return true; }});
    splitByParts(module, [](const Inst* inst) { return inst->op >= Op::WaveReduce && inst->op <= Op::QuadSwap; });
    return finishPasses(module, options, diagnostics);
}

MappedText emitCpp(Module& module, const Options& options, Diagnostics& diagnostics) {
    if (!legalizeForCpp(module, options, diagnostics)) return {};
    CppDialect dialect(module, diagnostics);
    return printModule(dialect);
}

}  // namespace slanglens::emit
