#!/usr/bin/env python3
"""Plants one mistake at a time in valid programs, and lists where the two compilers judge the result differently.

  mistakes.py build/slanglens SLANGC [FOLDER...] [--count 500] [--seed 0] [--target spirv]

The programs are the `.slang` files of the folders that both compilers accept: by default `tests/programs` and
`examples`. The compilers agree when both pass the changed file, or when we give slangc's first error with its number
and on its line. A file that passes and has an entry point is then compiled for the target, and compared again.
Many changes are harmless, so this finds false errors as well as missed ones. The exit status is 1 on a difference.
"""
import collections
import functools
import random
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from compilers import Diagnostic, Failure, Slangc, Slanglens, command_line, errors, in_parallel

ROOT = Path(__file__).resolve().parents[2]
SLANGC_FAULTS = ("E99997", "E99998", "E99999")
NAME = r"\b[A-Za-z_]\w*\b"
VALUE = r"(?<=[=(,] )[\w.]+(?=[,;)])|(?<=\()[\w.]+(?=[,)])"
STATEMENT = r"(?m)(?<=^)[ \t]+\w[^\n{}]*;"
DECLARATION_START = (r"(?m)(?:(?<=[(,] )|(?<=\()|(?<=^)|(?<=^    ))(?!return|case)"
                     r"(?=[A-Za-z]\w*(?:<[\w, ]+>)? \w+ *[=;,)(:\[])")
TYPES = ("void", "bool", "bool2", "int", "int3", "uint", "uint2", "uint8_t", "int64_t", "half", "float", "float2",
         "float3", "float4", "double", "float2x2", "float4x4", "Texture2D", "SamplerState")
MODIFIERS = ("const", "static", "in", "out", "inout", "uniform", "groupshared", "no_diff", "public", "internal",
             "private", "extern", "export", "override", "nointerpolation", "row_major", "constexpr")
ATTRIBUTES = ("[mutating]", "[Differentiable]", "[ForceInline]", "[unroll]", "[Flags]", "[numthreads(1, 1, 1)]",
              "[vk::binding(0)]", "[vk::location(0)]", "[NoDiffThis]", "[SpecializationConstant]")
OPERATORS = ("+", "-", "*", "/", "%", "&", "|", "^", "<<", "&&", "||", "==", "<", ">=", "=", "+=", "|=")
LITERALS = ("0", "-1", "7", "1000", "2u", "0.5", "true", '"text"', "{}", "none")
KEYWORDS = ("struct", "interface", "enum", "extension", "let", "var", "if", "while", "break", "continue", "return",
            "get", "set", "typedef", "typealias", "associatedtype", "fwd_diff", "bwd_diff", "each", "expand")
SEMANTICS = ("SV_Position", "SV_Target", "SV_Depth", "SV_VertexID", "SV_InstanceID", "SV_GroupID", "SV_ClipDistance",
             "SV_PrimitiveID", "SV_Coverage", "TEXCOORD0")
STAGES = ("vertex", "fragment", "compute", "geometry", "mesh", "raygeneration", "miss", "anyhit", "callable")

# What a match may become, given the names that stand near it.
Change = Callable[[re.Match[str], Sequence[str]], Sequence[str]]


def any_of(words: Sequence[str]) -> str:
    return rf"\b(?:{'|'.join(words)})\b"


def becomes(*texts: str) -> Change:
    """In each text, `@` stands for the match."""
    return lambda match, _: [text.replace("@", match[0]) for text in texts]


def neighbour(_: re.Match[str], near: Sequence[str]) -> Sequence[str]:
    return near


MISTAKES: dict[str, tuple[str, Change]] = {
    "other type": (any_of(TYPES), becomes(*TYPES)),
    "wrapped type": (any_of(TYPES) + r"(?= \w)", becomes("@[2]", "@[]", "@*", "Optional<@>")),
    "other type name": (r"\b[A-Z]\w*\b", lambda _, near: [name for name in near if name[0].isupper()]),
    "other name": (NAME, neighbour),
    "other member": (r"(?<=\.)[A-Za-z]\w*", lambda _, near: [*near, "x", "w", "xx", "yx", "xyz"]),
    "other keyword": (any_of(KEYWORDS), becomes(*KEYWORDS)),
    "other operator": (r"(?<= )(?:[-+*/%&|<>=!]=?|<<|>>|&&|\|\|)(?= )", becomes(*OPERATORS)),
    "other value": (VALUE, lambda _, near: [*LITERALS, *near[:4]]),
    "changed value": (VALUE, becomes("-@", "!@", "~@", "@++", "@[0]", "@.x", "@()", "&@", "@, @")),
    "other number": (r"(?<![\w.])\d+(?:\.\d*)?", lambda _, near: [*LITERALS[:7], *near[:4]]),
    "other semantic": (r"\bSV_\w+", becomes(*SEMANTICS)),
    "other stage": (r'(?<=shader\(")\w+', becomes(*STAGES)),
    "added modifier": (DECLARATION_START, becomes(*(f"{word} " for word in MODIFIERS))),
    "added attribute": (DECLARATION_START, becomes(*(f"{text} " for text in ATTRIBUTES))),
    "dropped modifier": (any_of(MODIFIERS), becomes("")),
    "dropped attribute": (r"(?<![\w\])])\[\w+(?:\([^\n\]]*\))?\]", becomes("", "@@")),
    "dropped argument": (r", *[\w. ]+(?=[,)>}])", becomes("")),
    "dropped generic arguments": (r"(?<=\w)<[\w, :.]+>", becomes("", "<>")),
    "dropped base": (rf" *: *{NAME}(?=\s*[{{>,])", becomes("")),
    "dropped initializer": (r" = [^;\n]+(?=;)", becomes("")),
    "dropped call": (r"(?<=\w)\([^()\n]*\)", becomes("", "()")),
    "dropped punctuation": (r"[;,(){}\[\].]", becomes("")),
    "dropped statement": (STATEMENT, becomes("")),
    "repeated statement": (STATEMENT, becomes("@@")),
}


@dataclass(frozen=True)
class Program:
    path: Path
    text: str

    @property
    def flags(self) -> list[str]:
        return ["-I", str(self.path.parent)]


@dataclass(frozen=True)
class Mistake:
    program: Program
    kind: str
    start: int
    end: int
    replacement: str

    @property
    def text(self) -> str:
        return self.program.text[:self.start] + self.replacement + self.program.text[self.end:]

    def __str__(self) -> str:
        line = self.program.text.count("\n", 0, self.start)
        before = self.program.text[self.start:self.end].strip()
        return (f"{self.program.path}:{line + 1}: {self.kind}, {before[:40]!r} to {self.replacement.strip()[:40]!r}\n"
                f"      {self.text.split(chr(10))[line].strip()[:160]}")


@dataclass(frozen=True)
class Difference:
    kind: str
    detail: str


def without_comments(text: str) -> str:
    """Also without directives, and with every offset kept."""
    return re.sub(r"//[^\n]*|/\*.*?\*/|^[ \t]*#[^\n]*", lambda found: re.sub(r"[^\n]", " ", found[0]), text,
                  flags=re.DOTALL | re.MULTILINE)


def plant(program: Program, chance: random.Random) -> Mistake | None:
    kind = chance.choice(list(MISTAKES))
    pattern, change = MISTAKES[kind]
    code = without_comments(program.text)
    matches = list(re.finditer(pattern, code))
    if not matches:
        return None
    match = chance.choice(matches)
    near = sorted(set(re.findall(NAME, code[max(0, match.start() - 300):match.end() + 100])))
    chance.shuffle(near)
    choices = [text for text in change(match, near) if text != match[0]]
    return Mistake(program, kind, match.start(), match.end(), chance.choice(choices)) if choices else None


def compare(theirs: Sequence[Diagnostic], ours: Sequence[Diagnostic]) -> Difference | None:
    def told(error: Diagnostic) -> str:
        return f"{error.code} on line {error.line}: {error.message[:140]}"

    if not theirs:
        return Difference(f"false {ours[0].code}", f"we: {told(ours[0])}") if ours else None
    first = theirs[0]
    if not ours:
        return Difference(f"missed {first.code}", f"slangc: {told(first)}")
    lines = [error.line for error in ours if error.code == first.code]
    # The line of an error in another file, or of one with no place, says nothing about this one.
    if first.line in lines or (lines and first.file != "program.slang"):
        return None
    kind = f"{first.code} on another line" if lines else f"{ours[0].code} for {first.code}"
    return Difference(kind, f"slangc: {told(first)}\n      we: {told(ours[0])}")


class Judge:
    def __init__(self, slanglens: Slanglens, slangc: Slangc, target: str) -> None:
        self.slanglens, self.slangc, self.target = slanglens, slangc, target
        self.is_valid = functools.cache(self.both_accept)

    def both_accept(self, program: Program, target: str | None) -> bool:
        try:
            return not any(errors(compiler.check(program.text, target, program.flags))
                           for compiler in (self.slanglens, self.slangc))
        except Failure:
            return False

    def difference(self, mistake: Mistake, target: str | None = None) -> Difference | None:
        flags = mistake.program.flags
        try:
            theirs = errors(self.slangc.check(mistake.text, target, flags))
        except Failure:
            return None  # slangc crashed, so it has no verdict.
        if any(error.code in SLANGC_FAULTS for error in theirs):
            return None
        try:
            ours = errors(self.slanglens.check(mistake.text, target, flags))
        except Failure as failure:
            return Difference("crash", str(failure))
        if target or theirs or ours or "[shader(" not in mistake.text:
            return compare(theirs, ours)
        found = self.difference(mistake, self.target)
        if found is None or not self.is_valid(mistake.program, self.target):
            return None
        return Difference(f"{found.kind}, for {self.target}", found.detail)


def read_programs(folders: Sequence[Path], longest: int) -> list[Program]:
    paths = sorted(path.resolve() for folder in folders for path in folder.rglob("*.slang") if path.is_file())
    programs = (Program(path, path.read_text(encoding="utf-8", errors="replace")) for path in paths)
    # A copy under another name would not own the other files of its module.
    return [each for each in programs
            if len(each.text) <= longest and not re.search(r"\b(?:__include|implementing)\b", each.text)]


def plant_all(programs: list[Program], judge: Judge, count: int, chance: random.Random) -> list[Mistake]:
    """Several mistakes go into each program, since it costs a run of slangc to learn that one is valid."""
    per_program = 8
    mistakes: list[Mistake] = []
    while len(mistakes) < count and programs:
        program = chance.choice(programs)
        planted = [plant(program, chance) for _ in range(per_program)]
        if any(planted) and judge.is_valid(program, None):
            mistakes += [each for each in dict.fromkeys(planted) if each and each not in mistakes]
        else:
            programs.remove(program)
    return mistakes[:count]


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[ROOT / "tests/programs", ROOT / "examples"])
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--target", default="spirv")
    parser.add_argument("--longest", type=int, default=8000, help="leave out programs with more characters")
    parser.add_argument("--examples", type=int, default=3, help="how many to show of each kind")
    options = parser.parse_args()

    judge = Judge(options.slanglens, options.slangc, options.target)
    programs = read_programs(options.folders, options.longest)
    mistakes = plant_all(programs, judge, options.count, random.Random(options.seed))
    if not mistakes:
        sys.exit("no program there is valid for both compilers")
    kinds = collections.defaultdict(list)
    for mistake, found in zip(mistakes, in_parallel(judge.difference, mistakes), strict=True):
        if found:
            kinds[found.kind].append(f"    {mistake}\n      {found.detail}")
    for kind, examples in sorted(kinds.items(), key=lambda item: -len(item[1])):
        print(f"{kind}: {len(examples)}", *examples[:options.examples], sep="\n")
    different = sum(map(len, kinds.values()))
    verdicts = sum(len(examples) for kind, examples in kinds.items() if kind.startswith(("missed", "false", "crash")))
    print(f"{len(mistakes)} mistakes: {different} differences of {len(kinds)} kinds, {verdicts} of them in the verdict")
    return 1 if kinds else 0


if __name__ == "__main__":
    sys.exit(main())
