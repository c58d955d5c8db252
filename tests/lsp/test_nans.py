"""The NaN hunter, the warning of a late guard, and the guide that shows both."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from fixture import EXECUTABLE, Fixture

ROOT = Path(__file__).resolve().parents[2]


class Hunt(Fixture):
    def findings(self, source, *flags, status=0):
        self.write(source)
        done = self.run_command("gradcheck", "--format", "json", "main.slang", *flags, status=status)
        return [each for each in json.loads(done.stdout) if each["code"] in ("L6120", "L6121")]

    def assert_finds(self, source, line, *words):
        found = self.findings(source)
        self.assertEqual([each["line"] for each in found], [line], found)
        self.assert_has(" | ".join(each["message"] for each in [found[0], *found[0]["related"]]), *words)

    def test_the_idioms_that_slangc_was_run_on(self):
        for path in sorted((ROOT / "tests/nans").glob("*.slang")):
            source = path.read_text()
            findings = self.findings(source)
            idioms = list(re.finditer(r"^// (nan|safe): (\w+).*?(?=^// (?:nan|safe): |\Z)", source, re.M | re.S))
            self.assertGreaterEqual(len(idioms), 40)
            for idiom in idioms:
                first = source.count("\n", 0, idiom.start()) + 1
                marked = {first + index for index, line in enumerate(idiom[0].splitlines()) if line.endswith("// here")}
                found = {each["line"] for each in findings if f"'{idiom[2]}'" in each["message"].split(", so ")[-1]}
                with self.subTest(idiom[2]):
                    self.assertTrue(found & marked if idiom[1] == "nan" else not found, found)

    def test_it_says_whose_build_has_it(self):
        self.assert_finds(
            "[Differentiable] float f(float2 p) { return atan2(p.y, p.x); }",
            1,
            "the derivative of 'atan2(p.y, p.x)' is NaN (0 / 0) at p = (0, 0)",
            "only slangc's build",
        )
        self.assert_finds(
            "[Differentiable] float f(float x) { return log(1 + exp(x)); }",
            1,
            "exp(100) overflows float",
            "whose true value is 100",
            "ours both",
        )

    def test_the_first_operation_is_the_one_that_spoils(self):
        self.assert_finds(
            """
            struct Pair : IDifferentiable { float harmless; float harmful; }
            [Differentiable] Pair both(float x, no_diff float y) {
                float harmless = no_diff floor(1 / detach(x));
                return Pair(harmless, log(x));
            }
            [Differentiable] float f(float x) {
                float scaled = 2 * x;
                let pair = both(scaled, x);
                return min(abs(pair.harmless), 1) + max(pair.harmful, -5);
            }""",
            4,
            "'log(x)' is -inf",
            "through '2 * x'",
            "the call is f(0.0)",
        )

    def test_an_undefined_value_is_no_finding(self):
        for body in ["1 / x", "x * log(x)", "1 / (3 * x * x - 0.7)", "sqrt(x * x - 0.3)", "exp(x)", "tan(x)"]:
            self.assertEqual(self.findings(f"[Differentiable] float f(float x) {{ return {body}; }}"), [], body)
        self.assertEqual(
            self.findings("[Differentiable] float f(float x) { return 1 / x; }", "--function", "f", "--at", "0"), []
        )

    def test_a_named_point_makes_it_an_error(self):
        for body, at in [
            ("log(1 + exp(x))", "100"),
            ("log(1 + exp(x))", "5000"),
            ("exp(x)", "100"),
            ("sqrt(x * x + 1)", "1e20"),
        ]:
            found = self.findings(
                f"[Differentiable] float f(float x) {{ return {body}; }}", "--function", "f", "--at", at, status=1
            )
            self.assertEqual([(each["code"], each["severity"]) for each in found], [("L6121", "error")], body)

    def test_a_named_point_may_be_in_a_narrow_guard(self):
        self.assertEqual(
            self.findings(
                "[Differentiable] float f(float x) { return abs(x) > 1e-7 ? x / abs(x) : 0; }",
                "--function",
                "f",
                "--at",
                "0",
            ),
            [],
        )

    def test_an_example_is_a_named_point(self):
        source = "// example: f(0.0)\n[Differentiable] float f(float x) { return %s; }"
        self.assertEqual(self.findings(source % "abs(x) > 1e-7 ? x / abs(x) : 0"), [])
        found = self.findings(source % "select(x == 0, 1, sin(x) / x)", status=1)
        self.assertEqual([each["code"] for each in found], ["L6121"])

    def test_stated_ranges_bound_the_search(self):
        sigmoid = "// gradcheck: x in %s\n[Differentiable] float f(float x) { return 1 / (1 + exp(-x)); }"
        self.assertEqual(self.findings(sigmoid % "-80..80"), [])
        self.assert_finds(sigmoid % "-90..80", 2, "x = -90")
        self.assert_finds(
            "// gradcheck: x in 1e-30..1\n[Differentiable] float f(float x) { return sin(x) / x; }", 2, "x = 1e-30"
        )

    def test_half_overflows_sooner(self):
        self.assert_finds(
            "// gradcheck: x in -20..20\n[Differentiable] half f(half x) { return 1.0h / (1.0h + exp(-x)); }",
            2,
            "overflows half",
        )
        self.assertEqual(
            self.findings(
                "// gradcheck: x in -200..200\n[Differentiable] double f(double x) { return 1 / (1 + exp(-x)); }"
            ),
            [],
        )

    def test_it_steers_to_an_edge_in_a_branch(self):
        self.assert_finds(
            """
            [Differentiable] float f(float x, float y, int mode) {
                if (mode != 37) return x;
                return min(abs(y / (2 * x - 5.5)), 3);
            }""",
            3,
            "x = 2.75",
            "mode = 37",
        )

    def test_buffers_uniforms_and_written_rules(self):
        self.assert_finds(
            """
            StructuredBuffer<float> weights; RWStructuredBuffer<float> weightGrads;
            [BackwardDerivative(back)] float size(int i) { return abs(weights[i]); }
            void back(int i, float d) { weightGrads[i] += d * weights[i] / abs(weights[i]); }""",
            3,
            "every weights[i] = 0",
        )
        self.assert_finds(
            "uniform float scale;\n[Differentiable] float f(float x) { return min(abs(x / scale), 1); }",
            2,
            "--set scale=0",
        )

    def test_a_rule_that_scrubs_is_safe(self):
        self.assertEqual(
            self.findings("""
            [BackwardDerivative(back)] float f(float x) { return abs(x); }
            void back(inout DifferentialPair<float> x, float d) {
                x = diffPair(x.p, d * x.p / abs(x.p));
                if (isnan(x.d)) x = diffPair(x.p, 0);
            }"""),
            [],
        )

    def test_a_group_of_threads(self):
        self.assert_finds(
            """
            groupshared float shared[4];
            // gradcheck: threads 4; thread id
            [Differentiable] float f(uint id, float x) {
                shared[id] = detach(x) * id;
                GroupMemoryBarrierWithGroupSync();
                return min(abs(x / shared[3 - id]), 2);
            }""",
            6,
            "'x / shared[3 - id]'",
        )

    def test_the_call_of_a_finding_can_be_evaluated(self):
        source = """
            struct Lobe : IDifferentiable {
                float2 axis; int order;
                [Differentiable] float angle<let N : int>(float turns[N], out float seen, inout half gain) {
                    seen = turns[0] * gain;
                    return atan2(axis.y, axis.x);
                }
            }"""
        call = self.findings(source)[0]["related"][-1]["message"].removeprefix("the call is ")
        self.assertIn("this.grad", self.run_command("eval", "main.slang", call, "--grad").stdout)

    def test_the_call_gives_the_input_whatever_builds_its_types(self):
        types = """
            enum Mode { Off, Soft = 4 }
            struct Angle : IDifferentiable { float x; __init(float degrees) { x = degrees / 57; } }
            struct Hidden : IDifferentiable { float x; private half3 h; Optional<float> o; bool b[2]; Mode m; }
            struct Late : IDifferentiable { float x; }
            extension Late { __init(float y, int z = 0) { x = 7; } }
            struct Plain : IDifferentiable { Angle a; Mode m; }
            interface IHas : IDifferentiable { [Differentiable] float get(); }
            struct Held : IHas { float x; __init(float y) { x = 2 * y; } [Differentiable] float get() { return x; } }
            """
        for function, expected in {
            "float f(Angle a) { return acos(a.x); }": "f(reinterpret<Angle>(makeTuple(1.0)))",
            "float f(inout Angle a) { return acos(a.x); }": "where a = reinterpret<Angle>(",
            "float f(Hidden a) { return acos(a.x); }": "f(reinterpret<Hidden>(",
            "float f(Late a) { return acos(a.x); }": "f(reinterpret<Late>(",
            "float f(Plain p) { return acos(p.a.x); }": "f(Plain(reinterpret<Angle>(makeTuple(1.0)), Mode",
            "float f<T : IHas>(T a) { return acos(a.get()); }": "(reinterpret<Held>(",
            "float f(float x, Mode m) { return m == Mode.Soft ? acos(x) : x; }": "f(1.0, Mode.Soft)",
            "float f(Optional<float> x) { return x.hasValue ? acos(x.value) : 0; }": "f(1.0)",
        }.items():
            with self.subTest(function):
                [found] = self.findings(f"{types}[Differentiable] {function}")
                call = found["related"][-1]["message"].removeprefix("the call is ")
                self.assertIn(expected, call)
                self.assertIn("-inf", self.run_command("eval", "main.slang", call, "--grad").stdout)

    def test_the_search_starts_from_examples(self):
        source = """
            StructuredBuffer<uint> keys;
            [Differentiable] float f(float x, uint key) { return (key ^ 77) * keys[1] == 0x12340000 ? acos(x) : x; }"""
        self.assertEqual(self.findings(source), [])
        example = "// example: f(0.25, 0x1234 ^ 77) where keys = {0, 0x10000}\n[Diff"
        self.assert_finds(source.replace("[Diff", example), 3, "at x = 1, key = 4729")

    def test_the_editor_gets_the_input(self):
        self.serve("uniform float k;\n[Differentiable] float $(here)f(float x) { return k / (1 + exp(-x)); }")
        verdict = self.client.request(
            "workspace/executeCommand",
            {
                "command": "slanglens.gradcheck",
                "arguments": [{"uri": self.uri(), "position": self.at("here")["position"]}],
            },
        )
        self.assertIn("1 can give a NaN", verdict["summary"])
        [found] = verdict["diagnostics"]
        self.assertEqual((found["code"], self.covered(found["range"])), ("L6120", "exp(-x)"))
        self.assertEqual(
            (found["data"]["call"], found["data"]["args"][0], found["data"]["rules"]), ("f(-100.0)", "--set", "slangc")
        )


class LateGuards(Fixture):
    HEAD = "[Differentiable] float f(float x, float3 v, no_diff float eps, int n) { %s }\n"
    # Each body, and what its quick fix writes.
    LATE = {
        "return select(x == 0, 1, sin(x) / x);": "sin(x) / select(x == 0, 1.0, x)",
        "float w = 1 / x; if (x == 0) w = 0; return w;": "1 / select(x == 0, 1.0, x)",
        "let u = normalize(v); return dot(v, v) > eps ? u.x : 0;": "normalize(select(dot(v, v) > eps, v, float3(1)))",
        "let u = normalize(v); let size = length(v); if (size < 1e-6) return 0; return u.x;":
            "select(all(v == 0), float3(1), v)",
        "let y = log(x); if (x > 0 && n > 1) return y; return 0;": "log(select(x > 0 && n > 1, x, 1.0))",
        "let a = acos(x); return abs(x) >= 1 ? 0 : a;": "acos(select(abs(x) >= 1, 0.0, x))",
        "let a = atan2(v.y, v.x); if (v.x == 0 && v.y == 0) return 0; return a;":
            "select(v.x == 0 && v.y == 0, 1.0, v.x)",
        "return dot(select(v > 0, log(v), 0), 1);": "log(select(v > 0, v, float3(1)))",
        "let mean = x / n; return n > 0 ? mean : 0;": "x / select(n > 0, n, 1)",
        "let t = x * sqrt(1 - x * x); let d = 1 - x * x; return 1 - x * x < 0 ? 0 : t;":
            "sqrt(select(1 - x * x < 0, 1.0, 1 - x * x))",
        "let q = 1 / (x - 1); let big = q > 9; if (x - 1 == 0) return big ? x : 0; return q;":
            "select((x - 1) == 0, 1.0, ",
        "float sum = 0; for (int i = 0; i < 3; i++) sum += v[i]; let mean = x / sum; return sum > 0 ? mean : 0;":
            "x / select(sum > 0, sum, 1.0)",
        "let q = v.x / x; return isnan(q) ? 0 : q;": None,
    }
    IN_TIME = [
        "return x == 0 ? 1 : sin(x) / x;",
        "if (abs(x) < eps) return 1; let q = 1 / x; return x != 0 ? q : 0;",
        "let q = 1 / max(x, 1e-6); return x > 0 ? q : 0;",
        "let d = length(v) + 1e-8; let q = x / d; return d > 1e-4 ? q : 0;",
        "let q = 1 / x; return x > 0 ? q : -q;",
        "let q = 1 / x; return v.x > 0 ? q : 0;",
        "let q = 1 / eps; return eps > 0 ? q * x : 0;",
        "return select(x > 0, sqrt(x), 0) + select(x > 0, pow(x, 0.4), 0);",
        "float d = x; if (d == 0) d = 1; let q = 1 / d; return d == 0 ? 0 : q;",
        "float sum = 0; for (int i = 0; i < 3; i++) { let d = v[i]; if (d == 0) continue; "
        "sum += select(d > 0, 1 / d, 0); } return sum;",
    ]

    def test_a_guard_in_time_gets_no_warning(self):
        self.write("".join(f"namespace n{index} {{ {self.HEAD % body} }}" for index, body in enumerate(self.IN_TIME)))
        self.assertEqual(json.loads(self.run_command("check", "--format", "json", "main.slang").stdout), [])

    def test_a_late_one_does_and_its_fix_leaves_no_nan(self):
        self.serve("")
        for body, fixed in self.LATE.items():
            with self.subTest(body):
                self.client.edit(self.uri(), 0, len(self.text()), self.HEAD % body)
                [found] = self.expect_codes(["L6270"])
                actions = self.ask_file(
                    "codeAction", range=found["range"], context={"diagnostics": [], "only": ["quickfix"]}
                )
                self.assertEqual([action["title"] for action in actions], ["Guard the operand too"] if fixed else [])
                if not fixed:
                    continue
                text = self.edited(
                    actions[0].get("edit") or self.client.request("workspace/executeCommand", actions[0]["command"])
                )
                self.assertIn(fixed, text)
                self.write({"fixed.slang": text})
                self.assertNotIn("L6120", self.run_command("gradcheck", "fixed.slang").stdout)


class Guide(Fixture):
    def test_each_command_prints_what_the_guide_shows(self):
        shutil.copytree(ROOT / "examples", self.root / "examples")
        self.assertIn("3 passed, 0 failed\n", self.run_command("gradcheck", "examples/fit.slang").stderr)
        blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/wrong-gradient.md").read_text(), re.S)
        steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks), re.M)
        self.assertGreater(len(steps), 10)
        for command, shown in steps:
            before = (self.root / "examples/fit.slang").read_text()
            done = subprocess.run(
                ["bash", "-c", re.sub("^slanglens", '"$0"', command), EXECUTABLE],
                cwd=self.root,
                env=self.env,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
            self.assertEqual(
                command.startswith("sed"), before != (self.root / "examples/fit.slang").read_text(), command
            )
            for line in shown.splitlines():
                self.assertRegex(done.stdout, "(?m)^" + ".*".join(map(re.escape, line.split("..."))) + "$", command)
