// What the client is showing, so that nothing is sent twice and nothing stale overwrites what is newer.
//
// Diagnostics are pushed until the client first pulls them. Open and closed files switch over apart, since some
// clients pull only the former.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "server/lsp/client.h"

namespace slanglens::server {

/// Any thread may use it.
class DiagnosticBoard {
public:
    explicit DiagnosticBoard(const Client& client) : client_(client) {}

    /// Also when it is opened.
    void edited(const OpenDocument& document);
    /// Unless `keeps`, it clears them. Otherwise the next round over the workspace replaces them.
    void closed(const OpenDocument& document, bool keeps);

    void setOpen(const OpenDocument& document, Json diagnostics);
    void setSlow(const OpenDocument& document, Json diagnostics);
    /// The code that examples do not run.
    void setUntaken(const OpenDocument& document, Json diagnostics);
    void setClosed(const std::string& uri, Json diagnostics);
    /// Ends a round over the workspace, and clears those of all other closed files.
    void keepClosed(const std::set<std::string>& uris);

    void documentsArePulled() { startPulling(pullsOpen_); }
    void workspaceIsPulled() { startPulling(pullsClosed_); }
    /// Asks for a pull if an edit has had none that tells its result. Neovim skips one when the cursor leaves the file.
    void askForMissedPulls();
    /// A `DocumentDiagnosticReport` of the file's own diagnostics and of the slow ones that are known.
    Json documentReport(const std::string& uri, Json own, const Json& previousId);
    /// A `WorkspaceDiagnosticReport` of the files that have diagnostics, and of those that the client has an id for.
    Json workspaceReport(std::map<std::string, Json> previousIds);

private:
    using Clock = std::chrono::steady_clock;

    struct Entry {
        /// The text that is open, or null.
        std::shared_ptr<const std::string> text;
        int64_t version = 0;
        bool isCurrent = false;
        Json own = Json::array();
        Json slow = Json::array();
        Json untaken = Json::array();
        /// The answer to the last pull of the document.
        Json pulled = Json::array();
        /// By when the client should have pulled after the last edit.
        Clock::time_point pullDue = Clock::time_point::max();

        Json all() const;
    };

    bool isPulled(const Entry& entry) const { return entry.text != nullptr ? pullsOpen_ : pullsClosed_; }
    void startPulling(bool& flag);
    void push(const std::string& uri, const Entry& entry);
    void withdraw(const std::string& uri);
    void askToPullAgain() const;

    const Client& client_;
    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
    /// Those whose last push was not empty.
    std::set<std::string> pushed_;
    /// Files for which the client may still show an old pull of the document, and how many more reports name them.
    std::map<std::string, int> lingering_;
    bool pullsOpen_ = false;
    bool pullsClosed_ = false;
    bool closedHaveChanged_ = false;
};

}  // namespace slanglens::server
