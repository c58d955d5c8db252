// The formats that are lines: text for people, and GitHub's workflow commands.
#include <fmt/core.h>

#include <algorithm>

#include "server/cli/report.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

/// How many characters of a long line are shown on each side of the column.
constexpr uint32_t excerptReach = 100;

/// Source text must not be able to drive the terminal, nor to make the report invalid UTF-8.
std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const size_t length = bytesOfUnits(text, 1, Encoding::Utf32);
        const auto byte = static_cast<unsigned char>(text.front());
        const bool isShown = length > 1 || (byte >= ' ' && byte < 0x7F) || byte == '\t' || byte == '\n';
        result += isShown ? text.substr(0, length) : "?";
        text.remove_prefix(length);
    }
    return result;
}

class TextPrinter {
public:
    explicit TextPrinter(bool isColoured) : isColoured_(isColoured) {}

    void print(const Place& place, Severity severity, std::string_view label, std::string_view message) {
        if (!place.file.empty())
            text += styled("1", fmt::format("{}:{}:{}: ", printable(place.file), place.line, place.column));
        text += styled(colourOf(severity), fmt::format("{}: ", label)) + printable(message) + '\n';
        if (!trimmed(place.excerpt).empty()) printExcerpt(place, severity);
    }

    std::string text;

private:
    void printExcerpt(const Place& place, Severity severity) {
        std::string_view line = place.excerpt;
        const auto bytes = [&](uint32_t characters) { return bytesOfUnits(line, characters, Encoding::Utf32); };
        const uint32_t skipped = place.column > excerptReach ? place.column - excerptReach : 0;
        line.remove_prefix(bytes(skipped));
        line = line.substr(0, bytes(2 * excerptReach));
        const size_t begin = bytes(place.column - 1 - skipped);
        const size_t end = place.endLine == place.line ? bytes(place.endColumn - 1 - skipped) : line.size();

        std::string indent;
        for (std::string_view before = line.substr(0, begin); !before.empty();) {
            indent += before.front() == '\t' ? '\t' : ' ';
            before.remove_prefix(bytesOfUnits(before, 1, Encoding::Utf32));
        }
        const size_t width = std::max<size_t>(countUnits(line.substr(begin, end - begin), Encoding::Utf32), 1);
        text += fmt::format("{:5} | {}\n      | {}{}\n", place.line, printable(line), indent,
                            styled(colourOf(severity), "^" + std::string(width - 1, '~')));
    }

    static std::string_view colourOf(Severity severity) {
        if (severity == Severity::Note) return "1;36";
        return severity == Severity::Error ? "1;31" : "1;33";
    }

    std::string styled(std::string_view style, const std::string& content) const {
        return isColoured_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, content) : content;
    }

    bool isColoured_;
};

std::string githubEscaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text) {
        result +=
            special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", static_cast<int>(c));
    }
    return result;
}

}  // namespace

std::string asText(const std::vector<Finding>& findings, bool isColoured) {
    TextPrinter printer(isColoured);
    for (const Finding& finding : findings) {
        printer.print(finding.place, finding.severity,
                      fmt::format("{}[{}]", severityName(finding.severity), finding.kind->code), finding.message);
        for (const Finding::Related& related : finding.related) {
            printer.print(related.place, Severity::Note, "note", related.message);
        }
    }
    return printer.text;
}

std::string asGithub(const std::vector<Finding>& findings) {
    const std::string root = repositoryOf(findings);
    std::string text;
    for (const Finding& finding : findings) {
        const Place& place = finding.place;
        std::string message = finding.message;
        for (const Finding::Related& related : finding.related) {
            message += related.place.file.empty()
                           ? "\n" + related.message
                           : fmt::format("\n{}:{}: {}", related.place.file, related.place.line, related.message);
        }
        // GitHub takes columns only for a range on one line.
        const std::string columns =
            place.line == place.endLine ? fmt::format(",col={},endColumn={}", place.column, place.endColumn) : "";
        text += fmt::format("::{} file={},line={},endLine={}{},title={}::{}\n",
                            finding.severity == Severity::Note ? "notice" : severityName(finding.severity),
                            githubEscaped(pathFrom(root, place), "%\r\n:,"), place.line, place.endLine, columns,
                            finding.kind->code, githubEscaped(message, "%\r\n"));
    }
    return text;
}

}  // namespace slanglens::server
