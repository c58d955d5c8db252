#include "base/diagnostic.h"

#include <algorithm>

fmt::format_context::iterator fmt::formatter<slanglens::Name>::format(slanglens::Name name, format_context& context) {
    return std::copy(name.text().begin(), name.text().end(), context.out());
}

namespace slanglens {

Diagnostic& Diagnostics::add(Diagnostic diagnostic) { return items_.emplace_back(std::move(diagnostic)); }

void Diagnostics::append(const Diagnostics& others) {
    items_.insert(items_.end(), others.items_.begin(), others.items_.end());
}

bool Diagnostics::hasErrors() const {
    return std::any_of(items_.begin(), items_.end(),
                       [](const Diagnostic& item) { return item.severity == Severity::Error; });
}

}  // namespace slanglens
