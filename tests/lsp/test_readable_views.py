"""The `bwd` view reads like the source: its names, its constants and its lines."""
import re
from pathlib import Path
from urllib.parse import unquote, urlparse

from fixture import Fixture

CONSTANTS = (Path(__file__).resolve().parents[1] / "views/constants.slang").read_text()
LONG = "aRatherLongNameForWhatIsOnlyANumber"
FILES = {
    "main.slang": f"""
        [Differentiable]
        float $(project)project(float3 p, float limit) {{
            float slope = min(limit, p.x / p.z);
            float depth = log(p.z * p.z); // été, and a comment that ends in a backslash: \\ .

            return slope / depth + p.z * limit;
        }}

        [Differentiable]
        float wide(float {LONG}, float {LONG}Too) {{
            if (sin({LONG}) + cos({LONG}Too) > tan({LONG}) * {LONG}Too * {LONG}) return 0; // {"é" * 90}
            return sin({LONG}) * cos({LONG}Too) * {LONG} * {LONG}Too + {LONG} * {LONG}; // {"é" * 90}
        }}

        [Differentiable]
        float firstOnly(float2 a, float b) {{
            float2 parts = float2(a.x / b, a.y / b);
            return parts.x;
        }}
        int $(plain)plain(int n) {{ return n + 1; }}
        """,
}


class ReadableViews(Fixture):
    def view(self, function):
        return self.client.request("slanglens/emit",
                                   {"textDocument": {"uri": self.uri()}, "view": "bwd", "function": function})

    def code(self, function):
        """Without the comments, which quote the source."""
        return re.sub(r"//.*", "", self.view(function)["text"])

    def test_each_group_is_under_the_line_that_it_reverses(self):
        self.serve(FILES)
        text = self.view("project")["text"]
        groups = dict(re.findall(r"// main\.slang:\d+: (.*)\n((?:.+\n)*)", text))
        quotient, depth, slope = (next(code for line, code in groups.items() if line.startswith(start))
                                  for start in ("return slope", "float depth", "float slope"))
        self.assert_has(quotient, "dSlope = ", "dDepth = ")
        self.assert_has(depth, "dDepth", "dp.z += ")
        self.assert_has(slope, "whereLess(", "dLimit += ", "dp.x += ")
        self.assertLess(text.index(": return slope"), text.index(": float depth"))
        self.assertLess(text.index(": float depth"), text.index(": float slope"))
        self.assertNotIn("\\", text)
        self.assertNotRegex(text, r"\bt\d*\b")
        self.assertNotIn("== 0.0", text[text.index("void bwd_diff_project"):])

    def test_long_lines_are_wrapped_and_keep_their_source(self):
        self.serve(FILES)
        view = self.view("wide")
        lines = view["text"].splitlines()
        self.assertLessEqual(max(map(len, lines)), 120)
        self.assertEqual([mapping["line"] for mapping in view["mappings"]], list(range(len(lines))))
        test = next(index for index, line in enumerate(lines) if "sin(" in line or "cos(" in line)
        self.assertIn("if (sin(", self.text().splitlines()[view["mappings"][test]["range"]["start"]["line"]])
        self.write({"view.slang": view["text"]})
        self.run_command("check", "view.slang")

    def test_a_term_without_a_gradient_is_left_out(self):
        self.serve(FILES)
        self.assertNotRegex(self.view("firstOnly")["text"], r"\b0\.0 [/*-]")

    def test_constants_and_enums_keep_their_names(self):
        self.serve({"main.slang": CONSTANTS})
        self.assert_has(self.code("profile"), "static const float TAU = 2.0 * PI",
                        "case Shape.Wave:", "Small.Line")
        self.assert_has(self.code("blend"), "WEIGHTS[2]", "float(COUNT)")
        self.assert_has(self.code("shade"), "FOG.density", "UP", "floorOfLight", "Medium_LIMIT", "TURN")

    def test_a_view_with_enums_gives_the_gradient(self):
        self.serve("""
            enum Mode { Off, Soft, Hard = -2 }
            [Flags] enum Use : uint { Square, Twice }
            [Differentiable] float f(float x, Mode mode, Use use) {
                float y = mode == Mode.Off ? sin(x) : x;
                if ((use & Use.Twice) == Use.Twice) y *= 2;
                switch (mode) { case Mode.Hard: return y * y; default: return y * float(Mode.Soft); }
            }""")
        code = self.code("f")
        self.assert_has(code, "mode == Mode.Off", "use & Use.Twice", "case Mode.Hard:")
        self.write({"view.slang": code})
        done = self.run_command("eval", "view.slang", "bwd_diff_f(x, Mode.Hard, 2, 1) where x = diffPair(3.0)")
        self.assertIn("x.d: 24\n", done.stdout)

    def test_a_ref_accessor_has_no_view_of_its_own(self):
        self.serve("""
            struct Pair : IDifferentiable {
                float parts[2];
                property float first { [Differentiable] $(ref)ref { return parts[0]; } }
            }""")
        for view in ("fwd", "bwd"):
            shown = self.client.request("slanglens/emit", self.at("ref") | {"view": view})
            self.assertIn("a derivative of a 'ref' accessor", shown["diagnostics"][0]["message"])

    def show(self, mark, choice):
        actions = self.ask_file("codeAction", context={"diagnostics": []},
                                range={"start": self.at(mark)["position"], "end": self.at(mark)["position"]})
        [action] = [action for action in actions if action["title"].startswith("Show view")]
        self.client.choice = choice
        command = action["command"] if isinstance(action["command"], dict) else action
        uri = self.client.request("workspace/executeCommand", command)
        return uri, [item["title"] for item in self.client.sent("window/showMessageRequest")[-1]["actions"]]

    def test_one_action_asks_for_the_view(self):
        self.serve(FILES)
        uri, titles = self.show("project", {"title": "Backward derivative"})
        self.assertIn("HLSL", titles)
        self.assertIn("void bwd_diff_project(", Path(unquote(urlparse(uri).path)).read_text())
        uri, titles = self.show("plain", None)
        self.assertIsNone(uri)
        self.assertNotIn("Backward derivative", titles)
