// Where a debug session can start, with nothing asked of the user.
#pragma once

#include <array>

#include "base/diagnostic.h"
#include "server/features/document.h"

namespace slanglens::server {

/// An example, or a compute or a fragment entry point.
struct DebugStart {
    /// Where its lens goes.
    FileRange place;
    /// The function's name, and all of it with its examples.
    FileRange name;
    FileRange extent;
    std::string expression;
    bool hasGradient = false;
    std::string entry;
};
std::vector<DebugStart> debugStartsOf(const Document& document);

/// The thread or the pixel that a finding of a run names, and the exception filter that stops on it.
struct Suspect {
    std::string_view filter;
    bool isPixel = false;
    std::vector<uint32_t> coordinates;
};
std::optional<Suspect> suspectOf(const Diagnostic& finding);

}  // namespace slanglens::server
