// Telling from the tokens what each bracket and operator is for.
#include "format/piece.h"
#include "syntax/precedence.h"

namespace slanglens::format {
namespace {

using enum TokenKind;

bool isControlWord(Word word) {
    return word == Word::If || word == Word::For || word == Word::While || word == Word::Switch || word == Word::Catch;
}

bool isOperatorWord(Word word) {
    return word == Word::Return || word == Word::Case || word == Word::Throw || word == Word::Else ||
           word == Word::NoDiff || word == Word::Try;
}

bool endsOperand(const Piece& piece) {
    if (piece.kind == Identifier) return !isOperatorWord(piece.word);
    if (piece.kind == RightParen) return piece.role != Role::Condition && piece.role != Role::Cast;
    if (piece.kind == RightBracket) return piece.role != Role::Attribute;
    if (piece.role == Role::Angle) return piece.kind != Less;
    return piece.kind == Number || piece.kind == String || piece.kind == Character || piece.role == Role::Postfix ||
           (piece.kind == RightBrace && piece.role == Role::List);
}

bool isScalarTypeName(std::string_view name) {
    const std::string_view stem = name.substr(0, name.find_first_of("123456789"));
    return stem == "float" || stem == "half" || stem == "double" || stem == "int" || stem == "uint" || stem == "bool" ||
           stem == "void";
}

/// `FOO` or `FOO(...)` alone on a line, which is taken for a whole statement.
bool isMacroName(std::string_view name) {
    return name.size() > 2 && name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string_view::npos;
}

bool hasSpace(const Piece& piece) { return piece.written != Gap(); }

/// What is known of the innermost bracket, or of the file.
struct Frame {
    uint32_t opener = Piece::none;
    bool holdsStatements = true;
    bool expectsStatement = true;
    uint32_t statement = Piece::none;
    /// What a `{` would open in this statement.
    Role block = Role::BareBlock;
    uint32_t openQuestions = 0;
};

class Roles {
public:
    explicit Roles(Pieces& pieces) : pieces_(pieces) {}

    void assign() {
        std::vector<std::vector<Frame>> saved;
        for (uint32_t index = 0; index + 1 < pieces_.all.size(); ++index) {
            Piece& piece = pieces_.all[index];
            if (piece.role == Role::Directive) followDirective(piece, frames_, saved);
            if (piece.isCode()) visit(piece, index);
        }
    }

private:
    const Piece& before(const Piece& piece) const { return pieces_.at(piece.previous); }
    const Piece& after(const Piece& piece) const { return pieces_.at(piece.next); }

    void visit(Piece& piece, uint32_t index) {
        if (piece.isCloser() && piece.partner != Piece::none && frames_.size() > 1) return close(piece);
        Frame& frame = frames_.back();
        piece.isInAsm = pieces_.at(frame.opener).role == Role::AsmBlock || pieces_.at(frame.opener).isInAsm;
        if (frame.holdsStatements && (frame.expectsStatement || followsMacro(piece, frame))) {
            piece.startsStatement = true;
            frame = {frame.opener, true, false, index, Role::BareBlock, 0};
        }
        if (piece.kind == Identifier) noteWord(piece, frame);
        if (piece.kind == Semicolon || (piece.kind == Comma && pieces_.at(frame.opener).role == Role::EnumBlock))
            frame.expectsStatement = true;
        if (piece.isOpener()) return open(piece, index);
        if (piece.role == Role::Angle && before(pieces_.at(piece.partner)).word == Word::Generic && piece.kind != Less)
            frame.expectsStatement = true;
        if (piece.role == Role::Plain && !piece.isInAsm) piece.role = operatorRole(piece, index, frame);
    }

    bool followsMacro(const Piece& piece, const Frame& frame) const {
        if (piece.written.newlines == 0 || (piece.kind != Identifier && piece.kind != LeftBracket)) return false;
        const Piece& first = pieces_.at(frame.statement);
        const bool isAlone = piece.previous == frame.statement ||
                             (after(first).kind == LeftParen && after(first).partner == piece.previous);
        return isAlone &&
               (isMacroName(first.text) || syntax::isAttributeWord(first.word) ||
                (first.kind == Identifier && piece.previous != frame.statement && piece.word != Word::Where));
    }

    void noteWord(const Piece& piece, Frame& frame) const {
        const bool isFollowedByName =
            after(piece).kind == Identifier || after(piece).kind == LeftBrace || after(piece).kind == Less;
        if (frame.block == Role::BareBlock && isFollowedByName) {
            if (piece.word == Word::Namespace) frame.block = Role::NamespaceBlock;
            if (piece.word >= Word::Struct && piece.word <= Word::Extension)
                frame.block = piece.word == Word::Enum ? Role::EnumBlock : Role::TypeBlock;
            if (piece.word == Word::CBuffer || piece.word == Word::TBuffer) frame.block = Role::TypeBlock;
        }
        if (piece.word == Word::Else || piece.word == Word::Do || piece.word == Word::Defer)
            frame.expectsStatement = true;
    }

    Role braceRole(const Piece& piece, const Frame& frame) const {
        const Piece& left = before(piece);
        if (left.word == Word::SpirvAsm) return Role::AsmBlock;
        if (left.word == Word::TargetSwitch || left.word == Word::StageSwitch) return Role::SwitchBlock;
        if (left.kind == FatArrow) return Role::BareBlock;
        if (left.role == Role::Condition)
            return before(pieces_.at(left.partner)).word == Word::Switch ? Role::SwitchBlock : Role::ControlBlock;
        if (left.word == Word::Else || left.word == Word::Do || left.word == Word::Defer || left.word == Word::Catch)
            return Role::ControlBlock;
        if (!frame.holdsStatements || left.role == Role::Binary || left.role == Role::Cast || left.word == Word::Return)
            return Role::List;
        if (piece.startsStatement) return Role::BareBlock;
        return frame.block != Role::BareBlock ? frame.block : Role::FunctionBlock;
    }

    Role parenthesisRole(const Piece& piece) const {
        const Piece& left = before(piece);
        if (isControlWord(left.word)) return Role::Condition;
        if (endsOperand(left) || before(left).word == Word::Operator || piece.partner == Piece::none ||
            after(piece).kind != Identifier)
            return Role::Plain;
        const Piece& close = pieces_.at(piece.partner);
        const Piece& next = after(close);
        const bool startsOperand = (next.kind == Identifier && next.word != Word::Is && next.word != Word::As) ||
                                   next.kind == Number || next.kind == LeftBrace;
        const bool isOneName = after(piece).next == piece.partner;
        if ((startsOperand && !piece.startsStatement) || before(close).kind == Star) return Role::Cast;
        return isOneName && isScalarTypeName(after(piece).text) ? Role::Cast : Role::Plain;
    }

    void open(Piece& piece, uint32_t index) {
        const Frame& frame = frames_.back();
        const Piece& left = before(piece);
        if (piece.kind == LeftBrace) piece.role = braceRole(piece, frame);
        if (piece.kind == LeftParen && left.word != Word::Operator) piece.role = parenthesisRole(piece);
        const bool followsModifier = syntax::isModifierWord(left.word) && hasSpace(piece);
        if (piece.kind == LeftBracket && (!endsOperand(left) || followsModifier || piece.startsStatement))
            piece.role = Role::Attribute;
        if (piece.partner != Piece::none) frames_.push_back({index, isBlock(piece.role)});
    }

    void close(Piece& piece) {
        const Piece& opener = pieces_.at(piece.partner);
        piece.role = opener.role;
        piece.isInAsm = opener.isInAsm;
        frames_.pop_back();
        const TokenKind next = after(piece).kind;
        const bool endsBlock =
            isBlock(piece.role) && next != Semicolon && next != Comma &&
            (piece.role != Role::TypeBlock || after(piece).written.newlines != 0 || after(piece).word != Word::Plain);
        const bool endsHead = piece.role == Role::Condition && next != Semicolon;
        if (endsBlock || endsHead || (piece.role == Role::Attribute && opener.startsStatement))
            frames_.back().expectsStatement = true;
    }

    /// Marks the `>` that closes this `<`, if it opens generic arguments.
    Role angleRole(Piece& piece, uint32_t index) {
        constexpr int farthest = 512;
        if (before(piece).kind != Identifier) return Role::Binary;
        int depth = 1;
        bool hasOperators = false;
        uint32_t at = piece.next;
        for (int count = 0; at != Piece::none && count < farthest; ++count, at = pieces_.all[at].next) {
            Piece& other = pieces_.all[at];
            if (other.isCloser() || other.kind == Semicolon || other.kind == LeftBrace) break;
            if (other.isOpener() && other.partner != Piece::none) at = other.partner;
            hasOperators = hasOperators || other.kind == AndAnd || other.kind == OrOr || other.kind == Question;
            depth += other.kind == Less ? 1 : other.kind == Greater ? -1 : other.kind == ShiftRight ? -2 : 0;
            if (depth > 0) continue;
            const bool comparesAfter =
                after(other).kind == Number ||
                (hasSpace(piece) && hasSpace(other) && hasSpace(after(piece)) && after(piece).written.newlines == 0);
            if (comparesAfter || (hasOperators && hasSpace(piece))) break;
            piece.partner = at;
            if (other.role == Role::Plain) other.partner = index;
            return other.role = hasOperators ? Role::Unsure : Role::Angle;
        }
        return Role::Binary;
    }

    Role starRole(const Piece& piece) const {
        const Piece& left = before(piece);
        const Piece& right = after(piece);
        const bool endsType =
            right.kind == RightParen || right.kind == Comma || right.kind == Greater || right.kind == ShiftRight;
        if (endsType || left.role == Role::PointerStar || (left.kind == Identifier && isScalarTypeName(left.text)))
            return Role::PointerStar;
        if (!endsOperand(left)) return Role::Prefix;
        const bool looksLikeType = left.kind == Identifier || left.role == Role::Angle;
        if (looksLikeType && left.startsStatement && (right.kind == Identifier || right.kind == Star))
            return Role::PointerStar;
        return looksLikeType && hasSpace(piece) != hasSpace(right) &&
                       right.written.newlines + piece.written.newlines == 0
                   ? Role::Unsure
                   : Role::Binary;
    }

    Role colonRole(const Piece& piece, Frame& frame) const {
        if (frame.openQuestions != 0) {
            --frame.openQuestions;
            return Role::Binary;
        }
        const Word first = pieces_.at(frame.statement).word;
        const Word next = after(piece).word;
        const bool labelsLoop = piece.previous == frame.statement && (isControlWord(next) || next == Word::Do);
        if (!frame.holdsStatements || (first != Word::Case && first != Word::Default && !labelsLoop))
            return Role::Plain;
        frame.expectsStatement = true;
        return Role::LabelColon;
    }

    Role operatorRole(Piece& piece, uint32_t index, Frame& frame) {
        const Piece& left = before(piece);
        if (left.word == Word::Operator && piece.kind != Identifier) return Role::Unsure;
        // After `(name)`, a sign may belong to the operand of a cast.
        const bool mayFollowCast = left.kind == RightParen && left.role == Role::Plain &&
                                   before(left).previous == left.partner && before(left).kind == Identifier &&
                                   !endsOperand(before(pieces_.at(left.partner)));
        switch (piece.kind) {
        case Less: return angleRole(piece, index);
        case Colon: return colonRole(piece, frame);
        case Question: ++frame.openQuestions; return Role::Binary;
        case FatArrow: return Role::Binary;
        case Arrow:
            return left.kind == RightParen && (hasSpace(piece) || hasSpace(after(piece))) ? Role::Binary : Role::Plain;
        case Bang:
        case Tilde:
        case Dollar: return Role::Prefix;
        case PlusPlus:
        case MinusMinus: return endsOperand(left) ? Role::Postfix : Role::Prefix;
        case Star: return mayFollowCast && !hasSpace(piece) ? Role::Unsure : starRole(piece);
        case Plus:
        case Minus:
        case Ampersand:
            return mayFollowCast && !hasSpace(after(piece)) ? Role::Unsure
                   : endsOperand(left)                      ? Role::Binary
                                                            : Role::Prefix;
        default:
            return syntax::precedenceOf(piece.kind) != 0 || syntax::isAssignment(piece.kind) ? Role::Binary
                                                                                             : Role::Plain;
        }
    }

    Pieces& pieces_;
    std::vector<Frame> frames_{Frame()};
};

}  // namespace

void assignRoles(Pieces& pieces) { Roles(pieces).assign(); }

}  // namespace slanglens::format
