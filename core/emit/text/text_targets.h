// The back ends that print source text. Each runs its passes on the module, and then prints it.
#pragma once

#include "emit/emit.h"

namespace slanglens::emit {

Code emitText(ir::Module& module, const Options& options, Diagnostics& diagnostics);

MappedText emitHlsl(ir::Module& module, const Options& options, Diagnostics& diagnostics);
MappedText emitGlsl(ir::Module& module, const Options& options, Diagnostics& diagnostics);
MappedText emitMetal(ir::Module& module, const Options& options, Diagnostics& diagnostics);
MappedText emitWgsl(ir::Module& module, const Options& options, Diagnostics& diagnostics);
MappedText emitCpp(ir::Module& module, const Options& options, Diagnostics& diagnostics);
MappedText emitCuda(ir::Module& module, const Options& options, Diagnostics& diagnostics);
MappedText emitTorch(ir::Module& module, const Options& options, Diagnostics& diagnostics);

}  // namespace slanglens::emit
