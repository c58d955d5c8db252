// A fragment shader that marches rays through a scene of distances. Preview it in VS Code, or try:
//   slanglens render spheres.slang --time 1 -o spheres.png

uniform float time;

static const float blend = 0.35;
static const float softness = 10;
static const float3 ballColour = float3(0.9, 0.35, 0.15);
static const float3 skyColour = float3(0.45, 0.62, 0.9);
static const float3 sun = float3(0.57, 0.72, -0.39);
static const float far = 16;

struct Ray
{
    float3 origin;
    float3 direction;

    // example: Ray(float3(0, 1, 0), float3(0, 0, 1)).at(2) ~= float3(0, 1, 2)
    float3 at(float distance) { return origin + distance * direction; }
}

// example: smoothMin(0.3, 0.4) ~= 0.2554
float smoothMin(float a, float b)
{
    float share = saturate(0.5 + 0.5 * (b - a) / blend);
    return lerp(b, a, share) - blend * share * (1 - share);
}

// example: balls(float3(0, 2, 0)) ~= 0.3444 where time = 1
float balls(float3 point)
{
    float large = length(point - float3(0, 0.7, 0)) - 0.7;
    float left = length(point - float3(cos(time), 0.45, sin(time))) - 0.4;
    float top = length(point - float3(-0.5, 1.4 + 0.2 * sin(2 * time), 0)) - 0.3;
    return smoothMin(smoothMin(large, left), top);
}

// example: scene(float3(3, 0.5, 3)) ~= 0.5
float scene(float3 point) { return min(balls(point), point.y); }

// example: march(Ray(float3(0, 1.5, -4), normalize(float3(0, -0.2, 1)))) ~= 3.379
float march(Ray ray)
{
    float travelled = 0;
    for (int step = 0; step < 64 && travelled < far; step++)
    {
        float clear = scene(ray.at(travelled));
        if (clear < 0.002 * travelled)
            break;
        travelled += clear;
    }
    return travelled;
}

// example: normalAt(float3(0, 0.7, -0.7)) ~= float3(0, 0, -1) within 0.001
float3 normalAt(float3 point)
{
    float2 nudge = float2(0.001, 0);
    float3 slopes = float3(scene(point + nudge.xyy), scene(point + nudge.yxy), scene(point + nudge.yyx));
    return normalize(slopes - scene(point));
}

// example: sunlight(float3(1, 0, -1)) ~= 1
float sunlight(float3 point)
{
    Ray ray = { point, sun };
    float light = 1;
    float travelled = 0.03;
    for (int step = 0; step < 24 && travelled < 4; step++)
    {
        float clear = balls(ray.at(travelled));
        light = min(light, softness * clear / travelled);
        travelled += clamp(clear, 0.04, 0.5);
    }
    return saturate(light);
}

// example: floorColour(float2(0.5, 0.5)) ~= float3(0.55, 0.55, 0.55)
float3 floorColour(float2 place)
{
    float2 wave = sin(3.14159 * place);
    return lerp(0.3, 0.55, smoothstep(-0.03, 0.03, wave.x * wave.y));
}

// example: shade(Ray(float3(0, 1.5, -4), normalize(float3(0, -0.2, 1)))) ~= float3(0.5701, 0.2387, 0.115)
float3 shade(Ray ray)
{
    float3 sky = lerp(float3(0.85), skyColour, saturate(3 * ray.direction.y + 0.2));
    float distance = march(ray);
    if (distance >= far)
        return sky;
    float3 point = ray.at(distance);
    float3 normal = normalAt(point);
    float3 albedo = balls(point) < point.y ? ballColour : floorColour(point.xz);
    float direct = saturate(dot(normal, sun)) * sunlight(point);
    float gleam = pow(saturate(dot(normal, normalize(sun - ray.direction))), 48);
    float3 lit = albedo * (direct + 0.35 * skyColour * (0.6 + 0.4 * normal.y)) + 0.5 * gleam * direct;
    return lerp(lit, sky, smoothstep(3, far - 4, distance));
}

// example: fragmentMain(float2(0.5, 0.5)) ~= float4(0.822, 0.5345, 0.3746, 1) where time = 1
[shader("fragment")]
float4 fragmentMain(float2 uv : TEXCOORD) : SV_Target
{
    float2 screen = float2(uv.x - 0.5, 0.5 - uv.y);
    Ray ray = { float3(0, 1.5, -4), normalize(float3(screen.x, screen.y - 0.18, 1.1)) };
    return float4(sqrt(shade(ray)), 1);
}
