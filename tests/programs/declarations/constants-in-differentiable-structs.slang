struct Scaled : IDifferentiable
{
    static const float scale = 2; // error E30011
    static float offset = 1; // warning L6263
    float value;
}

struct Marked : IDifferentiable
{
    static const no_diff float scale = 2;
    float value;
}

// This one gets a `Differential` of its own.
struct Indexed : IDifferentiable
{
    static const float scale = 2;
    float value;
    int index;
}
