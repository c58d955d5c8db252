// What SPIR-V cannot do is an error at the source line.
// check-targets: spirv
RWStructuredBuffer<uint> counted;

[shader("compute")] [numthreads(1, 1, 1)]
void count() { // error E36107
    counted[0] = counted.IncrementCounter();
}

[shader("compute")] [numthreads(1, 1, 1)]
void misspell() {
    counted[0] = spirv_asm { result:$$uint = OpAdditionEXT 1 2 }; // error L7102
}
