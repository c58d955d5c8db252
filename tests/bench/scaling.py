#!/usr/bin/env python3
"""Measures how a compiler's time and memory grow when one dimension of a program grows tenfold.

  scaling.py build/slanglens [--rounds N] [--keep FOLDER] [SHAPE...]

Time is the least processor time of the rounds, and memory the peak resident size. It prints a Markdown table.
"""
import argparse
import os
import subprocess
import tempfile
from pathlib import Path

ENTRY = """
RWStructuredBuffer<float3> gradient;
[shader("compute")] [numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(gradient[1]);
    bwd_diff(loss)(x, 1.0);
    gradient[0] = x.d;
}
"""


def function(name, body):
    return f"[Differentiable]\npublic float {name}(float3 x)\n{{\n{body}}}\n"


def steps(count):
    """Straight code, branches and loops, each step reading the one before."""
    kinds = ["    float v{n} = sin(v{m} * x.y) + x.z * {n};\n",
             "    float v{n} = v{m};\n    if (v{n} > x.x) v{n} *= x.y; else v{n} += exp(x.z);\n",
             "    float v{n} = dot(normalize(x + v{m}), x.zxy);\n",
             "    float v{n} = 0;\n    [MaxIters(4)] for (int i = 0; i < int(x.x); i++) v{n} = v{n} * x.y + v{m};\n"]
    lines = "".join(kinds[n % len(kinds)].format(n=n, m=n - 1) for n in range(1, count + 1))
    return f"    float v0 = x.x;\n{lines}    return v{count};\n"


def function_length(size):
    return {"main": function("loss", steps(size)) + ENTRY}


def call_depth(size):
    chain = "".join(function(f"f{n}", f"    return sin(f{n - 1}(x * x.yzx + {n})) * x.x;\n") for n in range(1, size + 1))
    return {"main": function("f0", steps(2)) + chain + function("loss", f"    return f{size}(x);\n") + ENTRY}


def modules(size):
    parts = {f"part{m}": "".join(function(f"f{m}_{n}", steps(8)) for n in range(20)) for m in range(size)}
    total = "".join(f"    total += f{m}_0(x);\n" for m in range(size))
    imports = "".join(f"import {name};\n" for name in parts)
    return parts | {"main": imports + function("loss", f"    float total = 0;\n{total}    return total;\n") + ENTRY}


SHAPES = {"modules": (modules, 20), "function-length": (function_length, 200), "call-depth": (call_depth, 25)}
COMMANDS = {"check": ["check", "main.slang"], "SPIR-V": ["--emit", "spirv", "main.slang", "-o", "out.spv"],
            "HLSL": ["--emit", "hlsl", "main.slang", "-o", "out.hlsl"]}


def cost(command, folder):
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed in {folder}")
    return 1e3 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("compiler", type=Path)
    parser.add_argument("shapes", nargs="*", help=", ".join(SHAPES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="write the programs here, and leave them")
    args = parser.parse_intermixed_args()

    print("| Grows | Command | Time (ms) | Times | Memory (MB) | Times |\n|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for shape in args.shapes or SHAPES:
            generate, small = SHAPES[shape]
            folders = {size: Path(args.keep or scratch) / f"{shape}-{size}" for size in (small, 10 * small)}
            for size, folder in folders.items():
                folder.mkdir(parents=True, exist_ok=True)
                for name, text in generate(size).items():
                    (folder / f"{name}.slang").write_text(text)
            for title, arguments in COMMANDS.items():
                command = [args.compiler.resolve(), *arguments]
                before, after = (min(cost(command, folder) for _ in range(args.rounds)) for folder in folders.values())
                cells = [f"{a:.0f} to {b:.0f} | {b / a:.1f}" for a, b in zip(before, after)]
                print(f"| {shape}, {small} to {10 * small} | {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
