// Fitting lines to the column limit. A statement that fits on one line is joined. One that does not keeps its author's
// breaks, and gets more where a line is too long.
#include "format/piece.h"
#include "syntax/precedence.h"

namespace slanglens::format {
namespace {

using enum TokenKind;

/// A break that says something: a table's rows, a paragraph, the parts of a long string, a constraint.
bool isMeant(const Piece& left, const Piece& right, bool isInList) {
    return isInList || right.gap.newlines > 1 || right.isFixed || (left.kind == String && right.kind == String) ||
           right.word == Word::Where || left.role == Role::Attribute || right.role == Role::Attribute ||
           (left.startsStatement && left.kind == Identifier && right.kind == Identifier);
}

/// How bad a break before the piece is, by what it separates. Empty where none may go.
std::optional<int> costOfBreak(const Piece& left, const Piece& right, const Style& style) {
    if (!right.isCode() || right.isFixed || right.isInAsm || right.isCloser()) return std::nullopt;
    if (left.kind == Comma || left.kind == Semicolon || (left.kind == LeftBrace && isBlock(left.role))) return 0;
    if (right.startsStatement || right.word == Word::Where) return 0;
    const Piece& ternary = style.breaksBeforeTernary.value_or(true) ? right : left;
    if (ternary.role == Role::Binary && (ternary.kind == Question || ternary.kind == Colon)) return 1;
    const Piece& binary = style.breaksBeforeOperator.value_or(false) ? right : left;
    if (binary.role == Role::Binary && syntax::precedenceOf(binary.kind) != 0)
        return 1 + syntax::precedenceOf(binary.kind);
    if (syntax::isAssignment(left.kind) && right.kind != LeftBrace) return 30;
    return (left.kind == LeftParen && left.role == Role::Plain) || left.kind == LeftBrace ? std::optional(20)
                                                                                          : std::nullopt;
}

/// The loosest joint, as late as fits. Empty when the line is short enough, or has none.
std::optional<uint32_t> bestBreak(const Pieces& pieces, uint32_t first, const Style& style) {
    constexpr int costOfDepth = 12;
    const uint32_t indent = pieces.all[first].gap.width;
    uint32_t column = 0;
    int depth = 0;
    int lowest = 0;
    std::optional<uint32_t> best;
    for (uint32_t index = first; index + 1 < pieces.all.size() && (index == first || !pieces.startsLine(index));
         ++index) {
        const Piece& piece = pieces.all[index];
        if (piece.kind == LineComment) break;
        const std::optional<int> cost =
            column > indent + style.continuation() ? costOfBreak(pieces.all[index - 1], piece, style) : std::nullopt;
        if (cost && (!best || *cost + depth * costOfDepth <= lowest)) {
            lowest = *cost + depth * costOfDepth;
            best = index;
        }
        column += piece.gap.width + piece.width();
        depth += piece.isOpener() || piece.opensAngle() ? 1 : piece.closes() ? -1 : 0;
        if (column > style.columnLimit && best) return best;
    }
    return std::nullopt;
}

/// The `(` of the arguments or parameters that this piece starts one of.
std::optional<uint32_t> listAround(const Pieces& pieces, uint32_t index) {
    // Each line of a long table would otherwise walk back over all of it.
    constexpr uint32_t farthest = 1000;
    uint32_t at = pieces.all[index].previous;
    if (pieces.at(at).kind != Comma && pieces.at(at).kind != LeftParen) return std::nullopt;
    while (at != Piece::none && index - at < farthest && !pieces.all[at].isOpener() && !pieces.all[at].opensAngle() &&
           !pieces.all[at].startsStatement)
        at = pieces.all[at].closes() ? pieces.all[pieces.all[at].partner].previous : pieces.all[at].previous;
    const Piece& opener = pieces.at(at);
    return opener.kind == LeftParen && opener.role == Role::Plain && opener.partner != Piece::none ? std::optional(at)
                                                                                                   : std::nullopt;
}

void breakBefore(Piece& piece) {
    if (piece.isCode() && !piece.isFixed && piece.gap.newlines == 0) piece.gap.newlines = 1;
}

void breakAfterCommas(Pieces& pieces, uint32_t opener) {
    for (uint32_t at = pieces.all[opener].next; at < pieces.all[opener].partner; at = pieces.all[at].next) {
        const Piece& piece = pieces.all[at];
        if (piece.kind == Comma) breakBefore(pieces.all[at + 1]);
        if ((piece.isOpener() || piece.opensAngle()) && piece.partner != Piece::none) at = piece.partner;
    }
}

}  // namespace

void joinStatement(Pieces& pieces, uint32_t first, const Style& style) {
    if (!pieces.all[first].startsStatement) return;
    uint32_t column = pieces.all[first].gap.width + pieces.all[first].width();
    uint32_t listEnd = 0;
    int depth = pieces.all[first].isOpener() ? 1 : 0;
    uint32_t end = first + 1;
    for (; end + 1 < pieces.all.size(); ++end) {
        const Piece& left = pieces.all[end - 1];
        const Piece& piece = pieces.all[end];
        const bool isBroken = pieces.startsLine(end);
        const bool isOver = piece.startsStatement || isBlock(piece.role) || isBlock(left.role) ||
                            (left.kind == Semicolon && depth == 0);
        if (isOver && depth > 0) return;
        if (isOver && (isBroken || !piece.isCode())) break;
        if (!piece.isCode() && depth == 0 && pieces.at(piece.next).startsStatement) break;
        if (!piece.isCode() || (isBroken && isMeant(left, piece, end <= listEnd))) return;
        column += (isBroken ? spacesBefore(pieces, end, style) : piece.gap.width) + piece.width();
        if (column > style.columnLimit) return;
        if (piece.role == Role::List && piece.isOpener()) listEnd = std::max(listEnd, piece.partner);
        if (!isBlock(piece.role)) depth += piece.isOpener() ? 1 : piece.isCloser() ? -1 : 0;
    }
    for (uint32_t index = first + 1; index < end; ++index) {
        if (pieces.startsLine(index)) pieces.all[index].gap = {0, spacesBefore(pieces, index, style)};
    }
}

void breakLine(Pieces& pieces, uint32_t first, bool isInBody, const Style& style) {
    const std::optional<uint32_t> best = bestBreak(pieces, first, style);
    if (!best) return;
    const std::optional<uint32_t> opener = listAround(pieces, *best);
    const bool packs = isInBody ? style.packsArguments : style.packsParameters;
    const bool startsNextLine = opener && *opener >= first &&
                                (style.overflow >= Overflow::BreakAfterBracket || *opener + 1 == *best) &&
                                pieces.all[*opener + 1].isCode() && !pieces.all[*opener + 1].isFixed;
    breakBefore(pieces.all[startsNextLine ? *opener + 1 : *best]);
    if (!opener) return;
    if (startsNextLine && style.overflow == Overflow::BreakAroundBrackets)
        breakBefore(pieces.all[pieces.all[*opener].partner]);
    const bool mayShareLine =
        startsNextLine && (isInBody ? style.allowsArgumentsOnNextLine : style.allowsParametersOnNextLine);
    if (!packs && !mayShareLine) breakAfterCommas(pieces, *opener);
}

}  // namespace slanglens::format
