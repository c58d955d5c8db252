#!/usr/bin/env python3
"""Runs the small cases in this folder's .cases files. Each must raise exactly the diagnostics that it marks.

  run.py build/slanglens [PART_OF_A_NAME...]

  //// check --std 2026      starts a case, and gives its command; the text below is `main.slang`, the last argument
  //// file other.slang      starts another file of the same case
  code; // error E30015      a diagnostic on this line; also `warning` and `note`, and several codes
  // next: error E10005      one on the next line, for a line that cannot hold a comment
  // somewhere: error L8001  one on any line, or on none

A file ends with its last line, with no line break. `<FF>` and `<FE>` stand for those bytes, which UTF-8 lacks.
"""
import concurrent.futures
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
CODE = r"[EL]\d{4,5}"
MARK = re.compile(rf"\b(error|warning|note)((?:,? +{CODE})+)")
REPORT = re.compile(rf"^(?:(\S+?):(\d+):\d+: |\S+: )?(error|warning|note)\[({CODE})\]: (.*)", re.MULTILINE)


def marks_in(line):
    """The severity and the code of each."""
    return [(severity, code) for severity, codes in MARK.findall(line.partition("//")[2])
            for code in re.findall(CODE, codes)]


@dataclass
class Case:
    place: str
    command: list[str]
    files: dict[str, list[str]] = field(default_factory=dict)

    def expected(self):
        return {(None if "// somewhere:" in line else (name, number + ("// next:" in line)), *mark)
                for name, lines in self.files.items() for number, line in enumerate(lines, 1)
                for mark in marks_in(line)}

    def output(self, executable):
        with tempfile.TemporaryDirectory() as folder:
            for name, lines in self.files.items():
                path = Path(folder, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(re.sub(rb"<(F[EF])>", lambda found: bytes.fromhex(found[1].decode()),
                                        "\n".join(lines).rstrip("\n").encode()))
            return subprocess.run([executable, *self.command, "main.slang"], cwd=folder, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, encoding="utf-8", errors="replace", timeout=120,
                                  env={**os.environ, "SLANGLENS_VERIFY": "1"}, check=False)

    def problems(self, executable):
        expected, seen, problems = self.expected(), set(), []
        done = self.output(executable)
        for name, line, severity, code, message in REPORT.findall(done.stdout):
            keys = {((name, int(line or 0)), severity, code), (None, severity, code)}
            seen |= keys
            if not keys & expected:
                problems.append(f"{name}:{line}: unexpected {severity} {code}: {message}")
        problems += sorted(f"{':'.join(map(str, place or ['anywhere']))}: no {severity} {code}"
                           for place, severity, code in expected - seen)
        status = 1 if any(severity == "error" for _, severity, _ in expected) else 0
        if not problems and done.returncode != status:
            problems.append(f"exited with {done.returncode}, not {status}: {done.stdout[:300]}")
        return problems if expected else [*problems, "the case marks no diagnostic"]


def cases_in(path):
    cases, lines = [], []
    for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
        if line.startswith("//// file "):
            lines = cases[-1].files.setdefault(line.split()[2], [])
        elif line.startswith("//// "):
            cases.append(Case(f"{path.name}:{number}", shlex.split(line[5:])))
            lines = cases[-1].files.setdefault("main.slang", [])
        else:
            lines.append(line)
    return cases


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    executable = Path(sys.argv[1]).resolve()
    cases = [case for path in sorted(HERE.glob("*.cases")) for case in cases_in(path)
             if any(part in case.place for part in sys.argv[2:] or [""])]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(lambda case: case.problems(executable), cases))
    for case, problems in zip(cases, outcomes, strict=True):
        if problems:
            print(f"FAIL {case.place}:", *problems, sep="\n    ")
    print(f"{outcomes.count([])} of {len(cases)} cases pass")
    return 0 if cases and not any(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
