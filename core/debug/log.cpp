#include "debug/log.h"

#include <cmath>

#include "base/diagnostics/common.h"
#include "base/diagnostics/execution.h"
#include "base/diagnostics/running.h"
#include "interp/run/kernels.h"

namespace slanglens::debug {

using namespace interp;

namespace {

constexpr size_t mostNonFinite = 100'000;
constexpr size_t mostOperandsShown = 8;

/// In rising order.
enum class Harm : uint8_t { None, Infinity, NaN };

Harm worstOf(const Machine& machine, const Detail& detail, size_t operand, uint32_t lane) {
    Harm worst = Harm::None;
    for (size_t at = 0; at < detail.kinds[operand].size(); ++at) {
        const Row row = detail.operands[operand][at];
        const double value =
            isWide(detail.kinds[operand][at]) ? machine.row<double>(row)[lane] : machine.row<float>(row)[lane];
        if (!std::isfinite(value)) worst = std::max(worst, std::isnan(value) ? Harm::NaN : Harm::Infinity);
    }
    return worst;
}

std::string operationName(const ir::Inst* inst) {
    if (inst->op == ir::Op::Call) return inst->callee->name.str().substr(0, inst->callee->name.text().find('<'));
    if (const std::optional<BinaryOp> op = ir::asBinary(inst->op)) return std::string(spelling(*op));
    std::string name(ir::opName(inst->op));
    name[0] = static_cast<char>(name[0] - 'A' + 'a');
    return name;
}

std::string describeHarm(const Machine& machine, const Detail& detail, uint32_t lane, Harm harm, bool isDerivative) {
    std::string operands;
    for (size_t at = 0; at < std::min(detail.kinds[1].size(), mostOperandsShown); ++at)
        operands += (at > 0 ? ", " : "") + machine.read(detail.operands[1][at], detail.kinds[1][at], lane).toString();
    if (detail.kinds[1].size() > mostOperandsShown) operands += ", ...";
    const char* made = harm == Harm::NaN ? "a NaN" : "an infinity";
    if (isDerivative) return fmt::format("the derivative of this operation makes {} from {}", made, operands);
    return fmt::format("'{}' makes {} from {}", operationName(detail.inst), made, operands);
}

Event::Kind kindOf(const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::Error) return Event::Kind::Failure;
    if (diagnostic.kind == &diag::outOfBounds) return Event::Kind::OutOfBounds;
    if (diagnostic.kind == &diag::race) return Event::Kind::Race;
    return diagnostic.kind == &diag::iterationOverrun ? Event::Kind::Overrun : Event::Kind::Warning;
}

}  // namespace

bool isStop(const Probe& probe, const ir::SourceMap& source) {
    if (!probe.isSite) return false;
    const ir::SourcePoint::Kind kind = source.points[probe.entry].kind;
    return kind != ir::SourcePoint::Kind::Entry && kind != ir::SourcePoint::Kind::Loop;
}

Log::Log(const Code& code, const ir::SourceMap& source, Timeline& timeline, std::span<const ThreadInfo> threads,
         uint32_t mostStops)
    : code_(code),
      timeline_(timeline),
      machine_(timeline.machine()),
      threads_(threads),
      mostStops_(mostStops),
      roles_(code.steps.size()) {
    for (const Probe& probe : code.probes->probes) {
        if (isStop(probe, source)) roles_[probe.step] = Role::Stop;
        if (probe.kind == Probe::Kind::CheckFinite) roles_[probe.step] = Role::Check;
    }
    for (size_t at = 0; at < roles_.size(); ++at) {
        if (code.steps[at].run == kernels::print) roles_[at] = Role::Print;
    }
}

void Log::extend(Position count, Clock clock) {
    if (hasEnded || (size() >= count && end >= clock)) return;
    const Step* step = nullptr;
    try {
        timeline_.resume();
        for (bool isEnough = false; !isEnough && (step = timeline_.next()) != nullptr;) {
            const Role role = roles_[step - machine_.first];
            if (role == Role::Print) prints_.emplace_back(size(), machine_.printed.size());
            if (role == Role::Stop && size() >= mostStops_)
                trap(diag::limitExceeded, "the number of statements in a run that is debugged", mostStops_);
            timeline_.advance();
            end = timeline_.clock();
            for (; findingCount_ < machine_.findings.size(); ++findingCount_)
                addDiagnostic(step, machine_.findings[findingCount_].diagnostic);
            if (role == Role::Check) check(step);
            if (role != Role::Stop) continue;
            addStop(step->x, false);
            isEnough = size() >= count && end >= clock;
        }
        hasEnded = timeline_.next() == nullptr;
    } catch (Trap& stop) {
        fail(step, std::move(stop.diagnostic));
    }
}

SourceRange Log::rangeOf(const Step* step) const {
    const ir::Inst* origin = step != nullptr ? code_.origins[step - machine_.first] : nullptr;
    return origin != nullptr ? origin->range : code_.root->range;
}

/// `step` is null for the failure of an earlier group.
void Log::fail(const Step* step, Diagnostic diagnostic) {
    diagnostic.range = rangeOf(step != nullptr ? step : timeline_.next());
    addDiagnostic(step, diagnostic);
    failure = std::move(diagnostic);
    hasEnded = true;
    timeline_.abandon();
}

void Log::addStop(uint32_t site, bool isEvent) {
    const std::span<const uint64_t> active(machine_.active.data(), machine_.words);
    const bool isKnown = !masks_.empty() && (machine_.activeCount == 0 ||
                                             std::ranges::equal(active, std::span(masks_).last(active.size())));
    if (!isKnown) masks_.insert(masks_.end(), active.begin(), active.end());
    entries_.push_back({end, isEvent, site, static_cast<uint32_t>(masks_.size() - active.size())});
}

void Log::addEvent(const Step* step, Event event) {
    const uint32_t site = step != nullptr ? code_.probes->sites[step - machine_.first] : ir::noEntry;
    const bool hasStop = !entries_.empty() && entries_.back().isEvent && entries_.back().clock == end;
    if (site != ir::noEntry && !hasStop) addStop(site, true);
    event.position = std::max<Position>(size(), 1) - 1;
    events.push_back(std::move(event));
}

void Log::addDiagnostic(const Step* step, const Diagnostic& diagnostic) {
    // The engine's messages name the thread at fault first.
    std::pair<size_t, Thread> first{SIZE_MAX, machine_.activeCount > 0 ? machine_.firstActive() : 0};
    machine_.forEachActive([&](uint32_t lane) {
        if (const size_t at = diagnostic.message.find(threads_[lane].name); at < first.first) first = {at, lane};
    });
    addEvent(step, {kindOf(diagnostic), 0, first.second, diagnostic.range, diagnostic.message, diagnostic.kind});
}

void Log::check(const Step* step) {
    const Detail& detail = machine_.detailOf(step);
    const auto checkLane = [&](uint32_t lane) {
        const Harm made = worstOf(machine_, detail, 0, lane);
        if (made == Harm::None || reported_.size() == mostNonFinite) return;
        const uint64_t key = static_cast<uint64_t>(step - machine_.first) * mostLanes + lane;
        if (reported_.contains(key) || made <= worstOf(machine_, detail, 1, lane)) return;
        reported_.insert(key);
        const bool isDerivative = code_.probes->probes[step->x].entry != 0;
        addEvent(step, {Event::Kind::NonFinite, 0, lane, rangeOf(step),
                        describeHarm(machine_, detail, lane, made, isDerivative)});
    };
    machine_.forEachActive(checkLane);
}

Position Log::positionAt(Clock clock) const {
    return static_cast<Position>(
        std::ranges::partition_point(entries_, [&](const Entry& entry) { return entry.clock < clock; }) -
        entries_.begin());
}

bool Log::isActive(Position position, Thread thread) const {
    return thread < threads_.size() && (masks_[(*this)[position].mask + thread / 64] >> thread % 64 & 1) != 0;
}

std::string_view Log::printedBefore(Position position) const {
    const auto later = std::ranges::upper_bound(prints_, position, {}, &std::pair<Position, size_t>::first);
    return std::string_view(timeline_.printed()).substr(0, later != prints_.end() ? later->second : SIZE_MAX);
}

}  // namespace slanglens::debug
