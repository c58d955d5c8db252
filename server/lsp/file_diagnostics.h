// One file's diagnostics as a list for the client.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/lsp/request.h"

namespace slanglens::server {

/// Those that lie in the document, or nowhere.
Json listFor(Converter& converter, const Document& document, const Diagnostics& diagnostics);

/// Runs `work` on the file. A fault becomes the file's one diagnostic, so that the other files still get theirs.
Json listGuarded(Converter& converter, const std::string& path, const std::function<Json(const Document&)>& work);

struct ClosedFileResult {
    Json diagnostics;
    /// The files that they were found from.
    std::vector<std::string> inputs;
};
ClosedFileResult checkClosed(Converter& converter, const std::string& path);

}  // namespace slanglens::server
