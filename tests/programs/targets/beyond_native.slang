// What a target lacks is reported in the user's code.
// targets: none
// check-targets: cpp
RWStructuredBuffer<uint> result;

[shader("compute")]
[numthreads(4, 1, 1)]
void computeMain(uint i: SV_GroupIndex) // error E36107
{
    result[i] = WaveMultiSum(i, WaveMatch(i));
}

[shader("vertex")]
float4 corner(float4 at) : SV_Position { return at; } // error L7501
