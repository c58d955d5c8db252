// A struct gives all its varying fields a location, or none. System values need none, except for targets.
// check-targets: spirv
struct Whole { [vk::location(2)] float2 uv; float4 position : SV_Position; }
struct Part {
    [vk::location(0)] float2 uv;
    float4 tint; // error E39023
}
struct Targets {
    [vk::location(1)] float4 first : SV_Target0;
    float4 second : SV_Target1; // error E39023
}

[shader("fragment")] float4 whole(Whole input, float extra) : SV_Target { return input.uv.x + extra; }
[shader("fragment")] float4 part(Part input) : SV_Target { return input.tint; }
[shader("fragment")] Targets targets() { return { 1, 2 }; }
