#include "emit/text/passes.h"
#include "emit/text/spellings.h"
#include "emit/text/text_targets.h"
#include "emit/wgsl/wgsl.h"
#include "legalize/emulation.h"
#include "opt/passes.h"

namespace slanglens::emit {

using namespace ir;

MappedText emitWgsl(Module& module, const Options& options, Diagnostics& diagnostics) {
    legalize::bindParameters(module, {.layout = options.layout, .separateSamplers = true}, diagnostics);
    if (diagnostics.hasErrors()) return {};
    lowerWgslOperations(module);
    readLanesFromInputs(module);
    legalize::lowerVaryings(module, {.subtractBaseIndices = false, .splitArrays = true}, diagnostics);
    if (diagnostics.hasErrors()) return {};
    legalize::specializePointerArguments(module, legalize::PointerArguments::ByRoot);
    legalize::emulateFloatAtomics(module);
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
    legalize::castBitsByShifts(module, [](const Inst* cast) {
        return bitWidth(cast->type->scalar) == 64 || bitWidth(cast->operand(0)->type->scalar) == 64;
    });
    if (!finishPasses(module, options, diagnostics)) return {};
    // A host that takes the layout from the shader cannot bind what the shader does not use.
    opt::removeUnreachable(module, true);
    WgslDialect dialect(module, diagnostics);
    return printModule(dialect);
}

}  // namespace slanglens::emit
