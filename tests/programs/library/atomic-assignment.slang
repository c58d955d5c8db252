// Assigning to an `Atomic` stores a number, and another `Atomic` is not one.
RWStructuredBuffer<Atomic<int>> counters;
void copy() {
    counters[0] = counters[1].load();
    counters[0] = counters[1]; // error E30019
}
