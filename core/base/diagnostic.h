#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "base/name.h"
#include "base/source.h"

template <>
struct fmt::formatter<slanglens::Name> {
    static constexpr auto parse(format_parse_context& context) { return context.begin(); }
    static format_context::iterator format(slanglens::Name name, format_context& context);
};

namespace slanglens {

enum class Severity : uint8_t { Note, Warning, Error };

/// A row of the table in `base/diagnostics/`.
struct DiagnosticKind {
    /// `E` and slangc's five-digit number where it has one; otherwise `L` and four digits.
    std::string_view code;
    Severity severity;
    /// A format string for fmt.
    std::string_view message;
};

struct RelatedLocation {
    SourceRange range;
    std::string message;
};

struct Diagnostic {
    const DiagnosticKind* kind = nullptr;
    Severity severity = Severity::Error;
    SourceRange range;
    std::string message;
    std::vector<RelatedLocation> related;

    Diagnostic& note(SourceRange where, std::string text) {
        related.push_back({where, std::move(text)});
        return *this;
    }
};

class Diagnostics {
public:
    /// The result is valid until the next report.
    template <typename... Arguments>
    Diagnostic& report(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
        return add({&kind, kind.severity, range, fmt::vformat(kind.message, fmt::make_format_args(arguments...)), {}});
    }
    Diagnostic& add(Diagnostic diagnostic);
    void append(const Diagnostics& others);
    /// Takes back all but the first `count`, after a trial that failed.
    void truncate(size_t count) { items_.resize(count); }

    const std::vector<Diagnostic>& items() const { return items_; }
    size_t size() const { return items_.size(); }
    bool hasErrors() const;

private:
    std::vector<Diagnostic> items_;
};

/// A broken invariant: our fault and not the input's. It ends a request, or a command with status 3.
class InternalError : public std::logic_error {
public:
    explicit InternalError(const std::string& message, SourceRange where = {}) : logic_error(message), range(where) {}
    SourceRange range;
};

}  // namespace slanglens
