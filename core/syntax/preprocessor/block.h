// Preprocessing what lies between two braces again, without the rest of the file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "syntax/preprocessor.h"

namespace slanglens::syntax {

struct BlockPlace {
    /// The `{`, which must come straight from the text, and its index among the file's tokens.
    Token open;
    size_t openIndex = 0;
    /// Where the `}` is expected in the text.
    uint32_t close = 0;
};

struct PreprocessedBlock {
    /// With both braces.
    std::vector<Token> tokens;
    std::vector<MacroUse> uses;
    std::vector<FileRange> inactive;
    /// See `MacroTable::nesting`. Sorted.
    std::vector<uint32_t> nestingMacros;
    size_t expandedTokens = 0;
};

/// Gives nothing unless the block is free of errors and has no effect beyond its braces. So its only directives are
/// whole conditionals, and it uses neither `__LINE__` nor `__FILE__`.
std::optional<PreprocessedBlock> preprocessBlock(SourceManager& sources, MacroHistory& history, const std::string& text,
                                                 const BlockPlace& place);

}  // namespace slanglens::syntax
