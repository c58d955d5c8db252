#include "workspace/trim.h"

#include <algorithm>
#include <ranges>

#include "sema/body.h"
#include "sema/check.h"

namespace slanglens::workspace {
namespace {

/// About 5 MB. It holds the imports that neighbouring files share.
constexpr size_t tokenBudget = 50'000;
/// What a module costs with no tokens at all. It also bounds their number, and so the time that trimming takes.
constexpr size_t tokensOfEmptyModule = 400;
constexpr uint64_t always = UINT64_MAX;

size_t tokenCountOf(const LoadedModule& loaded) {
    size_t count = tokensOfEmptyModule;
    for (const auto& file : loaded.files) count += file->tokens->all.size();
    return count;
}

void evict(ModuleGraph& graph, FileStore& store, const HashSet<const LoadedModule*>& modules) {
    HashSet<FileId> unread;
    for (const LoadedModule* loaded : modules) {
        for (const FileId file : loaded->filesRead()) unread.insert(file);
    }
    graph.discard([&](const LoadedModule& loaded) { return modules.contains(&loaded); });
    for (const auto& loaded : graph.modules()) {
        for (const FileId file : loaded->filesRead()) unread.erase(file);
    }
    for (const FileId file : unread) store.forget(file);
}

}  // namespace

bool trimModules(ModuleGraph& graph, FileStore& store, std::span<const FileId> kept) {
    // An import counts as used whenever its importer is.
    HashMap<const LoadedModule*, uint64_t> uses;
    std::vector<std::pair<uint64_t, LoadedModule*>> others;
    for (const auto& loaded : graph.modules() | std::views::drop(1) | std::views::reverse) {
        const bool isKept = std::ranges::any_of(kept, [&](FileId file) { return loaded->readerOf(file) != nullptr; });
        const uint64_t use = isKept ? always : std::max(loaded->lastUse, uses[loaded.get()]);
        for (const LoadedModule::Link& link : loaded->links) uses[link.imported] = std::max(uses[link.imported], use);
        if (use == always) continue;
        loaded->lastUse = use;
        others.emplace_back(use, loaded.get());
    }
    std::ranges::stable_sort(others, std::greater(), [](const auto& other) { return other.first; });

    HashSet<const LoadedModule*> evicted;
    size_t tokens = 0;
    for (const auto& [use, loaded] : others) {
        tokens += tokenCountOf(*loaded);
        if (use == others.front().first) {
            sema::forEachDecl(loaded->module->root, sema::discardBody);
            for (const auto& file : loaded->files) file->tokens->history = nullptr;
        } else if (tokens > tokenBudget) {
            evicted.insert(loaded);
        }
    }
    if (!evicted.empty()) evict(graph, store, evicted);
    return !evicted.empty();
}

}  // namespace slanglens::workspace
