#!/usr/bin/env python3
"""Fails when a diagnostic code has no test. It needs no build."""
import re
import sys

from run import CODE, HERE, marks_in

TESTS = HERE.parent
ADVICE = """
Give each a test, in one of these ways:

  1. Add a case to a file in tests/diagnostics. Its first line is the command, and a comment marks the diagnostic:

         //// check --target spirv
         int wrong = missing; // error E30015

     Try it with `tests/diagnostics/run.py build/slanglens`. The top of that script describes the marks.
  2. Put the same kind of mark in a program in tests/programs.
  3. If the code needs a server, a device or a broken file, assert it in tests/lsp/test_*.py, as a quoted "L1234".

If nothing can raise the code any more, delete it from core/base/diagnostics. Then run this script again."""


def texts(folder, pattern):
    return [path.read_text("utf-8", errors="replace") for path in folder.rglob(pattern)]


def main():
    tables = "".join(texts(TESTS.parent / "core/base/diagnostics", "*.h"))
    names = {code: name for name, code in re.findall(rf'DiagnosticKind (\w+)\{{\s*"({CODE})"', tables)}
    marked = {code for text in texts(HERE, "*.cases") + texts(TESTS / "programs", "[!_]*.slang")
              for line in text.split("\n") for _, code in marks_in(line)} & names.keys()
    asserted = {code for text in texts(TESTS / "lsp", "test_*.py") for code in re.findall(rf'["\[]({CODE})["\]]', text)}
    untested = sorted(names.keys() - marked - asserted)
    for code in untested:
        print(f"{code} (diag::{names[code]}) has no test")
    print(ADVICE if untested else f"All {len(names)} codes have a test; {len(marked)} of them are marked in Slang.")
    return 1 if untested or not names else 0


if __name__ == "__main__":
    sys.exit(main())
