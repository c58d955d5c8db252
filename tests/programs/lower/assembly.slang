// The interpreter runs the arithmetic of `spirv_asm`, with signs taken from the instruction.
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void computeMain(uint id : SV_DispatchThreadID) {
    int value = int(id) - 8;
    int shifted;
    result[0] = spirv_asm {
        %count : $$int = OpConstant 28;
        OpShiftRightLogical $$int %high $value %count;
        OpStore &shifted %high;
        result : $$int = OpExtInst glsl450 SAbs $value
    };
    result[1] = shifted;  // expect: 8 15
}
