// What slangc refuses, or computes otherwise, has a warning. Look-alikes have none.
[Differentiable]
float refused(float x, float3 v)
{
    float sum = smoothstep(0.0, 1.0, x); // warning L6201
    sum += x - floor(x); // warning L6201
    sum += length(x); // warning L6201
    sum += (5.0 * x) % 2.0; // warning L6201
    return sum + fmod(3.0, x); // warning L6202
}

[Differentiable]
float accepted(float x, float3 v, no_diff float t)
{
    float sum = smoothstep(0.0, 1.0, t) + length(v) + fmod(x, 2.0);
    sum += x - no_diff floor(x);
    return sum * v[int(floor(x)) % 3];
}

[Differentiable]
float gradient(float x)
{
    var pair = diffPair(x);
    var v = diffPair(float3(1.0));
    bwd_diff(accepted)(pair, v, 0.5, 1.0); // warning L6201
    return pair.d;
}

[Differentiable] bool halve(inout float x) { x *= 0.5; return x > 1.0; }
[Differentiable] bool isLarge(float x) { return x > 1.0; }

[Differentiable]
float guarded(float x)
{
    if (x > 0.0 && isLarge(x))
        x += 1.0;
    if (x > 0.0 && halve(x)) // warning L6203
        x += 1.0;
    return x;
}
