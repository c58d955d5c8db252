// Lining up one piece in each of several neighbouring lines.
#include "format/piece.h"

namespace slanglens::format {
namespace {

using enum TokenKind;

/// The pieces `first` up to `end`.
struct Line {
    uint32_t first = 0;
    uint32_t end = 0;
};

/// The piece of a line that is to be lined up.
struct Anchor {
    uint32_t index = 0;
    /// The leftmost column that it can have, and the rightmost at which its line still fits.
    uint32_t nearest = 0;
    uint32_t farthest = 0;
    uint32_t leastGap = 0;
};

std::vector<Line> linesOf(const Pieces& pieces) {
    std::vector<Line> lines;
    for (uint32_t index = 0; index + 1 < pieces.all.size(); ++index) {
        if (pieces.startsLine(index)) lines.push_back({index, index});
        ++lines.back().end;
    }
    return lines;
}

/// The first piece outside brackets that meets the test, in a line that holds a whole statement.
template <typename Test>
std::optional<uint32_t> findInStatement(const Pieces& pieces, Line line, const Test& test) {
    const Piece& next = pieces.at(pieces.all[line.end - 1].next);
    if (!pieces.all[line.first].startsStatement ||
        !(next.startsStatement || next.kind == RightBrace || next.kind == EndOfFile))
        return std::nullopt;
    for (uint32_t index = line.first; index < line.end; ++index) {
        const Piece& piece = pieces.all[index];
        if (index > line.first && test(piece)) return index;
        if (piece.role == Role::Condition || isBlock(piece.role) || syntax::isAssignment(piece.kind)) break;
        if ((piece.isOpener() || piece.opensAngle()) && piece.partner != Piece::none) index = piece.partner;
    }
    return std::nullopt;
}

std::optional<uint32_t> declaredName(const Pieces& pieces, Line line) {
    return findInStatement(pieces, line, [&](const Piece& piece) {
        const Piece& type = pieces.at(piece.previous);
        const TokenKind next = pieces.at(piece.next).kind;
        const bool followsType = (type.kind == Identifier && type.word == Word::Plain) || type.role == Role::Angle;
        return piece.kind == Identifier && followsType &&
               (next == Assign || next == Semicolon || next == LeftBracket || next == Colon || next == Comma);
    });
}

std::optional<uint32_t> assignment(const Pieces& pieces, Line line) {
    return findInStatement(pieces, line, [](const Piece& piece) { return piece.kind == Assign; });
}

std::optional<uint32_t> trailingComment(const Pieces& pieces, Line line) {
    return line.end > line.first + 1 && pieces.all[line.end - 1].kind == LineComment ? std::optional(line.end - 1)
                                                                                     : std::nullopt;
}

Anchor anchorAt(const Pieces& pieces, Line line, uint32_t index, const Style& style) {
    const Piece& piece = pieces.all[index];
    Anchor anchor{index, 0, UINT32_MAX,
                  piece.kind == LineComment ? std::max(style.spacesBeforeComments, 1U) : piece.gap.width};
    anchor.nearest = anchor.leastGap;
    uint32_t rest = piece.width();
    for (uint32_t at = line.first; at < line.end; ++at) {
        const Piece& other = pieces.all[at];
        if (at != index && other.kind != LineComment)
            (at < index ? anchor.nearest : rest) += other.gap.width + other.width();
    }
    if (style.columnLimit != 0)
        anchor.farthest = std::max(anchor.nearest, style.columnLimit - std::min(rest, style.columnLimit));
    return anchor;
}

/// Without `inRuns`, each anchor only goes as far left as it can.
void align(Pieces& pieces, const Style& style, std::optional<uint32_t> (*find)(const Pieces&, Line),
           bool inRuns = true) {
    std::vector<Anchor> run;
    uint32_t column = 0;
    uint32_t limit = UINT32_MAX;
    const auto finishRun = [&] {
        for (const Anchor& anchor : run) pieces.all[anchor.index].gap.width = anchor.leastGap + column - anchor.nearest;
        run.clear();
        column = 0;
        limit = UINT32_MAX;
    };
    uint32_t indent = 0;
    for (const Line line : linesOf(pieces)) {
        const Piece& first = pieces.all[line.first];
        const bool goesOnWithComment =
            first.kind == LineComment && first.gap.newlines == 1 && first.gap.width > indent + style.indentWidth;
        if (goesOnWithComment) continue;
        const std::optional<uint32_t> index = find(pieces, line);
        const bool isOtherScope = find != trailingComment && first.gap.width != indent;
        indent = first.gap.width;
        if (!inRuns || !index || pieces.all[*index].isFixed || first.gap.newlines > 1 || isOtherScope) finishRun();
        if (!index || pieces.all[*index].isFixed) continue;
        const Anchor anchor = anchorAt(pieces, line, *index, style);
        if (anchor.nearest > limit || anchor.farthest < column) finishRun();
        run.push_back(anchor);
        column = std::max(column, anchor.nearest);
        limit = std::min(limit, anchor.farthest);
    }
    finishRun();
}

}  // namespace

void alignColumns(Pieces& pieces, const Style& style) {
    if (style.alignsDeclarations) align(pieces, style, declaredName);
    if (style.alignsAssignments) align(pieces, style, assignment);
    if (style.alignsComments) align(pieces, style, trailingComment, *style.alignsComments);
}

}  // namespace slanglens::format
