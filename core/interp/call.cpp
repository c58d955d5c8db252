#include "interp/call.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "base/cancellation.h"
#include "base/sizes.h"
#include "interp/run/grid.h"
#include "interp/run/races.h"
#include "interp/translate/translate.h"

namespace slanglens::interp {

/// Keeps its machine from call to call, and what it knows of each type's leaves.
class Callable::Caller final : public Supervisor {
public:
    explicit Caller(std::unique_ptr<Code> code)
        : code_(std::move(code)), grid_(*code_, {1, 1, 1}), plan_(grid_.plan()), stores_(code_->resources.size()) {
        std::vector<Memory> memories;
        for (const Resource& resource : code_->resources) {
            Store& store = stores_[memories.size()];
            memories.push_back({&resource});
            if (resource.kind == Resource::Kind::Buffer || resource.kind == Resource::Kind::Shared ||
                resource.kind == Resource::Kind::Block)
                store.leaves = shapes_.dataOf(resource.input.element, resource.placement);
            store.bytes.resize(resource.kind == Resource::Kind::Counter ? 4 : resource.image.size() * sizeof(Cell));
            if (resource.kind == Resource::Kind::Table)
                std::ranges::copy(resource.image, reinterpret_cast<Cell*>(store.bytes.data()));
            memories.back() = {&resource, store.bytes.data(), store.bytes.size()};
        }
        machine_ = std::make_unique<Machine>(*code_, plan_.geometry, std::move(memories), *this);
    }

    void poll() override { checkCancelled(); }
    void waitForTurn(uint64_t /*batch*/) override {}
    std::string describe(uint64_t thread) const override { return plan_.describe(thread); }

    CallResult call(const Call& given, Diagnostics& diagnostics) {
        Machine& machine = *machine_;
        machine.stepLimit = given.stepLimit;
        machine.observer = given.observer;
        machine.reset(0);
        machine.forgetFindings();
        machine.printed.clear();
        plan_.start(machine);
        bind(given);
        bindArguments(given);
        const auto reportFindings = [&] {
            for (const Machine::Finding& finding : machine.findings) diagnostics.add(finding.diagnostic);
        };
        try {
            machine.run();
        } catch (const Trap&) {
            reportFindings();
            throw;
        }
        reportFindings();
        return results();
    }

private:
    struct Store {
        std::vector<Leaf> leaves;
        std::vector<uint8_t> bytes;
        Sparse sparse;
        Growth growth{};
        std::vector<uint32_t> marks;
    };

    void put(uint8_t* element, const Leaf& leaf, Scalar value) const {
        const Cell cell = cellOf(convert(value, shapes_.computedAs(leaf.kind)));
        std::memcpy(element + leaf.offset, &cell, leaf.size);
    }

    static Scalar real(double number) { return Scalar::ofReal(ScalarKind::Double, number); }

    void bindBuffer(Memory& memory, Store& store, const BufferData* data) const {
        const Resource& resource = *memory.resource;
        const size_t scalars = std::max<size_t>(store.leaves.size(), 1);
        const size_t count =
            data != nullptr && !store.leaves.empty() ? (data->numbers.size() + scalars - 1) / scalars : 0;
        store.bytes.assign(allocatable(count * resource.stride), 0);
        for (size_t at = 0; count > 0 && at < data->numbers.size(); ++at)
            put(&store.bytes[at / scalars * resource.stride], store.leaves[at % scalars], real(data->numbers[at]));
        store.sparse = {count > 0 ? count - data->farIndices.size() : 0};
        for (size_t at = store.sparse.length; at < count; ++at)
            store.sparse.farElements[data->farIndices[at - store.sparse.length]] = at;
        // Far words must not be found by their own offsets.
        const size_t seen = layout::isByteAddressBuffer(resource.input.type) ? store.sparse.length : count;
        memory = {&resource, store.bytes.data(), seen * resource.stride};
        store.growth = {&store.bytes};
        if (code_->options.checks && resource.input.isWritable) {
            memory.markShift = markShiftOf(resource);
            store.marks.assign((store.bytes.size() >> memory.markShift) + 1, 0);
            memory.marks = store.marks.data();
        }
        if (data == nullptr && resource.input.isWritable)
            memory.growth = &store.growth;
        else
            memory.sparse = &store.sparse;
    }

    static void bindTexture(Memory& memory, const Call& given) {
        const Input& input = memory.resource->input;
        const auto texture = given.textures.find(input.name);
        const auto sampler = given.samplers.find(input.name);
        memory.texture = texture != given.textures.end() ? texture->second : nullptr;
        memory.sampler = sampler != given.samplers.end() ? sampler->second : nullptr;
        const std::span<uint8_t> bytes = memory.texture != nullptr ? memory.texture->bytes() : std::span<uint8_t>();
        memory.data = bytes.data();
        memory.size = bytes.size();
    }

    void bind(const Call& given) {
        const auto dataFor = [&](const Input& input) {
            const auto found = given.memory.find(input.name);
            return found != given.memory.end() ? &found->second : nullptr;
        };
        for (size_t handle = 0; handle < stores_.size(); ++handle) {
            Memory& memory = machine_->memories[handle];
            Store& store = stores_[handle];
            const Resource& resource = *memory.resource;
            if (resource.kind == Resource::Kind::Buffer) bindBuffer(memory, store, dataFor(resource.input));
            if (resource.kind == Resource::Kind::Texture || resource.kind == Resource::Kind::Sampler)
                bindTexture(memory, given);
            if (resource.kind == Resource::Kind::Counter) std::ranges::fill(store.bytes, 0);
            if (resource.kind == Resource::Kind::Block)
                std::ranges::copy(resource.image, reinterpret_cast<Cell*>(memory.data));
            if (resource.kind != Resource::Kind::Shared || !given.poisonsSharedMemory) continue;
            for (const Leaf& leaf : store.leaves) {
                if (isFloat(leaf.kind)) put(memory.data, leaf, real(std::numeric_limits<double>::quiet_NaN()));
            }
        }
        for (const Uniform& uniform : code_->uniforms) {
            const Input& input = code_->inputs[uniform.input];
            const BufferData* data = dataFor(input);
            const std::vector<Leaf> leaves = data != nullptr ? shapes_.dataOf(input.element) : std::vector<Leaf>();
            for (size_t at = 0; at < leaves.size() && at < data->numbers.size(); ++at)
                put(&stores_[uniform.block].bytes[uniform.firstCell * sizeof(Cell)], leaves[at],
                    real(data->numbers[at]));
        }
    }

    void bindArguments(const Call& given) const {
        machine_->forEachLive([&](uint32_t lane) {
            const std::vector<Values>& arguments = given.arguments.at(lane);
            for (size_t index = 0; index < code_->arguments.size(); ++index) {
                const Result& place = code_->arguments[index];
                for (size_t at = 0; at < place.rows.size(); ++at) {
                    const bool isGiven = index < arguments.size() && at < arguments[index].size();
                    if (place.rows[at] != noRow)
                        machine_->write(place.rows[at], lane,
                                        convert(isGiven ? arguments[index][at] : Scalar(), place.kinds[at]));
                }
            }
        });
    }

    CallResult results() const {
        CallResult results{.steps = machine_->steps};
        machine_->forEachLive([&](uint32_t lane) {
            ThreadResult& thread = results.threads.emplace_back();
            for (const Result& result : code_->results) {
                Values& values = &result == code_->results.data() ? thread.result : thread.arguments.emplace_back();
                for (size_t at = 0; at < result.rows.size(); ++at)
                    values.push_back(machine_->read(result.rows[at], result.kinds[at], lane));
            }
        });
        for (size_t handle = 0; handle < stores_.size(); ++handle) {
            const Resource& resource = code_->resources[handle];
            const Store& store = stores_[handle];
            if (resource.kind != Resource::Kind::Buffer) continue;
            BufferResult& buffer = results.buffers.emplace_back(BufferResult{
                resource.input.name, {}, {store.sparse.missingIndices.begin(), store.sparse.missingIndices.end()}});
            for (size_t start = 0; start < store.bytes.size(); start += resource.stride) {
                for (const Leaf& leaf : store.leaves) {
                    Cell cell = 0;
                    std::memcpy(&cell, &store.bytes[start + leaf.offset], leaf.size);
                    buffer.values.push_back(scalarOf(shapes_.computedAs(leaf.kind), cell));
                }
            }
        }
        return results;
    }

    std::unique_ptr<Code> code_;
    Grid grid_;
    Plan plan_;
    Shapes shapes_{true};
    /// For each resource.
    std::vector<Store> stores_;
    std::unique_ptr<Machine> machine_;
};

Callable::Callable(ir::Module& module, ir::Function* function, std::array<uint32_t, 3> groupSize)
    : module_(module), function_(function), groupSize_(groupSize) {
    expandForEngine(module, function);
}
Callable::Callable(Callable&& other) noexcept = default;
Callable::~Callable() = default;

CallResult Callable::call(const Call& given, Diagnostics& diagnostics) {
    const bool isObserved = given.observer != nullptr;
    std::unique_ptr<Caller>& caller = callers_[isObserved];
    try {
        if (caller == nullptr) {
            const bool isGroup = groupSize_ != std::array<uint32_t, 3>{1, 1, 1};
            caller = std::make_unique<Caller>(
                translate(module_, function_, {true, isGroup, groupSize_}, isObserved ? Use::ObservedCall : Use::Call));
        }
        return caller->call(given, diagnostics);
    } catch (Trap& stop) {
        report(stop, function_->range, diagnostics);
        return {};
    }
}

}  // namespace slanglens::interp
