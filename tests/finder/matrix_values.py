"""Runs cases of the matrix on inputs that come from a buffer, and compares what the two compilers compute."""

import math
import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from compilers import BUFFERS, Dispatch, Failure, Slangc, Slanglens, bits_float, errors, float_bits
from matrix_cases import CONSTRAINTS, ENUMS, FLOATS, LITERALS, PRELUDE, Case

NAMES = "abc"
# For each group, each operand's components: as integers, then as floats. The first operand of group 1 is negative.
INTEGER_INPUTS = [
    [[7, 1, 6], [2, 3, 1], [3, 5, 4]],
    [[-7, 5, -2], [3, 2, 4], [5, 6, 7]],
    [[1, 0, 3], [3, 2, 2], [0, 1, 2]],
]
FLOAT_INPUTS = [
    [[0.75, 2.25, 0.5], [1.25, 1.5, 3.5], [2.5, 3.25, 4.75]],
    [[-2.5, 0.25, -0.75], [1.75, 3.0, 1.5], [3.5, 4.5, 2.0]],
    [[3.5, 0.0, 1.0], [2.0, 1.25, 2.5], [0.25, 1.5, 3.0]],
]
INPUTS = [
    word
    for integers, floats in zip(INTEGER_INPUTS, FLOAT_INPUTS, strict=True)
    for word in [*sum(integers, []), *map(float_bits, sum(floats, []))]
]
GROUPS, WORDS_PER_GROUP = 3, 18
ONLY_GROUP_0 = re.compile(
    r"\b(sqrt|rsqrt|log\d*|powr?|acosh|normalize|rcp|smoothstep|lit|bitfield\w+|D3DCOLOR\w+|WaveActiveBallot)\("
)
RUNS_PER_PROGRAM = 120
TOLERANCES = {"half": 2e-2, "float": 1e-3, "double": 1e-3}


def expression(case: Case) -> str:
    return case.form.format(
        *(each if each in LITERALS else name for each, name in zip(case.operands, NAMES, strict=False))
    )


def parameters(case: Case) -> str:
    return ", ".join(f"{each} {name}" for each, name in zip(case.operands, NAMES, strict=False) if each not in LITERALS)


def generic_parameters(case: Case) -> str:
    if case.constraint is None:
        return ""
    return f"<T : {case.constraint}, let N : int>" if case.constraint else "<T, let N : int>"


@dataclass(frozen=True)
class Shape:
    scalar: str
    sizes: tuple[int, ...]

    @staticmethod
    def of(name: str, instance: str) -> "Shape":
        if generic := re.fullmatch(r"(?:vector|matrix)<(\w+),(.*)>", name):
            sizes = generic[2].replace("N", "3").split(",")
            return Shape(instance if generic[1] == "T" else generic[1], tuple(map(int, sizes)))
        scalar, rows, columns = re.fullmatch(r"(.*?)(?:(\d)(?:x(\d))?)?", instance if name == "T" else name).groups()
        return Shape(scalar, tuple(int(size) for size in (rows, columns) if size))

    def name(self) -> str:
        return self.scalar + "x".join(map(str, self.sizes))

    def subscripts(self) -> list[str]:
        found = [""]
        for size in self.sizes:
            found = [f"{outer}[{index}]" for outer in found for index in range(size)]
        return found

    def loaded(self, operand: int) -> str:
        def component(index: int) -> str:
            word = 3 * operand + (index + index // 3) % 3
            if self.scalar in FLOATS:
                return f"{self.scalar}(f{word})"
            return f"(i{word} > 2)" if self.scalar == "bool" else f"{self.scalar}(i{word})"

        components = ", ".join(map(component, range(len(self.subscripts()))))
        return f"{self.name()}({components})" if self.sizes else components

    def stores(self) -> list[str]:
        """The words that hold the value `r`."""
        if self.scalar in FLOATS:
            return [f"asuint(float(r{at}))" for at in self.subscripts()]
        if "64" in self.scalar:
            return [word for at in self.subscripts() for word in (f"uint(r{at})", f"uint(r{at} >> 32)")]
        return [f"uint(int(r{at}))" if self.scalar in ENUMS else f"uint(r{at})" for at in self.subscripts()]


@dataclass(frozen=True)
class Run:
    case: Case
    type: str
    instance: str

    def result(self) -> Shape:
        return Shape.of(self.type, self.instance)

    def operands(self) -> list[tuple[int, Shape]]:
        return [
            (at, Shape.of(each, self.instance)) for at, each in enumerate(self.case.operands) if each not in LITERALS
        ]

    def groups(self) -> Sequence[int]:
        """Those whose inputs the operation is defined for. On others the device may give any value."""
        case = self.case
        if case.operands[-1].startswith("bool") and re.search(r"[/%]|fmod", case.form):
            return []
        if ONLY_GROUP_0.search(case.form):
            return [] if case.operands[0] == case.operands[-1 if len(case.operands) < 3 else 1] in LITERALS else [0]
        # A negative float has no unsigned value, and a negative integer is a huge one.
        has_float = any(shape.scalar in FLOATS for _, shape in self.operands()) or self.result().scalar in FLOATS
        has_unsigned = re.search(r"uint|Wide|2u|pack|f16tof32|asdouble", f"{self.instance} {self.type} {case}")
        return [0, 2] if has_float and has_unsigned else range(GROUPS)


def program(runs: list[Run]) -> tuple[str, Dispatch]:
    """Run `n` is on line `n + 1`."""
    words = sum(len(run.result().stores()) for run in runs)
    functions, calls, at = [], [], 0
    for index, run in enumerate(runs):
        case = run.case
        functions.append(
            f"{case.declarations} {run.type} case{index}{generic_parameters(case)}({parameters(case)}) "
            f"{{ return {expression(case)}; }}\n".replace("@", f"helper{index}")
        )
        arguments = ", ".join(shape.loaded(operand) for operand, shape in run.operands())
        instance = "" if case.constraint is None else f"<{run.instance}, 3>"
        stores = run.result().stores()
        calls.append(
            f"{{ let r = case{index}{instance}({arguments}); "
            + " ".join(f"result[base + {at + offset}] = {word};" for offset, word in enumerate(stores))
            + " }\n"
        )
        at += len(stores)
    loads = "".join(
        f"int i{word} = int(input[first + {word}]); float f{word} = asfloat(input[first + {9 + word}]);\n"
        for word in range(9)
    )
    source = (
        "".join(functions) + PRELUDE + BUFFERS + "bool yes() { return input[0] != 0; }\n"
        '[shader("compute")] [numthreads(1, 1, 1)] void computeMain(uint3 group : SV_GroupID) {\n'
        f"uint first = group.x * {WORDS_PER_GROUP}; uint base = group.x * {words};\n{loads}{''.join(calls)}}}\n"
    )
    return source, Dispatch(INPUTS, GROUPS * words, GROUPS)


def outcomes(execute: Callable[[str, Dispatch], list[int]], runs: list[Run]) -> list[list[list[int]] | Failure]:
    """For each run, its words in each group, or why it alone fails."""
    if not runs:
        return []
    try:
        words = execute(*program(runs))
    except Failure as failure:
        if len(runs) == 1:
            return [failure]
        step = math.isqrt(len(runs))
        return [each for start in range(0, len(runs), step) for each in outcomes(execute, runs[start : start + step])]
    found, at, stride = [], 0, len(words) // GROUPS
    for run in runs:
        count = len(run.result().stores())
        found.append([words[group * stride + at : group * stride + at + count] for group in range(GROUPS)])
        at += count
    return found


def shown(run: Run, words: list[int]) -> list[float]:
    if run.result().scalar in FLOATS:
        return [float(f"{bits_float(word):.6g}") for word in words]
    return list(struct.unpack(f"<{len(words)}i", struct.pack(f"<{len(words)}I", *words)))


def agree(run: Run, ours: list[int], theirs: list[int]) -> bool:
    tolerance = TOLERANCES.get(run.result().scalar)
    if tolerance is None:
        return ours == theirs
    return all(
        math.isclose(left, right, rel_tol=tolerance, abs_tol=tolerance)
        # Outside a function's domain the device may give any value.
        or not math.isfinite(left)
        and (not math.isfinite(right) or re.match(r"a(sin|cos|tan)", run.case.form))
        for left, right in zip(shown(run, ours), shown(run, theirs), strict=True)
    )


def difference(run: Run, ours: list | Failure, theirs: list | Failure) -> tuple[str, str] | None:
    if isinstance(theirs, Failure):
        return None if isinstance(ours, Failure) else ("only we compile", str(theirs))
    if isinstance(ours, Failure):
        return "only slangc compiles", str(ours)
    for group in run.groups():
        if not agree(run, ours[group], theirs[group]):
            return "other value", f"group {group} gives {shown(run, ours[group])}, slangc {shown(run, theirs[group])}"
    return None


def compare_values(
    slanglens: Slanglens, slangc: Slangc, via: str, cases: list[tuple[Case, str]]
) -> tuple[int, list[tuple[str, Case, str]]]:
    """Takes each case with its type. Returns the number of runs, and the differences that got no warning."""
    every = [
        Run(case, name, instance)
        for case, name in cases
        if "." not in name
        for instance in ([""] if case.constraint is None else CONSTRAINTS[case.constraint])
    ]
    execute = slanglens.interpret if via == "interp" else slanglens.run
    count, found = 0, []
    for start in range(0, len(every), RUNS_PER_PROGRAM):
        runs = every[start : start + RUNS_PER_PROGRAM]
        warned = {each.line - 1 for each in slanglens.check(program(runs)[0], "spirv") if each.code.startswith("L62")}
        runs = [run for index, run in enumerate(runs) if index not in warned]
        for run, ours, theirs in zip(runs, outcomes(execute, runs), outcomes(slangc.run, runs), strict=True):
            # The interpreter also runs what SPIR-V cannot hold.
            if isinstance(theirs, Failure) and errors(slanglens.check(program([run])[0], "spirv")):
                continue
            if differs := difference(run, ours, theirs):
                found.append((differs[0], run.case, (f"as {run.instance}, " if run.instance else "") + differs[1]))
        count += len(runs)
    return count, found
