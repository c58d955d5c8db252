// A generic value takes its type from its default, and a texture of any kind can be sampled by generic code.
// expect: 2 5 1 3
RWStructuredBuffer<int> result;
layout(constant_id = 4) const int rounds = 3;

struct Sampler<let isJittered = true, let count = 2> {
    static int taps() { return isJittered ? count : count + 1; }
}

texture2D oldSpelling;

interface ITagged {}
struct Tag : ITagged {}

T sampled<T : ITexelElement, let isMS : int>(_Texture<T, __Shape2D, 0, isMS, 0, 0, 0, 0, 0> image, SamplerState s) {
    return image.SampleLevel(s, float2(0), 0);
}

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    result[0] = Sampler<>.taps();
    result[1] = Sampler<false, 4>.taps();
    result[2] = int(Tag() is ITagged);
    result[3] = rounds;
}
