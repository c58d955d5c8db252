// GLSL's names for sampling, images and ray queries.
// targets: spirv glsl
// has glsl shade: textureGatherOffsets(
// has spirv change: OpImageTexelPointer
import glsl;

sampler1D line1;
sampler2D plane;
isampler2DArray layers;
sampler3D volume;
samplerCubeArray cubes;
sampler2DMS samples;
sampler2DShadow depth;
sampler2DArrayShadow depths;
samplerCubeArrayShadow cubeDepths;
samplerBuffer texels;
Sampler2D<float2> pairs;

[shader("fragment")]
vec4 shade(vec4 at : AT) : SV_Target {
    const ivec2 shifts[4] = { ivec2(0, 1), ivec2(1, 0), ivec2(2, 1), ivec2(1, 2) };
    vec4 sum = texture(line1, at.x) + texture(plane, at.xy, 1) + vec4(textureLod(layers, at.xyz, 2));
    sum += textureGrad(cubes, at, at.xyz, at.yzw) + textureProjOffset(plane, at, ivec2(1, 2)) + texture(pairs, at.xy);
    sum += textureProjGradOffset(volume, at, at.xyz, at.xyz, ivec3(1)) + texture2D(plane, at.zw) + shadow2D(depth, at.xyz);
    sum += texture(depths, at) + texture(cubeDepths, at, 0.5) + textureProjLod(depth, at, 0);
    sum += texelFetch(samples, ivec2(at.xy), 1) + texelFetch(texels, 3) + texelFetchOffset(plane, ivec2(2), 0, ivec2(1));
    sum += textureGather(plane, at.xy, 2) + textureGatherOffsets(plane, at.xy, shifts) + textureGather(depth, at.xy, 0.5);
    sum += textureSize(line1, 0) + textureSize(cubes, 1).z + textureSize(texels) + textureQueryLevels(plane);
    sum += textureSamples(samples) + textureQueryLod(plane, at.xy).y + dFdxFine(at) + gl_FragCoord;
    return gl_FrontFacing ? sum : vec4(gl_SampleID);
}

layout(rgba8) uniform image2D colours;
layout(r32ui) uniform uimage2D counts;
layout(r32i) uniform iimageCubeArray faces;
layout(r32ui) uniform uimage2DMS sampleCounts;
layout(rgba32f) uniform image1D strip;
RWStructuredBuffer<float> found;
accelerationStructureEXT scene;

[shader("compute")] [numthreads(8, 8, 1)]
void change() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(colours, at, imageLoad(colours, imageSize(colours) - at).bgra + imageLoad(strip, at.x));
    imageStore(faces, ivec3(at, 7), ivec4(imageAtomicMax(faces, ivec3(at, 1), 4)));
    uint old = imageAtomicCompSwap(counts, at, 1u, 2u) + imageAtomicAdd(sampleCounts, at, 1, 1u);
    imageStore(sampleCounts, at, 0, imageLoad(sampleCounts, at, imageSamples(sampleCounts) - 1) + old);
}

[shader("compute")] [numthreads(1, 1, 1)]
void search() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 255, vec3(0), 0, vec3(0, 0, 1), 10);
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionFrontFaceEXT(query, false)) rayQueryConfirmIntersectionEXT(query);
    }
    found[0] = rayQueryGetIntersectionTEXT(query, true) + rayQueryGetIntersectionInstanceIdEXT(query, true);
}
