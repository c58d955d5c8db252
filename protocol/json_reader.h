// Reads one JSON value from each frame, for every protocol that is framed as LSP is.
#pragma once

#include "protocol/connection.h"

namespace slanglens::protocol {

using TextHandler = std::function<void(const std::string&)>;

/// The next value, or null at the end of the input. It says why it skips a frame, and shows `onContent` each one.
std::optional<Json> readJson(Transport& transport, FrameReader& reader, const TextHandler& onMalformed,
                             const TextHandler& onContent = nullptr);

}  // namespace slanglens::protocol
