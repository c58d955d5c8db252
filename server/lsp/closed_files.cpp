#include "server/lsp/closed_files.h"

#include <algorithm>
#include <list>
#include <thread>

#include "base/cancellation.h"
#include "server/features/diagnostics.h"
#include "server/lsp/file_diagnostics.h"
#include "server/system/thread.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

/// Neighbours share imports, so a thread takes a run of them. With fewer, another compiler costs more than it saves.
constexpr size_t filesInRun = 8;

/// The files of the module that `path` belongs to. An edit to it may have made it the owner of any of them.
std::vector<std::string> partsBeside(Analysis& analysis, const std::string& path) {
    std::vector<std::string> parts;
    workspace::Workspace& workspace = analysis.workspace();
    if (const sema::Module* module = workspace.moduleOf(path)) {
        for (const FileId file : workspace.filesOf(*module)) parts.push_back(analysis.sources().file(file).path());
    }
    return parts;
}

}  // namespace

void ClosedFileChecker::takeInChanges(Analysis& analysis) {
    if (revision_ == analysis.revision()) return;
    helpers_.clear();
    const std::optional<std::vector<std::string>> changes = analysis.editsSince(revision_);
    revision_ = analysis.revision();
    if (!changes) return inputs_.clear();
    const std::set<std::string> changed(changes->begin(), changes->end());
    std::erase_if(inputs_, [&](const auto& entry) {
        return changed.contains(entry.first) ||
               std::ranges::any_of(entry.second, [&](const std::string& input) { return changed.contains(input); });
    });
    try {
        for (const std::string& path : changed) {
            for (const std::string& part : partsBeside(analysis, path)) inputs_.erase(part);
        }
    } catch (...) {
        inputs_.clear();
        throw;
    }
}

void ClosedFileChecker::check(Analysis& analysis, const Snapshot& snapshot, const std::set<std::string>& paths,
                              const std::function<void()>& first, const Progress& progress) {
    std::erase_if(inputs_, [&](const auto& entry) { return !paths.contains(entry.first); });
    Queue queue;
    for (const std::string& path : paths) {
        if (!inputs_.contains(path)) queue.paths.push_back(path);
    }
    startHelpers(analysis, queue.paths.size());

    std::list<AnalysisThread> threads;
    const auto join = [&] {
        threads.clear();
        for (const auto& helper : helpers_) analysis.watchFilesOf(*helper);
    };
    try {
        for (const auto& helper : helpers_) {
            threads.emplace_back([&, &own = *helper] {
                const CancellationScope scope(queue.isStopped);
                try {
                    drain(own, snapshot, queue, nullptr);
                } catch (const std::exception&) {
                    // Whatever it leaves has no result, and so is taken up below or by the next call.
                    queue.isStopped = true;
                }
            });
        }
        first();
        drain(analysis, snapshot, queue, progress);
    } catch (...) {
        queue.isStopped = true;
        join();
        throw;
    }
    join();
    helpers_.clear();
    std::erase_if(queue.paths, [&](const std::string& path) { return inputs_.contains(path); });
    queue.next = 0;
    drain(analysis, snapshot, queue, nullptr);

    std::set<std::string> uris;
    for (const std::string& path : paths) uris.insert(snapshot.uriOf(path));
    board_.keepClosed(uris);
}

void ClosedFileChecker::startHelpers(Analysis& analysis, size_t fileCount) {
    const size_t threadCount = std::min<size_t>(std::thread::hardware_concurrency(), fileCount / filesInRun);
    while (helpers_.size() + 1 < threadCount) {
        Analysis& helper = *helpers_.emplace_back(std::make_unique<Analysis>(analysis.project()));
        for (const std::string& path : analysis.bufferPaths()) helper.setBuffer(path, analysis.buffer(path));
    }
}

void ClosedFileChecker::drain(Analysis& analysis, const Snapshot& snapshot, Queue& queue, const Progress& progress) {
    const size_t total = queue.paths.size();
    for (size_t first = queue.next.fetch_add(filesInRun); first < total; first = queue.next.fetch_add(filesInRun)) {
        for (size_t index = first; index < std::min(first + filesInRun, total); ++index) {
            checkCancelled();
            if (progress != nullptr) progress(queue.done, total);
            const std::string& path = queue.paths[index];
            Converter converter(client_, analysis, snapshot);
            std::vector<std::string> inputs;
            Json list = listGuarded(converter, path, [&](const Document& document) {
                inputs = filesBehind(analysis, path);
                return listFor(converter, document, diagnose(analysis, path));
            });
            board_.setClosed(snapshot.uriOf(path), std::move(list));
            ++queue.done;
            const std::lock_guard lock(mutex_);
            inputs_[path] = std::move(inputs);
        }
    }
}

}  // namespace slanglens::server
