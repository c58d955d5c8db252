#include "autodiff/jacobian/loops.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "autodiff/reverse/outline.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

/// The loop works on copies of its caller's locals.
constexpr uint64_t largestCopy = 256;

class Extractor {
public:
    Extractor(Module& module, const Function* caller, const Outline& outline, Inst* loop)
        : module_(module),
          caller_(caller),
          outline_(outline),
          loop_(loop),
          callee_(module.addFunction(suffixed(caller->name, ".loop"), module.voidType())),
          outside_(module, loop),
          inside_(module, callee_->body),
          cloner_(module) {
        callee_->range = inside_.range = loop->range;
        callee_->isBuiltin = caller->isBuiltin;
        callee_->isDifferentiable = true;
    }

    /// Null when the loop cannot be a function.
    Function* makeFunction() {
        for (const Region* region : loop_->regions) {
            for (const Inst* inst : allInsts(region)) {
                if (!std::ranges::all_of(inst->operands(), [&](Inst* operand) { return bring(operand); }))
                    return nullptr;
            }
        }
        cloner_.clone(loop_, inside_);
        for (Inst* root : written_) {
            Inst* result = pass(root, Direction::Out);
            inside_.store(result, inside_.load(cloner_.mapped(root)));
        }
        return callee_;
    }

    void call() { outside_.call(callee_, arguments_); }

private:
    Inst* pass(Inst* argument, Direction direction) {
        const Type* type = direction == Direction::In ? argument->type : argument->type->element;
        Inst* parameter = module_.addParameter(callee_, sourceName(argument), argument->type, direction);
        parameter->isDifferentiable = module_.differentialOf(type) != nullptr;
        parameter->range = loop_->range;
        arguments_.push_back(argument);
        return parameter;
    }

    /// Makes a value from outside the loop known in the callee.
    bool bring(Inst* value) {
        const bool isShared = value->parent == nullptr && value->op != Op::Parameter;
        if (isShared || isInside(value, loop_) || cloner_.mapped(value) != value) return true;
        if (isPointerLike(valueTypeOf(value))) return false;
        if (isLocalRoot(value)) return bringLocal(value);
        if (!value->type->is(TypeKind::Pointer)) {
            cloner_.map(value, pass(value, Direction::In));
            return true;
        }
        const bool isAddress =
            isAddressStep(value) || value->op == Op::BufferElement || value->op == Op::BufferContents;
        if (!isAddress || !std::ranges::all_of(value->operands(), [&](Inst* operand) { return bring(operand); }))
            return false;
        cloner_.clone(value, inside_);
        return true;
    }

    bool bringLocal(Inst* root) {
        if (!outline_.isTracked(root) || byteSize(root->type->element) > largestCopy || root->annotations != nullptr)
            return false;
        Inst* start = outline_.valueAt(root, loop_);
        if (start == nullptr) start = outside_.load(root);
        if (!bring(start)) return false;
        cloner_.map(root, inside_.variableWith(cloner_.mapped(start), root->name));
        if (!outline_.writesInside(root, loop_).empty() && isReadLater(root)) written_.push_back(root);
        return true;
    }

    bool isReadLater(const Inst* root) const {
        const auto reads = [&](const Inst* inst) {
            return (inst->op == Op::Load || inst->op == Op::Call) && !isInside(inst, loop_) &&
                   std::ranges::any_of(inst->operands(), [&](Inst* operand) { return rootOf(operand) == root; });
        };
        return root->op == Op::Parameter || std::ranges::any_of(instsOfBody(caller_->body), reads);
    }

    Module& module_;
    const Function* caller_;
    const Outline& outline_;
    Inst* loop_;
    Function* callee_;
    Builder outside_;
    Builder inside_;
    Cloner cloner_;
    std::vector<Inst*> arguments_;
    std::vector<Inst*> written_;
};

}  // namespace

Function* withLoopsCalled(Generator& generator, const Function* function,
                          const std::function<bool(Function*)>& wanted) {
    Module& module = generator.module;
    Function* copy = Cloner(module).clone(function);
    const Outline outline(copy, generator.callees);
    std::vector<Inst*> replaced;
    for (Inst* inst : allInsts(copy->body)) {
        if (inst->op != Op::Loop || !loopsAround(inst).empty() || outline.mayExit(inst)) continue;
        Extractor extractor(module, copy, outline, inst);
        Function* callee = extractor.makeFunction();
        if (callee == nullptr || !wanted(callee)) continue;
        extractor.call();
        replaced.push_back(inst);
    }
    for (Inst* loop : replaced) loop->remove();
    return replaced.empty() ? nullptr : copy;
}

}  // namespace slanglens::autodiff
