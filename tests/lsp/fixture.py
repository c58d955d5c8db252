"""A workspace on disk with a server on it. In its files, `$(name)` marks a position."""
import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from client import CAPABILITIES, Client, ResponseError, apply_edits, offset_of, position_of

EXECUTABLE = Path(os.environ.get("SLANGLENS", Path(__file__).parents[2] / "build/slanglens")).resolve()
MAIN = "main.slang"


class SideBySide(unittest.TestSuite):
    """For tests that spend their time waiting for the server to poll the disk, or to pause."""

    def run(self, result, debug=False):
        with ThreadPoolExecutor(12) as pool:
            list(pool.map(lambda test: test.run(result), [test for group in self for test in group]))
        return result


def side_by_side(_loader, tests, _pattern):
    """A module takes this as its `load_tests`."""
    return SideBySide(tests)


class Fixture(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.root = self.folder / "work space"
        self.root.mkdir()
        self.env = {key: value for key, value in os.environ.items() if key not in ("VIRTUAL_ENV", "CONDA_PREFIX")}
        self.env["XDG_CACHE_HOME"] = str(self.folder / "cache")
        self.marks = {}

    def uri(self, name=MAIN):
        return (self.root / name).as_uri()

    def write(self, files):
        for name, source in ({MAIN: files} if isinstance(files, str) else files).items():
            text = ""
            for index, part in enumerate(re.split(r"\$\((\w+)\)", textwrap.dedent(source).lstrip("\n"))):
                if index % 2:
                    self.marks[part] = (name, len(text))
                else:
                    text += part
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())

    def launch(self, *flags, **options):
        self.client = Client([EXECUTABLE, *flags], self.env, **options)
        self.addCleanup(self.client.stop)
        return self.client

    def serve(self, files, opened=MAIN, settings=None, **overrides):
        self.write(files)
        self.launch().settings = settings or {}
        self.client.initialize(self.root, **overrides)
        self.addCleanup(self.assert_no_fault, self.client)
        # The server waits only briefly for its settings, and a busy machine may take longer.
        if overrides.get("capabilities", CAPABILITIES).get("workspace", {}).get("configuration"):
            self.client.wait(lambda: self.client.sent("workspace/configuration"))
        if opened:
            self.open(opened)

    def assert_no_fault(self, client):
        self.assertEqual([log for log in client.sent("window/logMessage") if "internal" in log["message"]], [])

    def text(self, name=MAIN):
        uri = self.uri(name)
        return self.client.texts[uri] if uri in self.client.texts else (self.root / name).read_bytes().decode()

    def open(self, name):
        self.client.open(self.uri(name), self.text(name))

    def replace(self, old, new, name=MAIN):
        begin = self.text(name).index(old)
        self.client.edit(self.uri(name), begin, begin + len(old), new)

    def at(self, mark):
        name, offset = self.marks[mark]
        return {"textDocument": {"uri": self.uri(name)}, "position": position_of(self.text(name), offset)}

    def ask(self, method, mark, **more):
        return self.client.request(f"textDocument/{method}", self.at(mark) | more)

    def ask_file(self, method, name=MAIN, **more):
        return self.client.request(f"textDocument/{method}", {"textDocument": {"uri": self.uri(name)}, **more})

    def hover(self, mark):
        return self.ask("hover", mark)["contents"]["value"]

    def labels(self, mark, **more):
        items = self.ask("completion", mark, **more)["items"]
        return [item["label"] for item in sorted(items, key=lambda item: item["sortText"])]

    def mark_at(self, uri, position):
        """The mark's name, or else the position."""
        wanted = {"textDocument": {"uri": uri}, "position": position}
        return next((mark for mark in self.marks if self.at(mark) == wanted), f"{Path(uri).name}:{position}")

    def marks_of(self, locations):
        return sorted(self.mark_at(place.get("uri", self.uri()), place["range"]["start"]) for place in locations)

    def covered(self, span, name=MAIN):
        text = self.text(name)
        return text[offset_of(text, span["start"]):offset_of(text, span["end"])]

    def edited(self, change, name=MAIN):
        return apply_edits(self.text(name), change["changes"].get(self.uri(name), []))

    def expect_codes(self, codes, name=MAIN):
        """Waits for exactly these diagnostics, and returns them."""
        return self.client.diagnostics(self.uri(name), lambda found: sorted(d["code"] for d in found) == sorted(codes))

    def expect_clean(self, name=MAIN):
        self.expect_codes([], name)

    def assert_cancels(self, method, params, before=lambda: None):
        """The answer may come before the server reads the cancellation, so it has many tries."""
        for _ in range(100):
            before()
            request = self.client.start(method, params)
            self.client.notify("$/cancelRequest", {"id": request})
            try:
                self.client.response(request)
            except ResponseError as error:
                return self.assertEqual(error.code, -32800)
        self.fail(f"{method} was never cancelled")

    def run_command(self, *arguments, status=0, **options):
        done = subprocess.run([EXECUTABLE, *arguments], cwd=self.root, env=self.env, capture_output=True, text=True,
                              timeout=120, check=False, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def assert_has(self, text, *parts):
        for part in parts:
            self.assertIn(part, text)
