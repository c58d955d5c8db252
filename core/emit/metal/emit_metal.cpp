// The passes that Metal needs, in order.
#include "emit/metal/metal.h"
#include "emit/text/passes.h"
#include "emit/text/text_targets.h"
#include "legalize/emulation.h"
#include "legalize/resources.h"
#include "legalize/stage_objects.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// Only a vote takes a `bool`, and only one.
Inst* shuffleBoolsAsIntegers(Builder& builder, const Inst* inst) {
    if (!sharesBetweenLanes(inst->op) || inst->type->scalar != ScalarKind::Bool) return nullptr;
    return legalize::isWaveVote(inst) ? nullptr : legalize::computeIn(builder, inst, ScalarKind::UInt32);
}

}  // namespace

MappedText emitMetal(Module& module, const Options& options, Diagnostics& diagnostics) {
    // Metal passes and stores buffers and textures as it does other values.
    const auto isStatic = [](const Type* type) {
        return type->is(OpaqueKind::AppendStructuredBuffer) || type->is(OpaqueKind::ConsumeStructuredBuffer);
    };
    legalize::pairCombinedTextures(module);
    legalize::bindParameters(module, {.layout = options.layout, .isStatic = isStatic}, diagnostics);
    readLanesFromInputs(module);
    if (!diagnostics.hasErrors())
        legalize::lowerVaryings(module, {.subtractBaseIndices = false, .splitArrays = true}, diagnostics);
    if (diagnostics.hasErrors()) return {};
    lowerMetalMeshStages(module);
    legalize::specializePointerArguments(module, legalize::PointerArguments::ByAddressSpace);
    legalize::mergeQueryObjects(module);
    legalize::lowerByteAccess(module, options.byteRules);
    // A vector of three has the size of four, so only another such has its size.
    legalize::castBitsByShifts(
        module, [](const Inst* cast) { return (cast->type->count == 3) != (cast->operand(0)->type->count == 3); });
    legalize::rewriteInsts(module, shuffleBoolsAsIntegers);
    outlineComposites(module, needsFloatVectors);
    const auto isStoredApart = [](const Type* matrix, MatrixLayout order, layout::Rules rules) {
        return order == MatrixLayout::ColumnMajor || rules == layout::Rules::C || floatMatricesOnly().isMissing(matrix);
    };
    legalize::lowerStorageTypes(module, {.layout = options.layout, .bools = false, .matrices = isStoredApart});
    legalize::lowerMatrices(module, floatMatricesOnly());
    if (!finishPasses(module, options, diagnostics)) return {};
    MetalDialect dialect(module, diagnostics);
    dialect.output.require("#include <metal_stdlib>");
    dialect.output.require("using namespace metal;");
    return printModule(dialect);
}

}  // namespace slanglens::emit
