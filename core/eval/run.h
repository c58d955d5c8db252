// Runs a compiled expression once, on one thread, in the program's own precision.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "eval/value.h"
#include "interp/program.h"

namespace slanglens::eval {

/// What `where` gives to a uniform, a buffer, a tensor or a texture.
struct Given {
    std::string name;
    SourceRange range;
    interp::Values values;
    std::vector<uint32_t> shape;
    /// As written, in place of the values.
    std::string file;
};

/// The input of that name, or the one whose name ends in it. For a struct that holds tensors, it is the first of them.
const interp::Input* inputNamed(std::span<const interp::Input> inputs, std::string_view name);

/// Binds what needs more than the engine: a file, or a texture of one colour. Returns why it could not, or nothing.
using FileBinder = std::function<std::string(const Given&, const interp::Input&, interp::Bindings&)>;
/// Returns false when it reported an error.
bool bindGiven(std::span<const Given> given, std::span<const interp::Input> inputs, const FileBinder& bindFile,
               interp::Bindings& bindings, Diagnostics& diagnostics);

/// The steps that an example may take, unless a flag says otherwise.
inline constexpr uint64_t exampleSteps = 10'000'000;

struct Outcome {
    Value result;
    /// Those of each field of a result that is a struct, also the ones that its `Value` leaves out.
    std::vector<interp::Values> scalars;
    /// The parameters that are not `in`, by name.
    std::vector<Value> parameters;
    /// The names of the buffers and tensors that its code may write.
    std::vector<std::string> written;
};

class Runner {
public:
    /// For a root of a module that has been differentiated and optimized, and that outlives it. Nothing, after an
    /// error.
    static std::optional<Runner> prepare(ir::Module& module, ir::Function* root, Diagnostics& diagnostics,
                                         const interp::Options& options = {});

    std::span<const interp::Input> inputs() const;
    /// Whether its code reads or writes the input.
    bool uses(const interp::Input& input) const;
    /// Nothing, after an error. What `printf` prints is appended in any case.
    std::optional<Outcome> run(interp::Bindings& bindings, uint64_t steps, std::string& printed,
                               Diagnostics& diagnostics) const;

private:
    std::shared_ptr<const interp::Code> code_;
    bool holdsTextures_ = false;
    std::set<std::string> unusedGlobals_;
};

}  // namespace slanglens::eval
