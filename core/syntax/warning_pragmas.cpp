#include "syntax/warning_pragmas.h"

#include <algorithm>
#include <charconv>

namespace slanglens::syntax {

void WarningPragmas::set(FileRange from, uint32_t number, WarningAction action) {
    rules_.push_back({number, action, current_});
    current_ = static_cast<uint32_t>(rules_.size());
    resume(from);
}

bool WarningPragmas::pop(FileRange from) {
    if (pushed_.empty()) return false;
    current_ = pushed_.back().value;
    pushed_.pop_back();
    resume(from);
    return true;
}

void WarningPragmas::resume(FileRange from) {
    if (!rules_.empty()) changes_.push_back({from, current_});
}

std::vector<FileRange> WarningPragmas::unmatchedPushes() const {
    std::vector<FileRange> ranges;
    ranges.reserve(pushed_.size());
    for (const Mark& mark : pushed_) ranges.push_back(mark.range);
    return ranges;
}

bool WarningPragmas::isDisturbedBy(const FileEdit& edit) const {
    return std::ranges::any_of(suppressed_, [&](const Mark& mark) {
        return mark.range.file == edit.file && mark.range.begin <= edit.oldEnd && edit.begin <= mark.range.end;
    });
}

void WarningPragmas::shift(const FileEdit& edit) {
    for (std::vector<Mark>* marks : {&changes_, &pushed_, &suppressed_}) {
        for (Mark& mark : *marks) edit.shift(mark.range);
    }
}

const WarningPragmas::Rule* WarningPragmas::ruleAt(FileRange where, uint32_t number) const {
    static constexpr Rule suppression{0, WarningAction::Disable, 0};
    for (const Mark& mark : suppressed_) {
        if (mark.value == number && mark.range.touches(where.file, where.begin)) return &suppression;
    }
    uint32_t newest = 0;
    for (const Mark& change : changes_) {
        if (change.range.file == where.file && change.range.begin <= where.begin) newest = change.value;
    }
    for (; newest != 0; newest = rules_[newest - 1].previous) {
        if (rules_[newest - 1].number == number) return &rules_[newest - 1];
    }
    return nullptr;
}

uint32_t pragmaNumberOf(const DiagnosticKind& kind) {
    uint32_t number = 0;
    if (kind.code.starts_with('E')) std::from_chars(kind.code.data() + 1, kind.code.data() + kind.code.size(), number);
    return number;
}

}  // namespace slanglens::syntax
