// The types and the stages of system values.
struct Wrapped { float4 value; };
struct Patch { float4 position : SV_Position; };

[shader("vertex")] void position(float4 at : SV_Position) { } // error E30702
[shader("vertex")] void planes(out float2 clip : SV_ClipDistance) { clip = 0; } // error E30701
[shader("vertex")] void planeArray(out float clip[2] : SV_ClipDistance) { clip = { 0, 0 }; }
[shader("vertex")] Wrapped wrapped() : SV_Position { return { 0 }; } // error E30701
[shader("fragment")] void weights(float2 at : SV_Barycentrics) { } // error E30701
[shader("compute")] [numthreads(1, 1, 1)] void wide(uint64_t id : SV_DispatchThreadID) { } // error E38024
[shader("domain")] [domain("tri")] void patch(OutputPatch<Patch, 3> corners) { }

[shader("fragment")] float corner(float2 plain : A, nointerpolation float2 flat_ : B) : SV_Target {
    return GetAttributeAtVertex(plain, 0).x + GetAttributeAtVertex(flat_.x, 0); // error E39027
}
