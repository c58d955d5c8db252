// Reading `#pragma warning`.
#include <charconv>

#include "base/diagnostics/syntax.h"
#include "syntax/preprocessor/directives.h"

namespace slanglens::syntax {
namespace {

std::optional<WarningAction> actionOf(Name specifier) {
    if (specifier == "default") return WarningAction::Default;
    if (specifier == "disable" || specifier == "suppress") return WarningAction::Disable;
    if (specifier == "error") return WarningAction::Error;
    if (specifier == "once") return WarningAction::Once;
    return std::nullopt;
}

FileRange lineAfter(const SourceManager& sources, FileRange place) {
    const SourceFile& file = sources.file(place.file);
    const uint32_t line = file.lineColumn(place.begin).line + 1;
    return {place.file, file.lineStart(line), file.lineStart(line) + static_cast<uint32_t>(file.lineText(line).size())};
}

}  // namespace

void applyWarningPragma(PreprocessorContext& context, Tokens line) {
    WarningPragmas& warnings = context.result.record.warnings;
    const FileRange end = line.back().range;
    const Token* at = line.data();
    const auto accept = [&at](TokenKind kind) { return at->kind == kind && (++at, true); };
    const auto expect = [&](TokenKind kind, std::string_view what) {
        if (accept(kind)) return true;
        context.report(*at, diag::badWarningPragma, what);
        return false;
    };

    if (!expect(TokenKind::LeftParen, "'('")) return;
    do {
        const Token& specifier = *at;
        if (!expect(TokenKind::Identifier, "a specifier such as 'disable'")) return;
        if (specifier.text == "push") {
            warnings.push(specifier.range);
            continue;
        }
        if (specifier.text == "pop") {
            if (!warnings.pop(end)) context.report(specifier, diag::unmatchedWarningPop);
            continue;
        }
        const std::optional<WarningAction> action = actionOf(specifier.text);
        if (!action) {
            context.report(specifier, diag::unknownWarningSpecifier, specifier.text);
            return;
        }
        if (!expect(TokenKind::Colon, "':'")) return;
        for (; at->kind == TokenKind::Number || at->kind == TokenKind::Comma; ++at) {
            if (at->kind == TokenKind::Comma) continue;
            const std::string_view digits = at->text.text();
            uint32_t number = 0;
            std::from_chars(digits.data(), digits.data() + digits.size(), number);
            if (specifier.text == "suppress") {
                warnings.suppress(lineAfter(context.sources, end), number);
            } else {
                warnings.set(end, number, *action);
            }
        }
    } while (accept(TokenKind::Semicolon));
    expect(TokenKind::RightParen, "a warning's number or ')'");
}

}  // namespace slanglens::syntax
