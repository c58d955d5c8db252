#include "server/features/fixes/fixes.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "server/features/diagnostics.h"
#include "server/features/dimming.h"
#include "server/features/support/trial.h"
#include "server/system/text.h"
#include "syntax/lexer.h"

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

void Problem::offer(std::string title, std::vector<TextEdit> edits, Effect effect) const {
    if (!edits.empty()) candidates.push_back({{std::move(title), std::move(edits), diagnostic}, effect});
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
    return decl != nullptr && decl->syntax != nullptr && !decl->isSynthesized && !sema::isInLibrary(decl) &&
           !isInstalled(decl);
}

namespace {

/// The error is at the next token, which may be lines below where the `;` belongs.
void fixMissingSemicolon(const Problem& problem, FileRange lines) {
    if (!problem.says("expected ';', but") || problem.range.file != lines.file || problem.range.end < lines.begin)
        return;
    const std::string before(problem.document.text().substr(0, problem.range.begin));
    if (before.find(';', lines.end) != std::string::npos) return;
    uint32_t end = 0;
    syntax::Lexer lexer(lines.file, before);
    for (syntax::Token token = lexer.next(); token.kind != syntax::TokenKind::EndOfFile; token = lexer.next())
        end = token.range.end;
    if (end > 0 && end <= lines.end) problem.offer("Insert `;`", {{{lines.file, end, end}, ";"}}, Effect::Uncovers);
}

/// Whether it removes its diagnostic, and adds none that its effect does not allow.
bool passes(Trial& trial, const Document& document, const Diagnostics& before, const Candidate& candidate) {
    const Diagnostic& fixed = *candidate.action.diagnostic;
    trial.apply(candidate.action.edits);
    const Diagnostics after = diagnoseOwn(trial.analysis(), document.path());
    const auto isAlike = [&](const Diagnostic& other) {
        return other.kind == fixed.kind && other.message == fixed.message;
    };
    const FileRange place = document.sources().resolve(fixed.range);
    const SourceManager& sources = trial.analysis().sources();
    const auto isStillThere = [&](const Diagnostic& other) {
        return isAlike(other) && spotOf(sources, sources.resolve(other.range)) == trial.moved(place);
    };
    if (candidate.effect == Effect::Uncovers
            ? std::ranges::any_of(after.items(), isStillThere)
            : std::ranges::count_if(after.items(), isAlike) >= std::ranges::count_if(before.items(), isAlike))
        return false;
    if (candidate.effect == Effect::LeavesWork) return true;

    std::vector<Diagnostic> added = addedDiagnostics(before, after);
    std::set<FileId> others;
    for (const TextEdit& edit : candidate.action.edits) {
        if (edit.range.file == document.file || !others.insert(edit.range.file).second) continue;
        const std::string& path = document.sources().file(edit.range.file).path();
        for (const Diagnostic& diagnostic :
             addedDiagnostics(diagnoseOwn(document.analysis, path), diagnoseOwn(trial.analysis(), path)))
            added.push_back(diagnostic);
    }
    if (candidate.effect != Effect::Uncovers) return added.empty();
    const auto sharesLine = [&](FileRange where, FileRange original) {
        const SourceFile& file = sources.file(where.file);
        const auto [path, offset] = trial.moved(original);
        return path == file.path() && file.lineColumn(offset).line == file.lineColumn(where.begin).line;
    };
    return std::ranges::none_of(added, [&](const Diagnostic& diagnostic) {
        const FileRange where = sources.resolve(diagnostic.range);
        if (!where.valid() || diagnostic.severity != Severity::Error || diagnostic.kind == fixed.kind) return false;
        return sharesLine(where, place) || std::ranges::any_of(candidate.action.edits, [&](const TextEdit& edit) {
                   return sharesLine(where, edit.range);
               });
    });
}

std::vector<CodeAction> thoseThatPass(const Document& document, const Diagnostics& before,
                                      std::vector<Candidate> candidates) {
    std::vector<CodeAction> actions;
    if (candidates.empty()) return actions;
    Trial trial(document.analysis);
    for (Candidate& candidate : candidates) {
        checkCancelled();
        CodeAction& action = candidate.action;
        if (std::ranges::count(actions, action.title, &CodeAction::title) > 0 ||
            !passes(trial, document, before, candidate))
            continue;
        action.isPreferred = candidate.effect != Effect::DropsDerivative &&
                             (actions.empty() || actions.back().diagnostic->range != action.diagnostic->range);
        actions.push_back(std::move(action));
    }
    return actions;
}

}  // namespace

std::vector<CodeAction> quickFixes(const Document& document, FileRange range) {
    std::vector<Candidate> candidates;
    Diagnostics all = diagnoseOwn(document.analysis, document.path());
    // People ask with the cursor anywhere on the line.
    const SourceFile& file = document.source();
    const uint32_t lastLine = file.lineColumn(range.end).line;
    range.begin = file.lineStart(file.lineColumn(range.begin).line);
    range.end = file.lineStart(lastLine) + static_cast<uint32_t>(file.lineText(lastLine).size());
    if (textOf(document.sources(), range).find("import") != std::string_view::npos) all.append(dimmedCode(document));
    for (const Diagnostic& diagnostic : all.items()) {
        const Problem problem{document, diagnostic, document.sources().resolve(diagnostic.range), candidates};
        fixMissingSemicolon(problem, range);
        if (!overlaps(problem.range, range)) continue;
        fixNames(problem);
        fixMissingMembers(problem, all);
        fixDerivatives(problem);
        fixLateGuard(problem);
        fixOlderForms(problem);
    }
    return thoseThatPass(document, all, std::move(candidates));
}

}  // namespace slanglens::server
