// An array in a struct is indexed where it lies.
// expect: 7 7 3 10 4
RWStructuredBuffer<float> result;

struct Table {
    float cells[12];
    float scale;
    [noinline] float at(int index) { return cells[index] * scale; }
    float total() {
        float sum = 0;
        for (int index = 0; index < 12; index++) sum += at(index);
        return sum;
    }
}

struct Pair { float values[2]; }

// The argument is a copy, though the same variable changes meanwhile.
[noinline] float before(Pair old, inout Pair current, int index) {
    current.values[index] = 10;
    return old.values[index];
}
[noinline] float later(Pair pair, float unused, int index) { return pair.values[index]; }
[noinline] float spoil(inout Pair pair, int index) { return pair.values[index] = 0; }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    int zero = int(result[0]);
    Table table = {};
    table.scale = 1;
    table.cells[zero + 5] = 7;
    result[0] = table.total();
    float sum = 0;
    for (int index = 0; index < 12; index++) sum += table.at(index);
    result[1] = sum;

    Pair pair = { { 0, 4 } };
    pair.values[zero] = 3;
    result[2] = before(pair, pair, zero);
    result[3] = pair.values[zero];
    result[4] = later(pair, spoil(pair, zero + 1), zero + 1);
}
