// expect: 1111 1110 1000 1100 1110
RWStructuredBuffer<int> result;

int walk(int selector) {
    int sum = 0;
    switch (selector) {
    case 0: sum += 1;
    default: sum += 10;
    case 3: sum += 100;
    case 2: sum += 1000;
    }
    return sum;
}

[numthreads(5, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID) { result[id.x] = walk(int(id.x)); }
