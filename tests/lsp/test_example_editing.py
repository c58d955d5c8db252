"""`// example:` comments as code to the editor."""

from client import ResponseError, apply_edits
from fixture import Fixture

SOURCE = """
    #define $(macro)SCALE 2
    uniform float $(gain)gain;
    struct Ray { float3 $(field)origin; float reach; }
    /// Fades.
    // example: $(call)falloff($(argument)$(use)SCALE) ~= 0.25 where $(set)gain = 1
    [Differentiable] float $(falloff)falloff(float distance) { return gain / (distance * distance); }
    // example: move($(ray)ray) +
    //     ray.$(member)origin.x where $(given)ray = Ray(float3(1), 2)
    // Prose about fall$(prose)off.
    float move(inout Ray ray) { return ray.origin.x += 1; }
    """


class Code(Fixture):
    def test_it_is_checked_as_it_is_typed(self):
        self.serve(SOURCE)
        self.expect_clean()
        self.replace("falloff(SCALE)", "falloff(nothing)")
        [problem] = self.expect_codes(["E30015"])
        self.assertEqual((self.covered(problem["range"]), problem["severity"]), ("nothing", 2))
        self.replace("#define", "\n\n#define")
        self.client.diagnostics(self.uri(), lambda found: found and self.covered(found[0]["range"]) == "nothing")
        self.replace("#define", "#define nothing 1\n#define")
        self.expect_clean()
        self.replace("#define nothing 1", "")
        self.expect_codes(["E30015"])
        self.replace("uniform float gain;", "uniform float gain, nothing;")
        self.expect_clean()
        self.replace("falloff(nothing)", "falloff(SCALE)")
        self.replace("SCALE 2", "SCALE 2, 3")
        self.client.diagnostics(self.uri(), lambda found: len(found) == 1)

    def test_hover_definition_and_tokens(self):
        self.serve(SOURCE)
        self.assert_has(self.hover("call"), "float falloff(float distance)", "Fades.\n\n`example: falloff(SCALE)")
        self.assert_has(self.hover("use"), "#define SCALE 2")
        self.assert_has(self.hover("ray"), "Ray ray")
        for use, declaration in {"call": "falloff", "member": "field", "set": "gain", "use": "macro",
                                 "ray": "given"}.items():
            self.assertEqual(self.marks_of(self.ask("definition", use)), [declaration])
        data = self.ask_file("semanticTokens/full")["data"]
        starts, line, column = set(), 0, 0
        for down, right in zip(data[::5], data[1::5], strict=True):
            line, column = line + down, right + (0 if down else column)
            starts.add(self.mark_at(self.uri(), {"line": line, "character": column}))
        self.assertLessEqual({"call", "set", "ray", "member", "given"}, starts)

    def test_references_and_renames(self):
        self.serve({"main.slang": SOURCE,
                    "other.slang": "import main;\n// example: g() ~= $(far)falloff(1)\nfloat g() { return 0; }"})
        found = self.ask("references", "falloff", context={"includeDeclaration": True})
        self.assertEqual(self.marks_of(found), ["call", "falloff", "far"])
        for mark, old, count in (("call", "falloff", 2), ("field", "origin", 3), ("gain", "gain", 3),
                                 ("macro", "SCALE", 2),
                                 ("use", "SCALE", 2), ("given", "ray", 3)):
            renamed = self.edited(self.ask("rename", mark, newName="fresh"))
            self.assertEqual((renamed.count("fresh"), renamed.replace("fresh", old)), (count, self.text()), mark)
        self.assertIn("fresh(1)", self.edited(self.ask("rename", "falloff", newName="fresh"), "other.slang"))
        with self.assertRaises(ResponseError):
            self.ask("rename", "gain", newName="ray")

    def test_completion_and_signature_help(self):
        self.serve("""
            enum Mode { Near, Far }
            struct Ray { float3 origin; }
            // example: $(empty)
            // example: fall$(name)
            // example: falloff(1, $(argument)
            // example: Ray(float3(1)).$(member)
            // example: falloff(1, Mode.Far) where ray = Ray(float3(1)),
            //    k = ray.or$(continued)
            // example: 1 // fall$(remark)
            // fall$(prose)
            float falloff(float distance, Mode mode) { return 1; }
            """)
        self.assertIn("falloff", self.labels("empty"))
        self.assertNotIn("mode", self.labels("empty"))
        for mark, first in {"name": "falloff", "argument": "Mode.Far", "member": "origin",
                            "continued": "origin"}.items():
            self.assertIn(first, self.labels(mark)[:2], mark)
        self.assertEqual(self.labels("remark") + self.labels("prose"), [])
        shown = self.ask("signatureHelp", "argument")
        self.assertEqual((shown["activeParameter"], "Mode mode" in shown["signatures"][0]["label"]), (1, True))


class Actions(Fixture):
    def actions(self, mark, title):
        position = self.at(mark)["position"]
        found = self.ask_file("codeAction", range={"start": position, "end": position}, context={"diagnostics": []})
        return [action for action in found if action["title"].startswith(title)]

    def execute(self, command, argument):
        return self.client.request("workspace/executeCommand", {"command": command, "arguments": [argument]})

    def run_tests_of(self, text):
        (self.root / "main.slang").write_bytes(text.encode())
        return self.run_command("test", "--warnings-as-errors").stdout

    def test_from_a_signature(self):
        self.serve("""
            enum Mode { Near, Far }
            interface IShape { float area(); }
            struct Disc : IShape { float r; float $(a)area() { return r; }
                           [mutating] void $(b)grow(float by) { r += by; } }
            struct Grid<let N : int> {
                float cells[N];
                $(c)__init(float fill) { for (int i = 0; i < N; i++) cells[i] = fill; }
                T $(d)pick<T : IFloat>(uint at, T scale) { return T(cells[at]) * scale; }
                $(e)__subscript(int at) -> float { get { return cells[at]; } }
            }
            uniform float result;
            float $(f)mixed(IShape shape, Mode mode, float2x2 m, half h, bool b, float tail = 1)
            { return shape.area(); }
            void $(g)outputs(inout float3 v, out float result, Optional<int> count) { result = v.x; }
            float $(h)memory(StructuredBuffer<float2> points, DiffTensorView t, Texture2D<float4> image,
                             SamplerState s) {
                return points[0].x + t[1] + image.SampleLevel(s, float2(0), 0).x;$(body)
            }
            namespace deep { int $(i)none_() { return 1; } }
            """)
        edits = []
        for mark in "abcdefghi":
            [action] = self.actions(mark, "Add an example")
            edits += action["edit"]["changes"][self.uri()]
        text = apply_edits(self.text(), edits)
        self.assert_has(text, "    // example: Grid<4>(0.5)\n    __init",
                        "// example: self.grow(0.25) where self = Disc(0.5)\n",
                        "mixed(Disc(0.5), Mode.Near, float2x2(0.25, 0.75, 0.4, 0.6), half(0.3), true)\n")
        self.assertEqual(self.run_tests_of(text).count("passed:"), 9)
        self.assertEqual(self.actions("body", "Add an example"), [])

    def test_recording_a_struct_that_has_its_own_constructor(self):
        self.serve("""
            struct Angle { float turns; __init(float degrees) { turns = degrees / 360; } }
            // example: $(a)quarter()
            Angle quarter() { return Angle(90); }
            """)
        [action] = self.actions("a", "Record")
        text = self.edited(self.execute(action["command"]["command"], action["command"]["arguments"][0]))
        self.assertIn("~= reinterpret<Angle>(makeTuple(0.25))", text)
        self.assertIn("passed:", self.run_tests_of(text))

    def test_recording_a_value(self):
        self.serve("""
            #define TWICE(x) (2 * (x))
            enum Mode { Near, Far }
            struct Hit { float3 at; Mode mode; }
            uniform float k;
            // example: $(a)f(1.0 / 3) where k = 2
            // example: $(b)f(2) ~= TWICE(7) within 0.1 // remark
            // example: $(c)Hit(float3(1, 2, 1e-9), Mode.Far)
            // example: $(d)TWICE(3)
            // example: $(e)wide()
            float f(float x) { return x + k; }
            float[40] wide() { float a[40]; for (int i = 0; i < 40; i++) a[i] = sqrt(i); return a; }
            """)
        edits = []
        for mark in "abcde":
            [action] = self.actions(mark, "Record")
            command = action["command"]
            edits += self.execute(command["command"], command["arguments"][0])["changes"][self.uri()]
        text = apply_edits(self.text(), edits)
        self.assert_has(text, "f(1.0 / 3) ~= 2.33333 where k = 2", "f(2) ~= 2 within 0.1 // remark", "TWICE(3) ~= 6\n",
                        "~= Hit(float3(1, 2, 1e-09), Mode.Far)")
        self.assertLessEqual(max(map(len, text.split("\n"))), 120)
        self.assertEqual(self.run_tests_of(text).count("passed:"), 5)
        self.replace("f(1.0 / 3)", "f(1.0 / k)/0.0")
        with self.assertRaisesRegex(ResponseError, "not finite"):
            self.execute("slanglens.recordExample", {"uri": self.uri(), "position": self.at("a")["position"]})

    def test_from_a_failing_check(self):
        self.serve("""
            struct Settings { float2 gain; }
            ConstantBuffer<Settings> settings;
            [BackwardDerivative(back)]
            float $(f)f(float x) { return x * x * settings.gain.y; }
            void back(inout DifferentialPair<float> x, float d) { $(rule)x = diffPair(x.p, d * x.p * settings.gain.y); }
            """)
        self.assertEqual(self.actions("rule", "Add the failing"), [])
        self.execute("slanglens.gradcheck", {"uri": self.uri(), "position": self.at("f")["position"]})
        [action] = self.actions("rule", "Add the failing")
        text = self.edited(action["edit"])
        self.assertRegex(text, r"// example: f\([\d.]+\) where settings.gain.x = .*\n\[BackwardDerivative")
        (self.root / "main.slang").write_text(text)
        self.assertIn("L6101", self.run_command("test", status=1).stdout)

    def test_from_a_pixel(self):
        self.serve("""
            uniform float time;
            uniform float2 unused;
            struct Light { float3 tint; int steps; }
            float3 paint(Light light, float2 uv, float radius = 0.25)
            { return light.tint * uv.x + uv.y * radius + time; }
            struct Varying { float4 place : SV_Position; float2 uv : TEXCOORD; }
            [shader("fragment")] float4 shade(Varying v) : SV_Target { return float4(v.place.xy, v.uv); }
            """)
        common = {"uri": self.uri(), "width": 8, "height": 4, "pixel": [1, 2], "time": 2,
                  "values": {"light.tint": [1, 2, 4]}}
        text = self.edited(self.execute("slanglens.addExample", common | {"function": "paint"}))
        self.assertIn("// example: paint(Light(float3(1.0, 2.0, 4.0), 0), float2(0.1875, 0.625), 0.25)"
                      " where time = 2.0\n", text)
        self.assertIn(" is (2.34375, 2.53125, 2.90625)", self.run_tests_of(text))
        text = self.edited(self.execute("slanglens.addExample", common | {"entry": "shade"}))
        self.assertIn(" is (1.5, 2.5, 0.1875, 0.625)", self.run_tests_of(text))


PLOTTED = """
    StructuredBuffer<float> weights;
    RWStructuredBuffer<float> weightGradients;
    float weight(int at) { return weights[at]; }
    [BackwardDerivativeOf(weight)] void back(int at, float d) { weightGradients[at] += d; }
    // example: $(first)f(30, 2) ~= 4801 where weights = {1, 0, 4}
    // example: f(0.5, 0) ~= 7 where weights = {1, 0, 4}
    [Differentiable] float $(f)f(float x, int at) { return weight(0) + weight(at) * weight(at) * x * 10; }
    """


class Running(Fixture):
    def plot(self, **more):
        return self.client.request("slanglens/plot", self.at("f") | more)

    def test_the_list_and_the_results(self):
        self.serve({"main.slang": PLOTTED,
                    "closed.slang": "struct S {\n// example: g()\nstatic int g() { return 1; } }"})
        listed = self.client.request("slanglens/examples", {})
        self.assertEqual(sorted(each["function"] for each in listed), ["S.g", "f", "f"])
        document = {"textDocument": {"uri": self.uri()}}
        results = self.client.request("slanglens/test", document)
        self.assertEqual([(each["passed"], each["value"]) for each in results], [(True, "4801"), (False, "6")])
        self.assertEqual([each["code"] for each in results[1]["diagnostics"]], ["L6304"])
        self.assertEqual(self.client.request("slanglens/test", document | {"range": results[0]["range"]}), results[:1])

    def test_the_plot_starts_from_an_example(self):
        self.serve(PLOTTED)
        plot = self.plot()
        self.assertEqual((plot["input"], plot["from"], plot["to"], plot["example"], len(plot["examples"])),
                         ("x", 0, 60, 0, 2))
        self.assertEqual(plot["samples"][100], {"x": 30, "value": 4801, "derivative": 160})
        self.assertEqual((self.plot(example=1)["to"], self.plot(example=1)["samples"][-1]["value"]), (2, 21))
        self.assertNotIn("example", self.plot(example=2))

    def test_the_plot_goes_along_a_buffers_element(self):
        self.serve(PLOTTED)
        self.assertEqual([each["name"] for each in self.plot()["inputs"]], ["x", "at", "weights[0]", "weights[2]"])
        plot = self.plot(input="weights[2]", held={"weights[0]": 5})
        self.assertEqual(plot["samples"][100], {"x": 4, "value": 4805, "derivative": 2400})
        self.assertEqual(({each["agrees"] for each in plot["differences"]}, plot["unchecked"]), ({True}, []))
        self.replace("+= d", "+= 2 * d")
        self.assertEqual({each["agrees"] for each in self.plot(input="weights[2]")["differences"]}, {False})

    def test_nothing_runs_in_a_workspace_that_is_not_trusted(self):
        self.serve(PLOTTED + "// example: g(0)\n    [Differentiable] float $(g)g(float x) { return sqrt(x); }",
                   initializationOptions={"trusted": False})
        self.assertEqual(len(self.client.request("slanglens/examples", {})), 3)
        self.assertEqual(self.plot()["examples"], [])
        record = {"command": "slanglens.recordExample",
                  "arguments": [{"uri": self.uri(), "position": self.at("first")["position"]}]}
        for method, params in (("slanglens/test", self.at("f")), ("workspace/executeCommand", record)):
            with self.assertRaisesRegex(ResponseError, "not trusted"):
                self.client.request(method, params)
        check = {"command": "slanglens.gradcheck",
                 "arguments": [{"uri": self.uri(), "position": self.at("g")["position"]}]}
        self.assertIn("0 failed", self.client.request("workspace/executeCommand", check)["summary"])
