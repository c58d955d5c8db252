// Runs a recording again from its start, and gathers one thread's calls and assignments.
#include "debug/run.h"

namespace slanglens::debug {

using interp::Probe;
using ir::SourcePoint;

namespace {

constexpr size_t noCall = SIZE_MAX;
/// The scalars of all copies together.
constexpr size_t mostCells = 8'000'000;

bool canBeSkipped(SourcePoint::Kind kind) {
    return kind == SourcePoint::Kind::Statement || kind == SourcePoint::Kind::Arm || kind == SourcePoint::Kind::Loop;
}

class Gatherer {
public:
    Gatherer(const Run& run, Thread thread, size_t most)
        : run_(run),
          thread_(thread),
          most_(most),
          open_(run.probes.activations.size()),
          parts_(run.source.functions.size()),
          partNumbers_(run.source.points.size()) {
        // Code that is lowered several times, as a `defer` is, has one part for all.
        std::map<std::tuple<uint32_t, SegmentId, uint32_t, uint32_t>, uint32_t> known;
        for (size_t entry = 0; entry < run.source.points.size(); ++entry) {
            const SourcePoint& point = run.source.points[entry];
            if (!canBeSkipped(point.kind)) continue;
            std::vector<SourceRange>& parts = parts_[point.function];
            const auto [found, isNew] = known.try_emplace(
                {point.function, point.range.segment, point.range.first, point.range.last}, parts.size());
            if (isNew) parts.push_back(point.range);
            partNumbers_[entry] = found->second;
        }
    }

    Summary gather() {
        if (run_.log.end == 0) return {};
        const interp::Machine& machine = run_.timeline.machine();
        run_.timeline.replay(0, run_.log.end, [&](const interp::Step* step) {
            if (step->run == interp::probeKernel && interp::Machine::has(machine.active, thread_)) visit(*step);
        });
        for (size_t index = 0; index < summary_.calls.size(); ++index) {
            Summary::Call& call = summary_.calls[index];
            const std::vector<SourceRange>& parts = parts_[call.function - run_.source.functions.data()];
            for (size_t part = 0; part < parts.size(); ++part) {
                if (!reached_[index][part]) call.skipped.push_back(parts[part]);
            }
        }
        return std::move(summary_);
    }

private:
    /// The present call of an activation.
    struct Open {
        size_t call = noCall;
        std::vector<uint32_t> trips = {};
        /// Their places in the summary.
        std::vector<size_t> places = {};

        std::optional<size_t> trip() const { return places.empty() ? std::nullopt : std::optional(places.back()); }
    };

    void visit(const interp::Step& step) {
        const Probe& probe = run_.probes.probes[step.x];
        if (probe.kind == Probe::Kind::Reach) reach(step.x);
        if (probe.kind == Probe::Kind::Assigned) assign(step);
        if (probe.kind == Probe::Kind::AssignedDerivative) addDerivative(step);
    }

    /// The step has not run yet, and so far only changes the clock.
    uint64_t momentOf(uint32_t probe) const { return Moment{run_.timeline.clock() + 1, probe}.number(); }

    bool hasRoom(size_t count) {
        const bool fits = count < most_ && cells_ < mostCells;
        summary_.isWhole &= fits;
        return fits;
    }

    void enter(const interp::Activation& activation, Open& open) {
        open = {};
        if (!hasRoom(summary_.calls.size())) return;
        Summary::Call call{&run_.source.functions[activation.function], {}, activation.call, activation.sweep, {}};
        if (activation.caller != ir::noEntry) {
            const Open& caller = open_[run_.probes.probes[activation.caller].activation];
            if (caller.call != noCall) call.caller = caller.call;
            call.trip = caller.trip();
        }
        open.call = summary_.calls.size();
        summary_.calls.push_back(call);
        reached_.emplace_back(parts_[activation.function].size());
    }

    void reach(uint32_t number) {
        const Probe& probe = run_.probes.probes[number];
        const SourcePoint& point = run_.pointOf(number);
        const interp::Activation& activation = run_.activationOf(number);
        Open& open = open_[probe.activation];
        if (activation.sweep == Sweep::Backward) {
            // It is the call that it reverses, to the rules that it calls.
            const auto found = callsAt_.find(run_.momentOf(number, run_.timeline.clock(), thread_).number());
            open.call = found != callsAt_.end() ? found->second : noCall;
            return;
        }
        if (point.kind == SourcePoint::Kind::Entry) enter(activation, open);
        if (open.call == noCall) return;
        if (point.kind == SourcePoint::Kind::After && activation.sweep == Sweep::Primal && summary_.isWhole)
            callsAt_[momentOf(number)] = open.call;
        if (canBeSkipped(point.kind)) reached_[open.call][partNumbers_[probe.entry]] = true;
        if (point.kind == SourcePoint::Kind::Trip && open.trips.size() >= point.loops) ++open.trips[point.loops - 1];
        open.trips.resize(point.loops);
        followTrips(point, open);
    }

    void followTrips(const SourcePoint& point, Open& open) {
        const bool startsTrip = point.kind == SourcePoint::Kind::Trip;
        // An empty body shows only by the trip that follows it.
        if (startsTrip && open.places.size() >= point.loops)
            summary_.trips[open.places[point.loops - 1]].entersBody = true;
        open.places.resize(std::min<size_t>(open.places.size(), point.loops - (startsTrip ? 1 : 0)));
        if (startsTrip && hasRoom(summary_.trips.size())) {
            summary_.trips.push_back({open.call, point.range, open.trip(), open.trips.back()});
            open.places.push_back(summary_.trips.size() - 1);
        }
        if (!canBeSkipped(point.kind)) return;
        // An arm may be a part of the test.
        if (point.kind != SourcePoint::Kind::Arm && open.trip()) summary_.trips[open.places.back()].entersBody = true;
        if (hasRoom(summary_.visits.size())) summary_.visits.push_back({open.call, open.trip(), point.range});
    }

    Location copyOf(const Probe& probe) {
        Location copy = run_.reader.copyOf(run_.reader.locate(probe, run_.timeline.clock(), thread_), probe.type);
        cells_ += copy.copy->size();
        return copy;
    }

    void assign(const interp::Step& step) {
        const Probe& probe = run_.probes.probes[step.x];
        const SourcePoint& point = run_.pointOf(step.x);
        const Open& open = open_[probe.activation];
        isLastKept_ = open.call != noCall && hasRoom(summary_.assignments.size());
        if (!isLastKept_) return;
        if (step.out != interp::noRow) assignmentsAt_[momentOf(step.x)] = summary_.assignments.size();
        const Value value{.type = probe.type,
                          .source = point.type->lowered == probe.type ? point.type : nullptr,
                          .location = copyOf(probe)};
        summary_.assignments.push_back({open.call, point.range, point.target, open.trips, value, open.trip()});
    }

    void addDerivative(const interp::Step& step) {
        const Probe& probe = run_.probes.probes[step.x];
        // A tangent follows its value at once.
        const bool isTangent = step.c == interp::noRow;
        const auto found = assignmentsAt_.find(isTangent ? 0 : run_.timeline.machine().cell(step.c, true, thread_));
        if (isTangent ? !isLastKept_ : found == assignmentsAt_.end()) return;
        Value& value = (isTangent ? summary_.assignments.back() : summary_.assignments[found->second]).value;
        value.derivative = copyOf(probe);
        value.derivativeType = probe.type;
        value.isTangent = isTangent;
    }

    const Run& run_;
    Thread thread_;
    size_t most_;
    size_t cells_ = 0;
    Summary summary_;
    std::vector<Open> open_;
    /// For each function, the ranges that a call can skip, and for each point its place among those.
    std::vector<std::vector<SourceRange>> parts_;
    std::vector<uint32_t> partNumbers_;
    /// For each call and part.
    std::vector<std::vector<bool>> reached_;
    /// By the numbers of the primal sweep's moments.
    HashMap<uint64_t, size_t> callsAt_;
    HashMap<uint64_t, size_t> assignmentsAt_;
    bool isLastKept_ = false;
};

}  // namespace

Summary summarize(const Run& run, Thread thread, size_t most) {
    Summary summary = Gatherer(run, thread, most).gather();
    // Only now, since this may move the timeline.
    for (Summary::Assignment& assignment : summary.assignments)
        assignment.value = run.reader.complete(assignment.value);
    return summary;
}

}  // namespace slanglens::debug
