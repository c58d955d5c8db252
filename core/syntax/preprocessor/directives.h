// The directives that have a grammar of their own. Each takes its line's expanded tokens, ending in EndOfLine.
#pragma once

#include "syntax/preprocessor/macros.h"

namespace slanglens::syntax {

bool evaluateCondition(PreprocessorContext& context, MacroTable& macros, const Token& directive, Tokens line);
/// Takes what follows `#pragma warning`.
void applyWarningPragma(PreprocessorContext& context, Tokens line);

}  // namespace slanglens::syntax
