// Cooperative matrices, whose elements are spread over the threads of a scope. Only Vulkan has them.
#include "bounds.slangh"

#define VULKAN(glslCode, code) { __target_switch { case glsl: __intrinsic_asm glslCode; case spirv: code; } }
#define RESULT(Type, glslCode, instruction) \
    VULKAN(glslCode, typealias Result = Type; return spirv_asm { result:$$Result = instruction })
#define IS_FLOAT(T) (T is half || T is float || T is double)
#define IS_SIGNED(T) (T is int8_t || T is int16_t || T is int || T is int64_t)
#define SHAPE let S : MemoryScope, let M : int, let N : int, let R : linalg.CoopMatMatrixUse
#define MATRIX linalg.CoopMat<T, S, M, N, R>

namespace linalg {

/// The place of a matrix in the product `A * B + C`.
enum CoopMatMatrixUse { MatrixA, MatrixB, MatrixAccumulator }
/// The order of a matrix's elements in memory.
enum CoopMatMatrixLayout { RowMajor, ColumnMajor }
/// What a load from outside a tensor gives.
enum CoopMatClampMode { Undefined, Constant, ClampToEdge, Repeat, RepeatMirrored }

#define LAYOUT let matrixLayout : CoopMatMatrixLayout
#define PLACE uint element, uint stride
#define SHARED(U) Ptr<U, Access.ReadWrite, AddressSpace.GroupShared>

/// A matrix of `M` rows and `N` columns that the threads of the scope `S` hold and multiply together.
[__type(CoopMat)] struct CoopMat<T : ICoopElement, SHAPE> : IArray<T> {
    /// Zeros.
    __init() { this = __filled(T(0)); }
    /// `t` in every element.
    [OverloadRank(1)] __init(T t) { this = __filled(t); }
    __init(int i) { this = __filled(T(i)); }
    /// The elements of another matrix, converted.
    __generic<U : ICoopElement, let R1 : CoopMatMatrixUse> __init(CoopMat<U, S, M, N, R1> other) { copyFrom(other); }
    static This __filled(T t) RESULT(This, "$TR($0)", OpCompositeConstruct $t)
    CoopMat<U, S, M, N, R> __converted<U : ICoopElement>() VULKAN("$TR($0)", return __convertedInSpirv<U>())
    CoopMat<U, S, M, N, R> __convertedInSpirv<U : ICoopElement>() {
        typealias Converted = CoopMat<U, S, M, N, R>;
        if (T is U) return __slang_noop_cast<Converted>(this);
        if (IS_FLOAT(T) && IS_FLOAT(U)) return spirv_asm { result:$$Converted = OpFConvert $this };
        if (IS_FLOAT(T) && IS_SIGNED(U)) return spirv_asm { result:$$Converted = OpConvertFToS $this };
        if (IS_FLOAT(T)) return spirv_asm { result:$$Converted = OpConvertFToU $this };
        if (IS_SIGNED(T) && IS_FLOAT(U)) return spirv_asm { result:$$Converted = OpConvertSToF $this };
        if (IS_FLOAT(U)) return spirv_asm { result:$$Converted = OpConvertUToF $this };
        if (sizeof(T) == sizeof(U)) return spirv_asm { result:$$Converted = OpBitcast $this };
        if (IS_SIGNED(T)) return spirv_asm { result:$$Converted = OpSConvert $this };
        return spirv_asm { result:$$Converted = OpUConvert $this };
    }

    /// Puts `t` in every element.
    [mutating] void fill(T t) { this = __filled(t); }
    /// Puts zero in every element.
    [mutating] void clear() { fill(T(0)); }
    /// Takes the elements of another matrix, converted.
    [mutating] void copyFrom<U : ICoopElement, let R1 : CoopMatMatrixUse>(CoopMat<U, S, M, N, R1> other) {
        let converted = other.__converted<T>();
        if (R1 == R) this = __slang_noop_cast<This>(converted);
        else this = __withUse(converted);
    }
    internal static This __withUse<Other>(Other other) {
        __target_switch {
        case spirv: return spirv_asm {
            OpCapability CooperativeMatrixConversionsNV; OpExtension "SPV_NV_cooperative_matrix2";
            result:$$This = OpCooperativeMatrixConvertNV $other };
        }
    }
    // The registers of a matrix on CUDA, which `slang.neural` names in its code for that target.
    uint __fragmentRead(int index) { __target_switch { case cuda: __intrinsic_asm ".fragmentRead"; } }
    [mutating] void __fragmentWrite(int index, uint value) { __target_switch { case cuda: __intrinsic_asm ".fragmentWrite"; } }
    [mutating] void __ChangeMajor() { __target_switch { case cuda: __intrinsic_asm ".changeMajor"; } }
    /// The number of rows.
    static int GetRowCount() { return M; }
    /// The number of columns.
    static int GetColumnCount() { return N; }
    /// The number of elements that this thread holds.
    static uint GetLength() { return __lengthOf(__filled(T(0))); }
    static uint __lengthOf(This matrix) RESULT(uint, "uint($0.length())", OpCooperativeMatrixLengthKHR $$This)
    /// The number of elements that this thread holds.
    int getCount() { return int(GetLength()); }
    /// One of the elements that this thread holds.
    __subscript(int index) -> T {
        get VULKAN("$0[$1]", This copy = this; return spirv_asm {
            %pointer = OpTypePointer Function $$T; %place:%pointer = OpAccessChain &copy $index;
                result:$$T = OpLoad %place })
        set VULKAN("$0[$1] = $2", This copy = this; spirv_asm {
            %pointer = OpTypePointer Function $$T; %place:%pointer = OpAccessChain &copy $index;
                OpStore %place $newValue }; this = copy)
    }

    static This __load<LAYOUT, U>(__ref U first, uint stride) { return __loadIn(first, stride, int(matrixLayout)); }
    void __store<LAYOUT, U>(__ref U first, uint stride) { __storeIn(first, stride, int(matrixLayout)); }
    static This __loadIn<U>(__ref U first, uint stride, constexpr int order)
        RESULT(This, "coopMatLoad($R, $E0, $1, $2)", OpCooperativeMatrixLoadKHR &first $order $stride)
    void __storeIn<U>(__ref U first, uint stride, constexpr int order)
        VULKAN("coopMatStore($0, $E1, $2, $3)", spirv_asm { OpCooperativeMatrixStoreKHR &first $this $order $stride })

    /// Reads a matrix that starts at `element`, with `stride` elements from each row or column to the next.
    static This Load<LAYOUT, L : IBufferDataLayout>(StructuredBuffer<T, L> buffer, PLACE) {
        return __load<matrixLayout>(*__getStructuredBufferElementPtr(buffer, int(element)), stride);
    }
    static This Load<LAYOUT, L : IBufferDataLayout>(RWStructuredBuffer<T, L> buffer, PLACE) {
        return __load<matrixLayout>(buffer[element], stride);
    }
    static This Load<LAYOUT>(ByteAddressBuffer buffer, PLACE) {
        return Load<matrixLayout>(__getEquivalentStructuredBuffer<T>(buffer), element, stride);
    }
    static This Load<LAYOUT>(RWByteAddressBuffer buffer, PLACE) {
        return Load<matrixLayout>(__getEquivalentStructuredBuffer<T>(buffer), element, stride);
    }
    static This Load<LAYOUT>(T* buffer, PLACE) { return __load<matrixLayout>(buffer[element], stride); }
    static This Load<LAYOUT, U, let V : int>(__ref U data[V], PLACE) {
        return __load<matrixLayout>(data[element], stride);
    }
    static This Load<LAYOUT, U>(SHARED(U) data, uint stride) { return __load<matrixLayout>(*data, stride); }
    /// Writes the matrix from `element` on, with `stride` elements from each row or column to the next.
    void Store<LAYOUT, L : IBufferDataLayout>(RWStructuredBuffer<T, L> buffer, PLACE) {
        __store<matrixLayout>(buffer[element], stride);
    }
    void Store<LAYOUT>(RWByteAddressBuffer buffer, PLACE) {
        Store<matrixLayout>(__getEquivalentStructuredBuffer<T>(buffer), element, stride);
    }
    void Store<LAYOUT>(T* buffer, PLACE) { __store<matrixLayout>(buffer[element], stride); }
    void Store<LAYOUT, U, let V : int>(__ref U data[V], PLACE) { __store<matrixLayout>(data[element], stride); }
    void Store<LAYOUT, U>(SHARED(U) data, uint stride) { __store<matrixLayout>(*data, stride); }
    /// Reads what other threads in the scope have written coherently.
    static This LoadCoherent<LAYOUT>(T* buffer, PLACE, MemoryScope memoryScope) {
        AllMemoryBarrier();
        return Load<matrixLayout>(buffer, element, stride);
    }
    /// Writes so that other threads in the scope can read it coherently.
    void StoreCoherent<LAYOUT>(T* buffer, PLACE, MemoryScope memoryScope) {
        Store<matrixLayout>(buffer, element, stride);
        AllMemoryBarrier();
    }

    /// The transpose of an accumulator, as the right factor of a product.
    CoopMat<T, S, N, M, CoopMatMatrixUse.MatrixB> Transpose() {
        typealias Transposed = CoopMat<T, S, N, M, CoopMatMatrixUse.MatrixB>;
        __target_switch { case spirv: return spirv_asm { result:$$Transposed = OpCooperativeMatrixTransposeNV $this }; }
    }
}

#define BY_ELEMENT(value) { This mapped = this; for (int i = 0; i < getCount(); i++) mapped[i] = value; return mapped; }

extension<T : NUMBER, SHAPE> CoopMat<T, S, M, N, R> : IArithmetic {
    /// The sums of the elements.
    This add(This other) BY_ELEMENT(this[i] + other[i])
    /// The differences of the elements.
    This sub(This other) BY_ELEMENT(this[i] - other[i])
    /// The products of the elements.
    This mul(This other) BY_ELEMENT(this[i] * other[i])
    /// The quotients of the elements.
    This div(This other) BY_ELEMENT(this[i] / other[i])
    /// The remainders of the elements.
    This mod(This other) BY_ELEMENT(this[i] % other[i])
    /// The elements with their signs reversed.
    This neg() BY_ELEMENT(-this[i])
    /// Whether this thread's elements are equal.
    bool equals(This other) { return !lessThan(other) && !other.lessThan(this); }
    /// Compares the first of this thread's elements that differ.
    bool lessThan(This other) {
        for (int i = 0; i < getCount(); i++)
            if (this[i] != other[i]) return this[i] < other[i];
        return false;
    }
    /// Compares the first of this thread's elements that differ, if any do.
    bool lessThanOrEquals(This other) { return !other.lessThan(this); }
}

Sum __mulAdd<Sum, A, B, C>(A a, B b, C c, constexpr int flags) {
    __target_switch { case glsl: __intrinsic_asm "$TR(coopMatMulAdd($0, $1, $2, $3))"; }
}

/// `matA * matB + matC`.
CoopMat<T, S, M, N, CoopMatMatrixUse.MatrixAccumulator>
coopMatMulAdd<T : ICoopElement, let saturatingAccumulation : bool, U : ICoopElement, V : ICoopElement, W : ICoopElement,
              let S : MemoryScope, let M : int, let K : int, let N : int>(
    CoopMat<U, S, M, K, CoopMatMatrixUse.MatrixA> matA, CoopMat<V, S, K, N, CoopMatMatrixUse.MatrixB> matB,
    CoopMat<W, S, M, N, CoopMatMatrixUse.MatrixAccumulator> matC) {
    typealias Sum = CoopMat<T, S, M, N, CoopMatMatrixUse.MatrixAccumulator>;
#define SIGNED(Type, bit) (IS_SIGNED(Type) ? bit : 0)
    const int flags = SIGNED(U, 1) | SIGNED(V, 2) | SIGNED(W, 4) | SIGNED(T, 8) | (saturatingAccumulation ? 16 : 0);
    __target_switch {
    case glsl: return __mulAdd<Sum>(matA, matB, matC, flags & 16);
    case spirv: return spirv_asm { result:$$Sum = OpCooperativeMatrixMulAddKHR $matA $matB $matC !flags };
    }
}

}  // namespace linalg

/// Multiplies each element by a scalar.
__generic<T : ICoopElement, SHAPE> MATRIX operator *(MATRIX lhs, T rhs) {
    typealias Product = MATRIX;
    __target_switch {
    case glsl: __intrinsic_asm "$0 * $1";
    case spirv: return spirv_asm { result:$$Product = OpMatrixTimesScalar $lhs $rhs };
    }
}
__generic<T : ICoopElement, SHAPE> MATRIX operator *(T lhs, MATRIX rhs) { return rhs * lhs; }
