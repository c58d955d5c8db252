"""Derivatives of a polynomial whose value passes through other features on its way."""
from .generator import STATEMENTS, Generator, rule

D = "[Differentiable]"
INNERMOST = ["return x + 1;", "return 2 * x;", "return x * x;"]
# Each is the declarations and the body of a function of `x`. `@` makes a name its own; `F` and `G` are inner functions.
LAYERS = [
    ("", "return F(x) * G(x);"),
    ("", "return F(x) - 2 * G(x + 1);"),
    ("", "return x > float(input[6]) ? F(x) : G(x);"),
    ("", "float v[2] = { F(x), G(x) }; v[input[1]] += x; return v[0] + 2 * v[input[1]];"),
    ("", "float3 v = float3(x, F(x), 1); v.zx = v.xy; return v.x + 2 * v.z + v.y;"),
    ("", "float2x2 m = { x, 1, F(x), 2 }; m[input[3]] = m[1]; return mul(m, float2(1, x)).x;"),
    ("", "let t = makeTuple(F(x), x); return t._0 + 2 * t._1;"),
    ("", "Optional<float> v = none; if (x > 1) v = F(x); if (v.hasValue) return v.value; return x;"),
    ("", "float sum = 0; [MaxIters(3)] for (uint i = 0; i < input[6]; i++) { sum += F(x); x += 1; } return sum;"),
    ("", "float sum = x; [ForceUnroll] for (int i = 0; i < 3; i++) { if (i == input[1]) continue; sum += F(x); } "
         "return sum;"),
    ("", "switch (input[1]) { case 0: return x; case 1: x = F(x); break; default: x = 1; } return x;"),
    ("", "float y = x; { defer y *= 2; y = F(y); } return y;"),
    ("", "float y = x; y += F(y++); return y;"),
    ("", "return detach(F(x)) + G(x);"),
    ("", "double y = F(x); return float(y * 2);"),
    (f"{D} void step@(inout float a, out float b) {{ b = F(a); a += b; }}", "float y; step@(x, y); return x + y;"),
    (f"{D} T twice@<T : IFloat>(T v) {{ return v + v; }}", "return twice@(F(x));"),
    ("struct S@ : IDifferentiable { float a; no_diff float b = 2; int n = 3; }",
     "S@ s = { F(x) }; s.a *= s.b; return s.a + s.n;"),
    (f"struct S@ : IDifferentiable {{ float a; {D} __init(float v) {{ a = F(v); }} "
     f"{D} [mutating] void add(float v) {{ a += v; }} }}", "var s = S@(x); s.add(G(x)); return s.a;"),
    (f"struct S@ : IDifferentiable {{ float a; property float p {{ {D} get {{ return a * 2; }} "
     f"{D} set {{ a = F(newValue); }} }} }}", "S@ s = { x }; s.p += 1; return s.p;"),
    (f"struct S@ : IDifferentiable {{ float a[2]; __subscript(uint i) -> float {{ {D} get {{ return a[i]; }} "
     f"{D} set {{ a[i] = newValue; }} }} }}", "S@ s = { { x, 1 } }; s[input[1]] = F(x); return s[0] + s[1];"),
    (f"interface I@ {{ {D} float at(float v); }}\nstruct A@ : I@ {{ {D} float at(float v) {{ return F(v); }} }}\n"
     f"struct B@ : I@ {{ int k; {D} float at(float v) {{ return G(v) * k; }} }}\n"
     "I@ pick@() { if (input[3] > 0) return A@(); return B@(2); }", "return pick@().at(x);"),
]


def polynomial(g: Generator, depth: int) -> str:
    name = g.name("curve")
    declarations, body = g.choice(LAYERS) if depth else ("", g.choice(INNERMOST))
    text = f"{declarations}\n{D} float {name}(float x) {{ {body} }}".replace("@", name.removeprefix("curve"))
    for inner in ("F(", "G("):
        if inner in text:
            text = text.replace(inner, polynomial(g, g.randrange(depth)) + "(")
    g.declare(name, text)
    return name


@rule(STATEMENTS, 0.7)
def derivative(g):
    function, real = polynomial(g, 2), g.scalar("float")
    at = f"float(input[{g.choice([0, 1, 3, 6])}])"
    if g.chance(0.4):
        return g.show(real, f"fwd_diff({function})(diffPair({at}, 1.0)).d")
    return f"{{ var pair = diffPair({at}); bwd_diff({function})(pair, 1); {g.show(real, 'pair.d')} }}"


@rule(STATEMENTS, 0.2)
def derivative_through_pointer_type(g):
    """slangc crashes on one that is made inside the function, so it comes in as a parameter."""
    inner, name = polynomial(g, 1), g.name("scaled")
    g.declare(name, f"""struct P@ : IDifferentiablePtrType {{ typealias Differential = P@; uint at; }}
[BackwardDerivative(readBackward@)] float read@(P@ p, float v) {{ return v * input[p.at]; }}
void readBackward@(DifferentialPtrPair<P@> p, inout DifferentialPair<float> v, float d)
{{ v = diffPair(v.p, d * input[p.p.at] + input[p.d.at]); }}
{D} float {name}(P@ p, float x) {{ return read@(p, {inner}(x)); }}""".replace("@", name.removeprefix("scaled")))
    pointers = f"DifferentialPtrPair<P{name.removeprefix('scaled')}>({{ 6 }}, {{ {g.randrange(8)} }})"
    shown = g.show(g.scalar("float"), "pair.d")
    return f"{{ var pair = diffPair(float(input[0])); bwd_diff({name})({pointers}, pair, 1); {shown} }}"
