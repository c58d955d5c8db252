"""Makes a scene for one entry point, from nothing but what its SPIR-V module declares.

A fragment shader gets triangles with seeded varyings. A vertex shader gets seeded points, and a geometry shader puts
each of its outputs in a pixel of its own, so they show wherever the vertex lies.
"""

import itertools
import random
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

from hosts import Failure, compile_glsl
from scene import Attribute, Block, Instance, Module, Part, Resource, Sampler, Scene, Texture, encode, floats

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))
import spirv_interface as spirv  # noqa: E402

STAGES = {0: "vertex", 4: "fragment", 5: "compute"}
OP_ENTRY_POINT, OP_SPEC_TRUE, OP_SPEC_FALSE, OP_STRUCTURE_TYPE = 15, 48, 49, 5341
OPAQUE, INPUT, UNIFORM, OUTPUT, PUSH, STORAGE = 0, 1, 2, 3, 9, 12
BUFFER_BLOCK, ATTACHMENT_INDEX, POSITION, CLIP_DISTANCE = 3, 43, 0, 3
SHAPES = {0: "1d", 1: "2d", 2: "3d", 3: "cube", 6: "2d"}
DIM_BUFFER, DIM_SUBPASS = 5, 6
IMAGE_FORMATS = {1: "rgba32", 2: "rgba16", 3: "r32", 6: "rg32", 7: "rg16", 9: "r16", 21: "rgba32", 22: "rgba16"}
IMAGE_FORMATS |= {24: "r32", 25: "rg32", 30: "rgba32", 31: "rgba16", 33: "r32", 35: "rg32"}
VECTORS = {"32float": "vec", "32sint": "ivec", "32uint": "uvec", "16float": "f16vec", "16uint": "u16vec"}
SCALARS = {"32float": "float", "32sint": "int", "32uint": "uint", "16float": "float16_t", "16uint": "uint16_t"}
HEADER = "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
# The range of floats and that of integers, for each seed. Integers are small, since they index and bound loops.
RANGES = [((0.05, 1), (1, 3)), ((-1, 1), (0, 2)), ((0, 2), (0, 1)), ((-3, 5), (0, 7)), ((0, 0.6), (0, 0))]
ELEMENTS = 64
DESCRIPTORS = 64
POINTS = 24
POSITION_ATTRIBUTE = 31


def instructions(data: bytes) -> Iterator[tuple[int, int, tuple[int, ...]]]:
    """The place in words, the opcode and the operands of each."""
    words = struct.unpack(f"<{len(data) // 4}I", data)
    at = 5
    while at < len(words):
        length = words[at] >> 16
        yield at, words[at] & 0xFFFF, words[at + 1 : at + length]
        at += length


class Reflection(spirv.Module):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.lists_resources = data[5] >= 4
        self.entry_points: dict[tuple[str, str], tuple[int, ...]] = {}
        self.switches: list[int] = []
        for _, opcode, operands in instructions(data):
            if opcode == OP_ENTRY_POINT and operands[0] in STAGES:
                name = struct.pack(f"<{len(operands) - 2}I", *operands[2:]).partition(b"\0")[0]
                self.entry_points[STAGES[operands[0]], name.decode()] = operands[3 + len(name) // 4 :]
            elif opcode in (OP_SPEC_TRUE, OP_SPEC_FALSE):
                self.switches.append(operands[1])
            elif opcode == OP_STRUCTURE_TYPE:
                self.types[operands[0]] = ("Structure",)

    def number_of(self, type_id: int) -> str:
        """As it ends the name of a format."""
        kind, bits, *signed = self.types[type_id]
        return f"{bits}{'float' if kind == 'Float' else 'sint' if signed[0] else 'uint'}"

    def slots(self, type_id: int) -> list[tuple[str, int]]:
        """The kind of number and the count of components at each location of a varying."""
        kind, *parts = self.types[type_id]
        if kind == "Struct":
            return [slot for part in parts for slot in self.slots(part)]
        if kind in ("Array", "Matrix"):
            return self.slots(parts[0]) * (self.constants[parts[1]] if kind == "Array" else parts[1])
        number = self.number_of(parts[0] if kind == "Vector" else type_id) if kind != "Pointer" else "pointer"
        if number not in VECTORS:
            raise Failure(f"no varying of {number} can be made")
        return [(number, parts[1] if kind == "Vector" else 1)]


class Seeder:
    def __init__(self, reflection: Reflection, module: Module, seed: int) -> None:
        self.reflection, self.module, self.seed = reflection, module, seed
        self.random = random.Random(seed)
        self.reals, self.integers = RANGES[seed % len(RANGES)]
        listed = reflection.entry_points[module.stage, module.entry]
        self.variables = [
            (reflection.types[pointer][2], reflection.decorations[variable], storage)
            for pointer, variable, storage in reflection.variables
            if variable in listed or not (reflection.lists_resources or storage in (INPUT, OUTPUT))
        ]
        self.memory: list[Block] = []
        self.pointees: dict[int | None, int] = {}
        # How many components of each target the shader writes.
        self.components: list[int] = []

    def number(self, kind: str) -> float:
        return self.random.uniform(*self.reals) if kind.endswith("float") else self.random.randint(*self.integers)

    def texel(self, kind: str) -> list[float]:
        return [self.number(kind) for _ in range(4)]

    def leaves(self, type_id: int, offset: int, member: dict) -> Iterator[tuple[int, int]]:
        """The offset and the type of each scalar and each pointer."""
        types, decorations = self.reflection.types, self.reflection.decorations
        kind, *parts = types[type_id]
        if kind == "Struct":
            for index, part in enumerate(parts):
                own = decorations[type_id, index]
                yield from self.leaves(part, offset + own.get(spirv.OFFSET, 0), own)
        elif kind in ("Array", "RuntimeArray"):
            for index in range(self.reflection.constants.get(parts[1], ELEMENTS) if kind == "Array" else ELEMENTS):
                yield from self.leaves(parts[0], offset + index * decorations[type_id][spirv.ARRAY_STRIDE], member)
        elif kind == "Matrix":
            _, scalar, rows = types[parts[0]]
            steps = [types[scalar][1] // 8]
            steps.insert(spirv.ROW_MAJOR in member, member.get(spirv.MATRIX_STRIDE, rows * steps[0]))
            for column, row in itertools.product(range(parts[1]), range(rows)):
                yield offset + column * steps[0] + row * steps[1], scalar
        elif kind == "Vector":
            yield from ((offset + index * types[parts[0]][1] // 8, parts[0]) for index in range(parts[1]))
        else:
            yield offset, type_id

    def pointee(self, pointer: int | None) -> int:
        """One block for each type of pointer. With none, a block of floats."""
        if pointer not in self.pointees:
            self.pointees[pointer] = len(self.memory)
            self.memory.append(Block())
            if pointer is None:
                block = Block(floats(*(self.number("float") for _ in range(64 * ELEMENTS))))
            else:
                stride = self.reflection.decorations[pointer].get(spirv.ARRAY_STRIDE, 0)
                block = self.block(self.reflection.types[pointer][2], stride)
            self.memory[self.pointees[pointer]] = block
        return self.pointees[pointer]

    def block(self, type_id: int, stride: int = 0) -> Block:
        leaves = list(self.leaves(type_id, 0, {}))
        count = max(min(ELEMENTS, 64 * ELEMENTS // len(leaves)), 8) if stride and leaves else 1
        size = max((offset for offset, _ in leaves), default=0) + stride * (count - 1)
        data, pointers = bytearray(size // 16 * 16 + 16), []
        for index, (offset, leaf) in itertools.product(range(count), leaves):
            kind, bits, *_ = self.reflection.types[leaf]
            at = offset + index * stride
            if kind == "Pointer" or (kind, bits) == ("Int", 64):
                pointers.append((at, self.pointee(leaf if kind == "Pointer" else None)))
            else:
                code = {16: "e", 32: "f", 64: "d"}[bits] if kind == "Float" else {8: "B", 16: "H", 32: "I"}[bits]
                struct.pack_into(code, data, at, self.number(kind.lower()))
        return Block(bytes(data), pointers)

    def texture(self, image: int) -> tuple[str, dict]:
        """The kind of its descriptor, and the item."""
        _, scalar, dim, is_depth, is_array, is_multisampled, usage, declared = self.reflection.types[image][:8]
        number = self.reflection.number_of(scalar)
        if not number.startswith("32"):
            raise Failure(f"no texture of {number} can be made")
        format = IMAGE_FORMATS.get(declared, "rgba32") + number[2:]
        if dim == DIM_BUFFER:
            block = Block(encode(format, (self.texel(number) for _ in range(ELEMENTS))))
            return "storage-texels" if usage == 2 else "texels", {"block": block, "format": format}
        kind = "attachment" if dim == DIM_SUBPASS else "image" if usage == 2 else "texture"
        if is_multisampled:
            return kind, {"texture": Texture(drawn_by=multisampled_noise(self.seed))}
        width = 16 if kind != "texture" or dim == 1 and not is_array else 4
        layers = (6 if dim == 3 else 4 if dim == 2 else 1) * (4 if is_array else 1)
        texture = Texture(
            "depth32float" if is_depth == 1 else format,
            SHAPES[dim] + "-array" * is_array,
            (width, width if dim else 1, layers),
            3 if kind == "texture" else 1,
        )
        return kind, {"texture": texture.filled(lambda *_: self.texel(number))}

    def item(self, type_id: int, own: dict, storage: int) -> tuple[str, dict]:
        kind, *parts = self.reflection.types[type_id]
        if kind == "Struct":
            is_storage = storage == STORAGE or BUFFER_BLOCK in self.reflection.decorations[type_id]
            return "storage" if is_storage else "uniform", {"block": self.block(type_id)}
        if kind == "Structure":
            corners = floats(*(self.random.uniform(-2, 2) for _ in range(9 * 8)))
            return "structure", {"instances": [Instance([Part(corners)])]}
        sampler = {"sampler": Sampler("linear", "less")}
        if kind == "Sampler":
            return "sampler", sampler
        if kind == "SampledImage":
            descriptor, item = self.texture(parts[0])
            return ("combined", item | sampler) if descriptor == "texture" else (descriptor, item)
        descriptor, item = self.texture(type_id)
        return descriptor, item | {"index": own.get(ATTACHMENT_INDEX, 0)}

    def resources(self) -> list[Resource]:
        """Where several variables share a binding, as in a heap, the first says what lies there."""
        found: dict[tuple[int, int], Resource] = {}
        for type_id, own, storage in self.variables:
            place = own.get(spirv.SET, 0), own.get(spirv.BINDING)
            if place[1] is None or place in found:
                continue
            count = 1
            while self.reflection.types[type_id][0] in ("Array", "RuntimeArray"):
                _, type_id, *length = self.reflection.types[type_id]
                count *= self.reflection.constants[length[0]] if length else DESCRIPTORS
            kinds, items = zip(*(self.item(type_id, own, storage) for _ in range(min(count, 3))), strict=True)
            found[place] = Resource(kinds[0], place[1], items, place[0], count)
        return list(found.values())

    def constants(self) -> dict[int, int]:
        """The first seed keeps the defaults."""
        marks = self.reflection.decorations
        words = {marks[id_][spirv.SPEC_ID]: self.random.randint(0, 1) for id_ in self.reflection.switches}
        small = [id_ for id_, word in self.reflection.constants.items() if spirv.SPEC_ID in marks[id_] and word < 4]
        words |= {marks[id_][spirv.SPEC_ID]: (self.reflection.constants[id_] + self.seed) % 4 or 1 for id_ in small}
        return words if self.seed else {}

    def varyings(self, side: int) -> dict[int, tuple[str, int]]:
        return {
            own[spirv.LOCATION] + index: slot
            for type_id, own, storage in self.variables
            if storage == side and spirv.LOCATION in own
            for index, slot in enumerate(self.reflection.slots(type_id))
        }

    def attributes(self, count: int) -> list[Attribute]:
        return [
            Attribute(at, f"rgba{kind}", encode(f"rgba{kind}", (self.texel(kind) for _ in range(count))))
            for at, (kind, _) in self.varyings(INPUT).items()
        ]

    def scene(self) -> Scene:
        scene = {"vertex": self.points, "fragment": self.triangles, "compute": self.groups}[self.module.stage]()
        scene.resources, scene.constants, scene.memory = self.resources(), self.constants(), self.memory
        for type_id, _, storage in self.variables:
            if storage == PUSH:
                scene.push = self.block(type_id)
        return scene

    def groups(self) -> Scene:
        return Scene([self.module], targets=[], groups=(1 + self.seed % 2, 1, 1))

    def triangles(self) -> Scene:
        """Eight of them cover the target, and face both ways."""
        square = [(0, 0), (1, 0), (0, 1), (1, 0), (0, 1), (1, 1)]
        corners = [(x + dx, y + dy) for x in (-1, 0) for y in (-1, 0) for dx, dy in square]
        distances = [self.random.uniform(1, 2) for _ in corners]
        positions = [(x * w, y * w, self.random.random(), w) for (x, y), w in zip(corners, distances, strict=True)]
        outputs = self.varyings(OUTPUT)
        slots = [outputs.get(at, ("32float", 0)) for at in range(max(outputs, default=-1) + 1)]
        self.components = [count for _, count in slots]
        position = Attribute(POSITION_ATTRIBUTE, "rgba32float", encode("rgba32float", positions))
        return Scene(
            [passing_vertices(self.varyings(INPUT)), self.module],
            size=(16, 16, 1),
            targets=[*(f"rgba32{kind[2:]}" for kind, _ in slots), "depth32float"],
            vertices=len(corners),
            attributes=[position, *self.attributes(len(corners))],
        )

    def points(self) -> Scene:
        built_ins = []
        for type_id, own, storage in self.variables:
            if storage == OUTPUT and own.get(spirv.BUILT_IN) == POSITION:
                built_ins.append("gl_Position")
            if storage == OUTPUT and own.get(spirv.BUILT_IN) == CLIP_DISTANCE:
                built_ins += [f"gl_ClipDistance[{index}]" for index in range(len(self.reflection.slots(type_id)))]
        first_vertex = 3 * (self.seed % 2)
        modules, rows = showing_outputs(self.varyings(OUTPUT), built_ins)
        return Scene(
            [self.module, *modules],
            size=(POINTS, rows, 1),
            topology="point-list",
            vertices=POINTS,
            first_vertex=first_vertex,
            instances=1 + self.seed % 3,
            first_instance=self.seed % 2,
            attributes=self.attributes(POINTS + first_vertex),
        )


def glsl_module(stage: str, *lines: str) -> Module:
    return Module(stage, "main", str(compile_glsl(HEADER + "\n".join(lines), stage)))


def passing_vertices(varyings: dict[int, tuple[str, int]]) -> Module:
    kinds = sorted((at, VECTORS[kind]) for at, (kind, _) in varyings.items())
    return glsl_module(
        "vertex",
        f"layout(location = {POSITION_ATTRIBUTE}) in vec4 position;",
        *(f"layout(location = {at}) {side} {kind}4 {side}{at};" for at, kind in kinds for side in ("in", "out")),
        "void main() { gl_Position = position;",
        *(f"out{at} = in{at};" for at, _ in kinds),
        "}",
    )


def showing_outputs(varyings: dict[int, tuple[str, int]], built_ins: list[str]) -> tuple[list[Module], int]:
    """The stages that draw a row for each output and a column for each vertex, and the number of rows."""
    declarations, values = [], [f"vec4(gl_in[0].{name})" for name in built_ins]
    for at, (kind, count) in sorted(varyings.items()):
        declarations.append(
            f"layout(location = {at}) in {VECTORS[kind] + str(count) if count > 1 else SCALARS[kind]} in{at}[];"
        )
        values.append(f"vec4(in{at}[0]{', 0' * (4 - count)})")
    if not values:
        raise Failure("it has no outputs")
    geometry = glsl_module(
        "geometry",
        f"layout(points) in; layout(points, max_vertices = {len(values)}) out; layout(location = 0) out vec4 shown;",
        *declarations,
        "void show(int row, vec4 value) { shown = value; gl_PointSize = 1;",
        f"vec2 place = (vec2(gl_PrimitiveIDIn, row) + 0.5) / vec2({POINTS}, {len(values)});",
        "gl_Position = vec4(place * vec2(2, -2) - vec2(1, -1), 0, 1);",
        "EmitVertex(); } void main() {",
        *(f"show({row}, {value});" for row, value in enumerate(values)),
        "}",
    )
    fragment = "layout(location = 0) flat in vec4 shown; layout(location = 0) out vec4 c; void main() { c = shown; }"
    return [geometry, glsl_module("fragment", fragment)], len(values)


def multisampled_noise(seed: int) -> Scene:
    vertex = "void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }"
    noise = f"fract(sin(vec4(1, 2, 3, 4) * dot(vec3(gl_FragCoord.xy, gl_SampleID), vec3(3, 7, 13)) + {seed}) * 99)"
    fragment = f"layout(location = 0) out vec4 c; void main() {{ c = {noise}; }}"
    return Scene([glsl_module("vertex", vertex), glsl_module("fragment", fragment)], size=(16, 16, 1), samples=4)
