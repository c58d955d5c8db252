// No shading language has the transcendental functions of a double, and slangc writes invalid SPIR-V for them.
// check-targets: spirv
RWStructuredBuffer<double> values;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    values[0] = sqrt(values[1]);
    values[2] = sin(values[3]); // warning L6213
}
