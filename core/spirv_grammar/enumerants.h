// Words that `spirv_asm` takes where no kind of operand is expected.
#pragma once

#include "spirv_grammar/grammar.h"

namespace slanglens::spirv_grammar {

/// Where any enumerant will do, as for `OpConstant`, its kind may come first: `MemorySemanticsAcquire`.
const GrammarEntry* findAnyEnumerant(std::string_view word);

}  // namespace slanglens::spirv_grammar
