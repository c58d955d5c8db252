// Binds textures and surfaces to CUDA output, which the compiler's command line includes.
#include "textures.inc"

template <typename Texel>
cudaResourceDesc upload(const Texel* texels, unsigned flags) {
    cudaResourceDesc resource{cudaResourceTypeArray};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
    cudaMallocArray(&resource.res.array.array, &format, 4, 4, flags);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 4 * sizeof(Texel), 4 * sizeof(Texel), 4, cudaMemcpyHostToDevice);
    return resource;
}

template <typename Texel>
void download(Texel* texels, const cudaResourceDesc& resource) {
    cudaMemcpy2DFromArray(texels, 4 * sizeof(Texel), resource.res.array.array, 0, 0, 4 * sizeof(Texel), 4, cudaMemcpyDeviceToHost);
}

// With no GPU this file is only compiled, which shows at least that the format was seen.
static_assert(sizeof pack_rgba8(float4{}) == sizeof(uchar4));

int main() {
    float4 picture[16];
    float2 canvas[16] = {};
    uchar4 colors[16] = {{1, 2, 200, 255}};
    for (int at = 0; at < 16; ++at) {
        const float value = at % 4 + at / 4 * 10;
        picture[at] = {value, value + 100, value + 200, value + 300};
    }
    canvas[3].y = 42;
    const cudaResourceDesc resources[] = {upload(picture, cudaArrayTextureGather), upload(canvas, cudaArraySurfaceLoadStore),
                                          upload(colors, cudaArraySurfaceLoadStore)};
    cudaTextureDesc sampler{};
    sampler.normalizedCoords = 1;
    GlobalParams globals{};
    cudaCreateTextureObject(&globals.picture, &resources[0], &sampler, nullptr);
    cudaCreateSurfaceObject(&globals.canvas, &resources[1]);
    cudaCreateSurfaceObject(&globals.colors, &resources[2]);
    float result[15];
    cudaMalloc(&globals.result.data, sizeof result);
    cudaMemcpyToSymbol(SLANG_globalParams, &globals, sizeof globals);
    computeMain<<<1, 1>>>({0.375f, 0.625f});
    cudaMemcpy(result, globals.result.data, sizeof result, cudaMemcpyDeviceToHost);
    download(canvas, resources[1]);
    download(colors, resources[2]);
    expect("status", 0, cudaGetLastError(), cudaSuccess);
    expectResults(result);
    expect("canvas", 9, canvas[9].y, 8);
    expect("colors", 6, colors[6].x * 1000 + colors[6].y, 255200);
    expect("colors", 6, colors[6].w, 1);
    return faults != 0;
}
