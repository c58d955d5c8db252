// Where a name is used.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

struct Occurrence {
    FileRange range;
    bool isDeclaration = false;
    bool isWrite = false;
};

/// In this file.
std::vector<Occurrence> highlights(const Document& document, uint32_t offset);
/// In the workspace, with those of the requirement that a member satisfies, of its other implementations, and of what
/// an `extern` is linked with.
std::vector<Occurrence> references(const Document& document, uint32_t offset);

}  // namespace slanglens::server
