#!/usr/bin/env python3
"""Compares the first error of a program that imports a library, for each kind of declaration and each visibility.

  modules.py build/slanglens path/to/slangc
"""
import hashlib
import itertools
import sys

from compilers import BUFFERS, CACHE, Failure, command_line, errors, in_parallel

BACKWARD = "void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); }"
FORWARD = "DifferentialPair<float> forth(DifferentialPair<float> x) { return x; }"
PRIMAL = "float f(float x) { return x; }"
RUN_BACKWARD = "var p = diffPair(x); bwd_diff(f)(p, 1); x = p.d;"
RUN_FORWARD = "x = fwd_diff(f)(diffPair(x, 1.0)).d;"
SHAPE = "public interface I { public float m(); }"

# The library, the program's declarations and its statements. Each `$` takes each visibility.
CASES = [
    ("$ struct S { $ float a; }", "", "S s; s.a = x; x = s.a;"),
    ("public struct S { $ float a; $ float b; }", "", "S s = {x, x};"),
    ("public struct S { $ float a; $ float b; }", "", "S s = S(x, x);"),
    ("public struct S { public float a; $ float b = 1; }", "", "S s = S(x);"),
    ("public struct S { public float a; $ float b; }", "", "S s = {x};"),
    ("public struct S { $ float a; $ float b = 2; }", "", "S s = {};"),
    ("public struct S { $ float a; $ float b = 2; }", "", "S s = S();"),
    ("public struct S { $ float a; }", "", "S s = (S)0;"),
    ("public struct S { $ float a; $ __init(float v) { a = v; } }", "", "S s = S(x);"),
    ("public struct S { $ float a; $ __init(float v) { a = v; } }", "", "S s = {x};"),
    ("public struct S { $ float a; $ __init() { a = 1; } }", "", "S s = {};"),
    ("public struct S { $ float a; $ __init() { a = 1; } }", "struct T { S s; float b = 1; }", "T t = {};"),
    ("public struct S { $ float a; $ __init() { a = 1; } }", "", "S s[2] = {};"),
    ("public struct S { $ __init() {} }", "T make<T : IDefaultInitializable>() { return T(); }", "make<S>();"),
    ("public struct S { $ float a; }", "struct T : S { float b; }", "T t = {x, x};"),
    ("public struct S { $ float a; }", "$ struct T : S { float get() { return a; } }", "T t; x = t.get();"),
    ("public struct S { $ property float a { get { return 1; } } }", "", "S s; x = s.a;"),
    ("public struct S { public property float a { $ get { return 1; } $ set {} } }", "", "S s; s.a += x;"),
    ("public struct S { $ __subscript(int i) -> float { get { return 1; } } }", "", "S s; x = s[0];"),
    ("public struct S { $ float operator()(float v) { return v; } }", "", "S s; x = s(x);"),
    ("public struct S { $ static const int n = 2; }", "", "float a[S.n];"),
    ("public struct S { $ typealias A = float; }", "", "S.A a = x;"),
    ("public struct S { $ struct N { $ float a; } }", "", "S.N n = {x};"),
    ("public struct S {} $ S operator+(S a, S b) { return a; }", "", "S s; s = s + s;"),
    ("public struct S {} $ extension S { $ float m() { return 1; } }", "", "S s; x = s.m();"),
    ("$ extension float { $ float m() { return 1; } }", "", "x = x.m();"),
    ("public struct S { $ float a; }", "$ extension S { $ float m() { return a; } }", "S s; x = s.m();"),
    ("$ enum E { A, B }", "", "x = int(E.B);"),
    ("$ typealias A = float;", "", "A a = x;"),
    ("$ static const float k = 1;", "", "x = k;"),
    ("$ uniform float k;", "", "x = k;"),
    ("$ cbuffer C { $ float k; }", "", "x = k;"),
    ("$ namespace n { $ float f() { return 1; } }", "", "x = n::f();"),
    ("namespace n { $ float f() { return 1; } } using namespace n;", "", "x = f();"),
    ("$ struct S {} $ S make() { return {}; }", "", "let s = make();"),
    ("$ static const float k = 1; $ float f(float v = k) { return v; }", "", "x = f();"),
    ("public float f(int v) { return 1; } $ float f(float v) { return v; }", "", "x = f(x);"),
    ("$ float f(float v) { return 1; }", "$ float f(float v) { return v; }", "x = f(x);"),
    ("$ struct S {}", "$ struct S { float a; }", "S s;"),
    ("$ static const float k = 1;", "static const float k = 2;", "x = k;"),
    ("$ float abs(float v) { return v; }", "", "x = abs(x);"),
    ("$ T abs<T : __BuiltinFloatingPointType>(T v) { return v; }", "", "x = abs(x);"),
    ("$ T lerp<T : __BuiltinFloatingPointType>(T a, T b, T t) { return a; }", "", "x = lerp(x, x, x);"),
    ("$ T lerp<T : __BuiltinFloatingPointType>(T a, T b, T t) { return a; }", "", "x = lerp(float2(x), 1, x).x;"),
    ("$ T sin<T : IFloat>(T v) { return v; }", "", "x = sin(x);"),
    ("$ T max<T : IComparable>(T a, T b) { return a; }", "", "x = max(x, x);"),
    ("$ vector<float, N> abs<let N : int>(vector<float, N> v) { return v; }", "", "x = abs(float2(x)).x;"),
    ("$ vector<T, N> abs<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> v) { return v; }", "",
     "x = abs(float2(x)).x;"),
    ("$ interface I { $ float m(); }", "$ struct S : I { $ float m() { return 1; } }", "I i = S(); x = i.m();"),
    (SHAPE + " public struct S : I { $ float m() { return 1; } }", "", "I i = S(); x = i.m();"),
    (SHAPE + " public struct S { $ float m() { return 1; } }", "$ extension S : I {}", "I i = S(); x = i.m();"),
    (SHAPE + " public struct S {} $ extension S : I { $ float m() { return 1; } }", "", "I i = S(); x = i.m();"),
    (SHAPE + " $ extension<T : I> T { $ float n() { return m(); } }", "struct S : I { float m() { return 1; } }",
     "S s; x = s.n();"),
    ("public interface I { $ float m() { return 1; } }", "$ struct S : I {}", "S s; x = s.m();"),
    ("public interface I { $ associatedtype A; }",
     "struct S : I { $ typealias A = int; } void g<T : I>(T.A a) {}", "g<S>(1);"),
    ("$ interface I {} $ void g<T : I>(T t) {} public struct S : I {}", "", "g(S());"),
    ("$ interface I {} $ interface J : I {}", "$ struct S : J {}", "J j = S();"),
    ("$ struct S {}", "$ S make() { return {}; }", "make();"),
    ("public struct S : IDifferentiable { $ float a; } [Differentiable] public float g(S s) { return s.a; }", "",
     "S s = {}; var p = diffPair(s); bwd_diff(g)(p, 1); x = p.d.a;"),
    ("public struct S : IDifferentiable { $ float a; $ no_diff int n; }", "", "S.Differential d = S.dzero(); x = d.a;"),
    ("public struct S : IDifferentiable { $ float a; $ no_diff int n; }", "", "S.Differential d = {x};"),
    ("public struct S : IDifferentiable { $ float a; }", "$ struct T : IDifferentiable { S s; }", "let d = T.dzero();"),
    ("$ extern static const int n = 2;", "$ export static const int n = 3;", "x = n;"),
    ("[__AttributeUsage(_AttributeTargets.Function)] $ struct MarkAttribute { $ int n; }",
     "[Mark(1)] void g() {}", "g();"),
    *((library.replace("@", mark), "", run)
      for mark in ("", "[Differentiable]")
      for library, run in (
          (f"@ public {PRIMAL} [BackwardDerivativeOf(f)] $ {BACKWARD}", RUN_BACKWARD),
          (f"@ [BackwardDerivative(back)] public {PRIMAL} $ {BACKWARD}", RUN_BACKWARD),
          (f"@ public {PRIMAL} [ForwardDerivativeOf(f)] $ {FORWARD}", RUN_FORWARD),
          (f"@ [ForwardDerivative(forth)] public {PRIMAL} $ {FORWARD}", RUN_FORWARD),
          (f"@ [ForwardDerivative(forth)] public {PRIMAL} [Differentiable] $ {FORWARD}", RUN_BACKWARD),
          (f"@ $ {PRIMAL} [PrimalSubstituteOf(f)] [Differentiable] $ float g(float x) {{ return x; }}", RUN_BACKWARD),
          (f"@ [PrimalSubstitute(g)] $ {PRIMAL} [Differentiable] $ float g(float x) {{ return x; }}", RUN_BACKWARD),
          (f"@ $ {PRIMAL} [BackwardDerivativeOf(f)] $ {BACKWARD}", ""))),
    (f"$ {PRIMAL}", f"[BackwardDerivativeOf(f)] $ {BACKWARD}", RUN_BACKWARD),
    (f"$ {PRIMAL}", f"[ForwardDerivativeOf(f)] $ {FORWARD}", RUN_FORWARD),
    (f"[Differentiable] $ {PRIMAL}", f"[BackwardDerivativeOf(f)] $ {BACKWARD}", RUN_BACKWARD),
    (f"$ {PRIMAL}", "[PrimalSubstituteOf(f)] [Differentiable] $ float g(float x) { return x; }", RUN_BACKWARD),
    (f"$ {BACKWARD}", f"[BackwardDerivative(back)] $ {PRIMAL}", RUN_BACKWARD),
    (f"public {PRIMAL} [BackwardDerivativeOf(f)] $ {BACKWARD}",
     f"[BackwardDerivativeOf(f)] $ {BACKWARD.replace('back', 'mine')}", RUN_BACKWARD),
]


def variants(library: str, declarations: str, statements: str) -> list[tuple[str, str]]:
    """The library and the program, with and without a `module` line, which changes what no visibility means."""
    found = []
    parts = f"{library}\0{declarations}".split("$")
    for words in itertools.product(["", "public"], repeat=len(parts) - 1):
        text = parts[0] + "".join(word + part for word, part in zip(words, parts[1:], strict=True))
        imported, own = text.split("\0")
        main = f"[shader(\"compute\")] [numthreads(1, 1, 1)] void computeMain() {{ float x = input[0];\n{statements}\n"
        program = f"import library;\n{BUFFERS}{own}\n{main}result[0] = uint(x); }}\n"
        found.append((f"module library; {imported}\n", program))
        if own:
            found += [(f"module library; {imported}\n", f"module program; {program}"), (f"{imported}\n", program)]
    return found


def first_error(compiler, library: str, program: str) -> str:
    folder = CACHE / "slanglens-dev/finder" / f"library-{hashlib.sha256(library.encode()).hexdigest()}"
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "library.slang").exists():
        (folder / "library.slang").write_text(library)
    try:
        found = compiler.check(program, "spirv", ["-I", str(folder)])
    except Failure:
        return "crash"
    warned = any(each.code.startswith("L62") for each in found)
    return next((each.code for each in errors(found)), "warned" if warned else "valid")


def main() -> int:
    options = command_line(__doc__).parse_args()

    def differences(case: tuple[str, str, str]) -> list[str]:
        found = []
        for library, program in variants(*case):
            theirs, ours = (first_error(each, library, program) for each in (options.slangc, options.slanglens))
            if theirs != ours and ours != "warned":
                lines = program.splitlines()
                found.append(f"slangc: {theirs}; slanglens: {ours}\n  {library}  {lines[0]} {lines[3]} {lines[5]}")
        return found

    found = list(itertools.chain(*in_parallel(differences, CASES)))
    print(*found, f"{len(found)} of {sum(len(variants(*each)) for each in CASES)} cases differ", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
