"""Diagnostics that the client asks for."""
from client import CAPABILITIES
from fixture import Fixture

PULLS = CAPABILITIES | {"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": True}}}
FILES = {"lib.slang": "int answer() { return 42; }\n", "main.slang": "import lib;\nint f() { return answer(); }\n",
         "closed.slang": "int g() { return missing; }\n"}


def codes(report):
    return [item["code"] for item in report["items"]]


class Pulling(Fixture):
    def pull(self, name="main.slang", **more):
        return self.ask_file("diagnostic", name, **more)

    def pull_workspace(self, previous=()):
        known = [{"uri": report["uri"], "value": report["resultId"]} for report in previous]
        return self.client.request("workspace/diagnostic", {"previousResultIds": known})["items"]

    def after_refresh(self, change):
        count = len(self.client.sent("workspace/diagnostic/refresh"))
        change()
        self.client.wait(lambda: len(self.client.sent("workspace/diagnostic/refresh")) > count)

    def test_a_report_follows_edits_and_says_when_nothing_changed(self):
        self.serve(FILES, capabilities=PULLS)
        first = self.pull()
        self.assertEqual((first["kind"], first["items"]), ("full", []))
        self.replace("int f", "uint f")
        self.replace("uint f", "int f")
        self.assertEqual(self.pull(previousResultId=first["resultId"]), {"kind": "unchanged", "resultId": first["resultId"]})
        self.replace("answer", "question")
        self.assertEqual(codes(self.pull(previousResultId=first["resultId"])), ["E30015"])
        self.assertNotIn(self.uri(), self.client.published)
        self.assertEqual(codes(self.pull("closed.slang")), ["E30015"])
        self.assertEqual(codes(self.pull("absent.slang")), [])

    def test_what_was_pushed_is_taken_back_and_closed_files_are_still_pushed(self):
        self.serve(FILES | {"main.slang": "int f() { return missing; }"}, capabilities=PULLS)
        self.expect_codes(["E30015"])
        self.assertEqual(codes(self.pull()), ["E30015"])
        self.expect_clean()
        self.expect_codes(["E30015"], "closed.slang")
        self.open("closed.slang")
        self.expect_clean("closed.slang")
        self.client.close(self.uri("closed.slang"))
        self.expect_codes(["E30015"], "closed.slang")

    def test_a_change_elsewhere_asks_for_another_pull(self):
        self.serve(FILES, capabilities=PULLS)
        self.open("lib.slang")
        self.pull()
        self.after_refresh(lambda: self.replace("answer()", "answer(int x)", "lib.slang"))
        self.assertEqual(codes(self.pull()), ["E39999"])
        self.after_refresh(lambda: self.replace("answer(int x)", "other()", "lib.slang"))
        self.assertIn("E30015", codes(self.pull()))

    def test_an_edit_that_the_client_does_not_pull_for_asks_for_a_pull(self):
        self.serve(FILES, capabilities=PULLS)
        self.pull()
        self.after_refresh(lambda: self.replace("answer", "question"))
        self.assertEqual(codes(self.pull()), ["E30015"])

    def test_a_report_is_whole_when_another_came_after_the_one_that_the_client_names(self):
        self.serve(FILES, capabilities=PULLS)
        clean = self.pull()["resultId"]
        self.replace("answer", "question")
        self.assertEqual(codes(self.pull(previousResultId=clean)), ["E30015"])
        self.replace("question", "answer")
        self.assertEqual(self.pull(previousResultId=clean), {"kind": "full", "resultId": clean, "items": []})

    def test_the_workspace(self):
        self.serve(FILES, capabilities=PULLS)
        self.expect_codes(["E30015"], "closed.slang")
        [report] = self.pull_workspace()
        self.assertEqual((report["uri"], report["version"], codes(report)), (self.uri("closed.slang"), None, ["E30015"]))
        self.expect_clean("closed.slang")
        self.assertEqual([again["kind"] for again in self.pull_workspace([report])], ["unchanged"])
        self.after_refresh((self.root / "closed.slang").unlink)
        self.assertEqual([codes(again) for again in self.pull_workspace([report])], [[]])

    def test_an_error_that_is_gone_is_cleared_for_a_pull_that_does_not_name_its_report(self):
        off = {"settings": {"slanglens": {"workspaceDiagnostics": False}}}
        for change in (
            lambda: self.client.notify("workspace/didChangeConfiguration", off),
            lambda: self.write({"closed.slang": "int g() { return 1; }\n"}),
        ):
            self.serve(FILES, capabilities=PULLS)
            self.assertEqual([codes(report) for report in self.pull_workspace()], [["E30015"]])
            self.after_refresh(change)
            cleared = [(report["uri"], codes(report)) for report in self.pull_workspace()]
            self.assertEqual(cleared, [(self.uri("closed.slang"), [])])

    def test_a_pull_can_be_cancelled(self):
        self.serve(FILES, capabilities=PULLS)
        # A pull waits for a pause after an edit.
        self.assert_cancels("workspace/diagnostic", {"previousResultIds": []}, before=lambda: self.replace("int", " int"))

    def test_a_pull_that_overtakes_the_opening_of_its_file_is_asked_for_again(self):
        self.serve(FILES, opened=None, capabilities=PULLS)
        self.assertEqual(codes(self.pull()), [])
        self.after_refresh(lambda: self.client.open(self.uri(), "int f() { return unsaved; }"))
        self.assertEqual(codes(self.pull()), ["E30015"])

    def test_a_client_that_cannot_be_refreshed_is_offered_no_pulls(self):
        self.serve(FILES, capabilities=PULLS | {"workspace": {}})
        self.assertNotIn("diagnosticProvider", self.client.capabilities)
        self.serve(FILES, capabilities=PULLS)
        self.assertTrue(self.client.capabilities["diagnosticProvider"]["workspaceDiagnostics"])
        self.serve(FILES, capabilities=PULLS, clientInfo={"name": "Neovim"})
        self.assertFalse(self.client.capabilities["diagnosticProvider"]["workspaceDiagnostics"])
