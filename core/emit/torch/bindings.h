// The Python module of a Torch extension. Kernels are called as the `slangtorch` package calls them.
#pragma once

#include "emit/cpp/cpp.h"

namespace slanglens::emit {

struct PythonFunction {
    const ir::Function* function = nullptr;
    /// The kernel of which this is a derivative, or itself. Null for a host function.
    const ir::Function* kernel = nullptr;
};

/// Declares what the text of an `__intrinsic_asm` needs.
void declareTorchHelpers(CppDialect& dialect, std::string_view code);
/// Declares the conversions that the functions need, and gives the module's definition. A kernel comes before its
/// derivatives.
MappedText pythonModule(CppDialect& dialect, const std::vector<PythonFunction>& functions);

}  // namespace slanglens::emit
