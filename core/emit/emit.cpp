// Picks the back end of the module's target, and runs it.
#include "emit/emit.h"

#include "base/target_info.h"
#include "emit/back_end.h"
#include "emit/text/line_directives.h"

namespace slanglens::emit {

Code emit(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    const BackEnd backEnd = backEndOf(module.target);
    const Job job{module, options, diagnostics};
    if (!runPasses(backEnd.steps, job) || options.passesOnly) return {};
    Code code = backEnd.print(job);
    const TargetInfo::Grammar grammar = infoOf(module.target).grammar;
    const bool hasPreprocessor = grammar == TargetInfo::Grammar::C || grammar == TargetInfo::Grammar::Cpp;
    if (options.lineDirectives && options.sources != nullptr && hasPreprocessor)
        code.text = withLineDirectives(code.text, *options.sources, module.target);
    return code;
}

}  // namespace slanglens::emit
