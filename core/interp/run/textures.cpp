// Hands a texture instruction's rows to `texture/sampling.h`, for each run of active lanes that use the same handles.
#include <algorithm>

#include "base/diagnostics/execution.h"
#include "base/diagnostics/running.h"
#include "interp/run/kernels.h"
#include "interp/run/races.h"
#include "interp/run/wide/filtering.h"

namespace slanglens::interp {

using ir::Op;

namespace {

class TextureRun {
public:
    TextureRun(const Step* step, Machine& machine, uint32_t first, uint32_t count)
        : step_(step),
          machine_(machine),
          detail_(machine.detailOf(step)),
          first_(first),
          count_(count),
          handle_(handleAt(0)),
          memory_(machine.memory(handle_)) {}

    void run() {
        if (memory_.texture == nullptr) trap(diag::cannotInterpret, "an access to a texture that was not given");
        const Texture& texture = *memory_.texture;
        switch (detail_.inst->op) {
        case Op::TextureSample: return sample(texture);
        case Op::TextureGather:
            return gatherTexture(texture, sampler(), sampleOperands(), step_->x, count_, results<uint32_t, 4>());
        case Op::TextureQueryLod: return queryLevel(texture, sampler(), sampleOperands(), count_, results<float, 2>());
        case Op::TextureLevels: return give(texture.isEmpty() ? 0 : texture.levels);
        case Op::TextureSamples: return give(texture.isEmpty() ? 0 : texture.samples);
        case Op::TextureSize: return measure(texture);
        default: return access(*memory_.texture);
        }
    }

private:
    template <typename T, size_t size>
    Columns<T, size> columnsOf(std::span<const Row> rows) const {
        Columns<T, size> columns{};
        for (size_t at = 0; at < std::min(size, rows.size()); ++at) columns[at] = machine_.row<T>(rows[at]) + first_;
        return columns;
    }
    template <typename T, size_t size>
    Columns<const T, size> operand(TextureSlot slot) const {
        return columnsOf<const T, size>(detail_.operands[slot]);
    }
    template <typename T, size_t size>
    Columns<T, size> results() const {
        return columnsOf<T, size>(detail_.results);
    }
    uint32_t handleAt(size_t index) const {
        return machine_.lanes<uint32_t>(detail_.operands[slotHandles][index])[first_];
    }
    void give(uint32_t value) const { std::fill_n(results<uint32_t, 1>()[0], count_, value); }

    const Sampler& sampler() const {
        static const Sampler plain;
        const Sampler* given = machine_.memory(handleAt(1)).sampler;
        return given != nullptr ? *given : plain;
    }

    SampleOperands sampleOperands() const {
        SampleOperands operands{operand<float, 4>(slotCoordinate),   operand<float, 1>(slotLevel)[0],
                                operand<float, 3>(slotGradientX),    operand<float, 3>(slotGradientY),
                                operand<float, 1>(slotBias)[0],      operand<float, 1>(slotMinLevel)[0],
                                operand<float, 1>(slotReference)[0], operand<int32_t, 3>(slotOffset)};
        const std::span<const Row> offsets = detail_.operands[slotOffsets];
        for (size_t at = 0; at < offsets.size() / 2; ++at)
            operands.offsets.at(at) = columnsOf<const int32_t, 2>(offsets.subspan(2 * at));
        return operands;
    }

    void sample(const Texture& texture) const {
        const SampleOperands operands = sampleOperands();
        if (!filterPlane(texture, sampler(), operands, count_, results<uint32_t, 4>()))
            sampleTexture(texture, sampler(), operands, count_, results<uint32_t, 4>());
    }

    void measure(const Texture& texture) const {
        const uint32_t* levels = operand<uint32_t, 1>(slotLevel)[0];
        const TexelColumns sizes = results<uint32_t, 4>();
        for (uint32_t at = 0; at < count_; ++at) {
            const std::array<uint32_t, 4> size = textureSize(texture, levels != nullptr ? levels[at] : 0);
            for (size_t axis = 0; axis < detail_.results.size(); ++axis) sizes[axis][at] = size[axis];
        }
    }

    void reportOutside(uint32_t at, Access access) const {
        std::string place;
        std::string extent;
        const int32_t* levels = operand<int32_t, 1>(slotLevel)[0];
        const std::array<uint32_t, 4> size = textureSize(*memory_.texture, levels != nullptr ? levels[at] : 0);
        for (size_t axis = 0; axis < detail_.operands[slotCoordinate].size(); ++axis) {
            place += fmt::format("{}{}", axis > 0 ? ", " : "", operand<int32_t, 3>(slotCoordinate)[axis][at]);
            extent += fmt::format("{}{}", axis > 0 ? " by " : "", size[axis]);
        }
        machine_.warn(step_, diag::outOfBounds, machine_.describe(first_ + at), verbOf(access),
                      fmt::format("texel ({})", place), fmt::format("'{}'", memory_.resource->input.name), extent);
    }

    void access(Texture& texture) {
        const Op op = detail_.inst->op;
        const Access access = op == Op::TextureLoad    ? Access::Read
                              : op == Op::TextureStore ? Access::Write
                                                       : Access::Atomic;
        std::array<uint64_t, longestRun> places;
        locateTexels(texture,
                     {operand<int32_t, 3>(slotCoordinate), operand<int32_t, 3>(slotOffset),
                      operand<int32_t, 1>(slotLevel)[0], operand<int32_t, 1>(slotSample)[0]},
                     count_, places.data());
        std::array<std::array<uint8_t, 16>, longestRun> before;
        const uint32_t size = texture.format->bytes;
        for (uint32_t at = 0; at < count_; ++at) {
            if (places[at] == noTexel && !texture.isEmpty() && machine_.wantsWarning(step_, first_ + at))
                reportOutside(at, access);
            if (access != Access::Read && Machine::has(machine_.helpers, first_ + at)) places[at] = noTexel;
            if (access == Access::Write && memory_.marks != nullptr && places[at] != noTexel)
                std::memcpy(before[at].data(), memory_.data + places[at], size);
        }
        if (access == Access::Atomic) return giveOffsets(texture, places);
        if (access == Access::Read)
            loadTexels(texture, places.data(), count_, results<uint32_t, 4>());
        else
            storeTexels(texture, places.data(), count_, operand<uint32_t, 4>(slotTexel));
        for (uint32_t at = 0; at < count_ && memory_.marks != nullptr; ++at) {
            if (places[at] == noTexel || Machine::has(machine_.helpers, first_ + at)) continue;
            const bool isSame =
                access == Access::Write && std::memcmp(before[at].data(), memory_.data + places[at], size) == 0;
            note(step_, machine_, first_ + at, {handle_, static_cast<uint32_t>(places[at]), size, access, isSame});
        }
    }

    void giveOffsets(const Texture& texture, const std::array<uint64_t, longestRun>& places) const {
        if (!texture.isEmpty() && (texture.format->channels != 1 || texture.format->bytes < 4))
            trap(diag::cannotInterpret, fmt::format("an atomic on a texture of the format {}", texture.format->name));
        for (uint32_t at = 0; at < count_; ++at) {
            results<uint32_t, 1>()[0][at] = static_cast<uint32_t>(std::min<uint64_t>(places[at], badOffset));
            machine_.overruns[first_ + at] = {};
        }
    }

    const Step* step_;
    Machine& machine_;
    const Detail& detail_;
    uint32_t first_;
    uint32_t count_;
    uint32_t handle_;
    const Memory& memory_;
};

}  // namespace

const Step* kernels::texture(const Step* step, Machine& machine) {
    const Rows& handles = machine.detailOf(step).operands[slotHandles];
    const Lanes<uint32_t> textures = machine.lanes<uint32_t>(handles[0]);
    const Lanes<uint32_t> samplers = machine.lanes<uint32_t>(handles[1]);
    uint32_t first = machine.firstActive();
    uint32_t count = 0;
    machine.forEachActive([&](uint32_t lane) {
        if (lane != first + count || count == longestRun || textures[lane] != textures[first] ||
            samplers[lane] != samplers[first])
            TextureRun(step, machine, std::exchange(first, lane), std::exchange(count, 0)).run();
        ++count;
    });
    TextureRun(step, machine, first, count).run();
    return step + 1;
}

}  // namespace slanglens::interp
