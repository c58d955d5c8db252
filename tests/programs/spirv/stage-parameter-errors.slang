// check-targets: spirv
struct Hit { float distance; };
interface IShade { }

[shader("miss")] void missed(Hit hit : PAYLOAD) { } // error E39018
[shader("callable")] void called(inout Hit hit, uniform float scale, Texture2D image) { }
[shader("raygeneration")] float generate() { return 1; } // error E39017
[shader("fragment")] void shade(IShade shader) { } // error E39028

[vk::location(0)] Texture2D located; // error E39021
float constant : register(c0); // error E39007
Texture2D unnumbered : register(t); // error E39008
Texture2D misspelt : register(t0, spice1); // error E39009
Texture2D spaceless : register(t1, space); // error E39010
