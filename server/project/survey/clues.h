// What one file of a project says about how its shaders are compiled. Files are only read, and never run.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/release.h"

namespace slanglens::server {

struct MacroClue {
    std::string name;
    /// Unset when it is computed.
    std::optional<std::string> value;
    uint32_t line = 0;
};

struct TextClue {
    std::string text;
    uint32_t line = 0;
};

/// One command or call that compiles shaders.
struct BuildClue {
    /// The ends of their paths. With none, it is for any shader.
    std::vector<std::string> shaders;
    std::vector<MacroClue> macros;
    std::vector<TextClue> searchPaths;
    /// As slangc takes them, such as `-std 2025`.
    std::vector<TextClue> flags;
    bool runsSlangc = false;
};

struct Clues {
    std::vector<BuildClue> builds;
    /// Definitions for shaders that are not named with them.
    std::vector<MacroClue> macros;
    /// Texts that may be a macro's name.
    std::vector<MacroClue> mentions;
    /// Absolute, or relative to the file's folder or to one above it.
    std::vector<TextClue> searchPaths;
    std::vector<std::string> shaders;
};

struct Syntax {
    std::string_view lineComment;
    bool hasSingleQuotes = false;
    bool endsAtLineEnd = false;
};

/// A program in C++, Rust, Python or the like.
Clues readHostCode(std::string_view text, const Syntax& syntax);
/// `root` is the value of `CMAKE_SOURCE_DIR`.
Clues readCMake(std::string_view text, const std::string& folder, const std::string& root);
/// A shell script, a batch file or a makefile.
Clues readScript(std::string_view text);
Clues readCompileCommands(std::string_view text);
/// The release of Slang that a build file or a list of packages asks for, and its line.
std::optional<std::pair<Release, uint32_t>> findPinnedRelease(std::string_view text);

/// Reads the words of one command, in which `$`, `{` and `%` mark what is computed.
void readCommand(const std::vector<TextClue>& words, bool runsSlangc, Clues& clues);
/// Takes `NAME` or `NAME=VALUE`.
std::optional<MacroClue> readDefinition(std::string_view text, uint32_t line);
/// The end of the path, if the word names one shader.
std::string shaderNamedBy(std::string_view word);
bool isComputed(std::string_view text);
bool containsIgnoringCase(std::string_view text, std::string_view lowerPart);

}  // namespace slanglens::server
