#include "server/features/fixes/fixes.h"

#include <algorithm>

#include "server/features/diagnostics.h"
#include "server/features/dimming.h"
#include "server/features/support/cursor.h"
#include "server/system/text.h"

namespace slanglens::server {

std::vector<std::string_view> Problem::quotes() const {
    std::vector<std::string_view> parts;
    const std::string_view text = diagnostic.message;
    for (size_t open = text.find_first_of("'`"); open != std::string_view::npos;
         open = text.find_first_of("'`", open + 1)) {
        const size_t close = text.find(text[open], open + 1);
        if (close == std::string_view::npos || (open > 0 && isWordCharacter(text[open - 1]))) continue;
        parts.push_back(text.substr(open + 1, close - open - 1));
        open = close;
    }
    return parts;
}

void Problem::offer(std::string title, std::vector<TextEdit> edits) const {
    const auto isSame = [&](const CodeAction& other) { return other.title == title; };
    if (edits.empty() || std::any_of(actions.begin(), actions.end(), isSame)) return;
    const bool isFirst = actions.empty() || actions.back().diagnostic->range != diagnostic.range;
    actions.push_back({std::move(title), std::move(edits), diagnostic, isFirst});
}

std::string indentAt(const SourceManager& sources, FileRange place) {
    const SourceFile& file = sources.file(place.file);
    const std::string_view line = file.lineText(file.lineColumn(place.begin).line);
    return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

TextEdit insertion(const SourceManager& sources, FileId file, uint32_t offset, std::string_view text) {
    const bool usesCrLf = sources.file(file).text().find("\r\n") != std::string::npos;
    TextEdit edit{{file, offset, offset}, {}};
    for (const char c : text) {
        if (c == '\n' && usesCrLf) edit.text += '\r';
        if (c != '\r') edit.text += c;
    }
    return edit;
}

TextEdit withAttribute(const SourceManager& sources, FileRange place, std::string_view attribute) {
    const std::string indent = indentAt(sources, place);
    const bool startsLine = sources.file(place.file).lineColumn(place.begin).column == indent.size();
    return insertion(sources, place.file, place.begin, std::string(attribute) + (startsLine ? '\n' + indent : " "));
}

TextEdit declaredAfter(const Decl* decl, std::string_view text) {
    const SourceManager& sources = decl->program().sources();
    const FileRange extent = extentOf(decl);
    const std::string indent = indentAt(sources, extent);
    std::string indented = "\n";
    for (const std::string_view line : split(trimmed(text), '\n'))
        indented.append("\n").append(line.empty() ? "" : indent).append(line);
    return insertion(sources, extent.file, extent.end, indented);
}

bool isEditable(const Decl* decl) {
    return decl != nullptr && decl->syntax != nullptr && !decl->isSynthesized && !isBuiltin(decl) && !isInstalled(decl);
}

void fixMissingSemicolon(const Problem& problem) {
    if (!problem.says("expected ';', but")) return;
    const Cursor cursor(problem.document, problem.range.begin);
    const uint32_t end = cursor.word.begin < cursor.word.end ? cursor.word.end : cursor.before().range.end;
    if (end > 0) problem.offer("Insert `;`", {{{problem.document.file, end, end}, ";"}});
}

std::vector<CodeAction> quickFixes(const Document& document, FileRange range) {
    std::vector<CodeAction> actions;
    Diagnostics all = diagnoseOwn(document.analysis, document.path());
    // People ask with the cursor anywhere on the line.
    const SourceFile& file = document.source();
    const uint32_t lastLine = file.lineColumn(range.end).line;
    range.begin = file.lineStart(file.lineColumn(range.begin).line);
    range.end = file.lineStart(lastLine) + static_cast<uint32_t>(file.lineText(lastLine).size());
    if (textOf(document.sources(), range).find("import") != std::string_view::npos) all.append(dimmedCode(document));
    for (const Diagnostic& diagnostic : all.items()) {
        const Problem problem{document, diagnostic, document.sources().resolve(diagnostic.range), actions};
        if (!overlaps(problem.range, range)) continue;
        fixNames(problem);
        fixMissingSemicolon(problem);
        fixMissingMembers(problem, all);
        fixDerivatives(problem);
    }
    return actions;
}

}  // namespace slanglens::server
