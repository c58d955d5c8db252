// Filtered reads of textures, with a sampler of their own or a separate one, and sampler feedback.
#include "texture.slangh"

#define LOCATION TEXEL(float) location
#define GRADIENTS vector<float, Shape.dimensions> gradX, vector<float, Shape.dimensions> gradY
#define TEXELS vector<T.Element, 4>
#define FOUR_OFFSETS constexpr OFFSET offset1, constexpr OFFSET offset2, constexpr OFFSET offset3, \
    constexpr OFFSET offset4

// `extras` are the optional operands that every overload has.
#define SAMPLES(Result, name, extras, arguments, ...) \
    [__op(TextureSample, extras)] Result name(__VA_ARGS__); \
    [__op(TextureSample, extras | TEXTURE_OFFSET)] Result name(__VA_ARGS__, constexpr OFFSET offset); \
    [__op(SampleMethod, extras | TEXTURE_OFFSET)] Result name(__VA_ARGS__, constexpr OFFSET offset, out uint status) \
        WITH_STATUS("." #name, name(S EXPAND arguments, offset))
#define CLAMPED_SAMPLES(Result, name, extras, arguments, ...) \
    SAMPLES(Result, name, extras, arguments, __VA_ARGS__) \
    [__op(TextureSample, extras | TEXTURE_OFFSET | TEXTURE_MIN_LEVEL)] \
    Result name(__VA_ARGS__, constexpr OFFSET offset, float clamp); \
    [__op(SampleMethod, extras | TEXTURE_OFFSET | TEXTURE_MIN_LEVEL)] \
    Result name(__VA_ARGS__, constexpr OFFSET offset, float clamp, out uint status) \
        WITH_STATUS("." #name, name(S EXPAND arguments, offset, clamp))
#define EXPAND(...) __VA_ARGS__

#define OFFSETS offset1, offset2, offset3, offset4
#define GATHERS_WITH_STATUS(name, compares, arguments, ...) \
    [__op(SampleMethod, compares)] \
    TEXELS name(__VA_ARGS__, out uint status) WITH_STATUS("." #name, name(S EXPAND arguments)) \
    [__op(SampleMethod, compares)] \
    TEXELS name(__VA_ARGS__, OFFSET offset, out uint status) WITH_STATUS("." #name, name(S EXPAND arguments, offset)) \
    [__op(SampleMethod, compares)] \
    TEXELS name(__VA_ARGS__, FOUR_OFFSETS, out uint status) WITH_STATUS("." #name, name(S EXPAND arguments, OFFSETS))
#define GATHERS(name, channel) \
    TEXELS name(SAMPLER LOCATION) { return __gather(S location, channel); } \
    [OverloadRank(1)] TEXELS name(SAMPLER LOCATION, OFFSET offset) { return __gather(S location, offset, channel); } \
    TEXELS name(SAMPLER LOCATION, FOUR_OFFSETS) { return __gather(S location, OFFSETS, channel); } \
    GATHERS_WITH_STATUS(name, 0, (location), SAMPLER LOCATION)
#define COMPARED_GATHERS(name) \
    [__op(TextureGather, TEXTURE_COMPARE)] TEXELS name(COMPARER LOCATION, T.Element compareValue); \
    [OverloadRank(1)] [__op(TextureGather, TEXTURE_COMPARE | TEXTURE_OFFSET)] \
    TEXELS name(COMPARER LOCATION, T.Element compareValue, OFFSET offset); \
    [__op(TextureGather, TEXTURE_COMPARE | TEXTURE_OFFSETS)] \
    TEXELS name(COMPARER LOCATION, T.Element compareValue, FOUR_OFFSETS); \
    GATHERS_WITH_STATUS(name, TEXTURE_COMPARE, (location, compareValue), COMPARER LOCATION, T.Element compareValue)
#define HLSL_GATHERS(name, method) \
    [__op(SampleMethod, TEXTURE_COMPARE)] TEXELS name(COMPARER LOCATION, T.Element compareValue) HLSL_ONLY(method) \
    [__op(SampleMethod, TEXTURE_COMPARE)] \
    TEXELS name(COMPARER LOCATION, T.Element compareValue, OFFSET offset) HLSL_ONLY(method) \
    [__op(SampleMethod, TEXTURE_COMPARE)] \
    TEXELS name(COMPARER LOCATION, T.Element compareValue, FOUR_OFFSETS) HLSL_ONLY(method)

#define SAMPLER SamplerState s,
#define COMPARER SamplerComparisonState s,
#define S s,
extension<ANY_TEXTURE, INT(isMS)> TEXTURE(isMS, READ, 0) {
    /// A coordinate in one layer.
    typealias Coords = TextureCoord;
#include "sampling.slangh"

    [__op(TextureQueryLod)] float2 __queryLod(COMPARER Coords location);
    float CalculateLevelOfDetail(COMPARER Coords location) { return __queryLod(s, location).x; }
    float CalculateLevelOfDetailUnclamped(COMPARER Coords location) { return __queryLod(s, location).y; }
}
#undef SAMPLER
#undef COMPARER
#undef S

#define SAMPLER
#define COMPARER
#define S
extension<ANY_TEXTURE, INT(isMS)> TEXTURE(isMS, READ, 1) {
#include "sampling.slangh"

    /// The filtered value at a coordinate, from the first mip level.
    T SampleLevelZero(LOCATION) { return SampleLevel(location, 0.0); }
    T SampleLevelZero(LOCATION, constexpr OFFSET offset) { return SampleLevel(location, 0.0, offset); }
}
#undef S

#define FEEDBACK_KIND(Name) \
    struct Name : ITexelElement { \
        typealias Element = float; \
        static const int elementCount = 1; \
        __init(float x) {} \
    }
/// Feedback that records the finest mip level that was wanted.
FEEDBACK_KIND(SAMPLER_FEEDBACK_MIN_MIP)
/// Feedback that records each region of each mip level that was wanted.
FEEDBACK_KIND(SAMPLER_FEEDBACK_MIP_REGION_USED)

#define SAMPLED _Texture<S, __Shape2D, isArray, 0, 0, READ, 0, 0, 0> tex, SamplerState samp, \
    vector<float, 2 + isArray> location
#define FEEDBACK_WRITES(name, method, ...) \
    void name<S : ITexelElement>(__VA_ARGS__) HLSL_ONLY(method) \
    void name<S : ITexelElement>(__VA_ARGS__, float clamp) HLSL_ONLY(method)

extension<T : ITexelElement, INT(isArray)> _Texture<T, __Shape2D, isArray, 0, 0, FEEDBACK, 0, 0, 0> {
    /// Records what `Sample` would read.
    FEEDBACK_WRITES(WriteSamplerFeedback, ".WriteSamplerFeedback", SAMPLED)
    /// Records what `SampleBias` would read.
    FEEDBACK_WRITES(WriteSamplerFeedbackBias, ".WriteSamplerFeedbackBias", SAMPLED, float bias)
    /// Records what `SampleGrad` would read.
    FEEDBACK_WRITES(WriteSamplerFeedbackGrad, ".WriteSamplerFeedbackGrad", SAMPLED, vector<float, 2 + isArray> ddx,
        vector<float, 2 + isArray> ddy)
    /// Records what `SampleLevel` would read.
    void WriteSamplerFeedbackLevel<S : ITexelElement>(SAMPLED, float lod) HLSL_ONLY(".WriteSamplerFeedbackLevel")
}
