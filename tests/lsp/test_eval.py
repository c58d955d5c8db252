"""`slanglens eval`."""

import json
import math

from arrays import npy, png
from fixture import Fixture

SOURCE = """
    #define SQUARE(x) ((x) * (x))
    uniform float gain;
    struct Frame { float time; float3 sun; }
    ConstantBuffer<Frame> frame;
    cbuffer Old { float legacy; }
    StructuredBuffer<float> weights;
    RWStructuredBuffer<float> sums;
    ByteAddressBuffer raw;
    Texture2D<float4> albedo;
    SamplerState bilinear;
    static float louder = gain + 1;
    enum Mode { Near, Far }
    struct Ray : IDifferentiable {
        float3 origin; float t; Mode mode;
        [Differentiable] float reach() { return length(origin) * t; }
        property float twice { [Differentiable] get { return 2 * t; } }
    }
    interface IShape : IDifferentiable { [Differentiable] float area(); }
    struct Disc : IShape { float r; [Differentiable] float area() { return 3 * r * r; } }
    [Differentiable] float areaOf(IShape shape) { return shape.area(); }
    IShape disc(float r) { return Disc(r); }
    [Differentiable] float falloff(float d) { return 1 / (d * d); }
    [ForwardDifferentiable] float2 onlyForward(float2 d, float k) { return d * d * k; }
    [Differentiable] void turn(float x, out float s, inout float c) { s = sin(x); c *= x; }
    [Differentiable] T sum<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> v, no_diff T k)
    { return k * dot(v, v); }
    [BackwardDerivative(steep)] float ruled(float x) { return x; }
    void steep(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 7 * d); sums[0] = d; }
    float total(StructuredBuffer<float> b, int n) { float s = 0; for (int i = 0; i < n; i++) s += b[i]; return s; }
    T first<T>(StructuredBuffer<T> b) { return b[0]; }
    [Differentiable] void square(DiffTensorView a, DiffTensorView b) {
        [ForceUnroll] for (uint i = 0; i < 3; i++) b[i] = a[i] * a[i];
    }
    [Differentiable] float corners(DiffTensorView t) { return t[1, 0] * t[0, 1]; }
    float forever(float x) { while (x > 0) x += 1; return x; }
    Optional<Ray> maybe(bool b) { if (b) return Ray(float3(1), 2, Mode.Far); return none; }
    void put(float x) { sums[1] = x; printf("put %d\\n", int(x)); }
    """


class Eval(Fixture):
    def setUp(self):
        super().setUp()
        self.write(SOURCE)

    def eval(self, expression, *flags, status=0):
        return self.run_command("eval", "main.slang", expression, *flags, status=status)

    def json(self, expression, *flags, status=0):
        return json.loads(self.eval(expression, "--format", "json", *flags, status=status).stdout)

    def error(self, expression, *flags):
        first = self.json(expression, *flags, status=1)[0]
        return first["code"], first["column"]

    def test_values(self):
        for expression, value in {
            "-falloff(SQUARE(2))": -0.0625, "3 < 4": True, "float2x3(1, 2, 3, 4, 5, 6)": [[1, 2, 3], [4, 5, 6]],
            "maybe(true)": {"origin": [1, 1, 1], "t": 2, "mode": 1}, "maybe(false)": None, "disc(2)": {"r": 2},
            "disc(2).area()": 12, "sum<float, 2>(float2(1, 2), 2)": 10, "makeTuple(1, 2.5)": [1, 2.5],
            "((float x) => x * 2)(4)": 8, "uint64_t(1) << 63": 2**63, "fwd_diff(falloff)(diffPair(2.0, 1.0))":
            {"p": 0.25, "d": -0.25}, "float3(falloff(0), -falloff(0), sqrt(-1.0))": ["inf", "-inf", "nan"],
        }.items():
            self.assertEqual(self.json(expression), {"value": value, "gradients": {}}, expression)

    def test_text_goes_by_field(self):
        self.assertEqual(self.eval("maybe(true)").stdout, "origin: (1, 1, 1)\nt: 2\nmode: Mode.Far\n")
        self.assertEqual(self.eval("Ray(float3(0, 0, 3), 2, Mode.Near).reach()", "--grad").stdout,
                         "6\nthis.grad.origin: (0, 0, 2)\nthis.grad.t: 3\n")
        self.assertEqual(self.eval("put(3)").stdout, "put 3\nsums: [0, 3]\n")

    def test_each_type_has_its_own_precision(self):
        for kind, value in {"half": 0, "float": 0, "double": 1}.items():
            self.assertEqual(self.json(f"{kind}(gain) + {kind}(1) - {kind}(gain)", "--set",
                                       f"gain={4096 if kind == 'half' else 2**25}")["value"], value)

    def test_gradients(self):
        for expression, gradients in {
            "falloff(2)": {"d": -0.25}, "sum(float3(1, 2, 3), 1)": {"v": [2, 4, 6]},
            "areaOf(Disc(2))": {"shape": {"r": 12}},
            "onlyForward(float2(1, 2), 3)": {"d": [6, 12], "k": 5}, "max(1.0, 2.0)": {"x": 0, "y": 1},
            "Ray(float3(1), 2, Mode.Far).twice": {"this": {"origin": [0, 0, 0], "t": 2}}, "ruled(1)": {"x": 7},
            "Disc(2)": {"r": 1}, "corners(t) where t = {{1, 2}, {3, 4}}": {"t": [[0, 3], [2, 0]]},
        }.items():
            self.assertEqual(self.json(expression, "--grad")["gradients"], gradients, expression)
        self.assertEqual(self.json("ruled(1)", "--grad")["buffers"], {"sums": [1]})

    def test_outputs_count_as_results(self):
        found = self.json("turn(1, s, c) where c = 2", "--grad")
        self.assertAlmostEqual(found["outputs"]["s"], math.sin(1), 6)
        self.assertAlmostEqual(found["gradients"]["x"], math.cos(1) + 2, 6)
        self.assertEqual((found["value"], found["outputs"]["c"], found["gradients"]["c"]), (None, 2, 1))
        self.assertEqual(self.json("square(a, b)", "--grad", "--buffer", "a=1,2,3", "--buffer", "b=zeros:3"),
                         {"value": None, "gradients": {"a": [2, 4, 6]}, "buffers": {"b.primal": [1, 4, 9]}})

    def test_inputs(self):
        (self.root / "w.npy").write_bytes(npy((3,), [1, 2, 4]))
        (self.root / "red.png").write_bytes(png(1, 4, [255, 0, 0, 255]))
        sample = "albedo.Sample(bilinear, float2(0.5))"
        for arguments, value in (
            (("total(xs, 3)", "--buffer", "xs=1,2,3"), 6), (("total(weights, 3)", "--buffer", "weights=@w.npy"), 7),
            (('total(weights, 3) where weights = "w.npy"',), 7), (("first(xs) where xs = {4.5}",), 4.5),
            (("first<int2>(xs) where xs = {{4, 5}}",), [4, 5]), (("raw.Load<float>(4) where raw = {1u, 2.5}",), 2.5),
            (("frame.time + legacy + louder where frame.time = 2, legacy = SQUARE(4)", "--set", "gain=100"), 119),
            (("gain where gain = 1", "--set", "gain=2"), 2), (("falloff(x)", "--set", "x=2"), 0.25),
            ((sample, "--texture", "albedo=red.png"), [1, 0, 0, 1]),
            ((sample + " where albedo = float4(0.5)",), [0.5] * 4),
        ):
            self.assertEqual(self.json(*arguments)["value"], value, arguments)
        self.assertIn("L8101", self.eval("total(weights, 1)").stderr)
        self.assertIn("has no parameter 'nope'", self.eval("1", "--set", "nope=1", status=2).stderr)

    def test_errors_have_their_columns(self):
        for arguments, error in {
            ("falloff(2) + missing",): ("E30015", 14), ("falloff(2",): ("E20001", 10), ("2 + 1 / 0",): ("E30002", 5),
            ("1 where weights = 3",): ("L6301", 9), ("gain where legacy = 1, gain = legacy",): ("L6301", 12),
            ("1 where q = {1}",): ("L6301", 9), ("1 where q = nope",): ("E30015", 13),
            ("falloff",): ("L6302", 1), ("put(1) ~= 2",): ("L6302", 11),
            ("1 + 2", "--grad"): ("L6303", 1), ("forever(0)", "--grad"): ("L6303", 1), ("",): ("E20002", 1),
        }.items():
            self.assertEqual(self.error(*arguments), error, arguments)
        self.assert_has(self.eval("2 * nope", status=1).stderr, "<expression>:1:5: error[E30015]")

    def test_a_texture_that_is_not_given_gets_a_warning_only_if_it_is_read(self):
        self.assert_has(self.eval("albedo[uint2(0, 0)]").stderr, "L8308", "albedo")
        self.assertNotIn("L8308", self.eval("falloff(2)").stderr)

    def test_an_expectation_is_compared(self):
        for met in ("1.0 / 3 ~= 0.333", "falloff(2) ~= 0.3 within 0.06", "maybe(true) ~= Ray(float3(1), 2, Mode.Far)",
                    "7 ~= 7"):
            self.eval(met)
        for missed in ("falloff(2) ~= 0.251", "2 ~= 2.5", "100000 ~= 100001", "1e-8 ~= 5e-7", "maybe(true) ~= none",
                       "falloff(0) ~= 1", "sqrt(-1.0) ~= 0", "falloff(2) ~= 0.2501 within 1e-6"):
            self.assertIn("[L6304]", self.eval(missed, status=1).stderr, missed)

    def test_the_budget(self):
        self.assertIn("limit of 1000 steps", self.eval("forever(1)", "--max-steps", "1000", status=1).stderr)

    def test_only_an_error_that_it_reaches_stops_it(self):
        self.write("float good() { return 1; }\nfloat bad() { return missing; }\nfloat caller() { return bad(); }")
        self.assertEqual(self.json("good()")["value"], 1)
        self.assertEqual(self.error("caller()"), ("E30015", 22))

    def test_macros_of_a_file_that_uses_its_line_numbers(self):
        self.write("#define TWICE(x) (2 * (x))\nstatic const int here = __LINE__;")
        self.assertEqual(self.json("TWICE(here) + N", "-DN=10")["value"], 14)
