// The opcodes and their properties, all from `ops.def`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/scalar.h"

namespace slanglens::ir {

enum class Op : uint8_t {
#define OP(name, ...) name,
#include "ir/ops.def"
#undef OP
};

// A range of opcodes would silently take in, or leave out, the next one that is added. Ask for a property.
bool operator<(Op, Op) = delete;
bool operator<=(Op, Op) = delete;
bool operator>(Op, Op) = delete;
bool operator>=(Op, Op) = delete;
bool operator<=>(Op, Op) = delete;

/// Switch on it with no `default`, so that a new class does not compile until each switch has placed it.
enum class OpClass : uint8_t {
    Constant,
    Memory,
    Aggregate,
    Operator,  ///< a `UnaryOp` or a `BinaryOp`
    Selection,
    Conversion,
    Mathematics,  ///< a function that every target has, and that `evaluate` computes
    Composite,    ///< a function that `opt/expand.h` can rewrite in terms of simpler ones
    Marker,       ///< gives its operand, and says something about it
    Buffer,
    Atomic,
    Texture,
    Barrier,
    Wave,
    ScreenDerivative,
    Stage,     ///< talks to the rest of the pipeline, or to the host
    Template,  ///< the `name` of the instruction spells it in the target's language
    Assembly,
    Call,
    Control,  ///< owns regions, or leaves one
};

enum class Effect : uint8_t {
    Pure,
    Declare,     ///< has an identity, so two are never merged, but an unused one can go
    Read,        ///< of memory that may change
    Convergent,  ///< depends on which threads run it, so it stays where it is
    Write,
    Control,
    Exit,  ///< only ever the last of its region
};

namespace op_rows {

enum Flag : uint32_t {
    none = 0,
    byComponent = 1 << 0,  ///< on a vector or a matrix, it treats each component alone
    oneType = 1 << 1,      ///< the operands and the result have the same type
    plain = byComponent | oneType,

    rule = 1 << 2,       ///< `autodiff/rules.cpp` has its derivative
    expansion = 1 << 3,  ///< a composite that is differentiated through its expansion

    arithmetic = 1 << 4,
    bitwise = 1 << 5,
    shift = 1 << 6,
    logical = 1 << 7,
    equality = 1 << 8,
    ordering = 1 << 9,

    rounds = 1 << 10,          ///< gives a whole number, so it leaves an integer as it is
    transcendental = 1 << 11,  ///< graphics targets lack it for doubles
    onBits = 1 << 12,          ///< counts, finds or reverses bits

    combines = 1 << 13,  ///< an atomic that computes what it stores from the old value
    samples = 1 << 14,   ///< takes a sampler after the texture, unless the texture is combined
    measures = 1 << 15,  ///< asks about a texture's extent, and not about its texels
    probe = 1 << 16,     ///< tells a debugger about its operands, and does nothing to them
};

constexpr int8_t varies = -1;

struct Row {
    OpClass opClass;
    Effect effect;
    int8_t operands;
    uint32_t flags;
};

inline constexpr Row rows[] = {
#define OP(name, opClass, effect, operands, flags) {OpClass::opClass, Effect::effect, operands, flags},
#include "ir/ops.def"
#undef OP
};

constexpr const Row& of(Op op) { return rows[static_cast<size_t>(op)]; }
constexpr bool has(Op op, uint32_t anyOf) { return (of(op).flags & anyOf) != 0; }

}  // namespace op_rows

inline constexpr Op allOps[] = {
#define OP(name, ...) Op::name,
#include "ir/ops.def"
#undef OP
};
inline constexpr size_t opCount = std::size(allOps);
/// For tables with a place for each opcode.
constexpr size_t indexOf(Op op) { return static_cast<size_t>(op); }

constexpr OpClass classOf(Op op) { return op_rows::of(op).opClass; }
constexpr Effect effectOf(Op op) { return op_rows::of(op).effect; }
/// Nothing when it varies.
constexpr std::optional<size_t> operandCountOf(Op op) {
    const int8_t count = op_rows::of(op).operands;
    return count == op_rows::varies ? std::nullopt : std::optional(static_cast<size_t>(count));
}

constexpr bool isAggregate(Op op) { return classOf(op) == OpClass::Aggregate; }
constexpr bool isOperator(Op op) { return classOf(op) == OpClass::Operator; }
constexpr bool isComposite(Op op) { return classOf(op) == OpClass::Composite; }
constexpr bool isAtomic(Op op) { return classOf(op) == OpClass::Atomic; }
constexpr bool isOnTexture(Op op) { return classOf(op) == OpClass::Texture; }
constexpr bool isWave(Op op) { return classOf(op) == OpClass::Wave; }
constexpr bool isScreenDerivative(Op op) { return classOf(op) == OpClass::ScreenDerivative; }
constexpr bool hasTemplate(Op op) { return classOf(op) == OpClass::Template; }
/// Mathematics, composite or not.
constexpr bool isFunction(Op op) { return classOf(op) == OpClass::Mathematics || isComposite(op); }
/// It makes a new number from the values of its operands alone.
constexpr bool isComputation(Op op) {
    return isOperator(op) || isFunction(op) || classOf(op) == OpClass::Selection || classOf(op) == OpClass::Conversion;
}
/// It only names, moves or regroups values.
constexpr bool onlyMovesData(Op op) {
    return classOf(op) == OpClass::Constant || classOf(op) == OpClass::Memory || isAggregate(op) || op == Op::Return;
}
/// Its instruction's `name` is a part of what it does, and not the name of a variable.
constexpr bool isNamedByText(Op op) { return hasTemplate(op) || op == Op::SystemValue; }

constexpr bool isByComponent(Op op) { return op_rows::has(op, op_rows::byComponent); }
constexpr bool hasOneType(Op op) { return op_rows::has(op, op_rows::oneType); }
constexpr bool hasPrimitiveRule(Op op) { return op_rows::has(op, op_rows::rule); }
constexpr bool isDifferentiatedByExpansion(Op op) { return op_rows::has(op, op_rows::expansion); }
constexpr bool isArithmetic(Op op) { return op_rows::has(op, op_rows::arithmetic); }
constexpr bool isBitwise(Op op) { return op_rows::has(op, op_rows::bitwise); }
constexpr bool isShift(Op op) { return op_rows::has(op, op_rows::shift); }
constexpr bool isLogical(Op op) { return op_rows::has(op, op_rows::logical); }
constexpr bool isEquality(Op op) { return op_rows::has(op, op_rows::equality); }
constexpr bool isOrdering(Op op) { return op_rows::has(op, op_rows::ordering); }
constexpr bool isComparison(Op op) { return isEquality(op) || isOrdering(op); }
constexpr bool isRounding(Op op) { return op_rows::has(op, op_rows::rounds); }
constexpr bool isTranscendental(Op op) { return op_rows::has(op, op_rows::transcendental); }
constexpr bool isOnBits(Op op) { return op_rows::has(op, op_rows::onBits); }
constexpr bool isCombiningAtomic(Op op) { return op_rows::has(op, op_rows::combines); }
constexpr bool takesSampler(Op op) { return op_rows::has(op, op_rows::samples); }
constexpr bool measuresTexture(Op op) { return op_rows::has(op, op_rows::measures); }
constexpr bool isProbe(Op op) { return op_rows::has(op, op_rows::probe); }

/// It reads and writes in one step.
constexpr bool isAtomicUpdate(Op op) { return isAtomic(op) && op != Op::AtomicLoad && op != Op::AtomicStore; }
/// Its result comes from the values that other lanes of the wave give as `[0]`.
constexpr bool sharesBetweenLanes(Op op) { return isWave(op) && isByComponent(op); }

/// Its name in `ops.def`.
std::string_view opName(Op op);
std::optional<Op> findOp(std::string_view name);
Op toOp(UnaryOp op);
Op toOp(BinaryOp op);
std::optional<UnaryOp> asUnary(Op op);
std::optional<BinaryOp> asBinary(Op op);

}  // namespace slanglens::ir
