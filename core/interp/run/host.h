// The memory of one run: the host's buffers and textures in place, and its uniforms as cells.
#pragma once

#include <deque>

#include "interp/run/machine.h"

namespace slanglens::interp {

/// Each value in turn goes to the next leaf of the type that is no handle.
void putValues(const Code& code, const ir::Type* type, std::span<const Scalar> values, std::span<Cell> cells);
/// Whether some step may use the resource.
bool isUsed(const Code& code, const Resource& resource);

class Host {
public:
    /// Throws a Trap for a binding that does not fit.
    Host(const Code& code, Bindings& bindings, bool marksMemory);
    /// Gives back the buffers that were held as cells.
    void finish();

    std::vector<Memory> memories;
    HashMap<uint32_t, uint32_t> heap;
    /// A buffer may move, so only one core can run.
    bool hasGrowth = false;

private:
    void bind(Memory& memory);
    void bindBuffer(Memory& memory);
    void bindUniform(const Uniform& uniform);
    void bindTensor(const Tensor& tensor);
    void bindHeap();
    void addMarks(Memory& memory, uint32_t shift);
    std::span<Cell> cellsOf(uint32_t block) const {
        return {reinterpret_cast<Cell*>(memories[block].data),
                static_cast<size_t>(memories[block].size / sizeof(Cell))};
    }

    const Code& code_;
    Bindings& bindings_;
    bool marksMemory_;
    std::deque<std::vector<uint8_t>> storage_;
    std::deque<Growth> growths_;
    std::deque<Resource> heapResources_;
    std::vector<std::unique_ptr<uint32_t, void (*)(void*)>> marks_;
    std::vector<std::pair<const Input*, const std::vector<uint8_t>*>> widened_;
    Texture noTexture_;
};

}  // namespace slanglens::interp
