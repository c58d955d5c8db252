// Footprint queries of 2D and 3D textures.
// targets: spirv
Texture2D<float4> plane;
Texture3D<float> volume;
SamplerState filter;

uint digest<let N : int>(TextureFootprint<N> f) {
    return f.anchor[0] + f.offset[1] + f.mask.y + f.lod + f.granularity + uint(f.isSingleLevel);
}

[shader("fragment")]
uint4 fragmentMain(float3 uv : TEXCOORD) : SV_Target
{
    TextureFootprint2D coarse = plane.queryFootprintCoarse(1, filter, uv.xy);
    TextureFootprint3D fine = volume.queryFootprintFineLevel(2, filter, uv, 1.0);
    return uint4(digest(coarse), digest(fine), digest(plane.queryFootprintFineBiasClamp(1, filter, uv.xy, 0.5, 1.0)),
                 digest(plane.queryFootprintCoarseGradClamp(1, filter, uv.xy, ddx(uv.xy), ddy(uv.xy), 1.0)));
}
