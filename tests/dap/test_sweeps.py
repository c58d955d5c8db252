"""Gradients and tangents."""
from debugging import Debugging

SOURCE = """
    [BackwardDerivative(cubeBackward)]
    float cube(float v) { $(cube)return v * v * v; }

    void cubeBackward(inout DifferentialPair<float> v, float d)
    {
        $(rule)v = diffPair(v.p, 3 * v.p * v.p * d);
    }

    [Differentiable]
    $(name)float loss(float x, no_diff float k)
    {
        $(a)float a = x * k;
        $(b)float b = cube(a);
        $(result)return b + 2 * a;
    }

    [Differentiable]
    float power(float2 x)
    {
        float y = 1;
        [MaxIters(3)]
        $(loop)for (int i = 0; i < x.y; i++)
            $(trip)y *= x.x;
        return y;
    }

    [ForwardDifferentiable]
    float wave(float t)
    {
        float u = t * t;
        $(tangent)return u * 5;
    }

    [Differentiable]
    float ratio(float2 p) { $(ratio)return p.x / p.y; }
    """


class Sweeps(Debugging):
    def test_steps_go_on_through_the_lines_in_reverse(self):
        self.debug(SOURCE, expression="loss(1, 2)", grad=True)
        self.assertEqual(self.stack()[0]["name"], "loss (forward sweep)")
        self.assertEqual(self.walk("next", "next", "next"), ["b", "result", "result"])
        self.assertEqual(self.stack()[0]["name"], "loss (backward sweep)")
        self.assertEqual(self.walk("next"), ["b"])
        shown = {name: float(text) for name, text in self.shown().items()}
        self.assertEqual(shown, {"x": 1, "x.grad": 0, "k": 2, "a": 2, "a.grad": 2, "b": 8, "b.grad": 1})
        self.assertEqual(self.walk("stepIn"), ["rule"])
        self.assertEqual([frame["name"] for frame in self.stack()],
                         ["cubeBackward (backward rule)", "loss (backward sweep)"])
        self.assertEqual(self.walk("stepOut"), ["a"])
        self.assertEqual((self.number("a.grad"), self.number("a.grad * k + 1")), (14, 29))
        self.assertEqual((self.walk("next"), self.number("x.grad")), (["name"], 28))
        self.assertEqual((self.walk("stepBack", "stepBack"), self.number("a.grad")), (["a", "b"], 2))
        self.go()
        self.assertIn("x.grad = 28", self.adapter.output("console"))

    def test_breakpoints_stop_in_both(self):
        self.debug(SOURCE, ["trip"], expression="power(float2(2, 3))", grad=True)
        seen = []
        while self.where() == "trip":
            is_backward = "backward" in self.stack()[0]["name"]
            seen.append((self.number("i"), self.number("y"), self.number("y.grad") if is_backward else None))
            self.go()
        self.assertEqual(seen, [(0, 1, None), (1, 2, None), (2, 4, None), (2, 8, 1), (1, 4, 2), (0, 2, 4)])

    def test_a_condition_on_a_gradient_waits_for_the_backward_sweep(self):
        self.debug(SOURCE, [("trip", {"condition": "y.grad > 1"})], expression="power(float2(2, 3))", grad=True)
        self.assertEqual((self.stack()[0]["name"], self.number("y.grad")), ("power (backward sweep)", 2))

    def test_a_tensor_that_the_call_writes_starts_with_ones(self):
        self.debug("[Differentiable] void fill(float k, DiffTensorView b) { b[0] = 3 * k; b[1] = k * k; }",
                   expression="fill(5, b) where b = {0, 0}", grad=True, stopOnEntry=False)
        self.assertEqual(self.adapter.output("console"), "k.grad = 13\n")

    def test_a_tensor_shows_its_elements_and_their_gradients(self):
        self.debug("""
            [Differentiable] float corners(DiffTensorView t, TensorView<int> n)
            {
                $(stop)float product = t[1, 0] * t[0, 2];
                return product * n[1];
            }
            """, [("stop", {"hitCondition": "2"})], grad=True,
                   expression="corners(t, n) where t = {{1, 2, 3}, {4, 5, 6}}, n = {7, 10}")
        self.go("next")
        self.assertIn("[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]", self.shown()["t"])
        watches = "t[1, 0]", "t.size(1)", "n[0] + 1", "t.grad[1, 0]", "t.grad[0, 2]", "t.primal.__data[4]"
        self.assertEqual([self.number(each) for each in watches], [4, 3, 8, 30, 40, 5])
        self.evaluate(":origin t.grad.__data", context="repl")
        self.assertEqual(self.wait() and (self.where(), self.stack()[0]["name"]), ("stop", "corners (backward sweep)"))

    def test_a_buffer_parameter_shows_the_gradients_so_far(self):
        self.debug("""
            [BackwardDerivative(gather)] float weight(RWStructuredBuffer<float> sums) { return 2; }
            void gather(RWStructuredBuffer<float> sums, float d) { sums[0] += d; }
            [Differentiable] float loss(float x, RWStructuredBuffer<float> sums)
            {
                $(first)float square = x * x;
                return square * weight(sums);
            }
            """, [("first", {"hitCondition": "2"})], expression="loss(3, sums) where sums = {0}", grad=True)
        self.assertEqual((self.number("sums[0]"), self.number("sums.Load(0)")), (9, 9))

    def test_the_results_are_only_the_parameters_gradients(self):
        self.debug("[Differentiable] void f(float x, out float y, inout float z) { y = x * x; z *= x; }",
                   expression="f(3, y, z) where z = 2", grad=True, stopOnEntry=False)
        self.assertEqual(self.adapter.output("console"), "x.grad = 8\nz.grad = 3\n")

    def test_a_data_breakpoint_on_a_gradient(self):
        self.debug(SOURCE, [("result", {"hitCondition": "2"})], expression="loss(1, 2)", grad=True)
        data = self.request("dataBreakpointInfo", name="x.grad", frameId=self.stack()[0]["id"])
        self.request("setDataBreakpoints", breakpoints=[{"dataId": data["dataId"], "condition": "x.grad != 0"}])
        self.assertEqual((self.go()["reason"], self.number("x.grad")), ("data breakpoint", 28))

    def test_a_function_with_a_written_rule_runs_before_it(self):
        self.debug(SOURCE, ["cube", "rule"], expression="cube(2)", grad=True)
        self.assertEqual([self.where(), *self.walk("next", "continue")], ["cube", "rule", "end"])
        self.assertIn("v.grad = 12", self.adapter.output("console"))

    def test_a_changed_value_changes_the_gradient(self):
        self.debug(SOURCE, ["b"], expression="loss(1, 2)", grad=True)
        self.evaluate("a = 3", context="repl")
        self.break_at()
        self.go()
        self.assertIn("x.grad = 58", self.adapter.output("console"))

    def test_the_backward_sweep_takes_a_new_gradient_or_value(self):
        self.debug(SOURCE, [("b", {"hitCondition": "2"})], expression="loss(1, 2)", grad=True)
        self.evaluate("b = 9", context="repl")
        self.evaluate("b.grad = 2", context="repl")
        self.assertEqual((self.number("b"), self.number("b.grad")), (9, 2))
        self.go()
        self.assertIn("x.grad = 52", self.adapter.output("console"))

    def test_forward_mode_shows_tangents(self):
        self.debug(SOURCE, ["tangent"], expression="fwd_diff(wave)(diffPair(3.0, 1.0))")
        self.assertEqual(self.stack()[0]["name"], "wave (forward mode)")
        self.assertEqual((float(self.shown()["u.tangent"]), self.number("u.grad")), (6, 6))

    def test_an_overrun_stops(self):
        stop = self.debug(SOURCE, filters=["maxIters"], expression="power(float2(2, 5))", grad=True)
        self.assertEqual((stop["reason"], self.number("i")), ("exception", 4))

    def test_a_nan_that_only_slangc_makes(self):
        launch = {"filters": ["nonFinite"], "expression": "ratio(float2(1e-30, 1e-30))", "grad": True}
        self.assertEqual(self.debug(SOURCE, **launch)["event"], "exited")
        self.assertEqual(self.debug(SOURCE, **launch, rules="slangc")["reason"], "exception")
        self.assertEqual((self.where(), self.stack()[0]["name"]), ("ratio", "ratio (backward sweep)"))
