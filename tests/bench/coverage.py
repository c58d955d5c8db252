#!/usr/bin/env python3
"""Measures how often the editor features work on real code, and lists where they do not.

In each file that slangc accepts, it asks for hover and definition at sampled identifiers, completes members whose
names it has deleted, and renames. It formats every Slang file under the root, in several styles.
"""
import argparse
import bisect
import collections
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlparse

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lsp"))
from client import CAPABILITIES, Client, ResponseError, apply_edits, offset_of  # noqa: E402

SYNTAX = Path(__file__).resolve().parents[2] / "core/syntax"
WORD_TABLES = (SYNTAX / "keywords.def", SYNTAX.parent / "base" / "modifiers.def")
KEYWORDS = set(re.findall(r'"(\w+)"', "".join(table.read_text() for table in WORD_TABLES)))
KEYWORDS |= {"get", "set", "ref", "register", "packoffset"}
# Comments, strings, directives, assembly, numbers and semantics hold words that name no declaration.
NAMES = re.compile(r'//.*|/\*[\s\S]*?\*/|R"(?P<raw>\w*)\([\s\S]*?\)(?P=raw)"|"(?:\\.|[^"\n])*"|\'(?:\\.[^\'\n]*|.)\'|'
                   r'^[ \t]*#(?:.*\\\r?\n)*.*|spirv_asm\s*\{[^}]*\}|\d[\w.]*|\bmodule\s+\w+|'
                   r'(?<!:):\s*(?:(?:register|packoffset)\s*\([^)]*\)|(?i:SV_)\w+|[A-Z_]{4,}\d*(?=\s*[;,){]))|'
                   r'(?P<name>[A-Za-z_]\w*)', re.M)
SWIZZLE = re.compile(r"[xyzw]{1,4}|[rgba]{1,4}|(_m?\d+)+")
# It shares nothing with the formatter's lexer. A directive is one token, so it must keep its line.
TOKENS = re.compile(r'^[ \t]*#(?:.*\\\r?\n)*.*|//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\n])*"|\.?\d(?:[eEpP][-+]|[\w.])*|\w+|'
                    r'<<=|>>=|\.\.\.|[-+*/%&|^<>=!]=|\+\+|--|&&|\|\||<<|>>|->|=>|::|##|\S', re.M)
STYLES = ["", "BasedOnStyle: LLVM", "BasedOnStyle: Microsoft\nUseTab: Always\nAlignConsecutiveAssignments: true",
          "BasedOnStyle: Chromium\nColumnLimit: 100\nAlignAfterOpenBracket: BlockIndent\nBinPackArguments: false"]
FILES_PER_SERVER = 40

asked: collections.Counter[str] = collections.Counter()
answered: collections.Counter[str] = collections.Counter()


def count(measure: str, is_answered: object, failure: str) -> None:
    asked[measure] += 1
    answered[measure] += bool(is_answered)
    if not is_answered:
        print(measure, failure, flush=True)


def read(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace")


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


class Survey:
    """One open file."""

    def __init__(self, client: Client, root: Path, file: str, seed: int) -> None:
        self.client, self.file, self.random = client, file, random.Random(f"{seed} {file}")
        self.uri, self.text = (root / file).as_uri(), read(root / file)
        self.lines = self.text.split("\n")
        self.starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        client.open(self.uri, self.text)
        skipped = [range(*(offset_of(self.text, d["range"][end]) for end in ("start", "end")))
                   for d in self.diagnostics([self.uri])[0] if d["code"] == "L9010"]
        self.words = [word for word in NAMES.finditer(self.text) if word["name"] and word[0] not in KEYWORDS
                      and not any(word.start() in span for span in skipped)]

    def diagnostics(self, uris: list[str]) -> list[list[dict]]:
        requests = [self.client.start("textDocument/diagnostic", {"textDocument": {"uri": uri}}) for uri in uris]
        return [self.client.response(request)["items"] for request in requests]

    def sample(self, items: list, size: int) -> list:
        return self.random.sample(items, min(size, len(items)))

    def position(self, offset: int) -> dict:
        line = bisect.bisect(self.starts, offset) - 1
        return {"line": line, "character": len(self.text[self.starts[line]:offset].encode("utf-16-le")) // 2}

    def start(self, method: str, word: re.Match, **more: str) -> int:
        place = {"textDocument": {"uri": self.uri}, "position": self.position(word.start())}
        return self.client.start(f"textDocument/{method}", place | more)

    def count(self, measure: str, is_answered: object, word: re.Match, detail: str = "") -> None:
        line = self.position(word.start())["line"]
        count(measure, is_answered, f"{self.file}:{line + 1}: {word[0]} in: {self.lines[line].strip()[:90]} {detail}")

    def is_member(self, word: re.Match) -> bool:
        return self.text[word.start() - 1] == "."

    def look_up(self, size: int) -> None:
        """A swizzle has no definition."""
        requests = [(method, word, self.start(method, word)) for word in self.sample(self.words, size)
                    for method in ("hover", "definition")
                    if method == "hover" or not (self.is_member(word) and SWIZZLE.fullmatch(word[0]))]
        for method, word, request in requests:
            self.count(method, self.client.response(request), word)

    def complete(self, size: int) -> None:
        """Of the hundreds of swizzles that a vector has, a list can offer only a few, so those are counted apart."""
        requests = []
        for word in self.sample([word for word in self.words if self.is_member(word)], size):
            start = self.position(word.start())
            self.client.change(self.uri, [{"range": {"start": start, "end": self.position(word.end())}, "text": ""}])
            requests.append((word, self.start("completion", word)))
            self.client.change(self.uri, [{"range": {"start": start, "end": start}, "text": word[0]}])
        for word, request in requests:
            labels = [item["label"] for item in self.client.response(request)["items"]]
            self.count("swizzle completion" if SWIZZLE.fullmatch(word[0]) else "member completion", word[0] in labels, word)

    def rename(self, word: re.Match, others: dict[str, str]) -> None:
        """It counts if the edited files, and some others that have the old name, check as they did."""
        try:
            if not self.client.response(self.start("prepareRename", word)):
                return
        except ResponseError:
            return
        try:
            changes = self.client.response(self.start("rename", word, newName="freshlyNamed"))["changes"]
        except ResponseError as error:
            self.count("rename", False, word, f"refused: {error}")
            return
        has_word = re.compile(rf"\b{word[0]}\b").search
        uris = [*changes, *self.sample([uri for uri, text in others.items() if word[0] in text and has_word(text)], 3)]

        def codes() -> list[list[str]]:
            return [sorted(d["code"] for d in found if d["severity"] <= 2) for found in self.diagnostics(uris)]

        before = codes()
        for uri, edits in changes.items():
            self.client.open(uri, apply_edits(read(path_of(uri)), edits))
        self.count("rename", codes() == before, word, "checks differently")
        for uri in changes:
            self.client.close(uri)
        self.client.open(self.uri, self.text)


def survey_group(args: argparse.Namespace, cases: list[dict]) -> None:
    """The cases share their settings."""
    workspace = args.root / cases[0]["area"] if args.workspaces else None
    others = {path.as_uri(): read(path) for path in sorted(workspace.rglob("*.slang"))} if workspace else {}
    client = Client([args.server], timeout=300)
    client.initialize(
        workspace,
        capabilities=CAPABILITIES | {"textDocument": {"diagnostic": {}, "publishDiagnostics": {"tagSupport": {"valueSet": [1]}}}},
        initializationOptions={
            "slang.predefinedMacros": cases[0].get("defines", []), "slanglens.workspaceDiagnostics": False,
            "slang.additionalSearchPaths": [str(args.root / path) for path in cases[0].get("search_paths", [])]})
    for index, case in enumerate(cases):
        try:
            survey = Survey(client, args.root, case["file"], args.seed)
            survey.look_up(args.names)
            survey.complete(args.members)
            for word in survey.sample(survey.words, args.renames):
                survey.rename(word, others)
            client.close(survey.uri)
            count("file without a fault", True, "")
        except (ResponseError, ConnectionError, TimeoutError) as error:
            count("file without a fault", False, f"{case['file']}: {error}")
            if cases[index + 1:]:
                survey_group(args, cases[index + 1:])
            break
    client.stop()


def survey_formatting(server: Path, paths: list[Path]) -> None:
    def tokens(content: bytes) -> list[str]:
        found = TOKENS.findall(content.decode("latin-1"))
        return [" ".join(token.split()) if token.lstrip().startswith(("/", "#")) else token for token in found]

    originals = [path.read_bytes() for path in paths]
    wanted = [tokens(content) for content in originals]
    for style in STYLES:
        with tempfile.TemporaryDirectory() as folder:
            copies = [Path(folder, f"{index}.slang") for index in range(len(paths))]
            for copy, content in zip(copies, originals):
                copy.write_bytes(content)
            Path(folder, ".clang-format").write_text(style)
            first, second = (subprocess.run([server, "format", *flags, "."], cwd=folder, capture_output=True, text=True,
                                            errors="replace", check=False) for flags in ([], ["--check"]))
            refused, changed = (set(re.findall(r"\d+\.slang", text)) for text in (first.stderr, second.stdout))
            for path, copy, before in zip(paths, copies, wanted):
                count("format accepts", first.returncode in (0, 1) and copy.name not in refused, f"{path} in {style!r}")
                count("format keeps tokens", tokens(copy.read_bytes()) == before, f"{path} in {style!r}")
                count("format is idempotent", copy.name not in changed, f"{path} in {style!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", type=lambda path: Path(path).resolve())
    parser.add_argument("cases", type=Path, help="JSON lines with file, area, kind, defines and search_paths")
    parser.add_argument("root", type=lambda path: Path(path).resolve(), help="where the cases' files are")
    parser.add_argument("--workspaces", action="store_true", help="open each area's folder as a workspace")
    parser.add_argument("--only", choices=["requests", "formatting"])
    parser.add_argument("--match", default="", help="a pattern for the files to take")
    parser.add_argument("--seed", type=int, default=1)
    for flag, default in (("names", 40), ("members", 8), ("renames", 1)):
        parser.add_argument(f"--{flag}", type=int, default=default, help="how many to sample in each file")
    args = parser.parse_args()

    groups = collections.defaultdict(list)
    for case in map(json.loads, args.cases.read_text().splitlines()):
        if case["kind"] == "accept" and args.only != "formatting" and re.search(args.match, case["file"]):
            groups[str([case.get(key) for key in ("area", "defines", "search_paths")])].append(case)
    for cases in groups.values():
        for first in range(0, len(cases), FILES_PER_SERVER):
            survey_group(args, cases[first:first + FILES_PER_SERVER])
    if args.only != "requests":
        survey_formatting(args.server, [path for path in sorted(args.root.rglob("*.slang*"))
                                        if path.suffix in (".slang", ".slangh") and re.search(args.match, str(path))])
    for measure, total in asked.items():
        print(f"{measure}: {answered[measure]} / {total} = {100 * answered[measure] / total:.2f}%")


if __name__ == "__main__":
    main()
