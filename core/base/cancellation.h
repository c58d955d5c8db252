#pragma once

#include <atomic>
#include <exception>

namespace slanglens {

class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// While it lives, `checkCancelled` on this thread watches `flag`.
class CancellationScope {
public:
    explicit CancellationScope(const std::atomic<bool>& flag);
    CancellationScope(const CancellationScope&) = delete;
    CancellationScope& operator=(const CancellationScope&) = delete;
    ~CancellationScope();

private:
    const std::atomic<bool>* outer_;
};

/// Throws `Cancelled` when asked to. Call it only where no lasting state is half built: between bodies or passes.
void checkCancelled();

}  // namespace slanglens
