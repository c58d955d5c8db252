// Where a written derivative may stand, and which generic parameters it must have.
typealias Pair = DifferentialPair<float>;
void freeBack(inout Pair x, float d) { x = diffPair(x.p, d); }

struct Plain {
    int n;
    [BackwardDerivative(takesThis)] float first(float x) { return x; } // error E31150
    static void takesThis(Plain self, inout Pair x, float d) { x = diffPair(x.p, d); }
    [BackwardDerivative(freeBack)] float second(float x) { return x; } // error E31154
    [BackwardDerivative(freeBack)] static float third(float x) { return x; } // error E31156
    [BackwardDerivative(withoutThis)] float fourth(float x) { return x; }
    static void withoutThis(inout Pair x, float d) { x = diffPair(x.p, d); }
};

T same<T : IFloat>(T x) { return x; }
[BackwardDerivativeOf(same)] void forFloat(inout Pair x, float d) { x = diffPair(x.p, d); } // error E31148
[BackwardDerivativeOf(same)] // error E31148
void forScalars<T : __BuiltinFloatingPointType>(inout DifferentialPair<T> x, T.Differential d) { x = diffPair(x.p, d); }
[BackwardDerivativeOf(same)]
void forAll<T : IFloat>(inout DifferentialPair<T> x, T.Differential d) { x = diffPair(x.p, d); }

interface IHeavy { property float mass { [Differentiable] get; } };
struct Stone : IHeavy { float mass; }; // error E38110
