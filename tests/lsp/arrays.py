"""NumPy's and PNG's files, written and read by their specifications, and a Vulkan device to run on."""

import ast
import os
import struct
import unittest
import zlib
from pathlib import Path

from fixture import Fixture

LAVAPIPE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "slanglens-dev/lavapipe"
CODES = {"f2": "e", "f4": "f", "f8": "d", "i4": "i", "i8": "q", "u1": "B", "u4": "I", "b1": "?"}


def npy(shape, numbers, kind="<f4", fortran=False):
    header = repr({"descr": kind, "fortran_order": fortran, "shape": shape}).encode() + b"\n"
    data = struct.pack(f"{kind[0].replace('|', '<')}{len(numbers)}{CODES[kind[1:]]}", *numbers)
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + data


def read_npy(data):
    """The type, the shape and the numbers."""
    end = 10 + struct.unpack_from("<H", data, 8)[0]
    header = ast.literal_eval(data[10:end].decode())
    return header["descr"], header["shape"], [n for (n,) in struct.iter_unpack(CODES[header["descr"][1:]], data[end:])]


def png(width, channels, numbers):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    step = width * channels
    rows = [b"\0" + bytes(numbers[at : at + step]) for at in range(0, len(numbers), step)]
    header = struct.pack(">IIBBBBB", width, len(rows), 8, {1: 0, 3: 2, 4: 6}[channels], 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(b"".join(rows)))
        + chunk(b"IEND", b"")
    )


def read_png(data):
    """The width and the bytes of an RGBA image with one chunk of data."""
    width, height = struct.unpack_from(">II", data, 16)
    packed, step = zlib.decompress(data[data.index(b"IDAT") + 4 :]), 4 * width
    rows = [[0] * step]
    for y in range(height):
        method, *row = packed[y * (step + 1) : (y + 1) * (step + 1)]
        for at in range(step):
            left, up, corner = (row[at - 4], rows[-1][at], rows[-1][at - 4]) if at >= 4 else (0, rows[-1][at], 0)
            nearest = min(
                (abs(left + up - corner - each), order, each) for order, each in enumerate((left, up, corner))
            )[2]
            row[at] = (row[at] + [0, left, up, (left + up) // 2, nearest][method]) % 256
        rows.append(row)
    return width, [byte for row in rows[1:] for byte in row]


class OnDevice(Fixture):
    device = "cpu"

    def setUp(self):
        super().setUp()
        if self.device == "vulkan":
            self.use_lavapipe()

    def use_lavapipe(self):
        drivers = list(LAVAPIPE.glob("share/vulkan/icd.d/lvp*.json"))
        if not drivers:
            raise unittest.SkipTest("lavapipe is not installed; `./dev test` installs it with micromamba")
        self.env |= {"VK_ICD_FILENAMES": str(drivers[0]), "LD_LIBRARY_PATH": str(LAVAPIPE / "lib")}

    def put(self, name, data):
        (self.root / name).write_bytes(data)

    def get(self, name):
        return (self.root / name).read_bytes()

    def call(self, command, flags, status=0):
        return self.run_command(command, "main.slang", "--device", self.device, *flags.split(), status=status)

    def assert_near(self, actual, expected, delta=1e-5):
        self.assertEqual(len(actual), len(expected), actual)
        for index, (left, right) in enumerate(zip(actual, expected, strict=True)):
            self.assertAlmostEqual(left, right, delta=delta, msg=f"at {index} of {actual[:64]}")
