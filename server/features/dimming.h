// Code that an editor shows faded: what the preprocessor skips, and unused locals and imports.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

Diagnostics dimmedCode(const Document& document);

}  // namespace slanglens::server
