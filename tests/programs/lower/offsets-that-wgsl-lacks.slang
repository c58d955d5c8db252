// check-targets: wgsl
cbuffer Settings {
    float gain : packoffset(c1.y); // warning L7032
}
[shader("fragment")] float4 shade() : SV_Target { return gain; }
