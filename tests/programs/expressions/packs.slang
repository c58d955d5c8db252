// expect: 6 3 24 5 2 7
RWStructuredBuffer<int> result;

void add(inout int total, int value) { total += value; }

int sum<each T>(expand each T values) where T == int {
    int total = 0;
    expand add(total, each values);
    return total;
}

int count<each T>(expand each T values) { return countof(T); }
int doubledSum<let each N : int>() { return sum(expand each N * 2); }
int difference(int left, int right) { return left - right; }
int head<let each N : int>() where nonempty(N) { return __first(N); }

[numthreads(1, 1, 1)]
void computeMain() {
    let pair = makeTuple(8, 3);
    result[0] = sum(1, 2, 3);
    result[1] = count(1, 2.0, true);
    result[2] = doubledSum<3, 4, 5>();
    result[3] = difference(expand each pair);
    result[4] = countof(pair);
    result[5] = head<7, 8>();
}
