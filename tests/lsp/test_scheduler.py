"""Edits, requests, cancellations and changes on disk in a random order, with no waiting. Run it under ThreadSanitizer.

SLANGLENS_ROUNDS=N makes it N times as long.
"""
import json
import os
import random
import time
from pathlib import Path

from client import ResponseError
from fixture import MAIN, Fixture

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
AT_CURSOR = ["hover", "completion", "signatureHelp", "definition", "implementation", "references", "documentHighlight",
             "rename", "codeAction", "inlayHint", "semanticTokens/full", "documentSymbol", "codeLens", "formatting"]
METHODS = [f"textDocument/{name}" for name in AT_CURSOR] + ["slanglens/views", "slanglens/emit", "workspace/symbol"]
# Cancelled, overtaken by an edit, and refused with a reason.
ORDINARY_ERRORS = (-32800, -32801, -32803)


class Scheduler(Fixture):
    def ask_anything(self, name):
        params = self.client.at(self.uri(name), self.random.randrange(len(self.text(name))))
        params |= {"newName": "renamed", "query": "l", "view": self.random.choice(["ir", "hlsl", "bwd", "spirv-asm"])}
        self.pending.append(self.client.start(self.random.choice(METHODS), params))

    def break_or_mend(self, name):
        text = self.text(name)
        if text != self.originals[name]:
            self.client.edit(self.uri(name), 0, len(text), self.originals[name])
        else:
            at = self.random.randrange(len(text))
            self.client.edit(self.uri(name), at, min(at + 3, len(text)), self.random.choice(["", " ", "x"]))

    def cancel(self, _name):
        self.client.notify("$/cancelRequest", {"id": self.client.last_id - self.random.randrange(3)})

    def close(self, name):
        self.client.close(self.uri(name))

    def change_settings(self, _name):
        self.client.settings = {"slang": {"predefinedMacros": [f"N={self.random.random()}"]}}
        self.client.notify("workspace/didChangeConfiguration", {"settings": None})

    def change_disk(self, _name):
        name = self.random.choice(["extra.slang", "slangdconfig.json"])
        if (self.root / name).exists():
            (self.root / name).unlink()
        else:
            self.write({name: "float extra;" if name == "extra.slang" else json.dumps({"slanglens.targets": ["glsl"]})})
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": self.uri(name), "type": 2}]})

    def collect_answers(self):
        for request in self.pending:
            try:
                self.client.response(request)
            except ResponseError as error:
                self.assertIn(error.code, ORDINARY_ERRORS, error)
        self.pending = []

    def test_every_request_is_answered_once_and_the_diagnostics_settle(self):
        self.random, self.pending = random.Random(1), []
        self.originals = {path.name: path.read_text() for path in sorted(EXAMPLES.glob("*.slang"))}
        self.originals[MAIN] = "import extra;\nimport material;\nfloat f() { return extra + nothing; }\n"
        # So many closed files that a second thread checks some.
        self.serve(self.originals | {f"many/{n}.slang": "" for n in range(520)})
        self.client.timeout = 600
        actions = {self.ask_anything: 20, self.break_or_mend: 8, self.cancel: 3, self.close: 1, self.change_settings: 0.5,
                   self.change_disk: 1}
        for _ in range(4 * int(os.environ.get("SLANGLENS_ROUNDS", 1))):
            for action in self.random.choices(list(actions), list(actions.values()), k=80):
                name = self.random.choice(list(self.originals))
                if self.uri(name) not in self.client.texts:
                    self.open(name)
                action(name)
            self.collect_answers()
            # Background work starts only in a pause.
            time.sleep(self.random.choice([0, 0.6]))
        self.assertEqual(self.client.responses, {})

        texts = dict(self.client.texts)
        for name in self.originals:
            texts.setdefault(self.uri(name), self.originals[name])
        used = self.client
        self.serve({}, opened=None)
        for client in (used, self.client):
            for uri in texts.keys() - client.texts.keys():
                client.open(uri, texts[uri])

        for uri in texts:
            wanted = self.client.request("textDocument/diagnostic", {"textDocument": {"uri": uri}})["items"]
            used.diagnostics(uri, lambda found: found == wanted)

    def test_a_folder_is_checked_alike_on_any_number_of_threads(self):
        self.write({f"{i}/{path.name}": path.read_text() + "Missing m;" * (i % 2)
                    for i in range(4) for path in EXAMPLES.glob("*.slang")} | {"slangdconfig.json": "{}"})
        one, four = (self.run_command("check", "--target", "spirv", "--target", "metal", jobs, status=1).stdout
                     for jobs in ("-j1", "-j4"))
        self.assertEqual(one, four)
