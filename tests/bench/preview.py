#!/usr/bin/env python3
"""Times a preview through the server: from an edit to its coarse picture, and on to its sharp one.

preview.py build/slanglens [FILE] [--derivative PARAMETER] [--device vulkan] [--no-checks]

It asks as the VS Code extension does. The processor's time is that of all the server's threads, from Linux's /proc.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[1] / "lsp"))
from client import Client  # noqa: E402

EDITS = 7
COARSENESS = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("slanglens")
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).parents[2] / "examples/spheres.slang")
    parser.add_argument("--derivative", default="")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--no-checks", action="store_true")
    options = parser.parse_args()
    path = options.file.resolve()
    client = Client([options.slanglens])
    client.initialize(path.parent)
    text = path.read_text()
    client.open(path.as_uri(), text)
    query = {"textDocument": {"uri": path.as_uri()}, "id": "", "derivative": options.derivative}
    query |= {"device": options.device, "checks": not options.no_checks}
    names = client.request("slanglens/drawable", query)
    query["function"] = names[0]

    def clocks() -> tuple[float, float]:
        used = Path(f"/proc/{client.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return time.perf_counter() * 1000, sum(map(int, used)) * 10

    times: dict[int, list[list[float]]] = {COARSENESS: [], 1: []}
    for _ in range(EDITS):
        time.sleep(0.5)
        start = clocks()
        inside = client.texts[path.as_uri()].rindex(";") + 1
        client.edit(path.as_uri(), inside, inside, ";")
        for coarseness, found in times.items():
            answer = client.request("slanglens/render", query | {"coarseness": coarseness})
            if not answer.get("images"):
                sys.exit(f"nothing was drawn: {answer['diagnostics']}")
            found.append([now - then for now, then in zip(clocks(), start, strict=True)])
    client.stop()
    for coarseness, found in times.items():
        wall, used = (statistics.median(each) for each in zip(*found, strict=True))
        print(f"{512 // coarseness} pixels a side: {wall:.0f} ms after the edit, with {used:.0f} ms of processor time")


if __name__ == "__main__":
    main()
