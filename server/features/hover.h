// What a name means, in Markdown.
#pragma once

#include <functional>

#include "server/features/document.h"

namespace slanglens::server {

struct Hover {
    FileRange range;
    std::string markdown;
};

/// Gives the URI that opens a place.
using LinkMaker = std::function<std::string(FileRange)>;

std::optional<Hover> hover(const Document& document, uint32_t offset, const LinkMaker& link);

}  // namespace slanglens::server
