// An OptiX pipeline around the PTX that its argument names. `rays.slang` describes the scene.
#include <optix.h>
#include <optix_function_table_definition.h>
#include <optix_stubs.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

#define CHECK(call) \
    if (const int status = call) std::exit(std::printf("error: %s gave %d\n", #call, status) != 0)

CUdeviceptr upload(const void* data, size_t size) {
    void* memory = nullptr;
    CHECK(cudaMalloc(&memory, size));
    if (data != nullptr) CHECK(cudaMemcpy(memory, data, size, cudaMemcpyHostToDevice));
    return reinterpret_cast<CUdeviceptr>(memory);
}

OptixTraversableHandle build(OptixDeviceContext context, const OptixBuildInput& input) {
    OptixAccelBuildOptions options{};
    options.operation = OPTIX_BUILD_OPERATION_BUILD;
    OptixAccelBufferSizes sizes;
    CHECK(optixAccelComputeMemoryUsage(context, &options, &input, 1, &sizes));
    OptixTraversableHandle handle;
    CHECK(optixAccelBuild(context, nullptr, &options, &input, 1, upload(nullptr, sizes.tempSizeInBytes), sizes.tempSizeInBytes,
                          upload(nullptr, sizes.outputSizeInBytes), sizes.outputSizeInBytes, &handle, nullptr, 0));
    return handle;
}

OptixTraversableHandle buildScene(OptixDeviceContext context) {
    const float corners[] = {0, 0, 2, 2, 0, 2, 0, 2, 2};
    const CUdeviceptr vertices = upload(corners, sizeof corners);
    const unsigned flags = OPTIX_GEOMETRY_FLAG_REQUIRE_SINGLE_ANYHIT_CALL;
    OptixBuildInput triangle{OPTIX_BUILD_INPUT_TYPE_TRIANGLES};
    triangle.triangleArray.vertexBuffers = &vertices;
    triangle.triangleArray.numVertices = 3;
    triangle.triangleArray.vertexFormat = OPTIX_VERTEX_FORMAT_FLOAT3;
    triangle.triangleArray.flags = &flags;
    triangle.triangleArray.numSbtRecords = 1;
    const OptixInstance instance{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1}, 7, 0, 0xFF, 0, build(context, triangle)};
    OptixBuildInput instances{OPTIX_BUILD_INPUT_TYPE_INSTANCES};
    instances.instanceArray.instances = upload(&instance, sizeof instance);
    instances.instanceArray.numInstances = 1;
    return build(context, instances);
}

int main(int, char** arguments) {
    CHECK(cudaFree(nullptr));
    CHECK(optixInit());
    OptixDeviceContextOptions logging{};
    logging.logCallbackFunction = [](unsigned, const char*, const char* text, void*) { std::printf("error: %s\n", text); };
    logging.logCallbackLevel = 2;
    OptixDeviceContext context;
    CHECK(optixDeviceContextCreate(nullptr, &logging, &context));

    std::ifstream file(arguments[1]);
    const std::string ptx(std::istreambuf_iterator<char>(file), {});
    const OptixModuleCompileOptions compiling{};
    OptixPipelineCompileOptions options{};
    options.numPayloadValues = 4;
    options.numAttributeValues = 2;
    options.pipelineLaunchParamsVariableName = "SLANG_globalParams";
    OptixModule module;
    CHECK(optixModuleCreate(context, &compiling, &options, ptx.data(), ptx.size(), nullptr, nullptr, &module));

    OptixProgramGroupDesc programs[5] = {{OPTIX_PROGRAM_GROUP_KIND_RAYGEN}, {OPTIX_PROGRAM_GROUP_KIND_MISS},
                                         {OPTIX_PROGRAM_GROUP_KIND_MISS}, {OPTIX_PROGRAM_GROUP_KIND_HITGROUP},
                                         {OPTIX_PROGRAM_GROUP_KIND_CALLABLES}};
    programs[0].raygen = {module, "__raygen__shoot"};
    programs[1].miss = {module, "__miss__sky"};
    programs[2].miss = {module, "__miss__skyOfLarge"};
    programs[3].hitgroup = {module, "__closesthit__shade", module, "__anyhit__filter"};
    programs[4].callables = {module, "__direct_callable__addOne"};
    const OptixProgramGroupOptions grouping{};
    OptixProgramGroup groups[5];
    CHECK(optixProgramGroupCreate(context, programs, 5, &grouping, nullptr, nullptr, groups));
    const OptixPipelineLinkOptions linking{1};
    OptixPipeline pipeline;
    CHECK(optixPipelineCreate(context, &options, &linking, groups, 5, nullptr, nullptr, &pipeline));
    CHECK(optixPipelineSetStackSize(pipeline, 1024, 1024, 4096, 2));

    struct alignas(OPTIX_SBT_RECORD_ALIGNMENT) Record {
        char header[OPTIX_SBT_RECORD_HEADER_SIZE];
        float scale = 2;
    } records[5];
    for (int at = 0; at < 5; ++at) CHECK(optixSbtRecordPackHeader(groups[at], &records[at]));
    const CUdeviceptr first = upload(records, sizeof records);
    const unsigned step = sizeof(Record);
    const OptixShaderBindingTable table{first, 0, first + step, step, 2, first + 3 * step, step, 1, first + 4 * step, step, 1};

    float result[24];
    const unsigned long long globals[] = {buildScene(context), upload(nullptr, sizeof result), 6};
    CHECK(optixLaunch(pipeline, nullptr, upload(globals, sizeof globals), sizeof globals, &table, 3, 1, 1));
    CHECK(cudaMemcpy(result, reinterpret_cast<void*>(globals[1]), sizeof result, cudaMemcpyDeviceToHost));
    // A hit, a hit that is rejected, and a miss.
    const float wanted[] = {0.25f, 16, 6, 1, -2, -2, -2, 1, -2, -2, -2, 0, 11, 3, 8, 1, 11, -1, -1, 1, 11, -1, -1, 1};
    for (int at = 0; at < 24; ++at) {
        if (!(fabsf(result[at] - wanted[at]) < 1e-4f)) return std::printf("error: result[%d] is %g, wanted %g\n", at, result[at], wanted[at]);
    }
}
