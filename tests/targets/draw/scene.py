"""What a host is asked to draw. Formats, shapes and topologies have WebGPU's names."""

import dataclasses
import itertools
import re
import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

# What a colour or stencil target holds where nothing was drawn.
CLEAR = 77
# The format of a buffer that has none.
WORDS = "r32uint"
CODES = {"32float": "f", "32uint": "I", "32sint": "i", "16float": "e", "16uint": "H", "16sint": "h"}
CODES |= {"16unorm": "H", "8unorm": "B", "8": "B"}


def channels_of(format: str) -> tuple[int, str]:
    """How many numbers a texel has, and their code for `struct`."""
    letters, kind = re.fullmatch(r"([a-z]+?)(\d.*)", format).groups()
    return 1 if letters in ("depth", "stencil") else len(letters), CODES[kind]


def pack(code: str, numbers: Iterable[float]) -> bytes:
    numbers = list(numbers)
    return struct.pack(f"<{len(numbers)}{code}", *numbers)


def floats(*numbers: float) -> bytes:
    return pack("f", numbers)


def encode(format: str, texels: Iterable[Sequence[float]]) -> bytes:
    count, code = channels_of(format)
    return pack(code, (number for texel in texels for number in texel[:count]))


def decode(format: str, data: bytes) -> list[tuple]:
    count, code = channels_of(format)
    return list(struct.iter_unpack(f"<{count}{code}", data))


@dataclass
class Block:
    """Bytes for a shader. A pointer is an offset in them, and the block of `Scene.memory` whose address goes there."""

    bytes: bytes = b""
    pointers: Sequence[tuple[int, int]] = ()


@dataclass
class Texture:
    format: str = "rgba32float"
    shape: str = "2d"
    size: tuple[int, int, int] = (1, 1, 1)
    levels: int = 1
    samples: int = 1
    bytes: bytes = b""
    # Its first target is the texture. Nothing else can fill one that has several samples.
    drawn_by: "Scene | None" = None

    def size_at(self, level: int) -> tuple[int, int, int]:
        width, height, depth = (max(length >> level, 1) for length in self.size)
        return width, height, depth if self.shape == "3d" else self.size[2]

    def filled(self, texel: Callable[[int, int, int, int], Sequence[float]]) -> "Texture":
        """With `texel(x, y, z, level)`, where z is the depth, the layer or the face."""
        texels = (
            texel(x, y, z, level)
            for level in range(self.levels)
            for z, y, x in itertools.product(*map(range, reversed(self.size_at(level))))
        )
        return dataclasses.replace(self, bytes=encode(self.format, texels))


@dataclass
class Sampler:
    filter: str = "nearest"
    compare: str | None = None


@dataclass
class Part:
    """Three points a triangle, or two a box."""

    points: bytes
    is_boxes: bool = False
    is_opaque: bool = True


@dataclass
class Instance:
    parts: Sequence[Part]
    transform: Sequence[float] = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0)
    id: int = 0
    mask: int = 255
    hit_group: int = 0


@dataclass
class Resource:
    """One binding. As its kind needs, an item has `block`, `format`, `texture`, `sampler`, `index` or `instances`."""

    kind: str
    binding: int
    items: Sequence[dict]
    set: int = 0
    count: int = 1


def bound(kind: str, binding: int, set: int = 0, **item: object) -> Resource:
    return Resource(kind, binding, [item], set)


@dataclass
class Attribute:
    location: int
    format: str
    bytes: bytes
    is_per_instance: bool = False


@dataclass
class Record:
    """An entry of a shader binding table: its stages, by their places in `Scene.modules`, and its data."""

    stages: Sequence[int]
    bytes: bytes = b""


@dataclass
class Module:
    stage: str
    entry: str
    path: str = ""


@dataclass
class Scene:
    modules: Sequence[Module] = ()
    # The width, the height and the layers of the targets, or of a launch of rays.
    size: tuple[int, int, int] = (8, 8, 1)
    samples: int = 1
    # A depth or a stencil target comes last.
    targets: Sequence[str] = ("rgba32float",)
    clear: int = CLEAR
    clear_depth: float = 0.5
    depth_test: str = "always"
    # Blends by multiplying the two sources' colours.
    multiplies_sources: bool = False
    viewports: int = 1
    # A viewport is so many times as wide and as high as its part of the target.
    zoom: int = 1
    is_multiview: bool = False
    topology: str = "triangle-list"
    patch: int = 0
    vertices: int = 3
    instances: int = 1
    first_vertex: int = 0
    first_instance: int = 0
    groups: tuple[int, int, int] | None = None
    attributes: Sequence[Attribute] = ()
    resources: Sequence[Resource] = ()
    push: Block = field(default_factory=Block)
    memory: Sequence[Block] = ()
    # The word of each specialization constant.
    constants: dict[int, int] = field(default_factory=dict)
    # The records of ray generation, misses, hits and callables.
    tables: Sequence[Sequence[Record]] = ()
    # Extensions of Vulkan.
    needs: Sequence[str] = ()

    def writable(self) -> list[tuple[str, Block]]:
        """The format and the first contents of all that a shader may write, but for the targets."""
        kinds = ("storage", "storage-texels", "image")
        items = [item for resource in self.resources if resource.kind in kinds for item in resource.items]
        return [
            (item["texture"].format, Block(item["texture"].bytes))
            if "texture" in item
            else (item.get("format", WORDS), item["block"])
            for item in [*items, *({"block": block} for block in self.memory)]
        ]

    def output_formats(self) -> list[str]:
        return [*self.targets, *(format for format, _ in self.writable())]
