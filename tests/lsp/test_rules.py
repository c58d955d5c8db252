"""Inserting a written derivative, and plotting one."""
import math

from client import ResponseError
from fixture import Fixture


class Rules(Fixture):
    def action(self, title):
        position = self.at("here")["position"]
        actions = self.ask_file("codeAction", range={"start": position, "end": position}, context={"diagnostics": []})
        chosen, = [action for action in actions if title in action["title"]]
        return chosen.get("edit") or self.client.request("workspace/executeCommand", chosen["command"])

    def insert(self, source, title, *wanted):
        """The result has no diagnostic, and gradcheck finds the new rule right."""
        self.serve(source)
        text = self.edited(self.action(title))
        self.assert_has(text, *wanted)
        (self.root / "edited.slang").write_text(text)
        self.assertIn("0 errors", self.run_command("check", "edited.slang").stderr)
        if "generated" in title:
            self.assertRegex(self.run_command("gradcheck", "edited.slang").stderr, r"functions: \d+ passed, 0 failed\n")

    def refuses(self, source, reason):
        self.serve(source)
        with self.assertRaisesRegex(ResponseError, reason):
            self.action("generated backward")

    def test_function(self):
        self.insert("[Differentiable] float $(here)f(float x) { return x * sin(x); }\n",
                    "generated backward", "[BackwardDerivativeOf(f)]\nvoid f_bwd(", "cos(x.p)")

    def test_values_that_only_some_paths_keep(self):
        self.insert("""
            [Differentiable] float $(here)f(float x, float y) {
                if (x > 1.0) return 0.0;
                float ratio = y == 0.0 ? 1.0 : x / y;
                float e = ratio / (1.0 + x * x);
                return 1.0 / (1.0 + e * e);
            }
            """, "generated backward", "f_bwd(")

    def test_an_array_that_is_written_by_element(self):
        self.insert("""
            [Differentiable] void $(here)f(float a[5], out float b[5]) {
                for (int i = 0; i < 5; i++) b[i] = a[i] * a[i];
            }
            """, "generated forward", "f_fwd(")

    def test_a_struct_that_is_zero_on_one_path(self):
        self.insert("""
            struct Hit : IDifferentiable { float near; float far; }
            [Differentiable] Hit $(here)f(float x) {
                if (x < 0.2) return {0.0, 0.0};
                return {x * x, sin(x)};
            }
            """, "generated forward", "f_fwd(")

    def test_the_insides_of_a_tensor_are_never_named(self):
        self.serve("""
            enum Edge { Wrap, Clamp };
            [Differentiable] float at(DiffTensorView t, Edge edge) { return edge == Edge.Wrap ? t[0] : t[t.size(0) - 1]; }
            [Differentiable] float $(here)f(DiffTensorView t, float x) { return at(t, x > 0.0 ? Edge.Wrap : Edge.Clamp) * x; }
            """)
        try:
            self.assertNotIn(".__", self.edited(self.action("generated backward")))
        except ResponseError as refusal:
            self.assertIn("cannot be inserted", str(refusal))

    def test_a_struct_with_a_static_member_is_not_its_own_differential(self):
        self.insert("""
            struct Bank : IDifferentiable { static const int size = 2; float data[size]; }
            [Differentiable] float $(here)f(Bank bank) { return bank.data[0] * bank.data[1]; }
            """, "generated backward", "Bank.Differential")

    def test_it_uses_the_files_own_globals_and_callees(self):
        source = """
            StructuredBuffer<float> w;
            [Differentiable] float g(float x) { return sin(x) * w[1]; }
            [Differentiable] float $(here)f(float x) { return g(x * w[0]) * x; }
            """
        self.insert(source, "generated backward", "bwd_diff(g)(", "w[0]")
        self.insert(source, "generated forward", "DifferentialPair<float> f_fwd(", "fwd_diff(g)(")

    def test_method_of_a_differentiable_struct(self):
        self.insert("""
            struct Lobe : IDifferentiable {
                float3 axis;
                float sharpness = 4;
                int steps;
                __init(float3 direction) { axis = normalize(direction); steps = 2; }
                [Differentiable] float cosine(float3 v) { return dot(axis, v) * steps; }
                [Differentiable] float $(here)eval(float3 v) { return exp(sharpness * cosine(v) * 0.1); }
            }
            """, "generated backward", "    [BackwardDerivativeOf(This.eval)]\n    static void eval_bwd("
                    "inout DifferentialPair<Lobe> self, inout DifferentialPair<float3> v", "bwd_diff(Lobe.cosine)(")

    def test_generic_method_of_a_differentiable_struct(self):
        self.insert("""
            struct Gain : IDifferentiable {
                float factor;
                [Differentiable] float $(here)apply<let N : int>(vector<float, N> v) { return factor * dot(v, v); }
            }
            """, "generated backward", "[BackwardDerivative(apply_bwd)]", "static void apply_bwd<let N : int>(")

    def test_mutating_method_of_a_plain_struct(self):
        source = """
            struct Walk {
                int step;
                [Differentiable] [mutating] float $(here)next(float x) { step++; return x * x * step; }
            }
            """
        self.insert(source, "generated backward", "[BackwardDerivativeOf(next)]\n    void next_bwd(", "this.step")
        self.insert(source, "generated forward", "[mutating]\n    DifferentialPair<float> next_fwd(")

    def test_a_methods_derivative_is_named_as_slangc_needs(self):
        source = """
            struct Lens { float k; [Differentiable] float bend%s(float x) { return sin(k * x); } %s }
            [Differentiable] float $(here)f(Lens lens, float x) { return lens.bend%s(x) * x; }
            """
        for mode, word in (("backward", "bwd_diff"), ("forward", "fwd_diff")):
            self.insert(source % ("", "", ""), f"generated {mode}", f"{word}(Lens.bend)(lens, ")
            self.insert(source % ("", "void bend() {}", ""), f"generated {mode}", f"{word}(Call.bend)(lens, ", "return object.bend(x);")
            self.insert(source % ("<let N : int>", "", "<2>"), f"generated {mode}", "return object.bend<2>(x);")

    def test_a_forward_derivative_that_would_be_zero_is_refused(self):
        rule = "[BackwardDerivative(back)] float %sg(float x) { return x; }\nvoid back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); }\n"
        for source in (rule % "$(here)", rule % "" + "[Differentiable] float $(here)f(float x) { return g(x) + x; }"):
            self.serve(source)
            with self.assertRaisesRegex(ResponseError, "'g' has only a backward derivative"):
                self.action("generated forward")

    def test_a_generic_that_slangc_could_not_find_names_its_rule(self):
        self.insert("[Differentiable] float $(here)f<let N : int>(float x) { return x * x * N; }", "generated backward",
                    "[BackwardDerivative(f_bwd)]")
        self.insert("""
            [Differentiable] float $(here)f<let N : int>(vector<float, N> v) { return dot(v, v); }
            [Differentiable] float f(float x) { return x; }
            void f_fwd() {}
            """, "generated forward", "[ForwardDerivative(f_fwd_)]")

    def test_a_kernel_for_python_is_offered_no_forward_rule(self):
        self.serve("[AutoPyBindCUDA] [CUDAKernel] [Differentiable] void $(here)f(DiffTensorView t) { t[1] = t[0]; }")
        position = self.at("here")["position"]
        actions = self.ask_file("codeAction", range={"start": position, "end": position}, context={"only": ["refactor"]})
        self.assertEqual({"backward" in action["title"] for action in actions if "example" not in action["title"]}, {True})

    def test_enum_argument(self):
        self.insert("""
            enum Mode { Flat, Wavy }
            [Differentiable] float g(float x, Mode mode) { return mode == Mode.Wavy ? sin(x) * x : exp(x); }
            [Differentiable] float $(here)f(float x, Mode mode) { return g(x, mode) * x; }
            """, "generated backward", "Mode mode", "int(mode)")

    def test_kernel_leaves_its_stores_to_the_function(self):
        self.insert("""
            [Differentiable] void $(here)f(DiffTensorView input, DiffTensorView output, uint i) { output[i] = sin(input[i]); }
            """, "generated backward", "{ object.store(", "{ return object.load(", ".store)(output, ", ".load)(input, ")

    def test_generic_over_a_float_and_a_length(self):
        self.insert("""
            [Differentiable] T $(here)f<T : __BuiltinFloatingPointType, let N : int>(T[N] values, T start) {
                T sum = start;
                [ForceUnroll] for (int i = 0; i < N; i++) sum = sin(sum) * values[i] + T(0.5);
                return sum;
            }
            """, "generated backward", "void f_bwd<T : __BuiltinFloatingPointType, let N : int>(", "i = N - 1;", "T(0.5)")

    def test_method_of_a_generic_struct(self):
        self.insert("""
            interface ISampler { [mutating] float next(); }
            struct Layer<let N : int> {
                float weights[2 * N];
                [Differentiable] float $(here)eval<S : ISampler>(vector<float, N> v, inout S sampler) {
                    float sum = 0;
                    [MaxIters(N)] for (int i = 0; i < N; i++) sum += weights[N + i] * v[i] * v[i];
                    return sum;
                }
            }
            """, "generated backward", "this.weights[N + i]")

    def test_what_cannot_be_right_is_refused(self):
        self.refuses("[Differentiable] float $(here)f<let N : int>(float x) { return N == 9 ? x * x : x; }",
                     "tests its generic arguments")
        self.refuses("[Differentiable] float $(here)f<let N : int>(float x) { return x * (N * N); }", "no sum of")
        self.refuses("[Differentiable] T $(here)f<T : IFloat>(T x) { return x * x; }", "depends on what 'T' is")
        self.refuses("RWStructuredBuffer<int> calls;\n[Differentiable] float $(here)f(float x) { calls[0]++; return x; }",
                     "side effect")

    def test_signatures(self):
        self.insert("[Differentiable] T $(here)f<T : IDifferentiable>(T x, int n) { return x; }\n", "signature of a backward",
                    "[BackwardDerivativeOf(f)]\nvoid f_bwd<T : IDifferentiable>(inout DifferentialPair<T> x, int n, "
                    "T.Differential dResult)")
        self.insert("""
            struct Box<T : IFloat> : IDifferentiable {
                T content;
                [Differentiable] vector<T, N> $(here)spread<let N : int, U>(U scale) where U : IFloat { return content; }
            }
            """, "signature of a backward", "[BackwardDerivative(spread_bwd)]", "inout DifferentialPair<U> scale")

    def test_a_view_is_slang_whatever_the_target(self):
        self.serve("[Differentiable] float $(here)f(float3 v) { return rsqrt(dot(v, v)); }",
                   settings={"slanglens": {"targets": ["wgsl"]}})
        self.assert_has(self.client.request("slanglens/emit", self.at("here") | {"view": "bwd"})["text"], "rsqrt(", "dot(")

    def plot(self, **more):
        return self.client.request("slanglens/plot", self.at("here") | more)

    def test_a_plot_in_a_rule_is_of_its_function_and_names_the_gradients_that_it_leaves_out(self):
        self.serve("""
            StructuredBuffer<float> gains; RWStructuredBuffer<float> gainSums;
            [BackwardDerivative(back)] float amplify(float x) { return gains[0] * x; }
            void back(inout DifferentialPair<float> x, float d) { $(here)gainSums[0] -= x.p * d; x = diffPair(x.p, gains[0] * d); }
            """)
        plot = self.plot()
        self.assertEqual((plot["function"], plot["unchecked"]), ("amplify", ["gainSums"]))

    def test_a_plot_holds_detached_values(self):
        self.serve("[Differentiable] float $(here)f(float x) { return x * detach(x); }")
        plot = self.plot()
        self.assertEqual(({point["agrees"] for point in plot["differences"]}, plot["unchecked"]), ({True}, []))

    def test_plot(self):
        self.serve("""
            [BackwardDerivative(back)] float2 $(here)f(float x, float2 v) { return float2(log(x), x * v.y * v.y); }
            void back(inout DifferentialPair<float> x, inout DifferentialPair<float2> v, float2 d) {
                x = diffPair(x.p, d.x / x.p + d.y * v.p.y * v.p.y);
                v = diffPair(v.p, float2(0, d.y * x.p * (v.p.y > 0 ? 2 * v.p.y : 0)));
            }
            """)
        plot = self.plot()
        self.assertEqual((plot["input"], plot["output"], plot["mode"]), ("x", "the result.x", "backward"))
        self.assertEqual(plot["samples"][0], {"x": -2, "value": None, "derivative": None})
        self.assertEqual(plot["samples"][-1], {"x": 2, "value": math.log(2), "derivative": 0.5})
        self.assertEqual({(point["x"] > 0, point["agrees"]) for point in plot["differences"]}, {(True, True)})

        plot = self.plot(input="v.y", output="the result.y", held={"x": 3}, **{"from": -1, "to": 1})
        self.assertEqual(plot["samples"][-1], {"x": 1, "value": 3, "derivative": 6})
        self.assertEqual({(point["x"] > 0, point["agrees"]) for point in plot["differences"]}, {(True, True), (False, False)})
        with self.assertRaisesRegex(ResponseError, "no input 'w'"):
            self.plot(input="w")
        with self.assertRaisesRegex(ResponseError, "range"):
            self.plot(**{"from": 1, "to": 1})
