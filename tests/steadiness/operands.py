#!/usr/bin/env python3
"""Puts every kind of operand in every position, as half-typed code does, and fails when the compiler faults.

  operands.py build/slanglens [PART_OF_A_POSITION...]

Most cases are errors, and which ones is not judged. Those that pass the checker are also lowered.
"""
import itertools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# Checking a module stops at 1000 errors.
CASES_PER_FILE = 200
HANG_S = 300

PRELUDE = """\
[Differentiable] float plain(float x) { return x; }
void overloaded(int a) {} void overloaded(float a) {} void writes(out float a) { a = 0; } void nothing() {}
T generic<T>(T t) { return t; } void variadic<each T>(expand each T t) {} void takes(IFunc<float, float> f) {}
namespace Space {} interface IThing {} enum Enum { A }; struct Box<T> {}; struct Sized<let N : int> {}
struct Thing : IThing { float f; float method() { return 1; } property float got { get { return 1; } }
    __subscript(int i) -> float { get { return 1; } } }
RWStructuredBuffer<Atomic<int>> atomics; Texture2D texture; ConstantBuffer<Thing> constants;
static const float x = 1; static float3 v; uniform float2x2 m; static const bool b = true; static Thing s; static float a[2];
"""
PARAMETERS = """float x, float3 v, float2x2 m, int i, bool b, Thing s, IThing any, float* p, Enum e, float a[2], \
Tuple<int, float> pair, Optional<int> maybe"""
# One line for each case. A generic function is lowered only where it is called.
FUNCTION = """float case{number}<T, let N : int, each P>({parameters}, T t, expand each P pack) {{ {code}; return x; }} \
float call{number}({parameters}) {{ return case{number}<int, 2, int, float>(x, v, m, i, b, s, any, p, e, a, pair, maybe, i, i, x); }}
"""
NAMESPACE = "namespace case{number} {{ {code} }}\n"

OPERANDS = [
    "plain", "overloaded", "generic", "generic<int>", "sin", "s.method", "Thing.method", "fwd_diff(plain)",
    "((float y) => y)", "Thing", "float", "float3", "void", "Box", "Box<int>", "IThing", "Enum", "T", "P", "Space",
    "{}", "{1, 2}", "nothing()", '"text"', "none", "nullptr", "pack", "N", "Enum.A", "s.got", "undefined", "this",
    "-1", "x", "v", "m", "b", "s", "any", "p", "a", "pair", "maybe", "t", "texture", "constants", "atomics[0]",
]

BINARY = "+ - * / % << >> & | ^ && || == != < <= > >= , = += -= *= /= %= <<= >>= &= |= ^=".split()
# Each @ takes the same operand.
POSITIONS = [
    *(form for op in BINARY for form in (f"i {op} @", f"@ {op} i")),
    *(f"{place} {op} @" for place in ("x", "v", "m", "s", "p", "e", "atomics[0]") for op in ("=", "+=", "*")),
    *(f"{op} @" for op in "+ - ! ~ * & ++ -- no_diff try each expand new return throw defer".split()),
    *(f"{callee}(@)" for callee in """plain overloaded writes generic variadic takes sin float float3 float2x2 Thing Enum T
        sizeof alignof countof detach diffPair fwd_diff bwd_diff makeTuple reinterpret<int> bit_cast<int> __getAddress
        __first __trimFirst static_assert""".split()),
    *(f"{indexed}[@]" for indexed in "a v m p s pair texture float".split()),
    *(f"{generic}<@> z" for generic in "Box Sized Optional Tuple Ptr DifferentialPair StructuredBuffer".split()),
    *(f"{declared} = @" for declared in ("var z", "let z", "float z", "float z[]", "IThing z", "Optional<float> z",
                                         "static const int z", "Tuple<int, float> z", "typealias Z")),
    *(f"{declared} = {{@, @}}" for declared in ("var z", "float z[]", "float3 z", "float2x2 z", "Thing z")),
    "@", "@++", "@()", "@[]", "@.x", "@->f", "@::A", "@._0", "@.Differential", "@ z", "@ z = {}", "@* z", "float z[@]",
    "@ ? x : x", "max(@, x)", "mul(@, @)", "float3(@, 1, 2)", 'printf("%d", @)', "bwd_diff(@)(x)", "fwd_diff(plain)(@)",
    "generic<@>(x)", "vector<@, 2> z", "vector<float, @> z", "expand variadic(each @)", "let z = () => @",
    "let z = (@ y) => 1", "if (@) {}", "if (let z = @) {}", "while (@) {}", "for (@; @; @) {}", "do {} while (@)",
    "switch (@) { case 0: break; }", "switch (i) { case @: break; }", "[unroll(@)] for (;;) {}", "[MaxIters(@)] for (;;) {}",
    "struct Z : @ {}", "struct Z { float f = @; }", "enum Z { A = @ }", "spirv_asm { OpNop $@ }",
]
DECLARATIONS = [
    *(f"[{attribute}(@)] [Differentiable] float z(float y) {{ return y; }}" for attribute in """ForwardDerivative
        BackwardDerivative ForwardDerivativeOf BackwardDerivativeOf PrimalSubstitute PrimalSubstituteOf PreferRecompute
        OverloadRank require deprecated Specialize vk::spirv_instruction DllImport""".split()),
    *(f'[{attribute}] [shader("compute")] void z() {{}}' for attribute in ("numthreads(@, 1, 1)", "WaveSize(@)")),
    *(f"[{attribute}(@)] const int z = 1;" for attribute in ("vk::binding", "vk::constant_id", "format")),
    *(f"{declared} = @;" for declared in ("static const int z", "static var z", "static const float z[]", "uniform float z",
                                          "typealias Z", "typealias Z<T, let N : int, each P>", "export struct Z : IThing")),
    *(f"{generic}<T, let N : int, each P>{rest} where {clause} {{}}" for generic, rest in (("void z", "()"), ("struct Z", ""))
      for clause in ("@ : IThing", "T : @", "T == @", "@ == T", "T(@)", "nonempty(@)")),
    *(f"struct Z<T, let N : int, each P> {{ {member} }}" for member in (
        "@ f;", "float f = @;", "int f : @;", "static const int f = @;", "property @ f { get; }", "__init(@ y = @) {}",
        "__subscript(@ y) -> @ { get; }")),
    "@ z;", "float z[@];", "typedef @ Z;", "using @;", "[shader(@)] void z() {}", "[anyValueSize(@)] interface Z {}",
    "@ z() {}", "void z(@ y) {}", "void z(float y = @) {}", "void z() throws @ {}", "void z(functype(@) -> @ y) {}",
    "[Differentiable] @ z(@ y) { return y; }", '[shader("fragment")] @ z(@ y) { return y; }', "struct Z : @ {}",
    "interface Z : @ {}", "interface Z { associatedtype A : @; }", "enum Z : @ { A }", "enum Z { A = @, B }",
    "extension @ {}", "struct Z {}; extension Z : @ {}", "extension<T : @> T {}", "struct Z<U : @> {}",
    "struct Z<U = @> {}; Z z;", "struct Z<let M : @> {}; Z<1> z;", "struct Z<let M : int = @> {}; Z z;",
    "struct Z : IDifferentiable { typealias Differential = @; float f; }",
    "struct Z : IDifferentiable { [DerivativeMember(@)] float f; }", "layout(binding = @) uniform Texture2D z;",
]
# @ and # take every pair of operands.
PAIRS = ["@ + #", "@ == #", "@ & #", "@ = #", "@ *= #", "b ? @ : #", "(@) #", "@(#)", "@[#]", "@<#>()", "@ is #", "@ as #"]


def all_cases(parts):
    """Pairs of the text around a case and the case."""
    for position in POSITIONS + PAIRS + DECLARATIONS:
        if parts and not any(part in position for part in parts):
            continue
        for first, second in itertools.product(OPERANDS, OPERANDS if "#" in position else [""]):
            yield NAMESPACE if position in DECLARATIONS else FUNCTION, position.replace("@", first).replace("#", second)


def run(executable, folder, command, cases):
    """Returns what was printed, or None after a fault."""
    lines = (around.format(number=number, parameters=PARAMETERS, code=code) for number, (around, code) in enumerate(cases))
    Path(folder, "main.slang").write_text(PRELUDE + "".join(lines))
    done = subprocess.run([executable, *command, "main.slang"], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace", timeout=HANG_S)
    return done.stdout if done.returncode in (0, 1) and "L9003" not in done.stdout else None


def faults(executable, folder, cases):
    """The cases that cause a fault, found by halving."""
    output = run(executable, folder, ["check"], cases)
    if output is not None:
        first_line = PRELUDE.count("\n") + 1
        refused = {int(line) - first_line for line in re.findall(r"main\.slang:(\d+):\d+: error", output)}
        accepted = [case for number, case in enumerate(cases) if number not in refused]
        if not accepted or run(executable, folder, ["--emit", "ir"], accepted) is not None:
            return []
    if len(cases) == 1:
        return cases
    half = len(cases) // 2
    return faults(executable, folder, cases[:half]) + faults(executable, folder, cases[half:])


def main():
    executable, cases = Path(sys.argv[1]).resolve(), list(all_cases(sys.argv[2:]))
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        if "0 errors" not in (run(executable, folder, ["check"], [(FUNCTION, ""), (NAMESPACE, "")]) or ""):
            sys.exit("the text around the cases has an error")
        for start in range(0, len(cases), CASES_PER_FILE):
            for _, code in faults(executable, folder, cases[start:start + CASES_PER_FILE]):
                print(f"FAULT: {code}", flush=True)
                failed += 1
    print(f"{len(cases) - failed} of {len(cases)} cases pass")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
