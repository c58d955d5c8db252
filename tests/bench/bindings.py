#!/usr/bin/env python3
"""Compares our code's interface and our reflection with slangc's, for the entry points and command lines of real projects.

  bindings.py build/slanglens SLANGC --cases ../shared/projects --root FOLDER [--target hlsl]

In SPIR-V the interface is the bindings, offsets, image types, locations, built-ins, execution modes and specialization
constants. In HLSL, Metal and CUDA it is the bindings, semantics, qualifiers, attributes and barriers.
An input or a resource that only slangc declares is one that nothing reads, and is no difference.
Our reflection must have each member of slangc's that is not empty, and may have more.
Where slangc contradicts its own code, or writes what the target forbids, the build is counted apart; so is one that we
refuse as beyond the target. What slangc cannot compile for the target is left out. Its answers are kept in the user's cache folder.
"""
import argparse
import collections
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
from text_interface import READERS  # noqa: E402

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "slanglens-dev/slangc-answers"

# The target, a difference, what must be in the source or in either compiler's output, and slangc's fault.
FAULTS = [
    ("spirv", r"\.(offset|size|value) is \d+, not \d+$", "vk::offset", "its reflection leaves out the offsets that its module has"),
    (r"\w+", r"\.used is 1, not 0$", "parameterBlock|subpassInput", "it calls a parameter block or an attachment unused though its code reads it"),
    ("cuda", r"\.(offset|size|value|elementStride|uniformStride) is \d+, not \d+$", r'"elementCount": 0,',
     "it reflects an unsized array as 8 bytes in place, and its code has 16 bytes at the end"),
    ("metal", r"^output (color|user)\(", r"(?s)struct (\w+)\s*{[^}]*user\(.*\[\[fragment\]\] \1 ",
     "it gives a fragment's output no color attachment"),
    ("metal", r"^input (texture|sampler|buffer)\(.* is not in", r"\]\].*array<.*> \w+[,)]|\w\[\][,)]", "it gives an array of resources no slot"),
    ("metal", r"\.(bindings?|sizes)\b.*(shaderResource|samplerState|constantBuffer|uniform|is \d+, not \d+$)", r"\.Handle\b|DescriptorHandle<",
     "it reflects a handle as a slot, and its code reads it from memory"),
    ("metal", r"^output clip_distance", r"\[\[\]\]", "it gives a clip distance an empty attribute"),
    ("metal", r"E40100.*'(vertex|fragment|kernel)'", r" (vertex|fragment|kernel)\(", "it names a function by a keyword"),
    ("metal", r"^output threadgroup_barrier", r"DispatchMesh", "it leaves out the barrier that DispatchMesh implies"),
    ("cuda", r"^output __threadfence", r"__threadfence\(\);\s*[^\n]*\batomic[A-Z]", "it ignores the memory order of an atomic"),
    ("cuda", r"^output kernel div(_0)? ", r"void div\(", "it names a kernel as the C library names a function, which nvcc refuses"),
    ("hlsl", r"\.sizes? is |\.(offset|elementStride) is ", r'"kind": "pointer"', "it gives a pointer, which HLSL lacks, no size"),
    # The specification requires both. A device that has the 16-bit extension has the other too.
    ("spirv", r"^capability SampledCubeArray ", r'"textureCube",\s*"array": true', "it samples a cube array without the capability"),
    ("spirv", r"^extension SPV_EXT_shader_atomic_float_add ", r"SPV_EXT_shader_atomic_float16_add",
     "it adds halves atomically without the extension that defines the instruction"),
]


def call(root, *command):
    done = subprocess.run([str(word) for word in command], cwd=root, capture_output=True, text=True, errors="replace", timeout=300)
    return next((line for line in done.stderr.splitlines() if "error" in line), "failed") if done.returncode else ""


def flags(case):
    words = [f"-D{define}" for define in case.get("defines", [])] + [f"-I{folder}" for folder in case.get("search_paths", [])]
    words += [word for conformance in case.get("conformances", []) for word in ("-conformance", conformance)]
    words += [f"-matrix-layout-{case['matrix_layout']}-major"] if "matrix_layout" in case else []
    words += ["-std", case["std"]] if "std" in case else []
    return [case["file"], "-target", case["target"], "-entry", case["entry"], "-stage", case["stage"], "-O0", *words]


def retargeted(words, target):
    """The command line for another target, without the flags that only SPIR-V takes."""
    kept, rest = [], iter(words)
    for word in rest:
        if word == "-target" or (target != "spirv" and word in ("-profile", "-capability")):
            next(rest)
        elif target == "spirv" or not re.match(r"-(fvk|force-glsl|emit-spirv|g\d?$)", word):
            kept.append(word)
    return [*kept, "-target", target, *(["-profile", "sm_6_6"] if target == "hlsl" else [])]


def builds_of(args):
    """The title, the folder and the arguments of each run."""
    def lines(name):
        return map(json.loads, (args.cases / name).read_text().splitlines()) if (args.cases / name).exists() else []
    builds = [(f"{case['file']}: {case['entry']}", args.root, flags(case)) for case in lines("cases.jsonl") if case["kind"] == "emit"]
    builds += [(f"{case['project']}/{case['file']}", args.root / case["project"], [*case["arguments"], "-O0"]) for case in lines("builds.jsonl")]
    return [(title, root, retargeted(words, args.target)) for title, root, words in builds if re.search(args.match, title)][::args.every]


def compile_build(command, root, words, stem):
    return call(root, *command, *words, "-o", stem.with_suffix(".out"), "-reflection-json", stem.with_suffix(".json"))


def slangc_answer(slangc, root, words):
    """Where its code and its reflection are, or None if it fails."""
    sources = b"".join((root / word).read_bytes() for word in words if (root / word).is_file())
    stem = CACHE / hashlib.sha256(json.dumps([str(slangc), slangc.stat().st_mtime, words]).encode() + sources).hexdigest()[:24]
    if not stem.with_suffix(".problem").exists():
        stem.with_suffix(".problem").write_text(compile_build([slangc], root, words, stem))
    return None if stem.with_suffix(".problem").read_text() or not stem.with_suffix(".out").exists() else stem


def interface_differences(ours, theirs):
    named = {name: place for place, (name, _) in theirs.items() if name}
    for place, (name, contents) in ours.items():
        if place not in theirs:
            yield f"{place} ({name}) is not in slangc's module"
        elif theirs[place][0] != name and named.get(name, place) != place:
            yield f"{name} is at {place}, not {named[name]}"
        elif not (contents <= theirs[place][1] if isinstance(contents, frozenset) else contents == theirs[place][1]):
            yield f"{place} ({name}) is {str(contents)[:150]}, not {str(theirs[place][1])[:150]}"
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


def compare(args, root, words, theirs, scratch):
    """What differs in the code, and what in the reflection."""
    stems = scratch / "ours", theirs
    if problem := compile_build([args.executable, "slangc"], root, words, stems[0]):
        return [problem], [problem]
    reflections = [json.loads(stem.with_suffix(".json").read_text(errors="replace")) for stem in stems]
    codes = [stem.with_suffix(".out") for stem in stems]
    if args.target != "spirv":
        entries = [entry["name"] for entry in reflections[1].get("entryPoints", [])]
        in_code = interface_differences(*(READERS[args.target](code.read_text(errors="replace"), entries) for code in codes))
    elif invalid := call(scratch, args.validator, "--target-env", "vulkan1.3", "--scalar-block-layout", codes[0]):
        in_code = [invalid]
    else:
        in_code = interface_differences(*(Module(code.read_bytes()).interface() for code in codes))
    return list(in_code), list(json_differences(*reflections))


def verdict(target, differences, texts):
    """The heading under which a build is counted, and the differences that no fault of slangc explains."""
    if differences and re.search(r"error\[L(7501|5002)\]", differences[0]):
        return "refused as beyond the target", []
    faults = [(pattern, why) for targets, pattern, sign, why in FAULTS if re.fullmatch(targets, target) and differences and re.search(sign, texts)]
    reasons = [next((why for pattern, why in faults if re.search(pattern, difference)), None) for difference in differences]
    left = [difference for difference, reason in zip(differences, reasons) if not reason]
    return "different" if left else f"slangc's fault: {reasons[0]}" if reasons else "the same", left


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("executable", type=lambda text: Path(text).resolve())
    parser.add_argument("slangc", type=lambda text: Path(text).resolve())
    parser.add_argument("--cases", type=Path, required=True, help="the folder of a cases.jsonl, a builds.jsonl, or both")
    parser.add_argument("--root", type=Path, help="where the cases' files are, if not beside the list")
    parser.add_argument("--target", default="spirv", choices=["spirv", *READERS])
    parser.add_argument("--match", default="", help="a regular expression on the file")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take one build of each N")
    parser.add_argument("--validator", default="spirv-val")
    args = parser.parse_args()
    args.root = args.root or args.cases
    CACHE.mkdir(parents=True, exist_ok=True)
    counts = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for title, root, words in builds_of(args):
            if not (theirs := slangc_answer(args.slangc, root, words)):
                continue
            found = compare(args, root, words, theirs, Path(scratch))
            files = [theirs.with_suffix(".out"), theirs.with_suffix(".json"), *(root / word for word in words)]
            files += [Path(scratch) / "ours.out"] if args.target == "cuda" else []
            texts = "".join(path.read_text(errors="replace") for path in files if path.is_file())
            for kind, differences in zip(("interface", "reflection"), found):
                heading, left = verdict(args.target, differences, texts)
                counts[kind, heading] += 1
                for difference in left[:4]:
                    print(f"{kind}: {title}: {difference}", flush=True)
    for (kind, heading), count in sorted(counts.items()):
        print(f"{kind}, {heading}: {count} of {counts.total() // 2}")
    return not counts or any(heading == "different" for _, heading in counts)


if __name__ == "__main__":
    sys.exit(main())
