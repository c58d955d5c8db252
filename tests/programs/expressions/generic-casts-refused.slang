// Casts that the constraint of a generic number does not give.
void casts<F : __BuiltinFloatingPointType, I : __BuiltinIntegerType, A : __BuiltinArithmeticType>(F f, I i, A a) {
    float x = float(f); // error E30080
    x = f.toFloat();
    int n = int(i); // error E30019
    n = i.toInt();
    x = (float)a; // error E30019
    i = I(x); // error E39999
    i = I(n);
    let floats = vector<F, 2>(vector<I, 2>(i));
    let numbers = vector<A, 2>(float2(x)); // error E30019
}
