// Calls any function on one thread or in one group, many times over, with numbers for its arguments and its memory.
#pragma once

#include <memory>

#include "base/diagnostic.h"
#include "interp/bindings.h"
#include "interp/observer.h"
#include "ir/module.h"

namespace slanglens::interp {

/// A buffer's or a uniform's contents.
struct BufferData {
    /// One for each scalar of its elements. A byte address buffer's are its words.
    std::vector<double> numbers;
    /// The indices that its last elements stand for, so that a long buffer can be given in part. They add no length.
    std::vector<uint64_t> farIndices = {};
};

struct Call {
    /// For each thread, x first. An argument may be short, and the rest is then zero. Buffers inside one take no place
    /// in it: they are named in `memory`, starting from the parameter's name.
    std::vector<std::vector<Values>> arguments;
    /// By the names of `Input`. A writable buffer that is not given grows as it is used.
    std::map<std::string, BufferData> memory = {};
    /// Using a texture that is missing or writable is an error, since the call would seem to work and would test
    /// nothing.
    std::map<std::string, Texture*> textures = {};
    std::map<std::string, const Sampler*> samplers = {};
    uint64_t stepLimit = 30'000'000;
    /// `groupshared` floats start as NaN and not as zero, which shows where one is read before it is written.
    bool poisonsSharedMemory = false;
    Observer* observer = nullptr;
};

struct BufferResult {
    std::string name;
    /// Each scalar of each element, in order.
    Values values;
    /// Indices that were used and had no element, in rising order. Very many are cut short.
    std::vector<uint64_t> missingIndices = {};
};

struct ThreadResult {
    Values result;
    /// As they are after the call.
    std::vector<Values> arguments;
};

struct CallResult {
    std::vector<ThreadResult> threads;
    std::vector<BufferResult> buffers;
    uint64_t steps = 0;
};

/// It computes `half` and `float` in double precision. In a group of several threads it warns of races, even of two
/// writes of one value, and of barriers and `groupshared` memory as a Program does.
class Callable {
public:
    /// Rewrites the function, and those that it calls, into the instructions that are run. They are translated at the
    /// first call, and must not change after that.
    Callable(ir::Module& module, ir::Function* function, std::array<uint32_t, 3> groupSize = {1, 1, 1});
    Callable(Callable&& other) noexcept;
    ~Callable();

    /// An overrun, an exhausted budget or an unsupported operation is reported, and gives an empty result.
    CallResult call(const Call& given, Diagnostics& diagnostics);

private:
    class Caller;

    ir::Module& module_;
    ir::Function* function_;
    std::array<uint32_t, 3> groupSize_;
    /// Without an observer, and with one.
    std::array<std::unique_ptr<Caller>, 2> callers_;
};

}  // namespace slanglens::interp
