// Loops with few inputs, whose primal sweep carries a Jacobian. An infinity or a NaN that the function hides must stay
// out of it, and `inout`, `out` and a variable index must work as they do with a tape.
// input: table=1,0,2,200
// expect: 12 1 12 0 4 0.25 32 0 1 24 12 8 80
StructuredBuffer<float> table;
RWStructuredBuffer<float> result;

// The last sigmoid overflows inside, and is flat. The others are at their middle.
[Differentiable]
float gates(float x)
{
    float product = 1.0;
    [MaxIters(4)]
    for (int i = 0; i < 4; i++)
    {
        float sigmoid = 1.0 / (1.0 + exp(max(table[i] - 100.0, 0.0) - 4.0 * x));
        product *= 1.0 + 2.0 * sigmoid * (1.0 - sigmoid) + sigmoid;
    }
    return product;
}

// The second quotient is infinite, and is not chosen.
[Differentiable]
float least(float x)
{
    float product = 1.0;
    [MaxIters(3)]
    for (int i = 0; i < 3; i++)
        product *= min(x / table[i], 1.0 + table[i] * table[i]);
    return product;
}

// One output is a NaN, and nobody wants it.
[Differentiable]
float2 halves(float x, float y)
{
    float2 both = float2(1.0, 1.0);
    [MaxIters(3)]
    for (int i = 0; i < 3; i++)
        both *= float2(x * table[0], log(-x * y));
    return both;
}

// The clamp ends the derivative before it meets the infinite slope of `acos`.
[Differentiable]
float angles(float x)
{
    float product = 1.0;
    [MaxIters(2)]
    for (int i = 0; i < 2; i++)
        product *= x + acos(clamp(x * table[0], -1.0, 1.0));
    return product;
}

// An infinite component turns the vector away from the other.
[Differentiable]
float turned(float x)
{
    float product = x;
    [MaxIters(4)]
    for (int i = 0; i < 4; i++)
        product *= x + table[1] * normalize(float2(x, exp(x * table[3]))).x;
    return product;
}

[Differentiable]
void grow(inout float size, out float before, float rate)
{
    before = 0.0;
    [MaxIters(8)]
    for (int i = 0; i < 8; i++)
    {
        before = size;
        size *= rate * table[0];
        if (size > 3.0)
            return;
    }
}

[Differentiable]
float rotate(float3 v)
{
    [MaxIters(2)]
    for (int i = 0; i < 2; i++)
        v[int(table[i])] *= exp(table[1]) * v[int(table[i + 1])];
    return v.x * v.y;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(0.0);
    bwd_diff(gates)(x, 1.0);
    result[0] = x.d;
    x = diffPair(1.0);
    bwd_diff(least)(x, 1.0);
    result[1] = x.d;

    x = diffPair(2.0);
    var y = diffPair(0.0);
    bwd_diff(halves)(x, y, float2(1.0, 0.0));
    result[2] = x.d;
    result[3] = y.d;
    bwd_diff(angles)(x, 1.0);
    result[4] = x.d;

    // It ends with size * rate^2, and size * rate before that.
    var size = diffPair(1.0, 0.0625);
    var rate = diffPair(2.0);
    bwd_diff(grow)(size, 0.0, rate);
    result[5] = size.d;
    size = diffPair(1.0, 0.0);
    bwd_diff(grow)(size, 16.0, rate);
    result[6] = size.d;
    result[7] = rate.d - 16.0;
    result[8] = size.p;

    // It gives x^2 * y * z.
    var v = diffPair(float3(2.0, 3.0, 2.0));
    bwd_diff(rotate)(v, 1.0);
    result[9] = v.d.x;
    result[10] = v.d.z;
    result[11] = v.d.y;
    bwd_diff(turned)(x, 1.0);
    result[12] = x.d;
}
