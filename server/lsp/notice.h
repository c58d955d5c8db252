// Text that an editor may put in a pop-up.
#pragma once

#include <string>

namespace slanglens::server {

/// VS Code makes a link of `[text](command:name)` in a message or an error, and these may quote a file or its name.
inline std::string withoutLinks(std::string message) {
    for (size_t at = message.find("]("); at != std::string::npos; at = message.find("](", at + 1))
        message.insert(at + 1, " ");
    return message;
}

}  // namespace slanglens::server
