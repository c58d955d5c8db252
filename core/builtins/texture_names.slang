// The names of the texture types.
#include "texture.slangh"

#define NAME(Name, Shape, isArray, isMS, access, isCombined) \
    typealias Name<T : ITexelElement = float4, INT(sampleCount) = 0, INT(format) = 0> = \
        _Texture<T, Shape, isArray, isMS, sampleCount, access, 0, isCombined, format>;
#define GRIDS(Prefix, access, isCombined) \
    NAME(Prefix##1D, __Shape1D, 0, 0, access, isCombined) \
    NAME(Prefix##2D, __Shape2D, 0, 0, access, isCombined) \
    NAME(Prefix##3D, __Shape3D, 0, 0, access, isCombined) \
    NAME(Prefix##1DArray, __Shape1D, 1, 0, access, isCombined) \
    NAME(Prefix##2DArray, __Shape2D, 1, 0, access, isCombined)
#define CUBES(Prefix, isCombined) \
    NAME(Prefix##Cube, __ShapeCube, 0, 0, READ, isCombined) NAME(Prefix##CubeArray, __ShapeCube, 1, 0, READ, isCombined)
#define MULTISAMPLED(Prefix, access, isCombined) \
    NAME(Prefix##2DMS, __Shape2D, 0, 1, access, isCombined) NAME(Prefix##2DMSArray, __Shape2D, 1, 1, access, isCombined)

/// A read-only texture, sampled through a `SamplerState`.
GRIDS(Texture, READ, 0) CUBES(Texture, 0)
/// A read-only texture with several samples in each texel.
MULTISAMPLED(Texture, READ, 0)
/// A read-only texture that comes with its sampler.
GRIDS(Sampler, READ, 1) CUBES(Sampler, 1) MULTISAMPLED(Sampler, READ, 1)
/// A texture whose texels shaders read and write.
GRIDS(RWTexture, READ_WRITE, 0) MULTISAMPLED(RWTexture, READ_WRITE, 0)
/// A texture that comes with its sampler, and that the host may also bind for writing.
GRIDS(RWSampler, READ_WRITE, 1) MULTISAMPLED(RWSampler, READ_WRITE, 1) GRIDS(WSampler, WRITE, 1)
/// A texture that comes with its sampler, and that the host may also bind for writing.
GRIDS(RasterizerOrderedSampler, ORDERED, 1)
/// A texture whose texels shaders only write.
GRIDS(WTexture, WRITE, 0)
/// A writable texture that the fragments of one pixel access in the order of their primitives.
GRIDS(RasterizerOrderedTexture, ORDERED, 0)
/// A record of which parts of another texture are sampled.
NAME(FeedbackTexture2D, __Shape2D, 0, 0, FEEDBACK, 0) NAME(FeedbackTexture2DArray, __Shape2D, 1, 0, FEEDBACK, 0)

#define DEPTH(Name, Shape, isArray, isMS, isCombined) \
    typealias Name<INT(format) = 0> = _Texture<float, Shape, isArray, isMS, 0, READ, 1, isCombined, format>;
#define DEPTHS(Prefix, Suffix, isCombined) \
    DEPTH(Prefix##1D##Suffix, __Shape1D, 0, 0, isCombined) \
    DEPTH(Prefix##2D##Suffix, __Shape2D, 0, 0, isCombined) \
    DEPTH(Prefix##3D##Suffix, __Shape3D, 0, 0, isCombined) \
    DEPTH(Prefix##Cube##Suffix, __ShapeCube, 0, 0, isCombined) \
    DEPTH(Prefix##1DArray##Suffix, __Shape1D, 1, 0, isCombined) \
    DEPTH(Prefix##2DArray##Suffix, __Shape2D, 1, 0, isCombined) \
    DEPTH(Prefix##CubeArray##Suffix, __ShapeCube, 1, 0, isCombined) \
    DEPTH(Prefix##2DMS##Suffix, __Shape2D, 0, 1, isCombined) \
    DEPTH(Prefix##2DMSArray##Suffix, __Shape2D, 1, 1, isCombined)

/// A texture of depths.
DEPTHS(DepthTexture, , 0)
/// A texture of depths that comes with its comparison sampler.
DEPTHS(Sampler, Shadow, 1)

#define TEXEL_BUFFER(Name, access) \
    typealias Name<T : ITexelElement, INT(format) = 0> = _Texture<T, __ShapeBuffer, 0, 0, 0, access, 0, 0, \
        format>;

/// A read-only array of texels.
TEXEL_BUFFER(Buffer, READ)
/// An array of texels that shaders read and write.
TEXEL_BUFFER(RWBuffer, READ_WRITE)
/// An `RWBuffer` that the fragments of one pixel access in the order of their primitives.
TEXEL_BUFFER(RasterizerOrderedBuffer, ORDERED)

/// The spelling of Direct3D 9, which slangc still takes.
typealias texture2D = Texture2D<float4>;
