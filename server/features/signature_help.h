// The parameters of the call around a cursor.
#pragma once

#include <utility>

#include "server/features/document.h"

namespace slanglens::server {

struct CallSignature {
    std::string label;
    /// Where each parameter begins and ends in the label.
    std::vector<std::pair<size_t, size_t>> parameters;
    std::string documentation;
    /// Empty, or one for each parameter.
    std::vector<std::string> parameterDocumentation;
};

struct SignatureHelp {
    std::vector<CallSignature> signatures;
    size_t activeSignature = 0;
    size_t activeParameter = 0;
};

std::optional<SignatureHelp> signatureHelp(const Document& document, uint32_t offset);

}  // namespace slanglens::server
