// GLSL's functions that sample textures and ask for their sizes.
#include "texture.slangh"

#define TEXEL4 vector<T.Element, 4>
#define SAMPLER(Shape, isArray, isMS) _Texture<T, Shape, isArray, isMS, sampleCount, READ, 0, 1, format> s
#define SHADOW(Shape, isArray) _Texture<float, Shape, isArray, 0, 0, READ, 1, 1, format> s
#define OF_ONE_SHAPE T : ITexelElement, INT(sampleCount), INT(format)
#define OF_ANY_SHAPE OF_ONE_SHAPE, Shape : __ITextureShape, INT(isArray)

// GLSL gives four channels whatever the texel has.
internal TEXEL4 __fourChannels<T : ITexelElement>(T texel) { return reinterpret<TEXEL4>(texel); }

// Each way to choose the level, for one kind of sampler. `at` is what the methods take in place of `P`.
#define LOOKUPS(name, generics, Result, wrap, Method, sampler, Position, Slope, Shift, ...) \
    Result name<EXPAND generics>(sampler, Position P) { return wrap(s.Method(__VA_ARGS__)); } \
    Result name<EXPAND generics>(sampler, Position P, float bias) { return wrap(s.Method##Bias(__VA_ARGS__, bias)); } \
    Result name##Offset<EXPAND generics>(sampler, Position P, constexpr Shift offset) { \
        return wrap(s.Method(__VA_ARGS__, offset)); \
    } \
    Result name##Offset<EXPAND generics>(sampler, Position P, constexpr Shift offset, float bias) { \
        return wrap(s.Method##Bias(__VA_ARGS__, bias, offset)); \
    } \
    Result name##Lod<EXPAND generics>(sampler, Position P, float lod) { \
        return wrap(s.Method##Level(__VA_ARGS__, lod)); \
    } \
    Result name##LodOffset<EXPAND generics>(sampler, Position P, float lod, constexpr Shift offset) { \
        return wrap(s.Method##Level(__VA_ARGS__, lod, offset)); \
    } \
    Result name##Grad<EXPAND generics>(sampler, Position P, Slope dPdx, Slope dPdy) { \
        return wrap(s.Method##Grad(__VA_ARGS__, dPdx, dPdy)); \
    } \
    Result name##GradOffset<EXPAND generics>(sampler, Position P, Slope dPdx, Slope dPdy, constexpr Shift offset) { \
        return wrap(s.Method##Grad(__VA_ARGS__, dPdx, dPdy, offset)); \
    }
#define EXPAND(...) __VA_ARGS__
#define SLOPE(Shape) vector<float, Shape.dimensions>
#define SHIFT(Shape) vector<int, Shape.planeDimensions>
#define COMPARED(name, Shape, isArray, Position, ...) \
    LOOKUPS(name, (INT(format)), float, , SampleCmp, SHADOW(Shape, isArray), Position, SLOPE(Shape), SHIFT(Shape), \
            __VA_ARGS__)
#define PROJECTED(Shape, Position, at) \
    LOOKUPS(textureProj, (OF_ONE_SHAPE), TEXEL4, __fourChannels, Sample, SAMPLER(Shape, 0, 0), Position, SLOPE(Shape), \
            SHIFT(Shape), at)

/// The filtered value at a coordinate. `Lod` and `Grad` choose the mip level, and `Offset` shifts by whole texels.
LOOKUPS(texture, (OF_ANY_SHAPE), TEXEL4, __fourChannels, Sample, SAMPLER(Shape, isArray, 0), TEXEL(float), SLOPE(Shape),
        OFFSET, P)
COMPARED(texture, __Shape1D, 0, float3, P.x, P.z)
COMPARED(texture, __Shape1D, 1, float3, P.xy, P.z)
COMPARED(texture, __Shape2D, 0, float3, P.xy, P.z)
COMPARED(texture, __Shape2D, 1, float4, P.xyz, P.w)
COMPARED(texture, __ShapeCube, 0, float4, P.xyz, P.w)
float texture<INT(format)>(SHADOW(__ShapeCube, 1), float4 P, float compare) { return s.SampleCmp(P, compare); }
float textureLod<INT(format)>(SHADOW(__ShapeCube, 1), float4 P, float compare, float lod) {
    return s.SampleCmpLevel(P, compare, lod);
}

/// `texture` and its kin, at a coordinate that is divided by its last component.
PROJECTED(__Shape1D, float2, P.x / P.y)
PROJECTED(__Shape1D, float4, P.x / P.w)
PROJECTED(__Shape2D, float3, P.xy / P.z)
PROJECTED(__Shape2D, float4, P.xy / P.w)
PROJECTED(__Shape3D, float4, P.xyz / P.w)
COMPARED(textureProj, __Shape1D, 0, float4, P.x / P.w, P.z / P.w)
COMPARED(textureProj, __Shape2D, 0, float4, P.xy / P.w, P.z / P.w)

#define ANY_READER(isMS) _Texture<T, Shape, isArray, isMS, sampleCount, READ, 0, isCombined, format> s
/// One texel of a mip level, or one sample of a texel, with no filtering.
TEXEL4 texelFetch<OF_ANY_SHAPE, INT(isCombined)>(ANY_READER(0), TEXEL(int) P, int lod) {
    return __fourChannels(s.__loadLevel(P, lod));
}
TEXEL4 texelFetch<OF_ANY_SHAPE, INT(isCombined)>(ANY_READER(1), TEXEL(int) P, int sampleIndex) {
    return __fourChannels(s.__loadSample(P, sampleIndex));
}
TEXEL4 texelFetch<OF_ONE_SHAPE, INT(isCombined)>(_Texture<T, __Shape2D, 0, 0, sampleCount, READ, 0, isCombined, format> s,
                                                int2 P) {
    return texelFetch(s, P, 0);
}
TEXEL4 texelFetch<T : ITexelElement, INT(format)>(Buffer<T, format> s, int P) { return __fourChannels(s.Load(P)); }
/// `texelFetch`, shifted by whole texels.
TEXEL4 texelFetchOffset<OF_ANY_SHAPE, INT(isCombined)>(ANY_READER(0), TEXEL(int) P, int lod, constexpr OFFSET offset) {
    return __fourChannels(s.__loadLevel(P, lod, offset));
}

#define GATHER(name, parameters, ...) \
    TEXEL4 name<OF_ANY_SHAPE>(SAMPLER(Shape, isArray, 0), EXPAND parameters, constexpr int comp = 0) { \
        return s.__gather(P, __VA_ARGS__ comp); \
    }
#define GATHER_COMPARED(name, parameters, ...) \
    float4 name<Shape : __ITextureShape, INT(isArray), INT(format)>(SHADOW(Shape, isArray), EXPAND parameters) { \
        return s.GatherCmp(P, __VA_ARGS__); \
    }
#define FOUR offsets[0], offsets[1], offsets[2], offsets[3]
/// One channel of the four texels that bilinear filtering would blend, or whether each passes a comparison.
GATHER(textureGather, (TEXEL(float) P), )
GATHER_COMPARED(textureGather, (TEXEL(float) P, float refZ), refZ)
/// `textureGather`, shifted by whole texels.
GATHER(textureGatherOffset, (TEXEL(float) P, OFFSET offset), offset, )
GATHER_COMPARED(textureGatherOffset, (TEXEL(float) P, float refZ, OFFSET offset), refZ, offset)
/// `textureGather`, with a shift for each of the four.
GATHER(textureGatherOffsets, (TEXEL(float) P, constexpr OFFSET offsets[4]), FOUR, )
GATHER_COMPARED(textureGatherOffsets, (TEXEL(float) P, float refZ, constexpr OFFSET offsets[4]), refZ, FOUR)

#define ANY_KIND OF_ONE_SHAPE, INT(isShadow), INT(isCombined)
#define KIND(Shape, isArray, isMS) _Texture<T, Shape, isArray, isMS, sampleCount, READ, isShadow, isCombined, format> s
#define SIZE(Size, Shape, isArray) \
    Size textureSize<ANY_KIND>(KIND(Shape, isArray, 0), int lod) { return Size(s.__size(uint(lod))); }
#define ONLY_SIZE(Size, Shape, isArray, isMS) Size textureSize<ANY_KIND>(KIND(Shape, isArray, isMS)) { return Size(s.__size()); }
/// The size of a mip level, followed by the number of layers.
SIZE(int, __Shape1D, 0) SIZE(int2, __Shape1D, 1) SIZE(int2, __Shape2D, 0) SIZE(int3, __Shape2D, 1)
SIZE(int3, __Shape3D, 0) SIZE(int2, __ShapeCube, 0) SIZE(int3, __ShapeCube, 1)
ONLY_SIZE(int2, __Shape2D, 0, 1) ONLY_SIZE(int3, __Shape2D, 1, 1) ONLY_SIZE(int, __ShapeBuffer, 0, 0)
int2 textureSize<ANY_KIND>(KIND(__Shape2D, 0, 0)) { return textureSize(s, 0); }

/// The number of mip levels.
int textureQueryLevels<ANY_KIND, Shape : __ITextureShape, INT(isArray)>(KIND(Shape, isArray, 0)) {
    return int(s.__levels());
}
/// The number of samples in a texel.
int textureSamples<ANY_KIND, INT(isArray)>(KIND(__Shape2D, isArray, 1)) { return int(s.__samples()); }
/// The mip level that `texture` would read, and the one that it would want.
float2 textureQueryLod<ANY_TEXTURE>(TEXTURE(0, READ, 1) s, SLOPE(Shape) P) { return s.__queryLod(P); }

/// An attachment's value at this pixel.
T subpassLoad<T>(SubpassInput<T> subpass) { return subpass.SubpassLoad(); }
T subpassLoad<T>(SubpassInputMS<T> subpass, int sampleIndex) { return subpass.SubpassLoad(sampleIndex); }
