// Splitting a file into pieces, and matching their brackets.
#include "format/piece.h"
#include "syntax/lexer.h"
#include "syntax/limits.h"

namespace slanglens::format {
namespace {

Gap measure(std::string_view space, const Style& style) {
    Gap gap;
    for (size_t at = 0; at < space.size(); ++at) {
        if (space[at] == '\n' || (space[at] == '\r' && space.substr(at + 1, 1) != "\n")) {
            gap = {gap.newlines + 1, 0};
        } else if (space[at] == '\t') {
            gap.width += style.tabWidth - gap.width % style.tabWidth;
        } else if (space[at] == ' ') {
            ++gap.width;
        }
    }
    return gap;
}

bool isComment(TokenKind kind) { return kind == TokenKind::LineComment || kind == TokenKind::BlockComment; }

bool says(const Piece& comment, std::string_view command) {
    const size_t start = comment.text.find_first_not_of("/* \t");
    return start != std::string_view::npos && comment.text.substr(start).starts_with(command);
}

std::vector<Piece> lex(const std::string& text) {
    std::vector<Piece> pieces;
    bool hasCodeOnLine = false;
    for (const syntax::Token& token : syntax::lexWithComments(FileId::None, text)) {
        const std::string_view whole = text;
        if (!token.startsLine && !pieces.empty() && pieces.back().role == Role::Directive) {
            pieces.back().text = whole.substr(pieces.back().begin, token.range.end - pieces.back().begin);
            continue;
        }
        hasCodeOnLine = hasCodeOnLine && !token.startsLine;
        Piece& piece = pieces.emplace_back();
        piece.kind = token.kind;
        piece.word = token.word;
        piece.begin = token.range.begin;
        piece.text = whole.substr(token.range.begin, token.range.end - token.range.begin);
        if (token.kind == TokenKind::LineComment)
            piece.text = piece.text.substr(0, piece.text.find_last_not_of(" \t") + 1);
        // Without the spaces after it, a backslash would continue the comment.
        if (piece.text.ends_with('\\'))
            piece.text = whole.substr(token.range.begin, token.range.end - token.range.begin);
        piece.role = isComment(token.kind)                              ? Role::Comment
                     : token.kind == TokenKind::Pound && !hasCodeOnLine ? Role::Directive
                                                                        : Role::Plain;
        hasCodeOnLine = hasCodeOnLine || piece.isCode();
    }
    pieces.emplace_back().begin = static_cast<uint32_t>(text.size());
    return pieces;
}

void link(Pieces& pieces) {
    std::vector<uint32_t> open;
    std::vector<std::vector<uint32_t>> saved;
    uint32_t previous = Piece::none;
    for (uint32_t index = 0; index + 1 < pieces.all.size(); ++index) {
        Piece& piece = pieces.all[index];
        piece.previous = previous;
        if (piece.role == Role::Directive) followDirective(piece, open, saved);
        const bool isOpenComment =
            piece.kind == TokenKind::BlockComment && (piece.text.size() < 4 || !piece.text.ends_with("*/"));
        if (isOpenComment || piece.kind == TokenKind::Unterminated) pieces.faults.push_back(piece.begin);
        if (!piece.isCode()) continue;
        for (uint32_t before = previous != Piece::none ? previous : 0; before < index; ++before)
            pieces.all[before].next = index;
        previous = index;
        if (piece.isOpener()) open.push_back(index);
        if (open.size() > syntax::maxNesting) pieces.faults.push_back(piece.begin);
        if (!piece.isCloser()) continue;
        // Each closing bracket follows its opening one in `TokenKind`.
        if (open.empty() || static_cast<int>(pieces.all[open.back()].kind) + 1 != static_cast<int>(piece.kind)) {
            pieces.faults.push_back(piece.begin);
            continue;
        }
        piece.partner = open.back();
        pieces.all[open.back()].partner = index;
        open.pop_back();
    }
    for (const uint32_t index : open) pieces.faults.push_back(pieces.all[index].begin);
    std::sort(pieces.faults.begin(), pieces.faults.end());
}

}  // namespace

Pieces splitIntoPieces(const std::string& text, const Style& style) {
    Pieces pieces{lex(text), {}};
    uint32_t end = 0;
    bool isOff = false;
    for (Piece& piece : pieces.all) {
        const std::string_view space = std::string_view(text).substr(end, piece.begin - end);
        piece.gap = piece.written = measure(space, style);
        // A line break before a stray `#` would make it a directive.
        const bool isStrayPound = piece.kind == TokenKind::Pound && piece.isCode();
        piece.isFixed = isOff || isStrayPound || space.find('\\') != std::string_view::npos;
        if (piece.role == Role::Comment)
            isOff = says(piece, "clang-format off") || (isOff && !says(piece, "clang-format on"));
        end = piece.end();
    }
    link(pieces);
    fixStringizedArguments(pieces, style);
    return pieces;
}

}  // namespace slanglens::format
