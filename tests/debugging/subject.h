// A compute entry point with its inputs, compiled for the debugger and as `run` compiles it.
#pragma once

#include <random>

#include "debug/recording.h"
#include "pipeline/compile.h"
#include "tests/support/memory_host.h"

namespace slanglens::debugging {

/// Thrown for what an oracle finds.
struct Disagreement : std::runtime_error {
    using runtime_error::runtime_error;
};

/// By what they count.
using Tally = std::map<std::string, uint64_t>;

/// Its files are those in memory, and then those on the disk.
class DiskHost : public test::MemoryHost {
public:
    workspace::FileOptions options;

    std::string canonical(const std::string& path) override;
    bool exists(const std::string& path) override;
    std::optional<std::string> read(const std::string& path) override;
    workspace::FileOptions optionsFor(const std::string& /*path*/) override { return options; }
};

class Subject {
public:
    DiskHost host;
    workspace::Workspace workspace{host};
    pipeline::Selection selection;
    std::array<uint32_t, 3> groups{1, 1, 1};
    interp::Bindings bindings;
    std::mt19937_64 random;

    struct Outcome {
        interp::Bindings bindings;
        std::string printed;
        Diagnostics diagnostics;
        bool finished = false;
    };

    /// Optimized. Nothing when it does not compile.
    std::optional<Outcome> run(std::array<uint32_t, 3> groupCount);
    /// Started at the first thread.
    std::unique_ptr<debug::Recording> record(std::array<uint32_t, 3> groupCount);
    void restart(debug::Recording& recording, std::array<uint32_t, 3> groupCount) const;
    void setText(const std::string& path, std::string text);
    /// As `FILE:LINE`.
    std::string placeOf(SourceRange range);
};

/// Whether a number of the recording stands for one of the optimized code. It must be equal, unless the program has
/// derivatives, whose terms the two add in other orders.
bool agrees(Scalar debugged, double optimized, bool hasDerivatives);
bool hasDerivatives(const debug::Recording& recording);
/// Whether a backward sweep is running a primal one again.
bool isRunAgain(std::span<const debug::Frame> stack);

/// Reads every variable at every stop, and compares what the run leaves with what the optimized code does. False when
/// that does not run.
bool checkStepping(Subject& subject, Tally& tally);
/// At sampled statements, compares the locals with those that the checked tree has in scope, and their values with what
/// a `printf` there prints in the optimized code.
void checkPrints(Subject& subject, size_t samples, Tally& tally);
/// At sampled stops of backward sweeps, compares a gradient with differences from setting its variable. The first
/// `double` of the buffer `result` must get the value that is differentiated.
void checkGradients(Subject& subject, size_t samples, Tally& tally);
/// Prints the times and the memory of long runs.
void measureSpeed();
/// Prints the time to the first stop of the file's first entry point.
void measureStart(const std::string& path);

}  // namespace slanglens::debugging
