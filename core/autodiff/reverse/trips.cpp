#include "autodiff/reverse/trips.h"

#include <algorithm>
#include <optional>

#include "autodiff/differentials.h"
#include "autodiff/reverse/normalize.h"
#include "autodiff/reverse/outline.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

constexpr uint32_t longestCountedLoop = 1U << 20;

/// An integer variable that every whole trip changes by the same amount.
struct Counter {
    Inst* variable = nullptr;
    Inst* start = nullptr;
    /// Add or Subtract.
    Op direction = Op::Add;
    Inst* step = nullptr;
    Inst* update = nullptr;

    bool countsByOne() const { return direction == Op::Add && constantInteger(step) == 1; }
};

class TripNumberer {
public:
    TripNumberer(Module& module, const Outline& outline, const Activity& activity, Inst* loop)
        : module_(module), outline_(outline), activity_(activity), loop_(loop), before_(module, loop) {}

    Trips run() {
        trips_.test = findTest();
        const std::vector<Inst*> insts = allInsts(loop_->regions[0]);
        for (Inst* inst : insts) {
            if (inst->op == Op::Load) findCounter(inst->operand(0));
        }
        // slangc leaves room for one trip more than `[MaxIters]`, and a loop that tests late needs it.
        if (loop_->immediate > 0)
            trips_.capacity = static_cast<uint32_t>(std::min<int64_t>(loop_->immediate, INT32_MAX - 1)) + 1;
        deduceCount();
        addIndex();
        if (trips_.count == nullptr) recordCount();
        for (Inst* inst : insts) {
            if (const Counter* counter = counterRead(inst)) rebuild(inst, *counter);
        }
        return trips_;
    }

private:
    Inst* findTest() const {
        for (Inst* inst : *loop_->regions[0]) {
            if (activity_.hasWork(inst)) return nullptr;
            if (!outline_.mayExit(inst)) continue;
            const int side = exitingSide(inst);
            const Inst* exit = side >= 0 ? inst->regions[side]->first : nullptr;
            return exit != nullptr && exit->op == Op::Break && exit->target == loop_ ? inst : nullptr;
        }
        return nullptr;
    }

    bool isInvariant(const Inst* value) const { return !isInside(value, loop_); }

    bool runsOnEveryWholeTrip(const Inst* update) const {
        if (update->owner() != loop_) return false;
        const std::vector<Inst*>& exits = outline_.exitsTo(loop_);
        return std::none_of(exits.begin(), exits.end(), [&](const Inst* exit) {
            return exit->op == Op::Continue && update->parent == loop_->regions[0] && outline_.isBefore(exit, update);
        });
    }

    void findCounter(Inst* variable) {
        const Type* type = variable->type->element;
        if (!outline_.isTracked(variable) || !isInvariant(variable)) return;
        if (!type->is(TypeKind::Scalar) || !isInteger(type->scalar) || !examined_.insert(variable).second) return;
        const std::vector<Inst*> writes = outline_.writesInside(variable, loop_);
        if (writes.size() != 1 || writes[0]->op != Op::Store || !runsOnEveryWholeTrip(writes[0])) return;
        const Inst* sum = writes[0]->operand(1);
        if (sum->op != Op::Add && sum->op != Op::Subtract) return;
        for (size_t side = 0; side < (sum->op == Op::Add ? 2U : 1U); ++side) {
            const Inst* old = sum->operand(side);
            Inst* step = sum->operand(1 - side);
            if (old->op != Op::Load || old->operand(0) != variable || isInvariant(old) || !isInvariant(step)) continue;
            Inst* start = outline_.valueAt(variable, loop_);
            counters_.push_back(
                {variable, start != nullptr ? start : before_.load(variable), sum->op, step, writes[0]});
            return;
        }
    }

    const Counter* counterRead(const Inst* inst) const {
        if (inst->op != Op::Load || isInvariant(inst) || !outline_.knows(inst)) return nullptr;
        const auto found = std::find_if(counters_.begin(), counters_.end(),
                                        [&](const Counter& counter) { return counter.variable == inst->operand(0); });
        return found != counters_.end() ? &*found : nullptr;
    }

    bool endsOnlyByTest() const {
        const std::vector<Inst*>& exits = outline_.exitsTo(loop_);
        return !outline_.mayExit(loop_) &&
               std::count_if(exits.begin(), exits.end(), [](const Inst* exit) { return exit->op == Op::Break; }) == 1;
    }

    void deduceCount() {
        if (trips_.test == nullptr) return;
        const Inst* condition = trips_.test->operand(0);
        bool goesOnWhen = exitingSide(trips_.test) == 1;
        for (; condition->op == Op::Not; condition = condition->operand(0)) goesOnWhen = !goesOnWhen;
        const std::optional<BinaryOp> comparison = asBinary(condition->op);
        if (!comparison || !isComparison(*comparison)) return;
        const Counter* counter = counterRead(condition->operand(0));
        Inst* bound = condition->operand(1);
        if (counter == nullptr || !isInvariant(bound) || outline_.isBefore(counter->update, condition->operand(0)))
            return;

        if (const std::optional<uint32_t> count = constantCount(*counter, *comparison, bound, goesOnWhen)) {
            const bool isExact = endsOnlyByTest();
            if (isExact) trips_.count = module_.intConstant(*count);
            if (isExact || trips_.capacity == 0 || *count < trips_.capacity) trips_.capacity = std::max(*count, 1U);
        } else if (endsOnlyByTest() && counter->countsByOne() &&
                   *comparison == (goesOnWhen ? BinaryOp::Less : BinaryOp::GreaterEqual)) {
            if (constantInteger(counter->start) != 0) {
                bound = before_.subtract(before_.binary(Op::Max, bound, counter->start), counter->start);
            }
            if (bitWidth(bound->type->scalar) == 32) trips_.count = before_.convert(bound, ScalarKind::Int32);
        }
    }

    static std::optional<uint32_t> constantCount(const Counter& counter, BinaryOp comparison, const Inst* bound,
                                                 bool goesOnWhen) {
        if (counter.start->op != Op::Constant || counter.step->op != Op::Constant || bound->op != Op::Constant)
            return {};
        const BinaryOp direction = counter.direction == Op::Add ? BinaryOp::Add : BinaryOp::Subtract;
        Scalar value = counter.start->value;
        for (uint32_t count = 0; count < longestCountedLoop; ++count) {
            if (evaluate(comparison, value, bound->value).value_or(Scalar()).truth() != goesOnWhen) return count;
            value = evaluate(direction, value, counter.step->value).value_or(value);
        }
        return {};
    }

    void addIndex() {
        const auto plain = std::find_if(counters_.begin(), counters_.end(), [](const Counter& counter) {
            return counter.countsByOne() && constantInteger(counter.start) == 0;
        });
        Inst* variable = before_.variableWith(module_.intConstant(0),
                                              plain != counters_.end() ? plain->variable->name : Name("trip"));
        Builder body = before_;
        body.moveTo(loop_->regions[0], loop_->regions[0]->first);
        trips_.index = body.load(variable);
        Builder step = before_.at(loop_->regions[1]);
        step.store(variable, step.add(step.load(variable), module_.intConstant(1)));
    }

    void recordCount() {
        Inst* variable = trips_.index->operand(0);
        if (trips_.test == nullptr || !endsOnlyByTest()) {
            variable = before_.variableWith(module_.intConstant(0), Name("trips"));
            Builder body = before_;
            body.moveTo(loop_->regions[0], (trips_.test != nullptr ? trips_.test : trips_.index)->next);
            body.store(variable, body.add(trips_.index, module_.intConstant(1)));
        }
        Builder after = before_;
        after.moveTo(loop_->parent, loop_->next);
        trips_.count = outline_.mayExit(loop_) ? variable : named(after.load(variable), Name("trips"));
    }

    void rebuild(Inst* load, const Counter& counter) {
        Builder builder(module_, load);
        Inst* value = trips_.index;
        if (outline_.isBefore(counter.update, load)) value = builder.add(value, module_.intConstant(1));
        value = builder.convert(value, load->type->scalar);
        if (constantInteger(counter.step) != 1) value = builder.multiply(value, counter.step);
        if (constantInteger(counter.start) != 0 || counter.direction != Op::Add) {
            value = builder.binary(counter.direction, counter.start, value);
        }
        load->replaceWith(value == trips_.index ? value : named(value, counter.variable->name));
    }

    Module& module_;
    const Outline& outline_;
    const Activity& activity_;
    Inst* loop_;
    Builder before_;
    Trips trips_;
    std::vector<Counter> counters_;
    HashSet<Inst*> examined_;
};

}  // namespace

LoopTrips numberTrips(Module& module, Function* function, const Activity& activity, Callees& callees) {
    const Outline outline(function, callees);
    LoopTrips loops;
    for (Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Loop && activity.hasWork(inst))
            loops[inst] = TripNumberer(module, outline, activity, inst).run();
    }
    return loops;
}

Inst* afterDefinition(const Inst* value, const Trips& trips) {
    if (trips.test == nullptr || value->parent != trips.test->parent) return value->next;
    for (const Inst* inst = trips.test; inst != nullptr; inst = inst->previous) {
        if (inst == value) return trips.test->next;
    }
    return value->next;
}

}  // namespace slanglens::autodiff
