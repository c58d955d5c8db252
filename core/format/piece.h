// A file as the formatter sees it: pieces of text that it never changes, and the gaps between them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/format.h"
#include "syntax/token.h"

namespace slanglens::format {

using syntax::TokenKind;
using syntax::Word;

enum class Role : uint8_t {
    Plain,
    Directive,  ///< the whole of one
    Comment,
    Prefix,
    Postfix,
    Binary,
    PointerStar,
    /// The tokens alone do not say, so the spaces around it stay.
    Unsure,
    Angle,  ///< around generic arguments
    /// These four mark both brackets.
    Condition,
    Cast,
    Attribute,
    List,  ///< the braces of an initializer
    FunctionBlock,
    ControlBlock,
    SwitchBlock,
    TypeBlock,
    EnumBlock,
    NamespaceBlock,
    AsmBlock,
    BareBlock,
    LabelColon,
};

constexpr bool isBlock(Role role) { return role >= Role::FunctionBlock && role <= Role::BareBlock; }

struct Gap {
    uint32_t newlines = 0;
    /// Columns of indentation after a line break, else spaces.
    uint32_t width = 0;
    bool operator==(const Gap&) const = default;
};

struct Piece {
    static constexpr uint32_t none = UINT32_MAX;

    TokenKind kind = TokenKind::EndOfFile;
    Word word = Word::Plain;
    Role role = Role::Plain;
    /// The gap before it must stay as it is.
    bool isFixed = false;
    bool isInAsm = false;
    /// It is the first of a statement, a declaration or an enum's case, or the first after their attributes.
    bool startsStatement = false;
    std::string_view text;
    uint32_t begin = 0;
    /// The neighbours that are neither comments nor directives, and a bracket's other half.
    uint32_t previous = none;
    uint32_t next = none;
    uint32_t partner = none;
    Gap written;
    Gap gap;

    bool isCode() const { return role != Role::Directive && role != Role::Comment; }
    bool isOpener() const {
        return kind == TokenKind::LeftParen || kind == TokenKind::LeftBracket || kind == TokenKind::LeftBrace;
    }
    bool isCloser() const {
        return kind == TokenKind::RightParen || kind == TokenKind::RightBracket || kind == TokenKind::RightBrace;
    }
    bool opensAngle() const { return role == Role::Angle && kind == TokenKind::Less; }
    /// A bracket or an angle that has an opening one.
    bool closes() const { return (isCloser() || (role == Role::Angle && kind != TokenKind::Less)) && partner != none; }
    /// Of its first line, in characters.
    uint32_t width() const {
        const std::string_view line = text.substr(0, text.find('\n'));
        return static_cast<uint32_t>(
            std::count_if(line.begin(), line.end(), [](char c) { return (c & 0xC0) != 0x80; }));
    }
    uint32_t end() const { return begin + static_cast<uint32_t>(text.size()); }
};

struct Pieces {
    /// A piece that is no token for `none`.
    const Piece& at(uint32_t index) const { return index != Piece::none ? all[index] : all.back(); }
    bool startsLine(uint32_t index) const { return index == 0 || all[index].gap.newlines != 0; }

    /// The last is EndOfFile.
    std::vector<Piece> all;
    /// The offsets of unmatched brackets and open literals.
    std::vector<uint32_t> faults;
};

/// Keeps one state for each branch of an `#if`: every branch starts from the state before the first.
template <typename State>
void followDirective(const Piece& directive, State& state, std::vector<State>& saved) {
    const std::string_view name =
        directive.text.substr(std::min(directive.text.find_first_not_of("# \t"), directive.text.size()));
    if (name.starts_with("if")) saved.push_back(state);
    if (saved.empty()) return;
    if (name.starts_with("el")) state = saved.back();
    if (name.starts_with("endif")) saved.pop_back();
}

/// Also matches brackets.
Pieces splitIntoPieces(const std::string& text, const Style& style);
/// Fixes the gaps in the arguments of macros that may make a string of them.
void fixStringizedArguments(Pieces& pieces, const Style& style);
void assignRoles(Pieces& pieces);
/// Sets the gap between each two pieces of one line.
void chooseSpaces(Pieces& pieces, const Style& style);
/// The spaces that would come before a piece of code if it were on the line of the one before it.
uint32_t spacesBefore(const Pieces& pieces, uint32_t index, const Style& style);
/// Adds and removes the line breaks around statements and braces.
void chooseBreaks(Pieces& pieces, const Style& style);
/// Indents each line, and fits it to the column limit.
void indentLines(Pieces& pieces, const Style& style);
/// Makes one line of the statement that starts the line at `first`, if it fits.
void joinStatement(Pieces& pieces, uint32_t first, const Style& style);
/// Breaks the line that starts at `first` if it is too long. Outside a body, parentheses hold parameters.
void breakLine(Pieces& pieces, uint32_t first, bool isInBody, const Style& style);
/// Lines up the names, the `=` and the comments of neighbouring lines.
void alignColumns(Pieces& pieces, const Style& style);

}  // namespace slanglens::format
