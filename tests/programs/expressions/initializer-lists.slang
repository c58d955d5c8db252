// Lists call constructors, and fill plain structs and arrays as in C.
// expect: 3 0 9 4 6 7 0 5 11 9
RWStructuredBuffer<int> result;

struct Plain { int2 corner; int area; int weight = 9; };
struct Made { int value; __init(int left, int right) { value = left + right; } };

[numthreads(1, 1, 1)]
void computeMain() {
    Plain flat = { 1, 2, 3, 9 };
    Plain empty = {};
    int table[][2] = { 1, 2, { 3, 4 }, 5, 6 };
    int3 splat = { 7 };
    int3 padded = { 1, 2 };
    int4 joined = { padded, 5 };
    Made made = { 5, 6 };
    result[0] = flat.area;
    result[1] = empty.corner.y;
    result[2] = flat.weight;
    result[3] = table[1][1];
    result[4] = table.getCount() * 2;
    result[5] = splat.z;
    result[6] = padded.z;
    result[7] = joined.w;
    result[8] = made.value;
    result[9] = ((Plain)0).weight;
}
