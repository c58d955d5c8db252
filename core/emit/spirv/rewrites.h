// Changes to instructions that are written already, because they depend on what the whole module turns out to use.
#pragma once

#include <span>

#include "emit/spirv/binary.h"

namespace slanglens::emit::spirv {

/// Calls `change(opcode, operands)` for each instruction. One whose opcode becomes `OpNop` is dropped.
template <typename Change>
Instructions rewritten(std::span<const uint32_t> words, std::span<const SourceRange> sources, const Change& change) {
    Instructions result;
    Words operands;
    for (const SourceRange source : sources) {
        const size_t length = words[0] >> spv::WordCountShift;
        uint32_t opcode = words[0] & spv::OpCodeMask;
        operands.assign(words.begin() + 1, words.begin() + static_cast<ptrdiff_t>(length));
        change(opcode, operands);
        if (opcode != spv::OpNop) result.add(opcode, operands, source);
        words = words.subspan(length);
    }
    return result;
}

/// Vulkan's memory model has no `Coherent` or `Volatile` variables: each access and barrier says what it shares.
void stateCoherence(Binary& binary);

/// The module with KHR and EXT extensions in place of the vendor's that they took over. Hit objects stay NVIDIA's
/// when the device asks for that, or when the module uses an instruction that only NVIDIA has.
Code withPortableExtensions(const Code& code, const Device& device);

}  // namespace slanglens::emit::spirv
