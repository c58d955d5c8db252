"""The command line."""
import json
import re
import struct
from pathlib import Path

from fixture import Fixture

BROKEN = "int f() { /* 漢 */ return nothing; }\n"
WARNS = "int f(int a) { if (a > 0) return 1; }\n"
KERNEL = """
    #ifndef SCALE
    #define SCALE 2
    #endif
    StructuredBuffer<float> inputs;
    RWStructuredBuffer<float> result;
    [shader("compute")] [numthreads(2, 1, 1)]
    void computeMain(uint3 id : SV_DispatchThreadID) { result[id.x] = inputs[id.x] * SCALE; }
    """


class Check(Fixture):
    def found(self, *arguments, status=1):
        return json.loads(self.run_command("check", "--format", "json", *arguments, status=status).stdout)

    def test_formats(self):
        self.write({"a, b.slang": BROKEN})
        [error] = self.found()
        self.assertEqual({key: error[key] for key in error if key != "message"}, {
            "file": "a, b.slang", "line": 1, "column": 26, "endLine": 1, "endColumn": 33, "severity": "error",
            "code": "E30015", "related": []})
        done = self.run_command("check", status=1)
        self.assert_has(done.stdout, "a, b.slang:1:26: error[E30015]: ", BROKEN, "^~~~~~~\n")
        self.assertEqual(done.stderr, "1 file checked: 1 error, 0 warnings\n")
        [result] = json.loads(self.run_command("check", "--format=sarif", status=1).stdout)["runs"][0]["results"]
        self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2C%20b.slang")
        self.assertTrue(self.run_command("check", "--format", "github", status=1).stdout.startswith(
            "::error file=a%2C b.slang,line=1,endLine=1,col=26,endColumn=33,title=E30015::"))

    def test_says_why_a_capture_cannot_change(self):
        self.write({"a.slang": "void f(int total) { let add = (int x) => { total += x; }; }\n"})
        [error] = self.found()
        self.assert_has(error["message"], "a lambda holds a read-only copy")

    def test_a_users_attribute_means_nothing_to_a_target(self):
        declared = "".join(f"[__AttributeUsage(_AttributeTargets.Var)] struct {name}Attribute {{ int value; }};\n"
                           for name in ("location", "semantic", "layout"))
        self.write({"a.slang": declared + """
            struct Input { [location(7)] [layout(3)] float first : A; [semantic(1)] float second : B; };
            [shader("fragment")] float main(Input input) : SV_Target { return input.first + input.second; }
            """})
        self.assert_has(self.run_command("--emit", "hlsl", "a.slang").stdout, "first : A;", "second : B;")
        self.assert_has(self.run_command("--emit", "glsl", "a.slang").stdout, "(location = 0) in", "(location = 1) in")

    def test_the_problem_matcher_of_vs_code_reads_the_text(self):
        self.write({"a: b.slang": BROKEN, "c.slang": WARNS, "d.slang": "int twice;\nint twice;\n"})
        manifest = json.loads((Path(__file__).parents[2] / "ide/vscode/package.json").read_text())
        pattern = manifest["contributes"]["problemMatchers"][0]["pattern"]
        keys = ("file", "line", "column", "severity", "code", "message")
        matches = re.finditer(pattern["regexp"], self.run_command("check", status=1).stdout, re.M)
        self.assertEqual([[match[pattern[key]] for key in keys] for match in matches],
                         [[str(found[key]) for key in keys] for found in self.found()])

    def test_a_headers_error_appears_once_and_the_order_is_stable(self):
        self.write({"h.slangh": BROKEN} | {f"m{i}.slang": '#include "h.slangh"\nMissing m;' for i in range(9)})
        self.assertEqual([d["file"] for d in self.found("-j4")], ["h.slangh"] + [f"m{i}.slang" for i in range(9)])

    def test_severities_and_exclusion(self):
        self.write({"main.slang": WARNS, "vendor/old/x.slang": BROKEN, ".venv/y.slang": BROKEN})
        self.assertEqual(len(self.found("--exclude", "vendor", status=0)), 1)
        self.write({"slangdconfig.json": '{"slanglens": {"exclude": ["vendor/**/x.slang"]}}'})
        self.assertEqual(self.found("--warnings-as-errors")[0]["severity"], "error")
        self.assertEqual(self.found("--diagnostic", "E41010=off", status=0), [])
        self.write({"slangdconfig.json": '{"slanglens.exclude": "vendor", "slanglens.diagnostics": {"E41010": "error"},\n"slanglens.typo": 1}'})
        self.assertEqual([(d["code"], d["line"]) for d in self.found()], [("E41010", 1), ("L9002", 2)])

    def test_a_file_named_alone_has_no_workspace(self):
        self.write({"main.slang": "import lib;", "deep/lib.slang": "", "bad/lib.slang": BROKEN})
        self.assertEqual(self.found("main.slang")[0]["code"], "E00001")
        self.assertEqual(self.found("-Ideep", "main.slang", "-I", "bad", status=0), [])
        self.assertIn("bad/lib.slang", [d["file"] for d in self.found("main.slang", "-Ibad")])

    def test_wrong_usage(self):
        self.write(KERNEL)
        for arguments in (["check", "missing.slang"], ["check", "--format", "xml"], ["chekc"], ["--emit", "nothing", "main.slang"],
                          ["--emit", "hlsl"], ["--emit", "hlsl", "main.slang", "-o", "no/folder/a"], ["check", "--target", "x"],
                          ["run", "main.slang", "--buffer", "inputs=a"], ["run", "main.slang", "--buffer", "inputs=1,,2"],
                          ["run", "."], ["--emit", "hlsl", "main.slang", "-o", "folder/"], ["slangc", "main.slang", "-obfuscate"]):
            self.assertIn("slanglens: error: ", self.run_command(*arguments, status=2).stderr)
        self.assertIn("gradcheck", self.run_command("--help").stdout)
        self.assertIn("--warnings-as-errors", self.run_command("check", "--help").stdout)


class Compile(Fixture):
    def test_gradcheck_lists_what_passed_and_keeps_its_json_to_findings(self):
        self.write("// gradcheck: x in 1..2\n[Differentiable] float root(float x) { return sqrt(x); }")
        self.assertIn("passed: root (main.slang:2)\n    assumed: 'x' is from 1 to 2, as stated\n",
                      self.run_command("gradcheck", "main.slang").stdout)
        self.assertEqual(self.run_command("gradcheck", "main.slang", "--format", "json").stdout.strip(), "[]")

    def test_gradcheck_runs_a_method_that_indexes_a_large_field(self):
        self.write("""struct Weights {
                float all[4096];
                [Differentiable] float dot(float x) {
                    float sum = 0;
                    for (int i = 0; i < 4096; i++) sum += all[i] * x;
                    return sum;
                }
            };""")
        done = self.run_command("gradcheck", "main.slang")
        self.assertIn("1 passed, 0 failed", done.stdout + done.stderr)

    def test_run(self):
        self.write(KERNEL)
        self.assertEqual(self.run_command("run", "-DSCALE=3", "main.slang", "--buffer", "inputs=1,2.5").stdout, "result: 3.0 7.5\n")
        (self.root / "in").write_bytes(struct.pack("<4f", 1, 2, 3, 4))
        self.run_command("run", "main.slang", "--groups", "2", "--buffer", "inputs=@in", "--save", "result=out")
        self.assertEqual(struct.unpack("<4f", (self.root / "out").read_bytes()), (2, 4, 6, 8))

    def test_run_reads_a_constant_buffer_in_its_own_layout(self):
        self.write("struct Light { float power; float2 at; }\nConstantBuffer<Light, ScalarDataLayout> light;\n"
                   "RWStructuredBuffer<float> result;\n"
                   "[numthreads(1, 1, 1)] void computeMain() { result[0] = light.at.x; }\n")
        (self.root / "in").write_bytes(struct.pack("<4f", 5, 6, 7, 8))
        self.assertEqual(self.run_command("run", "main.slang", "--buffer", "light=@in").stdout, "result: 6.0\n")

    def test_a_failure_keeps_the_old_output(self):
        self.write({"main.slang": KERNEL, "out": "old"})
        self.run_command("--emit", "hlsl", "main.slang", "-DSCALE=nothing", "-o", "out", status=1)
        self.assertEqual((self.root / "out").read_text(), "old")
        self.run_command("main.slang", "-o", "out", "--emit", "hlsl")
        self.assertIn("numthreads", (self.root / "out").read_text())
        self.assertEqual(sorted(path.name for path in self.root.iterdir()), ["main.slang", "out"])


class Format(Fixture):
    def test_files_and_standard_input(self):
        (self.root / "a.slang").write_bytes(b"\xef\xbb\xbfint  a=1;\r\n")
        self.assertEqual(self.run_command("format", "--check", ".", status=1).stdout, "a.slang\n")
        self.run_command("format", ".")
        self.assertEqual((self.root / "a.slang").read_bytes(), b"\xef\xbb\xbfint a = 1;\r\n")
        self.run_command("format", "--check", "a.slang")
        self.assertEqual(self.run_command("format", "-", input="int  b;\n").stdout, "int b;\n")
