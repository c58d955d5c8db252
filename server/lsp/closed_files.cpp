#include "server/lsp/closed_files.h"

#include <algorithm>
#include <list>
#include <thread>
#include <utility>

#include "base/activity.h"
#include "base/cancellation.h"
#include "server/lsp/file_diagnostics.h"
#include "server/system/heap.h"
#include "server/system/runs.h"
#include "server/system/thread.h"
#include "workspace/paths.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

/// Another compiler doubles the memory of a round, so it is started only for what takes about a second.
constexpr size_t filesPerThread = 256;
constexpr size_t filesInRun = 8;
constexpr size_t filesBetweenReleases = 16;

/// The files of the module that `path` belongs to. An edit to it may have made it the owner of any of them.
std::vector<std::string> partsBeside(Analysis& analysis, const std::string& path) {
    std::vector<std::string> parts;
    if (analysis.project().quarantine().skips(path)) return parts;
    const Activity activity("finding the module of", path);
    workspace::Workspace& workspace = analysis.workspace();
    if (const sema::Module* module = workspace.moduleOf(path)) {
        for (const FileId file : workspace.filesOf(*module)) parts.push_back(analysis.sources().file(file).path());
    }
    return parts;
}

std::set<std::string> loadedFiles(Analysis& analysis) {
    std::set<std::string> paths;
    workspace::Workspace& workspace = analysis.workspace();
    for (const sema::Module* module : workspace.loadedModules()) {
        for (const FileId file : workspace.filesOf(*module)) paths.insert(analysis.sources().file(file).path());
    }
    return paths;
}

}  // namespace

void ClosedFileChecker::takeInChanges(Analysis& analysis) {
    if (revision_ == analysis.revision()) return;
    helpers_.clear();
    const std::optional<std::vector<std::string>> changes = analysis.editsSince(revision_);
    const uint64_t earlier = std::exchange(revision_, analysis.revision());
    if (!changes) return inputs_.clear();
    const std::set<std::string, std::less<>> changed(changes->begin(), changes->end());
    const std::vector<std::string> keys = analysis.workspace().takeReassignedKeys();
    const std::set<std::string> reassigned(keys.begin(), keys.end());
    std::erase_if(inputs_, [&](const auto& entry) {
        return changed.contains(entry.first) || reassigned.contains(workspace::ownerKeyOf(entry.first)) ||
               std::ranges::any_of(entry.second, [&](Name input) { return changed.contains(input.text()); });
    });
    try {
        for (const std::string& path : changed) {
            for (const std::string& part : partsBeside(analysis, path)) inputs_.erase(part);
        }
    } catch (const Cancelled&) {
        revision_ = earlier;
        throw;
    } catch (...) {
        inputs_.clear();
        throw;
    }
}

void ClosedFileChecker::check(Analysis& analysis, const Snapshot& snapshot, const std::set<std::string>& paths,
                              const std::function<void()>& first, const Progress& progress) {
    std::erase_if(inputs_, [&](const auto& entry) { return !paths.contains(entry.first); });
    if (!paths.empty()) analysis.workspace().watchOwnersOf(*paths.begin());
    // Another thread would have to load again what this one has.
    const std::set<std::string> loaded = loadedFiles(analysis);
    std::vector<std::string> own;
    std::vector<std::string> shared;
    for (const std::string& path : paths) {
        if (!inputs_.contains(path)) (loaded.contains(path) ? own : shared).push_back(path);
    }
    done_ = 0;
    const auto checkHere = [&, total = own.size() + shared.size()](const std::string& path) {
        progress(done_, total);
        checkFile(analysis, snapshot, path);
    };
    const auto checkOwn = [&] {
        first();
        for (const std::string& path : own) checkHere(path);
    };
    checkOnAllCores(analysis, snapshot, std::move(shared), checkOwn, checkHere);
    std::set<std::string> uris;
    for (const std::string& path : paths) {
        if (!inputs_.contains(path)) checkHere(path);
        uris.insert(snapshot.uriOf(path));
    }
    board_.keepClosed(uris);
    if (done_ != 0) releaseFreeMemory();
}

void ClosedFileChecker::checkOnAllCores(Analysis& analysis, const Snapshot& snapshot, std::vector<std::string> shared,
                                        const std::function<void()>& first,
                                        const std::function<void(const std::string&)>& checkHere) {
    startHelpers(analysis, shared.size());
    FileRuns runs(std::move(shared), filesInRun);
    std::atomic<bool> isStopped = false;
    std::list<AnalysisThread> threads;
    const auto join = [&] {
        threads.clear();
        for (const auto& helper : helpers_) analysis.watchFilesOf(*helper);
    };
    try {
        for (const auto& helper : helpers_) {
            threads.emplace_back([&, &compiler = *helper] {
                const CancellationScope scope(isStopped);
                try {
                    runs.drain([&](const std::string& path) { checkFile(compiler, snapshot, path); });
                } catch (const std::exception&) {
                    // Whatever it leaves has no result, and so is taken up by the calling thread.
                    isStopped = true;
                }
            });
        }
        first();
        runs.drain(checkHere);
    } catch (...) {
        isStopped = true;
        join();
        throw;
    }
    join();
    helpers_.clear();
}

void ClosedFileChecker::startHelpers(Analysis& analysis, size_t fileCount) {
    const size_t threadCount = std::min<size_t>(std::thread::hardware_concurrency(), fileCount / filesPerThread);
    while (helpers_.size() + 1 < threadCount) {
        Analysis& helper = *helpers_.emplace_back(std::make_unique<Analysis>(analysis.project()));
        for (const std::string& path : analysis.bufferPaths()) helper.setBuffer(path, analysis.buffer(path));
    }
}

void ClosedFileChecker::checkFile(Analysis& analysis, const Snapshot& snapshot, const std::string& path) {
    checkCancelled();
    Converter converter(client_, analysis, snapshot);
    ClosedFileResult result = checkClosed(converter, path);
    board_.setClosed(snapshot.uriOf(path), std::move(result.diagnostics));
    analysis.workspace().trim(analysis.bufferPaths());
    // What one thread has freed is of no use to the others until the system has it back.
    if (++done_ % filesBetweenReleases == 0) releaseFreeMemory();
    const std::lock_guard lock(mutex_);
    inputs_[path] = std::vector<Name>(result.inputs.begin(), result.inputs.end());
}

}  // namespace slanglens::server
