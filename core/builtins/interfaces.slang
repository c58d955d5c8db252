// The interfaces that generic code is written against, and the operators that they give.

/// A type whose values can be tested for equality and put in order.
interface IComparable {
    /// Whether the two values are equal.
    bool equals(This other);
    /// Whether this value comes before `other`.
    bool lessThan(This other);
    /// Whether this value comes before `other` or equals it.
    bool lessThanOrEquals(This other);
    // Vectors and matrices override these, to work by component.
    This __min(This other) { return lessThan(other) ? this : other; }
    This __max(This other) { return other.lessThan(this) ? this : other; }
}

/// A type with `+`, `-`, `*`, `/` and `%`.
interface IArithmetic : IComparable {
    /// The sum, as `+` gives it.
    This add(This other);
    /// The difference, as `-` gives it.
    This sub(This other);
    /// The product, as `*` gives it.
    This mul(This other);
    /// The quotient, as `/` gives it.
    This div(This other);
    /// The remainder, as `%` gives it.
    This mod(This other);
    /// The value with its sign reversed.
    This neg();
    /// The value that stands for an integer.
    [OverloadRank(2)] __init(int val);
}

/// A type with the logical, bitwise and shift operators.
interface ILogical : IComparable {
    /// Shifted left by `value` bits.
    This shl(int value);
    /// Shifted right by `value` bits.
    This shr(int value);
    /// The bits set in both, as `&` gives them.
    This bitAnd(This other);
    /// The bits set in either, as `|` gives them.
    This bitOr(This other);
    /// The bits set in just one, as `^` gives them.
    This bitXor(This other);
    /// Every bit inverted, as `~` gives it.
    This bitNot();
    /// One if both are nonzero, else zero.
    This and(This other);
    /// One if either is nonzero, else zero.
    This or(This other);
    /// One if the value is zero, else zero.
    This not();
    /// The value that stands for an integer.
    [OverloadRank(1)] __init(int val);
}

/// An integer, or a vector of integers.
interface IInteger : IArithmetic, ILogical {
    /// The value as an `int`.
    int toInt();
    /// The value as an `int64_t`.
    int64_t toInt64();
    /// The value as a `uint`.
    uint toUInt();
    /// The value as a `uint64_t`.
    uint64_t toUInt64();
    /// The value that stands for an integer.
    __init(int val);
    __init(int64_t val);
}

#define DIFFERENTIABLE_ARITHMETIC(rank) \
    [Differentiable] [OverloadRank(rank)] This add(This other); \
    [Differentiable] [OverloadRank(rank)] This sub(This other); \
    [Differentiable] [OverloadRank(rank)] This mul(This other); \
    [Differentiable] [OverloadRank(rank)] This div(This other); \
    [Differentiable] [OverloadRank(rank)] This neg();

/// A type whose `+`, `-`, `*` and `/` carry derivatives.
interface IDifferentiableArithmetic : IArithmetic, IDifferentiable {
    /// Arithmetic that carries derivatives.
    DIFFERENTIABLE_ARITHMETIC(1)
}

/// A floating-point scalar, vector or matrix, or a type that behaves as one.
interface IFloat : IArithmetic, IDifferentiable {
    /// Arithmetic that carries derivatives.
    DIFFERENTIABLE_ARITHMETIC(2)
    /// The remainder, as `%` gives it.
    [Differentiable] [OverloadRank(2)] This mod(This other);
    /// The value multiplied by a scalar.
    [Differentiable] This scale<T : __BuiltinFloatingPointType>(T scale);
    /// The value as a `float`; for a vector or a matrix, its first component.
    [TreatAsDifferentiable] float toFloat();
    /// The value that stands for a `float`.
    [TreatAsDifferentiable] __init(float value);
}

/// A type with a least and a greatest finite value.
interface IRangedValue {
    /// The greatest finite value.
    static const This maxValue;
    /// The least finite value.
    static const This minValue;
}

/// A type that can be made from no arguments.
interface IDefaultInitializable {
    /// The default value.
    __init();
}

/// A sequence whose elements can be read by index.
interface IArray<T> {
    /// The number of elements.
    int getCount();
    /// The element at `index`.
    __subscript(int index) -> T { [MaybeDifferentiable] get; }
}

/// A sequence whose elements can be read and written by index.
interface IRWArray<T> : IArray<T> {
    /// The element at `index`.
    [OverloadRank(1)] __subscript(int index) -> T { [MaybeDifferentiable] get; [MaybeDifferentiable] set; }
}

/// Something that can be called, and that may change itself when it is.
interface IMutatingFunc<TR, each TP> {
    /// Calls it.
    [mutating] TR operator()(expand each TP p);
}

/// Something that can be called, such as a lambda.
interface IFunc<TR, each TP> : IMutatingFunc<TR, expand each TP> {
    /// Calls it.
    [OverloadRank(2)] TR operator()(expand each TP p);
}

/// Something whose call carries derivatives, and that may change itself.
interface IDifferentiableMutatingFunc<TR : IDifferentiable, each TP : IDifferentiable>
    : IMutatingFunc<TR, expand each TP> {
    /// Calls it.
    [Differentiable] [mutating] [OverloadRank(1)] TR operator()(expand each TP p);
}

/// Something whose call carries derivatives.
interface IDifferentiableFunc<TR : IDifferentiable, each TP : IDifferentiable>
    : IFunc<TR, expand each TP>, IDifferentiableMutatingFunc<TR, expand each TP> {
    /// Calls it.
    [Differentiable] [OverloadRank(3)] TR operator()(expand each TP p);
}

/// What every `enum` conforms to.
interface __EnumType {
    /// The integer type that holds the cases.
    associatedtype __Tag;
}

extension<E : __EnumType> E : ILogical {
    bool equals(This other) { return this == other; }
    bool lessThan(This other) { return this < other; }
    bool lessThanOrEquals(This other) { return this <= other; }
    This shl(int value) { return This(E.__Tag(this) << value); }
    This shr(int value) { return This(E.__Tag(this) >> value); }
    This bitAnd(This other) { return this & other; }
    This bitOr(This other) { return this | other; }
    This bitXor(This other) { return this ^ other; }
    This bitNot() { return ~this; }
    This and(This other) { return This(bool(this) && bool(other)); }
    This or(This other) { return This(bool(this) || bool(other)); }
    This not() { return !this; }
    __init(int val) { this = This(val); }
}

// The ranks are negative so that an operator that the user wrote comes first.
#define BINARY(bound, rank, symbol, method) \
    [OverloadRank(rank)] __generic<T : bound> T operator symbol(T left, T right) { return left.method(right); }
#define UNARY(bound, rank, symbol, method) \
    [OverloadRank(rank)] __generic<T : bound> __prefix T operator symbol(T value) { return value.method(); }
#define ARITHMETIC(DEFINE, symbol, method) \
    DEFINE(IArithmetic, -3, symbol, method) \
    [Differentiable] DEFINE(IDifferentiableArithmetic, -2, symbol, method) \
    [Differentiable] DEFINE(IFloat, -1, symbol, method)
#define UPDATE(symbol, method) \
    [OverloadRank(-1)] __generic<T : ILogical> T operator symbol(inout T left, T right) { return left = left.method(right); }
#define COMPARISON(symbol, test) \
    [OverloadRank(-1)] __generic<T : IComparable> bool operator symbol(T left, T right) { return test; }

/// Calls `add`.
ARITHMETIC(BINARY, +, add)
/// Calls `sub`.
ARITHMETIC(BINARY, -, sub)
/// Calls `mul`.
ARITHMETIC(BINARY, *, mul)
/// Calls `div`.
ARITHMETIC(BINARY, /, div)
/// Calls `neg`.
ARITHMETIC(UNARY, -, neg)
/// The value itself.
[OverloadRank(-1)] __generic<T : IArithmetic> __prefix T operator +(T value) { return value; }
/// Calls `mod`.
BINARY(IArithmetic, -3, %, mod)
[Differentiable] BINARY(IFloat, -1, %, mod)
/// Calls `bitAnd`.
BINARY(ILogical, -1, &, bitAnd)
/// Calls `bitOr`.
BINARY(ILogical, -1, |, bitOr)
/// Calls `bitXor`.
BINARY(ILogical, -1, ^, bitXor)
/// Calls `and`.
BINARY(ILogical, -1, &&, and)
/// Calls `or`.
BINARY(ILogical, -1, ||, or)
/// Calls `bitNot`.
UNARY(ILogical, -1, ~, bitNot)
/// Calls `not`.
UNARY(ILogical, -1, !, not)
/// Calls `bitAnd`, and stores the result.
UPDATE(&=, bitAnd)
/// Calls `bitOr`, and stores the result.
UPDATE(|=, bitOr)
/// Calls `bitXor`, and stores the result.
UPDATE(^=, bitXor)
/// Calls `equals`.
COMPARISON(==, left.equals(right))
/// The opposite of `equals`.
COMPARISON(!=, !left.equals(right))
/// Calls `lessThan`.
COMPARISON(<, left.lessThan(right))
/// Calls `lessThanOrEquals`.
COMPARISON(<=, left.lessThanOrEquals(right))
/// Calls `lessThan`, with the sides swapped.
COMPARISON(>, right.lessThan(left))
/// Calls `lessThanOrEquals`, with the sides swapped.
COMPARISON(>=, right.lessThanOrEquals(left))

/// The lesser of two values.
[OverloadRank(-1)] T min<T : IComparable>(T x, T y) { return x.__min(y); }
/// The greater of two values.
[OverloadRank(-1)] T max<T : IComparable>(T x, T y) { return x.__max(y); }
