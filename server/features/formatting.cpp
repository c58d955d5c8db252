#include "server/features/formatting.h"

#include <set>

#include "base/cancellation.h"
#include "base/file_names.h"
#include "base/paths.h"
#include "server/features/document.h"
#include "server/features/support/mentions.h"
#include "server/system/files.h"
#include "syntax/lexer.h"

namespace slanglens::server {
namespace {

using format::Style;
using Parent = std::function<Style()>;

/// Empty when the file is only for other languages.
std::optional<Style> readStyle(const std::string& path, const Parent& parent) {
    try {
        const std::optional<std::string> text = readText(path);
        if (!text) throw format::StyleError("it cannot be read");
        return format::parseStyle(*text, parent);
    } catch (const format::StyleError& error) {
        throw Refusal(fmt::format("the style in '{}' is not usable: {}", path, error.what()));
    }
}

Style nearestStyle(const std::string& path, const Parent& fallback) {
    for (std::string folder = parentPath(path); isAbsolutePath(folder); folder = parentPath(folder)) {
        for (const char* name : {".clang-format", "_clang-format"}) {
            if (!isFile(joinPath(folder, name))) continue;
            if (auto style = readStyle(joinPath(folder, name), [&] { return nearestStyle(folder, fallback); }))
                return *std::move(style);
        }
    }
    return fallback();
}

/// Takes what clang-format's `--style` does: `file`, `file:PATH`, `{KEYS}` or a name.
Style chosenStyle(const std::string& choice, const Parent& otherwise) {
    constexpr std::string_view prefix = "file:";
    if (choice.empty() || choice == "file") return otherwise();
    try {
        if (!choice.starts_with(prefix) && !choice.starts_with('{')) return format::namedStyle(choice);
        const std::optional<Style> style = choice.starts_with('{') ? format::parseStyle(choice, otherwise)
                                                                   : readStyle(choice.substr(prefix.size()), otherwise);
        if (!style) throw format::StyleError("it is for other languages");
        return *style;
    } catch (const format::StyleError& error) {
        throw Refusal(fmt::format("the style '{}' of the settings is not usable: {}", choice, error.what()));
    }
}

void addIncludedDefinitions(Analysis& analysis, const std::string& path, const std::string& text, Style& style) {
    std::set<std::string> seen{path};
    std::vector<std::string> waiting;
    const auto follow = [&](const std::string& from, const std::string& content) {
        for (const Mention& include : includesIn(content)) {
            std::string target = targetOf(analysis, from, include);
            if (seen.insert(target).second) waiting.push_back(std::move(target));
        }
    };
    for (follow(path, text); !waiting.empty();) {
        checkCancelled();
        const std::string header = std::move(waiting.back());
        waiting.pop_back();
        const std::optional<std::string> content = analysis.read(header);
        style.lacksDefinitions = style.lacksDefinitions || !content;
        if (!content) continue;
        syntax::Lexer lexer(FileId::None, *content);
        while (lexer.nextDirective().kind != syntax::TokenKind::EndOfFile)
            style.definitions.append("\n#").append(lexer.restOfLine());
        follow(header, *content);
    }
}

}  // namespace

Style styleFor(Analysis& analysis, const std::string& path, const std::string& text, const Style& plain) {
    const Settings settings = analysis.project().settingsFor(path);
    const auto fallback = [&] { return chosenStyle(settings.fallbackFormatStyle, [&] { return plain; }); };
    Style style = chosenStyle(settings.formatStyle, [&] { return nearestStyle(path, fallback); });
    style.addsFinalNewline = style.addsFinalNewline || plain.addsFinalNewline;
    // A header may use the macros of a file that includes it.
    style.lacksDefinitions = !hasExtension(path, ".slang");
    for (const std::string& macro : settings.macros) style.definitions += "\n#define " + macro;
    addIncludedDefinitions(analysis, path, text, style);
    return style;
}

}  // namespace slanglens::server
