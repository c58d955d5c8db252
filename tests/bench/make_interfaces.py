#!/usr/bin/env python3
"""Writes random programs that declare much and compute little, with command lines, for `bindings.py` to compare.

  make_interfaces.py FOLDER [--count 100] [--seed 1]
  bindings.py build/slanglens SLANGC --cases FOLDER [--target hlsl]

They mix what real projects keep apart: every kind of parameter, nested and in arrays, with and without a written place,
under the flags that move them; and every kind of input and output.
"""

import argparse
import itertools
import json
import random
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Kind:
    """A type. `use` makes a float of the value `$`, and `register` is its class in HLSL."""

    type: str
    use: str
    register: str = ""
    prefix: str = ""


NUMBERS = [
    *(Kind(name, "float($)") for name in ("float", "int", "uint", "bool")),
    *(Kind(f"{name}{count}", "float($.y)") for name in ("float", "uint") for count in (2, 3, 4)),
    *(
        Kind(f"float{shape}", "$[1][1]", prefix=order)
        for shape in ("2x2", "3x3", "3x4", "4x2")
        for order in ("", "row_major ")
    ),
]
RESOURCES = [
    Kind("Texture2D<float4>", "$.Load(int3(0)).x", "t"),
    Kind("Texture2DArray<uint>", "float($.Load(int4(0)))", "t"),
    Kind("Texture3D<float2>", "$.Load(int4(0)).x", "t"),
    Kind("Sampler2D", "$.SampleLevel(float2(0), 0).x"),
    Kind("SamplerState", "plain.SampleLevel($, float2(0), 0).x", "s"),
    Kind("RWTexture2D<float>", "$[uint2(0)]", "u"),
    Kind("RWTexture2D<uint>", "float($[uint2(0)])", "u"),
    Kind("RWTexture2D<float4>", "$[uint2(0)].x", "u", '[format("rgba8")] '),
    Kind("ByteAddressBuffer", "float($.Load(0))", "t"),
    Kind("RWByteAddressBuffer", "float($.Load(0))", "u"),
    Kind("Buffer<float4>", "$[0].x", "t"),
]
FLAGS = [
    "-matrix-layout-row-major",
    "-matrix-layout-column-major",
    "-fvk-use-scalar-layout",
    "-fvk-use-dx-layout",
    "-fvk-use-c-layout",
    "-fvk-bind-globals 9 3",
    "-fvk-t-shift 20 0 -fvk-u-shift 40 0 -fvk-s-shift 60 0 -fvk-b-shift 80 0",
    "-fvk-t-shift 20 all -fvk-u-shift 40 all -fvk-s-shift 60 all -fvk-b-shift 80 all",
    "-default-image-format-unknown",
    "-profile spirv_1_3",
    "-profile spirv_1_6",
]
MODES = ["", "", "", "nointerpolation ", "noperspective ", "centroid ", "sample "]


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines = ["Texture2D<float4> plain;"]
        self.numbers = itertools.count()
        self.places = iter(self.random.sample(range(0, 40, 4), 10) + list(range(100, 900, 8)))

    def sometimes(self, chance: float) -> bool:
        return self.random.random() < chance

    def declare(self, kind: Kind, place: tuple[str, str] = ("", "")) -> tuple[str, str]:
        """A declaration, and a float that uses it."""
        name = f"v{next(self.numbers)}"
        is_array = self.sometimes(0.2) and not kind.type.startswith("ParameterBlock")
        length, index = (f"[{self.random.randint(2, 3)}]", "[1]") if is_array else ("", "")
        return f"{place[0]}{kind.prefix}{kind.type} {name}{length}{place[1]}", kind.use.replace("$", name + index)

    def struct(self, depth: int, has_resources: bool) -> Kind:
        fields = [self.declare(self.kind(depth + 1, has_resources)) for _ in range(self.random.randint(1, 3))]
        name = f"S{next(self.numbers)}"
        self.lines.append(f"struct {name} {{ {' '.join(text + ';' for text, _ in fields)} }};")
        first = self.random.choice(fields)
        field = first[0].split()[-1].split("[")[0]
        return Kind(name, first[1].replace(field, "$." + field))

    def kind(self, depth: int, has_resources: bool) -> Kind:
        roll = self.random.random()
        if depth < 2 and roll < 0.15:
            return self.struct(depth, has_resources)
        if depth < 2 and roll < 0.45 and has_resources:
            outer, register = self.random.choice(
                [("ConstantBuffer", "b"), ("ParameterBlock", ""), ("StructuredBuffer", "t"),
                 ("RWStructuredBuffer", "u")]
            )
            is_group = register in ("b", "")
            inner = self.struct(depth, is_group and self.sometimes(0.5))
            return Kind(f"{outer}<{inner.type}>", inner.use.replace("$", "$" if is_group else "$[0]"), register)
        return self.random.choice(RESOURCES if has_resources and roll > 0.65 else NUMBERS)

    def place(self, kind: Kind) -> tuple[str, str]:
        if not kind.register or self.sometimes(0.5):
            return "", ""
        at, space = next(self.places), self.random.choice([0, 0, 1, 2])
        binding = f"[[vk::binding({at}, {space})]] "
        register = f" : register({kind.register}{at}, space{space})"
        return self.random.choice([(binding, ""), ("", register), (binding, register)])

    def parameter(self) -> tuple[str, str]:
        kind = self.kind(0, True)
        return self.declare(kind, self.place(kind))

    def varyings(self, has_modes: bool, depth: int = 0) -> tuple[str, list[str]]:
        """A struct's name, and the path to a scalar in each of its leaves."""
        fields, paths, is_placed = [], [], depth == 0 and self.sometimes(0.3)
        for location in self.random.sample(range(0, 16, 4), self.random.randint(1, 3)):
            name = f"v{next(self.numbers)}"
            if depth == 0 and not is_placed and self.sometimes(0.2):
                inner, leaves = self.varyings(has_modes, 1)
                fields.append(f"{inner} {name};")
                paths += [f"{name}.{leaf}" for leaf in leaves]
                continue
            type, part = self.random.choice(
                [("float", ""), ("float2", ".y"), ("float4", ".w"), ("uint", ""), ("int3", ".z"),
                 ("float3x2", "[1][1]")]
            )
            mode = self.random.choice(MODES) if has_modes and type.startswith("float") else ""
            place = f"[[vk::location({location})]] " if is_placed else ""
            fields.append(f"{place}{mode}{type} {name} : {name.upper()}X;")
            paths.append(name + part)
        name = f"S{next(self.numbers)}"
        self.lines.append(f"struct {name} {{ {' '.join(fields)} }};")
        return name, paths

    def entry_point(self, uses: list[str]) -> None:
        own = [self.declare(self.kind(1, True)) for _ in range(self.random.choice([0, 0, 1, 2]))]
        parameters = [text.replace("] ", "] uniform ", 1) if text[0] == "[" else "uniform " + text for text, _ in own]
        total = " + ".join(uses + [use for _, use in own])
        stage = self.random.choice(["compute", "vertex", "fragment"])
        if stage == "compute":
            self.lines.append("RWStructuredBuffer<float> result;")
            head, body = "[numthreads(4, 2, 1)] void", f"result[0] = {total};"
        else:
            inputs, paths = self.varyings(stage == "fragment")
            parameters.append(f"{inputs} given")
            total += "".join(f" + float(given.{path})" for path in paths)
            head, body = "float4", f"return {total};"
        if stage == "vertex":
            outputs, _ = self.varyings(True)
            parameters.append(f"out {outputs} passed")
            body = "passed = {}; " + body
        semantic = {"compute": "", "vertex": " : SV_Position", "fragment": " : SV_Target"}[stage]
        self.lines.append(f'[shader("{stage}")] {head} shade({", ".join(parameters)}){semantic} {{ {body} }}')

    def write(self, path: Path) -> dict:
        uses = []
        for _ in range(self.random.randint(3, 7)):
            text, use = self.parameter()
            self.lines.append(text + ";")
            uses += [use] * self.sometimes(0.9)
        self.entry_point(uses or ["1"])
        path.write_text("\n".join(self.lines) + "\n")
        flags = self.random.choice(FLAGS).split() if self.sometimes(0.6) else []
        return {"project": ".", "file": path.name,
                "arguments": [path.name, "-target", "spirv", "-entry", "shade", *flags]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    seeds = range(options.seed, options.seed + options.count)
    builds = [Program(seed).write(options.folder / f"{seed}.slang") for seed in seeds]
    (options.folder / "builds.jsonl").write_text("".join(json.dumps(build) + "\n" for build in builds))


if __name__ == "__main__":
    main()
