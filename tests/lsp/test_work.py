"""Work grows with the input, and no faster. Valgrind counts the instructions, so a busy machine changes nothing."""

import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from client import Client
from fixture import EXECUTABLE, MAIN, Fixture

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "bench"))
import shapes  # noqa: E402

IS_SANITIZED = re.search(rb"__(asan|tsan)_init", EXECUTABLE.read_bytes()) is not None


@unittest.skipIf(shutil.which("valgrind") is None or IS_SANITIZED, "it needs Valgrind, and a build with no sanitizer")
class Growth(Fixture):
    def counted(self, *arguments):
        self.counts = self.folder / "counts"
        tool = ["valgrind", "-q", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={self.counts}"]
        # Most of the time goes into translating code that runs once, and into its symbols.
        tool += ["--vex-guest-chase=no", "--read-inline-info=no", "--demangle=no"]
        return [*tool, f"--log-file={self.folder / 'log'}", EXECUTABLE, *arguments]

    def assert_linear(self, generate, size, run):
        work = []
        for times in (1, 10):
            self.write(generate(times * size))
            run()
            work.append(int(re.search(r"^summary: (\d+)", self.counts.read_text(), re.M)[1]))
        self.assertLess(work[1] / work[0], 12, work)

    def command(self, *arguments):
        env = {key: value for key, value in self.env.items() if key != "SLANGLENS_VERIFY"}
        return lambda: subprocess.run(self.counted(*arguments), cwd=self.root, env=env, capture_output=True, check=True)

    def requests(self, ask):
        def run():
            self.client = Client(self.counted(), self.env, timeout=300)
            self.addCleanup(self.client.stop)
            self.client.initialize(self.root)
            self.open(MAIN)
            ask()
            self.client.request("shutdown")
            self.client.notify("exit")
            self.client.process.wait()

        return run

    def test_locals_of_one_name_in_the_backward_view(self):
        self.assert_linear(shapes.assignments, 50, self.command("--emit", "bwd", MAIN, "--function", "loss"))

    def test_locals_of_one_name_in_disassembly(self):
        self.assert_linear(shapes.assignments, 30, self.command("--emit", "spirv-asm", MAIN))

    def test_files_that_might_each_be_a_header(self):
        self.assert_linear(shapes.importers, 100, self.command("check", "."))

    def test_headers_of_one_module_for_a_target(self):
        self.assert_linear(shapes.headers, 4, self.command("check", ".", "--target", "hlsl"))

    def test_a_chain_of_imports_for_a_target(self):
        self.assert_linear(shapes.import_depth, 30, self.command("--emit", "hlsl", MAIN))

    def test_blanket_extensions(self):
        self.assert_linear(shapes.extensions, 10, self.command("check", MAIN))

    def test_positions_on_a_long_line(self):
        def ask():
            place = self.client.at(self.uri(), self.text().index("float3(0."))
            self.assertGreater(len(self.client.request("textDocument/documentHighlight", place)), 100)

        self.assert_linear(shapes.long_line, 150, self.requests(ask))


class LongLines(Fixture):
    def test_columns_far_along_a_line_of_wide_characters(self):
        self.serve("int n;" + "".join(f" /* {'é漢😀' * (index % 7)} */ int use{index} = n;" for index in range(300)))
        found = self.client.request("textDocument/documentHighlight", self.client.at(self.uri(), 4))
        self.assertEqual([self.covered(each["range"]) for each in found], ["n"] * 301)
        self.assertEqual(len({each["range"]["start"]["character"] for each in found}), 301)
