// Deduced types, parameter names and derivative costs, shown inside the text.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

struct InlayHint {
    enum class Kind : uint8_t { Type, Parameter, Cost };
    Kind kind = Kind::Type;
    uint32_t offset = 0;
    std::string label;
    std::string tooltip;
};

std::vector<InlayHint> inlayHints(const Document& document, FileRange range);

}  // namespace slanglens::server
