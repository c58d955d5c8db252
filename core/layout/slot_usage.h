// Hands out consecutive slots to the parts of one parameter.
#pragma once

#include <array>

#include "base/hash.h"
#include "layout/program_layout.h"

namespace slanglens::layout {

/// The next free slot of each kind.
class Cursor {
public:
    Cursor();
    Binding& operator[](Slot slot) { return next_[static_cast<size_t>(slot)]; }
    const Binding& operator[](Slot slot) const { return next_[static_cast<size_t>(slot)]; }
    Binding take(Slot slot, uint32_t count = 1);
    /// What has been taken since `start`.
    std::vector<Binding> since(const Cursor& start) const;

private:
    std::array<Binding, slotCount> next_;
};

class SlotAssigner {
public:
    SlotAssigner(ir::Module& module, const Options& options) : module_(module), options_(options) {}

    /// Fills in the parameter's bindings, plain type and parts. Its `type`, `rules` and `matrices` are set already.
    /// `copies` is the number of elements of the arrays around it.
    void assign(Parameter& parameter, Cursor& cursor, uint32_t copies = 1);
    /// The slot that a buffer of uniforms takes.
    Slot bufferSlot() const { return usesDescriptors() ? Slot::Descriptor : Slot::ConstantBuffer; }
    bool usesDescriptors() const;
    /// Whether resources are plain data, which the host writes into memory.
    bool holdsResourcesInMemory() const;
    Rules rulesOfBuffer(const ir::Type* group, Slot slot) const;

private:
    const ir::Type* plainPart(const ir::Type* type);
    void skipSlotsOfHandles(const ir::Type* type, Cursor& cursor, uint32_t copies);
    void assignFields(Parameter& parameter, Cursor& cursor, uint32_t copies);
    void assignContents(Parameter& group, const ir::Type* contents, Slot slot, Cursor& cursor, uint32_t copies);
    void assignBlock(Parameter& block, Cursor& cursor, uint32_t copies);
    void assignResource(Parameter& resource, Cursor& cursor, uint32_t copies);
    std::vector<Slot> slotsOf(const ir::Type* resource) const;
    Slot shifted(const Parameter& parameter, Slot slot, const ir::Type* resource) const;
    std::optional<Slot> specialBufferSlot(const Parameter& parameter) const;

    ir::Module& module_;
    const Options& options_;
    HashMap<const ir::Type*, const ir::Type*> plainStructs_;
};

bool isMarkedAsShaderRecord(const Parameter& parameter);
/// The letter in `register(t0)` for that kind of slot, or 0.
char registerClassOf(Slot slot);

}  // namespace slanglens::layout
