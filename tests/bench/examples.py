#!/usr/bin/env python3
"""Times `slanglens eval` and `slanglens test`, and what examples add to `check` and to an edit.

examples.py build/slanglens

A command's time is the processor time of the whole process, in the fastest of five runs. An edit's is the time on the
clock until its diagnostics are there, for the fastest of 40.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[1] / "lsp"))
from client import Client  # noqa: E402

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FUNCTION = """// {label}: f{index}(0.5, float3(0.1, 0.2, 0.3))
[Differentiable]
float f{index}(float x, float3 v)
{{
    float a = x * {index}.5 / {count}.0;
    float3 b = v * sin(a) + normalize(v);
    float c = dot(b, v) + exp(-a);
    return c * c{call};
}}

"""


def functions(count, label):
    """Functions that call each other in chains of five."""
    return "".join(FUNCTION.format(label=label, index=index, count=count,
                                   call=f" + 0.1 * f{index - 1}(a, b)" if index % 5 else "") for index in range(count))


def used_by_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_command(title, *command):
    times = []
    for _ in range(5):
        before = used_by_children()
        subprocess.run(command, check=True, capture_output=True)
        times.append(used_by_children() - before)
    print(f"{title:64} {1000 * min(times):8.1f} ms", flush=True)


def time_edits(title, executable, file):
    client = Client([executable], None)
    client.initialize(file.parent)
    uri = file.as_uri()
    client.open(uri, file.read_text())
    for place, anchor, inserted in (("a body", "return c * c", " + 1"), ("a signature", "f50(float x", "y")):
        at, times = client.texts[uri].index(anchor) + len(anchor), []
        for _ in range(20):
            for removed, text in ((0, inserted), (len(inserted), "")):
                start = time.perf_counter()
                client.edit(uri, at, at + removed, text)
                client.request("textDocument/diagnostic", {"textDocument": {"uri": uri}})
                times.append(time.perf_counter() - start)
        print(f"{f'an edit in {place}: {title}':64} {1000 * min(times):8.1f} ms", flush=True)
    client.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("slanglens")
    executable = parser.parse_args().slanglens
    time_command("test: examples/", executable, "test", EXAMPLES)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "functions.slang"
        for count in (100, 1000):
            for label in ("comment", "example"):
                file.write_text(functions(count, label))
                title = f"{count:,} functions, {label}s"
                time_command(f"check: {title}", executable, "check", file)
                time_edits(title, executable, file)
            time_command(f"eval --grad: {title}", executable, "eval", file, "f4(0.5, float3(1, 2, 3))", "--grad")
            time_command(f"test: {title}", executable, "test", file)


if __name__ == "__main__":
    main()
