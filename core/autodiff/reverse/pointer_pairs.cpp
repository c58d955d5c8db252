#include "autodiff/reverse/pointer_pairs.h"

#include <vector>

#include "autodiff/differentials.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

bool takesPair(const Inst* parameter) {
    return parameter->isDifferentiable && parameter->direction == Direction::In && isPointerLike(parameter->type);
}

/// Repeats each instruction on pointers for their differentials.
class Companions {
public:
    explicit Companions(Module& module) : module_(module) {}

    void pairParameter(Builder& builder, Inst*& parameter) {
        Inst* pair = module_.makeInst(Op::Parameter, module_.pairOf(parameter->type));
        pair->name = parameter->name;
        pair->range = parameter->range;
        pair->immediate = parameter->immediate;
        pair->isDifferentiable = true;
        Inst* primal = builder.field(pair, 0);
        known_[primal] = builder.field(pair, 1);
        parameter->replaceWith(primal);
        parameter = pair;
    }

    Inst* of(Inst* value) const {
        const auto found = known_.find(value);
        return found != known_.end() ? found->second : module_.zero(module_.differentialOf(value->type));
    }

    void follow(Inst* inst) {
        Builder builder(module_, inst);
        if (inst->op == Op::Store) {
            Inst* place = address(builder, inst->operand(0));
            if (place != nullptr) builder.store(place, of(inst->operand(1)));
        } else if (isPointerLike(valueTypeOf(inst))) {
            const Type* type = module_.differentialOf(valueTypeOf(inst));
            if (Inst* companion = type != nullptr ? make(builder, inst, type) : nullptr) known_[inst] = companion;
        }
    }

private:
    Inst* address(Builder& builder, Inst* place) const {
        const auto root = known_.find(rootOf(place));
        if (root == known_.end() || !hasDifferentialPath(module_, place)) return nullptr;
        return shadowAddress(builder, place, root->second, [](Inst* index) { return index; });
    }

    Inst* make(Builder& builder, Inst* inst, const Type* type) const {
        switch (inst->op) {
        case Op::Variable: return builder.variable(type, derivativeName(inst->name));
        case Op::Load: {
            Inst* place = address(builder, inst->operand(0));
            return place != nullptr ? builder.load(place) : nullptr;
        }
        case Op::Splat: return builder.splat(type, of(inst->operand(0)));
        case Op::Element: return builder.element(of(inst->operand(0)), inst->operand(1));
        case Op::Select: return builder.select(inst->operand(0), of(inst->operand(1)), of(inst->operand(2)));
        case Op::Field: {
            const int field = inst->operand(0)->type->fields[inst->immediate].derivative;
            return field >= 0 && known_.contains(inst->operand(0)) ? builder.field(of(inst->operand(0)), field)
                                                                   : nullptr;
        }
        case Op::Construct: {
            std::vector<Inst*> parts;
            parts.reserve(type->partCount());
            for (uint32_t i = 0; i < type->partCount(); ++i) parts.push_back(module_.zero(type->part(i)));
            for (size_t i = 0; i < inst->operandCount(); ++i) {
                const int64_t part =
                    type->is(TypeKind::Array) ? static_cast<int64_t>(i) : inst->type->fields[i].derivative;
                if (part >= 0) parts[part] = of(inst->operand(i));
            }
            return builder.construct(type, parts);
        }
        default: return nullptr;
        }
    }

    Module& module_;
    HashMap<Inst*, Inst*> known_;
};

}  // namespace

PointerPairs::PointerPairs(Module& module, Function* function) {
    const std::vector<Inst*> insts = allInsts(function->body);
    Companions companions(module);
    Builder entry(module);
    entry.moveTo(function->body, function->body->first);
    entry.range = function->range;
    for (Inst*& parameter : function->parameters) {
        if (takesPair(parameter)) companions.pairParameter(entry, parameter);
    }
    for (Inst* inst : insts) {
        companions.follow(inst);
        for (size_t i = 0; inst->op == Op::Call && i < inst->operandCount(); ++i) {
            if (!takesPair(inst->callee->parameters[i])) continue;
            Inst* primal = inst->operand(i);
            pairs_[{inst, i}] =
                Builder(module, inst).construct(module.pairOf(primal->type), {primal, companions.of(primal)});
        }
    }
}

Inst* PointerPairs::argument(const Inst* call, size_t index) const {
    const auto found = pairs_.find({call, index});
    return found != pairs_.end() ? found->second : call->operand(index);
}

}  // namespace slanglens::autodiff
