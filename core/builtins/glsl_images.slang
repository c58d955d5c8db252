// GLSL's functions on images. An image's type names one channel, but loads and stores move four.
#include "texture.slangh"

#define IMAGE(Shape, isArray, isMS) _Texture<T, Shape, isArray, isMS, 0, READ_WRITE, 0, 0, format> image
#define OF(Bound) T : ITexelElement & Bound, INT(format)
#define TEXEL4 vector<T, 4>
#define EXPAND(...) __VA_ARGS__

// A cube's faces count as its layers, so an array of cubes has no fourth coordinate.
extension<ANY_TEXTURE> TEXTURE(0, READ_WRITE, 0) {
    internal __subscript<let N : int>(vector<int, N> location) -> T { [__op(TexelAddress)] ref; }
}
extension<ANY_TEXTURE> TEXTURE(1, READ_WRITE, 0) {
    internal __subscript(TEXEL(int) location, int sampleIndex) -> T { [__op(TexelAddress, TEXTURE_SAMPLE_INDEX)] ref; }
}

#define ATOMIC(Name, Bound, parameters, place) \
    T imageAtomic##Name<OF(Bound)>(EXPAND parameters, T data) { return __atomic##Name(EXPAND place, data); }
#define ATOMICS(parameters, place) \
    ATOMIC(Add, NUMBER, parameters, place) ATOMIC(Exchange, NUMBER, parameters, place) \
    ATOMIC(Min, NUMBER, parameters, place) ATOMIC(Max, NUMBER, parameters, place) \
    ATOMIC(And, INTEGER, parameters, place) ATOMIC(Or, INTEGER, parameters, place) \
    ATOMIC(Xor, INTEGER, parameters, place) \
    T imageAtomicCompSwap<OF(INTEGER)>(EXPAND parameters, T compare, T data) { \
        return __atomicCompareExchange(EXPAND place, compare, data); \
    }
#define SIZE(Size, Shape, isArray, isMS) \
    Size imageSize<OF(NUMBER)>(IMAGE(Shape, isArray, isMS)) { return Size(image.__size()); }
#define PLAIN(Shape, isArray, Position, Size, count) \
    SIZE(Size, Shape, isArray, 0) \
    [__op(TextureLoad)] TEXEL4 imageLoad<OF(NUMBER)>(IMAGE(Shape, isArray, 0), Position P); \
    [__op(TextureStore)] void imageStore<OF(NUMBER)>(IMAGE(Shape, isArray, 0), Position P, TEXEL4 data); \
    ATOMICS((IMAGE(Shape, isArray, 0), Position P), (image[vector<int, count>(P)]))
#define MULTISAMPLED(isArray, Position) \
    SIZE(Position, __Shape2D, isArray, 1) \
    [__op(TextureLoad, TEXTURE_SAMPLE_INDEX)] \
    TEXEL4 imageLoad<OF(NUMBER)>(IMAGE(__Shape2D, isArray, 1), Position P, int sampleIndex); \
    void imageStore<OF(NUMBER)>(IMAGE(__Shape2D, isArray, 1), Position P, int sampleIndex, TEXEL4 data) { \
        __storeSample(image, P, data, sampleIndex); \
    } \
    ATOMICS((IMAGE(__Shape2D, isArray, 1), Position P, int sampleIndex), (image[P, sampleIndex]))
[__op(TextureStore, TEXTURE_SAMPLE_INDEX)]
internal void __storeSample<Image, P, V>(Image image, P location, V data, int sampleIndex);

/// An image's size, or one of its texels. An atomic operation changes the texel, and gives its old value.
PLAIN(__Shape1D, 0, int, int, 1) PLAIN(__Shape1D, 1, int2, int2, 2)
PLAIN(__Shape2D, 0, int2, int2, 2) PLAIN(__Shape2D, 1, int3, int3, 3)
PLAIN(__Shape3D, 0, int3, int3, 3) PLAIN(__ShapeBuffer, 0, int, int, 1)
PLAIN(__ShapeCube, 0, int3, int2, 3) PLAIN(__ShapeCube, 1, int3, int3, 3)
MULTISAMPLED(0, int2) MULTISAMPLED(1, int3)

/// The number of samples in a texel.
int imageSamples<OF(NUMBER), INT(isArray)>(IMAGE(__Shape2D, isArray, 1)) { return int(image.__samples()); }
