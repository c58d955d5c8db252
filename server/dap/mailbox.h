// The requests on their way from the thread that receives to the one that works.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>

#include "protocol/debug_connection.h"

namespace slanglens::server::dap {

using protocol::Json;
using protocol::lookup;
using Request = protocol::DebugRequest;

class Mailbox {
public:
    void put(Request request);
    void cancel(int64_t sequence);
    /// No more will come. It waits until the worker has dealt with the rest, but no longer than that.
    void close(std::chrono::milliseconds longest);

    /// With `waits`, it gives nothing only once it is closed.
    std::optional<Request> take(bool waits);
    /// The worker is done for good.
    void leave();
    bool isEmpty();
    bool isClosed();

    /// Set while a request waits that must not wait for the program, such as a pause.
    std::atomic<bool> interruptsProgram = false;
    /// Set when the request that was taken last is cancelled.
    std::atomic<bool> cancelsRequest = false;

private:
    struct Letter {
        Request request;
        bool isCancelled = false;
    };
    void noteUrgency();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Letter> letters_;
    std::optional<int64_t> taken_;
    bool isClosed_ = false;
    bool hasLeft_ = false;
};

}  // namespace slanglens::server::dap
