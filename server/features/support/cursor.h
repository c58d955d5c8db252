// The tokens before a cursor, and asking the checker what it sees there.
#pragma once

#include "sema/body.h"
#include "server/features/document.h"
#include "syntax/token.h"

namespace slanglens::server {

using syntax::Token;
using syntax::TokenKind;

struct Cursor {
    Cursor(const Document& document, uint32_t offset);

    /// The token so many places before the word; an EndOfFile when there is none.
    const Token& before(size_t distance = 1) const;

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

/// Checks the body or the part of a header that is around the probe's offset again.
void runProbe(const Document& document, const sema::Probe& probe);

}  // namespace slanglens::server
