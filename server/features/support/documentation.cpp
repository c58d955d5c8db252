#include "server/features/support/documentation.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/letters.h"
#include "sema/lookup.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using Lines = std::vector<std::string_view>;
constexpr size_t none = std::string_view::npos;
constexpr size_t lineLimit = 300;

std::string_view after(std::string_view text, std::string_view skipped) {
    return text.substr(std::min(text.find_first_not_of(skipped), text.size()));
}

/// One line of a comment without its markers.
std::string_view contentOf(std::string_view line) {
    const std::string_view text = trimmed(line);
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (text.starts_with("//") || text.starts_with("/*")) {
        line = after(text.substr(2), text[1] == '/' ? "/!<" : "*!<");
        if (line == "/") return {};
    } else if (text == "*" || text.starts_with("* ") || text.starts_with("*\t")) {
        line = text.substr(1);
    }
    if (!text.starts_with("//") && line.ends_with("*/"))
        line = line.substr(0, line.find_last_not_of("* ", line.size() - 2) + 1);
    return line;
}

/// The comment that ends on the line above `line`.
Lines commentAbove(const SourceFile& file, uint32_t line) {
    Lines lines;
    const bool isBlock = line > 0 && trimmed(file.lineText(line - 1)).ends_with("*/") &&
                         !trimmed(file.lineText(line - 1)).starts_with("//");
    for (; line > 0 && lines.size() < lineLimit; --line) {
        const std::string_view text = trimmed(file.lineText(line - 1));
        if (!isBlock && (!text.starts_with("//") || text.starts_with("///<") || text.starts_with("//!<"))) break;
        lines.insert(lines.begin(), file.lineText(line - 1));
        if (isBlock && text.find("/*") != none) return text.starts_with("/*") ? lines : Lines();
    }
    return isBlock ? Lines() : lines;
}

Lines commentBehind(const SourceFile& file, uint32_t offset) {
    const LineColumn at = file.lineColumn(offset);
    const std::string_view line = file.lineText(at.line);
    const std::string_view rest = after(line.substr(std::min<size_t>(at.column, line.size())), " \t,;)");
    if (rest.starts_with("/*")) return {rest.substr(0, std::min(rest.find("*/"), rest.size()) + 2)};
    if (!rest.starts_with("//")) return {};
    Lines lines{rest};
    for (uint32_t next = at.line + 1; trimmed(file.lineText(next)).starts_with("///<"); ++next)
        lines.push_back(file.lineText(next));
    return lines;
}

/// Renderers make a link of a bare address, which then takes in the backslash or backtick behind it.
bool endsInAddress(std::string_view text) {
    const std::string word = lowerCase(text.substr(text.find_last_of(" \t") + 1));
    return word.find("://") != none || word.find("www.") != none;
}

/// Keeps code spans and links to the web. Whatever else could start HTML, a link or a fence is escaped.
std::string safeInline(std::string_view line) {
    std::string text;
    for (size_t at = 0; at < line.size();) {
        const std::string_view rest = line.substr(at);
        const bool isSpecial = std::string_view("<[]`\\~").find(rest[0]) != none;
        if ((rest[0] == '<' || rest[0] == '`') && endsInAddress(text)) text += ' ';
        size_t kept = 0;
        if (rest.starts_with('`') && !text.ends_with('`')) {
            const size_t close = rest.find('`', 1);
            if (close != none && close > 1 && rest.substr(1, close).find('|') == none) kept = close + 1;
        } else if (rest.starts_with('[')) {
            const size_t middle = rest.find_first_of("[]<`\\", 1);
            const bool isWebLink = middle != none && (rest.substr(middle).starts_with("](https://") ||
                                                      rest.substr(middle).starts_with("](http://"));
            const size_t close = isWebLink ? rest.find_first_of(")[<` ", middle) : none;
            if (close != none && rest[close] == ')' && !text.ends_with('!')) kept = close + 1;
        }
        if (kept == 0 && isSpecial) text += '\\';
        text += rest.substr(0, std::max<size_t>(kept, 1));
        at += std::max<size_t>(kept, 1);
    }
    return text;
}

/// Doxygen's common commands, as Markdown.
std::string withoutCommand(std::string_view line) {
    const std::string_view text = trimmed(line);
    if (!text.starts_with('@') && !text.starts_with('\\')) return std::string(line);
    const std::string_view command = text.substr(1, text.find_first_of(" \t[") - 1);
    std::string_view rest = text.substr(1 + command.size());
    rest = trimmed(rest.starts_with('[') ? rest.substr(rest.find(']') + 1) : rest);
    if (command == "brief") return std::string(rest);
    if (command == "return" || command == "returns")
        return (rest.starts_with("Returns ") ? "\n" : "\nReturns: ") + std::string(rest);
    if (command != "param" && command != "tparam") return "\n" + std::string(text);
    const std::string_view name = rest.substr(0, rest.find_first_of(" \t"));
    return fmt::format("- `{}`: {}", name, trimmed(rest.substr(name.size())));
}

std::string asMarkdown(Lines lines) {
    const bool opensWithText = !lines.empty() && trimmed(lines.front()).starts_with("/*");
    size_t indent = none;
    for (std::string_view& line : lines) {
        line = contentOf(line);
        // A rule of dashes or stars would turn the line above into a heading.
        if (line.find_first_not_of("-=*/ \t") == none) line = {};
        if (!line.empty() && (&line != lines.data() || !opensWithText))
            indent = std::min(indent, line.find_first_not_of(" \t"));
    }
    std::string text;
    std::string code;
    bool isInCode = false;
    bool isInExample = false;
    for (std::string_view line : lines) {
        line.remove_prefix(std::min({indent, line.find_first_not_of(" \t"), line.size()}));
        const std::string_view bare = trimmed(line);
        const bool startsExample = !isInCode && bare.starts_with("example:");
        isInExample = startsExample || (isInExample && line.find_first_not_of(" \t") >= 2 && !bare.empty());
        if (isInExample) {
            text += (startsExample ? "\n" : "") + codeSpan(bare) + '\n';
        } else if (bare.starts_with("```") || bare.ends_with("@code") || bare.ends_with("@endcode") ||
                   bare == "\\code" || bare == "\\endcode") {
            if (isInCode) text += codeBlock(code) + '\n';
            code.clear();
            isInCode = !isInCode;
        } else if (isInCode) {
            code.append(code.empty() ? "" : "\n").append(line);
        } else {
            text += safeInline(withoutCommand(line)) + '\n';
        }
    }
    return std::string(trimmed(isInCode ? text + codeBlock(code) : text));
}

bool startsLine(const SourceFile& file, uint32_t offset) {
    const LineColumn at = file.lineColumn(offset);
    return trimmed(file.lineText(at.line).substr(0, at.column)).empty();
}

std::string ownDocumentation(Decl* decl) {
    const FileRange extent = extentOf(decl);
    if (!extent.valid()) return {};
    const SourceFile& file = decl->program().sources().file(extent.file);
    // The comment may stand between the attributes and the name, or a macro may have made the declaration.
    const uint32_t nameLine = file.lineColumn(nameRangeOf(decl).begin).line;
    const uint32_t firstLine = file.lineColumn(extent.begin).line;
    if (nameLine > firstLine || sema::isInLibrary(decl)) {
        const Lines lines = commentAbove(file, nameLine);
        if (!lines.empty() || sema::isInLibrary(decl)) return asMarkdown(lines);
    }
    return commentAround(file, extent.begin, extent.end);
}

/// Completion asks for dozens at each key, and the library's text never changes.
const std::string& builtinDocumentation(Decl* decl) {
    const FileRange place = nameRangeOf(decl);
    thread_local std::map<std::tuple<FileId, uint32_t, std::string_view>, std::string> known;
    const auto [entry, isNew] = known.try_emplace({place.file, place.begin, decl->name.text()});
    std::string& text = entry->second;
    if (!isNew) return text;
    text = ownDocumentation(decl);
    // Overloads share the comment of the first that has one.
    const auto share = [&](Decl* sibling) {
        if (text.empty() && sibling->name == decl->name) text = ownDocumentation(sibling);
    };
    if (decl->parent->kind == DeclKind::Module) {
        for (const sema::Found& found : sema::lookupGlobal(decl->parent, decl->name)) share(found.decl);
    } else {
        std::ranges::for_each(sema::membersOf(decl->parent), share);
    }
    return text;
}

std::string parameterDocumentation(Decl* parameter) {
    const std::string all = ownDocumentation(parameter->parent);
    const std::string item = fmt::format("- `{}`: ", parameter->name);
    const size_t at = all.find(item);
    return at == none ? "" : all.substr(at + item.size(), all.find('\n', at) - at - item.size());
}

}  // namespace

std::string commentAround(const SourceFile& file, uint32_t begin, uint32_t end) {
    const Lines behind = commentBehind(file, end);
    const bool isOneLine = file.lineColumn(begin).line == file.lineColumn(end).line;
    if (!behind.empty() && behind.front().substr(0, 4).ends_with('<')) return asMarkdown(behind);
    const Lines above = startsLine(file, begin) ? commentAbove(file, file.lineColumn(begin).line) : Lines();
    const bool isDocAbove =
        !above.empty() && (trimmed(above.front()).starts_with("///") || trimmed(above.front()).starts_with("/**"));
    return asMarkdown(isOneLine && !behind.empty() && !isDocAbove ? behind : above);
}

std::string documentationOf(Decl* decl) {
    if (decl->isSynthesized && decl->kind != DeclKind::Variable) return {};
    const bool isParameter = decl->kind == DeclKind::Parameter || decl->kind == DeclKind::TypeParameter ||
                             decl->kind == DeclKind::ValueParameter;
    if (sema::isInLibrary(decl) && decl->parent != nullptr)
        return isParameter ? parameterDocumentation(decl) : builtinDocumentation(decl);
    std::string text = ownDocumentation(decl);
    if (!text.empty() || decl->parent == nullptr) return text;
    if (isParameter) return parameterDocumentation(decl);
    for (Decl* requirement : requirementsOf(decl)) {
        if (text.empty()) text = ownDocumentation(requirement);
    }
    return text;
}

std::string codeBlock(std::string_view code) {
    std::string fence = "```";
    while (code.find(fence) != none) fence += '`';
    return fmt::format("{}slang\n{}\n{}", fence, code, fence);
}

std::string codeSpan(std::string_view code) {
    std::string text(code);
    std::replace_if(text.begin(), text.end(), [](char c) { return c == '`' || c == '\n' || c == '\r'; }, ' ');
    return '`' + text + '`';
}

}  // namespace slanglens::server
