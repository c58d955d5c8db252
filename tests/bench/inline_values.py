#!/usr/bin/env python3
"""Times inline values through the server: from an edit in a function to the hints that hold its new values.

inline_values.py build/slanglens [FILE...]

It asks as Neovim does: for the whole file's hints right behind the edit, and again on each refresh. So the first
request interrupts the examples. The processor's time is that of all the server's threads, from Linux's /proc.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[1] / "lsp"))
from client import CAPABILITIES, Client, offset_of  # noqa: E402

EDITS = 5
REFRESH = "workspace/inlayHint/refresh"


def clocks(client: Client) -> tuple[float, float]:
    threads = Path(f"/proc/{client.process.pid}/task").glob("*/schedstat")
    return time.perf_counter() * 1000, sum(int(path.read_text().split()[0]) for path in threads) / 1e6


def time_edit(client: Client, uri: str, begin: int, end: int, number: int) -> list[float]:
    """The milliseconds to the first hints and to the values, and those of the processor."""
    query = {
        "textDocument": {"uri": uri},
        "range": {"start": {"line": 0, "character": 0}, "end": {"line": 10**6, "character": 0}},
    }
    client.received.clear()
    start = clocks(client)
    client.edit(uri, begin, end, f"int _edit = {number};")
    first = None
    while True:
        hints = client.request("textDocument/inlayHint", query)
        first = first or time.perf_counter() * 1000
        if any(hint["label"] == f"_edit = {number}" for hint in hints):
            wall, used = clocks(client)
            return [first - start[0], wall - start[0], used - start[1]]
        client.wait(lambda: client.sent(REFRESH))
        client.received.clear()


def time_file(executable: str, path: Path) -> dict[str, list[float]]:
    client = Client([executable])
    client.initialize(path.parent, capabilities=CAPABILITIES | {"workspace": {"inlayHint": {"refreshSupport": True}}})
    uri, text = path.as_uri(), path.read_text()
    client.open(uri, text)
    document = {"textDocument": {"uri": uri}}
    names = {example["function"] for example in client.request("slanglens/examples", document)}
    medians = {}
    for function in client.request("slanglens/functions", document):
        if function["name"] not in names:
            continue
        begin = text.index("{", offset_of(text, function["nameRange"]["end"])) + 1
        times = []
        for number in range(EDITS + 1):
            time.sleep(0.1)
            times.append(time_edit(client, uri, begin, begin + len(client.texts[uri]) - len(text), number))
        medians[f"{path.name} {function['name']}"] = [statistics.median(each) for each in zip(*times[1:], strict=True)]
        client.edit(uri, begin, begin + len(client.texts[uri]) - len(text), "")
    client.stop()
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("slanglens")
    parser.add_argument(
        "files", nargs="*", type=Path, default=sorted((Path(__file__).parents[2] / "examples").glob("*.slang"))
    )
    options = parser.parse_args()
    rows = {name: row for path in options.files for name, row in time_file(options.slanglens, path.resolve()).items()}
    if not rows:
        sys.exit("there is no example")
    columns = list(zip(*rows.values(), strict=True))
    rows |= {"median": [statistics.median(each) for each in columns], "worst": [max(each) for each in columns]}
    print(f"{'milliseconds':34}{'other hints':>12}{'values':>12}{'processor':>12}")
    for name, row in rows.items():
        print(f"{name:34}" + "".join(f"{figure:12.1f}" for figure in row))


if __name__ == "__main__":
    main()
