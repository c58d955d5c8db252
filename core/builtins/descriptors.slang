// Bindless access to textures, samplers and buffers.

/// What a descriptor stands for.
enum DescriptorKind {
    /// None of the others.
    Unknown,
    /// A texture.
    Texture,
    /// A texture with its sampler.
    CombinedTextureSampler,
    /// A constant buffer.
    ConstantBuffer,
    /// A structured or byte address buffer.
    StorageBuffer,
    /// Another name for `StorageBuffer`.
    Buffer = 4,
    /// A sampler.
    Sampler,
    /// A ray-tracing acceleration structure.
    AccelerationStructure,
    /// A read-only buffer of texels.
    UniformTexelBuffer,
    /// A writable buffer of texels.
    StorageTexelBuffer,
}

/// What a shader may do with a descriptor's resource.
enum DescriptorAccess {
    /// It does not apply, as for a sampler.
    Unknown = -1,
    /// Read it.
    Read = 0,
    /// Read and write it.
    ReadWrite = 1,
    /// Write it.
    Write = 2,
    /// Read and write it, in the order of the primitives.
    RasterizerOrdered = 3,
    /// Record sampler feedback in it.
    Feedback = 4,
}

/// How descriptors are spread over the bindings of Vulkan's bindless set.
enum BindlessDescriptorOptions {
    /// One binding for each kind.
    None,
    /// One binding for all resources, by `VK_EXT_mutable_descriptor_type`.
    VkMutable,
}

/// The bindings of the bindless set under `BindlessDescriptorOptions.None`.
enum DefaultVkBindlessBindings : uint {
    Sampler, CombinedTextureSampler, SampledImage, StorageImage, UniformTexelBuffer, StorageTexelBuffer,
    ConstantBuffer_Read, StorageBuffer_Read, StorageBuffer_ReadWrite = 7, Unknown,
}

/// The bindings of the bindless set under `BindlessDescriptorOptions.VkMutable`.
enum VkMutableBindlessBindings : uint {
    Sampler, CombinedTextureSampler, SampledImage, StorageImage = 2, UniformTexelBuffer = 2, StorageTexelBuffer = 2,
    ConstantBuffer_Read = 2, StorageBuffer_Read = 2, StorageBuffer_ReadWrite = 2, Unknown,
}

/// A texture, a sampler, a buffer or an acceleration structure.
[sealed] interface IOpaqueDescriptor {
    /// What it is.
    static const DescriptorKind kind;
    /// What a shader may do with it.
    static const DescriptorAccess descriptorAccess;
    associatedtype __Untyped : __IUntypedHandle;
}

/// Plain data that names a `T` in the descriptor heap, and converts to it.
[__type(DescriptorHandle)] struct DescriptorHandle<T : IOpaqueDescriptor> : IComparable {
    /// The handle with these indices: the resource's, then a combined sampler's.
    [__op(Convert)] __init(uint2 handleValue);
    /// The handle with these bits.
    __init(uint64_t handleValue) { this = DescriptorHandle<T>(bit_cast<uint2>(handleValue)); }
    /// The handle of an entry of `ResourceDescriptorHeap`, or for a sampler of `SamplerDescriptorHeap`.
    [__implicit_conversion(10)] __init(T.__Untyped h) { this = DescriptorHandle<T>(uint2(h.__index(), 0u)); }
    /// Whether both name the same descriptor.
    bool equals(DescriptorHandle<T> other) { return all(__indices() == other.__indices()); }
    /// Orders handles by their bits.
    bool lessThan(DescriptorHandle<T> other) {
        uint2 a = __indices();
        uint2 b = other.__indices();
        return a.y == b.y ? a.x < b.x : a.y < b.y;
    }
    /// Orders handles by their bits.
    bool lessThanOrEquals(DescriptorHandle<T> other) { return !other.lessThan(this); }
    [__op(Convert)] uint2 __indices();
}

extension vector<uint, 2> {
    /// A handle's indices.
    __generic<T : IOpaqueDescriptor> __init(DescriptorHandle<T> handle) { this = handle.__indices(); }
}
extension uint64_t {
    /// A handle's bits.
    __generic<T : IOpaqueDescriptor> __init(DescriptorHandle<T> handle) {
        this = bit_cast<uint64_t>(handle.__indices());
    }
}

// The immediate is the `BindlessDescriptorOptions`.
[__op(Convert, 0)] internal T __descriptorByKind<T : IOpaqueDescriptor>(DescriptorHandle<T> handle);
[__op(Convert, 1)] internal T __mutableDescriptor<T : IOpaqueDescriptor>(DescriptorHandle<T> handle);

/// The resource behind a handle, from the target's own heap.
T defaultGetDescriptorFromHandle<T : IOpaqueDescriptor>(
    DescriptorHandle<T> handleValue,
        constexpr BindlessDescriptorOptions bindlessOptions = BindlessDescriptorOptions.VkMutable) {
    if (bindlessOptions == BindlessDescriptorOptions.None) return __descriptorByKind(handleValue);
    return __mutableDescriptor(handleValue);
}
/// The resource behind a handle. `export` a function of this name to use a heap of your own.
[OverloadRank(-1)] extern T getDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handleValue) {
    return defaultGetDescriptorFromHandle(handleValue);
}
/// The resource behind a handle.
__generic<T : IOpaqueDescriptor> __prefix T operator *(DescriptorHandle<T> value) {
    return getDescriptorFromHandle(value);
}
/// Marks a handle that may differ between the threads of a wave.
DescriptorHandle<T> nonuniform<T : IOpaqueDescriptor>(DescriptorHandle<T> ptr) {
    return DescriptorHandle<T>(NonUniformResourceIndex(ptr.__indices()));
}

/// An entry of `ResourceDescriptorHeap`, which converts to any resource type.
struct UntypedResourceHandle : __IUntypedHandle {
    uint index;
    uint __index() { return index; }
}
/// An entry of `SamplerDescriptorHeap`, which converts to a sampler.
struct UntypedSamplerHandle : __IUntypedHandle {
    uint index;
    uint __index() { return index; }
}

internal interface __IUntypedHandle { uint __index(); }

struct __ResourceDescriptorHeapType {
    __subscript(uint index) -> UntypedResourceHandle { get { return { index }; } }
}
struct __SamplerDescriptorHeapType {
    __subscript(uint index) -> UntypedSamplerHandle { get { return { index }; } }
}
/// All textures and buffers, by index.
static const __ResourceDescriptorHeapType ResourceDescriptorHeap = {};
/// All samplers, by index.
static const __SamplerDescriptorHeapType SamplerDescriptorHeap = {};

/// Which heap a `__DynamicResource` belongs to.
enum __DynamicResourceKind { General, Sampler }

/// A descriptor whose type is chosen where it is used.
[__type(Other)] struct __DynamicResource<let kind : __DynamicResourceKind = __DynamicResourceKind.General> {
    /// The descriptor as a `T`.
    [__op(Convert)] T as<T : IOpaqueDescriptor>();
    /// The descriptor as a `T`.
    [__op(Convert)] T asOpaqueDescriptor<T : IOpaqueDescriptor>();
}
