// The texture formats whose names in WGSL do not follow from GLSL's.
// targets: wgsl
[format("bgra8")] WTexture2D<float4> swapped;
[format("rgb10_a2")] WTexture2D<float4> deep;
[format("rgb10_a2ui")] WTexture2D<uint4> counts;
[format("r11f_g11f_b10f")] WTexture2D<float3> bright;

[shader("compute")] void filling(uint2 at: SV_DispatchThreadID) {
    swapped.Store(at, 1);
    deep.Store(at, 1);
    counts.Store(at, 1);
    bright.Store(at, 1);
}

// has wgsl filling: <bgra8unorm, write>
// has wgsl filling: <rgb10a2unorm, write>
// has wgsl filling: <rgb10a2uint, write>
// has wgsl filling: <rg11b10ufloat, write>
