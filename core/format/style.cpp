// Reading `.clang-format`. Its settings are lines of `key: value`, so no more of YAML is needed.
#include <algorithm>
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

/// The settings for all languages, then those for C++ and C#, as which clang-format would read Slang.
Settings readSettings(std::string_view text) {
    Settings settings;
    bool applies = true;
    size_t documentStart = 0;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (line.starts_with("---")) {
            applies = true;
            documentStart = settings.size();
        }
        for (line = line.substr(0, line.find('#')); applies && !line.empty();) {
            const std::string_view item = line.substr(0, line.find_first_of(",{"));
            line.remove_prefix(std::min(item.size() + 1, line.size()));
            const size_t colon = item.find(':');
            if (colon == std::string_view::npos) continue;
            const auto [key, value] =
                settings.emplace_back(trimmed(item.substr(0, colon)), trimmed(item.substr(colon + 1)));
            applies = key != "Language" || value == "Cpp" || value == "CSharp";
            if (!applies) settings.resize(documentStart);
        }
    }
    return settings;
}

void setBraces(Style& style, std::string_view name) {
    if (name == "Custom") return;
    const bool breaksAll = name == "Allman" || name == "GNU" || name == "Whitesmiths";
    style.breaksBeforeFunctionBrace = name != "Attach";
    style.breaksBeforeControlBrace = breaksAll;
    style.breaksBeforeTypeBrace = breaksAll || name == "Mozilla";
    style.breaksBeforeNamespaceBrace = breaksAll || name == "Linux";
    style.breaksBeforeElse = breaksAll || name == "Stroustrup";
}

void setBase(Style& style, std::string_view name) {
    if (name == "InheritParentConfig") return;
    const bool isGoogle = name == "Google" || name == "Chromium";
    const bool isMicrosoft = name == "Microsoft";
    const bool isWebKit = name == "WebKit";
    style = {};
    style.indentWidth = isMicrosoft || isWebKit ? 4 : 2;
    style.continuationWidth = name == "Mozilla" ? 2 : 4;
    style.tabWidth = isMicrosoft ? 4 : 8;
    style.columnLimit = isMicrosoft ? 120 : isWebKit ? 0 : 80;
    style.maxEmptyLines = 1;
    style.spacesBeforeComments = isGoogle ? 2 : 1;
    style.alignsAfterOpenBracket = !isWebKit;
    style.indentsCaseLabels = isGoogle || name == "Mozilla";
    style.indentsNamespaces = false;
    style.starHugsType = isGoogle || isWebKit || name == "Mozilla";
    setBraces(style, isMicrosoft ? "Allman" : isWebKit || name == "Mozilla" || name == "GNU" ? name : "Attach");
}

void setNumber(uint32_t& field, std::string_view value, uint32_t lowest, uint32_t highest) {
    std::from_chars(value.data(), value.data() + value.size(), field);
    field = std::clamp(field, lowest, highest);
}

void setBraceWrapping(Style& style, std::string_view key, bool isOn) {
    if (key == "AfterFunction") style.breaksBeforeFunctionBrace = isOn;
    if (key == "AfterControlStatement") style.breaksBeforeControlBrace = isOn;
    if (key == "AfterStruct") style.breaksBeforeTypeBrace = isOn;
    if (key == "AfterNamespace") style.breaksBeforeNamespaceBrace = isOn;
    if (key == "BeforeElse") style.breaksBeforeElse = isOn;
}

void set(Style& style, std::string_view key, std::string_view value, bool isOn) {
    constexpr uint32_t widest = 32;
    if (key == "DisableFormat") style.isDisabled = isOn;
    if (key == "IndentWidth") setNumber(style.indentWidth, value, 0, widest);
    if (key == "ContinuationIndentWidth") setNumber(style.continuationWidth, value, 0, widest);
    if (key == "TabWidth") setNumber(style.tabWidth, value, 1, widest);
    if (key == "UseTab") style.usesTabs = value != "Never" && value != "false";
    if (key == "ColumnLimit") setNumber(style.columnLimit, value, 0, UINT32_MAX);
    if (key == "MaxEmptyLinesToKeep") setNumber(style.maxEmptyLines, value, 0, UINT16_MAX);
    if (key == "SpacesBeforeTrailingComments") setNumber(style.spacesBeforeComments, value, 0, widest);
    if (key == "AlignAfterOpenBracket") style.alignsAfterOpenBracket = value == "Align" || isOn;
    if (key == "SpaceBeforeParens") style.spaceBeforeControlParentheses = value != "Never";
    if (key == "SpaceAfterCStyleCast") style.spaceAfterCast = isOn;
    if (key == "InsertNewlineAtEOF") style.addsFinalNewline = isOn;
    if (key == "IndentCaseLabels") style.indentsCaseLabels = isOn;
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
        const bool isOn = value == "true" || value == "True" || value == "Always" || value == "Yes";
        set(base, key, value, isOn);
        if (hasCustomBraces) setBraceWrapping(base, key, isOn);
    }
    return base;
}

}  // namespace slanglens::format
