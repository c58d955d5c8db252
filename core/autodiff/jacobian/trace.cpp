#include "autodiff/jacobian/trace.h"

#include <algorithm>

#include "autodiff/activity.h"
#include "autodiff/differentials.h"
#include "autodiff/jacobian/leaves.h"
#include "autodiff/reverse/hazards.h"
#include "autodiff/rules.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

using Node = Tangents::Node;
using Nodes = std::vector<Node>;
using Slot = Tangents::Slot;
using Term = Tangents::Term;

constexpr size_t mostNodes = 4000;

/// One of the parts that a variable index may name.
struct Choice {
    uint64_t offset = 0;
    /// Null when it is the only one.
    Inst* condition = nullptr;
};
using Choices = std::vector<Choice>;

std::vector<bool> maskOf(const Function* function, const std::vector<size_t>& adjoints) {
    std::vector<bool> mask(function->parameters.size());
    for (const size_t index : adjoints) mask[index] = true;
    return mask;
}

class Tracer {
public:
    Tracer(Module& module, Function* function, const std::vector<size_t>& adjoints, bool mayBeDiscarded,
           Callees& callees, Tangents& tangents)
        : module_(module),
          function_(function),
          adjoints_(adjoints),
          activity_(module, function, Derivation::Backward, maskOf(function, adjoints), callees),
          tangents_(tangents),
          one_(module.number(tangents.number(), 1)),
          builder_(module),
          suspects_(valuesThatMayNotBeFinite(function, mayBeDiscarded, callees)) {}

    std::optional<std::vector<Slot>> run(bool hasAdjoint) {
        const std::vector<Inst*> insts = allInsts(function_->body);
        builder_ = Builder(module_, insts.front());
        tangents_.moveTo(builder_, false);
        for (const size_t index : adjoints_) bind(function_->parameters[index]);
        for (Inst* inst : insts) {
            builder_.range = inst->range;
            builder_.moveTo(inst->parent, inst->next);
            // A store to a variable index reads the old values too.
            tangents_.moveTo(builder_, inst->op == Op::Store || suspects_.contains(inst));
            if (!trace(inst) || tangents_.size() > mostNodes) return std::nullopt;
        }
        std::vector<Slot> outputs;
        for (const size_t index : adjoints_) {
            const std::vector<Slot>& slots = slots_[function_->parameters[index]];
            outputs.insert(outputs.end(), slots.begin(), slots.end());
        }
        if (!hasAdjoint) return outputs;
        Inst* exit = function_->body->last;
        builder_ = Builder(module_, exit);
        tangents_.moveTo(builder_, false);
        const Nodes result = nodesOf(exit->operand(0));
        const std::vector<Name> names = leafNames(module_, function_->result, Name("result"));
        for (size_t leaf = 0; leaf < names.size(); ++leaf) {
            outputs.push_back(tangents_.declare(names[leaf]));
            tangents_.write(outputs.back(), result[leaf]);
        }
        return outputs;
    }

private:
    void bind(Inst* parameter) {
        if (parameter->direction != Direction::In) declare(parameter);
        if (parameter->direction == Direction::Out) return;
        Nodes inputs;
        for (const Name name : leafNames(module_, valueTypeOf(parameter), parameter->name))
            inputs.push_back(tangents_.input(name));
        if (parameter->direction == Direction::In)
            nodes_[parameter] = std::move(inputs);
        else
            store(parameter, inputs);
    }

    void declare(Inst* root) {
        std::vector<Slot>& slots = slots_[root];
        for (const Name name : leafNames(module_, root->type->element, root->name))
            slots.push_back(tangents_.declare(name));
    }

    Nodes zeros(const Type* type) const { return Nodes(leafCount(module_, type), Node::Zero); }

    Nodes nodesOf(Inst* value) const {
        const auto known = nodes_.find(value);
        return known != nodes_.end() ? known->second : zeros(value->type);
    }

    bool isFollowed(Inst* address) const {
        return activity_.isActiveAddress(address) && slots_.contains(rootOf(address));
    }

    bool trace(Inst* inst) {
        if (inst->op == Op::Call) return traceCall(inst);
        if (inst->op == Op::Store && isFollowed(inst->operand(0))) store(inst->operand(0), nodesOf(inst->operand(1)));
        if (!activity_.isActive(inst)) return true;
        const Type* type = valueTypeOf(inst);
        if (!hasPlainLeaves(module_, type, one_->type) || leafCount(module_, type) > Tangents::mostInputs ||
            hasSteepEdge(inst))
            return false;
        if (inst->op == Op::Variable) {
            declare(inst);
        } else {
            Nodes nodes = traceValue(inst);
            nodes_[inst] = std::move(nodes);
        }
        return true;
    }

    bool traceCall(const Inst* call) {
        for (size_t index = 0; index < call->operandCount(); ++index) {
            Inst* address = call->operand(index);
            if (Callees::overwritesArgument(call, index) && isFollowed(address))
                store(address, zeros(address->type->element));
        }
        return !activity_.isActiveCall(call);
    }

    Nodes traceValue(Inst* inst) {
        Inst* first = inst->operand(0);
        Nodes nodes;
        const auto append = [&](Inst* value) { std::ranges::copy(nodesOf(value), std::back_inserter(nodes)); };
        switch (inst->op) {
        case Op::Load: return isFollowed(first) ? load(first) : zeros(inst->type);
        case Op::Field:
        case Op::Element: {
            const Nodes whole = nodesOf(first);
            return choose(narrow({{}}, first->type, inst), inst->type, [&](uint64_t leaf) { return whole[leaf]; });
        }
        case Op::Swizzle:
            for (const uint32_t index : swizzleIndices(inst)) nodes.push_back(nodesOf(first)[index]);
            return nodes;
        case Op::Splat:
            while (nodes.size() < leafCount(module_, inst->type)) append(first);
            return nodes;
        case Op::Construct:
            for (size_t part = 0; part < inst->operandCount(); ++part) {
                if (!inst->type->is(TypeKind::Struct) || hasLeaves(module_, inst->type, part))
                    append(inst->operand(part));
            }
            return nodes;
        case Op::Dot:
        case Op::Length: return {traceReduction(inst)};
        case Op::Normalize: return traceNormalize(inst);
        default: return traceByComponent(inst);
        }
    }

    /// Takes one step of a Field, an Element or the address of either.
    Choices narrow(const Choices& outer, const Type* whole, const Inst* step) {
        Inst* index = whole->is(TypeKind::Struct) ? nullptr : step->operand(1);
        const std::optional<int64_t> known = index != nullptr ? constantInteger(index) : step->immediate;
        Choices inner;
        for (uint32_t part = 0; part < whole->partCount(); ++part) {
            if (known && *known != part) continue;
            Inst* isNamed = known ? nullptr : builder_.binary(Op::Equal, index, module_.number(index->type, part));
            for (const Choice& choice : outer) {
                Inst* both = isNamed != nullptr ? isNamed : choice.condition;
                if (isNamed != nullptr && choice.condition != nullptr)
                    both = builder_.binary(Op::And, choice.condition, isNamed);
                inner.push_back({choice.offset + leafOffset(module_, whole, part), both});
            }
        }
        return inner;
    }

    Choices choicesOf(const Inst* address) {
        if (!isAddressStep(address)) return {{}};
        return narrow(choicesOf(address->operand(0)), address->operand(0)->type->element, address);
    }

    Term gated(Node node, Inst* condition, bool when) {
        if (condition == nullptr) return {node, one_};
        Inst* zero = module_.zero(one_->type);
        return {node, builder_.select(condition, when ? one_ : zero, when ? zero : one_), true};
    }

    template <typename NodeAt>
    Nodes choose(const Choices& choices, const Type* type, const NodeAt& nodeAt) {
        Nodes nodes = zeros(type);
        for (size_t leaf = 0; leaf < nodes.size(); ++leaf) {
            std::vector<Term> terms;
            for (const Choice& choice : choices)
                terms.push_back(gated(nodeAt(choice.offset + leaf), choice.condition, true));
            nodes[leaf] = tangents_.sum(terms);
        }
        return nodes;
    }

    Nodes load(Inst* address) {
        const std::vector<Slot>& slots = slots_.at(rootOf(address));
        return choose(choicesOf(address), address->type->element,
                      [&](uint64_t leaf) { return tangents_.read(slots[leaf]); });
    }

    void store(Inst* address, const Nodes& nodes) {
        const std::vector<Slot>& slots = slots_.at(rootOf(address));
        for (const auto& [offset, condition] : choicesOf(address)) {
            for (size_t leaf = 0; leaf < nodes.size(); ++leaf) {
                const Slot slot = slots[offset + leaf];
                Node node = nodes[leaf];
                if (condition != nullptr) {
                    const Term old = gated(tangents_.read(slot), condition, false);
                    node = tangents_.sum({gated(node, condition, true), old});
                }
                tangents_.write(slot, node);
            }
        }
    }

    /// Of a scalar, a vector or a matrix.
    Inst* component(Inst* value, size_t leaf) {
        if (value->op == Op::Splat) return value->operand(0);
        const Type* type = value->type;
        if (!type->is(TypeKind::Matrix)) return builder_.part(value, leaf);
        return builder_.part(builder_.part(value, leaf / type->columns), leaf % type->columns);
    }

    Nodes traceByComponent(Inst* inst) {
        std::vector<Nodes> operands;
        for (Inst* operand : inst->operands())
            operands.push_back(nodes_.contains(operand) ? nodes_.at(operand) : Nodes());
        Nodes nodes = zeros(inst->type);
        for (size_t leaf = 0; leaf < nodes.size(); ++leaf) {
            std::vector<Term> terms;
            Primitive primitive{inst};
            for (size_t index = 0; index < operands.size(); ++index) {
                if (operands[index].empty() || operands[index][leaf] == Node::Zero) continue;
                const Node from = operands[index][leaf];
                if (inst->op == Op::Select) {
                    terms.push_back(gated(from, component(inst->operand(0), leaf), index == 1));
                    continue;
                }
                if (primitive.result == nullptr && inst->op != Op::Add && inst->op != Op::Subtract) {
                    for (Inst* operand : inst->operands()) primitive.operands.push_back(component(operand, leaf));
                    primitive.result = component(inst, leaf);
                }
                terms.push_back({from, partial(primitive, index), mayHideOperand(inst, index)});
            }
            nodes[leaf] = tangents_.sum(terms);
        }
        return nodes;
    }

    Inst* partial(const Primitive& primitive, size_t operand) {
        switch (primitive.inst->op) {
        case Op::Add: return one_;
        case Op::Subtract: return operand == 0 ? one_ : module_.number(one_->type, -1);
        case Op::Multiply: return primitive.operands[1 - operand];
        default: return pullBack(builder_, primitive, operand, one_, false);
        }
    }

    void addDot(std::vector<Term>& terms, Inst* value, Inst* weights) {
        const Nodes nodes = nodesOf(value);
        for (size_t leaf = 0; leaf < nodes.size(); ++leaf) terms.push_back({nodes[leaf], component(weights, leaf)});
    }

    Node traceReduction(Inst* inst) {
        const Primitive primitive{inst, {inst->operands().begin(), inst->operands().end()}, inst};
        std::vector<Term> terms;
        for (size_t index = 0; index < inst->operandCount(); ++index) {
            if (nodes_.contains(inst->operand(index)))
                addDot(terms, inst->operand(index), pullBack(builder_, primitive, index, one_, false));
        }
        return tangents_.sum(terms);
    }

    /// The part of the tangent that lies across the vector, divided by its length.
    Nodes traceNormalize(Inst* inst) {
        Inst* vector = inst->operand(0);
        std::vector<Term> terms;
        addDot(terms, vector, inst);
        const Node along = tangents_.sum(terms);
        Inst* scale = builder_.divide(one_, builder_.emit(Op::Length, one_->type, {vector}));
        Nodes nodes = nodesOf(vector);
        for (size_t leaf = 0; leaf < nodes.size(); ++leaf) {
            const Term back{along, builder_.unary(Op::Negate, component(inst, leaf))};
            // An infinite component leaves the others zero.
            nodes[leaf] =
                tangents_.sum({{tangents_.sum({{nodes[leaf], one_}, back}), scale, suspects_.contains(vector)}});
        }
        return nodes;
    }

    Module& module_;
    Function* function_;
    const std::vector<size_t>& adjoints_;
    Activity activity_;
    Tangents& tangents_;
    Inst* one_;
    /// Just after the instruction that is being traced.
    Builder builder_;
    HashSet<const Inst*> suspects_;
    HashMap<const Inst*, Nodes> nodes_;
    HashMap<const Inst*, std::vector<Slot>> slots_;
};

}  // namespace

std::optional<std::vector<Slot>> traceTangents(Module& module, Function* function, const Sweeps& sweeps,
                                               bool mayBeDiscarded, Callees& callees, Tangents& tangents) {
    return Tracer(module, function, sweeps.adjoints, mayBeDiscarded, callees, tangents).run(sweeps.takesResultAdjoint);
}

}  // namespace slanglens::autodiff
