// Neither an import nor the contents of a list make one overload better.
import _packing;

uint imported(float4 colour) { return packUnorm4x8(colour); } // error E39999
float overGeneric(float value) { return saturate(value); }
uint f32tof16(float value) { return 0; }
uint own(float value) { return f32tof16(value); }

struct Span { float2 low; float2 high; };
float size(float2 point) { return 0; }
float size(Span span) { return 1; }
float grow(float2 point, int by) { return 0; }
float grow(Span span, float by) { return 1; }

float byList(float2 p) { return size({ p, p }); } // error E39999
struct Point { float x; __init(float2 p) { x = p.y; } __init(float3 p) { x = p.z; } };
Point made() { return Point({ 1.0, 2.0, 3.0 }); } // error E39999
float byName(float2 p) { return size(Span(p, p)); }
float byOther(float2 p) { return grow({ p, p }, 1.5); }
