#pragma once

#include "interp/texture/sampling.h"

namespace slanglens::interp {

/// The most threads that one texture operation serves.
inline constexpr uint32_t longestRun = 64;

/// `sampleTexture` for a plain 2D texture and a linear filter, many times faster. False for any other case.
bool filterPlane(const Texture& texture, const Sampler& sampler, const SampleOperands& operands, size_t count,
                 const TexelColumns& result);

}  // namespace slanglens::interp
