"""What passes into a vertex shader, and from it to a fragment shader."""

from case import BLANK, VULKAN, Case
from scene import Attribute, Scene, encode

BOTH = "vertex fragment"
# The triangle of `whole` has the corners (0, 0), (0, 16) and (16, 0). These are their distances and values.
DISTANCES = (1, 2, 4)
VALUES = (3, 11, -5)
SLANTED = """static const float distances[3] = { 1, 2, 4 };
    static const float values[3] = { 3, 11, -5 };
    float4 slanted(uint n) { return whole(n) * distances[n]; }
"""
# Vulkan's standard places of four samples.
SAMPLES = [(0.375, 0.125), (0.875, 0.375), (0.125, 0.625), (0.625, 0.875)]


def weights(px, py):
    return 1 - px / 16 - py / 16, py / 16, px / 16


def linear(px, py, values=VALUES):
    return sum(weight * value for weight, value in zip(weights(px, py), values, strict=True))


def reciprocal_w(px, py):
    return linear(px, py, [1 / w for w in DISTANCES])


def perspective(px, py, values=VALUES):
    return linear(px, py, [value / w for value, w in zip(values, DISTANCES, strict=True)]) / reciprocal_w(px, py)


def centre(value):
    return lambda x, y: value(x + 0.5, y + 0.5)


def interpolation():
    three_ways = centre(lambda *at: (perspective(*at), linear(*at), 3, perspective(*at)))
    yield Case(
        "interpolation modes on fields",
        SLANTED
        + """struct V {
            float4 at : SV_Position; float a : A; noperspective float b : B; nointerpolation float c : C;
            linear float d : D;
        }
        V vertexMain(uint n: SV_VertexID) { let v = values[n]; return { slanted(n), v, v, v, v }; }
        float4 fragmentMain(V v) : SV_Target { return float4(v.a, v.b, v.c, v.d); }""",
        [three_ways],
        Scene(zoom=2),
        BOTH,
    )
    yield Case(
        "interpolation modes on parameters, and on a whole struct",
        SLANTED
        + """struct Inner { float value; }
        void vertexMain(uint n: SV_VertexID, out float a: A, out noperspective Inner b: B, out float4 at: SV_Position,
                        out nointerpolation float c[2]: C, out centroid float d: D) {
            at = slanted(n); a = b.value = c[1] = d = values[n]; c[0] = 0;
        }
        float4 fragmentMain(float a: A, noperspective Inner b: B, nointerpolation float c[2]: C,
            centroid float d: D) : SV_Target {
            return float4(a, b.value, c[1], d);
        }""",
        [three_ways],
        Scene(zoom=2),
        BOTH,
    )
    yield Case(
        "the innermost interpolation mode holds",
        SLANTED
        + """struct Inner { linear float a; noperspective float b; float c; centroid float d; }
        struct V { float4 at : SV_Position; nointerpolation Inner inner; }
        V vertexMain(uint n: SV_VertexID) { let v = values[n]; return { slanted(n), { v, v, v, v } }; }
        float4 fragmentMain(V v) : SV_Target { return float4(v.inner.a, v.inner.b, v.inner.c, v.inner.d); }""",
        [three_ways],
        Scene(zoom=2),
        BOTH,
    )
    yield Case(
        "integers and booleans are flat unasked",
        """enum Kind { Low, High = 5 }
        struct V { float4 at : SV_Position; int a; uint2 b; bool c; Kind d; }
        V vertexMain(uint n: SV_VertexID) { return { cover(n), -4 - int(n), uint2(9, n + 1), n == 0, Kind.High }; }
        float4 fragmentMain(V v) : SV_Target { return float4(v.a, v.b.x + v.b.y, v.c, int(v.d)); }""",
        [lambda x, y: (-4, 10, 1, 5)],
        stages=BOTH,
    )
    # Lavapipe crashes on them, but Dawn widens them for it.
    yield Case(
        "halves between stages",
        SLANTED
        + """struct V { float4 at : SV_Position; half2 a; }
        V vertexMain(uint n: SV_VertexID) { return { slanted(n), half2(half(values[n]), 2.0h) }; }
        float4 fragmentMain(V v) : SV_Target { return half4(v.a, 1.0h, 0.5h); }""",
        [centre(lambda *at: (perspective(*at), 2, 1, 0.5))],
        Scene(zoom=2),
        BOTH,
        ["wgsl"],
        tolerance=0.02,
    )
    yield Case(
        "a varying for each sample",
        SLANTED
        + """struct V { float4 at : SV_Position; sample float a; }
        V vertexMain(uint n: SV_VertexID) { return { slanted(n), values[n] }; }
        float4 fragmentMain(V v, uint n: SV_SampleIndex) : SV_Target {
            return select(uint4(0, 1, 2, 3) == n, v.a * 4, 0);
        }""",
        [lambda x, y: [perspective(x + dx, y + dy) for dx, dy in SAMPLES]],
        Scene(samples=4, targets=["rgba16float"], zoom=2),
        BOTH,
        tolerance=0.02,
    )
    # The triangle's left edge leaves only the second sample of column 2.
    yield Case(
        "a centroid lies inside the triangle",
        """struct V { float4 at : SV_Position; centroid float inside; float middle; }
        V vertexMain(uint n: SV_VertexID) { let p = corner(n) * 2 + float2(2.75, -1); return { clipOf(p), p.x, p.x }; }
        float4 fragmentMain(V v) : SV_Target { return float4(v.inside > 2.75, v.middle, 0, 0) * 4; }""",
        [lambda x, y: (0, 0) if x < 2 else (1, 2.5) if x == 2 else (4, 4 * x + 2)],
        Scene(samples=4, targets=["rgba16float"], clear=0),
        BOTH,
        tolerance=0.02,
    )
    yield Case(
        "attributes at offsets and at samples",
        SLANTED
        + """struct V { float4 at : SV_Position; noperspective float2 a; }
        V vertexMain(uint n: SV_VertexID) { return { slanted(n), float2(0, values[n]) }; }
        float snapped(float2 value) { return EvaluateAttributeSnapped(value, int2(4, -2)).y; }
        float4 fragmentMain(V v) : SV_Target {
            return float4(snapped(v.a), EvaluateAttributeAtSample(v.a.y, 2), EvaluateAttributeAtCentroid(v.a).y, 0);
        }""",
        [lambda x, y: (linear(x + 0.75, y + 0.375), linear(x + 0.125, y + 0.625), linear(x + 0.5, y + 0.5))],
        Scene(samples=4, targets=["rgba16float"], zoom=2),
        BOTH,
        VULKAN,
        ["wgsl"],
        tolerance=0.02,
    )
    yield Case(
        "barycentrics, and an attribute at each vertex",
        SLANTED
        + """struct V { float4 at : SV_Position; nointerpolation float a; }
        V vertexMain(uint n: SV_VertexID) { return { slanted(n), values[n] }; }
        float4 fragmentMain(V v, float3 b: SV_Barycentrics, noperspective float3 flat: SV_Barycentrics1) : SV_Target {
            let all = float3(GetAttributeAtVertex(v.a, 0), GetAttributeAtVertex(v.a, 1), GetAttributeAtVertex(v.a, 2));
            return float4(dot(all, b), dot(all, flat), all.yz);
        }""",
        [centre(lambda *at: (perspective(*at), linear(*at), 11, -5))],
        Scene(zoom=2, needs=["VK_KHR_fragment_shader_barycentric"]),
        BOTH,
        VULKAN,
        ["wgsl"],
    )


def shapes():
    yield Case(
        "nested structs, arrays and an unread varying",
        """struct Light { float2 a; float b[2]; }
        struct Base { float4 at : SV_Position; float unread; }
        struct V { Base base; Light lights[2]; float last; }
        V vertexMain(uint n: SV_VertexID) {
            let p = corner(n);
            return { { cover(n), 9 }, { { p, { 1, 2 } }, { -p, { 3, p.y * 2 } } }, 7 };
        }
        float4 fragmentMain(V v) : SV_Target {
            let light = v.lights[int(v.base.at.x) % 2];
            return float4(light.a.x, light.b[int(v.base.at.y) % 2], v.last, v.lights[0].b[1]);
        }""",
        [lambda x, y: ((x + 0.5) * (-1) ** x, [[1, 2], [3, 2 * y + 1]][x % 2][y % 2], 7, 2)],
        stages=BOTH,
    )
    yield Case(
        "explicit locations meet whatever their order",
        """struct Out {
            [[vk::location(3)]] float a; float4 at : SV_Position; [[vk::location(0)]] float2 b;
            [[vk::location(5)]] float c;
        }
        Out vertexMain(uint n: SV_VertexID) { return { 1, cover(n), float2(2, 3), 4 }; }
        float4 fragmentMain([[vk::location(5)]] float c, [[vk::location(0)]] float2 b,
            [[vk::location(3)]] float a) : SV_Target {
            return float4(a, b, c);
        }""",
        [lambda x, y: (1, 2, 3, 4)],
        stages=BOTH,
    )
    yield Case(
        "a vertex shader changes its input, and returns early",
        """struct V { float4 at : SV_Position; float2 uv : UV; }
        void vertexMain(inout float2 uv: UV, uint n: SV_VertexID, out float4 at: SV_Position) {
            at = cover(n);
            uv *= 2;
            if (n == 1) return;
            uv.x += 0;
        }
        float4 fragmentMain(float2 uv: UV) : SV_Target { uv.y += 1; return uv.xyxy; }""",
        [lambda x, y: (2 * x + 1, 2 * y + 2)],
        Scene(attributes=[Attribute(0, "rg32float", encode("rg32float", [(0, 0), (0, 16), (16, 0)]))]),
        BOTH,
    )
    for order in ("row", "column"):
        yield Case(
            f"matrices between stages, {order}-major",
            """struct V {
                float4 at : SV_Position; float2x3 wide; float after; float3x2 tall; nointerpolation float2x2 pair[2];
            }
            V vertexMain(uint n: SV_VertexID) {
                let wide = float2x3(1, 2, 3, 4, 5, corner(n).x);
                return { cover(n), wide, 7, transpose(wide) * 10, { float2x2(1, 2, 3, 4), float2x2(5, 6, 7, 8 + n) } };
            }
            float4 fragmentMain(V v) : SV_Target {
                return float4(v.wide[1][2], v.wide[0][1] + v.after, v.tall[2][0], v.pair[1][1][0] + v.pair[1][1][1]);
            }""",
            [lambda x, y: (x + 0.5, 9, 30, 15)],
            stages=BOTH,
            flags=[f"-matrix-layout-{order}-major"],
        )


def attributes():
    def constant(location, format, *numbers, count=3):
        return Attribute(location, format, encode(format, [numbers] * count))

    yield Case(
        "attributes of each kind of number",
        """struct In { float2 at : POSITION; int2 signs : A; uint count : B; float4 padded : C; }
        struct V { float4 at : SV_Position; float4 colour; }
        V vertexMain(In v, float scale: D) {
            return { clipOf(v.at), float4(v.signs.y, v.count, v.padded.y * scale, v.padded.w) };
        }
        float4 fragmentMain(V v) : SV_Target { return v.colour; }""",
        [lambda x, y: (-6, 70000, 7.5, 1)],
        Scene(
            attributes=[
                Attribute(0, "rg32float", encode("rg32float", [(0, 0), (0, 16), (16, 0)])),
                constant(1, "rg32sint", 1, -6),
                constant(2, "r32uint", 70000),
                constant(3, "rg32float", 1, 2.5),
                constant(4, "r32float", 3),
            ]
        ),
        BOTH,
        tolerance=0.02,
    )
    # Each location holds a row or a column, as the order says. In GLSL it is always a row.
    lines = [constant(at, "rg32float", 10 * at + 1, 10 * at + 2) for at in range(3)]
    for order, targets, first_row in (
        ("row", None, (1, 2)),
        ("column", ["spirv"], (1, 11)),
        ("column", ["glsl"], (1, 2)),
    ):
        yield Case(
            f"a matrix of attributes, {order}-major",
            """struct V { float4 at : SV_Position; float4 colour; }
            V vertexMain(float2x2 m: M, float2 after: A, uint n: SV_VertexID) {
                return { cover(n), float4(m[0], after) };
            }
            float4 fragmentMain(V v) : SV_Target { return v.colour; }""",
            [lambda x, y, row=first_row: (*row, 21, 22)],
            Scene(attributes=lines),
            BOTH,
            targets or Case.targets,
            flags=[f"-matrix-layout-{order}-major"],
        )


def locations():
    # The attribute at each location holds that location, so a pixel shows where its four inputs lie.
    numbered = Scene(attributes=[Attribute(at, "r32float", encode("r32float", [(at,)] * 3)) for at in range(8)])
    types = """struct Plain { float a; float b; }
        struct Placed { [[vk::location(3)]] float a; [[vk::location(1)]] float b; }
        struct Nested { Plain plain; Placed placed; }
        struct V { float4 at : SV_Position; float4 shown; }
        float4 fragmentMain(V v) : SV_Target { return v.shown; }
    """
    for parameters, shown, known in (
        ("Plain p, Placed q", "p.a, p.b, q.a, q.b", (0, 1, 5, 3)),
        ("Placed q, Plain p", "p.a, p.b, q.a, q.b", (4, 5, 3, 1)),
        ("Plain p, [[vk::location(4)]] Placed q", "p.a, p.b, q.a, q.b", (0, 1, 7, 5)),
        ("Nested all, float last", "all.plain.b, all.placed.a, all.placed.b, last", (1, 5, 3, 6)),
        ("Plain p, [[vk::location(1)]] float fixed, float last", "p.a, p.b, fixed, last", (2, 3, 1, 0)),
    ):
        yield Case(
            f"the locations of ({parameters})",
            types + f"V vertexMain({parameters}, uint n: SV_VertexID) {{ return {{ cover(n), float4({shown}) }}; }}",
            [lambda x, y, known=known: known],
            numbered,
            BOTH,
        )


def indices():
    # Instance k paints the rows from 4k down.
    source = """struct V { float4 at : SV_Position; nointerpolation float4 seen; }
        V vertexMain(uint n: SV_VertexID, uint k: SV_InstanceID, float fetched: F, %s) {
            return { clipOf(corner(n %% 3) + float2(0, k %% 2 * 4)), float4(%s) };
        }
        float4 fragmentMain(V v) : SV_Target { return v.seen; }"""
    fetched = [Attribute(0, "r32float", encode("r32float", [(100 + k,) for k in range(6)]), is_per_instance=True)]
    offset = Scene(instances=2, first_vertex=6, first_instance=4, attributes=fetched)
    yield Case(
        "indices count from the draw's first",
        source % ("uint v: SV_VulkanVertexID, uint j: SV_VulkanInstanceID", "n + 10 * v, k, j, fetched"),
        [lambda x, y: (60, y // 4, 4 + y // 4, 104 + y // 4)],
        offset,
        BOTH,
        VULKAN,
    )
    yield Case(
        "the draw's first indices",
        source
        % ("int v: SV_StartVertexLocation, uint j: SV_StartInstanceLocation, uint d: SV_DrawIndex", "v, j, d, 0"),
        [lambda x, y: (6, 4, 0)],
        offset,
        BOTH,
        VULKAN,
        ["wgsl"],
    )
    yield Case(
        "WGSL's indices count from zero, as slangc's do",
        source % ("float4 unused: U", "n, k, fetched, 0"),
        [lambda x, y: (6, 4 + y // 4, 104 + y // 4)],
        Scene(
            instances=2, first_vertex=6, first_instance=4, attributes=[*fetched, Attribute(1, "r32float", bytes(64))]
        ),
        BOTH,
        ["wgsl"],
    )


def positions():
    source = (
        SLANTED
        + """float4 vertexMain(uint n: SV_VertexID) : SV_Position {
            return clipOf(corner(n) / 2, n * 0.25) * distances[n];
        }
        float4 fragmentMain(float4 at: SV_Position) : SV_Target { return at; }"""
    )
    yield Case(
        "the fragment's position",
        source,
        [centre(lambda *at: (*at, linear(*at, (0, 0.25, 0.5)), reciprocal_w(*at)))],
        Scene(zoom=2),
        BOTH,
    )
    yield Case(
        "the position's w as in Direct3D",
        source,
        [centre(lambda *at: (*at, linear(*at, (0, 0.25, 0.5)), 1 / reciprocal_w(*at)))],
        Scene(zoom=2),
        BOTH,
        VULKAN,
        flags=["-fvk-use-dx-position-w"],
    )
    yield Case(
        "y is inverted",
        """struct V { float4 at : SV_Position; float2 p; }
        V vertexMain(uint n: SV_VertexID) { return { cover(n), corner(n) }; }
        float4 fragmentMain(V v) : SV_Target { return float4(v.p, v.at.xy); }""",
        [centre(lambda px, py: (px, 8 - py, px, py))],
        stages=BOTH,
        targets=VULKAN,
        flags=["-fvk-invert-y"],
    )
    yield Case(
        "clip distances",
        """struct V { float4 at : SV_Position; float below : SV_ClipDistance1; float sides[2] : SV_ClipDistance0; }
        V vertexMain(uint n: SV_VertexID) { let p = corner(n); return { cover(n), p.y - 3, { p.x - 1, 6 - p.x } }; }
        float4 fragmentMain(V v) : SV_Target { return float4(v.sides[0], v.sides[1], v.below, 0); }""",
        [centre(lambda px, py: (px - 1, 6 - px, py - 3) if 1 < px < 6 and py > 3 else BLANK)],
        stages=BOTH,
        targets=VULKAN,
        tolerance=1e-3,
    )
    yield Case(
        "a clip distance that only the vertex shader names",
        """float4 vertexMain(uint n: SV_VertexID, out float kept[2]: SV_ClipDistance) : SV_Position {
            kept = { corner(n).x - 2, 5 - corner(n).y };
            return cover(n);
        }
        float4 fragmentMain() : SV_Target { return 1; }""",
        [lambda x, y: 1 if x >= 2 and y < 5 else BLANK],
        stages=BOTH,
        targets=VULKAN,
        refused_by=["wgsl"],
    )
    yield Case(
        "a cull distance drops whole triangles",
        """struct V { float4 at : SV_Position; float kept : SV_CullDistance; nointerpolation uint which; }
        V vertexMain(uint n: SV_VertexID) { return { cover(n % 3), n == 1 ? 1 : -1, n / 3 }; }
        float4 fragmentMain(nointerpolation uint which) : SV_Target { return which + 1; }""",
        [lambda x, y: 1],
        Scene(vertices=6),
        BOTH,
        VULKAN,
        ["wgsl"],
    )
    yield Case(
        "a point's size and coordinates",
        """float4 vertexMain(out float size: SV_PointSize) : SV_Position { size = 4; return clipOf(float2(4, 3)); }
        float4 fragmentMain(float2 at: SV_PointCoord) : SV_Target { return at.xyxy; }""",
        [centre(lambda px, py: ((px - 2) / 4, (py - 1) / 4) if 2 < px < 6 and 1 < py < 5 else BLANK)],
        Scene(topology="point-list", vertices=1),
        BOTH,
        VULKAN,
        ["wgsl"],
    )
    yield Case(
        "a vertex shader picks the layer and the viewport",
        """struct V {
            float4 at : SV_Position; uint layer : SV_RenderTargetArrayIndex; uint view : SV_ViewportArrayIndex;
        }
        V vertexMain(uint n: SV_VertexID, uint k: SV_InstanceID) { return { cover(n), k, 1 - k }; }
        float4 fragmentMain(V v) : SV_Target { return float4(v.layer, v.view, 0, 0); }""",
        [lambda x, y: (y // 8, x // 4) if x // 4 != y // 8 else BLANK],
        Scene(size=(8, 8, 2), viewports=2, instances=2),
        BOTH,
        VULKAN,
        ["wgsl"],
    )
    yield Case(
        "views",
        """struct V { float4 at : SV_Position; float seen; }
        V vertexMain(uint n: SV_VertexID, uint view: SV_ViewID) { return { cover(n), view + 5 }; }
        float4 fragmentMain(V v, uint view: SV_ViewID) : SV_Target { return float4(v.seen, view, 0, 0); }""",
        [lambda x, y: (5 + y // 8, y // 8)],
        Scene(size=(8, 8, 2), is_multiview=True),
        BOTH,
        VULKAN,
        ["wgsl"],
    )


def globals_():
    places = Attribute(2, "rg32float", encode("rg32float", [(0, 0), (0, 16), (16, 0)]))
    yield Case(
        "global inputs and outputs, as GLSL has them",
        """import glsl;
        layout(location = 2) in vec2 place;
        layout(location = 1) out vec2 passed;
        layout(location = 1) in vec2 taken;
        layout(location = 1) out float second;
        layout(location = 0) out vec4 first;
        static vec2 doubled = 2 * taken;
        void finish() { second = 3; gl_FragDepth = 0.125; }
        void vertexMain() { gl_Position = clipOf(place); passed = place; }
        void fragmentMain() {
            first = vec4(doubled, gl_FragCoord.yx);
            finish();
            if (gl_FragCoord.x < 4) return;
            second += 1;
        }""",
        [lambda x, y: (2 * x + 1, 2 * y + 1, y + 0.5, x + 0.5), lambda x, y: 3 + x // 4, lambda x, y: 0.125],
        Scene(targets=["rgba32float", "r32float", "depth32float"], attributes=[places]),
        BOTH,
    )
    yield Case(
        "each global input takes a location, as in slangc",
        """in uint index : SV_VertexID;
        in float unread;
        nointerpolation in float read;
        struct V { float4 at : SV_Position; float a; float b; nointerpolation float c; }
        V vertexMain() { return { cover(index), 0, 1, 2 + index }; }
        float4 fragmentMain() : SV_Target { return read; }""",
        [lambda x, y: 2],
        stages=BOTH,
    )
    yield Case(
        "a vertex shader passes its instance on",
        """struct V { float4 at : SV_Position; uint instance : SV_InstanceID; float after; }
        V vertexMain(uint n: SV_VertexID, uint k: SV_InstanceID) {
            return { clipOf(corner(n) + float2(4 * k, 0)), k + 5, 3 };
        }
        float4 fragmentMain(V v) : SV_Target { return float4(v.instance, v.after, 0, 0); }""",
        [lambda x, y: (5 + x // 4, 3)],
        Scene(instances=2),
        BOTH,
    )


def cases():
    for group in (globals_, locations, interpolation, shapes, attributes, indices, positions):
        yield from group()
