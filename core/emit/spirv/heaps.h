// SPV_EXT_descriptor_heap: a handle indexes one of the device's two heaps, and no descriptor set.
#pragma once

#include <map>

#include "emit/spirv/globals.h"

namespace slanglens::emit::spirv {

class Body;

/// Before `bindParameters`. The two words of a combined texture's handle index different heaps.
void splitCombinedHandles(ir::Module& module, Diagnostics& diagnostics);

class Heaps {
public:
    /// The address of a resource in the array `heap`, which `legalize::isDescriptorHeap` picks.
    Value element(Body& body, const ir::Inst* heap, Id index);
    /// The heap holds the address of an acceleration structure.
    Id accelerationAddress(Body& body, Id handle);
    /// Whether `element` gave the pointer.
    bool holds(Id pointer) const { return pointers_.contains(pointer); }

private:
    Id entry(Body& body, Id type, bool isSampler, Id index, uint32_t stride);

    /// The resources, then the samplers.
    std::array<Id, 2> variables_{};
    /// By the type of an entry.
    std::map<Id, Id> arrays_;
    HashSet<Id> pointers_;
};

}  // namespace slanglens::emit::spirv
