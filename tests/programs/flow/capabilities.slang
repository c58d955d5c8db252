// `[require]` against what a declaration uses, extends and implements.
[require(hlsl)] void onlyHlsl() {}
[require(sm_6_5)] void recent() {}
void inferred() { onlyHlsl(); }
void clip() { discard; }

[require(spirv)] void wrongTarget() { inferred(); } // error E36108
[require(vertex)] void wrongStage() { clip(); } // error E36117
[require(sm_5_0)] void tooOld() { recent(); } // error E36104
[require(glsl, hlsl)] void both() {} // error E36111

[require(hlsl)] [require(spirv)]
void chooses() {
    __target_switch {
    case hlsl: onlyHlsl();
    default: return;
    }
}

[require(hlsl)] [require(metal)] interface IPortable {}
[require(hlsl)] struct Partial : IPortable {} // error E36118
[require(cuda)] extension Partial {} // error E36100
[require(raytracng)] void misspelt() {} // error E36105
[require(raytracing, GL_EXT_ray_query)] void spelt() {}
