// Packs, tuples, optionals, closures and functions as arguments.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

void add(inout int sum, int value) { sum += value; }
int total<each T : IInteger>(expand each T values) {
    int sum = 0;
    expand add(sum, (each values).toInt());
    return sum;
}
int call<F : IFunc<int, int>>(F function) { return function(4); }
int callPlain(functype(int) -> int function) { return function(5); }
int square(int x) { return x * x; }
Optional<int> halve(int x) { if (x % 2 == 0) return x / 2; return none; }

[numthreads(1, 1, 1)]
void computeMain() {
    put(total(1, 2u, 3)); put(total());  // expect: 6 0
    var tuple = makeTuple(1, 2.5, 3);
    tuple._2_0 = makeTuple(7, 8);
    put(tuple._0); put(concat(tuple, makeTuple(9))._3);  // expect: 8 9
    int scale = 3;
    put(call((int x) => x * scale));  // expect: 12
    put(callPlain(square));  // expect: 25
    put(halve(8).value); put(halve(3).hasValue ? 1 : 0);  // expect: 4 0
}
