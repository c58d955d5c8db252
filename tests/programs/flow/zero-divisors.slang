// An integer divided by a zero that the function states, unless a constant condition guards it.
#define COUNT 0
static const int nothing = 0;

int written(int n) { return n / 0; } // error E30002
int fromMacro(int n) { return n % COUNT; } // error E30002
int fromLocal(int n) {
    const int zero = 0;
    return n > 1 ? n / zero : 1; // error E30002
}

int guarded(int n) { return COUNT > 0 ? n / COUNT : 0; }
int returned(int n) {
    if (COUNT == 0) return 0;
    return n / COUNT;
}
int fromGlobal(int n) { return n / nothing; }
float real(float x) { return x / COUNT; }
