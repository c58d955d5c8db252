#pragma once

#include "emit/emit.h"

namespace slanglens::emit {

/// The roots as a Slang file that compiles by itself. It is how the `fwd` and `bwd` views show a derivative.
MappedText emitSlang(ir::Module& module, Diagnostics& diagnostics);

}  // namespace slanglens::emit
