// Pushing diagnostics. The quick worker owns those of open files. The slow one owns those of closed files, and
// adds to open ones what takes long to find: the targets' errors, and notes on imports that have errors.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "server/lsp/request.h"

namespace slanglens::server {

/// What the client is showing, so that nothing is sent twice and nothing stale overwrites what is newer.
class DiagnosticBoard {
public:
    explicit DiagnosticBoard(const Client& client) : client_(client) {}

    /// Also when it is opened.
    void edited(const OpenDocument& document);
    /// Unless `keeps`, it clears them. Otherwise the next round over the workspace replaces them.
    void closed(const OpenDocument& document, bool keeps);

    void setOpen(const OpenDocument& document, Json diagnostics);
    void setSlow(const OpenDocument& document, Json diagnostics);
    void setClosed(const std::string& uri, Json diagnostics);
    /// Clears those of all other closed files.
    void keepClosed(const std::set<std::string>& uris);

private:
    struct Entry {
        /// The text that is open, or null.
        std::shared_ptr<const std::string> text;
        bool isCurrent = false;
        Json own = Json::array();
        Json slow = Json::array();
    };

    void publish(const std::string& uri, const Entry& entry, const OpenDocument* document);

    const Client& client_;
    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

/// The quick worker's background work.
class OpenFileChecker {
public:
    OpenFileChecker(const Client& client, DiagnosticBoard& board) : client_(client), board_(board) {}
    void run(Analysis& analysis, const Snapshot& snapshot);

private:
    void reportSettings(Analysis& analysis, const Snapshot& snapshot);

    const Client& client_;
    DiagnosticBoard& board_;
    /// The revision at which each was last checked.
    std::map<std::string, uint64_t> checked_;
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
