#!/usr/bin/env python3
"""Measures how often a language server answers on real code, and lists where it does not.

At sampled identifiers it asks for hover and definition, completes a member whose name was deleted, and renames.
A rename that the server agrees to prepare counts if the file checks the same after it.
"""
import argparse
import collections
import json
import random
import re
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lsp"))
from client import CAPABILITIES, Client, ResponseError, apply_edits, offset_of  # noqa: E402

SYNTAX = Path(__file__).resolve().parents[2] / "core/syntax"
KEYWORDS = set(re.findall(r'"(\w+)"', (SYNTAX / "keywords.def").read_text() + (SYNTAX / "modifiers.def").read_text()))
KEYWORDS |= {"get", "set", "ref", "register", "packoffset"}
# Comments, strings, directives, assembly, numbers and semantics hold words that name no declaration.
TOKENS = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\n])*"|^\s*#(?:.*\\\r?\n)*.*|spirv_asm\s*\{[^}]*\}|\d[\w.]*|'
                    r'\bmodule\s+\w+|:\s*(?:register\s*\([^)]*\)|(?:SV_\w+|[A-Z_]{4,}\d*)(?=\s*[;,){]))|([A-Za-z_]\w*)', re.M)
SWIZZLE = re.compile(r"[xyzw]{1,4}|[rgba]{1,4}|(_m?\d+)+")


class Survey:
    def __init__(self, args):
        self.args, self.random = args, random.Random(args.seed)
        self.asked, self.answered = collections.Counter(), collections.Counter()

    def count(self, measure, is_answered, word, detail=""):
        self.asked[measure] += 1
        self.answered[measure] += bool(is_answered)
        if not is_answered:
            line = word.string.count("\n", 0, word.start())
            print(f"{measure} {self.file}:{line + 1}: {word[1]} in: {word.string.splitlines()[line].strip()[:90]} {detail}")

    def sample(self, words, count):
        return self.random.sample(words, min(count, len(words)))

    def ask(self, method, offset, **more):
        return self.client.request(f"textDocument/{method}", self.client.at(self.uri, offset) | more)

    def codes(self):
        return sorted(d["code"] for d in self.client.diagnostics(self.uri))

    def run(self, case):
        root = self.args.root.resolve()
        self.file, self.uri = case["file"], (root / case["file"]).as_uri()
        self.client = Client([self.args.server], timeout=300)
        self.client.initialize(
            None, capabilities=CAPABILITIES | {"textDocument": {"publishDiagnostics": {"tagSupport": {"valueSet": [1]}}}},
            initializationOptions={"slang.predefinedMacros": case.get("defines", []),
                                   "slang.additionalSearchPaths": [str(root / path) for path in case.get("search_paths", [])]})
        text = (root / case["file"]).read_text("utf-8-sig", "replace")
        self.client.open(self.uri, text)
        skipped = [[offset_of(text, d["range"][end]) for end in ("start", "end")]
                   for d in self.client.diagnostics(self.uri) if d["code"] == "L9010"]
        words = [word for word in TOKENS.finditer(text) if word[1] and word[1] not in KEYWORDS
                 and not any(begin <= word.start() < end for begin, end in skipped)]
        members = [word for word in words if text[word.start() - 1] == "." and not SWIZZLE.fullmatch(word[1])]
        for word in self.sample(words, self.args.names):
            self.count("hover", self.ask("hover", word.start()), word)
            if text[word.start() - 1] != "." or not SWIZZLE.fullmatch(word[1]):
                self.count("definition", self.ask("definition", word.start()), word)
        for word in self.sample(members, self.args.members):
            self.client.edit(self.uri, word.start(), word.end(), "")
            self.count("completion", word[1] in [item["label"] for item in self.ask("completion", word.start())["items"]], word)
            self.client.edit(self.uri, word.start(), word.start(), word[1])
        for word in self.sample(words, self.args.renames):
            self.rename(word, text)
        self.client.stop()

    def rename(self, word, text):
        try:
            if not self.ask("prepareRename", word.start()):
                return
        except ResponseError:
            return
        try:
            changes = self.ask("rename", word.start(), newName="freshlyNamed")["changes"]
        except ResponseError as error:
            self.count("rename", False, word, str(error))
            return
        before = self.codes()
        others = [uri for uri in changes if uri != self.uri]
        for uri in others:
            self.client.open(uri, apply_edits(Path(unquote(urlparse(uri).path)).read_text("utf-8-sig", "replace"), changes[uri]))
        self.client.edit(self.uri, 0, len(text), apply_edits(text, changes[self.uri]))
        self.count("rename", self.codes() == before, word)
        for uri in others:
            self.client.close(uri)
        self.client.edit(self.uri, 0, len(self.client.texts[self.uri]), text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", type=Path)
    parser.add_argument("cases", type=Path, help="JSON lines with file, kind, defines and search_paths")
    parser.add_argument("root", type=Path, help="where the cases' files are")
    parser.add_argument("--seed", type=int, default=1)
    for flag, default in (("files", 40), ("names", 100), ("members", 15), ("renames", 4)):
        parser.add_argument(f"--{flag}", type=int, default=default, help="how many to sample")
    survey = Survey(parser.parse_args())
    cases = [case for case in map(json.loads, survey.args.cases.read_text().splitlines()) if case["kind"] == "accept"]
    for case in survey.sample(cases, survey.args.files):
        try:
            survey.run(case)
        except (ResponseError, ConnectionError) as error:
            print(f"fault {case['file']}: {error}")
            survey.client.stop()
    for measure, asked in survey.asked.items():
        print(f"{measure}: {survey.answered[measure]} / {asked} = {100 * survey.answered[measure] / asked:.1f}%")


if __name__ == "__main__":
    main()
