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
    exactly(1, 2); // error E30439
    let same = +mark; // error E39999
    return values.x; // error E30027
}
