// Conversions that need a cast, and those that no cast makes.
enum Side { Left, Right }
struct Box { int width; }
void takesUnsigned(uint value) {}
void doubles(inout uint value) { value *= 2; }
void refers(__ref uint value) {}

uint enums(Side side, uint count) {
    int same = side;
    bool isRight = side;
    uint cast = uint(side);
    float scale = side; // error E30019
    count = Side.Left; // error E30019
    takesUnsigned(side); // error E30019
    switch (side) {
    case 1: break; // error E30019
    }
    return side; // error E30019
}

void shapes(float4 color, float3x3 basis, bool2 mask, Box box) {
    let corner = (float2x2)basis;
    let rgb = (float3)color; // error E30019
    let mixed = basis._m00_22; // error E30027
    let either = mask ? box : box; // error E30019
    let made = new Box(1); // error E30065
}

void places(int wide, int16_t narrow, bool flag) {
    doubles(wide);
    doubles(narrow); // error E30047
    refers(wide); // error E30047
    flag |= true;
    flag++; // error E39999
}
