#!/usr/bin/env python3
"""Runs the Slang programs in this folder through the executable, and holds each to the marks in its comments.

  run.py build/slanglens [PART_OF_A_PATH...]

  // expect: 1 2.5 3        the buffer `result` after `computeMain` has run; further lines continue it
  // prints: text           a line that the run prints
  // input: name=1,2,3      a buffer for the run
  // flags: -DX --std 2026  given to every command
  // targets: hlsl glsl     what the entry points must compile for; `spirv` by default when there is an `expect`,
                            and `none` for nothing
  // check-targets: hlsl    also look for the errors that only compiling for these targets raises
  code; // error E30015     a diagnostic on this line; also `warning`, and several codes

Every error must be marked. So must every warning, unless the file has an `expect` or an error.
A file whose name starts with `_` is only there for others to import.
"""
import concurrent.futures
import json
import math
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
TIMEOUT_S = 120
TOLERANCE = 2e-4
CODE = r"[EL]\d{4,5}"
DIAGNOSTIC_MARK = re.compile(rf"\b(error|warning)((?:,? +{CODE})+)")


class Failure(Exception):
    pass


class Program:
    def __init__(self, executable: Path, path: Path) -> None:
        self.executable = executable
        self.path = path
        self.text = path.read_text(encoding="utf-8", errors="replace")

    def marks(self, name: str) -> list[str]:
        return [found.strip() for found in re.findall(rf"//\s*{name}:(.*)", self.text)]

    def words(self, name: str) -> list[str]:
        return [word for mark in self.marks(name) for word in shlex.split(mark)]

    def call(self, *arguments: str, allowed: tuple[int, ...] = (0,)) -> str:
        command = [str(self.executable), *arguments, *self.words("flags"), self.path.name]
        try:
            done = subprocess.run(command, cwd=self.path.parent, capture_output=True, encoding="utf-8",
                                  errors="replace", timeout=TIMEOUT_S, check=False,
                                  env={"SLANGLENS_VERIFY": "1", **os.environ})
        except subprocess.TimeoutExpired:
            raise Failure(f"`{' '.join(arguments)}` gave no answer in {TIMEOUT_S} s") from None
        if done.returncode not in allowed:
            said = "\n".join(done.stderr.splitlines()[:12])
            raise Failure(f"`{' '.join(arguments)}` exited with {done.returncode}:\n{said}")
        return done.stdout

    def marked_diagnostics(self) -> set[tuple[int, str, str]]:
        return {(number, severity, code)
                for number, line in enumerate(self.text.split("\n"), 1)
                for severity, codes in DIAGNOSTIC_MARK.findall(line.partition("//")[2])
                for code in re.findall(CODE, codes)}

    def check(self) -> None:
        targets = [f"--target={target}" for target in self.words("check-targets")]
        missing = self.marked_diagnostics()
        allows_warnings = bool(self.marks("expect")) or any(severity == "error" for _, severity, _ in missing)
        problems = []
        for found in json.loads(self.call("check", "--format", "json", *targets, allowed=(0, 1))):
            key = (found["line"], found["severity"], found["code"])
            if key in missing and Path(found["file"]).name == self.path.name:
                missing.remove(key)
            elif found["severity"] == "error" or (found["severity"] == "warning" and not allows_warnings):
                problems.append(f"line {key[0]}: unexpected {key[1]} {key[2]}: {found['message']}")
        problems += [f"line {line}: no {severity} {code}" for line, severity, code in sorted(missing)]
        if problems:
            raise Failure("\n".join(problems))

    def run(self) -> None:
        buffers = [f"--buffer={buffer}" for buffer in self.marks("input")]
        lines = self.call("run", "--entry", "computeMain", *buffers).splitlines()
        for printed in self.marks("prints"):
            if printed not in lines:
                raise Failure(f"did not print `{printed}`, but:\n" + "\n".join(lines))
        actual = next((line.split()[1:] for line in lines if line.startswith("result:")), [])
        expected = self.words("expect")
        wrong = [index for index, (left, right) in enumerate(zip(actual, expected)) if not same_number(left, right)]
        if wrong or len(actual) != len(expected):
            raise Failure(f"differs at {wrong or 'its length'}\nexpected {' '.join(expected)}\n"
                          f"     got {' '.join(actual)}")

    def emit(self, target: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.call("--emit", target, "-o", str(Path(folder) / "output"))

    def test(self) -> str | None:
        """What is wrong, if anything."""
        try:
            self.check()
            if self.marks("expect") or self.marks("prints"):
                self.run()
            for target in self.words("targets") or (["spirv"] if self.marks("expect") else []):
                if target != "none":
                    self.emit(target)
        except Failure as failure:
            return str(failure)
        return None


def same_number(actual: str, expected: str) -> bool:
    if actual == expected:
        return True
    if re.fullmatch(r"-?\d+|true|false", actual):
        return actual.lstrip("-").isdigit() and int(actual) == float(expected)
    return math.isclose(float(actual), float(expected), rel_tol=TOLERANCE, abs_tol=TOLERANCE / 10)


def main() -> int:
    if len(sys.argv) < 2:
        print(__doc__, file=sys.stderr)
        return 2
    executable = Path(sys.argv[1]).resolve()
    wanted = sys.argv[2:] or [""]
    paths = [path for path in sorted(HERE.rglob("*.slang"))
             if not path.name.startswith("_") and any(part in path.relative_to(HERE).as_posix() for part in wanted)]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(lambda path: Program(executable, path).test(), paths))
    for path, problem in zip(paths, outcomes):
        if problem is not None:
            print(f"FAIL {path.relative_to(HERE)}: " + problem.replace("\n", "\n    "))
    passed = outcomes.count(None)
    print(f"{passed} of {len(paths)} programs pass")
    return 0 if paths and passed == len(paths) else 1


if __name__ == "__main__":
    sys.exit(main())
