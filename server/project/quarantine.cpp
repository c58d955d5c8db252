#include "server/project/quarantine.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/paths.h"
#include "server/system/files.h"
#include "server/system/text.h"
#include "server/system/version.h"

namespace slanglens::server {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::system_clock;

/// A server that starts later than this after a crash tries everything again.
constexpr auto memory = 30min;
/// After a file's second crash. It doubles with each further one, since an editor may save at every key.
constexpr auto firstPause = 15s;
constexpr size_t suspectsThatHoldAll = 3;

}  // namespace

void Quarantine::start(const std::vector<std::string>& roots) {
    const size_t key = std::hash<std::string>()(fmt::format("{}\n{}", version(), joined(roots, "\n")));
    const std::lock_guard lock(mutex_);
    for (const Crash& crash : keepCrashesIn(fmt::format("{}/crashes/{:016x}", cacheFolder(), key))) {
        if (std::chrono::abs(Clock::now() - crash.time) > memory) continue;
        lastCrash_ = crash.time;
        if (!holds_.contains(crash.path)) ++suspects_;
        if (crash.path.empty()) continue;
        holds_[crash.path].since = crash.time;
        ++holds_[crash.path].crashes;
    }
    for (auto& [path, hold] : holds_) hold.isOver = mayEnd(path, hold);
}

bool Quarantine::mayEnd(const std::string& path, const Hold& hold) {
    // A buffer with no file cannot be saved, so it only waits.
    const std::optional<Time> written = timeOfWrite(path);
    const int pauses = written ? hold.crashes - 1 : hold.crashes + 1;
    if (pauses > 0 && Clock::now() < hold.since + firstPause * (1 << std::min(pauses - 1, 10))) return false;
    return !written || *written > hold.since;
}

bool Quarantine::refresh() {
    const std::lock_guard lock(mutex_);
    bool hasReleased = false;
    for (auto& [path, hold] : holds_) {
        if (!hold.isOver && mayEnd(path, hold)) hasReleased = hold.isOver = true;
    }
    return hasReleased;
}

bool Quarantine::hides(const std::string& path) {
    if (suspects_ == 0) return false;
    const std::lock_guard lock(mutex_);
    const auto found = holds_.find(path);
    return found != holds_.end() && found->second.crashes > 0 && !found->second.isOver;
}

bool Quarantine::skips(const std::string& path) {
    if (suspects_ < suspectsThatHoldAll) return hides(path);
    const std::lock_guard lock(mutex_);
    const auto [found, isNew] = holds_.try_emplace(path, Hold{lastCrash_});
    if (isNew) found->second.isOver = mayEnd(path, found->second);
    return !found->second.isOver;
}

std::vector<std::string> Quarantine::hiddenFiles() {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> paths;
    for (const auto& [path, hold] : holds_) {
        if (hold.crashes > 0 && !hold.isOver) paths.push_back(path);
    }
    return paths;
}

std::string Quarantine::notice() {
    std::vector<std::string> names = hiddenFiles();
    if (names.empty() && allowsClosedFiles()) return {};
    for (std::string& name : names) name = fmt::format("'{}'", fileName(name));
    std::string text = "slanglens crashed, and has started again. Its log has the details.";
    if (suspects_ >= suspectsThatHoldAll) {
        text += " It now leaves each file alone until you save it.";
    } else if (!names.empty()) {
        text += fmt::format(" It leaves {} alone until you save it.", joined(names, " and "));
    }
    return allowsClosedFiles() ? text : text + " Closed files are not checked.";
}

}  // namespace slanglens::server
