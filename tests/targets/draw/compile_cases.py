#!/usr/bin/env python3
"""Compiles the programs of `cases` without drawing them, which needs no driver.

compile_cases.py build/slanglens

Each must compile for its targets, where SPIR-V is also validated, and be refused by those that cannot express it.
HLSL and Metal, for which the cases say nothing, must do one or the other.
"""

import concurrent.futures
import os
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from case import TARGETS  # noqa: E402
from hosts import Failure  # noqa: E402
from run import REFUSAL, Painter, all_cases  # noqa: E402


def problem_of(case, target):
    with tempfile.TemporaryDirectory() as scratch:
        painter = Painter([Path(sys.argv[1]).resolve(), "slangc"], target, None, Path(scratch))
        if target in case.refused_by:
            return painter.check_refusal(case)
        modules = case.entry_points()
        try:
            # GLSL has one stage a file.
            for together in [[module] for module in modules] if target == "glsl" else [modules]:
                painter.compile(case, together)
        except Failure as failure:
            return "" if target not in TARGETS and REFUSAL.search(str(failure)) else str(failure)
    return ""


def main():
    jobs = [(case, target) for case in all_cases()
            for target in (*case.targets, *case.refused_by, *(("hlsl", "metal") if "spirv" in case.targets else ()))]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        problems = list(pool.map(lambda job: problem_of(*job), jobs))
    for (case, target), problem in zip(jobs, problems, strict=True):
        if problem:
            print(f"FAILED: {target}: {case.name}: {problem}")
    print(f"{problems.count('')} of {len(jobs)} compilations end as they must")
    return any(problems) or not jobs


if __name__ == "__main__":
    sys.exit(main())
