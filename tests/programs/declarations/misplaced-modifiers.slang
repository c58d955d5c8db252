// Modifiers and attributes that slangc takes only in some places.
const const int repeated; // error E31202
static namespace Space { } // error E31201
void parameters(volatile int a) { } // error E31201
struct Fields {
    readonly RWTexture2D<float> image; // error E31201
    vertices int corner; // error E54002
    extern static int linked; // error E31223
    [numthreads(1, 1, 1)] __init() { } // error E31002
};
typedef row_major float3 Row; // error E39026
typedef row_major float3x3 Rows[2];
Optional<volatile int> changing; // error E20019
layout(set) Texture2D noValue; // error E31217
layout(align = 4) Texture2D unknownKey; // error E31216
[format("rgb32f")] RWTexture2D<float4> threeChannels; // error E31101
[vk::push_constant] [SpecializationConstant] int bothKinds; // error E31218
[DerivativeMember(x)] float global; // error E31132
interface ITreated { [TreatAsDifferentiable] float eval(float x); } // error E30313
[__AttributeUsage(_AttributeTargets.Var | _AttributeTargets.Struct)] struct BothAttribute { }; // error E31120
[__AttributeUsage(_AttributeTargets.Var)] struct AnyAttribute<T> { }; // error E31125
[DerivativeGroupQuad] [DerivativeGroupLinear] [numthreads(2, 2, 1)] void grouped() { } // error E31212

[COM("00000000-0000-0000-0000-000000000001")] interface ICom { }
interface INotCom : ICom { } // error E31126
struct Number : int { }; // error E30831
struct Box<T> { Box next(); }; // error E30408
struct Growing<T> { Growing<Growing<T>> rest; };
StructuredBuffer<Growing<int>> endless; // error E38205
cbuffer Frame { float time; }
cbuffer Frame { float step; } // error E39999
struct Owner {
    private struct Secret { };
    private Secret secret; // error E30600
};

struct Meters { __init(int count) { } };
void measure<T>() where T(int) implicit { }
void measured() { measure<Meters>(); } // error E38042
