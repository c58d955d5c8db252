#include "lower/source_types.h"

#include <algorithm>

#include "lower/constants.h"
#include "sema/types.h"

namespace slanglens::lower {

using ir::SourceType;
using ir::SourceVariable;

namespace {

SourceVariable::Kind kindOf(const GlobalValue& value) {
    if (value.address == nullptr || value.address->has(ir::Mark::Immutable)) return SourceVariable::Kind::Constant;
    switch (value.address->type->space) {
    case ir::AddressSpace::Uniform: return SourceVariable::Kind::Uniform;
    case ir::AddressSpace::Workgroup: return SourceVariable::Kind::GroupShared;
    default: return SourceVariable::Kind::Static;
    }
}

bool isOutsideFunctions(const sema::Decl* decl) {
    const sema::DeclKind owner = decl->parent->kind;
    return owner == sema::DeclKind::Module || owner == sema::DeclKind::Namespace || owner == sema::DeclKind::Struct ||
           owner == sema::DeclKind::Extension;
}

}  // namespace

const SourceType* SourceTypes::of(sema::Type type, const ir::Type* lowered) {
    type = context_.link(sema::withoutNoDiff(type));
    if (type->hasOpened) type = context_.unions.generalize(type);
    const Union* dynamic = context_.unions.find(lowered);
    // Lowering has seen through the interface.
    if (const sema::Term* concrete = context_.types.sourceOf(lowered);
        isDynamic(type) && dynamic == nullptr && concrete != nullptr)
        type = concrete;
    const SourceType*& known = known_[{type, lowered}];
    if (known != nullptr) return known;
    SourceType& result = context_.module.sourceMap->types.emplace_back(SourceType{Name(sema::toString(type)), lowered});
    known = &result;

    if (dynamic != nullptr) {
        if (dynamic->form != Union::Form::Tagged) return &result;
        result.kind = SourceType::Kind::Interface;
        for (const Union::Member& member : dynamic->members) {
            result.members.push_back({.type = of(member.concrete, lowered->part(member.field)),
                                      .field = member.field,
                                      .tag = context_.unions.tagOf(member.owner)});
        }
    } else if (sema::isRefTo(type, sema::DeclKind::Enum)) {
        addCases(result, type);
    } else if (lowered->is(ir::TypeKind::Struct)) {
        addFields(result, type);
    } else if (!lowered->isNumeric() && lowered->element != nullptr && !type->arguments.empty() &&
               (*type)[0]->kind != sema::TermKind::Constant) {
        result.element = of((*type)[0], lowered->element);
    }
    return &result;
}

void SourceTypes::addCases(SourceType& result, sema::Type type) {
    result.kind = SourceType::Kind::Enum;
    for (sema::Decl* member : sema::membersOf(type->decl)) {
        const sema::Term* constant = member->kind == sema::DeclKind::EnumCase ? sema::constantOf(member) : nullptr;
        if (constant == nullptr) continue;
        if (const auto value = evaluate(context_, sema::substitute(context_.program, constant, type->arguments)))
            result.cases.push_back({member->name, convert(*value, result.lowered->scalar).integer()});
    }
}

void SourceTypes::addFields(SourceType& result, sema::Type type) {
    const ir::Type* lowered = result.lowered;
    const auto add = [&](sema::Type part, uint32_t field) {
        result.members.push_back({lowered->fields[field].name, of(part, lowered->part(field)), field});
    };
    if (sema::is(type, sema::BuiltinType::Tuple)) type = (*type)[0];
    if (type->kind == sema::TermKind::Pack && type->arguments.size() == lowered->partCount()) {
        for (uint32_t field = 0; field < lowered->partCount(); ++field) add((*type)[field], field);
        return;
    }
    if (sema::is(type, sema::BuiltinType::Optional) && lowered->partCount() == 2) {
        result.kind = SourceType::Kind::Optional;
        return add((*type)[0], 0);
    }
    // Any other struct, such as a pair or a padded form, shows its fields as the IR has them.
    if (!sema::isRefTo(type, sema::DeclKind::Struct) || type->decl->builtin != sema::BuiltinType::NotBuiltin ||
        context_.types.sourceOf(lowered) != type || lowered->range != type->decl->range)
        return;
    if (const sema::Type base = sema::baseStructOf(type)) add(base, 0);
    for (sema::Decl* field : sema::fieldsOf(type->decl)) {
        const FieldSlot slot = context_.types.slotOf(lowered, field);
        if (slot.isAbsent) continue;
        const sema::Type part = sema::typeOf(memberOf(type, field));
        const ir::Type* held = slot.bitCount != 0 ? context_.types.lower(part) : lowered->part(slot.index);
        result.members.push_back({field->name, of(part, held), slot.index, slot.bitCount, slot.firstBit});
    }
}

void describeGlobals(Context& context) {
    // Describing a type may name more of them.
    const std::vector<std::pair<const sema::Term*, GlobalValue>> globals(context.globals.values().begin(),
                                                                         context.globals.values().end());
    std::vector<SourceVariable> described;
    for (const auto& [term, value] : globals) {
        ir::Inst* held = value.address != nullptr ? value.address : value.constant;
        if (held == nullptr || sema::isInLibrary(term->decl) || !isOutsideFunctions(term->decl)) continue;
        const bool isAddress = value.address != nullptr;
        const bool isMember = term->decl->parent->kind != sema::DeclKind::Module;
        described.push_back(
            {.name = isMember ? Name(sema::toString(term)) : term->decl->name,
             .range = term->decl->range,
             .type = context.sourceTypes->of(sema::typeOf(term), isAddress ? held->type->element : held->type),
             .kind = kindOf(value),
             .isAddress = isAddress,
             .global = held});
    }
    std::ranges::sort(described, {}, [](const SourceVariable& variable) {
        return std::tuple(variable.range.segment, variable.range.first, variable.name.text());
    });
    std::vector<SourceVariable>& variables = context.module.sourceMap->variables;
    variables.insert(variables.end(), described.begin(), described.end());
}

}  // namespace slanglens::lower
