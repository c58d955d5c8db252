struct Pair { int first; int second; };
struct Made { int value; __init(int start) { value = start; } };
struct Textured { Texture2D texture; int level; };

float plain(float value) { return value; }
void swap(inout int first, inout int second) {}

[Differentiable]
float scaled(float value) {
    return no_diff value; // error E38031
}

void use(int count) {
    Pair pair = { 1, 2, 3 }; // error E30523
    Made made = {}; // error E39999
    Textured textured = {}; // error E39999
    float unsized[]; // error E30071
    float kept = no_diff plain(1); // error E38033
    swap(count, count); // warning E30051
}
