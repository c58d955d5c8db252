#!/usr/bin/env python3
"""Gives each operator, constructor and built-in function a matrix of argument types, in both compilers.

  matrix.py build/slanglens SLANGC [--match REGEX] [--values interp|spirv] [--one-in N] [--show N]

It compares the verdict and the result's type, and with --values the value too. A difference is silent unless
slanglens gives an error or an L62xx warning for that case. The status is 1 when there is a silent one.
"""

import collections
import itertools
import re
import sys
import zlib
from dataclasses import dataclass

from compilers import Failure, Slangc, Slanglens, command_line, errors, in_parallel
from matrix_cases import PRELUDE, RESOURCES, Case, all_cases
from matrix_values import compare_values, expression, generic_parameters, parameters

# Below the number of errors at which slanglens stops.
CASES_PER_PROGRAM = 400
HEAD = PRELUDE + RESOURCES + "bool yes() { return true; }\n"
# These two are differences, but not silent ones: slanglens gives an error.
ONLY_SLANGC, OTHER_NUMBER = "only slangc accepts", "other number"
PROBED = re.compile(r"expected .*?'Probe', (?:but this is|got) '(.*?)'")


@dataclass(frozen=True)
class Verdict:
    """The type of the case's value, or the number of its first error."""

    text: str
    is_valid: bool = False


def canonical(name: str) -> str:
    name = re.sub(r"\s|\b(const|no_diff)\b", "", name)
    name = re.sub(r",Access\.ReadWrite,AddressSpace\.Device,DefaultDataLayout", "", name)
    name = re.sub(r"vector<(?!T\b)(\w+),(\d)>", r"\1\2", name)
    return re.sub(r"matrix<(?!T\b)(\w+),(\d),(\d)>", r"\1\2x\3", name)


def line_of(case: Case, index: int, declared: str = "Probe") -> str:
    """Nothing converts to a Probe, so the error for that names the type of the expression."""
    body = f"{declared} probe = {expression(case)};"
    line = f"{case.declarations} void case{index}{generic_parameters(case)}({parameters(case)}) {{ {body} }}\n"
    return line.replace("@", f"helper{index}")


def verdicts(compiler: Slangc | Slanglens, cases: list[Case]) -> list[Verdict]:
    try:
        found = compiler.check(HEAD + "".join(line_of(case, index) for index, case in enumerate(cases)))
    except Failure:
        found = None
    by_line = collections.defaultdict(list)
    for diagnostic in found or []:
        by_line[diagnostic.line - HEAD.count("\n") - 1].append(diagnostic)
    # Every case has an error, so one without means that the compiler gave up.
    if len(cases) > 1 and not all(errors(by_line[index]) for index in range(len(cases))):
        half = len(cases) // 2
        return verdicts(compiler, cases[:half]) + verdicts(compiler, cases[half:])

    def verdict(said: list) -> Verdict:
        if not errors(said):
            return Verdict("crash")
        first = min(errors(said), key=lambda each: PROBED.search(each.message) is not None)
        probed = PROBED.search(first.message)
        return Verdict(canonical(probed[1]), True) if probed else Verdict(first.code)

    return [verdict(by_line[index]) for index in range(len(cases))]


def is_warned(slanglens: Slanglens, case: Case) -> bool:
    return any(each.code.startswith("L62") for each in slanglens.check(HEAD + line_of(case, 0, "let")))


def kind_of(slanglens: Slanglens, case: Case, ours: Verdict, theirs: Verdict) -> str | None:
    if ours.text == theirs.text:
        return None
    if not ours.is_valid:
        return "crash" if ours.text == "crash" else ONLY_SLANGC if theirs.is_valid else OTHER_NUMBER
    if theirs.is_valid or theirs.text == "crash":
        return None if is_warned(slanglens, case) else "other type"
    return "only we accept"


def batches(cases: list[Case]) -> list[list[Case]]:
    """A batch stays within one family, so that a change to one leaves slangc's answers for the others."""
    families = collections.defaultdict(list)
    for case in cases:
        families[case.family].append(case)
    return [
        family[start : start + CASES_PER_PROGRAM]
        for family in families.values()
        for start in range(0, len(family), CASES_PER_PROGRAM)
    ]


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("--match", default="", help="only the cases whose family and text match this")
    parser.add_argument("--values", choices=["interp", "spirv"], help="also run what both accept, in this way")
    parser.add_argument("--one-in", type=int, default=1, metavar="N", help="run only a sample of the cases")
    parser.add_argument("--show", type=int, default=8, help="how many differences to list of each kind")
    arguments = parser.parse_args()

    def is_wanted(case: Case) -> bool:
        return re.search(arguments.match, f"{case.family}: {case}") is not None

    def is_sampled(case: Case) -> bool:
        return zlib.crc32(str(case).encode()) % arguments.one_in == 0

    def compare(cases: list[Case]) -> tuple[int, int, list[tuple[str, Case, str]]]:
        if not any(map(is_wanted, cases)):
            return 0, 0, []
        rows = list(zip(cases, verdicts(arguments.slanglens, cases), verdicts(arguments.slangc, cases), strict=True))
        found = [
            (kind, case, f"{ours.text}, slangc {theirs.text}")
            for case, ours, theirs in rows
            if (kind := kind_of(arguments.slanglens, case, ours, theirs))
        ]
        run = 0
        if arguments.values:
            valid = [
                (case, theirs.text)
                for case, ours, theirs in rows
                if ours == theirs and theirs.is_valid and case.is_run and is_wanted(case) and is_sampled(case)
            ]
            run, differences = compare_values(arguments.slanglens, arguments.slangc, arguments.values, valid)
            found += differences
        return sum(map(is_wanted, cases)), run, [row for row in found if is_wanted(row[1])]

    checked, run, found = zip(*in_parallel(compare, batches(all_cases())), strict=True)
    kinds = collections.defaultdict(list)
    for kind, case, detail in itertools.chain(*found):
        kinds[case.family, kind].append(f"{case}: {detail}")
    for (family, kind), lines in sorted(kinds.items()):
        print(f"{family}, {kind}: {len(lines)}")
        for line in lines[:: -(-len(lines) // arguments.show)] if arguments.show else []:
            print(f"    {line}")
    counts = collections.Counter(kind for kind, _, _ in itertools.chain(*found))
    refused, renumbered = (
        counts.pop(ONLY_SLANGC, 0) + counts.pop("only slangc compiles", 0),
        counts.pop(OTHER_NUMBER, 0),
    )
    print(
        f"{sum(checked)} cases checked and {sum(run)} run: {counts.total()} silent differences, "
        f"{refused} refused only by slanglens, {renumbered} refused with another number"
    )
    return counts.total() > 0


if __name__ == "__main__":
    sys.exit(main())
