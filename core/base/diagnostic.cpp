#include "base/diagnostic.h"

#include <algorithm>

fmt::format_context::iterator fmt::formatter<slanglens::Name>::format(slanglens::Name name, format_context& context) {
    return std::copy(name.text().begin(), name.text().end(), context.out());
}

namespace slanglens {

Diagnostic& Diagnostics::add(Diagnostic diagnostic) {
    // Nonsense can draw one for every byte. Past this the last is replaced, but never an error by a warning.
    constexpr size_t mostKept = 100'000;
    if (items_.size() > mostKept) {
        if (items_.back().severity == Severity::Error) items_[mostKept - 1] = std::move(items_.back());
        items_.pop_back();
    }
    return items_.emplace_back(std::move(diagnostic));
}

void Diagnostics::append(const Diagnostics& others) {
    items_.insert(items_.end(), others.items_.begin(), others.items_.end());
}

bool Diagnostics::hasErrors() const {
    return std::any_of(items_.begin(), items_.end(),
                       [](const Diagnostic& item) { return item.severity == Severity::Error; });
}

}  // namespace slanglens
