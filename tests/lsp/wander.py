#!/usr/bin/env python3
"""Changes a small workspace at random, and after each few changes holds a server's diagnostics to a new server's.

wander.py build/slanglens [--seeds FIRST COUNT] [--rounds N]
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
from client import CAPABILITIES, Client  # noqa: E402

NAMES = "abcde"
FOLDERS = ("", "kit", "spare")


class Wanderer:
    """An editor that tells its server of each change on disk, or of none."""

    def __init__(self, executable: Path, folder: Path, seed: int, reports: bool) -> None:
        self.executable, self.folder, self.root = executable, folder, folder / "work"
        self.random, self.reports = random.Random(seed), reports
        self.steps: list[str] = []
        for _ in range(7):
            self.put(self.any_path(), self.any_text())
        self.client = self.start({})

    def start(self, texts: dict[str, str]) -> Client:
        client = Client([self.executable], {"XDG_CACHE_HOME": str(self.folder / "cache")})
        client.initialize(self.root, capabilities=CAPABILITIES | {"workspace": {}})
        for uri, text in texts.items():
            client.open(uri, text)
        return client

    def any_path(self) -> Path:
        ending = self.random.choice((".slang", ".slang", ".slang", ".slangh"))
        return self.root / self.random.choice(FOLDERS) / (self.random.choice(NAMES) + ending)

    def any_text(self) -> str:
        lines = (
            "import {};",
            "import {};",
            "import kit.{};",
            "__exported import {};",
            '#include "{}.slangh"',
            '#include "{}.slang"',
            "__include {};",
        )
        heads = ("", "", "", "", "#pragma once", "module {};", "implementing {};")
        ends = (
            "public int {}_value() {{ return 1; }}",
            "public float2 {}_value() {{ return 1; }}",
            "int user() {{ return {}_value(); }}",
            "int user() {{ return {}_value(); }}",
            "#define {}_MACRO 1",
            "static const int size = {}_MACRO;",
        )
        pick = self.random
        chosen = [pick.choice(heads), *pick.sample(lines, pick.randrange(3)), *pick.sample(ends, pick.randrange(3))]
        return "".join(line.format(pick.choice(NAMES)) + "\n" for line in chosen)

    def put(self, path: Path, text: str) -> None:
        self.steps.append(f"write {path.relative_to(self.folder)}: {text!r}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_text(text)

    def change_disk(self, files: list[Path]) -> list[Path]:
        old, new = self.random.choice(files), self.any_path()
        kind = self.random.choice(("write", "write", "rewrite", "remove", "move", "link", "folder", "settings"))
        new.parent.mkdir(exist_ok=True)
        if kind in ("write", "rewrite"):
            self.put(old if kind == "rewrite" else new, self.any_text())
        elif kind == "remove":
            old.unlink()
        elif kind == "move":
            old.replace(new)
        elif kind == "link":
            target = self.folder / "outside" / f"{len(self.steps)}" / new.name
            self.put(target, self.any_text())
            new.unlink(missing_ok=True)
            new.symlink_to(target)
        elif kind == "folder":
            old, new = (self.root / name for name in self.random.sample(FOLDERS[1:], 2))
            shutil.rmtree(new, ignore_errors=True)
            old.mkdir(exist_ok=True)
            old.rename(new)
        else:
            new = new.with_name("slangdconfig.json")
            settings = {
                "slang.additionalSearchPaths": self.random.sample(FOLDERS[1:], self.random.randrange(3)),
                "slang.predefinedMacros": [f"{self.random.choice(NAMES)}_MACRO=2"],
            }
            self.put(new, json.dumps(settings))
        self.steps.append(f"{kind} {old.relative_to(self.root)} {new.relative_to(self.root)}")
        return [old, new]

    def step(self) -> None:
        client = self.client
        files = sorted(path for path in self.root.rglob("*.slang*")) or [self.any_path()]
        if not files[0].exists():
            self.put(files[0], "")
        kind = self.random.choice(("disk", "disk", "disk", "open", "edit", "edit", "close"))
        if kind == "open" and (path := self.random.choice(files)).as_uri() not in client.texts:
            self.steps.append(f"open {path.relative_to(self.root)}")
            client.open(path.as_uri(), path.read_text())
        elif kind in ("edit", "close") and client.texts:
            uri, text = self.random.choice(sorted(client.texts)), self.any_text()
            self.steps.append(f"{kind} {uri.removeprefix(self.root.as_uri())} {text!r}")
            client.close(uri) if kind == "close" else client.edit(uri, 0, len(client.texts[uri]), text)
        else:
            changes = [{"uri": path.as_uri(), "type": 2 if path.exists() else 3} for path in self.change_disk(files)]
            if self.reports:
                client.notify("workspace/didChangeWatchedFiles", {"changes": changes})
            else:
                # The server learns where an open file's link leads from the editor's next word about it.
                for uri in list(client.texts):
                    client.edit(uri, 0, 0, "")

    def shown(self, reports: dict[str, list[dict]]) -> dict[str, list[tuple]]:
        return {
            uri.removeprefix(self.folder.as_uri()): sorted(
                (each["range"]["start"]["line"], each["code"], each["message"]) for each in found
            )
            for uri, found in reports.items()
            if found and not uri.endswith(".json")
        }

    def expected(self) -> dict[str, list[tuple]]:
        fresh = self.start(self.client.texts)
        try:
            items = fresh.request("workspace/diagnostic", {"previousResultIds": []})["items"]
            reports = {item["uri"]: item["items"] for item in items}
            for uri in fresh.texts:
                reports[uri] = fresh.request("textDocument/diagnostic", {"textDocument": {"uri": uri}})["items"]
            return self.shown(reports)
        finally:
            fresh.stop()

    def differences(self, patience: float) -> str:
        """What still differs from a new server's diagnostics after that many seconds."""
        wanted = self.expected()
        # What else a cycle of imports causes depends on the file from which it was entered.
        if any(code == "E38200" for found in wanted.values() for _, code, _ in found):
            return ""

        def current() -> dict[str, list[tuple]]:
            return self.shown({uri: report["diagnostics"] for uri, report in self.client.published.items()})

        self.client.timeout = patience
        try:
            self.client.wait(lambda: current() == wanted)
        except TimeoutError:
            now = current()
            return "".join(
                f"{uri}\n  shows    {now.get(uri)}\n  expected {wanted.get(uri)}\n"
                for uri in sorted(now.keys() | wanted.keys())
                if now.get(uri) != wanted.get(uri)
            )
        return ""


def wander(executable: Path, seed: int, rounds: int, patience: float) -> str:
    """The steps and the differences, at the first round that leaves any."""
    with tempfile.TemporaryDirectory() as folder:
        wanderer = Wanderer(executable, Path(folder).resolve(), seed, reports=seed % 2 == 0)
        try:
            for _ in range(rounds):
                if found := wanderer.differences(patience):
                    return "\n".join([f"seed {seed}", *wanderer.steps, found])
                wanderer.steps.append("--")
                for _ in range(wanderer.random.randint(1, 3)):
                    wanderer.step()
        finally:
            wanderer.client.stop()
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("executable", type=lambda path: Path(path).resolve())
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 20), metavar=("FIRST", "COUNT"))
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--patience", type=float, default=20, help="seconds in which the server must catch up")
    args = parser.parse_args()
    seeds = range(args.seeds[0], sum(args.seeds))
    with ThreadPoolExecutor(20) as pool:
        walks = pool.map(lambda seed: wander(args.executable, seed, args.rounds, args.patience), seeds)
        found = [text for text in walks if text]
    print(*found, f"{len(found)} of {len(seeds)} walks left stale diagnostics.", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
