#include "server/features/formatting.h"

#include "server/system/files.h"
#include "server/system/paths.h"

namespace slanglens::server {

format::Style styleFor(const std::string& path, const format::Style& base) {
    for (std::string folder = parentPath(path); isAbsolutePath(folder); folder = parentPath(folder)) {
        for (const char* name : {".clang-format", "_clang-format"}) {
            const std::optional<std::string> text = readText(joinPath(folder, name));
            if (!text) continue;
            const bool inherits = text->find("InheritParentConfig") != std::string::npos;
            return format::parseStyle(*text, inherits ? styleFor(folder, base) : base);
        }
    }
    return base;
}

}  // namespace slanglens::server
