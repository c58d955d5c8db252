#!/usr/bin/env python3
"""Gives each text target's output to a real consumer, which runs it or at least compiles it.

  run.py build/slanglens cpp wgsl hlsl cuda metal glsl slang     the examples and our own programs
  run.py build/slanglens cpp --corpus DIR --sample 100           the run cases of a corpus
  run.py build/slanglens cuda-run                                on an NVIDIA GPU
  run.py build/slanglens torch                                   with nvcc and PyTorch, in the Python that TORCH_PYTHON names

A program that the compiler refuses as beyond the target is counted apart, since the target cannot express it.
"""
import argparse
import concurrent.futures
import hashlib
import json
import os
import random
import re
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from consumers import CONSUMERS  # noqa: E402
from graphics import text_of  # noqa: E402
from job import TOOLS, Job  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
BEYOND_TARGET = re.compile(r"L7[0-9]{3}|E36107|E41011|not available|no case")


def staged_cases(target):
    """A file in `programs` names its targets, and an entry point that some of them lack follows an `// except:` line.

    `// has TARGET ENTRY: TEXT` says that the output, or for SPIR-V its disassembly, holds the text, and
    `// lacks` that it does not.
    """
    for path in sorted((ROOT / "tests/targets/programs").glob("*.slang")):
        text = path.read_text()
        for lacking, stage, entry in re.findall(r'(?:// except:(.*)\n)?\[shader\("(\w+)"\)\]\s*(?:\[[^\]]*\]\s*)*\w+ (\w+)', text):
            if target in re.search("// targets:(.*)", text)[1].split() and target not in lacking.split():
                yield {"file": path, "entry": entry, "stage": stage, "must_compile": True,
                       "has": re.findall(f"// has {target} {entry}: (.*)", text),
                       "lacks": re.findall(f"// lacks {target} {entry}: (.*)", text)}


def hosted_cases(target):
    """A file in `hosts` goes with the program of its name that is written for the target."""
    for path in sorted((ROOT / "tests/targets/hosts").glob("*.slang")):
        host = path.with_suffix({"cpp": ".cpp", "cuda": ".cu", "torch": ".py"}.get(target, ".none"))
        if host.exists():
            yield {"file": path, "host": host, "must_compile": True}


def computing_cases(target):
    """The programs that state their results, and need nothing from the host but the buffer for them."""
    for path in sorted((ROOT / "tests/programs").rglob("*.slang")):
        text = path.read_text(errors="replace")
        if target in ("cpp", "cuda") and re.search("constant_id|SpecializationConstant", text):
            continue  # There the host would have to supply the constant.
        values = [float(word) for line in re.findall(r"// expect:(.*)", text) for word in line.split()]
        buffers = re.findall(r"Buffer(?:<(\w+)>)? (\w+);", text)
        if values and buffers in ([("float", "result")], [("int", "result")]) and not re.search("// (input|flags|targets: none)", text):
            yield {"file": path, "entry": "computeMain", "stage": "compute", "groups": [1, 1, 1],
                   "buffers": [{"name": "result", "size": 4 * len(values), "hex": ""}],
                   "expect": [{"name": "result", "type": buffers[0][0][0] + "32", "values": values}]}


def own_cases(target):
    yield from hosted_cases(target)
    if target == "torch":
        return
    yield from staged_cases(target)
    for path in sorted((ROOT / "examples").glob("*.slang")):
        for stage, entry in re.findall(r'\[shader\("(\w+)"\)\]\s*(?:\[.*\]\s*)*\w+ (\w+)', path.read_text()):
            yield {"file": path, "entry": entry, "stage": stage}
    if target != "slang":
        yield from computing_cases(target)


def corpus_cases(corpus, kind, target):
    for line in (corpus / "cases.jsonl").read_text().splitlines():
        case = json.loads(line)
        if case["kind"] == kind and case.get("target", target) == target:
            yield case | {"file": corpus / case["file"], "search_paths": [corpus / p for p in case.get("search_paths", [])]}


def emit(executable, consumer, case, path):
    job = Job(case, path, executable)
    done = job.view("bwd" if consumer == "slang" else consumer.removesuffix("-run"), "-o", path)
    if done.returncode:
        job.problem = next((line for line in done.stderr.splitlines() if "error" in line), done.stderr)
        job.is_beyond = done.returncode == 1 and bool(BEYOND_TARGET.search(job.problem) or "L8001" in job.problem)
        # Without a recent SPIRV-Tools, some modules cannot be disassembled.
        job.is_beyond &= "must_compile" not in case or "L7154" in job.problem
    elif missing := [text for text in case.get("has", []) if text not in text_of(job)]:
        job.problem = f"the output lacks {missing}"
    elif unwanted := [text for text in case.get("lacks", []) if text in text_of(job)]:
        job.problem = f"the output has {unwanted}"
    return job


def pass_mark(consumer, job):
    """A file that exists once this text has passed this consumer with these buffers."""
    facts = [consumer, [job.case.get(key) for key in ("entry", "stage", "groups", "buffers", "expect")]]
    return TOOLS / "passed" / hashlib.sha256(json.dumps(facts).encode() + job.path.read_bytes()).hexdigest()


def consume(consumer, jobs, pool, skips_passed):
    jobs = [job for job in jobs if not job.problem and not (skips_passed and "host" not in job.case and pass_mark(consumer, job).exists())]
    CONSUMERS[consumer](jobs, pool)
    (TOOLS / "passed").mkdir(parents=True, exist_ok=True)
    for job in jobs:
        if not job.problem:
            pass_mark(consumer, job).touch()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("executable", type=lambda text: Path(text).resolve())
    parser.add_argument("targets", nargs="+", choices=CONSUMERS)
    parser.add_argument("--corpus", type=lambda text: Path(text).resolve())
    parser.add_argument("--kind", choices=["run", "emit"], default="run", help="which of the corpus's cases")
    parser.add_argument("--match", default="", help="a regular expression on FILE:ENTRY")
    parser.add_argument("--sample", type=int, help="so many cases, the same ones each time")
    parser.add_argument("--beyond", action="store_true", help="also list what the target cannot express")
    parser.add_argument("--changed", action="store_true", help="skip the consumer for text that has passed it before")
    parser.add_argument("--no-consumers", action="store_true", help="only compile, and look for the marked texts")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()

    passed = failed = 0
    for target in args.targets:
        cases = corpus_cases(args.corpus, args.kind, target) if args.corpus else own_cases(target.removesuffix("-run"))
        cases = [case for case in cases if re.search(args.match, f"{case['file']}:{case.get('entry', '')}")]
        if args.sample:
            cases = random.Random(1).sample(cases, min(args.sample, len(cases)))
        with tempfile.TemporaryDirectory() as scratch, concurrent.futures.ThreadPoolExecutor(args.jobs) as pool:
            view = "spirv-asm" if target == "spirv" and args.no_consumers else target
            paths = [Path(scratch) / f"case{index}.{view}" for index in range(len(cases))]
            jobs = list(pool.map(emit, [args.executable] * len(cases), [view] * len(cases), cases, paths))
            if not args.no_consumers:
                consume(target, jobs, pool, args.changed)
        for job in jobs:
            if job.problem and (args.beyond or not job.is_beyond):
                print(f"{target}: {job.case['file'].parent.name}/{job.case['file'].name}:{job.case.get('entry', '')}: {job.problem.strip()[-220:]}")
        tried = [job for job in jobs if not job.is_beyond]
        good = sum(not job.problem for job in tried)
        print(f"{target}: {good} / {len(tried)}, and {len(jobs) - len(tried)} beyond the target", flush=True)
        passed, failed = passed + good, failed + len(tried) - good
    print(f"targets: {passed} passed, {failed} failed")
    return failed > 0 or passed == 0


if __name__ == "__main__":
    sys.exit(main())
