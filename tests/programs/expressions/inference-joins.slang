// A generic parameter takes the widest of its arguments' types, also of those inside a type that does not convert.
struct Box<T> { T value; }
void put<T>(Box<T> box, T value) {}
void change<T>(inout Box<T> box, T value) {}
void first<T>(T all[2], T value) {}
void point<T>(T* place, T value) {}
void apply<T>(functype(T) -> T function, T value) {}
int same(int value) { return value; }

void use(Box<int> ints, Box<half> halves, Box<uint> sizes, int pair[2], int* place, float real) {
    put(halves, 1);
    put(sizes, 1);
    change(ints, real);
    put(ints, real); // error E30019
    put(ints, 1u); // error E30019
    put(halves, 1.0); // error E30019
    first(pair, real); // error E30019
    point(place, real); // error E30019
    apply(same, real); // error E30019
}
