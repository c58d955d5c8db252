// GLSL's names for types. Only a module that imports `glsl` sees the files `glsl_*`.
#include "texture.slangh"

#define VECTORS(prefix, T) \
    typealias prefix##2 = vector<T, 2>; typealias prefix##3 = vector<T, 3>; typealias prefix##4 = vector<T, 4>;
#define COLUMNS(prefix, T, n) \
    typealias prefix##n = matrix<T, n, n>; \
    typealias prefix##n##x2 = matrix<T, n, 2>; \
    typealias prefix##n##x3 = matrix<T, n, 3>; \
    typealias prefix##n##x4 = matrix<T, n, 4>;
#define MATRICES(prefix, T) COLUMNS(prefix, T, 2) COLUMNS(prefix, T, 3) COLUMNS(prefix, T, 4)

/// A vector.
VECTORS(vec, float) VECTORS(dvec, double) VECTORS(ivec, int) VECTORS(uvec, uint) VECTORS(bvec, bool)
/// A vector whose components have the stated width.
VECTORS(f16vec, half) VECTORS(f32vec, float) VECTORS(f64vec, double)
/// A vector whose components have the stated width.
VECTORS(i8vec, int8_t) VECTORS(i16vec, int16_t) VECTORS(i32vec, int) VECTORS(i64vec, int64_t)
/// A vector whose components have the stated width.
VECTORS(u8vec, uint8_t) VECTORS(u16vec, uint16_t) VECTORS(u32vec, uint) VECTORS(u64vec, uint64_t)
/// A matrix. A `mat3x2` has three columns of two, and each of those is a row of the `float3x2` that stands for it.
MATRICES(mat, float) MATRICES(dmat, double) MATRICES(f16mat, half) MATRICES(f32mat, float) MATRICES(f64mat, double)

#define SAMPLED(name, T, Shape, isArray, isMS, isCombined) \
    typealias name = _Texture<T, Shape, isArray, isMS, 0, READ, 0, isCombined, 0>;
#define IMAGE(name, T, Shape, isArray, isMS, unused) \
    typealias name<INT(format) = 0> = _Texture<T, Shape, isArray, isMS, 0, READ_WRITE, 0, 0, format>;
#define ALL_BUT_2D(KIND, prefix, T, isCombined) \
    KIND(prefix##1D, T, __Shape1D, 0, 0, isCombined) KIND(prefix##1DArray, T, __Shape1D, 1, 0, isCombined) \
    KIND(prefix##2DArray, T, __Shape2D, 1, 0, isCombined) KIND(prefix##2DRect, T, __Shape2D, 0, 0, isCombined) \
    KIND(prefix##2DMS, T, __Shape2D, 0, 1, isCombined) KIND(prefix##2DMSArray, T, __Shape2D, 1, 1, isCombined) \
    KIND(prefix##Cube, T, __ShapeCube, 0, 0, isCombined) KIND(prefix##CubeArray, T, __ShapeCube, 1, 0, isCombined) \
    KIND(prefix##3D, T, __Shape3D, 0, 0, isCombined) KIND(prefix##Buffer, T, __ShapeBuffer, 0, 0, 0)
#define SHAPES(KIND, prefix, T, isCombined) \
    KIND(prefix##2D, T, __Shape2D, 0, 0, isCombined) ALL_BUT_2D(KIND, prefix, T, isCombined)

/// A read-only texture that comes with its sampler.
SHAPES(SAMPLED, sampler, float4, 1) SHAPES(SAMPLED, isampler, int4, 1) SHAPES(SAMPLED, usampler, uint4, 1)
/// A read-only texture. Every module has `texture2D`.
ALL_BUT_2D(SAMPLED, texture, float4, 0) SHAPES(SAMPLED, itexture, int4, 0) SHAPES(SAMPLED, utexture, uint4, 0)
/// A texture whose texels shaders read and write.
SHAPES(IMAGE, image, float4, 0) SHAPES(IMAGE, iimage, int4, 0) SHAPES(IMAGE, uimage, uint4, 0)
/// A texture of 64-bit integers that shaders read and write.
SHAPES(IMAGE, i64image, int64_t4, 0) SHAPES(IMAGE, u64image, uint64_t4, 0)

#define SHADOW(name, Shape, isArray) typealias name = _Texture<float, Shape, isArray, 0, 0, READ, 1, 1, 0>;
/// A texture of depths that comes with its comparison sampler.
SHADOW(sampler1DShadow, __Shape1D, 0) SHADOW(sampler1DArrayShadow, __Shape1D, 1)
/// A texture of depths that comes with its comparison sampler.
SHADOW(sampler2DShadow, __Shape2D, 0) SHADOW(sampler2DArrayShadow, __Shape2D, 1) SHADOW(sampler2DRectShadow, __Shape2D, 0)
/// A texture of depths that comes with its comparison sampler.
SHADOW(samplerCubeShadow, __ShapeCube, 0) SHADOW(samplerCubeArrayShadow, __ShapeCube, 1)

/// How a texture is filtered and addressed.
typealias sampler = SamplerState;
/// A sampler that compares each texel with a reference before it filters.
typealias samplerShadow = SamplerComparisonState;

#define SUBPASS(name, T) typealias name = SubpassInput<T>; typealias name##MS = SubpassInputMS<T>;
/// The pixel of an attachment that an earlier subpass wrote.
SUBPASS(subpassInput, float4) SUBPASS(isubpassInput, int4) SUBPASS(usubpassInput, uint4)
