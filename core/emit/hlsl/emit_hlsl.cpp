#include "emit/hlsl/hlsl.h"
#include "emit/text/passes.h"
#include "emit/text/text_targets.h"

namespace slanglens::emit {

MappedText emitHlsl(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    legalize::bindParameters(module, {.layout = options.layout, .separateCounters = false, .separateSamplers = true},
                             diagnostics);
    if (diagnostics.hasErrors()) return {};
    legalize::specializePointerArguments(module, legalize::PointerArguments::ByRoot);
    if (!finishPasses(module, options, diagnostics)) return {};
    HlslDialect dialect(module, diagnostics);
    dialect.output.require(
        fmt::format("#pragma pack_matrix({}_major)", module.matrixLayout == MatrixLayout::RowMajor ? "row" : "column"));
    return printModule(dialect);
}

}  // namespace slanglens::emit
