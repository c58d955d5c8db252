#include "gradcheck/statements.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "base/diagnostics/gradcheck.h"

namespace slanglens::gradcheck {

namespace {

constexpr std::string_view mark = "gradcheck:";
constexpr size_t nowhere = std::string_view::npos;

/// Reads the words of one statement.
class Words {
public:
    explicit Words(std::string_view text) : rest_(text) {}

    bool atEnd() { return skipSpaces().empty(); }

    bool take(std::string_view word) {
        if (!skipSpaces().starts_with(word)) return false;
        if (isLetter(word.back()) && rest_.size() > word.size() && isLetter(rest_[word.size()])) return false;
        rest_.remove_prefix(word.size());
        return true;
    }

    /// Such as `rays[1].direction`; empty when there is none.
    std::string path() {
        const std::string_view text = skipSpaces();
        const auto isPart = [](char each) { return isLetter(each) || each == '.' || each == '[' || each == ']'; };
        std::string found(text.begin(), std::find_if_not(text.begin(), text.end(), isPart));
        rest_.remove_prefix(found.size());
        return found;
    }

    std::vector<std::string> paths() {
        std::vector<std::string> found{path()};
        while (take(",")) found.push_back(path());
        return found;
    }

    std::optional<double> number() {
        const std::string text(skipSpaces().substr(0, rest_.find("..")));
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        if (end == text.c_str() || !std::isfinite(value)) return {};
        rest_.remove_prefix(static_cast<size_t>(end - text.c_str()));
        take("f");
        return value;
    }

private:
    static bool isLetter(char each) {
        return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_' || (each & 0x80) != 0;
    }
    std::string_view skipSpaces() {
        return rest_ = rest_.substr(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
    }

    std::string_view rest_;
};

/// After the word `threads`.
Statements parseThreads(Words& words) {
    constexpr double mostThreads = 1024;
    Statement statement{Statement::Kind::Threads};
    double total = 1;
    for (uint32_t& extent : statement.threads) {
        const double number = words.number().value_or(0);
        total *= number;
        if (number < 1 || number != std::floor(number) || total > mostThreads) return {};
        extent = static_cast<uint32_t>(number);
        if (words.atEnd()) return {statement};
        if (!words.take(",")) break;
    }
    return {};
}

/// Empty when the text is no statement.
Statements parse(std::string_view text) {
    using Kind = Statement::Kind;
    Statements found;
    if (Words words(text); words.take("gradient") && words.take("of")) {
        const std::vector<std::string> subjects = words.paths();
        const std::string holder = words.take("in") ? words.path() : "";
        if (holder.empty() || !words.atEnd()) return {};
        for (const std::string& subject : subjects) found.push_back({Kind::Gradient, subject, holder});
        return found;
    }
    if (Words words(text); words.take("unit") && !words.take("in")) {
        for (const std::string& subject : words.paths()) found.push_back({Kind::Unit, subject});
        return words.atEnd() ? found : Statements();
    }
    if (Words words(text); words.take("threads") && !words.take("in") && !words.take(",")) return parseThreads(words);
    if (Words words(text); words.take("thread") && !words.take("in") && !words.take(",")) {
        for (const std::string& subject : words.paths()) found.push_back({Kind::Thread, subject});
        return words.atEnd() ? found : Statements();
    }
    Words words(text);
    const std::vector<std::string> subjects = words.paths();
    const std::optional<double> low = words.take("in") ? words.number() : std::nullopt;
    const std::optional<double> high = low && words.take("..") ? words.number() : std::nullopt;
    if (!high || *low > *high || !words.atEnd()) return {};
    for (const std::string& subject : subjects) found.push_back({Kind::InRange, subject, "", {*low, *high}});
    return found;
}

/// Where the line's comment starts. A line of a block comment may start with a star.
size_t commentIn(std::string_view line) {
    const size_t start = line.find_first_not_of(" \t");
    return start != nowhere && line[start] == '*' ? start : std::min(line.find("//"), line.find("/*"));
}

/// Where the statements start. In prose the mark is none, unless it is followed by the one that always counted.
size_t statementsIn(std::string_view line) {
    const size_t comment = commentIn(line);
    const size_t at = comment != nowhere ? line.find(mark, comment) : nowhere;
    if (at == nowhere) return nowhere;
    const bool opensComment = line.find_first_not_of("/*! \t", comment) == at;
    return opensComment || Words(line.substr(at + mark.size())).take("intended") ? at + mark.size() : nowhere;
}

void readLine(const SourceManager& sources, FileId file, uint32_t line, Statements& found, Diagnostics& diagnostics) {
    std::string_view text = sources.file(file).lineText(line);
    size_t start = statementsIn(text);
    if (start != nowhere) text = text.substr(0, text.find("*/", start));
    for (size_t end = 0; start != nowhere; start = end < text.size() ? end + 1 : nowhere) {
        start = text.find_first_not_of(" \t;", start);
        if (start == nowhere) return;
        end = std::min(text.find(';', start), text.size());
        const std::string_view one = text.substr(start, text.find_last_not_of(" \t", end - 1) + 1 - start);
        const uint32_t offset = sources.file(file).lineStart(line) + static_cast<uint32_t>(start);
        const SourceRange where = sources.bytes({file, offset, offset + static_cast<uint32_t>(one.size())});
        Statements parsed = parse(one);
        if (parsed.empty()) {
            // These may be followed by a reason.
            Words words(one);
            if (words.take("intended")) return found.push_back({.kind = Statement::Kind::Intended, .where = where});
            if (words.take("unreachable")) return;
            if (words.take("overwrites")) parsed.push_back({Statement::Kind::Overwrites});
        }
        if (parsed.empty()) diagnostics.report(where, diag::unreadableStatement, one);
        for (Statement& statement : parsed) {
            statement.where = where;
            found.push_back(std::move(statement));
        }
    }
}

}  // namespace

Statements statementsAbove(const SourceManager& sources, SourceRange function, Diagnostics& diagnostics) {
    const FileRange range = function.valid() ? sources.resolve(function) : FileRange();
    if (!range.valid()) return {};
    const SourceFile& file = sources.file(range.file);
    const uint32_t last = file.lineColumn(range.begin).line;
    uint32_t first = last;
    for (; first > 0; --first) {
        const std::string_view text = file.lineText(first - 1);
        if (Words(text).atEnd() || text.substr(0, commentIn(text)).find_first_of("{};#") != nowhere) break;
    }
    Statements found;
    for (uint32_t line = first; line <= last; ++line) readLine(sources, range.file, line, found, diagnostics);
    return found;
}

bool states(const Statements& statements, Statement::Kind kind) {
    return std::ranges::find(statements, kind, &Statement::kind) != statements.end();
}

bool isMarkedUnreachable(const SourceManager& sources, SourceRange range) {
    const FileRange place = range.valid() ? sources.resolve(range) : FileRange();
    if (!place.valid()) return false;
    const SourceFile& file = sources.file(place.file);
    const std::string_view line = file.lineText(file.lineColumn(place.begin).line);
    const size_t start = statementsIn(line);
    return start != nowhere && Words(line.substr(start)).take("unreachable");
}

}  // namespace slanglens::gradcheck
