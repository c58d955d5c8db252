// Where each named input of a program lies on Vulkan.
#pragma once

#include "layout/program_layout.h"
#include "server/run/shader.h"

namespace slanglens::server {

/// Inputs and blocks are named by their indices.
class DeviceLayout {
public:
    explicit DeviceLayout(const layout::ProgramLayout& program);

    /// A uniform's value, or the address of a buffer, in a block.
    struct Datum {
        size_t input;
        size_t block;
        uint64_t offset;
    };
    struct Descriptor {
        enum class Source : uint8_t { Block, Input, CounterOfInput };
        Source source;
        size_t index;
    };
    /// A set and a binding.
    using Place = std::pair<uint32_t, uint32_t>;

    ShaderInputs inputs;
    /// The sizes of the constant buffers and of the push constants.
    std::vector<uint64_t> blocks;
    std::optional<size_t> pushBlock;
    /// A struct comes before its fields.
    std::vector<Datum> data;
    std::map<Place, std::vector<Descriptor>> descriptors;
    /// The input of each specialization constant, by its id.
    std::map<uint32_t, size_t> constants;

private:
    struct Site {
        std::string name;
        size_t block = 0;
        uint64_t offset = 0;

        Site field(Name field, uint64_t at) const;
        Site element(uint32_t index, uint64_t stride) const;
    };

    void addScope(const layout::Scope& scope);
    size_t addBlock(const layout::Binding& binding);
    void add(const layout::Parameter& parameter, const Site& site);
    void addResource(const layout::Parameter& parameter, const std::string& name);
    void addPlain(interp::Input input, const Site& site, bool withParts);
};

}  // namespace slanglens::server
