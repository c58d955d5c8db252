// What `textures.slang` gives when `center` is in the texel (1, 2), and `canvas` has 42 in the second half of (3, 0).
#include <stdio.h>

static int faults = 0;

static void expect(const char* what, int at, float value, float wanted) {
    if (value != wanted) faults += printf("error: %s[%d] is %g, wanted %g\n", what, at, value, wanted);
}

static void expectResults(const float* result) {
    const float wanted[] = {121, 13, 32, 223, 32, 122, 123, 113, 112, 11, 12, 21, 0, 44, 42};
    for (int at = 0; at < 15; ++at) expect("result", at, result[at], wanted[at]);
}
