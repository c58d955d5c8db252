// The passes that WGSL needs, in order.
#include <algorithm>

#include "emit/back_end.h"
#include "emit/text/passes.h"
#include "emit/text/spellings.h"
#include "emit/wgsl/wgsl.h"
#include "legalize/emulation.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// Whether the constants' components, in order, pass the test somewhere.
bool anyComponents(Module& module, const Inst* left, const Inst* right,
                   const std::function<bool(double, double)>& test) {
    if (left == nullptr || right == nullptr || !isConstant(left) || !isConstant(right)) return false;
    if (left->type->is(TypeKind::Scalar))
        return test(convert(left->value, ScalarKind::Double).real(), convert(right->value, ScalarKind::Double).real());
    for (uint32_t index = 0; index < left->type->count; ++index) {
        if (anyComponents(module, knownPart(module, left, index), knownPart(module, right, index), test)) return true;
    }
    return false;
}

/// WGSL refuses an operation whose constants show that its result is undefined. This gives the constant at fault.
std::optional<size_t> refusedConstant(Module& module, const Inst* inst) {
    if (!isComputation(inst->op)) return std::nullopt;
    const Insts operands = inst->operands();
    if (std::all_of(operands.begin(), operands.end(), isConstant)) return 0;
    const auto at = [&](size_t first, size_t second, const std::function<bool(double, double)>& test) {
        return anyComponents(module, operands[first], operands[second], test) ? std::optional(second) : std::nullopt;
    };
    switch (inst->op) {
    case Op::Divide:
    case Op::Remainder:
        return at(1, 1, [&](double divisor, double) { return divisor == 0 && !inst->type->hasFloats(); });
    case Op::ShiftLeft:
    case Op::ShiftRight:
        return at(1, 1, [&](double count, double) { return count < 0 || count >= bitWidth(inst->type->scalar); });
    case Op::Clamp: return at(1, 2, std::greater<>());
    case Op::SmoothStep: return at(0, 1, std::equal_to<>());
    default: return std::nullopt;
    }
}

Inst* hideRefusedConstant(Builder& builder, Inst* inst) {
    if (const std::optional<size_t> index = refusedConstant(builder.module(), inst))
        inst->setOperand(*index, builder.load(builder.variableWith(inst->operand(*index))));
    return nullptr;
}

void hideRefusedConstants(Module& module) { legalize::rewriteInsts(module, hideRefusedConstant); }

void bindParameters(const Job& job) {
    legalize::bindParameters(job.module, {.layout = job.options.layout, .separateSamplers = true}, job.diagnostics);
}

void outlineMissing(Module& module) {
    outlineComposites(
        module, [](const Inst* inst) { return spellingOf(inst->op, Target::Wgsl).empty() || needsFloatVectors(inst); });
}

void lowerStorage(const Job& job) {
    const auto isStoredApart = [](const Type* matrix, MatrixLayout order, layout::Rules rules) {
        return order == MatrixLayout::ColumnMajor || rules == layout::Rules::Std140 ||
               floatMatricesOnly().isMissing(matrix);
    };
    legalize::lowerStorageTypes(job.module,
                                {.layout = job.options.layout, .matrices = isStoredApart, .widenElements = true});
}

void splitHalfBits(Module& module) {
    splitByParts(module,
                 [](const Inst* inst) { return inst->op == Op::FloatToHalfBits || inst->op == Op::HalfBitsToFloat; });
}

void lowerBitCasts(Module& module) {
    legalize::castBitsByShifts(module, [](const Inst* cast) {
        return bitWidth(cast->type->scalar) == 64 || bitWidth(cast->operand(0)->type->scalar) == 64;
    });
}

Code print(const Job& job) {
    WgslDialect dialect(job.module, job.diagnostics);
    return {printModule(dialect)};
}

}  // namespace

BackEnd wgslBackEnd() {
    Steps steps = withTextSteps(
        {
            {{"bind-parameters", bindParameters},
             "It lays out the parameters as they were declared, so no type may have changed yet."},
            {{"wgsl-operations", plainly<lowerWgslOperations>},
             "It rewrites what WGSL lacks, and needs each resource to be a Global."},
            {passes::laneInputs, "It makes system values, so it comes before the varyings."},
            {passes::splitVaryings, "An input or an output is a scalar or a vector."},
            {passes::pointerArgumentsByRoot, "Only a pointer to a local can be passed. Each root is a Global by now."},
            {passes::floatAtomics,
             "Atomics are of integers. It makes byte addresses, so it comes before those are lowered."},
            {passes::byteAccess, "WGSL has only buffers of words."},
            {passes::emptyTypes, "A struct must have a member."},
            {{"composites", plainly<outlineMissing>},
             "The expansions work on matrices, so they come before those are lowered."},
            {{"storage-types", lowerStorage}, "It needs a matrix's order, which an array of rows no longer has."},
            {passes::floatMatrices,
             "There are only matrices of floats. The passes that need to see a matrix have run."},
            {{"by-parts", plainly<splitHalfBits>}, "The bits of a 'half' are packed a component at a time."},
            {{"bit-casts", plainly<lowerBitCasts>},
             "'bitcast' takes nothing of 64 bits. It follows byte access, which makes casts."},
        },
        true);
    steps.emplace_back(passes::unusedGlobals,
                       "A host that takes the layout from the shader cannot bind what simplifying left unused.");
    steps.push_back({{"wgsl-constants", plainly<hideRefusedConstants>},
                     "WGSL refuses undefined results of constants. Simplifying would undo this, so it comes last."});
    return {std::move(steps), print};
}

}  // namespace slanglens::emit
