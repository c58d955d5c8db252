#!/usr/bin/env python3
"""Counts the made-up names and the long lines in the `bwd` views of some files.

  readable_views.py build/slanglens FILE...

A local's name is made up unless it holds a name that the files use, as `dAlpha` and `twiceDepth` hold theirs.
"""
import re
import subprocess
import sys
from pathlib import Path

LOCAL = re.compile(r"^ +(?:for \()?(?!return|else)[\w.<>]+ (\w+)(?:\[\d+\])*(?: =|;)", re.M)


def plain(name: str) -> str:
    return re.sub(r"_\d+$", "", name).lower()


def main() -> None:
    executable, *files = sys.argv[1:]
    code = re.sub(r"//.*", "", "".join(Path(file).read_text(errors="replace") for file in files))
    words = {word.lower() for word in re.findall(r"[A-Za-z_]\w*", code)} | {"result"}
    names: list[str] = []
    lines: list[str] = []
    for file in files:
        view = subprocess.run([executable, "--emit", "bwd", file], capture_output=True, text=True, check=False).stdout
        lines += view.splitlines()
        names += LOCAL.findall(re.sub(r"(?ms)^struct .*?^};", "", view))

    def runs(name: str) -> set[str]:
        parts = re.findall(r"[A-Z]?[^A-Z]*", re.sub(r"_\d+$", "", name))
        return {"".join(parts[first:last]).lower() for last in range(len(parts)) for first in range(last)}

    numbered = [name for name in names if re.fullmatch(r"t\d+", name)]
    own = [name for name in names if name not in numbered and {plain(name), plain(name).removeprefix("d")} & words]
    derived = [name for name in names if name not in numbered and name not in own and (runs(name) - {"d"}) & words]
    print(f"{len(names)} locals: {len(own)} have a name of the source or of its gradient, {len(derived)} hold one, and "
          f"{len(names) - len(own) - len(derived)} are made up ({len(numbered)} like t1)")
    print(f"{len(lines)} lines: the longest has {max(map(len, lines))} columns")


if __name__ == "__main__":
    main()
