// Implements the texture interface of C++ output, which the compiler's command line includes.
#include "textures.inc"

template <int Channels>
struct Image : ITexture {
    float texels[4][4][Channels] = {};

    Size size(uint32_t) override { return {4, 4, 1, 1, 1, 1}; }
    void* texel(int, int x, int y, int) override { return x >= 0 && x < 4 && y >= 0 && y < 4 ? texels[y][x] : nullptr; }
    void sample(const Lookup& lookup, void* result, size_t size) override {
        const float shift = lookup.gathered < 0 ? 0.0f : 0.5f;
        const int x = int(lookup.at[0] * 4 - shift) + lookup.offset[0];
        const int y = int(lookup.at[1] * 4 - shift) + lookup.offset[1];
        for (size_t at = 0; at < size / sizeof(float); ++at) {
            static_cast<float*>(result)[at] = lookup.gathered < 0
                                                  ? texels[y][x][at]
                                                  : texels[y + (at < 2)][x + (at == 1 || at == 2)][lookup.gathered];
        }
    }
};

int main() {
    Image<4> picture, colors;
    Image<2> canvas;
    for (int at = 0; at < 64; ++at)
        picture.texels[at / 16][at / 4 % 4][at % 4] = at / 4 % 4 + at / 16 * 10 + at % 4 * 100;
    canvas.texels[0][3][1] = 42;
    colors.texels[0][0][3] = 1;
    float result[15];
    GlobalParams globals{&picture, nullptr, &canvas, &colors, {result, 15}};
    float center[] = {0.375f, 0.625f};
    ComputeThreadVaryingInput thread{};
    computeMain_Thread(&thread, center, &globals);
    expectResults(result);
    expect("canvas", 9, canvas.texels[2][1][1], 8);
    expect("colors", 6, colors.texels[1][2][0], 1);
    return faults != 0;
}
