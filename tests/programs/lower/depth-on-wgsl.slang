// WGSL has no conservative depth.
// check-targets: wgsl
// targets: none
[shader("fragment")] void plain(out float depth : SV_Depth) { depth = 1; }
[shader("fragment")] void nearer(out float depth : SV_DepthLessEqual) { depth = 1; } // error E55202
