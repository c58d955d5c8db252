// GLSL's functions that sample textures and ask for their sizes.
#include "texture.slangh"

#define TEXEL4 vector<T.Element, 4>
#define SAMPLER(Shape, isArray, isMS) _Texture<T, Shape, isArray, isMS, sampleCount, READ, 0, 1, format> s
#define SHADOW(Shape, isArray) _Texture<float, Shape, isArray, 0, 0, READ, 1, 1, format> s
#define OF_ONE_SHAPE T : ITexelElement, INT(sampleCount), INT(format)
#define OF_ANY_SHAPE OF_ONE_SHAPE, Shape : __ITextureShape, INT(isArray)

// GLSL gives four channels whatever the texel has.
internal TEXEL4 __fourChannels<T : ITexelElement>(T texel) { return reinterpret<TEXEL4>(texel); }

// A kind of lookup is `name, (generics), (Result), wrap, Method, (sampler), (Position), Shape, at...`, where `at` is
// what the method takes for `P`. A form gives what ends the two names, and the further parameters and arguments.
#define EXPAND(...) __VA_ARGS__
#define FORM(suffix, Suffix, parameters, arguments, name, generics, Result, wrap, Method, sampler, Position, Shape, ...) \
    EXPAND Result name##suffix<EXPAND generics>(EXPAND sampler, EXPAND Position P EXPAND parameters) { \
        return wrap(s.Method##Suffix(__VA_ARGS__ EXPAND arguments)); \
    }
#define SLOPE(Shape) vector<float, Shape.dimensions>
#define SLOPES(name, generics, Result, wrap, Method, sampler, Position, Shape, ...) SLOPE(Shape) dPdx, SLOPE(Shape) dPdy
#define SHIFT(name, generics, Result, wrap, Method, sampler, Position, Shape, ...) \
    constexpr vector<int, Shape.planeDimensions> offset
#define PLAIN(...) FORM(, , (), (), __VA_ARGS__)
#define BIAS(...) FORM(, Bias, (, float bias), (, bias), __VA_ARGS__)
#define LOD(...) FORM(Lod, Level, (, float lod), (, lod), __VA_ARGS__)
#define GRAD(...) FORM(Grad, Grad, (, SLOPES(__VA_ARGS__)), (, dPdx, dPdy), __VA_ARGS__)
#define SHIFTED(...) FORM(Offset, , (, SHIFT(__VA_ARGS__)), (, offset), __VA_ARGS__)
#define SHIFTED_BIAS(...) FORM(Offset, Bias, (, SHIFT(__VA_ARGS__), float bias), (, bias, offset), __VA_ARGS__)
#define SHIFTED_LOD(...) FORM(LodOffset, Level, (, float lod, SHIFT(__VA_ARGS__)), (, lod, offset), __VA_ARGS__)
#define SHIFTED_GRAD(...) \
    FORM(GradOffset, Grad, (, SLOPES(__VA_ARGS__), SHIFT(__VA_ARGS__)), (, dPdx, dPdy, offset), __VA_ARGS__)

#define UNSHIFTED_FORMS(...) PLAIN(__VA_ARGS__) BIAS(__VA_ARGS__) LOD(__VA_ARGS__) GRAD(__VA_ARGS__)
#define SHIFTED_FORMS(...) SHIFTED(__VA_ARGS__) SHIFTED_BIAS(__VA_ARGS__) SHIFTED_LOD(__VA_ARGS__) SHIFTED_GRAD(__VA_ARGS__)
#define ALL_FORMS(...) UNSHIFTED_FORMS(__VA_ARGS__) SHIFTED_FORMS(__VA_ARGS__)
#define LAYERED_SHADOW_FORMS(...) \
    PLAIN(__VA_ARGS__) LOD(__VA_ARGS__) GRAD(__VA_ARGS__) SHIFTED(__VA_ARGS__) SHIFTED_GRAD(__VA_ARGS__)

#define FILTERED(FORMS, Bound) \
    FORMS(texture, (OF_ONE_SHAPE, Shape : Bound, INT(isArray)), (TEXEL4), __fourChannels, Sample, \
          (SAMPLER(Shape, isArray, 0)), (TEXEL(float)), Shape, P)
#define COMPARED(FORMS, name, Shape, isArray, Position, ...) \
    FORMS(name, (INT(format)), (float), , SampleCmp, (SHADOW(Shape, isArray)), (Position), Shape, __VA_ARGS__)
#define PROJECTED(Shape, Position, at) \
    ALL_FORMS(textureProj, (OF_ONE_SHAPE), (TEXEL4), __fourChannels, Sample, (SAMPLER(Shape, 0, 0)), (Position), \
              Shape, at)

/// The filtered value at a coordinate. `Lod` and `Grad` choose the mip level, and `Offset` shifts by whole texels.
FILTERED(UNSHIFTED_FORMS, __ITextureShape) FILTERED(SHIFTED_FORMS, __ITextureShape1D2D3D)
COMPARED(ALL_FORMS, texture, __Shape1D, 0, float3, P.x, P.z)
COMPARED(ALL_FORMS, texture, __Shape1D, 1, float3, P.xy, P.z)
COMPARED(ALL_FORMS, texture, __Shape2D, 0, float3, P.xy, P.z)
COMPARED(LAYERED_SHADOW_FORMS, texture, __Shape2D, 1, float4, P.xyz, P.w)
COMPARED(UNSHIFTED_FORMS, texture, __ShapeCube, 0, float4, P.xyz, P.w)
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
COMPARED(ALL_FORMS, textureProj, __Shape1D, 0, float4, P.x / P.w, P.z / P.w)
COMPARED(ALL_FORMS, textureProj, __Shape2D, 0, float4, P.xy / P.w, P.z / P.w)

#define OLD(name, suffix, Sampler, Position) \
    float4 name(Sampler s, Position P) { return texture##suffix(s, P); } \
    float4 name(Sampler s, Position P, float bias) { return texture##suffix(s, P, bias); } \
    float4 name##Lod(Sampler s, Position P, float lod) { return texture##suffix##Lod(s, P, lod); }
/// The old name of `texture` or `textureLod`.
OLD(texture1D, , sampler1D, float) OLD(texture3D, , sampler3D, float3)
/// The old name of `textureLod`.
float4 texture2DLod(sampler2D s, float2 P, float lod) { return textureLod(s, P, lod); }
/// The old name of `texture` or `textureLod`.
OLD(textureCube, , samplerCube, float3) OLD(shadow1D, , sampler1DShadow, float3) OLD(shadow2D, , sampler2DShadow, float3)
/// The old name of `textureProj` or `textureProjLod`.
OLD(texture1DProj, Proj, sampler1D, float2) OLD(texture1DProj, Proj, sampler1D, float4)
/// The old name of `textureProj` or `textureProjLod`.
OLD(texture2DProj, Proj, sampler2D, float3) OLD(texture2DProj, Proj, sampler2D, float4)
/// The old name of `textureProj` or `textureProjLod`.
OLD(texture3DProj, Proj, sampler3D, float4)
/// The old name of `textureProj` or `textureProjLod`.
OLD(shadow1DProj, Proj, sampler1DShadow, float4) OLD(shadow2DProj, Proj, sampler2DShadow, float4)

/// One texel of a mip level, or one sample of a texel, with no filtering.
TEXEL4 texelFetch<OF_ANY_SHAPE>(SAMPLER(Shape, isArray, 0), TEXEL(int) P, int lod) {
    return __fourChannels(s.__loadLevel(P, lod));
}
TEXEL4 texelFetch<OF_ANY_SHAPE>(SAMPLER(Shape, isArray, 1), TEXEL(int) P, int sampleIndex) {
    return __fourChannels(s.__loadSample(P, sampleIndex));
}
TEXEL4 texelFetch<OF_ONE_SHAPE>(SAMPLER(__Shape2D, 0, 0), int2 P) { return texelFetch(s, P, 0); }
TEXEL4 texelFetch<T : ITexelElement, INT(format)>(RWBuffer<T, format> s, int P) { return __fourChannels(s.Load(P)); }
/// `texelFetch`, shifted by whole texels.
TEXEL4 texelFetchOffset<OF_ANY_SHAPE>(SAMPLER(Shape, isArray, 0), TEXEL(int) P, int lod, constexpr OFFSET offset) {
    return __fourChannels(s.__loadLevel(P, lod, offset));
}
TEXEL4 texelFetchOffset<OF_ONE_SHAPE>(SAMPLER(__Shape2D, 0, 0), int2 P, constexpr int2 offset) {
    return texelFetchOffset(s, P, 0, offset);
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

#define ANY_KIND OF_ONE_SHAPE, INT(isShadow)
#define KIND(Shape, isArray, isMS) _Texture<T, Shape, isArray, isMS, sampleCount, READ, isShadow, 1, format> s
#define SIZE(Size, Shape, isArray) \
    Size textureSize<ANY_KIND>(KIND(Shape, isArray, 0), int lod) { return Size(s.__size(uint(lod))); }
#define ONLY_SIZE(Size, Shape, isArray, isMS) Size textureSize<ANY_KIND>(KIND(Shape, isArray, isMS)) { return Size(s.__size()); }
/// The size of a mip level, followed by the number of layers.
SIZE(int, __Shape1D, 0) SIZE(int2, __Shape1D, 1) SIZE(int2, __Shape2D, 0) SIZE(int3, __Shape2D, 1)
SIZE(int3, __Shape3D, 0) SIZE(int2, __ShapeCube, 0) SIZE(int3, __ShapeCube, 1)
ONLY_SIZE(int2, __Shape2D, 0, 1) ONLY_SIZE(int3, __Shape2D, 1, 1)
int textureSize<T : ITexelElement, INT(format)>(RWBuffer<T, format> s) { return int(s.__size()); }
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
