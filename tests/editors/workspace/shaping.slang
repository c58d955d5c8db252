// Functions that keep a fitted parameter in its range.

/// A smooth `max(x, 0)`.
[Differentiable]
float softplus(float x)
{
    return log(1.0 + exp(x));
}
