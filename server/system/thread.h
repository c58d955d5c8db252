// Threads on which analysis can recurse deeply.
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

}  // namespace slanglens::server
