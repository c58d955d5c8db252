"""Differentiable code in the editor: diagnostics, signatures, jumps and views."""
from pathlib import Path
from urllib.parse import unquote, urlparse

from client import CAPABILITIES, ResponseError
from fixture import Fixture

FILES = {
    "shapes.slang": """
        module shapes;
        public int square(int x) { return x * x; }
        /// Multiplies a number by itself.
        [Differentiable]
        public float $(square)square(float x) { return x * x; }
        """,
    "rules.slang": """
        __exported import shapes;
        [BackwardDerivativeOf($(attribute)square)]
        public void $(rule)squareBackward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 2 * x.p * d); }
        """,
    "main.slang": """
        import shapes;
        import rules;
        RWStructuredBuffer<float> result;

        [Differentiable]
        float $(loss)loss(float x, no_diff float scale, int n, out float extra, out int count) {
            extra = x;
            count = n;
            float $(sum)sum = $(call)square(x) * scale;
            float $(fixed)fixed = scale * 2;
            return sum + fixed;
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void $(entry)computeMain() {
            var x = diffPair(3.0);
            $(written)bwd_diff(square)(x, 1.0);
            $(generated)bwd_diff(loss)($(argument)x, 2.0, 1, 0.0, 1.0);
            result[0] = x.d;
        }
        """,
}


class Derivatives(Fixture):
    def emit(self, view, **more):
        return self.client.request("slanglens/emit", {"textDocument": {"uri": self.uri()}, "view": view, **more})

    def test_a_session_from_end_to_end(self):
        self.serve(FILES)
        self.expect_clean()
        self.replace("extra = x;", "extra = x; result[1] = x;")
        self.assertEqual(self.covered(self.expect_codes(["E41031", "L6205"])[0]["range"]), "result[1]")
        self.assertEqual(self.emit("hlsl")["text"], "")
        self.assertEqual([d["code"] for d in self.emit("hlsl")["diagnostics"]], ["E41031", "L6205"])
        self.replace(" result[1] = x;", "")
        self.expect_clean()

        self.assert_has(self.hover("call"), "Multiplies a number by itself.",
                        "void bwd_diff(square)(inout DifferentialPair<float> x, float dResult)")
        self.assertEqual(self.marks_of(self.ask("definition", "attribute")), ["square"])
        view = self.emit("ir-bwd", position=self.at("sum")["position"])
        self.assertIn("loss", view["text"])
        self.assertIn(self.at("sum")["position"]["line"],
                      [m["range"]["start"]["line"] for m in view["mappings"] if m["uri"] == self.uri()])
        self.assertIn("OpEntryPoint GLCompute", self.emit("spirv-asm", entry="computeMain")["text"])

    def test_hover_explains_each_parameter(self):
        self.serve(FILES)
        self.assert_has(
            self.hover("loss"),
            "DifferentialPair<float> fwd_diff(loss)(DifferentialPair<float> x, no_diff float scale, int n, "
            "out DifferentialPair<float> extra, out int count)",
            "void bwd_diff(loss)(inout DifferentialPair<float> x, no_diff float scale, int n, float extra, float dResult)",
            "`x` is paired", "`scale` is passed through: it is marked `no_diff`", "`int` is not differentiable",
            "`count` is dropped", "Backward derivative: generated")
        self.assertIn(f"written, as [`squareBackward`]({self.uri('rules.slang')}#L3)", self.hover("written"))
        self.assertNotIn("fwd_diff", self.hover("generated"))
        self.assertIn("The backward derivative of [`square`]", self.hover("rule"))

    def test_jumps_between_primal_and_derivative(self):
        self.serve(FILES)
        self.assertEqual(self.marks_of(self.ask("definition", "written")), ["rule"])
        self.assertEqual(self.marks_of(self.ask("definition", "generated")), ["loss"])
        self.assertEqual(self.marks_of(self.ask("implementation", "square")), ["rule"])
        self.assertEqual(self.marks_of(self.ask("declaration", "rule")), ["square"])

    def test_signature_help_has_the_derivatives_parameters(self):
        self.serve(FILES)
        signature = self.ask("signatureHelp", "argument")["signatures"][0]
        self.assertEqual([p["label"] for p in signature["parameters"]],
                         ["inout DifferentialPair<float> x", "no_diff float scale", "int n", "float extra", "float dResult"])

    def test_active_values(self):
        self.serve(FILES)
        self.assert_has(self.hover("sum"), "Carries a derivative", "`x`", "the result")
        self.assertIn("derivative is zero", self.hover("fixed"))
        bit = 1 << self.client.capabilities["semanticTokensProvider"]["legend"]["tokenModifiers"].index("active")
        for mark, wanted in (("sum", bit), ("fixed", 0)):
            position = self.at(mark)["position"]
            data = self.ask_file("semanticTokens/range", range={"start": position, "end": position})["data"]
            self.assertEqual(data[4] & bit, wanted)

    def test_what_the_backward_pass_keeps(self):
        self.serve("""
            [Differentiable, PreferRecompute] float $(name)iterate(float x, int n)$(signature) {
                [MaxIters(10)] $(loop)for (int i = 0; i < n; i++)$(head) x = sin(x);
                return x;
            }
            """)
        hints = {self.mark_at(self.uri(), h["position"]): h["label"] for h in self.ask_file("inlayHint")}
        # Ten floats, and perhaps one for the trip that leaves the loop.
        self.assertRegex(hints["head"], "^backward keeps 4[04] bytes$")
        self.assertRegex(hints["signature"], "^backward keeps 4[048] bytes$")
        self.assert_has(self.hover("name"), "bwd_diff(iterate)", "- `cos(x)`: 4", "slanglens's figures")
        self.assertIn("For this loop", self.hover("loop"))

    def test_a_cost_is_the_functions_own_whatever_its_neighbours_are(self):
        iterate = """
            [Differentiable, PreferRecompute] float iterate(float x, float y, int n)$(signature) {
                [MaxIters(10)] for (int i = 0; i < n; i++) { x = sin(x); y = exp(y); }
                return x + y;
            }
            """
        # The callers want fewer gradients, and the last function has no backward pass.
        caller = "[Differentiable] float NAME(float x) { return sin(iterate(x, 1, 3)); }\n"
        broken = "[Differentiable] float endless(float x) { return x > 1 ? endless(x / 2) : x; }\n"
        labels = []
        for before, after in (("", ""), (caller.replace("NAME", "a"), caller.replace("NAME", "b")), ("", broken)):
            self.serve(before + iterate + after)
            hints = {self.mark_at(self.uri(), h["position"]): h["label"] for h in self.ask_file("inlayHint")}
            labels.append(hints["signature"])
        self.assertRegex(labels[0], r"^backward keeps [89]\d bytes$")
        self.assertEqual(labels, labels[:1] * 3)

    def test_a_cost_names_the_instance_that_the_file_uses(self):
        self.serve("""
            struct Stack<let N : int> {
                [Differentiable] float[N] $(name)run(float x[N])$(signature) {
                    [MaxIters(N)] for (int i = 1; i < N; i++) x[i] = sin(x[i - 1]) * x[i];
                    return x;
                }
            }
            [Differentiable] float top(Stack<100> stack, float x[100]) { return stack.run(x)[99]; }
            """)
        # This drops the checked bodies, among them the one with the call.
        self.client.request("workspace/diagnostic", {"previousResultIds": []})
        hints = {self.mark_at(self.uri(), h["position"]): h["label"] for h in self.ask_file("inlayHint")}
        self.assertRegex(hints["signature"], r"^backward keeps [\d,]{3,} bytes for Stack<100>\.run$")
        self.assert_has(self.hover("name"), "for `Stack<100>.run`", "slangc's differ")

    def test_a_tensor_is_not_said_to_have_no_derivative(self):
        self.serve("""
            interface ITable { [Differentiable] float at(int i); }
            struct Table : ITable {
                RWStructuredBuffer<float> values, sums;
                [BackwardDerivative(atBackward)] float at(int i) { return values[i]; }
                void atBackward(int i, float d) { sums[i] += d; }
            }
            struct Model { Table table; }
            [Differentiable]
            float $(name)mix<T : ITable>(DiffTensorView view, Model model, T any, TensorView<float> plain) {
                return $(view)view[0] * $(model)model.table.at(0) * $(any)any.at(1) * no_diff $(plain)plain[0];
            }
            """)
        for mark in ("view", "model", "any"):
            self.assertIn("its gradient accumulates in", self.hover(mark))
            self.assertIn(f"`{mark}` is passed through, with no pair: its gradient accumulates", self.hover("name"))
        self.assertIn("Its derivative is zero here", self.hover("plain"))

    def test_a_loop_that_carries_its_tangents_keeps_only_those(self):
        self.serve("""
            [Differentiable] float $(name)iterate(float x, int n)$(signature) {
                [MaxIters(10)] for (int i = 0; i < n; i++) x = sin(x);
                return x;
            }
            """)
        hints = {self.mark_at(self.uri(), h["position"]): h["label"] for h in self.ask_file("inlayHint")}
        self.assertEqual(hints["signature"], "backward keeps 4 bytes")
        self.assert_has(self.hover("name"), "- `dResult_dx`: 4")

    def test_views_follow_the_unsaved_buffer(self):
        self.serve(FILES)
        choices = self.client.request("slanglens/views", self.at("sum"))
        self.assertEqual(choices["function"], "loss")
        self.assertEqual([(e["name"], e["stage"]) for e in choices["entryPoints"]], [("computeMain", "compute")])
        self.assertLessEqual({"ir", "bwd", "hlsl", "spirv-asm"}, {view["id"] for view in choices["views"]})
        self.replace("result[0] = x.d", "result[77] = x.d")
        self.assertIn("77", self.emit("hlsl")["text"])
        with self.assertRaisesRegex(ResponseError, "no view"):
            self.emit("nonsense")

    def lens(self, title, mark):
        command = next(lens["command"] for lens in self.ask_file("codeLens")
                       if lens["command"]["title"] == title and self.marks_of([lens]) == [mark])
        return self.client.request("workspace/executeCommand", command)

    def test_a_lens_opens_a_read_only_file_in_the_cache(self):
        self.serve(FILES)
        uri = self.lens("HLSL", "entry")
        path = Path(unquote(urlparse(uri).path))
        self.assertEqual(self.client.sent("window/showDocument")[0]["uri"], uri)
        self.assertTrue(path.is_relative_to(self.folder / "cache"))
        self.assertIn("numthreads", path.read_text())
        self.assertEqual(path.stat().st_mode & 0o222, 0)

    def test_a_client_that_cannot_show_a_file_is_told_where_it_is(self):
        self.serve(FILES, capabilities=CAPABILITIES | {"window": {}})
        uri = self.lens("SPIR-V", "entry")
        self.assertIn(uri, self.client.sent("window/showMessage")[0]["message"])

    def test_an_unusable_cache_ends_only_that_request(self):
        (self.folder / "cache").write_text("a file, where a folder should be")
        self.serve(FILES)
        with self.assertRaisesRegex(ResponseError, "cannot write"):
            self.lens("HLSL", "entry")
        self.assertIn("loss", self.hover("loss"))

    def test_gradient_check_finds_a_wrong_rule(self):
        self.serve(FILES)
        self.assertIn("1 passed", self.lens("check gradients", "loss")["summary"])
        self.open("rules.slang")
        self.replace("2 * x.p", "3 * x.p", "rules.slang")
        verdict = self.lens("check gradients", "loss")
        self.assertIn("written backward derivative of 'square'", verdict["diagnostics"][0]["message"])
        self.assertEqual(self.client.sent("window/showMessage")[-1]["type"], 1)
        shown = self.client.sent("window/showDocument")[-1]
        self.assertEqual(self.mark_at(shown["uri"], shown["selection"]["start"]), "rule")

    def test_errors_of_the_settings_targets_appear(self):
        self.serve("""
            RWStructuredBuffer<double> result;
            [shader("compute")] [numthreads(1, 1, 1)] void computeMain() { result[0] = result[1] * 2; }
            """, settings={"slanglens": {"targets": ["wgsl"]}})
        found = self.client.diagnostics(self.uri(), bool)
        self.assertIn("wgsl", found[0]["message"].lower())
