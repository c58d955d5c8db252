#!/usr/bin/env python3
"""Types and deletes files token by token, with every kind of request at the cursor.

It fails on a crash, a hang or an internal error, and when the diagnostics after edits differ from those of a fresh
start. Each file is replayed in a process of its own, whose command is printed when it fails.
"""
import argparse
import collections
import concurrent.futures
import itertools
import json
import os
import random
import resource
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# For a whole file. The program has a far lower limit for each request that ends.
HANG_CPU_S = 600


def own_cases():
    paths = [*(ROOT / "tests/programs").rglob("*.slang"), *(ROOT / "examples").glob("*.slang")]
    return [(path, []) for path in sorted(paths)]


def listed_cases(listing, folder):
    cases = {}
    for case in map(json.loads, Path(listing).read_text().splitlines()):
        flags = [f"-I{Path(folder, path)}" for path in case.get("search_paths", [])]
        cases[Path(folder, case["file"])] = flags + [f"-D{macro}" for macro in case.get("defines", [])]
    return list(cases.items())


def replay(options, scratch, seed, path, flags):
    record = (options.save or scratch) / f"{seed}.slang"
    command = [str(word) for word in (options.executable, path, seed, options.stretches, record, *flags)]
    environment = {"UBSAN_OPTIONS": "print_stacktrace=1", "ASAN_OPTIONS": "handle_abort=1:malloc_context_size=4",
                   "XDG_CACHE_HOME": str(scratch)}
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=os.environ | environment,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (HANG_CPU_S, HANG_CPU_S)))
    if done.returncode == -signal.SIGINT:
        return {}
    if done.returncode:
        print(f"status {done.returncode}: {shlex.join(command)}\n{done.stderr[:6000]}", flush=True)
        return {"faults": 1}
    record.unlink()
    return {"files": 1} | {name: int(count) for name, count in map(str.split, done.stdout.splitlines())}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable", help="replay_typing")
    parser.add_argument("--cases", nargs=2, action="append", metavar=("JSONL", "FOLDER"),
                        help="a list of files in a folder, in place of this project's programs; lists take turns")
    parser.add_argument("--requests", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--stretches", type=int, default=4, help="in each file")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--max-faults", type=int, default=10)
    parser.add_argument("--save", type=Path, help="a folder for the text behind each fault")
    options = parser.parse_args()
    if options.save:
        options.save.mkdir(parents=True, exist_ok=True)

    lists = [listed_cases(*pair) for pair in options.cases] if options.cases else [own_cases()]
    for cases in lists:
        random.Random(options.seed).shuffle(cases)
    turns = itertools.chain.from_iterable(zip(*map(itertools.cycle, lists)))
    work = enumerate(turns, options.seed * 1_000_000 % 2**31)
    counts = collections.Counter()

    def requests():
        return {name: count for name, count in counts.items() if "/" in name}

    with tempfile.TemporaryDirectory() as scratch, concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        # An interrupted run still prints its counts.
        signal.signal(signal.SIGINT, lambda *_: setattr(options, "requests", 0))
        while sum(requests().values()) < options.requests and counts["faults"] < options.max_faults:
            batch = itertools.islice(work, 4 * options.jobs)
            for found in pool.map(lambda item: replay(options, Path(scratch), item[0], *item[1]), batch):
                counts.update(found)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{sum(requests().values())} requests of {len(requests())} kinds (at least "
          f"{min(requests().values(), default=0)} of each), {counts['edits']} edits, {counts['comparisons']} fresh "
          f"starts, {counts['files']} files, {used.ru_utime + used.ru_stime:.0f} s of CPU, {counts['faults']} faults")
    return counts["faults"] > 0


if __name__ == "__main__":
    sys.exit(main())
