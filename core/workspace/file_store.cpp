#include "workspace/file_store.h"

#include <algorithm>
#include <utility>

#include "base/diagnostics/projects.h"
#include "base/diagnostics/workspace.h"
#include "builtins/library.h"
#include "workspace/learned.h"
#include "workspace/paths.h"

namespace slanglens::workspace {
namespace {

size_t sharedFolders(std::string_view left, std::string_view right) {
    const auto end = std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first;
    return static_cast<size_t>(std::count(left.begin(), end, '/'));
}

std::string describeSearch(const std::vector<std::string>& folders) {
    constexpr size_t mostNamed = 4;
    std::string text;
    for (size_t index = 0; index < std::min(folders.size(), mostNamed); ++index) {
        text += fmt::format("{}'{}'", index == 0 ? "it is not in " : " or ", folders[index]);
    }
    if (folders.size() > mostNamed) text += fmt::format(" or {} more folders", folders.size() - mostNamed);
    return text + (text.empty() ? "add" : ". Add") + " its folder with -I or 'slang.additionalSearchPaths'";
}

}  // namespace

FileStore::FileStore(Host& host) : host_(host) {
    for (const builtins::LibraryFile& file : builtins::library().files) {
        const std::string path = builtinPath(file.name);
        files_[path] = {sources_.addFile(path, std::string(file.text))};
    }
}

FileId FileStore::find(const std::string& path) const {
    const auto found = files_.find(path);
    return found != files_.end() && found->second.exists ? found->second.id : FileId::None;
}

FileId FileStore::open(const std::string& path) {
    if (files_.contains(path)) {
        if (find(path) == FileId::None) refresh(path);
        return find(path);
    }
    std::optional<std::string> text = host_.read(path);
    if (!text) return FileId::None;
    const FileId id = sources_.addFile(path, std::move(*text));
    files_[path] = {id};
    return id;
}

FileStore::Change FileStore::refresh(const std::string& path) {
    const auto found = files_.find(path);
    if (found == files_.end()) return {true, std::nullopt};
    Entry& entry = found.value();
    std::optional<std::string> text = host_.read(path);
    const bool existed = entry.exists;
    entry.exists = text.has_value();
    FileEdit edit = sources_.setText(entry.id, std::move(text).value_or(""));
    if (std::exchange(entry.isForgotten, false) || existed != entry.exists) return {true, std::nullopt};
    if (edit.oldEnd == edit.begin && edit.newEnd == edit.begin) return {};
    return {false, std::move(edit)};
}

void FileStore::forget(FileId file) {
    if (pathOf(file).starts_with(builtinPrefix)) return;
    files_[pathOf(file)] = {file, false, true};
    sources_.file(file) = SourceFile(pathOf(file), {}, sources_.bytes({file, 0, 0}).segment);
}

FileId FileStore::openIn(const std::vector<std::string>& folders, const std::vector<std::string>& paths) {
    for (const std::string& folder : folders) {
        for (const std::string& relative : paths) {
            const std::string path = appendPath(folder, relative);
            const FileId file = host_.exists(path) ? open(host_.canonical(path)) : FileId::None;
            if (file != FileId::None) return file;
        }
    }
    return FileId::None;
}

FileId FileStore::searchMapped(const Search& search) {
    for (const auto& [start, folder] : search.options->includeMappings) {
        for (const std::string& path : search.paths) {
            if (!isWithin(path, start)) continue;
            const FileId file = openIn({folder}, {std::string(relativePath(path, start))});
            if (file != FileId::None) return file;
        }
    }
    return FileId::None;
}

FileId FileStore::searchLearned(const Search& search, Diagnostics& diagnostics) {
    if (search.options->learned == nullptr) return FileId::None;
    for (const Stated& folder : search.options->learned->searchPaths) {
        const FileId file = openIn({folder.value}, search.paths);
        if (file == FileId::None || file == search.from) continue;
        diagnostics.report(search.where, diag::assumedOption, "the search path '" + folder.value + "'", folder.origin);
        return file;
    }
    return FileId::None;
}

FileId FileStore::searchWorkspace(const Search& search, Diagnostics& diagnostics) {
    const std::string& from = pathOf(search.from);
    std::vector<std::string> matches;
    for (const std::string& relative : search.paths) {
        for (const std::string& match : host_.findBySuffix(from, relative)) matches.push_back(host_.canonical(match));
    }
    std::erase(matches, from);
    std::sort(matches.begin(), matches.end(), [&](const std::string& left, const std::string& right) {
        const size_t leftShared = sharedFolders(left, from);
        const size_t rightShared = sharedFolders(right, from);
        return leftShared != rightShared ? leftShared > rightShared : left < right;
    });
    matches.erase(std::unique(matches.begin(), matches.end()), matches.end());
    if (const FileId stated = matches.size() != 1 ? searchLearned(search, diagnostics) : FileId::None;
        stated != FileId::None)
        return stated;
    if (matches.size() > 1)
        diagnostics.report(search.where, diag::ambiguousPath, search.paths.front(), matches[0], matches[1]);
    return matches.empty() ? FileId::None : open(matches.front());
}

FileId FileStore::search(const Search& search, const DiagnosticKind& notFound, Diagnostics& diagnostics) {
    const std::string& from = pathOf(search.from);
    std::vector<std::string> folders;
    FileId file = FileId::None;
    if (from.starts_with(builtinPrefix)) {
        file = find(builtinPath(search.paths.front()));
    } else {
        if (!parentPath(from).empty()) folders.emplace_back(parentPath(from));
        folders.insert(folders.end(), search.options->searchPaths.begin(), search.options->searchPaths.end());
        file = searchMapped(search);
        if (file == FileId::None) file = openIn(folders, search.paths);
        if (file == FileId::None) file = searchWorkspace(search, diagnostics);
        if (file == FileId::None) file = openIn(search.lastFolders, search.paths);
    }
    if (file != FileId::None) return file;
    if (search.fallback != FileId::None) {
        if (!from.starts_with(builtinPrefix))
            diagnostics.report(search.where, diag::ownPlayground, search.paths.front());
        return search.fallback;
    }
    std::string reason = host_.explainMissing(from, search.paths.front(), folders);
    if (reason.empty()) reason = describeSearch(folders);
    for (const std::string& folder : folders) {
        const std::string path = appendPath(folder, search.paths.front());
        if (host_.exists(path)) reason = fmt::format("'{}' is there, but it cannot be read", path);
        if (path.ends_with(".slang") && host_.exists(path + "-module"))
            reason = fmt::format("'{}-module' is precompiled, which slanglens cannot read; it needs the source", path);
    }
    diagnostics.report(search.where, notFound, search.paths.front(), reason);
    return file;
}

}  // namespace slanglens::workspace
