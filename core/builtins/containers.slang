// Arrays, optionals, tuples and strings.

/// `N` elements of type `T`; also written `T[N]`.
struct Array<T, let N : int> : IRWArray<T> {
    /// The number of elements.
    [__lowered(arrayCount)] int getCount();
    /// The element at `index`.
    __subscript(int index) -> T {
        [Differentiable] get { return this[index]; }
        [Differentiable] set { this[index] = newValue; }
    }
}

/// An array that has `element` at every index.
[Differentiable] [__op(Splat)] Array<T, N> makeArrayFromElement<T, let N : int>(T element);

/// The type of `none`.
struct __none_t {}

/// Either a value of type `T`, or `none`.
struct Optional<T> : IDefaultInitializable {
    /// The value, which is undefined when there is none.
    [__readOnly] T value;
    /// Whether it holds a value.
    [__readOnly] bool hasValue;
    /// Holds nothing.
    __init() { this = none; }
    /// Holds `val`.
    [Differentiable] __init(T val) { this = val; }
}

/// `ifFalse` when the condition is false, else `none`.
Optional<T> select<T>(bool condition, __none_t ifTrue, T ifFalse) {
    if (condition) return none;
    return ifFalse;
}
/// `ifTrue` when the condition is true, else `none`.
Optional<T> select<T>(bool condition, T ifTrue, __none_t ifFalse) {
    if (condition) return ifTrue;
    return none;
}

/// A `T` that takes no storage, and leaves the target code, when `hasValue` is false.
struct Conditional<T, let hasValue : bool> {
    /// The value, or `none` when it is compiled out.
    Optional<T> get() {
        if (hasValue) return __value();
        return none;
    }
    /// Stores the value, unless it is compiled out.
    [mutating] [__lowered(conditionalSet)] void set(T value);
    /// Holds `value`, unless it is compiled out.
    [__implicit_conversion(150)] __init(T value) {
        this = __zero<Conditional<T, hasValue>>();
        this.set(value);
    }
    /// Holds the optional's value, unless it is compiled out.
    [__implicit_conversion(200)] __init(Optional<T> value) { this = Conditional<T, hasValue>(value.value); }
    /// Holds zeros, unless it is compiled out.
    __init() { this = __zero<Conditional<T, hasValue>>(); }
    // Lowering gives the struct one field when `hasValue` is true, which this reads.
    [__lowered(conditionalGet)] T __value();
}

extension<T> Optional<T> {
    /// The conditional's value, or `none` when it is compiled out.
    [__implicit_conversion(200)] __generic<let condition : bool> __init(Conditional<T, condition> other) {
        this = other.get();
    }
}

/// A fixed sequence of values of any types, named `_0`, `_1` and so on.
struct Tuple<each T> {
    /// Holds the values.
    [Differentiable] [__lowered(construct)] __init(expand each T values);
}

/// A tuple of the arguments.
[Differentiable] [__lowered(construct)] Tuple<expand each T> makeTuple<each T>(expand each T v);

/// The elements of `t`, then those of `u`.
[__lowered(tupleConcat)]
Tuple<expand each T, expand each U> concat<each T, each U>(Tuple<expand each T> t, Tuple<expand each U> u);

internal void __refineOrder<T : IComparable>(inout int order, T a, T b) {
    if (order == 0 && !a.equals(b)) order = a.lessThan(b) ? -1 : 1;
}

extension<each T : IComparable> Tuple<expand each T> : IComparable {
    /// Whether every pair of elements is equal.
    bool equals(Tuple<expand each T> other) { return __order(other) == 0; }
    /// Compares the first elements that differ.
    bool lessThan(Tuple<expand each T> other) { return __order(other) < 0; }
    /// Compares the first elements that differ, if any do.
    bool lessThanOrEquals(Tuple<expand each T> other) { return __order(other) <= 0; }
    int __order(Tuple<expand each T> other) {
        int order = 0;
        expand __refineOrder(order, each this, each other);
        return order;
    }
}

/// Text. On a GPU it can only be printed or hashed.
struct String {
#define FROM_NUMBER(T) __init(T value) { __target_switch {} }
    /// A number's digits. It is checked, but cannot be compiled.
    FROM_NUMBER(int) FROM_NUMBER(uint) FROM_NUMBER(int64_t) FROM_NUMBER(uint64_t) FROM_NUMBER(float) FROM_NUMBER(double)
    /// The number of bytes.
    int64_t getLength() { return __stringLength(this); }
    /// The number of bytes.
    property length : int { get { return __stringLength(this); } }
}

/// Text as the target's C string.
struct NativeString {
    /// The number of bytes.
    int getLength() { return __stringLength(this); }
    /// The number of bytes.
    property length : int { get { return __stringLength(this); } }
    /// The address of the first byte.
    Ptr<void> getBuffer() { __target_switch { case cpp: case cuda: __intrinsic_asm "(void*)($0)"; } }
}

/// Another name for `String`.
typealias string = String;

[__lowered(stringLength)] internal int __stringLength(NativeString text);

/// The hash of a string literal, computed when compiling. Reflection lists the strings.
[__lowered(stringHash)] int getStringHash(String string);
