// `none` may be hidden, a function does not hide a type, and a branch with no braces declares in the block around it.
// expect: 3 5 7 9 2000
RWStructuredBuffer<int> result;

void uint2(bool unused) { }
static uint2 size = uint2(4, 5);

#define TEN(x) x + x + x + x + x + x + x + x + x + x
#define THOUSAND(x) TEN(TEN(TEN(x)))

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain(uint id : SV_DispatchThreadID) {
    int none = 3;
    result[0] = none;
    result[1] = size.y;
    if (id == 0) int inner = 7;
    result[2] = inner;
    while (id > 0) if (id > 1) int deeper = 1;
    deeper = 9;
    result[3] = deeper;
    int one = id + 1;
    result[4] = THOUSAND(one) + THOUSAND(one);
}
