// Uninitialized reads, missing returns and unreachable code.
void fill(out int x) { x = 1; }

int reads(bool c) {
    int never, sometimes, filled;
    float2 part;
    if (c) sometimes = 1;
    fill(filled);
    part.x = 1;
    return never + sometimes + filled + int(part.x); // warning E41016
}

void outputs(bool c, out int x, out int y) {
    y = y + 1; // warning E41015
    if (c) return; // warning E41018
    x = 1;
}

int falls(bool c) { // warning E41010
    if (c) return 1;
}

int spins() { while (true) {} }

int chooses(int x) {
    switch (x) {
    case 0: return 1; break;
    default: return 2;
    }
}

int leaves() {
    return 1;
    leaves(); // warning E41000
}

#pragma warning(push)
#pragma warning(disable: 41010)
int quiet() {}
#pragma warning(pop)
int loud() {} // warning E41010
