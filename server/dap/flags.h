// What the `args` of a launch say. They are the flags of `run` and `render`.
#pragma once

#include "server/project/settings.h"
#include "server/run/supplies.h"

namespace slanglens::server::dap {

struct Flags {
    SettingsLayer settings;
    SettingsLayer editorSettings;
    std::optional<std::string> profile;
    std::optional<Stage> stage;
    RunOptions options;
    std::vector<Argument> arguments;
    std::optional<Groups> groups;
    std::optional<uint32_t> fillSeed;
    Frame frame;
    bool hasSize = false;
};

/// Throws `Refusal`.
using FlagReader = Flags (*)(std::vector<std::string> words);

}  // namespace slanglens::server::dap
