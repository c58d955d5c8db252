#!/usr/bin/env python3
"""lists.py EXE: the editors offer each target, and no shared code tests for one by name."""
import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EDITOR_FILES = ("ide/vscode/package.json", "ide/vscode/schemas/slangdconfig.json")
TABLES = ("core/base/target_info.cpp", "core/emit/back_end.h")
NAMED = re.compile(r"([=!]=|\bcase) Target::\w+|\bTarget::\w+ [=!]=")


def main():
    version = subprocess.run([sys.argv[1], "--version"], capture_output=True, text=True, check=True).stdout
    targets = set(version.split("Targets:")[1].split())
    problems = []
    for name in EDITOR_FILES:
        enums = re.findall(r'"enum": (\[[^]]*"spirv"[^]]*\])', (ROOT / name).read_text())
        if not enums or any(set(json.loads(each)) != targets for each in enums):
            problems.append(f"{name} does not list just these targets: {' '.join(sorted(targets))}")
    own_folders = {ROOT / "core/emit" / target for target in targets}
    for folder in ("core", "server"):
        for path in sorted((ROOT / folder).rglob("*")):
            name = path.relative_to(ROOT).as_posix()
            if path.suffix not in (".cpp", ".h") or name in TABLES or path.parent in own_folders:
                continue
            problems += [
                f"{name}:{number}: ask `infoOf(target)` for a property"
                for number, line in enumerate(path.read_text().splitlines(), 1)
                if NAMED.search(line)
            ]
    print("\n".join(problems))
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
