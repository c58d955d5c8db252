#!/usr/bin/env python3
"""Gives each text target's output to a real consumer, which runs it or at least compiles it.

  run.py build/slanglens cpp wgsl hlsl cuda metal glsl slang     the examples and our own programs
  run.py build/slanglens cpp --corpus DIR --sample 100           the run cases of a corpus

A program that the compiler refuses as beyond the target is counted apart, since the target cannot express it.
"""
import argparse
import concurrent.futures
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from consumers import CONSUMERS, Job  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
BEYOND_TARGET = re.compile(r"L7[0-9]{3}|E36107|E41011|not available|no case")


def own_cases():
    for path in sorted((ROOT / "examples").glob("*.slang")):
        for stage, entry in re.findall(r'\[shader\("(\w+)"\)\]\s*(?:\[.*\]\s*)*\w+ (\w+)', path.read_text()):
            yield {"file": path, "entry": entry, "stage": stage}
    for path in sorted((ROOT / "tests/programs/targets").glob("*.slang")):
        values = [float(word) for line in re.findall(r"// expect:(.*)", path.read_text()) for word in line.split()]
        if values and "RWStructuredBuffer<float> result" in path.read_text():
            yield {"file": path, "entry": "computeMain", "stage": "compute", "groups": [1, 1, 1],
                   "buffers": [{"name": "result", "size": 4 * len(values), "hex": ""}],
                   "expect": [{"name": "result", "type": "f32", "values": values}]}


def corpus_cases(corpus):
    for line in (corpus / "cases.jsonl").read_text().splitlines():
        case = json.loads(line)
        if case["kind"] == "run":
            yield case | {"file": corpus / case["file"], "search_paths": [corpus / p for p in case.get("search_paths", [])]}


def emit(executable, target, case, path):
    flags = [f"-D{define}" for define in case.get("defines", [])] + [f"-I{p}" for p in case.get("search_paths", [])]
    flags += [f"--conformance={item}" for item in case.get("conformances", [])]
    flags += [f"--{key.replace('_', '-')}={case[key]}" for key in ("std", "matrix_layout") if key in case]
    selection = ["bwd"] if target == "slang" else [target, "--entry", case["entry"], "--stage", case["stage"]]
    done = subprocess.run([executable, "--emit", *selection, *flags, "-o", path, case["file"]], capture_output=True, text=True)
    job = Job(case, path, executable)
    if done.returncode:
        job.problem = next((line for line in done.stderr.splitlines() if "error" in line), done.stderr)
        job.is_beyond = done.returncode == 1 and bool(BEYOND_TARGET.search(job.problem) or "L8001" in job.problem)
    return job


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("executable", type=lambda text: Path(text).resolve())
    parser.add_argument("targets", nargs="+", choices=CONSUMERS)
    parser.add_argument("--corpus", type=lambda text: Path(text).resolve())
    parser.add_argument("--match", default="", help="a regular expression on the file")
    parser.add_argument("--sample", type=int, help="so many cases, the same ones each time")
    parser.add_argument("--beyond", action="store_true", help="also list what the target cannot express")
    args = parser.parse_args()
    cases = [case for case in (corpus_cases(args.corpus) if args.corpus else own_cases()) if re.search(args.match, str(case["file"]))]
    if args.sample:
        cases = random.Random(1).sample(cases, min(args.sample, len(cases)))

    passed = failed = 0
    for target in args.targets:
        with tempfile.TemporaryDirectory() as scratch, concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            paths = [Path(scratch) / f"case{index}.{target}" for index in range(len(cases))]
            jobs = list(pool.map(emit, [args.executable] * len(cases), [target] * len(cases), cases, paths))
            CONSUMERS[target]([job for job in jobs if not job.problem], pool)
        for job in jobs:
            if job.problem and (args.beyond or not job.is_beyond):
                print(f"{target}: {job.case['file'].name}: {job.problem.strip()[-220:]}")
        tried = [job for job in jobs if not job.is_beyond]
        good = sum(not job.problem for job in tried)
        print(f"{target}: {good} / {len(tried)}, and {len(jobs) - len(tried)} beyond the target", flush=True)
        passed, failed = passed + good, failed + len(tried) - good
    print(f"targets: {passed} passed, {failed} failed")
    return failed > 0 or passed == 0


if __name__ == "__main__":
    sys.exit(main())
