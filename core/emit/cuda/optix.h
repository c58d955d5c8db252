// The ray-tracing stages in CUDA, for OptiX 9.
#pragma once

#include "emit/cpp/cpp.h"

namespace slanglens::emit {

/// What OptiX tells a program's kind by; empty for other stages.
std::string_view optixPrefix(Stage stage);

/// Leaves these entry points with no parameters, except a callable's. As with slangc, uniform parameters are the
/// shader record, and a payload is in registers or, when it has more than 32 words, behind a pointer in the first two.
void lowerOptixStages(ir::Module& module, Diagnostics& diagnostics);

/// The names that the helpers take.
std::string_view optixNames();
/// Declares what the text of an `__intrinsic_asm` needs.
void declareOptixHelpers(CppDialect& dialect, std::string_view code);
std::string optixHitObjectType(CppDialect& dialect);

}  // namespace slanglens::emit
