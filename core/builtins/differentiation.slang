// Differentiable types, and pairs of a value and its derivative.

/// A type whose values carry derivatives. The compiler writes any of its members that a struct leaves out.
interface IDifferentiable {
    /// The type of a derivative of this type.
    associatedtype Differential : IDifferentiable;
    /// The derivative that is zero.
    [Differentiable] static Differential dzero();
    /// The sum of two derivatives.
    [Differentiable] static Differential dadd(Differential a, Differential b);
}

/// A handle to memory whose derivatives are kept behind a second handle, passed beside it in both modes.
interface IDifferentiablePtrType {
    /// The type of the handle to the derivatives.
    associatedtype Differential : IDifferentiablePtrType;
}

/// A value and its derivative, as derivative functions take and return them.
struct DifferentialPair<T : IDifferentiable> : IDifferentiable {
    /// The primal value.
    [__readOnly] [DerivativeMember(Differential.p)] T p;
    /// The derivative.
    [__readOnly] [DerivativeMember(Differential.d)] T.Differential d;

    /// The type of a derivative of the pair.
    typealias Differential = DifferentialPair<T.Differential>;
    /// The type of `d`.
    typealias DifferentialElementType = T.Differential;

    /// Pairs a value with its derivative.
    [Differentiable] [__op(Construct)] __init(T primal, T.Differential differential);
    /// The primal value.
    property v : T { [Differentiable] get { return p; } }
    /// The primal value.
    [Differentiable] T getPrimal() { return p; }
    /// The derivative.
    [Differentiable] T.Differential getDifferential() { return d; }
    /// A pair of zeros.
    [Differentiable] static Differential dzero() { return Differential(T.dzero(), T.Differential.dzero()); }
    /// The sums of the primals and of the derivatives.
    [Differentiable] static Differential dadd(Differential a, Differential b) {
        return Differential(T.dadd(a.p, b.p), T.Differential.dadd(a.d, b.d));
    }
}

/// A handle and the handle to its derivatives.
struct DifferentialPtrPair<T : IDifferentiablePtrType> : IDifferentiablePtrType {
    /// The handle to the primal values.
    [__readOnly] [DerivativeMember(Differential.p)] T p;
    /// The handle to the derivatives.
    [__readOnly] [DerivativeMember(Differential.d)] T.Differential d;

    /// The type of a derivative of the pair.
    typealias Differential = DifferentialPtrPair<T.Differential>;
    /// The type of `d`.
    typealias DifferentialElementType = T.Differential;

    /// Pairs two handles.
    [Differentiable] [__op(Construct)] __init(T primal, T.Differential differential);
    /// The handle to the primal values.
    property v : T { [Differentiable] get { return p; } }
}

/// The derivative of a value that has none.
struct NullDifferential : IDifferentiable {
    float dummy;
    typealias Differential = NullDifferential;
}

/// Pairs a value with its derivative.
[Differentiable] [__op(Construct)] DifferentialPair<T> diffPair<T : IDifferentiable>(T primal, T.Differential diff);
/// Pairs a value with a derivative of zero.
[Differentiable] DifferentialPair<T> diffPair<T : IDifferentiable>(T primal) { return diffPair(primal, T.dzero()); }

/// Replaces the pair's primal value.
[Differentiable] void updatePrimal<T : IDifferentiable>(inout DifferentialPair<T> p, T newPrimal) {
    p = DifferentialPair<T>(newPrimal, p.d);
}
/// Replaces the pair's derivative.
[Differentiable] void updateDiff<T : IDifferentiable>(inout DifferentialPair<T> p, T.Differential newDiff) {
    p = DifferentialPair<T>(p.p, newDiff);
}
/// Replaces both parts of the pair.
[Differentiable] void updatePair<T : IDifferentiable>(inout DifferentialPair<T> p, T newPrimal,
    T.Differential newDiff) {
    p = DifferentialPair<T>(newPrimal, newDiff);
}

/// The same value, through which no derivative passes.
[Differentiable] [__op(Detach)] T detach<T : IDifferentiable>(T x);

/// Whether `[PreferRecompute]` may repeat a function's side effects.
enum SideEffectBehavior {
    /// Warn when the function has side effects.
    Warn,
    /// Repeat them without a warning.
    Allow,
}

extension<T : IDifferentiable, let N : int> Array<T, N> : IDifferentiable {
    /// An array of the elements' derivatives.
    typealias Differential = Array<T.Differential, N>;
    /// An array of zeros.
    [Differentiable] static Differential dzero() { return makeArrayFromElement<T.Differential, N>(T.dzero()); }
    /// The sums of the elements.
    [Differentiable] static Differential dadd(Differential a, Differential b) {
        Differential sum = a;
        [MaxIters(N)] for (int i = 0; i < N; i++) sum[i] = T.dadd(a[i], b[i]);
        return sum;
    }
}

extension<T : IDifferentiablePtrType, let N : int> Array<T, N> : IDifferentiablePtrType {
    /// An array of the handles to the derivatives.
    typealias Differential = Array<T.Differential, N>;
}

extension<T : IDifferentiable> Optional<T> : IDifferentiable {
    /// The derivative of the value; `none` counts as zero.
    typealias Differential = Optional<T.Differential>;
    /// Holds a zero.
    [Differentiable] static Differential dzero() { return T.dzero(); }
    /// The sum of the values that are there.
    [Differentiable] static Differential dadd(Differential a, Differential b) {
        if (!a.hasValue) return b;
        if (!b.hasValue) return a;
        return T.dadd(a.value, b.value);
    }
}

extension<T : IDifferentiablePtrType> Optional<T> : IDifferentiablePtrType {
    /// The handle to the derivatives, if there is one.
    typealias Differential = Optional<T.Differential>;
}

extension<each T : IDifferentiable> Tuple<expand each T> : IDifferentiable {
    /// A tuple of the elements' derivatives.
    typealias Differential = Tuple<expand (each T).Differential>;
    /// A tuple of zeros.
    [Differentiable] static Differential dzero() { return makeTuple(expand (each T).dzero()); }
    /// The sums of the elements.
    [Differentiable] static Differential dadd(Differential a, Differential b) {
        return makeTuple(expand (each T).dadd(each a, each b));
    }
}
