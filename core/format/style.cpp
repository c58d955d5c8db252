// Reading `.clang-format`. Its settings are lines of `key: value`, so no more of YAML is needed.
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

#include "format/format.h"

namespace slanglens::format {
namespace {

using Settings = std::vector<std::pair<std::string_view, std::string_view>>;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view padding = " \t\r\n'\"{}\xEF\xBB\xBF";
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return lower;
}

/// `Key:` with `Enabled: true` or `Kind: Always` under it counts as that value.
void readLine(std::string_view line, Settings& settings) {
    for (line = line.substr(0, line.find('#')); !line.empty();) {
        const std::string_view item = line.substr(0, line.find_first_of(",{"));
        line.remove_prefix(std::min(item.size() + 1, line.size()));
        const size_t colon = item.find(':');
        if (colon == std::string_view::npos) continue;
        std::string_view key = trimmed(item.substr(0, colon));
        const auto isParent = [](const auto& setting) { return setting.second.empty(); };
        const auto parent = std::find_if(settings.rbegin(), settings.rend(), isParent);
        if ((key == "Enabled" || key == "Kind") && parent != settings.rend()) key = parent->first;
        settings.emplace_back(key, trimmed(item.substr(colon + 1)));
    }
}

/// The settings for all languages, then those for C#, as which other tools give Slang to clang-format, or else C++.
Settings readSettings(std::string_view text) {
    std::vector<Settings> documents(1);
    bool isOfStrings = false;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (line.starts_with("---")) documents.emplace_back();
        // This list has keys of the same names, for the code in C++'s raw strings.
        if (!line.empty() && line.find_first_of(" -#\r") != 0) isOfStrings = line.starts_with("RawStringFormats");
        if (!isOfStrings) readLine(line, documents.back());
    }
    Settings settings;
    const auto take = [&](std::string_view language) {
        const size_t count = settings.size();
        for (const Settings& document : documents) {
            const auto named = std::find_if(document.begin(), document.end(),
                                            [](const auto& setting) { return setting.first == "Language"; });
            if ((named != document.end() ? named->second : "") == language)
                settings.insert(settings.end(), document.begin(), document.end());
        }
        return settings.size() > count;
    };
    take("");
    if (!take("CSharp")) take("Cpp");
    return settings;
}

void setBraces(Style& style, std::string_view name) {
    if (name == "Custom") return;
    const bool breaksAll = name == "Allman" || name == "GNU" || name == "Whitesmiths";
    style.breaksBeforeFunctionBrace = name != "Attach";
    style.breaksBeforeControlBrace = style.breaksBeforeCaseBrace = breaksAll;
    style.breaksBeforeTypeBrace = style.breaksBeforeEnumBrace = breaksAll || name == "Mozilla";
    style.breaksBeforeNamespaceBrace = breaksAll || name == "Linux";
    style.breaksBeforeElse = breaksAll || name == "Stroustrup";
    style.breaksBeforeWhile = name == "GNU";
}

/// clang-format takes these names in any case.
void setBase(Style& style, std::string_view spelled) {
    const std::string name = lowerCase(spelled);
    if (name == "inheritparentconfig") return;
    const bool isChromium = name == "chromium";
    const bool isGoogle = name == "google" || isChromium;
    const bool isMicrosoft = name == "microsoft";
    const bool isMozilla = name == "mozilla";
    const bool isWebKit = name == "webkit";
    const bool isGnu = name == "gnu";
    style = {};
    style.indentWidth = isMicrosoft || isWebKit ? 4 : 2;
    style.continuationWidth = isMozilla ? 2 : 4;
    style.tabWidth = isMicrosoft ? 4 : 8;
    style.columnLimit = isMicrosoft ? 120 : isWebKit ? 0 : 80;
    style.maxEmptyLines = 1;
    style.spacesBeforeComments = isGoogle ? 2 : 1;
    style.keepsEmptyLineAtBlockStart = !isGoogle;
    style.indentsCaseLabels = isGoogle || isMozilla;
    style.indentsNamespaces = false;
    style.overflow = isWebKit ? Overflow::Indent : Overflow::Align;
    style.alignsOperands = !isWebKit;
    style.packsArguments = !isMozilla;
    style.packsParameters = style.allowsParametersOnNextLine = !isMozilla && !isChromium;
    style.breaksBeforeOperator = isWebKit || isGnu;
    style.breaksBeforeTernary = true;
    style.shortFunctions = isMicrosoft               ? ShortFunctions::None
                           : isChromium || isMozilla ? ShortFunctions::Members
                                                     : ShortFunctions::All;
    style.allowsShortBlocks = style.allowsShortCases = false;
    style.allowsShortIfs = style.allowsShortLoops = isGoogle && !isChromium;
    style.allowsShortEnums = !isMicrosoft;
    style.spaceBeforeCallParentheses = isGnu;
    style.starHugsType = isGoogle || isWebKit || isMozilla;
    style.alignsComments = !isWebKit;
    setBraces(style, isMicrosoft ? "Allman" : isWebKit ? "WebKit" : isMozilla ? "Mozilla" : isGnu ? "GNU" : "Attach");
}

bool isOn(std::string_view value) {
    constexpr std::array offs{"false",     "off",       "never",      "none",  "no",
                              "dontalign", "multiline", "oneperline", "leave", ""};
    return std::find(offs.begin(), offs.end(), lowerCase(value)) == offs.end();
}

template <typename Field>
struct Key {
    std::string_view name;
    Field Style::* field;
};

constexpr Key<bool> switches[] = {
    {"DisableFormat", &Style::isDisabled},
    {"UseTab", &Style::usesTabs},
    {"InsertNewlineAtEOF", &Style::addsFinalNewline},
    {"KeepEmptyLinesAtTheStartOfBlocks", &Style::keepsEmptyLineAtBlockStart},
    {"AtStartOfBlock", &Style::keepsEmptyLineAtBlockStart},
    {"AlignOperands", &Style::alignsOperands},
    {"BinPackArguments", &Style::packsArguments},
    {"BinPackParameters", &Style::packsParameters},
    {"AllowAllArgumentsOnNextLine", &Style::allowsArgumentsOnNextLine},
    {"AllowAllParametersOfDeclarationOnNextLine", &Style::allowsParametersOnNextLine},
    {"AllowShortIfStatementsOnASingleLine", &Style::allowsShortIfs},
    {"AllowShortLoopsOnASingleLine", &Style::allowsShortLoops},
    {"AllowShortCaseLabelsOnASingleLine", &Style::allowsShortCases},
    {"AllowShortEnumsOnASingleLine", &Style::allowsShortEnums},
    {"SpaceBeforeParens", &Style::spaceBeforeControlParentheses},
    {"SpaceBeforeAssignmentOperators", &Style::spaceBeforeAssignment},
    {"SpaceAfterCStyleCast", &Style::spaceAfterCast},
    {"SpaceAfterLogicalNot", &Style::spaceAfterNot},
    {"SpacesInParentheses", &Style::spacesInParentheses},
    {"SpacesInSquareBrackets", &Style::spacesInBrackets},
    {"SpacesInAngles", &Style::spacesInAngles},
    {"AlignConsecutiveAssignments", &Style::alignsAssignments},
    {"AlignConsecutiveDeclarations", &Style::alignsDeclarations},
};

constexpr Key<std::optional<bool>> choices[] = {
    {"IndentCaseLabels", &Style::indentsCaseLabels},
    {"BreakBeforeBinaryOperators", &Style::breaksBeforeOperator},
    {"BreakBeforeTernaryOperators", &Style::breaksBeforeTernary},
    {"AlignTrailingComments", &Style::alignsComments},
};

/// Under `BraceWrapping`, which counts only with `BreakBeforeBraces: Custom`.
constexpr Key<std::optional<bool>> braceWrappings[] = {
    {"AfterFunction", &Style::breaksBeforeFunctionBrace},
    {"AfterControlStatement", &Style::breaksBeforeControlBrace},
    {"AfterCaseLabel", &Style::breaksBeforeCaseBrace},
    {"AfterStruct", &Style::breaksBeforeTypeBrace},
    {"AfterEnum", &Style::breaksBeforeEnumBrace},
    {"AfterNamespace", &Style::breaksBeforeNamespaceBrace},
    {"BeforeElse", &Style::breaksBeforeElse},
    {"BeforeWhile", &Style::breaksBeforeWhile},
};

template <typename Keys>
void setFrom(const Keys& keys, Style& style, std::string_view key, std::string_view value) {
    for (const auto& [name, field] : keys) {
        if (name == key) style.*field = isOn(value);
    }
}

void setNumber(uint32_t& field, std::string_view value, uint32_t lowest, uint32_t highest) {
    std::from_chars(value.data(), value.data() + value.size(), field);
    field = std::clamp(field, lowest, highest);
}

void set(Style& style, std::string_view key, std::string_view value) {
    constexpr uint32_t widest = 32;
    setFrom(switches, style, key, value);
    setFrom(choices, style, key, value);
    if (key == "IndentWidth") setNumber(style.indentWidth, value, 0, widest);
    if (key == "ContinuationIndentWidth") setNumber(style.continuationWidth, value, 0, widest);
    if (key == "TabWidth") setNumber(style.tabWidth, value, 1, widest);
    if (key == "ColumnLimit") setNumber(style.columnLimit, value, 0, UINT32_MAX);
    if (key == "MaxEmptyLinesToKeep") setNumber(style.maxEmptyLines, value, 0, UINT16_MAX);
    if (key == "SpacesBeforeTrailingComments") setNumber(style.spacesBeforeComments, value, 0, widest);
    if (key == "AlignAfterOpenBracket") {
        style.overflow = value == "BlockIndent"   ? Overflow::BreakAroundBrackets
                         : value == "AlwaysBreak" ? Overflow::BreakAfterBracket
                         : isOn(value)            ? Overflow::Align
                                                  : Overflow::Indent;
    }
    if (key == "AllowShortFunctionsOnASingleLine") {
        style.shortFunctions = value.starts_with("Inline") ? ShortFunctions::Members
                               : value == "Empty"          ? ShortFunctions::Empty
                               : isOn(value)               ? ShortFunctions::All
                                                           : ShortFunctions::None;
    }
    if (key == "AllowShortBlocksOnASingleLine") style.allowsShortBlocks = isOn(value) && value != "Empty";
    if (key == "AlignTrailingComments" && value == "Leave") style.alignsComments.reset();
    if (key == "SpaceBeforeParens") style.spaceBeforeCallParentheses = value == "Always";
    if (key == "Cpp11BracedListStyle") style.spacesInLists = !isOn(value);
    if (key == "NamespaceIndentation") style.indentsNamespaces = value == "All";
    if (key == "PointerAlignment")
        style.starHugsType = value == "Middle" ? std::nullopt : std::optional(value == "Left");
    if (key == "BreakBeforeBraces") setBraces(style, value);
}

}  // namespace

Style parseStyle(std::string_view clangFormat, Style base) {
    const Settings settings = readSettings(clangFormat);
    bool hasCustomBraces = false;
    for (const auto& [key, value] : settings) {
        if (key == "BasedOnStyle") setBase(base, value);
        if (key == "BreakBeforeBraces") hasCustomBraces = value == "Custom";
    }
    for (const auto& [key, value] : settings) {
        set(base, key, value);
        if (hasCustomBraces) setFrom(braceWrappings, base, key, value);
    }
    return base;
}

}  // namespace slanglens::format
