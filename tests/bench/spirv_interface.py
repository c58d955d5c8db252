"""Reads from a SPIR-V module all that a host program has to agree with."""
import collections
import json
import re
import struct
from pathlib import Path

OP = {5: "Name", 10: "Extension", 15: "EntryPoint", 16: "ExecutionMode", 17: "Capability",
      20: "Bool", 21: "Int", 22: "Float", 23: "Vector", 24: "Matrix", 25: "Image", 26: "Sampler", 27: "SampledImage",
      28: "Array", 29: "RuntimeArray", 30: "Struct", 32: "Pointer", 43: "Constant",
      50: "Constant", 59: "Variable", 71: "Decorate", 72: "MemberDecorate"}
BUFFER_BLOCK, EQUAL_SPACING, TESSELLATION_EVALUATION = 3, 1, 2
SPEC_ID, ROW_MAJOR, ARRAY_STRIDE, MATRIX_STRIDE, BUILT_IN, LOCATION, BINDING, SET, OFFSET = 1, 4, 6, 7, 11, 30, 33, 34, 35
QUALIFIERS = {13: "noperspective", 14: "flat", 15: "patch", 16: "centroid", 17: "sample"}
STORAGE = {0: "opaque", 1: "input", 2: "uniform", 3: "output", 9: "push constants", 12: "storage", 5343: "shader record"}
GRAMMAR = json.loads(Path("/usr/include/spirv/unified1/spirv.core.grammar.json").read_text())
CAPABILITIES = next(kind["enumerants"] for kind in GRAMMAR["operand_kinds"] if kind["kind"] == "Capability")


def with_implied(capability):
    """The names of a capability, given by name or by number, and of those that it declares too."""
    entry = next((entry for entry in CAPABILITIES if capability in (entry["value"], entry["enumerant"])), {})
    return {entry.get("enumerant", capability)}.union(*map(with_implied, entry.get("capabilities", [])))


def text_of(words):
    return struct.pack(f"<{len(words)}I", *words).rstrip(b"\0").decode()


class Module:
    def __init__(self, data):
        words = struct.unpack(f"<{len(data) // 4}I", data)
        self.names, self.types, self.constants, self.variables, self.modes = {}, {}, {}, [], []
        self.models, self.features = {}, set()
        self.decorations = collections.defaultdict(dict)
        at = 5
        while at < len(words):
            length = words[at] >> 16
            self.add(OP.get(words[at] & 0xFFFF), words[at + 1:at + length])
            at += length

    def add(self, op, operands):
        if op == "Name":
            self.names[operands[0]] = text_of(operands[1:])
        elif op == "Extension":
            self.features.add(f"extension {text_of(operands)}")
        elif op == "Capability":
            self.features |= {f"capability {name}" for name in with_implied(operands[0])}
        elif op == "Decorate":
            self.decorations[operands[0]][operands[1]] = operands[2] if len(operands) > 2 else True
        elif op == "MemberDecorate":
            self.decorations[operands[:2]][operands[2]] = operands[3] if len(operands) > 3 else True
        elif op == "Constant":
            self.constants[operands[1]] = operands[2]
        elif op == "Variable":
            self.variables.append(operands[:3])
        elif op == "ExecutionMode":
            # Equal spacing is the default. slangc states it in a domain shader even against the hull shader's.
            if operands[1] != EQUAL_SPACING or self.models[operands[0]] != TESSELLATION_EVALUATION:
                self.modes.append(operands[1:])
        elif op == "EntryPoint":
            self.models[operands[1]] = operands[0]
        elif op:
            self.types[operands[0]] = (op, *operands[1:])

    def scalars(self, type_id, offset=0, member=None):
        """The offset and the bytes of each scalar, however structs wrap it. An array counts by its first two elements."""
        kind, *parts = self.types[type_id]
        if kind == "Struct":
            members = [self.decorations[type_id, index] for index in range(len(parts))]
            return {leaf for part, own in zip(parts, members) for leaf in self.scalars(part, offset + own.get(OFFSET, 0), own)}
        if kind in ("Array", "RuntimeArray"):
            count = self.constants.get(parts[1], 2) if kind == "Array" else 2
            stride = self.decorations[type_id].get(ARRAY_STRIDE, 0)
            return {leaf for index in range(count if count <= 4 else 2) for leaf in self.scalars(parts[0], offset + index * stride, member)}
        if kind == "Matrix":
            _, scalar, rows = self.types[parts[0]]
            size = self.types[scalar][1] // 8
            steps = (size, member[MATRIX_STRIDE]) if ROW_MAJOR in member else (member[MATRIX_STRIDE], size)
            return {(offset + column * steps[0] + row * steps[1], size) for column in range(parts[1]) for row in range(rows)}
        if kind == "Vector":
            size = self.types[parts[0]][1] // 8
            return {(offset + index * size, size) for index in range(parts[1])}
        return {(offset, 8 if kind == "Pointer" else parts[0] // 8)}

    def shape(self, type_id):
        kind, *parts = self.types.get(type_id, ("other",))
        if kind in ("Array", "RuntimeArray"):
            return f"{self.shape(parts[0])}[{self.constants.get(parts[1], '') if kind == 'Array' else ''}]"
        if kind in ("Vector", "Matrix"):
            return f"{self.shape(parts[0])}x{parts[1]}"
        if kind == "Image":
            return f"image(dim {parts[1]}, array {parts[3]}, samples {parts[4]}, usage {parts[5]}, format {parts[6]})"
        if kind == "SampledImage":
            return f"sampled {self.shape(parts[0])}"
        if kind == "Struct":
            return f"block{sorted(self.scalars(type_id))}"
        return kind + (str(parts[0]) if kind in ("Int", "Float") else "")

    def locations(self, type_id, first, decorations):
        """Each leaf of a varying, as its location and its shape."""
        kind, *parts = self.types[type_id]
        if kind == "Array" and self.types[parts[0]][0] == "Struct":
            return [(at, f"{shape}[{self.constants[parts[1]]}]") for at, shape in self.locations(parts[0], first, decorations)]
        if kind != "Struct":
            return [(first, " ".join([word for code, word in QUALIFIERS.items() if code in decorations] + [self.shape(type_id)]))]
        leaves = []
        for index, part in enumerate(parts):
            own = self.decorations[type_id, index]
            leaves += self.locations(part, own.get(LOCATION, first + len(leaves)), decorations | own)
        return leaves

    def interface(self):
        """Maps each place, such as a binding or a location, to a name and to what lies there.

        At a binding that is a set, since variables of several types may share it.
        """
        places, views = {}, collections.defaultdict(set)
        for pointer, variable, storage in self.variables:
            own, target = self.decorations[variable], self.types[pointer][2]
            name = re.sub(r"[\W_]", "", self.names.get(variable, ""))
            if BINDING in own:
                place = f"set {own.get(SET, 0)} binding {own[BINDING]}"
                # Before SPIR-V 1.4, a storage buffer may be a uniform with this decoration.
                block = self.types[target][1] if self.types.get(target, "?")[0].endswith("Array") else target
                kind = "storage" if BUFFER_BLOCK in self.decorations[block] else STORAGE[storage]
                views[place].add(f"{kind} {self.shape(target)}")
                places[place] = (name, frozenset(views[place]))
            elif STORAGE.get(storage) in ("push constants", "shader record"):
                places[STORAGE[storage]] = ("", self.shape(target))
            elif BUILT_IN in own:
                places[f"{STORAGE[storage]} built-in {own[BUILT_IN]}"] = ("", "")
            elif LOCATION in own and STORAGE.get(storage) in ("input", "output"):
                for location, shape in self.locations(target, own[LOCATION], own):
                    places[f"{STORAGE[storage]} location {location}"] = (name if storage == 1 else "", shape)
        for constant, own in list(self.decorations.items()):
            if SPEC_ID in own:
                places[f"specialization constant {own[SPEC_ID]}"] = (self.names.get(constant, ""), str(self.constants.get(constant)))
        for mode, *operands in self.modes:
            places[f"output mode {mode}"] = ("", str(operands))
        return places | dict.fromkeys(self.features, ("", ""))
