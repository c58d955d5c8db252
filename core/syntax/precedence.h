// How tightly binary operators bind.
#pragma once

#include "syntax/token.h"

namespace slanglens::syntax {

inline constexpr int comparisonPrecedence = 7;

/// Higher binds tighter. It is 0 for a token that is no binary operator, and for `,` and the assignments.
constexpr int precedenceOf(TokenKind kind) {
    using enum TokenKind;
    switch (kind) {
    case OrOr: return 1;
    case AndAnd: return 2;
    case Bar: return 3;
    case Caret: return 4;
    case Ampersand: return 5;
    case EqualEqual:
    case NotEqual: return 6;
    case Less:
    case LessEqual:
    case Greater:
    case GreaterEqual: return comparisonPrecedence;
    case ShiftLeft:
    case ShiftRight: return 8;
    case Plus:
    case Minus: return 9;
    case Star:
    case Slash:
    case Percent: return 10;
    default: return 0;
    }
}

}  // namespace slanglens::syntax
