module _hidden_rules;

[BackwardDerivative(back)]
public float kept(float x) { return x; }
void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 2 * d); }

[Differentiable]
public float plain(float x) { return x; }
[Differentiable]
public float throughPlain(float x) { return plain(x); }

public float common(float x) { return x; }
[BackwardDerivativeOf(common)]
public void commonBack(inout DifferentialPair<float> x, float d) {}

public struct Sample : IDifferentiable
{
    float weight;
    public float value;
    no_diff int index;
}

public struct Counter
{
    int count;
    int step = 2;
}

public T abs<T : __BuiltinFloatingPointType>(T x) { return x; }
public T max<T : IComparable>(T a, T b) { return a; }
