// Binds the textures that `shapes.slang` describes, and reports the checks that it failed.
#include <algorithm>
#include <cstdio>
#include <vector>

const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();

cudaArray_t filled(cudaArray_t array, float start) {
    cudaMemcpy3DParms copy{};
    cudaArrayGetInfo(nullptr, &copy.extent, nullptr, array);
    const size_t width = copy.extent.width, height = std::max<size_t>(copy.extent.height, 1);
    copy.extent = {width, height, std::max<size_t>(copy.extent.depth, 1)};
    std::vector<float> texels(width * height * copy.extent.depth);
    for (size_t at = 0; at < texels.size(); ++at) texels[at] = start + at % width + at / width % height * 10 + at / width / height * 100;
    copy.srcPtr = {texels.data(), width * sizeof(float), width, height};
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    return array;
}

cudaResourceDesc arrayOf(cudaExtent extent, unsigned flags = 0) {
    cudaResourceDesc resource{cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
    filled(resource.res.array.array, 0);
    return resource;
}

cudaResourceDesc twoLevels() {
    cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {4, 4, 0}, 2);
    for (int level = 0; level < 2; ++level) {
        cudaArray_t array;
        cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level);
        filled(array, 1000 * level);
    }
    return resource;
}

template <typename T>
T* upload(const std::vector<T>& items) {
    T* memory = nullptr;
    cudaMalloc(&memory, items.size() * sizeof(T));
    cudaMemcpy(memory, items.data(), items.size() * sizeof(T), cudaMemcpyHostToDevice);
    return memory;
}

cudaTextureObject_t textureOf(const cudaResourceDesc& resource) {
    cudaTextureDesc sampler{};
    sampler.normalizedCoords = resource.resType != cudaResourceTypeLinear;
    sampler.maxMipmapLevelClamp = 1;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampler, nullptr);
    return texture;
}

cudaSurfaceObject_t surfaceOf(cudaExtent extent, unsigned flags = 0) {
    const cudaResourceDesc resource = arrayOf(extent, flags | cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &resource);
    return surface;
}

int main() {
    cudaResourceDesc linear{cudaResourceTypeLinear};
    linear.res.linear = {upload<float>({0, 1, 2, 3}), format, 4 * sizeof(float)};
    std::vector<float3> checks(64);
    GlobalParams globals{};
    globals.row = textureOf(arrayOf({4, 0, 0}));
    globals.rows = textureOf(arrayOf({4, 0, 3}, cudaArrayLayered));
    globals.layers = textureOf(arrayOf({4, 4, 3}, cudaArrayLayered));
    globals.volume = textureOf(arrayOf({4, 4, 4}));
    globals.cube = textureOf(arrayOf({4, 4, 6}, cudaArrayCubemap));
    globals.cubes = textureOf(arrayOf({4, 4, 18}, cudaArrayCubemap | cudaArrayLayered));
    globals.pyramid = textureOf(twoLevels());
    globals.list = textureOf(linear);
    globals.openRow = surfaceOf({4, 0, 0});
    globals.openLayers = surfaceOf({4, 4, 3}, cudaArrayLayered);
    globals.openVolume = surfaceOf({4, 4, 4});
    globals.checks.data = upload(checks);
    globals.checks.counter.data = upload<int>({0});
    cudaMemcpyToSymbol(SLANG_globalParams, &globals, sizeof globals);
    if (const cudaError_t error = cudaGetLastError()) std::printf("error: binding: %s\n", cudaGetErrorString(error));
    computeMain<<<1, 1>>>();
    cudaMemcpy(checks.data(), globals.checks.data, checks.size() * sizeof(float3), cudaMemcpyDeviceToHost);
    int faults = checks[0].x == 0;
    if (faults != 0) std::printf("error: nothing was checked: %s\n", cudaGetErrorString(cudaGetLastError()));
    for (const float3& check : checks) {
        if (check.y != check.z) faults += std::printf("error: line %g gave %g, wanted %g\n", check.x, check.y, check.z);
    }
    return faults != 0;
}
