#include "server/features/structure.h"

#include <algorithm>

#include "server/features/support/declarations.h"
#include "server/features/support/walk.h"
#include "syntax/lexer.h"

namespace slanglens::server {
namespace {

using syntax::Token;
using syntax::TokenKind;

/// Each from an opening bracket to its closing one.
std::vector<FileRange> bracketPairs(const std::vector<Token>& tokens) {
    std::vector<FileRange> pairs;
    std::vector<const Token*> open;
    for (const Token& token : tokens) {
        if (token.kind == TokenKind::LeftBrace || token.kind == TokenKind::LeftParen ||
            token.kind == TokenKind::LeftBracket) {
            open.push_back(&token);
        } else if (token.kind == TokenKind::RightBrace || token.kind == TokenKind::RightParen ||
                   token.kind == TokenKind::RightBracket) {
            // A brace closes the parentheses that were left open inside it, and they never close a brace.
            const bool isBrace = token.kind == TokenKind::RightBrace;
            while (isBrace && !open.empty() && open.back()->kind != TokenKind::LeftBrace) open.pop_back();
            if (open.empty() || isBrace != (open.back()->kind == TokenKind::LeftBrace)) continue;
            pairs.push_back({token.range.file, open.back()->range.begin, token.range.end});
            open.pop_back();
        }
    }
    return pairs;
}

class FoldFinder {
public:
    explicit FoldFinder(const SourceFile& file) : file_(file) {}

    void addBrackets(FileRange pair) {
        uint32_t first = lineOf(pair.begin);
        // A brace on a line of its own folds into the line that it belongs to.
        const std::string_view text = file_.text();
        const size_t previous =
            pair.begin > 0 ? text.find_last_not_of(" \t\r\n", pair.begin - 1) : std::string_view::npos;
        const bool belongsAbove = text[pair.begin] == '{' && previous != std::string_view::npos &&
                                  text[previous] != ';' && text[previous] != '{' && text[previous] != '}' &&
                                  text[previous] != ',';
        if (belongsAbove && lineOf(pair.end) > first && lineOf(static_cast<uint32_t>(previous)) + 1 == first) --first;
        if (lineOf(pair.end) > first) add(Fold::Kind::Code, first, lineOf(pair.end) - 1);
    }

    void addToken(const Token& token, std::span<const Token> rest) {
        const uint32_t line = lineOf(token.range.begin);
        if (token.kind == TokenKind::BlockComment) add(Fold::Kind::Comment, line, lineOf(token.range.end));
        if (!token.startsLine) return;
        const std::string_view directive = token.kind == TokenKind::Pound && !rest.empty() ? rest[0].text.text() : "";
        const std::string_view pragma = directive == "pragma" && rest.size() > 1 ? rest[1].text.text() : "";
        if (token.kind == TokenKind::LineComment) extendRun(Fold::Kind::Comment, line);
        if (token.word == syntax::Word::Import || token.word == syntax::Word::Include || directive == "include")
            extendRun(Fold::Kind::Imports, line);
        if (directive == "endif" || directive == "else" || directive == "elif") close(conditionals_, line - 1);
        if (directive.starts_with("if") || directive == "else" || directive == "elif") conditionals_.push_back(line);
        if (pragma == "region") regions_.push_back(line);
        if (pragma == "endregion") close(regions_, line);
    }

    std::vector<Fold> finish() {
        add(run_.kind, run_.firstLine, run_.lastLine);
        std::sort(folds_.begin(), folds_.end(), [](const Fold& a, const Fold& b) {
            return std::pair(a.firstLine, b.lastLine) < std::pair(b.firstLine, a.lastLine);
        });
        return std::move(folds_);
    }

private:
    uint32_t lineOf(uint32_t offset) const { return file_.lineColumn(offset).line; }

    void add(Fold::Kind kind, uint32_t first, uint32_t last) {
        if (last > first) folds_.push_back({kind, first, last});
    }

    void close(std::vector<uint32_t>& open, uint32_t line) {
        if (open.empty()) return;
        add(Fold::Kind::Region, open.back(), line);
        open.pop_back();
    }

    void extendRun(Fold::Kind kind, uint32_t line) {
        if (run_.kind != kind || run_.lastLine + 1 != line) {
            add(run_.kind, run_.firstLine, run_.lastLine);
            run_ = {kind, line, line};
        }
        run_.lastLine = line;
    }

    const SourceFile& file_;
    std::vector<Fold> folds_;
    /// Neighbouring lines of comments or of imports.
    Fold run_;
    std::vector<uint32_t> conditionals_;
    std::vector<uint32_t> regions_;
};

}  // namespace

std::vector<Fold> folds(const Document& document) {
    const std::vector<Token> tokens = syntax::lexWithComments(document.file, document.source().text());
    FoldFinder finder(document.source());
    for (const FileRange& pair : bracketPairs(tokens)) finder.addBrackets(pair);
    for (size_t index = 0; index < tokens.size(); ++index)
        finder.addToken(tokens[index], std::span(tokens).subspan(index + 1));
    return finder.finish();
}

std::vector<FileRange> selectionRanges(const Document& document, uint32_t offset) {
    constexpr size_t depthLimit = 100;
    std::vector<FileRange> ranges{wholeOf(document)};
    const auto add = [&](FileRange range) {
        if (range.touches(document.file, offset)) ranges.push_back(range);
    };
    const std::vector<Token> tokens = syntax::lexWithComments(document.file, document.source().text());
    for (const Token& token : tokens) {
        if (token.kind < TokenKind::LeftParen) add(token.range);
    }
    for (const FileRange& pair : bracketPairs(tokens)) {
        if (!pair.touches(document.file, offset) || offset == pair.end) continue;
        add(pair);
        add({pair.file, pair.begin + 1, pair.end - 1});
    }
    forEachDeclIn(document, {document.file, offset, offset}, [&](Decl* decl) {
        add(extentOf(decl));
        if (!bodyRangeOf(decl).touches(document.file, offset)) return;
        for (const sema::Stmt* root : bodiesIn(decl)) {
            forEachStatement(root,
                             [&](const sema::Stmt& statement) { add(document.sources().resolve(statement.range)); });
            forEachExpression(root, [&](const sema::Expr& expr) { add(document.sources().resolve(expr.range)); });
        }
    });
    std::sort(ranges.begin(), ranges.end(), [](FileRange a, FileRange b) { return a.end - a.begin < b.end - b.begin; });
    std::vector<FileRange> nested;
    for (const FileRange& range : ranges) {
        const bool grows = nested.empty() || (contains(range, nested.back()) && range != nested.back());
        if (grows && nested.size() < depthLimit) nested.push_back(range);
    }
    return nested;
}

}  // namespace slanglens::server
