// From the checked tree to IR: instances of generics, dynamic dispatch, and one target's `__target_switch` cases.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/diagnostic.h"
#include "ir/module.h"
#include "sema/decl.h"

namespace slanglens::lower {

struct Root {
    /// A callable term with no generic parameters left; also a Forward or a Backward one.
    const sema::Term* function = nullptr;
    /// Set for an entry point.
    std::optional<Stage> stage;
};

/// A type that the host may put in an interface value.
struct Conformance {
    sema::Type type = nullptr;
    sema::Type interface = nullptr;
    std::optional<int64_t> id;
};

struct Request {
    /// The module of the file that is compiled, and then all that it imports. The roots reach no error.
    std::vector<sema::Module*> modules;
    std::vector<Root> roots;
    std::vector<Conformance> conformances;
    Target target = Target::Interpreter;
    MatrixLayout matrixLayout = MatrixLayout::ColumnMajor;
    /// `-zero-initialize`: a variable with no initializer gets its type's default value.
    bool initializesAll = false;
    /// The debug mode: it keeps the user's statements and variables, and describes them in `Module::sourceMap`.
    bool keepsSource = false;
    /// The user's constants and enum cases keep their names, for a view; see `ir/formulas.h`.
    bool namesConstants = false;
    /// Shader parameters that have errors, and that the roots do not use.
    std::vector<const sema::Decl*> leftOut;
};

/// `Module::roots` match the request's. Null when it reported an error.
std::unique_ptr<ir::Module> lower(const Request& request, Diagnostics& diagnostics);

/// One concrete type, for layout queries. Null when it has no IR type.
const ir::Type* lowerType(ir::Module& module, sema::Decl* site, sema::Type type);

}  // namespace slanglens::lower
