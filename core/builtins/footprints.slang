// Footprints: the texels that a filtered read would touch. Only SPIR-V has them.
#include "texture.slangh"

/// The groups of texels that a filtered read touches in one mip level.
struct TextureFootprint<INT(ND)> {
    /// The type of `anchor` and of `offset`.
    typealias Anchor = vector<uint, ND>; typealias Offset = Anchor;
    /// The type of `mask`.
    typealias Mask = uint2;
    /// The type of `lod` and of `granularity`.
    typealias LOD = uint; typealias Granularity = uint;

    // In the order of SPIR-V's result.
    /// Whether the read needs only this mip level.
    [__readOnly] bool isSingleLevel;
    /// A point near the footprint, in steps of 8 groups.
    [__readOnly] Anchor anchor;
    /// Where the bits of `mask` lie from the anchor.
    [__readOnly] Offset offset;
    /// One bit for each of 8 by 8, or 4 by 4 by 4, groups.
    [__readOnly] Mask mask;
    /// The mip level.
    [__readOnly] LOD lod;
    /// The size of a group, or 0 if it is the one that was asked for.
    [__readOnly] Granularity granularity;
}
/// The footprint of a read of a `Texture2D`.
typealias TextureFootprint2D = TextureFootprint<2>;
/// The footprint of a read of a `Texture3D`.
typealias TextureFootprint3D = TextureFootprint<3>;

// Older validators refuse the result of `OpSampledImage` in a footprint query, but take a copy of it.
#define QUERY(How, operands, ...) \
    Footprint queryFootprintCoarse##How(uint granularity, SamplerState sampler, __VA_ARGS__) { \
        return __footprint##How(true, granularity, sampler, ARGUMENTS_##How); \
    } \
    Footprint queryFootprintFine##How(uint granularity, SamplerState sampler, __VA_ARGS__) { \
        return __footprint##How(false, granularity, sampler, ARGUMENTS_##How); \
    } \
    Footprint __footprint##How(bool coarse, uint granularity, SamplerState sampler, __VA_ARGS__) { \
        __target_switch { case spirv: return spirv_asm { \
            %type = OpTypeSampledImage $$This; %joined:%type = OpSampledImage $this $sampler; \
            %sampled:%type = OpCopyObject %joined; \
            result:$$Footprint = OpImageSampleFootprintNV %sampled $coords $granularity $coarse operands }; } \
    }
#define ARGUMENTS_ coords
#define ARGUMENTS_Bias coords, lodBias
#define ARGUMENTS_Clamp coords, lodClamp
#define ARGUMENTS_BiasClamp coords, lodBias, lodClamp
#define ARGUMENTS_Level coords, lod
#define ARGUMENTS_Grad coords, dx, dy
#define ARGUMENTS_GradClamp coords, dx, dy, lodClamp

extension<T : ITexelElement, Shape : __ITextureShape, INT(sampleCount), INT(isShadow), INT(format)>
    _Texture<T, Shape, 0, 0, sampleCount, READ, isShadow, 0, format> {
    /// What a footprint query gives.
    typealias Footprint = TextureFootprint<Shape.dimensions>;
    /// The code for the size of a group of texels.
    typealias FootprintGranularity = uint;

    /// What `Sample` would touch in the coarser or the finer of its mip levels.
    QUERY(, , TextureCoord coords)
    /// The footprint of a read that keeps to the mip levels from `lodClamp` on.
    QUERY(Clamp, MinLod $lodClamp, TextureCoord coords, float lodClamp)
    /// What `SampleBias` would touch in the coarser or the finer of its mip levels.
    QUERY(Bias, Bias $lodBias, TextureCoord coords, float lodBias)
    /// The footprint of a read that keeps to the mip levels from `lodClamp` on.
    QUERY(BiasClamp, Bias|MinLod $lodBias $lodClamp, TextureCoord coords, float lodBias, float lodClamp)
    /// What `SampleLevel` would touch in the coarser or the finer of its mip levels.
    QUERY(Level, Lod $lod, TextureCoord coords, float lod)
    /// What `SampleGrad` would touch in the coarser or the finer of its mip levels.
    QUERY(Grad, Grad $dx $dy, TextureCoord coords, TextureCoord dx, TextureCoord dy)
    /// The footprint of a read that keeps to the mip levels from `lodClamp` on.
    QUERY(GradClamp, Grad|MinLod $dx $dy $lodClamp, TextureCoord coords, TextureCoord dx, TextureCoord dy, float lodClamp)
}
