// Runs IR. A workgroup runs in lockstep under a mask, so barriers and wave operations work.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "interp/observer.h"
#include "ir/module.h"

namespace slanglens::interp {

struct Options {
    /// Compute `half` and `float` in double precision.
    bool doublePrecision = false;
    /// Instructions, counted once for each thread that runs them.
    uint64_t stepLimit = 200'000'000;
    /// The same for one workgroup, so that an endless loop is refused early.
    uint64_t groupStepLimit = 30'000'000;
    /// `groupshared` floats start as NaN and not as zero, which shows where one is read before it is written.
    bool poisonsSharedMemory = false;
    /// For `call`: the function has been through `prepare`, which takes as long as a short run.
    bool isPrepared = false;
    /// For `call`.
    Observer* observer = nullptr;
};

/// A buffer's contents: raw bytes in Vulkan's layout, or one number for each scalar of its elements.
struct BufferData {
    std::vector<uint8_t> bytes;
    std::vector<double> numbers;
    /// The indices that its last elements stand for, so that a long buffer can be given in part. They add no length.
    std::vector<uint64_t> farIndices = {};
};

struct Dispatch {
    std::array<uint32_t, 3> groups{1, 1, 1};
    /// By the parameter's name, with dots and brackets for one inside another: `scene.lights`, `inputs[1]`.
    /// A plain uniform is given in the same way. A writable buffer that is not given grows as it is written.
    std::map<std::string, BufferData> buffers;
};

struct BufferResult {
    std::string name;
    bool isWritable = false;
    std::vector<uint8_t> bytes;
    /// Each scalar of each element, in order.
    std::vector<Scalar> values;
    /// Indices that were used and had no element, in rising order. Very many are cut short.
    std::vector<uint64_t> missingIndices = {};
};

struct DispatchResult {
    std::vector<BufferResult> buffers;
    std::string printed;
};

/// Runs a compute entry point. An overrun, an exhausted budget or an unsupported operation is reported and ends it.
DispatchResult dispatch(ir::Module& module, ir::Function* entry, const Dispatch& input, const Options& options,
                        Diagnostics& diagnostics);

/// Each scalar of a value, in the order of its fields and elements; a matrix goes by rows.
using Values = std::vector<Scalar>;

struct CallResult {
    Values result;
    /// As they are after the call.
    std::vector<Values> arguments;
    /// Without their bytes.
    std::vector<BufferResult> buffers;
    uint64_t steps = 0;
};

/// Rewrites the function, and those that it calls, into the instructions that are run.
void prepare(ir::Module& module, ir::Function* root);

/// Runs any function on one thread. An argument may be short, and the rest is then zero. Buffers inside an argument
/// take no place in it: they are named in `input`, starting from the parameter's name.
CallResult call(ir::Module& module, ir::Function* function, const std::vector<Values>& arguments, const Dispatch& input,
                const Options& options, Diagnostics& diagnostics);

}  // namespace slanglens::interp
