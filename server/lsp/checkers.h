// Finding diagnostics. The quick worker owns those of open files. The slow one owns those of closed files, and
// adds to open ones what takes long to find: the targets' errors, notes on imports that have errors, and what
// shows only when all files of a module are checked.
#pragma once

#include <atomic>
#include <map>
#include <set>
#include <string>

#include "server/lsp/closed_files.h"
#include "server/lsp/diagnostic_board.h"
#include "server/lsp/request.h"

namespace slanglens::server {

/// The quick worker's background work.
class OpenFileChecker {
public:
    OpenFileChecker(const Client& client, DiagnosticBoard& board) : client_(client), board_(board) {}
    void run(Analysis& analysis, const Snapshot& snapshot);
    /// Answers `textDocument/diagnostic`.
    Json pull(Request& request);

private:
    struct Checked {
        uint64_t revision = 0;
        Json diagnostics;
    };

    const Json& check(Converter& converter, const OpenDocument& open);
    void reportSettings(Analysis& analysis, const Snapshot& snapshot);

    const Client& client_;
    DiagnosticBoard& board_;
    std::map<std::string, Checked> checked_;
    std::map<std::string, Json> settingsProblems_;
    uint64_t projectVersion_ = 0;
};

/// The slow worker's background work.
class WorkspaceChecker {
public:
    WorkspaceChecker(const Client& client, DiagnosticBoard& board)
        : client_(client), board_(board), closedFiles_(client, board) {}
    /// Asks the client for the token under which the first round reports its progress.
    void createProgress();
    void run(Analysis& analysis, const Snapshot& snapshot);
    /// Answers `workspace/diagnostic`.
    Json pull(Request& request);

private:
    void check(Analysis& analysis, const Snapshot& snapshot);
    std::set<std::string> closedPaths(Analysis& analysis, const Snapshot& snapshot) const;
    void checkOpen(Converter& converter, const OpenDocument& open);
    void reportProgress(size_t done, size_t total);

    const Client& client_;
    DiagnosticBoard& board_;
    ClosedFileChecker closedFiles_;
    uint64_t finishedRevision_ = 0;
    uint64_t costsRevision_ = 0;
    std::atomic<bool> hasProgressToken_ = false;
    int percentage_ = -1;
};

}  // namespace slanglens::server
