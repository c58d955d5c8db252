// Times are the processor's, so that other work on the machine counts little.
#include <sys/resource.h>

#include <ctime>

#include "tests/debugging/subject.h"

namespace slanglens::debugging {

using namespace debug;

namespace {

constexpr const char* program = R"(
RWStructuredBuffer<float> data;
[Differentiable] float3 pull(float3 p, float k) { let d = length(p) + 0.1; return -k * p / d; }
[Differentiable] float cost(float3 p, float k) {
    float3 v = 0;
    [MaxIters(TRIPS)] for (int i = 0; i < TRIPS; i++) {
        v += 0.01 * pull(p, k);
        p += 0.01 * v;
    }
    return dot(p, p);
}
[shader("compute")] [numthreads(THREADS, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    var p = diffPair(float3(1, id.x, 2));
    var k = diffPair(0.5);
    if (MODE == 0) data[id.x] = cost(p.p, k.p);
    if (MODE == 1) bwd_diff(cost)(p, k, 1.0);
    for (uint i = 0; MODE == 2 && i < 2 * TRIPS; i++) data[(i * 997 + id.x) % 4000000] += 1;
})";

struct Case {
    const char* title;
    int mode;
    int threads;
    int trips;
};

template <typename Work>
double millisecondsOf(Work work) {
    const std::clock_t start = std::clock();
    work();
    return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

int64_t peakMegabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

void show(Recording& recording, Position position) {
    recording.extend(position + 1);
    for (size_t frame = 0; frame < recording.stack(position).size(); ++frame) {
        for (const Value& local : recording.locals(position, 0, frame)) {
            recording.text(local);
            if (const std::optional<Value> gradient = recording.derivativeOf(local)) recording.text(*gradient);
        }
    }
    for (const Value& global : recording.globals(position, 0)) recording.text(global);
}

void measure(const Case& each) {
    constexpr Position far = 1'000'000;
    Subject subject;
    subject.selection.path = "/speed.slang";
    subject.host.files["/speed.slang"] = fmt::format("#define MODE {}\n#define THREADS {}\n#define TRIPS {}{}",
                                                     each.mode, each.threads, each.trips, program);
    subject.bindings.buffers["data"].bytes.resize(each.mode == 2 ? 16'000'000 : 4096);
    std::unique_ptr<Recording> recording;
    const double first = millisecondsOf([&] {
        recording = subject.record(subject.groups);
        show(*recording, 0);
    });
    const double getting = millisecondsOf([&] { recording->extend(far); });
    if (const std::optional<Diagnostic>& failure = recording->failure())
        return fmt::print("{}: ends after {} stops, as {}; peak so far {} MB\n", each.title, recording->size(),
                          failure->message, peakMegabytes());
    double forwards = 0;
    double backwards = 0;
    for (Position at = far; at < far + 200; ++at)
        forwards = std::max(forwards, millisecondsOf([&] { show(*recording, at); }));
    // In strides, so that some are the furthest from a snapshot.
    for (Position at = far; at > far - 40'000; at -= 199)
        backwards = std::max(backwards, millisecondsOf([&] { show(*recording, at); }));
    fmt::print(
        "{}: first stop {:.1f} ms, to stop {} {:.0f} ms, slowest step {:.2f} ms, back {:.2f} ms, peak so far {} MB\n",
        each.title, first, far, getting, forwards, backwards, peakMegabytes());
}

}  // namespace

void measureStart(const std::string& path) {
    Subject subject;
    subject.selection.path = path;
    fmt::print("{}: first stop {:.1f} ms\n", path, millisecondsOf([&] { show(*subject.record(subject.groups), 0); }));
}

void measureSpeed() {
    for (const Case& each :
         {Case{"1 thread", 0, 1, 200'000}, Case{"1 thread, backward sweep", 1, 1, 100'000},
          Case{"256 threads", 0, 256, 200'000}, Case{"8 threads, backward sweep", 1, 8, 100'000},
          Case{"1 thread, scattering over 16 MB", 2, 1, 200'000}, Case{"64 threads, backward sweep", 1, 64, 100'000}})
        measure(each);
}

}  // namespace slanglens::debugging
