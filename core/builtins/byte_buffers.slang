// Buffers that are addressed by byte.
#include "descriptor.slangh"

/// A buffer of bytes that can be read at any offset.
interface IPhysicalBuffer {
    /// The `T` at a byte offset.
    T LoadByteOffset<T>(int offset);
    /// The address of the buffer's words.
    Ptr<uint[]> GetBufferPointer();
}

/// A buffer of bytes that can also be written at any offset.
interface IRWPhysicalBuffer : IPhysicalBuffer {
    /// Writes a `T` at a byte offset.
    void StoreByteOffset<T>(int offset, T element);
}

/// Read-only bytes in device memory. Offsets count bytes.
[__type(ByteAddressBuffer)] struct ByteAddressBuffer : IPhysicalBuffer, IOpaqueDescriptor {
    DESCRIPTOR(StorageBuffer, Read)
#include "byte_buffer_reads.slangh"
}

/// Bytes in device memory that shaders read and write. Offsets count bytes.
[__type(RWByteAddressBuffer)] struct RWByteAddressBuffer : IRWPhysicalBuffer, IOpaqueDescriptor {
    DESCRIPTOR(StorageBuffer, ReadWrite)
#include "byte_buffer_reads.slangh"
#include "byte_buffer_writes.slangh"
}

/// An `RWByteAddressBuffer` that the fragments of one pixel access in the order of their primitives.
[__type(RasterizerOrderedByteAddressBuffer)] struct RasterizerOrderedByteAddressBuffer : IOpaqueDescriptor {
    DESCRIPTOR(StorageBuffer, ReadWrite)
#include "byte_buffer_reads.slangh"
#include "byte_buffer_writes.slangh"
}

#define WIDE_ATOMIC(Name) \
    void Interlocked##Name##64(uint byteAddress, int64_t value) { \
        __atomic##Name(*__address<int64_t>(byteAddress), value); \
    } \
    void Interlocked##Name##64<T : __BuiltinInt64Type>(uint byteAddress, T value, out T outOriginalValue) { \
        outOriginalValue = __atomic##Name(*__address<T>(byteAddress), value); \
    } \
    uint64_t Interlocked##Name##U64(uint byteAddress, uint64_t value) { \
        return __atomic##Name(*__address<uint64_t>(byteAddress), value); \
    }
#define TYPED_ADD(name, T) \
    void name(uint byteAddress, T valueToAdd) { __atomicAdd(*__address<T>(byteAddress), valueToAdd); } \
    void name(uint byteAddress, T valueToAdd, out T originalValue) { \
        originalValue = __atomicAdd(*__address<T>(byteAddress), valueToAdd); \
    }

extension RWByteAddressBuffer {
    /// Adds to a 64-bit integer atomically.
    WIDE_ATOMIC(Add) TYPED_ADD(InterlockedAddI64, int64_t)
    /// Keeps the lesser 64-bit integer, atomically.
    WIDE_ATOMIC(Min)
    /// Keeps the greater 64-bit integer, atomically.
    WIDE_ATOMIC(Max)
    /// Keeps the bits of a 64-bit integer that are also set in `value`, atomically.
    WIDE_ATOMIC(And)
    /// Sets bits of a 64-bit integer atomically.
    WIDE_ATOMIC(Or)
    /// Flips bits of a 64-bit integer atomically.
    WIDE_ATOMIC(Xor)
    /// Replaces a 64-bit integer atomically.
    WIDE_ATOMIC(Exchange)
    /// Adds to a `half` atomically.
    void InterlockedAddF16(uint byteAddress, half valueToAdd, out half originalValue) {
        __target_switch {
        case hlsl: case wgsl: InterlockedAddF16Emulated(byteAddress, valueToAdd, originalValue);
        default: originalValue = __atomicAdd(*__address<half>(byteAddress), valueToAdd);
        }
    }
    void InterlockedAddF16(uint byteAddress, half valueToAdd) {
        half original;
        InterlockedAddF16(byteAddress, valueToAdd, original);
    }
    /// Adds to a `float` atomically.
    TYPED_ADD(InterlockedAddF32, float)
    /// Adds to a `double` atomically.
    TYPED_ADD(InterlockedAddF64, double)

    /// Adds two packed halves atomically, and returns the old ones.
    uint _NvInterlockedAddFp16x2(uint byteAddress, uint fp16x2Value) {
        float2 addend = unpackHalf2x16ToFloat(fp16x2Value);
        uint old = __atomicOr(*__address<uint>(byteAddress), 0u);
        for (;;) {
            uint sum = packHalf2x16(unpackHalf2x16ToFloat(old) + addend);
            uint seen = __atomicCompareExchange(*__address<uint>(byteAddress), old, sum);
            if (seen == old) return old;
            old = seen;
        }
    }
    /// Adds a `half` atomically, by an addition to the aligned pair that holds it.
    void InterlockedAddF16Emulated(uint byteAddress, half value, out half originalValue) {
        uint shift = (byteAddress & 2u) * 8u;
        originalValue = half(f16tof32(_NvInterlockedAddFp16x2(byteAddress & ~3u, f32tof16(value) << shift) >> shift));
    }
    /// Replaces a 64-bit integer if it equals `compareValue`, atomically, and gives its old value.
    void InterlockedCompareExchange64<T : __BuiltinInt64Type>(uint byteAddress, T compareValue, T value,
        out T outOriginalValue) {
        outOriginalValue = __atomicCompareExchange(*__address<T>(byteAddress), compareValue, value);
    }
    /// Replaces a `uint64_t` if it equals `compareValue`, atomically, and gives its old value.
    void InterlockedCompareExchangeU64(uint byteAddress, uint64_t compareValue, uint64_t value,
        out uint64_t outOriginalValue) {
        InterlockedCompareExchange64(byteAddress, compareValue, value, outOriginalValue);
    }
    /// Replaces a 64-bit integer if it equals `compareValue`, atomically.
    void InterlockedCompareStore64<T : __BuiltinInt64Type>(uint byteAddress, T compareValue, T value) {
        __atomicCompareExchange(*__address<T>(byteAddress), compareValue, value);
    }
    /// Replaces a `float` atomically, and gives its old value.
    void InterlockedExchangeFloat(uint byteAddress, float value, out float outOriginalValue) {
        outOriginalValue = asfloat(__atomicExchange(*__address<uint>(byteAddress), asuint(value)));
    }
    /// Replaces a `float` if it has the bits of `compareValue`, atomically, and gives its old value.
    void InterlockedCompareExchangeFloatBitwise(uint byteAddress, float compareValue, float value,
        out float outOriginalValue) {
        outOriginalValue = asfloat(__atomicCompareExchange(*__address<uint>(byteAddress), asuint(compareValue),
            asuint(value)));
    }
    /// Replaces a `float` if it has the bits of `compareValue`, atomically.
    void InterlockedCompareStoreFloatBitwise(uint byteAddress, float compareValue, float value) {
        InterlockedCompareStore(byteAddress, asuint(compareValue), asuint(value));
    }
}

/// The address of a buffer's words.
Ptr<uint[]> __getByteAddressBufferPtr<B : IPhysicalBuffer>(B buffer) { return buffer.GetBufferPointer(); }

/// The same memory, as elements of type `T`.
[__op(Convert)] StructuredBuffer<T> __getEquivalentStructuredBuffer<T>(ByteAddressBuffer buffer);
[__op(Convert)] RWStructuredBuffer<T> __getEquivalentStructuredBuffer<T>(RWByteAddressBuffer buffer);
