// Threads on which analysis can recurse deeply, and from which a fault does not escape.
#pragma once

#include <functional>
#include <memory>

namespace slanglens::server {

class AnalysisThread {
public:
    /// `work` must not throw.
    explicit AnalysisThread(std::function<void()> work);
    AnalysisThread(const AnalysisThread&) = delete;
    AnalysisThread& operator=(const AnalysisThread&) = delete;
    /// Waits for it to end.
    ~AnalysisThread();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Runs `work` and turns an invalid memory access or a stack overflow in it into an `InternalError`. No destructor
/// inside has then run, so abandon whatever it was changing. Windows and sanitized builds get no such protection.
void runGuarded(const std::function<void()>& work);

}  // namespace slanglens::server
