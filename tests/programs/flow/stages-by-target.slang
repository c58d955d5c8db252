// What only some targets lack needs a target to be found.
// check-targets: wgsl
// targets: none
RWStructuredBuffer<float> values;
RWBuffer<float> texels;
[require(hlsl)] [require(spirv)] struct Heap<T> { T first; };

float onlyDirect() {
    __target_switch {
    case hlsl: return 1;
    }
}

[shader("compute")] [numthreads(2, 2, 1)] void quads() { values[0] = ddx(values[1]); } // error E36107
[shader("fragment")] float4 pixels() : SV_Target { return ddx(values[1]); }
[shader("compute")] [numthreads(1, 1, 1)] void chosen() { values[0] = onlyDirect(); } // error E36107
[shader("compute")] [numthreads(1, 1, 1)] void typed() { texels[0] = 1; } // error E36107
[shader("vertex")] float4 given(Heap<float4> heap) : SV_Position { return heap.first; } // error E36107
