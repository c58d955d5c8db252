"""Imports, settings, and files that change."""
import json

from client import CAPABILITIES
from fixture import Fixture, side_by_side

load_tests = side_by_side

USES_LIBRARY = "import lib;\nint f() { return answer(); }\n"
LIBRARY = "int answer() { return 42; }\n"
NEEDS_MACRO = "int f() { return COUNT; }\n"


class Imports(Fixture):
    def target(self, mark):
        return self.ask("definition", mark)[0]["uri"]

    def test_a_package_in_the_workspaces_environment(self):
        self.serve({".venv/lib/python3.12/site-packages/pkg/slang/lib.slang": LIBRARY, "main.slang": USES_LIBRARY})
        self.expect_clean()

    def test_a_package_in_the_active_environment(self):
        for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
            self.env[variable] = str(self.folder / "env")
            self.serve({"../env/lib/python3.12/site-packages/pkg/lib.slang": LIBRARY, "main.slang": USES_LIBRARY})
            self.expect_clean()
            del self.env[variable]

    def test_two_modules_of_one_name(self):
        self.serve({"a/lib.slang": LIBRARY, "b/lib.slang": LIBRARY, "b/near.slang": "import $(near)lib;",
                    "main.slang": "import $(far)lib;"})
        self.assertEqual(self.target("near"), self.uri("b/lib.slang"))
        [warning] = self.client.diagnostics(self.uri())
        self.assertEqual(warning["severity"], 2)
        self.assert_has(json.dumps(warning), "a/lib.slang", "b/lib.slang")
        self.client.notify("workspace/didChangeConfiguration", {"settings": {"slang.additionalSearchPaths": ["b", "a"]}})
        self.expect_clean()
        self.assertEqual(self.target("far"), self.uri("b/lib.slang"))

    def test_dotted_and_dashed_names(self):
        self.serve({"x/shading/brdf.slang": "", "y/my-lib.slang": "", "main.slang": "import shading.brdf;\nimport my_lib;"})
        self.expect_clean()

    def test_files_that_change_on_disk(self):
        for reports in (True, False):
            def changed():
                if reports:
                    self.client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": self.uri("deep/lib.slang"), "type": 2}]})
            self.serve(USES_LIBRARY)
            self.expect_codes(["E00001"])
            self.write({"deep/lib.slang": LIBRARY})
            changed()
            self.expect_clean()
            self.write({"deep/lib.slang": "int other() { return 1; }"})
            changed()
            self.expect_codes(["E30015"])
            (self.root / "deep/lib.slang").unlink()
            changed()
            self.expect_codes(["E00001"])

    def test_importers_see_unsaved_edits_until_they_are_dropped(self):
        self.serve({"lib.slang": LIBRARY, "main.slang": USES_LIBRARY})
        self.open("lib.slang")
        self.replace("answer", "other", "lib.slang")
        self.expect_codes(["E30015"])
        self.client.close(self.uri("lib.slang"))
        self.expect_clean()

    def test_a_part_of_a_module_opened_alone(self):
        self.write({"scene.slang": 'module scene;\n__include "parts/a";\n__include "parts/b";',
                    "parts/a.slang": "implementing scene;\nint a() { return b(); }",
                    "parts/b.slang": "implementing scene;\nint b() { return 1; }"})
        for root in (self.root, None):
            self.launch().initialize(root)
            self.open("parts/a.slang")
            self.assertEqual(self.client.diagnostics(self.uri("parts/a.slang")), [])

    def test_a_header_opened_alone(self):
        self.serve({"main.slang": 'struct Ray { float t; }\n#include "trace.slangh"',
                    "trace.slangh": "float trace(Ray r) { return r.$(t)t; }"}, opened="trace.slangh")
        self.assertEqual(self.client.diagnostics(self.uri("trace.slangh")), [])
        self.assertIn("Ray.t", self.hover("t"))

    def test_one_file_under_several_spellings(self):
        self.write({"real/a:b.slang": "struct S {}\n", "user.slang": 'import "link/a:b.slang";\nS make() { return S(); }'})
        (self.root / "link").symlink_to("real")
        (self.root / "real/loop").symlink_to("..")
        self.serve('import "real/../real/a:b.slang";\nimport user;\nS f() { return make(); }')
        self.expect_clean()
        self.client.open(self.uri("link") + "/a%3Ab.slang", "struct T {}")
        self.client.diagnostics(self.uri(), lambda found: "E30015" in [d["code"] for d in found])

    def test_an_error_in_an_import_shows_only_there(self):
        self.serve({"lib.slang": "int answer() { return missing; }\nMissing other();", "main.slang": USES_LIBRARY})
        self.expect_codes(["E30015", "E30015"], "lib.slang")
        self.expect_clean()

    def test_closed_files_are_checked_with_progress(self):
        self.serve("")
        self.expect_clean()
        # By now the server has its token.
        self.write({"closed.slang": NEEDS_MACRO})
        self.expect_codes(["E30015"], "closed.slang")
        self.client.wait(lambda: [p for p in self.client.sent("$/progress") if p["value"]["kind"] == "end"])
        (self.root / "closed.slang").unlink()
        self.expect_clean("closed.slang")

    def test_many_closed_files_follow_only_the_edits_that_reach_them(self):
        users = {f"user{n:02}.slang": USES_LIBRARY for n in range(40)}
        others = {f"other{n:02}.slang": NEEDS_MACRO for n in range(480)}  # Enough for a second thread.
        self.serve(users | others | {"lib.slang": LIBRARY}, opened="lib.slang")
        for name in others:
            self.expect_codes(["E30015"], name)
        self.replace("answer", "renamed", "lib.slang")
        for name in users:
            self.expect_codes(["E30015"], name)
        # Each was read by one thread or another, and no client reports this change.
        for name in others:
            (self.root / name).write_text("")
        for name in others:
            self.expect_clean(name)

    def test_a_closed_header_gains_an_owner(self):
        self.serve({"part.slangh": "#ifndef ANSWER\nMissing m;\n#endif", "main.slang": "#define ANSWER 1\n// here\n"})
        self.expect_codes(["E30015"], "part.slangh")
        self.replace("// here", '#include "part.slangh"')
        self.expect_clean("part.slangh")

    def test_several_folders(self):
        self.serve({"../second/lib.slang": LIBRARY, "main.slang": USES_LIBRARY})
        self.expect_codes(["E00001"])
        added = [{"uri": (self.folder / "second").as_uri(), "name": "second"}]
        self.client.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": []}})
        self.expect_clean()

    def test_an_unsaved_buffer(self):
        self.serve({"lib.slang": LIBRARY}, opened=None)
        self.client.open("untitled:Untitled-1", USES_LIBRARY + "int g() { return nothing; }")
        self.assertEqual([d["code"] for d in self.client.diagnostics("untitled:Untitled-1")], ["E30015"])


class Settings(Fixture):
    def test_search_paths_are_relative_to_the_settings_file_or_the_root(self):
        config = {"slang.searchInAllWorkspaceDirectories": False,
                  "slang.additionalSearchPaths": ["one", "${workspaceFolder}/two"]}
        self.serve({"sub/slangdconfig.json": json.dumps(config), "sub/one/a.slang": "", "two/b.slang": "", "three/c.slang": "",
                    "four/d.slang": "", "sub/main.slang": "import a;\nimport b;\nimport c;\nimport d;"},
                   opened="sub/main.slang", settings={"slang": {"additionalSearchPaths": ["three"]}})
        self.assertEqual(self.expect_codes(["E00001"], "sub/main.slang")[0]["range"]["start"]["line"], 3)

    def test_each_way_that_a_client_gives_them(self):
        nested = {"slang": {"predefinedMacros": ["COUNT=1"]}}
        for way in ({"settings": nested}, {"initializationOptions": nested, "workspaceFolders": None},
                    {"initializationOptions": {"slang.predefinedMacros": ["COUNT"]}, "capabilities": {}}):
            self.serve("#ifndef COUNT\n#error no settings\n#endif", **way)
            self.assertEqual(self.client.diagnostics(self.uri()), [])

    def test_macros_change_without_a_restart(self):
        self.serve("#if defined(BARE)\nint f() { int a; EMPTY return ASSIGN; }\n#else\n#error no\n#endif",
                   capabilities=CAPABILITIES | {"workspace": {}})
        self.expect_codes(["E15900"])
        self.client.notify("workspace/didChangeConfiguration",
                           {"settings": {"slang": {"predefinedMacros": ["BARE", "EMPTY=", "ASSIGN=a=2"]}}})
        self.expect_clean()

    def test_a_broken_file_is_named_with_its_line_and_reloaded(self):
        self.serve({"slangdconfig.json": '{\n"slang.predefinedMacros": [COUNT]\n}', "main.slang": NEEDS_MACRO})
        self.assertEqual(self.expect_codes(["L9001"], "slangdconfig.json")[0]["range"]["start"]["line"], 1)
        self.assertIn("slangdconfig.json:2", self.client.sent("window/showMessage")[0]["message"])
        self.write({"slangdconfig.json": '\ufeff{ // A comment, ]\n"slang.predefinedMacros": ["COUNT=1",], }'})
        self.expect_clean()
        self.expect_clean("slangdconfig.json")

    def test_overrides_and_profiles(self):
        config = {"slanglens.overrides": [{"files": ["passes/*.slang"], "slang.predefinedMacros": ["COUNT=1"]}],
                  "slanglens.profiles": {"shadow": {"slang.predefinedMacros": ["COUNT=2"]}}}
        self.serve({"slangdconfig.json": json.dumps(config), "passes/a.slang": NEEDS_MACRO, "main.slang": NEEDS_MACRO})
        self.open("passes/a.slang")
        self.expect_clean("passes/a.slang")
        self.expect_codes(["E30015"])
        self.client.request("workspace/executeCommand", {"command": "slanglens.selectProfile", "arguments": [{"name": "shadow"}]})
        self.expect_clean()
        self.assertEqual(self.client.request("slanglens/profiles", {"textDocument": {"uri": self.uri()}}),
                         {"profiles": ["shadow"], "active": "shadow"})
        self.run_command("check", status=1)
        self.run_command("check", "--profile", "shadow")
        self.run_command("check", "--profile", "none", status=2)
