// Wave operations over a mask, on vectors and on matrices.
RWStructuredBuffer<int> result;

// expect: 4 6 4 6  0 0 1 2  1 2 1 2  5 10 5 10  2 3 4 1  10 10 10 10  1 3 7 15
[shader("compute")]
[numthreads(4, 1, 1)]
void computeMain(uint lane : SV_GroupIndex)
{
    int value = int(lane) + 1;
    uint4 sameParity = WaveMatch(lane & 1);
    result[lane] = WaveMultiSum(value, sameParity);
    result[4 + lane] = WaveMultiPrefixSum(int2(0, value), sameParity).y;
    result[8 + lane] = WaveMultiPrefixInclusiveMin(value, sameParity);
    result[12 + lane] = sameParity.x;
    result[16 + lane] = WaveClusteredRotate(value, 1, 4);
    result[20 + lane] = int(WaveActiveSum(float2x2(0, 0, 0, value))[1][1]);
    result[24 + lane] = WaveGetLaneLeMask().x;
}
