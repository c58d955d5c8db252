// Each lane names the lanes that it works with: here the even ones, or the odd ones.
// expect: 4 0 2 5 1 1 1 1   6 0 2 10 2 1 0 0   4 1 2 5 1 0 1 1   6 2 2 10 2 0 0 0
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(4, 1, 1)]
void computeMain(uint lane: SV_GroupIndex) {
    WaveMask mask = lane % 2 == 0 ? 5u : 10u;
    uint at = lane * 8;
    result[at] = WaveMaskSum(mask, lane + 1);
    result[at + 1] = WaveMaskPrefixSum(mask, lane + 1);
    result[at + 2] = WaveMaskCountBits(mask, true);
    result[at + 3] = WaveMaskMatch(mask, 7);
    result[at + 4] = WaveMaskReadLaneFirst(mask, lane + 1);
    result[at + 5] = WaveMaskIsFirstLane(mask) ? 1 : 0;
    result[at + 6] = WaveMaskAllTrue(mask, lane != 3) ? 1 : 0;
    result[at + 7] = WaveMaskAllEqual(mask, lane == 1) ? 1 : 0;
}
