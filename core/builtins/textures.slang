// Textures and samplers: their types, sizes, loads and stores. Sampling is in `sampling.slang`.
#include "descriptor.slangh"
#include "texture.slangh"

/// How a texture is filtered and addressed.
[__type(SamplerState)] struct SamplerState : IOpaqueDescriptor {
    DESCRIPTOR_OF(UntypedSamplerHandle, Sampler, DescriptorKind.Sampler, DescriptorAccess.Unknown)
}
/// A sampler that compares each texel with a reference before it filters.
[__type(SamplerComparisonState)] struct SamplerComparisonState : IOpaqueDescriptor {
    DESCRIPTOR_OF(UntypedSamplerHandle, Sampler, DescriptorKind.Sampler, DescriptorAccess.Unknown)
}

/// The geometry of a texture.
[sealed] interface __ITextureShape {
    /// The shape's number.
    static const int flavor;
    /// The components of a coordinate, without the array layer.
    static const int dimensions;
    /// The components of an offset or a size.
    static const int planeDimensions;
}
/// A shape that is neither a cube nor a buffer.
[sealed] interface __ITextureShape1D2D3D : __ITextureShape {}

#define SHAPE(Name, Base, number, coordinates, plane) \
    [__value(number)] struct Name : Base { \
        static const int flavor = number; \
        static const int dimensions = coordinates; \
        static const int planeDimensions = plane; \
    }
SHAPE(__Shape1D, __ITextureShape1D2D3D, SHAPE_1D, 1, 1)
SHAPE(__Shape2D, __ITextureShape1D2D3D, SHAPE_2D, 2, 2)
SHAPE(__Shape3D, __ITextureShape1D2D3D, SHAPE_3D, 3, 3)
SHAPE(__ShapeCube, __ITextureShape, SHAPE_CUBE, 3, 2)
SHAPE(__ShapeBuffer, __ITextureShape, SHAPE_BUFFER, 1, 1)

/// Every kind of texture. Code names it through `Texture2D`, `RWTexture3D`, `Sampler2D` and their like.
[__type(Texture)]
struct _Texture<T : ITexelElement, Shape : __ITextureShape, INT(isArray), INT(isMS), INT(sampleCount), INT(access),
                INT(isShadow), INT(isCombined), INT(format)> : IOpaqueDescriptor {
    DESCRIPTOR_OF(
        UntypedResourceHandle, General,
        isCombined != 0     ? DescriptorKind.CombinedTextureSampler
        : Shape.flavor != 5 ? DescriptorKind.Texture
        : access == READ    ? DescriptorKind.UniformTexelBuffer
                            : DescriptorKind.StorageTexelBuffer,
        access == ORDERED ? DescriptorAccess.RasterizerOrdered
        : access == WRITE ? DescriptorAccess.Write
                          : DescriptorAccess(access))

    /// A coordinate in one layer.
    typealias TextureCoord = vector<float, Shape.dimensions>;

    [__op(TextureSize)] vector<uint, Shape.planeDimensions + isArray> __size();
    [__op(TextureSize, TEXTURE_LEVEL)] vector<uint, Shape.planeDimensions + isArray> __size(uint level);
    [__op(TextureLevels)] uint __levels();
    [__op(TextureSamples)] uint __samples();
    [__op(TextureLoad)] T __load(TEXEL(int) location);
    [__op(TextureLoad, TEXTURE_LEVEL)] T __loadLevel(TEXEL(int) location, int level);
    [__op(TextureLoad, TEXTURE_LEVEL | TEXTURE_OFFSET)] T __loadLevel(TEXEL(int) location, int level, OFFSET offset);
    [__op(TextureLoad, TEXTURE_SAMPLE_INDEX)] T __loadSample(TEXEL(int) location, int sampleIndex);
    [__op(TextureStore)] void __store(TEXEL(int) location, T value);
    [__op(TextureStore, TEXTURE_SAMPLE_INDEX)] void __storeSample(TEXEL(int) location, T value, int sampleIndex);
}

// The texel's coordinate, from one that ends in a level or a sample.
#define SPLIT(location) \
    TEXEL(int) texel; \
    [ForceUnroll] for (int i = 0; i < Shape.dimensions + isArray; i++) texel[i] = location[i]; \
    int last = location[Shape.dimensions + isArray];
#define TEXEL_AND_ONE vector<int, Shape.dimensions + isArray + 1>

extension<ANY_TEXTURE, INT(isCombined)> TEXTURE(0, READ, isCombined) {
    /// The texel at a coordinate whose last component is the mip level, with no filtering.
    T Load(TEXEL_AND_ONE location) { SPLIT(location) return __loadLevel(texel, last); }
    T Load(TEXEL_AND_ONE location, constexpr OFFSET offset) { SPLIT(location) return __loadLevel(texel, last, offset); }
    T Load(TEXEL_AND_ONE location, constexpr OFFSET offset, out uint status)
        WITH_STATUS(".Load", Load(location, offset))
    /// The texels by mip level, as in `texture.mips[level][location]`.
    property mips : __Layers<This> { get { return { this }; } }
    /// The texel of the first mip level.
    __subscript(TEXEL(uint) location) -> T {
        get {
            if (Shape.flavor == 5) return __load(TEXEL(int)(location));
            return __loadLevel(TEXEL(int)(location), 0);
        }
    }
}

extension<ANY_TEXTURE, INT(isCombined)> TEXTURE(1, READ, isCombined) {
    /// One sample of a texel.
    T Load(TEXEL(int) location, int sampleIndex) { return __loadSample(location, sampleIndex); }
    T Load(TEXEL_AND_ONE locationAndSampleIndex) { SPLIT(locationAndSampleIndex) return __loadSample(texel, last); }
    T Load(TEXEL(int) location, int sampleIndex, constexpr OFFSET offset) {
        [ForceUnroll] for (int i = 0; i < Shape.planeDimensions; i++) location[i] += offset[i];
        return __loadSample(location, sampleIndex);
    }
    T Load(TEXEL(int) location, int sampleIndex, constexpr OFFSET offset, out uint status)
        WITH_STATUS(".Load", Load(location, sampleIndex, offset))
    /// A texel's first sample, or the given one.
    __subscript(TEXEL(uint) location) -> T { get { return __loadSample(TEXEL(int)(location), 0); } }
    __subscript(TEXEL(uint) location, int sampleIndex) -> T { get {
        return __loadSample(TEXEL(int)(location), sampleIndex); } }
    /// The texels by sample, as in `texture.sample[index][location]`.
    property sample : __Layers<This> { get { return { this }; } }
    /// Where a sample lies in its texel.
    float2 GetSamplePosition(int s) HLSL_ONLY(".GetSamplePosition")
}

// What the first index of `mips` and `sample` is applied to, and what it gives.
internal struct __Layers<Texture> {
    Texture texture;
    __subscript(int index) -> __Layer<Texture> { get { return { texture, index }; } }
}
internal struct __Layer<Texture> {
    Texture texture;
    int index;
}
extension<ANY_TEXTURE, INT(isMS), INT(isCombined)> __Layer<TEXTURE(isMS, READ, isCombined)> {
    __subscript(TEXEL(uint) location) -> T {
        get {
            if (isMS != 0) return texture.__loadSample(TEXEL(int)(location), index);
            return texture.__loadLevel(TEXEL(int)(location), index);
        }
    }
}

#define STORE void Store(TEXEL(uint) location, T newValue) { __store(TEXEL(int)(location), newValue); }
#define READ_AND_WRITE \
    T Load(TEXEL(int) location) { return __load(location); } \
    T Load(TEXEL(int) location, TEXEL(int) offset) { return __load(location + offset); } \
    T Load(TEXEL(int) location, TEXEL(int) offset, out uint status) WITH_STATUS(".Load", Load(location, offset)) \
    STORE \
    __subscript(TEXEL(uint) location) -> T { \
        get { return __load(TEXEL(int)(location)); } \
        [nonmutating] set { __store(TEXEL(int)(location), newValue); } \
        [__op(TexelAddress)] ref; \
    }

extension<ANY_TEXTURE> TEXTURE(0, READ_WRITE, 0) {
    /// Reads or writes one texel.
    READ_AND_WRITE
}
extension<ANY_TEXTURE> TEXTURE(0, ORDERED, 0) {
    /// Reads or writes one texel, in the order of the primitives.
    READ_AND_WRITE
}
extension<ANY_TEXTURE> TEXTURE(0, WRITE, 0) {
    /// Writes one texel.
    STORE
}
extension<ANY_TEXTURE> TEXTURE(1, READ_WRITE, 0) {
    /// One sample of a texel.
    T Load(TEXEL(int) location, int sampleIndex) { return __loadSample(location, sampleIndex); }
    /// One sample of a texel.
    __subscript(TEXEL(uint) location, int sampleIndex) -> T {
        get { return __loadSample(TEXEL(int)(location), sampleIndex); }
        [nonmutating] set { __storeSample(TEXEL(int)(location), newValue, sampleIndex); }
    }
}

extension<Shape : __ITextureShape1D2D3D, INT(format)> _Texture<float, Shape, 0, 0, 0, READ_WRITE, 0, 0, format> {
    /// Adds to a texel atomically, and gives its old value.
    float InterlockedAddF32(vector<uint, Shape.dimensions> coord, float value) {
        return __atomicAdd(this[coord], value);
    }
    void InterlockedAddF32(vector<uint, Shape.dimensions> coord, float value, out float originalValue) {
        originalValue = InterlockedAddF32(coord, value);
    }
}

extension<T : ITexelElement, INT(access), INT(format)> _Texture<T, __ShapeBuffer, 0, 0, 0, access, 0, 0, format> {
    /// The number of elements.
    void GetDimensions(out uint dim) { dim = __size()[0]; }
    /// The element at an index.
    [OverloadRank(1)] T Load(int location) { return __load(location); }
    T Load(int location, out uint status) HLSL_ONLY(".Load")
}

#define SHAPED(Shape, isArray, isMS) \
    extension<T : ITexelElement, INT(sampleCount), INT(access), INT(isShadow), INT(isCombined), INT(format)> \
        _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format>

#define EACH_SIZE_TYPE(DEFINE, ...) DEFINE(uint, __VA_ARGS__) DEFINE(int, __VA_ARGS__) DEFINE(float, __VA_ARGS__)
#define WITH_LEVEL(S, parameters, assignments) \
    void GetDimensions(EXPAND parameters) { let size = __size(); assignments } \
    void GetDimensions(uint mipLevel, EXPAND parameters, out S numberOfLevels) { \
        let size = __size(mipLevel); \
        assignments \
        numberOfLevels = S(__levels()); \
    }
#define EXPAND(...) __VA_ARGS__
#define ONE_OF(S, first) WITH_LEVEL(S, (out S first), first = S(size[0]);)
#define TWO_OF(S, second) WITH_LEVEL(S, (out S width, out S second), width = S(size.x); second = S(size.y);)
#define THREE_OF(S, third) \
    WITH_LEVEL(S, (out S width, out S height, out S third), width = S(size.x); height = S(size.y); third = S(size.z);)
#define ONE_SIZE EACH_SIZE_TYPE(ONE_OF, width)
#define TWO_SIZES(second) EACH_SIZE_TYPE(TWO_OF, second)
#define THREE_SIZES(third) EACH_SIZE_TYPE(THREE_OF, third)

/// The size of the first mip level; or that of a given one, and the number of levels.
SHAPED(__Shape1D, 0, 0) { ONE_SIZE }
/// The size of the first mip level; or that of a given one, and the number of levels.
SHAPED(__Shape1D, 1, 0) { TWO_SIZES(elements) }
/// The size of the first mip level; or that of a given one, and the number of levels.
SHAPED(__Shape2D, 0, 0) { TWO_SIZES(height) }
/// The size of the first mip level; or that of a given one, and the number of levels.
SHAPED(__Shape2D, 1, 0) { THREE_SIZES(elements) }
/// The size of the first mip level; or that of a given one, and the number of levels.
SHAPED(__Shape3D, 0, 0) { THREE_SIZES(depth) }
/// The size of a face in the first mip level; or in a given one, and the number of levels.
SHAPED(__ShapeCube, 0, 0) { TWO_SIZES(height) }
/// The size of a face in the first mip level; or in a given one, and the number of levels.
SHAPED(__ShapeCube, 1, 0) { THREE_SIZES(elements) }

#define WITH_SAMPLES(S, parameters, assignments) \
    void GetDimensions(out S width, out S height, EXPAND parameters) { \
        let size = __size(); \
        width = S(size.x); \
        height = S(size.y); \
        assignments \
        numberOfSamples = S(__samples()); \
    }
#define PLANE_SAMPLES(S, ...) WITH_SAMPLES(S, (out S numberOfSamples), )
#define LAYER_SAMPLES(S, ...) WITH_SAMPLES(S, (out S elements, out S numberOfSamples), elements = S(size.z);)
/// The size, and the number of samples in a texel.
SHAPED(__Shape2D, 0, 1) { EACH_SIZE_TYPE(PLANE_SAMPLES, ) }
/// The size, the number of layers, and the number of samples in a texel.
SHAPED(__Shape2D, 1, 1) { EACH_SIZE_TYPE(LAYER_SAMPLES, ) }

// GLSL repeats the read that gave the texel, in its sparse form.
[__op(TextureStatus)] internal uint __residency<T>(T texel);

/// Whether all the texels behind a sample's or a load's status were mapped.
bool CheckAccessFullyMapped(uint status) {
    __target_switch {
    case hlsl: __intrinsic_asm "CheckAccessFullyMapped";
    case glsl: __intrinsic_asm "sparseTexelsResidentARB(int($0))";
    case spirv: return spirv_asm { OpCapability SparseResidency; result:$$bool = OpImageSparseTexelsResident $status };
    }
}

/// The pixel of an attachment that an earlier subpass wrote.
[__type(SubpassInput)] struct __SubpassImpl<T, INT(isMS)> {}
extension<T> __SubpassImpl<T, 0> {
    /// The attachment's value at this pixel.
    T SubpassLoad() {
        __target_switch {
        case hlsl: __intrinsic_asm ".SubpassLoad";
        case metal: __intrinsic_asm "($0)";
        case glsl: __intrinsic_asm "$TR(subpassLoad($0))";
        case spirv:
            int2 here = int2(0);
            return spirv_asm { %texel:__sampledType(T) = OpImageRead $this $here;
                __truncate $$T result __sampledType(T) %texel };
        }
    }
}
extension<T> __SubpassImpl<T, 1> {
    /// One sample of the attachment at this pixel.
    T SubpassLoad(int sampleIndex) {
        __target_switch {
        case hlsl: __intrinsic_asm ".SubpassLoad";
        case metal: __intrinsic_asm "($0)";
        case glsl: __intrinsic_asm "$TR(subpassLoad($0, $1))";
        case spirv:
            int2 here = int2(0);
            return spirv_asm {
                %texel:__sampledType(T) = OpImageRead $this $here Sample $sampleIndex;
                __truncate $$T result __sampledType(T) %texel
            };
        }
    }
}
/// The pixel of an attachment that an earlier subpass wrote.
typealias SubpassInput<T = float4, INT(isMS) = 0> = __SubpassImpl<T, isMS>;
/// The samples of a pixel of an attachment that an earlier subpass wrote.
typealias SubpassInputMS<T = float4, INT(isMS) = 1> = __SubpassImpl<T, isMS>;
