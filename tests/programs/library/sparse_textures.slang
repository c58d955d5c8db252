// Reads that tell whether their texels were resident.
// targets: spirv hlsl
Texture2D color;
SamplerState filter;

[shader("fragment")]
float4 main(float2 uv : TEXCOORD) : SV_Target
{
    uint sampled, loaded, gathered;
    float4 sum = color.SampleLevel(filter, uv, 0.0, int2(0, 0), sampled) + color.Load(int3(0, 0, 0), int2(0, 0), loaded);
    __target_switch {
    case hlsl: sum += color.GatherRed(filter, uv, int2(1, 0), gathered);
    default: gathered = loaded;
    }
    return CheckAccessFullyMapped(sampled) && CheckAccessFullyMapped(loaded) && CheckAccessFullyMapped(gathered) ? sum : 0;
}
