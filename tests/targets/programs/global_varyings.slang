// Global inputs and outputs, on the targets that tests/targets/draw cannot run.
// targets: hlsl metal
import glsl;
in vec3 place;
out vec3 shade;
layout(location = 2) out vec4 colour;

[shader("vertex")] void placing() { gl_Position = vec4(place, 1); shade = place; }

// has hlsl painting: SV_Target2
// has metal painting: color(2)
[shader("fragment")] void painting() { colour = vec4(place, 1); }
