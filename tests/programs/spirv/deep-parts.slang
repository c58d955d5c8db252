// A part far inside a local is passed by copy, and what the callees write still arrives.
// expect: 12 7 78
RWStructuredBuffer<int> result;

interface ILevel { [mutating] void visit(int depth); int sum(); }

struct Leaf : ILevel {
    int depth;
    int kept;
    [mutating] void visit(int at) { depth = at; result[0] = at; result[1] = kept; }
    int sum() { return depth; }
}

struct Level<Inner : ILevel> : ILevel {
    int depth;
    Inner inner;
    [mutating] void visit(int at) { depth = at; inner.visit(at + 1); }
    int sum() { return depth + inner.sum(); }
}

typealias Four<T : ILevel> = Level<Level<Level<Level<T>>>>;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    Four<Four<Four<Leaf>>> levels = {};
    levels.inner.inner.inner.inner.inner.inner.inner.inner.inner.inner.inner.inner.kept = 7;
    levels.visit(0);
    result[2] = levels.sum();
}
