// Deduced types, parameter names and derivative costs, shown inside the text.
#pragma once

#include "server/features/costs.h"

namespace slanglens::server {

struct InlayHint {
    enum class Kind : uint8_t { Type, Parameter, Cost };
    Kind kind = Kind::Type;
    uint32_t offset = 0;
    std::string label;
    std::string tooltip;
};

/// With no `costs`, it gives none of those.
std::vector<InlayHint> inlayHints(const Document& document, FileRange range, CostNotes* costs);

}  // namespace slanglens::server
