"""A crash ends the process with a report, and the next server keeps clear of it.

The faults come from tests/support/crash_on_word.cpp.
"""
import os
import signal
import time

import fixture
from client import Client, ResponseError
from fixture import Fixture

LIBRARY = os.environ.get("CRASH_ON_WORD", fixture.EXECUTABLE.parent / "tests/libcrash_on_word.so")
GOOD = "float $(f)f() { return 1; }\nMissing m;\n"
BAD = "int crashByWrite;\n"
SET_ASIDE = "L9009"


class Crashing(Fixture):
    def setUp(self):
        super().setUp()
        self.env["LD_PRELOAD"] = str(LIBRARY)

    def write(self, files):
        """A save must be later than the last crash, and the times of files lag the clock by some milliseconds."""
        super().write(files)
        for name in files:
            os.utime(self.root / name, (time.time(), time.time()))


class Commands(Crashing):
    def test_each_kind_of_fault_is_reported(self):
        for word, cause in (("crashByWrite", "SIGSEGV"), ("crashByAbort", "SIGABRT"), ("crashByRecursion", "overflow")):
            self.write({"main.slang": "import bad;", "bad.slang": f"int {word};"})
            report = self.run_command("check", "main.slang", status=3).stderr
            self.assert_has(report, cause, f"reading {self.root}/bad.slang", f"on {self.root}/main.slang")
            self.assertGreater(len(report.partition("backtrace:\n")[2].splitlines()), 5)
        self.assertFalse((self.folder / "cache").exists())

    def test_an_exception_spoils_only_its_file(self):
        self.write({"main.slang": GOOD, "bad.slang": "int crashByException;"})
        # The fault comes once, so a second thread that reads the bad file for the good one's sake could take it.
        # So could the survey of the project.
        self.write({"slangdconfig.json": '{ "slanglens.learnFromProject": false }'})
        report = self.run_command("check", ".", "-j1", status=3).stdout
        self.assert_has(report, "[L9003]", "not enough memory", "main.slang:2:1: error[E30015]")

    def test_no_output_is_left(self):
        self.write({"main.slang": BAD, "out": "old"})
        self.run_command("--emit", "hlsl", "main.slang", "-o", "out", status=3)
        self.assertEqual((self.root / "out").read_text(), "old")


class Servers(Crashing):
    def start(self, *opened, **settings):
        log = self.enterContext(open(self.folder / "log", "w"))
        self.client = Client([fixture.EXECUTABLE], self.env, preexec_fn=lambda: os.dup2(log.fileno(), 2))
        self.addCleanup(self.client.stop)
        self.client.initialize(self.root, initializationOptions={"slanglens": settings})
        for name in opened:
            self.open(name)

    def expect_crash(self):
        with self.assertRaisesRegex(ConnectionError, "status 3"):
            self.client.wait(lambda: False)
        return (self.folder / "log").read_text()

    def restart_until_steady(self, *opened):
        """As an editor does. Returns the number of crashes."""
        for crashes in range(10):
            try:
                self.start(*opened)
                # It is answered when all files have been checked.
                self.client.request("workspace/diagnostic", {"previousResultIds": []})
                for name in opened:
                    self.ask_file("semanticTokens/full", name)
                return crashes
            except ConnectionError:
                self.assertEqual(self.client.process.wait(), 3)
        self.fail("the server crashes again and again")

    def save(self, name, text):
        self.write({name: text})
        self.client.edit(self.uri(name), 0, len(self.text(name)), (self.root / name).read_text())
        self.client.notify("textDocument/didSave", {"textDocument": {"uri": self.uri(name)}})

    def codes(self, name):
        return [item["code"] for item in self.ask_file("diagnostic", name)["items"]]

    def test_the_report_names_the_request_and_the_file(self):
        self.write({"bad.slang": BAD})
        self.start(workspaceDiagnostics=False, learnFromProject=False)
        self.client.start("textDocument/documentSymbol", {"textDocument": {"uri": self.uri("bad.slang")}})
        self.assert_has(self.expect_crash(), f"textDocument/documentSymbol {self.root}/bad.slang", "backtrace:")

    def test_an_exception_ends_no_server(self):
        self.write({"main.slang": GOOD, "bad.slang": "int crashByException;"})
        self.start("bad.slang", "main.slang", workspaceDiagnostics=False, learnFromProject=False)
        self.assertEqual([self.codes("bad.slang"), self.codes("main.slang")], [["L9003"], ["E30015"]])

    def test_a_signal_from_outside(self):
        self.start()
        self.client.process.send_signal(signal.SIGBUS)
        self.assertIn("SIGBUS", self.expect_crash())
        self.assertEqual(self.restart_until_steady(), 0)

    def test_an_open_file_is_set_aside_until_it_is_saved(self):
        self.write({"main.slang": GOOD, "bad.slang": BAD})
        self.assertEqual(self.restart_until_steady("main.slang", "bad.slang"), 1)
        self.assertIn("'bad.slang'", self.client.sent("window/showMessage")[0]["message"])
        self.assertEqual([self.codes("main.slang"), self.codes("bad.slang")], [["E30015"], [SET_ASIDE]])
        for letter in "int a;":
            self.client.edit(self.uri("bad.slang"), 0, 0, letter)
            self.assertIsNone(self.ask_file("documentSymbol", "bad.slang"))
            self.assertEqual(self.codes("bad.slang"), [SET_ASIDE])
        self.assertIn("float f()", self.hover("f"))
        with self.assertRaisesRegex(ResponseError, "bad.slang"):
            self.ask("rename", "f", newName="g")
        self.save("bad.slang", "Other o;")
        self.assertEqual(self.codes("bad.slang"), ["E30015"])
        self.assertIsNotNone(self.ask("rename", "f", newName="g"))

    def test_typing_a_fault_and_saving_at_each_key(self):
        self.write({"main.slang": GOOD, "bad.slang": ""})
        self.start("bad.slang")
        self.client.edit(self.uri("bad.slang"), 0, 0, BAD)
        self.expect_crash()
        crashes = 0
        for count in range(5):
            self.write({"bad.slang": BAD + " " * count})
            crashes += self.restart_until_steady("main.slang", "bad.slang")
        # On a very slow machine, the first pause may have passed.
        self.assertIn(crashes, (1, 2))
        self.assertEqual(self.codes("main.slang"), ["E30015"])

    def test_a_closed_file_that_many_import(self):
        self.write({"main.slang": GOOD, "bad.slang": BAD} | {f"a{index}.slang": "import bad;" for index in range(20)})
        self.assertEqual(self.restart_until_steady("a0.slang", "main.slang"), 1)
        self.assertEqual([self.codes("a7.slang"), self.codes("bad.slang")], [["E00001"], [SET_ASIDE]])

    def test_many_closed_files_with_a_fault(self):
        self.write({"main.slang": GOOD} | {f"a{index}.slang": BAD for index in range(20)})
        self.assertEqual(self.restart_until_steady("main.slang"), 2)
        self.assertIn("Closed files are not checked", self.client.sent("window/showMessage")[0]["message"])
        self.assertIn("float f()", self.hover("f"))

    def test_many_open_files_with_a_fault(self):
        names = [f"a{index}.slang" for index in range(8)]
        pasted = "#define JOIN(a, b) a##b\nint JOIN(crashBy, Write);\n"
        self.write({"main.slang": GOOD, "bad.slangh": pasted} | dict.fromkeys(names, '#include "bad.slangh"'))
        self.assertEqual(self.restart_until_steady("main.slang", *names), 3)
        self.assertEqual(self.codes("main.slang"), [SET_ASIDE])
        self.save("main.slang", GOOD)
        self.assertEqual(self.codes("main.slang"), ["E30015"])

    def test_a_record_that_is_old_or_damaged_holds_nothing_back(self):
        self.write({"bad.slang": BAD})
        self.start("bad.slang")
        self.expect_crash()
        (record,) = (self.folder / "cache/slanglens/crashes").iterdir()
        old = int((time.time() - 3600) * 1e6)
        record.write_bytes(f"{old} {self.root}/bad.slang\0nonsense\0{'9' * 19} a\0007".encode())
        self.start("bad.slang")
        self.expect_crash()
