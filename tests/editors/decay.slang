// example: decay(8, 0.5)
[Differentiable]
float decay(float amount, float rate)
{
    if (rate > 1)
        return amount;
    [MaxIters(3)]
    for (int step = 0; step < 3; step++)
        amount *= rate;
    return amount;
}
