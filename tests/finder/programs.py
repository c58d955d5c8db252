#!/usr/bin/env python3
"""Compares seeded programs under slanglens and slangc: the verdict, and the values from our interpreter, our SPIR-V
and slangc's SPIR-V. Prints each difference that has no L62xx warning, and shrinks the first few of each sort.

  programs.py build/slanglens path/to/slangc --first 5000 --count 2000
"""
import bisect
import collections
import itertools
import re
import sys
from dataclasses import dataclass

from compilers import BUFFERS, Dispatch, Failure, command_line, errors, in_parallel
from seeded import generate
from seeded.generator import INPUTS
from seeded.marks import applied, edits_of, source_of

PER_MODULE = 40
# A program gives a digest of all that it has shown, and the last value.
PRELUDE = BUFFERS + """static uint digest = 0;
static uint last = 0;
void see(uint value) { digest = digest * 31 + value + 1; last = value; }
"""


class Module:
    """Many programs in one file. Each has a namespace, and a workgroup to run in."""

    def __init__(self, sources: list[str]) -> None:
        # An extension of a built-in type reaches out of its namespace.
        apart = [source.replace("method_", f"method{index}_") for index, source in enumerate(sources)]
        parts = [PRELUDE, *(f"namespace p{index} {{\n{source}}}\n" for index, source in enumerate(apart))]
        self.ends = list(itertools.accumulate(part.count("\n") for part in parts))
        cases = "".join(f"    case {index}: p{index}::run(); break;\n" for index in range(len(sources)))
        self.text = "".join(parts) + f"""[shader("compute")] [numthreads(1, 1, 1)]
void computeMain(uint3 group : SV_GroupID) {{
    digest = last = 0;
    switch (group.x) {{\n{cases}    }}
    result[group.x * 2] = digest;
    result[group.x * 2 + 1] = last;
}}
"""
        self.dispatch = Dispatch(INPUTS, 2 * len(sources), len(sources))

    def by_program(self, diagnostics: list) -> dict:
        """The first of each program."""
        found = {}
        for each in diagnostics:
            if each.file.endswith("program.slang") and self.ends[0] < each.line <= self.ends[-1]:
                found.setdefault(bisect.bisect_left(self.ends, each.line) - 1, each)
        return found


@dataclass(frozen=True)
class Answer:
    """One of: the values, an error's number, or a tool's failure."""
    values: tuple[int, ...] = ()
    error: str = ""
    said: str = ""

    def __str__(self) -> str:
        return f"{self.values}" if self.values else f"{self.error} {self.said}".strip()


def answers(compiler, run, sources: list[str], expects_errors: bool = False) -> list[Answer]:
    """A program that stops the module is taken out, by its error's line or else by halving."""
    if not sources:
        return []
    module = Module(sources)
    failure = ""
    try:
        if not expects_errors:
            words = run(module.text, module.dispatch)
            return [Answer(tuple(words[at:at + 2])) for at in range(0, len(words), 2)]
    except Failure as stopped:
        failure = str(stopped)
    try:
        is_refused = expects_errors or re.search(r"^(?!spirv-val|vkrun)\S+ exited with (1|255):", failure)
        refused = module.by_program(errors(compiler.check(module.text, "spirv"))) if is_refused else {}
    except Failure:
        refused = {}
    if refused:
        others = [source for index, source in enumerate(sources) if index not in refused]
        rest = iter(answers(compiler, run, others, expects_errors))
        return [Answer(error=refused[index].code, said=refused[index].message) if index in refused else next(rest)
                for index in range(len(sources))]
    if expects_errors:
        return answers(compiler, run, sources)
    if len(sources) == 1:
        code = re.search(r"error\[(E[1-8]\d+)", failure)
        return [Answer(error=code[1] if code else "", said=failure)]
    return answers(compiler, run, sources[:len(sources) // 2]) + answers(compiler, run, sources[len(sources) // 2:])


@dataclass(frozen=True)
class Outcome:
    sort: str
    details: str

    @property
    def differs(self) -> bool:
        return self.sort not in ("same values", "same error", "warned")


def judge(theirs: Answer, interpreted: Answer, compiled: Answer, is_warned: bool) -> Outcome:
    def verdict(answer: Answer) -> str:
        return "runs" if answer.values else answer.error or re.sub(r"\S*[\d%/]\S*", "#", answer.said)[:110]

    details = f"slangc: {theirs}\ninterpreter: {interpreted}\nSPIR-V: {compiled}"
    if not compiled.error and (interpreted != compiled or not compiled.values):
        return Outcome(f"our interpreter: {verdict(interpreted)}; our SPIR-V: {verdict(compiled)}", details)
    if compiled.error and compiled.error == theirs.error:
        return Outcome("same error", details)
    if compiled == theirs:
        return Outcome("same values", details)
    if is_warned and compiled.values:
        return Outcome("warned", details)
    if compiled.values and theirs.values:
        return Outcome("other values", details)
    return Outcome(f"slangc: {verdict(theirs)}; slanglens: {verdict(compiled)}", details)


class Finder:
    def __init__(self, options) -> None:
        self.ours, self.theirs, self.skips_device = options.slanglens, options.slangc, options.no_device

    def compare(self, sources: list[str], only_valid: bool = False) -> list[Outcome]:
        ours, theirs = self.ours, self.theirs
        # Without the device our SPIR-V is still written, for the errors that only a target raises.
        run = self.interpret_if_valid if self.skips_device else ours.run
        compiled = answers(ours, run, sources)
        valid = [index for index, each in enumerate(compiled) if not each.error]
        invalid = [] if only_valid else [index for index, each in enumerate(compiled) if each.error]
        module = Module([sources[index] for index in valid])
        try:
            warnings = [each for each in ours.check(module.text, "spirv") if each.code.startswith("L62")]
        except Failure:
            warnings = []
        warned = {valid[index] for index in module.by_program(warnings)}
        # slangc often crashes where we warn, and each crash costs many runs.
        asked = [index for index in valid if index not in warned]

        def by_index(indices: list[int], *how, **more) -> dict:
            return dict(zip(indices, answers(*how, [sources[index] for index in indices], **more), strict=True))

        interpreted = dict(enumerate(compiled)) if self.skips_device else by_index(valid, ours, ours.interpret)
        slangc = by_index(asked, theirs, theirs.run) | by_index(invalid, theirs, theirs.run, expects_errors=True)
        return [judge(slangc.get(index, Answer()), interpreted.get(index, Answer()), each, index in warned)
                for index, each in enumerate(compiled)]

    def interpret_if_valid(self, text: str, dispatch: Dispatch) -> list[int]:
        for error in errors(self.ours.check(text, "spirv")):
            raise Failure(f"check exited with 1: error[{error.code}]: {error.message}")
        return self.ours.interpret(text, dispatch)

    def shrink(self, program: str, outcome: Outcome) -> tuple[str, Outcome]:
        """Tries many cuts in one module, and then the longest run of those that kept the difference."""
        only_valid = not re.search(r"slanglens: [EL]\d", outcome.sort)

        def still_differing(programs: list[str]) -> list[tuple[int, Outcome]]:
            sources = [source_of(each) for each in programs]
            # Where a tool fails, halving would come down to single programs anyway.
            modules = [[each] for each in sources] if "exited" in outcome.sort else [sources]
            outcomes = [each for module in modules for each in self.compare(module, only_valid)]
            return [(index, each) for index, each in enumerate(outcomes) if each.sort == outcome.sort]

        failed = set()
        while True:
            edits = [each for each in edits_of(program) if (program[each.begin:each.end], each.text) not in failed]
            edits = edits[:16]
            if not edits:
                return program, outcome
            kept = [edits[index] for index, _ in still_differing([applied(program, [each]) for each in edits])]
            failed |= {(program[each.begin:each.end], each.text) for each in edits if each not in kept}
            runs = list(dict.fromkeys(applied(program, kept[:count + 1]) for count in range(len(kept))))
            for index, found in still_differing(runs)[-1:]:
                program, outcome = runs[index], found


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--shrink", type=int, default=2, help="how many differences of each sort to shrink")
    parser.add_argument("--without", default="", help="rules of the generator to leave out, with commas")
    parser.add_argument("--no-device", action="store_true", help="do not run our own SPIR-V")
    options = parser.parse_args()
    finder = Finder(options)
    seeds = range(options.first, options.first + options.count)
    programs = [generate(seed, frozenset(options.without.split(","))) for seed in seeds]
    sources = [source_of(each) for each in programs]
    modules = [sources[at:at + PER_MODULE] for at in range(0, len(sources), PER_MODULE)]
    sorts = collections.defaultdict(list)
    for index, outcome in enumerate(itertools.chain(*in_parallel(finder.compare, modules))):
        sorts[outcome.sort].append((index, outcome))
    for sort, found in sorts.items():
        named = f" (seeds {' '.join(str(seeds[index]) for index, _ in found[:12])})" * found[0][1].differs
        print(f"{len(found):5} {sort}{named}", flush=True)
    differing = [found for found in sorts.values() if found[0][1].differs]
    for found in differing:
        for index, outcome in sorted(found, key=lambda each: len(sources[each[0]]))[:options.shrink]:
            program, shrunk = finder.shrink(programs[index], outcome)
            print(f"\n== seed {seeds[index]}: {shrunk.sort}\n{shrunk.details}\n{source_of(program)}", flush=True)
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
