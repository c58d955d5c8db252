#!/usr/bin/env python3
"""Plants faults in written derivatives, one at a time, and counts what `slanglens gradcheck` says of each.

A fault has failed when its own rule gets an error, and is unchecked when the rule gets a warning or is skipped. Any other
counts as passed, even one that changes no result. Left out are rules that differ from calculus already, and changes that
do not compile or that the preprocessor removes. It also counts the verdicts on the rules as they are written.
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

AS_WRITTEN = "rules as written"
ATOM = r"[\w.]+(?:\([^()]*(?:\([^()]*\)[^()]*)*\)|\[[^\[\]]*\])*(?:\.\w+)*|\([^()]*(?:\([^()]*\)[^()]*)*\)"
TERM = rf"(?:{ATOM})(?:\s*[*/]\s*(?:{ATOM}))*"
# Indices and loop heads hold no term of a derivative.
NOT_ARITHMETIC = re.compile(r"\[[^\[\]]*\]|\b(?:for|if|while)\s*\(.*|\bu?int\w* .*|^\s*#.*", re.M)


@dataclass
class Rule:
    name: str
    primal: str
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
    primals = dict(re.findall(r"wardDerivative\(\s*(?:\w+(?:\.|::))*(\w+)(?=[^\]]*\](?:[\s\\]*\[[^\]]*\])*"
                              r"[^(){};]*?(\w+)\s*(?:<[^(){};]*>)?\s*[({])", text))
    for found in re.finditer(r"(?<=[\w>\]])\s+(\w+)\s*(?:<[^(){};]*>)?\s*\(", text):
        close = closing(text, found.end() - 1)
        body = re.match(r"[\s\\]*(?:where[^{};]*)?\{", text[close + 1:close + 400])
        head = text[max(text.rfind(mark, 0, found.start()) for mark in "{};") + 1:found.start()]
        named = re.search(r"wardDerivativeOf\(\s*(?:\w+(?:\.|::))*(\w+)", head)
        if body and (found[1] in primals or named):
            yield Rule(found[1], named[1] if named else primals[found[1]], text.count("\n", 0, found.start(1)) + 1,
                       text[found.end():close], close + body.end(), closing(text, close + body.end()))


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
    plant("swapped operands", rf"(?<![-*/] )(?<!-)({TERM})\s*-\s*({TERM})", "{2} - {1}")
    plant("swapped operands", rf"(cross|pow|mul|atan2|step)\(({TERM}),\s*({TERM})\)", "{1}({3}, {2})")
    plant("swapped operands", rf"diffPair\(({TERM}),\s*({TERM})\)", "diffPair({2}, {1})")
    if takes_adjoint:
        plant("dropped statement", rf"(?<=[{{;\n])[ \t]*[\w.]+\([^;{{}}]*\b{last[1]}\b[^;{{}}]*\);", "")
    index = "|".join(re.findall(r"\b(?:u?int|I\d*) (\w+)\s*(?=,|$)", rule.parameters))
    if index:
        plant("swapped indices", rf"({index}), ({index})\b", "{2}, {1}")
    plant("overwrite", r"\]\s*\+=", "] =")
    for found in re.finditer(r"(?<=[\w)\]] )[<>](?==? )", body):
        faults.append(Fault("reversed test", rule.begin + found.start(), rule.begin + found.end(), "<>"[found[0] == "<"]))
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


def verdict_on(rule: Rule, path: Path, is_in_macro: bool, found: list[dict]) -> str:
    def is_about_it(item: dict) -> bool:
        message = item["message"]
        names_it = re.search(rf"'(?:[^']*\.)?{rule.primal}\b[^']*'", message)
        # A rule inside a macro is reported where the macro is used. A function that is skipped, or that has no
        # instance, is reported at its own name.
        is_elsewhere = (is_in_macro and "the written" in message) or re.match(r"'|skipped.*(intended|every branch)", message)
        return Path(item["file"]).name == path.name and (item["line"] == rule.line or bool(is_elsewhere and names_it))

    codes = {item["code"] for item in found if is_about_it(item) and item["code"] != "L6120"}
    if codes - {"L6108", "L6110", "L6111"}:
        return "failed"
    return "overwrites" if "L6108" in codes else "unchecked" if codes else "passed"


def measure(args: argparse.Namespace, case: Case, copy: Path, outcomes: dict[str, list[str]]) -> None:
    text = case.text()
    blank = re.sub(r"//.*|/\*[\s\S]*?\*/", lambda found: re.sub(".", " ", found[0]), text)
    rules = list(rules_in(blank))
    before = gradcheck(args.slanglens, copy, case) if rules else []
    if not compiles(before):
        return
    program = preprocessed(args.slanglens, copy, case) if rules else b""
    for rule in rules:
        where = f"{case.path.name}:{rule.line}: {rule.name}"
        is_in_macro = "\\" in text[rule.begin:rule.end]
        copy.write_text(text[:rule.begin] + "0;" + text[rule.begin:], encoding="utf-8")
        if program and preprocessed(args.slanglens, copy, case) == program:
            continue
        written = verdict_on(rule, copy, is_in_macro, before)
        outcomes[AS_WRITTEN].append(written)
        if written != "passed":
            print(f"{where}: {written} as written", flush=True)
        faults = faults_in(blank, rule) if written != "failed" else []
        for fault in random.Random(args.seed).sample(faults, min(len(faults), args.per_rule)):
            copy.write_text(text[:fault.begin] + fault.text + text[fault.end:], encoding="utf-8")
            if program and preprocessed(args.slanglens, copy, case) == program:
                continue
            after = gradcheck(args.slanglens, copy, case)
            if not compiles(after):
                continue
            verdict = verdict_on(rule, copy, is_in_macro, after)
            if verdict == "overwrites":
                verdict = "passed" if written == "overwrites" else "failed"
            outcomes[fault.kind].append(verdict)
            if verdict != "failed" or args.all:
                line = text.count("\n", 0, fault.begin) + 1
                print(f"{where}: {verdict} on line {line}: {text[fault.begin:fault.end]} -> {fault.text}", flush=True)
    copy.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slanglens")
    add_arguments(parser)
    parser.add_argument("--per-rule", type=int, default=8, help="the most faults to plant in one rule")
    parser.add_argument("--seed", type=int, default=1, help="picks among the faults of a rule that has more")
    parser.add_argument("--all", action="store_true", help="list the faults that failed too")
    args = parser.parse_args()
    outcomes: dict[str, list[str]] = collections.defaultdict(list)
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
    written = outcomes.pop(AS_WRITTEN, [])
    for kind, verdicts in [*sorted(outcomes.items()), ("all faults", sum(outcomes.values(), [])), (AS_WRITTEN, written)]:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(collections.Counter(verdicts).items()))
        print(f"{kind}: {len(verdicts)}: {counts}")


if __name__ == "__main__":
    main()
