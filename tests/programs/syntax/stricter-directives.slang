#language slang 202b
// What a C preprocessor takes and slangc's does not.
module directives;
#define SAME(x) x
#define FIRST(x, ...) 1
static const int chosen = SAME(
#if 1 // error E15103
    1
#endif // error E15103
);
static const int empty = FIRST() 1; // error E15501
#if SAME // error E15103
#endif
#if 0 && 1 / 0 // error E15202
#endif
#if +1 // error E15201
#endif
#define HASH # // error E15407
#if 0
#if 1
#else
#else // error E15002
#endif extra // error E15103
#endif
[mutating] import core; // error E31002
extern const bool linked; // error E31223
