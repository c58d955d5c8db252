// Formatting Slang source. It works on tokens as written, so it needs no imports and no macros, and it changes only
// white space. It keeps the author's line breaks unless the style has a rule against one. Directives, the
// arguments that a macro makes a string of, and code between `// clang-format off` and `on` stay as they are.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace slanglens::format {

/// Where the arguments go when they do not fit on the line of their `(`.
enum class Overflow : uint8_t { Align, Indent, BreakAfterBracket, BreakAroundBrackets };
/// Which functions may stay on one line.
enum class ShortFunctions : uint8_t { None, Empty, Members, All };

/// Where an optional is empty, the author's choice stays.
struct Style {
    bool isDisabled = false;
    /// No line break is added or removed.
    bool keepsLines = false;
    uint32_t indentWidth = 4;
    /// The indent width when it is 0.
    uint32_t continuationWidth = 0;
    uint32_t tabWidth = 4;
    bool usesTabs = false;
    /// 0 for none.
    uint32_t columnLimit = 0;
    uint32_t maxEmptyLines = 2;
    uint32_t spacesBeforeComments = 1;
    bool keepsEmptyLineAtBlockStart = true;
    bool addsFinalNewline = false;
    std::optional<bool> indentsCaseLabels;
    std::optional<bool> indentsNamespaces;

    Overflow overflow = Overflow::Align;
    bool alignsOperands = true;
    /// When false, those that do not fit on one line get a line each.
    bool packsArguments = true;
    bool packsParameters = true;
    /// The same, even if they would all fit on the next line.
    bool allowsArgumentsOnNextLine = true;
    bool allowsParametersOnNextLine = true;
    std::optional<bool> breaksBeforeOperator;
    std::optional<bool> breaksBeforeTernary;

    ShortFunctions shortFunctions = ShortFunctions::All;
    bool allowsShortBlocks = true;
    bool allowsShortIfs = true;
    bool allowsShortLoops = true;
    bool allowsShortCases = true;
    bool allowsShortEnums = true;

    /// `BraceWrapping` counts.
    bool hasCustomBraces = false;
    /// Whether the `{` goes on a line of its own.
    std::optional<bool> breaksBeforeFunctionBrace;
    std::optional<bool> breaksBeforeControlBrace;
    std::optional<bool> breaksBeforeCaseBrace;
    std::optional<bool> breaksBeforeTypeBrace;
    std::optional<bool> breaksBeforeEnumBrace;
    std::optional<bool> breaksBeforeNamespaceBrace;
    std::optional<bool> breaksBeforeElse;
    std::optional<bool> breaksBeforeWhile;

    bool spaceBeforeControlParentheses = true;
    bool spaceBeforeCallParentheses = false;
    bool spaceBeforeAssignment = true;
    bool spaceAfterCast = false;
    bool spaceAfterNot = false;
    bool spacesInParentheses = false;
    bool spacesInBrackets = false;
    bool spacesInAngles = false;
    std::optional<bool> spacesInLists;
    /// `int* p` when true, `int *p` when false.
    std::optional<bool> starHugsType;

    bool alignsAssignments = false;
    bool alignsDeclarations = false;
    std::optional<bool> alignsComments;

    /// The text of the `#define`s that are in force beside the file's own.
    std::string definitions;
    /// There may be more, so any call of a name in capitals may be of a macro that makes a string.
    bool lacksDefinitions = false;

    uint32_t continuation() const { return continuationWidth != 0 ? continuationWidth : indentWidth; }
};

class StyleError : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

/// Reads a `.clang-format` file. It starts from LLVM's style unless it names another, or asks for `parent`'s. Keys that
/// have no meaning here are ignored. Empty when it is only for other languages. Throws `StyleError`.
std::optional<Style> parseStyle(const std::string& clangFormat, const std::function<Style()>& parent);
/// One of clang-format's own, in any case. Throws `StyleError`.
Style namedStyle(std::string_view spelled);

/// Replaces bytes `begin` up to `end`.
struct Edit {
    uint32_t begin = 0;
    uint32_t end = 0;
    std::string text;
};

struct Result {
    /// In order, and apart from each other.
    std::vector<Edit> edits;
    /// Where an unmatched bracket or an open string or comment is. Such code is left alone.
    std::optional<uint32_t> brokenAt;
};

Result formatFile(const std::string& text, const Style& style);
/// Formats the lines that the range touches.
Result formatRange(const std::string& text, const Style& style, uint32_t begin, uint32_t end);
/// Formats the statement whose `;` or `}` is the last token before `offset`, if there is one.
Result formatEndedStatement(const std::string& text, const Style& style, uint32_t offset);

std::string applyEdits(std::string_view text, const std::vector<Edit>& edits);

}  // namespace slanglens::format
