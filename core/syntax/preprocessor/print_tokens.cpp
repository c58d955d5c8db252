// The `preprocessed` view.
#include "syntax/lexer.h"
#include "syntax/preprocessor.h"

namespace slanglens::syntax {
namespace {

/// Whether two tokens that a macro put side by side would read as something else.
bool wouldMerge(const Token& left, const Token& right) {
    if (left.joinsNext) return false;
    const bool wereAdjacent = !left.isFromMacro && !right.isFromMacro && left.range.end == right.range.begin;
    if (wereAdjacent) return false;
    const std::string text = left.text.str() + right.text.str();
    return Lexer(FileId::None, text).next().text != left.text;
}

}  // namespace

MappedText printTokens(const SourceManager& sources, Tokens tokens) {
    MappedText output;
    std::string line;
    FileRange source;
    const Token* previous = nullptr;
    for (const Token& token : tokens) {
        if (previous != nullptr && token.startsLine) {
            output.addLine(line, sources.bytes(source));
            previous = nullptr;
        }
        if (token.kind == TokenKind::EndOfFile) break;
        if (previous == nullptr) {
            line.assign(token.indent, ' ');
            source = token.range;
        } else if (token.hasSpaceBefore || wouldMerge(*previous, token)) {
            line.push_back(' ');
        }
        line += token.text.text();
        if (token.range.file == source.file && token.range.end > source.end) source.end = token.range.end;
        previous = &token;
    }
    return output;
}

}  // namespace slanglens::syntax
