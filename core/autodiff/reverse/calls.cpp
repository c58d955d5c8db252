#include "autodiff/reverse/calls.h"

#include <algorithm>
#include <vector>

#include "autodiff/differentials.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

/// Running a callee's loops again is worth it only when that keeps this many times fewer bytes.
constexpr uint64_t loopRerunFactor = 2;
/// Nor is it worth it to spare a context as small as a Jacobian.
constexpr uint64_t smallContext = 48;
/// Contexts nest as calls do, and SPIR-V allows 255 levels of structs.
constexpr uint32_t mostNestedContexts = 100;

class CallReverser {
public:
    CallReverser(Reversal& reversal, Adjoints& adjoints, Builder& builder, Inst* call)
        : reversal_(reversal),
          activity_(reversal.activity),
          module_(builder.module()),
          adjoints_(adjoints),
          builder_(builder),
          call_(call),
          callee_(substituted(call->callee, Derivation::Backward)) {}

    void run(bool mayBeDiscarded) {
        const bool isActive = activity_.isActiveCall(call_);
        for (size_t i = 0; i < call_->operandCount(); ++i) {
            const bool isLost = !isActive || !activity_.isPaired(parameter(i));
            if (isLost && Callees::overwritesArgument(call_, i) && isActiveArgument(i)) {
                adjoints_.clearShadow(builder_, call_->operand(i));
            }
        }
        if (!isActive) return;
        if (callee_->backwardRule != nullptr) {
            callRule();
        } else {
            callSweep(mayBeDiscarded);
        }
    }

private:
    const Inst* parameter(size_t index) const { return callee_->parameters[index]; }
    bool isByValue(size_t index) const { return parameter(index)->direction == Direction::In; }

    bool isActiveArgument(size_t index) const {
        return isByValue(index) ? activity_.isActive(call_->operand(index))
                                : activity_.isActiveAddress(call_->operand(index));
    }

    Inst* zeroFor(size_t index) { return zeroOf(builder_, module_.differentialOf(valueTypeOf(parameter(index)))); }

    /// What the argument held before the call.
    Inst* valueOf(size_t index) {
        return isByValue(index) || takesPointerPair(parameter(index))
                   ? reversal_.pointers.argument(call_, index)
                   : Builder(module_, call_).load(call_->operand(index));
    }

    /// The argument again. One that the callee may write is a copy.
    Inst* repeated(size_t index) {
        const Inst* wanted = parameter(index);
        if (isByValue(index) || takesPointerPair(wanted)) return valueOf(index);
        if (wanted->direction == Direction::Ref && !isLocalRoot(rootOf(call_->operand(index))))
            return call_->operand(index);
        if (wanted->direction == Direction::Out) return builder_.variable(valueTypeOf(wanted), wanted->name);
        return builder_.variableWith(valueOf(index), wanted->name);
    }

    /// The adjoint of what the call left in the argument.
    Inst* takeOutput(size_t index) {
        Inst* adjoint = nullptr;
        if (!isByValue(index) && isActiveArgument(index))
            adjoint = adjoints_.takeShadow(builder_, call_->operand(index));
        return adjoint != nullptr ? adjoint : zeroFor(index);
    }

    void giveInput(size_t index, Inst* address) {
        if (!isActiveArgument(index) || parameter(index)->direction == Direction::Out) return;
        if (isByValue(index)) {
            adjoints_.add(builder_, call_->operand(index), builder_.load(address));
        } else {
            adjoints_.addToShadow(builder_, call_->operand(index), builder_.load(address));
        }
    }

    Inst* resultAdjoint() {
        Inst* adjoint = adjoints_.take(builder_, call_);
        return adjoint != nullptr ? adjoint : zeroOf(builder_, module_.differentialOf(call_->type));
    }

    void callRule() {
        Function* rule = module_.derivative(callee_, Derivation::Backward);
        const size_t count = call_->operandCount();
        // Results are copied out in order, so the last of two aliased arguments has the adjoint.
        std::vector<Inst*> given(count);
        for (size_t i = count; i-- > 0;) {
            if (activity_.isPaired(parameter(i))) given[i] = takeOutput(i);
        }
        std::vector<Inst*> arguments;
        for (size_t i = 0; i < count; ++i) {
            const Direction direction = parameter(i)->direction;
            if (given[i] == nullptr) {
                if (direction != Direction::Out)
                    arguments.push_back(direction == Direction::Ref ? repeated(i) : valueOf(i));
                continue;
            }
            if (direction != Direction::Out) {
                Inst* pair = builder_.construct(module_.pairOf(valueTypeOf(parameter(i))), {valueOf(i), given[i]});
                given[i] = builder_.variableWith(pair, suffixed(parameter(i)->name, "Pair"));
            }
            arguments.push_back(given[i]);
        }
        if (arguments.size() < rule->parameters.size()) arguments.push_back(resultAdjoint());
        builder_.call(rule, arguments);
        for (size_t i = 0; i < count; ++i) {
            if (given[i] != nullptr && parameter(i)->direction != Direction::Out)
                giveInput(i, builder_.fieldAddress(given[i], 1));
        }
    }

    void callSweep(bool mayBeDiscarded) {
        SweepRequest request{callee_, {}, mayBeDiscarded};
        // It matters only to a Jacobian, which a loop around the call would have to keep for each trip.
        request.isResultNeeded = reversal_.neededCalls.contains(call_) && loopsAround(call_).empty() &&
                                 reversal_.generator.callees.of(callee_).hasLoop;
        for (size_t i = 0; i < call_->operandCount(); ++i) {
            request.inputs.push_back(activity_.isPaired(parameter(i)) && (!isByValue(i) || isActiveArgument(i)));
        }
        const Sweeps& sweeps = reversal_.generator.sweeps(request);
        std::vector<Inst*> arguments;
        for (const size_t index : sweeps.reads) arguments.push_back(repeated(index));
        if (sweeps.context != nullptr) arguments.push_back(contextFor(sweeps));

        const std::vector<Inst*> lent = lendAdjoints(sweeps);
        std::vector<Inst*> places = lent;
        for (size_t i = places.size(); i-- > 0;) {
            const size_t index = sweeps.adjoints[i];
            if (places[i] == nullptr)
                places[i] = builder_.variableWith(takeOutput(index), derivativeName(parameter(index)->name));
        }
        arguments.insert(arguments.end(), places.begin(), places.end());
        if (sweeps.takesResultAdjoint) arguments.push_back(resultAdjoint());
        builder_.call(sweeps.backward, arguments);

        for (size_t i = 0; i < places.size(); ++i) {
            const size_t index = sweeps.adjoints[i];
            if (lent[i] == nullptr) {
                giveInput(index, places[i]);
            } else if (parameter(index)->direction == Direction::Out) {
                adjoints_.clearShadow(builder_, call_->operand(index));
            }
        }
    }

    /// The adjoints that the callee can update in place, because no other argument shares them; null for the rest.
    std::vector<Inst*> lendAdjoints(const Sweeps& sweeps) {
        std::vector<Inst*> places;
        HashMap<Inst*, int> sharers;
        for (const size_t index : sweeps.adjoints) {
            Inst* argument = call_->operand(index);
            Inst* place = nullptr;
            if (isActiveArgument(index) && !isByValue(index)) {
                place = adjoints_.shadow(builder_, argument);
            } else if (isActiveArgument(index) && holdsArray(argument->type)) {
                place = adjoints_.address(builder_, argument);
            }
            if (place != nullptr) ++sharers[rootOf(place)];
            places.push_back(place);
        }
        for (Inst*& place : places) {
            if (place != nullptr && sharers[rootOf(place)] > 1) place = nullptr;
        }
        return places;
    }

    Inst* contextFor(const Sweeps& sweeps) {
        const Name name = contextName();
        if (!shouldRebuild(sweeps)) {
            Inst* context = Builder(module_, call_).variable(sweeps.context, name);
            reversal_.splitCalls.push_back({call_, &sweeps, context});
            return context;
        }
        std::vector<Inst*> arguments;
        arguments.reserve(call_->operandCount() + 1);
        for (size_t i = 0; i < call_->operandCount(); ++i) arguments.push_back(repeated(i));
        arguments.push_back(builder_.variable(sweeps.context, name));
        builder_.call(sweeps.primal, arguments);
        reversal_.rerun.push_back(callee_->name);
        return arguments.back();
    }

    Name contextName() const {
        std::string_view text = callee_->name.text();
        text = text.substr(0, text.find('<'));
        return suffixed(Name(text.substr(text.rfind('.') + 1)), "Context");
    }

    /// Whether to keep the call's arguments and run it again, rather than keep its context.
    bool shouldRebuild(const Sweeps& sweeps) const {
        Callees& callees = reversal_.generator.callees;
        if (prefersCheckpoint(callee_) || !callees.isRepeatable(call_)) return false;
        if (prefersRecompute(callee_) || (callees.of(callee_).callDepth + 1) % mostNestedContexts == 0) return true;
        const Inst* loop = call_->owner();
        while (loop != nullptr && loop->op != Op::Loop) loop = loop->owner();
        if (loop == nullptr) return false;
        uint64_t bytes = 0;
        for (size_t i = 0; i < call_->operandCount(); ++i) {
            const bool isKeptAnyway = std::find(sweeps.reads.begin(), sweeps.reads.end(), i) != sweeps.reads.end();
            const bool varies = !isByValue(i) || isInside(call_->operand(i), loop);
            if (varies && !isKeptAnyway && parameter(i)->direction != Direction::Out)
                bytes += byteSize(valueTypeOf(parameter(i)));
        }
        if (callees.of(callee_).hasLoop) bytes = std::max(loopRerunFactor * bytes, smallContext);
        return byteSize(sweeps.context) > bytes;
    }

    Reversal& reversal_;
    const Activity& activity_;
    Module& module_;
    Adjoints& adjoints_;
    Builder& builder_;
    Inst* call_;
    Function* callee_;
};

}  // namespace

void reverseCall(Reversal& reversal, Adjoints& adjoints, Builder& builder, Inst* call, bool mayBeDiscarded) {
    CallReverser(reversal, adjoints, builder, call).run(mayBeDiscarded);
}

}  // namespace slanglens::autodiff
