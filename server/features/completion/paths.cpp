// Completing the name of a module or a file to import or include.
#include <algorithm>

#include "base/paths.h"
#include "server/features/completion/candidates.h"
#include "server/features/support/declarations.h"
#include "server/project/file_tree.h"
#include "server/system/files.h"
#include "server/system/text.h"

namespace slanglens::server {

std::optional<Completions> completePath(const Document& document, const Cursor& cursor) {
    size_t keyword = cursor.tokensOnLine;
    if (cursor.before(keyword).word == syntax::Word::Exported) --keyword;
    const syntax::Word word = cursor.before(keyword).word;
    const bool isDirective =
        cursor.before(keyword).kind == TokenKind::Pound && cursor.before(keyword - 1).text == "include";
    if (!isDirective && word != syntax::Word::Import && word != syntax::Word::Include &&
        word != syntax::Word::Implementing)
        return std::nullopt;

    const uint32_t start = cursor.before(isDirective ? keyword - 1 : keyword).range.end;
    std::string_view written = trimmed(document.text().substr(start, cursor.word.end - start));
    const bool isPath = written.starts_with('"') || written.starts_with('<');
    if (isPath) written.remove_prefix(1);
    if (isDirective && !isPath) return Completions{cursor.word};
    if (written.find_first_of("\">;") != std::string_view::npos) return Completions{cursor.word};
    const std::string_view typed = written.substr(written.rfind(isPath ? '/' : '.') + 1);
    std::string folder(written.substr(0, written.size() - typed.size()));
    if (!isPath) std::replace(folder.begin(), folder.end(), '.', '/');

    Candidates candidates(typed);
    const auto add = [&](std::string name, bool isFolder, int rank) {
        if (name.starts_with('.') || (!isFolder && !(isDirective ? isShaderFile(name) : name.ends_with(".slang"))))
            return;
        if (!isPath) {
            if (!isFolder) name.resize(name.size() - extensionOf(name).size());
            std::replace(name.begin(), name.end(), '-', '_');
            if (!isIdentifier(name)) return;
        }
        const SymbolKind fileKind = isPath ? SymbolKind::File : SymbolKind::Module;
        candidates.addWord(name, isFolder ? SymbolKind::Folder : fileKind, rank + (isFolder ? 1 : 0));
    };
    const Settings settings = document.settings();
    std::vector<std::string> bases = settings.searchPaths;
    bases.insert(bases.begin(), parentPath(document.path()));
    for (const std::string& base : bases) {
        const std::string listed = joinPath(base, folder);
        for (const FolderEntry& entry : listFolder(listed)) {
            if (joinPath(listed, entry.name) != document.path()) add(entry.name, entry.isFolder, 0);
        }
    }
    for (const std::string& path : document.analysis.project().importableFiles(document.path())) {
        if (path != document.path() && (parentPath(path) + '/').ends_with('/' + folder))
            add(std::string(fileName(path)), false, 2);
    }
    return candidates.finish({document.file, cursor.word.end - static_cast<uint32_t>(typed.size()), cursor.word.end});
}

}  // namespace slanglens::server
