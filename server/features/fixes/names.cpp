// Fixes for names: a misspelling, a missing import, an unused one.
#include <algorithm>

#include "base/diagnostics/server.h"
#include "server/features/fixes/fixes.h"
#include "server/features/support/uses.h"
#include "server/system/paths.h"
#include "server/system/text.h"
#include "syntax/parsed_file.h"

namespace slanglens::server {
namespace {

/// What to write after `import` for the module at `path`.
std::string importSpelling(const Document& document, const std::string& path) {
    std::vector<std::string> bases = document.settings().searchPaths;
    bases.insert(bases.begin(), parentPath(document.path()));
    const auto base =
        std::find_if(bases.begin(), bases.end(), [&](const std::string& folder) { return isWithin(path, folder); });
    std::string relative(base != bases.end() ? relativePath(path, *base) : fileName(path));
    // Otherwise the workspace is searched, so take the shortest ending that only this file has.
    for (std::string folder = parentPath(path); base == bases.end() && !fileName(folder).empty();
         folder = parentPath(folder)) {
        if (document.analysis.project().findBySuffix(document.path(), relative).size() <= 1) break;
        relative = std::string(fileName(folder)) + '/' + relative;
    }
    std::string dotted = relative.substr(0, relative.rfind('.'));
    std::replace(dotted.begin(), dotted.end(), '-', '_');
    const std::vector<std::string_view> names = split(dotted, '/');
    if (!std::all_of(names.begin(), names.end(), isIdentifier)) return '"' + relative + '"';
    std::replace(dotted.begin(), dotted.end(), '/', '.');
    return dotted;
}

TextEdit importEdit(const Document& document, const std::string& line) {
    const SourceFile& file = document.source();
    uint32_t lastImport = 0;
    std::optional<uint32_t> firstOther;
    for (const syntax::ParsedFile* parsed : document.module.files) {
        for (const syntax::Decl* decl : parsed->root->members) {
            const FileRange place = document.sources().resolve(decl->range);
            if (place.file != document.file || firstOther) continue;
            if (decl->kind >= syntax::DeclKind::Module && decl->kind <= syntax::DeclKind::Implementing) {
                lastImport = place.end;
            } else {
                firstOther = place.begin;
            }
        }
    }
    if (lastImport > 0) {
        const uint32_t at = file.lineColumn(lastImport).line;
        return insertion(document.sources(), document.file,
                         file.lineStart(at) + static_cast<uint32_t>(file.lineText(at).size()), '\n' + line);
    }
    // Above the first declaration and its comment, below a licence.
    uint32_t at = file.lineColumn(firstOther.value_or(0)).line;
    while (at > 0 && !trimmed(file.lineText(at - 1)).empty()) --at;
    const std::string_view above = document.text().substr(0, file.lineStart(at));
    const bool isInComment =
        above.rfind("/*") != std::string_view::npos && above.find("*/", above.rfind("/*")) == std::string_view::npos;
    return insertion(document.sources(), document.file, isInComment ? 0 : file.lineStart(at), line + "\n\n");
}

void offerImports(const Problem& problem, std::string_view name) {
    for (const Document& other : documentsWith(problem.document.analysis, name)) {
        const std::string& path = other.sources().file(other.module.files.front()->file).path();
        if (&other.module == &problem.document.module || !path.ends_with(".slang")) continue;
        for (Decl* member : sema::membersOf(other.module.root)) {
            if (member->name != name ||
                (member->kind != DeclKind::Namespace && sema::visibilityOf(member) != sema::Visibility::Public))
                continue;
            const std::string line = "import " + importSpelling(problem.document, path) + ";";
            problem.offer("Add `" + line + "`", {importEdit(problem.document, line)});
        }
    }
}

}  // namespace

void fixNames(const Problem& problem) {
    const Document& document = problem.document;
    const std::vector<std::string_view> quotes = problem.quotes();
    const std::string_view text = textOf(document.sources(), problem.range);
    if (problem.is("E30015") && isIdentifier(text)) offerImports(problem, text);
    if (problem.says("did you mean") && quotes.size() >= 2 && isIdentifier(quotes.back()) &&
        text.ends_with(quotes[quotes.size() - 2])) {
        const FileRange name{document.file, problem.range.end - static_cast<uint32_t>(quotes[quotes.size() - 2].size()),
                             problem.range.end};
        problem.offer(fmt::format("Change to `{}`", quotes.back()), {{name, std::string(quotes.back())}});
    }
    if (problem.diagnostic.kind == &diag::unusedImport) {
        const SourceFile& file = document.source();
        const uint32_t line = file.lineColumn(problem.range.begin).line;
        const bool isAlone = trimmed(file.lineText(line)) == text;
        problem.offer(
            "Remove the import",
            {{isAlone ? FileRange{document.file, file.lineStart(line), file.lineStart(line + 1)} : problem.range, ""}});
    }
}

}  // namespace slanglens::server
