// example: falloff(4)
[Differentiable] float falloff(float d)
{
    float squared = d * d;
    return 1 / squared;
}
