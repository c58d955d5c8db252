"""What a fragment shader writes, its discards, and its derivatives."""

from case import ANYWHERE, BLANK, VULKAN, Case, Probe, probing
from scene import CLEAR, Block, Scene, bound

BOTH = "vertex fragment"
WITH_DEPTH = ["rgba32float", "depth32float"]


def counters(count):
    return bound("storage", 0, block=Block(bytes(4 * count)))


def targets():
    yield Case(
        "targets out of order, of each kind of number",
        """struct Out {
            int2 signs : SV_Target2; float4 colour : SV_Target0; float one : sv_target3; uint4 counts : SV_TARGET1;
        }
        Out fragmentMain(float4 at: SV_Position) {
            return { -int2(at.xy), at.yxyx, 0.5, uint4(at.x, 4000000000u, 2, 3) };
        }""",
        [lambda x, y: (y + 0.5, x + 0.5), lambda x, y: (x, 4000000000, 2, 3), lambda x, y: (-x, -y), lambda x, y: 0.5],
        Scene(targets=["rgba32float", "rgba32uint", "rg32sint", "r32float"]),
    )
    yield Case(
        "targets as an array, a struct, a parameter and the result",
        """struct Pair { float a; float b; }
        float fragmentMain(out float many[2]: SV_Target3, out Pair pair: SV_Target1) : SV_Target {
            for (int k = 0; k < 2; k++) many[k] = 40 + 10 * k;
            pair = { 20, 30 };
            return 10;
        }""",
        [lambda x, y, value=value: value for value in (10, 20, 30, 40, 50)],
        Scene(targets=["r32float"] * 5),
    )
    yield Case(
        "targets with no semantic",
        """struct Out { float first; float second; float third; }
        Out fragmentMain() { return { 1, 2, 3 }; }""",
        [lambda x, y, value=value: value for value in (1, 2, 3)],
        Scene(targets=["r32float"] * 3),
    )
    yield Case(
        "targets whose semantics overlap follow each other",
        """struct Pair { float a; float b; }
        struct Out { Pair pair : SV_Target0; float last : SV_Target1; }
        Out fragmentMain() { return { { 1, 2 }, 3 }; }""",
        [lambda x, y, value=value: value for value in (1, 2, 3)],
        Scene(targets=["r32float"] * 3),
    )
    yield Case(
        "two sources of a blend",
        """struct Out {
            [[vk::location(0), vk::index(0)]] float4 a : SV_Target0;
            [[vk::location(0), vk::index(1)]] float4 b : SV_Target1;
        }
        Out fragmentMain(float4 at: SV_Position) { return { float4(at.xy, 1, 6), float4(0.5, 0.25, 1, 0) }; }""",
        [lambda x, y: ((x + 0.5) / 2, (y + 0.5) / 4, 1, 6)],
        Scene(targets=["rgba16float"], multiplies_sources=True),
    )
    for semantic, first in (("SV_Depth", 0), ("SV_DepthGreaterEqual", 0.25), ("SV_DepthLessEqual", 0)):
        step = 1 / 32 if "Less" in semantic else 3 / 32
        yield Case(
            f"depth through {semantic}",
            f"""float4 fragmentMain(float4 at: SV_Position, out float depth: {semantic}) : SV_Target {{
                depth = {first} + floor(at.x) * {step};
                return 1;
            }}""",
            [
                lambda x, y, a=first, b=step: 1 if a + x * b < 0.5 else BLANK,
                lambda x, y, a=first, b=step: min(a + x * b, 0.5),
            ],
            Scene(targets=WITH_DEPTH, depth_test="less"),
            targets=Case.targets if semantic == "SV_Depth" else VULKAN,
        )
    yield Case(
        "a stencil's value",
        "uint fragmentMain(float4 at: SV_Position) : SV_StencilRef { return uint(at.x) + 8 * uint(at.y); }",
        [lambda x, y: x + 8 * y],
        Scene(targets=["stencil8"], needs=["VK_EXT_shader_stencil_export"]),
        targets=VULKAN,
        refused_by=["wgsl"],
    )
    yield Case(
        "coverage in and out",
        """float4 fragmentMain(float4 at: SV_Position, uint given: SV_Coverage,
            out uint kept: SV_Coverage) : SV_Target {
            kept = uint(at.x) * 2;
            return float4(4, given * 4, 0, 0);
        }""",
        [lambda x, y: (x.bit_count(), 15 * x.bit_count())],
        Scene(samples=4, targets=["rgba16float"], clear=0, zoom=2),
        "vertex:whole fragment",
    )
    yield Case(
        "a sample's position",
        """float4 fragmentMain(float2 at: SV_VulkanSamplePosition, uint n: SV_SampleIndex) : SV_Target {
            return float4(n == 1 ? at : 0, n == 2 ? at : 0) * 4;
        }""",
        [lambda x, y: (0.875, 0.375, 0.125, 0.625)],
        Scene(samples=4, targets=["rgba16float"]),
        targets=VULKAN,
        refused_by=["wgsl"],
    )
    sides = """float4 vertexMain(uint n: SV_VertexID) : SV_Position {
            return n < 3 ? cover(n) : clipOf(corner(n - 3).yx + float2(4, 0));
        }"""
    yield Case(
        "facing",
        sides + "float4 fragmentMain(bool front: SV_IsFrontFace) : SV_Target { return front ? 1 : 2; }",
        [lambda x, y: 1 + x // 4],
        Scene(vertices=6),
        BOTH,
    )
    yield Case(
        "a primitive's index",
        sides
        + """float4 fragmentMain(uint which: SV_PrimitiveID, bool front: SV_IsFrontFace) : SV_Target {
            return float4(which, front, 0, 0);
        }""",
        [lambda x, y: (x // 4, 1 - x // 4)],
        Scene(vertices=6),
        BOTH,
        VULKAN,
        ["wgsl"],
    )


def discards():
    for title, flags, where in (("", [ANYWHERE], Case.targets), (" by demotion", ["-profile", "spirv_1_6"], ["spirv"])):
        yield Case(
            "discard in callees and loops, with no writes after it" + title,
            """[[vk::binding(0)]] RWStructuredBuffer<uint> marks;
            float kept(uint2 i) {
                for (uint k = 0; k < 3; k++) { if (i.x == 2 * k + 1) discard; }
                return i.x;
            }
            void drop() { discard; }
            float4 fragmentMain(float4 at: SV_Position) : SV_Target {
                uint2 i = uint2(at.xy);
                marks[i.y * 8 + i.x] = 1;
                kept(i);
                if (i.y == 6) drop();
                clip(float2(1, at.y - 1));
                clip(7 - at.x);
                marks[i.y * 8 + i.x] = 2;
                return 5;
            }""",
            [
                lambda x, y: BLANK if x % 2 or y in (0, 6) else 5,
                lambda x, y: 0.5 if x % 2 or y in (0, 6) else 0.25,
                lambda x, y: 1 if x % 2 or y in (0, 6) else 2,
            ],
            Scene(targets=WITH_DEPTH, resources=[counters(64)]),
            targets=where,
            flags=flags,
        )
    yield Case(
        "a demoted fragment still helps with derivatives",
        """float4 fragmentMain(float4 at: SV_Position) : SV_Target {
            bool before = IsHelperLane();
            if (int(at.x) % 2 == 1) discard;
            return float4(ddx_fine(at.x * at.x), ddx_fine(float(IsHelperLane())), ddx_fine(float(before)), 0);
        }""",
        [lambda x, y: BLANK if x % 2 else (2 * x + 2, 1, 0)],
        Scene(zoom=2),
        "vertex:whole fragment",
        targets=["spirv"],
        flags=["-profile", "spirv_1_6"],
    )
    yield Case(
        "a shader that only discards",
        "void fragmentMain(float4 at: SV_Position) { if (at.x < at.y) discard; }",
        [lambda x, y: 0.5 if x < y else 0.25],
        Scene(targets=["depth32float"]),
    )
    yield Case(
        "a discard before a function's last return",
        """float4 shade(float x) { if (x < 4) return x; discard; return 1; }
        float4 fragmentMain(float4 at: SV_Position) : SV_Target { return shade(at.x); }""",
        [lambda x, y: x + 0.5 if x < 4 else CLEAR],
    )
    yield Case(
        "early tests that only save time",
        "[earlydepthstencil] float4 fragmentMain(float4 at: SV_Position) : SV_Target { return at.x; }",
        [lambda x, y: x + 0.5],
    )
    yield Case(
        "a shader that asks to reconverge",
        "[MaximallyReconverges] float4 fragmentMain(float4 at: SV_Position) : SV_Target { return at.x; }",
        [lambda x, y: x + 0.5],
        targets=VULKAN,
    )
    yield Case(
        "early tests keep hidden fragments from running",
        """[[vk::binding(0)]] RWStructuredBuffer<uint> marks;
        float4 vertexMain(uint n: SV_VertexID) : SV_Position {
            return clipOf(corner(n) / 2 * float2(1, 100), corner(n).x / 16);
        }
        [earlydepthstencil] void fragmentMain(float4 at: SV_Position) { marks[uint(at.x)] = 1; }""",
        [lambda x, y: None, lambda x, y: x < 4],
        Scene(targets=["depth32float"], depth_test="less", resources=[counters(8)]),
        BOTH,
        VULKAN,
        ["wgsl"],
    )


def interlocks():
    # Instance k appends the digit k + 1 to its pixel.
    append = """float4 vertexMain(uint n: SV_VertexID, uint k: SV_InstanceID, out uint digit: DIGIT) : SV_Position {
            digit = k + 1;
            return cover(n);
        }
        void fragmentMain(uint digit: DIGIT, float4 at: SV_Position) { append(uint(at.x) + 8 * uint(at.y), digit); }"""
    for title, buffer, begin, end in (
        ("an ordered buffer", "RasterizerOrderedStructuredBuffer", "", ""),
        (
            "an interlock in a callee",
            "globallycoherent RWStructuredBuffer",
            "beginInvocationInterlock();",
            "endInvocationInterlock();",
        ),
        (
            "an ordered buffer in an interlock",
            "RasterizerOrderedStructuredBuffer",
            "beginInvocationInterlock();",
            "endInvocationInterlock();",
        ),
    ):
        yield Case(
            title,
            f"""{buffer}<uint> digits;
            void append(uint at, uint digit) {{ {begin} digits[at] = digits[at] * 10 + digit; {end} }}
            {append}""",
            [lambda x, y: 123],
            Scene(targets=[], instances=3, resources=[counters(64)], needs=["VK_EXT_fragment_shader_interlock"]),
            BOTH,
            VULKAN,
        )


def derivatives():
    def even(number):
        return number // 2 * 2

    probes = [
        Probe("float4(ddx(p * 3), ddy(p * 5))", lambda x, y: (3, 0, 0, 5)),
        Probe("float4(ddx_fine(p.x * p.y), ddy_fine(p.x * p.y), 0, 0)", lambda x, y: (y + 0.5, x + 0.5)),
        Probe(
            "float4(ddx_coarse(p.x * p.x), ddy_coarse(p.y * p.y), 0, 0)",
            lambda x, y: (2 * even(x) + 2, 2 * even(y) + 2),
        ),
        Probe("float4(fwidth(p.x * 2 - p.y * 3), fwidth(-p), 0)", lambda x, y: (5, 1, 1)),
        Probe("float4(fwidth_fine(p.x * p.y), fwidth_coarse(p.x - p.y), 0, 0)", lambda x, y: (x + y + 1, 2)),
        Probe("float4(ddx(float2x2(p, p.yx * 2)))", lambda x, y: (1, 0, 0, 2)),
        Probe("float4(ddy(half2(p * 2)), 0, 0)", lambda x, y: (0, 2)),
        Probe("float4(ddx(7.0), ddy(float2(1, 2)), 0)", lambda x, y: (0, 0, 0)),
        # Neither may move into the branch that uses it, where the neighbour would be missing.
        Probe(
            "float d = ddx_fine(p.x * p.x), r = -1; if (i.x % 2 == 0) r = d; float4(r)",
            lambda x, y: -1 if x % 2 else 2 * x + 2,
        ),
        Probe("float d = ddy_fine(p.y * p.y); float4(i.y % 2 == 1 ? d : -1)", lambda x, y: 2 * y if y % 2 else -1),
        Probe("float4(slope(p.x), slope(p.y), 0, 0)", lambda x, y: (3, 0)),
        Probe("float4(ddx(fwd_diff(cube)(diffPair(p.x, 1)).d))", lambda x, y: 3 * (2 * even(x) + 2)),
    ]
    source = """float slope(float x) { float sum = 0; for (int k = 0; k < 3; k++) sum += ddx(x * k); return sum; }
        [Differentiable] float cube(float x) { return x * x * x; }"""
    yield from probing("derivatives", source, probes, Scene())
    quads = [
        Probe(
            "float4(QuadReadAcrossX(p), QuadReadAcrossY(p))",
            lambda x, y: ((x ^ 1) + 0.5, y + 0.5, x + 0.5, (y ^ 1) + 0.5),
        ),
        Probe(
            "float4(QuadReadAcrossDiagonal(i), QuadReadLaneAt(i, 2))", lambda x, y: (x ^ 1, y ^ 1, even(x), even(y) + 1)
        ),
    ]
    yield from probing("quads", "", quads, Scene(), targets=VULKAN)


def cases():
    for group in (targets, discards, interlocks, derivatives):
        yield from group()
