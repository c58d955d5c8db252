#include "server/features/formatting.h"

namespace slanglens::server {

std::vector<Replacement> formatRange(const std::string&, std::string_view, uint32_t, uint32_t, const Indentation&) {
    throw Refusal("formatting is not supported yet");
}

std::vector<Replacement> formatAfterTyping(const std::string&, std::string_view, uint32_t, const Indentation&) {
    return {};
}

}  // namespace slanglens::server
