enum Failure { Broken };
int risky() throws Failure { throw Failure.Broken; }

int use(int value, float real) {
    if (value == 1) break; // error E30003
    if (value == 2) continue; // error E30004
    if (value == 3) throw Failure.Broken; // error E30115
    value = try risky(); // error E30093
    for (;;) {
        defer { break; } // error E30108
        break;
    }
    switch (real) { default: break; } // error E30607
    switch (value) {
    case 1:
    case 1: break; // error E30605
    }
    return; // error E30006
}
