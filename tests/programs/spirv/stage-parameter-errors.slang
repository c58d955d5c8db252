// check-targets: spirv
struct Hit { float distance; };
interface IShade { }

[shader("miss")] void missed(Hit hit) { } // error E39018
[shader("callable")] void called(inout Hit hit, uniform float scale, Texture2D image) { }
[shader("raygeneration")] float generate() { return 1; } // error E39017
[shader("fragment")] void shade(IShade shader) { } // error E39028
