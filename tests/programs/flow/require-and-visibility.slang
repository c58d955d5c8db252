// Only a public function is held to its `[require]`. The needs of any other pass on to its callers.
module visibility;

[require(hlsl)] float total(float x) { return WaveActiveSum(x); }
[require(hlsl)] public float old(float x) { return total(x); } // error E36104
[require(hlsl, sm_6_0)] public float recent(float x) { return total(x); }
[require(spirv, sm_6_0)] public float elsewhere(float x) { return total(x); } // error E36108
