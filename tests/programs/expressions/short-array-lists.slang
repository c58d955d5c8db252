// The elements that a list leaves out are zero, with the initializers of their fields. No constructor runs for them.
struct Defaulted
{
    int value = 7;
}

struct Constructed
{
    int value;
    __init() { value = 9; }
}

static const int lengths[4] = { 2 };

RWStructuredBuffer<int> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    int sized[lengths[0]] = { 5 };
    Defaulted defaulted[3] = { { 1 } };
    Constructed constructed[3] = { Constructed() };
    int grid[3][2] = { { 1, 2 } };
    result[0] = sized.getCount();
    result[1] = sized[1] + lengths[3];
    result[2] = defaulted[1].value + defaulted[2].value;
    result[3] = constructed[2].value;
    result[4] = grid[0][1] + grid[2][1];
}
// expect: 2 0 14 0 2
