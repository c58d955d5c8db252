// Random numbers for a shader's inputs. They depend only on the seed and the input's name, so every device gets the
// same.
#pragma once

#include "server/run/arguments.h"

namespace slanglens::server {

/// Floats run from 0 to 1, and integers from 1 to 3, which are fit to be counts, divisors and indices.
interp::Buffer randomBuffer(const ShaderInput& input, uint64_t length, uint32_t seed);
/// Fills the uniforms, buffers and read-only textures that have nothing from the user or from an attribute.
void addRandomInputs(const ShaderInputs& inputs, uint32_t seed, const Binder& binder, interp::Bindings& bindings);

}  // namespace slanglens::server
