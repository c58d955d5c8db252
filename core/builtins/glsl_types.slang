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
VECTORS(f16vec, half)
/// A vector whose components have the stated width.
VECTORS(i8vec, int8_t) VECTORS(i16vec, int16_t) VECTORS(i64vec, int64_t)
/// A vector whose components have the stated width.
VECTORS(u8vec, uint8_t) VECTORS(u16vec, uint16_t) VECTORS(u64vec, uint64_t)
/// A matrix. A `mat3x2` has three columns of two, and each of those is a row of the `float3x2` that stands for it.
MATRICES(mat, float) MATRICES(dmat, double) MATRICES(f16mat, half)

#define SAMPLER(name, T, Shape, isArray, isMS) typealias name = _Texture<T, Shape, isArray, isMS, 0, READ, 0, 1, 0>;
#define IMAGE(name, T, Shape, isArray, isMS) \
    typealias name<INT(format) = 0> = _Texture<T, Shape, isArray, isMS, 0, READ_WRITE, 0, 0, format>;
#define SHAPES(KIND, prefix, T) \
    KIND(prefix##1D, T, __Shape1D, 0, 0) KIND(prefix##1DArray, T, __Shape1D, 1, 0) \
    KIND(prefix##2D, T, __Shape2D, 0, 0) KIND(prefix##2DArray, T, __Shape2D, 1, 0) \
    KIND(prefix##2DMS, T, __Shape2D, 0, 1) KIND(prefix##2DMSArray, T, __Shape2D, 1, 1) \
    KIND(prefix##Cube, T, __ShapeCube, 0, 0) KIND(prefix##CubeArray, T, __ShapeCube, 1, 0) \
    KIND(prefix##2DRect, T, __Shape2D, 0, 0) KIND(prefix##3D, T, __Shape3D, 0, 0) \
    IMAGE(prefix##Buffer, T, __ShapeBuffer, 0, 0)

/// A read-only texture that comes with its sampler. In slangc the buffer is an `RWBuffer`.
SHAPES(SAMPLER, sampler, float4) SHAPES(SAMPLER, isampler, int4) SHAPES(SAMPLER, usampler, uint4)
/// A texture whose texels shaders read and write. Its functions take and give four channels.
SHAPES(IMAGE, image, float) SHAPES(IMAGE, iimage, int) SHAPES(IMAGE, uimage, uint)
/// A texture of 64-bit integers that shaders read and write.
SHAPES(IMAGE, i64image, int64_t) SHAPES(IMAGE, u64image, uint64_t)

#define SHADOW(name, Shape, isArray) typealias name = _Texture<float, Shape, isArray, 0, 0, READ, 1, 1, 0>;
/// A texture of depths that comes with its comparison sampler.
SHADOW(sampler1DShadow, __Shape1D, 0) SHADOW(sampler1DArrayShadow, __Shape1D, 1)
/// A texture of depths that comes with its comparison sampler.
SHADOW(sampler2DShadow, __Shape2D, 0) SHADOW(sampler2DArrayShadow, __Shape2D, 1) SHADOW(sampler2DRectShadow, __Shape2D, 0)
/// A texture of depths that comes with its comparison sampler.
SHADOW(samplerCubeShadow, __ShapeCube, 0) SHADOW(samplerCubeArrayShadow, __ShapeCube, 1)

#define SUBPASS(name, T) typealias name = SubpassInput<T>; typealias name##MS = SubpassInputMS<T>;
/// The pixel of an attachment that an earlier subpass wrote.
SUBPASS(subpassInput, float4) SUBPASS(isubpassInput, int4) SUBPASS(usubpassInput, uint4)
