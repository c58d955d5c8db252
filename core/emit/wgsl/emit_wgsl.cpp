#include "emit/text/passes.h"
#include "emit/text/spellings.h"
#include "emit/text/text_targets.h"
#include "emit/wgsl/wgsl.h"

namespace slanglens::emit {

using namespace ir;

MappedText emitWgsl(Module& module, const Options& options, Diagnostics& diagnostics) {
    legalize::bindParameters(module, {.layout = options.layout, .separateSamplers = true}, diagnostics);
    readLanesFromInputs(module);
    if (!diagnostics.hasErrors())
        legalize::lowerVaryings(module, {.subtractBaseIndices = false, .splitArrays = true}, diagnostics);
    if (diagnostics.hasErrors()) return {};
    legalize::specializePointerArguments(module, legalize::PointerArguments::ByRoot);
    legalize::lowerByteAccess(module);
    legalize::removeEmptyTypes(module);
    outlineComposites(
        module, [](const Inst* inst) { return spellingOf(inst->op, Target::Wgsl).empty() || needsFloatVectors(inst); });
    const auto isStoredApart = [](const Type* matrix, MatrixLayout order, layout::Rules rules) {
        return order == MatrixLayout::ColumnMajor || rules == layout::Rules::Std140 ||
               floatMatricesOnly().isMissing(matrix);
    };
    legalize::lowerStorageTypes(module, {.layout = options.layout, .matrices = isStoredApart, .widenElements = true});
    legalize::lowerMatrices(module, floatMatricesOnly());
    splitByParts(module,
                 [](const Inst* inst) { return inst->op == Op::FloatToHalfBits || inst->op == Op::HalfBitsToFloat; });
    if (!finishPasses(module, options, diagnostics)) return {};
    WgslDialect dialect(module, diagnostics);
    return printModule(dialect);
}

}  // namespace slanglens::emit
