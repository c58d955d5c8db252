// Finds the steps that write a value, by running stretches of the recording again.
#include "debug/run.h"
#include "debug/stores.h"

namespace slanglens::debug {

using namespace interp;

namespace {

/// Of the steps that one search for the next write runs before it looks at what it has found.
constexpr Clock stretch = 4096;

class Watch {
public:
    Watch(const Run& run, const Value& value, bool inScope) : run_(run), at_(value.location), inScope_(inScope) {
        if (value.kind == Value::Kind::Buffer) {
            const auto handle =
                static_cast<uint32_t>(&run.reader.memoryOf(value) - run.timeline.machine().memories.data());
            at_ = {.kind = Location::Kind::Memory, .handle = handle};
            spans_.emplace_back(0, badOffset);
            return;
        }
        for (const Leaf& leaf : run.reader.shapes.leavesOf(value.bitCount ? value.wordType : value.type, at_.placement))
            spans_.emplace_back(at_.offset + leaf.offset, at_.offset + leaf.offset + leaf.size);
        std::ranges::sort(spans_);
    }

    /// The first or the last one in these steps.
    std::optional<Write> find(Clock from, Clock until, bool wantsLast) {
        if (spans_.empty() || at_.kind == Location::Kind::Copy) return {};
        Machine& machine = run_.timeline.machine();
        std::optional<std::tuple<Clock, uint32_t, Thread>> found;
        run_.timeline.replay(from, until, [&](const Step* step) {
            const auto index = static_cast<uint32_t>(step - machine.first);
            if ((found && !wantsLast) || (inScope_ && (index < at_.firstStep || index > at_.lastStep))) return;
            if (const std::optional<Thread> writer = writerIn(step, machine))
                found = {run_.timeline.clock(), index, *writer};
        });
        return found ? std::optional(std::apply([&](auto... parts) { return describe(parts...); }, *found))
                     : std::nullopt;
    }

private:
    std::optional<Thread> writerIn(const Step* step, Machine& machine) const {
        std::optional<Thread> writer;
        if (at_.kind == Location::Kind::Rows) {
            const uint64_t first = spans_.front().first;
            if (writesRows(step, machine, at_.thread, first, spans_.back().second - first)) writer = at_.thread;
        } else if (writesMemory(run_.code, *step)) {
            forEachStore(step, machine, [&](const Store& store) {
                const auto span = std::ranges::upper_bound(spans_, store.offset, {}, &Span::second);
                if (store.handle == at_.handle && span != spans_.end() && span->first < store.offset + store.size)
                    writer = store.lane;
            });
        }
        return writer;
    }

    Write describe(Clock clock, uint32_t step, Thread thread) const {
        uint32_t site = run_.probes.sites[step];
        // A parameter gets its value from the call.
        while (site != ir::noEntry && !isStop(run_.probes.probes[site], run_.source))
            site = run_.activationOf(site).caller;
        const Position after = run_.log.positionAt(clock + 1);
        for (Position position = after; site != ir::noEntry && position-- > 0;) {
            if (run_.log[position].site == site && !run_.log[position].isEvent) return {position, after, thread};
        }
        return {std::min(after, run_.log.size() - 1), after, thread};
    }

    using Span = std::pair<uint64_t, uint64_t>;

    const Run& run_;
    Location at_;
    bool inScope_;
    /// The rows or the bytes of its scalars, in rising order.
    std::vector<Span> spans_;
};

}  // namespace

std::optional<Write> findLastWrite(const Run& run, const Value& value, Clock before, bool inScope) {
    Watch watch(run, value, inScope);
    while (before > 0) {
        const Clock from = run.timeline.snapshotBefore(before);
        if (const std::optional<Write> write = watch.find(from, std::exchange(before, from), true)) return write;
    }
    return {};
}

std::optional<Write> findNextWrite(const Run& run, const Value& value, Clock from, Clock until) {
    Watch watch(run, value, true);
    for (; from < until; from += stretch) {
        if (const std::optional<Write> write = watch.find(from, std::min(from + stretch, until), false)) return write;
    }
    return {};
}

}  // namespace slanglens::debug
