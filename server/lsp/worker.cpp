#include "server/lsp/worker.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "server/features/document.h"
#include "server/system/files.h"

namespace slanglens::server {
namespace {

/// Not every client watches files, and none watches those outside the workspace.
constexpr std::chrono::seconds pollInterval(1);

template <typename... Kinds>
bool isOneOf(const std::exception& error) {
    return (... || (dynamic_cast<const Kinds*>(&error) != nullptr));
}

}  // namespace

bool isFault(const std::exception& error) { return !isOneOf<Cancelled, Refusal, FileError, Json::exception>(error); }

Worker::Worker(const Client& client, Project& project, Work background, Clock::duration delay)
    : client_(client),
      analysis_(project),
      background_{[this, work = std::move(background)](Analysis& analysis, const Snapshot& snapshot) {
          if (Clock::now() >= nextPoll_) {
              analysis.pollDisk();
              nextPoll_ = Clock::now() + pollInterval;
          }
          work(analysis, snapshot);
      }},
      delay_(delay),
      thread_([this] { loop(); }) {}

Worker::~Worker() {
    const std::lock_guard lock(mutex_);
    isStopping_ = true;
    *background_.cancelled = true;
    changed_.notify_all();
}

void Worker::update(std::shared_ptr<const Snapshot> snapshot) {
    std::unique_lock lock(mutex_);
    latest_ = std::move(snapshot);
    lock.unlock();
    wake();
}

void Worker::wake() {
    const std::lock_guard lock(mutex_);
    backgroundDue_ = quietFrom_ = Clock::now() + delay_;
    *background_.cancelled = true;
    if (backgroundDue_ < asleepUntil_) changed_.notify_all();
}

void Worker::post(Task task) {
    const std::lock_guard lock(mutex_);
    task.yields ? yielding_.push_back(std::move(task)) : queue_.push_back({std::move(task), latest_});
    *background_.cancelled = true;
    changed_.notify_all();
}

void Worker::offer(Work work) {
    const std::lock_guard lock(mutex_);
    offered_ = std::move(work);
    changed_.notify_all();
}

void Worker::cancel(const std::shared_ptr<std::atomic<bool>>& flag) {
    *flag = true;
    std::unique_lock lock(mutex_);
    Task removed;
    const auto queued = std::ranges::find_if(queue_, [&](const Queued& each) { return each.task.cancelled == flag; });
    const auto yielding = std::ranges::find(yielding_, flag, &Task::cancelled);
    if (queued != queue_.end()) {
        removed = std::move(queued->task);
        queue_.erase(queued);
    } else if (yielding == yielding_.end()) {
        return;
    } else if (yielding == yielding_.begin() && isYielding_) {
        *background_.cancelled = true;
    } else {
        removed = std::move(*yielding);
        yielding_.erase(yielding);
    }
    changed_.notify_all();
    lock.unlock();
    if (removed.onFailure != nullptr) removed.onFailure(Cancelled());
}

void Worker::prepare() {
    const std::lock_guard lock(mutex_);
    isToPrepare_ = true;
    changed_.notify_all();
}

void Worker::holdBackground(Clock::time_point until) {
    const std::lock_guard lock(mutex_);
    heldUntil_ = until;
    changed_.notify_all();
}

void Worker::drain(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, deadline, [&] { return queue_.empty() && !isBusy_; });
}

std::shared_ptr<const Snapshot> Worker::latest() {
    const std::lock_guard lock(mutex_);
    return latest_;
}

void Worker::loop() {
    std::unique_lock lock(mutex_);
    while (!isStopping_) {
        const Clock::time_point due = std::max(yielding_.empty() ? backgroundDue_ : quietFrom_, heldUntil_);
        if (queue_.empty() && std::exchange(isToPrepare_, false))
            queue_.push_back({{[](Analysis&, const Snapshot&) {}}, latest_});
        if (!queue_.empty()) {
            const Queued next = std::move(queue_.front());
            queue_.pop_front();
            isBusy_ = true;
            lock.unlock();
            run(next.task, next.snapshot);
            lock.lock();
            isBusy_ = false;
            changed_.notify_all();
        } else if (offered_ != nullptr && Clock::now() >= heldUntil_ &&
                   (Clock::now() < due || !std::exchange(hasOfferRun_, false))) {
            runOffered(lock);
        } else if (Clock::now() >= due && !yielding_.empty()) {
            runYielding(lock);
        } else if (Clock::now() >= due) {
            const std::shared_ptr<const Snapshot> snapshot = latest_;
            *background_.cancelled = false;
            lock.unlock();
            const bool isDone = run(background_, snapshot);
            lock.lock();
            if (isDone && !*background_.cancelled) backgroundDue_ = Clock::now() + pollInterval;
        } else {
            asleepUntil_ = std::min(due, Clock::now() + pollInterval);
            changed_.wait_until(lock, asleepUntil_);
        }
    }
}

void Worker::runOffered(std::unique_lock<std::mutex>& lock) {
    const Task task{std::exchange(offered_, nullptr), nullptr, background_.cancelled};
    const std::shared_ptr<const Snapshot> snapshot = latest_;
    *task.cancelled = false;
    lock.unlock();
    const bool isDone = run(task, snapshot);
    lock.lock();
    hasOfferRun_ = isDone;
    if (!isDone && offered_ == nullptr) offered_ = task.work;
}

void Worker::runYielding(std::unique_lock<std::mutex>& lock) {
    const Task posted = yielding_.front();
    Task task = posted;
    task.cancelled = background_.cancelled;
    *task.cancelled = posted.cancelled->load();
    task.onFailure = [&](const std::exception& error) {
        if (!isOneOf<Cancelled>(error)) posted.onFailure(error);
    };
    const std::shared_ptr<const Snapshot> snapshot = latest_;
    isYielding_ = true;
    lock.unlock();
    const bool isDone = run(task, snapshot);
    lock.lock();
    isYielding_ = false;
    if (!isDone && !*posted.cancelled) return;
    yielding_.pop_front();
    if (!isDone) posted.onFailure(Cancelled());
}

bool Worker::run(const Task& task, const std::shared_ptr<const Snapshot>& snapshot) {
    try {
        catchUp(snapshot);
    } catch (const std::exception& error) {
        client_.logError(std::string("internal error while taking in an edit: ") + error.what());
        analysis_.restart();
        catchUp(snapshot);
    }
    const CancellationScope scope(*task.cancelled);
    try {
        task.work(analysis_, *snapshot);
    } catch (const std::exception& error) {
        if (task.onFailure != nullptr) task.onFailure(error);
        if (isFault(error)) {
            client_.logError(std::string("internal error: ") + error.what());
            analysis_.restart();
        }
        return !isOneOf<Cancelled>(error);
    }
    return true;
}

void Worker::catchUp(const std::shared_ptr<const Snapshot>& snapshot) {
    analysis_.pollProject();
    if (snapshot == seen_) return;
    for (const OpenDocument& old : seen_->documents) {
        if (snapshot->findByPath(old.path) == nullptr && !isBuiltinPath(old.path))
            analysis_.setBuffer(old.path, nullptr);
    }
    for (const OpenDocument& open : snapshot->documents) {
        // One file may be open under two URIs.
        const auto& text = snapshot->findByPath(open.path)->text;
        if (analysis_.buffer(open.path) != text && !isBuiltinPath(open.path)) analysis_.setBuffer(open.path, text);
    }
    seen_ = snapshot;
}

}  // namespace slanglens::server
