// An example, run so that all of its assignments can be read.
#pragma once

#include <functional>
#include <map>

#include "debug/recording.h"
#include "eval/compile.h"
#include "eval/examples.h"
#include "server/features/document.h"

namespace slanglens::server {

struct RecordedRun {
    /// Null if it did not start.
    std::unique_ptr<debug::Recording> recording;
    debug::Summary summary;
    /// It came to its end, and the summary has all of it.
    bool isWhole = false;
};

/// Values come from a run of their own, since a derivative may run rules and substitutes in place of the functions.
struct RecordedExample {
    RecordedRun plain;
    RecordedRun derived;
    /// For each assignment of the plain run, its like in the derived one, or null.
    std::vector<const debug::Summary::Assignment*> twins;
    /// Of the plain run's calls, the one whose gradient is taken.
    std::optional<size_t> derivedCall;
    /// Those of its parameters by name, as `eval` gives them.
    std::vector<eval::Value> gradients;
    /// What went wrong, for the user.
    std::string remark;
    /// The `fileStamp` of each file of the workspace that its `where` names.
    std::map<std::string, uint64_t> dataStamps;
};

/// `pause` is called now and then in a long run.
RecordedExample recordExample(const Document& document, eval::Compiler& compiler, const eval::Example& example,
                              const std::function<void()>& pause);

}  // namespace slanglens::server
