"""Inline values: what an example puts beside the code."""

import json
import re
from pathlib import Path

from client import CAPABILITIES, ResponseError, offset_of
from fixture import MAIN, Fixture

TAGS = {"textDocument": CAPABILITIES["textDocument"] | {"publishDiagnostics": {"tagSupport": {"valueSet": [1]}}}}
REFRESH = {"workspace": CAPABILITIES["workspace"] | {"inlayHint": {"refreshSupport": True}}}
QUIET = {
    "slang.inlayHints.deducedTypes": False,
    "slang.inlayHints.parameterNames": False,
    "slanglens.inlayHints.derivativeCost": False,
}

FALLOFF = """
    // example: falloff(2, 3)
    [Differentiable]
    float falloff(float distance, no_diff float power)
    {
        let $(square)square = distance * distance;
        float light = power / square;
        if (light > 1) { light = 1; }
        $(returns)return light;
    }
"""
LOOP = """
    [Differentiable] float twice(float $(twice)v) { return 2 * v; }
    // example: $(first)grow(1)
    // example: $(second)grow(-1)
    [Differentiable]
    float grow(float x)
    {
        [MaxIters(3)]
        for (int i = 0; i < 3; i++)
        {
            $(loop)x = twice(x);
            if (i == 1) x += 1;
        }
        return x;
    }
"""


def numbers_in(value):
    if isinstance(value, dict):
        return numbers_in(list(value.values()))
    return (
        [number for part in value for number in numbers_in(part)]
        if isinstance(value, list)
        else []
        if value is None
        else [float(value)]
    )


def numbers_of(text):
    return [float(word) for word in re.findall(r"(?<![\w.])-?(?:\d[\d.]*(?:e[-+]?\d+)?|nan|inf)", text)]


class ValuesFixture(Fixture):
    def start(self, files, more=None, options=None, **rest):
        self.serve(
            files,
            capabilities=CAPABILITIES | TAGS | (more or {}),
            initializationOptions=QUIET | (options or {}),
            **rest,
        )

    def hints(self, name=MAIN):
        hints = self.ask_file(
            "inlayHint", name, range={"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}}
        )
        for hint in hints:
            label = hint["label"]
            hint["text"] = label if isinstance(label, str) else "".join(part["value"] for part in label).strip("‹› ")
        return hints

    def shown(self, name=MAIN):
        """The labels of each line that has any."""
        lines = {}
        for hint in self.hints(name):
            lines.setdefault(hint["position"]["line"], []).append(hint["text"])
        return [" | ".join(labels) for _, labels in sorted(lines.items())]

    def expect_dimmed(self, texts, name=MAIN):
        self.client.diagnostics(
            self.uri(name),
            lambda found: (
                [self.covered(d["range"], name) for d in found if d["code"] == "L9013" and d["tags"] == [1]] == texts
            ),
        )

    def choose(self, what, mark, **more):
        at = self.at(mark)
        argument = {"uri": at["textDocument"]["uri"], "position": at["position"], **more}
        self.client.request("workspace/executeCommand", {"command": f"slanglens.choose{what}", "arguments": [argument]})

    def act(self, mark, title):
        at = self.at(mark)["position"]
        actions = self.ask("codeAction", mark, range={"start": at, "end": at}, context={"diagnostics": []})
        self.assertIn(title, [action["title"] for action in actions])
        self.client.request(
            "workspace/executeCommand", next(action["command"] for action in actions if action["title"] == title)
        )


class Values(ValuesFixture):
    def test_each_assignment_has_its_value_and_gradient(self):
        self.start(FALLOFF)
        self.assertEqual(
            self.shown(),
            ["distance = 2 ∇ -0.75 | power = 3", "square = 4 ∇ -0.1875", "light = 0.75 ∇ 1", "returns 0.75 ∇ 1"],
        )
        self.expect_dimmed(["{ light = 1; }"])
        self.assert_has(self.hover("square"), "float", "square = 4\ngradient = -0.1875")
        self.assertIn("returns 0.75", self.hover("returns"))

        self.replace("falloff(2, 3)", "falloff(1, 3)")
        self.assertEqual(
            self.shown(),
            ["distance = 1 ∇ 0 | power = 3", "square = 1 ∇ 0", "light = 3 ∇ 0", "light = 1 ∇ 1", "returns 1 ∇ 1"],
        )
        self.expect_dimmed([])

    def test_hints_keep_to_the_range_and_count_columns_as_the_client_does(self):
        self.start("// example: f(1)\r\nint f(int x)\r\n{\r\n    x += 1; // 😀é\r\n    return x;\r\n}\r\n")
        hints = self.ask_file(
            "inlayHint", range={"start": {"line": 3, "character": 0}, "end": {"line": 4, "character": 0}}
        )
        self.assertEqual(
            [(hint["position"], hint["label"]) for hint in hints], [({"line": 3, "character": 18}, "x = 2")]
        )

    def test_a_hover_has_all_of_a_long_value(self):
        self.start("""
            // example: thirds()
            float[40] thirds()
            {
                float all[40];
                for (int i = 0; i < 40; i++) all[i] = i / 3.0;
                let $(copy)copy = all;
                return copy;
            }
        """)
        self.assertRegex(self.shown()[1], r"^copy = \[0, 0.3333, 0.6667, 1, .*, …$")
        self.assert_has(self.hover("copy"), "[0, 0.33333334, ", "12.666667, 13]")

    def test_kinds_of_values(self):
        self.start("""
            enum Mode { Flat, Round }
            struct Ray { float2 from; Mode mode; [mutating] void move(float by) { from.x += by; } }
            void split(float x, out int whole) { whole = int(x); }
            RWStructuredBuffer<float> results;
            // example: kinds(2.5) where results = {0}
            void kinds(float x)
            {
                Ray ray = { float2(1, 2), Mode.Round };
                ray.move(x);
                int whole;
                split(x, whole);
                Optional<float> some = x;
                let huge = 1 / (x - 2.5); let many = 1ull << 63;
                results[0] = x > 2 ? x : -x;
            }
        """)
        self.assertEqual(
            self.shown()[2:],
            [
                "x = 2.5",
                "ray = { from: (1, 2), mode: Mode.Round }",
                "ray = { from: (3.5, 2), mode: Mode.Round }",
                "whole = 2",
                "some = 2.5",
                "huge = inf | many = 9223372036854775808",
                "results[0] = 2.5",
            ],
        )
        self.expect_dimmed(["-x"])

    def test_a_macro_of_which_a_part_runs_is_not_dimmed(self):
        self.start("""
            #define LIMIT(v) if (v > 9) v = 9
            // example: f(1)
            int f(int x) { LIMIT(x); if (x > 0) return 1; if (x < -1) x++; return 2; }
        """)
        self.expect_dimmed(["if (x < -1) x++; return 2;"])

    def test_a_loop_shows_all_trips_or_one(self):
        self.start(LOOP)
        every = ["3 trips | i = 0 .. 2", "x = 2 .. 10 ∇ 1 .. 4", "x = 5 ∇ 2", "returns 10 ∇ 1"]
        self.assertEqual(self.shown()[-4:], every)
        self.assertIn("call 1 of 3 from grow(1) | v = 1 ∇ 8", self.shown()[0])
        self.act("loop", "Show the values of trip 3 of 3")
        self.assertEqual(self.shown()[-3:], ["trip 3 of 3 | i = 2", "x = 10 ∇ 1", "returns 10 ∇ 1"])
        self.assertIn("call 3 of 3 from grow(1) | v = 5 ∇ 2", self.shown()[0])
        self.expect_dimmed(["x += 1;"])
        self.client.request(
            "workspace/executeCommand",
            next(h for h in self.hints() if h["text"] == "trip 3 of 3")["label"][0]["command"],
        )
        self.assertEqual(self.shown()[-4:-1], ["trip 2 of 3 | i = 1", "x = 4 ∇ 2", "x = 5 ∇ 2"])
        self.expect_dimmed([])
        self.client.choice = {"title": "All"}
        self.act("loop", "Show the values of another trip...")
        self.assertEqual(self.shown()[-4:], every)
        self.choose("Call", "twice", number=2)
        self.assertIn("call 2 of 3 from grow(1) | v = 2 ∇ 4", self.shown()[0])
        for number in (4, -1, 1.5, "2"):
            with self.assertRaisesRegex(ResponseError, "there is no trip"):
                self.choose("Trip", "loop", number=number)
        with self.assertRaisesRegex(ResponseError, "no loop has values"):
            self.choose("Trip", "twice", number=1)

    def test_nested_loops(self):
        self.start("""
            // example: count()
            int count()
            {
                int sum = 0;
                $(outer)for (int i = 0; i < 3; i++)
                    $(inner)for (int j = 0; j < i; j++)
                        sum += 1;
                do sum--;
                while (sum > 1);
                while (--sum > -3) {}
                return sum;
            }
        """)
        self.assertEqual(
            self.shown()[1:-1],
            [
                "3 trips | i = 0 .. 2",
                "0 .. 2 trips | j = 0 .. 1",
                "sum = 1 .. 3",
                "2 trips | sum = 1 .. 2",
                "3 trips | sum = -3 .. 0",
            ],
        )
        self.choose("Trip", "outer", number=3)
        self.choose("Trip", "inner", number=1)
        self.assertEqual(self.shown()[1:4], ["trip 3 of 3 | i = 2", "trip 1 of 2 | j = 0", "sum = 2"])
        self.choose("Trip", "outer", number=1)
        self.assertEqual(self.shown()[1:3], ["trip 1 of 3 | i = 0", "0 trips"])
        self.expect_dimmed(["sum += 1;"])

    def test_choices_follow_edits(self):
        self.start(LOOP)
        self.assertEqual(self.shown()[1:4], ["shown", "show values", "x = 1 ∇ 8"])
        self.act("second", "Show this example's values, also in what it calls")
        self.choose("Trip", "loop", number=1)
        expected = ["show values", "shown", "x = -1 ∇ 8", "trip 1 of 3 | i = 0", "x = -2 ∇ 4"]
        self.assertEqual(self.shown()[1:6], expected)
        for old, new in [
            ("[Differentiable] float", "\n[Differentiable] float"),
            ("// example: grow(-1)", "// note\n// example: grow(-1)"),
            ("grow(-1)", "grow(-1.0)"),
            ("i < 3", "i <= 2"),
        ]:
            self.replace(old, new)
            self.assertEqual(self.shown()[1:6], expected, new)

    def test_a_callee_in_another_file(self):
        self.start(
            {
                MAIN: "import lib;\n// example: $(outer)outer(3)\nint outer(int x) { return half(x + 1); }",
                "lib.slang": "public int half(int n)\n{\n    if (n < 0) return 0;\n    return n / 2;\n}\n",
            }
        )
        self.assertEqual(self.shown(), ["x = 3 | returns 2"])
        self.open("lib.slang")
        self.assertEqual(self.shown("lib.slang"), ["from outer(3) | n = 4", "returns 2"])
        self.expect_dimmed(["return 0;"], "lib.slang")
        self.replace("n / 2", "n / 4", "lib.slang")
        self.assertEqual(self.shown(), ["x = 3 | returns 1"])
        self.replace("public", "// example: half(8)\npublic", "lib.slang")
        self.assertEqual(self.shown("lib.slang"), ["n = 8", "returns 2"])
        self.choose("Example", "outer")
        self.assertEqual(self.shown("lib.slang"), ["show values", "from outer(3) | n = 4", "returns 1"])
        self.replace("// example: half(8)\n", "", "lib.slang")
        self.client.close(self.uri())
        self.assertEqual(self.shown("lib.slang"), [])
        self.expect_dimmed([], "lib.slang")

    def test_failures_are_told(self):
        self.start(FALLOFF)
        self.replace("distance * distance", "distance * distnace")
        self.assertRegex("\n".join(self.shown()), r"^no values: main.slang:5: .*distnace.*$")
        self.expect_dimmed([])
        self.replace(self.text(), "// example: spin(1)\nfloat spin(float x)\n{\nwhile (x > 0)\nx += 1;\nreturn x;\n}")
        shown = self.shown()
        self.assertRegex(shown[0], r"^stopped: .*limit of 100000 statements")
        self.assertRegex(shown[2], r"^\d+ trips so far$")
        self.expect_dimmed([])
        self.replace(self.text(), "// example: at(5)\nint at(int i) { int all[2] = {1, 2}; return all[i]; }")
        self.assertRegex(self.shown()[0], r"^warning: main.slang:2: ")

    def test_files_stay_in_the_workspace(self):
        (self.folder / "secret.bin").write_bytes(b"\7\0\0\0")
        (self.root / "link.bin").symlink_to(self.folder / "secret.bin")
        (self.root / "own.bin").write_bytes(b"\5\0\0\0")
        self.start(
            'StructuredBuffer<int> data;\n// example: first() where data = "own.bin"\nint first() { return data[0]; }'
        )
        self.assertEqual(self.shown(), ["returns 5"])
        (self.root / "own.bin").write_bytes(b"\6\0\0\0\0\0\0\0")
        self.assertEqual(self.shown(), ["returns 6"])
        for old, new in [("own.bin", "../secret.bin"), ("../secret.bin", "link.bin")]:
            self.replace(old, new)
            self.assertRegex("\n".join(self.shown()), "^no values: .*outside the workspace.*$")

    def test_nothing_runs_without_trust(self):
        self.start(LOOP, options={"trusted": False})
        self.assertEqual(self.shown(), [])
        self.assertNotIn("v = ", self.hover("twice"))
        with self.assertRaisesRegex(ResponseError, "not trusted"):
            self.choose("Trip", "loop", number=1)

    def test_the_setting(self):
        self.start(FALLOFF)
        self.expect_dimmed(["{ light = 1; }"])
        self.client.notify("workspace/didChangeConfiguration", {"settings": {"slanglens.inlayHints.values": False}})
        self.expect_dimmed([])
        self.assertEqual(self.shown(), [])
        self.assertNotIn("gradient = ", self.hover("square"))


class Refreshing(ValuesFixture):
    def until_shown(self, text, name=MAIN):
        """Asks only when it is told to, and returns all that it saw."""
        seen = []
        while not seen or not any(text in line for line in seen[-1]):
            self.client.wait(lambda: self.client.sent("workspace/inlayHint/refresh"))
            self.client.received = [
                message for message in self.client.received if message["method"] != "workspace/inlayHint/refresh"
            ]
            seen.append(self.shown(name))
        return seen

    def test_old_values_are_never_given(self):
        self.start(FALLOFF, REFRESH)
        self.until_shown("square = 4 ")
        for distance in range(3, 12):
            self.replace(f"falloff({distance - 1},", f"falloff({distance},")
            at = {"textDocument": {"uri": self.uri()}, "position": {"line": 4, "character": 9}}
            hover = self.client.start("textDocument/hover", at)
            for lines in [self.shown(), *self.until_shown(f"square = {distance**2} ")]:
                self.assertTrue(not lines or lines[1].startswith(f"square = {distance**2} "), lines)
            self.assertNotIn(f"square = {(distance - 1) ** 2}\n", self.client.response(hover)["contents"]["value"])
        self.replace("// example:", "//")
        self.client.wait(lambda: self.client.sent("workspace/inlayHint/refresh"))
        self.assertEqual(self.shown(), [])

    def test_requests_do_not_wait_for_long_examples(self):
        count = 30
        self.start(
            "".join(
                f"// example: spin{n}(1)\nvoid spin{n}(float x) {{ while (x > 0) x += 1; }}\n" for n in range(count)
            ),
            REFRESH,
        )
        self.expect_clean()
        self.assertTrue(
            self.client.request("textDocument/hover", self.client.at(self.uri(), self.text().index("float x") + 6))
        )
        self.assertLess(sum("stopped" in line for line in self.shown()), count)
        self.until_shown("stopped")


class Agreement(ValuesFixture):
    """The function's result and its parameters' gradients are `eval`'s, to the last digit."""

    def compare(self, name):
        hints = self.hints(name)
        text = self.text(name)
        examples = self.client.request("slanglens/examples", {"textDocument": {"uri": self.uri(name)}})
        functions = self.client.request("slanglens/functions", {"textDocument": {"uri": self.uri(name)}})
        compared = 0
        self.assertEqual([hint["text"] for hint in hints if re.match("no |stopped", hint["text"])], [])
        for example in examples:
            span = next(function["range"] for function in functions if function["name"] == example["function"])
            own = [
                hint["tooltip"]["value"].split("\n")[1:-1]
                for hint in hints
                if "tooltip" in hint and span["start"]["line"] <= hint["position"]["line"] <= span["end"]["line"]
            ]
            wants = "Differentiable]" in text[offset_of(text, span["start"]) : offset_of(text, span["end"])]
            found = json.loads(
                self.run_command("eval", name, example["text"], "--format", "json", *["--grad"] * wants).stdout
            )
            with self.subTest(example["text"]):
                for parameter, gradient in found["gradients"].items():
                    lines = next(lines for lines in own if lines[0].startswith(f"{parameter} = "))
                    self.assertEqual(numbers_of(lines[1]), numbers_in(gradient))
                returned = [numbers_of(lines[0]) for lines in own if lines[0].startswith("returns ")]
                if found["value"] is not None and ").position" not in example["text"]:
                    self.assertEqual(returned, [numbers_in(found["value"])])
                compared += 1 + len(found["gradients"])
        return compared

    def test_the_examples_folder(self):
        files = {path.name: path.read_text() for path in (Path(__file__).parents[2] / "examples").glob("*.slang")}
        self.start(files, opened=None)
        compared = 0
        for name in files:
            self.open(name)
            compared += self.compare(name)
        self.assertGreater(compared, 30)

    def test_rules_and_other_ways_to_a_gradient(self):
        self.start("""
            // example: ruled(3)
            [Differentiable] [BackwardDerivative(rule)]
            float ruled(float x) { return x * x; }
            void rule(inout DifferentialPair<float> x, float d)
            {
                let slope = 7 * d;
                x = diffPair(x.p, slope);
            }
            // example: forwards(float2(2, 3), 4)
            [ForwardDifferentiable]
            float forwards(float2 a, float b) { return a.x * a.y * b; }
            // example: nested(nested(2))
            [Differentiable]
            float nested(float x) { return ruled(x) * x; }
            // example: outputs(2, a, b) where b = 5
            [Differentiable]
            void outputs(float x, out float a, inout float b) { a = x * x; b *= x; }
        """)
        self.assertEqual(self.compare(MAIN), 10)
        self.assertIn("slope = 7", self.shown())

    def test_a_written_tensor_is_a_result(self):
        self.start("""
            // example: square(x, y) where x = {3}, y = {0}
            [Differentiable]
            void square(DiffTensorView x, DiffTensorView y)
            {
                let value = x[0];
                y[0] = value * value;
            }
        """)
        self.assertIn("value = 3 ∇ 6", self.shown())
