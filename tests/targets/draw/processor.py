#!/usr/bin/env python3
"""Draws the fragment shaders of `cases` with `slanglens render`, and compares each pixel with its known value.

processor.py build/slanglens [--device vulkan] [--match NAME]

Those values are the ones that lavapipe draws in run.py. A case counts if it needs nothing but a fragment shader, one
colour target, textures and samplers.
"""

import argparse
import dataclasses
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.dont_write_bytecode = True
import hosts  # noqa: E402
from case import PRELUDE, Case  # noqa: E402
from run import all_cases, wrong_pixels  # noqa: E402
from scene import CLEAR, Resource, Scene, decode  # noqa: E402

KINDS = {"texture", "sampler", "combined", "texels", "image"}
ENDINGS = {"float": "f", "uint": "ui", "sint": "i", "unorm": ""}


def is_plain(case: Case) -> bool:
    scene = case.scene
    return (
        case.stages in ("vertex:cover fragment", "vertex:whole fragment")
        and "spirv" in case.targets
        # The processor refuses it.
        and "IsHelperLane" not in case.source
        and dataclasses.replace(scene, size=Scene.size, zoom=1, resources=()) == Scene()
        and all(resource.kind in KINDS for resource in scene.resources)
        and not any(item["texture"].drawn_by for each in scene.resources for item in each.items if "texture" in item)
    )


def format_of(name: str) -> str:
    """From WebGPU's name to GLSL's."""
    channels, bits, kind = re.fullmatch(r"([a-z]+)(\d+)([a-z]+)", name).groups()
    return channels.replace("depth", "r") + bits + ENDINGS[kind]


def flags_of(case: Case, resource: Resource, scratch: Path) -> Iterator[str]:
    declared = re.search(rf"vk::binding\({resource.binding}\)\]\][^;]*?(\w+)(\[\d*\])?;", case.source)
    for index, item in enumerate(resource.items):
        name = declared[1] + (f"[{index}]" if declared[2] else "")
        words = [word for word in vars(item["sampler"]).values() if word] if "sampler" in item else []
        if texture := item.get("texture"):
            width, height, layers = texture.size
            sizes = [width] + [height] * ("1d" not in texture.shape)
            sizes += [layers // 6 if "cube" in texture.shape else layers] * (texture.shape not in ("1d", "2d", "cube"))
            words += ["x".join(map(str, sizes)), format_of(texture.format), f"levels:{texture.levels}"]
        if "format" in item:
            words.append(format_of(item["format"]))
        if holder := item.get("texture") or item.get("block"):
            (scratch / name).write_bytes(holder.bytes)
            yield f"--texture={name}={scratch / name}"
        yield f"--set={name}={','.join(words)}"


def problem_of(case: Case, options: argparse.Namespace, scratch: Path) -> str:
    (scratch / "program.slang").write_text(PRELUDE + case.source)
    flags = [flag for resource in case.scene.resources for flag in flags_of(case, resource, scratch)]
    flags += ["--size={}x{}".format(*case.scene.size), f"--device={options.device}", "--diagnostic=E36107=off"]
    try:
        command = [options.slanglens, "render", "program.slang", "--entry=fragmentMain", "--stage=fragment"]
        hosts.call(*command, *flags, "-o", "picture", folder=scratch)
    except hosts.Failure as failure:
        return str(failure)
    pixels = decode("rgba32float", (scratch / "picture").read_bytes())
    width, known = case.scene.size[0], case.expect[0]
    # A discarded pixel holds zeros here.
    for at, pixel in enumerate(pixels):
        if not any(pixel) and known(at % width, at // width) in (CLEAR, (CLEAR,) * 4):
            pixels[at] = (CLEAR,) * 4
    return wrong_pixels(dataclasses.replace(case, expect=[known]), [pixels])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("slanglens", type=lambda text: Path(text).resolve())
    parser.add_argument("--device", choices=["cpu", "vulkan"], default="cpu")
    parser.add_argument("--match", default="", help="a regular expression on the case's name")
    options = parser.parse_args()
    if options.device == "vulkan":
        hosts.use_lavapipe()
    cases = [case for case in all_cases() if is_plain(case) and re.search(options.match, case.name)]
    right = 0
    for case in cases:
        with tempfile.TemporaryDirectory() as scratch:
            problem = problem_of(case, options, Path(scratch))
        right += not problem
        if problem:
            print(f"FAILED: {case.name}: {problem}", flush=True)
    print(f"{right} of {len(cases)} cases are drawn right")
    return right < len(cases) or not cases


if __name__ == "__main__":
    sys.exit(main())
