// GLSL's functions on images, which are textures that shaders read and write.
#include "texture.slangh"

#define OF_IMAGE T : ITexelElement, INT(sampleCount), INT(format)
#define IMAGE(Shape, isArray, isMS) _Texture<T, Shape, isArray, isMS, sampleCount, READ_WRITE, 0, 0, format> image

// The first channel of a texel, which is what an atomic operation changes.
extension<ANY_TEXTURE> TEXTURE(0, READ_WRITE, 0) {
    internal __subscript(TEXEL(int) location) -> T.Element { [__op(TexelAddress)] ref; }
}
extension<ANY_TEXTURE> TEXTURE(1, READ_WRITE, 0) {
    internal __subscript(TEXEL(int) location, int sampleIndex) -> T.Element { [__op(TexelAddress, 128)] ref; }
}

#define ATOMIC(Name, parameters, place) \
    T.Element imageAtomic##Name<OF_IMAGE>(EXPAND parameters, T.Element data) { return __atomic##Name(place, data); }
#define EXPAND(...) __VA_ARGS__
#define FUNCTIONS(parameters, load, store, place) \
    T imageLoad<OF_IMAGE>(EXPAND parameters) { return load; } \
    void imageStore<OF_IMAGE>(EXPAND parameters, T data) { store; } \
    ATOMIC(Add, parameters, place) ATOMIC(Min, parameters, place) ATOMIC(Max, parameters, place) \
    ATOMIC(And, parameters, place) ATOMIC(Or, parameters, place) ATOMIC(Xor, parameters, place) \
    ATOMIC(Exchange, parameters, place) \
    T.Element imageAtomicCompSwap<OF_IMAGE>(EXPAND parameters, T.Element compare, T.Element data) { \
        return __atomicCompareExchange(place, compare, data); \
    }
#define SIZE(Size, Shape, isArray, isMS) \
    Size imageSize<OF_IMAGE>(IMAGE(Shape, isArray, isMS)) { return Size(image.__size()); }
#define PLAIN(Shape, isArray, Position, Size, at) \
    SIZE(Size, Shape, isArray, 0) \
    FUNCTIONS((IMAGE(Shape, isArray, 0), Position P), image.__load(at), image.__store(at, data), \
              (image[vector<int, Shape.dimensions + isArray>(at)]))
#define MULTISAMPLED(isArray, Position) \
    SIZE(Position, __Shape2D, isArray, 1) \
    FUNCTIONS((IMAGE(__Shape2D, isArray, 1), Position P, int sampleIndex), image.__loadSample(P, sampleIndex), \
              image.__storeSample(P, data, sampleIndex), (image[P, sampleIndex]))

/// An image's size, or one of its texels. An atomic operation changes the texel, and gives its old value.
PLAIN(__Shape1D, 0, int, int, P) PLAIN(__Shape1D, 1, int2, int2, P)
PLAIN(__Shape2D, 0, int2, int2, P) PLAIN(__Shape2D, 1, int3, int3, P)
PLAIN(__Shape3D, 0, int3, int3, P) PLAIN(__ShapeBuffer, 0, int, int, P)
PLAIN(__ShapeCube, 0, int3, int2, P) PLAIN(__ShapeCube, 1, int3, int3, int4(P, 0))
MULTISAMPLED(0, int2) MULTISAMPLED(1, int3)

/// The number of samples in a texel.
int imageSamples<OF_IMAGE, INT(isArray)>(IMAGE(__Shape2D, isArray, 1)) { return int(image.__samples()); }
