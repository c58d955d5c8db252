"""Pieces of differentiable functions, for `derivatives.py` to put together.

A step is its declarations, then statements that change the float `v` by way of the float `w`. `k` is an int that is 1
at run time. `@D` is `[Differentiable]`, and any other `@` becomes a suffix that keeps names apart.
"""

SHAPES = """interface I@ : IDifferentiable { @D float at(float t); }
struct A@ : I@ { float a; @D float at(float t) { return a * sin(t); } }
struct B@ : I@ { float2 b; @D float at(float t) { return b.x * cos(t * b.y); } }
"""
POINT = "struct P@ : IDifferentiable { float a; float2 b; }\n"
PAIR = "DifferentialPair<float>"

STEPS: dict[str, tuple[str, str]] = {
    "compound": ("", "v *= w; v -= sin(w); v /= 2 + w * w; v++; --v;"),
    "chained assignment": ("", "float t; v = t = v * w; v += t++ * w;"),
    "comma": ("", "v = (w = w * 0.5, v * w);"),
    "conditional": ("", "v = k > 0 ? v * w : sin(v);"),
    "vector select": ("", "let t = select(float2(v, -v) > 0, float2(v * w, w), float2(w, v * v)); v = t.x + t.y;"),
    "swizzle write": ("", "float4 t = v; t.wy = float2(w, v * w); t.xz *= t.yy; v = dot(t, t.wzyx);"),
    "matrix swizzle": ("", "float2x2 m = float2x2(v, w, 1, v); m._m01_m10 = m._m00_m01 * w; v = determinant(m);"),
    "matrix rows": ("", "float2x3 m = v; m[k] = float3(w, v * w, 1); m[0][k] *= w; v = mul(float2(1, w), m).y;"),
    "matrix truncation": ("", "let m = (float2x2)float3x3(v, w, 1, w, v * v, 2, 3, 4, v); v = determinant(m);"),
    "vector to matrix": ("", "let m = float2x2(float4(v, w, v * w, 1)); v = determinant(m) + m[1][0];"),
    "half": ("", "v = float(half(k) * half(2)) * v * w;"),
    "double": ("", "double t = v; t *= w; v = float(t * t);"),
    "through int": ("", "v = v * int(w * 4) + w;"),
    "array": ("", "float t[3] = { v, w, v * w }; t[k] *= t[k + 1]; v = t[0] * t[1];"),
    "short list": ("", "float t[3] = { v * w }; v = t[0] + t[k];"),
    "nested array": ("", "float t[2][2] = { { v, w }, { w, v } }; t[k] = t[0]; t[0][k] *= v; v = t[0][1] * t[1][0];"),
    "array of structs": (POINT, "P@ t[2] = { { v, w }, { w, v } }; t[k].b.y *= t[0].a; v = t[1].b.y * t[k].a;"),
    "empty list": (POINT, "P@ p = {}; p.b[k] = v * w; v = p.a + p.b.y;"),
    "implicit constructor": (POINT, "let p = P@(v, float2(w, v)); v = p.a * p.b.x + p.b.y;"),
    "constructor": ("struct P@ : IDifferentiable { float a; float b = 2; @D __init(float t) { a = t * t * b; } }",
                    "let p = P@(v * w); v = p.a + p.b;"),
    "converting constructor": (
        "struct P@ : IDifferentiable { float a; @D __init(float t) { a = t * t; } } @D float g@(P@ p) { return p.a; }",
        "v = g@((P@)(v * w));"),
    "no_diff field": ("struct P@ : IDifferentiable { float a; no_diff float b; }",
                      "P@ p = { v, detach(w) }; v = p.a * p.b * w;"),
    "nested struct": (POINT + "struct Q@ : IDifferentiable { int n; P@ p; float c[2]; }",
                      "Q@ q = { k, { v, w }, { w, v } }; q.p.b *= q.c[q.n]; v = q.p.b.x * q.p.a;"),
    "generic struct": ("struct G@<T : IFloat> : IDifferentiable { T a; @D T twice(T b) { return a * b + a; } }",
                       "G@<float> g = { v }; v = g.twice(w);"),
    "method": ("struct P@ : IDifferentiable { float a; @D [mutating] void mix(float t) { a = a * t + sin(a); } }",
               "P@ p = { v }; p.mix(w); p.mix(p.a); v = p.a;"),
    "NoDiffThis": ("struct P@ : IDifferentiable { float a; @D [NoDiffThis] float by(float t) { return a * t; } }",
                   "P@ p = { v }; v += p.by(w);"),
    "plain this": ("struct P@ { int n; @D float by(float t) { return n * t * t; } }", "v *= P@(k).by(w);"),
    "property": ("struct P@ : IDifferentiable { float a; "
                 "property float s { @D get { return a * a; } @D set { a = sin(newValue); } } }",
                 "P@ p = { v }; p.s *= w; v = p.s;"),
    "subscript": ("struct P@ : IDifferentiable { float2 a; "
                  "__subscript(int i) -> float { @D get { return a[i] * a.x; } @D set { a[i] = 2 * newValue; } } }",
                  "P@ p = { float2(v, w) }; p[k] += v; v = p[1];"),
    "property as inout": ("struct P@ : IDifferentiable { float a; "
                          "property float s { @D get { return 2 * a; } @D set { a = newValue; } } }"
                          "@D void g@(inout float a, float b) { a *= b; }", "P@ p = { v }; g@(p.s, w); v = p.a;"),
    "operator": (POINT + "@D P@ operator*(P@ p, float t) { return { p.a * t, p.b * t }; }",
                 "P@ p = { v, w }; p = p * w; v = p.a + p.b.y;"),
    "call operator": ("struct F@ : IDifferentiable { float a; @D float operator()(float t) { return a * t * t; } }",
                      "F@ f = { w }; v = f(v);"),
    "extension": ("extension float { @D float by@(float t) { return this * t * t; } }", "v = v.by@(w);"),
    "inout": ("@D void g@(inout float a, inout float b) { a *= b; b = sin(a + b); }", "g@(v, w);"),
    "out": ("@D float g@(float a, out float2 b) { b = float2(a * a, 1); return sin(a); }",
            "float2 t; v = g@(v * w, t); v *= t.x;"),
    "out element": ("@D void g@(float a, out float b) { b = a * a; }", "float2 t = w; g@(v, t[k]); v = t.x * t.y;"),
    "inout swizzle": ("@D void g@(inout float2 a) { a = a.yx * a.x; }",
                      "float3 t = float3(v, w, v); g@(t.zy); v = t.y + t.z;"),
    "no_diff inout": ("@D float g@(float a, no_diff inout float b) { b += 1; return a * b; }",
                      "float t = 1; v = g@(v, t) * w; v *= t;"),
    "int inout": ("@D float g@(float a, inout int n) { n++; return a * a * n; }",
                  "int n = k; v = g@(v, n); v = g@(v * w, n);"),
    "changed parameter": ("@D float g@(float a, float b) { a *= b; b *= a; return a + b; }", "v = g@(v, w);"),
    "default argument": ("@D float g@(float a, float b = 3) { return a * a * b; }", "v = g@(v) * g@(w, v);"),
    "constref": (POINT + "@D float g@(__constref P@ p) { return p.a * p.b.x; }", "P@ p = { v, w }; v = g@(p);"),
    "generic": ("@D T g@<T : IFloat>(T a, T b) { return a * b - a / (b * b + T(1)); }",
                "v = g@(v, w) + g@(float2(v, w), float2(w)).y;"),
    "generic builtin": ("@D T g@<T : __BuiltinFloatingPointType>(T a, T b) { return sin(a) * max(a, b) + T(2); }",
                        "v = g@(v, w);"),
    "generic length": ("@D float g@<let N : int>(float a[N]) "
                       "{ float s = 1; [MaxIters(N)] for (int i = 0; i < N; i++) s *= a[i]; return s; }",
                       "float t[3] = { v, w, v }; v = g@(t);"),
    "dadd": (POINT, "P@ p = { v, w }; v = float.dadd(v * w, p.b.y) + float.dzero();"),
    "generic dadd": ("@D T.Differential g@<T : IDifferentiable>(T.Differential a) { return T.dadd(a, a); }",
                     "v = g@<float>(v) * w;"),
    "constraint": (SHAPES + "@D float g@<T : I@>(T s, float t) { return s.at(t) * t; }",
                   "A@ a = { v }; v = g@(a, w);"),
    "interface argument": (SHAPES + "@D float g@(I@ s, float t) { return s.at(t) * t; }",
                           "A@ a = { v }; v = g@(a, w);"),
    "dispatch": (SHAPES + "@D I@ g@(int n, float t) { A@ a = { t }; B@ b = { t }; if (n > 1) return a; return b; }",
                 "v = g@(k, v).at(w);"),
    "dispatch in a branch": (SHAPES, "A@ a = { v }; B@ b = { v }; I@ s = a; if (k > 0) s = b; v = s.at(w);"),
    "plain interface": ("interface I@ { @D float at(float t); } "
                        "struct A@ : I@ { @D float at(float t) { return t * t; } }"
                        "struct B@ : I@ { int n; @D float at(float t) { return n * sin(t); } }"
                        "I@ g@(int n) { if (n > 1) return A@(); return B@(n); }", "v = g@(k).at(v * w);"),
    "default method": ("interface I@ { @D float at(float t); @D float twice(float t) { return at(at(t)); } }"
                       "struct A@ : I@ { @D float at(float t) { return t * t; } }", "A@ a = {}; v = a.twice(v * w);"),
    "static requirement": ("interface I@ { @D static float at(float t); }"
                           "struct A@ : I@ { @D static float at(float t) { return t * t; } }"
                           "@D float g@<T : I@>(float t) { return T.at(t); }", "v = g@<A@>(v * w);"),
    "associated type": ("interface I@ { associatedtype V : IDifferentiable; @D V up(float t); @D float down(V u); }"
                        "struct A@ : I@ { typealias V = float2; @D V up(float t) { return V(t, t * t); }"
                        "@D float down(V u) { return u.x * u.y; } }"
                        "@D float g@<T : I@>(T s, float t) { return s.down(s.up(t)); }",
                        "A@ a = {}; v = g@(a, v * w);"),
    "maybe differentiable": ("interface I@ { [MaybeDifferentiable] float at(float t); }"
                             "struct A@ : I@ { @D float at(float t) { return t * t; } }"
                             "@D float g@<T : I@>(T s, float t) { return s.at(t); }",
                             "A@ a = {}; v = g@(a, v) * w;"),
    "optional": ("@D Optional<float> g@(int n, float t) { if (n > 0) return t * t; return none; }",
                 "if (let t = g@(k, v)) v = t * w; if (!g@(-k, v).hasValue) v *= w;"),
    "tuple": ("", "var t = makeTuple(v, float2(w, v)); t._0 *= t._1.x; v = t._0 * t._1.y;"),
    "pack": ("@D void m@<T : IFloat>(inout float s, T a) { s *= a.toFloat(); }"
             "@D float g@<each T : IFloat>(expand each T a) { float s = 1; expand m@(s, each a); return s; }",
             "v = g@(v, w, v);"),
    "pair": ("", "let p = diffPair(v, w); v = p.p * p.d;"),
    "defer": ("", "{ defer v *= w; v = sin(v); }"),
    "switch": ("", "switch (k) { case 0: v = 1; break; case 1: case 2: v *= w; break; default: v += w; }"),
    "while": ("", "int n = 0; [MaxIters(3)] while (n++ <= k) v = sin(v * w);"),
    "do": ("", "int n = 0; [MaxIters(3)] do { v = sin(v * w); } while (n++ < k);"),
    "continue": ("", "for (int n = 0; n < 4; n++) { if (n == k) continue; if (n > k + 1) break; v *= cos(w * n); }"),
    "labelled break": ("", "l@: for (int n = 0; n < 3; n++) for (int m = 0; m < 2; m++) "
                           "{ v *= cos(w); if (n == k) break l@; }"),
    "early return": ("@D float g@(int k, float a) { for (int i = 0; i < 3; i++) { a = sin(a); "
                     "if (i == k) return a * a; }"
                     "return a; }", "v = g@(k, v * w);"),
    "value in a test": ("", "[MaxIters(8)] while (abs(v) > 0.2) v *= 0.5 * cos(w);"),
    "detach": (POINT, "P@ p = { v, w }; v = detach(p).a * p.b.x + detach(w) * v;"),
    "no_diff call": ("float g@(float a) { return a * a; }", "v = v * no_diff g@(w) + w;"),
    "no_diff local": ("", "no_diff float t = w; v *= t * w;"),
    "no_diff result": ("@D no_diff float g@(float a) { return a * a; }", "v = v * g@(w) + w;"),
    "plain out": ("void g@(out float a) { a = 2; }", "float t = v; g@(t); v = v * t * w;"),
    "plain inout": ("void g@(inout float a) { a *= 3; }", "float t = v; no_diff g@(t); v = t * w;"),
    "treated": ("[TreatAsDifferentiable] float g@(float a) { return a * a; }", "v = v * g@(w) + w;"),
    "static": ("static float s@ = 2;", "s@ = detach(w); v = v * s@ * w;"),
    "constant table": ("static const float c@[2] = { 2, 3 };", "v *= c@[k] * w;"),
    "both rules": (f"@D {PAIR} f@({PAIR} a) {{ return diffPair(a.p * a.p, 5 * a.d); }}"
                   f"void b@(inout {PAIR} a, float d) {{ a = diffPair(a.p, 7 * d); }}"
                   "[ForwardDerivative(f@)] [BackwardDerivative(b@)] float g@(float a) { return a * a; }",
                   "v = g@(v * w);"),
    "forward rule": (f"@D {PAIR} f@({PAIR} a) {{ return diffPair(a.p * a.p, 5 * a.p * a.d); }}"
                     "@D [ForwardDerivative(f@)] float g@(float a) { return a * a; }", "v = g@(v * w);"),
    "backward rule": (f"void b@(inout {PAIR} a, float d) {{ a = diffPair(a.p, 7 * d); }}"
                      "@D [BackwardDerivative(b@)] float g@(float a) { return a * a; }", "v = g@(v * w);"),
    "rule with another value": (f"@D {PAIR} f@({PAIR} a) {{ return diffPair(a.p + 1, 5 * a.d); }}"
                                f"void b@(inout {PAIR} a, float d) {{ a = diffPair(a.p, 7 * d); }}"
                                "[ForwardDerivative(f@)] [BackwardDerivative(b@)] float g@(float a) { return a; }",
                                "v = g@(v) * w;"),
    "rule that adds": (f"void b@(inout {PAIR} a, float d) {{ a = diffPair(a.p, a.d + 7 * d); }}"
                       "@D [BackwardDerivative(b@)] float g@(float a) { return a * a; }", "v = g@(v) * v * w;"),
    "rule from the other side": ("@D float g@(float a) { return a * a; }"
                                 f"[BackwardDerivativeOf(g@)] void b@(inout {PAIR} "
                                 f"a, float d) {{ a = diffPair(a.p, 7 * d); }}",
                                 "v = g@(v * w);"),
    "rule of inout": (f"void b@(inout {PAIR} a, inout {PAIR} c) {{ c = diffPair(c.p, a.p * a.d); "
                      f"a = diffPair(a.p, 3 * a.d); }}"
                      "@D [BackwardDerivative(b@)] void g@(inout float a, float c) { a *= c; }", "g@(v, w);"),
    "rule of a method": ("struct P@ : IDifferentiable { float a; @D [BackwardDerivative(b)] float g() { return a * a; }"
                         "static void b(inout DifferentialPair<P@> p, float d) { p = diffPair(p.p, { 7 * d }); } }",
                         "P@ p = { v * w }; v = p.g();"),
    "substitute": ("@D float s@(float a) { return a * a * a; } [PrimalSubstitute(s@)] float g@(float a) { return a; }",
                   "v = g@(v) * w;"),
    "written differential": ("struct D@ : IDifferentiable { float d; } struct P@ : IDifferentiable { "
                             "typealias Differential = D@; [DerivativeMember(D@.d)] float a; no_diff float b; }",
                             "P@ p = { v, detach(w) }; v = p.a * p.a * p.b * w;"),
    "recompute": ("@D [PreferRecompute] float g@(float a) { return sin(a) * a; }", "v = g@(g@(v) * w);"),
    "checkpoint": ("@D [PreferCheckpoint] float g@(float a) { return sin(a) * a; }", "v = g@(g@(v) * w);"),
    "inner fwd_diff": ("@D float g@(float a) { return sin(a) * a; }", "v = fwd_diff(g@)(diffPair(v, w)).d;"),
    "target switch": ("@D float g@(float a) { __target_switch { case hlsl: return a; default: return a * a; } }",
                      "v = g@(v * w);"),
    "call into a part": ("float g@(float a) { return a * a; }", "float2 t = v; t.x = g@(w); v = t.x * t.y;"),
    "no_diff parameter": ("@D float g@(float a, no_diff float b) { b = a * b; return a * b; }",
                          "v = g@(v, detach(w));"),
    "sincos": ("", "float s, c; sincos(v * w, s, c); v = s + 2 * c;"),
}

# Around the statements of a step, which stand for `%`.
CONTEXTS = [
    "%",
    "if (k > 0) %",
    "if (v > 100) v = w; else %",
    "for (int i@ = 0; i@ < 2; i@++) { % v = sin(v); }",
    "[MaxIters(3)] for (int i@ = 0; i@ <= k; i@++) { v = sin(v); % }",
    "[ForceUnroll] for (int i@ = 0; i@ < 2; i@++) { % v = sin(v); }",
    "switch (k) { case 1: % break; default: break; }",
]

# Built-in functions by their number of arguments. Those of the first table also take vectors and matrices.
COMPONENTWISE = {
    1: "abs acos asin asinh atan atanh ceil cos cosh cospi degrees exp exp10 exp2 fabs floor frac fract log log10 log2 "
       "radians rcp rint round rsqrt saturate sin sinh sinpi sqrt tan tanh tanpi trunc detach",
    2: "atan2 copysign divide fdim fmax fmin fmod ldexp max min nextafter pow powr step",
    3: "clamp fma fmax3 fmedian3 fmin3 lerp mad max3 median3 min3 smoothstep",
}
GEOMETRIC = {1: "length normalize", 2: "distance dot mul reflect", 3: "faceforward"}
OTHER_CALLS = [
    "acosh(1 + v * w)", "cross(float3(v, w, 1), float3(w, 2, v)).z", "refract(float2(v, w), float2(0.6, 0.8), w).x",
    "determinant(float3x3(v, w, 1, w, 2, v, v, v, w))", "transpose(float2x2(v, w, v * w, 1))[0][1]",
    "mul(float2(v, w), float2x2(v, w, w, 1)).x", "mul(float2x2(v, w, w, 1), float2(v, w)).x", "mul(v, float2(v, w)).y",
    "mul(float2x2(v, w, w, 1), w)[0][0]", "lit(v, w, v).z", "dst(float4(v), float4(w)).y", "select(k > 0, v * w, w)",
    "WaveActiveSum(v * w)", "WaveReadLaneFirst(v * w)", "reinterpret<float>(v * w)", "bit_cast<float>(v * w)",
    "v % w", "(v * w).toFloat()", "v.mul(w).add(v).div(w).neg()", "v.scale(w)", "sign(v) * w",
]
