#!/usr/bin/env python3
"""Draws the programs of `cases` on lavapipe, as SPIR-V, GLSL and WGSL, and compares each pixel with its known value.

run.py build/slanglens [--match NAME]
run.py build/slanglens --slangc SLANGC      holds slangc's SPIR-V to the same values, to check the cases themselves
"""

import argparse
import collections
import concurrent.futures
import dataclasses
import importlib
import math
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

sys.dont_write_bytecode = True
import hosts  # noqa: E402
from case import PRELUDE, TARGETS, Case  # noqa: E402
from hosts import Failure, Host, Lacking  # noqa: E402
from scene import Module, Scene  # noqa: E402

REFUSAL = re.compile(r"L7\d{3}|L5002|E36107|E50060|E55202|E56104")


def all_cases() -> Iterator[Case]:
    for path in sorted((hosts.HERE / "cases").glob("*.py")):
        yield from importlib.import_module(f"cases.{path.stem}").cases()


def wrong_pixels(case: Case, outputs: list[list[tuple]]) -> str:
    problems, checked = {}, 0
    for index, (known, texels) in enumerate(zip(case.expect, outputs[: len(case.expect)], strict=True)):
        for at, texel in enumerate(texels):
            y, x = divmod(at, case.scene.size[0])
            wanted = known(x, y)
            if wanted is None:
                continue
            checked += 1
            wanted = wanted if isinstance(wanted, Sequence) else (wanted,)
            pairs = zip(texel[: len(wanted)], wanted, strict=True)
            if not all(math.isclose(got, number, rel_tol=1e-6, abs_tol=case.tolerance) for got, number in pairs):
                shown = [" ".join(f"{number:.6g}" for number in each) for each in (texel, wanted)]
                problems.setdefault((index, case.describe(x, y)), f"at ({x}, {y}) is {shown[0]}, not {shown[1]}")
    lines = [f"\n    output {index} {what} {problem}" for (index, what), problem in problems.items()]
    return "".join(lines) if checked else "no pixel has a known value"


@dataclasses.dataclass
class Painter:
    compiler: Sequence[object]
    target: str
    host: Host
    scratch: Path

    def compile(self, case: Case, modules: Sequence[Module]) -> list[Module]:
        """Into one file."""
        source = self.scratch / "program.slang"
        source.write_text(PRELUDE + case.source)
        made = self.scratch / "-".join(module.entry for module in modules)
        entries = [word for module in modules for word in ("-entry", module.entry, "-stage", module.stage)]
        hosts.call(*self.compiler, source, "-target", self.target, *entries, *case.flags, "-o", made)
        return [Module(module.stage, module.entry if len(modules) > 1 else "main", str(made)) for module in modules]

    def load(self, case: Case, modules: Sequence[Module]) -> list[Module]:
        loaded = self.compile(case, modules)
        if self.target == "glsl":
            loaded[0].path = str(hosts.compile_glsl(Path(loaded[0].path).read_text(), loaded[0].stage))
        if self.target != "wgsl":
            hosts.validate(Path(loaded[0].path))
        return loaded

    def with_modules(self, case: Case, scene: Scene, files: Sequence[Sequence[Module]]) -> Scene:
        """Also compiles the entry points of the scenes that draw its textures."""
        resources = [dataclasses.replace(each, items=[*map(dict, each.items)]) for each in scene.resources]
        for item in (item for resource in resources for item in resource.items):
            if earlier := "texture" in item and item["texture"].drawn_by:
                drawn_by = self.with_modules(case, earlier, [[module] for module in earlier.modules])
                item["texture"] = dataclasses.replace(item["texture"], drawn_by=drawn_by)
        loaded = [module for modules in files for module in self.load(case, modules)]
        return dataclasses.replace(scene, modules=loaded, resources=resources)

    def check_refusal(self, case: Case) -> str:
        try:
            for module in case.entry_points():
                self.compile(case, [module])
        except Failure as failure:
            return "" if REFUSAL.search(str(failure)) else str(failure)
        return "it compiles, though the target cannot express it"

    def draw(self, case: Case, files: Sequence[Sequence[Module]]) -> str:
        try:
            return wrong_pixels(case, self.host.draw(self.with_modules(case, case.scene, files)))
        except Failure as failure:
            return str(failure)

    def judge(self, case: Case) -> tuple[str, str]:
        try:
            if self.target in case.refused_by:
                problem = self.check_refusal(case)
                return "FAILED" if problem else "refused as they must be", problem
            modules = case.entry_points()
            problem = self.draw(case, [[module] for module in modules])
            # Stages in one file share its declarations. GLSL has one stage a file.
            if not problem and self.target != "glsl" and modules[0].entry != "cover":
                problem = self.draw(case, [modules])
                problem = problem and f"with all stages in one file: {problem}"
        except Lacking as lacking:
            return "SKIPPED", str(lacking)
        return "FAILED" if problem else "drawn right", problem


def paint_all(compiler: Sequence[object], target: str, command: Sequence[object], cases: list[Case]) -> bool:
    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        painter = Painter(compiler, target, Host(command), Path(scratch))
        for case in cases:
            if target in (*case.targets, *case.refused_by):
                outcome, problem = painter.judge(case)
                counts[outcome] += 1
                if problem:
                    print(f"{outcome}: {target}: {case.name}: {problem}", flush=True)
        painter.host.close()
    print(f"draw {target}: " + ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()), flush=True)
    return counts["drawn right"] > 0 and not counts["FAILED"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("slanglens", type=lambda text: Path(text).resolve())
    parser.add_argument("--slangc", type=Path)
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=TARGETS)
    parser.add_argument("--match", default="", help="a regular expression on the case's name")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if not (hosts.LAVAPIPE / "share/vulkan").exists():
        print("SKIPPED: nothing was drawn, since tests/targets/setup has not installed lavapipe", file=sys.stderr)
        return 0
    cases = [case for case in all_cases() if re.search(options.match, case.name)]
    compiler = [options.slangc, "-O0"] if options.slangc else [options.slanglens, "slangc"]
    vulkan = hosts.vulkan_command()
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        runs = [
            pool.submit(paint_all, compiler, target, hosts.webgpu_command() if target == "wgsl" else vulkan, cases)
            for target in (["spirv"] if options.slangc else options.targets)
        ]
        return not all([run.result() for run in runs])


if __name__ == "__main__":
    sys.exit(main())
