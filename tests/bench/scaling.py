#!/usr/bin/env python3
"""Measures how the time of every command and request grows with ten times the input, and how soon each request stops.

  scaling.py build/slanglens [SHAPE...] [--rounds N] [--only PATTERN] [--all] [--keep FOLDER]
  scaling.py build/slanglens PROJECT... --cases cases.jsonl --root PROJECTS

A shape grows in one dimension. A project grows to ten copies of itself, and its longest file is open. Each time is the
least processor time of the rounds, and counts as at least 1 ms. It prints a Markdown table of the worst rows of each
input, and fails if one is past a limit.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import namedtuple
from pathlib import Path

sys.dont_write_bytecode = True
from projects import longest_cases, read_cases  # noqa: E402
from server_costs import VIEWS, Server  # noqa: E402
from shapes import SHAPES  # noqa: E402

MOST_GROWTH = 15
MOST_LAG = 50
FOLDER_COMMANDS = {
    "check": ["check", "."],
    "check --target": ["check", ".", "--target", "spirv"],
    "format": ["format", "--check", "."],
    "gradcheck": ["gradcheck", "."],
}
FILE_COMMANDS = {
    f"--emit {view}": [
        "--emit",
        view,
        "main.slang",
        "-o",
        "out",
        *(["--function", "loss"] if view.endswith("wd") else []),
    ]
    for view in (*VIEWS, "spirv")
} | {
    "gradcheck --function": ["gradcheck", "main.slang", "--function", "loss"],
    "run": ["run", "main.slang", "--buffer", "gradient=0,0,0,0,1,1,1,0"],
    "slangc": ["slangc", "main.slang", "-target", "spirv", "-o", "out"],
}

Input = namedtuple("Input", "folder file commands")


class Row(namedtuple("Row", "title before after lag")):
    @property
    def growth(self):
        return max(self.after, 1) / max(self.before, 1)

    @property
    def fails(self):
        return self.growth > MOST_GROWTH or self.lag > MOST_LAG


def write_shape(name, times, folder, _):
    generate, size = SHAPES[name]
    for path, text in generate(times * size).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return Input(folder, folder / "main.slang", FOLDER_COMMANDS | FILE_COMMANDS)


def write_project(name, times, folder, args):
    longest = longest_cases(sum(args.cases, []), args.root)[name]
    settings = {
        "slang.additionalSearchPaths": longest.get("search_paths", []),
        "slang.predefinedMacros": longest.get("defines", []),
    }
    for copy in (folder / f"copy{index}" for index in range(times)):
        shutil.copytree(
            args.root / name,
            copy / name,
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns(".git", "*.py", "*.cpp", "*.rs"),
        )
        (copy / "slangdconfig.json").write_text(json.dumps(settings))
    return Input(folder, folder / "copy0" / longest["file"], FOLDER_COMMANDS)


def command_cost(command, folder):
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{' '.join(map(str, command))} failed in {folder}")
    return 1e3 * (usage.ru_utime + usage.ru_stime)


def measure(source, is_large, args, cache):
    """For each title, its time and its lag."""
    for title, arguments in source.commands.items():
        if re.search(args.only, f"slanglens {title}"):
            yield (
                f"slanglens {title}",
                (min(command_cost([args.compiler, *arguments], source.folder) for _ in range(args.rounds)), 0),
            )
    server = Server(args.compiler, source.folder, source.file, cache)
    try:
        for title, method, params in server.requests():
            if not re.search(args.only, title):
                continue
            cost = min(server.cost(method, params) for _ in range(args.rounds))
            shares = (
                [(index + 0.5) / args.cancels for index in range(args.cancels)] if is_large and cost > MOST_LAG else []
            )
            yield title, (cost, max((server.lag(method, params, share * cost) for share in shares), default=0))
    finally:
        server.client.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("compiler", type=lambda path: Path(path).resolve())
    parser.add_argument("inputs", nargs="*", help=f"projects, or of {', '.join(SHAPES)}")
    parser.add_argument(
        "--cases", type=read_cases, action="append", default=[], help="JSON lines of files or of command lines"
    )
    parser.add_argument("--root", type=Path, help="where the cases' files are")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cancels", type=int, default=4, help="at how many points a long request is cancelled")
    parser.add_argument("--only", default="", help="a regular expression for the commands and requests")
    parser.add_argument("--all", action="store_true", help="print every row")
    parser.add_argument("--keep", type=Path, help="write the inputs here, and leave them")
    args = parser.parse_intermixed_args()

    print("| Grows | Command or request | Time (ms) | Times | Stops in (ms) |\n|---|---|--:|--:|--:|")
    count = failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.inputs or SHAPES:
            write = write_shape if name in SHAPES else write_project
            small, large = (
                dict(
                    measure(
                        write(name, times, Path(args.keep or scratch).resolve() / f"{name}-{times}", args),
                        times > 1,
                        args,
                        scratch,
                    )
                )
                for times in (1, 10)
            )
            rows = [Row(title, small[title][0], *large[title]) for title in small]
            worst = (max(rows, key=lambda row: row.growth), max(rows, key=lambda row: row.lag))
            for row in rows:
                if args.all or row.fails or row in worst:
                    lag = f"{row.lag:.0f}" if row.lag else ""
                    print(
                        f"| {name} | {row.title} | {row.before:.1f} to {row.after:.1f} | {row.growth:.1f} | {lag} |",
                        flush=True,
                    )
            count += len(rows)
            failures += sum(row.fails for row in rows)
    print(f"\n{count - failures} of {count} grow at most {MOST_GROWTH} times and stop within {MOST_LAG} ms.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
