// Pictures of the file in the editor.
#pragma once

#include "server/features/document.h"
#include "server/run/subjects.h"

namespace slanglens::server {

/// What is named, else the function around the offset if it can be drawn, else the file's only one.
Subject subjectAt(const Document& document, const std::string& entry, const std::string& function,
                  std::optional<uint32_t> offset, Diagnostics& diagnostics);
/// The names of all that can be drawn, the likeliest first: a file's last function tends to call the others.
/// A playground program has that of its last call.
std::vector<std::string> drawableNamesOf(const Document& document);

}  // namespace slanglens::server
