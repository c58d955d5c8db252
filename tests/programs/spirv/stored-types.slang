// Types whose form in a buffer is not the one that code computes with.
// expect: 1 0 6 2 3
RWStructuredBuffer<float> result;

struct Record {
    bool2 flags;
    column_major int2x3 counts;
    row_major float2x2 turn;
}
RWStructuredBuffer<Record> records;
// input: records=0,0,0,0,0,0,0,0,0,0,0,0

[noinline] void bump(inout int3 row) { row += 1; }

[numthreads(1, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID) {
    Record fresh = { bool2(true, false), int2x3(0, 1, 2, 3, 4, 5), float2x2(1, 2, 3, 4) };
    records[id.x] = fresh;
    bump(records[0].counts[id.x + 1]);
    Record back = records[0];
    result[0] = back.flags.x ? 1 : 0;
    result[1] = back.flags.y ? 1 : 0;
    result[2] = back.counts[1][2];
    result[3] = back.counts[0][2];
    result[4] = back.turn[1][0];
}
