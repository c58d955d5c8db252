// Compiles TinyEXR, which Debian has only as a shared library.
#define TINYEXR_IMPLEMENTATION
#include <tinyexr.h>
