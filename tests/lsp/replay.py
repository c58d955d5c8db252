#!/usr/bin/env python3
"""Types and deletes files token by token, with every kind of request at the cursor.

It fails on a crash, a hang or an internal error, and when the diagnostics after the edits differ from those of a
fresh start. Give it a sanitized build to find more.
"""
import argparse
import random
import re
import sys
from pathlib import Path

from client import CAPABILITIES, Client, ResponseError

AT_CURSOR = ["hover", "completion", "signatureHelp", "definition", "declaration", "typeDefinition", "implementation",
             "references", "documentHighlight", "prepareRename", "rename", "prepareCallHierarchy", "prepareTypeHierarchy",
             "codeAction", "inlayHint", "semanticTokens/range", "rangeFormatting"]
OF_FILE = ["semanticTokens/full", "documentSymbol", "foldingRange", "documentLink", "codeLens", "formatting"]
METHODS = [f"textDocument/{name}" for name in AT_CURSOR + OF_FILE + ["onTypeFormatting", "selectionRange"]]
REFUSED = -32803


class Replay:
    def __init__(self, executable, seed, env=None):
        self.command, self.env, self.random = [executable], env, random.Random(seed)
        self.requests = 0
        self.faults = []

    def start(self, path, text):
        client = Client(self.command, self.env)
        tags = {"publishDiagnostics": {"tagSupport": {"valueSet": [1]}}}
        client.initialize(None, capabilities=CAPABILITIES | {"textDocument": tags})
        client.open(path.as_uri(), text)
        return client

    def ask(self, client, uri, cursor, count):
        position = client.at(uri, cursor)["position"]
        params = {"textDocument": {"uri": uri}, "position": position, "positions": [position], "newName": "renamed",
                  "range": {"start": {"line": position["line"], "character": 0}, "end": position}, "ch": ";",
                  "view": self.random.choice(["ir", "hlsl", "bwd"])}
        methods = self.random.sample(METHODS + ["slanglens/views", "slanglens/emit"], count)
        for method, request in [(method, client.start(method, params)) for method in methods]:
            self.requests += 1
            try:
                client.response(request)
            except ResponseError as error:
                if error.code != REFUSED:
                    self.note(client, uri, cursor, f"{method}: {error}")

    def note(self, client, uri, cursor, what):
        text = client.texts[uri]
        self.faults.append({"what": what, "uri": uri, "text": text, "cursor": cursor})

    def run(self, path, stretches, length, requests):
        """Deletes each stretch of tokens from its end and types it again, in the middle of the file or as its end."""
        text = path.read_text(errors="replace")
        tokens = re.findall(r"\s*(?:\w+|\S)|\s+", text)
        uri, cursor = path.as_uri(), 0
        client = self.start(path, text)
        try:
            for _ in range(stretches if tokens else 0):
                first = self.random.randrange(len(tokens))
                stretch = tokens[first:first + length]
                cursor = len("".join(tokens[:first + length]))
                tail = text[cursor:] if self.random.random() < 0.3 else ""
                client.edit(uri, cursor, cursor + len(tail), "")
                steps = [(len(token), "") for token in reversed(stretch)] + [(0, token) for token in stretch]
                compared = self.random.randrange(len(steps))
                for step, (deleted, typed) in enumerate(steps):
                    client.edit(uri, cursor - deleted, cursor, typed)
                    cursor += len(typed) - deleted
                    self.ask(client, uri, cursor, requests)
                    for fault in (d for d in client.diagnostics(uri) if d["code"] == "L9003"):
                        self.note(client, uri, cursor, fault["message"])
                    if step == compared:
                        self.compare(client, path, cursor)
                client.edit(uri, cursor, cursor, tail)
            self.compare(client, path, cursor)
        except (TimeoutError, ConnectionError, BrokenPipeError) as error:
            self.note(client, uri, cursor, repr(error)[:200])
        client.stop()

    def compare(self, client, path, cursor):
        uri = path.as_uri()
        fresh = self.start(path, client.texts[uri])
        # The notes on imports come later, in a pause.
        wanted, found = ([d for d in side.diagnostics(uri) if d["code"] != "E39999"] for side in (fresh, client))
        fresh.stop()
        if found != wanted:
            odd = [d["message"] for d in found + wanted if (d in found) != (d in wanted)]
            self.note(client, uri, cursor, f"the diagnostics differ from a fresh start's: {odd[:3]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executable", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--files", type=int, default=20)
    parser.add_argument("--stretches", type=int, default=2, help="in each file")
    parser.add_argument("--length", type=int, default=12, help="of a stretch, in tokens")
    parser.add_argument("--requests", type=int, default=6, help="after each edit")
    parser.add_argument("--save", type=Path, help="a folder for the text behind each fault")
    args = parser.parse_args()
    replay = Replay(args.executable, args.seed)
    paths = sorted(path.resolve() for folder in args.folders for path in folder.rglob("*.slang"))
    for path in replay.random.sample(paths, min(args.files, len(paths))):
        replay.run(path, args.stretches, args.length, args.requests)
    for index, fault in enumerate({(f["uri"], f["what"]): f for f in replay.faults}.values()):
        before = fault["text"][:fault["cursor"]]
        print(f"{index}: {fault['uri']} at byte {len(before.encode())}, after {before[-40:]!r}: {fault['what']}")
        if args.save:
            args.save.mkdir(exist_ok=True)
            (args.save / f"{index}.slang").write_text(fault["text"])
    print(f"{replay.requests} requests, {len(replay.faults)} faults")
    return bool(replay.faults)


if __name__ == "__main__":
    sys.exit(main())
