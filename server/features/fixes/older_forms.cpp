// Today's form of code that an older Slang accepted. They apply to the error, and to the note that replaces it.
#include "server/features/fixes/fixes.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

void offerLet(const Problem& problem) {
    const SourceManager& sources = problem.document.sources();
    const Decl* decl = declarationAround(problem.document, problem.range.begin);
    if (!isEditable(decl)) return;
    const FileRange name = nameRangeOf(decl);
    for (const syntax::WrittenModifier& written : decl->syntax->modifiers.written) {
        const FileRange word = sources.resolve(written.range);
        if (written.modifier != syntax::Modifier::Const || word.file != name.file || word.end > name.begin) continue;
        const std::string_view type = trimmed(textOf(sources, {name.file, word.end, name.begin}));
        problem.offer("Write `static let`",
                      {{{name.file, word.begin, name.end}, fmt::format("let {} : {}", decl->name, type)}});
    }
}

void offerNonmutating(const Problem& problem) {
    const SourceManager& sources = problem.document.sources();
    const FileRange setter = sources.resolve(problem.diagnostic.related.front().range);
    const std::optional<Document> home =
        setter.valid() ? openDocument(problem.document.analysis, sources.file(setter.file).path()) : std::nullopt;
    if (home && isEditable(declarationAround(*home, setter.begin)))
        problem.offer("Mark the setter `[nonmutating]`", {withAttribute(sources, setter, "[nonmutating]")});
}

}  // namespace

void fixOlderForms(const Problem& problem) {
    if (problem.says("write `static let`")) offerLet(problem);
    if (problem.says("the setter that would store") && !problem.diagnostic.related.empty()) offerNonmutating(problem);
}

}  // namespace slanglens::server
