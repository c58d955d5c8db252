// A global `static const` may use a specialization constant only in integer arithmetic.
[vk::constant_id(0)] const uint taps = 4;
[vk::constant_id(1)] const float radius = 1.5;
enum Filter { Box, Tent };

static const uint samples = taps > 2 ? taps * taps : 1;
static const bool isWide = taps > 8;
static const float weight = 1.0 / samples;
static let extent = float2(radius, taps);
static float diameter = 2 * radius;

static const float area = radius * radius; // error E31226
static const uint2 grid = uint2(taps, taps); // error E31226
static const uint least = max(taps, 1u); // error E31226
static const Filter filter = Filter(taps); // error E31226
