// Scalar replacement of local structs and small arrays.
#include "base/diagnostic.h"
#include "opt/steps.h"

namespace slanglens::opt {

using namespace ir;

namespace {

constexpr uint32_t longestSplitArray = 16;

bool canSplit(Module& module, const Type* type) {
    for (size_t index = 0; index < type->fields.size(); ++index) {
        if (module.dropsDerivative(type, index)) return false;
    }
    return type->is(TypeKind::Struct) ||
           (type->is(TypeKind::Array) && type->count <= longestSplitArray && type->length == nullptr);
}

/// The part that a field or an element instruction names, when that is known and in range.
std::optional<size_t> partNamedBy(const Inst* inst, const Type* whole) {
    if (inst->op == Op::Field || inst->op == Op::FieldAddress) return static_cast<size_t>(inst->immediate);
    if (inst->op != Op::Element && inst->op != Op::ElementAddress) return std::nullopt;
    const std::optional<int64_t> index = constantInteger(inst->operand(1));
    if (!index || *index < 0 || *index >= whole->count) return std::nullopt;
    return static_cast<size_t>(*index);
}

HashSet<const Inst*> findCandidates(Module& module, Insts insts, const Escaping& escaping) {
    HashSet<const Inst*> candidates;
    HashMap<const Inst*, int> wholeUses;
    HashSet<const Inst*> usedInParts;
    for (const Inst* inst : insts) {
        if (inst->op == Op::Variable && !escaping.contains(inst) && canSplit(module, inst->type->element))
            candidates.insert(inst);
        if (candidates.empty()) continue;
        for (const Inst* operand : inst->operands()) {
            const Inst* variable = operand->op == Op::Load ? operand->operand(0) : operand;
            if (variable->op != Op::Variable || !candidates.contains(variable)) continue;
            if (partNamedBy(inst, variable->type->element)) {
                usedInParts.insert(variable);
            } else if (operand != variable) {
                // One use as a whole, such as returning it, costs one Construct. More would bloat the code.
                if (inst->op == Op::Element || ++wholeUses[variable] > 1) candidates.erase(variable);
            } else if (inst->op != Op::Load && inst->op != Op::Store) {
                candidates.erase(variable);
            }
        }
    }
    for (auto at = candidates.begin(); at != candidates.end();)
        at = usedInParts.contains(*at) ? std::next(at) : candidates.erase(at);
    return candidates;
}

Name partName(const Inst* variable, size_t index) {
    const Type* type = variable->type->element;
    const std::string part = type->is(TypeKind::Struct) ? type->fields[index].name.str() : std::to_string(index);
    if (variable->name.empty()) return type->is(TypeKind::Struct) ? Name(part) : Name();
    return Name(fmt::format("{}_{}", variable->name, part));
}

}  // namespace

bool splitAggregates(Module& module, Insts insts, const Escaping& escaping) {
    const HashSet<const Inst*> candidates = findCandidates(module, insts, escaping);
    if (candidates.empty()) return false;
    HashMap<const Inst*, std::vector<Inst*>> pieces;
    for (Inst* inst : insts) {
        Builder builder(module, inst);
        if (candidates.contains(inst)) {
            const Type* type = inst->type->element;
            std::vector<Inst*>& parts = pieces[inst];
            for (size_t index = 0; index < type->partCount(); ++index)
                parts.push_back(builder.variable(type->part(index), partName(inst, index)));
            inst->remove();
            continue;
        }
        const auto found = inst->operandCount() > 0 ? pieces.find(inst->operand(0)) : pieces.end();
        if (found == pieces.end()) continue;
        const std::vector<Inst*>& parts = found->second;
        if (const std::optional<size_t> index = partNamedBy(inst, found->first->type->element)) {
            inst->replaceWith(parts[*index]);
        } else if (inst->op == Op::Load) {
            std::vector<Inst*> values;
            for (Inst* part : parts) values.push_back(builder.load(part));
            inst->replaceWith(builder.construct(inst->type, values));
        } else {
            for (size_t at = 0; at < parts.size(); ++at) builder.store(parts[at], builder.part(inst->operand(1), at));
            inst->remove();
        }
    }
    return true;
}

}  // namespace slanglens::opt
