// Constant buffers, parameter blocks and structured buffers.
#include "bounds.slangh"
#include "descriptor.slangh"

#define ELEMENTS T, L : IBufferDataLayout = DefaultDataLayout
#define IN_BUFFER(U) Ptr<U, Access.ReadWrite, AddressSpace.__StorageBuffer>

/// A `T` that the host supplies in a buffer, the same for all threads. Its members are read directly.
[__type(ConstantBuffer)] struct ConstantBuffer<ELEMENTS> : IOpaqueDescriptor { DESCRIPTOR(ConstantBuffer, Read) }
/// A `T` that the host supplies through a texture's binding. Its members are read directly.
[__type(TextureBuffer)] struct TextureBuffer<T> : IOpaqueDescriptor { DESCRIPTOR(UniformTexelBuffer, Read) }
/// The data and resources of a `T`, bound together in a descriptor set or register space of their own.
[__type(ParameterBlock)] struct ParameterBlock<T> {}

/// One `T` in device memory that shaders read and write, as GLSL's `buffer` block. Its members are used directly.
[__type(RWStructuredBuffer)] struct GLSLShaderStorageBuffer<ELEMENTS> {
    [__op(BufferElement)] IN_BUFFER(T) __element(int index);
    property __target : T { ref { return *__element(0); } }
}

#define DIMENSIONS \
    [__op(BufferLength)] uint __length(); \
    [__op(BufferStride)] uint __stride(); \
    void GetDimensions(out uint numStructs, out uint stride) { numStructs = __length(); stride = __stride(); }

#define COUNTER \
    [__op(BufferCounter)] IN_BUFFER(int) __counter();

#define SUBSCRIPTS(accessor) \
    [OverloadRank(2)] __subscript(int index) -> T { [__op(BufferElement)] accessor; } \
    [OverloadRank(1)] __subscript(uint index) -> T { [__op(BufferElement)] accessor; } \
    __subscript(uint64_t index) -> T { [__op(BufferElement)] accessor; } \
    __subscript<TIndex : INTEGER>(TIndex index) -> T { accessor { return this[uint(index)]; } }

#define LOADS \
    T Load<TIndex : INTEGER>(TIndex location) { return this[uint(location)]; } \
    T Load<TIndex : INTEGER>(TIndex location, out uint status) { \
        __target_switch { case hlsl: __intrinsic_asm ".Load"; } \
    }

#define INCREMENT_COUNTER \
    uint IncrementCounter() { \
        __target_switch { \
        case hlsl: __intrinsic_asm ".IncrementCounter"; \
        default: return uint(__atomicAdd(*__counter(), 1)); \
        } \
    }
#define DECREMENT_COUNTER \
    uint DecrementCounter() { \
        __target_switch { \
        case hlsl: __intrinsic_asm ".DecrementCounter"; \
        default: return uint(__atomicAdd(*__counter(), -1) - 1); \
        } \
    }

/// A read-only array of `T` in device memory.
[__type(StructuredBuffer)] struct StructuredBuffer<ELEMENTS> : IArray<T>, IOpaqueDescriptor {
    DESCRIPTOR(StorageBuffer, Read)
    /// The number of elements, and the size of each in bytes.
    DIMENSIONS
    /// The number of elements.
    int getCount() { return int(__length()); }
    /// The element at `index`.
    SUBSCRIPTS(get)
    /// The element at `location`.
    LOADS
}

/// An array of `T` in device memory that shaders read and write.
[__type(RWStructuredBuffer)] struct RWStructuredBuffer<ELEMENTS> : IRWArray<T>, IOpaqueDescriptor {
    DESCRIPTOR(StorageBuffer, ReadWrite)
    COUNTER
    /// The number of elements, and the size of each in bytes.
    DIMENSIONS
    /// The number of elements.
    int getCount() { return int(__length()); }
    /// The element at `index`.
    SUBSCRIPTS(ref)
    /// The element at `location`.
    LOADS
    /// Adds 1 to the buffer's hidden counter, and returns its old value.
    INCREMENT_COUNTER
    /// Subtracts 1 from the buffer's hidden counter, and returns its new value.
    DECREMENT_COUNTER
}

/// An `RWStructuredBuffer` that the fragments of one pixel access in the order of their primitives.
[__type(RasterizerOrderedStructuredBuffer)]
struct RasterizerOrderedStructuredBuffer<ELEMENTS> : IRWArray<T>, IOpaqueDescriptor {
    DESCRIPTOR(StorageBuffer, ReadWrite)
    COUNTER
    /// The number of elements, and the size of each in bytes.
    DIMENSIONS
    /// The number of elements.
    int getCount() { return int(__length()); }
    /// The element at `index`.
    SUBSCRIPTS(ref)
    /// The element at `location`.
    LOADS
    /// Adds 1 to the buffer's hidden counter, and returns its old value.
    INCREMENT_COUNTER
    /// Subtracts 1 from the buffer's hidden counter, and returns its new value.
    DECREMENT_COUNTER
}

/// A stack of `T` that threads push to.
[__type(AppendStructuredBuffer)] struct AppendStructuredBuffer<ELEMENTS> : IOpaqueDescriptor {
    DESCRIPTOR(StorageBuffer, ReadWrite)
    COUNTER
    [__op(BufferElement)] IN_BUFFER(T) __element(int index);
    /// The number of elements that it has room for, and the size of each in bytes.
    DIMENSIONS
    /// Adds an element at the end.
    void Append(T value) {
        __target_switch {
        case hlsl: __intrinsic_asm ".Append";
        default: *__element(__atomicAdd(*__counter(), 1)) = value;
        }
    }
}

/// A stack of `T` that threads pop from.
[__type(ConsumeStructuredBuffer)] struct ConsumeStructuredBuffer<ELEMENTS> : IOpaqueDescriptor {
    DESCRIPTOR(StorageBuffer, ReadWrite)
    COUNTER
    [__op(BufferElement)] IN_BUFFER(T) __element(int index);
    /// The number of elements that it has room for, and the size of each in bytes.
    DIMENSIONS
    /// Removes the last element, and returns it.
    T Consume() {
        __target_switch {
        case hlsl: __intrinsic_asm ".Consume";
        default: return *__element(__atomicAdd(*__counter(), -1) - 1);
        }
    }
}

/// The address of a buffer's element.
[__op(BufferElement)] IN_BUFFER(T) __getStructuredBufferElementPtr<T, L : IBufferDataLayout>(
    RWStructuredBuffer<T, L> buffer, int index);
[__op(BufferElement)] IN_BUFFER(T) __getStructuredBufferElementPtr<T, L : IBufferDataLayout>(
    StructuredBuffer<T, L> buffer, int index);

#define BUFFER_POINTER(Buffer) \
    Ptr<T[]> __getStructuredBufferPtr<T, L : IBufferDataLayout>(Buffer<T, L> buffer) { \
        __target_switch { case cpp: case cuda: __intrinsic_asm "($TR)($0.data)"; } \
    }
/// The address of a buffer's elements.
BUFFER_POINTER(StructuredBuffer) BUFFER_POINTER(RWStructuredBuffer)
