// slangc's numbers for what cannot be inferred, and conversions that it does not look for.
interface IShape { }
struct Row<each T> { };
struct Counter { int count; };
Counter operator++(inout Counter counter) { return counter; }
extension int { __implicit_conversion(100) __init<T>(T value) { this = 0; } }

void free<T>(int count) { }
void bound<T : IShape>(int count) { }
void followed<T, U = T>() { }
void paired<each T>(expand each T values, Row<T> row) { }

void infer<T>(T opaque, IShape shape, Counter counter, int pair[2]) {
    free(1); // error E30439
    bound(1); // error E39999
    followed(); // error E39999
    paired(1, 2, Row<int>()); // error E30438
    printf(); // error E39999
    counter++; // error E39999
    int number = opaque; // error E30019
    let address = &shape; // error E30019
    int copy[] = pair; // error E30019
}

void misuse<T : __BuiltinIntegerType, let each N : int>(T choice) {
    Row row; // error E30408
    float values[N]; // error E30019
    switch (choice) { default: break; } // error E30607
    let writes = (out int x) => { x = 1; }; // error E38105
    int size = sizeof; // error E20001
    do { } catch (int) { } // error E30621
    spirv_asm { OpLabel %twice; OpLabel %twice; }; // error E29113
}
