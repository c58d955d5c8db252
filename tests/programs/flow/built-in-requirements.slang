// `[require]` against the built-ins that a function reaches, with what each name implies.
float total(float x) { return WaveActiveSum(x); }

[require(sm_5_1)] float old(float x) { return total(x); } // error E36104
[require(hlsl, sm_6_0)] float recent(float x) { return total(x); }
[require(spirv, subgroup_arithmetic)] float named(float x) { return total(x); }
[require(spirv, subgroup_vote)] float other(float x) { return total(x); } // error E36104
[require(cpp)] float native(float x) { return total(x); } // error E36108
[require(spirv, raygen)] uint3 implied() { return DispatchRaysIndex(); }
[require(spirv, raytracing)] uint3 anyStage() { return DispatchRaysIndex(); } // error E36117
[require(hlsl, vertex, fragment)] void twoStages() {} // error E36111

// A case for a newer version is optional beside one for an older.
void versioned() { __target_switch { case spirv_1_3: return; case spirv_1_5: return; } }
[require(spirv_1_3)] void enough() { versioned(); }
[require(spirv_1_2)] void tooOld() { versioned(); } // error E36104
void unordered() { __target_switch { case spvMinLod: return; case spvImageQuery: return; } } // error E36120
void several() { __target_switch { case GL_EXT_ray_query: return; } } // error E36109

interface IClock { [require(hlsl)] float now(); };
struct Waves : IClock { float now() { return total(1); } }; // error E36108
struct Still : IClock { float now() { return 0; } };

// A member keeps its own targets, and gains the features that its type asks for there.
[require(hlsl, sm_6_0)] [require(cpp)] struct Lanes {
    [require(hlsl)] static float own(float x) { return total(x); }
    static float inherited(float x) { return total(x); } // error E36108
};

__require_capability spirv_1_9; // error E36105
