#!/usr/bin/env python3
"""Compares verdicts and derivatives with slangc's SPIR-V, on inputs that cannot be folded.

  steps     each piece of derivative_steps.py alone
  builtins  each built-in function of floats, on scalars, vectors and matrices
  mixed     seeded functions of several steps, in branches and loops
  random    the programs of tests/random, which needs --generator

A difference is silent, and fails the run, unless slanglens gives an error or an L62xx warning.
"""
import math
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from compilers import BUFFERS, Dispatch, Failure, bits_float, command_line, errors, float_bits, in_parallel
from derivative_steps import COMPONENTWISE, CONTEXTS, GEOMETRIC, OTHER_CALLS, STEPS

INPUTS = [float_bits(0.625), float_bits(0.375), 1]
BATCH = 12
RESULTS = 6
TOLERANCE = 2e-3
SLOPE = """[Differentiable] float slope(float x, float y, int k)
{ return fwd_diff(f)(diffPair(x, 1.0), diffPair(y, 0.5), k).d; }
"""
FIRST_ORDER = """void probe(int at, float x, float y, int k) {
    let forward = fwd_diff(f)(diffPair(x, 1.0), diffPair(y, 0.5), k);
    var dx = diffPair(x); var dy = diffPair(y);
    bwd_diff(f)(dx, dy, k, 1.0);
    result[at] = asuint(forward.p); result[at + 1] = asuint(forward.d);
    result[at + 2] = asuint(dx.d); result[at + 3] = asuint(dy.d);
"""
SECOND_ORDER = """    result[at + 4] = asuint(fwd_diff(slope)(diffPair(x, 1.0), diffPair(y), k).d);
    bwd_diff(slope)(dx, dy, k, 1.0);
    result[at + 5] = asuint(dx.d);
"""


@dataclass(frozen=True)
class Case:
    name: str
    # Declares `void probe(int at, float x, float y, int k)`, which writes RESULTS words from `at`.
    source: str


def function_case(name: str, pieces: list[tuple[str, str]], order: int) -> Case:
    def spelt(text: str, index: int) -> str:
        # Nothing may follow a struct on the line of its `}`.
        return re.sub(r"\} ?(?=[\w[])", "}\n", text.replace("@D", "[Differentiable]").replace("@", str(index)))

    declarations = "".join(spelt(piece[0], index) + "\n" for index, piece in enumerate(pieces))
    body = "".join(f"    {{ {spelt(piece[1], index)} }}\n" for index, piece in enumerate(pieces))
    function = f"[Differentiable] float f(float v, float w, int k) {{\n{body}    return v + 0.5 * w;\n}}\n"
    probe = SLOPE + FIRST_ORDER + SECOND_ORDER if order > 1 else FIRST_ORDER
    return Case(name, declarations + function + probe + "}\n")


def builtin_calls() -> list[str]:
    shapes = {"": ["v", "w", "v * w"], ".y": ["float2(w, v)", "float2(v, w)", "float2(v * w)"],
              "[1][0]": ["float2x2(w, w, v, v)", "float2x2(v, v, w, w)", "float2x2(v * w)"]}
    calls = [f"{name}({', '.join(arguments[:count])}){part}" for count, names in COMPONENTWISE.items()
             for name in names.split() for part, arguments in shapes.items()]
    return calls + OTHER_CALLS + [f"float2({name}({', '.join(shapes[part][:count])})).y" for part in ("", ".y")
                                  for count, names in GEOMETRIC.items() for name in names.split()]


def mixed_case(seed: int, names: list[str], order: int) -> Case:
    draw = random.Random(seed)
    chosen = draw.sample(names, draw.randint(2, 3))
    pieces = [(STEPS[name][0], draw.choice(CONTEXTS).replace("%", f"{{ {STEPS[name][1]} }}") + " v = sin(v);")
              for name in chosen]
    return function_case(f"seed {seed} ({', '.join(chosen)})", pieces, order)


def without_unused(source: str) -> str:
    """The random programs share some helpers, which would bring their warnings to every one of them."""
    for line, name in reversed(re.findall(r"^(\[Differentiable\] [^(\n]*? (\w+)(?:<.*?>)?\(.*\}\n)", source, re.M)):
        if len(re.findall(rf"\b{name}\b", source)) == 1:
            source = source.replace(line, "")
    return source


def random_cases(generator: Path, first: int, count: int) -> list[Case]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([generator, str(first), str(count), folder], check=True)
        texts = {path.stem: path.read_text() for path in sorted(Path(folder).iterdir())}
    probe = """void probe(int at, float x, float y, int k) {
        let r = probe(DifferentialPair<float[4]>({ x, y, -x, x * y }, { 1.0, 0.5, -0.25, 0.75 }));
        for (int i = 0; i < 4; i++) result[at + i] = asuint(r[i]);
    }"""
    return [Case(name, without_unused(text.split("result;\n", 1)[1].split("[shader(")[0]) + probe)
            for name, text in texts.items()]


def program_of(cases: list[Case]) -> str:
    spaces = "".join(f"namespace c{index} {{\n{case.source}}}\n" for index, case in enumerate(cases))
    calls = "".join(f"    c{index}.probe({RESULTS * index}, asfloat(input[0]), asfloat(input[1]), int(input[2]));\n"
                    for index in range(len(cases)))
    return f'{BUFFERS}{spaces}[shader("compute")] [numthreads(1, 1, 1)] void computeMain() {{\n{calls}}}\n'


def agree(left: list[float], right: list[float]) -> bool:
    return all(math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE) or (math.isnan(a) and math.isnan(b))
               for a, b in zip(left, right, strict=True))


class Comparison:
    def __init__(self, slanglens, slangc) -> None:
        self.slanglens, self.slangc = slanglens, slangc

    def objections(self, case: Case) -> list[str]:
        found = self.slanglens.check(program_of([case]))
        return sorted({each.code for each in found if each.severity == "error" or each.code.startswith("L62")})

    def refusal_differences(self, case: Case, codes: list[str]) -> list[str]:
        """An error of ours must be one of slangc's too."""
        theirs = {each.code for each in errors(self.slangc.check(program_of([case])))}
        ours = {code for code in codes if not code.startswith("L62")}
        return [f"{case.name}: we give {sorted(ours)}, and slangc {sorted(theirs)}"] if not ours & theirs else []

    def value_differences(self, cases: list[Case]) -> list[str]:
        source, dispatch = program_of(cases), Dispatch(INPUTS, RESULTS * len(cases))
        try:
            runs = [[bits_float(word) for word in run(source, dispatch)]
                    for run in (self.slangc.run, self.slanglens.interpret, self.slanglens.run)]
        except Failure as failure:
            if len(cases) == 1:
                return [f"{cases[0].name}: {failure}"]
            return [line for part in (cases[0::3], cases[1::3], cases[2::3]) if part
                    for line in self.value_differences(part)]
        differences = []
        for index, case in enumerate(cases):
            theirs, *ours = (run[RESULTS * index:RESULTS * (index + 1)] for run in runs)
            differences += [f"{case.name}: slangc gives {[round(x, 4) for x in theirs]}, "
                            f"and we give {[round(x, 4) for x in own]}" for own in ours if not agree(theirs, own)][:1]
        return differences


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("source", choices=["steps", "builtins", "mixed", "random"])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--order", type=int, choices=[1, 2], default=1)
    parser.add_argument("--generator", type=Path, help="build/tests/random_programs")
    parser.add_argument("--match", default="", help="only the cases with this in their names")
    parser.add_argument("--show", action="store_true", help="print the programs instead")
    options = parser.parse_args()
    comparison = Comparison(options.slanglens, options.slangc)

    cases = [function_case(name, [step], options.order) for name, step in STEPS.items()]
    if options.source == "builtins":
        cases = [function_case(call, [("", f"v = {call};")], options.order) for call in builtin_calls()]
    elif options.source == "mixed":
        names = [case.name for case in cases if not comparison.objections(case)]
        cases = [mixed_case(options.first + index, names, options.order) for index in range(options.count)]
    elif options.source == "random":
        cases = random_cases(options.generator, options.first, options.count)
    cases = [case for case in cases if options.match in case.name]
    if options.show:
        print("\n".join(program_of([case]) for case in cases))
        return 0

    objections = in_parallel(comparison.objections, cases)
    quiet = [case for case, codes in zip(cases, objections, strict=True) if not codes]
    refused = [(case, codes) for case, codes in zip(cases, objections, strict=True)
               if not all(code.startswith("L62") for code in codes)]
    size = 1 if options.source == "random" else BATCH
    found = in_parallel(comparison.value_differences, [quiet[at:at + size] for at in range(0, len(quiet), size)])
    found += in_parallel(lambda pair: comparison.refusal_differences(*pair), refused)
    differences = [line for lines in found for line in lines]
    print(*differences, sep="\n")
    print(f"{len(cases)} cases: {len(quiet)} run, {len(refused)} refused, {len(cases) - len(quiet) - len(refused)} "
          f"with a warning; {len(differences)} silent differences")
    return 1 if differences or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
