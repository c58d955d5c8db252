// The line breaks around statements and braces.
#include "format/piece.h"

namespace slanglens::format {
namespace {

using enum TokenKind;

std::optional<bool> breaksBeforeBrace(Role role, const Style& style) {
    switch (role) {
    case Role::FunctionBlock: return style.breaksBeforeFunctionBrace;
    case Role::ControlBlock:
    case Role::SwitchBlock: return style.breaksBeforeControlBrace;
    case Role::TypeBlock:
    case Role::EnumBlock: return style.breaksBeforeTypeBrace;
    case Role::NamespaceBlock: return style.breaksBeforeNamespaceBrace;
    default: return std::nullopt;
    }
}

class Breaks {
public:
    Breaks(Pieces& pieces, const Style& style) : pieces_(pieces), style_(style), lines_(pieces.all.size()) {
        uint32_t line = 0;
        for (size_t index = 0; index < lines_.size(); ++index) lines_[index] = line += pieces.all[index].gap.newlines;
    }

    void choose() {
        bool isCaseLine = false;
        for (uint32_t index = 0; index + 1 < pieces_.all.size(); ++index) {
            Piece& piece = pieces_.all[index];
            if (!piece.isFixed) piece.gap.newlines = std::min(piece.gap.newlines, style_.maxEmptyLines + 1);
            if (piece.gap.newlines != 0) isCaseLine = piece.word == Word::Case || piece.word == Word::Default;
            if (piece.isCloser() && piece.partner != Piece::none && !open_.empty()) open_.pop_back();
            if (piece.isCode() && piece.previous != Piece::none && !piece.isFixed) place(piece, index, isCaseLine);
            if (piece.isOpener() && piece.partner != Piece::none) open_.push_back(index);
        }
    }

private:
    /// A block that its author wrote on one line stays so.
    bool isTallBlock(uint32_t index) const {
        const Piece& brace = pieces_.at(index);
        return isBlock(brace.role) && brace.partner != Piece::none && lines_[index] != lines_[brace.partner];
    }

    void place(Piece& piece, uint32_t index, bool isCaseLine) {
        const Piece& left = pieces_.at(piece.previous);
        std::optional<bool> breaks;
        if (piece.kind == LeftBrace && isTallBlock(index)) breaks = breaksBeforeBrace(piece.role, style_);
        if (left.kind == RightBrace && isTallBlock(piece.previous)) {
            const bool continues = piece.word == Word::Else || piece.word == Word::Catch;
            if (continues) breaks = style_.breaksBeforeElse;
            if (!continues && piece.startsStatement && piece.word != Word::While && !isCaseLine &&
                piece.word != Word::Break)
                breaks = true;
        }
        const bool isInTallBlock = open_.empty() || isTallBlock(open_.back());
        const bool followsStatement = left.kind == Semicolon && piece.startsStatement && piece.kind != Semicolon;
        if (followsStatement && isInTallBlock && !isCaseLine && !piece.isInAsm) breaks = true;
        if ((left.kind == LeftBrace && isTallBlock(piece.previous)) || (piece.kind == RightBrace && isTallBlock(index)))
            breaks = true;

        if (breaks == true && lines_[index] == lines_[piece.previous]) piece.gap.newlines = 1;
        if (breaks == false && piece.previous + 1 == index) piece.gap.newlines = 0;
    }

    Pieces& pieces_;
    const Style& style_;
    /// The line of each piece before this pass.
    std::vector<uint32_t> lines_;
    std::vector<uint32_t> open_;
};

}  // namespace

void chooseBreaks(Pieces& pieces, const Style& style) { Breaks(pieces, style).choose(); }

}  // namespace slanglens::format
