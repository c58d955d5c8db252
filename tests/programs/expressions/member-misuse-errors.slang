// Functions used as values, members called without an object, and places that have no address.
struct Body {
    float3 position;
    uint flags : 4;
    const uint fixed : 2; // error E31201
    property speed : float { get { return 1; } set { } }
    property first : float { ref { return position.x; } }
    float energy() { return 1; }
    __init(float height) { }
    __init() { __init(1); } // error E30015
    __subscript(int index) -> void { get { } } // error E30009
};
struct Table { Texture2D images[]; int count; }; // error E30070
RWStructuredBuffer<int> numbers;
Array<int, -1> negative; // error E30025
extern static const int twice;
export static const int twice = 2; // error E30200
int fails() throws int { throw 1; }
void refers(__ref float value) { }
void counted<each T>() where countof(T) == 1.5 { } // error E30432

void misuse(Body body, const Body frozen, int values[2]) throws int {
    body.energy.x; // error E30027
    body.energy[0]; // error E30013
    Body.energy(); // error E30100
    body::energy(); // error E30100
    body.__init(1); // error E30027
    values[body]; // error E30019
    frozen.first = 1; // error E30011
    let pair = &body.position.xy; // error E40008
    let bits = &body.flags; // error E40008
    refers(body.speed); // error E40008
    let element = __getAddress(numbers[0]); // error E31160
    let head = __first(body); // error E30410
    try (fails()); // error E30090 E30094
}
