// Checks the gradient of an example's call at that example.
#pragma once

#include "gradcheck/example_points.h"
#include "gradcheck/function_check.h"

namespace slanglens::gradcheck {

/// A wrong gradient there is an error, and so is one that is not finite as it ships. The rules that the function
/// reaches are checked at other points only to find which of them is to blame.
InstanceResult checkExample(eval::Compiler& compiler, const ExamplePoint& point, bool triesNearby, uint64_t seed,
                            Ledger& ledger, Diagnostics& diagnostics);

/// The examples of the files whose functions are checked, each run once.
class FileExamples {
public:
    FileExamples(workspace::Workspace& workspace, const pipeline::Selection& selection, const ExampleBinder& bind)
        : workspace_(workspace), selection_(selection), bind_(bind) {}

    /// Those that call the function whose name is there. One that cannot be run gets a warning.
    std::vector<ExamplePoint> pointsOf(SourceRange function, Diagnostics& diagnostics);
    /// After `pointsOf` gave some.
    eval::Compiler& compiler() { return *compiler_; }

private:
    workspace::Workspace& workspace_;
    const pipeline::Selection& selection_;
    const ExampleBinder& bind_;
    std::optional<eval::Compiler> compiler_;
    /// Each with the place of the function that it calls, or else of the one below it.
    std::map<FileId, std::multimap<uint32_t, eval::Example>> examples_;
};

}  // namespace slanglens::gradcheck
