// Each level of a nested list is tried once, so depth costs little.
// expect: 24
RWStructuredBuffer<int> result;

struct Chain {
    int length;
    __init(int start) { length = start; }
    __init(Chain rest, int more) { length = rest.length + more; }
};

[numthreads(1, 1, 1)]
void computeMain() {
    Chain chain = {{{{{{{{{{{{{{{{{{{{{{{{{ 0 }
        ,1},1},1},1},1},1},1},1},1},1},1},1},1},1},1},1},1},1},1},1},1},1},1},1};
    result[0] = chain.length;
}
