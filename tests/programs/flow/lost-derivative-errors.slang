// Calls and stores that end a derivative, and their look-alikes.
RWStructuredBuffer<float> output;
static float total;

float plain(float x) { return x; }
[ForwardDifferentiable] float forwardOnly(float x) { return x; }
[Differentiable] void scale(inout float x) { x *= 2; }

struct Plain { float value; }
struct Mixed : IDifferentiable {
    float kept;
    no_diff float dropped;
    float unmarked() { return kept; }
}

[Differentiable]
float calls(float x, Mixed m) {
    float sum = plain(x); // error E41022
    sum += forwardOnly(x); // error E41022
    sum += m.unmarked(); // error E41022
    sum += plain(1.0) + no_diff plain(plain(x));
    float test = plain(x);
    if (test > 0) test = x;
    else test = 0;
    return sum + test;
}

[Differentiable]
float laterTrip(float x) {
    float carried = 0, result = 0;
    for (int i = 0; i < 2; i++) {
        result = carried;
        carried = plain(x); // error E41022
    }
    return result;
}

[Differentiable]
void stores(float x, no_diff out float y) {
    Plain p = {};
    Mixed m = {};
    output[0] = x; // error E41031
    total += x; // error E41031
    p.value = x; // error E41031
    m.dropped = x; // error E41031
    y = x; // error E41031
    scale(p.value); // error E41025
    m.kept = x;
    output[1] = detach(x);
    output[2] = m.dropped;
}
