"""`slanglens render`: pictures, derivative images and programs for the playground."""

import math

from arrays import OnDevice, png, read_npy, read_png

RED, YELLOW = [1, 0.15, 0.15, 1], [1, 0.85, 0.1, 1]
PLAYGROUND = """
    import playground;
    import rendering;
    import printing;

    [playground::ZEROS(4)] RWStructuredBuffer<uint> counts;
    [playground::RAND(64)] RWStructuredBuffer<float> noise;
    [playground::SLIDER(0.25, 0.0, 2.0)] uniform float gain;
    [playground::FRAME_ID] uniform int frame;

    [shader("compute")] [numthreads(1, 1, 1)] [playground::CALL::SIZE_OF("counts")] [playground::CALL::ONCE]
    void start(uint id : SV_DispatchThreadID) { counts[id] = id == 3 ? 10 : 1; }

    [shader("compute")] [numthreads(1, 1, 1)] [playground::CALL_INDIRECT("counts", 0)]
    void advance() { counts[3] += noise[1] >= 0 && noise[1] < 1 && noise[1] != noise[2] ? 1 : 0; }

    [shader("compute")] [numthreads(8, 8, 1)] [playground::CALL::SIZE_OF("outputTexture")]
    void show(uint2 id : SV_DispatchThreadID) {
        drawPixel(id, (int2 size) => float4(id.y, size.y * gain, counts[3], frame));
    }
    """


class Drawing(OnDevice):
    def pixels(self, flags, said=""):
        self.assertIn(said, self.call("render", flags + " -o out.npy").stderr)
        kind, shape, numbers = read_npy(self.get("out.npy"))
        self.assertEqual((kind, shape[2]), ("<f4", 4))
        return [[numbers[4 * (y * shape[1] + x) :][:4] for x in range(shape[1])] for y in range(shape[0])]


class Pictures(Drawing):
    def test_a_fragment_shader(self):
        self.write("""
            struct Input { float4 position : SV_Position; float3 normal; float2 uv; float2 other; }
            struct Output { float depth : SV_Depth; float4 extra : SV_Target1; float4 colour : SV_Target0; }
            [shader("vertex")] float4 place() : SV_Position { return 0; }
            [shader("fragment")] Output shade(Input input) {
                if (input.position.x > 3) discard;
                return { 0, float4(9), float4(input.position.y + input.other.x, input.uv, input.normal.z) };
            }
            """)
        rows = self.pixels("--size 4x2 --set input.normal=0,0,7")
        self.assertEqual(rows[0][0], [0.5, 0.125, 0.25, 7])
        self.assertEqual(rows[1][2:], [[1.5, 0.625, 0.75, 7], [0, 0, 0, 0]])

    def test_derivatives_across_a_quad(self):
        self.write('[shader("fragment")] float4 main(float2 uv) : SV_Target { return float4(ddx(uv), ddy(uv)); }')
        self.assertEqual(self.pixels("--size 4x2")[1][3], [0.25, 0, 0, 0.5])

    def test_a_function_with_uniforms_defaults_and_time(self):
        self.write("""
            uniform float iTime;
            float other(float2 p) { return p.x; }
            float3 paint(float scale, float2 p, float2 shift = float2(1, -2)) {
                return float3(p.x * scale, shift.y, iTime);
            }
            """)
        self.assertEqual(self.pixels("--function paint --size 2x1 --set scale=4 --time 1.5")[0][1], [3, -2, 1.5, 1])
        self.assertEqual(self.pixels("--function other --size 2x1")[0][0], [0.25, 0.25, 0.25, 1])
        self.assert_has(
            self.call("render", "-o out.png", status=1).stderr, "L8302", "--function other, --function paint"
        )

    def test_a_compute_shader_into_its_texture(self):
        self.write("""
            Texture2D<float4> photo; RWTexture2D<float4> target;
            [numthreads(2, 2, 1)] void main(uint2 id : SV_DispatchThreadID) {
                if (id.x < 3 && id.y < 1) target[id] = photo[id] * float4(1, 4, -1, 1);
            }
            """)
        self.put("in.png", png(3, 1, [10, 20, 100]))
        self.call("render", "--size 3x1 --texture photo=in.png -o out.png")
        self.assertEqual(read_png(self.get("out.png")), (3, [10, 40, 0, 255, 20, 80, 0, 255, 100, 255, 0, 255]))
        self.assertIn("L8308", self.call("render", "--size 3x1 -o out.png").stderr)

    def test_a_program_for_the_playground(self):
        self.write(PLAYGROUND)
        self.assertEqual(self.pixels("--size 1x2"), [[[1, 0.5, 11, 0]], [[0, 0.5, 11, 0]]])
        self.assertEqual(self.pixels("--size 1x1 --frames 3 --set gain=2 --entry show"), [[[0, 2, 13, 2]]])
        self.assertEqual(self.pixels("--size 1x1 --function show"), [[[0, 0.25, 11, 0]]])


class PicturesOnVulkan(Pictures):
    device = "vulkan"


class Helpers(Drawing):
    def test_a_lane_is_one_outside_the_image_and_after_discard(self):
        self.write("""
            [shader("fragment")] float4 shade(float4 at : SV_Position) : SV_Target {
                float before = IsHelperLane() ? 1 : 0;
                if (at.x < 1) discard;
                float after = IsHelperLane() ? 1 : 0;
                return float4(before, after, ddx_fine(before), ddx_fine(after));
            }
            """)
        self.assertEqual(self.pixels("--size 3x1"), [[[0, 0, 0, 0], [0, 0, 0, -1], [0, 0, 1, 1]]])


class Reports(Drawing):
    def test_what_is_not_finite_is_named(self):
        self.write("float root(float2 p) { return sqrt(0.5 - p.x); }")
        self.assertTrue(math.isnan(self.pixels("--size 4x1", "in 2 pixels, first at (2, 0)")[0][3][0]))
        self.assertIn("L8310", self.call("render", "--size 4x1 -o out.png").stderr)

    def test_a_default_that_must_be_computed_is_named(self):
        self.write("float root(float2 p, float k = sqrt(2.0)) { return k + 1; }")
        self.assertEqual(self.pixels("--size 1x1", "L8309"), [[[1, 1, 1, 1]]])

    def test_what_cannot_be_drawn(self):
        for source, flags, code in (
            ("float f(float x) { return x; }", "", "L8301"),
            ("float f(float x) { return x; }", "--function f", "L8303"),
            ("void f(float2 x) {}", "", "L8304"),
            ("[numthreads(1, 1, 1)] void main() {}", "", "L8301"),
            ('[shader("vertex")] float4 v() : SV_Position { return 0; }', "--entry v", "L8301"),
            ("float f(float2 x) { return 1; }", "--derivative x.x", "L8305"),
            ("[Differentiable] float f(float2 x) { return 1; }", "--derivative y", "x.x, x.y"),
            ("[Differentiable] float f(float2 x) { return 1; }", "--derivative y", "L8306"),
            (PLAYGROUND.replace('SIZE_OF("counts")', 'SIZE_OF("none")'), "--size 1x1", "L8307"),
            ("float f(float2 x) { while (x.x < 9) x.y += 1; return x.y; }", "--max-steps 9999", "error"),
        ):
            self.write(source)
            self.assertIn(code, self.call("render", flags + " -o out.png", status=1).stderr)
        for flags in ("--size 0x4", "--size 9000x1", "--size big", "--time nan", "--step 1", "--device gpu"):
            self.call("render", flags + " -o out.png", status=2)
        self.assertFalse((self.root / "out.png").exists())
        self.write("float f(float2 x) { return 1; }")
        self.assertIn("would replace", self.call("render", "--size 1x1 -o main.slang", status=2).stderr)

    def test_the_playground_prints_and_is_never_taken_for_slangc(self):
        self.write("""
            import playground;
            import printing;
            [shader("compute")] [numthreads(1, 1, 1)] [playground::CALL(2, 1, 1)]
            void main(uint id : SV_DispatchThreadID) { print("%s %d\\n", "thread", id); }
            """)
        done = self.call("run", "")
        self.assertEqual((done.stdout, done.stderr), ("thread 0\nthread 1\n", ""))
        self.assertIn("L1120", self.run_command("check").stdout)
        self.assertIn("L1120", self.run_command("slangc", "main.slang", "-target", "hlsl", status=1).stderr)
        self.write("import rendering;")
        self.assertIn("E00001", self.run_command("check", status=1).stdout)
        self.write(
            {
                "main.slang": "import playground; int f() { return own; }",
                "playground.slang": "static const int own = 1;",
            }
        )
        self.assertEqual(self.run_command("check").stdout, "")


class DerivativeImages(Drawing):
    def panels(self, flags, said=""):
        [row] = self.pixels(f"--size 4x1 {flags}", said)
        return [row[at : at + 4] for at in range(0, 16, 4)]

    def test_each_channel_by_a_field_in_each_mode(self):
        self.write("""
            struct Light : IDifferentiable { no_diff float fixed; float2 at; }
            [Differentiable] float2 glow(no_diff float2 p, Light light) {
                return float2(p.x * light.at.y * light.at.y, -light.at.y);
            }
            """)
        for mode in ("", "--forward"):
            flags = f"--derivative light.at.y --set light.at=0,3 {mode}"
            picture, derivative, differences, verdicts = self.panels(flags)
            self.assert_near(picture[1], [0.375 * 9, -3, 0, 1])
            self.assert_near(derivative[1], [0.375 * 6, -1, 0, 0])
            self.assert_near(differences[1], derivative[1])
            self.assertLess(max(pixel[0] for pixel in verdicts), 0.5)
            self.assertEqual(self.call("render", flags + " --size 4x1 -o out.png").stderr, "")

    def test_a_wrong_rule_is_marked_where_it_is_wrong(self):
        self.write("""
            [BackwardDerivative(foldBackward)] float fold(float x) { return abs(x); }
            void foldBackward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); }
            [Differentiable] float paint(float2 p, float shift) { return 1e-6 * fold(p.x - shift); }
            """)
        verdicts = self.panels("--derivative shift --set shift=0.5", "differs from finite differences in 2 pixels")[3]
        self.assert_near(verdicts[0] + verdicts[1], RED + RED)
        self.assertLess(verdicts[2][0], 0.5)
        self.assertIn("L8311", self.call("render", "--derivative shift --set shift=0.5 --size 4x1 -o out.png").stderr)

    def test_an_edge_is_a_jump_and_a_corner_is_no_fault(self):
        self.write("[Differentiable] float disc(float2 p, float radius) { return p.x < radius ? 1 : 0; }")
        _, derivative, differences, verdicts = self.panels("--derivative radius --set radius=0.38 --step 0.01")
        self.assert_near([derivative[1][0], differences[1][0], *verdicts[1]], [0, 50, *YELLOW], 1e-3)
        self.write("[Differentiable] float ramp(float2 p, float k) { return max(k * p.x, 0); }")
        self.assertEqual(self.call("render", "--derivative k --size 4x1 -o out.png").stderr, "")
