// The spaces between two pieces of one line.
#include "format/piece.h"
#include "syntax/lexer.h"

namespace slanglens::format {
namespace {

using enum TokenKind;

/// Whether the two would read as something else with nothing between them.
bool wouldMerge(const Piece& left, const Piece& right) {
    const std::string text = std::string(left.text) + std::string(right.text);
    syntax::Lexer lexer(FileId::None, text);
    const FileRange first = lexer.next().range;
    return first.begin != 0 || first.end != left.text.size() || (left.kind == Dot && right.kind == Dot);
}

/// Empty where the author's choice stays.
std::optional<bool> aroundStar(const Piece& left, const Piece& right, const Piece& beyond, const Style& style) {
    const auto isName = [](const Piece& piece) { return piece.kind == Identifier; };
    if (left.role == Role::PointerStar && !isName(right)) return right.role == Role::Binary || right.kind == LeftBrace;
    if (right.role == Role::PointerStar && !isName(beyond)) return false;
    if (!style.starHugsType) return std::nullopt;
    return *style.starHugsType == (left.role == Role::PointerStar);
}

std::optional<bool> beforeBracket(const Piece& left, const Piece& right, const Style& style) {
    if (right.role == Role::Condition) return style.spaceBeforeControlParentheses;
    if (right.kind == LeftBrace)
        return right.role != Role::List || left.kind != LeftBrace ? std::optional(true) : std::nullopt;
    if (left.word == Word::Return || left.word == Word::Case || left.role == Role::Condition || left.kind == Colon)
        return true;
    if (right.kind == LeftParen && left.kind == Identifier && style.spaceBeforeCallParentheses) return true;
    if (left.kind == Identifier && left.word != Word::Plain && left.word != Word::Init) return std::nullopt;
    return right.role == Role::Attribute || left.role == Role::Attribute || left.kind == RightBrace
               ? std::nullopt
               : std::optional(false);
}

std::optional<bool> wantsSpace(const Piece& left, const Piece& right, const Piece& beyond, const Style& style) {
    if (left.isInAsm || right.isInAsm || left.role == Role::Comment || left.kind == Invalid || right.kind == Invalid)
        return std::nullopt;
    if (right.kind == Comma || right.kind == Semicolon)
        return left.kind == Semicolon ? std::nullopt : std::optional(false);
    if (left.isOpener() && right.isCloser()) return left.kind == LeftBrace ? std::nullopt : std::optional(false);
    if (left.kind == LeftParen || right.kind == RightParen)
        return style.spacesInParentheses && (left.kind == LeftParen ? left : right).role != Role::Cast;
    if (left.kind == LeftBracket || right.kind == RightBracket)
        return style.spacesInBrackets && (left.kind == LeftBracket ? left : right).role != Role::Attribute;
    if (left.kind == LeftBrace || right.kind == RightBrace)
        return (left.kind == LeftBrace ? left : right).role == Role::List ? style.spacesInLists : true;
    if (left.kind == Comma || left.kind == Semicolon) return true;
    if (left.role == Role::Unsure || right.role == Role::Unsure) return std::nullopt;
    if (left.role == Role::PointerStar || right.role == Role::PointerStar)
        return aroundStar(left, right, beyond, style);
    if (right.role == Role::Angle || left.opensAngle()) return style.spacesInAngles && !right.opensAngle();
    if (right.role == Role::Binary && syntax::isAssignment(right.kind)) return style.spaceBeforeAssignment;
    if (left.role == Role::Prefix && left.kind == Bang) return style.spaceAfterNot;
    if (left.role == Role::Binary || right.role == Role::Binary) return true;
    if (left.role == Role::Prefix || right.role == Role::Postfix || right.role == Role::LabelColon) return false;
    if (left.kind == Dot || left.kind == Scope || left.kind == Arrow || right.kind == Dot || right.kind == Arrow)
        return false;
    if (right.kind == Scope || right.kind == Colon || right.kind == Ellipsis) return std::nullopt;
    if (left.role == Role::Cast) return style.spaceAfterCast;
    return right.isOpener() ? beforeBracket(left, right, style) : true;
}

}  // namespace

uint32_t spacesBefore(const Pieces& pieces, uint32_t index, const Style& style) {
    const Piece& left = pieces.all[index - 1];
    const Piece& right = pieces.all[index];
    const bool hadSpace = right.written != Gap();
    const bool hasSpace = wantsSpace(left, right, pieces.at(right.next), style).value_or(hadSpace);
    return hasSpace || (hadSpace && wouldMerge(left, right)) ? 1 : 0;
}

void chooseSpaces(Pieces& pieces, const Style& style) {
    for (uint32_t index = 1; index + 1 < pieces.all.size(); ++index) {
        Piece& right = pieces.all[index];
        if (right.gap.newlines != 0 || right.isFixed || right.role == Role::Directive) continue;
        if (right.role == Role::Comment) {
            // A wider gap may align it with its neighbours.
            if (right.kind == LineComment)
                right.gap.width = std::max({right.written.width, style.spacesBeforeComments, 1U});
            continue;
        }
        right.gap.width = spacesBefore(pieces, index, style);
    }
}

}  // namespace slanglens::format
