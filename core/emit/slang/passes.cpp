#include "emit/slang/passes.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/letters.h"
#include "ir/builder.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr int64_t gradientPart = 1;

Name gradientName(Name variable) {
    const std::string name = variable == "this" ? "self" : variable.str();
    return Name("d" + (name.size() > 1 ? capitalized(name) : name));
}

bool alwaysStores(const Inst* inst, const Inst* place) {
    if (inst->op == Op::Store) return inst->operand(0) == place;
    const auto sets = [&](const Region* region) {
        for (const Inst* inner : *region) {
            if (alwaysStores(inner, place)) return true;
        }
        return false;
    };
    return inst->op == Op::If && inst->regions.size() == 2 && std::ranges::all_of(inst->regions, sets);
}

/// Slang can say the zero of an array or a struct only in a declaration, and so not inside `diffPair`.
Inst* spelledZero(Module& module, Builder& builder, const Type* type) {
    if (!type->isPair || type->part(0)->isNumeric()) return module.zero(type);
    std::vector<Inst*> parts;
    for (size_t index = 0; index < type->partCount(); ++index) {
        Inst* variable = builder.variable(type->part(index), Name(index == 0 ? "unset" : "dUnset"));
        builder.store(variable, module.zero(type->part(index)));
        parts.push_back(builder.load(variable));
    }
    return builder.construct(type, parts);
}

/// The addresses of the pair's gradient. Empty when the pair is also used whole, or its value is written.
std::vector<Inst*> gradientAddresses(const std::vector<Inst*>& insts, const Inst* pair) {
    std::vector<Inst*> addresses;
    for (Inst* inst : insts) {
        for (size_t index = 0; index < inst->operandCount(); ++index) {
            Inst* operand = inst->operand(index);
            if (operand == pair && inst->op != Op::FieldAddress) return {};
            if (operand == pair && inst->immediate == gradientPart) addresses.push_back(inst);
            if (rootOf(operand) != pair || (inst->op != Op::Store && inst->op != Op::Call)) continue;
            while (operand->operand(0) != pair) operand = operand->operand(0);
            if (operand->immediate != gradientPart) return {};
        }
    }
    return addresses;
}

/// The innermost step of the address that goes into a pair, or null.
Inst* stepIntoPair(Inst* address, const IsRealPair& isRealPair) {
    for (; address->op == Op::FieldAddress || address->op == Op::ElementAddress; address = address->operand(0)) {
        if (isRealPair(address->operand(0)->type->element)) return address;
    }
    return nullptr;
}

Inst* rebase(Builder& builder, Inst* address, const Inst* from, Inst* to) {
    if (address == from) return to;
    Inst* outer = rebase(builder, address->operand(0), from, to);
    return address->op == Op::FieldAddress ? builder.fieldAddress(outer, static_cast<size_t>(address->immediate))
                                           : builder.elementAddress(outer, address->operand(1));
}

void writeWholePair(Module& module, Inst* writer, const IsRealPair& isRealPair) {
    for (size_t index = 0; index < (writer->op == Op::Store ? 1 : writer->operandCount()); ++index) {
        Inst* step = stepIntoPair(writer->operand(index), isRealPair);
        if (step == nullptr) continue;
        Builder builder(module, writer);
        const Name name = rootOf(step)->name;
        Inst* copy =
            builder.variableWith(builder.load(step), step->immediate == gradientPart ? gradientName(name) : name);
        writer->setOperand(index, rebase(builder, writer->operand(index), step, copy));
        builder.moveTo(writer->parent, writer->next);
        Inst* pair = step->operand(0);
        const auto part = [&](int64_t which) {
            return builder.load(which == step->immediate ? copy
                                                         : builder.fieldAddress(pair, static_cast<size_t>(which)));
        };
        writeWholePair(module, builder.store(pair, builder.construct(pair->type->element, {part(0), part(1)})),
                       isRealPair);
    }
}

bool isPairUpdate(const Inst* inst) {
    return inst != nullptr && inst->op == Op::Store && inst->operand(0)->op == Op::Parameter &&
           inst->operand(0)->direction == Direction::InOut && inst->operand(1)->op == Op::Construct &&
           inst->operand(1)->type->isPair;
}

/// Unnamed, a later gradient would be computed after an earlier pair is written, and so need a copy of its value.
void nameGradients(const std::vector<Inst*>& insts) {
    if (std::count_if(insts.begin(), insts.end(), isPairUpdate) < 2) return;
    for (const Inst* inst : insts) {
        Inst* gradient = isPairUpdate(inst) ? inst->operand(1)->operand(gradientPart) : nullptr;
        if (gradient != nullptr && gradient->parent != nullptr && gradient->op != Op::Load && gradient->name.empty())
            gradient->name = gradientName(inst->operand(0)->name);
    }
}

void turnTestRound(Module& module, Inst* branch) {
    const Inst* test = branch->operand(0);
    const bool isOrder = isOrdering(test->op) && !test->operand(0)->type->hasFloats();
    if (!branch->regions[0]->empty() || !test->name.empty() || (!isEquality(test->op) && !isOrder)) return;
    // The printer turns the test of a loop round itself.
    if (!branch->regions[1]->empty() && branch->regions[1]->first->op == Op::Break) return;
    const Op opposite = test->op == Op::Equal       ? Op::NotEqual
                        : test->op == Op::NotEqual  ? Op::Equal
                        : test->op == Op::Less      ? Op::GreaterEqual
                        : test->op == Op::LessEqual ? Op::Greater
                        : test->op == Op::Greater   ? Op::LessEqual
                                                    : Op::Less;
    branch->setOperand(0, Builder(module, branch).binary(opposite, test->operand(0), test->operand(1)));
    std::swap(branch->regions[0], branch->regions[1]);
    branch->parent->markChanged();
}

/// Next to its loop, the counter's first value goes into the head of a `for`.
void startCounterLast(Inst* loop) {
    const Inst* step = loop->regions[1]->last;
    if (step == nullptr || step->op != Op::Store || step->operand(0)->op != Op::Variable) return;
    const Inst* counter = step->operand(0);
    for (Inst* inst = loop->previous; inst != nullptr && inst->regions.empty(); inst = inst->previous) {
        const Insts operands = inst->operands();
        if (std::find(operands.begin(), operands.end(), counter) == operands.end()) continue;
        if (inst->op == Op::Store && operands[0] == counter && isConstant(operands[1]))
            loop->parent->insert(inst, loop);
        return;
    }
}

bool isEmptyAggregate(const Inst* value) {
    return (value->op == Op::Zero || value->op == Op::Undefined) && !value->type->isPair &&
           (value->type->is(TypeKind::Struct) || value->type->is(TypeKind::Array));
}

bool buildsStruct(const Inst* value) {
    return value->op == Op::Construct && value->type->is(TypeKind::Struct) && !value->type->isPair;
}

void storeByField(Builder& builder, Inst* address, Inst* value) {
    const bool isOpen =
        isConstant(value) && value->op == Op::Construct && !value->type->isNumeric() && !value->type->isPair;
    if (!isOpen) {
        builder.store(address, value);
        return;
    }
    for (size_t index = 0; index < value->operandCount(); ++index)
        storeByField(builder, builder.partAddress(address, index), value->operand(index));
}

Inst* builtByField(Builder& builder, const Inst* value) {
    Inst* variable = builder.variable(value->type, value->name);
    for (size_t index = 0; index < value->operandCount(); ++index)
        storeByField(builder, builder.fieldAddress(variable, index), value->operand(index));
    return builder.load(variable);
}

}  // namespace

void gatherGradientsInLocals(Module& module, Function* function, const IsRealPair& isRealPair) {
    const std::vector<Inst*> insts = allInsts(function->body);
    std::vector<std::pair<Inst*, Inst*>> gathered;
    Builder builder(module);
    builder.range = function->range;
    Inst* const first = function->body->first;
    for (Inst* pair : function->parameters) {
        if (pair->direction != Direction::InOut || !isRealPair(pair->type->element)) continue;
        const std::vector<Inst*> addresses = gradientAddresses(allInsts(function->body), pair);
        if (addresses.empty()) continue;
        builder.moveTo(function->body, first->parent != nullptr ? first : function->body->first);
        Inst* local =
            builder.variableWith(builder.load(builder.fieldAddress(pair, gradientPart)), gradientName(pair->name));
        for (Inst* address : addresses) address->replaceWith(local);
        gathered.emplace_back(pair, local);
    }
    const auto writeBack = [&](Region* region, Inst* before) {
        builder.moveTo(region, before);
        for (const auto& [pair, local] : gathered) {
            Inst* value = builder.load(builder.fieldAddress(pair, 0));
            builder.store(pair, builder.construct(pair->type->element, {value, builder.load(local)}));
        }
    };
    for (Inst* inst : insts) {
        if (inst->op == Op::Return) writeBack(inst->parent, inst);
    }
    if (!function->body->endsInExit()) writeBack(function->body, nullptr);
}

void writeWholePairs(Module& module, Function* function, const IsRealPair& isRealPair) {
    for (Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Store || inst->op == Op::Call) writeWholePair(module, inst, isRealPair);
    }
}

void polish(Module& module, Function* function) {
    const std::vector<Inst*> insts = allInsts(function->body);
    nameGradients(insts);
    for (Inst* inst : insts) {
        if (inst->op == Op::Loop) startCounterLast(inst);
        if (inst->op == Op::If) turnTestRound(module, inst);
        for (size_t index = 0; index < inst->operandCount() && inst->op != Op::Store; ++index) {
            if (!isEmptyAggregate(inst->operand(index))) continue;
            Builder builder(module, inst);
            inst->setOperand(index, builder.load(builder.variableWith(inst->operand(index), Name("zero"))));
        }
    }
}

void assignFields(Module& module, Function* function) {
    for (Inst* inst : allInsts(function->body)) {
        Builder builder(module, inst);
        for (size_t index = 0; index < inst->operandCount(); ++index) {
            const Inst* operand = inst->operand(index);
            if (isConstant(operand) && buildsStruct(operand)) inst->setOperand(index, builtByField(builder, operand));
            if (operand->op == Op::Zero) inst->setOperand(index, spelledZero(module, builder, operand->type));
        }
        if (buildsStruct(inst)) inst->replaceWith(builtByField(builder, inst));
    }
}

void zeroPartlySet(Module& module, Function* function) {
    HashSet<const Inst*> seen;
    for (Inst* user : allInsts(function->body)) {
        for (Inst* place : user->operands()) {
            const bool isOut = place->op == Op::Parameter && place->direction == Direction::Out;
            // Zeroing a tape would cost as much as filling it.
            const bool isLocal = place->op == Op::Variable && !place->type->element->is(TypeKind::Array);
            if ((!isOut && !isLocal) || !seen.insert(place).second || user->op == Op::Call) continue;
            const Region* home = isOut ? function->body : place->parent;
            Inst* statement = user;
            while (statement->parent != home) statement = statement->owner();
            const bool isBuiltInParts = isLocal && statement == user;
            if (isBuiltInParts || alwaysStores(statement, place)) continue;
            Builder builder(module, statement);
            builder.store(place, spelledZero(module, builder, place->type->element));
        }
    }
}

void addComment(Module& module, Inst* before, std::string_view text) {
    Builder(module, before).emit(Op::TargetCode, module.voidType(), Insts())->name = Name(fmt::format("// {}", text));
}

}  // namespace slanglens::emit
