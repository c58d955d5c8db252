#include "server/features/support/directives.h"

#include <algorithm>

#include "server/features/support/declarations.h"
#include "server/features/support/example_places.h"
#include "server/system/text.h"
#include "syntax/file_tokens.h"
#include "workspace/workspace.h"

namespace slanglens::server {

const syntax::ParsedFile& parseOf(const Document& document) {
    const syntax::ParsedFile* parsed = document.analysis.workspace().parsedFileOf(document.module, document.file);
    return parsed != nullptr ? *parsed : *document.module.files.front();
}

const syntax::PreprocessorRecord& recordOf(const Document& document) { return parseOf(document).tokens->record; }

std::optional<MacroAt> macroAt(const Document& document, uint32_t offset) {
    const syntax::PreprocessorRecord& record = recordOf(document);
    for (const syntax::MacroUse& use : record.uses) {
        if (use.nameRange.touches(document.file, offset)) return MacroAt{use.nameRange, &record.macros[use.macro]};
    }
    for (const syntax::MacroDefinition& macro : record.macros) {
        if (macro.nameRange.touches(document.file, offset)) return MacroAt{macro.nameRange, &macro};
    }
    for (const syntax::MacroUse& use : macroUsesInExamples(document, {document.file, offset, offset}))
        return MacroAt{use.nameRange, &record.macros[use.macro]};
    return std::nullopt;
}

bool isUnseen(const Document& document, FileRange word) {
    const Name name(textOf(document.sources(), word));
    for (const syntax::MacroDefinition& macro : recordOf(document).macros) {
        if (contains(macro.range, word))
            return std::find(macro.parameters.begin(), macro.parameters.end(), name) == macro.parameters.end();
    }
    const std::string_view line = document.source().lineText(document.source().lineColumn(word.begin).line);
    const std::vector<syntax::Token>& seen = parseOf(document).tokens->all;
    return !trimmed(line).starts_with('#') &&
           std::none_of(seen.begin(), seen.end(), [&](const syntax::Token& token) { return token.range == word; });
}

std::vector<FileLink> fileLinksOf(const Document& document) {
    std::vector<FileLink> links;
    const auto add = [&](const FileLink& link) {
        const auto isSame = [&](const FileLink& other) { return other.range == link.range; };
        if (link.range.file == document.file && link.target != FileId::None &&
            std::none_of(links.begin(), links.end(), isSame)) {
            links.push_back(link);
        }
    };
    const SourceManager& sources = document.sources();
    for (const sema::Import& import : document.module.imports) {
        if (import.module == nullptr || import.syntax == nullptr) continue;
        add({sources.resolve(import.syntax->nameRange), import.module->files.front()->file, &import});
    }
    for (const syntax::IncludeRecord& include : recordOf(document).includes) add({include.range, include.target});
    for (const syntax::Decl* decl : parseOf(document).root->members) {
        if (decl->kind != syntax::DeclKind::Implementing && decl->kind != syntax::DeclKind::Include) continue;
        add({sources.resolve(decl->nameRange), document.analysis.workspace().targetOf(document.module, *decl)});
    }
    return links;
}

std::optional<FileLink> fileLinkAt(const Document& document, uint32_t offset) {
    // Every hover asks, and nearly none is on such a line.
    const std::string_view line = document.source().lineText(document.source().lineColumn(offset).line);
    if (line.find("imp") == std::string_view::npos && line.find("include") == std::string_view::npos)
        return std::nullopt;
    for (const FileLink& link : fileLinksOf(document)) {
        if (link.range.touches(document.file, offset)) return link;
    }
    return std::nullopt;
}

}  // namespace slanglens::server
