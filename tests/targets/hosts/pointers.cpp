// Gives `pointers.slang` a node to walk through.
#include <stdio.h>

int main() {
    int node[] = {1, 2, 10, 20, 30, 0x70028};
    int* table = node;
    int result[5] = {};
    void* uniforms[] = {&table, node, result};
    ComputeVaryingInput groups{{0, 0, 0}, {1, 1, 1}};
    follow(&groups, uniforms, nullptr);
    const int wanted[] = {2, 40, 30, 12, 1};
    for (int at = 0; at < 5; ++at) {
        if (result[at] != wanted[at]) return printf("error: word %d is %d, wanted %d\n", at, result[at], wanted[at]);
    }
}
