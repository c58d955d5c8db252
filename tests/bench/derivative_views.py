#!/usr/bin/env python3
"""Measures how many `bwd` and `fwd` views compile and give the derivatives that the compiler itself gives."""
import argparse
import collections
import subprocess
import sys

sys.dont_write_bytecode = True
from derivative_cases import add_arguments, cases_of  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compare_views", help="the program of tests/views")
    add_arguments(parser)
    parser.add_argument("--save", help="a folder for the views")
    args = parser.parse_args()
    verdicts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for case in cases_of(args):
        command = [args.compare_views, *case.flags, *([f"--save={args.save}"] if args.save else []), str(case.path)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
        lines = done.stdout.splitlines() + ([] if done.returncode in (0, 1) else [f"file\tcrash\t\t{done.returncode}"])
        for view, verdict, function, reason in (line.split("\t", 3) for line in lines):
            verdicts[view][verdict] += 1
            if verdict != "same":
                print(f"{case.path.name}: {view} {function}: {verdict}: {reason}", flush=True)
    for view, counts in sorted(verdicts.items()):
        print(f"{view}: {counts['same']} of {counts.total()} ({counts['same'] / counts.total():.1%})", dict(counts))


if __name__ == "__main__":
    main()
