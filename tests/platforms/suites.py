#!/usr/bin/env python3
"""Runs the tests of the command line, the server and the debugger on another platform's executable.

suites.py PLATFORM LAUNCHER [PART_OF_A_NAME...]
"""

import os
import signal
import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
TESTS = Path(__file__).resolve().parents[1]

# The start of a test's name, and why it cannot apply.
EVERYWHERE = {
    "test_crashes": "it loads a library of this machine into the process",
    "test_work": "it counts instructions with valgrind",
}
LEFT_OUT = {
    "win32-x64": {},
}


class Result(unittest.TextTestResult):
    """A test may wait for ever for a program that has ended, so each has a time limit."""

    def startTest(self, test):
        super().startTest(test)
        signal.signal(signal.SIGALRM, lambda *_: test.fail("it took too long"))
        signal.alarm(int(os.environ.get("TEST_SECONDS", 300)))


def each_test(suite):
    for item in suite:
        yield from each_test(item) if isinstance(item, unittest.TestSuite) else [item]


def main():
    platform, launcher, *parts = sys.argv[1:]
    os.environ["SLANGLENS"] = launcher
    if platform == "win32-x64":
        os.environ["SLANGLENS_DRIVE"] = "Z:"
    left_out = tuple(EVERYWHERE | LEFT_OUT.get(platform, {}))
    tests = [
        test
        for folder in ("lsp", "dap")
        for test in each_test(unittest.TestLoader().discover(TESTS / folder))
        if not parts or any(part in test.id() for part in parts)
    ]
    chosen = [test for test in tests if not test.id().startswith(left_out)]
    print(f"{platform}: {len(tests) - len(chosen)} of {len(tests)} tests cannot apply", flush=True)
    runner = unittest.TextTestRunner(resultclass=Result)
    return not chosen or not runner.run(unittest.TestSuite(chosen)).wasSuccessful()


if __name__ == "__main__":
    sys.exit(main())
