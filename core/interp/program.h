// Runs IR on the processor: many threads at a time in vector instructions, and groups on all cores.
#pragma once

#include <array>
#include <optional>

#include "base/diagnostic.h"
#include "interp/bindings.h"
#include "ir/module.h"

namespace slanglens::interp {

struct Options {
    /// Compute `half` and `float` in double precision.
    bool doublePrecision = false;
    /// Warn of accesses out of bounds, reads of what nothing wrote, races, and barriers that not all threads reach.
    bool checks = true;
    /// The threads of a group, for a `[CudaKernel]` or another function that has no `[numthreads]`.
    std::array<uint32_t, 3> groupSize{1, 1, 1};
};

struct Budget {
    /// Instructions, counted once for each thread that runs them.
    uint64_t steps = 100'000'000'000;
    /// Those of one workgroup, counted once however many threads run them, so that an endless loop is refused early.
    uint64_t groupSteps = 100'000'000;
    /// The most cores to use; 0 for all. The results of a program with no race do not depend on it.
    uint32_t cores = 0;
};

struct Outcome {
    /// False after an error, which is in the diagnostics. The bindings may then be partly written.
    bool finished = false;
    /// By `printf`, in the order of the groups.
    std::string printed;
    uint64_t steps = 0;
};

/// One scalar of a fragment's inputs, at the pixel whose centre is (x, y): `base + perX * x + perY * y`.
struct Plane {
    double base = 0;
    double perX = 0;
    double perY = 0;
};

struct Canvas {
    /// Of the whole image. `SV_Position` is a pixel's centre, and the first `float2` input, or a function's
    /// parameter, runs from 0 at the top left to 1.
    uint32_t width = 0;
    uint32_t height = 0;
    /// The rows to draw. Quads stay where they are in the whole image.
    uint32_t firstRow = 0;
    uint32_t rowCount = UINT32_MAX;
    uint32_t firstColumn = 0;
    uint32_t columnCount = UINT32_MAX;
    /// A plane for each scalar of an input, by its name (`input.normal`). Other inputs are zero.
    std::map<std::string, std::vector<Plane>> inputs = {};
};

/// An output of a fragment or a vertex function: its result, an `out` parameter, or a field of one.
struct Output {
    /// The parameter and the fields that lead to it. Empty for a result that is no struct.
    std::string name;
    /// As written, or empty.
    std::string semantic;
    const ir::Type* type = nullptr;
    /// Its scalars for each pixel of the rectangle by rows, or for each vertex. Zeros for a discarded pixel.
    std::vector<double> values;
};

struct Drawing : Outcome {
    std::vector<Output> outputs;
    /// For each pixel of the rectangle: 1 if it was discarded.
    std::vector<uint8_t> discarded;
};

struct Code;

/// A function that has been translated once, to be run many times, also from several threads at once.
///
/// A run reports its findings and errors to `diagnostics`. It throws `Cancelled` within about a millisecond of the
/// calling thread's `CancellationScope` asking for it.
class Program {
public:
    /// `root` is an entry point, a `[CudaKernel]` or any other function, in a module that has been differentiated and
    /// optimized. The module is changed, and must outlive the program. Nothing, after an error.
    static std::optional<Program> prepare(ir::Module& module, ir::Function* root, const Options& options,
                                          Diagnostics& diagnostics);

    /// The module's shader parameters, then the root's.
    std::span<const Input> inputs() const;
    std::array<uint32_t, 3> groupSize() const;

    /// Runs a compute entry point or a kernel.
    Outcome dispatch(std::array<uint32_t, 3> groups, Bindings& bindings, const Budget& budget,
                     Diagnostics& diagnostics) const;
    /// Runs a fragment entry point, or a function whose first `float2` parameter is a coordinate, once for each pixel.
    /// Such a function's other parameters are uniforms.
    Drawing draw(const Canvas& canvas, Bindings& bindings, const Budget& budget, Diagnostics& diagnostics) const;
    /// Runs a vertex entry point for the vertices from 0 to `count - 1` of one instance.
    Drawing shadeVertices(uint32_t count, uint32_t instance, Bindings& bindings, const Budget& budget,
                          Diagnostics& diagnostics) const;

private:
    std::shared_ptr<const Code> code_;
};

}  // namespace slanglens::interp
