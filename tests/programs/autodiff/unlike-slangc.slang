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
    float sum = no_diff smoothstep(0.0, 1.0, t) + length(v) + fmod(x, 2.0);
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

[Differentiable]
float powers(float x, float y, float3 v)
{
    let error = x - y;
    float sum = pow(error, 2.0); // warning L6204
    sum += pow(sin(x), 3); // warning L6204
    sum += pow(1.0 - x, 5.0) + pow(abs(error), 2.0) + pow(error, 2.2);
    sum += mul(v, v); // warning L6201
    return sum + float4(float2x2(x, y, x, y)).z; // warning L6201
}

[Differentiable]
float control(float x, int mode)
{
    switch (mode)
    {
    case 0:
    case 1:
        x *= x;
    case 2: // warning L6201
        if (x > 1.0)
            return x;
        else
            break;
    default:
        x = sin(x);
    }
    [MaxIters(9)] for (;;) // warning L6201
    {
        x *= 2.0;
        if (x > 9.0)
            return x;
    }
}

enum Fault { Negative }

[Differentiable]
float root(float x) throws Fault // warning L6201
{
    if (x < 0.0)
        throw Fault.Negative;
    return sqrt(x);
}

interface IBody : IDifferentiable
{
    property float mass { [Differentiable] get; }
    [Differentiable] float drag(float speed);
}

struct Ball : IBody
{
    float size;
    property float mass { [Differentiable] get { return size * size; } }
    property float radius { [Differentiable] ref { return size; } }
    [Differentiable] float drag(float speed) { return size * speed; }
}

[Differentiable]
float members(Ball ball, float x)
{
    IBody body = ball;
    for (int i = 0; i < 2; i++)
        body = Ball(body.drag(x)); // warning L6201
    var both = makeTuple(x, ball.mass);
    both._1_0 = both; // warning L6201
    x *= ball.radius; // warning L6201
    return both._0 * x * body.mass; // warning L6201
}

[Differentiable] float twice<F : IDifferentiableFunc<float, float>>(F g, float x) { return g(g(x)); }
[Differentiable] float once(IFunc<float, float> g, float x) { return no_diff g(x); }

[Differentiable]
float lambdas(float x)
{
    let scale = (float v) => v * x;
    float sum = scale(x); // warning L6206
    sum += twice(scale, x); // warning L6206
    return sum + x * no_diff scale(x) + once(scale, x);
}

RWStructuredBuffer<float> gradients;
static int calls;

void count() { calls++; }
[Differentiable] float counted(float x) { count(); return x * x; }
[BackwardDerivative(accumulate)] float weight(int i) { return gradients[i + 8]; }
void accumulate(int i, float d) { gradients[i] += d; }
[Differentiable] float weighted(float x) { return weight(0) * x; }

void callers()
{
    var x = diffPair(1.0);
    bwd_diff(counted)(x, 1.0); // warning L6205
    x = fwd_diff(counted)(x);
    bwd_diff(weighted)(x, 1.0);
    x = fwd_diff(weighted)(x); // warning L4009
}
