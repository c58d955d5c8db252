// Mistakes in directives.
#define TWO(a, b) a
#define TWO(a) a // warning E15400
#define SAME 1
#define SAME 1
#if UNSET // warning E15205
#else
#else // error E15002
#endif
#endif // error E15001
#if 1 / 0 // error E15202
#endif
#bogus // error E15101
#define BAD(x) #y // error E15407
TWO(1, 2) // error E15501
#language slang 1999 // error E15207
#include "absent.h" // error E15300
