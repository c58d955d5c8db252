"""Asks slangc and slanglens the same questions about a program, and runs what they compile.

A program that runs has the entry point `computeMain`, and starts with `BUFFERS`. slangc's answers, and what its code
computes, are kept in the user's cache folder, which is safe to delete.
"""

import argparse
import concurrent.futures
import hashlib
import json
import os
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

BUFFERS = """[[vk::binding(0, 0)]] RWStructuredBuffer<uint> result;
[[vk::binding(1, 0)]] StructuredBuffer<uint> input;
"""
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
VALIDATORS = CACHE / "shader-validators"
TIMEOUT_S = 600


class Failure(Exception):
    """The program was refused, or a tool crashed or hung on it."""


@dataclass(frozen=True)
class Diagnostic:
    code: str
    severity: str
    file: str
    line: int
    message: str


@dataclass(frozen=True)
class Dispatch:
    """What a run gets: the words of `input`, the length of `result` in words, and the number of groups."""

    inputs: Sequence[int]
    outputs: int
    groups: int = 1


def errors(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [each for each in diagnostics if each.severity == "error"]


def float_bits(value: float) -> int:
    return struct.unpack("<I", struct.pack("<f", value))[0]


def bits_float(word: int) -> float:
    return struct.unpack("<f", struct.pack("<I", word))[0]


def in_parallel(work: Callable, items: Iterable) -> list:
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def call(command: Sequence, folder: Path, allowed: Sequence[int] = (0,), env: dict | None = None):
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            [str(word) for word in command],
            cwd=folder,
            capture_output=True,
            text=True,
            env=env,
            errors="replace",
            timeout=TIMEOUT_S,
            stdin=subprocess.DEVNULL,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"{name} gave no answer in {TIMEOUT_S} s") from None
    if done.returncode not in allowed:
        lines = (done.stderr + done.stdout).splitlines() or [""]
        said = next((line for line in lines if "error" in line), lines[-1])
        raise Failure(f"{name} exited with {done.returncode}: {said[:300]}")
    return done


class Scratch(tempfile.TemporaryDirectory):
    """A folder that holds the program as `program.slang`."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.source = source

    def __enter__(self) -> Path:
        folder = Path(super().__enter__())
        (folder / "program.slang").write_text(self.source, errors="surrogateescape")
        return folder


def write_buffers(folder: Path, dispatch: Dispatch) -> None:
    words = [word & 0xFFFFFFFF for word in dispatch.inputs] or [0]
    (folder / "input.bin").write_bytes(struct.pack(f"<{len(words)}I", *words))
    (folder / "result.bin").write_bytes(bytes(4 * dispatch.outputs))


def read_result(folder: Path, dispatch: Dispatch) -> list[int]:
    return list(struct.unpack_from(f"<{dispatch.outputs}I", (folder / "result.bin").read_bytes()))


def run_on_device(folder: Path, dispatch: Dispatch) -> list[int]:
    """Runs `program.spv` on lavapipe, which `tools/conformance` of the shared material installs."""
    driver = next((VALIDATORS / "share/vulkan/icd.d").glob("lvp*.json"))
    write_buffers(folder, dispatch)
    call([VALIDATORS / "bin/spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", "program.spv"], folder)
    # A program runs once, so the driver's optimizer would cost more than it saves.
    env = os.environ | {"VK_ICD_FILENAMES": str(driver), "MESA_SHADER_CACHE_DISABLE": "true", "GALLIVM_PERF": "nopt"}
    call(
        [
            VALIDATORS / "bin/vkrun",
            "program.spv",
            dispatch.groups,
            1,
            1,
            1,
            "0:0:storage:result.bin",
            "0:1:storage:input.bin",
        ],
        folder,
        env=env,
    )
    return read_result(folder, dispatch)


class Slangc:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.answers = CACHE / "slanglens-dev/finder"
        self.answers.mkdir(parents=True, exist_ok=True)
        self.identity = [str(self.path), self.path.stat().st_mtime]

    def remembered(self, question: list, ask: Callable[[], list]) -> list:
        file = self.answers / hashlib.sha256(json.dumps([self.identity, question]).encode()).hexdigest()
        if file.exists():
            answer = json.loads(file.read_text())
        else:
            try:
                answer = ask()
            except Failure as failure:
                answer = str(failure)
            file.write_text(json.dumps(answer))
        if isinstance(answer, str):
            raise Failure(answer)
        return answer

    def check(self, source: str, target: str | None = None, flags: Sequence[str] = ()) -> list[Diagnostic]:
        def ask() -> list:
            goal = ["-target", target, "-O0", "-o", "output"] if target else ["-no-codegen"]
            with Scratch(source) as folder:
                done = call(
                    [self.path, "program.slang", *goal, "-enable-machine-readable-diagnostics", *flags],
                    folder,
                    allowed=(0, 1, 255),
                )
            found: list[list] = []
            for row in (line.split("\t") for line in done.stderr.splitlines()):
                if len(row) < 8 or not row[3].isdigit():
                    continue
                if row[1] != "span":
                    found.append([row[0], row[1].split()[-1], row[2], int(row[3]), row[-1]])
                elif found and row[-1] != found[-1][4]:
                    # The details are in the label of a span.
                    found[-1][4] += f"; {row[-1]}"
            if done.returncode and not any(row[1] == "error" for row in found):
                raise Failure(f"slangc failed with no diagnostic: {done.stderr[:300]}")
            return found

        return [Diagnostic(*row) for row in self.remembered(["diagnostics", source, target, list(flags)], ask)]

    def run(self, source: str, dispatch: Dispatch, flags: Sequence[str] = ()) -> list[int]:
        def ask() -> list:
            with Scratch(source) as folder:
                call(
                    [
                        self.path,
                        "program.slang",
                        "-target",
                        "spirv",
                        "-entry",
                        "computeMain",
                        "-stage",
                        "compute",
                        "-O0",
                        *flags,
                        "-o",
                        "program.spv",
                    ],
                    folder,
                )
                return run_on_device(folder, dispatch)

        return self.remembered(["run", source, repr(dispatch), list(flags)], ask)


class Slanglens:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def check(self, source: str, target: str | None = None, flags: Sequence[str] = ()) -> list[Diagnostic]:
        goal = ["--target", target] if target else []
        with Scratch(source) as folder:
            done = call(
                [self.path, "check", "--format", "json", *goal, *flags, "program.slang"], folder, allowed=(0, 1)
            )
        return [
            Diagnostic(each["code"], each["severity"], each["file"], each["line"], each["message"])
            for each in json.loads(done.stdout)
        ]

    def run(self, source: str, dispatch: Dispatch, flags: Sequence[str] = ()) -> list[int]:
        """As SPIR-V, on the device."""
        with Scratch(source) as folder:
            call(
                [
                    self.path,
                    "--emit",
                    "spirv",
                    "--entry",
                    "computeMain",
                    "--stage",
                    "compute",
                    *flags,
                    "-o",
                    "program.spv",
                    "program.slang",
                ],
                folder,
            )
            return run_on_device(folder, dispatch)

    def interpret(self, source: str, dispatch: Dispatch, flags: Sequence[str] = ()) -> list[int]:
        with Scratch(source) as folder:
            write_buffers(folder, dispatch)
            call(
                [
                    self.path,
                    "run",
                    "--entry",
                    "computeMain",
                    "--groups",
                    f"{dispatch.groups},1,1",
                    *flags,
                    "--buffer",
                    "input=@input.bin",
                    "--buffer",
                    "result=@result.bin",
                    "--save",
                    "result=result.bin",
                    "program.slang",
                ],
                folder,
            )
            return read_result(folder, dispatch)


def command_line(description: str) -> argparse.ArgumentParser:
    """Every finder starts with the paths of the two compilers."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("slanglens", type=lambda path: Slanglens(Path(path)))
    parser.add_argument("slangc", type=lambda path: Slangc(Path(path)))
    return parser
