// What all parts of one pass of lowering share.
#pragma once

#include <type_traits>
#include <utility>

#include "base/diagnostics/common.h"
#include "base/diagnostics/lower.h"
#include "lower/globals.h"
#include "lower/instances.h"
#include "lower/late_folding.h"
#include "lower/lower.h"
#include "lower/types.h"
#include "lower/unions.h"

namespace slanglens::lower {

/// Ends the pass after an error that leaves nothing to go on with.
struct Abandoned {};

class SourceTypes;

struct Context {
    Context(const Request& asked, ir::Module& output, Discoveries& found, sema::Decl* from);

    const Request& request;
    ir::Module& module;
    Discoveries& discoveries;
    /// Where conformances and written rules are looked for.
    sema::Decl* site;
    sema::Program& program;
    Diagnostics diagnostics;
    /// The user's code that is being lowered. Inside the library it is the call that led there.
    SourceRange where;

    Types types;
    Unions unions;
    Instances instances;
    Globals globals;
    Assertions assertions;
    /// Only in the debug mode.
    std::shared_ptr<SourceTypes> sourceTypes;

    /// With link-time types, constants and functions replaced by their definitions.
    const sema::Term* link(const sema::Term* term);

    template <typename... Arguments>
    void report(const DiagnosticKind& kind, const Arguments&... arguments) {
        diagnostics.report(where, kind, arguments...);
    }
    /// Made, but not reported.
    template <typename... Arguments>
    Diagnostic describe(const DiagnosticKind& kind, const Arguments&... arguments) const {
        return Diagnostics().report(where, kind, arguments...);
    }
    template <typename... Arguments>
    void reportIfReached(ir::Builder& out, const DiagnosticKind& kind, const Arguments&... arguments) {
        assertions.add(out, module.boolConstant(false), describe(kind, arguments...));
    }
    template <typename... Arguments>
    [[noreturn]] void fail(const DiagnosticKind& kind, const Arguments&... arguments) {
        report(kind, arguments...);
        throw Abandoned{};
    }
    /// For a tree or a library declaration that breaks what lowering relies on.
    [[noreturn]] void broken(const std::string& message) const { throw InternalError(message, where); }

private:
    HashMap<const sema::Term*, const sema::Term*> linked_;
};

/// Counts the depth of a recursion that the input drives.
class Nesting {
public:
    Nesting(Context& context, unsigned& depth, unsigned limit, std::string_view what) : depth_(depth) {
        if (depth >= limit) context.fail(diag::limitExceeded, what, limit);
        ++depth_;
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

private:
    unsigned& depth_;
};

/// Gives a variable another value until the end of the C++ scope.
template <typename T>
class Override {
public:
    Override(T& variable, std::type_identity_t<T> value)
        : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
    Override(const Override&) = delete;
    Override& operator=(const Override&) = delete;
    ~Override() { variable_ = std::move(saved_); }

private:
    T& variable_;
    T saved_;
};

}  // namespace slanglens::lower
