// Reading `.clang-format`.
#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/letters.h"
#include "format/format.h"

namespace slanglens::format {
namespace {

/// A key under another is `Outer.Inner`.
using Settings = std::vector<std::pair<std::string, std::string>>;

/// `Key:` with `Enabled: true` or `Kind: Always` under it counts as that value.
Settings settingsOf(const YAML::Node& document) {
    if (!document.IsMap()) throw StyleError("it must hold keys and their values");
    Settings settings;
    for (const auto& entry : document) {
        const std::string& key = entry.first.Scalar();
        if (entry.second.IsScalar()) settings.emplace_back(key, entry.second.Scalar());
        if (!entry.second.IsMap()) continue;
        for (const auto& inner : entry.second) {
            const std::string& name = inner.first.Scalar();
            settings.emplace_back(name == "Enabled" || name == "Kind" ? key : key + '.' + name, inner.second.Scalar());
        }
    }
    return settings;
}

std::string valueOf(const Settings& settings, std::string_view key) {
    const auto found = std::ranges::find(settings, key, &Settings::value_type::first);
    return found != settings.end() ? found->second : "";
}

/// The part for all languages, then that for C#, as which other tools give Slang to clang-format, or else C++.
std::optional<std::vector<Settings>> partsOf(const std::string& text) {
    std::vector<Settings> documents;
    // The library's `LoadAll` never returns from a stray comma. In YAML, a line that starts so always starts a
    // document.
    for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
        end = std::min(text.find("\n---", begin), text.size() - 1) + 1;
        try {
            const YAML::Node document = YAML::Load(text.substr(begin, end - begin));
            if (!document.IsNull()) documents.push_back(settingsOf(document));
        } catch (const YAML::Exception& error) {
            const auto above = std::ranges::count(std::string_view(text).substr(0, begin), '\n');
            throw StyleError(fmt::format("line {}: {}", above + error.mark.line + 1, error.msg));
        }
    }
    std::vector<Settings> parts;
    const auto take = [&](std::string_view language) {
        const auto found = std::ranges::find_if(
            documents, [&](const Settings& document) { return valueOf(document, "Language") == language; });
        if (found != documents.end()) parts.push_back(*found);
        return found != documents.end();
    };
    take("");
    if (!take("CSharp")) take("Cpp");
    return parts.empty() && !documents.empty() ? std::nullopt : std::optional(parts);
}

void setBraces(Style& style, std::string_view name) {
    // `Custom` starts from attached braces, unless the style was custom already.
    const bool wasCustom = std::exchange(style.hasCustomBraces, name == "Custom");
    if (name == "Custom" && wasCustom) return;
    const bool breaksAll = name == "Allman" || name == "GNU" || name == "Whitesmiths";
    style.breaksBeforeFunctionBrace = name != "Attach" && name != "Custom";
    style.breaksBeforeControlBrace = style.breaksBeforeCaseBrace = breaksAll;
    style.breaksBeforeTypeBrace = style.breaksBeforeEnumBrace = breaksAll || name == "Mozilla";
    style.breaksBeforeNamespaceBrace = breaksAll || name == "Linux";
    style.breaksBeforeElse = breaksAll || name == "Stroustrup";
    style.breaksBeforeWhile = name == "GNU";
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
    {"KeepEmptyLines.AtStartOfBlock", &Style::keepsEmptyLineAtBlockStart},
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

/// These count only with `BreakBeforeBraces: Custom`.
constexpr Key<std::optional<bool>> braceWrappings[] = {
    {"BraceWrapping.AfterFunction", &Style::breaksBeforeFunctionBrace},
    {"BraceWrapping.AfterControlStatement", &Style::breaksBeforeControlBrace},
    {"BraceWrapping.AfterCaseLabel", &Style::breaksBeforeCaseBrace},
    {"BraceWrapping.AfterStruct", &Style::breaksBeforeTypeBrace},
    {"BraceWrapping.AfterEnum", &Style::breaksBeforeEnumBrace},
    {"BraceWrapping.AfterNamespace", &Style::breaksBeforeNamespaceBrace},
    {"BraceWrapping.BeforeElse", &Style::breaksBeforeElse},
    {"BraceWrapping.BeforeWhile", &Style::breaksBeforeWhile},
};

template <typename Keys>
void setFrom(const Keys& keys, Style& style, std::string_view key, std::string_view value) {
    for (const auto& [name, field] : keys) {
        if (name == key) style.*field = isOn(value);
    }
}

void set(Style& style, std::string_view key, std::string_view value) {
    constexpr uint32_t widest = 32;
    const auto number = [&](uint32_t lowest, uint32_t highest) {
        uint32_t result = 0;
        const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), result);
        if (error != std::errc() || end != value.data() + value.size())
            throw StyleError(fmt::format("{} must be a number, and is '{}'", key, value));
        return std::clamp(result, lowest, highest);
    };
    setFrom(switches, style, key, value);
    setFrom(choices, style, key, value);
    if (key == "IndentWidth") style.indentWidth = number(0, widest);
    if (key == "ContinuationIndentWidth") style.continuationWidth = number(0, widest);
    if (key == "TabWidth") style.tabWidth = number(1, widest);
    if (key == "ColumnLimit") style.columnLimit = number(0, UINT32_MAX);
    if (key == "MaxEmptyLinesToKeep") style.maxEmptyLines = number(0, UINT16_MAX);
    if (key == "SpacesBeforeTrailingComments") style.spacesBeforeComments = number(0, widest);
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

Style namedStyle(std::string_view spelled) {
    const std::string name = lowerCase(spelled);
    const bool isChromium = name == "chromium";
    const bool isGoogle = name == "google" || isChromium;
    const bool isMicrosoft = name == "microsoft";
    const bool isMozilla = name == "mozilla";
    const bool isWebKit = name == "webkit";
    const bool isGnu = name == "gnu";
    if (!isGoogle && !isMicrosoft && !isMozilla && !isWebKit && !isGnu && name != "llvm" && name != "none")
        throw StyleError(fmt::format("there is no style '{}'", spelled));
    Style style;
    style.isDisabled = name == "none";
    style.indentWidth = isMicrosoft || isWebKit ? 4 : 2;
    style.continuationWidth = isMozilla ? 2 : 4;
    style.tabWidth = isMicrosoft ? 4 : 8;
    style.columnLimit = isMicrosoft ? 120 : isWebKit ? 0 : isGnu ? 79 : 80;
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
    style.hasCustomBraces = isMicrosoft;
    style.breaksBeforeCaseBrace = isGnu;
    style.spacesInLists = isMozilla || isWebKit || isGnu;
    return style;
}

std::optional<Style> parseStyle(const std::string& clangFormat, const std::function<Style()>& parent) {
    const std::optional<std::vector<Settings>> parts = partsOf(clangFormat);
    if (!parts) return std::nullopt;
    Style style = namedStyle("LLVM");
    for (const Settings& settings : *parts) {
        if (const std::string base = valueOf(settings, "BasedOnStyle"); !base.empty())
            style = lowerCase(base) == "inheritparentconfig" ? parent() : namedStyle(base);
        for (const auto& [key, value] : settings) set(style, key, value);
        for (const auto& [key, value] : settings) {
            if (style.hasCustomBraces) setFrom(braceWrappings, style, key, value);
        }
        if (valueOf(settings, "SpacesInParens") == "Custom")
            style.spacesInParentheses = isOn(valueOf(settings, "SpacesInParensOptions.Other"));
    }
    return style;
}

}  // namespace slanglens::format
