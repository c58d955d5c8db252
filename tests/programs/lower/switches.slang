// Cases fall through, also into and out of `default`, and share their locals.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

int trace(int selector) {
    int path = 0;
    switch (selector) {
    case 0: path = path * 10 + 1;
    default: path = path * 10 + 2;
    case 1: path = path * 10 + 3; break;
    case 2: if (selector == 2) { path = 4; } 
    case 3: case 4: return path * 10 + 5;
    }
    return path;
}

int sharedLocal(int selector) {
    switch (selector) {
    case 0: int kept = 7;
    case 1: kept = selector + 8; return kept;
    }
    return -1;
}

[numthreads(1, 1, 1)]
void computeMain() {
    for (int i = 0; i < 6; i++) put(trace(i));  // expect: 123 3 45 5 5 23
    for (int i = 0; i < 3; i++) put(sharedLocal(i));  // expect: 8 9 -1
    switch (2) { case 1: put(1); case 2: put(2); case 3: put(3); break; default: put(4); }  // expect: 2 3
}
