// Patterns that select files, as `.gitignore` has them, and with `{a,b}` for alternatives.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace slanglens::server {

class PatternError : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

/// `*`, `?` and `[a-z]` stay within a name, and `**` crosses folders. A pattern with no `/` inside it matches at any
/// depth. A match of a folder covers all that is below it.
class PathPattern {
public:
    /// `text` is relative to the absolute `folder`. Throws `PatternError`.
    PathPattern(std::string_view text, std::string_view folder);

    /// Nothing when it does not match. Otherwise true, or false for a pattern that starts with `!`.
    std::optional<bool> selects(std::string_view path) const;

private:
    struct Alternative {
        /// Taken as it is written, since the name of a folder may hold any character.
        std::string base;
        std::vector<std::string> names;
        bool matchesAtAnyDepth = false;
    };

    void add(std::string_view text);

    std::string folder_;
    std::vector<Alternative> alternatives_;
    bool isNegated_ = false;
};

/// The last pattern that matches decides.
std::optional<bool> selects(const std::vector<PathPattern>& patterns, std::string_view path);

}  // namespace slanglens::server
