// The tokens of an expression that the preprocessor has not seen.
#include <algorithm>

#include "base/diagnostics/syntax.h"
#include "eval/expression.h"
#include "syntax/file_tokens.h"
#include "syntax/lexer.h"
#include "syntax/lookalikes.h"
#include "syntax/preprocessor/expander.h"

namespace slanglens::eval {
namespace {

using syntax::Token;
using syntax::TokenKind;

std::vector<Token> tokensIn(const SourceManager& sources, FileRange piece) {
    const std::string text(sources.text(sources.bytes(piece)));
    std::vector<Token> tokens;
    syntax::Lexer lexer(piece.file, text);
    for (Token token = lexer.next(); token.kind != TokenKind::EndOfFile; token = lexer.next()) {
        token.range.begin += piece.begin;
        token.range.end += piece.begin;
        token.startsLine = false;
        tokens.push_back(token);
    }
    return tokens;
}

class NoMoreTokens final : public syntax::TokenSource {
public:
    Token nextToken() override { return {}; }
    int64_t presumedLine(FileRange /*where*/) const override { return 0; }
    std::string presumedPath() const override { return {}; }
};

/// For a file that keeps no history of its macros, the last definition of each counts.
void defineRecorded(const syntax::FileTokens& file, syntax::MacroTable& macros) {
    for (const syntax::MacroDefinition& macro : file.record.macros) {
        if (!macro.range.valid()) continue;
        std::vector<Token> line = tokensIn(file.sources, macro.range);
        line.emplace_back().kind = TokenKind::EndOfLine;
        macros.define(line);
        if (syntax::Macro* defined = macros.find(macro.name))
            defined->index = static_cast<uint32_t>(&macro - file.record.macros.data());
    }
}

std::vector<Token> expand(const syntax::FileTokens& file, size_t place, syntax::Tokens tokens, Reading& reading) {
    std::vector<std::string> given;
    for (const syntax::MacroDefinition& macro : file.record.macros) {
        if (file.history == nullptr && !macro.range.valid()) given.push_back(macro.name.str() + "=" + macro.value);
    }
    syntax::Preprocessed result;
    const syntax::PreprocessorOptions options{.macros = given};
    syntax::PreprocessorContext context{file.sources, options, result};
    syntax::MacroHistory own;
    syntax::MacroTable macros =
        file.history != nullptr ? syntax::MacroTable(context, *file.history, place) : syntax::MacroTable(context, own);
    if (file.history == nullptr) defineRecorded(file, macros);
    result = {};
    NoMoreTokens source;
    std::vector<Token> expanded = syntax::Expander(context, macros, source).expandAll(tokens);
    for (const syntax::MacroUse& use : result.record.uses) {
        const auto isHere = [&](const Token& token) { return token.range == use.nameRange; };
        if (use.macro < file.record.macros.size() && std::ranges::any_of(tokens, isHere))
            reading.macroUses.push_back(use);
    }
    reading.diagnostics.append(result.diagnostics);
    return expanded;
}

}  // namespace

Reading read(SourceManager& sources, const syntax::ParsedFile& file, size_t token, std::span<const FileRange> pieces) {
    Reading reading;
    std::vector<Token> written;
    for (const FileRange piece : pieces) {
        for (const Token& each : tokensIn(sources, piece)) {
            const syntax::Lookalike* lookalike = syntax::findLookalike(each.text.text());
            if (each.kind == TokenKind::Invalid) {
                reading.diagnostics.report(sources.bytes(each.range), diag::illegalCharacter,
                                           lookalike != nullptr ? lookalike->description : describe(each));
                continue;
            }
            if (each.kind == TokenKind::Unterminated)
                reading.diagnostics.report(sources.bytes(each.range), diag::lineEndInLiteral);
            written.push_back(each);
            reading.written.push_back(each.range);
        }
    }
    const auto isNamed = [&](const syntax::MacroDefinition& macro) {
        return std::ranges::find(written, macro.name, &Token::text) != written.end();
    };
    reading.namesMacro = std::ranges::any_of(file.tokens->record.macros, isNamed);
    if (reading.namesMacro) written = expand(*file.tokens, token, written, reading);
    for (const Token& each : written) appendSplit(reading.tokens, each);
    reading.tokens.emplace_back().range = {pieces.back().file, pieces.back().end, pieces.back().end};
    return reading;
}

}  // namespace slanglens::eval
