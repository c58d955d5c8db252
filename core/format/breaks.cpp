// The line breaks around statements and braces.
#include "format/piece.h"
#include "syntax/precedence.h"

namespace slanglens::format {
namespace {

using enum TokenKind;

std::optional<bool> breaksBeforeBrace(Role role, const Style& style) {
    switch (role) {
    case Role::FunctionBlock: return style.breaksBeforeFunctionBrace;
    case Role::ControlBlock:
    case Role::SwitchBlock: return style.breaksBeforeControlBrace;
    case Role::TypeBlock: return style.breaksBeforeTypeBrace;
    case Role::EnumBlock: return style.breaksBeforeEnumBrace;
    case Role::NamespaceBlock: return style.breaksBeforeNamespaceBrace;
    default: return std::nullopt;
    }
}

class Breaks {
public:
    Breaks(Pieces& pieces, const Style& style)
        : pieces_(pieces), style_(style), lines_(pieces.all.size()), isTall_(pieces.all.size()) {
        uint32_t line = 0;
        for (size_t index = 0; index < lines_.size(); ++index) lines_[index] = line += pieces.all[index].gap.newlines;
    }

    void choose() {
        bool isCaseLine = false;
        for (uint32_t index = 0; index + 1 < pieces_.all.size(); ++index) {
            Piece& piece = pieces_.all[index];
            if (!piece.isFixed) piece.gap.newlines = std::min(piece.gap.newlines, style_.maxEmptyLines + 1);
            const bool startsBlock = index > 0 && pieces_.all[index - 1].kind == LeftBrace &&
                                     pieces_.all[index - 1].role != Role::NamespaceBlock;
            if (startsBlock && !piece.isFixed && !style_.keepsEmptyLineAtBlockStart)
                piece.gap.newlines = std::min(piece.gap.newlines, 1U);
            if (piece.gap.newlines != 0)
                isCaseLine = style_.allowsShortCases && (piece.word == Word::Case || piece.word == Word::Default);
            if (piece.role == Role::Binary && index > 0) placeOperator(index);
            if (piece.kind == LeftBrace && isBlock(piece.role) && piece.partner != Piece::none)
                isTall_[index] = isTall_[piece.partner] = lines_[index] != lines_[piece.partner] || !mayBeShort(piece);
            if (piece.isCloser() && piece.partner != Piece::none && !open_.empty()) open_.pop_back();
            if (piece.isCode() && piece.previous != Piece::none && !piece.isFixed) place(piece, index, isCaseLine);
            if (piece.isOpener() && piece.partner != Piece::none) open_.push_back(index);
        }
    }

private:
    /// Whether a block that its author wrote on one line stays so.
    bool mayBeShort(const Piece& brace) const {
        if (pieces_.at(brace.next).kind == RightBrace) return true;
        if (brace.role == Role::ControlBlock || brace.role == Role::SwitchBlock) return style_.allowsShortBlocks;
        if (brace.role == Role::EnumBlock) return style_.allowsShortEnums;
        // Properties and accessors have no parameters.
        if (brace.role != Role::FunctionBlock || pieces_.at(brace.previous).kind != RightParen) return true;
        const bool isMember = !open_.empty() && pieces_.all[open_.back()].role == Role::TypeBlock;
        return style_.shortFunctions >= (isMember ? ShortFunctions::Members : ShortFunctions::All);
    }

    /// The same for a statement on the line of what controls it.
    bool mayFollow(const Piece& left, const Piece& statement) const {
        if (statement.kind == LeftBrace || statement.kind == Semicolon) return true;
        if (left.word == Word::Else) return style_.allowsShortIfs || statement.word == Word::If;
        if (left.role == Role::LabelColon) return style_.allowsShortCases;
        if (left.role != Role::Condition) return true;
        return pieces_.at(pieces_.at(left.partner).previous).word == Word::If ? style_.allowsShortIfs
                                                                              : style_.allowsShortLoops;
    }

    /// Moves a break beside an operator to the side that the style wants.
    void placeOperator(uint32_t index) {
        Piece& piece = pieces_.all[index];
        Piece& next = pieces_.all[index + 1];
        const bool isTernary = piece.kind == Question || piece.kind == Colon;
        if (!isTernary && syntax::precedenceOf(piece.kind) == 0) return;
        const std::optional<bool> leads = isTernary ? style_.breaksBeforeTernary : style_.breaksBeforeOperator;
        const bool canMove = piece.previous + 1 == index && piece.next == index + 1 && !piece.isFixed && !next.isFixed;
        if (!leads || !canMove || piece.gap.newlines + next.gap.newlines != 1) return;
        piece.gap.newlines = *leads ? 1 : 0;
        next.gap.newlines = *leads ? 0 : 1;
    }

    bool isTallBlock(uint32_t index) const { return isTall_[index]; }

    void place(Piece& piece, uint32_t index, bool isCaseLine) {
        const Piece& left = pieces_.at(piece.previous);
        std::optional<bool> breaks;
        if (piece.kind == LeftBrace && isTallBlock(index))
            breaks =
                left.role == Role::LabelColon ? style_.breaksBeforeCaseBrace : breaksBeforeBrace(piece.role, style_);
        if (left.kind == RightBrace && isTallBlock(piece.previous)) {
            const bool continues = piece.word == Word::Else || piece.word == Word::Catch;
            if (continues) breaks = style_.breaksBeforeElse;
            if (piece.word == Word::While && pieces_.at(pieces_.at(left.partner).previous).word == Word::Do)
                breaks = style_.breaksBeforeWhile;
            if (!continues && piece.startsStatement && piece.word != Word::While && !isCaseLine &&
                piece.word != Word::Break)
                breaks = true;
        }
        const bool isInTallBlock = open_.empty() || isTallBlock(open_.back());
        const bool followsStatement = left.kind == Semicolon && piece.startsStatement && piece.kind != Semicolon;
        if (followsStatement && isInTallBlock && !isCaseLine && !piece.isInAsm) breaks = true;
        if (piece.startsStatement && !piece.isInAsm && !mayFollow(left, piece)) breaks = true;
        const bool followsCase = left.kind == Comma && piece.startsStatement && isInTallBlock;
        if (followsCase && !style_.allowsShortEnums) breaks = true;
        if ((left.kind == LeftBrace && isTallBlock(piece.previous)) || (piece.kind == RightBrace && isTallBlock(index)))
            breaks = true;

        if (breaks == true && lines_[index] == lines_[piece.previous]) piece.gap.newlines = 1;
        if (breaks == false && piece.previous + 1 == index) piece.gap.newlines = 0;
    }

    Pieces& pieces_;
    const Style& style_;
    /// The line of each piece before this pass.
    std::vector<uint32_t> lines_;
    /// For each brace of a block, whether that is to span lines.
    std::vector<bool> isTall_;
    std::vector<uint32_t> open_;
};

}  // namespace

void chooseBreaks(Pieces& pieces, const Style& style) { Breaks(pieces, style).choose(); }

}  // namespace slanglens::format
