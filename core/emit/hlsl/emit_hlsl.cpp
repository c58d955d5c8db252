// The passes that HLSL needs, in order.
#include <algorithm>

#include "emit/hlsl/hlsl.h"
#include "emit/text/passes.h"
#include "emit/text/text_targets.h"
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

}  // namespace

MappedText emitHlsl(Module& module, const Options& options, Diagnostics& diagnostics) {
    legalize::bindParameters(module, {.layout = options.layout, .separateCounters = false, .separateSamplers = true},
                             diagnostics);
    if (diagnostics.hasErrors()) return {};
    legalize::specializePointerArguments(module, legalize::PointerArguments::ByRoot);
    legalize::mergeQueryObjects(module);
    // DXC can hang on structs that hold nothing, but a payload must be passed even then.
    if (std::all_of(module.roots.begin(), module.roots.end(),
                    [](const Function* root) { return root->stage <= Stage::Fragment; }))
        legalize::removeEmptyTypes(module);
    passSystemValues(module);
    wrapHlslPayloads(module);
    if (options.byteRules != layout::Rules::Scalar) legalize::lowerByteAccess(module, options.byteRules);
    legalize::emulateFloatAtomics(module);
    legalize::rewriteInsts(module, voteInIntegers);
    legalize::emulateDoubleMathematics(module, lacksDoubles);
    legalize::castBitsByShifts(module, [](const Inst* cast) {
        return !isDoubleAsWords(cast->type, cast->operand(0)->type) &&
               !isDoubleAsWords(cast->operand(0)->type, cast->type);
    });
    splitByParts(module, [](const Inst* inst) {
        return inst->op == Op::BitCast && bitWidth(inst->type->scalar) == 64 &&
               inst->type->count == inst->operand(0)->type->count;
    });
    if (!finishPasses(module, options, diagnostics)) return {};
    HlslDialect dialect(module, diagnostics);
    dialect.stageTypes = describeHlslStages(module);
    dialect.output.require(
        fmt::format("#pragma pack_matrix({}_major)", module.matrixLayout == MatrixLayout::RowMajor ? "row" : "column"));
    return printModule(dialect);
}

}  // namespace slanglens::emit
