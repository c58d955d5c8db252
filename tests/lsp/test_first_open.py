"""A project with no settings: what is learnt from it, what stays quiet, and what must not."""

import json
import os

from client import ResponseError
from fixture import Fixture, side_by_side

load_tests = side_by_side

SIZED = "static const int items[COUNT] = { 1, 2, 3 };\n"
COMPUTES_COUNT = 'void load(int n) { defines.add("COUNT", std::to_string(n)); }\n'
KERNEL = 'RWStructuredBuffer<int> result;\n[shader("compute")] [numthreads(1, 1, 1)]\nvoid main() { result[0] = %s; }\n'
AS_WORKSPACE = '{ "slang.searchInAllWorkspaceDirectories": true }'


class Project(Fixture):
    def findings(self, files, *flags, status=0):
        self.write(files)
        return json.loads(self.run_command("check", "--format", "json", *flags, status=status).stdout)

    def expect(self, files, codes, *flags):
        """Checks the folder, and returns the messages."""
        self.write(files)
        fails = any(code.startswith("E") and code != "E15205" for code in codes)
        found = self.findings({}, *flags, status=int(fails))
        self.assertEqual([item["code"] for item in found], codes, found)
        return "\n".join(item["message"] for item in found)

    def settings(self):
        return (self.root / "slangdconfig.json").read_text()

    def fix(self, mark, title):
        position = self.at(mark)["position"]
        context = {"diagnostics": [], "only": ["quickfix"]}
        actions = self.ask_file("codeAction", range={"start": position, "end": position}, context=context)
        self.assertEqual([title in action["title"] for action in actions], [True], actions)
        if "edit" in actions[0]:
            self.client.edit(self.uri(), 0, len(self.text()), self.edited(actions[0]["edit"]))
        else:
            self.client.request("workspace/executeCommand", actions[0]["command"])


class Learning(Project):
    def test_a_value_from_each_kind_of_file(self):
        command = ["slangc", "main.slang", "-DCOUNT=3", "-target", "spirv"]
        hosts = {
            "CMakeLists.txt": "set(N 3)\nadd_custom_command(COMMAND ${SLANGC} main.slang\n -D COUNT=${N} -o m.spv)",
            "build.sh": "FLAGS='-DCOUNT=3'\nslangc $FLAGS \\\n main.slang -o m.spv",
            "build.bat": "set N=3\r\nslangc.exe main.slang -DCOUNT=%N% -o m.spv\r\n",
            "Makefile": "FLAGS := -DCOUNT=3\nm.spv:\n\tslangc ${FLAGS} main.slang -o $@",
            "compile_commands.json": json.dumps([{"directory": str(self.root), "arguments": command}]),
            "app.py": "\ufeffmodule = load('main.slang', defines={'COUNT': 3})",
            "app.cpp": 'void load() { DefineList defines; defines.add("COUNT", "3"); }',
            "keywords.py": "module = load(path, defines=dict(COUNT=3))",
            "build.rs": 'fn main() { Command::new("slangc").arg("main.slang").arg("-D").arg("COUNT=3").status(); }',
            "app.rs": 'fn load() { options.macro_define("COUNT", "3"); }',
        }
        for name, text in hosts.items():
            with self.subTest(name):
                self.assert_has(self.expect({"main.slang": SIZED, name: text}, ["L1110"]), "COUNT=3", name)
            (self.root / name).unlink()

    def test_the_value_is_really_used(self):
        self.write({"main.slang": SIZED, "build.sh": "slangc main.slang -DCOUNT=2 -o m.spv"})
        self.assertIn("error", [item["severity"] for item in self.findings({}, status=1)])

    def test_a_value_that_is_a_factor_or_a_type(self):
        source = "static const REAL half = 0.5;\nfloat f(float x) { return x*GAIN; }"
        self.expect({"main.slang": source, "a.py": "defines = {'GAIN': 2, 'REAL': 'float'}"}, ["L1110", "L1110"])

    def test_a_folder_of_the_project(self):
        self.write({"shaders/main.slang": SIZED, "other/bad.hlsl": "import nothing;"})
        self.expect({"build.sh": "slangc shaders/main.slang -DCOUNT=3 -o m.spv"}, ["E30015"], "shaders")
        self.expect({"CMakeLists.txt": ""}, ["L1110"], "shaders")
        self.assertIn("named alone", self.run_command("check", "shaders/main.slang", status=1).stderr)

    def test_a_type_that_the_host_writes(self):
        host = 'auto text = "struct Made\\n" "{ int a; }";'
        self.expect({"main.slang": "uniform Made made;", "a.cpp": host}, ["L1111"])

    def test_a_comment_defines_nothing(self):
        self.expect(
            {"main.slang": SIZED, "a.sh": "# slangc main.slang -DCOUNT=3", "a.c": '// defines.add("COUNT");'},
            ["E30015"],
        )

    def test_a_table_of_the_host_renames_nothing(self):
        self.expect(
            {
                "main.slang": "#define DECLARE(n) int u##n;\nDECLARE(16)\nint f() { return u16; }",
                "app.cpp": 'auto definitions = { Type{"u16", 2} };',
            },
            [],
        )

    def test_settings_win(self):
        self.expect({"main.slang": SIZED, "build.sh": "slangc main.slang -DCOUNT=2 -o m.spv"}, [], "-DCOUNT=3")
        self.expect({"slangdconfig.json": '{ "slanglens.learnFromProject": false }'}, ["E30015"])

    def test_slangc_learns_nothing(self):
        self.write(
            {
                "main.slang": KERNEL % "COUNT",
                "slangdconfig.json": AS_WORKSPACE,
                "build.sh": "slangc main.slang -DCOUNT=2 -o m.spv",
            }
        )
        self.assert_has(self.run_command("slangc", "main.slang", "-target", "hlsl", status=1).stderr, "E30015")
        done = self.run_command("run", "main.slang", "--buffer", "result=0")
        self.assert_has(done.stdout + done.stderr, "result: 2", "L1110", "build.sh:1")

    def test_nothing_is_run(self):
        self.write({"main.slang": SIZED, "build.sh": "slangc main.slang -DCOUNT=$(touch ran) `touch ran` -o m.spv"})
        self.run_command("check")
        self.run_command("init")
        self.assertFalse((self.root / "ran").exists())

    def test_a_search_path_chooses_among_copies(self):
        files = {
            "a/lib.slang": "",
            "b/lib.slang": "int answer() { return 1; }",
            "src/main.slang": "import lib;\nint f() { return answer(); }",
            "app.py": "device = Device(include_paths=[ROOT / 'b'])",
        }
        self.assert_has(self.expect(files, ["L1112"]), "app.py:1")

    def test_a_flag(self):
        self.expect(
            {
                "main.slang": "enum Kind { Lit }\nKind f() { return Lit; }",
                "build.sh": "slangc main.slang -unscoped-enum -o m.spv",
            },
            ["L1112"],
        )

    def test_hover_names_the_source_and_follows_it(self):
        self.serve(
            {"main.slang": "int f() { return $(use)COUNT; }", "app.py": "import app\nload(defines={'COUNT': 3})"}
        )
        self.expect_codes(["L1110"])
        self.assert_has(self.hover("use"), "COUNT 3", "app.py:2")
        self.write({"app.py": "load(defines={'COUNT': size})"})
        self.expect_codes(["L1111"])
        self.assert_has(self.hover("use"), "app.py:1", "not known")


class UnknownValues(Project):
    def test_it_is_said_once(self):
        user = "int f() { return COUNT + COUNT; }"
        self.expect({"a.slang": SIZED + user, "b.slang": user, "app.cpp": COMPUTES_COUNT}, ["L1111"])

    def test_other_mistakes_are_still_errors(self):
        self.write({"app.cpp": COMPUTES_COUNT})
        self.expect({"main.slang": "int f() { return COUNT + CONUT; }"}, ["L1111", "E30015"])
        self.expect({"main.slang": "#if COUNT > 2\nint f() { return abs(1, 2); }\n#endif"}, ["L1111", "E39999"])

    def test_a_loop_that_it_bounds(self):
        loop = "[Differentiable] float f(float x) { for (int i = 0; i < last; i++) x *= x; return x; }"
        self.write({"app.cpp": COMPUTES_COUNT})
        self.expect("static const int n = COUNT;\nstatic const int last = n - 1;\n" + loop, ["L1111"])
        self.expect("uniform int last;\n" + loop, ["E30510"])

    def test_two_that_must_differ(self):
        self.expect(
            {
                "main.slang": "#if MODE != OFF\nint f() { return typo; }\n#endif",
                "app.py": "load(defines={'MODE': mode, 'OFF': off})",
            },
            ["L1111", "L1111", "E30015"],
        )

    def test_an_error_directive_that_asks_for_it(self):
        self.expect({"main.slang": "#ifndef COUNT\n#error Define COUNT\n#endif", "app.cpp": COMPUTES_COUNT}, ["L1111"])
        self.expect({"main.slang": "#ifndef OTHER\n#error Define OTHER\n#endif"}, ["E15900"])

    def test_names_that_only_its_branches_declare(self):
        source = "#if COUNT == 1\nint one;\n#elif COUNT == 2\nint two;\n#endif\nint f() { return one + two%s; }"
        self.expect({"main.slang": source % "", "app.cpp": COMPUTES_COUNT}, ["L1111"])
        self.expect({"main.slang": source % " + three"}, ["L1111", "E30015"])

    def test_code_that_needs_it_is_never_compiled(self):
        self.write({"app.cpp": COMPUTES_COUNT, "slangdconfig.json": AS_WORKSPACE})
        for before in (
            "int value() { return COUNT; }",
            "int value() {\n#if COUNT\nreturn 1;\n#endif\nreturn 2; }",
            "#if COUNT\nint value() { return 1; }\n#else\nint value() { return 2; }\n#endif",
            "#if COUNT\n#define ONE 1\n#else\n#define ONE 2\n#endif\nint value() { return ONE; }",
            "struct S { int a;\n#if COUNT\nint b;\n#endif\n}\nint value() { return sizeof(S); }",
            "#if !COUNT\nint pick(int x) { return 1; }\n#endif\nint pick(float x) { return 2; }\n"
            "int value() { return pick(1); }",
        ):
            self.write(before + "\n" + KERNEL % "value()")
            for command in (["run", "--buffer", "result=0"], ["--emit", "hlsl"]):
                done = self.run_command(*command, "main.slang", status=1)
                self.assert_has(done.stderr, "[L1114]", "'COUNT'")
                self.assertEqual(done.stdout, "")
        self.write("int unused() { return COUNT; }\n" + KERNEL % "7")
        self.assert_has(self.run_command("run", "main.slang", "--buffer", "result=0").stdout, "result: 7")

    def test_a_missing_macro_is_offered_a_definition(self):
        self.serve(
            {
                "main.slang": "static const bool kUseFog = $(use)USE_FOG;\nbool f() { return USE_FOG; }",
                "slangdconfig.json": '// Ours.\n{ "slang.predefinedMacros": ["A"] }',
            }
        )
        self.expect_codes(["E30015"])
        self.fix("use", "Define the macro")
        self.expect_clean()
        self.assertEqual(self.settings(), '// Ours.\n{ "slang.predefinedMacros": ["USE_FOG=1", "A"] }')

    def test_a_macro_is_not_taken_for_a_misspelling(self):
        self.assertNotIn("fdim", self.expect("int f() { return DIM; }", ["E30015"]))


class OtherBranches(Project):
    SOURCE = (
        "float twice(float x) { return 2 * x; }\n"
        "float f(float x) {\n#if COUNT\n return x;\n#else\n %s\n#endif\n}\n"
    )

    def check(self, code, codes):
        return self.expect({"main.slang": self.SOURCE % code, "app.cpp": COMPUTES_COUNT}, ["L1111", *codes])

    def test_mistakes_are_found(self):
        self.assert_has(self.check("return twise(x);", ["E30015"]), "'twise'", "another 'COUNT'")
        self.check("float y = x * gian; return y;", ["E30015"])
        self.assert_has(self.check("return twice(x, min(x, 1));", ["E39999"]), "at most 1")
        self.check("return sin(x, x);", ["E39999"])
        self.check("\n#if COUNT > 1\n return twise(x);\n#endif", ["E30015"])

    def test_right_code_is_quiet(self):
        for code in (
            "float a, unused; vector<float, 2> idle; float* nowhere; [unroll] while (true) return a;",
            "return select(x > 0, x, 1,);",
            "return twice(bit_cast<float, uint>(1u));",
            "return spirv_asm { result:$$float = OpExtInst glsl450 Sin $x };",
            "enum Local { first, second = 2 }; again: for (;;) return x.yyy;",
            "\n#if 0\n return rotten(x);\n#endif",
            "\n#define twice(a, b) a\n return twice(x, x);",
            "return SHOUT(anything);",
        ):
            with self.subTest(code):
                self.check(code, [])

    def test_a_branch_that_settings_or_the_only_value_rule_out(self):
        source = self.SOURCE % "return twise(x);"
        self.expect({"main.slang": source, "a.sh": "slangc main.slang -DCOUNT=1 -o a.spv"}, ["L1110"])
        self.expect({"b.sh": "slangc main.slang -DCOUNT=0 -o b.spv"}, ["L1110", "E30015"])
        self.assertEqual([item["code"] for item in self.findings({}, "--all-variants", status=1)].count("E30015"), 1)
        self.expect({}, [], "-DCOUNT=1")

    def test_it_does_not_keep_the_chosen_variant_from_compiling(self):
        build = "slangc main.slang -DCOUNT=%d -o a.spv"
        source = (self.SOURCE % "return twise(x);").replace("float f", "[Differentiable] float f")
        self.write({"main.slang": source, "a.sh": build % 1, "b.sh": build % 0, "slangdconfig.json": AS_WORKSPACE})
        self.assertNotIn("twise", self.run_command("--emit", "fwd", "main.slang", "--function", "f").stderr)

    def test_a_header_that_the_host_shares(self):
        header = self.SOURCE % "return std::sqrtf(x);"
        self.expect({"main.slang": '#include "shared.h"', "shared.h": header, "app.cpp": COMPUTES_COUNT}, ["L1111"])

    def test_an_edit_in_the_branch(self):
        build = "slangc main.slang -DCOUNT=%d -o a.spv"
        self.serve({"main.slang": self.SOURCE % "return twice(x);", "a.sh": build % 1, "b.sh": build % 0})
        self.expect_codes(["L1110"])
        self.replace("twice(x);", "twise(x);")
        self.expect_codes(["L1110", "E30015"])
        self.replace("twise(x);", "twice(x);")
        self.expect_codes(["L1110"])


class OneCause(Project):
    LONG = "import gone;\n" + "".join(f"float f{n}(float x) {{ return shade(x) * kGain + {n}; }}\n" for n in range(40))

    def test_a_lone_value_in_a_long_module(self):
        use = "float g(float x) { return %s; }"
        self.expect(self.LONG + use % "x * weight", ["E00001", "E30015"])
        for code in ("weight * weight", "weight * height", "gWeight", "weight(x)", "nrcMask + NrcQuery(x)"):
            with self.subTest(code):
                self.expect(self.LONG + use % code, ["E00001"])
        self.expect("import gone;\n" + use % "x * weight", ["E00001"])

    def test_too_many_arguments_of_an_unknown_type(self):
        source = "import gone;\nfloat f(float x) { return x; }\nfloat g(Thing t) { return %s; }"
        self.expect(source % "f(t, 1)", ["E00001", "E39999"])
        self.expect(source % "f(t) + max(t, 1)", ["E00001"])

    def test_a_parameter_behind_an_unknown_macro(self):
        source = "void f(COUNT RWTexture2D<float> dst) { uint2 n; dst.GetDimensions(n.x, n.y); dst[n] = 1; }"
        self.expect({"main.slang": source, "app.cpp": COMPUTES_COUNT}, ["L1111"])

    def test_a_header_of_a_branch_that_is_not_taken(self):
        includer = '#if 0\n#include "sdk.h"\n#include "bridge.slangh"\n#endif'
        self.expect({"main.slang": includer, "bridge.slangh": "SdkLight f() { return sdkLight(); }"}, ["L1113"])

    def test_costs_and_insertion_beside_an_error(self):
        loop = "[MaxIters(10)] for (int i = 0; i < n; i++) x = sin(x); return x;"
        self.serve(
            f"[Differentiable] float $(good)good(float x, int n)$(fine) {{ {loop} }}\n"
            f"[Differentiable] float $(bad)bad(float x, int n) {{ x *= nothing; {loop} }}\n"
        )
        hints = [hint for hint in self.ask_file("inlayHint") if "backward keeps" in hint["label"]]
        self.assertEqual({hint["position"]["line"] for hint in hints}, {self.at("good")["position"]["line"]})

        def insert(mark):
            place = {"uri": self.uri(), "position": self.at(mark)["position"], "view": "bwd"}
            command = {"command": "slanglens.insertDerivative", "arguments": [place]}
            self.client.request("workspace/executeCommand", command)

        with self.assertRaisesRegex(ResponseError, "nothing"):
            insert("bad")
        insert("good")
        self.assertIn("BackwardDerivativeOf(good)", json.dumps(self.client.sent("workspace/applyEdit")))

    def test_a_missing_file(self):
        user = "\nThing f(float3 v) { return make(v.extended); }"
        self.expect("import absent;" + user, ["E00001"])
        self.expect('#include "absent.h"' + user, ["E15300"])
        self.expect({"main.slang": "import lib;" + user, "lib.slang": "__exported import absent;"}, ["E00001"])
        self.expect({"lib.slang": '#include "absent.h"'}, ["E15300"])

    def test_a_missing_headers_macros_and_types(self):
        self.expect(
            """
            #include "absent.h"
            BEGIN_TABLE(Lights)
            END_TABLE
            struct Pass { int a; }
            int first(kit_Pointer(Light) lights,
                      const uint count,
                      const kit_Image image) { return 1; }
            int twice(Narrow x) { return 1; }
            int twice(Wide x) { return 2; }
            int f() { return first(1, 2, 3) + twice(1); }
            """,
            ["E15300"],
        )

    def test_more_names_than_the_limit_of_errors(self):
        self.expect('#include "absent.h"\n' + "".join(f"Thing t{i};\n" for i in range(1100)), ["E15300"])

    def test_it_hides_no_other_mistake(self):
        self.expect("import absent;\nint f(int weight) { return weigth; }", ["E00001", "E30015"])
        self.expect("import absent;\nint g(Thing t) { return 1; }\nint f() { return g(1, 2); }", ["E00001", "E39999"])
        self.expect("import absent;\nint f() { return abs(1, 2); }", ["E00001", "E39999"])
        self.expect(
            {"main.slang": "import lib;\nint f() { return typo; }", "lib.slang": "import absent;"}, ["E00001", "E30015"]
        )

    def test_an_error_does_not_repeat_in_importers(self):
        self.expect(
            {"lib.slang": "int f() { return typo; }", "a.slang": "import lib;", "b.slang": "import a;"}, ["E30015"]
        )
        self.assert_has(self.run_command("check", "b.slang", status=1).stdout, "lib.slang:1")

    def test_a_submodule_that_is_not_checked_out(self):
        files = {".gitmodules": '[submodule "kit"]\n\tpath = external/kit\n', "main.slang": '#include "kit/a.h"'}
        self.assert_has(self.expect(files, ["E15300"]), "'external/kit' is not checked out")

    def test_a_likely_folder_is_offered(self):
        self.serve(
            {
                "main.slang": "import $(use)lib;\nint g() { return f(); }",
                "../engine/shaders/lib.slang": "int f() { return 1; }",
            }
        )
        self.expect_codes(["E00001"])
        self.fix("use", "Add the search path")
        self.expect_clean()
        self.assertEqual(json.loads(self.settings()), {"slang.additionalSearchPaths": ["../engine/shaders"]})

    def test_a_precompiled_module(self):
        self.assert_has(
            self.expect({"lib.slang-module": "RIFF", "main.slang": "import lib;"}, ["E00001"]), "precompiled"
        )

    def test_what_reaches_no_error_works(self):
        good = "[Differentiable] float square(float x) { return x * x; }\n"
        self.write("int broken() { return typo; }\n" + good + KERNEL % "int(square(3))")
        done = self.run_command("run", "main.slang", "--buffer", "result=0")
        self.assert_has(done.stdout + done.stderr, "result: 9", "[L1116]")
        self.assert_has(self.run_command("--emit", "bwd", "main.slang", "--function", "square").stdout, "square")
        self.run_command("--emit", "hlsl", "main.slang", "--function", "broken", status=1)
        self.run_command("slangc", "main.slang", "-target", "hlsl", status=1)
        done = self.run_command("gradcheck", "main.slang", status=1)
        self.assert_has(done.stdout + done.stderr, "E30015", "1 passed")

    def test_a_body_that_is_not_closed(self):
        for rest in ("return", "return x;", "return x *"):
            self.write("[Differentiable] float f(float x) { " + rest + "\n[Differentiable]\nvoid g() {}")
            self.assertIn("E2000", self.run_command("--emit", "fwd", "main.slang", "--function", "f", status=1).stderr)

    def test_compiling_names_only_the_missing_file(self):
        self.write("import gone;\n" + KERNEL % "fromGone(1)")
        done = self.run_command("--emit", "hlsl", "main.slang", status=1)
        self.assertEqual(done.stderr.count("error["), 1)
        self.assert_has(done.stderr, "E00001")

    def test_each_way_to_reach_an_error(self):
        for before in (
            "int inner() { return typo; }\nint value() { return inner(); }",
            "static int global = typo;\nint value() { return global; }",
            "struct S { int a = typo; }\nint value() { S s = {}; return s.a; }",
            "int pick(Typo x) { return 1; }\nint pick(float x) { return 2; }\nint value() { return pick(1); }",
            "interface I { int get(); }\nstruct S : I { int get() { return typo; } }\n"
            "int call<T : I>(T t) { return t.get(); }\nint value() { S s; return call(s); }",
            "struct S { int a; }\nS operator+(S a, S b) { return typo; }\n"
            "int value() { S s = { 1 }; return (s + s).a; }",
            "struct S { property int p { get { return typo; } } }\nint value() { S s; return s.p; }",
            "int take(int x = typo) { return x; }\nint value() { return take(); }",
            "[Differentiable] float f(float x) { return x; }\n"
            "[ForwardDerivativeOf(f)] DifferentialPair<float> rule(DifferentialPair<float> x) { return typo; }\n"
            "int value() { return int(fwd_diff(f)(diffPair(1.0, 1.0)).d); }",
        ):
            self.write(before + "\n" + KERNEL % "value()")
            self.assert_has(
                self.run_command("run", "main.slang", "--buffer", "result=0", status=1).stderr, "error[E30015]"
            )


class Honesty(Project):
    def test_the_summary_says_what_was_assumed(self):
        self.write(
            {"main.slang": "int f() { return COUNT + SIZE; }", "app.py": "load(defines={'COUNT': n, 'SIZE': 2})"}
        )
        self.assert_has(self.run_command("check").stderr, "Assumed: 'SIZE=2' (app.py:1)", "unknown value of 'COUNT'")
        self.assert_has(self.run_command("check", "--warnings-as-errors", status=1).stdout, "L1110", "L1111")
        self.assertNotIn("Assumed", self.run_command("check", "--warnings-as-errors", "-DCOUNT=1", "-DSIZE=1").stderr)

    def test_checking_no_file_fails(self):
        self.assertEqual(self.findings({"notes.txt": ""}, status=1), [])
        self.assert_has(self.run_command("check", status=1).stderr, "slanglens.extensions")

    def test_a_gradient_check_of_no_file_fails(self):
        self.assertIn("no Slang file", self.run_command("gradcheck", status=1).stderr)

    def test_every_variant(self):
        self.write(
            {
                "main.slang": "int both() { return one; }\n#if MODE == 2\nint second() { return two; }\n#endif",
                "build.sh": "slangc main.slang -DMODE=1 -o a.spv\nslangc main.slang -DMODE=2 -o b.spv",
            }
        )
        errors = [item for item in self.findings({}, "--all-variants", status=1) if item["severity"] == "error"]
        self.assertEqual([item["message"].rpartition(" (")[2] for item in errors], ["in MODE=1; MODE=2)", "in MODE=2)"])

    def test_every_profile(self):
        profiles = {name: {"slang.predefinedMacros": [name.upper()]} for name in ("fog", "rain")}
        self.write(
            {
                "main.slang": "#ifdef RAIN\nint f() { return typo; }\n#endif",
                "slangdconfig.json": json.dumps({"slanglens.profiles": profiles}),
            }
        )
        self.run_command("check")
        self.assert_has(self.expect({}, ["E30015"], "--all-variants"), "(in rain)")


class OlderSlang(Project):
    SOURCE = "[SpecializationConstant] const float gain = 1;\nstatic const float $(use)twice = gain * 2;\n"

    def test_a_pinned_release(self):
        self.expect(self.SOURCE, ["E31226"])
        self.assert_has(
            self.expect({"CMakeLists.txt": 'set(SLANG_VERSION "2025.10.4")'}, ["L1112", "L1115"]), "2025.10"
        )
        self.expect({"slangdconfig.json": '{ "slanglens.slangVersion": "2026.8" }'}, ["L1115"])
        self.expect({"slangdconfig.json": '{ "slanglens.slangVersion": "2026.9" }'}, ["E31226"])

    def test_a_pin_in_a_manifest(self):
        manifest = json.dumps({"overrides": [{"name": "shader-slang", "version": "2025.6.1"}]}, indent=2)
        self.expect({"main.slang": self.SOURCE, "vcpkg.json": manifest}, ["L1112", "L1115"])

    def test_with_no_pin_the_error_names_the_setting(self):
        self.assert_has(json.dumps(self.findings(self.SOURCE, status=1)), "up to 2026.8", "slanglens.slangVersion")

    def test_what_cannot_be_compiled_says_so(self):
        source = '[shader("fragment")] float4 main(float s : SV_PointSize) : SV_Target { return s; }'
        self.write({"main.slang": source, "slangdconfig.json": '{ "slanglens.slangVersion": "2025.10" }'})
        refusal = self.run_command("--emit", "hlsl", "main.slang", status=1).stderr
        self.assertIn("error[L1117]", refusal)
        self.assertNotIn("L1115", refusal)
        self.assertIn("warning[L1117]", self.run_command("check", "--target", "spirv").stdout)

    def test_the_older_forms_of_derivatives(self):
        for source, code in (
            ("[Differentiable] T f<T : IArithmetic & IDifferentiable>(T a) { return a + a; }", "E41022"),
            ("float f() { return float.dmul(2.0, 1.0); }", "E30027"),
            (
                "struct V : IDifferentiable { typealias Differential = V; float x;\n"
                "static V dzero() { return { 0 }; } }",
                "E38110",
            ),
            (
                "interface I { [Differentiable] float f(float x); }\n"
                "struct A : I { [BackwardDerivative(b)] float f(float x) { return x; }\n"
                "void b(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); } }",
                "E38110",
            ),
        ):
            self.expect({"main.slang": source, "slangdconfig.json": '{"slanglens.slangVersion": "2026.5"}'}, ["L1115"])
            self.expect({"slangdconfig.json": '{"slanglens.slangVersion": "2026.7"}'}, [code])

    def test_a_list_calls_no_constructor_that_it_fits(self):
        structure = "struct S { int a; int b; __init() { a = b = 7; } __init(int x, int y) { a = y; b = x; } }\n"
        for release, items, value in (("2024.1", "4, 5", 5), ("2025.10", "4, 5", 4), ("2024.1", "", 0)):
            source = structure + f"static S s = {{ {items} }};\n" + KERNEL % "s.b"
            self.write({"main.slang": source, "slangdconfig.json": json.dumps({"slanglens.slangVersion": release})})
            self.assertIn(f"result: {value}", self.run_command("run", "main.slang", "--buffer", "result=9").stdout)

    def test_a_lower_bound_pins_nothing(self):
        self.expect({"main.slang": self.SOURCE, "deps.toml": 'slang = ">=2025.1"\nglslang = "2024.1"'}, ["E31226"])

    def test_the_fix_for_todays_form(self):
        self.serve(self.SOURCE, settings={"slanglens": {"slangVersion": "2025.10"}})
        self.expect_codes(["L1115"])
        self.fix("use", "static let")
        self.expect_clean()

    def test_a_setter_that_an_older_slang_did_not_ask_about(self):
        self.serve(
            """
            struct Item { int a; [mutating] void clear() { a = 0; } }
            struct Items {
                RWStructuredBuffer<Item> all;
                __subscript(int i) -> Item { get { return all[i]; } set { all[i] = newValue; } }
            }
            uniform Items items;
            void f() { $(use)items[0].clear(); }
            """,
            settings={"slanglens": {"slangVersion": "2024.1"}},
        )
        self.expect_codes(["L1115"])
        self.fix("use", "[nonmutating]")
        self.expect_clean()

    def test_each_rule_ends_with_its_release(self):
        mesh = (
            "struct V { float4 p : SV_Position; }\n"
            '[shader("mesh")] [outputtopology("triangle")] [numthreads(1, 1, 1)]\n'
            "void main(OutputVertices<V, 3> v, OutputIndices<uint3, 1> t) { SetMeshOutputCounts(3, 1); v[0].p += 1; }"
        )
        self.write({"lib.slang": "uint packSnorm2x16(float2 v) { return 0; }"})
        for source, last, first, code in (
            ("import lib;\nuint f(float2 v) { return packSnorm2x16(v); }", "2025.5", "2025.7", "E39999"),
            (
                '[shader("fragment")] float4 main(float s : SV_PointSize) : SV_Target { return s; }',
                "2025.24",
                "2026.2",
                "E30702",
            ),
            ("typedef int Count\n[[vk::binding(0)]] Texture2D t;", "2026.10", "2026.11", "E20002"),
            ("enum L { A, B }\nstatic const int raw = 0;\nstatic let kind = L(raw);", "2025.24", "2026.16", "E30019"),
            (
                "struct B { float2 a; float2 b; }\nvoid f(float2 v) {}\nvoid f(B b) {}\n"
                "void g(float2 p) { f({ p, p }); }",
                "2024.1",
                "2026.16",
                "E39999",
            ),
            (mesh, "2026.7", "2026.8", "E54005"),
            ("struct S { constexpr bool on = false; }\nvoid f(S s) { s.on = true; }", "2026.12", "2026.13", "E30011"),
        ):
            self.expect(
                {"main.slang": source, "slangdconfig.json": json.dumps({"slanglens.slangVersion": last})}, ["L1115"]
            )
            self.expect({"slangdconfig.json": json.dumps({"slanglens.slangVersion": first})}, [code])

    def test_what_no_release_accepted_is_an_error(self):
        self.expect(
            {
                "main.slang": "struct S { [mutating] void m() {} }\n"
                "void f(const S s) { s.m(); const int a = 1; a = 2; }",
                "slangdconfig.json": '{ "slanglens.slangVersion": "2024.1" }',
            },
            ["E30050", "E30011"],
        )

    def test_a_list_fills_a_struct_that_has_a_constructor(self):
        self.write(
            {
                "main.slang": "struct S { int a; int b; __init(float x) { a = b = 0; } }\nstatic S s = { 4, 5 };\n"
                + KERNEL % "s.b",
                "slangdconfig.json": '{ "slanglens.slangVersion": "2024.1" }',
            }
        )
        self.assert_has(self.run_command("run", "main.slang", "--buffer", "result=0").stdout, "result: 5")


class FindingFiles(Project):
    def test_slang_in_hlsl_files(self):
        self.expect(
            {"lib.slang": "", "a.hlsl": "import lib;\nint f() { return typo; }", "dxc.hlsl": "template <>"}, ["E30015"]
        )

    def test_extensions(self):
        self.expect(
            {"a.fx": "int f() { return typo; }", "slangdconfig.json": '{ "slanglens.extensions": [".fx"] }'}, ["E30015"]
        )

    def test_headers_of_any_extension(self):
        self.expect(
            {
                "src/main.slang": '#include "kit/a.inl"\n#include "kit/b.hpp"\nint f() { return a + b; }',
                "include/kit/a.inl": "int a;",
                "include/kit/b.hpp": "int b;",
            },
            [],
        )

    def test_the_header_of_an_hlsl_file(self):
        self.serve(
            {"pass.hlsl": '#define GAIN 2\n#include "tone.hlsli"', "tone.hlsli": "int f() { return GAIN + typo; }"},
            opened="tone.hlsli",
        )
        self.assert_has(self.expect_codes(["E30015"], "tone.hlsli")[0]["message"], "typo")

    def test_a_fragment_that_nothing_includes(self):
        self.expect(
            {"main.slang": "int shared() { return 1; }", "part.slangh": "int f() { return shared() + typo; }"},
            ["L1113", "E30015"],
        )

    def test_include_mappings(self):
        self.expect(
            {
                "main.slang": '#include "/Engine/Private/a.ush"\nint f() { return a; }',
                "../Engine/Shaders/Private/a.ush": "int a;",
                "slangdconfig.json": '{ "slanglens.includeMappings": { "/Engine": "../Engine/Shaders" } }',
            },
            [],
        )

    def test_effect_files(self):
        effect = "float gain < float low = 0; > = 1;\nPS\n{\n    float scaled(float x) { return gain * typo; }\n}"
        self.expect({"a.vfx": effect, "slangdconfig.json": '{ "slang.workspaceFlavor": "vfx" }'}, ["E30015"])

    def test_a_linked_folder(self):
        self.write({"../real/m.slang": "int f() { return typo; }"})
        os.symlink("../real", self.root / "shaders")
        self.expect({}, ["E30015"])

    def test_an_ignored_or_excluded_copy_never_wins(self):
        self.write(
            {
                "shaders/light.slang": "int added() { return 1; }",
                "build/light.slang": "",
                "tests/t.slang": "import light;\nint f() { return added(); }",
            }
        )
        self.expect({".gitignore": "/build/\n"}, [])
        self.expect({".gitignore": "", "slangdconfig.json": '{ "slanglens.exclude": ["build"] }'}, [])

    def test_a_file_named_alone_sees_the_python_environment(self):
        self.env["VIRTUAL_ENV"] = str(self.folder / "env")
        self.write(
            {
                "../env/lib/python3.12/site-packages/kit/slang/kit.slang": "int answer() { return 42; }",
                "main.slang": "import kit;\n" + KERNEL % "answer()",
            }
        )
        self.assert_has(self.run_command("run", "main.slang", "--buffer", "result=0").stdout, "result: 42")
        self.run_command("slangc", "main.slang", "-target", "hlsl", status=1)


class Init(Project):
    FILES = {
        "main.slang": SIZED + "int f() { return 1; }",
        "build.sh": "slangc main.slang -DCOUNT=3 -o m.spv",
        "CMakeLists.txt": "set(SLANG_VERSION 2025.10)",
    }

    def test_its_settings_leave_nothing_assumed(self):
        self.write(self.FILES)
        self.run_command("init")
        self.assert_has(self.settings(), '"COUNT=3"', "build.sh:1", '"2025.10"')
        self.expect({}, [], "--warnings-as-errors")

    def test_a_file_named_alone_then_sees_the_project(self):
        self.write({"main.slang": "#ifndef COUNT\n#error COUNT\n#endif", "app.cpp": COMPUTES_COUNT})
        self.run_command("init")
        self.expect({}, ["L1111"], "main.slang")

    def test_files_with_the_same_macros_share_an_override(self):
        self.write({"a.slang": SIZED, "b.slang": SIZED, "build.sh": "slangc $1 -DCOUNT=3 -o m.spv"})
        self.run_command("init")
        self.assertIn('"files": ["/a.slang", "/b.slang"]', self.settings())

    def test_it_replaces_nothing(self):
        self.write(self.FILES | {"slangdconfig.json": "{} // Ours."})
        self.run_command("init", status=2)
        self.assertEqual(self.settings(), "{} // Ours.")

    def test_the_editors_command(self):
        self.serve(self.FILES)
        self.expect_codes(["L1110"])
        command = {"command": "slanglens.init", "arguments": [{"uri": self.uri()}]}
        self.assertEqual(self.client.request("workspace/executeCommand", command), self.uri("slangdconfig.json"))
        self.expect_clean()
        with self.assertRaisesRegex(ResponseError, "already"):
            self.client.request("workspace/executeCommand", command)
