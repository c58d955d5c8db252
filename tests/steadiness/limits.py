#!/usr/bin/env python3
"""Gives the executable input that is past each limit, or that could take it exponential time.

  limits.py build/slanglens [PART_OF_A_NAME...]

Each case must print the words that it names, within 1 GB. Its CPU time is printed, and not judged.
"""
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

MEMORY_KB = 1 << 20
HANG_CPU_S = 30
CLEAN = "0 errors"
CHECK = ["check", "main.slang"]
SPIRV = ["--emit", "spirv", "main.slang", "-o", "out"]
HLSL = ["--emit", "hlsl", "main.slang", "-o", "out"]
RUN = ["run", "main.slang", "--buffer", "result=1,2"]
FORMAT = ["format", "main.slang"]


def kernel(body, before="", threads=1):
    return (f"RWStructuredBuffer<float> result;\n{before}\n[shader(\"compute\")] [numthreads({threads}, 1, 1)]\n"
            f"void computeMain() {{ {body} }}\n")


def chain(count, first, line):
    """Lines in which `@` is a number and `%` is the one before it."""
    return first + "\n" + "".join(line.replace("@", str(i)).replace("%", str(i - 1)) + "\n" for i in range(1, count + 1))


def nested(opening, middle, closing, depth=100_000):
    return opening * depth + middle + closing * depth


def function(body):
    return f"float f(float x) {{ {body} }}\n"


def modules(count, text):
    files = {f"m{i}.slang": text.replace("@", str(i + 1)) for i in range(count)}
    return files | {f"m{count}.slang": "", "main.slang": text.replace("@", "0")}


DOUBLING_STRUCTS = chain(60, "struct S0 { float a; }", "struct S@ { S% a; S% b; }")
DIFFERENTIABLE = "[Differentiable] float f0(float x) { return x * x; }"
BACKWARD = "var p = diffPair(result[0]); bwd_diff({})(p, 1.0); result[0] = p.d;"


def unrolled(count, depth):
    loops = f"[ForceUnroll] for (int i = 0; i < {count}; i++) " * depth
    return kernel(BACKWARD.format("f"), "[Differentiable] " + function(loops + "x = sin(x); return x;"))


# A case is its name, its command, the words that it must print, and what makes its text or its files.
CASES = [
    ("a large file", CHECK, "size in bytes", lambda: "// a\n" * 7_000_000),
    ("many tokens", CHECK, "number of tokens", lambda: ";" * 9_000_000),
    ("many errors", CHECK, "number of errors", lambda: function("a; " * 200_000)),
    ("many misspelt names", CHECK, "number of errors", lambda: chain(20_000, "", "int function@() { return functoin@(); }")),
    ("many misspelt members", CHECK, "number of errors", lambda: chain(5000, "struct S {", "int member@;") + chain(
        20_000, "}; void f(S s) {", "s.membre@ = 1;") + "}"),
    ("many syntax errors", CHECK, "number of errors", lambda: "int ) ;\n" * 500_000),
    ("binary data", CHECK, "error[", lambda: "".join(chr(1 + i * i % 127) for i in range(1_000_000))),
    ("parentheses", CHECK, "L0002", lambda: function(f"return {nested('(', 'x', ')')};")),
    ("open parentheses", CHECK, "L0002", lambda: function("return " + "(" * 100_000)),
    ("parentheses, formatted", FORMAT, "L9004", lambda: function(f"return {nested('(', 'x', ')')};")),
    ("braces, formatted", FORMAT, "L9004", lambda: function(nested("{\n", "", "}\n"))),
    ("calls", CHECK, "L0002", lambda: function(f"return {nested('f(', 'x', ')')};")),
    ("blocks", CHECK, "L0002", lambda: function(nested("{", "", "}"))),
    ("ifs", CHECK, "L0002", lambda: function("if (x > 0) " * 100_000 + ";")),
    ("else ifs", CHECK, "L0002", lambda: function("if (x > 0) x = 1; else " * 50_000 + ";")),
    ("prefix operators", CHECK, "L0002", lambda: function("return " + "- " * 100_000 + "x;")),
    ("casts", CHECK, "L0002", lambda: function("return " + "(float)" * 100_000 + "x;")),
    ("sums", CHECK, "L0002", lambda: function("return x" + " + x" * 100_000 + ";")),
    ("comparisons", CHECK, "L0002", lambda: function("return x" + " < x" * 100_000 + ";")),
    ("assignments", CHECK, "L0002", lambda: function("x = " * 100_000 + "x;")),
    ("conditionals", CHECK, "L0002", lambda: function("return " + "true ? x : " * 100_000 + "x;")),
    ("members", CHECK, "L0002", lambda: function("return x" + ".x" * 100_000 + ";")),
    ("lambdas", CHECK, "L0002", lambda: function("let g = " + "(int a) => " * 100_000 + "1;")),
    ("initializer lists", CHECK, "L0002", lambda: f"static int a = {nested('{', '1', '}')};"),
    ("structs", CHECK, "L0002", lambda: nested("struct S {", "", "}")),
    ("namespaces", CHECK, "L0002", lambda: "namespace a" + ".a" * 100_000 + " {}"),
    ("generic arguments", CHECK, "L0002", lambda: f"static {nested('Optional<', 'int', '>')} a;"),
    ("array dimensions", CHECK, "L0002", lambda: "static int a" + "[1]" * 100_000 + ";"),
    ("pointers", CHECK, "L0002", lambda: "static int" + "*" * 100_000 + " a;"),
    ("nested overloads", CHECK, CLEAN, lambda: function(f"return {nested('max(1, ', 'x', ')', 80)};")),
    ("nested lambdas", CHECK, CLEAN, lambda: function(nested("let g = (int a) => { ", "", "return a; };", 40) + "return x;")),
    ("parentheses in #if", CHECK, "L0002", lambda: f"#if {nested('(', '1', ')')}\n#endif\n"),
    ("nested #if", CHECK, CLEAN, lambda: nested("#if 1\n", "", "#endif\n")),
    ("a macro that doubles", CHECK, "L0002", lambda: chain(40, "#define M0 x", "#define M@ M% M%") + "M40"),
    ("an empty macro that doubles", CHECK, "L0002", lambda: chain(40, "#define M0", "#define M@ M% M%") + "M40"),
    ("an argument that doubles", CHECK, "L0002", lambda: "#define D(x) x x\n" + nested("D(", "a", ")", 40)),
    ("a name that doubles", CHECK, "L0002", lambda: "#define P(x) x##x\n#define D(x) P(x)\n" + nested("D(", "a", ")", 40)),
    ("a string that doubles", CHECK, "L0002", lambda: "#define S(x) #x\n#define D(x) S(x x)\n" + nested("D(", "a", ")", 40)),
    ("nested macro calls", CHECK, "L0002", lambda: "#define I(x) x\n" + nested("I(", "a", ")")),
    ("many bad directives", CHECK, "number of errors", lambda: "#x\n" * 2_000_000),
    ("many warnings", CHECK, CLEAN, lambda: "#undef x\n" * 1_000_000),
    ("many macro parameters", CHECK, "L0002", lambda: "#define F(" + ",".join(f"a{i}" for i in range(200_000)) + ")\n"),
    ("many pastes", CHECK, "L0002", lambda: "#define P a" + "##a" * 65_000 + "\nP"),
    ("many strings", CHECK, "L0002", lambda: "#define S(x)" + " #x" * 100_000 + "\nS(" + "a " * 30_000 + ")"),
    ("a long attribute name", CHECK, "L0002", lambda: "[a" + "::a" * 100_000 + "] void f() {}"),
    ("a large file, included often", CHECK, "L0002", lambda: {
        "main.slang": '#include "a.h"\n' * 19_000, "a.h": "// a comment\n" * 200_000}),
    ("an include cycle", CHECK, "main.slang", lambda: {"main.slang": '#include "a.h"\n', "a.h": '#include "main.slang"\n'}),
    ("includes that double", CHECK, "L0002", lambda: modules(40, '#include "m@.slang"\n' * 2)),
    ("deep includes", CHECK, "L0002", lambda: modules(300, '#include "m@.slang"\n')),
    ("an import cycle", CHECK, "E38200", lambda: {"main.slang": "import a;", "a.slang": "import main;"}),
    ("deep imports", CHECK, "L0002", lambda: modules(2600, "import m@;")),
    ("a chain of aliases", CHECK, "L0002", lambda: "static T9000 a;\n" + chain(9000, "typealias T0 = int;", "typealias T@ = T%;")),
    ("a chain of constants", CHECK, "L0002",
     lambda: "static int a[c9000];\n" + chain(9000, "static const int c0 = 1;", "static const int c@ = c%;")),
    ("interfaces that double", CHECK, CLEAN,
     lambda: chain(40, "interface A0 {} interface B0 {}", "interface A@ : A%, B% {} interface B@ : A%, B% {}") + "struct S : A40 {}"),
    ("types that double", SPIRV, "L0002", lambda: kernel("T60 a; result[0] = 1;", chain(
        60, "struct P<A, B> { A a; B b; }; typealias T0 = float;", "typealias T@ = P<T%, T%>;"))),
    ("a message about types that double", CHECK, "L0002", lambda: chain(
        60, "struct P<A, B> {}; typealias T0 = float;", "typealias T@ = P<T%, T%>;") + "static int i = T60();"),
    ("tuples that double", CHECK, "L0002",
     lambda: function(chain(60, "let a0 = makeTuple(x);", "let a@ = concat(a%, a%);") + "return x;")),
    ("a long tuple, expanded", CHECK, "L0002", lambda: function(
        "let a = makeTuple(x" + ", x" * 300 + "); makeTuple(expand each a); return x;")),
    ("ever deeper types", CHECK, "L0002", lambda: chain(20_000, "typealias T0 = float;", "typealias T@ = T%[1];")),
    ("aliases that double", SPIRV, "", lambda: kernel("g = 1;", chain(
        60, "typealias F<A, B> = A; typealias T0 = float;", "typealias T@ = F<T%, T%>;") + "static T60 g;")),
    ("constants that double", CHECK, CLEAN,
     lambda: function(chain(60, "const float a0 = 1;", "const float a@ = a% * a%;") + "half h = a60; return x;")),
    ("formulas that double", CHECK, CLEAN, lambda: chain(60, "extern static const int c0;", "static const int c@ = c% * c%;")),
    ("bases that double", CHECK, "itself",
     lambda: "struct A<T> {}; struct B<T> {}; interface I<T> : I<A<T>>, I<B<T>> {} struct S : I<int> {}"),
    ("a chain of bases", CHECK, "L0002", lambda: chain(5000, "interface I0 {}", "interface I@ : I% {}")),
    ("an input that holds itself", CHECK, "E41001",
     lambda: chain(30, "struct S {", "S a@;") + '} [shader("vertex")] void main(S s) {}'),
    ("empty structs that double, initialized", CHECK, "L0002",
     lambda: chain(60, "struct S0 {}", "struct S@ { S% a; S% b; }") + "static S60 s = {1};"),
    ("a long vector, initialized", CHECK, "L0002", lambda: "static vector<float, 2000000000> v = {1, 2};"),
    ("many fields with initializers", CHECK, CLEAN, lambda: chain(3000, "struct S {", "float a@ = 1;") + "}; void f() { S s; }"),
    ("many differentiable fields", CHECK, CLEAN, lambda: chain(2000, "struct S : IDifferentiable {", "float a@;") + "}"),
    ("many overloads", CHECK, "L0002", lambda: chain(5000, "", "struct S@ {}; void f(S@ s) {} void g@(S@ s) { f(s); }")),
    ("many prototypes", CHECK, CLEAN, lambda: chain(1000, "", "struct S@ {}; void f(S@ s); void g@(S@ s) { f(s); }")),
    ("many blocks of a namespace", CHECK, "L0002",
     lambda: chain(20_000, "namespace n { void f0() {} }", "namespace n { void f@() { f%(); } }")),
    ("many namespaces in use", CHECK, "L0002",
     lambda: chain(5000, "", "namespace n@ { void f@() {} } using namespace n@; void g@() { f@(); }")),
    ("many extensions", CHECK, "L0002", lambda: chain(20_000, "struct S {}", "extension S { int f@() { return f@(); } }")),
    ("many interfaces from extensions", CHECK, "this type's interfaces",
     lambda: chain(600, "struct S {}", "interface A@ {} interface B@ {} extension S : A@, B@ {}")),
    ("many parameters", CHECK, "L0002", lambda: chain(20_000, "void f(int a0", ", int a@") + ") {}"),
    ("a chain of fields", CHECK, "nesting of fields", lambda: chain(20_000, "struct S0 { float a; }", "struct S@ { S% a; }")),
    ("many long arrays, initialized", CHECK, CLEAN, lambda: chain(300, "", "static float a@[1000000] = {1};")),
    ("many cases that fall through", SPIRV, "", lambda: kernel(chain(3000, "switch (int(result[0])) {", "case @: result[1] += 1;") + "}")),
    ("structs that double", SPIRV, "L0002", lambda: kernel("S60 s; result[0] = sizeof(S60);", DOUBLING_STRUCTS)),
    ("structs that double, initialized", SPIRV, "L0002", lambda: kernel("S60 s = {};", DOUBLING_STRUCTS)),
    ("a struct in itself", SPIRV, "error[", lambda: kernel("S<int> s;", "struct S<T> { S<S<T>> next; }")),
    ("endless generic recursion", SPIRV, "L0002",
     lambda: kernel("f(1);", "struct W<T> { T t; }; void f<T>(T t) { f(W<T>(t)); }")),
    ("endless recursion on a number", SPIRV, "L0002",
     lambda: kernel("result[0] = f<0>();", "int f<let N : int>() { return f<N + 1>() + f<N + 2>(); }")),
    ("endless associated types", SPIRV, "error[", lambda: kernel(
        "S<int>.A a;", "interface I { associatedtype A; } struct S<T> : I { typealias A = S<S<T>>.A; }")),
    ("a chain of associated types", SPIRV, "", lambda: kernel("f<S>();", (
        "interface I { associatedtype A : I; static int n(); } struct S : I { typealias A = S; static int n() { return 1; } };"
        "void f<T : I>() { result[0] = T" + ".A" * 40 + ".n(); }"))),
    ("a constraint on a long chain of associated types", CHECK, "L0002", lambda: (
        f"interface I {{ associatedtype A : I; }}\ninterface J {{}}\nvoid f<T : I>(T t) where T{'.A' * 40} : J {{}}\n")),
    ("a pair of interface handles", SPIRV, "L5005", lambda: kernel("DifferentialPtrPair<IDifferentiablePtrType> p;")),
    ("endless differentials", SPIRV, "L0002", lambda: kernel("W<IDifferentiablePtrType> w;", (
        "struct W<T : IDifferentiablePtrType> : IDifferentiablePtrType { typealias Differential = W<T.Differential>; }"))),
    ("endless constants", SPIRV, "error[", lambda: kernel(
        "float a[S<0>.v];", "struct S<let N : int> { static const int v = S<N + 1>.v + S<N + 2>.v; }")),
    ("endless recursion", RUN, "error[", lambda: kernel("result[0] = f(1);", function("return f(x) + 1;"))),
    ("deep calls", SPIRV, "L0002", lambda: kernel("result[0] = f5000(1);", chain(
        5000, "float f0(float x) { return x; }", "float f@(float x) { return f%(x); }"))),
    ("inlining that doubles", SPIRV, "", lambda: kernel("result[0] = f40(result[1]);", chain(
        40, "float f0(float x) { return sin(x); }", "[ForceInline] float f@(float x) { return f%(f%(x)); }"))),
    ("calls that double", HLSL, "", lambda: kernel("result[0] = f40(result[1]);", chain(
        40, "float f0(float x) { return sin(x); }", "float f@(float x) { return f%(f%(x)); }"))),
    ("differentiated calls that double", SPIRV, "", lambda: kernel(BACKWARD.format("f40"), chain(
        40, DIFFERENTIABLE, "[Differentiable] float f@(float x) { return f%(f%(x)); }"))),
    ("deep differentiated calls", SPIRV, "L0002", lambda: kernel(BACKWARD.format("f900"), chain(
        900, DIFFERENTIABLE, "[Differentiable] float f@(float x) { return f%(x) * x; }"))),
    ("contexts nested past SPIR-V's limit", SPIRV, "nesting of structs", lambda: kernel(BACKWARD.format("f300"), chain(
        300, "[Differentiable] [PreferCheckpoint] float f0(float x) {"
        " [MaxIters(4)] for (int i = 0; i < x; i++) x = sin(x); return x; }",
        "[Differentiable] [PreferCheckpoint] float f@(float x) { return sin(f%(x * x)); }"))),
    ("parameters past SPIR-V's limit", SPIRV, "parameters in SPIR-V", lambda: kernel(
        f"result[0] = f({', '.join(['result[1]'] * 300)});",
        f"float f({', '.join(f'float x{i}' for i in range(300))}) {{ return sin(x0) + x299; }}")),
    ("a derivative of order 30", SPIRV, "L0002", lambda: kernel("result[0] = f30(result[1]);", chain(
        30, DIFFERENTIABLE.replace("x * x", "sin(x * x)"), "[Differentiable] float f@(float x) { return fwd_diff(f%)(diffPair(x, 1.0)).d; }"))),
    ("a large context", SPIRV, "L0002", lambda: kernel(BACKWARD.format("f"), "[Differentiable] " + function(
        "[MaxIters(2000000000)] while (x < 9) x = x * x; return x;"))),
    ("unrolling", SPIRV, "E40020", lambda: unrolled(2_000_000_000, 1)),
    ("nested unrolling", SPIRV, "error[", lambda: unrolled(1000, 4)),
    ("$for", SPIRV, "L0002", lambda: kernel("$for (i in Range(0, 2000000000)) { result[i] = i; }")),
    ("nested $for", SPIRV, "L0002", lambda: kernel(nested("$for (i in Range(0, 1000)) {", "result[i] += 1;", "}", 4))),
    ("an array of 2^31", SPIRV, "error[", lambda: kernel("float a[2147483648]; a[1] = 1; result[0] = a[int(result[1])];")),
    ("an array of 2^31 - 1, run", RUN, "L0002", lambda: kernel("float a[2147483647]; a[1] = 1; result[0] = a[int(result[1])];")),
    ("an array of 2^31 - 1, initialized", SPIRV, "L0002", lambda: kernel("float a[2147483647] = {1}; result[0] = a[int(result[1])];")),
    ("an array of 2^31 - 1, in zeros", SPIRV, "", lambda: kernel("float a[2147483647] = {}; result[0] = a[int(result[1])];")),
    ("an array of 2^31 - 1, in zeros of HLSL", HLSL, "", lambda: kernel("float a[2147483647] = {}; result[0] = a[int(result[1])];")),
    ("an array of 2^31 - 1, as a parameter", SPIRV, "", lambda: kernel("result[0] = a[1][1];", "uniform float a[2147483647][2147483647];")),
    ("an array of 2^31 - 1, copied", SPIRV, "", lambda: kernel("let s = b[0]; b[1] = s;", "struct S { bool a[2147483647]; }; RWStructuredBuffer<S> b;")),
    ("an array of 2^31 - 1, differentiated", SPIRV, "", lambda: kernel(BACKWARD.format("f"), "[Differentiable] " + function(
        "float a[2147483647]; a[int(x)] = x; return a[1] * x;"))),
    ("an array of 2^31 - 1, as an output", SPIRV, "error[", lambda: '[shader("vertex")] void main(out float a[2147483647] : A) { a[0] = 1; }'),
    ("an array of 2^31 - 1, loaded", SPIRV, "L0002", lambda: kernel("result[0] = b.Load<S>(0).a[int(result[1])];", "struct S { float a[2147483647]; }; ByteAddressBuffer b;")),
    ("arrays of arrays, initialized", SPIRV, "L0002", lambda: kernel("float a[99999][99999] = {{1}}; result[0] = a[1][int(result[1])];")),
    ("a vector of 2^31 - 1", SPIRV, "error[", lambda: kernel("vector<float, 2147483647> v = result[1]; result[0] = sin(v)[int(result[0])];")),
    ("an endless loop", RUN, "L0002", lambda: kernel("while (result[0] > 0) result[1] += 1;")),
    ("an endless loop that copies", RUN, "L0002", lambda: kernel(
        "float a[100000] = {}; float b[100000] = {}; while (result[0] > 0) { a[int(result[1])] += 1; b = a; b[int(result[0])] += 1; a = b; } result[0] = a[2];")),
    ("an endless loop with barriers", RUN, "L0002", lambda: kernel("while (result[0] > 0) GroupMemoryBarrierWithGroupSync();", threads=64)),
    ("an endless loop in a wave", RUN, "L0002", lambda: kernel("while (WaveActiveSum(result[0]) > 0) result[1] += 1;", threads=64)),
    ("an endless loop that prints", RUN, "L0002", lambda: kernel('while (result[0] > 0) printf("%f\\n", result[1]);')),
    ("a wide printf", RUN, "printf", lambda: kernel('printf("%2000000000d", 1);')),
    ("many groups", [*RUN, "--groups", "65535,65535,65535"], "L0002", lambda: kernel("")),
    ("many threads", RUN, "error[", lambda: kernel("result[0] = 1;", threads=1 << 30)),
    ("nested settings", CHECK, "L9001", lambda: {"main.slang": "", "slangdconfig.json": nested('{"a":', "1", "}")}),
]


def run(executable, arguments, files):
    """Returns the status, the output and the resources used."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        for name, text in ({"main.slang": files} if isinstance(files, str) else files).items():
            Path(folder, name).write_text(text)

        def confine():
            resource.setrlimit(resource.RLIMIT_CPU, (HANG_CPU_S, HANG_CPU_S))
            resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))

        process = subprocess.Popen([executable, *arguments], cwd=folder, stdout=output, stderr=output, preexec_fn=confine)
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return process.returncode, output.read().decode(errors="replace"), used


def main():
    executable, parts = Path(sys.argv[1]).resolve(), sys.argv[2:]
    failures = 0
    for name, arguments, words, make in CASES:
        if parts and not any(part in name for part in parts):
            continue
        status, output, used = run(executable, arguments, make())
        passed = status == (0 if words in ("", CLEAN) else 1) and words in output and used.ru_maxrss <= MEMORY_KB
        print(f"{used.ru_utime + used.ru_stime:5.2f} s {used.ru_maxrss >> 10:4} MB  {name}", flush=True)
        if not passed:
            errors = [line[:200] for line in output.splitlines() if "error" in line]
            print(f"FAILED: wanted '{words}', and got status {status} with {errors[:2]}")
            failures += 1
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
