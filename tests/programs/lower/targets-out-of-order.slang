// slangc numbers Vulkan's targets as they are declared, so a semantic that says otherwise gets a warning.
// check-targets: spirv
struct Swapped {
    float4 normal : SV_Target1; // warning L7031
    float4 colour : SV_Target0;
}
struct Gap {
    float4 colour : SV_Target0;
    float4 motion : SV_Target3; // warning L7031
}
struct Placed {
    [vk::location(1)] float4 normal : SV_Target1;
    [vk::location(0)] float4 colour : SV_Target0;
}
struct Plain { float4 colour : SV_Target0; float depth : SV_Depth; float4 more[2] : SV_Target1; float last : SV_Target3; }

[shader("fragment")] Swapped swapped() { return { float4(1), float4(2) }; }
[shader("fragment")] Gap gap() { return { float4(1), float4(2) }; }
[shader("fragment")] Placed placed() { return { float4(1), float4(2) }; }
[shader("fragment")] Plain plain() { return {}; }
