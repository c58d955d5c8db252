struct Box<T, let N : int> { T items[N]; };
struct Row<let each N : int> where nonempty(N) {};
enum Order { Rows, Columns };
int load<let order : Order>() { return 0; }
void onlyInt<T>(T value) where T == int {}

int first<let each N : int>() { return __first(N); } // error E30412

void use<each T>(expand each T values, int count) {
    Box a; // error E30408
    Box<int> b; // error E30441
    Box<2, 2> c; // error E30060
    Box<int, count> d; // error E39999
    Row<> e; // error E30414
    load<0>(); // error E30019
    onlyInt(1.0); // error E30440
    onlyInt(each values); // error E30104
    expand onlyInt(count); // error E30105
}
