// References to one variable see each other's writes, also where a target copies its arguments.
// targets: spirv glsl hlsl wgsl
RWStructuredBuffer<float> result;
void mix(__ref float a, __ref float b) { a *= 2; b += 3; a *= 5; }
void passOn(__ref float a, __ref float b) { mix(b, a); }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float values[2] = { 1, 2 };
    int index = int(result[0]);
    passOn(values[index], values[0]);
    result[0] = values[0]; // expect: 25
    result[1] = lerp(-2e9, 0.5, 1.0); // expect: 0.5
}
