"""Mesh and amplification shaders."""

from case import BLANK, VULKAN, Case
from scene import Scene

TYPES = """struct V { float4 at : SV_Position; float2 p : P; }
    // The corners of a box, as two triangles need them.
    float2 boxCorner(uint n, float2 from, float2 size) { return from + size * float2(n / 2, n % 2); }
"""
SHOW = "float4 fragmentMain(V v) : SV_Target { return v.p.xyxy; }"


def case(name, source, known, groups=(1, 1, 1), stages="mesh fragment", flags=(), **scene):
    return Case(
        name,
        TYPES + source,
        [known],
        Scene(groups=groups, needs=["VK_EXT_mesh_shader"], **scene),
        stages,
        VULKAN,
        flags=flags,
    )


def cases():
    for title, parameters in (
        ("types", "OutputVertices<V, 4> vertices, OutputIndices<uint3, 2> triangles"),
        ("modifiers", "out indices uint3 triangles[2], out vertices V vertices[4]"),
    ):
        yield case(
            f"a box for each group, with outputs that are told by {title}",
            f"""[numthreads(4, 1, 1)] [outputtopology("triangle")]
            void meshMain(uint n: SV_GroupIndex, uint2 group: SV_GroupID, {parameters}) {{
                SetMeshOutputCounts(4, 2);
                let p = boxCorner(n, group * uint2(3, 4), float2(2, 3));
                vertices[n] = {{ clipOf(p), p * 2 }};
                if (n < 2) triangles[n] = uint3(0, 1, 2) + n;
            }}"""
            + SHOW,
            lambda x, y: (2 * x + 1, 2 * y + 1) if x % 3 < 2 and y % 4 < 3 else BLANK,
            (3, 2, 1),
        )
    yield case(
        "a mesh is written field by field, in a helper",
        """void place(out float4 at, float2 p) { at = clipOf(p); }
        void fill(uint n, out OutputVertices<V, 3> vertices) {
            place(vertices[n].at, corner(n));
            vertices[n].p.y = corner(n).x;
            vertices[n].p[n * 0] = 7;
        }
        [numthreads(1, 1, 1)] [outputtopology("triangle")]
        void meshMain(out OutputVertices<V, 3> vertices, out OutputIndices<uint3, 1> triangles) {
            SetMeshOutputCounts(3, 1);
            for (uint n = 0; n < 3; n++) fill(n, vertices);
            triangles[0] = uint3(0, 1, 2);
        }"""
        + SHOW,
        lambda x, y: (7, x + 0.5),
    )
    # Box k covers the columns from 2k on. Lavapipe crashes on `SV_CullPrimitive`.
    yield case(
        "values for each primitive",
        """struct P { uint id : SV_PrimitiveID; uint layer : SV_RenderTargetArrayIndex; }
        [numthreads(16, 1, 1)] [outputtopology("triangle")]
        void meshMain(uint n: SV_GroupThreadID, OutputVertices<V, 16> vertices, OutputIndices<uint3, 8> triangles,
            OutputPrimitives<P, 8> primitives) {
            SetMeshOutputCounts(16, 8);
            let p = boxCorner(n % 4, float2(n / 4 * 2, 0), float2(2, 8));
            vertices[n] = { clipOf(p), p };
            if (n >= 8) return;
            triangles[n] = uint3(0, 1, 2) + n % 2 + n / 2 * 4;
            primitives[n] = { 20 + n / 2, n / 6 };
        }
        float4 fragmentMain(V v, uint id: SV_PrimitiveID) : SV_Target { return float4(v.p, id, 0); }""",
        lambda x, y: (x + 0.5, y % 8 + 0.5, 20 + x // 2) if x // 6 == y // 8 else BLANK,
        size=(8, 8, 2),
    )
    yield case(
        "a mesh of lines",
        """[numthreads(1, 1, 1)] [outputtopology("line")]
        void meshMain(OutputVertices<V, 2> vertices, OutputIndices<uint2, 1> lines) {
            SetMeshOutputCounts(2, 1);
            for (int n = 0; n < 2; n++) { let p = float2(n * 8, 2.5); vertices[n] = { clipOf(p), p }; }
            lines[0] = uint2(0, 1);
        }"""
        + SHOW,
        lambda x, y: (x + 0.5, 2.5) if y == 2 else BLANK,
    )
    yield case(
        "a mesh of points, with y inverted",
        """struct Sized { V v; float size : SV_PointSize; }
        [numthreads(2, 1, 1)] [outputtopology("point")]
        void meshMain(uint n: SV_DispatchThreadID, OutputVertices<Sized, 2> vertices, OutputIndices<uint, 2> points) {
            SetMeshOutputCounts(2, 2);
            vertices[n].v.at = clipOf(float2(1 + 4 * n, 1));
            vertices[n].v.p = n;
            vertices[n].size = 2;
            points[n] = n;
        }"""
        + SHOW,
        lambda x, y: x // 4 if y >= 6 and x % 4 < 2 else BLANK,
        flags=["-fvk-invert-y"],
    )
    yield case(
        "a mesh's position is written in parts, with y inverted",
        """[numthreads(3, 1, 1)] [outputtopology("triangle")]
        void meshMain(uint n: SV_GroupIndex, OutputVertices<V, 3> vertices, OutputIndices<uint3, 1> triangles) {
            SetMeshOutputCounts(3, 1);
            vertices[n].at.x = cover(n).x;
            vertices[n].at.y = cover(n).y;
            vertices[n].at.zw = float2(0, 1);
            vertices[n].p = corner(n);
            triangles[0] = uint3(0, 1, 2);
        }"""
        + SHOW,
        lambda x, y: (x + 0.5, 7.5 - y),
        flags=["-fvk-invert-y"],
    )
    yield case(
        "a mesh's clip distances and matrices",
        """struct C { float4 at : SV_Position; float kept[2] : SV_ClipDistance; float2x3 m : M; }
        [numthreads(3, 1, 1)] [outputtopology("triangle")]
        void meshMain(uint n: SV_GroupIndex, OutputVertices<C, 3> vertices, OutputIndices<uint3, 1> triangles) {
            SetMeshOutputCounts(3, 1);
            vertices[n].at = cover(n);
            for (int k = 0; k < 2; k++) vertices[n].kept[k] = corner(n)[k] - 2 - k;
            vertices[n].m[0] = float3(1, 2, 3);
            vertices[n].m[1] = float3(4, 5, corner(n).y);
            triangles[0] = uint3(0, 1, 2);
        }
        float4 fragmentMain(float2x3 m: M) : SV_Target { return float4(m[0].yz, m[1].xz); }""",
        lambda x, y: (2, 3, 4, y + 0.5) if x >= 2 and y >= 3 else BLANK,
    )
    mesh = (
        """struct Load { float shades[4]; uint row; }
        [numthreads(4, 1, 1)] [outputtopology("triangle")]
        void meshMain(uint n: SV_GroupIndex, uint group: SV_GroupID, in payload Load load,
            OutputVertices<V, 4> vertices, OutputIndices<uint3, 2> triangles) {
            SetMeshOutputCounts(4, 2);
            vertices[n] = { clipOf(boxCorner(n, float2(2 * group, 4 * load.row), float2(2, 4))),
                float2(load.shades[group], load.row) };
            triangles[n % 2] = uint3(0, 1, 2) + n % 2;
        }"""
        + SHOW
    )
    tasks = {
        "that the threads fill together": """groupshared Load common;
            [numthreads(4, 1, 1)] void amplificationMain(uint n: SV_GroupIndex, uint group: SV_GroupID) {
                common.shades[n] = 10 * n + group;
                if (n == 0) common.row = group;
                GroupMemoryBarrierWithGroupSync();
                DispatchMesh(3 + group, 1, 1, common);
            }""",
        "in a local, from a helper": """void start(uint group) {
                Load load = { { group, 10 + group, 20 + group, 30 + group }, group };
                DispatchMesh(3 + group, 1, 1, load);
            }
            [numthreads(1, 1, 1)] void amplificationMain(uint group: SV_GroupID) { start(group); }""",
    }
    for title, task in tasks.items():
        yield case(
            f"a payload {title}",
            mesh + task,
            lambda x, y: (10 * (x // 2) + y // 4, y // 4) if x // 2 < 3 + y // 4 else BLANK,
            (2, 1, 1),
            "amplification mesh fragment",
        )
