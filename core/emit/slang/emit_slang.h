// Derivatives as Slang: a view that compiles by itself, or the body of a rule in the user's own file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "emit/emit.h"

namespace slanglens::emit {

/// Whether a view names this type, such as `DiffTensorView<float>`, in place of declaring a copy. It may be null.
bool isLibraryTensor(const ir::Type* type);

/// The roots as a Slang file that compiles by itself. It is how the `fwd` and `bwd` views show a derivative.
MappedText emitSlang(ir::Module& module, const SourceManager& sources, Diagnostics& diagnostics);

struct RuleNames {
    /// How the body says each parameter of the root.
    std::vector<std::string> parameters;
    /// Other names that a local must not hide.
    std::vector<std::string> taken;
    /// The generic parameter for which `double` stands in the module, if any.
    std::string genericFloat;
    /// The derivatives of methods that are called through a static function, each with its method.
    std::vector<std::pair<const ir::Function*, const ir::Function*>> wrapped;
};

/// The statements of the only root, indented once. They use the source's own types and globals.
std::string emitRuleBody(ir::Module& module, const RuleNames& names, Diagnostics& diagnostics);

}  // namespace slanglens::emit
