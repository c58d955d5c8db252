// The parts of a recording that has started, and the questions that each of the other files answers from them.
#pragma once

#include "debug/log.h"
#include "debug/reader.h"

namespace slanglens::debug {

struct Run {
    const interp::Code& code;
    const interp::ProbeMap& probes;
    const ir::SourceMap& source;
    Timeline& timeline;
    Log& log;
    Reader& reader;

    const interp::Activation& activationOf(uint32_t probe) const {
        return probes.activations[probes.probes[probe].activation];
    }
    const ir::SourcePoint& pointOf(uint32_t probe) const { return source.points[probes.probes[probe].entry]; }
    /// What a backward sweep's Reach reverses.
    Moment momentOf(uint32_t probe, Clock clock, Thread thread) const {
        const interp::Probe& reach = probes.probes[probe];
        return Moment::of(reader.read(reader.locate(reach, clock, thread), reach.type).bits());
    }
};

// frames.cpp
Stop stopAt(const Run& run, Position position);
std::vector<Frame> stackAt(const Run& run, Position position);
std::vector<Value> localsAt(const Run& run, Position position, Thread thread, size_t frame);
std::vector<Value> globalsAt(const Run& run, Position position, Thread thread);

// writes.cpp. With `inScope`, only those count that the code makes while the variable is in scope.
std::optional<Write> findLastWrite(const Run& run, const Value& value, Clock before, bool inScope);
std::optional<Write> findNextWrite(const Run& run, const Value& value, Clock from, Clock until);

// summary.cpp
Summary summarize(const Run& run, Thread thread, size_t most);

}  // namespace slanglens::debug
