// From optimized IR to a target's code.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/mapped_text.h"
#include "ir/module.h"

namespace slanglens::emit {

struct Options {
    /// `#line` directives, or SPIR-V debug lines.
    bool lineDirectives = false;
    /// Stop after the target's passes, leaving in the module what the printer would receive.
    bool passesOnly = false;
    const SourceManager* sources = nullptr;
};

struct Code {
    /// Source text. SPIR-V has none until `disassemble` is called.
    MappedText text;
    std::vector<uint32_t> words;
    /// The source behind each SPIR-V instruction, in order.
    std::vector<SourceRange> instructionSources;
};

/// Runs the passes of `module.target` on the module, and prints it. What the target cannot do is reported.
Code emit(ir::Module& module, const Options& options, Diagnostics& diagnostics);

}  // namespace slanglens::emit
