// What the command line asks for, and the commands that do it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/target.h"
#include "server/project/settings.h"

namespace slanglens::server {

enum class ExitStatus : uint8_t { Success, InputErrors, Usage, Fault };
enum class ReportFormat : uint8_t { Text, Json, Sarif, Github };

/// Ends the command with status 2.
class UsageError : public std::runtime_error {
public:
    using runtime_error::runtime_error;
};

struct Invocation {
    ExitStatus (*command)(const Invocation&) = nullptr;
    /// The arguments, without the command's word.
    std::vector<std::string> words;
    /// As they were written.
    std::vector<std::string> paths;
    SettingsLayer flags;
    bool readsSettingsFiles = true;
    SettingsLayer editorSettings;
    std::optional<std::string> profile;
    ReportFormat format = ReportFormat::Text;
    unsigned jobs = 0;
    bool checksAllVariants = false;

    std::string view;
    std::vector<std::string> entries;
    std::vector<std::optional<Stage>> stages;
    std::string function;
    std::optional<Target> target;
    std::string output;
    bool lineDirectives = false;

    std::optional<std::array<uint32_t, 3>> groups;
    std::array<uint32_t, 3> groupSize{1, 1, 1};
    std::optional<uint32_t> fillSeed;
    /// Each is `NAME=...`.
    std::vector<std::string> buffers;
    std::vector<std::string> textures;
    std::vector<std::string> uniforms;
    std::vector<std::string> saves;
    bool usesVulkan = false;
    bool skipsChecks = false;
    bool doublePrecision = false;
    std::optional<uint64_t> stepLimit;

    /// For `render`.
    std::string size;
    double time = 0;
    uint32_t frames = 1;
    std::string derivative;
    bool isForward = false;
    std::optional<double> step;

    /// For `gradcheck`.
    std::string at;
    uint64_t seed = 1;

    /// For `eval`.
    std::string expression;
    bool wantsGradient = false;

    /// For `format`.
    bool checkOnly = false;

    std::optional<uint16_t> listenPort;
    std::optional<uint16_t> socketPort;
    std::string pipe;
    std::string log;
};

/// Takes the arguments after the program's name. With no `command` in the result, it has printed help or the version.
Invocation parseCommandLine(std::vector<std::string> arguments);

/// Takes the `args` of a debug launch.
Invocation parseLaunchFlags(std::vector<std::string> arguments);

ExitStatus serveCommand(const Invocation& invocation);
ExitStatus checkCommand(const Invocation& invocation);
ExitStatus emitCommand(const Invocation& invocation);
ExitStatus runCommand(const Invocation& invocation);
ExitStatus renderCommand(const Invocation& invocation);
ExitStatus gradcheckCommand(const Invocation& invocation);
ExitStatus evalCommand(const Invocation& invocation);
ExitStatus testCommand(const Invocation& invocation);
ExitStatus dapCommand(const Invocation& invocation);
ExitStatus formatCommand(const Invocation& invocation);
ExitStatus initCommand(const Invocation& invocation);
/// `paths` holds all of its arguments.
ExitStatus slangcCommand(const Invocation& invocation);

}  // namespace slanglens::server
