// C declarators, and the forms that real code leaves loose.
// expect: 3 2 6 7 4
RWStructuredBuffer<int> result;

typedef struct { int x; } Point;
typedef Point Points[2];
static struct Counter { int n; } counter = { 4 };
typedef int Count

int add(int a, int b,) { return a + b; }

[numthreads(1, 1, 1)]
void computeMain() {
    int grid[3][2] = { {1, 2}, {3, 4}, {5, 6}, }, sample = 7;
    Points points;
    result[0] = grid.getCount();
    result[1] = points.getCount();
    result[2] = grid[2][1];
    result[3] = add(sample, 0,);
    result[4] = (Count)+counter.n;
}
