// `Ref<T>` works only as a result that names a variable.
static int total;
RWStructuredBuffer<int> cells;

Ref<int> sum() { return total + 1; } // error L6285
Ref<int> own(int copy) { return copy; } // error L6285
Ref<int> cell() { return cells[0]; } // warning L6286
Ref<int, Access.Read> look() { return total; }
void change() { look() = 1; } // error E30011
void take(Ref<int> place) {} // error L0001
