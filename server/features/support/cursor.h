// The tokens before a cursor, and asking the checker what it sees there.
#pragma once

#include "sema/body.h"
#include "server/features/document.h"
#include "syntax/token.h"

namespace slanglens::server {

using syntax::Token;
using syntax::TokenKind;

struct OpenBracket {
    /// How far before the cursor's word it is, in tokens.
    size_t distance = 0;
    size_t commas = 0;
};

struct Cursor {
    Cursor(const Document& document, uint32_t offset);

    /// The token so many places before the word; an EndOfFile when there is none.
    const Token& before(size_t distance = 1) const;
    /// The innermost bracket of this kind that is open at the token so far before the word, within its statement.
    /// A `<` counts as a bracket only when it is the kind that is sought.
    std::optional<OpenBracket> enclosing(TokenKind kind, size_t distance = 0) const;
    /// Whether the token so far before the word is a `[` that opens attributes, and not an index.
    bool opensAttributes(size_t distance) const;
    /// The attribute whose name ends so far before the word, with its `::`. Empty when that is no attribute's name.
    std::string attributeNameAt(size_t distance) const;

    /// The part of an identifier that ends at the cursor. It may be empty.
    FileRange word;
    /// As written, up to the word, without comments.
    std::vector<Token> tokens;
    /// Those of them that are on the cursor's line.
    size_t tokensOnLine = 0;
    bool isInComment = false;
    /// In a number, a string or a character.
    bool isInLiteral = false;
};

/// Whether the offset is behind the `{` of the function around it, or in an example.
bool isInBody(const Document& document, uint32_t offset);
/// Checks the body or the part of a header that is around the probe's offset again.
void runProbe(const Document& document, const sema::Probe& probe);

}  // namespace slanglens::server
