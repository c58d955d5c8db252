#include "tests/debugging/subject.h"

namespace slanglens::debugging {

using namespace debug;

namespace {

/// All that a debugger would show of the stop's first thread.
std::string lookAt(Recording& recording, Position position, Tally& tally) {
    Thread thread = 0;
    while (!recording.isActive(position, thread)) {
        if (++thread == recording.threads().size()) throw Disagreement("a stop has no thread");
    }
    const std::vector<Frame> stack = recording.stack(position);
    if (stack.size() != recording.stop(position).depth || !recording.stop(position).range.valid())
        throw Disagreement("a stop has a wrong depth, or no place");
    std::string text;
    for (size_t frame = 0; frame <= stack.size(); ++frame) {
        for (const Value& value :
             frame < stack.size() ? recording.locals(position, thread, frame) : recording.globals(position, thread)) {
            text += value.name + recording.text(value);
            if (const std::optional<Value> derivative = recording.derivativeOf(value))
                text += recording.text(*derivative);
            ++tally["values read"];
        }
    }
    return text;
}

/// Whether it is only near.
bool compareBuffer(const interp::Input& input, const interp::Buffer& debugged, const interp::Buffer& optimized) {
    if (debugged.bytes == optimized.bytes) return false;
    const interp::Values ours = interp::unpack(input, debugged.bytes);
    const interp::Values theirs = interp::unpack(input, optimized.bytes);
    if (ours.size() != theirs.size()) throw Disagreement(fmt::format("'{}' has another length", input.name));
    for (size_t at = 0; at < ours.size(); ++at) {
        if (!agrees(ours[at], theirs[at].real(), true)) {
            throw Disagreement(fmt::format("scalar {} of '{}' is {}, and optimized {}", at, input.name,
                                           ours[at].toString(), theirs[at].toString()));
        }
    }
    return true;
}

}  // namespace

bool checkStepping(Subject& subject, Tally& tally) {
    const std::optional<Subject::Outcome> optimized = subject.run(subject.groups);
    if (!optimized || !optimized->finished) {
        ++tally["programs that `run` refuses"];
        return false;
    }
    const std::unique_ptr<Recording> recording = subject.record(subject.groups);
    std::vector<size_t> seen;
    for (Position position = 0; recording->extend(position + 1); ++position)
        seen.push_back(std::hash<std::string>()(lookAt(*recording, position, tally)));
    tally["stops"] += seen.size();
    Diagnostics diagnostics;
    const interp::Bindings left = recording->finish(diagnostics);
    if (diagnostics.hasErrors()) throw Disagreement("the run fails: " + diagnostics.items().back().message);
    for (size_t sample = 0; sample < 20 && !seen.empty(); ++sample) {
        const auto position = static_cast<Position>(subject.random() % seen.size());
        if (std::hash<std::string>()(lookAt(*recording, position, tally)) != seen[position])
            throw Disagreement(subject.placeOf(recording->stop(position).range) + " looks different on going back");
    }
    if (recording->printedBefore(recording->size()) != optimized->printed)
        throw Disagreement("it prints something else");
    bool isRounded = false;
    for (const interp::Input& input : recording->inputs()) {
        if (input.isWritable && left.buffers.contains(input.name))
            isRounded |= compareBuffer(input, left.buffers.at(input.name), optimized->bindings.buffers.at(input.name));
    }
    if (isRounded && !hasDerivatives(*recording)) throw Disagreement("it has no derivative, and rounds in another way");
    ++tally[isRounded ? "programs with the same results but for rounding" : "programs with the same bytes"];
    return true;
}

}  // namespace slanglens::debugging
