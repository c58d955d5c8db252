// Reads that some path leaves unset, as far as slangc warns.
struct Span { float low, high; };
bool tryGet(int n, out float value) { value = n; return n > 0; }
float width(Span span) { return span.high - span.low; }

float sum(float x[4]) {
    float total;
    for (int i = 0; i < 4; i++) total += x[i]; // warning E41016
    return total;
}
float oneBranch(float x) {
    float y;
    if (x > 0) y = x;
    let copy = y;
    return 2 * copy; // warning E41035
}
float missingCase(int n, float x) {
    Span span;
    switch (n) { case 0: span = { 0, x }; break; case 1: span.low = x; break; }
    return width(span); // warning E41035
}

// A loop and the right side of `&&` are taken to run, and a value that nothing uses is no read.
float filled(int n, float x) { float y[4]; for (int i = 0; i < n; i++) y[i] = x; return y[0]; }
float guarded(int n) { float y; if (n < 9 && tryGet(n, y)) return y; return 0; }
float onlyLiterals(int n) { float y; if (n > 0) y = 1; return y; }
float unread() { float y; float z = 2 * y; return 0; }
void generic<T>(out T value) {} // warning E41018

struct Ball {
    float radius;
    float mass;
    int bounces = 0;
    __init(float r) { radius = r; } // warning E41020
    __init(float r, float m) {
        mass = m;
        if (r < 0) return; // warning E41020
        radius = r;
    }
    __init(int n) { radius = n; if (n > 0) mass = 1; }
};

static float neverSet;
static float setLater;
groupshared uint counts[4];
float readAll() { return neverSet + setLater + counts[0]; } // warning E41017
void writeSome() { setLater = 1; InterlockedAdd(counts[0], 1); }
