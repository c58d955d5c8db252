// Finding diagnostics. The quick worker owns those of open files. The slow one owns those of closed files, and
// adds to open ones what takes long to find: the targets' errors, and notes on imports that have errors.
#pragma once

#include <atomic>
#include <map>
#include <set>
#include <string>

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

/// The slow worker's background work. It also leaves the workspace loaded for references and symbols.
class WorkspaceChecker {
public:
    WorkspaceChecker(const Client& client, DiagnosticBoard& board) : client_(client), board_(board) {}
    /// Asks the client for the token under which the first round reports its progress.
    void createProgress();
    void run(Analysis& analysis, const Snapshot& snapshot);
    /// Answers `workspace/diagnostic`.
    Json pull(Request& request);

private:
    void startRound(Analysis& analysis, const Snapshot& snapshot);
    void checkFile(Converter& converter, const std::string& path);
    void reportProgress();

    const Client& client_;
    DiagnosticBoard& board_;
    uint64_t revision_ = 0;
    bool isDone_ = false;
    std::vector<std::string> paths_;
    std::set<std::string> queued_;
    size_t next_ = 0;
    std::set<std::string> reported_;
    std::atomic<bool> hasProgressToken_ = false;
    int percentage_ = -1;
};

}  // namespace slanglens::server
