// The choices that change layout and bindings: slangc's `-fvk-*` flags.
#pragma once

#include <optional>
#include <vector>

#include "layout/type_layout.h"

namespace slanglens::layout {

/// `-fvk-b-shift` and its kin: on Vulkan, `register(bN, spaceM)` means binding `N + amount` of set `M`.
struct RegisterShift {
    /// `b`, `t`, `u` or `s`.
    char registerClass = 'b';
    uint32_t amount = 0;
    /// Every space when empty.
    std::optional<uint32_t> space;
};

/// `-fvk-use-scalar-layout`, `-fvk-use-dx-layout` and `-fvk-use-c-layout`.
enum class BufferLayout : uint8_t { Default, Scalar, Direct3D, C };

struct DescriptorSlot {
    uint32_t binding = 0;
    uint32_t set = 0;
};

struct Options {
    std::vector<RegisterShift> shifts;
    /// `-fvk-bind-globals`: where the constant buffer of loose uniforms goes.
    std::optional<DescriptorSlot> globals;
    BufferLayout buffers = BufferLayout::Default;
    /// On HLSL a parameter block takes a register space, as it does from shader model 5.1 on.
    bool registerSpaces = true;
    /// `-bindless-space-index`: the descriptor heap takes the first free set from this one on.
    uint32_t bindlessSpace = 0;
    /// `-preserve-params`: a parameter is declared even when nothing uses it.
    bool keepsUnused = false;
};

/// As `rulesFor` without options, except for a Vulkan buffer that names no layout of its own.
Rules rulesFor(const ir::Type* buffer, Target target, const Options& options);

}  // namespace slanglens::layout
