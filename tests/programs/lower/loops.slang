// Loops and their exits, with what is deferred on the way out.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

int deferred(int stop) {
    defer put(9);
    for (int i = 0; i < 3; i++) {
        defer put(i);
        if (i == 0) continue;
        if (i == stop) return 50;
    }
    return 60;
}

[numthreads(1, 1, 1)]
void computeMain() {
    int n = 0;
    do { n++; if (n < 3) continue; put(n); } while (n < 4);  // expect: 3 4
    do { if (n == 4) break; put(-1); } while (false);
    outer: for (int a = 0; a < 4; a++) {
        for (int b = 0; b < 4; b++) {
            if (a * b == 6) { put(a * 10 + b); break outer; }  // expect: 23
        }
    }
    put(deferred(1));  // expect: 0 1 9 50
    put(deferred(5));  // expect: 0 1 2 9 60
}
