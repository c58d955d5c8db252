// The input of a finding as Slang, from which an example or the debugger can start.
#pragma once

#include <string>
#include <vector>

#include "base/source.h"

namespace slanglens::gradcheck {

struct CallText {
    /// Such as `Lobe(0.5).eval(float3(0.0, 0.0, 1.0))`, with numbers that read back exactly. Empty when there is none.
    std::string expression;
    /// `NAME=VALUE` for each that is read, as `--set` takes them.
    std::vector<std::string> uniforms;
};

struct Reproduction {
    /// These two are the diagnostic's.
    SourceRange range;
    std::string message;
    /// The function that is called.
    SourceRange function;
    CallText call;
    /// With our own rules nothing goes wrong there.
    bool needsSlangcRules = false;
};

}  // namespace slanglens::gradcheck
