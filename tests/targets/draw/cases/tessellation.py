"""Hull and domain shaders."""

import itertools

from case import BLANK, VULKAN, Case
from scene import Scene

STAGES = "vertex hull domain fragment"
VERTEX = """struct V { float number : NUMBER; }
    V vertexMain(uint n: SV_VertexID) { return { 10 + n }; }
    struct D { float4 at : SV_Position; float4 shown : SHOWN; }
"""
SHOW = "float4 fragmentMain(D d) : SV_Target { return d.shown; }"


def hull(domain, spacing, topology, points=1):
    return f"""[shader("hull")] [domain("{domain}")] [partitioning("{spacing}")] [outputtopology("{topology}")]
        [outputcontrolpoints({points})] [patchconstantfunc("levels")]"""


def square(outer, inner, spacing="integer", topology="triangle_cw", shown="at.x * at.x, at.y * at.y, 0, 0"):
    """A quad that covers the target, with u to the right and v down."""
    return f"""{VERTEX}
        struct Levels {{ float outer[4] : SV_TessFactor; float inner[2] : SV_InsideTessFactor; }}
        Levels levels() {{ return {{ {{ {outer} }}, {{ {inner} }} }}; }}
        {hull("quad", spacing, topology)} V hullMain(InputPatch<V, 1> given) {{ return given[0]; }}
        [domain("quad")] D domainMain(Levels patch, float2 at: SV_DomainLocation, const OutputPatch<V, 1> points) {{
            return {{ clipOf(at * 8), float4({shown}) }};
        }}"""


def chord(t, segments):
    """The square of t, as straight segments of equal length follow it."""
    low, high = (int(t * segments) + step for step in (0, 1))
    return ((low + high) * t - low * high / segments) / segments


def spacings():
    one = Scene(topology="patch-list", patch=1, vertices=1)
    # A level of 3 is kept by odd spacing, and 4 by even. The others round them up, to segments that differ.
    for spacing, level, segments in (
        ("integer", 2.2, 3),
        ("fractional_odd", 3, 3),
        ("fractional_even", 4, 4),
        ("fractional_even", 1, 2),
    ):
        yield Case(
            f"{spacing} spacing at level {level}",
            square(", ".join([str(level)] * 4), f"{level}, {level}", spacing) + SHOW,
            [lambda x, y, n=segments: (chord((x + 0.5) / 8, n), chord((y + 0.5) / 8, n))],
            one,
            STAGES,
            VULKAN,
            tolerance=2e-3,
        )
    # Just above 1, odd spacing adds two tiny segments to one long one, where equal spacing has two halves.
    yield Case(
        "fractional_odd spacing just above 1",
        square("1.001, 1.001, 1.001, 1.001", "1.001, 1.001", "fractional_odd") + SHOW,
        [lambda x, y: ((x + 0.5) / 8, (y + 0.5) / 8)],
        one,
        STAGES,
        VULKAN,
        tolerance=5e-3,
    )
    yield Case(
        "levels differ along u and v",
        square("4, 2, 4, 2", "2, 4") + SHOW,
        [lambda x, y: (chord((x + 0.5) / 8, 2), chord((y + 0.5) / 8, 4))],
        one,
        STAGES,
        VULKAN,
        tolerance=2e-3,
    )
    # The domain's origin is at its upper left, as the target's is, so a triangle winds the same way in both.
    for topology, front in (("triangle_cw", 0), ("triangle_ccw", 1)):
        yield Case(
            f"winding {topology}",
            square("2, 2, 2, 2", "2, 2", topology=topology)
            + "float4 fragmentMain(bool front: SV_IsFrontFace) : SV_Target { return front; }",
            [lambda x, y, front=front: front],
            one,
            STAGES,
            VULKAN,
        )
    yield Case(
        "a tessellation into points",
        square("2, 2, 2, 2", "2, 2", topology="point").replace("clipOf(at * 8)", "clipOf(at * 6 + 0.5)") + SHOW,
        [lambda x, y: ((x / 6) ** 2, (y / 6) ** 2) if x % 3 == y % 3 == 0 else BLANK],
        one,
        STAGES,
        VULKAN,
    )
    yield Case(
        "isolines",
        VERTEX
        + f"""struct Levels {{ float outer[2] : SV_TessFactor; }}
        Levels levels() {{ return {{ {{ 4, 2 }} }}; }}
        {hull("isoline", "integer", "line")} V hullMain(InputPatch<V, 1> given) {{ return given[0]; }}
        [domain("isoline")] D domainMain(Levels patch, float2 at: SV_DomainLocation, const OutputPatch<V, 1> points) {{
            return {{ clipOf(at * 8 + float2(0, 0.5)), float4(at.x * at.x, at.y, 0, 0) }};
        }}"""
        + SHOW,
        [lambda x, y: BLANK if y % 2 else (chord((x + 0.5) / 8, 2), y / 8)],
        one,
        STAGES,
        VULKAN,
        tolerance=2e-3,
    )


def patches():
    # Patch k covers the rows from 4k down. The hull shader makes three points of two.
    for title, signature in (
        (
            "first",
            "Levels patch, float3 at: SV_DomainLocation, const OutputPatch<H, 3> points, uint which: SV_PrimitiveID",
        ),
        (
            "last",
            "const OutputPatch<H, 3> points, uint which: SV_PrimitiveID, float3 at: SV_DomainLocation, Levels patch",
        ),
    ):
        yield Case(
            f"control points and patch constants, which come {title}",
            VERTEX
            + f"""struct H {{ float2 at : AT; float sum : SUM; }}
            struct Levels {{
                float total : TOTAL; float outer[3] : SV_TessFactor; float inner : SV_InsideTessFactor;
                float2 more[2] : MORE;
            }}
            Levels levels(InputPatch<V, 2> given, const OutputPatch<H, 3> made, uint which: SV_PrimitiveID) {{
                return {{ made[0].sum + made[2].sum, {{ 1, 2, 3 }}, 4, {{ float2(0), float2(given[1].number,
                    which) }} }};
            }}
            {hull("tri", "integer", "triangle_cw", 3)}
            H hullMain(InputPatch<V, 2> given, uint n: SV_OutputControlPointID, uint which: SV_PrimitiveID) {{
                return {{ corner(n) + float2(0, 4 * which), given[n % 2].number + 100 * n }};
            }}
            [domain("tri")] D domainMain({signature}) {{
                float2 p = 0;
                for (int k = 0; k < 3; k++) p += at[k] * points[k].at;
                let levels = patch.outer[2] + 10 * patch.inner;
                return {{ clipOf(p), float4(patch.total, patch.more[1].x + 100 * patch.more[1].y,
                    points[1].sum + 1000 * which, levels + at.z) }};
            }}"""
            + SHOW,
            [lambda x, y: (220 + 4 * (k := y // 4), 11 + 102 * k, 111 + 1002 * k, 43 + (x + 0.5) / 16)],
            Scene(topology="patch-list", patch=2, vertices=4),
            STAGES,
            VULKAN,
            tolerance=0.02,
        )
    forms = {
        "parameters": (
            """void levels(out float outer[4]: SV_TessFactor, out float inner[2]: SV_InsideTessFactor) {
                outer = { 4, 2, 4, 2 }; inner = { 2, 4 };
            }""",
            "float outer[4]: SV_TessFactor",
        ),
        "numbered fields": (
            """struct Levels { float b : SV_TessFactor1; float a : SV_TessFactor0; float c : SV_TessFactor2;
            float d : SV_TessFactor3;
                float u : SV_InsideTessFactor0; float v : SV_InsideTessFactor1; }
            Levels levels() { return { 2, 4, 4, 2, 2, 4 }; }""",
            "Levels patch",
        ),
    }
    for title, (levels, parameter) in forms.items():
        yield Case(
            f"levels as {title}",
            VERTEX
            + levels
            + f"""{hull("quad", "integer", "triangle_cw")} V hullMain(InputPatch<V, 1> given) {{ return given[0]; }}
            [domain("quad")] D domainMain({parameter}, float2 at: SV_DomainLocation) {{
                return {{ clipOf(at * 8), float4(at * at, 0, 0) }};
            }}"""
            + SHOW,
            [lambda x, y: (chord((x + 0.5) / 8, 2), chord((y + 0.5) / 8, 4))],
            Scene(topology="patch-list", patch=1, vertices=1),
            STAGES,
            VULKAN,
            tolerance=2e-3,
        )
    yield Case(
        "positions pass through every stage, and a level of zero drops a patch",
        f"""struct P {{ float4 at : SV_Position; float2 p : P; }}
        P vertexMain(uint n: SV_VertexID) {{ return {{ cover(n % 3), corner(n % 3) + n / 3 * 100 }}; }}
        struct Levels {{ float outer[3] : SV_TessFactor; float inner : SV_InsideTessFactor; }}
        Levels levels(uint which: SV_PrimitiveID) {{ return {{ {{ 3, 1 - which, 2 }}, 2 }}; }}
        {hull("tri", "integer", "triangle_cw", 3)}
        P hullMain(InputPatch<P, 3> given, uint n: SV_OutputControlPointID) {{
            return given[n];
        }}
        [domain("tri")] P domainMain(Levels patch, float3 at: SV_DomainLocation, const OutputPatch<P, 3> v) {{
            return {{ at.x * v[0].at + at.y * v[1].at + at.z * v[2].at,
                at.x * v[0].p + at.y * v[1].p + at.z * v[2].p }};
        }}
        [maxvertexcount(3)] void geometryMain(triangle P given[3], inout TriangleStream<P> stream) {{
            for (int k = 0; k < 3; k++) stream.Append({{ given[k].at, -given[k].p }});
        }}
        float4 fragmentMain(P v) : SV_Target {{ return v.p.xyxy; }}""",
        [lambda x, y: (-x - 0.5, -y - 0.5)],
        Scene(topology="patch-list", patch=3, vertices=6),
        "vertex hull domain geometry fragment",
        VULKAN,
        tolerance=0.01,
    )


def cases():
    return itertools.chain(spacings(), patches())
