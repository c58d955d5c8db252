// A copy of an interface variable that is assigned to has one type in all its uses.
// expect: 7 4 5 12
RWStructuredBuffer<int> result;

interface ICodec {
    associatedtype Packed;
    Packed pack(int value);
    int unpack(Packed packed);
}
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

// A chain whose last link has no tail, so that `__first` of that means nothing.
interface ILink { int total(); }
struct End : ILink { int total() { return 0; } }
struct Link<let Head : int, let each Tail : int> : ILink {
    __packBranch(Tail, End, Link<__first(Tail), __trimFirst(Tail)>) rest;
    int total() { return Head + rest.total(); }
}

groupshared int tile[2];

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID) {
    ICodec chosen;
    for (int i = 0; i < 2; i++) {
        if (i == id.x) chosen = Offset(); else chosen = Plain();
        let codec = chosen;
        let packed = codec.pack(4);
        result[i] = codec.unpack(packed);
    }
    int* cell = &tile[1];
    *cell = 5;
    result[2] = tile[1];
    Link<4, 8> chain = {};
    result[3] = chain.total();
}
