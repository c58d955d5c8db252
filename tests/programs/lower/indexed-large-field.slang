// Copying the array at each index would pass the interpreter's limit of steps.
// expect: 7 7
// targets: none
RWStructuredBuffer<float> result;

struct Table {
    float cells[12000];
    float scale;
    [noinline] float at(int index) { return cells[index] * scale; }
    float total() {
        float sum = 0;
        for (int index = 0; index < 12000; index++) sum += at(index);
        return sum;
    }
}

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    int zero = int(result[0]);
    Table table = {};
    table.scale = 1;
    table.cells[zero + 5] = 7;
    result[0] = table.total();
    float sum = 0;
    for (int index = 0; index < 12000; index++) sum += table.at(index);
    result[1] = sum;
}
