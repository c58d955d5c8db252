// No warning where both meanings of an operator give one value, and one where they do not.
void compound(inout int n, inout int16_t narrow, inout float f, inout half h, uint u) {
    n += u;
    n *= 2.0;
    n &= u;
    narrow /= 3;
    f /= u;
    h *= 0.5;
    narrow /= 70000; // warning L6210 E40016
}

bool compare<T : __BuiltinFloatingPointType, I : __BuiltinIntegerType>(vector<T, 3> a, vector<T, 3> b, vector<I, 3> i) {
    if (a < b) return all(a == b) || any(a != b);
    let each = select(a > T(0), a, b);
    if (any(i < i)) return true;
    let whole = select(a > b, a, b); // warning L6211
    let filled = select(a > vector<T, 3>(T(0)), a, b); // warning L6211
    return any(a == b); // warning L6211
}
