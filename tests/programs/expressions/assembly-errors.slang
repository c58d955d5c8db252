// Mistakes in `spirv_asm` that show without SPIR-V's grammar.
int twice(int value) {
    return spirv_asm {
        OpIAdd $$int %sum $value $value;
        %copy : $$int = OpCopyObject %sum;
        result : $$int = OpCopyObject %copy
    };
}

void mistakes(int value) {
    spirv_asm { Nop }; // error E29100
    spirv_asm { %a : $$int = OpIAdd $value %missing }; // error E29114
    spirv_asm { %a = ; }; // error E20003
    spirv_asm { %a : $$int = OpCopyObject $value %b : $$int = OpCopyObject %a }; // error E20003 E29114
}
