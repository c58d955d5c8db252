"""A watch sees the state that the program sees, or says that it cannot."""
from debugging import Debugging

STATICS = {
    "main.slang": """
        import clock;
        static int state = 1;
        static int count = 50;
        namespace tally
        {
            static int count = 1;
            int add()
            {
                count += 2;
                $(inner)return count;
            }
        }
        int next() { static int last = 0; return ++last; }
        int all()
        {
            state++;
            count++;
            int sum = tick() + tally::add() + next();
            $(outer)return sum + state;
        }
        """,
    "clock.slang": "module clock; static int state = 100; public int tick() { return ++state; }",
}
TEXTURES = """
    Texture2D image;
    SamplerState plain;
    RWTexture2D<float> canvas;
    StructuredBuffer<float> list;
    float paint(float value) { canvas[uint2(0, 0)] = value; return canvas[uint2(0, 0)]; }
    uint size() { uint count, stride; list.GetDimensions(count, stride); return count; }
    float draw()
    {
        paint(3);
        $(stop)return image.SampleLevel(plain, 0.5, 0).y + canvas[uint2(0, 0)];
    }
    """
SHAPES = """
    interface IShape { float area(); }
    struct Box : IShape { float side; float area() { return side * side; } }
    struct Disc : IShape { float radius; float area() { return 3 * radius * radius; } }
    float all()
    {
        IShape shape = Box(2);
        float2x3 wide = float2x3(1, 2, 3, 4, 5, 6);
        float4 colour = 0;
        Optional<float> first = 1.0;
        Optional<float> second = none;
        $(stop)return shape.area() + wide[0][1] + colour.y + (first.hasValue ? 100 : 0) + second.value;
    }
    """


class Watches(Debugging):
    def test_statics_of_one_name_are_told_apart(self):
        self.debug(STATICS, ["inner", "outer"], expression="all()")
        self.assertEqual([self.number(each) for each in ("count", "count + 1", "::count", "add()")], [3, 4, 51, 5])
        self.go()
        self.assertEqual([self.number(each) for each in ("count", "state", "tick()", "tally::add()")], [51, 2, 102, 5])
        with self.refuses("uses 'last', which cannot be copied"):
            self.evaluate("next()")

    def test_textures_and_buffers_have_their_contents(self):
        self.debug(TEXTURES, ["stop"], expression="draw() where image = float4(1, 2, 3, 4), list = {7, 8, 9}",
                   args=["--set", "canvas=2x2"])
        for expression, expected in {
            "image.Sample(plain, 0.5).y": 2, "image[uint2(0, 0)].w": 4, "size()": 3, "paint(9)": 9,
            "canvas[uint2(0, 0)]": 3,
        }.items():
            with self.subTest(expression):
                self.assertEqual(self.number(expression), expected)
        self.go()
        self.assertIn("result = 5", self.adapter.output("console"))

    def test_what_needs_other_threads_is_refused(self):
        self.debug("""
            RWStructuredBuffer<uint> output;
            [shader("compute")] [numthreads(8, 1, 1)]
            void fill(uint3 id : SV_DispatchThreadID) { output[id.x] = id.x; }
            """, entry="fill", thread=[5, 0, 0])
        for expression in "WaveActiveSum(id.x)", "WaveGetLaneIndex()", "ddx(float(id.x))":
            with self.subTest(expression), self.refuses("write x.wave or x.quad"):
                self.evaluate(expression)
        self.assertEqual(self.number("WaveGetLaneCount()"), 8)

    def test_a_new_value_must_fit_its_variable(self):
        self.debug(SHAPES, ["stop"], expression="all()")
        for assignment in "shape = Disc(1)", "wide = transpose(wide)":
            with self.subTest(assignment), self.refuses("cannot be set to a"):
                self.evaluate(assignment, context="repl")
        for assignment in "shape = Box(3)", "wide = wide * 10", "colour.g = 300", "first = none", "second = 4000":
            self.evaluate(assignment, context="repl")
        self.go()
        self.assertIn("result = 4329", self.adapter.output("console"))
