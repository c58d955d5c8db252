// The passes that Metal needs, in order.
#include "emit/back_end.h"
#include "emit/metal/metal.h"
#include "emit/text/passes.h"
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

void lowerShuffles(Module& module) { legalize::rewriteInsts(module, shuffleBoolsAsIntegers); }

void bindParameters(const Job& job) {
    // Metal passes and stores buffers and textures as it does other values.
    const auto isStatic = [](const Type* type) {
        return type->is(OpaqueKind::AppendStructuredBuffer) || type->is(OpaqueKind::ConsumeStructuredBuffer);
    };
    legalize::bindParameters(job.module, {.layout = job.options.layout, .isStatic = isStatic}, job.diagnostics);
}

void specializePointers(Module& module) {
    legalize::specializePointerArguments(module, legalize::PointerArguments::ByAddressSpace);
}

/// A vector of three has the size of four, so only another such has its size.
void lowerBitCasts(Module& module) {
    legalize::castBitsByShifts(
        module, [](const Inst* cast) { return (cast->type->count == 3) != (cast->operand(0)->type->count == 3); });
}

void outlineMissing(Module& module) { outlineComposites(module, needsFloatVectors); }

void lowerStorage(const Job& job) {
    const auto isStoredApart = [](const Type* matrix, MatrixLayout order, layout::Rules rules) {
        return order == MatrixLayout::ColumnMajor || rules == layout::Rules::C || floatMatricesOnly().isMissing(matrix);
    };
    legalize::lowerStorageTypes(job.module, {.layout = job.options.layout, .bools = false, .matrices = isStoredApart});
}

Code print(const Job& job) {
    MetalDialect dialect(job.module, job.diagnostics);
    dialect.output.require("#include <metal_stdlib>");
    dialect.output.require("using namespace metal;");
    return {printModule(dialect)};
}

}  // namespace

BackEnd metalBackEnd() {
    return {
        withTextSteps({
            {{"combined-textures", plainly<legalize::pairCombinedTextures>},
             "Metal has none. The two halves take a binding each, so it comes first."},
            {{"bind-parameters", bindParameters}, "It lays out the parameters, so no other type may have changed yet."},
            {passes::laneInputs, "It makes system values, so it comes before the varyings."},
            {passes::splitVaryings, "An input or an output is a scalar or a vector."},
            {{"metal-meshes", plainly<lowerMetalMeshStages>},
             "It gathers the Output globals that lowering the varyings made."},
            {{"pointer-arguments", plainly<specializePointers>},
             "A pointer's type names its address space, and no root moves to another after this."},
            {passes::queryObjects, "A ray query cannot be copied."},
            {passes::byteAccess, "Metal has only buffers of words."},
            {{"bit-casts", plainly<lowerBitCasts>},
             "'as_type' needs equal sizes. It follows byte access, which makes casts."},
            {{"metal-shuffles", plainly<lowerShuffles>}, "Only a vote takes a 'bool'."},
            {{"composites", plainly<outlineMissing>},
             "The expansions work on matrices, so they come before those are lowered."},
            {{"storage-types", lowerStorage}, "It needs a matrix's order, which an array of rows no longer has."},
            {passes::floatMatrices,
             "There are only matrices of floats. The passes that need to see a matrix have run."},
        }),
        print};
}

}  // namespace slanglens::emit
