// Position-based dynamics of a rope of particles, which methods update in place.
// sum: 17981.4310
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kParticles = 12;

struct Particle
{
    float3 position;
    float3 previous;
    float inverseMass;
}

struct Rope
{
    Particle particles[kParticles];
    float restLength;

    float3 correction(int first)
    {
        float3 delta = particles[first + 1].position - particles[first].position;
        float distance = length(delta);
        return delta * (distance - restLength) / (distance * (particles[first].inverseMass + particles[first + 1].inverseMass));
    }

    [mutating]
    void relax()
    {
        for (int i = 0; i < kParticles - 1; i++)
        {
            float3 push = correction(i);
            particles[i].position += push * particles[i].inverseMass;
            particles[i + 1].position -= push * particles[i + 1].inverseMass;
        }
    }
}

Particle integrate(Particle particle, float3 force)
{
    float3 velocity = particle.position - particle.previous;
    particle.previous = particle.position;
    particle.position += 0.98 * velocity + force * particle.inverseMass;
    return particle;
}

Rope simulate(Rope start, float3 wind)
{
    Rope rope = start;
    for (int i = 0; i < kParticles; i++)
        rope.particles[i] = integrate(rope.particles[i], wind + float3(0.0, -0.002, 0.0));
    for (int pass = 0; pass < 2; pass++)
        rope.relax();
    return rope;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Rope rope;
    rope.restLength = 0.1;
    for (int i = 0; i < kParticles; i++)
    {
        float3 position = float3(0.1 * i, 0.02 * inputs[(id.x + i) % 1024], 0.0);
        rope.particles[i] = { position, position, i == 0 ? 0.0 : 1.0 };
    }
    int steps = int(inputs[1] * 10.0);
    for (int step = 0; step < steps; step++)
        rope = simulate(rope, float3(0.0, 0.0, 0.003 * inputs[(id.x * 5 + step) % 1024]));
    result[id.x] = length(rope.particles[kParticles - 1].position);
}
