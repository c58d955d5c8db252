// Which extension applies, and which wins when several do.
interface ICount { int count(); }
interface ITwice { int twice(); }
interface IRank { int rank(); }
interface IFine : ICount {}
typealias IBoth = ICount & ITwice;

struct Plain : ICount { int count() { return 3; } }
struct Special : IFine { int count() { return 5; } }
struct Box<T> { T item; }

// This one depends on the one after it.
extension<T : ITwice> T : IRank { int rank() { return twice() + 1; } }
extension<T : ICount> T : ITwice { int twice() { return 2 * count(); } }
extension Special : ITwice { int twice() { return -7; } }
extension<T : ICount> Box<T> : ICount { int count() { return item.count() + 10; } }
extension<T : ICount> T { int level() { return 1; } }
extension<T : IFine> T { int level() { return 2; } }

int sum<T : IBoth>(T value) { return value.count() + value.twice(); }

RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void computeMain() {
    Plain plain = {};
    Special special = {};
    Box<Box<Plain>> boxed = {};
    result[0] = plain.rank();
    result[1] = sum(special);
    result[2] = sum(boxed);
    result[3] = plain.level() * 10 + special.level();
}
// expect: 7 -2 69 12
