// Paths and module names as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/ast.h"

namespace slanglens::workspace {

inline constexpr std::string_view builtinPrefix = "builtin:";
inline std::string builtinPath(std::string_view name) { return std::string(builtinPrefix).append(name); }

/// Empty for a path with no folder, such as that of an unsaved buffer.
std::string_view folderOf(std::string_view path);
std::string_view fileNameOf(std::string_view path);
/// `relative` itself when it is absolute.
std::string joinPath(std::string_view folder, std::string_view relative);

/// The relative paths that an `import`, `__include` or `implementing` may mean, in the order to try them.
std::vector<std::string> pathsNamedBy(const syntax::Decl& reference);
/// One spelling for all the ways to name a module: `my_lib` for `dir.my_lib` and for `"dir/my-lib.slang"`.
std::string moduleKeyOf(const syntax::Decl& reference);
std::string moduleKeyOfPath(std::string_view path);

}  // namespace slanglens::workspace
