// Running the passes, and turning the gaps that they chose into edits.
#include "format/format.h"

#include "format/piece.h"

namespace slanglens::format {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

std::string_view lineEndingOf(std::string_view text, std::string_view otherwise) {
    const size_t at = text.find_first_of("\r\n");
    if (at == std::string_view::npos) return otherwise;
    return text[at] == '\n' ? "\n" : text.substr(at + 1, 1) == "\n" ? "\r\n" : "\r";
}

std::string indentation(uint32_t width, const Style& style) {
    const uint32_t tabs = style.usesTabs ? width / style.tabWidth : 0;
    return std::string(tabs, '\t') + std::string(width - tabs * style.tabWidth, ' ');
}

/// The lines of a block comment move with its first.
void appendComment(std::string& output, const Piece& comment, const Style& style) {
    std::string_view rest = comment.text;
    for (size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
        output += rest.substr(0, end + 1);
        rest.remove_prefix(end + 1);
        uint32_t width = 0;
        size_t length = 0;
        for (; width < comment.written.width && length < rest.size() && (rest[length] == ' ' || rest[length] == '\t');
             ++length) {
            width += rest[length] == ' ' ? 1 : style.tabWidth - width % style.tabWidth;
        }
        if (width != comment.written.width || rest.find_first_of("\r\n") == length) continue;
        output += indentation(comment.gap.width, style);
        rest.remove_prefix(length);
    }
    output += rest;
}

/// One pass over the text. A pass decides some things by the layout that it finds, so it may not be the last.
std::string formatOnce(const std::string& text, const Style& style) {
    Pieces pieces = splitIntoPieces(text, style);
    assignRoles(pieces);
    if (!style.keepsLines) chooseBreaks(pieces, style);
    chooseSpaces(pieces, style);
    indentLines(pieces, style);
    alignColumns(pieces, style);
    Piece& last = pieces.all.back();
    last.gap = {last.written.newlines, 0};
    if (!style.keepsLines) {
        last.gap.newlines = last.written.newlines != 0 || style.addsFinalNewline ? 1U : 0U;
        pieces.all.front().gap.newlines = 0;
    }

    const std::string_view usualEnding = lineEndingOf(text, "\n");
    std::string output(text.starts_with(byteOrderMark) ? byteOrderMark : "");
    size_t end = output.size();
    for (const Piece& piece : pieces.all) {
        const std::string_view space = std::string_view(text).substr(end, piece.begin - end);
        const bool startsLine = piece.gap.newlines != 0 || &piece == &pieces.all.front();
        if (piece.isFixed) {
            output += space;
        } else {
            for (uint32_t count = 0; count < piece.gap.newlines; ++count) output += lineEndingOf(space, usualEnding);
            if (piece.role == Role::Directive) {
                output += space.substr(space.find_last_of("\r\n") + 1);
            } else {
                output += startsLine ? indentation(piece.gap.width, style) : std::string(piece.gap.width, ' ');
            }
        }
        if (piece.kind == TokenKind::BlockComment && startsLine && piece.gap.width != piece.written.width) {
            appendComment(output, piece, style);
        } else {
            output += piece.text;
        }
        end = piece.end();
    }
    return output;
}

std::string formatFully(std::string text, Style style) {
    if (style.keepsLines) style.columnLimit = 0;
    constexpr int mostPasses = 8;
    for (int pass = 0; pass < mostPasses; ++pass) {
        std::string next = formatOnce(text, style);
        if (next == text) break;
        text = std::move(next);
    }
    return text;
}

bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// The texts differ only in white space, so each run of it that differs is an edit.
std::vector<Edit> differences(std::string_view before, std::string_view after, uint32_t begin, uint32_t end) {
    std::vector<Edit> edits;
    for (size_t left = 0, right = 0; left <= before.size() && right <= after.size(); ++left, ++right) {
        const size_t leftStart = left;
        const size_t rightStart = right;
        while (left < before.size() && isSpace(before[left])) ++left;
        while (right < after.size() && isSpace(after[right])) ++right;
        const std::string_view wanted = after.substr(rightStart, right - rightStart);
        if (left >= begin && left <= end && wanted != before.substr(leftStart, left - leftStart)) {
            edits.push_back({static_cast<uint32_t>(leftStart), static_cast<uint32_t>(left), std::string(wanted)});
        }
    }
    return edits;
}

/// Formats the gaps before the tokens that start from `begin` to `end`.
Result formatBetween(const std::string& text, const Style& style, const Pieces& pieces, uint32_t begin, uint32_t end) {
    if (style.isDisabled) return {};
    const auto fault = std::find_if(pieces.faults.begin(), pieces.faults.end(), [&](uint32_t at) { return at <= end; });
    if (fault != pieces.faults.end()) return {{}, *fault};
    return {differences(text, formatFully(text, style), begin, end), {}};
}

}  // namespace

Result formatFile(const std::string& text, const Style& style) {
    if (text.find('\0') != std::string::npos) return {{}, static_cast<uint32_t>(text.find('\0'))};
    return formatBetween(text, style, splitIntoPieces(text, style), 0, UINT32_MAX);
}

Result formatRange(const std::string& text, const Style& style, uint32_t begin, uint32_t end) {
    const size_t first = begin == 0 ? 0 : text.find_last_of("\r\n", begin - 1) + 1;
    const size_t last = std::min(text.find_first_of("\r\n", end > begin ? end - 1 : end), text.size());
    return formatBetween(text, style, splitIntoPieces(text, style), static_cast<uint32_t>(first),
                         static_cast<uint32_t>(last));
}

Result formatEndedStatement(const std::string& text, const Style& style, uint32_t offset) {
    Pieces pieces = splitIntoPieces(text, style);
    assignRoles(pieces);
    const auto next = std::partition_point(pieces.all.begin(), pieces.all.end() - 1,
                                           [&](const Piece& piece) { return piece.end() <= offset; });
    if (next == pieces.all.begin() || next->begin < offset) return {};
    const Piece& last = next[-1];
    if (last.kind != TokenKind::Semicolon && (last.kind != TokenKind::RightBrace || !isBlock(last.role))) return {};
    const Piece* first = &last;
    while (!first->startsStatement || first->kind == TokenKind::LeftBrace) {
        const uint32_t before = first->isCloser() && first->partner != Piece::none ? first->partner : first->previous;
        if (before == Piece::none || (first->startsStatement && first->role == Role::BareBlock)) break;
        // A `;` inside parentheses ends no statement.
        if (pieces.all[before].isOpener() && !first->isCloser()) return {};
        first = &pieces.all[before];
    }
    return formatBetween(text, style, pieces, first->begin, last.begin);
}

std::string applyEdits(std::string_view text, const std::vector<Edit>& edits) {
    std::string output;
    size_t end = 0;
    for (const Edit& edit : edits) {
        output.append(text.substr(end, edit.begin - end)).append(edit.text);
        end = edit.end;
    }
    return output.append(text.substr(end));
}

}  // namespace slanglens::format
