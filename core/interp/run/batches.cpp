#include "interp/run/batches.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/cancellation.h"
#include "base/diagnostics/common.h"
#include "interp/run/host.h"
#include "interp/run/races.h"

namespace slanglens::interp {

namespace {

/// Starting a thread takes as long as this many instructions.
constexpr uint64_t startSteps = 4;
/// These count instructions once for a batch. Less work than the first is not worth a second core.
constexpr uint64_t leastSharedWork = 50'000;
constexpr uint64_t workInChunk = 10'000;
/// With less before its first atomic, a batch would mostly wait for its turn.
constexpr uint64_t leastWorkBeforeTurn = 2'000;
constexpr uint64_t stepsToJudgePace = 30'000'000;
constexpr size_t mostFindings = 50;

/// Another core has ended the run.
struct Stopped {};

[[noreturn]] void refuseLength(const Budget& budget) {
    trap(diag::limitExceeded, "the length of this run", fmt::format("{} steps", budget.steps));
}

class Run final : public Supervisor {
public:
    Run(const Code& code, const Plan& plan, Host& host, const Budget& budget)
        : code_(code), plan_(plan), host_(host), budget_(budget) {}

    /// Throws what the earliest batch to fail did.
    void run(Outcome& outcome, Diagnostics& diagnostics) {
        Machine& machine = addMachine();
        // The first batch shows how much work the others are.
        guard(machine, [&] {
            runChunk(machine, 0, 1);
            next_ = 1;
            share(machine);
            work(machine);
            waitUntil([&] { return helping_ == 0; });
        });
        for (std::thread& helper : helpers_) helper.join();
        outcome.printed = std::move(machine.printed);
        outcome.steps = steps_;
        report(diagnostics);
        if (failure_) std::rethrow_exception(failure_);
    }

    void poll() override {
        if (stops_.load(std::memory_order_relaxed)) throw Stopped();
        checkCancelled();
    }
    void waitForTurn(uint64_t batch) override {
        // The first batch is a chunk of its own.
        if (isOrdered_) waitUntil([&] { return ended_ == batch - (batch - 1) % chunk_; });
    }
    std::string describe(uint64_t thread) const override { return plan_.describe(thread); }

private:
    Machine& addMachine() {
        Machine& machine = machines_.emplace_back(code_, plan_.geometry, host_.memories, *this);
        machine.heap = &host_.heap;
        machine.stepLimit = std::min(budget_.groupSteps, budget_.steps);
        return machine;
    }

    template <typename Work>
    void guard(const Machine& machine, Work work) {
        try {
            work();
        } catch (const Stopped&) {
            return;
        } catch (...) {
            const std::lock_guard lock(mutex_);
            if (!failure_ || machine.batch < failedBatch_) {
                failure_ = std::current_exception();
                failedBatch_ = machine.batch;
            }
            stops_ = true;
        }
    }

    void share(const Machine& first) {
        const uint64_t work = (first.issued + 50) * std::max(plan_.geometry.width / 64, 1U);
        const uint32_t cores = budget_.cores != 0 ? budget_.cores : std::thread::hardware_concurrency();
        const bool isAlone = cores < 2 || code_.prints || host_.hasGrowth || plan_.batches < 3 ||
                             plan_.batches * work < leastSharedWork ||
                             first.issuedBeforeTurn.value_or(leastWorkBeforeTurn) < leastWorkBeforeTurn;
        isOrdered_ = code_.hasAtomics && !isAlone;
        chunk_ = isOrdered_ && first.issuedBeforeTurn ? 1 : std::max<uint64_t>(workInChunk / work, 1);
        ended_ = 1;
        for (uint64_t count = isAlone ? 1 : std::min<uint64_t>(cores, plan_.batches - 1); count > 1; --count) {
            Machine& machine = addMachine();
            ++helping_;
            helpers_.emplace_back([this, &machine] {
                guard(machine, [&] { this->work(machine); });
                --helping_;
                wake();
            });
        }
    }

    void work(Machine& machine) {
        for (uint64_t first = 0; (first = next_.fetch_add(chunk_)) < plan_.batches;) {
            const uint64_t end = std::min(first + chunk_, plan_.batches);
            runChunk(machine, first, end);
            if (isOrdered_) endInOrder(first, end);
        }
    }

    void runChunk(Machine& machine, uint64_t first, uint64_t end) {
        poll();
        uint64_t steps = 0;
        for (uint64_t batch = first; batch < end; ++batch) {
            machine.reset(batch);
            plan_.start(machine);
            machine.run();
            if (plan_.finish) plan_.finish(machine);
            steps += machine.steps + startSteps * machine.liveCount;
        }
        const uint64_t total = steps_ += steps;
        const uint64_t done = done_ += end - first;
        // A long run ends as soon as its pace shows that it cannot finish.
        const bool showsPace = total > std::max(stepsToJudgePace, budget_.steps / 100);
        if (total > budget_.steps || (showsPace && total / done > 2 * (budget_.steps / plan_.batches + 1)))
            refuseLength(budget_);
    }

    /// Moves `ended_` past all chunks that have ended with none missing before them.
    void endInOrder(uint64_t first, uint64_t end) {
        {
            const std::lock_guard lock(mutex_);
            early_[first] = end;
            while (const auto chunk = early_.extract(ended_)) ended_ = chunk.mapped();
        }
        changed_.notify_all();
    }

    void wake() {
        {
            const std::lock_guard lock(mutex_);
        }
        changed_.notify_all();
    }

    template <typename Condition>
    void waitUntil(Condition holds) {
        // Most waits are shorter than a sleep.
        for (int tries = 0; tries < 4096; ++tries) {
            if (holds()) return;
        }
        std::unique_lock lock(mutex_);
        while (!changed_.wait_for(lock, std::chrono::milliseconds(1), holds)) poll();
    }

    void report(Diagnostics& diagnostics) {
        std::vector<Machine::Finding> findings;
        for (const Machine& machine : machines_)
            findings.insert(findings.end(), machine.findings.begin(), machine.findings.end());
        std::ranges::stable_sort(findings, {}, &Machine::Finding::batch);
        size_t count = 0;
        for (const Machine::Finding& finding : findings) {
            // An earlier run may have said it, such as that of another band of one picture.
            const auto isSame = [&](const Diagnostic& other) {
                return other.kind == finding.diagnostic.kind && other.range == finding.diagnostic.range;
            };
            if (count == mostFindings || std::ranges::any_of(diagnostics.items(), isSame)) continue;
            ++count;
            diagnostics.add(finding.diagnostic);
        }
    }

    const Code& code_;
    const Plan& plan_;
    Host& host_;
    const Budget& budget_;
    std::deque<Machine> machines_;
    uint64_t chunk_ = 1;
    /// Atomics must wait for their turn.
    bool isOrdered_ = false;
    std::atomic<uint64_t> next_ = 0;
    std::atomic<uint64_t> done_ = 0;
    std::atomic<uint64_t> steps_ = 0;
    /// All batches before this one have ended.
    std::atomic<uint64_t> ended_ = 0;
    std::atomic<uint32_t> helping_ = 0;
    std::atomic<bool> stops_ = false;

    std::mutex mutex_;
    std::condition_variable changed_;
    /// The chunks that have ended before an earlier one.
    std::map<uint64_t, uint64_t> early_;
    std::exception_ptr failure_;
    uint64_t failedBatch_ = 0;
    std::vector<std::thread> helpers_;
};

}  // namespace

uint32_t bestWidth(const Code& code) {
    if (code.use == Use::Debugging) return laneBlock;
    constexpr uint64_t cacheBytes = uint64_t{1} << 20;
    constexpr uint64_t mostBytes = uint64_t{16} << 20;
    const uint64_t bytesInLane = uint64_t{code.rowCount} * 4;
    uint32_t width = 256;
    while (width > laneBlock && bytesInLane * width > (width > 64 ? cacheBytes : mostBytes)) width /= 2;
    return width;
}

Outcome runBatches(const Code& code, const Plan& plan, Bindings& bindings, const Budget& budget,
                   Diagnostics& diagnostics) {
    Outcome outcome;
    try {
        if (plan.threads * startSteps > static_cast<double>(budget.steps)) refuseLength(budget);
        Host host(code, bindings, code.options.checks && plan.batches * plan.geometry.batchLanes <= mostMarkedThreads);
        if (plan.batches > 0) Run(code, plan, host, budget).run(outcome, diagnostics);
        host.finish();
        outcome.finished = true;
    } catch (Trap& stop) {
        report(stop, code.root->range, diagnostics);
    }
    return outcome;
}

}  // namespace slanglens::interp
