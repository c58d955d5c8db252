// Resources that are passed, returned, kept in structs and chosen at run time.
// input: low=1,2
// input: high=10,20
// expect: 1 20 12 21
RWStructuredBuffer<float> result;
StructuredBuffer<float> low;
StructuredBuffer<float> high;

struct Reader {
    StructuredBuffer<float> source;
    int position;
    [mutating] float next() { return source[position++]; }
}

[noinline] StructuredBuffer<float> pick(bool wantsHigh) {
    if (wantsHigh) return high;
    return low;
}

[noinline] float second(StructuredBuffer<float> buffer) { return buffer[1]; }

[numthreads(1, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID) {
    Reader reader = { low, 0 };
    result[0] = reader.next();
    result[1] = second(pick(id.x == 0));
    StructuredBuffer<float> both[2] = { high, low };
    result[2] = both[id.x][0] + reader.next();
    result[3] = second(high) + both[id.x + 1][0];
}
