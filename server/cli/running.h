// What the commands that run code have in common.
#pragma once

#include "server/cli/job.h"
#include "server/run/supplies.h"

namespace slanglens::server {

inline constexpr double framesInSecond = 60;

/// Those of `--buffer`, `--texture` and `--set`. Throws `UsageError`, also for a file that cannot be read.
std::vector<Argument> argumentsOf(const Invocation& invocation);
/// That of `--size` and `--time`. Throws `UsageError`.
Frame frameOf(const Invocation& invocation);
/// For the processor.
RunOptions runOptionsOf(const Invocation& invocation);
/// On a terminal, it prints the launch that debugs the first finding of each kind.
void suggestLaunches(const Invocation& invocation, const Diagnostics& findings);

class Running {
public:
    /// Throws `UsageError`, also when an output would replace one of the inputs.
    explicit Running(const Invocation& invocation);

    /// Binds what the flags give.
    void bind(const ShaderInputs& inputs);
    /// Runs `work` on the file, prints its transcript, and gives the status. It passes on a `FileError`.
    ExitStatus perform(const std::function<void(workspace::Workspace&, Transcript&)>& work);
    /// Writes each `--save`, and prints the other writable buffers if asked.
    void writeResults(const ShaderInputs& inputs, bool prints);

    Job job;
    pipeline::Selection selection;
    RunOptions options;
    Binder binder;
    interp::Bindings bindings;

private:
    const Invocation& invocation_;
    std::vector<Argument> arguments_;
    /// A name and a path.
    std::vector<std::pair<std::string, std::string>> saves_;
};

}  // namespace slanglens::server
