"""Sampling, loading, gathering, comparing and measuring every shape of texture."""

import math

from case import VULKAN, Case, Probe, probing
from scene import Block, Module, Resource, Sampler, Scene, Texture, bound, encode

NO_WGSL = ("wgsl",)


def texel(x, y, z=0, level=0):
    """A texel names its place. Coordinates wrap in a texture that is 8 wide."""
    side = 8 >> level
    number = x % side + 10 * (y % side) + 100 * z + 1000 * level
    return number, number + 0.25, number + 0.5, number + 0.75


def depth(x, y, z=0, level=0):
    side = 8 >> level
    return (x % side * 3 + y % side * 5 + z * 2 + level * 3) % 8 / 8


def passes(*place):
    """The shaders compare with 0.45."""
    return float(0.45 < depth(*place))


def around(x, y, read):
    """The four texels of a gather whose first texel is at x and y, in the order that it gives them."""
    return [read(x + dx, y + dy) for dx, dy in ((0, 1), (1, 1), (1, 0), (0, 0))]


def colours(binding, shape, size, levels=3, kind="texture", **more):
    return bound(kind, binding, texture=Texture("rgba32float", shape, size, levels).filled(texel), **more)


def depths(binding, shape, layers, kind="texture", **more):
    texture = Texture("depth16unorm", shape, (8, 8, layers), 3).filled(lambda *at: [int(depth(*at) * 65535)])
    return bound(kind, binding, texture=texture, **more)


def declared(*declarations):
    return "".join(f"[[vk::binding({binding})]] {text};\n" for binding, text in enumerate(declarations))


FOUR = "int2(1, 0), int2(-2, 1), int2(0, 3), int2(2, -1)"
FOUR_OFFSETS = [(1, 0), (-2, 1), (0, 3), (2, -1)]
NEAREST = bound("sampler", 0, sampler=Sampler())
COMPARER = bound("sampler", 0, sampler=Sampler(compare="less"))


def plane():
    probes = [
        Probe("t.Sample(s, uv)", texel),
        Probe("t.Sample(s, uv * 2)", lambda x, y: texel(x + 0, y, 0, 1)),
        Probe("t.Sample(s, uv, int2(2, -1))", lambda x, y: texel(x + 2, y - 1)),
        Probe("t.Sample(s, uv, int2(0), 2)", lambda x, y: texel(x // 4, y // 4, 0, 2), NO_WGSL),
        Probe("t.SampleBias(s, uv, 1)", lambda x, y: texel(x // 2, y // 2, 0, 1)),
        Probe("t.SampleBias(s, uv, 1, int2(1, 2))", lambda x, y: texel(x // 2 + 1, y // 2 + 2, 0, 1)),
        Probe("t.SampleLevel(s, uv, 2)", lambda x, y: texel(x // 4, y // 4, 0, 2)),
        Probe(
            "t.SampleLevel(s, uv, i.x / 4, int2(-1, 1))",
            lambda x, y: texel((x >> x // 4) - 1, (y >> x // 4) + 1, 0, x // 4),
        ),
        Probe("t.SampleGrad(s, uv, float2(0.5, 0), float2(0, 0.1))", lambda x, y: texel(x // 4, y // 4, 0, 2)),
        Probe(
            "t.SampleGrad(s, uv, float2(0), float2(0, 0.25), int2(1, 0))", lambda x, y: texel(x // 2 + 1, y // 2, 0, 1)
        ),
        Probe(
            "t.SampleLevel(smooth, uv + float2(1.0 / 32, 0), 0)",
            lambda x, y: 0.75 * texel(x, y)[0] + 0.25 * texel(x + 1, y)[0],
        ),
        Probe("t.Load(int3(i, 0))", texel),
        Probe("t.Load(int3(i / 2, 1))", lambda x, y: texel(x // 2, y // 2, 0, 1)),
        Probe("t.Load(int3(i / 2, 0), int2(3, 1))", lambda x, y: texel(x // 2 + 3, y // 2 + 1)),
        Probe("t[i.yx]", lambda x, y: texel(y, x)),
        Probe("t.mips[2][i / 4]", lambda x, y: texel(x // 4, y // 4, 0, 2)),
        Probe("t.Gather(s, uv + 0.05)", lambda x, y: around(x, y, lambda *at: texel(*at)[0])),
        Probe("t.GatherGreen(s, uv + 0.05)", lambda x, y: around(x, y, lambda *at: texel(*at)[1])),
        Probe("t.GatherBlue(s, uv + 0.05, int2(1, -2))", lambda x, y: around(x + 1, y - 2, lambda *at: texel(*at)[2])),
        Probe(
            "t.GatherAlpha(s, uv + 0.05, i / 4)",
            lambda x, y: around(x + x // 4, y + y // 4, lambda *at: texel(*at)[3]),
            NO_WGSL,
        ),
        Probe(
            f"t.GatherGreen(s, uv + 0.05, {FOUR})", lambda x, y: [texel(x + dx, y + dy)[1] for dx, dy in FOUR_OFFSETS]
        ),
        Probe("float4(t.CalculateLevelOfDetail(smooth, uv * 16))", lambda x, y: 2, NO_WGSL),
        Probe("float4(t.CalculateLevelOfDetailUnclamped(smooth, uv * 16))", lambda x, y: 4, NO_WGSL),
        Probe("uint w, h, n; narrow.GetDimensions(1, w, h, n); float4(w, h, n, 0)", lambda x, y: (4, 2, 3)),
        Probe("float w, h; narrow.GetDimensions(w, h); float4(w, h, 0, 0)", lambda x, y: (8, 4)),
        Probe("narrow.Sample(s, uv * float2(1, 2)).yxyx", lambda x, y: texel(x, y % 4)[1::-1]),
        Probe(
            "float4(single.SampleLevel(s, uv, 0), single[i.yx], 0, 0)", lambda x, y: (texel(x, y)[0], texel(y, x)[0])
        ),
        Probe("float4(signs.Load(int3(i, 0)))", lambda x, y: (-x, y, -7, 1)),
        Probe("float4(counts[i], 0, 0)", lambda x, y: (x + 60000, y)),
        Probe(
            "float4 sum = 0; [ForceUnroll] for (int k = 0; k < 3; k++) sum += t.Sample(s, uv, int2(k, -k)); sum",
            lambda x, y: sum(texel(x + k, y - k)[0] for k in range(3)),
        ),
        Probe("pick(t, s, uv)", lambda x, y: texel(y, x)),
    ]
    resources = [
        NEAREST,
        bound("sampler", 1, sampler=Sampler("linear")),
        colours(2, "2d", (8, 8, 1)),
        colours(3, "2d", (8, 4, 1)),
        colours(4, "2d", (8, 8, 1)),
        bound("texture", 5, texture=Texture("rgba32sint", size=(8, 8, 1)).filled(lambda x, y, *_: (-x, y, -7, 1))),
        bound("texture", 6, texture=Texture("rg32uint", size=(8, 8, 1)).filled(lambda x, y, *_: (x + 60000, y))),
    ]
    source = declared(
        "SamplerState s",
        "SamplerState smooth",
        "Texture2D t",
        "Texture2D<float2> narrow",
        "Texture2D<float> single",
        "Texture2D<int4> signs",
        "Texture2D<uint2> counts",
    )
    source += (
        "T pick<T : ITexelElement>(Texture2D<T> from, SamplerState by, float2 at) { return from.Sample(by, at.yx); }"
    )
    return probing("2D textures", source, probes, Scene(resources=resources), tolerance=0.03)


def face_texel(x, y, face, level=0):
    """Where the direction of `toward` meets a cube, by the table of faces in Vulkan's specification."""
    major = [0.9 * ((x + 0.5) / 4 - 1), 0.9 * ((y + 0.5) / 4 - 1)]
    major.insert(face % 6 // 2, -1 if face % 2 else 1)
    rx, ry, rz = major
    sc, tc = [(-rz, -ry), (rz, -ry), (rx, rz), (rx, -rz), (rx, -ry), (-rx, -ry)][face % 6]
    return *(math.floor((each + 1) / 2 * (8 >> level)) for each in (sc, tc)), face, level


TOWARD = """float3 toward(float2 uv, int face) {
    float2 q = 0.9 * (uv * 2 - 1);
    float sign = face % 2 == 1 ? -1 : 1;
    return face < 2 ? float3(sign, q) : face < 4 ? float3(q.x, sign, q.y) : float3(q, sign);
}"""


def shapes():
    probes = [
        Probe("layers.Sample(s, float3(uv, i.x % 3))", lambda x, y: texel(x, y, x % 3)),
        Probe("layers.Sample(s, float3(uv, 0.6))", lambda x, y: texel(x, y, 1)),
        Probe("layers.Sample(s, float3(uv, i.x * 2 - 5))", lambda x, y: texel(x, y, min(max(2 * x - 5, 0), 2))),
        Probe("layers.SampleLevel(s, float3(uv, 2), 1, int2(1, 2))", lambda x, y: texel(x // 2 + 1, y // 2 + 2, 2, 1)),
        Probe(
            "layers.SampleGrad(s, float3(uv, 1), float2(0.25, 0), float2(0))", lambda x, y: texel(x // 2, y // 2, 1, 1)
        ),
        Probe("layers.Load(int4(i / 2, 2, 1))", lambda x, y: texel(x // 2, y // 2, 2, 1)),
        Probe("layers.Load(int4(i / 2, 1, 0), int2(1, 3))", lambda x, y: texel(x // 2 + 1, y // 2 + 3, 1)),
        Probe("layers.GatherBlue(s, float3(uv + 0.05, 2))", lambda x, y: around(x, y, lambda *at: texel(*at, 2)[2])),
        Probe("uint4 n; layers.GetDimensions(2, n.x, n.y, n.z, n.w); float4(n)", lambda x, y: (2, 2, 3, 3)),
        Probe("volume.Sample(s, float3(uv, 0.6))", lambda x, y: texel(x, y, 2)),
        Probe("volume.SampleLevel(s, float3(uv, 0.1), 1, int3(1, 0, 1))", lambda x, y: texel(x // 2 + 1, y // 2, 1, 1)),
        Probe(
            "volume.SampleGrad(s, float3(uv, 0.9), float3(0, 0, 0.5), float3(0))",
            lambda x, y: texel(x // 2, y // 2, 1, 1),
        ),
        Probe("volume[uint3(i, i.x / 2)]", lambda x, y: texel(x, y, x // 2)),
        Probe("volume.Load(int4(i / 4, 0, 1), int3(2, 1, 1))", lambda x, y: texel(x // 4 + 2, y // 4 + 1, 1, 1)),
        Probe("uint4 n; volume.GetDimensions(1, n.x, n.y, n.z, n.w); float4(n)", lambda x, y: (4, 4, 2, 3)),
        Probe("cube.SampleLevel(s, toward(uv, i.x % 6), 0)", lambda x, y: texel(*face_texel(x, y, x % 6))),
        Probe("cube.Sample(s, toward(uv, 3))", lambda x, y: texel(*face_texel(x, y, 3))),
        Probe(
            "cubes.SampleLevel(s, float4(toward(uv, i.y % 6), 1), 1)",
            lambda x, y: texel(*face_texel(x, y, 6 + y % 6, 1)),
        ),
        Probe("cubes.SampleBias(s, float4(toward(uv, 4), 1), 1)", lambda x, y: texel(*face_texel(x, y, 10, 1))),
        Probe("cubes.GatherGreen(s, float4(0, 0, 1, 1))", lambda x, y: around(3, 3, lambda *at: texel(*at, 10)[1])),
        Probe("uint3 n; cube.GetDimensions(1, n.x, n.y, n.z); float4(n, 0)", lambda x, y: (4, 4, 3)),
        Probe("uint3 n; cubes.GetDimensions(n.x, n.y, n.z); float4(n, 0)", lambda x, y: (8, 8, 2)),
        Probe("strip.Sample(s, uv.x)", lambda x, y: texel(x, 0)),
        Probe("strip.Load(int2(i.y, 0))", lambda x, y: texel(y, 0)),
        Probe("strip.Load(int2(i.y / 2, 0), 3)", lambda x, y: texel(y // 2 + 3, 0)),
        Probe("uint n; strip.GetDimensions(n); float4(n)", lambda x, y: 8),
    ]
    resources = [
        NEAREST,
        colours(1, "2d-array", (8, 8, 3)),
        colours(2, "3d", (8, 8, 4)),
        colours(3, "cube", (8, 8, 6)),
        colours(4, "cube-array", (8, 8, 12)),
        colours(5, "1d", (8, 1, 1), levels=1),
    ]
    source = declared(
        "SamplerState s",
        "Texture2DArray layers",
        "Texture3D volume",
        "TextureCube cube",
        "TextureCubeArray cubes",
        "Texture1D strip",
    )
    return probing("texture shapes", source + TOWARD, probes, Scene(resources=resources))


def vulkan_shapes():
    probes = [
        Probe("both.Sample(uv)", texel),
        Probe("both.SampleLevel(uv, 1, int2(1, 0))", lambda x, y: texel(x // 2 + 1, y // 2, 0, 1)),
        Probe("both.GatherBlue(uv + 0.05)", lambda x, y: around(x, y, lambda *at: texel(*at)[2])),
        Probe("both.Load(int3(i / 2, 1))", lambda x, y: texel(x // 2, y // 2, 0, 1)),
        Probe("uint3 n; both.GetDimensions(1, n.x, n.y, n.z); float4(n, 0)", lambda x, y: (4, 4, 3)),
        Probe("strips.SampleLevel(s, float2(uv.x, i.y % 2), 1, 1)", lambda x, y: texel(x // 2 + 1, 0, y % 2, 1)),
        Probe("strips.Load(int3(i.x / 4, 1, 2))", lambda x, y: texel(x // 4, 0, 1, 2)),
        Probe("uint3 n; strips.GetDimensions(1, n.x, n.y, n.z); float4(n, 0)", lambda x, y: (4, 2, 3)),
        Probe(
            "uint n; texels.GetDimensions(n); float4(texels[i.x].y, texels.Load(i.y).x, n, 0)", lambda x, y: (-x, y, 8)
        ),
        Probe("many[NonUniformResourceIndex(i.x % 3)].SampleLevel(s, uv, 0)", lambda x, y: texel(x, y, x % 3)),
        Probe("many[1].Sample(s, uv)", lambda x, y: texel(x, y, 1)),
        Probe("float4(shadow.SampleCmp(uv, 0.45))", passes),
        Probe("float4(shadow.SampleCmpLevelZero(uv, 0.45, int2(1, 1)))", lambda x, y: passes(x + 1, y + 1)),
        Probe("float4(halves.Sample(s, uv))", texel),
    ]
    many = [{"texture": Texture(size=(8, 8, 1)).filled(lambda x, y, *_, z=z: texel(x, y, z))} for z in range(3)]
    resources = [
        NEAREST,
        colours(1, "2d", (8, 8, 1), kind="combined", sampler=Sampler()),
        colours(2, "1d-array", (8, 1, 2)),
        bound("texels", 3, format="rg32float", block=Block(encode("rg32float", [(n, -n) for n in range(8)]))),
        Resource("texture", 4, many, count=3),
        depths(5, "2d", 1, kind="combined", sampler=Sampler(compare="less")),
        colours(6, "2d", (8, 8, 1)),
    ]
    source = declared(
        "SamplerState s",
        "Sampler2D both",
        "Texture1DArray strips",
        "Buffer<float2> texels",
        "Texture2D many[]",
        "Sampler2DShadow shadow",
        "Texture2D<half4> halves",
    )
    return probing("textures that only Vulkan has", source, probes, Scene(resources=resources), targets=VULKAN)


def comparisons():
    probes = [
        Probe("float4(t.SampleCmp(s, uv, 0.45))", passes),
        Probe("float4(t.SampleCmp(s, uv * 2, 0.45, int2(1, 0)))", lambda x, y: passes(x + 1, y, 0, 1)),
        Probe("float4(t.SampleCmpLevelZero(s, uv * 3, 0.45))", lambda x, y: passes(3 * x + 1, 3 * y + 1)),
        Probe("float4(t.SampleCmpLevelZero(s, uv, 0.45, int2(-1, 2)))", lambda x, y: passes(x - 1, y + 2)),
        Probe("float4(t.SampleCmpLevel(s, uv, 0.45, 1))", lambda x, y: passes(x // 2, y // 2, 0, 1), NO_WGSL),
        Probe("float4(t.SampleCmpBias(s, uv, 0.45, 2))", lambda x, y: passes(x // 4, y // 4, 0, 2), NO_WGSL),
        Probe(
            "float4(t.SampleCmpGrad(s, uv, 0.45, float2(0.25, 0), float2(0)))",
            lambda x, y: passes(x // 2, y // 2, 0, 1),
            NO_WGSL,
        ),
        Probe("t.GatherCmp(s, uv + 0.05, 0.45)", lambda x, y: around(x, y, passes)),
        Probe("t.GatherCmp(s, uv + 0.05, 0.45, int2(2, 1))", lambda x, y: around(x + 2, y + 1, passes)),
        Probe(
            f"t.GatherCmp(s, uv + 0.05, 0.45, {FOUR})", lambda x, y: [passes(x + dx, y + dy) for dx, dy in FOUR_OFFSETS]
        ),
        Probe("float4(t.Load(int3(i / 2, 1)))", lambda x, y: depth(x // 2, y // 2, 0, 1)),
        Probe("float4(layers.SampleCmp(s, float3(uv, i.y % 3), 0.45))", lambda x, y: passes(x, y, y % 3)),
        Probe("float4(layers.SampleCmp(s, float3(uv, 2), 0.45, int2(1, 2)))", lambda x, y: passes(x + 1, y + 2, 2)),
        Probe(
            "float4(layers.SampleCmpLevelZero(s, float3(uv, 1), 0.45, int2(0, 1)))", lambda x, y: passes(x, y + 1, 1)
        ),
        Probe(
            "float4(layers.SampleCmpBias(s, float3(uv, 1), 0.45, 1))",
            lambda x, y: passes(x // 2, y // 2, 1, 1),
            NO_WGSL,
        ),
        Probe("layers.GatherCmp(s, float3(uv + 0.05, 2), 0.45)", lambda x, y: around(x, y, lambda *at: passes(*at, 2))),
        Probe("float4(cube.SampleCmp(s, toward(uv, 1), 0.45))", lambda x, y: passes(*face_texel(x, y, 1))),
        Probe(
            "float4(cube.SampleCmpLevelZero(s, toward(uv, i.x % 6), 0.45))",
            lambda x, y: passes(*face_texel(x, y, x % 6)),
        ),
        Probe("float4(cubes.SampleCmp(s, float4(toward(uv, 2), 1), 0.45))", lambda x, y: passes(*face_texel(x, y, 8))),
        Probe(
            "float4(cubes.SampleCmpLevelZero(s, float4(toward(uv, 5), 1), 0.45))",
            lambda x, y: passes(*face_texel(x, y, 11)),
        ),
    ]
    resources = [
        COMPARER,
        depths(1, "2d", 1),
        depths(2, "2d-array", 3),
        depths(3, "cube", 6),
        depths(4, "cube-array", 12),
    ]
    source = declared(
        "SamplerComparisonState s",
        "Texture2D<float> t",
        "Texture2DArray<float> layers",
        "TextureCube<float> cube",
        "TextureCubeArray<float> cubes",
    )
    return probing("comparisons", source + TOWARD, probes, Scene(resources=resources))


def samples():
    painted = Scene([Module("vertex", "cover"), Module("fragment", "paint")], samples=4, targets=["rgba16float"])
    texture = Texture(drawn_by=painted)
    source = """float4 paint(float4 at: SV_Position, uint n: SV_SampleIndex) : SV_Target {
        return float4(floor(at.xy), n, 1);
    }"""
    probes = [
        Probe("t.Load(i, i.x % 4)", lambda x, y: (x, y, x % 4)),
        Probe("t.Load(i / 2, 2, int2(1, 3))", lambda x, y: (x // 2 + 1, y // 2 + 3, 2)),
        Probe("t.sample[3][i.yx]", lambda x, y: (y, x, 3)),
        Probe("t[i]", lambda x, y: (x, y, 0)),
        Probe("uint3 n; t.GetDimensions(n.x, n.y, n.z); float4(n, 0)", lambda x, y: (8, 8, 4)),
    ]
    scene = Scene(resources=[bound("texture", 0, texture=texture)])
    yield from probing("multisampled textures", source + declared("Texture2DMS<float4> t"), probes, scene)
    yield Case(
        "input attachments",
        """[[vk::input_attachment_index(1)]] [[vk::binding(0)]] SubpassInput<float2> second;
        [[vk::input_attachment_index(0)]] [[vk::binding(1)]] SubpassInput<int4> first;
        float4 fragmentMain() : SV_Target { return float4(second.SubpassLoad(), first.SubpassLoad().yx); }""",
        [lambda x, y: (*texel(x, y)[:2], y, -x)],
        Scene(
            resources=[
                colours(0, "2d", (8, 8, 1), 1, "attachment", index=1),
                bound(
                    "attachment",
                    1,
                    index=0,
                    texture=Texture("rgba32sint", size=(8, 8, 1)).filled(lambda x, y, *_: (-x, y, 0, 0)),
                ),
            ]
        ),
        targets=VULKAN,
    )


def writes():
    def image(binding, format, shape="2d", layers=1):
        return bound(
            "image", binding, texture=Texture(format, shape, (8, 8, layers)).filled(lambda x, y, z, _: (x + z, y, 5, 6))
        )

    yield Case(
        "writable textures",
        declared(
            '[format("r32f")] RWTexture2D<float> plane',
            '[format("rgba32f")] WTexture2D<float4> only',
            "RWTexture2DArray<int> layers",
            "RWTexture3D<uint> volume",
        )
        + """float4 fragmentMain(float4 at: SV_Position) : SV_Target {
            uint2 i = uint2(at.xy);
            plane[i] += 0.5;
            only.Store(i.yx, at.xyxy);
            layers[uint3(i, 1)] = -layers[uint3(i, 0)] - 1;
            volume[uint3(i, 0)] *= 3;
            uint3 n;
            layers.GetDimensions(n.x, n.y, n.z);
            return float4(n, volume.Load(int3(i, 1)));
        }""",
        [
            lambda x, y: (8, 8, 2, x + 1),
            lambda x, y: x + 0.5,
            lambda x, y: (y + 0.5, x + 0.5) * 2,
            lambda x, y: x if y < 8 else -x - 1,
            lambda x, y: 3 * x if y < 8 else x + 1,
        ],
        Scene(
            resources=[
                image(0, "r32float"),
                image(1, "rgba32float"),
                image(2, "r32sint", "2d-array", 2),
                image(3, "r32uint", "3d", 2),
            ]
        ),
    )
    yield Case(
        "a scalar fills a wider texel, as in slangc's SPIR-V",
        declared("RWTexture2D<float> one", "RWTexture2D<float2> two")
        + "void fragmentMain(float4 at: SV_Position) { one[uint2(at.xy)] = at.x; two[uint2(at.xy)] = at.xy; }",
        [lambda x, y: (x + 0.5,) * 4, lambda x, y: (x + 0.5, y + 0.5, 0, 0)],
        Scene(targets=[], resources=[image(0, "rgba32float"), image(1, "rgba32float")]),
        targets=["spirv"],
    )
    yield Case(
        "atomics on texels, and parts of texels",
        declared("RWTexture2D<uint> counts", '[format("rgba32f")] RWTexture2D<float4> parts', "RWBuffer<int> row")
        + """void fragmentMain(float4 at: SV_Position) {
            uint2 i = uint2(at.xy);
            InterlockedAdd(counts[uint2(i.x, 0)], i.y);
            parts[i].wy = at.xy;
            InterlockedMin(row[i.y], -int(i.x * i.y));
        }""",
        [lambda x, y: x + 28 * (y == 0), lambda x, y: (x, y + 0.5, 5, x + 0.5), lambda x, y: -7 * x],
        Scene(
            targets=[],
            resources=[
                image(0, "r32uint"),
                image(1, "rgba32float"),
                bound("storage-texels", 2, format="r32sint", block=Block(bytes(32))),
            ],
        ),
        targets=VULKAN,
    )
    yield Case(
        "a vertex shader samples, and a sampler is combined",
        """Sampler2D both;
        struct Out { float4 at : SV_Position; nointerpolation float4 read; }
        Out vertexMain(uint n: SV_VertexID) { return { cover(n), both.SampleLevel(float2(0.3, 0.8), 1) }; }
        float4 fragmentMain(Out v) : SV_Target { return v.read + both.Sample(v.at.xy / 8); }""",
        [lambda x, y: texel(1, 3, 0, 1)[0] + texel(x, y)[0]],
        Scene(resources=[colours(0, "2d", (8, 8, 1)), bound("sampler", 1, sampler=Sampler())]),
        stages="vertex fragment",
        targets=["wgsl"],
    )


def cases():
    for group in (plane, shapes, vulkan_shapes, comparisons, samples, writes):
        yield from group()
