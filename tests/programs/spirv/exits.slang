// Exits that cross several loops and switches.
// expect: 5 1
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID) {
    int visited = 0;
    int rows = 0;
outer:
    for (int row = id.x; row < 5; row++) {
        for (int column = 0; column < 4; column++) {
            switch (column + row) {
            case 1: continue;
            case 4: break outer;
            default: break;
            }
            visited++;
        }
        rows++;
    }
    result[0] = visited;
    result[1] = rows;
}
