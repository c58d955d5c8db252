// Where one shader parameter is bound, and how a Global carries that to a printer.
#pragma once

#include <optional>

#include "ir/module.h"

namespace slanglens::layout {

/// What a parameter takes some of.
enum class Slot : uint8_t {
    Descriptor,       ///< a binding of a Vulkan set or of a WGSL group
    ConstantBuffer,   ///< HLSL's `b`, Metal's `buffer`
    ShaderResource,   ///< HLSL's `t`, Metal's `texture`
    UnorderedAccess,  ///< HLSL's `u`
    Sampler,          ///< HLSL's `s`, Metal's `sampler`
    Space,            ///< a whole set, group or register space
    PushConstant,
    ShaderRecord,
    SpecializationConstant,
    InputAttachment,
};
inline constexpr size_t slotCount = static_cast<size_t>(Slot::InputAttachment) + 1;

struct Binding {
    Slot slot = Slot::Descriptor;
    uint32_t index = 0;
    /// The set, the group or the register space.
    uint32_t space = 0;
    /// `ir::unsized` for the registers of an unsized array.
    uint32_t count = 1;
};

void addBinding(ir::Module& module, ir::Inst* global, const Binding& binding);
/// Of a Global that `legalize::bindParameters` left: its first binding, or the one of this kind.
std::optional<Binding> bindingOf(const ir::Inst* global, std::optional<Slot> slot = std::nullopt);

}  // namespace slanglens::layout
