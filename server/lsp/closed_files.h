// Checks the files that no editor has open: on all cores, and again only when something that they read has changed.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "server/lsp/diagnostic_board.h"
#include "server/lsp/request.h"

namespace slanglens::server {

class ClosedFileChecker {
public:
    using Progress = std::function<void(size_t done, size_t total)>;

    ClosedFileChecker(const Client& client, DiagnosticBoard& board) : client_(client), board_(board) {}

    /// Forgets the results that the changes since the last call may have outdated.
    void takeInChanges(Analysis& analysis);
    /// Makes `paths` the closed files that have diagnostics. `first` runs on this thread while others start on them.
    /// If it is cancelled, the next call goes on from there.
    void check(Analysis& analysis, const Snapshot& snapshot, const std::set<std::string>& paths,
               const std::function<void()>& first, const Progress& progress);

private:
    /// Starts other threads on `shared`, and joins them on that list once `first` has returned.
    void checkOnAllCores(Analysis& analysis, const Snapshot& snapshot, std::vector<std::string> shared,
                         const std::function<void()>& first, const std::function<void(const std::string&)>& checkHere);
    void startHelpers(Analysis& analysis, size_t fileCount);
    void checkFile(Analysis& analysis, const Snapshot& snapshot, const std::string& path);

    const Client& client_;
    DiagnosticBoard& board_;
    uint64_t revision_ = 0;
    /// The compilers of the other threads. They last until all is checked, since loading imports is much of the work.
    std::vector<std::unique_ptr<Analysis>> helpers_;
    /// How many files the call under way has checked.
    std::atomic<size_t> done_ = 0;
    std::mutex mutex_;
    /// For each file whose diagnostics are current, the files that they were found from.
    std::map<std::string, std::vector<Name>> inputs_;
};

}  // namespace slanglens::server
