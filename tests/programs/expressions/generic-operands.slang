// Generic enums and vectors of generic numbers have the built-in operators.
// expect: 3 1 1 0 7 9
RWStructuredBuffer<int> result;

[Flags] enum Side { Left, Right };

int joined<E : __EnumType>(E first, E second) { return int(first | second); }
bool isSet<E : __EnumType>(E value) { return value; }
bool same<T : __BuiltinFloatingPointType>(vector<T, 2> first, vector<T, 2> second) { return first == second; }

interface ISeeded { __init(); int seed(); }
struct Seven : ISeeded { int value; __init() { value = 7; } int seed() { return value; } };
int seedOf<T : ISeeded>() { T made; return made.seed(); }

float widened(functype(int) -> float function) { return function(3); }

[numthreads(1, 1, 1)]
void computeMain() {
    result[0] = joined(Side.Left, Side.Right);
    result[1] = isSet(Side.Right);
    result[2] = same(float2(1, 2), float2(1, 2));
    result[3] = same(float2(1, 2), float2(1, 3));
    result[4] = seedOf<Seven>();
    result[5] = int(widened((int value) => value * value));
}
