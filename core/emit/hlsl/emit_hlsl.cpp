// The passes that HLSL needs, in order.
#include <algorithm>

#include "emit/back_end.h"
#include "emit/hlsl/hlsl.h"
#include "emit/text/passes.h"
#include "legalize/double_mathematics.h"
#include "legalize/emulation.h"
#include "legalize/stage_objects.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// DXIL has little more than the four operators for a `double`.
bool lacksDoubles(const Inst* inst) {
    switch (inst->op) {
    case Op::Remainder:
    case Op::Sqrt:
    case Op::Rsqrt:
    case Op::Log10:
    case Op::Frac:
    case Op::Dot:
    case Op::Length:
    case Op::Distance:
    case Op::Normalize: return true;
    default: return isRounding(inst->op) || isTranscendental(inst->op);
    }
}

bool isDoubleAsWords(const Type* whole, const Type* words) {
    return whole->is(TypeKind::Scalar) && whole->scalar == ScalarKind::Double && words->scalar == ScalarKind::UInt32;
}

/// HLSL's votes are of one `bool`, and none is exclusive.
Inst* voteInIntegers(Builder& builder, const Inst* inst) {
    if (inst->op != Op::WaveReduce || inst->type->scalar != ScalarKind::Bool) return nullptr;
    return legalize::isWaveVote(inst) ? nullptr : legalize::computeIn(builder, inst, ScalarKind::UInt32);
}

void bindParameters(const Job& job) {
    legalize::bindParameters(job.module,
                             {.layout = job.options.layout, .separateCounters = false, .separateSamplers = true},
                             job.diagnostics);
}

/// A payload must be passed even when it holds nothing.
void removeEmptyTypesOutsidePayloads(Module& module) {
    if (std::ranges::all_of(module.roots, [](const Function* root) { return root->stage <= Stage::Fragment; }))
        legalize::removeEmptyTypes(module);
}

void lowerPaddedByteAccess(const Job& job) {
    if (job.options.byteRules != layout::Rules::Scalar) legalize::lowerByteAccess(job.module, job.options.byteRules);
}

void lowerVotes(Module& module) { legalize::rewriteInsts(module, voteInIntegers); }

void emulateDoubles(Module& module) { legalize::emulateDoubleMathematics(module, lacksDoubles); }

void lowerBitCasts(Module& module) {
    legalize::castBitsByShifts(module, [](const Inst* cast) {
        return !isDoubleAsWords(cast->type, cast->operand(0)->type) &&
               !isDoubleAsWords(cast->operand(0)->type, cast->type);
    });
}

void splitWideCasts(Module& module) {
    splitByParts(module, [](const Inst* inst) {
        return inst->op == Op::BitCast && bitWidth(inst->type->scalar) == 64 &&
               inst->type->count == inst->operand(0)->type->count;
    });
}

Code print(const Job& job) {
    HlslDialect dialect(job.module, job.diagnostics);
    dialect.stageTypes = describeHlslStages(job.module);
    dialect.output.require(fmt::format("#pragma pack_matrix({}_major)",
                                       job.module.matrixLayout == MatrixLayout::RowMajor ? "row" : "column"));
    return {printModule(dialect)};
}

}  // namespace

BackEnd hlslBackEnd() {
    return {
        withTextSteps({
            {{"bind-parameters", bindParameters},
             "It lays out the parameters as they were declared, so no type may have changed yet."},
            {passes::pointerArgumentsByRoot,
             "An 'inout' argument is a copy. Each root is a Global once the parameters are bound."},
            {passes::queryObjects, "A ray query cannot be copied."},
            {{"empty-types", plainly<removeEmptyTypesOutsidePayloads>}, "DXC can hang on a struct that holds nothing."},
            {{"hlsl-system-values", plainly<passSystemValues>},
             "Only an entry point's parameter can have a system value."},
            {{"hlsl-payloads", plainly<wrapHlslPayloads>}, "DXC takes only a struct as a payload."},
            {{"byte-access", lowerPaddedByteAccess}, "'Load<T>' knows only the natural layout."},
            {passes::floatAtomics,
             "HLSL has no atomic arithmetic on floats. It needs each address's root, so it follows the pointer "
             "arguments."},
            {{"hlsl-votes", plainly<lowerVotes>}, "A vote is of one 'bool'."},
            {{"double-mathematics", plainly<emulateDoubles>},
             "DXIL has little more than the four operators for a 'double'."},
            {{"bit-casts", plainly<lowerBitCasts>},
             "The casts keep a component's width. It follows the emulations, which make casts."},
            {{"by-parts", plainly<splitWideCasts>},
             "Casts of 64 bits are of scalars. It follows the last pass that makes one."},
        }),
        print};
}

}  // namespace slanglens::emit
