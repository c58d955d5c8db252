// Inline values for the client. The slow worker finds them in its spare time, and any request reads those that are
// there.
#pragma once

#include <atomic>
#include <mutex>

#include "server/features/hover.h"
#include "server/features/inline_values.h"
#include "server/lsp/diagnostic_board.h"
#include "server/lsp/request.h"

namespace slanglens::server {

class LiveValues {
public:
    LiveValues(const Client& client, DiagnosticBoard& board) : client_(client), board_(board) {}

    /// Any thread may call these.
    bool mayHaveWork(const Snapshot& snapshot) const;
    std::optional<Hover> hover(const Request& request, const Document& document, uint32_t offset) const;
    /// Each is a `Command`.
    std::vector<Json> commandsAt(Request& request, const Document& document, uint32_t offset) const;

    /// These are the slow worker's. The first does a little, and returns whether that was all.
    bool work(Analysis& analysis, const Snapshot& snapshot);
    void addHints(Request& request, const Document& document, FileRange range, Json& hints);
    Json choose(Request& request, ValueScope scope, const Json& argument);

private:
    using Clock = InlineValues::Clock;
    using Files = std::map<std::string, FileValues>;

    /// Null unless they are those of the snapshot's texts.
    std::shared_ptr<const FileValues> currentFor(const Snapshot& snapshot, const std::string& path) const;
    /// Runs all that the file's values need.
    void finish(Request& request, const std::string& path);
    void publish(Analysis& analysis, const Snapshot& snapshot);

    const Client& client_;
    DiagnosticBoard& board_;
    InlineValues values_;
    uint64_t publishedVersion_ = 0;
    /// Since when the client may be showing what no longer holds.
    std::optional<Clock::time_point> outdatedSince_;
    /// The texts on which the work failed by a fault, which is not repeated.
    OpenTexts faulty_;

    std::atomic<bool> hasValues_ = false;
    mutable std::mutex mutex_;
    std::shared_ptr<const Files> published_ = std::make_shared<Files>();
};

template <ValueScope scope>
Json chooseValues(Request& request, const Json& argument) {
    return request.values->choose(request, scope, argument);
}

}  // namespace slanglens::server
