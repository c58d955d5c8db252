#include "server/project/missing.h"

#include <algorithm>

#include "base/letters.h"
#include "base/paths.h"
#include "server/system/files.h"
#include "server/system/pattern.h"
#include "server/system/text.h"

namespace slanglens::server {

bool isIgnoredByGit(const std::string& path, const std::string& root) {
    // The nearest file that has a say decides.
    for (std::string folder = parentPath(path); isWithin(folder, root); folder = parentPath(folder)) {
        const std::string text = readText(joinPath(folder, ".gitignore")).value_or("");
        std::optional<bool> verdict;
        for (const std::string_view line : split(text, '\n')) {
            if (trimmed(line).empty() || line.starts_with('#')) continue;
            try {
                if (const std::optional<bool> selects = PathPattern(trimmed(line), folder).selects(path))
                    verdict = selects;
            } catch (const PatternError&) {
                // Git skips a pattern that it cannot read.
                continue;
            }
        }
        if (verdict) return *verdict;
    }
    return false;
}

std::string likelyFolder(const std::string& from, const std::string& suffix, const std::string& root) {
    constexpr size_t mostLevels = 3;
    constexpr size_t mostChildren = 64;
    if (isAbsolutePath(suffix)) return {};
    std::string folder = parentPath(from);
    // What lies directly below `/home` or `/tmp` belongs to others.
    for (size_t level = 0; namesInPath(folder).size() > 1; folder = parentPath(folder)) {
        if (!isWithin(folder, root) && ++level > (root.empty() ? mostLevels : 1)) break;
        std::vector<std::string> bases{folder};
        for (const FolderEntry& entry : listFolder(folder)) {
            if (entry.isFolder && bases.size() <= mostChildren) bases.push_back(joinPath(folder, entry.name));
        }
        for (const std::string& base : bases) {
            for (const char* inner : {"", "include", "shaders"}) {
                std::string candidate = joinPath(base, inner);
                if (const std::string path = joinPath(candidate, suffix); path != from && isFile(path))
                    return candidate;
            }
        }
    }
    return {};
}

std::string emptySubmoduleFor(const std::string& suffix, const std::vector<std::string>& folders,
                              const std::string& root) {
    const std::string text = root.empty() ? "" : readText(joinPath(root, ".gitmodules")).value_or("");
    std::vector<std::string> names;
    for (const std::string_view name : namesInPath(suffix))
        names.push_back(plainLetters(name.substr(0, name.find('.'))));
    for (const std::string_view line : split(text, '\n')) {
        const size_t equals = line.find('=');
        if (equals == std::string_view::npos || trimmed(line.substr(0, equals)) != "path") continue;
        std::string relative(trimmed(line.substr(equals + 1)));
        const std::string submodule = joinPath(root, relative);
        const auto leadsInside = [&](const std::string& folder) {
            return isWithin(joinPath(folder, suffix), submodule);
        };
        const bool isLikely = std::ranges::any_of(folders, leadsInside) ||
                              std::ranges::count(names, plainLetters(fileName(submodule))) > 0;
        if (isLikely && listFolder(submodule).empty()) return relative;
    }
    return {};
}

}  // namespace slanglens::server
