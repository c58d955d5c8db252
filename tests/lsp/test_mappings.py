"""The source behind the lines of each view."""
from fixture import Fixture

SOURCE = """
    import shapes;
    RWStructuredBuffer<float> result;
    uniform Circle circle;

    [Differentiable]
    float curve(float x)
    {
        float sum = 0;
        [MaxIters(8)]
        for (int i = 0; i < int(x); i++)
            sum += sin(x * 111.0);
        return sum * cos(x * 222.0);
    }

    [shader("compute")]
    [numthreads(1, 1, 1)]
    void computeMain(uint3 id : SV_DispatchThreadID)
    {
        var x = diffPair(area(circle));
        bwd_diff(curve)(x, 1.0);
        result[id.x + 333] = x.d + curve(x.p);
    }
    """
SHAPES = """
    struct Circle { float radius; }
    float area(Circle circle)
    {
        return circle.radius * 444.0;
    }
    """
DERIVATIVES = ("fwd", "bwd", "ir-fwd", "ir-bwd")


class Mappings(Fixture):
    def setUp(self):
        super().setUp()
        self.serve({"main.slang": SOURCE, "shapes.slang": SHAPES})

    def pairs(self, view):
        """Each line of the view, with the lines of source that it leads to."""
        answer = self.client.request("slanglens/emit", {"textDocument": {"uri": self.uri()}, "view": view})
        lines = answer["text"].splitlines()
        self.assertEqual([mapping["line"] for mapping in answer["mappings"]], list(range(len(lines))), view)
        texts = {self.uri(name): self.text(name).splitlines() for name in ("main.slang", "shapes.slang")}
        return [(line, "".join(texts.get(mapping["uri"], [])[mapping["range"]["start"]["line"]:mapping["range"]["end"]["line"] + 1]))
                for line, mapping in zip(lines, answer["mappings"])]

    def test_every_line_of_every_view_has_a_source(self):
        views = self.client.request("slanglens/views", {"textDocument": {"uri": self.uri()}})["views"]
        self.assertGreaterEqual(len(views), 15)
        for view in {view["id"] for view in views} - {"spirv"}:
            self.assertGreater(len(self.pairs(view)), 10, view)

    def test_a_statement_leads_to_its_own_line(self):
        for view in ("hlsl", "glsl", "metal", "wgsl", "cuda", "cpp", "torch", "ir", "ir-final", *DERIVATIVES):
            pairs = self.pairs(view)
            for number in ("111", "222") if view in DERIVATIVES else ("111", "222", "333", "444"):
                with self.subTest(view=view, number=number):
                    self.assertIn(True, [number in source for line, source in pairs if number in line])

    def test_reflection_leads_to_declarations(self):
        sources = {line.strip(): source for line, source in self.pairs("reflection")}
        self.assertIn("uniform Circle", sources['"name": "radius",'])
        self.assertIn("RWStructuredBuffer", sources['"baseShape": "structuredBuffer",'])
        self.assertIn("computeMain", sources['"stage": "compute",'])
