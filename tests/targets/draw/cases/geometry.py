"""Geometry shaders."""

from case import BLANK, VULKAN, Case
from scene import Scene

STAGES = "vertex geometry fragment"
SOURCE = """struct V { float4 at : SV_Position; float number : NUMBER; }
    struct G { float4 at : SV_Position; nointerpolation float4 shown : SHOWN; }
    V vertexMain(uint n: SV_VertexID) { return { float4(n, 2 * n, 0, 1), 10 + n }; }
    float4 fragmentMain(G g) : SV_Target { return g.shown; }
    void box(inout TriangleStream<G> stream, float2 from, float2 size, float4 shown) {
        for (int k = 0; k < 4; k++) stream.Append({ clipOf(from + size * float2(k / 2, k % 2)), shown });
        stream.RestartStrip();
    }
"""


def case(name, source, known, scene, **more):
    return Case(name, SOURCE + source, [known], scene, more.pop("stages", STAGES), VULKAN, **more)


def cases():
    inputs = [("point", 1, "point-list"), ("line", 2, "line-list"), ("triangle", 3, "triangle-list")]
    inputs += [("lineadj", 4, "line-list-adjacent"), ("triangleadj", 6, "triangle-list-adjacent")]
    for word, count, topology in inputs:

        def known(x, y, count=count):
            vertex = y * count + x
            return (10 + vertex, vertex, 2 * vertex, y) if x < count and y < 2 else BLANK

        yield case(
            f"a geometry shader takes each {word}",
            f"""[maxvertexcount({4 * count})]
            void geometryMain({word} V given[{count}], uint which: SV_PrimitiveID, inout TriangleStream<G> stream) {{
                for (int k = 0; k < {count}; k++) box(stream, float2(k, which), 1,
                    float4(given[k].number, given[k].at.xy, which));
            }}""",
            known,
            Scene(topology=topology, vertices=2 * count),
        )
    point = Scene(topology="point-list", vertices=1)
    yield case(
        "instances of a geometry shader",
        """[maxvertexcount(4)] [instance(3)]
        void geometryMain(point V given[1], uint copy: SV_GSInstanceID, inout TriangleStream<G> stream) {
            if (copy == 1) return;
            box(stream, float2(2 * copy, 0), float2(2, 8), copy + given[0].number);
        }""",
        lambda x, y: 10 + x // 2 if x // 2 in (0, 2) else BLANK,
        point,
    )
    yield case(
        "line strips",
        """[maxvertexcount(4)] void geometryMain(point V given[1], inout LineStream<G> stream) {
            G g;
            for (int row = 1; row < 6; row += 4) {
                g.shown = row;
                g.at = clipOf(float2(-1, row + 0.5)); stream.Append(g);
                g.at.x = 1.5; stream.Append(g);
                stream.RestartStrip();
            }
        }""",
        lambda x, y: y if y in (1, 5) else BLANK,
        point,
    )
    yield case(
        "points",
        """struct P { G g; float size : SV_PointSize; }
        [maxvertexcount(2)] void geometryMain(line V given[2], inout PointStream<P> stream) {
            for (int k = 0; k < 2; k++) stream.Append({ { clipOf(given[k].at.xy * 2 + 1), given[k].number }, 2 });
        }""",
        lambda x, y: {(0, 0): 10, (1, 2): 11}.get((x // 2, y // 2), BLANK),
        Scene(topology="line-list", vertices=2),
    )
    yield case(
        "a geometry shader picks the layer, the viewport and the primitive's index",
        """struct L {
            float4 at : SV_Position; uint layer : SV_RenderTargetArrayIndex; uint view : SV_ViewportArrayIndex;
            uint id : SV_PrimitiveID;
        }
        [maxvertexcount(6)] void geometryMain(point V given[1], uint which: SV_PrimitiveID,
            inout TriangleStream<L> stream) {
            for (uint k = 0; k < 6; k++) {
                stream.Append({ cover(k % 3), k / 3, 1 - k / 3, 40 + k / 3 + which });
                if (k == 2) stream.RestartStrip();
            }
        }
        float4 placed(L l) : SV_Target { return float4(l.layer, l.view, l.id, 0); }""",
        lambda x, y: (y // 8, x // 4, 40 + y // 8) if x // 4 != y // 8 else BLANK,
        Scene(topology="point-list", vertices=1, size=(8, 8, 2), viewports=2),
        stages="vertex geometry fragment:placed",
    )
    for title, declarations, parameters in (
        ("parameters", "", "point float a[1]: A, point float b[1]: B,"),
        ("globals", "in point float a[1]; in point float b[1];", ""),
    ):
        yield case(
            f"a geometry shader's inputs of one type, as {title}",
            f"""{declarations}
            void two(out float first: A, out float second: B) {{ first = 3; second = 5; }}
            [maxvertexcount(4)] void geometryMain({parameters} inout TriangleStream<G> stream) {{
                box(stream, 0, 8, float4(a[0], b[0], 0, 0));
            }}""",
            lambda x, y: (3, 5),
            point,
            stages="vertex:two geometry fragment",
        )
    yield case(
        "clip distances pass through a geometry shader",
        """struct C { float4 at : SV_Position; float kept[2] : SV_ClipDistance; }
        C clipped(uint n: SV_VertexID) { return { cover(n), { corner(n).x - 2, corner(n).y - 5 } }; }
        [maxvertexcount(3)] void geometryMain(triangle C given[3], inout TriangleStream<C> stream) {
            for (int k = 0; k < 3; k++) stream.Append({ given[k].at, { given[k].kept[0], -given[k].kept[1] } });
        }
        float4 plain() : SV_Target { return 1; }""",
        lambda x, y: 1 if x >= 2 and y < 5 else BLANK,
        Scene(),
        stages="vertex:clipped geometry fragment:plain",
    )
    yield case(
        "one type of stream in two helpers, and inverted y",
        """void twice(inout TriangleStream<G> stream, float row) {
            box(stream, float2(0, row), 1, row); box(stream, float2(3, row), 1, -row);
        }
        [maxvertexcount(8)] void geometryMain(point V given[1], inout TriangleStream<G> stream) {
            twice(stream, 2);
        }""",
        lambda x, y: {(0, 5): 2, (3, 5): -2}.get((x, y), BLANK),
        point,
        flags=["-fvk-invert-y"],
    )
