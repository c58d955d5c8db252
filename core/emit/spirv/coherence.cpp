// From the decorations of the GLSL450 memory model to the operands of Vulkan's.
#include "emit/spirv/rewrites.h"

namespace slanglens::emit::spirv {
namespace {

/// Those of a pointer, or those of a texel.
struct AccessMasks {
    uint32_t nonPrivate;
    uint32_t isVolatile;
    uint32_t available;
    uint32_t visible;
};
constexpr AccessMasks pointerMasks{spv::MemoryAccessNonPrivatePointerMask, spv::MemoryAccessVolatileMask,
                                   spv::MemoryAccessMakePointerAvailableMask, spv::MemoryAccessMakePointerVisibleMask};
constexpr AccessMasks texelMasks{spv::ImageOperandsNonPrivateTexelMask, spv::ImageOperandsVolatileTexelMask,
                                 spv::ImageOperandsMakeTexelAvailableMask, spv::ImageOperandsMakeTexelVisibleMask};

/// Each level has what the one before it has.
enum class Sharing : uint8_t { Private, ThroughBarriers, Coherent, Volatile };

class CoherenceWriter {
public:
    explicit CoherenceWriter(Binary& binary) : binary_(binary) {}

    void run() {
        deviceScope_ = constant(spv::ScopeDevice);
        rewrite(Section::EntryPoints, [&](uint32_t&, const Words& operands) {
            hasHull_ = hasHull_ || operands[0] == spv::ExecutionModelTessellationControl;
        });
        rewrite(Section::Decorations,
                [&](uint32_t& opcode, const Words& operands) { readDecoration(opcode, operands); });
        rewrite(Section::Globals, [&](uint32_t opcode, const Words& operands) { readGlobal(opcode, operands); });
        rewrite(Section::Definitions, [&](uint32_t opcode, Words& operands) { change(opcode, operands); });
    }

private:
    template <typename Change>
    void rewrite(Section which, const Change& change) {
        Instructions& section = binary_.section(which);
        section = rewritten(section.words, section.sources, change);
    }

    Id constant(uint32_t value) {
        return binary_.intern(spv::OpConstant, {value}, binary_.intern(spv::OpTypeInt, {32, 0}));
    }

    void raise(Id id, Sharing least) { sharing_[id] = std::max(sharing_[id], least); }

    void readDecoration(uint32_t& opcode, const Words& operands) {
        if (opcode != spv::OpDecorate) return;
        if (operands[1] == spv::DecorationNonWritable) readOnly_.insert(operands[0]);
        if (operands[1] != spv::DecorationCoherent && operands[1] != spv::DecorationVolatile) return;
        raise(operands[0], operands[1] == spv::DecorationCoherent ? Sharing::Coherent : Sharing::Volatile);
        opcode = spv::OpNop;
    }

    void readGlobal(uint32_t opcode, const Words& operands) {
        if (opcode == spv::OpConstant) constants_[operands[1]] = operands[2];
        if (opcode == spv::OpTypeImage) textures_.insert(operands[0]);
        if (opcode == spv::OpTypePointer &&
            (operands[1] == spv::StorageClassWorkgroup || operands[1] == spv::StorageClassStorageBuffer ||
             operands[1] == spv::StorageClassPhysicalStorageBuffer)) {
            sharedPointers_.insert(operands[0]);
        }
        if (opcode == spv::OpVariable) readPointer(operands);
    }

    /// `operands` start with a result's type and its id.
    void readPointer(const Words& operands) {
        if (sharedPointers_.contains(operands[0]) && !readOnly_.contains(operands[1]))
            raise(operands[1], Sharing::ThroughBarriers);
    }

    void change(uint32_t opcode, Words& operands) {
        switch (opcode) {
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain:
        case spv::OpPtrAccessChain: return raise(operands[1], sharing_[operands[2]]);
        case spv::OpLoad:
            readPointer(operands);
            if (textures_.contains(operands[0])) return raise(operands[1], sharing_[operands[2]]);
            return markAccess(operands, 3, sharing_[operands[2]], pointerMasks, false);
        case spv::OpStore: return markAccess(operands, 2, sharing_[operands[0]], pointerMasks, true);
        case spv::OpImageRead:
        case spv::OpImageSparseRead: return markAccess(operands, 4, ofTexels(operands[2]), texelMasks, false);
        case spv::OpImageWrite: return markAccess(operands, 3, ofTexels(operands[0]), texelMasks, true);
        case spv::OpControlBarrier:
        case spv::OpMemoryBarrier: return markBarrier(operands, opcode == spv::OpControlBarrier);
        case spv::OpFunctionParameter:
        case spv::OpFunctionCall:
        case spv::OpConvertUToPtr:
        case spv::OpBitcast:
        case spv::OpCompositeExtract:
        case spv::OpCopyObject:
        case spv::OpSelect:
        case spv::OpPhi: return readPointer(operands);
        default:
            if (opcode == bufferPointer_) readPointer(operands);
        }
    }

    Sharing ofTexels(Id image) { return std::max(sharing_[image], Sharing::ThroughBarriers); }

    void markAccess(Words& operands, size_t maskIndex, Sharing sharing, const AccessMasks& masks, bool writes) const {
        if (sharing == Sharing::Private) return;
        if (operands.size() == maskIndex) operands.push_back(0);
        uint32_t& mask = operands[maskIndex];
        if ((mask & masks.nonPrivate) != 0) return;
        mask |= masks.nonPrivate | (sharing == Sharing::Volatile ? masks.isVolatile : 0);
        if (sharing == Sharing::ThroughBarriers) return;
        mask |= writes ? masks.available : masks.visible;
        operands.push_back(deviceScope_);
    }

    void markBarrier(Words& operands, bool waits) {
        const auto known = constants_.find(operands.back());
        if (known == constants_.end()) return;
        uint32_t semantics = known->second;
        // In a hull shader GLSL450 orders the outputs without being told.
        if (hasHull_ && waits && semantics == 0) {
            semantics = spv::MemorySemanticsOutputMemoryMask | spv::MemorySemanticsAcquireReleaseMask;
            operands[1] = constant(spv::ScopeWorkgroup);
        }
        if ((semantics & spv::MemorySemanticsAcquireReleaseMask) == 0) return;
        operands.back() =
            constant(semantics | spv::MemorySemanticsMakeAvailableMask | spv::MemorySemanticsMakeVisibleMask);
    }

    Binary& binary_;
    uint32_t bufferPointer_ = findEntry("Op", "OpBufferPointerEXT")->value;
    Id deviceScope_ = 0;
    bool hasHull_ = false;
    /// Of pointers, and of the textures that were loaded through them.
    std::map<Id, Sharing> sharing_;
    HashMap<Id, uint32_t> constants_;
    HashSet<Id> sharedPointers_;
    HashSet<Id> textures_;
    HashSet<Id> readOnly_;
};

}  // namespace

void stateCoherence(Binary& binary) { CoherenceWriter(binary).run(); }

}  // namespace slanglens::emit::spirv
