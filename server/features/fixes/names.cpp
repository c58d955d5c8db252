// Fixes for names: a misspelling, a missing import, an unused one, a declaration that is out of view.
#include <algorithm>

#include "base/diagnostics/server.h"
#include "base/paths.h"
#include "sema/spelling.h"
#include "server/features/completion.h"
#include "server/features/fixes/fixes.h"
#include "server/features/support/mentions.h"
#include "server/features/support/uses.h"
#include "server/system/text.h"
#include "syntax/parsed_file.h"

namespace slanglens::server {
namespace {

/// What to write after `import` for the module at `path`.
std::string importOf(const Document& document, const std::string& path) {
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
    return importSpelling(relative);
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

/// Whether importing its module would bring the name into view: as a global, or else as a member of the type.
bool supplies(Decl* decl, std::string_view name, std::string_view type) {
    const auto isIt = [&](Decl* other) {
        return other->name == name &&
               (other->kind == DeclKind::Namespace || sema::visibilityOf(other) == sema::Visibility::Public);
    };
    if (type.empty()) return isIt(decl);
    if (decl->kind != DeclKind::Extension ||
        std::none_of(sema::membersOf(decl).begin(), sema::membersOf(decl).end(), isIt))
        return false;
    return sema::typeOf(decl)->hasParameters || sema::toString(sema::typeOf(decl)) == type;
}

void offerImports(const Problem& problem, std::string_view name, std::string_view type) {
    for (const Document& other : documentsWith(problem.document.analysis, name)) {
        const std::string& path = other.sources().file(other.module.files.front()->file).path();
        if (&other.module == &problem.document.module || !path.ends_with(".slang")) continue;
        const sema::Decls members = sema::membersOf(other.module.root);
        if (std::none_of(members.begin(), members.end(), [&](Decl* member) { return supplies(member, name, type); }))
            continue;
        const std::string line = "import " + importOf(problem.document, path) + ";";
        problem.offer("Add `" + line + "`", {importEdit(problem.document, line)}, Effect::Uncovers);
    }
}

void offerPublic(const Problem& problem) {
    const SourceManager& sources = problem.document.sources();
    const FileRange name = sources.resolve(problem.diagnostic.related.front().range);
    const std::optional<Document> home = openDocument(problem.document.analysis, sources.file(name.file).path());
    Decl* decl = home ? declarationAround(*home, name.begin) : nullptr;
    if (!isEditable(decl) || nameRangeOf(decl) != name) return;
    TextEdit edit{{name.file, extentOf(decl).begin, extentOf(decl).begin}, "public "};
    for (const syntax::Attribute& attribute : decl->syntax->modifiers.attributes) {
        const size_t end = home->text().find_first_not_of("] \t\r\n", sources.resolve(attribute.range).end);
        if (end <= name.begin) edit.range.begin = edit.range.end = static_cast<uint32_t>(end);
    }
    for (const syntax::WrittenModifier& written : decl->syntax->modifiers.written) {
        if (written.modifier == syntax::Modifier::Private || written.modifier == syntax::Modifier::Internal)
            edit = {sources.resolve(written.range), "public"};
    }
    problem.offer(fmt::format("Make `{}` public", qualifiedName(decl)), {edit}, Effect::Uncovers);
    if (edit.text != "public" || decl->module != &problem.document.module) return;
    problem.offer(fmt::format("Make `{}` internal", qualifiedName(decl)), {{edit.range, "internal"}}, Effect::Uncovers);
}

void offerAttributeName(const Problem& problem) {
    std::vector<std::string> names;
    for (Completion& item : complete(problem.document, problem.range.begin, false).items)
        names.push_back(std::move(item.label));
    const std::string nearest = sema::nearestSpelling(Name(textOf(problem.document.sources(), problem.range)), names);
    // The attribute may ask things of its function, which is what was meant.
    if (!nearest.empty())
        problem.offer(fmt::format("Change to `{}`", nearest), {{problem.range, nearest}}, Effect::LeavesWork);
}

}  // namespace

void fixNames(const Problem& problem) {
    const Document& document = problem.document;
    const std::vector<std::string_view> quotes = problem.quotes();
    const std::string_view text = textOf(document.sources(), problem.range);
    // So short a name is still being typed, and nearly every file of the workspace would be loaded to seek it.
    const bool isWorthSeeking = isIdentifier(text) && (text.size() > 2 || (text[0] >= 'A' && text[0] <= 'Z'));
    if (problem.is("E30015") && isWorthSeeking) offerImports(problem, text, {});
    if (problem.is("E30027") && isWorthSeeking && !quotes.empty()) offerImports(problem, text, quotes.front());
    if (problem.is("E30600") && !problem.diagnostic.related.empty()) offerPublic(problem);
    if (problem.is("E31000")) offerAttributeName(problem);
    if (problem.says("did you mean") && quotes.size() >= 2 &&
        std::ranges::all_of(split(quotes.back(), '.'), isIdentifier) && text.ends_with(quotes[quotes.size() - 2])) {
        const FileRange name{document.file, problem.range.end - static_cast<uint32_t>(quotes[quotes.size() - 2].size()),
                             problem.range.end};
        problem.offer(fmt::format("Change to `{}`", quotes.back()), {{name, std::string(quotes.back())}},
                      Effect::Uncovers);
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
