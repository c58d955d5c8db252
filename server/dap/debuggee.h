// The program of a launch: compiled, bound to its inputs, and ready to be recorded.
#pragma once

#include "debug/recording.h"
#include "eval/expression.h"
#include "server/dap/launch.h"
#include "server/features/document.h"
#include "server/run/subjects.h"

namespace slanglens::server::dap {

using debug::Position;
using debug::Thread;

/// One frame of one thread, at a stop where that thread is active.
struct Spot {
    Position position = 0;
    Thread thread = 0;
    size_t frame = 0;
};

class Debuggee {
public:
    /// Throws `Refusal` or `DataError`.
    explicit Debuggee(Launch wanted);

    SourceManager& sources() { return analysis.sources(); }
    /// With its file, line and code.
    std::string describe(const Diagnostic& diagnostic);
    /// What the root gave, once the run has ended: a line for each result.
    std::string results();
    /// False for the function that wraps the launch's expression.
    static bool isShown(const ir::SourceFunction* function);
    /// The macro that wrote a call, or null.
    const syntax::MacroDefinition* macroBehind(SourceRange call);
    /// The last stop of the thread up to this one.
    std::optional<Position> lastStopOf(Thread thread, Position position) const;

    const Launch launch;
    Project project;
    Analysis analysis;
    pipeline::Selection selection;
    /// Null after an error, which is in the diagnostics.
    std::unique_ptr<debug::Recording> recording;
    Diagnostics diagnostics;
    /// What the user should know about this run.
    std::vector<std::string> remarks;
    /// Only the launch's own thread stops it, since the others draw other pixels.
    bool followsOneThread = false;
    /// Earlier groups may have to run before its first stop, which can take any time.
    bool followsOtherGroups = false;

private:
    void startExpression();
    void startThread();
    void startPicture();
    void prepare(std::unique_ptr<ir::Module> module, Diagnostics& found);
    void bind(const ShaderInputs& inputs);
    void start(const debug::Start& start);
    debug::GridStart gridStart(Groups groups, Groups thread);
    uint32_t offsetIn(const Document& document) const;
    RunOptions recordingOptions();

    Binder binder_;
    interp::Bindings bindings_;
    /// What a scene would have run the recorded shader with.
    std::optional<Groups> dispatched_;
    decltype(interp::Bindings::uniforms) uniforms_;
    /// The ranges of its code last as long as it does.
    std::unique_ptr<eval::Expression> expression_;
};

}  // namespace slanglens::server::dap
