#include "server/dap/mailbox.h"

#include <algorithm>

namespace slanglens::server::dap {

void Mailbox::noteUrgency() {
    interruptsProgram = isClosed_ || std::ranges::any_of(letters_, [](const Letter& letter) {
                            return letter.request.command == "pause" || letter.request.command == "terminate";
                        });
}

void Mailbox::put(Request request) {
    const std::lock_guard lock(mutex_);
    letters_.push_back({std::move(request)});
    noteUrgency();
    changed_.notify_all();
}

void Mailbox::cancel(int64_t sequence) {
    const std::lock_guard lock(mutex_);
    if (taken_ == sequence) cancelsRequest = true;
    for (Letter& letter : letters_) letter.isCancelled = letter.isCancelled || letter.request.sequence == sequence;
}

void Mailbox::close(std::chrono::milliseconds longest) {
    std::unique_lock lock(mutex_);
    isClosed_ = true;
    noteUrgency();
    changed_.notify_all();
    changed_.wait_for(lock, longest, [&] { return hasLeft_; });
}

std::optional<Request> Mailbox::take(bool waits) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waits || isClosed_ || !letters_.empty(); });
    if (letters_.empty()) return std::nullopt;
    Letter letter = std::move(letters_.front());
    letters_.pop_front();
    taken_ = letter.request.sequence;
    cancelsRequest = letter.isCancelled;
    noteUrgency();
    return std::move(letter.request);
}

void Mailbox::leave() {
    const std::lock_guard lock(mutex_);
    hasLeft_ = true;
    changed_.notify_all();
}

bool Mailbox::isEmpty() {
    const std::lock_guard lock(mutex_);
    return letters_.empty();
}

bool Mailbox::isClosed() {
    const std::lock_guard lock(mutex_);
    return isClosed_;
}

}  // namespace slanglens::server::dap
