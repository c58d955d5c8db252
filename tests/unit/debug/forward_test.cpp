// Stops, stacks, variables, time and threads, with no derivative.
#include <atomic>

#include "base/cancellation.h"
#include "interp/texture/texture.h"
#include "tests/unit/debug/session.h"

namespace slanglens::debug {
namespace {

using Numbers = std::vector<double>;

TEST(Stepping, StopsAtEachStatementThatRuns) {
    Session s(R"(
void nothing()
{
}
int run() {
    int sum = 0;
    for (int i = 0;
         i < 2;
         i++) {
        if (i == 0)
            continue;
        sum += i;
    }
    nothing();
    switch (sum) {
    case 0: sum = 5;
    case 1: sum = 7; break;
    }
    return sum;
})");
    EXPECT_EQ(s.run().lines(), "5 6 7 9 10 8 7 9 11 8 7 13 3 14 16 16 18");
    EXPECT_EQ(s.result(), Numbers{7});
    EXPECT_TRUE(s->stop(s.at(3)).entersFunction);
    EXPECT_FALSE(s->stop(s.at(14)).entersFunction);
}

TEST(Stepping, EachDeclaratorIsAStatement) {
    Session s("int run() { int a = 1, b = a + 1; return b; }");
    EXPECT_EQ(s.textOf(s.run()->stop(1).range).substr(0, 9), "b = a + 1");
    EXPECT_EQ(s.locals(1), "a=1");
}

TEST(Stepping, AnErrorInACallOperatorIsReportedAsSuch) {
    try {
        const Session s(
            "struct F { float k; float operator()() { return nope; } }\nfloat run() { F f = { 1 }; return f(); }");
        ADD_FAILURE();
    } catch (const std::runtime_error& error) {
        EXPECT_STREQ(error.what(), "'nope' is not declared\n");
    }
}

TEST(Variables, KeepsUnusedLocalsAliasesAndScopes) {
    Session s(R"(
float run() {
    float a = 2;
    float unused = a * 3;
    let alias = a;
    const int n = 4;
    {
        float a = 9;
        a += 1;
    }
    float later;
    return alias;
})");
    EXPECT_EQ(s.run().locals(s.at(2)), "");
    EXPECT_EQ(s.locals(s.at(8)), "unused=6.0; alias=2.0; n=4; a=9.0");
    EXPECT_EQ(s.locals(s.at(11)), "a=2.0; unused=6.0; alias=2.0; n=4; later=0.0");
    EXPECT_FALSE(Recording::canSet(s.find(s.at(11), "n")));
}

TEST(Variables, HaveTheirSourceTypes) {
    Session s(R"(
enum Mode { Off, Slow = 5 }
[Flags] enum Side { Left, Right }
interface IShape { float area(); }
struct Disc : IShape { float r; float area() { return r; } }
struct Box : IShape { Mode mode; float area() { return 1; } }
struct Bits { int low : 3; uint high : 5; }
uniform int which;
float run() {
    Mode mode = Mode.Slow;
    Mode odd[2] = { Mode(3), Mode.Off };
    Side sides = Side.Left | Side.Right;
    IShape known = Disc(2);
    IShape chosen = Disc(3);
    if (which == 0) chosen = Box(Mode.Slow);
    float2x2 m = float2x2(1, 2, 3, 4);
    Optional<Mode> some = Mode.Off;
    Optional<float> nothing = none;
    Bits bits; bits.low = -2; bits.high = 17;
    let pair = makeTuple(half(0.5), Mode.Slow);
    return known.area() + chosen.area();
})");
    const Position end = s.run().at(20);
    EXPECT_EQ(s.show(s->locals(end, 0, 0), true),
              "Mode mode=Mode.Slow; Mode[2] odd=[Mode(3), Mode.Off]; Side sides=Side.Left | Side.Right; "
              "Disc known={r = 2.0}; Box chosen={mode = Mode.Slow}; float2x2 m=((1.0, 2.0), (3.0, 4.0)); "
              "Optional<Mode> some=Mode.Off; Optional<float> nothing=none; Bits bits={low = -2, high = 17}; "
              "Tuple<half, Mode> pair={_0 = 0.5, _1 = Mode.Slow}");
    s.set(s->parts(s.find(end, "bits"))[0], 1);
    EXPECT_EQ(s.show(s.find(end, "bits")), "{low = 1, high = 17}");
    s.set(s->parts(s.find(end, "known"))[0], 10);
    EXPECT_EQ(s.result(), Numbers{11});
}

TEST(Stack, GoesThroughGenericsInterfacesAccessorsLambdasAndModules) {
    Session s({{"/lib.slang", "public float apply<F : IFunc<float, float>>(F f) {\n return f(2.0); }"},
               {"/test.slang", R"(import lib;
interface IThing { float get(); }
struct Thing : IThing {
    float k;
    property float scaled { get { let c = k; return apply((float x) => x * c); } }
    float get() { return scaled; }
}
float twice<T : IThing, let N : int>(T t) { return N * t.get(); }
#define CALL(v) twice<Thing, 2>(Thing(v))
float run() { return CALL(3); })"}},
              "run");
    const Position inner = s.run().at(5, 2);
    EXPECT_EQ(s.stack(inner),
              "lambda:5 < apply<lambda>:2 < Thing.scaled.get:5 < Thing.get:6 < twice<Thing, 2>:8 < run:10");
    EXPECT_EQ(s.locals(inner), "c=3.0; x=2.0");
    EXPECT_EQ(s.locals(inner, 2), "this={k = 3.0}; c=3.0");
    EXPECT_EQ(s.textOf(s->stack(inner)[4].call), "t.get()");
}

TEST(Variables, ShowsGlobalsAndBuffersAsTheyWereThen) {
    Session s(R"(
struct Settings { float3 tint; }
ConstantBuffer<Settings> settings;
RWStructuredBuffer<float> given;
RWStructuredBuffer<int> grown;
static int count = 1;
static const float scale = 2;
void run() {
    for (int i = 0; i < 3; i++) {
        given[i + 1000] *= scale;
        grown[i] = count++;
        printf("%d ", i);
    }
})");
    s.give("settings.tint", {1, 2, 3});
    s.give("given", Numbers(100'000, 4));
    s.run();
    const Position second = s.at(10, 1);
    EXPECT_EQ(s.show(s.find(second, "settings")), "{tint = (1.0, 2.0, 3.0)}");
    EXPECT_EQ(s.find(second, "given").partCount, 100'000);
    EXPECT_EQ(s.show(s->parts(s.find(second, "given"), 1000, 3)), "[1000]=8.0; [1001]=8.0; [1002]=4.0");
    EXPECT_EQ(s.show(s.find(second, "grown")), "[1]");
    EXPECT_EQ(s.show(s.find(s.at(13), "grown")), "[1, 2, 3]");
    EXPECT_EQ(s.show(s.find(0, "grown")), "[]");
    EXPECT_EQ(s.show(s.find(second, "count")), "2");
    EXPECT_EQ(s.show(s.find(second, "scale")), "2.0");
    EXPECT_EQ(s->bindingsAt(second).buffers.at("grown").bytes.size(), 4);
    EXPECT_EQ(s->printedBefore(s.at(11, 1)), "0 ");
    EXPECT_EQ(s->printedBefore(s.at(11, 1) + 1), "0 1 ");
}

constexpr const char* longLoop = R"(
RWStructuredBuffer<uint> cells;
uint run() {
    uint sum = 0;
    for (uint i = 0; i < 40000; i++) {
        sum += i;
        cells[i % 1000] += 1;
    }
    return sum;
})";

TEST(Time, GoesAnywhereInAnyOrder) {
    Session s(longLoop);
    s.give("cells", Numbers(1000, 0));
    s.start();
    for (const uint32_t trip : {10U, 30'000U, 5U, 29'999U, 39'999U, 20'500U, 0U}) {
        const Position at = 3 + 4 * trip;
        ASSERT_TRUE(s->extend(at + 1));
        EXPECT_EQ(s.locals(at), fmt::format("sum={}; i={}", uint64_t{trip} * (trip - 1) / 2, trip));
        EXPECT_EQ(s.show(s->parts(s.find(at, "cells"), 0, 1)), fmt::format("[0]={}", (trip + 999) / 1000));
    }
    EXPECT_TRUE(s->events().empty());
}

// Its rows take 4 MB, so its snapshots are thinned out several times.
TEST(Time, GoesBackAfterSnapshotsHaveGone) {
    Session s(R"(
RWStructuredBuffer<uint> cells;
[shader("compute")] [numthreads(256, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint wide[4000];
    for (uint i = 0; i < 16000; i++) {
        wide[i % 4000] = i + lane;
        if (lane == 7) cells[i] = i + 1;
    }
})",
              "");
    s.run(GridStart{.thread = {7, 0, 0}});
    for (const uint32_t trip : {15'999U, 3U, 9'001U, 4'500U}) {
        const Position at = 3 + 5 * trip;
        EXPECT_EQ(s->text(s->parts(s.find(at, "wide"), trip % 4000, 1).at(0)), std::to_string(trip + 7));
        EXPECT_EQ(s.find(at, "cells").partCount, trip);
        EXPECT_EQ(s->text(s->parts(s.find(at, "cells"), trip - 1, 1).at(0)), std::to_string(trip));
    }
}

TEST(Time, FindsWrites) {
    Session s(R"(
void put(inout float3 v, float x) {
    v.y = x;
}
float run() {
    float3 v = 1;
    float a[3] = {};
    put(v, 1);
    for (int i = 0; i < 3; i++)
        a[i] = v.x;
    v.z = 5;
    return v.y;
})");
    const Position end = s.run().at(11);
    const auto originOf = [&](const Value& value) { return s->origin(value).value().statement; };
    const std::vector<Value> v = s->parts(s.find(end, "v"));
    EXPECT_EQ(originOf(v[0]), s.at(5));
    EXPECT_EQ(originOf(v[1]), s.at(2));
    EXPECT_EQ(originOf(s.find(end, "v")), s.at(10));
    EXPECT_EQ(originOf(s->parts(s.find(end, "a"))[1]), s.at(9, 1));
    EXPECT_EQ(originOf(s.find(s.at(2), "x")), s.at(7));
    EXPECT_EQ(s->nextWrite(v[2], s.at(6), end).value().after, end);
    EXPECT_FALSE(s->nextWrite(v[0], s.at(6), end));
    EXPECT_EQ(s->lastWrite(s.find(end, "v"), s.at(10)).value().statement, s.at(2));
}

TEST(Time, SetsAValueAndRunsOn) {
    Session s(R"(
uniform float gain;
float run() {
    float x = 1;
    int trips = 2;
    for (int i = 0; i < trips; i++)
        x *= 2;
    return x + gain;
})");
    EXPECT_EQ(s.run().result(), Numbers{4});
    s.set(s.find(s.at(6), "trips"), 3);
    EXPECT_EQ(s.result(), Numbers{8});
    s.set(s.find(s.at(7), "gain"), 0.5);
    EXPECT_EQ(s.result(), Numbers{8.5});
    EXPECT_EQ(s.locals(s.at(5)), "x=1.0; trips=2");
    EXPECT_EQ(s.show(s.find(s.at(6), "gain")), "0.0");
    // It forgets the later changes.
    s.set(s.find(s.at(4), "x"), 3);
    EXPECT_EQ(s.result(), Numbers{12});
}

TEST(Time, AnEndlessLoopCanBeCancelledAndEndsAtItsBudget) {
    Session s("int run() { int n = 0; while (n >= 0) { n = 1; } return n; }");
    s.limits.stops = 5000;
    s.start();
    {
        const std::atomic<bool> flag = true;
        const CancellationScope scope(flag);
        EXPECT_THROW(s->extend(UINT32_MAX), Cancelled);
    }
    EXPECT_FALSE(s->extend(UINT32_MAX));
    EXPECT_NE(s->failure().value().message.find("statements"), std::string::npos);
    EXPECT_EQ(s->events().back().kind, Event::Kind::Failure);
    EXPECT_EQ(s.locals(s->size() - 1), "n=1");
    EXPECT_EQ(s.locals(1), "n=0");
}

TEST(Threads, AGroupRunsInLockstepAfterTheEarlierOnes) {
    Session s(R"(
groupshared uint tile[4];
RWStructuredBuffer<uint> total;
[shader("compute")] [numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    tile[lane] = id.x;
    GroupMemoryBarrierWithGroupSync();
    if (lane % 2 == 1)
        InterlockedAdd(total[0], tile[lane - 1]);
})",
              "");
    s.give("total", {0});
    s.run(GridStart{{3, 1, 1}, {5, 0, 0}});
    EXPECT_EQ(s->threads().size(), 4);
    EXPECT_EQ(s->threads()[s.thread].name, "thread (5, 0, 0)");
    const Position at = s.at(8);
    EXPECT_FALSE(s->isActive(at, 2));
    EXPECT_EQ(s.show(s->locals(at, 3, 0)), "id=(7, 0, 0); lane=3");
    EXPECT_EQ(s.show(s->globals(at, 1)), "tile=[4, 5, 6, 7]; total=[2]");
    EXPECT_EQ(s->origin(s->parts(s.find(at, "tile"))[2]).value().thread, 2);
    Diagnostics diagnostics;
    EXPECT_EQ(s->finish(diagnostics).buffers.at("total").bytes[0], 2 + 10 + 18);
    EXPECT_EQ(s.show(s->globals(at, 1)), "tile=[4, 5, 6, 7]; total=[2]");
    EXPECT_THROW(s.start(GridStart{{3, 1, 1}, {12, 0, 0}}), std::runtime_error);
}

TEST(Threads, APixelRunsWithItsQuad) {
    Session s(R"(
[shader("fragment")]
float4 main(float4 at : SV_Position) : SV_Target {
    float slope = ddx(at.x * at.x);
    return slope;
})",
              "");
    s.run(PixelStart{{7, 8}, {5, 3}});
    EXPECT_EQ(s->threads()[s.thread].name, "pixel (5, 3)");
    EXPECT_EQ(s.locals(s.at(4)), "at=(5.5, 3.5, 0.0, 1.0); slope=10.0");
    EXPECT_TRUE(s->threads().back().isHelper);
}

TEST(Time, RestoresATexture) {
    Session s(R"(
RWTexture2D<float> image;
float run() {
    float before = image[int2(1, 1)];
    image[int2(1, 1)] = before + 1;
    return before;
})");
    s.bindings.textures["image"] = std::make_shared<interp::Texture>(interp::TextureLayout{.extent = {2, 2, 1}});
    s.run();
    EXPECT_EQ(s.locals(s.at(4)), "before=0.0");
    EXPECT_EQ(s.show(s.find(0, "image")), "2 x 2 rgba32f");
}

TEST(Events, EachHasItsStopAndItsThread) {
    Session s(R"(
RWStructuredBuffer<float> data;
[shader("compute")] [numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    float x = lane;
    float big = 1 / (x - 2);
    float spread = big * 2;
    float bad = spread - spread;
    data[lane * 2] = x;
    data[1] = x;
    int n = 0;
    [MaxIters(2)] while (n < 5) n++;
})",
              "");
    s.give("data", Numbers(5, 0));
    s.run();
    std::string found;
    for (const Event& event : s->events()) {
        EXPECT_EQ(s->stop(event.position).kind, Stop::Kind::Event);
        found += fmt::format("{} {} {}\n", static_cast<int>(event.kind), s.lineOf(s->stop(event.position).range),
                             event.thread);
    }
    EXPECT_EQ(found, "0 5 2\n0 7 2\n1 8 3\n2 9 1\n3 11 0\n");
    EXPECT_EQ(s->events()[0].message, "'/' makes an infinity from 1.0, 0.0");
    EXPECT_EQ(s.show(s->locals(s->events()[1].position, 2, 0)), "lane=2; x=2.0; big=inf; spread=inf");
    EXPECT_EQ(s.locals(s->events()[4].position), "lane=0; x=0.0; big=-0.5; spread=-1.0; bad=0.0; n=3");
}

}  // namespace
}  // namespace slanglens::debug
