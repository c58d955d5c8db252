#!/usr/bin/env python3
"""Draws real projects' vertex and fragment entry points under slangc and under slanglens, and compares the pixels.

  projects.py build/slanglens SLANGC ../shared/projects FOLDER [--glsl] [--plant]

The lists are `cases.jsonl` and `builds.jsonl`, and FOLDER holds the projects. The inputs are seeded from what slangc's
module declares, so both modules meet a host that was written for slangc's. An entry point counts as drawn only if
slangc's module wrote a finite number other than zero. slangc's modules are kept in the user's cache folder.
"""

import argparse
import collections
import dataclasses
import hashlib
import json
import math
import random
import re
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.dont_write_bytecode = True
from hosts import TOOLS, Failure, Hang, Host, call, compile_glsl, validate, vulkan_command  # noqa: E402
from scene import CLEAR, WORDS, Module, Scene, decode  # noqa: E402
from seeding import RANGES, STAGES, Reflection, Seeder, instructions  # noqa: E402

ENTRY = re.compile(r'\[shader\("(\w+)"\)\]\s*(?:\[[^\]]*\]\s*)*(?:\w+\s+)+(\w+)\s*\(')
TOLERANCE = 2e-3
# Opcodes that take the same operands: +, - and *, and the comparisons < and >, of floats.
WRONG_OPCODES = {129: 131, 131: 129, 133: 129, 184: 186, 186: 184}


@dataclasses.dataclass(frozen=True)
class Build:
    folder: Path
    file: str
    arguments: tuple[str, ...]

    def name_of(self, entry: str) -> str:
        """A module's only entry point is `main`, whatever the source calls it."""
        return self.arguments[self.arguments.index("-entry") + 1] if self.arguments.count("-entry") == 1 else entry


def builds_of(lists: Path, root: Path, stages: list[str], is_alone: bool) -> Iterator[Build]:
    """With `is_alone`, a command line with several entry points becomes one for each."""
    seen = set()
    for case in map(json.loads, (lists / "cases.jsonl").read_text().splitlines()):
        flags = [f"-D{define}" for define in case.get("defines", [])] + [
            f"-I{to}" for to in case.get("search_paths", [])
        ]
        flags += [word for conformance in case.get("conformances", []) for word in ("-conformance", conformance)]
        flags += ["-std", case["std"]] if "std" in case else []
        marked = ENTRY.findall((root / case["file"]).read_text(errors="replace"))
        for stage, entry in [*marked, (case.get("stage"), case.get("entry"))]:
            if {"pixel": "fragment"}.get(stage, stage) in stages and (case["file"], entry) not in seen:
                seen.add((case["file"], entry))
                yield Build(
                    root, case["file"], (case["file"], "-target", "spirv", "-entry", entry, "-stage", stage, *flags)
                )
    for case in (json.loads(line) for path in lists.glob("builds.jsonl") for line in path.read_text().splitlines()):
        entries = [entry.split() for entry in case["slangc"]["entry points"]]
        names = [name for model, name in entries if any(stage in model.lower() for stage in stages)]
        choices = [("-entry", name) for name in names] if is_alone and len(entries) > 1 else [()] * bool(names)
        for choice in choices:
            yield Build(root / case["project"], f"{case['project']}/{case['file']}", (*case["arguments"], *choice))


def slangc_module(slangc: Path, build: Build) -> Path:
    key = hashlib.sha256(repr((slangc, slangc.stat().st_mtime, build)).encode()).hexdigest()
    module = TOOLS / "draw" / f"{key}.spv"
    if not module.exists():
        call(slangc, "-O0", *build.arguments, "-o", module, folder=build.folder)
    return module


def first_contents(scene: Scene) -> list[list[tuple]]:
    return [decode(format, block.bytes) for format, block in scene.writable()]


def is_observed(scene: Scene, outputs: list[list[tuple]]) -> bool:
    """Whether the shader left a mark. Depth is one only if some pixels were discarded and others were not."""
    before = first_contents(scene)
    formats = scene.output_formats()
    for index, (format, texels) in enumerate(zip(formats, outputs, strict=True)):
        if index >= len(scene.targets):
            marked = texels != before[index - len(scene.targets)]
        elif format.startswith("depth"):
            marked = 0 < texels.count((scene.clear_depth,)) < len(texels)
        else:
            marked = any(math.isfinite(number) and number not in (0, CLEAR) for texel in texels for number in texel)
        if marked:
            return True
    return False


def agree(ours: float, theirs: float) -> bool:
    return math.isclose(ours, theirs, rel_tol=TOLERANCE, abs_tol=TOLERANCE / 10) or ours != ours and theirs != theirs


def as_float(word: int) -> float:
    return struct.unpack("f", struct.pack("I", word))[0]


def difference(scene: Scene, ours: list[list[tuple]], theirs: list[list[tuple]]) -> str:
    for index, (mine, wanted) in enumerate(zip(ours, theirs, strict=True)):
        # A buffer's words may be floats, but an integer would pass as a tiny one.
        is_buffer = index >= len(scene.targets) and scene.output_formats()[index] == WORDS
        wrong = [
            at
            for at, (left, right) in enumerate(zip(mine, wanted, strict=True))
            if left != right
            and not (
                all(map(agree, left, right))
                if not is_buffer
                else math.isclose(as_float(left[0]), as_float(right[0]), rel_tol=TOLERANCE) and right[0] > 1 << 23
            )
        ]
        if wrong:
            y, x = divmod(wrong[0], scene.size[0])
            shown = [" ".join(f"{number:.5g}" for number in texels[wrong[0]]) for texels in (mine, wanted)]
            return f"output {index} at ({x}, {y}) is {shown[0]}, not {shown[1]} ({len(wrong)} of {len(mine)} differ)"
    return ""


class Comparison:
    """One entry point, as slangc's module draws it on each seed."""

    def __init__(self, host: Host, reflection: Reflection, module: Module) -> None:
        self.host, self.module = host, module
        self.drawings: list[tuple[Seeder, Scene, list]] = []
        problem = "nothing but zeros, infinities or discards"
        for seed in range(len(RANGES)):
            seeder = Seeder(reflection, module, seed)
            scene = seeder.scene()
            try:
                self.drawings.append((seeder, scene, self.draw(seeder, scene)))
            except Failure as failure:
                problem = str(failure)
                # Another seed would hang as well.
                if isinstance(failure, Hang):
                    break
        if not any(is_observed(scene, outputs) for _, scene, outputs in self.drawings):
            raise Failure(problem)

    def draw(self, seeder: Seeder, scene: Scene) -> list[list[tuple]]:
        outputs = self.host.draw(scene)
        for index, count in enumerate(seeder.components):
            outputs[index] = [texel[:count] for texel in outputs[index]]
        # An address differs from one draw to the next.
        for words, (_, block) in zip(outputs[len(scene.targets) :], scene.writable(), strict=True):
            for offset, _ in block.pointers:
                words[offset // 4 : offset // 4 + 2] = [(0,), (0,)]
        return outputs

    def difference_of(self, module: Module) -> str:
        for seeder, scene, theirs in self.drawings:
            modules = [module if each is self.module else each for each in scene.modules]
            try:
                found = difference(scene, self.draw(seeder, dataclasses.replace(scene, modules=modules)), theirs)
            except Failure as failure:
                found = str(failure)
            if found:
                return f"seed {seeder.seed}: {found}"
        return ""


def with_planted_fault(module: Module, scratch: Path) -> Module | None:
    """Changes one operation on floats, chosen at random in a module that has only this entry point."""
    data = bytearray(Path(module.path).read_bytes())
    places = [(at, opcode) for at, opcode, _ in instructions(data) if opcode in WRONG_OPCODES]
    if not places:
        return None
    at, opcode = random.Random(len(data)).choice(places)
    struct.pack_into("<H", data, 4 * at, WRONG_OPCODES[opcode])
    (scratch / "planted.spv").write_bytes(data)
    return dataclasses.replace(module, path=str(scratch / "planted.spv"))


class Survey:
    def __init__(self, options: argparse.Namespace, host: Host, scratch: Path) -> None:
        self.options, self.host, self.scratch = options, host, scratch
        self.counts: collections.Counter[str] = collections.Counter()

    def note(self, outcome: str, what: str, detail: object = "") -> None:
        self.counts[outcome] += 1
        if detail:
            print(f"{outcome}: {what}: {detail}", flush=True)

    def compile(self, build: Build, module: Module, target: str) -> Module:
        arguments = [target if word == "spirv" else word for word in build.arguments]
        arguments += ["-target", target] * ("-target" not in arguments)
        path = self.scratch / "ours"
        call(self.options.slanglens, "slangc", *arguments, "-o", path, folder=build.folder)
        if target == "glsl":
            return Module(module.stage, "main", str(compile_glsl(path.read_text(), module.stage)))
        validate(path)
        if (module.stage, module.entry) not in Reflection(path.read_bytes()).entry_points:
            raise Failure(f"no entry point is named {module.entry}")
        return dataclasses.replace(module, path=str(path))

    def judge(self, build: Build, comparison: Comparison, what: str, target: str) -> bool:
        try:
            found = comparison.difference_of(self.compile(build, comparison.module, target))
        except Failure as failure:
            self.note(f"{target} refused", what, failure)
            return False
        self.note(f"{target} differs" if found else f"{target} agrees", what, found)
        return not found

    def visit(self, build: Build) -> None:
        try:
            theirs = slangc_module(self.options.slangc, build)
            validate(theirs)
        except Failure as failure:
            return self.note("not built by slangc", build.file, failure)
        reflection = Reflection(theirs.read_bytes())
        for stage, entry in (key for key in reflection.entry_points if key[0] in self.options.stages):
            what = f"{build.file} {stage} {build.name_of(entry)}"
            try:
                comparison = Comparison(self.host, reflection, Module(stage, entry, str(theirs)))
            except Failure as failure:
                self.note("not drawn", what, failure)
                continue
            self.note(f"{stage} drawn", what)
            if self.options.glsl:
                self.judge(build, comparison, what, "glsl")
            if self.judge(build, comparison, what, "spirv") and self.options.plant:
                wrong = with_planted_fault(self.compile(build, comparison.module, "spirv"), self.scratch)
                if wrong:
                    self.note("planted fault " + ("noticed" if comparison.difference_of(wrong) else "missed"), what)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("slanglens", "slangc", "lists", "root"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--match", default="", help="a regular expression on the file")
    parser.add_argument("--stages", nargs="+", choices=STAGES.values(), default=["vertex", "fragment"])
    parser.add_argument("--glsl", action="store_true", help="also compare our GLSL with slangc's SPIR-V")
    parser.add_argument("--plant", action="store_true", help="also count how many planted faults are noticed")
    parser.add_argument("--patience", type=int, default=30, help="the seconds after which a draw has hung")
    options = parser.parse_args()
    host = Host(vulkan_command(), patience_s=options.patience)
    with tempfile.TemporaryDirectory() as scratch:
        survey = Survey(options, host, Path(scratch))
        for build in builds_of(options.lists, options.root, options.stages, options.glsl or options.plant):
            if re.search(options.match, build.file):
                survey.visit(build)
    host.close()
    for outcome, count in sorted(survey.counts.items()):
        print(f"{outcome}: {count}")
    return not survey.counts["spirv agrees"] or any("differs" in each or "refused" in each for each in +survey.counts)


if __name__ == "__main__":
    sys.exit(main())
