// Operators that slangc does not have.
enum Flag { None, Fast }
struct Money {
    int cents;
    Money operator+(Money other) { return other; }
}
Money operator*(Money m, int factor) { return m; }
interface IShape { }

void known(Money m, int* p, int n, uint u, float f, bool b, Flag flag, float3x3 grid, IShape s, IShape t) {
    m = m * 2;
    m *= 2; // error E30019
    m = m + m; // error E39999
    p++;
    p += 2; // error E39999
    p = 2 + p; // error E39999
    flag |= Flag.Fast;
    n |= Flag.Fast; // error E30047
    n = 1 << Flag.Fast; // error E39999
    n = +flag; // error E39999
    f |= 1; // error E30019
    b++; // error E39999
    n += int3(1); // error E30047
    grid = u; // error E30019
    f = flag; // error E30019
    f = sqrt(flag); // error E39999
    u = b ? Flag.Fast : 0; // error E30019
    p = b ? p : nullptr; // error E39999
    s = b ? s : t; // error E39999
}

void generic<F : IFloat, I : IInteger, A : __BuiltinArithmeticType, B : __BuiltinIntegerType>(F f, I i, A a, B b) {
    f = f + f;
    f += f; // error E39999
    i &= i;
    i++; // error E39999
    i = i << 1; // error E39999
    a = a % a;
    a %= a; // error E39999
    a = a + 1; // error E39999
    b >>= 1;
    if (b) { } // error E30019
    let masked = vector<B, 2>(b) & b; // error E39999
}

void wrapped(Optional<float> x, Tuple<float, float> pair, bool c) {
    x = 1.0;
    x = 1; // error E30019
    x = c ? x : none; // error E39999
    pair = makeTuple(1, 2); // error E30019
}

interface IMaker { associatedtype Made; Made make(); void use(Made made); }
T made<T : IDefaultInitializable>() { return T(); }

void conformances<T : __BuiltinFloatingPointType>(IMaker maker, T x, Texture2D<T> plain) {
    let held = maker;
    held.use(held.make());
    maker.use(maker.make()); // error E30019
    made<float>(); // error E38029
    let pair = x.xx; // error E30027
    Texture2D<vector<T, 2>> texture; // error E38029
}
