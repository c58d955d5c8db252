// The uses of an interface variable before it is assigned to agree on its associated types.
// expect: 7 4 1 2
RWStructuredBuffer<float> result;

interface ICodec { associatedtype Packed; Packed pack(int value); int unpack(Packed packed); }
struct Plain : ICodec {
    typealias Packed = int;
    int pack(int value) { return value; }
    int unpack(int packed) { return packed; }
}
struct Offset : ICodec {
    typealias Packed = float2;
    float2 pack(int value) { return float2(value, 3); }
    int unpack(float2 packed) { return int(packed.x + packed.y); }
}
ICodec choose(uint which) { if (which == 0) return Offset(); return Plain(); }

int width(int8_t value) { return 1; }
int width(uint8_t value) { return 2; }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID) {
    ICodec codec = choose(id.x);
    for (int i = 0; i < 2; i++) {
        result[i] = codec.unpack(codec.pack(4));
        codec = choose(id.x + 1);
    }
    // A cast to its own type leaves a literal what it is.
    result[2] = width(int(7));
    result[3] = width(uint(7u));
}
