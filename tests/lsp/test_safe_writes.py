"""What the commands and the editor's edits must not damage."""

import json
import os
import unittest

from client import CAPABILITIES, ResponseError, apply_edits
from fixture import Fixture

KERNEL = 'RWStructuredBuffer<float> a, b;\n[shader("compute")] [numthreads(1, 1, 1)] void go() { a[0] = b[0] + 1; }\n'


class Outputs(Fixture):
    def test_no_input_is_replaced(self):
        files = {
            "main.slang": 'import lib;\n#include "part.h"\n' + KERNEL,
            "lib.slang": "// lib",
            "part.h": "// part",
            "slangdconfig.json": "{}",
            "b.bin": "1234",
        }
        self.write(files)
        os.link(self.root / "lib.slang", self.root / "hard")
        (self.root / "soft").symlink_to("part.h")
        commands = [
            ["--emit", "hlsl", "main.slang", "-o", name]
            for name in ("./main.slang", "hard", "soft", "slangdconfig.json")
        ]
        commands += [
            ["run", "main.slang", "--buffer", "a=0", "--buffer", "b=@b.bin", "--save", f"a={name}"]
            for name in ("lib.slang", "b.bin")
        ]
        commands += [
            ["slangc", "main.slang", "-target", "hlsl", *more]
            for more in (["-o", "part.h"], ["-o", "x", "-depfile", "main.slang"])
        ]
        for command in commands:
            self.assertIn("would replace the input", self.run_command(*command, status=2).stderr)
        self.assertEqual({name: (self.root / name).read_text() for name in files}, files)

    def test_a_buffer_may_go_back_to_its_own_file(self):
        self.write({"main.slang": KERNEL, "a.bin": "1234"})
        self.run_command("run", "main.slang", "--buffer", "a=@a.bin", "--buffer", "b=1", "--save", "a=a.bin")
        self.assertEqual((self.root / "a.bin").read_bytes(), b"\0\0\0\x40")

    def test_two_results_do_not_share_a_file(self):
        self.write({"main.slang": KERNEL})
        result = self.run_command("run", "main.slang", "--save", "a=out", "--save", "b=./out", status=2)
        self.assertIn("two results", result.stderr)
        self.assertFalse((self.root / "out").exists())


class Format(Fixture):
    def content(self, name):
        return (self.root / name).read_text()

    def test_read_only_files_and_other_languages_stay(self):
        self.write(
            {"held.slang": "int  a;\n", "tool.py": "if x:\n    y\n", "host.h": "int  a;\n", "free.hlsl": "int  a;\n"}
        )
        (self.root / "held.slang").chmod(0o444)
        done = self.run_command("format", "held.slang", "tool.py", "host.h", "free.hlsl", status=2)
        self.assert_has(
            done.stderr, "held.slang': it is read-only", "'tool.py' is left alone", "'host.h' is left alone"
        )
        self.assertEqual(
            [self.content(name) for name in ("held.slang", "tool.py", "host.h", "free.hlsl")],
            ["int  a;\n", "if x:\n    y\n", "int  a;\n", "int a;\n"],
        )

    def test_hard_links_stay_one_file(self):
        self.write({"a.slang": "int    a;\n"})
        os.link(self.root / "a.slang", self.root / "twin")
        self.run_command("format", "a.slang")
        self.assertEqual((self.content("twin"), sorted(os.listdir(self.root))), ("int a;\n", ["a.slang", "twin"]))

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_the_owner_stays(self):
        self.write({"a.slang": "int  a;\n"})
        os.chown(self.root / "a.slang", 1234, 4321)
        self.run_command("format", "a.slang")
        status = (self.root / "a.slang").stat()
        self.assertEqual((status.st_uid, status.st_gid, self.content("a.slang")), (1234, 4321, "int a;\n"))

    def test_arguments_that_another_files_macro_makes_a_string_of(self):
        self.write(
            {
                "inc/text.h": "#define quote(x) \\\n  #x\n",
                "inc/all.h": '#include "text.h"\n#define SAME(x) x\n',
                "a.slang": '#include "inc/all.h"\nint a=quote(1+2)+SAME(1+2)+AABB(1+2);\n',
                "b.slang": '#include "gone.h"\nint a=MAYBE(1+2)+call(1+2);\n',
            }
        )
        self.run_command("format", ".")
        self.assertIn("a = quote(1+2) + SAME(1 + 2) + AABB(1 + 2);", self.content("a.slang"))
        self.assertIn("a = MAYBE(1+2) + call(1 + 2);", self.content("b.slang"))

    def test_slangds_settings_choose_the_style(self):
        def indent(**keys):
            self.write(
                {
                    "a.slang": "void f() {\ng();\ng();\n}\n",
                    "styles/mine": "IndentWidth: 7",
                    "slangdconfig.json": json.dumps(
                        {f"slang.format.clangFormat{key}": value for key, value in keys.items()}
                    ),
                }
            )
            self.run_command("format", "a.slang")
            return self.content("a.slang").splitlines()[-2].index("g")

        self.assertEqual([indent(), indent(FallbackStyle="llvm"), indent(FallbackStyle="none")], [4, 2, 0])
        self.write({".clang-format": "IndentWidth: 3"})
        self.assertEqual(
            [
                indent(FallbackStyle="llvm", Style="file"),
                indent(Style="WebKit"),
                indent(Style="{IndentWidth: 5}"),
                indent(Style="file:styles/mine"),
                indent(Style="{BasedOnStyle: InheritParentConfig}"),
            ],
            [3, 4, 5, 7, 3],
        )

    def test_a_broken_style_is_named_and_changes_nothing(self):
        self.write({"a.slang": "int  a;\n", ".clang-format": "IndentWidth: 2\nUseTab: [\n"})
        self.assert_has(self.run_command("format", ".", status=2).stderr, ".clang-format", "line 3")
        self.assertEqual(self.content("a.slang"), "int  a;\n")

    def test_typing_and_ranges_break_lines_only_when_allowed(self):
        for allowed, wanted in ((False, "\n    a = 1; b = 2;\n"), (True, "\n    a = 1;\n    b = 2;\n")):
            self.serve(
                "void f() {\n    $(start)a = 1; b=2;$(end)\n}\n",
                initializationOptions={
                    f"slang.format.allowLineBreakChangesIn{kind}Formatting": allowed for kind in ("OnType", "Range")
                },
            )
            start, end = self.at("start")["position"], self.at("end")["position"]
            for edits in (
                self.ask_file("onTypeFormatting", position=end, ch=";"),
                self.ask_file("rangeFormatting", range={"start": start, "end": end}),
            ):
                self.assertIn(wanted, apply_edits(self.text(), edits))


class Sarif(Fixture):
    def run_in(self, folder, *arguments):
        root, self.root = self.root, self.root / folder
        done = self.run_command("check", *arguments, status=1)
        self.root = root
        return done.stdout

    def test_paths_start_at_the_repository_and_rules_are_described(self):
        self.write(
            {".git/HEAD": "", "gpu/lit/a.slang": "import b;\nint f() { return lost; }", "gpu/b.slang": "Gone g;"}
        )
        [run] = json.loads(self.run_in("gpu/lit", "a.slang", "-I", "..", "--format", "sarif"))["runs"]
        self.assertEqual(run["originalUriBaseIds"]["%SRCROOT%"]["uri"], self.root.as_uri() + "/")
        self.assertEqual(
            {result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]},
            {"gpu/b.slang", "gpu/lit/a.slang"},
        )
        for result in run["results"]:
            rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
            self.assertEqual(rule["id"], result["ruleId"])
            for key in ("shortDescription", "fullDescription", "help"):
                self.assertIn("…", rule[key]["text"])
        self.assertIn("file=gpu/b.slang,", self.run_in("gpu", "b.slang", "--format", "github"))

    def test_a_fingerprint_outlasts_a_move(self):
        def fingerprints(text):
            (self.root / "main.slang").write_bytes(text.encode())
            return [
                result["partialFingerprints"]
                for result in json.loads(self.run_in(".", "--format=sarif"))["runs"][0]["results"]
            ]

        first, second = fingerprints("A a;\nB b;\n")
        self.assertNotEqual(first, second)
        # What GitHub's upload action computes for a last line of one `d`.
        self.assertEqual(fingerprints("\n d")[0], {"primaryLocationLineHash": "a23a3dc5e078b07b:1"})
        self.assertEqual(fingerprints("// new\r\n  A a;\r\nB b;\r\n"), [first, second])


class Capabilities(Fixture):
    SOURCE = "[Differentiable] float $(f)f(float x) { return $(typo)sinhh(x); }\n"

    def actions(self, mark):
        position = self.at(mark)["position"]
        return self.ask_file("codeAction", range={"start": position, "end": position}, context={"diagnostics": []})

    def test_every_edit_carries_the_version(self):
        self.serve(
            self.SOURCE,
            capabilities=CAPABILITIES | {"workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}}},
        )
        edits = [self.actions("typo")[0]["edit"]]
        self.replace("sinhh", "sinh")
        edits.append(self.ask("rename", "f", newName="g"))
        self.client.request(
            "workspace/executeCommand", next(a for a in self.actions("f") if "generated" in a["title"])["command"]
        )
        edits.append(self.client.sent("workspace/applyEdit")[0]["edit"])
        self.assertEqual(
            [edit["documentChanges"][0]["textDocument"] for edit in edits],
            [{"uri": self.uri(), "version": version} for version in (1, 2, 2)],
        )

    def test_with_no_versions_an_edit_of_old_text_is_refused(self):
        self.serve("[Differentiable] float $(f)f(float x) { %s return x; }" % ("x = sin(x) * x;" * 100))
        request = self.client.start(
            "workspace/executeCommand",
            {
                "command": "slanglens.insertDerivative",
                "arguments": [{"uri": self.uri(), "position": self.at("f")["position"], "view": "bwd"}],
            },
        )
        self.client.edit(self.uri(), 0, 0, "// new\n")
        with self.assertRaisesRegex(ResponseError, "has changed"):
            self.client.response(request)
        self.assertEqual(self.client.sent("workspace/applyEdit"), [])

    def test_a_client_that_takes_only_commands(self):
        self.serve(self.SOURCE, capabilities={"workspace": {"applyEdit": True}})
        actions = self.actions("typo")
        self.assertEqual({frozenset(action) for action in actions}, {frozenset(["title", "command", "arguments"])})
        self.client.request("workspace/executeCommand", actions[0])
        self.assertIn("return sinh(x)", self.edited(self.client.sent("workspace/applyEdit")[0]["edit"]))
        self.replace("return", " return")
        with self.assertRaisesRegex(ResponseError, "has changed"):
            self.client.request("workspace/executeCommand", actions[0])

    def test_a_client_that_cannot_apply_edits_is_sent_none(self):
        self.serve(self.SOURCE.replace("sinhh", "sinh"), capabilities={})
        self.assertEqual([action for action in self.actions("f") if "Insert" in action["title"]], [])
        change = self.client.request(
            "workspace/executeCommand",
            {
                "command": "slanglens.insertDerivative",
                "arguments": [{"uri": self.uri(), "position": self.at("f")["position"], "view": "fwd"}],
            },
        )
        self.assertIn("f_fwd", self.edited(change))
        self.assertEqual(self.client.sent("workspace/applyEdit"), [])
