// As a number, an address counts bytes.
// targets: none
RWStructuredBuffer<float> result;
struct Particle { uint8_t kind; float3 position; double mass; }
RWStructuredBuffer<Particle> particles;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    Particle* madeUp = (Particle*)(uint64_t(result[0]) + (1ull << 32));
    result[0] = uint64_t(madeUp + 2) - uint64_t(madeUp); // expect: 48
    result[1] = uint64_t(&madeUp.position.y) - uint64_t(madeUp); // expect: 8

    particles[1].mass = 6;
    let first = uint64_t(&particles[0]);
    let mass = uint64_t(__getAddress(particles[1].mass));
    result[2] = mass - first; // expect: 80
    result[3] = float(*(double*)(first + 80)); // expect: 6
}
