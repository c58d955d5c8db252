"""A host program for compiled C++ and CUDA output. It knows a program only by its reflection, as a user's host does.

Standard input is a list of requests, whose buffer files it updates. It prints a NUL after each.
"""
import ctypes
import json
import os
import signal
import struct
import sys
from pathlib import Path

# Some programs count on a GPU's forgiving an access past a buffer's end.
SLACK = 1 << 16
PARAMETERS_SIZE = 1 << 16


def size_of(kind):
    return next((size["value"] for size in kind["sizes"] if size["kind"] == "uniform"), 0)


def stride_of(kind):
    alignment = next((size.get("alignment", 1) for size in kind["sizes"] if size["kind"] == "uniform"), 1)
    return -(-size_of(kind) // alignment) * alignment


def scalars(kind, start, by_rows):
    """The offset and the size of each scalar in a type."""
    if kind["kind"] == "struct":
        for field in kind["fields"]:
            yield from scalars(field["type"], start + field.get("binding", {}).get("offset", 0), by_rows)
    elif kind["kind"] in ("array", "vector"):
        step = kind.get("uniformStride") or size_of(kind["elementType"]) if kind["kind"] == "array" else width_of(kind)
        for index in range(kind["elementCount"]):
            if kind["kind"] == "array":
                yield from scalars(kind["elementType"], start + index * step, by_rows)
            else:
                yield start + index * step, step
    elif kind["kind"] == "matrix":
        lines, length = (kind["rowCount"], kind["columnCount"])[::1 if by_rows else -1]
        width = width_of(kind)
        for line in range(lines):
            yield from ((start + line * (stride_of(kind) // lines) + index * width, width) for index in range(length))
    else:
        yield start, size_of(kind)


def width_of(kind):
    name = kind["elementType"]["scalarType"]
    if name == "bool":
        return 1 if size_of(kind) <= kind.get("elementCount", 1) * kind.get("rowCount", 1) * kind.get("columnCount", 1) + 1 else 4
    return int("".join(filter(str.isdigit, name))) // 8


def repack(data, into, source, target, by_rows):
    """Copies the elements of a buffer from one layout of their type to another."""
    if source is None or target is None or not stride_of(source):
        into[:len(data)] = data[:len(into)]
        return
    moves = list(zip(scalars(source, 0, by_rows), scalars(target, 0, by_rows)))
    for start, end in zip(range(0, len(data), stride_of(source)), range(0, len(into), stride_of(target))):
        for (read, read_size), (write, write_size) in moves:
            value = data[start + read:start + read + read_size].ljust(write_size, b"\0")[:write_size]
            if end + write + write_size <= len(into):
                into[end + write:end + write + write_size] = value


def element_of(kind):
    return kind.get("resultType") or kind.get("elementType")


def parameters_of(layout):
    """The global parameters, and the uniform ones of the entry point."""
    return layout["parameters"], [item for item in layout["entryPoints"][0].get("parameters", []) if "binding" in item]


class Cpu:
    def __init__(self):
        self.memory = {}

    def upload(self, data):
        block = ctypes.create_string_buffer(bytes(data), len(data) + SLACK)
        self.memory[ctypes.addressof(block)] = block
        return ctypes.addressof(block)

    def download(self, address, size):
        return self.memory.pop(address).raw[:size]

    def run(self, binary, entry, groups, globals_, uniforms):
        function = getattr(ctypes.CDLL(binary), entry["name"])
        function(struct.pack("6I", 0, 0, 0, *groups), bytes(uniforms), bytes(globals_))


class Gpu:
    def __init__(self):
        self.driver = ctypes.CDLL("libcuda.so.1")
        context = ctypes.c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)

    def call(self, name, *arguments):
        if status := getattr(self.driver, name)(*arguments):
            raise RuntimeError(f"{name} gave error {status}")

    def upload(self, data):
        address, size = ctypes.c_uint64(), ctypes.c_size_t(len(data) + SLACK)
        self.call("cuMemAlloc_v2", ctypes.byref(address), size)
        self.call("cuMemcpyHtoD_v2", address, bytes(data) + bytes(SLACK), size)
        return address.value

    def download(self, address, size):
        block = ctypes.create_string_buffer(size)
        self.call("cuMemcpyDtoH_v2", block, ctypes.c_uint64(address), ctypes.c_size_t(size))
        return block.raw

    def run(self, binary, entry, groups, globals_, uniforms):
        module, kernel, address, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_uint64(), ctypes.c_size_t()
        self.call("cuModuleLoad", ctypes.byref(module), binary.encode())
        self.call("cuModuleGetFunction", ctypes.byref(kernel), module, entry["name"].encode())
        if self.driver.cuModuleGetGlobal_v2(ctypes.byref(address), ctypes.byref(size), module, b"SLANG_globalParams") == 0:
            self.call("cuMemcpyHtoD_v2", address, bytes(globals_), size)
        block = ctypes.create_string_buffer(bytes(uniforms))
        offsets = [item["binding"]["offset"] for item in entry.get("parameters", []) if "binding" in item]
        arguments = (ctypes.c_void_p * len(offsets))(*(ctypes.addressof(block) + offset for offset in offsets))
        self.call("cuLaunchKernel", kernel, *groups, *entry["threadGroupSize"], 0, None, arguments, None)
        self.call("cuCtxSynchronize")


def serve(device, request):
    """The files hold Vulkan's layout, which is the corpus's, so their contents are moved to the target's and back."""
    given = {item["name"]: element_of(item["type"]) for scope in parameters_of(request["given_layout"] or request["layout"]) for item in scope}
    blocks, bound = [], []
    for scope in parameters_of(request["layout"]):
        blocks.append(bytearray(PARAMETERS_SIZE))
        for item in scope:
            if item["name"] not in request["buffers"]:
                continue
            path = Path(request["buffers"][item["name"]])
            data, theirs, ours = bytearray(path.read_bytes()), given.get(item["name"]), element_of(item["type"])
            count = -(-len(data) // stride_of(theirs)) if theirs and ours and stride_of(theirs) else len(data)
            packed = bytearray(count * (stride_of(ours) if ours else 1))
            repack(data, packed, theirs, ours, request["by_rows"])
            address = device.upload(packed)
            start, size = item["binding"]["offset"], item["binding"]["size"]
            blocks[-1][start:start + size] = struct.pack("2Q", address, count)[:size]
            bound.append((path, data, theirs, ours, address, len(packed)))
    device.run(request["binary"], request["layout"]["entryPoints"][0], request["groups"], *blocks)
    for path, data, theirs, ours, address, size in bound:
        repack(device.download(address, size), data, ours, theirs, request["by_rows"])
        path.write_bytes(data)


if __name__ == "__main__":
    processor = Gpu() if sys.argv[1] == "cuda" else Cpu()
    for each in json.load(sys.stdin):
        signal.alarm(30)
        serve(processor, each)
        os.write(1, b"\0")
