// Right rules, in which `planted_faults.py` plants faults: gradients that go to buffers and tensors.

StructuredBuffer<float> knots;
RWStructuredBuffer<float> knotGradients;

// gradcheck: place in 0..6
[BackwardDerivative(curveBackward)]
float curve(float place)
{
    let cell = int(place);
    return lerp(knots[cell], knots[cell + 1], frac(place));
}

void curveBackward(inout DifferentialPair<float> place, float d)
{
    let cell = int(place.p);
    let t = frac(place.p);
    let low = knots[cell];
    let high = knots[cell + 1];
    knotGradients[cell] += (1.0 - t) * d;
    knotGradients[cell + 1] += t * d;
    place = diffPair(place.p, (high - low) * d);
}

struct Table
{
    StructuredBuffer<float2> rows;
    RWByteAddressBuffer rowAdjoints;

    [BackwardDerivative(radiusBackward)]
    float radius(uint row) { return length(rows[row]); }

    void radiusBackward(uint row, float d)
    {
        let unit = normalize(rows[row]);
        rowAdjoints.InterlockedAddF32(8 * row, unit.x * d);
        rowAdjoints.InterlockedAddF32(8 * row + 4, unit.y * d);
    }
}

[BackwardDerivative(neuronBackward)]
float neuron(TensorView<float> weights, TensorView<float> weightGradients, uint row, uint column, float input)
{
    return weights[row, column] * input * input;
}

void neuronBackward(TensorView<float> weights, TensorView<float> weightGradients, uint row, uint column,
                    inout DifferentialPair<float> input, float d)
{
    float before;
    weightGradients.InterlockedAdd(uint2(row, column), input.p * input.p * d, before);
    let weight = weights[row, column];
    input = diffPair(input.p, 2.0 * weight * input.p * d);
}

struct Filter
{
    float* taps;
    float* tapSlopes;

    [BackwardDerivative(applyBackward)]
    float apply(float3 window) { return taps[0] * window.x + taps[1] * window.y * window.y + taps[2] * sin(window.z); }

    void applyBackward(inout DifferentialPair<float3> window, float d)
    {
        let w = window.p;
        let own = float3(taps[0], taps[1], taps[2]);
        tapSlopes[0] += w.x * d;
        tapSlopes[1] += w.y * w.y * d;
        tapSlopes[2] += sin(w.z) * d;
        window = diffPair(w, own * float3(1.0, 2.0 * w.y, cos(w.z)) * d);
    }
}

RWStructuredBuffer<float> image;
StructuredBuffer<float> imageAdjoints;

[BackwardDerivative(exposeBackward)]
void expose(uint pixel, float light, float time) { image[pixel] = 1.0 - exp(-light * time); }

void exposeBackward(uint pixel, inout DifferentialPair<float> light, inout DifferentialPair<float> time)
{
    let adjoint = imageAdjoints[pixel];
    let share = exp(-light.p * time.p) * adjoint;
    let exposure = time.p;
    time = diffPair(time.p, light.p * share);
    light = diffPair(light.p, exposure * share);
}

struct Particle { float3 position; float mass; }
StructuredBuffer<Particle> particles;
RWStructuredBuffer<Particle> particleGrads;

[BackwardDerivative(potentialBackward)]
float potential(int index, float3 at)
{
    return particles[index].mass / distance(particles[index].position, at);
}

void potentialBackward(int index, inout DifferentialPair<float3> at, float d)
{
    let particle = particles[index];
    let away = at.p - particle.position;
    let r = length(away);
    let force = particle.mass * away * d / (r * r * r);
    particleGrads[index].position += force;
    particleGrads[index].mass += d / r;
    at = diffPair(at.p, -force);
}

float horner<let N : int>(float terms[N], float x)
{
    float sum = 0.0;
    for (int i = N - 1; i >= 0; i--) sum = sum * x + terms[i];
    return sum;
}

[BackwardDerivativeOf(horner)]
void hornerBackward<let N : int>(inout DifferentialPair<float[N]> terms, inout DifferentialPair<float> x, float d)
{
    float slopes[N];
    float power = 1.0;
    float lower = 0.0;
    float slope = 0.0;
    for (int i = 0; i < N; i++)
    {
        let term = terms.p[i];
        slopes[i] = power * d;
        slope += float(i) * term * lower;
        lower = power;
        power = power * x.p;
    }
    terms = diffPair(terms.p, slopes);
    x = diffPair(x.p, slope * d);
}
