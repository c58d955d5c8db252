// check-targets: glsl
Sampler2DShadow shadows;

[shader("fragment")]
float4 main(float2 at: POSITION): SV_Target {
    float lit = shadows.SampleCmp(at, 0.5);
    return lit * shadows.SampleLevel(at, 0); // error L7020
}
