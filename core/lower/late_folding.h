// What is decided only after all functions are lowered, by inlining and simplifying copies of them.
#pragma once

#include <optional>
#include <vector>

#include "base/diagnostic.h"
#include "ir/builder.h"

namespace slanglens::lower {

/// Errors that count only if control can reach them. A call in a condition may yet show that it cannot.
class Assertions {
public:
    /// `ifUnknown` is for a condition that never becomes a constant.
    void add(ir::Builder& out, ir::Inst* condition, Diagnostic ifFalse, std::optional<Diagnostic> ifUnknown = {});
    /// For a value that may be any constant.
    void requireKnown(ir::Builder& out, ir::Inst* value, Diagnostic ifUnknown);
    /// Reports those that fail, and takes all out of the code. The module must have no recursion.
    void decide(ir::Module& module, Diagnostics& diagnostics);

private:
    struct Assertion {
        ir::Inst* marker;
        std::optional<Diagnostic> ifFalse;
        std::optional<Diagnostic> ifUnknown;
        bool isReported = false;
    };

    std::vector<Assertion> assertions_;
};

/// What a function with no parameters returns, if that is a constant and it does nothing else. Null otherwise.
ir::Inst* constantResultOf(ir::Module& module, const ir::Function* function);

}  // namespace slanglens::lower
