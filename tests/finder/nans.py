#!/usr/bin/env python3
"""Holds the NaN hunter to slangc's SPIR-V.

  idioms FILE...       checks the labels of the files of tests/nans, scores the hunter on them, and runs its findings
  projects LIST ROOT   runs the findings under ROOT, with the flags of a list such as ../shared/projects/cases.jsonl
  rules                compares where each built-in's gradient is finite, for the adjoints 0 and 1, on a grid of edges

Each number reaches slangc's code through a buffer, so that nothing is folded.
"""

import argparse
import itertools
import json
import math
import os
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from compilers import (
    BUFFERS,
    Dispatch,
    Failure,
    Scratch,
    Slangc,
    Slanglens,
    bits_float,
    call,
    command_line,
    errors,
    float_bits,
)

FLOAT = re.compile(r"(?<![\w.])-?\d+(?:\.\d*(?:e[-+]?\d+)?|e[-+]?\d+)([hl]?)")
LABEL = re.compile(r"^// (nan|safe): (.*)$", re.M)
EDGES = [0.0, 0.0, 1.0, -1.0, 0.5, -0.5, 2.0, 100.0, -100.0, 1e-8, 1e4, -1e4]
SAFE_POINTS = 2048
MOST_PRUNINGS = 8
# Which of the value and the gradient is not finite.
VALUE, GRADIENT = 1, 2
HELPERS = """struct ProbeWords { float words[256]; }
bool isSpoiled<T>(T value) {
    let all = reinterpret<ProbeWords, T>(value);
    uint found = 0;
    for (int i = 0; i < min(sizeof(T) / 4, 256); i++) found |= uint((asuint(all.words[i]) & 0x7f800000) == 0x7f800000);
    return found != 0;
}
T filled<T>(float number) {
    ProbeWords all;
    for (int i = 0; i < 256; i++) all.words[i] = number;
    return reinterpret<T, ProbeWords>(all);
}
"""
RULES = {
    1: "sqrt rsqrt rcp exp exp2 log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh abs "
    "saturate frac",
    2: "atan2 min max",
}
OTHER_RULES = [
    "x / y",
    "pow(abs(x), y)",
    "length(float2(x, y))",
    "dot(normalize(float2(x, y)), 1.0)",
    "x / detach(y)",
    "max(log(x), y)",
    "saturate(x / y)",
    "clamp(x / y, 0.0, 1.0)",
    "distance(float2(x, y), float2(y, x))",
]


def split_outside_brackets(text: str) -> list[str]:
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "({<[") - (letter in ")}>]")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]


def last_arguments(text: str) -> tuple[str, list[str]]:
    """What stands before the last pair of parentheses, and what is in it."""
    depth = 0
    for index in range(len(text) - 1, -1, -1):
        depth += (text[index] == ")") - (text[index] == "(")
        if depth == 0:
            return text[:index], split_outside_brackets(text[index + 1 : -1])
    raise Failure(f"'{text}' is no call")


def without_declarations(text: str, lines: list[int]) -> str:
    """Blanks the functions, variables and members that these lines are in."""
    opened: list[bool] = []
    start, spans = 0, []
    for mark in re.finditer(r"[{};]|^\s*#.*", text, re.M):
        is_outside = all(opened)
        if mark[0] == "{":
            opened.append(
                is_outside and bool(re.search(r"\b(struct|extension|interface)\b", text[start : mark.start()]))
            )
            start = mark.end() if opened[-1] else start
            continue
        if mark[0] == "}":
            is_outside = opened.pop()
        if all(opened):
            spans += [] if is_outside and mark[0] != ";" else [(start, mark.end())]
            start = mark.end()
    for begin, end in reversed(spans):
        first = end - len(text[begin:end].lstrip())
        if any(text.count("\n", 0, first) < line <= text.count("\n", 0, end) + 1 for line in lines):
            text = text[:begin] + "\n" * text.count("\n", begin, end) + text[end:]
    return text


def numbers_in(text: str) -> list[float]:
    return [float(found[0].rstrip("hl")) for found in FLOAT.finditer(text)]


@dataclass(frozen=True)
class Subject:
    """A call of a function of a file, whose float literals can be replaced."""

    slanglens: Slanglens
    slangc: Slangc
    path: Path
    function: str
    text: str
    flags: tuple[str, ...] = ()

    def kernel(self) -> str:
        ir = call(
            [self.slanglens.path, "--emit", "ir", "--function", self.function, *self.flags, self.path], Path()
        ).stdout
        declared, result = re.findall(r"^func [^(\n]*\((.*)\) -> (.*?)(?: \[.*)? \{$", ir, re.M)[-1]
        width, slots = len(numbers_in(self.text)), itertools.count()
        text = FLOAT.sub(
            lambda found: f"{'half' if found[1] == 'h' else ''}(asfloat(input[id * {width} + {next(slots) + 1}]))",
            self.text,
        )
        callee, values = last_arguments(text)
        if declared.startswith(("%this", "no_diff %this")):
            owner, method = callee.rsplit(").", 1)
            callee, values = f"a0.{method}", [owner + ")", *values]
        parameters, setup, plain, paired, checks = [], [], [], [], []
        for index, (each, value) in enumerate(zip(split_outside_brackets(declared), values, strict=True)):
            prefix, kind = re.fullmatch(r"(.*?)%\w+: (.*?)\*?", each).groups()
            # An enum is an integer in the IR, and has no derivative either way.
            differs = "no_diff" not in prefix and not re.match(r"u?int|bool", kind) and not self.is_plain(ir, kind)
            parameters.append(f"{prefix}{kind} a{index}")
            setup.append(f"{kind} a{index}" + (";" if "out" in prefix else f" = {value};"))
            plain.append(f"a{index}")
            if "out" in prefix:
                paired += [f"filled<{kind}>(one)"] if differs else []
            else:
                setup += [f"var p{index} = diffPair(a{index});"] if differs else []
                paired.append(f"p{index}" if differs else f"a{index}")
                checks += [f"isSpoiled({self.widened(kind)}(p{index}.d))"] if differs else []
        passed = plain[1:] if callee.startswith("a0.") else plain
        adjoint = f"{result}(one)" if "half" in result else f"filled<{result}.Differential>(one)"
        return f"""[Differentiable] {result} probed({", ".join(parameters)}) {{ return {callee}({", ".join(passed)}); }}
[shader("compute")] [numthreads(1, 1, 1)] void computeMain(uint id : SV_DispatchThreadID) {{
    let one = asfloat(input[0]);
    {" ".join(setup)}
    result[id] = isSpoiled({self.widened(result)}(probed({", ".join(plain)}))) ? {VALUE} : 0;
    bwd_diff(probed)({", ".join([*paired, adjoint])});
    if ({" || ".join(checks)}) result[id] |= {GRADIENT};
}}
"""

    @staticmethod
    def widened(kind: str) -> str:
        return kind.replace("half", "float") if kind.startswith("half") else ""

    def is_plain(self, ir: str, kind: str) -> bool:
        """Whether it is a struct that has no derivative."""
        if f"struct {kind} " not in ir:
            return False
        source = f"{self.source()}\nvoid probe({kind} value) {{ diffPair(value); }}"
        found = errors(self.slanglens.check(source, flags=self.all_flags()))
        return any(each.line == source.count("\n") + 1 for each in found)

    def all_flags(self) -> list[str]:
        return [*self.flags, f"-I{self.path.resolve().parent}"]

    def source(self) -> str:
        # The file's own entry points and bindings stay unused.
        text = re.sub(r"\b(computeMain|result|input)\b", r"\1_", self.path.read_text(errors="replace"))
        text = re.sub(r"//.*|/\*[\s\S]*?\*/", lambda found: "\n" * found[0].count("\n"), text)
        # Some files are for an older SlangPy. What slangc refuses in them is left out.
        for _ in range(MOST_PRUNINGS):
            refused = [
                each.line
                for each in errors(self.slangc.check(text, flags=self.all_flags()))
                if each.file == "program.slang"
            ]
            if not refused:
                break
            text = without_declarations(text, refused)
        return text

    def run(self, points: list[list[float]]) -> list[int]:
        words = [float_bits(number) for number in [1.0, *itertools.chain(*points)]]
        program = f"{self.source()}\n{BUFFERS}{HELPERS}{self.kernel()}"
        return self.slangc.run(program, Dispatch(words, len(points), len(points)), self.all_flags())


def findings_in(slanglens: Slanglens, path: Path, flags: tuple[str, ...] = ()) -> list[dict]:
    done = call([slanglens.path, "gradcheck", "--format", "json", *flags, path], Path(), allowed=(0, 1))
    return [each for each in json.loads(done.stdout) if each["code"] == "L6120"]


def confirm(options: argparse.Namespace, finding: dict, flags: tuple[str, ...] = ()) -> str:
    """`confirmed`, `refuted`, or why it was not run."""
    note = finding["related"][-1]
    text = note["message"].removeprefix("the call is ")
    if text == note["message"] or " where " in text or " --set " in text:
        return "not run: its input is no plain call"
    function = re.search(r"so (?:the \w+ of )?'(.*?)'", finding["message"])[1]
    subject = Subject(options.slanglens, options.slangc, Path(note["file"]), function, text, flags)
    try:
        found = subject.run([numbers_in(text)])[0]
    except Failure as failure:
        return f"not run: {failure}"
    return "confirmed" if found & (VALUE if "true value" in finding["message"] else GRADIENT) else "refuted"


def confirm_all(options: argparse.Namespace, findings: list[tuple[dict, tuple[str, ...]]]) -> bool:
    verdicts = [confirm(options, *each) for each in findings]
    for (finding, _), verdict in zip(findings, verdicts, strict=True):
        if verdict != "confirmed":
            print(f"{finding['file']}:{finding['line']}: {verdict}\n    {finding['message']}")
    print(f"{len(findings)} findings: {verdicts.count('confirmed')} confirmed, {verdicts.count('refuted')} refuted")
    return "refuted" not in verdicts


def edge_points(width: int, low: float, high: float) -> list[list[float]]:
    """Each number is an edge, a seeded one, or a copy of the one a vector before."""
    draw = random.Random(1)
    points: list[list[float]] = []
    for _ in range(SAFE_POINTS):
        point: list[float] = []
        copies, lag = draw.random() < 0.25, draw.randint(1, 4)
        for index in range(width):
            number = draw.choice(EDGES) if draw.random() < 0.8 else bits_float(float_bits(draw.uniform(-2, 2)))
            point.append(point[index - lag] if copies and index >= lag else min(max(number, low), high))
        points.append(point)
    return points


def idioms(options: argparse.Namespace) -> bool:
    is_right = True
    for path in map(Path, options.arguments):
        source, findings = path.read_text(), findings_in(options.slanglens, path)
        labels = list(LABEL.finditer(source))
        scores = {"nan": [0, 0], "safe": [0, 0]}
        for label, end in zip(labels, [*(each.start() for each in labels[1:]), len(source)], strict=True):
            name, numbers = label[2].split("(")[0], numbers_in(label[2])
            subject = Subject(options.slanglens, options.slangc, path, name, label[2])
            stated = re.search(r" in (\S+)\.\.(\S+)", source[label.start() : end])
            ends = map(float, stated.groups()) if stated else (-math.inf, math.inf)
            points = [numbers] if label[1] == "nan" else edge_points(len(numbers), *ends)
            spoiled = [
                point
                for point, found in zip(points, subject.run(points), strict=True)
                if (found & GRADIENT if label[1] == "nan" else found == GRADIENT)
            ]
            if bool(spoiled) != (label[1] == "nan"):
                print(f"{name}: slangc disagrees with the label", *spoiled[:1])
                is_right = False
                continue
            is_flagged = any(f"'{name}'" in each["message"].split(", so ")[-1] for each in findings)
            if is_flagged != bool(spoiled):
                print(f"{name}: {'flagged' if is_flagged else 'missed'}")
            scores[label[1]][0] += is_flagged
            scores[label[1]][1] += 1
        print(
            "{}: found {} of {} NaN gradients, flagged {} of {} safe idioms".format(
                path, *scores["nan"], *scores["safe"]
            )
        )
        is_right &= confirm_all(options, [(each, ()) for each in findings])
    return is_right


def projects(options: argparse.Namespace) -> bool:
    listed, root = (Path(each).resolve() for each in options.arguments)
    cases = {root / case["file"]: case for case in map(json.loads, listed.read_text().splitlines())}

    def flags_for(path: Path) -> tuple[str, ...]:
        """A file that is not listed takes those of the nearest that is."""
        case = cases.get(path) or cases[max(cases, key=lambda other: len(os.path.commonpath([other, path])))]
        return (
            *(f"-I{root / each}" for each in case.get("search_paths", [])),
            *(f"-D{each}" for each in case.get("defines", [])),
        )

    findings: dict[tuple, dict] = {}
    for path in sorted(root.rglob("*.slang")):
        if not re.search(r"Differentiable\]|Derivative", path.read_text(errors="replace")):
            continue
        for each in findings_in(options.slanglens, path, flags_for(path)):
            # An operation counts once, with the finding of its own file if there is one.
            place = (each["file"], each["line"], each["column"])
            if place not in findings or each["related"][-1]["file"] == each["file"]:
                findings[place] = each
    return confirm_all(
        options, [(each, flags_for(Path(each["related"][-1]["file"]).resolve())) for each in findings.values()]
    )


def rules(options: argparse.Namespace) -> bool:
    """`k` gives the adjoint 1 or 0, by keeping or dropping the value."""
    calls = [f"{name}({'x, y' if count == 2 else 'x'})" for count, names in RULES.items() for name in names.split()]
    differences = 0
    for each in calls + OTHER_RULES:
        numbers = [0.0, 1.0, -1.0, 0.5, 2.0, 100.0, 1e-25]
        points = [
            [x, y, k]
            for x in numbers
            for y in (numbers[:3] + numbers[-1:] if "y" in each else [0.0])
            for k in (0.0, 1.0)
        ]
        with Scratch(
            f"[Differentiable] float f(float x, float y, no_diff float k) {{ return select(k > 0, {each}, 0.0); }}"
        ) as folder:
            path = folder / "program.slang"
            for point, found in zip(
                points,
                Subject(options.slanglens, options.slangc, path, "f", "f(0.0, 0.0, 0.0)").run(points),
                strict=True,
            ):
                if found & VALUE:
                    continue
                at = ", ".join(map(str, point))
                said = call(
                    [options.slanglens.path, "gradcheck", "--function", "f", "--at", at, path], folder, (0, 1)
                ).stdout
                if ("L6121" in said) != bool(found):
                    print(f"{each} at x, y, k = {at}: slangc's gradient is {'not ' if found else ''}finite")
                    differences += 1
    print(f"{len(calls + OTHER_RULES)} operations: {differences} differences")
    return differences == 0


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("source", choices=["idioms", "projects", "rules"])
    parser.add_argument("arguments", nargs="*")
    options = parser.parse_args()
    return 0 if {"idioms": idioms, "projects": projects, "rules": rules}[options.source](options) else 1


if __name__ == "__main__":
    sys.exit(main())
