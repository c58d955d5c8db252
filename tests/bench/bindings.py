#!/usr/bin/env python3
"""Compares our SPIR-V's interface and our reflection with slangc's, for each entry point in a list of cases.

  bindings.py build/slanglens SLANGC --cases ../shared/projects --root FOLDER

The interface is the bindings, offsets, image types, locations, built-ins, execution modes and specialization
constants. An input or a resource that only slangc declares is one that nothing reads, and is no difference.
Our reflection must have each member of slangc's that is not empty, and may have more.
slangc's answers are kept in the user's cache folder.
"""
import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from spirv_interface import Module  # noqa: E402

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "slanglens-dev/slangc-answers"


def call(root, *command):
    done = subprocess.run([str(word) for word in command], cwd=root, capture_output=True, text=True, errors="replace", timeout=300)
    return next((line for line in done.stderr.splitlines() if "error" in line), "failed") if done.returncode else ""


def flags(case):
    words = [f"-D{define}" for define in case.get("defines", [])] + [f"-I{folder}" for folder in case.get("search_paths", [])]
    words += [word for conformance in case.get("conformances", []) for word in ("-conformance", conformance)]
    words += [f"-matrix-layout-{case['matrix_layout']}-major"] if "matrix_layout" in case else []
    words += ["-std", case["std"]] if "std" in case else []
    return [case["file"], "-target", case["target"], "-entry", case["entry"], "-stage", case["stage"], "-O0", *words]


def compile_case(command, root, case, stem):
    return call(root, *command, *flags(case), "-o", stem.with_suffix(".out"), "-reflection-json", stem.with_suffix(".json"))


def slangc_answer(slangc, root, case):
    key = json.dumps([str(slangc), slangc.stat().st_mtime, flags(case)]).encode() + (root / case["file"]).read_bytes()
    stem = CACHE / hashlib.sha256(key).hexdigest()[:24]
    if not stem.with_suffix(".json").exists():
        compile_case([slangc], root, case, stem)
    return stem


def interface_differences(ours, theirs):
    named = {name: place for place, (name, _) in theirs.items() if name}
    for place, (name, contents) in ours.items():
        if place not in theirs:
            yield f"{place} ({name}) is not in slangc's module"
        elif theirs[place][0] != name and named.get(name, place) != place:
            yield f"{name} is at {place}, not {named[name]}"
        elif contents != theirs[place][1]:
            yield f"{place} ({name}) is {contents[:150]}, not {theirs[place][1][:150]}"
    yield from (f"{place} is missing" for place in theirs if place.startswith("output") and place not in ours)


def json_differences(ours, theirs, path=""):
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in (key for key in theirs if theirs[key] not in ({}, {"type": {"kind": "None", "sizes": []}})):
            yield from json_differences(ours.get(key), theirs.get(key), f"{path}.{key}")
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        if path.endswith(("sizes", "bindings")):
            ours, theirs = (sorted(items, key=lambda item: item.get("kind", "")) for items in (ours, theirs))
        for index, (left, right) in enumerate(zip(ours, theirs)):
            yield from json_differences(left, right, f"{path}[{right.get('name', index) if isinstance(right, dict) else index}]")
    elif ours != theirs:
        yield f"{path} is {json.dumps(ours)[:200]}, not {json.dumps(theirs)[:200]}"


def compare(args, case, scratch):
    """What differs in the module, and what in the reflection."""
    theirs, ours = slangc_answer(args.slangc, args.root, case), scratch / "ours"
    if problem := compile_case([args.executable, "slangc"], args.root, case, ours):
        return [problem], [problem]
    in_module = []
    if case["target"] == "spirv":
        invalid = call(scratch, args.validator, "--target-env", "vulkan1.3", "--scalar-block-layout", ours.with_suffix(".out"))
        interfaces = [Module(stem.with_suffix(".out").read_bytes()).interface() for stem in (ours, theirs)]
        in_module = [invalid] if invalid else list(interface_differences(*interfaces))
    return in_module, list(json_differences(*(json.loads(stem.with_suffix(".json").read_text()) for stem in (ours, theirs))))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("executable", type=lambda text: Path(text).resolve())
    parser.add_argument("slangc", type=lambda text: Path(text).resolve())
    parser.add_argument("--cases", type=Path, required=True, help="the folder of a cases.jsonl")
    parser.add_argument("--root", type=Path, help="where the cases' files are, if not beside the list")
    parser.add_argument("--target", default="spirv", help="for any other, only the reflection is compared")
    parser.add_argument("--match", default="", help="a regular expression on the file")
    parser.add_argument("--validator", default="spirv-val")
    args = parser.parse_args()
    args.root = args.root or args.cases
    cases = [case for case in map(json.loads, (args.cases / "cases.jsonl").read_text().splitlines())
             if case["kind"] == "emit" and case["target"] == args.target and re.search(args.match, case["file"])]
    CACHE.mkdir(parents=True, exist_ok=True)
    same = {"interface": 0, "reflection": 0}
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            for kind, differences in zip(same, compare(args, case, Path(scratch))):
                same[kind] += not differences
                for difference in differences[:3]:
                    print(f"{kind}: {case['file']}: {case['entry']}: {difference}", flush=True)
    for kind in same if args.target == "spirv" else ["reflection"]:
        print(f"the same {kind}: {same[kind]} / {len(cases)}")


if __name__ == "__main__":
    main()
