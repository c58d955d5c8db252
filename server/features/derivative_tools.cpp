#include "server/features/derivative_tools.h"

namespace slanglens::server {

GradientVerdict checkGradientAt(const Document& /*document*/, uint32_t /*offset*/) {
    throw Refusal("gradient checks are not supported yet");
}

TextEdit derivativeAsRule(const Document& /*document*/, uint32_t /*offset*/, const std::string& /*view*/) {
    throw Refusal("inserting a derivative is not supported yet");
}

}  // namespace slanglens::server
