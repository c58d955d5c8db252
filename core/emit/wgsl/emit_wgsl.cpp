// The passes that WGSL needs, in order.
#include <algorithm>

#include "emit/text/passes.h"
#include "emit/text/spellings.h"
#include "emit/text/text_targets.h"
#include "emit/wgsl/wgsl.h"
#include "legalize/emulation.h"
#include "opt/passes.h"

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

}  // namespace

MappedText emitWgsl(Module& module, const Options& options, Diagnostics& diagnostics) {
    legalize::bindParameters(module, {.layout = options.layout, .separateSamplers = true}, diagnostics);
    if (diagnostics.hasErrors()) return {};
    lowerWgslOperations(module);
    readLanesFromInputs(module);
    legalize::lowerVaryings(module, {.subtractBaseIndices = false, .splitArrays = true}, diagnostics);
    if (diagnostics.hasErrors()) return {};
    legalize::specializePointerArguments(module, legalize::PointerArguments::ByRoot);
    legalize::emulateFloatAtomics(module);
    legalize::lowerByteAccess(module, options.byteRules);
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
    legalize::rewriteInsts(module, hideRefusedConstant);
    WgslDialect dialect(module, diagnostics);
    return printModule(dialect);
}

}  // namespace slanglens::emit
