// A thread with a compiler of its own. It runs tasks in order, each on the text as it was when the task was posted.
// When none waits it does background work, which the next edit or task interrupts.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "server/lsp/client.h"
#include "server/project/analysis.h"
#include "server/system/thread.h"

namespace slanglens::server {

class Worker {
public:
    using Clock = std::chrono::steady_clock;
    using Work = std::function<void(Analysis&, const Snapshot&)>;

    struct Task {
        Work work;
        /// Called in the handler of what `work` threw, if anything.
        std::function<void(const std::exception&)> onFailure;
        std::shared_ptr<std::atomic<bool>> cancelled = std::make_shared<std::atomic<bool>>(false);
        /// It runs as background work does, on the latest text, and starts again when it is interrupted.
        bool yields = false;
    };

    /// `background` runs `delay` after each update, and now and then to notice changes on disk.
    Worker(const Client& client, Project& project, Work background, Clock::duration delay);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    void update(std::shared_ptr<const Snapshot> snapshot);
    void post(Task task);
    /// It runs as background work does, but with no delay, and takes turns with that. It replaces an earlier offer.
    void offer(Work work);
    /// Ends the task with this flag, if it has it: at once if it waits, and else at its next `checkCancelled`.
    void cancel(const std::shared_ptr<std::atomic<bool>>& flag);
    /// Has it take in the latest text as soon as no task waits, while a request for that text is still on its way.
    void prepare();
    /// Something other than the snapshot has changed.
    void wake();
    /// No background work starts before then.
    void holdBackground(Clock::time_point until);
    /// Waits until no task is left, or until the deadline.
    void drain(Clock::time_point deadline);
    std::shared_ptr<const Snapshot> latest();

private:
    struct Queued {
        Task task;
        std::shared_ptr<const Snapshot> snapshot;
    };

    void loop();
    void runOffered(std::unique_lock<std::mutex>& lock);
    void runYielding(std::unique_lock<std::mutex>& lock);
    /// Returns false when it was cancelled.
    bool run(const Task& task, const std::shared_ptr<const Snapshot>& snapshot);
    void catchUp(const std::shared_ptr<const Snapshot>& snapshot);

    const Client& client_;
    Analysis analysis_;
    std::shared_ptr<const Snapshot> seen_ = std::make_shared<Snapshot>();
    Task background_;
    Clock::duration delay_;
    Clock::time_point nextPoll_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Queued> queue_;
    std::deque<Task> yielding_;
    Work offered_;
    std::shared_ptr<const Snapshot> latest_ = seen_;
    Clock::time_point backgroundDue_ = Clock::time_point::max();
    /// `delay_` after the last update.
    Clock::time_point quietFrom_;
    Clock::time_point heldUntil_;
    Clock::time_point asleepUntil_;
    bool isToPrepare_ = false;
    /// Then it is the turn of background work that is due.
    bool hasOfferRun_ = false;
    bool isBusy_ = false;
    /// The first of `yielding_` is running.
    bool isYielding_ = false;
    bool isStopping_ = false;
    /// Last, so that it starts when the rest is ready and ends first.
    AnalysisThread thread_;
};

/// Whether the analysis may be half built after this was thrown.
bool isFault(const std::exception& error);

}  // namespace slanglens::server
