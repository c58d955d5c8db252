// A global `in` or `out` belongs to the vertex and fragment shaders that use it.
// check-targets: spirv
in float shade;
out float4 colour;

[shader("fragment")] void paint() { colour = shade; }
[shader("fragment")] float4 reads() : SV_Target { return shade; }
[shader("fragment")] float both() : SV_Depth { colour = 1; return 0; } // error E58001
[shader("compute")] [numthreads(1, 1, 1)] void apart() {}
[shader("compute")] [numthreads(1, 1, 1)] void writes() { colour = 1; } // error L7030
