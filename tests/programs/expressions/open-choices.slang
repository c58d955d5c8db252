// What the arguments or the scope leave open is an error.
namespace Metric { static const int unit = 1; }
namespace Imperial { static const int unit = 2; }
using namespace Metric;
using namespace Imperial;
struct Mark { int at; }
void exactly<let N : int, each T>(expand each T values) where countof(T) == N {}

float use<let N : int>(vector<float, N> values, Mark mark) {
    int chosen = Metric.unit;
    int either = unit; // error E39999
    exactly<2>(1, 2);
    exactly(1, 2); // error E39999
    let same = +mark; // error E39999
    return values.x; // error E30027
}

void scale(int by) {}
void scale(int by, int offset = 0) {}
struct Wide { __init(int first) {} __init(uint second) {} }
[SpecializationConstant] const float reach = 2.0; // error E38041

void more<T : __BuiltinArithmeticType>(T number, Mark mark, bool flag) {
    scale(1, 2);
    scale(1); // error E39999
    let masked = number & number; // error E39999
    let mixed = flag ? mark : 2; // error E30019
    let at = mark::at; // error E30100
    let wide = Wide(1.5); // error E30080
    int none[4 / 0]; // error E30002
    int some[int(reach)]; // error E39999
}
