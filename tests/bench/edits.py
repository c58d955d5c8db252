#!/usr/bin/env python3
"""Makes sampled renames, quick fixes and insertions in copies of real projects, and checks what they leave.

A rename is right if slangc gives one program the same SPIR-V as before, without its debug names, or still accepts a
library; and if slanglens gives the same code for some programs or libraries that read an edited file.
A quick fix is asked for at a planted mistake. It is right if its diagnostic goes, none comes, and slangc builds it.
An insertion is right if no diagnostic comes and slangc builds the file.
"""

import argparse
import collections
import contextlib
import functools
import json
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
from coverage import KEYWORDS, NAMES, Client, ResponseError, apply_edits, path_of  # noqa: E402

from client import position_of  # noqa: E402

FRESH = "freshlyNamed"
# OpSourceContinued to OpLine, which hold names and places.
DEBUG_OPCODES = range(2, 9)
MISTAKES = {
    "misspelt name": (r"(?<=[ .(]\w{3})[a-z](?=\w\w+[(.;,)])", ""),
    "misspelt attribute": (r"(?m)(?<=\[[A-Za-z]{3})[a-z](?=\w+(\(.*\))?\]\s*$)", ""),
    "no semicolon": (r"(?m)(?<=[\w)]);(?=\s*$)", ""),
    "no import": (r"(?m)^import [\w.]+;", ""),
    "no attribute": (r"\[(Backward)?Differentiable\]", ""),
    "no bound": (r"\[(ForceUnroll|MaxIters\(.*?\))\]", ""),
    "low bound": (r"\[(ForceUnroll|MaxIters\(.*?\))\]", "[MaxIters(1)]"),
    "no no_diff": (r"(?<=[=(*+] )no_diff |\bdetach(?=\()", ""),
    "no conformance": (r" ?: IDifferentiable(?=\s*\{)", ""),
    "no mutating": (r"\[mutating\]", ""),
    "no member": (r"(?<=\w )(eval|sample|load|forward|get)\w*(?=\(.*\)\s*\{)", "unrelated"),
    "private": (r"(?m)(?<=^    )(?=(float|uint|int)\d? \w+;)", "private "),
}
counts: collections.Counter[str] = collections.Counter()


@dataclass(frozen=True)
class Unit:
    """A command line for slangc, without its output."""

    folder: Path
    file: Path
    arguments: tuple[str, ...]
    is_library: bool

    def values_of(self, flag: str) -> list[str]:
        joined = re.sub(rf"(^|\0){flag}\0", rf"\1{flag}", "\0".join(self.arguments)).split("\0")
        return [word[2:] for word in joined if word.startswith(flag)]

    def flags(self) -> list[str]:
        return [flag + value for flag in ("-I", "-D") for value in self.values_of(flag)]


def read_units(lists: Path, root: Path) -> dict[str, list[Unit]]:
    units = collections.defaultdict(list)
    for case in map(json.loads, (lists / "cases.jsonl").read_text().splitlines()):
        words = [
            case["file"],
            *(f"-I{path}" for path in case.get("search_paths", [])),
            *(f"-D{macro}" for macro in case.get("defines", [])),
        ]
        if case["kind"] == "emit":
            words += ["-target", "spirv", "-entry", case["entry"], "-stage", case["stage"]]
        units[case["area"]].append(Unit(root, root / case["file"], tuple(words), case["kind"] != "emit"))
    for case in map(json.loads, (lists / "builds.jsonl").read_text().splitlines()):
        folder = root / case["project"]
        words = [word for word in case["arguments"] if not re.fullmatch(r"-g\d?", word)]
        units[case["project"]].append(Unit(folder, folder / case["file"], tuple(words), False))
    return units


def read(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig", "replace")


def without_names(module: bytes) -> tuple[int, ...]:
    words, kept, at = struct.unpack(f"<{len(module) // 4}I", module), [], 5
    while at < len(words):
        if words[at] & 0xFFFF not in DEBUG_OPCODES:
            kept += words[at : at + (words[at] >> 16)]
        at += words[at] >> 16
    return tuple(kept)


def nameless(ir: bytes) -> list[object]:
    """A value becomes the place where its function first has it, and a function or a global where the module does."""
    shape: list[object] = []
    shared: dict[bytes, int] = {}
    for part in re.split(rb"(?m)^(?=func )", ir):
        own: dict[bytes, int] = {}
        for kind, word in re.findall(rb"(%|@|\b(?:func|call) |)([\w.]+|\S)", part):
            places = own if kind == b"%" else shared
            is_name = re.match(rb"[A-Za-z_]", word)
            shape.append(places.setdefault(word, len(places)) if kind else b"name" if is_name else word)
    return shape


@contextlib.contextmanager
def replaced(texts: dict[Path, str]) -> Iterator[None]:
    originals = {path: path.read_bytes() for path in texts}
    for path, text in texts.items():
        path.write_bytes(text.encode())
    yield
    for path, content in originals.items():
        path.write_bytes(content)


def edited(change: dict) -> dict[Path, str]:
    return {path_of(uri): apply_edits(read(path_of(uri)), edits) for uri, edits in change["changes"].items()}


class Bench:
    def __init__(self, args: argparse.Namespace, root: Path) -> None:
        self.args, self.root, self.output = args, root, root / "output.spv"
        self.random = random.Random(args.seed)
        for name in ("ours_before", "slangc_before", "files_of"):
            setattr(self, name, functools.cache(getattr(self, name)))

    def run(self, unit: Unit, *words: object) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([*map(str, words)], cwd=unit.folder, capture_output=True, check=False, timeout=900)

    def compiled(self, unit: Unit, *command: object) -> object:
        done = self.run(unit, *command, *unit.arguments, "-o", self.output)
        return without_names(self.output.read_bytes()) if done.returncode == 0 else None

    def slangc(self, unit: Unit, generates: bool = False) -> object:
        """For CUDA, slangc differentiates even what no entry point calls."""
        if not unit.is_library:
            return self.compiled(unit, self.args.slangc, "-O0")
        more = ["-target", "cuda", "-o", self.root / "output.cu"] if generates else ["-no-codegen"]
        return self.run(unit, self.args.slangc, *unit.arguments, *more).returncode == 0 or None

    def ours(self, unit: Unit) -> object:
        if not unit.is_library:
            return self.compiled(unit, self.args.server, "slangc")
        done = self.run(unit, self.args.server, "--emit", "ir", unit.file, *unit.flags())
        return (done.returncode, nameless(done.stdout))

    def ours_before(self, unit: Unit) -> object:
        return self.ours(unit)

    def slangc_before(self, unit: Unit, generates: bool = False) -> object:
        return self.slangc(unit, generates)

    def files_of(self, unit: Unit) -> list[Path]:
        rules = self.root / "output.d"
        rules.write_text("")
        self.run(
            unit,
            self.args.server,
            "slangc",
            unit.file,
            *unit.flags(),
            "-no-codegen",
            "-target",
            "hlsl",
            "-depfile",
            rules,
        )
        return sorted(path for path in map(Path, rules.read_text().split()[1:]) if path.is_file()) or [unit.file]

    def problems(self, unit: Unit) -> collections.Counter[tuple[str, str]]:
        done = self.run(unit, self.args.server, "check", "--format", "json", unit.file, *unit.flags())
        return collections.Counter((each["code"], each["message"]) for each in json.loads(done.stdout))

    @contextlib.contextmanager
    def serving(self, project: str, unit: Unit, path: Path) -> Iterator[Client]:
        client = Client([self.args.server], timeout=900)
        client.initialize(
            self.root / project,
            initializationOptions={
                "slang.predefinedMacros": unit.values_of("-D"),
                "slanglens.workspaceDiagnostics": False,
                "slang.additionalSearchPaths": [str(unit.folder / path) for path in unit.values_of("-I")],
            },
        )
        client.open(path.as_uri(), read(path))
        yield client
        client.stop()

    def report(self, kind: str, outcome: str, place: str, detail: object = "") -> None:
        counts[f"{kind}: {outcome}"] += 1
        if outcome != "right":
            print(f"{kind}, {outcome}: {place.removeprefix(str(self.root) + '/')} {str(detail)[:300]}", flush=True)

    def renames(self, project: str, units: list[Unit], wanted: int) -> None:
        done = 0
        while done < wanted:
            unit = self.random.choice(units)
            path = self.random.choice([each for each in self.files_of(unit) if self.root / project in each.parents])
            text = read(path)
            names = [word for word in NAMES.finditer(text) if word["name"] and word[0] not in KEYWORDS]
            macros = list(re.finditer(r"(?<=#define )\w+", text))
            words = self.random.sample(names, min(5, len(names))) + self.random.sample(macros, min(1, len(macros)))
            with self.serving(project, unit, path) as client:
                for word in words:
                    # One in five takes a name that the file has.
                    new = self.random.choice(names)[0] if names and self.random.random() < 0.2 else FRESH
                    kind = "macro" if word in macros else "name"
                    kind += (" in a header" if path.suffix != ".slang" else "") + (", to a used name" * (new != FRESH))
                    done += new != word[0] and self.rename(client, [unit, *units], path, word, new, f"rename {kind}")

    def rename(self, client: Client, units: list[Unit], path: Path, word: re.Match, new: str, kind: str) -> bool:
        """Returns false for what has no name to change, such as a built-in."""
        at = client.at(path.as_uri(), word.start())
        place = f"{path}:{at['position']['line'] + 1} {word[0]} to {new}"
        with contextlib.suppress(ResponseError):
            at = client.request("textDocument/prepareRename", at) and at | {"newName": new}
        if not at or "newName" not in at:
            return False
        client.received.clear()
        try:
            texts = edited(client.request("textDocument/rename", at))
        except ResponseError as error:
            self.report(kind, "refused" if error.code == -32803 else "WRONG", place, error)
            return True
        readers = [unit for unit in units[1:] if not texts.keys().isdisjoint(self.files_of(unit))]
        # Those that have the word in a file that was not edited come first.
        self.random.shuffle(readers)
        readers.sort(key=lambda unit: all(each in texts or word[0] not in read(each) for each in self.files_of(unit)))
        readers = readers[: self.args.readers]
        asks_slangc = self.random.random() < self.args.slangc_share
        first_before, first = (self.slangc_before, self.slangc) if asks_slangc else (self.ours_before, self.ours)
        counts["renames that slangc judged"] += asks_slangc
        before = [first_before(units[0]), *map(self.ours_before, readers)]
        with replaced(texts):
            after = [first(units[0]), *map(self.ours, readers)]
        changed = [
            unit.file.name
            for unit, old, now in zip([units[0], *readers], before, after, strict=True)
            if old != now and old is not None
        ]
        warnings = [message["message"] for message in client.sent("window/showMessage")]
        outcome = ("warned, and changed" if changed else "warned") if warnings else "WRONG" if changed else "right"
        self.report(kind, outcome if before[0] else "unjudged", place, changed + warnings)
        return True

    def actions(self, client: Client, path: Path, position: dict, kind: str) -> list[dict]:
        return client.request(
            "textDocument/codeAction",
            {
                "textDocument": {"uri": path.as_uri()},
                "range": {"start": position, "end": position},
                "context": {"diagnostics": [], "only": [kind]},
            },
        )

    def fixes(self, project: str, units: list[Unit], wanted: int) -> None:
        for mistake, (pattern, replacement) in MISTAKES.items():
            places = [(unit, found) for unit in units for found in re.finditer(pattern, read(unit.file))]
            for unit, found in self.random.sample(places, min(wanted, len(places))):
                clean, builds = self.problems(unit), self.slangc_before(unit)
                text = found.string[: found.start()] + replacement + found.string[found.end() :]
                with replaced({unit.file: text}), self.serving(project, unit, unit.file) as client:
                    if builds:
                        self.fix(client, unit, clean, mistake)

    def fix(self, client: Client, unit: Unit, clean: collections.Counter, mistake: str) -> None:
        before = self.problems(unit)
        planted = [
            each
            for each in client.diagnostics(unit.file.as_uri())
            if any(each["message"].startswith(message) for _, message in before - clean)
        ]
        if not planted:
            return
        place = f"{unit.file}:{planted[0]['range']['start']['line'] + 1} ({mistake})"
        actions = self.actions(client, unit.file, planted[0]["range"]["start"], "quickfix")
        counts[f"mistakes with {'a' if actions else 'no'} fix"] += 1
        if not actions and self.args.verbose:
            print("no fix:", place, planted[0]["message"][:150])
        for action in actions:
            with replaced(edited(action["edit"])):
                after = self.problems(unit)
                # One mistake may give several errors, each with a fix of its own.
                is_whole = not after - clean
                wrong = (
                    list(after - before - clean)
                    or (after == before and "it stays")
                    or (is_whole and not self.slangc(unit) and "slangc refuses it")
                )
            outcome = "WRONG" if wrong else "right" if is_whole else "right, and other errors stay"
            self.report("fix", outcome, f"{place} {action['title']}", wrong or "")

    def insertions(self, project: str, units: list[Unit], wanted: int) -> None:
        pattern = re.compile(r"\[(?:Backward|Forward)?Differentiable\]\s*(?:\[.*\]\s*)*[\w<>, .]+ (\w+)(?:<.*>)?\(")
        places = [(unit, found) for unit in units if unit.is_library for found in pattern.finditer(read(unit.file))]
        for unit, found in self.random.sample(places, min(wanted, len(places))):
            generates, clean = bool(self.slangc_before(unit, True)), self.problems(unit)
            position = position_of(found.string, found.start(1))
            with self.serving(project, unit, unit.file) as client:
                for action in self.actions(client, unit.file, position, "refactor"):
                    if "command" not in action:
                        continue
                    place = f"{unit.file}:{position['line'] + 1} {found[1]} {action['command']['arguments'][0]['view']}"
                    try:
                        change = client.request("workspace/executeCommand", action["command"])
                    except ResponseError as error:
                        self.report("insertion", "refused" if error.code == -32803 else "WRONG", place, error)
                        continue
                    with replaced(edited(change)):
                        wrong = list(self.problems(unit) - clean) or (
                            not self.slangc(unit, generates) and "slangc refuses it"
                        )
                        if wrong and self.args.keep:
                            shutil.copy(unit.file, self.args.keep / f"{len(list(self.args.keep.iterdir()))}.slang")
                    self.report("insertion", "WRONG" if wrong else "right", place, wrong or "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, about in (
        ("server", None),
        ("slangc", None),
        ("lists", "the folder of cases.jsonl and builds.jsonl"),
        ("projects", "the folder of the projects, which stays as it is"),
    ):
        parser.add_argument(name, type=lambda path: Path(path).absolute(), help=about)
    for flag, default in (("renames", 30), ("fixes", 1), ("insertions", 10)):
        parser.add_argument(
            f"--{flag}", type=int, default=default, help="how many a project; of fixes, for each mistake"
        )
    parser.add_argument("--readers", type=int, default=6, help="how many more programs judge a rename")
    parser.add_argument(
        "--slangc-share", type=float, default=1, help="the share of renames that slangc judges; we take the rest"
    )
    parser.add_argument("--match", default="", help="a pattern for the projects to take")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="also list the mistakes that get no fix")
    parser.add_argument("--keep", type=Path, help="a folder for the files with a wrong insertion")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve() / "projects"
        shutil.copytree(args.projects, root, symlinks=True)
        bench = Bench(args, root)
        for project, units in sorted(read_units(args.lists, root).items()):
            if re.search(args.match, project):
                bench.renames(project, units, args.renames)
                bench.fixes(project, units, args.fixes)
                bench.insertions(project, units, args.insertions)
                print(f"after {project}: {dict(counts)}", file=sys.stderr, flush=True)
    for outcome, count in sorted(counts.items()):
        print(f"{outcome}: {count}")
    return int(any("WRONG" in outcome for outcome in counts))


if __name__ == "__main__":
    sys.exit(main())
