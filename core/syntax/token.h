// Tokens.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/name.h"
#include "base/source.h"

namespace slanglens::syntax {

enum class TokenKind : uint8_t {
    EndOfFile,
    EndOfLine,  ///< only in directives
    Identifier,
    Number,
    String,
    Character,
    Unterminated,  ///< a string or a character with no closing quote
    Invalid,
    LineComment,  ///< comments come only from `lexWithComments`
    BlockComment,
    EndOfMacro,  ///< these two never leave the preprocessor
    Placeholder,
#define PUNCTUATION(name, spelling) name,
#include "syntax/punctuation.def"
#undef PUNCTUATION
    Count,
};

/// What an identifier may mean to the parser. Modifiers come first, in the order of `Modifier`.
enum class Word : uint8_t {
    Plain,
#define MODIFIER(name, spelling) name,
#include "base/modifiers.def"
#undef MODIFIER
#define KEYWORD(name, spelling) name,
#define ALIAS(name, spelling)
#include "syntax/keywords.def"
#undef KEYWORD
#undef ALIAS
};

constexpr bool isModifierWord(Word word) { return word > Word::Plain && word < Word::Module; }
constexpr bool isDeclarationWord(Word word) { return word >= Word::Module && word <= Word::Var; }
constexpr bool isStatementWord(Word word) { return word >= Word::If && word <= Word::RequireCapability; }
constexpr bool isCallLikeWord(Word word) { return word >= Word::SizeOf && word <= Word::DispatchKernel; }
constexpr bool isAttributeWord(Word word) { return word >= Word::Layout && word <= Word::AttributeTarget; }
constexpr bool isAssignment(TokenKind kind) { return kind >= TokenKind::Assign && kind <= TokenKind::ShiftRightAssign; }

struct Token {
    TokenKind kind = TokenKind::EndOfFile;
    Word word = Word::Plain;
    bool startsLine : 1 = false;
    bool hasSpaceBefore : 1 = false;
    /// The preprocessor splits `>>`, `>=` and `>>=`, as each `>` may close generic arguments. This marks all but the
    /// last piece.
    bool joinsNext : 1 = false;
    /// It was written in a macro's definition. Its range is that of the macro's name where it is used.
    bool isFromMacro : 1 = false;
    /// It was read as part of a macro's arguments.
    bool isInMacroCall : 1 = false;
    /// It named a macro inside that macro's own expansion.
    bool neverExpands : 1 = false;
    /// The white space at the start of its line, in bytes, up to 255.
    uint8_t indent = 0;
    FileRange range;
    /// As written, without line continuations. Empty for a comment.
    Name text;
};

using Tokens = std::span<const Token>;

/// Of punctuation; empty for the other kinds.
Name spelling(TokenKind kind);
/// The first spelling of a keyword or a modifier.
Name spelling(Word word);
Word wordOf(Name name);
/// Appends the token; for `>>`, `>=` and `>>=`, one for each character.
void appendSplit(std::vector<Token>& tokens, const Token& whole);
/// Compares all that the parser looks at.
bool parseAlike(Tokens left, Tokens right);
/// For messages: `';'`, or `the end of the file`.
std::string describe(const Token& token);

}  // namespace slanglens::syntax
