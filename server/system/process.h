// Other programs.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace slanglens::server {

#ifdef __EMSCRIPTEN__
inline constexpr bool startsPrograms = false;
#else
inline constexpr bool startsPrograms = true;
#endif

/// Finds the first argument on the PATH, and runs it with no shell in between. Null when it cannot be started.
std::optional<int> runProgram(std::vector<std::string> arguments);
bool isProcessAlive(int id);

}  // namespace slanglens::server
