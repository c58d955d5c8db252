// Static variables get their values in order, and a static local only once.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

static int later = 0;
int next() { return ++later; }
static int first = next();
static int second = next() * 10 + first;
static const int table[] = { 2, 3, 5, 7 };
static const int2 pair = int2(1, 2) * 3;

int counter(int start) {
    static int calls = start;
    return calls++;
}

struct Sized<let N : int> { static const int area = N * N; }

[numthreads(1, 1, 1)]
void computeMain() {
    put(second); put(first);  // expect: 21 1
    put(table[count]); put(pair.y);  // expect: 5 6
    put(counter(4)); put(counter(40));  // expect: 4 5
    put(Sized<3>.area);  // expect: 9
}
