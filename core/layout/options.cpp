// The layout rules that options select.
#include "layout/options.h"

#include "base/target_info.h"

namespace slanglens::layout {

Rules rulesFor(const ir::Type* buffer, Target target, const Options& options) {
    const bool isVulkan = infoOf(target).uses(TargetInfo::Api::Vulkan);
    const bool namesLayout = !buffer->arguments.empty() && buffer->arguments[0] != 0;
    if (!isVulkan || namesLayout || isByteAddressBuffer(buffer)) return rulesFor(buffer, target);
    switch (options.buffers) {
    case BufferLayout::Scalar: return Rules::Scalar;
    case BufferLayout::C: return Rules::C;
    case BufferLayout::Direct3D: return isParameterGroup(buffer) ? Rules::HlslConstantBuffer : Rules::Scalar;
    default: return rulesFor(buffer, target);
    }
}

}  // namespace slanglens::layout
