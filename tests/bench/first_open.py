#!/usr/bin/env python3
"""Measures what a user with no settings gets from the server.

  first_open.py plant build/slanglens FOLDER... [--count N] [--only PATTERN] [--misses]
  first_open.py hover build/slanglens FOLDER FILE [--rounds N]

`plant` makes one mistake at a time in a folder's shaders, and counts those that get a new error on their line.
`hover` gives the time from starting the server to its first hover in FILE.
"""

import argparse
import collections
import random
import re
import statistics
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lsp"))
from client import CAPABILITIES, Client, position_of  # noqa: E402

MISSING_FILE = {"E00001", "E15300"}
INACTIVE = "L9010"
# An assignment, a declaration with a value, or a return, on one line.
STATEMENT = re.compile(r"^[ \t]+(?:return |[\w.\[\] ]+ [-+*]?= )([^\n{};\"]*);[ \t\r]*$", re.M)
VALUE = re.compile(r"(?<![\w.:$])(?!true|false|this|no_diff)[a-z]\w+\b(?=\s*(?:[-+*/,)\].]|$))")
CALL = re.compile(r"(?<![\w.:])(?!sizeof|\w*_diff|\w*\d\()[a-z]\w+\((?!\))")
# Each is a pattern, and the text to put at the end of its match.
MISTAKES = {
    "misspelt name": (VALUE, "q"),
    "unknown name": (VALUE, "ThatNothingDeclares"),
    "wrong call": (CALL, "true, " * 20),
}


def start(executable, folder):
    client = Client([executable])
    client.settings = {"slanglens": {"workspaceDiagnostics": False}}
    # With this, the server marks the code that a conditional skips.
    dims = CAPABILITIES["textDocument"] | {"diagnostic": {"tagSupport": {"valueSet": [1]}}}
    client.initialize(folder, capabilities=CAPABILITIES | {"textDocument": dims})
    return client


def diagnostics_of(client, path, text):
    client.open(path.as_uri(), text)
    found = client.request("textDocument/diagnostic", {"textDocument": {"uri": path.as_uri()}})["items"]
    client.close(path.as_uri())
    return found


def spots_in(text, pattern):
    code = re.sub(r"//[^\n]*|/\*.*?\*/", lambda comment: re.sub(r"[^\n]", " ", comment[0]), text, flags=re.S)
    return [line.start(1) + found.end() for line in STATEMENT.finditer(code) for found in pattern.finditer(line[1])]


def verdict_on(client, path, text, offset, inserted):
    line = position_of(text, offset)["line"]

    def on_line(found):
        return [d for d in found if d["range"]["start"]["line"] <= line <= d["range"]["end"]["line"]]

    before = diagnostics_of(client, path, text)
    after = diagnostics_of(client, path, text[:offset] + inserted + text[offset:])
    known = {d["message"] for d in on_line(before)}
    if any(d["severity"] == 1 and d["message"] not in known for d in on_line(after)):
        return "found"
    if any(d["code"] == INACTIVE for d in on_line(before)):
        return "in skipped code"
    return "behind a missing file" if any(d["code"] in MISSING_FILE for d in before) else "missed otherwise"


def plant(args):
    total, kinds = collections.Counter(), collections.defaultdict(collections.Counter)
    for folder in args.paths:
        paths = sorted([*folder.rglob("*.slang"), *folder.rglob("*.slangh")]) or sorted(folder.rglob("*.hlsl"))
        texts = {path: path.read_text(errors="replace") for path in paths if re.search(args.only, str(path))}
        client, tally, rng = start(args.executable, folder), collections.Counter(), random.Random(args.seed)
        for kind, (pattern, inserted) in MISTAKES.items():
            spots = [(path, offset) for path, text in texts.items() for offset in spots_in(text, pattern)]
            for path, offset in rng.sample(spots, min(args.count // len(MISTAKES), len(spots))):
                verdict = verdict_on(client, path, texts[path], offset, inserted)
                tally[verdict] += 1
                kinds[kind][verdict] += 1
                if args.misses and verdict != "found":
                    print(f"  {path}:{position_of(texts[path], offset)['line'] + 1}: {kind}, {verdict}")
        client.stop()
        print(f"{folder.name:30} {dict(tally.most_common())}", flush=True)
        total += tally
    for kind, tally in kinds.items():
        print(f"{kind:30} {dict(tally.most_common())}")
    print(f"found {total['found']} of {total.total()}: {dict(total.most_common())}")


def hover(args):
    folder, path = args.paths
    text = path.read_text(errors="replace")
    position = position_of(text, spots_in(text, VALUE)[0] - 1)
    times = []
    for _ in range(args.rounds):
        begin = time.perf_counter()
        client = Client([args.executable])
        client.initialize(folder)
        client.open(path.as_uri(), text)
        answer = client.request("textDocument/hover", {"textDocument": {"uri": path.as_uri()}, "position": position})
        times.append(1e3 * (time.perf_counter() - begin))
        client.stop()
        if not answer:
            raise RuntimeError("the hover is empty")
    print(f"start to first hover: median {statistics.median(times):.0f} ms, fastest {min(times):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["plant", "hover"])
    parser.add_argument("executable", type=Path)
    parser.add_argument("paths", nargs="+", type=lambda path: Path(path).resolve())
    parser.add_argument("--count", type=int, default=60, help="mistakes for each folder")
    parser.add_argument("--only", default="", help="a regular expression that the files' paths must match")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--rounds", type=int, default=11)
    arguments = parser.parse_args()
    {"plant": plant, "hover": hover}[arguments.command](arguments)
