// The outline of a file, and finding declarations by name.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

std::vector<Symbol> documentSymbols(const Document& document);
/// The best matches first. The query's letters must appear in the name in order.
std::vector<Symbol> workspaceSymbols(Analysis& analysis, std::string_view query);

}  // namespace slanglens::server
