#include "emit/slang/wrapping.h"

#include <algorithm>

#include "format/format.h"

namespace slanglens::emit {
namespace {

/// A statement, or the head of a block, without its indentation.
std::string wrapped(std::string_view line, size_t room) {
    format::Style style;
    style.columnLimit = static_cast<uint32_t>(room);
    style.overflow = format::Overflow::Indent;
    style.alignsOperands = false;
    style.continuationWidth = 8;
    // The formatter leaves code alone whose braces do not match.
    const std::string opening = line.starts_with('}') ? "{\n" : "";
    const std::string closing = line.ends_with('{') ? "\n;\n}" : "";
    const std::string whole = opening + std::string(line) + closing;
    const auto begin = static_cast<uint32_t>(opening.size());
    std::vector<format::Edit> edits = format::formatFile(whole, style).edits;
    std::erase_if(edits, [&](const format::Edit& edit) {
        return edit.begin <= begin || edit.end >= begin + line.size() || edit.text.find('\n') == std::string::npos;
    });
    const std::string text = format::applyEdits(whole, edits);
    return text.substr(begin, text.size() - begin - closing.size());
}

}  // namespace

MappedText wrapLines(const MappedText& text, size_t width) {
    MappedText result;
    std::string_view rest = text.text;
    for (const SourceRange source : text.lines) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (line.size() <= width) {
            result.addLine(line, source);
            continue;
        }
        const size_t levels = line.find_first_not_of(' ') / 4;
        result.addLine(wrapped(line.substr(4 * levels), width - std::min(4 * levels, width / 2)), source,
                       static_cast<int>(levels));
    }
    return result;
}

}  // namespace slanglens::emit
