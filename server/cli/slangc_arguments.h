// slangc's flags. Their order matters: a `-stage` belongs to the `-entry` before it, and an `-o` to the `-target`
// and the `-entry` before it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emit/emit.h"
#include "server/cli/embedding.h"
#include "server/cli/invocation.h"

namespace slanglens::server {

struct SlangcOutput {
    /// A view, or `dxil` or `ptx`.
    std::string target;
    /// Empty for standard output.
    std::string path;
    /// An index into the entries. Unset for all of them.
    std::optional<size_t> entry;
    /// What `-profile` and `-capability` say for its target.
    std::string profile;
    std::vector<std::string> capabilities;
    /// As in `6_5`.
    std::string shaderModel;
};

struct SlangcArguments {
    Invocation invocation;
    std::vector<SlangcOutput> outputs;
    emit::Options options;
    /// What `-O`, `-g`, `-capability` and `-X` ask of `dxc` and of `nvcc`.
    std::vector<std::string> dxcFlags;
    std::vector<std::string> nvccFlags;
    std::string dxc = "dxc";
    bool allowsExperiments = false;
    bool initializesAll = false;
    bool isHeldToProfile = false;
    Embedding embedding;
    std::string reflection;
    std::string depfile;
    bool checksOnly = false;
    /// Text to print in place of compiling.
    std::string information;
};

/// Throws `UsageError`, also for a flag that is not supported.
SlangcArguments parseSlangcArguments(const std::vector<std::string>& words);

}  // namespace slanglens::server
