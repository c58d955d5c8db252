// A lambda that would lose a derivative inside is not differentiable, so calling it with one is an error.
float plain(float x) { return x * x; }

[Differentiable]
float f(float x)
{
    let hidden = (float v) => plain(v);
    let stated = (float v) => v * no_diff plain(v);
    float sum = hidden(x); // error E41022
    return sum + stated(x); // warning L6206
}
