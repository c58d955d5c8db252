// A function of a coordinate is a picture. Preview it in VS Code, or try:
//   slanglens render ripples.slang --function ripples --derivative radius -o ripples.png

// example: rings(float2(0.3, 0.4), 10) ~= 0.06329
[Differentiable]
float rings(float2 offset, float density)
{
    float distance = length(offset);
    return exp(-3 * distance) * cos(density * distance);
}

// example: ripples(float2(0.4, 0.5)) ~= float3(0.2457, 0.613, 0.8885)
[Differentiable]
float3 ripples(no_diff float2 uv,
               float radius = 0.16,
               float density = 48,
               float3 tint = float3(0.2, 0.6, 0.9))
{
    float2 left = uv - float2(0.5 - radius, 0.42);
    float2 right = uv - float2(0.5 + radius, 0.58);
    float height = rings(left, density) + rings(right, density);

    // A hard edge moves with the radius, and no derivative sees that.
    if (length(uv - 0.5) > 2.9 * radius)
        height *= 0.2;
    return tint * (0.6 + 0.7 * height) + 0.3 * height * height;
}
