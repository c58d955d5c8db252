"""Ray queries and ray pipelines. Each pixel's ray starts at its centre, at z = 0, and runs along z."""

from case import VULKAN, Case, Probe, probing
from scene import Instance, Part, Record, Scene, Texture, bound, floats

# An opaque triangle on the left at z = 4, as the second primitive of the second part.
FAR_AWAY = (50, 50, 1, 51, 50, 1, 50, 51, 1)
WALL = Instance(
    [Part(floats(*FAR_AWAY)), Part(floats(*FAR_AWAY, 0, 0, 3, 0, 16, 3, 8, 0, 3))],
    (-1, 0, 0, 4, 0, 1, 0, 0, 0, 0, 1, 1),
    21,
    1,
)
# A triangle that is not opaque, over the lower half at z = 2, which winds the other way in its own space.
GLASS = Instance([Part(floats(0, 4, 2, 32, 4, 2, 0, 36, 2), is_opaque=False)], id=22, mask=2, hit_group=1)
# A box over the last two columns, from z = 6 to 8. Its own space is half as deep.
BOX = Instance([Part(floats(6, 0, 3, 8, 8, 4), is_boxes=True)], (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2, 0), 23, 4, 2)
WORLD = bound("structure", 0, instances=[WALL, GLASS, BOX])
COMMON = """[[vk::binding(0)]] RaytracingAccelerationStructure world;
    RayDesc rayAt(float2 p) { return { float3(p, 0), 0.5, float3(0, 0, 1), 20 }; }
"""


def on_wall(value, otherwise=None):
    return lambda x, y: value(x + 0.5, y + 0.5) if x < 4 else otherwise


def queries():
    def query(mask, result, step="", flags="RAY_FLAG_NONE", generic="RAY_FLAG_NONE"):
        return f"""RayQuery<{generic}> q; q.TraceRayInline(world, {flags}, {mask}, rayAt(p)); float4 seen = -1;
        while (q.Proceed()) {{ {step} }}; {result}"""

    def of_wall(result):
        return query(1, f"if (q.CommittedStatus() != COMMITTED_NOTHING) seen = {result}; seen")

    status = "float4(q.CommittedStatus(), q.CommittedStatus() != COMMITTED_NOTHING ? q.CommittedRayT() : 0, 0, 0)"
    probes = [
        Probe(query(1, status), on_wall(lambda *_: (1, 4), (0, 0))),
        Probe(
            of_wall(
                """float4(q.CommittedInstanceID(), q.CommittedInstanceIndex(), q.CommittedGeometryIndex(),
                    q.CommittedPrimitiveIndex())"""
            ),
            on_wall(lambda *_: (21, 0, 1, 1)),
        ),
        Probe(
            of_wall("float4(q.CommittedTriangleBarycentrics(), q.CommittedObjectRayOrigin().xz)"),
            on_wall(lambda px, py: (py / 16, (4 - px) / 8, 4 - px, -1)),
        ),
        Probe(
            of_wall("q.CommittedObjectToWorld3x4()[0] + 10 * q.CommittedWorldToObject3x4()[2]"),
            on_wall(lambda *_: (-1, 0, 10, -6)),
        ),
        Probe(
            of_wall("float4(mul(float4(1, 2, 3, 1), q.CommittedObjectToWorld4x3()), q.RayTMin())"),
            on_wall(lambda *_: (3, 2, 4, 0.5)),
        ),
        Probe(
            query(3, status, "if (i.x % 2 == 0) q.CommitNonOpaqueTriangleHit();"),
            lambda x, y: (1, 2) if y >= 4 and x % 2 == 0 else (1, 4) if x < 4 else (0, 0),
        ),
        Probe(query(2, status, generic="RAY_FLAG_FORCE_OPAQUE"), lambda x, y: (1, 2) if y >= 4 else (0, 0)),
        Probe(
            query(3, status, flags="RAY_FLAG_CULL_OPAQUE", step="q.CommitNonOpaqueTriangleHit();"),
            lambda x, y: (1, 2) if y >= 4 else (0, 0),
        ),
        Probe(
            query(
                2,
                "seen",
                """seen = float4(q.CandidateType(), q.CandidateTriangleRayT(), q.CandidateInstanceID(),
                    q.CandidateInstanceContributionToHitGroupIndex());""",
            ),
            lambda x, y: (0, 2, 22, 1) if y >= 4 else -1,
        ),
        Probe(
            query(
                4,
                status,
                """if (q.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE && i.x >= 6)
                    q.CommitProceduralPrimitiveHit(6 + uv.y);""",
            ),
            lambda x, y: (2, 6 + (y + 0.5) / 8) if x >= 6 else (0, 0),
        ),
        Probe(
            query(
                4,
                "seen",
                "seen = float4(q.CandidateObjectRayDirection(), q.CandidateProceduralPrimitiveNonOpaque()); q.Abort();",
            ),
            lambda x, y: (0, 0, 0.5, 0) if x >= 6 else None,
        ),
        Probe(
            """RayQuery<RAY_FLAG_FORCE_OPAQUE> q; run(q, p, i.y < 4 ? 1 : 2); if (i.x >= 4) return 0;
            float4(q.CommittedTriangleFrontFace(), q.RayFlags(), q.WorldRayOrigin().xy)""",
            on_wall(lambda px, py: (py < 4, 1, px, py)),
        ),
    ]
    helper = """void run<let flags : uint>(inout RayQuery<flags> q, float2 p, uint mask) {
        q.TraceRayInline(world, 0, mask, rayAt(p));
        q.Proceed();
    }"""
    return probing(
        "ray queries", COMMON + helper, probes, Scene(resources=[WORLD], needs=["VK_KHR_ray_query"]), targets=VULKAN
    )


PIPELINE = (
    COMMON
    + """[[vk::binding(1)]] [format("rgba32f")] RWTexture2D<float4> picture;
    struct Load { float4 shown; uint question; }
    struct Shade { bool isLit; }
    struct Ball { float height; uint number; }
    struct Data { float number; }
    [[vk::shader_record]] ConstantBuffer<Data> record;
    void raygenerationMain() {
        uint3 id = DispatchRaysIndex();
        uint question = id.y / 8;
        Load load = { float4(0), question };
        let ray = rayAt(float2(id.x, id.y % 8) + 0.5);
        TraceRay(world, RAY_FLAG_NONE, question == 5 ? 2 : question == 6 ? 4 : question == 7 ? 7 : 1, 0, 0, 0, ray,
            load);
        picture[id.xy] = load.shown;
    }
    void sky(inout Load load) {
        load.shown += float4(-1, record.number, DispatchRaysDimensions().y, WorldRayOrigin().x);
    }
    void light(inout Shade shade) { shade.isLit = true; }
    void scale(inout Data data) { data.number = data.number * record.number; }
    void wall(inout Load load, BuiltInTriangleIntersectionAttributes hit) {
        if (load.question == 0) load.shown = float4(hit.barycentrics, RayTCurrent(), RayTMin());
        if (load.question == 1) load.shown = float4(InstanceID(), GeometryIndex() + 10 * PrimitiveIndex(), HitKind(),
            record.number);
        if (load.question == 2) load.shown = float4(mul(ObjectToWorld3x4(),
            float4(ObjectRayOrigin(), 1)).xy, WorldToObject4x3()[3].xz);
        if (load.question == 3) {
            Data data = { WorldRayOrigin().y };
            CallShader(1, data);
            CallShader(0, data);
            load.shown = data.number;
        }
        if (load.question == 4) {
            Shade shade = { false };
            RayDesc back = { WorldRayOrigin() + float3(0, 0, 3), 0, -WorldRayDirection(), 3 };
            TraceRay(world, RAY_FLAG_FORCE_OPAQUE | RAY_FLAG_SKIP_CLOSEST_HIT_SHADER, 2, 0, 0, 1, back, shade);
            load.shown = float4(shade.isLit, load.question, 0, 0);
        }
        if (load.question == 7) load.shown.x = RayTCurrent();
    }
    void sieve(uint column) { if (column % 2 == 1) IgnoreHit(); }
    void glass(inout Load load, BuiltInTriangleIntersectionAttributes hit) {
        if (load.question == 5) load.shown.y += 100;
        sieve(DispatchRaysIndex().x);
        if (load.question == 5) { load.shown.z = 9; AcceptHitAndEndSearch(); load.shown.z = 10; }
    }
    void pane(inout Load load, BuiltInTriangleIntersectionAttributes hit) { load.shown.x = RayTCurrent(); }
    void ball() {
        if (ObjectRayOrigin().x < 6) return;
        Ball beyond = { 0, 1 }, near = { ObjectRayOrigin().y, 2 };
        if (!ReportHit(30, 7, beyond)) ReportHit(7, 8, near);
    }
    void onBall(inout Load load, Ball hit) { load.shown = float4(RayTCurrent(), HitKind(), hit.height, hit.number); }
"""
)


def traced(x, row):
    question, y = divmod(row, 8)
    px, py = x + 0.5, y + 0.5
    sky = (-1, 3, 64, px)
    is_glass = y >= 4 and x % 2 == 0
    if question == 5:
        return (2, 100, 9) if is_glass else (-1, 103) if y >= 4 else sky
    if question == 6:
        return (7, 8, py, 2) if x >= 6 else sky
    if question == 7:
        return 2 if is_glass else 4 if x < 4 else 7 if x >= 6 else -1
    return (
        [(py / 16, (4 - px) / 8, 4, 0.5), (21, 11, 254, 5), (px, py, 4, -1), py * 20, (y < 4, 4)][question]
        if x < 4
        else sky
    )


def cases():
    yield from queries()
    tables = [
        [Record([0])],
        [Record([1], floats(3)), Record([2])],
        [Record([4], floats(5)), Record([5, 6]), Record([7, 8])],
        [Record([3], floats(2)), Record([3], floats(10))],
    ]
    picture = bound("image", 1, texture=Texture(size=(8, 64, 1)).filled(lambda *_: (0, 0, 0, 0)))
    yield Case(
        "a ray pipeline",
        PIPELINE,
        [traced],
        Scene(
            size=(8, 64, 1),
            targets=[],
            resources=[WORLD, picture],
            tables=tables,
            needs=["VK_KHR_ray_tracing_pipeline"],
        ),
        "raygeneration miss:sky miss:light callable:scale closesthit:wall anyhit:glass closesthit:pane "
        "intersection:ball closesthit:onBall",
        VULKAN,
        describe=lambda x, y: f"question {y // 8}",
    )
