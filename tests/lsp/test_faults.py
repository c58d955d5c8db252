"""What goes wrong around the program ends one request at most."""
import json
import os
import resource
import shutil
import signal
import stat
import subprocess
import sys

import fixture
from client import ResponseError
from fixture import Fixture

SOURCE = "float $(f)f() { return $(sin)sin(1.0); }\n"
KERNEL = 'RWStructuredBuffer<float> b; [shader("compute")] [numthreads(1, 1, 1)] void main() { b[0] = 1; }\n'
NOBODY = 65534


def frame(body, error=0):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body) + error, body)


def fill_the_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))


class Messages(Fixture):
    def test_a_wrong_length_loses_only_its_message(self):
        self.serve(SOURCE)
        for error in (-5, 3, 40, 10**12):
            self.client.send_bytes(frame(b'{"jsonrpc": "2.0", "method": "no/such"}', error))
            self.assertIn("float f()", self.hover("f"))
            with self.assertRaises(ResponseError):
                self.client.response(None)

    def test_any_parameters_get_an_answer(self):
        self.serve(SOURCE)
        place = {"line": -1, "character": 1e99}
        document = {"uri": self.uri()}
        shapes = [None, 3, [], {}, {"textDocument": document}, {"textDocument": {"uri": "file://\0/%"}, "position": place},
                  {"textDocument": document, "position": place, "positions": [place], "view": "no", "newName": "\n",
                   "range": {"start": {"line": 9, "character": 9}, "end": place}, "options": {"tabSize": 2**40}}]
        requests = ["hover", "completion", "signatureHelp", "definition", "references", "rename", "codeAction", "inlayHint",
                    "rangeFormatting", "onTypeFormatting", "selectionRange", "semanticTokens/range"]
        for params in shapes:
            for method in ["textDocument/didOpen", "textDocument/didChange", "textDocument/didSave", "$/cancelRequest",
                           "workspace/didChangeWatchedFiles", "workspace/didChangeConfiguration"]:
                self.client.notify(method, params)
            for method in [f"textDocument/{name}" for name in requests] + ["slanglens/emit", "workspace/executeCommand"]:
                try:
                    self.client.request(method, params)
                except ResponseError as error:
                    self.assertIn(error.code, (-32602, -32803), f"{method} {params}: {error}")
        self.assertIn("float f()", self.hover("f"))

    def test_messages_out_of_order(self):
        self.write(SOURCE)
        document = {"textDocument": {"uri": self.uri(), "version": 7}}
        self.launch().notify("initialized", {})
        self.client.notify("textDocument/didOpen", {"textDocument": {"uri": self.uri(), "text": "too early"}})
        self.client.initialize(self.root)
        self.client.notify("textDocument/didClose", document)
        self.client.notify("textDocument/didChange", document | {"contentChanges": [{"text": "not open"}]})
        self.client.notify("$/cancelRequest", {"id": self.client.last_id + 1})
        self.client.send(id=999, result=None)
        self.assertIn("float f()", self.hover("f"))
        self.client.open(self.uri(), "nonsense")
        self.client.open(self.uri(), "int g;")
        self.expect_clean()


class VanishingClient(Fixture):
    def test_in_the_middle_of_a_message(self):
        self.serve(SOURCE)
        self.client.send_bytes(frame(b'{"jsonrpc"', 50))
        self.client.input.close()
        self.assertEqual(self.client.process.wait(60), 1)

    def test_before_it_reads_an_answer(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "wb") as output:
            done = subprocess.run([fixture.EXECUTABLE], input=frame(b'{"id": 1, "method": "initialize", "params": {}}'),
                                  stdout=output, env=self.env, timeout=60)
        self.assertEqual(done.returncode, 1)

    def test_with_the_input_left_open(self):
        with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as editor:
            self.serve(SOURCE, processId=editor.pid)
            self.assertIn("float f()", self.hover("f"))
        self.assertEqual(self.client.process.wait(60), 1)


class Files(Fixture):
    def unprivileged(self):
        """The options for a process that permissions bind, which they do not do for root."""
        if os.geteuid() != 0:
            return {}
        self.folder.chmod(0o755)
        return {"user": NOBODY, "executable": shutil.copy(fixture.EXECUTABLE, self.folder)}

    def check(self, **options):
        return json.loads(self.run_command("check", "--format", "json", status=1, **options).stdout)

    def test_unreadable_files_are_named_and_the_rest_is_checked(self):
        self.write({"a.slang": "import b;", "b.slang": "", "c.slang": "Missing m;", "shut/d.slang": "", ".hidden/e.slang": "",
                    "slangdconfig.json": "{}"})
        for name in ("b.slang", "shut", ".hidden", "slangdconfig.json"):
            (self.root / name).chmod(0)
        options = self.unprivileged()
        found = self.check(**options)
        self.assertEqual([(d["file"], d["code"]) for d in found],
                         [("a.slang", "E00001"), ("b.slang", "L8007"), ("c.slang", "E30015"), ("shut", "L8007"),
                          ("slangdconfig.json", "L9001")])
        self.assertIn("cannot be read", found[0]["message"])
        self.assertNotIn("shut", self.run_command("check", "--exclude", "shut", status=1, **options).stdout)
        for arguments in (["check", "shut"], ["format", "--check", "."]):
            self.assertIn("cannot read 'shut'", self.run_command(*arguments, status=2, **options).stderr)

    def test_the_server_goes_on_past_unreadable_files(self):
        self.write({"main.slang": "import b;\n" + SOURCE, "b.slang": "", "shut/d.slang": "", "z.slang": "Missing m;"})
        for name in ("b.slang", "shut"):
            (self.root / name).chmod(0)
        self.launch(**self.unprivileged()).initialize(self.root)
        self.open("main.slang")
        self.assertIn("cannot be read", self.expect_codes(["E00001"])[0]["message"])
        self.expect_codes(["E30015"], "z.slang")
        self.assertEqual(self.marks_of(self.ask("references", "f")), ["f"])

    def test_format_goes_on_past_a_file_that_it_cannot_replace(self):
        self.write({"a/x.slang": "int  a;\n", "b/x.slang": "int  b;\n"})
        (self.root / "a").chmod(0o555)
        (self.root / "b").chmod(0o777)
        (self.root / "b/x.slang").chmod(0o666)
        self.assertIn("a/x.slang", self.run_command("format", ".", status=2, **self.unprivileged()).stderr)
        self.assertEqual([(self.root / name / "x.slang").read_text() for name in "ab"], ["int  a;\n", "int b;\n"])
        self.assertEqual((self.root / "b/x.slang").stat().st_uid, os.geteuid())

    def test_links_that_loop_and_files_that_never_end(self):
        self.write({"main.slang": 'import loop;\n#include "pipe.slangh"\n#include "zero.slangh"\n' + SOURCE})
        for name, target in (("loop.slang", "loop.slang"), ("here", "."), ("up", ".."), ("x", "y"), ("y", "x"),
                             ("zero.slangh", "/dev/zero")):
            (self.root / name).symlink_to(target)
        os.mkfifo(self.root / "pipe.slangh")
        self.assertEqual([(d["file"], d["line"]) for d in self.check() if d["file"] != "pipe.slangh"],
                         [("main.slang", line) for line in (1, 2, 3)])
        self.serve({})
        self.assertIn("float f()", self.hover("f"))
        self.assertIsNone(self.ask_file("hover", "loop.slang", position={"line": 0, "character": 0}))

    def test_a_file_far_past_the_limit_is_not_read_whole(self):
        with open(self.root / "main.slang", "wb") as file:
            file.truncate(8 << 30)
        self.assertEqual([d["code"] for d in self.check()], ["L0002"])
        self.assertIn("L0002", self.run_command("format", ".", status=1).stderr)

    def test_the_workspace_is_deleted(self):
        self.serve({"main.slang": "import lib;\n" + SOURCE, "lib.slang": ""})
        self.expect_clean()
        shutil.rmtree(self.root)
        self.expect_codes(["E00001"])
        self.assertIn("float f()", self.hover("f"))

    def test_a_full_disk_keeps_the_old_files(self):
        files = {"main.slang": "  " + KERNEL + "int  a;\n", "out": "old"}
        self.write(files)
        before = {name: (self.root / name).read_text() for name in files}
        for arguments in (["format", "main.slang"], ["--emit", "hlsl", "main.slang", "-o", "out"],
                          ["slangc", "main.slang", "-target", "hlsl", "-o", "out"]):
            self.assertIn("cannot write", self.run_command(*arguments, status=2, preexec_fn=fill_the_disk).stderr)
            self.assertEqual({path.name: path.read_text() for path in self.root.iterdir()}, before)

    def test_a_report_that_cannot_be_written_is_no_success(self):
        self.write(KERNEL)
        with open(self.folder / "report", "w") as report:
            done = subprocess.run([fixture.EXECUTABLE, "check", "--format", "sarif", self.root], stdout=report,
                                  stderr=subprocess.PIPE, preexec_fn=fill_the_disk, timeout=60)
        self.assertEqual(done.returncode, 2)

    def test_format_replaces_a_file_and_keeps_its_mode_and_links(self):
        self.write({"real/a.slang": "int  a;\n"})
        real = self.root / "real/a.slang"
        real.chmod(0o640)
        (self.root / "link.slang").symlink_to(real)
        with open(real) as reader:
            self.run_command("format", "link.slang")
            self.assertEqual([reader.read(), real.read_text()], ["int  a;\n", "int a;\n"])
        self.assertEqual(stat.S_IMODE(real.stat().st_mode), 0o640)
        self.assertTrue((self.root / "link.slang").is_symlink())

    def test_an_output_replaces_the_old_file_and_does_not_write_into_it(self):
        self.write({"main.slang": KERNEL, "out": "old"})
        with open(self.root / "out") as reader:
            self.run_command("--emit", "hlsl", "main.slang", "-o", "out")
            self.assertEqual(reader.read(), "old")
        self.assertIn("numthreads", (self.root / "out").read_text())

    def test_a_cache_that_cannot_be_written(self):
        self.write(SOURCE + KERNEL)
        (self.folder / "cache").mkdir(0o555)
        for options in (self.unprivileged(), {"preexec_fn": fill_the_disk}):
            self.launch(**options).initialize(self.root)
            self.open("main.slang")
            with self.assertRaisesRegex(ResponseError, "cannot write"):
                self.client.request("workspace/executeCommand", {
                    "command": "slanglens.showView", "arguments": [{"uri": self.uri(), "view": "hlsl"}]})
            self.assertTrue(self.ask("definition", "sin"))
            self.assertIn("sin(", self.hover("sin"))
            self.assertIn("numthreads", self.client.request(
                "slanglens/emit", {"textDocument": {"uri": self.uri()}, "view": "hlsl"})["text"])
