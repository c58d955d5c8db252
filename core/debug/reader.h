// Finds the values behind probes, takes them apart by their source types, and reads them.
#pragma once

#include "debug/timeline.h"

namespace slanglens::debug {

class Reader {
public:
    Reader(const interp::Code& code, ir::Module& module, Timeline& timeline)
        : shapes(code.options.doublePrecision), code_(code), module_(module), timeline_(timeline) {}

    interp::Shapes shapes;

    /// Of the probe's value, at a moment when that lasts.
    Location locate(const interp::Probe& probe, Clock clock, Thread thread);
    /// A location that no longer needs the run.
    Location copyOf(const Location& location, const ir::Type* type);
    /// Given its name, types and locations, it works out the rest. An interface value becomes what it holds.
    Value complete(Value value);

    std::vector<Value> parts(const Value& value, uint64_t first, uint64_t count);
    std::optional<Value> derivativeOf(const Value& value);
    Scalar read(const Location& location, const ir::Type* scalar);
    interp::Values scalars(const Value& value);
    /// That give it these scalars.
    std::vector<Edit> editsFor(const Value& value, std::span<const Scalar> scalars);
    /// What a handle in a value stands for.
    const interp::Memory& memoryOf(const Value& value);
    std::string stringOf(const Value& value);

private:
    Scalar read(const Location& location, const interp::Leaf& leaf);
    Location partOf(Location location, const ir::Type* type, uint64_t index);
    Location inMemory(const Location& from, uint32_t handle, uint64_t offset);
    std::optional<Location> targetOf(const Value& pointer);
    /// Not yet complete. `index` counts in the IR's type.
    Value partOf(const Value& whole, uint64_t index, std::string name, const ir::SourceType* source);
    Value memberOf(const Value& whole, uint64_t index);
    Value elementOf(const Value& whole, uint64_t index);
    std::optional<Value> contentsOf(const Value& value);

    const interp::Code& code_;
    ir::Module& module_;
    Timeline& timeline_;
};

}  // namespace slanglens::debug
