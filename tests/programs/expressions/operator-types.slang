// The type of an operation is slangc's, also where that is a surprise.
// expect: 3 3 1 0 1 2 3 1 1 1
enum Side { Left, Right }
RWStructuredBuffer<float> result;

float width(bool x) { return 0; }
float width(int x) { return 1; }
float width(float x) { return 2; }
float width(int3 x) { return 3; }
T greater<T : IComparable>(T a, T b) { return a < b ? b : a; }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x = result[0] + 2.75;
    int n = int(x);
    // An enum converts only to its underlying type, so the float does too.
    result[0] = x + Side.Right;
    result[1] = width(int3(n) && true);
    // `!` keeps the type of an integer.
    result[2] = width(!n);
    result[3] = width(!x);
    result[4] = width(+(n > 0));
    result[5] = width(n + x);
    result[6] = (float3(x) + int1(1)).y;
    // An enum is `ILogical`.
    result[7] = int(greater(Side.Left, Side.Right));
    result[8] = int(max(Side.Right, Side.Left));
    result[9] = Side.Left.equals(Side.Left);
}
