// A variable, or a part of one, in one thread at one moment of a recording. It only says where to look: it is cheap to
// copy, and `Recording` reads it on demand.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "interp/shapes.h"
#include "ir/source_map.h"

namespace slanglens::debug {

/// Counts the stops of a run from 0.
using Position = uint32_t;
/// A place in `Recording::threads`. Each run of 4 is a quad, and each run of `waveSize` a wave.
using Thread = uint32_t;
/// Counts the engine's steps.
using Clock = uint64_t;

inline constexpr uint32_t waveSize = 8;

struct Location {
    enum class Kind : uint8_t { Rows, Memory, Copy };

    Kind kind = Kind::Copy;
    Clock clock = 0;
    Thread thread = 0;
    /// The memory's.
    uint32_t handle = 0;
    /// A row, or a byte of the memory or the copy.
    uint64_t offset = 0;
    interp::Placement placement = {};
    std::shared_ptr<const std::vector<interp::Cell>> copy = {};
    /// Rows are the variable's only while the run is between these steps.
    uint32_t firstStep = 0;
    uint32_t lastStep = UINT32_MAX;
    /// A backward sweep's variable lies in the past. A buffer that it leads to, which may gather gradients, is read at
    /// this moment.
    std::optional<Clock> present = {};
};

struct Value {
    enum class Kind : uint8_t {
        Scalar,  ///< also an enum
        Vector,
        Matrix,  ///< its parts are rows
        Array,
        Struct,    ///< also a tuple, a lambda, and what a constant buffer or a parameter block holds
        Optional,  ///< it has one part, or none
        Pointer,   ///< its one part is its target, unless that is nowhere
        Buffer,
        Other,  ///< a texture, a sampler, a string, an interface value that holds nothing
    };

    /// Such as `color`, `x` or `[3]`.
    std::string name;
    /// As a user would write it. An interface value is what it holds, so this is the concrete type.
    std::string typeName;
    Kind kind = Kind::Other;
    uint64_t partCount = 0;
    const ir::Type* type = nullptr;
    /// Null where the source has no type for it, as for a gradient.
    const ir::SourceType* source = nullptr;
    /// The variable that it is, or is a part of. Null for an assignment's value.
    const ir::SourceVariable* variable = nullptr;

    Location location;
    /// Zero unless it is a bit field.
    uint32_t bitCount = 0;
    uint32_t firstBit = 0;
    /// Of the word that holds a bit field.
    const ir::Type* wordType = nullptr;
    /// Where its gradient or its tangent is, if it has one here.
    std::optional<Location> derivative = {};
    const ir::Type* derivativeType = nullptr;
    bool isTangent = false;
    /// It is itself a gradient or a tangent, or a part of one.
    bool isDerivative = false;
};

}  // namespace slanglens::debug
