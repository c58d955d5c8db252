// The settings, and the layers that they come in: the client's, a settings file's and the flags'.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/release.h"
#include "base/target.h"

namespace slanglens::server {

inline constexpr std::string_view settingsFileName = "slangdconfig.json";

/// Switching it off switches off all checks of capabilities, as slangc's `-ignore-capabilities` does.
inline constexpr std::string_view capabilitiesCode = "E36107";

/// Those that apply to one file.
struct Settings {
    std::vector<std::string> searchPaths;
    std::vector<std::string> macros;
    /// Unset, the workspace is searched where there is one.
    std::optional<bool> searchEverywhere;
    std::optional<LanguageVersion> version;
    bool unscopedEnums = false;
    std::optional<Release> release;
    /// Each with its dot.
    std::vector<std::string> extensions;
    /// The start of a written path and its folder, the strongest first.
    std::vector<std::pair<std::string, std::string>> includeMappings;
    bool readsEffects = false;
    bool learnsFromProject = true;
    std::vector<Target> targets;
    std::vector<std::string> conformances;
    MatrixLayout matrixLayout = MatrixLayout::ColumnMajor;
    std::string targetProfile;
    std::vector<std::string> capabilities;
    /// By a diagnostic's code. Unset switches it off.
    std::map<std::string, std::optional<Severity>, std::less<>> severities;
    bool warningsAsErrors = false;
    bool isExcluded = false;
    bool typeHints = true;
    bool parameterHints = true;
    bool costHints = true;
    bool valueHints = true;
    bool codeLens = true;
    bool workspaceDiagnostics = true;
    bool formatOnType = true;
    bool breaksLinesOnType = false;
    bool breaksLinesInRange = false;
    /// As clang-format's `--style` and `--fallback-style`. A path after `file:` is absolute.
    std::string formatStyle;
    std::string fallbackFormatStyle;
    std::string profile;

    /// Takes `NAME` or `NAME=VALUE`, and replaces an earlier definition.
    void define(const std::string& macro);
    /// Takes `PROFILE[+CAPABILITY]...`. Returns the first of the names that is not known, if any.
    std::optional<std::string> setTargetProfile(std::string_view text);
    /// Likewise `CAPABILITY[+CAPABILITY]...`.
    std::optional<std::string> addCapabilities(std::string_view text);
    /// They are searched before the earlier ones.
    void addSearchPaths(const std::vector<std::string>& paths);
    /// Takes `off`, `note`, `warning` or `error`, and returns whether it was one.
    bool setSeverity(std::string code, std::string_view level);
};

/// Changes the settings of the file with this path.
using SettingsChange = std::function<void(Settings&, const std::string& path)>;

struct SettingsProblem {
    Diagnostic diagnostic;
    /// Bytes of the layer's text.
    uint32_t begin = 0;
    uint32_t end = 0;
};

struct SettingsLayer {
    std::vector<SettingsChange> changes;
    /// Named sets, of which the one that `Settings::profile` names applies after `changes`.
    std::map<std::string, std::vector<SettingsChange>> profiles;
    std::vector<SettingsProblem> problems;
};

struct SettingsOrigin {
    /// What relative paths and patterns start from.
    std::string folder;
    /// The value of `${workspaceFolder}`.
    std::string workspaceFolder;
};

/// Reads JSON with comments and trailing commas, whose keys are dotted, nested or both.
SettingsLayer parseSettings(std::string_view text, const SettingsOrigin& origin);

}  // namespace slanglens::server
