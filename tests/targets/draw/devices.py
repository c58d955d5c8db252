#!/usr/bin/env python3
"""Renders real projects' entry points on the processor and on lavapipe, from random inputs, and compares the pixels.

  devices.py build/slanglens ../shared/projects FOLDER [--match FILE] [--stages fragment compute]

The list is `cases.jsonl`, and FOLDER holds the projects. An entry point counts only if lavapipe drew a finite number
other than zero, and the processor found no race or bad access. A compute shader counts if it writes a 2D texture.
"""

import argparse
import collections
import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
import hosts  # noqa: E402
from projects import Build, agree, builds_of  # noqa: E402
from scene import decode  # noqa: E402

SIDE = 24
PATIENCE_S = 30
# Lavapipe gives a filter's weights 8 bits. This is two of their steps, for texels from 0 to 1.
FILTERING = 2 / 256
UNDEFINED = re.compile(r"\[L810[1567]\]")
SLANGC_FLAGS = {"-entry", "-stage", "-conformance", "-std"}


def render(slanglens: Path, build: Build, device: str, seed: int) -> tuple[list[tuple], str]:
    flags = ["-" * (word in SLANGC_FLAGS) + word for word in build.arguments if word not in ("-target", "spirv")]
    with tempfile.TemporaryDirectory() as scratch:
        picture = Path(scratch) / "picture"
        flags += [f"--size={SIDE}x{SIDE}", f"--device={device}", f"--random={seed}", f"--output={picture}"]
        try:
            said = hosts.call(slanglens, "render", *flags, folder=build.folder, patience_s=PATIENCE_S)
        except subprocess.TimeoutExpired:
            raise hosts.Hang(f"no picture in {PATIENCE_S} s") from None
        return decode("rgba32float", picture.read_bytes()), said


def judge(slanglens: Path, build: Build, seed: int) -> tuple[str, str]:
    try:
        theirs, _ = render(slanglens, build, "vulkan", seed)
    except hosts.Failure as failure:
        return "not drawn by lavapipe", "" if "L8301" in str(failure) or "L8304" in str(failure) else str(failure)
    if not any(math.isfinite(number) and number for pixel in theirs for number in pixel[:3]):
        return "black on lavapipe", ""
    try:
        ours, said = render(slanglens, build, "cpu", seed)
    except hosts.Failure as failure:
        return "refused", str(failure)
    if UNDEFINED.search(said):
        return "undefined for these inputs", ""
    wrong = [at for at, pair in enumerate(zip(ours, theirs, strict=True)) if not all(map(agree, *pair))]
    if not wrong:
        return "agrees, in one colour" if len(set(theirs)) == 1 else "agrees, in many colours", ""
    if all(abs(mine - other) <= FILTERING for at in wrong for mine, other in zip(ours[at], theirs[at], strict=True)):
        return "agrees to 2/256", ""
    shown = [" ".join(f"{number:.5g}" for number in pixels[wrong[0]]) for pixels in (ours, theirs)]
    return "differs", f"{len(wrong)} pixels; ({wrong[0] % SIDE}, {wrong[0] // SIDE}) is {shown[0]}, not {shown[1]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("slanglens", "lists", "root"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--match", default="", help="a regular expression on the file")
    parser.add_argument("--stages", nargs="+", choices=["fragment", "compute"], default=["fragment", "compute"])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    hosts.use_lavapipe()
    counts: collections.Counter[str] = collections.Counter()
    for build in builds_of(options.lists, options.root, options.stages, True):
        if build.folder == options.root and re.search(options.match, build.file):
            outcome, detail = judge(options.slanglens, build, options.seed)
            counts[outcome] += 1
            if detail:
                print(f"{outcome}: {build.file} {build.name_of('')}: {detail}", flush=True)
    for outcome, count in sorted(counts.items()):
        print(f"{outcome}: {count}")
    return not counts["agrees, in many colours"] or counts["differs"] + counts["refused"] > 0


if __name__ == "__main__":
    sys.exit(main())
