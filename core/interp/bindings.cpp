#include "interp/bindings.h"

#include <algorithm>
#include <cstring>

#include "base/sizes.h"
#include "interp/shapes.h"

namespace slanglens::interp {

namespace {

std::vector<Leaf> leavesOf(const Input& input) {
    std::vector<Leaf> leaves = Shapes(false).dataOf(input.element, inBytes(input.rules, input.matrices));
    // An unsized array at the end of a struct takes no room.
    std::erase_if(leaves, [stride = strideOf(input)](const Leaf& leaf) { return leaf.offset >= stride; });
    return leaves;
}

}  // namespace

uint64_t strideOf(const Input& input) { return layout::strideOf(input.element, input.rules, input.matrices); }

std::vector<uint8_t> pack(const Input& input, std::span<const Scalar> values) {
    const std::vector<Leaf> leaves = leavesOf(input);
    if (leaves.empty()) return {};
    const uint64_t stride = strideOf(input);
    std::vector<uint8_t> bytes(allocatable((values.size() + leaves.size() - 1) / leaves.size() * stride));
    for (size_t at = 0; at < values.size(); ++at) {
        const Leaf& leaf = leaves[at % leaves.size()];
        const uint64_t bits = convert(values[at], leaf.kind).bits();
        std::memcpy(&bytes[at / leaves.size() * stride + leaf.offset], &bits, leaf.size);
    }
    return bytes;
}

Values unpack(const Input& input, std::span<const uint8_t> bytes) {
    const std::vector<Leaf> leaves = leavesOf(input);
    const uint64_t stride = strideOf(input);
    Values values;
    for (uint64_t start = 0; start < bytes.size() && !leaves.empty(); start += stride) {
        for (const Leaf& leaf : leaves) {
            const uint64_t offset = start + leaf.offset;
            uint64_t bits = 0;
            if (offset < bytes.size())
                std::memcpy(&bits, &bytes[offset], std::min<uint64_t>(leaf.size, bytes.size() - offset));
            values.push_back(Scalar::ofBits(leaf.kind, bits));
        }
    }
    return values;
}

}  // namespace slanglens::interp
