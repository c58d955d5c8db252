// Runs C++ output, which the compiler's command line includes, with its parameters laid out by hand.
#include <stdio.h>

int main() {
    int numbers[2][8] = {{1, 2, 3, 4, 5, 6, 7, 8}, {10, 0, 0, 0, 0, 0, 0, 90}};
    float bytes[7] = {};
    struct Span {
        void* data;
        size_t count;
    };
    Span inputs[] = {{numbers[0], 8}, {numbers[1], 8}};
    float rows[] = {1, 2, 3, 4, 5, 6};
    Span globals[] = {{inputs, 2}, {bytes, sizeof bytes}, {rows, 0}};
    float columns[] = {1, 4, 2, 5, 3, 6};
    ComputeVaryingInput groups{{0, 0, 0}, {2, 1, 1}};
    sum(&groups, columns, globals);
    const float wanted[] = {0, 37, 74, 111, 404, 505, 606};
    for (int at = 0; at < 7; ++at) {
        if (bytes[at] != wanted[at]) return printf("error: word %d is %g, wanted %g\n", at, bytes[at], wanted[at]);
    }
}
