// A run that can be looked at anywhere, forwards and backwards. docs/internals/debugging.md tells how it works.
#pragma once

#include <variant>

#include "autodiff/cost.h"
#include "debug/value.h"
#include "interp/program.h"

namespace slanglens::debug {

/// One group of a compute entry point. As it is made, it calls any other function once.
struct GridStart {
    std::array<uint32_t, 3> groups{1, 1, 1};
    /// As `SV_DispatchThreadID` counts.
    std::array<uint32_t, 3> thread{0, 0, 0};
    /// Whether the groups before it run first, unrecorded. By default they do if a group can read what another writes.
    std::optional<bool> runsEarlierGroups = {};
};

/// The quad, or with wave operations the wave, of a pixel of what `Program::draw` takes.
struct PixelStart {
    interp::Canvas canvas;
    std::array<uint32_t, 2> pixel{0, 0};
};

using Start = std::variant<GridStart, PixelStart>;

/// A run that passes one ends with an error.
struct Limits {
    uint32_t stops = 8'000'000;
    /// As `Budget::groupSteps` counts them.
    uint64_t steps = 2'000'000'000;
};

using ir::Sweep;

/// Forwards, a stop is before its statement runs. In a backward sweep it is before the statement is reversed, so values
/// and gradients are those of the point just after it.
struct Stop {
    enum class Kind : uint8_t {
        Statement,
        LoopTest,
        LoopStep,
        Exit,   ///< a closing brace
        Entry,  ///< the end of a function's backward sweep, at its name
        Event,  ///< inside a statement, just after one of `Recording::events`
    };

    Kind kind = Kind::Statement;
    SourceRange range;
    /// The length of its stack.
    uint32_t depth = 0;
    /// Of the innermost frame.
    Sweep sweep = Sweep::Plain;
    const ir::SourceFunction* function = nullptr;
    /// Some frame is a backward sweep or a backward rule.
    bool isBackward = false;
    /// It is the first of this call, in this sweep.
    bool entersFunction = false;
};

struct Frame {
    const ir::SourceFunction* function = nullptr;
    Sweep sweep = Sweep::Plain;
    /// The statement that it is in, and in a caller the call.
    SourceRange statement;
    SourceRange call;
};

struct Event {
    enum class Kind : uint8_t {
        NonFinite,  ///< once for each operation and thread. The others come once for each operation
        OutOfBounds,
        Race,
        Overrun,  ///< of `[MaxIters]`
        Warning,  ///< any other that `run` gives
        Failure,  ///< it ends the run
    };

    Kind kind = Kind::Warning;
    /// A stop of its own.
    Position position = 0;
    Thread thread = 0;
    /// Of the operation.
    SourceRange range;
    std::string message;
    /// Null for NonFinite.
    const DiagnosticKind* diagnostic = nullptr;
};

struct Write {
    /// The stop of the statement that wrote.
    Position statement = 0;
    /// The first stop that shows the new value. It is `size()` when there is none yet.
    Position after = 0;
    Thread thread = 0;
};

struct ThreadInfo {
    /// Such as `thread (1, 0, 0)` or `pixel (3, 4)`.
    std::string name;
    /// It only runs for the sake of its quad.
    bool isHelper = false;
};

/// One thread's run, as inline values show it.
struct Summary {
    struct Call {
        const ir::SourceFunction* function = nullptr;
        /// A place in `calls`, and the call in it. Nothing for the root.
        std::optional<size_t> caller;
        SourceRange site;
        Sweep sweep = Sweep::Plain;
        /// The statements, and the sides of `?:`, `&&` and `||`, that this call never ran.
        std::vector<SourceRange> skipped;
        /// A place in `trips`: the caller's innermost one.
        std::optional<size_t> trip = {};
    };
    struct Assignment {
        size_t call = 0;
        /// The declaration, the assignment, the call with an `out` argument, or the `return`. For a parameter, its
        /// name, and for `this` the function's.
        SourceRange range;
        /// The name or the place that gets the value. Not valid for a `return`.
        SourceRange target;
        /// Of the loops around it in its function, outermost first, from 0.
        std::vector<uint32_t> trips;
        /// A copy, which is quick to read. Its derivative is the final gradient of this very value, or its tangent.
        Value value;
        /// A place in `trips`: the innermost one.
        std::optional<size_t> trip = {};
    };
    struct Trip {
        size_t call = 0;
        SourceRange loop;
        /// That of the loop around it, in the same call.
        std::optional<size_t> outer;
        /// From 0.
        uint32_t number = 0;
        /// False for the test that ends a loop.
        bool entersBody = false;
    };
    /// The thread comes to code that a call can skip.
    struct Visit {
        size_t call = 0;
        std::optional<size_t> trip;
        SourceRange range;
    };

    /// All are in the order of the run.
    std::vector<Call> calls;
    std::vector<Assignment> assignments;
    std::vector<Trip> trips;
    std::vector<Visit> visits;
    /// False when the run made more of one of those than was asked for, or its values are too large to copy.
    bool isWhole = true;
};

/// It records on demand, and goes back by running again from a snapshot. What runs the program throws `Cancelled` as
/// `checkCancelled` does, and leaves the recording in good order.
class Recording {
public:
    /// Differentiates and translates `module->roots.front()`. The module is as lowering with `Goal::keepsSource` left
    /// it. Null after an error.
    static std::unique_ptr<Recording> prepare(std::unique_ptr<ir::Module> module, const interp::Options& options,
                                              Diagnostics& diagnostics, autodiff::Rules rules = autodiff::Rules::Own);
    ~Recording();

    const ir::Module& module() const;
    std::span<const interp::Input> inputs() const;
    std::array<uint32_t, 3> groupSize() const;
    /// The range of each statement that has code, for breakpoints.
    std::vector<SourceRange> stopRanges() const;

    /// Call it before all that follows, and again to start anew. False after an error.
    bool start(const Start& start, interp::Bindings bindings, const Limits& limits, Diagnostics& diagnostics);
    std::span<const ThreadInfo> threads() const;
    /// The one that the Start named.
    Thread firstThread() const;

    /// Records until there are `count` stops or the run ends, and tells whether there are that many.
    bool extend(Position count);
    Position size() const;
    bool hasEnded() const;
    /// The error that ended the run, if one did.
    const std::optional<Diagnostic>& failure() const;
    /// Those recorded so far, in order.
    std::span<const Event> events() const;
    /// What `printf` has given on the way to a stop. From `size()` on, it is all so far.
    std::string_view printedBefore(Position position) const;

    /// These take a few nanoseconds. A group runs in lockstep, and a stop is one for the threads that are active there.
    Stop stop(Position position) const;
    bool isActive(Position position, Thread thread) const;
    /// The innermost first.
    std::vector<Frame> stack(Position position) const;

    /// Those of a frame of `stack` in order of declaration, without the hidden ones. The thread must be active there.
    std::vector<Value> locals(Position position, Thread thread, size_t frame);
    /// Shader parameters, and the statics, `groupshared` variables and constants that the code uses.
    std::vector<Value> globals(Position position, Thread thread);
    std::vector<Value> parts(const Value& value, uint64_t first = 0, uint64_t count = UINT64_MAX);
    /// Its gradient so far, or its tangent.
    std::optional<Value> derivativeOf(const Value& value);
    /// In the order of fields and elements. A buffer or a texture in it has none.
    interp::Values scalars(const Value& value);
    /// On one line, with `...` for the parts that start after about `width` characters.
    std::string text(const Value& value, size_t width = 120);

    /// The last write to any scalar of it before its own moment.
    std::optional<Write> origin(const Value& value);
    /// The last write before a stop, and the first between two stops, while the variable lives. Neither records more.
    std::optional<Write> lastWrite(const Value& value, Position before);
    std::optional<Write> nextWrite(const Value& value, Position from, Position until);

    /// False for a constant, and for what has no scalars.
    static bool canSet(const Value& value);
    /// Takes one for each of `scalars(value)`, and converts them. It forgets the run from the value's moment on, and
    /// all Values. That is the value's stop, except that the variables of a backward sweep change in the primal sweep.
    /// So `extend` to the stop again, which gives false if the run no longer gets that far.
    void set(const Value& value, std::span<const Scalar> scalars);

    /// A copy of the buffers as they are at a stop, with the uniforms that were given. Textures are shared with the
    /// run.
    interp::Bindings bindingsAt(Position position);
    /// Once it has ended with no failure: the scalars of the root's result, and then those of its `out` parameters.
    /// Nothing for a pixel that was discarded.
    std::optional<interp::Values> outputs(Thread thread);
    /// Records to the end, runs the later groups, and gives the bindings as `run` would leave them.
    interp::Bindings finish(Diagnostics& diagnostics);
    /// Records to the end. It keeps the first `most` assignments and calls, with their gradients.
    Summary summarize(Thread thread, size_t most = 100'000);

private:
    struct State;
    explicit Recording(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace slanglens::debug
