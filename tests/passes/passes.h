// Before-and-after tests of the passes.
#pragma once

#include <filesystem>
#include <string>

#include "emit/pass_list.h"

namespace slanglens::test {

/// The passes between lowering and the target's own, and then those.
emit::Steps stepsOf(Target target);
/// The settings that a case names after its target. It throws on an unknown one.
emit::Options optionsNamed(std::span<const std::string> names);
std::string readFile(const std::filesystem::path& path);

/// Runs each `NAME.ir` in the folder, and looks for passes that have none. `SLANGLENS_UPDATE` rewrites the results.
bool runCases(const std::filesystem::path& folder);
/// Whether each target has code for each function of floats that the IR has.
bool hasEveryFunction();
/// The file's IR as the pass would get it.
std::string irBefore(const std::string& path, Target target, std::string_view pass, const emit::Options& options);
/// Whether each file's IR, printed and parsed again, gives the same text and the same SPIR-V and HLSL.
bool surviveText(std::span<const std::string> paths);

}  // namespace slanglens::test
