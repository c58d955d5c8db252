"""Nothing that an edit, the disk or the settings have outdated stays on show."""

import json
import os

from client import CAPABILITIES
from fixture import MAIN, Fixture, side_by_side

load_tests = side_by_side

USER = "import tool;\nfloat f() { return sharp(); }\n"
BLUNT, SHARP = "public float blunt() { return 1; }\n", "public float sharp() { return 1; }\n"
PULLS = CAPABILITIES | {
    "workspace": CAPABILITIES["workspace"] | {"diagnostics": {"refreshSupport": True}},
    "textDocument": CAPABILITIES["textDocument"] | {"diagnostic": {}},
}


class Staleness(Fixture):
    def relink(self, name, target):
        (self.root / "new link").symlink_to(target)
        (self.root / "new link").rename(self.root / name)

    def expect_errors(self, name):
        self.client.diagnostics(self.uri(name), bool)


class Disk(Staleness):
    def serve_versions(self, files, link, target):
        self.write({"../old/tool.slang": BLUNT, "../new/tool.slang": SHARP})
        self.relink(link, target)
        self.serve({MAIN: USER} | files)
        self.expect_codes(["E30015"])

    def test_a_link_to_a_folder_is_pointed_elsewhere(self):
        self.serve_versions({"slangdconfig.json": '{"slang.additionalSearchPaths": ["kit"]}'}, "kit", "../old")
        self.relink("kit", "../new")
        self.expect_clean()

    def test_a_link_to_a_file_is_pointed_elsewhere_and_then_replaced(self):
        self.serve_versions({}, "tool.slang", "../old/tool.slang")
        self.relink("tool.slang", "../new/tool.slang")
        self.expect_clean()
        (self.root / "tool.slang").unlink()
        self.write({"tool.slang": BLUNT})
        self.expect_codes(["E30015"])

    def test_a_file_becomes_a_link(self):
        self.serve({MAIN: USER, "tool.slang": BLUNT, "../new/tool.slang": SHARP})
        self.expect_codes(["E30015"])
        self.relink("tool.slang", "../new/tool.slang")
        self.expect_clean()

    def test_a_closed_file_becomes_a_link_and_then_a_file_again(self):
        self.serve({MAIN: USER, "tool.slang": BLUNT, "../new/tool.slang": SHARP})
        self.expect_codes(["E30015"])
        self.client.request("workspace/diagnostic", {"previousResultIds": []})
        self.relink("tool.slang", "../new/tool.slang")
        self.expect_clean()
        self.client.request("workspace/diagnostic", {"previousResultIds": []})
        (self.root / "tool.slang").unlink()
        self.write({"tool.slang": SHARP + "int wrong = missing;\n"})
        self.expect_codes(["E30015"], "tool.slang")

    def test_an_open_file_follows_its_link(self):
        self.serve_versions({}, "tool.slang", "../old/tool.slang")
        self.open("tool.slang")
        self.expect_clean("tool.slang")
        self.relink("tool.slang", "../new/tool.slang")
        self.expect_clean()
        self.replace("blunt", "unsaved", "tool.slang")
        self.expect_codes(["E30015"])

    def test_an_open_file_becomes_a_link_and_keeps_its_unsaved_text(self):
        self.serve({MAIN: USER, "../new/main.slang": "\n", "../new/tool.slang": SHARP, "tool.slang": BLUNT})
        self.expect_codes(["E30015"])
        self.replace("sharp()", "sharp() + one + two")
        self.expect_codes(["E30015"] * 3)
        self.relink(MAIN, "../new/main.slang")
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": self.uri(), "type": 2}]})
        self.expect_codes(["E30015"] * 2)

    def test_a_file_is_rewritten_with_its_old_size_and_time(self):
        self.serve({MAIN: USER, "tool.slang": BLUNT})
        self.expect_codes(["E30015"])
        old = (self.root / "tool.slang").stat()
        self.write({"tool.slang": SHARP})
        os.utime(self.root / "tool.slang", ns=(old.st_atime_ns, old.st_mtime_ns))
        self.expect_clean()


class ClosedFiles(Staleness):
    def test_a_cycle_is_undone_from_each_of_its_files(self):
        names = ["one.slang", "two.slang", "three.slang"]
        self.serve(
            {"one.slang": "import two;\n", "two.slang": "import three;\n", "three.slang": "// import one;\n"},
            "three.slang",
        )
        self.replace("// ", "", "three.slang")
        for name in names:
            self.expect_errors(name)
        self.replace("import", "// import", "three.slang")
        for name in names:
            self.expect_clean(name)
        self.replace("// ", "", "three.slang")
        self.expect_errors("one.slang")
        self.write({"two.slang": "\n"})
        for name in names:
            self.expect_clean(name)

    def test_a_header_gains_and_loses_an_importer(self):
        self.serve(
            {
                "whole.slang": 'static const int size = 1;\n#include "piece.slang"\n',
                "piece.slang": "int g() { return size; }\n",
                MAIN: "import piece;\n",
                "other.slang": "\n",
            }
        )
        self.expect_codes(["E30015"], "piece.slang")
        self.replace("import piece;", "")
        self.expect_clean("piece.slang")
        self.write({"other.slang": "import piece;\n"})
        self.expect_codes(["E30015"], "piece.slang")
        self.write({"other.slang": "\n"})
        self.expect_clean("piece.slang")


class Parts(Staleness):
    def test_an_error_shows_once_and_goes_with_its_repair_in_another_part(self):
        self.serve(
            {
                "whole.slang": '__include main;\n__include rest;\n',
                MAIN: "implementing whole;\nint f() { return later; }\n",
                "rest.slang": "implementing whole;\nstatic const int soon = 1;\n",
            }
        )
        self.open("rest.slang")
        self.client.request("workspace/diagnostic", {"previousResultIds": []})
        self.expect_codes(["E30015"])
        self.replace("soon", "later", "rest.slang")
        self.assertEqual(self.ask_file("diagnostic")["items"], [])

    def test_a_part_notices_that_its_module_is_no_longer_a_part(self):
        self.serve({MAIN: "implementing other;\n", "piece.slang": "implementing main;\n"})
        self.expect_codes(["L1103"], "piece.slang")
        self.replace("implementing other;", "")
        self.expect_codes(["L1102"], "piece.slang")

    def test_what_only_the_whole_module_shows_comes_in_a_pause(self):
        self.serve({"whole.slang": 'int f()\n{\n#include "main.slang"\n}\n', MAIN: "return missing;\n"})
        self.expect_codes(["E30015"])
        self.replace("missing", "1")
        self.expect_clean()


class Pulled(Staleness):
    """As VS Code does, these pull the workspace without an id for a file whose tab was closed."""

    def serve_error(self, on_disk):
        self.serve({MAIN: on_disk}, capabilities=PULLS)
        self.client.request("workspace/diagnostic", {"previousResultIds": []})
        self.client.edit(self.uri(), 0, len(on_disk), "int wrong = missing;\n")
        self.assertEqual(len(self.ask_file("diagnostic")["items"]), 1)

    def assert_reported_clean(self):
        items = self.client.request("workspace/diagnostic", {"previousResultIds": []})["items"]
        self.assertEqual([(item["uri"], item["kind"], item.get("items")) for item in items], [(self.uri(), "full", [])])

    def test_an_edit_is_discarded(self):
        self.serve_error("\n")
        self.client.close(self.uri())
        self.assert_reported_clean()

    def test_an_edit_is_discarded_and_the_file_stays_open_with_no_tab(self):
        self.serve_error("\n")
        self.replace("int wrong = missing;", "")
        self.client.wait(lambda: self.client.sent("workspace/diagnostic/refresh"))
        self.assert_reported_clean()

    def test_the_last_pull_of_a_closing_tab_is_dropped(self):
        self.serve_error("\n")
        self.replace("int wrong = missing;", "")
        self.assertEqual(self.ask_file("diagnostic")["items"], [])
        self.client.close(self.uri())
        self.assert_reported_clean()

    def test_a_file_is_removed_and_closed(self):
        self.serve_error("int wrong = missing;\n")
        (self.root / MAIN).unlink()
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": self.uri(), "type": 3}]})
        self.client.close(self.uri())
        self.assert_reported_clean()


class Views(Staleness):
    def expect_view(self, text):
        """Asks again only when it is told to, as a plug-in does."""
        while True:
            told = len(self.client.sent("slanglens/outdated"))
            if (
                text
                in self.client.request(
                    "slanglens/emit", {"textDocument": {"uri": self.uri()}, "view": "hlsl", "function": "f"}
                )["text"]
            ):
                return
            self.client.wait(lambda told=told: len(self.client.sent("slanglens/outdated")) > told)

    def test_a_client_with_views_is_told_of_what_it_cannot_see(self):
        def settings(gain):
            return json.dumps(
                {
                    "slang.predefinedMacros": [f"GAIN={gain}"],
                    "slanglens.profiles": {"loud": {"slang.predefinedMacros": ["GAIN=99.5"]}},
                }
            )

        self.serve(
            {
                MAIN: "import tool;\nfloat f(float x) { return sharp(x) * GAIN; }\n",
                "slangdconfig.json": settings(11.5),
                "tool.slang": "public float sharp(float x) { return sin(x); }\n",
            }
        )
        self.expect_view("11.5")
        self.write({"slangdconfig.json": settings(22.5)})
        self.expect_view("22.5")
        self.write({"tool.slang": "public float sharp(float x) { return cos(x); }\n"})
        self.expect_view("cos")
        self.open("tool.slang")
        self.replace("cos", "tan", "tool.slang")
        self.expect_view("tan")
        told = len(self.client.sent("slanglens/outdated"))
        self.client.close(self.uri("tool.slang"))
        self.client.wait(lambda: len(self.client.sent("slanglens/outdated")) > told)
        told = len(self.client.sent("slanglens/outdated"))
        self.client.request(
            "workspace/executeCommand", {"command": "slanglens.selectProfile", "arguments": [{"name": "loud"}]}
        )
        self.client.wait(lambda: len(self.client.sent("slanglens/outdated")) > told)
        self.expect_view("99.5")

    def test_other_clients_are_not(self):
        self.serve({MAIN: USER, "tool.slang": BLUNT})
        self.expect_codes(["E30015"])
        self.write({"tool.slang": SHARP})
        self.expect_clean()
        self.client.request("workspace/diagnostic", {"previousResultIds": []})
        self.assertEqual(self.client.sent("slanglens/outdated"), [])

    def test_functions_are_listed_with_what_tells_them_apart(self):
        self.serve("float f(float x) { return x; }\nstruct S { int f(int2 a, bool b) { return 1; } }\n")
        found = self.client.request("slanglens/functions", {"textDocument": {"uri": self.uri()}})
        self.assertEqual(
            [
                (each["name"], each["parameters"], self.covered(each["nameRange"]), self.covered(each["range"])[-4:])
                for each in found
            ],
            [("f", "float", "f", "x; }"), ("S.f", "int2, bool", "f", "1; }")],
        )


class Profiles(Staleness):
    FILES = {
        MAIN: "int n = FROM_PROFILE;\n",
        "slangdconfig.json": json.dumps(
            {"slanglens.profile": "p", "slanglens.profiles": {"p": {"slang.predefinedMacros": ["FROM_PROFILE=1"]}}}
        ),
    }

    def test_no_profile_can_be_chosen_over_the_one_of_the_settings(self):
        self.serve(self.FILES)
        self.expect_clean()
        for argument, active, codes in (({"name": ""}, "", ["E30015"]), ({}, "p", [])):
            self.client.request(
                "workspace/executeCommand", {"command": "slanglens.selectProfile", "arguments": [argument]}
            )
            self.expect_codes(codes)
            self.assertEqual(
                self.client.request("slanglens/profiles", {"textDocument": {"uri": self.uri()}})["active"], active
            )

    def test_check_names_its_profile_and_takes_an_editors_settings_last(self):
        self.write(self.FILES | {"../outside/kit.slang": "\n"})
        self.assertIn("Profile: p\n", self.run_command("check").stderr)
        self.assertNotIn("Profile", self.run_command("check", "--profile", "", status=1).stderr)
        self.write("import kit;\nint n = FROM_PROFILE + FROM_EDITOR;\n")
        editor = {
            "slang": {
                "predefinedMacros": ["FROM_EDITOR=1", "FROM_PROFILE=overruled"],
                "additionalSearchPaths": ["../outside"],
            }
        }
        self.run_command("check", "--editor-settings", json.dumps(editor))
        self.assertIn("--editor-settings", self.run_command("check", "--editor-settings", "{", status=2).stderr)
