struct Twice {}
struct Twice {} // error E30200
int again() { return 1; }
int again() { return 2; } // error E30201
float again(); // error E30202

typealias Ping = Pong; // error E40002
typealias Pong = Ping;
struct Nest { Nest inner[2]; } // error E41001
struct Loop : Loop {} // error E39999

static const int unset; // error E31225
const int notStatic = 1; // error E31224
uniform float scale;
static const float doubled = 2 * scale; // error E31226
Texture2D image : register(u0); // error E31222

struct Packed {
    uint8_t flags : 9; // error E31300
    int rest[]; // error E30070
    groupshared int last; // error E31201
}

void packs<each T, U>() {} // error E30522
void real<let X : float>() {} // error E30624
void concrete<T>() where int : IInteger {} // error E30402

[numthreads(0, 1, 1)] // error E31102
[sparkle] // warning E31000
void compute(float3 id : SV_DispatchThreadID) {} // error E38024

[shader("vertex")]
float4 vertex(out float depth : SV_Depth) : SV_Position { // error E30702
    depth = 0;
    return 0;
}
