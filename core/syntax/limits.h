// The limits on source text. Each is far above what real code needs.
#pragma once

#include <cstddef>

namespace slanglens::syntax {

inline constexpr size_t maxFileBytes = size_t{32} << 20;
/// Of a file with its includes, after expansion.
inline constexpr size_t maxTokens = 8'000'000;
/// The tokens that one file's macros may make or pass on, in all.
inline constexpr size_t maxExpandedTokens = 4'000'000;
inline constexpr size_t maxPastedLength = 65'536;
inline constexpr size_t maxIncludeDepth = 200;
inline constexpr size_t maxIncludes = 20'000;
/// Of a file with its includes, each counted as often as it is read.
inline constexpr size_t maxBytesRead = size_t{256} << 20;
inline constexpr size_t maxMacroParameters = 1024;
inline constexpr size_t maxParameters = 1024;
/// In one scope: the overloads of a function, the blocks of a namespace, or the extensions of a type.
inline constexpr size_t maxNamesakes = 1024;
/// In one scope.
inline constexpr size_t maxUsings = 256;
/// Of brackets, statements, declarations, prefix operators and macro calls in arguments.
inline constexpr size_t maxNesting = 256;
/// Of `else if`.
inline constexpr size_t maxChainLength = 1024;
/// Of an expression's tree, which `a + b + c + ...` makes as tall as it is long.
inline constexpr size_t maxExpressionHeight = 16'384;

}  // namespace slanglens::syntax
