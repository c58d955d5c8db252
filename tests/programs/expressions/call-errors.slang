interface IShape {}
struct Point {};
void draw<T : IShape>(T shape) {}
T make<T>() { return {}; }
void same<T>(T first, T second) {}
void write(out float value) { value = 0; }
void either(int first, float second) {}
void either(float first, int second) {}
[NoDiscard] int important() { return 1; }

void use(Point point, int whole, float real) {
    draw(point); // error E38029
    make(); // error E30439
    same(point, 1); // error E30442
    write(); // error E39999
    write(1.0); // error E30047
    write(whole); // error E30047
    either(1, 1); // error E39999
    important(); // error E30059
    real = real & 1; // error E39999
    whole = real; // warning E30081
}
