// A bound is held to the trips of each instance that is differentiated.
// check-targets: spirv

[Differentiable]
float counted<let N : int>(float x)
{
    [MaxIters(6)] for (int i = 0; i < N - 1; i++) x = sin(x); // error L4001
    return x;
}

[Differentiable]
float justEnough<let N : int>(float x)
{
    [MaxIters(6)] for (int i = N; i > 0; i -= 2) x = sin(x);
    return x;
}

struct Net<let Depth : int>
{
    [Differentiable]
    static float run(float x)
    {
        uint level = 1;
        [MaxIters(3)] while (level < Depth) { x = cos(x); level *= 2; } // error L4001
        return x;
    }
}

[Differentiable]
float mayLeave<let N : int>(float x)
{
    [MaxIters(2)] for (int i = 0; i < N; i++) { if (x > 1.0) break; x *= 2.0; }
    return x;
}

[Differentiable]
float unused<let N : int>(float x)
{
    [MaxIters(2)] for (int i = 0; i < N; i++) x = sin(x);
    return x;
}

[Differentiable]
float total(float x) { return counted<7>(x) + counted<8>(x) + justEnough<12>(x) + Net<16>.run(x) + mayLeave<9>(x); }
