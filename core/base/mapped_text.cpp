#include "base/mapped_text.h"

#include "base/cancellation.h"

namespace slanglens {

void MappedText::addLine(std::string_view content, SourceRange source, int indent) {
    checkCancelled();
    while (true) {
        const size_t end = content.find('\n');
        const std::string_view line = content.substr(0, end);
        if (!line.empty()) text.append(static_cast<size_t>(indent) * 4, ' ');
        text.append(line).push_back('\n');
        lines.push_back(source);
        if (end == std::string_view::npos) return;
        content.remove_prefix(end + 1);
    }
}

void MappedText::append(const MappedText& other) {
    text += other.text;
    lines.insert(lines.end(), other.lines.begin(), other.lines.end());
}

}  // namespace slanglens
