// The helpers through which the library's ray-tracing functions call OptiX.
#include <array>

#include "emit/cuda/optix.h"

namespace slanglens::emit {
namespace {

constexpr std::string_view fromWords = R"(template <typename T, typename... Words>
__device__ T fromWords(Words... given) {
    const struct { uint32_t words[sizeof...(Words)]; } all{{given...}};
    return bit_cast<T>(all);
})";

constexpr std::string_view withWords = R"(template <int Count, typename Action, typename... Words>
__device__ auto withWords(uint32_t* words, Action action, Words&... later) {
    if constexpr (Count == 0) return action(later...);
    else return withWords<Count - 1>(words, action, words[Count - 1], later...);
})";

constexpr std::string_view withPayload =
    R"(// A payload is in registers or, when it is too large for them, behind a pointer in the first two.
template <typename Payload, typename Action>
__device__ void withPayload(Payload& payload, Action action) {
    constexpr int count = __is_empty(Payload) ? 0 : (sizeof payload + 3) / 4;
    if constexpr (count > 32) {
        uint2 address = bit_cast<uint2>(&payload);
        action(address.x, address.y);
    } else {
        uint32_t words[count + 1] = {};
        memcpy(words, &payload, sizeof payload);
        withWords<count>(words, action);
        memcpy(&payload, words, sizeof payload);
    }
})";

constexpr std::string_view traceRay = R"(template <typename Ray, typename Payload>
__device__ void traceRay(uint64_t scene, uint32_t flags, uint32_t mask, uint32_t offset, uint32_t stride, uint32_t miss,
                         Ray ray, float time, Payload& payload) {
    withPayload(payload, [&](auto&... words) {
        optixTrace(scene, ray.Origin, ray.Direction, ray.TMin, ray.TMax, time, mask, flags, offset, stride, miss, words...);
    });
})";

constexpr std::string_view reportHit = R"(template <typename Attributes>
__device__ bool reportHit(float t, uint32_t kind, Attributes attributes) {
    constexpr int count = __is_empty(Attributes) ? 0 : (sizeof attributes + 3) / 4;
    static_assert(count <= 8, "OptiX passes at most 32 bytes of attributes");
    uint32_t words[count + 1] = {};
    memcpy(words, &attributes, sizeof attributes);
    return withWords<count>(words, [&](auto... each) { return optixReportIntersection(t, kind, each...); });
})";

constexpr std::string_view optixData = R"(// What an OptiX function writes to an array.
template <typename Result, typename Element, typename Function>
__device__ Result optixData(Function fill) {
    Result result;
    fill(reinterpret_cast<Element*>(&result));
    return result;
})";

constexpr std::string_view hitObject =
    R"(// OptiX has one outgoing hit object. This is a copy of it, from which it can be made again.
struct HitObject {
    enum { Nop, Miss, Hit, MadeHit } kind;
    float3 origin, direction;
    float tMin, tMax, time;
    uint32_t flags, record, instanceIndex, instanceId, geometry, primitive, hitKind, transformCount;
    struct { uint32_t words[8]; } attributes;
    OptixTraversableHandle geometryHandle, transforms[8];
    OptixTraverseData data;

    template <typename Ray>
    static __device__ HitObject miss(uint32_t flags, uint32_t record, Ray ray, float time) {
        return {Miss, ray.Origin, ray.Direction, ray.TMin, ray.TMax, time, flags, record};
    }
    // OptiX cannot make a hit that it has not found, so this one only answers queries of what it was given.
    template <typename Ray, typename Attributes>
    static __device__ HitObject made(uint32_t record, uint32_t instance, uint32_t geometry, uint32_t primitive,
                                     uint32_t hitKind, Ray ray, float time, Attributes attributes) {
        HitObject hit{MadeHit, ray.Origin, ray.Direction, ray.TMin, ray.TMax, time, 0, record, instance, 0, geometry,
                      primitive, hitKind};
        hit.attributes = bit_cast<decltype(hit.attributes)>(attributes);
        return hit;
    }
    template <typename Ray, typename Payload>
    static __device__ HitObject trace(uint64_t scene, uint32_t flags, uint32_t mask, uint32_t offset, uint32_t stride,
                                      uint32_t missIndex, Ray ray, float time, Payload& payload) {
        withPayload(payload, [&](auto&... words) {
            optixTraverse(scene, ray.Origin, ray.Direction, ray.TMin, ray.TMax, time, mask, flags, offset, stride,
                          missIndex, words...);
        });
        HitObject hit = miss(flags, optixHitObjectGetSbtRecordIndex(), ray, time);
        if (!optixHitObjectIsHit()) return hit;
        hit.kind = Hit;
        hit.tMax = optixHitObjectGetRayTmax();
        hit.instanceIndex = optixHitObjectGetInstanceIndex();
        hit.instanceId = optixHitObjectGetInstanceId();
        hit.geometry = optixHitObjectGetSbtGASIndex();
        hit.primitive = optixHitObjectGetPrimitiveIndex();
        hit.hitKind = optixHitObjectGetHitKind();
        hit.geometryHandle = optixHitObjectGetGASTraversableHandle();
        hit.transformCount = optixHitObjectGetTransformListSize();
        if (hit.transformCount > 8) __trap();
        for (uint32_t at = 0; at < hit.transformCount; ++at) hit.transforms[at] = optixHitObjectGetTransformListHandle(at);
        optixHitObjectGetTraverseData(&hit.data);
        return hit;
    }

    // Makes it the outgoing hit object.
    __device__ void select() const {
        if (kind == MadeHit) __trap();
        if (kind == Nop) optixMakeNopHitObject();
        if (kind == Miss) optixMakeMissHitObject(record, origin, direction, tMin, tMax, time, flags);
        if (kind != Hit) return;
        optixMakeHitObject(geometryHandle, origin, direction, tMin, time, flags, data, transforms, transformCount);
        optixHitObjectSetSbtRecordIndex(record);
    }
    template <typename Payload>
    __device__ void invoke(Payload& payload) const {
        select();
        withPayload(payload, [](auto&... words) { optixInvoke(words...); });
    }
    template <typename Attributes>
    __device__ void readAttributes(Attributes& result) const {
        auto all = attributes;
        if (kind == Hit) {
            select();
            all = {{optixHitObjectGetAttribute_0(), sizeof result > 4 ? optixHitObjectGetAttribute_1() : 0,
                    sizeof result > 8 ? optixHitObjectGetAttribute_2() : 0, sizeof result > 12 ? optixHitObjectGetAttribute_3() : 0,
                    sizeof result > 16 ? optixHitObjectGetAttribute_4() : 0, sizeof result > 20 ? optixHitObjectGetAttribute_5() : 0,
                    sizeof result > 24 ? optixHitObjectGetAttribute_6() : 0, sizeof result > 28 ? optixHitObjectGetAttribute_7() : 0}};
        }
        result = bit_cast<Attributes>(all);
    }
};)";

struct Helper {
    std::string_view use;
    std::array<std::string_view, 3> pieces;
};

constexpr std::array helpers = std::to_array<Helper>({
    {"fromWords<", {fromWords}},
    {"traceRay(", {withWords, withPayload, traceRay}},
    {"reportHit(", {withWords, reportHit}},
    {"optixData<", {optixData}},
    {"HitObject", {withWords, withPayload, hitObject}},
    {"optix", {}},
});

}  // namespace

std::string_view optixNames() { return "fromWords withWords withPayload traceRay reportHit optixData HitObject"; }

void declareOptixHelpers(CppDialect& dialect, std::string_view code) {
    for (const Helper& helper : helpers) {
        if (code.find(helper.use) == std::string_view::npos) continue;
        dialect.output.require("#include <optix.h>");
        if (!helper.pieces[0].empty()) dialect.defineBitCast();
        for (const std::string_view piece : helper.pieces) {
            if (!piece.empty()) dialect.prelude(piece);
        }
    }
}

std::string optixHitObjectType(CppDialect& dialect) {
    declareOptixHelpers(dialect, "HitObject");
    return "HitObject";
}

}  // namespace slanglens::emit
