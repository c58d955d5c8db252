// From optimized IR to a target's code.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/mapped_text.h"
#include "ir/module.h"
#include "layout/options.h"

namespace slanglens::emit {

struct Options {
    /// `#line` directives, or SPIR-V debug lines.
    bool lineDirectives = false;
    /// Stop after the target's passes, leaving in the module what the printer would receive.
    bool passesOnly = false;
    const SourceManager* sources = nullptr;
    layout::Options layout;
    /// `-fvk-use-entrypoint-name`. Without it, a SPIR-V module's only entry point is called `main`.
    bool keepEntryPointNames = false;
    /// `-fvk-invert-y`: negates the y of each position that a stage writes.
    bool invertY = false;
    /// Runs the SPIR-V validator, and reports what it finds.
    bool validate = false;
    /// Fills `Code::text` with the SPIR-V module's disassembly.
    bool disassemble = false;
};

struct Code {
    /// Source text. SPIR-V has none without `Options::disassemble`.
    MappedText text;
    std::vector<uint32_t> words;
    /// The source behind each SPIR-V instruction, in order.
    std::vector<SourceRange> instructionSources;
};

/// Runs the passes of `module.target` on the module, and prints it. What the target cannot do is reported.
Code emit(ir::Module& module, const Options& options, Diagnostics& diagnostics);

}  // namespace slanglens::emit
