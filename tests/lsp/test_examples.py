"""`// example:` comments as tests: `slanglens test`, and what `gradcheck` and `check` make of them."""

import json
from pathlib import Path

from arrays import npy
from fixture import Fixture

EXAMPLES = Path(__file__).parents[2] / "examples"
FALLOFF = "[Differentiable] float falloff(float d) { return 1 / (d * d); }\n"
# Its rule is wrong only from 1000 to 1100, where no seeded point is, and no branch leads.
NARROW = """[BackwardDerivative(back)] float bump(float x) { return x * x; }
void back(inout DifferentialPair<float> x, float d) {
    x = diffPair(x.p, d * (2 * x.p + 500 * exp(-pow((x.p - 1050) / 20, 2)) * (x.p - 1050)));
}
"""


class Testing(Fixture):
    def found(self, source, status, *flags, command="test"):
        if source is not None:
            self.write(source)
        return json.loads(self.run_command(command, "--format", "json", *flags, status=status).stdout)

    def codes(self, source, status, *flags, command="test"):
        return [each["code"] for each in self.found(source, status, *flags, command=command)]

    def test_a_pass_says_what_it_compared(self):
        self.write(f"// example: falloff(2) ~= 0.25\n/// Prose.\n//example: falloff(4)\n{FALLOFF}"
                   "// example: twice(2);  // a remark\nint twice(int x) { return 2 * x; }\n")
        done = self.run_command("test")
        self.assertEqual(done.stdout,
                         "passed: falloff(2) ~= 0.25 (main.slang:1)\npassed: falloff(4) is 0.0625 (main.slang:3)\n"
                                      "passed: twice(2); is 4 (main.slang:5)\n")
        self.assertIn("3 passed (1 with an expected value, 2 with a checked gradient), 0 failed", done.stderr)
        self.assertEqual(self.codes(None, 0), [])

    def test_each_call_that_is_made_has_its_gradient_checked(self):
        self.assertEqual(self.codes(f"// example: bump(1) < bump(1040)\n{NARROW}", 1), ["L6101"])
        self.assertEqual(self.codes(f"// example: bump(bump(32.2))\n{NARROW}", 1), ["L6101"])
        steep = "[Differentiable] float f(float x) { return select(x == 0, 1, sin(x) / x); }"
        self.assertEqual(self.codes(f"// example: f(1) > 0 || f(0) > 0\n{steep}", 0), [])
        self.assertEqual(self.codes(f"// example: f(1) < f(0)\n{steep}", 1), ["L6121"])

    def test_a_misspelt_uniform_is_an_error(self):
        source = "uniform float gain;\n// example: f(2) ~= 2 where {}\nfloat f(float x) {{ return x + gain; }}"
        [found] = self.found(source.format("gian = 3"), 1)
        self.assertIn("'gian' is not declared", found["message"])
        self.assertEqual(self.codes(source.format("gain = 0"), 0), [])

    def test_each_format_has_the_failure(self):
        [missed] = self.found(f"\n  // example: falloff(2) ~= 0.26\n{FALLOFF}", 1)
        self.assertEqual((missed["code"], missed["line"], missed["column"], missed["message"]),
                         ("L6304", 1, 15, "the value is 0.25, but 0.26 is expected"))
        self.assert_has(self.run_command("test", "--format", "github", status=1).stdout,
                        "::error file=main.slang,line=1")
        sarif = json.loads(self.run_command("test", "--format", "sarif", status=1).stdout)
        self.assertEqual([result["ruleId"] for result in sarif["runs"][0]["results"]], ["L6304"])

    def test_a_run_that_tested_nothing_is_no_pass(self):
        self.assertEqual(self.codes(None, 1), ["L6307"])
        self.assertEqual(self.codes(f"/*\n// example: falloff(2)\n*/\n#if 0\n// example: falloff(2)\n#endif\n{FALLOFF}",
                                    1),
                         ["L6307"])
        self.assertEqual(sorted(self.codes("// example: 1 + 1\nstruct S { float f() {\n// example: f()\nreturn 1; } }",
                                           1)),
                         ["L6306", "L6306", "L6307"])

    def test_a_near_miss_is_said_and_prose_is_not(self):
        for miss in ("// Example: falloff(2) ~= 9", "// example : falloff(2) ~= 9", "/* example: falloff(2) ~= 9 */",
                     "static int i; // example: falloff(2) ~= 9"):
            self.assertEqual(self.codes(f"{miss}\n// example: falloff(2)\n{FALLOFF}", 0), ["L6306"], miss)
        self.write(f"// Example: a lamp. Or, for\n// example: the `sun`.\n{FALLOFF}")
        self.assertEqual(self.codes(None, 0, command="check"), [])

    def test_a_comparison_must_hold(self):
        self.assertEqual(self.codes(f"// example: falloff(2) == 0.25\n{FALLOFF}", 0), [])
        for claim in ("falloff(2) == 4", "all(float2(falloff(2)) > 1)", "float2(falloff(2), 4) > 1",
                      "!(falloff(2) > 0)"):
            self.assertEqual(self.codes(f"// example: {claim}\n{FALLOFF}", 1), ["L6304"], claim)
        self.assertEqual(self.codes("// example: isOdd(2)\nbool isOdd(int x) { return x % 2 == 1; }", 0), [])

    def test_what_is_not_finite_fails(self):
        self.assertEqual(self.codes(f"// example: falloff(0)\n{FALLOFF}", 1), ["L6305"])
        self.assertEqual(self.codes("// example: f(-1, y)\nvoid f(float x, out float2 y) { y = float2(1, log(x)); }",
                                    1),
                         ["L6305"])
        self.assertEqual(self.codes("RWStructuredBuffer<float> b;\n// example: f(0)\nvoid f(float x) { b[0] = 1 / x; }",
                                    1),
                         ["L6305"])
        rule = ("// example: f(0)\n[BackwardDerivative(b)] float f(float x) { return x; }\n"
                "void b(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d * x.p / x.p); }")
        self.assertTrue(self.codes(rule, 1))

    def test_a_value_that_a_gpu_need_not_give_fails(self):
        for memory, example, body, code in (
            ("StructuredBuffer<int> w;", "f(2) ~= 0 where w = {1, 2}", "return w[i];", "L8101"),
            ("StructuredBuffer<int> w;", "f(0) ~= 0", "return w[i];", "L8101"),
            ("static int a[2] = {3, 4};", "f(2) ~= 3", "a[i] = 1; return a[i - 2];", "L8101"),
            ("groupshared int g[2];", "f(1) ~= 0", "return g[i];", "L8105"),
            ("ByteAddressBuffer b;", "f(2) where b = {1, 2}", "return b.Load<int>(i);", "L8109"),
        ):
            [error] = self.found(f"{memory}\n// example: {example}\nint f(int i) {{ {body} }}", 1)
            self.assertEqual((error["code"], error["severity"], error["line"]), (code, "error", 3), example)
            self.assertEqual(error["related"][-1]["line"], 2)

    def test_the_middle_of_a_jump_is_no_wrong_gradient(self):
        source = "// example: f(0)\n[Differentiable] float f(float x) {{ return {}; }}"
        for body in ("sign(x) + x", "0.01 * sign(x)"):
            self.assertEqual(self.codes(source.format(body), 0), ["L6308"], body)
        self.assertEqual(sorted(self.codes(source.format("atan2(x, 0.0)"), 1)), ["L6121", "L6308"])
        steep = ("// example: f(0)\n[BackwardDerivative(b)] float f(float x) { return 5000 * x; }\n"
                 "void b(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); }")
        self.assertEqual(self.codes(steep, 1), ["L6101"])

    def test_a_gradient_that_is_finite_only_in_our_build_fails(self):
        source = """// example: sinc(0) ~= 1
            [Differentiable] float sinc(float x) { return select(x == 0, 1.0, sin(x) / x); }"""
        [error] = [each for each in self.found(source, 1) if each["severity"] == "error"]
        self.assertEqual((error["code"], error["line"], error["related"][-1]["line"]), ("L6121", 2, 1))
        self.assertEqual(self.codes(None, 1, command="gradcheck"), ["L6121"])

    def test_a_wrong_gradient_fails_only_where_it_is_wrong(self):
        self.assertEqual(self.codes(f"// example: bump(3) ~= 9\n{NARROW}", 0), [])
        for example in ("bump(1060)", "2 * bump(1060) + 1", "bump(1060) > 0"):
            self.assertEqual(self.codes(f"// example: {example}\n{NARROW}", 1), ["L6101"], example)
        caller = "[Differentiable] float caller(float x) { return bump(x + 1000); }"
        self.assertEqual(self.codes(f"{NARROW}// example: caller(60)\n{caller}", 1), ["L6107"])
        self.assertEqual(self.codes(f"// example: bump(1060)\n// gradcheck: intended\n{NARROW}", 0), [])

    def test_the_gradient_is_checked_with_the_examples_own_inputs(self):
        rule = "[BackwardDerivative(back)] float f(float x{0}) {{ return x * x; }}\n" \
               "void back(inout DifferentialPair<float> x{0}, float d) {{ x = diffPair(x.p, d * 2 * x.p * ({1})); }}\n"
        head = ("struct U { float a; float3 b[2]; }\nConstantBuffer<U> u;\nStructuredBuffer<float> global;\n"
                "interface I { float get(); }\nstruct A : I { float get() { return 7; } }\n"
                "struct B : I { float v; float get() { return v; } }\n")
        for parameter, factor, example in (
            ("", "u.a + u.b[1].y", "f(3) where u.b[1].y = {}"), (", no_diff I i", "i.get()", "f(3, B({}))"),
            (", no_diff Optional<float> o", "o.value", "f(3, float({}))"),
        ):
            for value, status in ((1, 0), (2, 1)):
                source = f"{head}// example: {example.format(value)}\n{rule.format(parameter, factor)}"
                self.assertEqual(self.codes(source, status), ["L6101"] * status, example)
        for parameter, factor, example in (
            ("", "global[1]", "f(3) where global = {{9, {}}}"),
            (", StructuredBuffer<float> b", "b[1]", "f(3, global) where global = {{9, {}}}"),
            (", TensorView<float> t", "t[1, 0]", "f(3, mine) where mine = {{{{9, 9}}, {{{}, 9}}}}"),
        ):
            for value, status in ((1, 0), (2, 1)):
                source = f"{head}// example: {example.format(value)}\n{rule.format(parameter, factor)}"
                self.assertEqual(self.codes(source.replace("return x * x", f"return x * x * sqrt({factor})"), status),
                                 ["L6101"] * status, example)

    def test_a_gradient_that_cannot_be_compared_is_said(self):
        source = "// example: f(1)\n[Differentiable] float f(float x) { return floor(x) + x; }"
        self.assertEqual(self.codes(source, 0), ["L6308"])
        self.assertEqual(self.codes(None, 1, "--warnings-as-errors"), ["L6308"])
        wide = "// example: f({})\n[ForwardDifferentiable] float f(float x[300]) { return x[0]; }"
        self.assertEqual(self.codes(wide, 0), ["L6308"])

    def test_gradcheck_tries_each_example_and_points_near_it(self):
        self.assertEqual(self.codes(NARROW, 0, command="gradcheck"), ["L6111"])
        self.assertEqual(self.codes(f"// example: bump(1050)\n{NARROW}", 0), [])
        self.assertEqual(self.codes(None, 1, command="gradcheck"), ["L6101"])
        self.assertEqual(self.codes(None, 1, "main.slang", "--function", "bump", command="gradcheck"), ["L6101"])
        self.assertEqual(self.codes(f"// example: bump(nothing)\n{NARROW}", 0, command="gradcheck"), ["L6308", "L6111"])

    def test_an_example_counts_toward_what_gradcheck_has_tested(self):
        source = """[Differentiable] float f(float x, uint key) {
            if (key * 2654435761u == 12345u * 2654435761u)
                return x * x;
            return x;
        }"""
        self.assertEqual(self.codes(source, 0, command="gradcheck"), ["L6111"])
        self.assertEqual(self.codes(f"// example: f(2, 12345)\n{source}", 0, command="gradcheck"), [])

    def test_a_broken_example_stops_only_the_tests(self):
        self.write(f"// example: falloff(nothing\n{FALLOFF}")
        self.assertEqual({each["severity"] for each in self.found(None, 0, command="check")}, {"warning"})
        for arguments in (("--emit", "hlsl", "main.slang"), ("eval", "main.slang", "falloff(2)"),
                          ("slangc", "main.slang", "-target", "hlsl", "-no-codegen")):
            self.assertEqual(self.run_command(*arguments).stderr, "")
        self.assertEqual(sorted(self.codes(None, 1)), ["E20001", "E30015"])

    def test_the_budget(self):
        [stop] = self.found("// example: f(1)\nfloat f(float x) { while (x > 0) x = abs(x); return x; }", 1)
        self.assertEqual((stop["line"], stop["related"][0]["line"]), (2, 1))
        self.assertIn("10000000 steps", stop["message"])
        self.assertIn("500 steps", self.found(None, 1, "--max-steps", "500")[0]["message"])

    def test_no_file_outside_the_workspace_is_read(self):
        for folder in (self.folder, self.root):
            (folder / "w.npy").write_bytes(npy((1,), [7]))
        (self.root / "link.npy").symlink_to(self.folder / "w.npy")
        source = 'StructuredBuffer<float> w;\n// example: f() ~= 7 where w = "{}"\nfloat f() {{ return w[0]; }}'
        self.assertEqual(self.codes({"in/a.slang": source.format("../w.npy")}, 0), [])
        self.assertEqual(self.codes(None, 1, "in/a.slang"), ["L6301"])
        for path in ("../../w.npy", self.folder / "w.npy", "../link.npy"):
            [refusal] = self.found({"in/a.slang": source.format(path)}, 1)
            self.assertIn("outside the workspace", refusal["message"])

    def test_scopes_lines_and_line_endings(self):
        source = """#define K 2
namespace deep { struct Box<T : IFloat> {
\t// example: Box<float>(K).hidden(
\t//     3) ~= 6
\t// Prose again.
\tprivate T hidden(T x) { return x * v; }
\tT v;
}
// example: sibling() ~= K

[ForceInline]
int sibling() { return K; } }
#undef K
#include "part.slangh"
"""
        self.write({"part.slangh": "// example: part() ~= deep::sibling()\nint part() { return 2; }"})
        for start, ending in (("", "\n"), ("\ufeff", "\r\n"), ("", "\r")):
            (self.root / "main.slang").write_bytes((start + source.replace("\n", ending)).encode())
            self.assertIn("3 passed (3 with", self.run_command("test", ".", "part.slangh").stderr)

    def test_the_projects_own_examples(self):
        done = self.run_command("test", EXAMPLES, "--warnings-as-errors")
        self.assertEqual({path.name for path in EXAMPLES.glob("*.slang") if path.name not in done.stdout}, set())
