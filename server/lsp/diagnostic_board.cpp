#include "server/lsp/diagnostic_board.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace slanglens::server {
namespace {

/// Longer than clients wait for typing to pause.
constexpr std::chrono::milliseconds pullDelay(500);

/// When a tab closes, VS Code keeps what it shows for the file but forgets the result id. It drops the answer to a pull
/// that is under way, and until then it ignores reports on the workspace that name the file.
constexpr int lingeringReports = 3;

/// Those of `more` that the list lacks.
Json without(Json more, const Json& list) {
    std::erase_if(more.get_ref<Json::array_t&>(),
                  [&](const Json& item) { return std::find(list.begin(), list.end(), item) != list.end(); });
    return more;
}

Json concatenated(Json list, const Json& more) {
    for (Json& item : without(more, list)) list.push_back(std::move(item));
    return list;
}

/// The id is a hash, so it holds across edits and restarts.
Json reportOf(Json diagnostics, const Json& previousId) {
    const std::string id = std::to_string(std::hash<Json>()(diagnostics));
    Json report = {{"kind", previousId == id ? "unchanged" : "full"}, {"resultId", id}};
    if (previousId != id) report["items"] = std::move(diagnostics);
    return report;
}

}  // namespace

Json DiagnosticBoard::Entry::all() const { return concatenated(concatenated(own, slow), untaken); }

void DiagnosticBoard::push(const std::string& uri, const Entry& entry) {
    Json params = {{"uri", uri}, {"diagnostics", entry.all()}};
    if (entry.text != nullptr) params["version"] = entry.version;
    if (params["diagnostics"].empty()) {
        pushed_.erase(uri);
    } else {
        pushed_.insert(uri);
    }
    client_.connection.notify("textDocument/publishDiagnostics", std::move(params));
}

void DiagnosticBoard::withdraw(const std::string& uri) {
    if (pushed_.contains(uri)) push(uri, {});
}

void DiagnosticBoard::askToPullAgain() const {
    if (client_.can("workspace/diagnostics/refreshSupport"))
        client_.connection.request("workspace/diagnostic/refresh", nullptr);
}

void DiagnosticBoard::startPulling(bool& flag) {
    const std::lock_guard lock(mutex_);
    if (lookup(client_.capabilities, "textDocument/diagnostic").is_null() || std::exchange(flag, true)) return;
    for (const auto& [uri, entry] : entries_) {
        if (isPulled(entry)) withdraw(uri);
    }
}

void DiagnosticBoard::edited(const OpenDocument& document) {
    const std::lock_guard lock(mutex_);
    Entry& entry = entries_[document.uri];
    entry.text = document.text;
    entry.version = document.version;
    entry.isCurrent = false;
    entry.pullDue = Clock::now() + pullDelay;

    if (pullsOpen_) withdraw(document.uri);
    entry.slow = entry.untaken = Json::array();
}

void DiagnosticBoard::closed(const OpenDocument& document, bool keeps) {
    const std::lock_guard lock(mutex_);
    Entry& entry = entries_[document.uri];
    if (!entry.pulled.empty()) {
        lingering_[document.uri] = lingeringReports;
        closedHaveChanged_ = true;
    }
    if (keeps && !pullsOpen_ && !pullsClosed_) {
        const bool isShown = entry.isCurrent && entry.untaken.empty();
        entry = {nullptr, 0, false, concatenated(entry.own, entry.slow)};
        // An edit drops some of them without a word to the client, since a new list was to follow.
        if (!isShown) push(document.uri, entry);
        return;
    }
    pullsOpen_ ? withdraw(document.uri) : push(document.uri, {});
    entries_.erase(document.uri);
}

void DiagnosticBoard::setOpen(const OpenDocument& document, Json diagnostics) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(document.uri);
    if (found == entries_.end() || found->second.text != document.text) return;
    Entry& entry = found->second;
    const bool wasCurrent = std::exchange(entry.isCurrent, true);
    if (wasCurrent && entry.own == diagnostics) return;
    entry.own = std::move(diagnostics);
    entry.slow = without(std::move(entry.slow), entry.own);
    // A client pulls again by itself after an edit of this file.
    if (pullsOpen_ && wasCurrent) askToPullAgain();
    if (!pullsOpen_) push(document.uri, entry);
}

void DiagnosticBoard::setSlow(const OpenDocument& document, Json diagnostics) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(document.uri);
    if (found == entries_.end() || found->second.text != document.text) return;
    // What both workers find must go as soon as the quick one finds it repaired.
    if (found->second.isCurrent) diagnostics = without(std::move(diagnostics), found->second.own);
    if (found->second.slow == diagnostics) return;
    found->second.slow = std::move(diagnostics);
    if (found->second.isCurrent) pullsOpen_ ? askToPullAgain() : push(document.uri, found->second);
}

void DiagnosticBoard::setUntaken(const OpenDocument& document, Json diagnostics) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(document.uri);
    if (found == entries_.end() || found->second.text != document.text || found->second.untaken == diagnostics) return;
    found->second.untaken = std::move(diagnostics);
    if (found->second.isCurrent) pullsOpen_ ? askToPullAgain() : push(document.uri, found->second);
}

void DiagnosticBoard::setClosed(const std::string& uri, Json diagnostics) {
    const std::lock_guard lock(mutex_);
    Entry& entry = entries_[uri];
    if (entry.text != nullptr || entry.own == diagnostics) return;
    entry.own = std::move(diagnostics);
    closedHaveChanged_ = true;
    if (!pullsClosed_) return push(uri, entry);
    // The next pull may have left before the client read the report that it would have to name.
    if (entry.own.empty()) lingering_[uri] = lingeringReports;
}

void DiagnosticBoard::keepClosed(const std::set<std::string>& uris) {
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [&](const auto& item) {
        const auto& [uri, entry] = item;
        if (entry.text != nullptr || uris.contains(uri)) return false;
        closedHaveChanged_ = closedHaveChanged_ || !entry.own.empty();
        if (pullsClosed_ && !entry.own.empty()) lingering_[uri] = lingeringReports;
        withdraw(uri);
        return true;
    });
    if (std::exchange(closedHaveChanged_, false) && pullsClosed_) askToPullAgain();
}

void DiagnosticBoard::askForMissedPulls() {
    const std::lock_guard lock(mutex_);
    if (!pullsOpen_) return;
    bool isMissed = false;
    for (auto& [uri, entry] : entries_) {
        if (!entry.isCurrent || Clock::now() < entry.pullDue) continue;
        entry.pullDue = Clock::time_point::max();
        isMissed = isMissed || entry.pulled != entry.all();
    }
    if (isMissed) askToPullAgain();
}

Json DiagnosticBoard::documentReport(const std::string& uri, Json own, const Json& previousId) {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(uri);
    if (found == entries_.end()) return reportOf(std::move(own), previousId);
    Json all = concatenated(concatenated(std::move(own), found->second.slow), found->second.untaken);
    // With two pulls under way, the client shows the first one's answer by the time that it reads the second's.
    const Json earlier = std::exchange(found->second.pulled, all);
    const bool isShown = earlier == all;
    if (!isShown && !earlier.empty()) lingering_[uri] = lingeringReports;
    return reportOf(std::move(all), isShown ? previousId : Json());
}

Json DiagnosticBoard::workspaceReport(std::map<std::string, Json> previousIds) {
    const std::lock_guard lock(mutex_);
    for (const auto& [uri, entry] : entries_) {
        if (!entry.own.empty() || !entry.slow.empty() || !entry.untaken.empty()) previousIds.try_emplace(uri);
        // A file whose tab is closed is not pulled again, although it may stay open and lose its unsaved edits.
        if (!entry.pulled.empty() && entry.pulled != entry.all()) previousIds[uri] = nullptr;
    }
    for (auto file = lingering_.begin(); file != lingering_.end();) {
        previousIds[file->first] = nullptr;
        file = --file->second == 0 ? lingering_.erase(file) : std::next(file);
    }
    Json items = Json::array();
    const Entry none;
    for (const auto& [uri, previousId] : previousIds) {
        const Entry& entry = entries_.contains(uri) ? entries_.at(uri) : none;
        if (entry.text != nullptr && !entry.isCurrent) continue;
        items.push_back(reportOf(entry.all(), previousId));
        items.back().update({{"uri", uri}, {"version", entry.text != nullptr ? Json(entry.version) : Json()}});
    }
    return {{"items", std::move(items)}};
}

}  // namespace slanglens::server
