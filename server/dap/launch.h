// What a `launch` request asks for.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "server/dap/flags.h"

namespace slanglens::server::dap {

struct Launch {
    /// Canonical, and as the client spells it.
    std::string program;
    std::string writtenProgram;
    std::string expression;
    bool wantsGradient = false;
    bool usesSlangcRules = false;
    std::string entry;
    std::string function;
    /// In the function, to tell overloads apart. The column counts UTF-16 units.
    std::optional<LineColumn> position;
    std::optional<Groups> thread;
    std::optional<std::array<uint32_t, 2>> pixel;
    /// It asks for a frame of a picture, as `render` makes it.
    bool isPicture = false;
    bool stopsOnEntry = false;
    bool neverStops = false;
    /// Exception filters that are on, whatever the client has chosen.
    std::vector<std::string> filters;
    Flags flags;
    /// An editor's workspace folder, and its unsaved text by path.
    std::string root;
    std::map<std::string, std::string> unsaved;
};

/// It also moves the process to the launch's `cwd`. Throws `Refusal`.
Launch readLaunch(const nlohmann::json& arguments, FlagReader readFlags);

}  // namespace slanglens::server::dap
