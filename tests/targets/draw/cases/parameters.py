"""Uniforms, push constants and the like, as vertex and fragment shaders read them. Each word holds its own index."""

from case import VULKAN, Case, Probe, probing
from scene import Block, Resource, Scene, bound, floats, pack

BOTH = "vertex fragment"
COUNTING = Block(floats(*range(128)))


def word_of(number):
    return int.from_bytes(floats(number), "little")


def matrices(order):
    def at(start, row, column, own=order, stride=4):
        return start + (row * stride + column if own == "row" else column * stride + row)

    # In a constant buffer each row or column takes four words.
    tall = 16 + (8 if order == "row" else 12)
    fixed = tall + (12 if order == "row" else 8)
    probes = [
        Probe("u.square[i.x % 4]", lambda x, y: [at(0, x % 4, c) for c in range(4)]),
        Probe(
            "mul(u.square, float4(p, 1, 0))",
            lambda x, y: [at(0, r, 0) * (x + 0.5) + at(0, r, 1) * (y + 0.5) + at(0, r, 2) for r in range(4)],
        ),
        Probe(
            "mul(float4(p, 1, 0), u.square)",
            lambda x, y: [at(0, 0, c) * (x + 0.5) + at(0, 1, c) * (y + 0.5) + at(0, 2, c) for c in range(4)],
        ),
        Probe(
            "float4(((float3x3)u.square)[2], u.square._m30)",
            lambda x, y: (at(0, 2, 0), at(0, 2, 1), at(0, 2, 2), at(0, 3, 0)),
        ),
        Probe(
            "float4(u.wide[i.y % 2][i.x % 3], u.tall[i.x % 3][i.y % 2], 0, 0)",
            lambda x, y: (at(16, y % 2, x % 3), at(tall, x % 3, y % 2)),
        ),
        Probe(
            "float4(mul(u.wide, u.tall))",
            lambda x, y: [sum(at(16, r, k) * at(tall, k, c) for k in range(3)) for r in range(2) for c in range(2)],
        ),
        Probe("float4(u.rows[1], u.columns[1])", lambda x, y: (fixed + 4, fixed + 5, fixed + 9, fixed + 13)),
        Probe("float4(u.bones[i.x % 2][2], 0)", lambda x, y: [at(fixed + 16 + x % 2 * 12, 2, c) for c in range(3)]),
        Probe(
            "float4(stored[i.y % 4][1], transpose(stored[0])[1])",
            lambda x, y: [at(y % 4 * 4, 1, c, stride=2) for c in range(2)] + [at(0, r, 1, stride=2) for r in range(2)],
        ),
    ]
    source = """struct U {
        float4x4 square; float2x3 wide; float3x2 tall; row_major float2x2 rows; column_major float2x2 columns;
        float3x3 bones[2];
    }
        [[vk::binding(0)]] ConstantBuffer<U> u;
        [[vk::binding(1)]] StructuredBuffer<float2x2> stored;"""
    scene = Scene(resources=[bound("uniform", 0, block=COUNTING), bound("storage", 1, block=COUNTING)])
    flags = [f"-matrix-layout-{order}-major"]
    yield from probing(f"matrices, {order}-major", source, probes, scene, flags=flags, tolerance=1e-3)

    # It halves the triangle, and moves it two pixels to the right.
    rows = [(0.5, 0, 0, 0), (0, 0.5, 0, 0.5), (0, 0, 1, 0), (0, 0, 0, 1)]
    lines = rows if order == "row" else zip(*rows, strict=True)
    yield Case(
        f"a pushed transform, {order}-major",
        """struct Pushed { float4x4 transform; float3 tint; float alpha; }
        [[vk::push_constant]] ConstantBuffer<Pushed> pushed;
        float4 vertexMain(uint n: SV_VertexID) : SV_Position { return mul(pushed.transform, cover(n)); }
        float4 fragmentMain() : SV_Target { return float4(pushed.tint, pushed.alpha); }""",
        [lambda x, y: None if x + y == 9 else (1, 2, 3, 4) if x >= 2 and x + y < 9 else 77],
        Scene(
            push=(block := Block(floats(*(number for line in lines for number in line), 1, 2, 3, 4))),
            resources=[bound("uniform", 0, block=block)],
        ),
        BOTH,
        flags=flags,
    )


def blocks():
    yield Case(
        "an entry point's uniforms are pushed",
        """float4 fragmentMain(uniform float a, uniform float2 b, uniform float c[2]) : SV_Target {
            return float4(a, b, c[1]);
        }""",
        [lambda x, y: (0, 2, 3, 5)],
        Scene(push=Block(floats(*range(16)))),
        targets=VULKAN,
    )
    yield Case(
        "loose uniforms and a parameter block",
        """uniform float3 loose; uniform float packed; uniform float spread[2];
        struct Material { float2 scale; StructuredBuffer<float3> colours; float late; }
        ParameterBlock<Material> material;
        float4 fragmentMain(float4 at: SV_Position) : SV_Target {
            return float4(packed, spread[int(at.x) % 2], material.late, material.colours[int(at.y)].z);
        }""",
        [lambda x, y: (3, 4 + x % 2 * 4, 2, 4 * y + 2)],
        Scene(
            resources=[
                bound("uniform", 0, block=COUNTING),
                bound("uniform", 0, 1, block=COUNTING),
                bound("storage", 1, 1, block=COUNTING),
            ]
        ),
    )
    yield Case(
        "specialization constants",
        """[vk::constant_id(3)] const int count = 1; [vk::constant_id(4)] const bool isOn = false;
        [vk::constant_id(7)] const float kept = 2.5;
        float4 fragmentMain() : SV_Target {
            float sum = 0;
            for (int k = 0; k < count; k++) sum += kept;
            return float4(sum, isOn, count * 2, 0);
        }""",
        [lambda x, y: (10, 1, 8)],
        Scene(constants={3: 4, 4: 1}),
    )
    yield Case(
        "vertices that are pulled through a pointer",
        """struct Vertex { float2 at; float3 colour; }
        struct Mesh { uint first; Vertex* vertices; }
        struct V { float4 at : SV_Position; float3 colour; }
        V vertexMain(uniform Mesh* mesh, uint n: SV_VertexID) {
            let v = mesh.vertices[mesh.first + n]; return { clipOf(v.at), v.colour };
        }
        float4 fragmentMain(V v) : SV_Target { return float4(v.colour, 0); }""",
        [lambda x, y: (1, y + 0.5, x + 0.5)],
        Scene(
            push=Block(bytes(8), [(0, 0)]),
            memory=[
                Block(pack("I", [1, 0, 0, 0]), [(8, 1)]),
                Block(floats(9, 9, 9, 9, 9, 0, 0, 1, 0, 0, 0, 16, 1, 16, 0, 16, 0, 1, 0, 16)),
            ],
        ),
        BOTH,
        VULKAN,
    )
    yield Case(
        "an array of constant buffers",
        """struct Light { float4 colour; }
        [[vk::binding(2, 1)]] ConstantBuffer<Light> lights[2];
        float4 fragmentMain(float4 at: SV_Position) : SV_Target {
            return lights[NonUniformResourceIndex(int(at.y) / 4)].colour;
        }""",
        [lambda x, y: (y // 4 + 1, 2, 3, 4)],
        Scene(
            resources=[
                Resource("uniform", 2, [{"block": Block(floats(first, 2, 3, 4))} for first in (1, 2)], set=1, count=2)
            ]
        ),
        targets=VULKAN,
    )
    yield Case(
        "each fragment has its own statics",
        """[[vk::binding(0)]] StructuredBuffer<float> numbers;
        static float total = numbers[5];
        void add(float x) { total += x; }
        float4 fragmentMain(float4 at: SV_Position) : SV_Target { add(at.x); add(at.y); return total; }""",
        [lambda x, y: x + y + 6],
        Scene(resources=[bound("storage", 0, block=COUNTING)]),
    )


def offsets():
    placed = """struct Placed { [[vk::offset(16)]] float a; float b; [[vk::offset(32)]] float2 c; }
        float4 shown(Placed placed) { return float4(placed.a, placed.b, placed.c); }
        """
    programs = {
        "a pushed struct": "[[vk::push_constant]] Placed all; float4 fragmentMain() : SV_Target { return shown(all); }",
        "an entry point's uniform": "float4 fragmentMain(uniform Placed all) : SV_Target { return shown(all); }",
        "a constant buffer": "ConstantBuffer<Placed> all; float4 fragmentMain() : SV_Target { return shown(all); }",
        "a field": """struct Outer { Placed inner; }; ConstantBuffer<Outer> all;
            float4 fragmentMain() : SV_Target { return shown(all.inner); }""",
        "a cbuffer": """cbuffer All {
            float2 c : packoffset(c2); float a : packoffset(c1.x); float b : packoffset(c1.y);
        }
            float4 fragmentMain() : SV_Target { return float4(a, b, c); }""",
    }
    for title, program in programs.items():
        scene = Scene(push=Block(floats(*range(16))), resources=[bound("uniform", 0, block=COUNTING)])
        name, refused_by = f"explicit offsets in {title}", ["glsl"] * (title in ("a field", "an entry point's uniform"))
        yield Case(name, placed + program, [lambda x, y: (4, 5, 8, 9)], scene, targets=VULKAN, refused_by=refused_by)
    yield Case(
        "explicit offsets in a buffer's elements",
        placed
        + """StructuredBuffer<Placed> all; float4 fragmentMain(float4 at: SV_Position) : SV_Target {
            return shown(all[int(at.x)]);
        }""",
        [lambda x, y: [10 * x + word for word in (4, 5, 8, 9)]],
        Scene(resources=[bound("storage", 0, block=COUNTING)]),
        targets=["spirv"],
        refused_by=["glsl"],
    )
    yield Case(
        "explicit offsets in an array of constant buffers",
        placed + "ConstantBuffer<Placed> all[2]; float4 fragmentMain() : SV_Target { return shown(all[1]); }",
        [lambda x, y: (4, 5, 8, 9)],
        Scene(resources=[Resource("uniform", 0, [{"block": Block(bytes(64))}, {"block": COUNTING}], count=2)]),
        targets=VULKAN,
    )
    yield Case(
        "explicit offsets and an array of no length, behind pointers",
        placed
        + """struct Tail { float first; float2 rest[]; }
        float4 fragmentMain(float4 at: SV_Position, uniform Placed* all, uniform Tail* tail) : SV_Target {
            if (at.x < 1 && at.y < 1) all[2] = { -1, -2, float2(-3, -4) };
            return shown(all[1]) + tail.rest[int(at.x)].y;
        }""",
        [
            lambda x, y: [10 + word + 2 * x + 2 for word in (4, 5, 8, 9)],
            lambda x, y: word_of({24: -1, 25: -2, 28: -3, 29: -4}.get(8 * y + x, 8 * y + x)),
        ],
        Scene(push=Block(bytes(16), [(0, 0), (8, 1)]), memory=[COUNTING, COUNTING]),
        targets=VULKAN,
    )


def cases():
    yield from offsets()
    yield from matrices("row")
    yield from matrices("column")
    yield from blocks()
