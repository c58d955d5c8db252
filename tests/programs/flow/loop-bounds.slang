// Which loops in a differentiable function need a bound.
static const int steps = 4;

[Differentiable]
float f(float x, int n) {
    for (int i = 0; i < steps; i++) x *= x;
    for (uint i = 8; 2 <= i; i -= 2) x *= x;
    do { x *= x; } while (false);
    [MaxIters(8)] while (x < n) x *= x;
    [ForceUnroll] for (int i = 1; i < 8; i *= 2) x *= x;
    for (int i = 0; i < n; i++) x *= x; // error E30510
    for (int i = 0; i < 4; i++) i += int(x); // error E30510
    for (int i = 0; i < 4; i--) x *= x; // error E30510
    [loop]
    while (x < n) x *= x; // error E30510
    return x;
}

float notDifferentiable(float x) {
    while (x < 2) x *= x;
    return x;
}
