// Stops, stacks and the variables in scope. Every call is inlined, so a stop's probe alone gives its stack.
#include "debug/run.h"

namespace slanglens::debug {

using interp::Activation;
using interp::Probe;
using ir::noEntry;
using ir::SourcePoint;

namespace {

Stop::Kind kindOf(const Run& run, const SourcePoint& point) {
    switch (point.kind) {
    case SourcePoint::Kind::After: return kindOf(run, run.source.points[point.start]);
    case SourcePoint::Kind::Entry: return Stop::Kind::Entry;
    case SourcePoint::Kind::LoopTest: return Stop::Kind::LoopTest;
    case SourcePoint::Kind::LoopStep: return Stop::Kind::LoopStep;
    case SourcePoint::Kind::Exit: return Stop::Kind::Exit;
    default: return Stop::Kind::Statement;
    }
}

bool isInside(const Run& run, uint32_t site, const Activation& activation) {
    while (site != noEntry && run.activationOf(site).depth > activation.depth) site = run.activationOf(site).caller;
    return site != noEntry && &run.activationOf(site) == &activation;
}

const Probe* findProbe(const Run& run, const Activation& activation, Probe::Kind kind, uint32_t variable) {
    for (const uint32_t number : activation.variables) {
        const Probe& probe = run.probes.probes[number];
        if (probe.entry == variable && probe.kind == kind) return &probe;
    }
    return nullptr;
}

Value valueOf(const Run& run, const Probe& probe, Clock clock, Thread thread) {
    const ir::SourceVariable& variable = run.source.variables[probe.entry];
    return {.name = variable.name.str(),
            .type = probe.type,
            // A pass may have given a parameter another type.
            .source = variable.type->lowered == probe.type ? variable.type : nullptr,
            .variable = &variable,
            .location = run.reader.locate(probe, clock, thread)};
}

}  // namespace

Stop stopAt(const Run& run, Position position) {
    const Log::Entry& entry = run.log[position];
    const SourcePoint& point = run.pointOf(entry.site);
    const Activation& activation = run.activationOf(entry.site);
    return {entry.isEvent ? Stop::Kind::Event : kindOf(run, point),
            point.range,
            activation.depth,
            activation.sweep,
            &run.source.functions[activation.function],
            activation.isBackward,
            position == 0 || !isInside(run, run.log[position - 1].site, activation)};
}

std::vector<Frame> stackAt(const Run& run, Position position) {
    std::vector<Frame> frames;
    SourceRange call;
    for (uint32_t site = run.log[position].site; site != noEntry; site = run.activationOf(site).caller) {
        const Activation& activation = run.activationOf(site);
        frames.push_back({&run.source.functions[activation.function], activation.sweep, run.pointOf(site).range,
                          std::exchange(call, activation.call)});
    }
    return frames;
}

std::vector<Value> localsAt(const Run& run, Position position, Thread thread, size_t frame) {
    const Clock now = run.log[position].clock;
    uint32_t site = run.log[position].site;
    for (; frame > 0 && site != noEntry; --frame) site = run.activationOf(site).caller;
    if (site == noEntry || !run.log.isActive(position, thread)) return {};
    const Activation& own = run.activationOf(site);
    // A backward sweep has only gradients. Its values are in the past, where the primal sweep left this statement.
    const Moment primal = own.sweep == Sweep::Backward ? run.momentOf(site, now, thread) : Moment{now, site};

    std::vector<Value> values;
    HashSet<Name> names;
    for (uint32_t entry = run.pointOf(site).variable; entry != noEntry; entry = run.source.variables[entry].previous) {
        const Probe* probe = findProbe(run, run.activationOf(primal.probe), Probe::Kind::Variable, entry);
        if (!names.insert(run.source.variables[entry].name).second || probe == nullptr) continue;
        Value value = valueOf(run, *probe, primal.clock, thread);
        value.location.present = now;
        if (const Probe* derivative = findProbe(run, own, Probe::Kind::Derivative, entry)) {
            value.derivative = run.reader.locate(*derivative, now, thread);
            value.derivativeType = derivative->type;
            value.isTangent = own.sweep == Sweep::Tangent;
        }
        value = run.reader.complete(std::move(value));
        const std::vector<Value> shown =
            value.variable->isClosure ? run.reader.parts(value, 0, UINT64_MAX) : std::vector{value};
        values.insert(values.end(), shown.rbegin(), shown.rend());
    }
    std::ranges::reverse(values);
    return values;
}

std::vector<Value> globalsAt(const Run& run, Position position, Thread thread) {
    std::vector<Value> values;
    values.reserve(run.probes.globals.size());
    for (const uint32_t probe : run.probes.globals)
        values.push_back(run.reader.complete(valueOf(run, run.probes.probes[probe], run.log[position].clock, thread)));
    return values;
}

}  // namespace slanglens::debug
