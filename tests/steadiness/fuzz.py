#!/usr/bin/env python3
"""Runs a libFuzzer target, with seeds and a dictionary made from this project's own sources.

The inputs that it has learnt stay in WORK/NAME, so a later run goes on from there. Findings are written to WORK.
Further arguments go to libFuzzer: -max_total_time=1800, -runs=10000, -seed=1.
"""
import argparse
import json
import os
import re
import resource
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEED_BYTES = 1500
# As much as an analysis thread has.
STACK_BYTES = 256 << 20
DIRECTIVES = ["#if ", "#ifdef ", "#ifndef ", "#elif ", "#else", "#endif", "#define ", "#undef ", '#include "a"',
              "#include <a>", "#pragma once", "#pragma warning(", "#line ", "#error ", "#warning ", "#language slang ",
              "#version ", "#extension ", "defined(", "__VA_ARGS__", "__VA_OPT__(", "__LINE__", "__FILE__",
              "__has_feature(", "\\\n", "\r\n", "/*", "*/", "//", 'R"(', ')"', "\f", "\ufeff"]
NUMBERS = ["0", "-1", "2147483647", "4294967296", "9223372036854775807", "0x80000000", "1e39", "1.#INF", "1ull", "1.0h"]
DIRECTIVE_SEED = ('#define A(x, ...) x ## 1 #x B(__VA_ARGS__)\n#define B(y) (y + A(y))\n#include "a"\nA(b, c) __LINE__\n'
                  "#if defined(A) && (1 << 3) / 2 > -1 ? 1 : 0\nint a;\n#elif 0\n#else\n#endif\n#line 7\n"
                  "#pragma warning(push)\n#pragma warning(disable : 30015)\n\f#pragma once\n#undef B\n")


def slang_inputs(with_library):
    seeds = [DIRECTIVE_SEED]
    for path in sorted((ROOT / "tests/programs").rglob("*.slang")):
        # Short inputs run faster, so a long program gives several, cut between its declarations.
        seeds.append("")
        for part in re.split(r"(?<=\n\n)(?=\S)", re.sub(r" *//.*", "", path.read_text(errors="replace"))):
            if len(seeds[-1]) + len(part) > SEED_BYTES:
                seeds.append("")
            seeds[-1] += part
    words = DIRECTIVES + NUMBERS
    for table in (ROOT / "core/syntax").glob("*.def"):
        words += re.findall(r'"(.+)"\)', table.read_text())
    if with_library:
        words += ["import other;", *re.findall(r'"(.+)"\)', (ROOT / "core/sema/builtin_types.def").read_text())]
        words += {word for seed in seeds for word in re.findall(r"\[[A-Z]\w+|\bI[A-Z]\w+", seed)}
        return seeds, words
    return [seed for seed in seeds if "#" in seed], words


def message_inputs():
    document = {"textDocument": {"uri": "file:///c%3A/a%20b.slang"}, "position": {"line": 1.5, "character": -1}}
    bodies = [json.dumps(message) for message in (
        {"id": 1, "method": "a", "params": document}, {"method": "é😀", "params": [[[None]]]},
        {"id": 1, "result": True}, {"id": "x", "error": {"code": 1}})]
    frames = [f"Content-Length: {len(body)}\r\nContent-Type: a\r\n\r\n{body}" for body in bodies]
    words = ["Content-Length: ", "content-length:", "\r\n", "\r\n\r\n", "134217729", "\\ud800", "[" * 64, "file://localhost/"]
    return [*bodies, *frames, "".join(frames)], words + NUMBERS + re.findall(r'"\w+":', "".join(bodies))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable", type=Path, help="fuzz_preprocessor, fuzz_checker or fuzz_framing")
    parser.add_argument("work", type=Path)
    options, flags = parser.parse_known_args()
    name = options.executable.name.removeprefix("fuzz_")
    seeds, words = message_inputs() if name == "framing" else slang_inputs(name == "checker")

    inputs = options.work / name
    inputs.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(seeds):
        (inputs / f"seed-{index}").write_bytes(seed.encode())
    dictionary = options.work / f"{name}.dict"
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted(set(words)))
    dictionary.write_text("".join(f'"{word}"\n' for word in escaped))

    resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    os.environ.setdefault("UBSAN_OPTIONS", "print_stacktrace=1")
    os.environ.setdefault("ASAN_OPTIONS", "malloc_context_size=4")
    os.execv(options.executable, [options.executable, inputs, f"-dict={dictionary}", "-max_len=4096", "-timeout=60",
                                  f"-artifact_prefix={inputs}-", "-rss_limit_mb=3000", "-print_final_stats=1", *flags])


if __name__ == "__main__":
    main()
