// What `#pragma warning` says at each place in a file and its includes.
#pragma once

#include <cstdint>
#include <vector>

#include "base/diagnostic.h"

namespace slanglens::syntax {

enum class WarningAction : uint8_t { Default, Disable, Error, Once };

class WarningPragmas {
public:
    struct Rule {
        uint32_t number = 0;
        WarningAction action = WarningAction::Default;
        /// The rule that was in force before, as an index plus one, or 0.
        uint32_t previous = 0;
    };

    /// These are called in the order of reading. `from` is where the change takes effect.
    void set(FileRange from, uint32_t number, WarningAction action);
    void push(FileRange where) { pushed_.push_back({where, current_}); }
    /// False when nothing was pushed.
    bool pop(FileRange from);
    /// Reading enters a file, or comes back to one, at `from`.
    void resume(FileRange from);
    /// Disables a warning in one range.
    void suppress(FileRange range, uint32_t number) { suppressed_.push_back({range, number}); }
    std::vector<FileRange> unmatchedPushes() const;

    /// Whether the edit may move the end of the one line in which a warning is suppressed.
    bool isDisturbedBy(const FileEdit& edit) const;
    void shift(const FileEdit& edit);

    bool empty() const { return rules_.empty() && suppressed_.empty(); }
    /// The newest rule for the warning at that place, or null.
    const Rule* ruleAt(FileRange where, uint32_t number) const;

private:
    struct Mark {
        FileRange range;
        uint32_t value = 0;
    };

    std::vector<Rule> rules_;
    uint32_t current_ = 0;
    std::vector<Mark> changes_;
    std::vector<Mark> pushed_;
    std::vector<Mark> suppressed_;
};

/// The number by which a pragma names the diagnostic: 41000 for `E41000`. It is 0 for one of our own.
uint32_t pragmaNumberOf(const DiagnosticKind& kind);

}  // namespace slanglens::syntax
