// Indenting lines.
#include "format/piece.h"

namespace slanglens::format {
namespace {

using enum TokenKind;

/// An `if`, `else` or loop whose body has not ended.
struct Control {
    Word word = Word::Plain;
    uint32_t indent = 0;
};

/// The innermost bracket, or the file.
struct Frame {
    Role role = Role::BareBlock;
    /// Of the closing bracket, and of the items inside.
    uint32_t outer = 0;
    uint32_t inner = 0;
    uint32_t label = 0;
    /// Of the statement being read.
    uint32_t statement = 0;
    /// The column after the statement's `=` or `return`, where its later lines may align.
    std::optional<uint32_t> value;
    std::vector<Control> controls;
};

class Indenter {
public:
    Indenter(Pieces& pieces, const Style& style) : pieces_(pieces), style_(style) {}

    void run() {
        std::vector<std::vector<Frame>> saved;
        for (uint32_t index = 0; index + 1 < pieces_.all.size(); ++index) {
            Piece& piece = pieces_.all[index];
            if (piece.role == Role::Directive) {
                followDirective(piece, frames_, saved);
                continue;
            }
            if (startsLine(index)) {
                if (!piece.isFixed) piece.gap.width = piece.isCode() ? indentOf(piece) : commentIndent(index);
                column_ = lineIndent_ = piece.gap.width;
                fit(index);
            } else {
                column_ += piece.gap.width;
            }
            if (piece.role == Role::Comment) commentColumn_ = column_;
            column_ += piece.width();
            if (piece.isCode()) pass(piece, index);
        }
    }

private:
    bool startsLine(uint32_t index) const { return pieces_.startsLine(index); }

    void fit(uint32_t first) {
        if (style_.columnLimit == 0) return;
        if (isBlock(frames_.back().role)) joinStatement(pieces_, first, style_);
        const auto isBody = [](const Frame& frame) { return frame.role == Role::FunctionBlock; };
        breakLine(pieces_, first, std::any_of(frames_.begin(), frames_.end(), isBody), style_);
    }

    uint32_t indentOf(const Piece& piece) const {
        const Frame& frame = frames_.back();
        if (piece.closes()) return frame.outer;
        if (!isBlock(frame.role)) return piece.kind == LeftBrace && isBlock(piece.role) ? lineIndent_ : frame.inner;
        const Piece& left = pieces_.at(piece.previous);
        if (!piece.startsStatement) {
            if (piece.kind == LeftBrace || (syntax::isModifierWord(left.word) && left.startsStatement) ||
                left.role == Role::Attribute)
                return frame.statement;
            if (!frame.value || !style_.alignsOperands) return frame.statement + style_.continuation();
            return *frame.value + (piece.kind == Question || piece.kind == Colon ? style_.continuation() : 0);
        }
        if (frame.role == Role::SwitchBlock && (piece.word == Word::Case || piece.word == Word::Default))
            return frame.label;
        if (piece.kind == LeftBrace && left.role == Role::LabelColon && frame.role == Role::SwitchBlock)
            return frame.label;
        if (frame.controls.empty()) return frame.inner;
        const Control& control = frame.controls.back();
        const bool continuesControl = piece.word == Word::Else || piece.word == Word::Catch ||
                                      (piece.word == Word::While && control.word == Word::Do && left.word != Word::Do);
        return continuesControl || piece.kind == LeftBrace ? control.indent : control.indent + style_.indentWidth;
    }

    uint32_t commentIndent(uint32_t index) const {
        const Piece& comment = pieces_.all[index];
        const Piece& above = pieces_.at(index - 1);
        const Piece& next = pieces_.at(comment.next);
        const Frame& frame = frames_.back();
        const uint32_t indent = next.closes() || next.kind == EndOfFile ? frame.inner : indentOf(next);
        // It goes on from a comment at the end of the line above, or it is a note on the branch before a label.
        if (above.role == Role::Comment && comment.gap.newlines == 1 &&
            comment.written.width > next.written.width + style_.indentWidth && commentColumn_ > indent)
            return commentColumn_;
        if (pieces_.all[index + 1].role == Role::Directive && comment.written.width == 0) return 0;
        const bool isBeforeLabel = next.word == Word::Case || next.word == Word::Default || next.word == Word::Else;
        return isBeforeLabel && comment.written.width > next.written.width ? indent + style_.indentWidth : indent;
    }

    /// Where the style is silent, what the author did with the block's first item decides.
    bool indentsItems(std::optional<bool> chosen, uint32_t opener) const {
        if (chosen) return *chosen;
        const Piece& brace = pieces_.all[opener];
        return pieces_.at(brace.next).written.width > pieces_.at(brace.partner).written.width;
    }

    void open(const Piece& piece, uint32_t index) {
        const Frame& around = frames_.back();
        Frame frame;
        frame.role = piece.role;
        frame.outer = lineIndent_;
        if (piece.kind == LeftBrace && isBlock(around.role) && !startsLine(index)) frame.outer = around.statement;
        const bool isAligned =
            !startsLine(index + 1) && pieces_.all[index + 1].kind != LineComment && style_.overflow != Overflow::Indent;
        if (isBlock(piece.role)) {
            const bool isFlat =
                (piece.role == Role::NamespaceBlock && !indentsItems(style_.indentsNamespaces, index)) ||
                (piece.role == Role::SwitchBlock && !indentsItems(style_.indentsCaseLabels, index));
            frame.label = frame.outer + (isFlat ? 0 : style_.indentWidth);
            frame.statement = frame.inner = frame.label + (piece.role == Role::SwitchBlock ? style_.indentWidth : 0);
        } else if (isAligned) {
            frame.inner = column_ + pieces_.all[index + 1].gap.width;
        } else {
            frame.inner = frame.outer + (piece.kind == LeftBrace ? style_.indentWidth : style_.continuation());
        }
        frames_.push_back(frame);
    }

    void endStatement(Frame& frame, const Piece& last) const {
        const Word next = pieces_.at(last.next).word;
        const Word wanted = next == Word::Else                           ? Word::If
                            : next == Word::While || next == Word::Catch ? Word::Do
                                                                         : Word::Plain;
        while (!frame.controls.empty() && frame.controls.back().word != wanted) frame.controls.pop_back();
    }

    void startStatement(Frame& frame, const Piece& piece, uint32_t index) const {
        if (startsLine(index)) frame.statement = lineIndent_;
        frame.value.reset();
        const bool endsDo = piece.word == Word::While && !frame.controls.empty() &&
                            frame.controls.back().word == Word::Do && pieces_.at(piece.previous).word != Word::Do;
        if ((piece.word == Word::Else || endsDo) && !frame.controls.empty()) {
            frame.statement = frame.controls.back().indent;
            frame.controls.pop_back();
        }
        const bool isControl =
            (piece.word >= Word::If && piece.word <= Word::Do) || piece.word == Word::Defer || piece.kind == Dollar;
        if (isControl && !endsDo) frame.controls.push_back({piece.word, frame.statement});
    }

    void pass(const Piece& piece, uint32_t index) {
        for (int count = piece.kind == ShiftRight ? 2 : 1; piece.closes() && count > 0 && frames_.size() > 1; --count) {
            if (piece.role == Role::Angle && frames_.back().role != Role::Angle) break;
            while (piece.role != Role::Angle && frames_.back().role == Role::Angle) frames_.pop_back();
            if (frames_.size() > 1) frames_.pop_back();
        }
        Frame& frame = frames_.back();
        if (isBlock(frame.role)) {
            if (piece.startsStatement) startStatement(frame, piece, index);
            if (piece.kind == Semicolon || (piece.kind == RightBrace && isBlock(piece.role)))
                endStatement(frame, piece);
            const bool startsValue =
                (syntax::isAssignment(piece.kind) || piece.word == Word::Return) && !startsLine(index + 1);
            if (startsValue && !frame.value && !piece.isInAsm) frame.value = column_ + 1;
            if (piece.kind == Comma) frame.value.reset();
        }
        if ((piece.isOpener() || piece.opensAngle()) && piece.partner != Piece::none) open(piece, index);
    }

    Pieces& pieces_;
    const Style& style_;
    std::vector<Frame> frames_{Frame()};
    uint32_t column_ = 0;
    uint32_t lineIndent_ = 0;
    uint32_t commentColumn_ = 0;
};

}  // namespace

void indentLines(Pieces& pieces, const Style& style) { Indenter(pieces, style).run(); }

}  // namespace slanglens::format
