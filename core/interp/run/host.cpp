#include "interp/run/host.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "base/diagnostics/common.h"
#include "base/diagnostics/running.h"
#include "base/sizes.h"
#include "interp/run/races.h"

namespace slanglens::interp {

namespace {

template <typename Map>
auto* findIn(Map& map, const std::string& name) {
    const auto found = map.find(name);
    return found != map.end() ? &found->second : nullptr;
}

/// Visits the cell of each scalar of each element, for as long as there are `count`.
template <typename Visit>
void forEachCell(const Code& code, const ir::Type* element, size_t count, Visit visit) {
    Shapes shapes(code.options.doublePrecision);
    const std::vector<Leaf> leaves = shapes.dataOf(element);
    const size_t width = shapes.leafCount(element);
    for (size_t at = 0; at < count && !leaves.empty(); ++at) {
        const Leaf& leaf = leaves[at % leaves.size()];
        visit(at, at / leaves.size() * width + leaf.offset / sizeof(Cell), shapes.computedAs(leaf.kind), leaf.role);
    }
}

}  // namespace

void putValues(const Code& code, const ir::Type* type, std::span<const Scalar> values, std::span<Cell> cells) {
    forEachCell(code, type, values.size(), [&](size_t at, size_t cell, ScalarKind kind, Leaf::Role role) {
        // A zero leaves a pointer or a descriptor with what is bound to its name.
        if (cell < cells.size() && (role == Leaf::Role::Number || values[at].truth()))
            cells[cell] = cellOf(convert(values[at], kind));
    });
}

bool isUsed(const Code& code, const Resource& resource) {
    return resource.isRead || resource.isWritten || code.readsAnyResource || code.writesAnyResource;
}

Host::Host(const Code& code, Bindings& bindings, bool marksMemory)
    : code_(code), bindings_(bindings), marksMemory_(marksMemory) {
    for (const Tensor& tensor : code.tensors) {
        const Input& input = code.resources[tensor.buffer].input;
        const Input& model = code.resources[tensor.like].input;
        const Buffer* like = tensor.like != 0 ? findIn(bindings.buffers, model.name) : nullptr;
        if (like != nullptr && !bindings.buffers.contains(input.name) && strideOf(model) != 0)
            bindings.buffers[input.name] = {
                std::vector<uint8_t>(allocatable(like->bytes.size() / strideOf(model) * strideOf(input))), like->shape};
    }
    for (const Resource& resource : code.resources) bind(memories.emplace_back(Memory{&resource}));
    for (const Uniform& uniform : code.uniforms) bindUniform(uniform);
    for (const Tensor& tensor : code.tensors) bindTensor(tensor);
    bindHeap();
    for (const Memory& memory : memories) {
        if (memory.size >= badOffset)
            trap(diag::limitExceeded, fmt::format("the size of '{}'", memory.resource->input.name), "4 GB");
    }
}

void Host::addMarks(Memory& memory, uint32_t shift) {
    memory.markShift = shift;
    if (!marksMemory_ || !memory.resource->input.isWritable) return;
    // Pages that no thread uses then take no memory.
    memory.marks = static_cast<uint32_t*>(std::calloc((memory.size >> shift) + 1, sizeof(uint32_t)));
    marks_.emplace_back(memory.marks, std::free);
}

void Host::bind(Memory& memory) {
    const Resource& resource = *memory.resource;
    const std::string& name = resource.input.name;
    const auto hold = [&](std::span<uint8_t> bytes) {
        memory.data = bytes.data();
        memory.size = bytes.size();
    };
    switch (resource.kind) {
    case Resource::Kind::Block:
    case Resource::Kind::Table: {
        const auto* image = reinterpret_cast<const uint8_t*>(resource.image.data());
        return hold(storage_.emplace_back(image, image + resource.image.size() * sizeof(Cell)));
    }
    case Resource::Kind::Counter: {
        Buffer* given = findIn(bindings_.buffers, name);
        std::vector<uint8_t>& bytes = given != nullptr ? given->bytes : storage_.emplace_back();
        bytes.resize(std::max<size_t>(bytes.size(), 4));
        return hold(bytes);
    }
    case Resource::Kind::Buffer: return bindBuffer(memory);
    case Resource::Kind::Texture:
    case Resource::Kind::Sampler: {
        if (const auto* sampler = findIn(bindings_.samplers, name)) memory.sampler = sampler->get();
        const auto* texture = findIn(bindings_.textures, name);
        memory.texture = texture != nullptr && *texture != nullptr ? texture->get() : &noTexture_;
        hold(memory.texture->bytes());
        return addMarks(memory, std::countr_zero(memory.texture->format->bytes));
    }
    case Resource::Kind::None:
    case Resource::Kind::Shared:
    case Resource::Kind::Stack: return;
    }
}

void Host::bindBuffer(Memory& memory) {
    const Resource& resource = *memory.resource;
    const Input& input = resource.input;
    const bool isGiven = bindings_.buffers.contains(input.name);
    if (!isGiven && !input.isWritable) return;
    std::vector<uint8_t>* bytes = &bindings_.buffers[input.name].bytes;
    if (resource.placement.unit == Placement::Unit::Cells) {
        const Values values = unpack(input, *bytes);
        const uint64_t stride = std::max<uint64_t>(strideOf(input), 1);
        bytes = &storage_.emplace_back((bytes->size() + stride - 1) / stride * resource.stride);
        putValues(code_, input.element, values, {reinterpret_cast<Cell*>(bytes->data()), bytes->size() / sizeof(Cell)});
        if (input.isWritable) widened_.emplace_back(&input, bytes);
    }
    memory.data = bytes->data();
    memory.size = bytes->size();
    if (!resource.isWritten && !code_.writesAnyResource && isGiven) return;
    addMarks(memory, markShiftOf(resource));
    if (isGiven || input.kind == Input::Kind::Tensor) return;
    memory.growth = &growths_.emplace_back(Growth{bytes});
    hasGrowth |= isUsed(code_, resource);
}

void Host::bindUniform(const Uniform& uniform) {
    const Input& input = code_.inputs[uniform.input];
    const auto put = [&](const Values& values) {
        putValues(code_, input.element, values,
                  cellsOf(uniform.block).subspan(uniform.firstCell, Shapes(false).leafCount(input.element)));
    };
    if (const Buffer* given = findIn(bindings_.buffers, input.name))
        put(unpack(input, std::span(given->bytes).first(std::min<size_t>(given->bytes.size(), strideOf(input)))));
    if (const Values* given = findIn(bindings_.uniforms, input.name)) put(*given);
}

void Host::bindTensor(const Tensor& tensor) {
    const Memory& memory = memories[tensor.buffer];
    const Resource& resource = *memory.resource;
    if (memory.size == 0) return;
    const uint64_t count = memory.size / resource.stride;
    std::vector<uint32_t> shape = bindings_.buffers.at(resource.input.name).shape;
    if (shape.empty()) shape = {static_cast<uint32_t>(count)};
    const auto refuse = [&](const std::string& why) {
        Diagnostics one;
        throw Trap{one.report(resource.input.range, diag::badBinding, resource.input.name, why)};
    };
    if (shape.size() > tensor.mostDimensions || (!tensor.dimensionsCell && shape.size() != tensor.mostDimensions)) {
        refuse(fmt::format("it has {} dimensions, and the tensor takes {}{}", shape.size(),
                           tensor.dimensionsCell ? "at most " : "", tensor.mostDimensions));
    }
    const double wanted = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>());
    if (wanted != static_cast<double>(count))
        refuse(fmt::format("its shape has {} elements, and its bytes hold {}", wanted, count));
    const std::span<Cell> cells = cellsOf(tensor.block);
    uint64_t stride = tensor.unit;
    for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
        cells[tensor.extentsCell + axis] = shape[axis];
        cells[tensor.stridesCell + axis] = stride;
    }
    if (tensor.dimensionsCell) cells[*tensor.dimensionsCell] = shape.size();
}

void Host::bindHeap() {
    const auto entryFor = [&](const std::string& name, Resource::Kind kind) -> Memory* {
        uint32_t index = 0;
        std::from_chars(name.data() + std::min(name.find('[') + 1, name.size()), name.data() + name.size(), index);
        if (name != heapName(index) || !heap.try_emplace(index, static_cast<uint32_t>(memories.size())).second)
            return nullptr;
        return &memories.emplace_back(Memory{&heapResources_.emplace_back(Resource{kind, {.name = name}})});
    };
    for (auto& [name, buffer] : bindings_.buffers) {
        if (Memory* memory = entryFor(name, Resource::Kind::Buffer))
            *memory = {memory->resource, buffer.bytes.data(), buffer.bytes.size()};
    }
    // A texture and a sampler are in different heaps, so one entry may be both.
    for (const auto& [name, texture] : bindings_.textures) {
        if (Memory* memory = entryFor(name, Resource::Kind::Texture)) bind(*memory);
    }
    for (const auto& [name, sampler] : bindings_.samplers) {
        if (Memory* memory = entryFor(name, Resource::Kind::Sampler)) bind(*memory);
    }
}

void Host::finish() {
    for (const auto& [input, bytes] : widened_) {
        const auto* cells = reinterpret_cast<const Cell*>(bytes->data());
        Values values;
        Shapes shapes(true);
        const size_t count = bytes->size() / std::max<uint64_t>(shapes.strideOf(input->element, {}), 1) *
                             shapes.dataOf(input->element).size();
        forEachCell(code_, input->element, count, [&](size_t, size_t cell, ScalarKind kind, Leaf::Role) {
            values.push_back(scalarOf(kind, cells[cell]));
        });
        std::vector<uint8_t>& own = bindings_.buffers[input->name].bytes;
        const size_t size = own.size();
        own = pack(*input, values);
        if (size != 0) own.resize(size);
    }
}

}  // namespace slanglens::interp
