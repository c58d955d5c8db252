"""A program, a scene to draw it in, and the pixels that must come out."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from scene import CLEAR, Module, Scene

TARGETS = ("spirv", "glsl", "wgsl")
VULKAN = ("spirv", "glsl")
BLANK = (CLEAR,) * 4
SIDE = 8
# slangc keeps some built-ins from GLSL and WGSL, though they can have them.
ANYWHERE = "-ignore-capabilities"
# Every program starts with this. `cover` makes one triangle that covers the target and faces the viewer.
# Lavapipe clips that into two, and may lose `noperspective` values as it does. At a zoom of 2, `whole` is the same
# triangle and needs no clipping.
PRELUDE = """
float2 corner(uint index) { return float2(index % 2 * 16, index / 2 * 16).yx; }
float4 clipOf(float2 pixel, float depth = 0.25) { return float4(pixel.x / 4 - 1, 1 - pixel.y / 4, depth, 1); }
float4 cover(uint index: SV_VertexID) : SV_Position { return clipOf(corner(index)); }
float4 whole(uint index: SV_VertexID) : SV_Position { return clipOf(corner(index) / 2); }
"""

# From a texel's column and row to its first numbers, or to None where any will do. Layers follow each other as rows.
Known = Callable[[int, int], Sequence[float] | float | None]


@dataclass
class Case:
    name: str
    source: str
    # One for each of the scene's outputs, from the first on.
    expect: Sequence[Known]
    scene: Scene = field(default_factory=Scene)
    # Each is `STAGE:ENTRY`, or a stage whose entry point has the stage's name and then `Main`.
    stages: str = "vertex:cover fragment"
    targets: Sequence[str] = TARGETS
    # These cannot express the program, and must say so.
    refused_by: Sequence[str] = ()
    flags: Sequence[str] = ()
    tolerance: float = 1e-4
    # What the texels of an output stand for, for a message.
    describe: Callable[[int, int], str] = lambda x, y: ""

    def entry_points(self) -> list[Module]:
        parts = [word.partition(":") for word in self.stages.split()]
        return [Module(stage, entry or f"{stage}Main") for stage, _, entry in parts]


@dataclass
class Probe:
    """A fragment shader's `float4`, from `p` (the pixel's centre), `i` (its corner) and `uv`, after any statements."""

    code: str
    value: Known
    refused_by: Sequence[str] = ()


def probing(name: str, declarations: str, probes: Sequence[Probe], scene: Scene, **more: object) -> Iterator[Case]:
    """Probes share a draw, since a pipeline is slow to make. Each has a square of the target."""

    def case(title: str, chosen: Sequence[Probe], targets: Sequence[str], refused_by: Sequence[str] = ()) -> Case:
        codes = [probe.code.rpartition(";") for probe in chosen]
        arms = "".join(f"case {at}: {{ {code[0]}{code[1]} return {code[2]}; }}\n" for at, code in enumerate(codes))
        source = f"""{declarations}
            float4 fragmentMain(float4 at: SV_Position) : SV_Target {{
                int2 i = int2(at.xy) % {SIDE};
                float2 p = i + 0.5, uv = p / {SIDE};
                switch (int(at.y) / {SIDE}) {{ {arms} }}
                return -1;
            }}"""
        return Case(
            title,
            source,
            [lambda x, y: chosen[y // SIDE].value(x, y % SIDE)],
            dataclasses.replace(scene, size=(SIDE, SIDE * len(chosen), 1)),
            targets=targets,
            refused_by=refused_by,
            describe=lambda x, y: chosen[y // SIDE].code,
            **more,
        )

    more["flags"] = [ANYWHERE, *more.get("flags", [])]
    targets = more.pop("targets", TARGETS)
    for target in targets:
        yield case(name, [probe for probe in probes if target not in probe.refused_by], [target])
    yield from (case(f"{name}: {probe.code}", [probe], (), probe.refused_by) for probe in probes if probe.refused_by)
