// Regions and calls. Threads that leave a region wait in a mask of the construct that they leave for, and a step that
// leaves no thread active jumps to the end of its region, where the next of them join.
#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "interp/translate/context.h"
#include "interp/translate/probes.h"

namespace slanglens::interp {

using namespace ir;

namespace {

bool isOnlyLeaving(const Region* region) {
    return !region->empty() && (region->first->op == Op::Break || region->first->op == Op::Continue);
}

bool returnsEarly(const Function* function) {
    return std::ranges::any_of(instsOfBody(function->body), [&](const Inst* inst) {
        return inst->op == Op::Return && inst != function->body->last;
    });
}

class Control {
public:
    Control(Context& context, const HashSet<const Inst*>& escaping)
        : context_(context), out_(context.out), escaping_(escaping), end_(out_.addLabel()) {
        if (context.code.use == Use::Debugging) probes_.emplace(context);
    }

    /// `atEnd` gets the result, and adds the last steps.
    void run(const Function* root, const std::function<void(const Value&)>& atEnd) {
        atEnd(inlineBody(root));
        context_.places.finishDeclarations();
        if (probes_) probes_->finish();
        out_.place(end_);
        out_.jump({.run = flow_.finish}, end_);
    }

private:
    /// A construct that threads can leave for, with its masks.
    struct Target {
        const Inst* inst;
        uint32_t broken;
        uint32_t continued = 0;
    };
    struct Frame {
        const Function* function;
        /// With these, it has returns before its end.
        std::optional<Place> result = {};
        uint32_t returned = 0;
        Value value = {};
    };

    Label labelHere() {
        const Label label = out_.addLabel();
        out_.place(label);
        return label;
    }

    void jump(Kernel kernel, uint32_t mask, Label target, Row condition = noRow) {
        context_.places.finishDeclarations();
        const bool resumes = kernel == flow_.join || kernel == flow_.swap;
        out_.jump({.run = kernel, .a = condition, .y = mask}, target,
                  (resumes ? Draft::resumes : 0) | (kernel != flow_.join ? Draft::leaves : 0));
    }

    /// `body` gets a mask, whose threads join after it.
    template <typename Body>
    void withMask(Body body) {
        context_.places.finishDeclarations();
        const uint32_t mask = masks_++;
        context_.code.maskCount = std::max(context_.code.maskCount, masks_);
        const Label outer = std::exchange(end_, out_.addLabel());
        ++context_.places.depth;
        body(mask);
        context_.places.finishDeclarations();
        --context_.places.depth;
        out_.place(std::exchange(end_, outer));
        jump(flow_.join, mask, end_);
        --masks_;
    }

    template <typename Body>
    void breakable(const Inst* inst, Body body) {
        withMask([&](uint32_t mask) {
            targets_.push_back({inst, mask});
            body(mask);
            targets_.pop_back();
        });
    }

    uint32_t maskFor(const Inst* exit) {
        Target& target = *std::find_if(targets_.rbegin(), targets_.rend(),
                                       [&](const Target& each) { return each.inst == exit->target; });
        return exit->op == Op::Break ? target.broken : target.continued;
    }

    Value inlineBody(const Function* function) {
        frames_.push_back({function});
        if (probes_) probes_->enter(function);
        if (returnsEarly(function)) {
            const Place result = context_.places.declare(function->result);
            withMask([&](uint32_t mask) {
                frames_.back() = {function, result, mask};
                addRegion(function->body);
            });
            frames_.back().value = {context_.places.load(result, function->result)};
        } else {
            if (function->body->empty() || function->body->last->op != Op::Return)
                frames_.back().value = {context_.zeros(function->result)};
            addRegion(function->body);
        }
        Value value = std::move(frames_.back().value);
        frames_.pop_back();
        if (probes_) probes_->leave();
        return value;
    }

    Value addCall(const Inst* call) {
        const Function* callee = call->callee;
        if (callee->body == nullptr) return context_.refuse(call, fmt::format("'{}', which has no body", callee->name));
        if (std::ranges::count(frames_, callee, &Frame::function) > 0) return context_.refuse(call, "recursion");
        for (size_t index = 0; index < call->operandCount(); ++index)
            context_.define(callee->parameters[index], context_.valueOf(call->operand(index)));
        const Inst* origin = out_.origin;
        Value value = inlineBody(callee);
        out_.origin = origin;
        return value;
    }

    void addReturn(const Inst* inst) {
        Frame& frame = frames_.back();
        const Inst* value = inst->operandCount() > 0 ? inst->operand(0) : nullptr;
        if (!frame.result) {
            frame.value = value != nullptr ? context_.valueOf(value) : Value{context_.zeros(frame.function->result)};
            return;
        }
        if (value != nullptr) context_.places.store(*frame.result, value->type, context_.rowsOf(value));
        if (inst != frame.function->body->last) jump(flow_.leave, frame.returned, end_);
    }

    void addIf(const Inst* inst) {
        const Row condition = context_.numberOf(inst->operand(0)).row;
        if (const std::optional<Cell> known = out_.constantIn(condition))
            return addRegion(inst->regions[*known != 0 ? 0 : 1]);
        for (size_t side = 0; side < 2 && !isObserved(); ++side) {
            if (!isOnlyLeaving(inst->regions[side])) continue;
            jump(flow_.leaveIf[side], maskFor(inst->regions[side]->first), end_, condition);
            return addRegion(inst->regions[1 - side]);
        }
        const size_t first = inst->regions[0]->empty() ? 1 : 0;
        const bool hasSecond = !inst->regions[1 - first]->empty();
        withMask([&](uint32_t mask) {
            const Label joining = end_;
            if (hasSecond) end_ = out_.addLabel();
            jump(flow_.leaveIf[1 - first], mask, end_, condition);
            addRegion(inst->regions[first]);
            if (!hasSecond) return;
            context_.places.finishDeclarations();
            out_.place(std::exchange(end_, joining));
            jump(flow_.swap, mask, end_);
            addRegion(inst->regions[1]);
        });
    }

    void addSwitch(const Inst* inst) {
        const Number selector = context_.numberOf(inst->operand(0));
        Numbers& numbers = context_.numbers;
        breakable(inst, [&](uint32_t broken) {
            const Region* fallback = nullptr;
            for (const Region* region : inst->regions) {
                if (region->isDefault) fallback = region;
                if (region->isDefault || region->labels.empty()) continue;
                std::optional<Number> matches;
                for (const int64_t label : region->labels) {
                    const Number isEqual =
                        numbers.apply(Op::Equal, ScalarKind::Bool, selector, numbers.integer(label, selector.kind));
                    matches = matches ? numbers.apply(Op::Or, *matches, isEqual) : isEqual;
                }
                withMask([&](uint32_t mask) {
                    jump(flow_.leaveIf[1], mask, end_, matches->row);
                    addRegion(region);
                    if (!region->endsInExit()) jump(flow_.leave, broken, end_);
                });
            }
            if (fallback != nullptr) addRegion(fallback);
        });
    }

    void addLoop(const Inst* loop) {
        const Inst* origin = out_.origin;
        const std::vector<Inst*> body = allInsts(loop->regions[0]);
        const bool isContinued = std::ranges::any_of(
            body, [&](const Inst* inst) { return inst->op == Op::Continue && inst->target == loop; });
        breakable(loop, [&](uint32_t broken) {
            // No thread waits yet. This pays for the instructions before the loop, so that each trip does not.
            jump(flow_.join, broken, end_);
            const Label top = labelHere();
            const auto addBody = [&](uint32_t continued) {
                targets_.back().continued = continued;
                addRegion(loop->regions[0]);
            };
            isContinued ? withMask(addBody) : addBody(0);
            addRegion(loop->regions[1]);
            context_.places.finishDeclarations();
            out_.origin = origin;
            out_.count(1);
            out_.jump(
                {.run = flow_.repeat, .y = broken, .detail = loop->immediate > 0 ? out_.addDetail({loop}) : UINT32_MAX},
                top);
        });
    }

    void addControl(const Inst* inst) {
        switch (inst->op) {
        case Op::If: return addIf(inst);
        case Op::Switch: return addSwitch(inst);
        case Op::Loop: return addLoop(inst);
        case Op::Block: return breakable(inst, [&](uint32_t) { addRegion(inst->regions[0]); });
        case Op::Return: return addReturn(inst);
        case Op::Unreachable:
            // No construct has this mask, so they never come back.
            return jump(flow_.leave, 0, end_);
        default: return jump(flow_.leave, maskFor(inst), end_);
        }
    }

    Value addVariable(const Inst* variable) {
        if (escaping_.contains(variable))
            return {{}, context_.addLocal(variable, Resource::Kind::Stack, Port::Source::Lane)};
        const Type* type = variable->type->element;
        // A derivative's own arrays are read only where they were written.
        const bool isWatched =
            context_.code.options.checks && !context_.code.isCall() && type->is(TypeKind::Array) &&
            std::ranges::none_of(frames_,
                                 [](const Frame& frame) {
                                     return frame.function->isBuiltin || frame.function->derivation != Derivation::None;
                                 }) &&
            std::ranges::none_of(context_.kindsOf(layout::innermostElement(type)), isWide);
        return {{}, context_.places.declare(type, isWatched ? variable->name.str() : "")};
    }

    Value translate(const Inst* inst) {
        if (probes_ && Probes::translates(inst)) return probes_->translate(inst);
        switch (classOf(inst->op)) {
        case OpClass::Memory: return inst->op == Op::Variable ? addVariable(inst) : translateAccess(context_, inst);
        case OpClass::Aggregate: return translateAggregate(context_, inst);
        case OpClass::Operator:
        case OpClass::Selection:
        case OpClass::Conversion:
        case OpClass::Mathematics: return translateComputation(context_, inst);
        case OpClass::Marker: return context_.valueOf(inst->operand(0));
        case OpClass::Buffer: return translateBuffer(context_, inst);
        case OpClass::Atomic: return translateAtomic(context_, inst);
        case OpClass::Texture: return translateTexture(context_, inst);
        case OpClass::Wave: return translateWave(context_, inst);
        case OpClass::Call: return addCall(inst);
        case OpClass::Barrier:
        case OpClass::ScreenDerivative:
        case OpClass::Stage:
        case OpClass::Template:
        case OpClass::Assembly:
            if (inst->op != Op::Discard || !context_.drawsPixels) return translateStage(context_, inst);
            jump(flow_.discard, 0, end_);
            return {};
        case OpClass::Constant:
        case OpClass::Composite:
        case OpClass::Control: break;
        }
        throw InternalError(fmt::format("the engine has no step for {}", opName(inst->op)), inst->range);
    }

    bool isObserved() const { return context_.code.use == Use::ObservedCall; }

    /// What an observer may change gets rows of its own.
    void observe(const Inst* inst, Value& value) {
        const bool isChosen = inst->type->hasFloats() && (inst->op == Op::Select || inst->owner() != nullptr);
        const bool mayChange =
            inst->op == Op::Detach || inst->op == Op::Min || inst->op == Op::Max || isComparison(inst->op) || isChosen;
        Detail detail{inst};
        const auto show = [&](const Type* type, const Rows& rows) {
            detail.operands.push_back(rows);
            detail.kinds.push_back(rows.empty() ? std::vector<ScalarKind>() : context_.kindsOf(type));
        };
        for (const Inst* operand : inst->operands()) show(operand->type, context_.valueOf(operand).rows);
        show(inst->type, value.rows);
        for (size_t at = 0; mayChange && at < value.rows.size(); ++at) {
            const uint32_t size = rowsFor(detail.kinds.back()[at]);
            detail.operands.back()[at] = value.rows[at] =
                out_.compute({.run = moveKernels().copy, .a = value.rows[at], .x = size}, size);
        }
        out_.add({.run = kernels::observe, .x = mayChange ? 1U : 0U, .detail = out_.addDetail(std::move(detail))});
    }

    void addRegion(const Region* region) {
        if (probes_) probes_->openRegion();
        for (const Inst* inst = region->first; inst != nullptr; inst = inst->next) {
            if (!frames_.back().function->isBuiltin && inst->range.valid()) out_.origin = inst;
            checkCancelled();
            out_.count(1 + context_.shapes.leafCount(inst->type) / 8);
            const bool isControl = classOf(inst->op) == OpClass::Control;
            Value value = isControl ? Value() : translate(inst);
            if (isObserved()) observe(inst, value);
            if (isControl)
                addControl(inst);
            else
                context_.define(inst, std::move(value));
        }
        if (probes_) probes_->closeRegion();
    }

    Context& context_;
    Assembler& out_;
    const FlowKernels& flow_ = flowKernels();
    const HashSet<const Inst*>& escaping_;
    /// Of the region that is being translated.
    Label end_;
    std::vector<Target> targets_;
    std::vector<Frame> frames_;
    uint32_t masks_ = 1;
    std::optional<Probes> probes_;
};

}  // namespace

void translateRoot(Context& context, const HashSet<const Inst*>& escaping,
                   const std::function<void(const Value&)>& atEnd) {
    Control(context, escaping).run(context.code.root, atEnd);
}

}  // namespace slanglens::interp
