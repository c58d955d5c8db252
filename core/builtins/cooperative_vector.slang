// Cooperative vectors: long vectors for neural networks. One is an array, except inside a product with a matrix.
#include "bounds.slangh"

#define VECTOR CoopVec<T, N>
#define EACH [ForceUnroll] for (int i = 0; i < N; i++)
#define MAP(component) { VECTOR mapped; EACH mapped.__components[i] = component; return mapped; }
#define AT(x) x.__components[i]

#define OFFSET int byteOffset16ByteAligned = 0
#define BYTE_OF(i) byteOffset16ByteAligned + i * sizeof(T)
#define INDEX_OF(i) byteOffset16ByteAligned / sizeof(T) + i

/// `N` numbers that a wave can multiply by a matrix together.
struct CoopVec<T : NUMBER, let N : int> : IArithmetic, IArray<T> {
    T __components[N];

    /// Zeros.
    __init() { EACH AT(this) = T(0); }
    /// `t` in every component.
    [OverloadRank(1)] __init(T t) { EACH AT(this) = t; }
    __init(int value) { EACH AT(this) = T(value); }
    /// The components of another vector, converted.
    [Differentiable] __generic<U : NUMBER> __init(CoopVec<U, N> other) { EACH AT(this) = T(AT(other)); }
    /// The given components.
    [Differentiable] __generic<each U : NUMBER> __init(expand each U values) {
        static_assert(countof(U) == N, "a CoopVec needs one argument for each component");
        this = __zero<VECTOR>();
        int count = 0;
        expand __append(count, T(each values));
    }
    [Differentiable] [mutating] void __append(inout int count, T value) { __components[count++] = value; }

    /// `t` in every component.
    static VECTOR replicate(T t) MAP(t)
    /// Puts `t` in every component.
    [mutating] void fill(T t) { EACH AT(this) = t; }
    /// Takes the components of another vector, converted.
    [mutating] void copyFrom<U : NUMBER>(CoopVec<U, N> other) { EACH AT(this) = T(AT(other)); }
    /// The number of components.
    int getCount() { return N; }
    /// The component at `index`.
    __subscript(int index) -> T {
        [Differentiable] get { return __components[index]; }
        [Differentiable] set { __components[index] = newValue; }
    }

    /// The sums, by component.
    [Differentiable] VECTOR add(VECTOR other) MAP(AT(this) + AT(other))
    /// The differences, by component.
    [Differentiable] VECTOR sub(VECTOR other) MAP(AT(this) - AT(other))
    /// The products, by component.
    [Differentiable] VECTOR mul(VECTOR other) MAP(AT(this) * AT(other))
    /// The quotients, by component.
    [Differentiable] VECTOR div(VECTOR other) MAP(AT(this) / AT(other))
    /// The components with their signs reversed.
    [Differentiable] VECTOR neg() MAP(-AT(this))
    /// The remainders, by component.
    VECTOR mod(VECTOR other) MAP(AT(this) % AT(other))
    /// Whether all components are equal.
    bool equals(VECTOR other) { return !lessThan(other) && !other.lessThan(this); }
    /// Compares the first components that differ.
    bool lessThan(VECTOR other) {
        for (int i = 0; i < N; i++)
            if (AT(this) != AT(other)) return AT(this) < AT(other);
        return false;
    }
    /// Compares the first components that differ, if any do.
    bool lessThanOrEquals(VECTOR other) { return !other.lessThan(this); }

    /// Reads a vector at a byte offset.
    static VECTOR load<B : __ICoopMemory>(B buffer, OFFSET) MAP(buffer.__read<T>(BYTE_OF(i)))
    static VECTOR load<let M : int>(__constref T data[M], OFFSET) MAP(data[INDEX_OF(i)])
    /// Reads a vector at a byte offset in an array of another type of the same size.
    static VECTOR loadAny<U : NUMBER, let M : int>(__constref U data[M], OFFSET) MAP(bit_cast<T>(data[INDEX_OF(i)]))
    /// Reads what other threads in the scope have written coherently.
    static VECTOR loadCoherent(T* buffer, OFFSET, MemoryScope memoryScope = MemoryScope.Device) {
        AllMemoryBarrier();
        return load(buffer, byteOffset16ByteAligned);
    }
    /// Writes the vector at a byte offset.
    void store<B : __IWritableCoopMemory>(B buffer, OFFSET) { EACH buffer.__write(BYTE_OF(i), AT(this)); }
    void store<let M : int>(__ref T data[M], OFFSET) { EACH data[INDEX_OF(i)] = AT(this); }
    /// Writes the vector at a byte offset in an array of another type of the same size.
    void storeAny<U, let M : int>(__ref U data[M], OFFSET) { EACH data[INDEX_OF(i)] = bit_cast<U>(AT(this)); }
    /// Writes so that other threads in the scope can read it coherently.
    void storeCoherent(T* buffer, OFFSET, MemoryScope memoryScope = MemoryScope.Device) {
        store(buffer, byteOffset16ByteAligned);
        AllMemoryBarrier();
    }
}

extension<T : FLOAT, let N : int> VECTOR : IDifferentiableArithmetic {
    typealias Differential = VECTOR;
    [Differentiable] static VECTOR dzero() { return __zero<VECTOR>(); }
    [Differentiable] static VECTOR dadd(VECTOR a, VECTOR b) { return a.add(b); }
}

#define SCALING(bound, attributes) \
    attributes __generic<T : bound, let N : int> VECTOR operator *(VECTOR lhs, T rhs) MAP(AT(lhs) * rhs) \
    attributes __generic<T : bound, let N : int> VECTOR operator *(T lhs, VECTOR rhs) MAP(lhs * AT(rhs))
/// Multiplies each component by a scalar.
SCALING(NUMBER, [__readNone]) SCALING(FLOAT, [Differentiable] [OverloadRank(1)])

#define UNARY(name) [Differentiable] VECTOR name<T : FLOAT, let N : int>(VECTOR x) MAP(name(AT(x)))
#define BINARY(name, bound) VECTOR name<T : bound, let N : int>(VECTOR x, VECTOR y) MAP(name(AT(x), AT(y)))
#define TERNARY(name, bound) \
    VECTOR name<T : bound, let N : int>(VECTOR x, VECTOR y, VECTOR z) MAP(name(AT(x), AT(y), AT(z)))
/// The function of each component.
UNARY(exp) UNARY(exp2) UNARY(log) UNARY(log2) UNARY(sin) UNARY(cos) UNARY(tanh) UNARY(atan)
/// The function of each pair of components.
[Differentiable] BINARY(min, FLOAT) [Differentiable] BINARY(max, FLOAT) BINARY(step, FLOAT)
/// The function of each pair of components.
BINARY(min, INTEGER) BINARY(max, INTEGER)
/// The function of each triple of components.
[Differentiable] TERNARY(clamp, FLOAT) [Differentiable] TERNARY(fma, FLOAT) TERNARY(clamp, INTEGER)

#define LOAD(generics, Buffer) \
    VECTOR coopVecLoad<let N : int, EXPAND generics>(Buffer buffer, OFFSET) { \
        return VECTOR.load(buffer, byteOffset16ByteAligned); \
    }
#define EXPAND(...) __VA_ARGS__
#define ELEMENTS(Buffer) Buffer<T, L>
/// Reads a vector at a byte offset.
LOAD((T : NUMBER), ByteAddressBuffer) LOAD((T : NUMBER), RWByteAddressBuffer) LOAD((T : NUMBER), T*)
LOAD((T : NUMBER, L : IBufferDataLayout), ELEMENTS(StructuredBuffer))
LOAD((T : NUMBER, L : IBufferDataLayout), ELEMENTS(RWStructuredBuffer))
/// Reads a vector at a byte offset in a `groupshared` array.
VECTOR coopVecLoadGroupshared<let N : int, T : NUMBER, let M : int>(__constref T data[M], OFFSET) MAP(data[INDEX_OF(i)])
/// Reads what other threads in the scope have written coherently.
VECTOR coopVecLoadCoherent<let N : int, T : NUMBER>(T* buffer, OFFSET, MemoryScope memoryScope = MemoryScope.Device) {
    return VECTOR.loadCoherent(buffer, byteOffset16ByteAligned, memoryScope);
}
