// How the names of modules and the paths of their files correspond.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/paths.h"
#include "syntax/ast.h"

namespace slanglens::workspace {

inline constexpr std::string_view builtinPrefix = "builtin:";
inline std::string builtinPath(std::string_view name) { return std::string(builtinPrefix).append(name); }

/// The relative paths that an `import`, `__include` or `implementing` may mean, in the order to try them.
std::vector<std::string> pathsNamedBy(const syntax::Decl& reference);
/// One spelling for all the ways to name a module: `my_lib` for `dir.my_lib` and for `"dir/my-lib.slang"`.
std::string moduleKeyOf(const syntax::Decl& reference);
std::string moduleKeyOfPath(std::string_view path);
/// That, and one spelling for all the letter cases that name the file on this system.
std::string ownerKeyOf(std::string_view path);

}  // namespace slanglens::workspace
