// Versions, extensions and types count as uses, and a function that declares nothing must still run somewhere.
[require(spirv_1_5)] void recent() {}
[require(spvShaderClockKHR)] void timed() {}
[require(hlsl)] void direct() {}
[require(glsl)] void open() {}
[require(hlsl)] struct Heap {}

[require(spirv_1_3)] void old() { recent(); } // error E36104
[require(spirv_1_6)] void newer() { recent(); }
[require(spirv)] void plain() { timed(); } // error E36104
[require(spirv, shaderclock)] void clocked() { timed(); }
[require(glsl)] void holds(Heap heap) {} // error E36108
[require(hlsl)] void anyStage() { discard; } // error E36117

void both() {
    direct();
    open(); // error E36100
}

void chosen() {
    __target_switch {
    case hlsl: direct();
    case spirv: open(); // error E36101
    }
}
