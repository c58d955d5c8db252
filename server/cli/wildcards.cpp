#include "server/cli/wildcards.h"

#include "base/file_names.h"
#include "base/paths.h"
#include "server/cli/invocation.h"
#include "server/project/file_tree.h"
#include "server/system/files.h"
#include "server/system/pattern.h"

namespace slanglens::server {

std::vector<std::string> expandWildcards(const std::string& named) try {
    const size_t wildcard = named.find_first_of("*?");
    if (wildcard == std::string::npos) return {};
    const size_t start = named.find_last_of("/\\", wildcard) + 1;
    const std::string folder = canonicalPath(start == 0 ? "." : named.substr(0, start));
    const PathPattern pattern("./" + named.substr(start), folder);
    const std::string_view extension = extensionOf(named);
    const auto isWanted = [&](std::string_view name) {
        return isSlangFile(name) || (!extension.empty() && hasExtension(name, extension));
    };
    std::vector<std::string> paths;
    for (const std::string& path : FileTree(folder).filesNamed(isWanted)) {
        if (pattern.selects(path).has_value()) paths.push_back(canonicalPath(path));
    }
    return paths;
} catch (const PatternError& error) {
    throw UsageError(error.what());
}

}  // namespace slanglens::server
