#!/usr/bin/env python3
"""Plants faults in written derivatives, one at a time, and measures how many `slanglens gradcheck` catches.

A fault is caught when its own rule gets an error. Left out are rules that have one already, and changes that do not
compile or that the preprocessor removes. A fault in a rule that gradcheck skips counts as missed, and so does one that
changes no result.
"""
import argparse
import collections
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

sys.dont_write_bytecode = True
from derivative_cases import Case, add_arguments, cases_of  # noqa: E402

ATOM = r"[\w.]+(?:\([^()]*(?:\([^()]*\)[^()]*)*\)|\[[^\[\]]*\])*(?:\.\w+)*|\([^()]*(?:\([^()]*\)[^()]*)*\)"
TERM = rf"(?:{ATOM})(?:\s*[*/]\s*(?:{ATOM}))*"
# Indices and loop heads hold no term of a derivative.
NOT_ARITHMETIC = re.compile(r"\[[^\[\]]*\]|\b(?:for|if|while)\s*\(.*|\bu?int\w* .*|^\s*#.*", re.M)


@dataclass
class Rule:
    name: str
    line: int
    parameters: str
    begin: int
    end: int


@dataclass
class Fault:
    kind: str
    begin: int
    end: int
    text: str


def closing(text: str, start: int) -> int:
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] in "({") - (text[at] in ")}")
        if depth == 0:
            return at
    return len(text)


def rules_in(text: str) -> Iterator[Rule]:
    names = set(re.findall(r"wardDerivative\(\s*(?:\w+(?:\.|::))*(\w+)", text))
    for found in re.finditer(r"(?<=[\w>\]])\s+(\w+)\s*(?:<[^(){};]*>)?\s*\(", text):
        close = closing(text, found.end() - 1)
        body = re.match(r"[\s\\]*(?:where[^{};]*)?\{", text[close + 1:close + 400])
        head = text[max(text.rfind(mark, 0, found.start()) for mark in "{};") + 1:found.start()]
        if body and (found[1] in names or "wardDerivativeOf" in head):
            yield Rule(found[1], text.count("\n", 0, found.start(1)) + 1, text[found.end():close], close + body.end(),
                       closing(text, close + body.end()))


def faults_in(text: str, rule: Rule) -> list[Fault]:
    body = text[rule.begin:rule.end]
    plain = NOT_ARITHMETIC.sub(lambda found: "[" + " " * (len(found[0]) - 2) + "]", body)
    faults = []

    def plant(kind: str, pattern: str, replacement: str) -> None:
        # The lookahead finds matches that overlap, and their text is taken from the body itself.
        for found in re.finditer(rf"(?<![\w.])(?=({pattern}))", plain):
            begin, end = found.span(1)
            groups = [body[slice(*found.span(index))] for index in range(1, (found.re.groups or 0) + 1)]
            if replacement.format(*groups) != groups[0]:
                faults.append(Fault(kind, rule.begin + begin, rule.begin + end, replacement.format(*groups)))

    last = re.search(r"(\w+)\s*$", rule.parameters)
    takes_adjoint = last and "Pair" not in rule.parameters.split(",")[-1] and re.search(
        r"float|half|double|Differential", rule.parameters.split(",")[-1])
    derivative = rf"\w+\.d\b(?![.\[])|\w+\.getDifferential\(\)" + (rf"|{last[1]}\b(?![.\[])" if takes_adjoint else "")
    plant("sign", derivative, "(-{0})")
    plant("factor", derivative, "({0} + {0})")
    plant("sign", rf"({ATOM})\s*\+\s*({ATOM})", "{1} - {2}")
    plant("sign", rf"({ATOM})\s*-\s*({ATOM})", "{1} + {2}")
    plant("factor", rf"({ATOM})\s*\*\s*({ATOM})", "{1} * {2} * 1.1")
    plant("dropped term", rf"({ATOM})\s*[-+]\s*({TERM})", "{1}")
    plant("dropped term", rf"({ATOM})\s*\*\s*({ATOM})", "{1}")
    plant("swapped operands", rf"({ATOM})\s*/\s*({ATOM})", "{2} / {1}")
    plant("swapped operands", rf"(?<![*/] )({TERM})\s*-\s*({TERM})", "{2} - {1}")
    plant("swapped operands", rf"(cross|pow|mul|atan2|step)\(({TERM}),\s*({TERM})\)", "{1}({3}, {2})")
    plant("swapped operands", rf"diffPair\(({TERM}),\s*({TERM})\)", "diffPair({2}, {1})")
    return faults


def gradcheck(executable: str, path: Path, case: Case) -> list[dict]:
    # The parts of a module are checked through the file that includes them.
    subject = path.parent if re.search(r"^implementing ", case.text(), re.M) else path
    done = subprocess.run([executable, "gradcheck", "--format", "json", *case.flags, str(subject)],
                          capture_output=True, text=True, timeout=600, check=False)
    return json.loads(done.stdout) if done.returncode in (0, 1) else [{"severity": "error", "code": "crash"}]


def preprocessed(executable: str, path: Path, case: Case) -> bytes:
    return subprocess.run([executable, "--emit", "preprocessed", *case.flags, str(path)], capture_output=True, check=False).stdout


def compiles(found: list[dict]) -> bool:
    return all(item["severity"] != "error" or item["code"].startswith("L61") for item in found)


def errors(found: list[dict]) -> set[tuple[str, int, int]]:
    return {(item["file"], item["line"], item["column"]) for item in found if item["severity"] == "error"}


def measure(args: argparse.Namespace, case: Case, copy: Path, outcomes: dict[str, list[bool]]) -> None:
    text = case.text()
    blank = re.sub(r"//.*|/\*[\s\S]*?\*/", lambda found: re.sub(".", " ", found[0]), text)
    rules = list(rules_in(blank))
    before = gradcheck(args.slanglens, copy, case) if rules else []
    if not compiles(before):
        return
    program = preprocessed(args.slanglens, copy, case) if rules else b""
    for rule in rules:
        if any(line == rule.line for _, line, _ in errors(before)):
            continue
        faults = faults_in(blank, rule)
        for fault in random.Random(1).sample(faults, min(len(faults), args.per_rule)):
            copy.write_text(text[:fault.begin] + fault.text + text[fault.end:], encoding="utf-8")
            if program and preprocessed(args.slanglens, copy, case) == program:
                print(f"{case.path.name}:{rule.line}: {rule.name}: left out, as the preprocessor removes it", flush=True)
                continue
            after = gradcheck(args.slanglens, copy, case)
            if not compiles(after):
                continue
            # A rule inside a macro is reported where the macro is used.
            is_caught = any(line == rule.line or "\\" in text[rule.begin:rule.end]
                            for _, line, _ in errors(after) - errors(before))
            outcomes[fault.kind].append(is_caught)
            if not is_caught or args.all:
                print(f"{case.path.name}:{rule.line}: {rule.name}: {'caught' if is_caught else 'missed'} "
                      f"{text[fault.begin:fault.end]} -> {fault.text}", flush=True)
    copy.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slanglens")
    add_arguments(parser)
    parser.add_argument("--per-rule", type=int, default=8, help="the most faults to plant in one rule")
    parser.add_argument("--all", action="store_true", help="list the faults that were caught too")
    args = parser.parse_args()
    outcomes: dict[str, list[bool]] = collections.defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        copies: dict[Path, Path] = {}
        for case in cases_of(args):
            if "wardDerivative" not in case.text():
                continue
            if case.path.parent not in copies:
                copies[case.path.parent] = Path(shutil.copytree(case.path.parent, Path(scratch) / str(len(copies)),
                                                                copy_function=shutil.copyfile))
            folder = copies[case.path.parent]
            case.flags = [f"-I{folder}" if flag == f"-I{case.path.parent}" else flag for flag in case.flags]
            measure(args, case, folder / case.path.name, outcomes)
    for kind, caught in [*sorted(outcomes.items()), ("all", sum(outcomes.values(), []))]:
        print(f"{kind}: {sum(caught)} of {len(caught)} ({sum(caught) / max(len(caught), 1):.1%})")


if __name__ == "__main__":
    main()
