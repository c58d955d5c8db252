// What no target has in an entry point's stage is an error without a target, however deep the call is.
RaytracingAccelerationStructure scene;
struct Payload { float t; };

float slope(float x) { return ddy(x); }
float outline(float x) { return 1 - slope(x); }
void probe() { Payload payload = {}; TraceRay(scene, 0, 0xff, 0, 0, 0, RayDesc(0, 0, 1, 1), payload); }
float portable(float x) {
    __stage_switch {
    case fragment: return slope(x);
    default: return 0;
    }
}

[shader("vertex")] float4 corner(float x : X) : SV_Position { return outline(x); } // error E36107
[shader("vertex")] float4 safeCorner(float x : X) : SV_Position { return portable(x); }
[shader("fragment")] float4 shade(float x : X) : SV_Target { return outline(x); }
[shader("compute")] [numthreads(1, 1, 1)] void trace() { probe(); } // error E36107
[shader("raygeneration")] void launch() { probe(); }
[shader("miss")] void lost(inout Payload payload) { payload.t = InstanceIndex(); } // error E36107
[shader("anyhit")] void skim(inout Payload payload) { IgnoreHit(); }
[numthreads(1, 1, 1)] void cut() { clip(-1.0); } // error E36107
// Its stage is left to the command line.
[numthreads(1, 1, 1)] void spawn() { Payload payload = {}; DispatchMesh(1, 1, 1, payload); }

[require(fragment)] void perPixel() {}
[shader("vertex")] void declared() { perPixel(); } // error E36107

// A rule counts where it is asked for.
[require(fragment)] void screenBack(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); }
[BackwardDerivative(screenBack)] float screen(float x) { return x; }
[shader("vertex")] float4 plain(float x : X) : SV_Position { return screen(x); }
[shader("vertex")] void derived() { var x = diffPair(1.0); bwd_diff(screen)(x, 1); } // error E36107

void nowhere() {
    IgnoreHit();
    discard; // error E36101
}
