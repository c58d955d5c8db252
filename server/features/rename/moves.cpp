// Following a file that moves with the imports and includes that name it, and with its own.
#include <algorithm>

#include "base/cancellation.h"
#include "base/paths.h"
#include "server/features/rename.h"
#include "server/features/support/declarations.h"
#include "server/features/support/file_graph.h"
#include "server/system/files.h"
#include "workspace/paths.h"

namespace slanglens::server {
namespace {

class Mover {
public:
    Mover(Analysis& analysis, const std::map<std::string, std::string>& moves) : analysis_(analysis), moves_(moves) {
        for (const auto& [from, to] : moves) origins_[to] = from;
    }

    /// What to write in place of the mention, if it would no longer lead to its file.
    std::optional<std::string> respelled(const std::string& path, const FileGraph::Link& link, char quote) const {
        const std::string from = mapped(moves_, path);
        const std::string target = mapped(moves_, link.target);
        const Mention& mention = link.mention;
        if (mention.kind == Mention::Kind::Module) {
            const std::string key = workspace::moduleKeyOfPath(path);
            if (workspace::moduleKeyOfPath(mention.paths().front()) != key || workspace::moduleKeyOfPath(from) == key)
                return std::nullopt;
            return spelled(mention, std::string(fileName(from)), quote);
        }
        if (from == path && target == link.target) return std::nullopt;
        std::vector<std::string> folders = analysis_.project().settingsFor(path).searchPaths;
        folders.insert(folders.begin(), parentPath(from));
        const std::string found = firstIn(folders, mention.paths());
        if (found == target) return std::nullopt;

        const size_t old = baseOf(path, link);
        if (old == folders.size()) {
            // Only the search of the workspace finds it, so the project's build has a folder that we do not know.
            const auto endsIt = [&](const std::string& relative) { return target.ends_with('/' + relative); };
            if (found.empty() && std::ranges::any_of(mention.paths(), endsIt)) return std::nullopt;
            std::string base = link.target;
            for (auto count = std::ranges::count(mention.paths().front(), '/'); count >= 0; --count)
                base = parentPath(base);
            folders.push_back(base);
        }
        // The same folder first, so that it reads as before.
        std::vector<std::string> bases = folders;
        bases.insert(bases.begin(), folders[old]);
        for (const std::string& base : bases) {
            const std::string relative(relativePath(target, base));
            if (isWithin(target, base) && firstIn(folders, {relative}) == target)
                return spelled(mention, relative, quote);
        }
        std::string ups;
        std::string folder = parentPath(from);
        for (; !folder.empty() && !isWithin(target, folder); folder = parentPath(folder)) ups += "../";
        return spelled(mention, folder.empty() ? target : ups + std::string(relativePath(target, folder)), quote);
    }

private:
    static std::string mapped(const std::map<std::string, std::string>& moves, const std::string& path) {
        for (std::string above = path; !above.empty(); above = parentPath(above)) {
            if (const auto move = moves.find(above); move != moves.end())
                return move->second + path.substr(above.size());
        }
        return path;
    }

    /// Once the files have moved.
    std::string firstIn(const std::vector<std::string>& folders, const std::vector<std::string>& paths) const {
        for (const std::string& folder : folders) {
            for (const std::string& relative : paths) {
                const std::string path = canonicalPath(joinPath(folder, relative));
                const std::string origin = mapped(origins_, path);
                if (isFile(origin) && mapped(moves_, origin) == path) return path;
            }
        }
        return {};
    }

    /// The index of the search folder in which it is found now, or their number.
    size_t baseOf(const std::string& path, const FileGraph::Link& link) const {
        const std::vector<std::string> folders = searchFolders(analysis_.project(), path);
        return std::ranges::find_if(folders,
                                    [&](const std::string& folder) {
                                        return std::ranges::any_of(
                                            link.mention.paths(), [&](const std::string& relative) {
                                                return canonicalPath(joinPath(folder, relative)) == link.target;
                                            });
                                    }) -
               folders.begin();
    }

    static std::string spelled(const Mention& old, std::string relative, char quote) {
        if (old.kind == Mention::Kind::Include) return quote + relative + (quote == '<' ? '>' : '"');
        if (!old.isQuoted) return importSpelling(relative);
        if (!old.name.ends_with(".slang") && relative.ends_with(".slang")) relative.erase(relative.rfind('.'));
        return '"' + relative + '"';
    }

    Analysis& analysis_;
    const std::map<std::string, std::string>& moves_;
    std::map<std::string, std::string> origins_;
};

}  // namespace

std::vector<TextEdit> followMoves(Analysis& analysis, const std::map<std::string, std::string>& moves) {
    std::vector<std::string> moved;
    for (const auto& move : moves) moved.push_back(move.first);
    std::erase_if(moved, [](const std::string& path) { return !isShaderSource(path); });
    const FileGraph graph(analysis, moved);
    const Mover mover(analysis, moves);
    std::vector<TextEdit> edits;
    for (const auto& [path, file] : graph.files()) {
        checkCancelled();
        if (!isAbsolutePath(path) || isInstalledPath(path)) continue;
        for (const FileGraph::Link& link : file.links) {
            if (link.target.empty()) continue;
            const std::optional<std::string> text = mover.respelled(path, link, file.text[link.mention.begin]);
            if (const auto document = text ? openDocument(analysis, path) : std::nullopt)
                edits.push_back({{document->file, link.mention.begin, link.mention.end}, *text});
        }
    }
    return edits;
}

}  // namespace slanglens::server
