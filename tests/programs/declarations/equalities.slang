// A `where` equality on a struct or an extension holds in all its members, and leaves the type one type.
// expect: 5 0 16 -1 9 12
interface ISource { associatedtype Item; Item next(); }
struct Five : ISource { typealias Item = int; int next() { return 5; } }

struct Wrap<T> { T inner; }
extension<T : ISource> Wrap<T> where T.Item == int {
    int lead<U : ISource>(U other) where U.Item == int { return inner.next() - other.next(); }
    int chain<U : ISource>(U other) where U.Item == T.Item { return other.next() + lead(other); }
    static int alone(T source) { Wrap<T> wrap = { source }; return wrap.lead(source); }
}

struct Counted<T : ISource> where T.Item == int {
    T source;
    struct Cursor { T at; }
    Counted<T> copy() { return this; }
    int total<U : ISource>(Counted<U> other) where U.Item == int {
        Counted<T>.Cursor cursor = { source };
        return peek(copy()) + peek(other) + cursor.at.next() + 1;
    }
}
int peek<T : ISource>(Counted<T> counted) where T.Item == int { return counted.source.next(); }
extension<T : ISource> Counted<T> : ISource where T.Item == int {
    typealias Item = int;
    int next() { return peek(this) + 1; }
}

struct Level<T : __BuiltinFloatingPointType> where T.Differential == T {
    T height;
    T energy() { return squared(this); }
}
T squared<T : __BuiltinFloatingPointType>(Level<T> level) where T.Differential == T { return level.height * level.height; }

// The bound of `A` needs the equality on `T`, and the constraint after it needs that bound.
interface IAddress<T> : IDifferentiablePtrType where T : __BuiltinFloatingPointType where T.Differential == T {}
interface ILayer<T> where T : __BuiltinFloatingPointType where T.Differential == T {
    void load<A>(A weights) where A : IAddress<T> where A.Differential : IAddress<T>;
}
void store<T, A>(A weights) where T : __BuiltinFloatingPointType where T.Differential == T
    where A : IAddress<T> where A.Differential : IAddress<T> {}

struct Maybe<T> where optional T == int {
    T value;
    int kind() { return kindOf(this); }
}
int kindOf<T>(Maybe<T> maybe) where optional T == int { return T is int ? 1 : 2; }

RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    Five five;
    Wrap<Five> wrap = { five };
    Counted<Five> counted = { five };
    Level<float> level = { 3 };
    Maybe<int> whole = { 1 };
    Maybe<float> real = { 1 };
    result[0] = wrap.chain(five);
    result[1] = Wrap<Five>.alone(five);
    result[2] = counted.total(counted);
    result[3] = wrap.lead(counted);
    result[4] = level.energy();
    result[5] = 10 * whole.kind() + real.kind();
}
