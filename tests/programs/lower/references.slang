// Arguments that are passed in place: `__ref`, `ref` accessors, shared memory, and arrays of any length.
RWStructuredBuffer<float> result;
static int count = 0;
void put(float value) { result[count++] = value; }

groupshared float tile[4];
struct Row {
    float cells[3];
    [mutating] void bump(int index) { cells[index] += 1; }
    property float first { ref { return cells[0]; } }
}
RWStructuredBuffer<Row> rows;

float sum(float values[]) {
    float total = 0;
    for (int i = 0; i < values.getCount(); i++) total += values[i];
    return total;
}
void fill(inout float values[4]) { values[1] = 5; }
void raise(__ref float value) { value += 2; }
float second(__constref Row row) { return row.cells[1]; }

[numthreads(1, 1, 1)]
void computeMain() {
    fill(tile);
    raise(tile[1]);
    put(tile[1]);  // expect: 7
    rows[0] = {};
    rows[0].bump(1);
    rows[0].first += 4;
    put(rows[0].cells[0]); put(second(rows[0]));  // expect: 4 1
    Row row = {};
    row.first = 9;
    raise(row.first);
    put(row.cells[0]);  // expect: 11
    float three[3] = { 1, 2, 3 };
    float two[] = { 4, 5 };
    put(sum(three) + sum(two));  // expect: 15
}
