// Products of cooperative vectors with matrices in memory. SPIR-V has instructions for them; elsewhere they are loops.
#include "bounds.slangh"

/// How the numbers of a matrix, a bias or an input are stored.
enum CoopVecComponentType {
    FloatE4M3, FloatE5M2, Float16, Float32, Float64, SignedInt8, SignedInt16, SignedInt32, SignedInt64,
    SignedInt8Packed, UnsignedInt8, UnsignedInt16, UnsignedInt32, UnsignedInt64, UnsignedInt8Packed,
}

/// The order of a matrix's numbers. The optimal ones are known only to the device.
enum CoopVecMatrixLayout { RowMajor, ColumnMajor, InferencingOptimal, TrainingOptimal }

/// A buffer or a pointer that cooperative vectors and matrices are read from.
[sealed] internal interface __ICoopMemory { U __read<U>(int offset); }
/// A buffer or a pointer that they are also written to.
[sealed] internal interface __IWritableCoopMemory : __ICoopMemory {
    void __write<U>(int offset, U value);
    void __add<U>(int offset, U value);
}

#define READ_BYTES U __read<U>(int offset) { return Load<U>(uint(offset)); }
#define READ_ELEMENTS U __read<U>(int offset) { return bit_cast<U>(this[offset / sizeof(T)]); }
extension ByteAddressBuffer : __ICoopMemory { READ_BYTES }
extension RWByteAddressBuffer : __IWritableCoopMemory {
    READ_BYTES
    void __write<U>(int offset, U value) { Store<U>(uint(offset), value); }
    void __add<U>(int offset, U value) { __atomicAdd(*__address<U>(uint(offset)), value); }
}
extension<T, L : IBufferDataLayout> StructuredBuffer<T, L> : __ICoopMemory { READ_ELEMENTS }
extension<T, L : IBufferDataLayout> RWStructuredBuffer<T, L> : __IWritableCoopMemory {
    READ_ELEMENTS
    void __write<U>(int offset, U value) { this[offset / sizeof(T)] = bit_cast<T>(value); }
    void __add<U>(int offset, U value) { __atomicAdd(this[offset / sizeof(T)], __slang_noop_cast<T>(value)); }
}
extension<T> Ptr<T> : __IWritableCoopMemory {
    U __read<U>(int offset) { return *(U*)(uint64_t(this) + offset); }
    void __write<U>(int offset, U value) { *(U*)(uint64_t(this) + offset) = value; }
    void __add<U>(int offset, U value) { __atomicAdd(*(U*)(uint64_t(this) + offset), value); }
}

#define KIND constexpr CoopVecComponentType
#define IS(Name) kind == CoopVecComponentType.Name
#define ORDER constexpr CoopVecMatrixLayout memoryLayout, constexpr bool transpose, constexpr uint matrixStride

// `F(Name, Type, SPIR-V's number)`.
#define EACH_KIND(F) \
    F(Float16, half, 0) F(Float32, float, 1) F(Float64, double, 2) \
    F(SignedInt8, int8_t, 3) F(SignedInt16, int16_t, 4) F(SignedInt32, int, 5) F(SignedInt64, int64_t, 6) \
    F(UnsignedInt8, uint8_t, 7) F(UnsignedInt16, uint16_t, 8) F(UnsignedInt32, uint, 9) F(UnsignedInt64, uint64_t, 10)
#define NUMBER_OF(Name, Type, number) IS(Name) ? number:
#define SPIRV_KIND \
    (EACH_KIND(NUMBER_OF) IS(SignedInt8Packed) ? 1000491000 : IS(UnsignedInt8Packed) ? 1000491001 : IS(FloatE4M3) ? \
        1000491002 : 1000491003)
internal int __spirvKind(KIND kind) { return SPIRV_KIND; }

// Component `index` of the run that starts at `offset`.
#define READ_KIND(Name, Type, number) if (IS(Name)) return T(memory.__read<Type>(offset + index * sizeof(Type)));
internal T __readComponent<T : NUMBER, B : __ICoopMemory>(B memory, int offset, int index, KIND kind) {
    EACH_KIND(READ_KIND)
    if (IS(FloatE4M3)) return T(float(memory.__read<FloatE4M3>(offset + index)));
    return T(float(memory.__read<FloatE5M2>(offset + index)));
}
#define ADD_KIND(Name, Type, number) if (IS(Name)) memory.__add(offset + index * sizeof(Type), Type(value));
internal void __addComponent<T : NUMBER, B : __IWritableCoopMemory>(B memory, int offset, int index, KIND kind,
    T value) {
    EACH_KIND(ADD_KIND)
}

internal T __inputComponent<T : NUMBER, U : NUMBER, let K : int>(CoopVec<U, K> input, int index, KIND kind) {
    if (IS(SignedInt8Packed)) return T(unpack_s8s32(uint(input[index / 4]))[index % 4]);
    if (IS(UnsignedInt8Packed)) return T(unpack_u8u32(uint(input[index / 4]))[index % 4]);
    return T(input[index]);
}

internal bool __isRowMajor(constexpr CoopVecMatrixLayout memoryLayout) {
    static_assert(memoryLayout == CoopVecMatrixLayout.RowMajor || memoryLayout == CoopVecMatrixLayout.ColumnMajor,
                  "the optimal matrix layouts are supported only for SPIR-V; use RowMajor or ColumnMajor");
    return memoryLayout == CoopVecMatrixLayout.RowMajor;
}

[__type(CoopVec)] internal struct __DeviceVector<T, let N : int> {}

internal __DeviceVector<T, N> __toDevice<T : NUMBER, let N : int>(CoopVec<T, N> v) {
    typealias Device = __DeviceVector<T, N>;
    Device built = spirv_asm { result:$$Device = OpUndef };
    [ForceUnroll] for (int i = 0; i < N; i++) {
        T component = v[i];
        built = spirv_asm { result:$$Device = OpVectorInsertDynamic $built $component $i };
    }
    return built;
}

internal CoopVec<T, N> __fromDevice<T : NUMBER, let N : int>(__DeviceVector<T, N> device) {
    CoopVec<T, N> v;
    [ForceUnroll] for (int i = 0; i < N; i++) v[i] = spirv_asm { result:$$T = OpVectorExtractDynamic $device $i };
    return v;
}

#define SIZES T : NUMBER, let M : int, let K : int, U : NUMBER
#define INPUT CoopVec<U, K> input, KIND inputInterpretation
#define MATRIX B matrix, int matrixOffset, KIND matrixInterpretation
#define BIAS C bias, int biasOffset, KIND biasInterpretation
#define MATRIX_ARGUMENTS matrix, matrixOffset, matrixInterpretation
#define BIAS_ARGUMENTS bias, biasOffset, biasInterpretation
#define ORDER_ARGUMENTS memoryLayout, transpose, matrixStride
#define DEVICE_OPERANDS \
    typealias Product = __DeviceVector<T, M>; \
    let x = __toDevice(input); \
    const int inputKind = __spirvKind(inputInterpretation); \
    const int matrixKind = __spirvKind(matrixInterpretation); \
    const int rows = M; \
    const int order = int(memoryLayout);

/// The product of a matrix of `M` rows and `k` columns with a vector, whose words may each hold four bytes.
CoopVec<T, M> coopVecMatMulPacked<SIZES, B : __ICoopMemory>(INPUT, constexpr int k, MATRIX, ORDER) {
    __target_switch {
    case spirv:
        DEVICE_OPERANDS
        return __fromDevice(spirv_asm {
            result:$$Product = OpCooperativeVectorMatrixMulNV $x $inputKind $matrix $matrixOffset $matrixKind $rows $k
                $order $transpose $matrixStride
        });
    default:
        bool byRow = __isRowMajor(memoryLayout) != transpose;
        CoopVec<T, M> product = CoopVec<T, M>();
        for (int row = 0; row < M; row++) {
            for (int column = 0; column < k; column++) {
                int run = matrixOffset + (byRow ? row : column) * int(matrixStride);
                product[row] += __readComponent<T, B>(matrix, run, byRow ? column : row, matrixInterpretation) *
                                __inputComponent<T, U, K>(input, column, inputInterpretation);
            }
        }
        return product;
    }
}

/// `coopVecMatMulPacked`, plus a bias.
CoopVec<T, M> coopVecMatMulAddPacked<SIZES, B : __ICoopMemory, C : __ICoopMemory>(INPUT, constexpr int k, MATRIX,
    BIAS, ORDER) {
    __target_switch {
    case spirv:
        DEVICE_OPERANDS
        const int biasKind = __spirvKind(biasInterpretation);
        return __fromDevice(spirv_asm {
            result:$$Product = OpCooperativeVectorMatrixMulAddNV $x $inputKind $matrix $matrixOffset $matrixKind $bias
                $biasOffset $biasKind $rows $k $order $transpose $matrixStride
        });
    default:
        var sum = coopVecMatMulPacked<T, M, K, U, B>(input, inputInterpretation, k, MATRIX_ARGUMENTS, ORDER_ARGUMENTS);
        for (int row = 0; row < M; row++) sum[row] += __readComponent<T, C>(bias, biasOffset, row, biasInterpretation);
        return sum;
    }
}

/// The product of a matrix of `M` rows and `K` columns with a vector.
CoopVec<T, M> coopVecMatMul<SIZES, B : __ICoopMemory>(INPUT, MATRIX, ORDER) {
    return coopVecMatMulPacked<T, M, K, U, B>(input, inputInterpretation, K, MATRIX_ARGUMENTS, ORDER_ARGUMENTS);
}
/// `coopVecMatMul`, plus a bias.
CoopVec<T, M> coopVecMatMulAdd<SIZES, B : __ICoopMemory, C : __ICoopMemory>(INPUT, MATRIX, BIAS, ORDER) {
    return coopVecMatMulAddPacked<T, M, K, U, B, C>(input, inputInterpretation, K, MATRIX_ARGUMENTS, BIAS_ARGUMENTS,
        ORDER_ARGUMENTS);
}

// The instructions want a pointer to an array.
#define WORDS(pointer) (Ptr<uint[]>)pointer, 0
#define MATRIX_POINTER P* matrix, KIND matrixInterpretation
#define BIAS_POINTER Q* bias, KIND biasInterpretation
CoopVec<T, M> coopVecMatMulPacked<SIZES, P>(INPUT, constexpr int k, MATRIX_POINTER, ORDER) {
    return coopVecMatMulPacked<T, M, K, U>(input, inputInterpretation, k, WORDS(matrix), matrixInterpretation,
        ORDER_ARGUMENTS);
}
CoopVec<T, M> coopVecMatMulAddPacked<SIZES, P, Q>(INPUT, constexpr int k, MATRIX_POINTER, BIAS_POINTER, ORDER) {
    return coopVecMatMulAddPacked<T, M, K, U>(input, inputInterpretation, k, WORDS(matrix), matrixInterpretation,
            WORDS(bias), biasInterpretation, ORDER_ARGUMENTS);
}
CoopVec<T, M> coopVecMatMul<SIZES, P>(INPUT, MATRIX_POINTER, ORDER) {
    return coopVecMatMulPacked<T, M, K, U>(input, inputInterpretation, K, matrix, matrixInterpretation,
        ORDER_ARGUMENTS);
}
CoopVec<T, M> coopVecMatMulAdd<SIZES, P, Q>(INPUT, MATRIX_POINTER, BIAS_POINTER, ORDER) {
    return coopVecMatMulAddPacked<T, M, K, U>(input, inputInterpretation, K, matrix, matrixInterpretation, bias,
                                              biasInterpretation, ORDER_ARGUMENTS);
}

extension<T : NUMBER, let M : int> CoopVec<T, M> {
    /// Adds `coopVecMatMul` to this vector.
    [mutating] void matMulAccum<U : NUMBER, let K : int, B : __ICoopMemory>(INPUT, MATRIX, ORDER) {
        matMulAccumPacked(input, inputInterpretation, K, MATRIX_ARGUMENTS, ORDER_ARGUMENTS);
    }
    /// Adds `coopVecMatMulPacked` to this vector.
    [mutating] void matMulAccumPacked<U : NUMBER, let K : int, B : __ICoopMemory>(INPUT, constexpr int k, MATRIX,
        ORDER) {
        this = add(coopVecMatMulPacked<T, M, K, U, B>(input, inputInterpretation, k, MATRIX_ARGUMENTS,
            ORDER_ARGUMENTS));
    }
    /// Adds `coopVecMatMulAdd` to this vector.
    [mutating] void matMulAddAccum<U : NUMBER, let K : int, B : __ICoopMemory, C : __ICoopMemory>(INPUT, MATRIX,
        BIAS, ORDER) {
        matMulAddAccumPacked(input, inputInterpretation, K, MATRIX_ARGUMENTS, BIAS_ARGUMENTS, ORDER_ARGUMENTS);
    }
    /// Adds `coopVecMatMulAddPacked` to this vector.
    [mutating] void matMulAddAccumPacked<U : NUMBER, let K : int, B : __ICoopMemory, C : __ICoopMemory>(
        INPUT, constexpr int k, MATRIX, BIAS, ORDER) {
        this = add(coopVecMatMulAddPacked<T, M, K, U, B, C>(input, inputInterpretation, k, MATRIX_ARGUMENTS,
            BIAS_ARGUMENTS, ORDER_ARGUMENTS));
    }
}

#define FACTORS CoopVec<T, M> a, CoopVec<T, N> b
#define DESTINATION constexpr uint matrixStride, constexpr CoopVecMatrixLayout memoryLayout, KIND matrixInterpretation

/// Adds the outer product of two vectors to a matrix, atomically.
void coopVecOuterProductAccumulate<T : NUMBER, let M : int, let N : int, B : __IWritableCoopMemory>(
    FACTORS, B matrix, int matrixOffset, DESTINATION) {
    __target_switch {
    case spirv:
        let x = __toDevice(a);
        let y = __toDevice(b);
        const int order = int(memoryLayout);
        const int matrixKind = __spirvKind(matrixInterpretation);
        spirv_asm { OpCooperativeVectorOuterProductAccumulateNV $matrix $matrixOffset $x $y $order $matrixKind
            $matrixStride };
    default:
        bool byRow = __isRowMajor(memoryLayout);
        for (int row = 0; row < M; row++) {
            for (int column = 0; column < N; column++) {
                int run = matrixOffset + (byRow ? row : column) * int(matrixStride);
                __addComponent(matrix, run, byRow ? column : row, matrixInterpretation, a[row] * b[column]);
            }
        }
    }
}
void coopVecOuterProductAccumulate<T : NUMBER, let M : int, let N : int, P>(FACTORS, P* matrixPtr, DESTINATION) {
    coopVecOuterProductAccumulate(a, b, WORDS(matrixPtr), matrixStride, memoryLayout, matrixInterpretation);
}

/// Adds a vector to one in memory, atomically.
void coopVecReduceSumAccumulate<T : NUMBER, let N : int, B : __IWritableCoopMemory>(CoopVec<T, N> v, B buffer,
    int offset) {
    __target_switch {
    case spirv:
        let x = __toDevice(v);
        spirv_asm { OpCooperativeVectorReduceSumAccumulateNV $buffer $offset $x };
    default:
        for (int i = 0; i < N; i++) buffer.__add(offset + i * sizeof(T), v[i]);
    }
}
void coopVecReduceSumAccumulate<T : NUMBER, let N : int, P>(CoopVec<T, N> v, P* buffer) {
    coopVecReduceSumAccumulate(v, WORDS(buffer));
}
