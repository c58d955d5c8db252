"""The differentiable files that `planted_faults.py` and `derivative_views.py` measure on."""
import argparse
import json
import re
from dataclasses import dataclass
from pathlib import Path

DIFFERENTIABLE = re.compile(r"\[\s*(Backward|Forward)?(Differentiable|Derivative)")


@dataclass
class Case:
    path: Path
    flags: list[str]

    def text(self) -> str:
        return self.path.read_text(encoding="utf-8", errors="replace")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="Slang files, with a cases.jsonl that gives their flags if they need any")
    parser.add_argument("--root", type=Path, help="where the files of cases.jsonl are, if not beside it")
    parser.add_argument("--only", default="", help="a regular expression that the paths must match")
    parser.add_argument("--unlisted", action="store_true", help="also the files that it does not list, with their project's flags")


def flags_of(case: dict, root: Path) -> list[str]:
    return ([f"-I{root / folder}" for folder in case.get("search_paths", [])]
            + [f"-D{macro}" for macro in case.get("defines", [])]
            + [f"--conformance={conformance}" for conformance in case.get("conformances", [])]
            + ([f"--std={case['std']}"] if "std" in case else []))


def cases_of(args: argparse.Namespace) -> list[Case]:
    root = (args.root or args.folder).resolve()
    listing = args.folder / "cases.jsonl"
    flags: dict[Path, list[str]] = {}
    of_area: dict[str, list[str]] = {}
    for case in map(json.loads, listing.read_text().splitlines() if listing.exists() else []):
        if case["kind"] == "accept":
            flags[root / case["file"]] = of_area[case["area"]] = flags_of(case, root)
    if args.unlisted or not listing.exists():
        for path in root.rglob("*.slang"):
            flags.setdefault(path, of_area.get(path.relative_to(root).parts[0], []))
    cases = [Case(path, flags[path]) for path in sorted(flags) if re.search(args.only, path.as_posix())]
    return [case for case in cases if DIFFERENTIABLE.search(case.text())]
