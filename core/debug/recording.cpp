#include "debug/recording.h"

#include "autodiff/differentiate.h"
#include "base/diagnostics/execution.h"
#include "debug/run.h"
#include "debug/text.h"
#include "interp/run/grid.h"
#include "interp/run/pixels.h"
#include "interp/translate/translate.h"

namespace slanglens::debug {

using namespace interp;

static_assert(waveSize == interp::waveSize);

namespace {

/// Which threads run, and how.
struct Launch {
    Plan plan;
    uint64_t batch = 0;
    bool runsEarlier = false;
    /// Of the thread that was asked for.
    std::string name;
};

bool groupsCanMeet(const Code& code) {
    return code.hasAtomics || code.writesAnyResource || std::ranges::any_of(code.resources, [&](const Resource& each) {
               return !each.isLocal() && each.isWritten && (each.isRead || code.readsAnyResource);
           });
}

}  // namespace

struct Recording::State {
    std::unique_ptr<ir::Module> module;
    std::unique_ptr<Code> code;

    /// The plan refers to one of these.
    std::optional<Grid> grid;
    Canvas canvas;
    std::vector<ThreadInfo> threads;
    Thread firstThread = 0;
    uint32_t mostStops = 0;
    std::optional<Timeline> timeline;
    std::optional<Log> log;
    std::optional<Reader> reader;
    /// What `finish` gave.
    std::optional<std::pair<Bindings, Diagnostics>> finished;

    Run run() { return {*code, *code->probes, *module->sourceMap, timeline.value(), log.value(), reader.value()}; }

    void startLog() {
        finished.reset();
        log.emplace(*code, *module->sourceMap, timeline.value(), threads, mostStops);
    }

    Launch launch(const GridStart& start) {
        if (code->root->stage && code->root->stage != Stage::Compute)
            trap(diag::cannotInterpret,
                 fmt::format("a {} shader by threads, in the debugger", stageName(*code->root->stage)));
        Launch launch{grid.emplace(*code, start.groups).plan(), 0,
                      start.runsEarlierGroups.value_or(groupsCanMeet(*code)),
                      fmt::format("thread ({}, {}, {})", start.thread[0], start.thread[1], start.thread[2])};
        for (size_t axis = 3; axis-- > 0;) {
            const uint32_t group = start.thread[axis] / code->groupSize[axis];
            if (group >= start.groups[axis])
                trap(diag::cannotInterpret, launch.name + ", which is outside the dispatch");
            launch.batch = launch.batch * start.groups[axis] + group;
        }
        return launch;
    }

    Launch launch(const PixelStart& start) {
        const auto [x, y] = start.pixel;
        const std::string name = fmt::format("pixel ({}, {})", x, y);
        if (x >= start.canvas.width || y >= start.canvas.height)
            trap(diag::cannotInterpret, name + ", which is outside the picture");
        canvas = start.canvas;
        canvas.columnCount = code->hasWaves ? waveSize / 2 : 2;
        canvas.rowCount = 2;
        canvas.firstColumn = x - x % canvas.columnCount;
        canvas.firstRow = y - y % canvas.rowCount;
        return {planOfPixels(*code, canvas), 0, false, name};
    }
};

Recording::Recording(std::unique_ptr<State> state) : state_(std::move(state)) {}
Recording::~Recording() = default;

std::unique_ptr<Recording> Recording::prepare(std::unique_ptr<ir::Module> module, const Options& options,
                                              Diagnostics& diagnostics, autodiff::Rules rules) {
    if (module->sourceMap == nullptr) throw InternalError("a module to debug was lowered without its source");
    module->roots.resize(1);
    if (!autodiff::differentiate(*module, diagnostics, nullptr, autodiff::Jacobians::Never, rules)) return nullptr;
    ir::Function* root = module->roots.front();
    expandForEngine(*module, root);
    auto state = std::make_unique<State>();
    try {
        state->code = translate(*module, root, options, Use::Debugging);
    } catch (Trap& stop) {
        report(stop, root->range, diagnostics);
        return nullptr;
    }
    state->module = std::move(module);
    return std::unique_ptr<Recording>(new Recording(std::move(state)));
}

const ir::Module& Recording::module() const { return *state_->module; }
std::span<const Input> Recording::inputs() const { return state_->code->inputs; }
std::array<uint32_t, 3> Recording::groupSize() const { return state_->code->groupSize; }

std::vector<SourceRange> Recording::stopRanges() const {
    const ir::SourceMap& source = *state_->module->sourceMap;
    std::vector<SourceRange> ranges;
    HashSet<uint32_t> seen;
    for (const Probe& probe : state_->code->probes->probes) {
        if (isStop(probe, source) && seen.insert(probe.entry).second)
            ranges.push_back(source.points[probe.entry].range);
    }
    return ranges;
}

bool Recording::start(const Start& start, Bindings bindings, const Limits& limits, Diagnostics& diagnostics) {
    State& state = *state_;
    state.reader.reset();
    state.log.reset();
    state.timeline.reset();
    state.threads.clear();
    try {
        const Launch launch = std::visit([&](const auto& given) { return state.launch(given); }, start);
        const Machine& machine =
            state.timeline
                .emplace(*state.code, launch.plan, launch.batch, launch.runsEarlier, std::move(bindings), limits.steps)
                .machine();
        machine.forEachLive([&](uint32_t lane) {
            state.threads.push_back({machine.describe(lane), Machine::has(machine.helpers, lane)});
            if (state.threads.back().name == launch.name) state.firstThread = lane;
        });
    } catch (Trap& stop) {
        report(stop, state.code->root->range, diagnostics);
        return false;
    }
    state.mostStops = limits.stops;
    state.reader.emplace(*state.code, *state.module, *state.timeline);
    state.startLog();
    return true;
}

std::span<const ThreadInfo> Recording::threads() const { return state_->threads; }
Thread Recording::firstThread() const { return state_->firstThread; }

bool Recording::extend(Position count) {
    state_->run().log.extend(count);
    return size() >= count;
}

Position Recording::size() const { return state_->run().log.size(); }
bool Recording::hasEnded() const { return state_->run().log.hasEnded; }
const std::optional<Diagnostic>& Recording::failure() const { return state_->run().log.failure; }
std::span<const Event> Recording::events() const { return state_->run().log.events; }
std::string_view Recording::printedBefore(Position position) const { return state_->run().log.printedBefore(position); }

Stop Recording::stop(Position position) const { return stopAt(state_->run(), position); }
bool Recording::isActive(Position position, Thread thread) const {
    return state_->run().log.isActive(position, thread);
}
std::vector<Frame> Recording::stack(Position position) const { return stackAt(state_->run(), position); }

std::vector<Value> Recording::locals(Position position, Thread thread, size_t frame) {
    return localsAt(state_->run(), position, thread, frame);
}

std::vector<Value> Recording::globals(Position position, Thread thread) {
    return thread < threads().size() ? globalsAt(state_->run(), position, thread) : std::vector<Value>();
}

std::vector<Value> Recording::parts(const Value& value, uint64_t first, uint64_t count) {
    return state_->run().reader.parts(value, first, count);
}

std::optional<Value> Recording::derivativeOf(const Value& value) { return state_->run().reader.derivativeOf(value); }
Values Recording::scalars(const Value& value) { return state_->run().reader.scalars(value); }
std::string Recording::text(const Value& value, size_t width) { return textOf(state_->run().reader, value, width); }

std::optional<Write> Recording::origin(const Value& value) {
    const Location& at = value.location;
    const Clock moment = value.kind == Value::Kind::Buffer ? at.present.value_or(at.clock) : at.clock;
    return findLastWrite(state_->run(), value, moment, false);
}

std::optional<Write> Recording::lastWrite(const Value& value, Position before) {
    const Run run = state_->run();
    return findLastWrite(run, value, before < size() ? run.log[before].clock : run.log.end, true);
}

std::optional<Write> Recording::nextWrite(const Value& value, Position from, Position until) {
    const Run run = state_->run();
    return findNextWrite(run, value, run.log[from].clock, until < size() ? run.log[until].clock : run.log.end);
}

bool Recording::canSet(const Value& value) {
    if (value.variable == nullptr || value.kind == Value::Kind::Buffer || value.kind == Value::Kind::Other)
        return false;
    if (value.variable->kind == ir::SourceVariable::Kind::Constant) return false;
    return value.location.kind == Location::Kind::Memory || value.variable->isAddress;
}

void Recording::set(const Value& value, std::span<const Scalar> scalars) {
    if (!canSet(value)) throw InternalError(fmt::format("'{}' cannot be set", value.name));
    const std::vector<Edit> edits = state_->run().reader.editsFor(value, scalars);
    if (edits.empty()) return;
    state_->run().timeline.restartWith(edits);
    state_->startLog();
    state_->run().log.extend(0, value.location.clock);
}

Bindings Recording::bindingsAt(Position position) {
    const Run run = state_->run();
    if (run.log.end > 0) run.timeline.seek(position < size() ? run.log[position].clock : run.log.end);
    return run.timeline.bindings();
}

std::optional<Values> Recording::outputs(Thread thread) {
    const Run run = state_->run();
    if (!hasEnded() || failure() || thread >= threads().size()) return std::nullopt;
    run.timeline.seek(run.log.end);
    const Machine& machine = run.timeline.machine();
    if (Machine::has(machine.helpers, thread)) return std::nullopt;
    Values scalars;
    for (const Result& result : run.code.results) {
        for (size_t at = 0; at < result.rows.size(); ++at)
            scalars.push_back(machine.read(result.rows[at], result.kinds[at], thread));
    }
    return scalars;
}

Bindings Recording::finish(Diagnostics& diagnostics) {
    const Run run = state_->run();
    extend(UINT32_MAX);
    if (!state_->finished) {
        Diagnostics found;
        try {
            if (!failure()) run.timeline.runOthers();
        } catch (Trap& stop) {
            report(stop, run.code.root->range, found);
        }
        for (const Machine::Finding& finding : run.timeline.machine().findings) found.add(finding.diagnostic);
        if (run.log.failure) found.add(*run.log.failure);
        state_->finished.emplace(run.timeline.bindings(), std::move(found));
    }
    diagnostics.append(state_->finished->second);
    return state_->finished->first;
}

Summary Recording::summarize(Thread thread, size_t most) {
    extend(UINT32_MAX);
    return debug::summarize(state_->run(), thread, most);
}

}  // namespace slanglens::debug
