#include "lower/coerce.h"

#include <algorithm>

#include "lower/bytes.h"
#include "lower/padding.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using ir::TypeKind;

Values zeroParts(Emitter& out, const ir::Type* type) {
    Values parts;
    for (const ir::Field& field : type->fields) parts.push_back(out.module().zero(field.type));
    return parts;
}

ir::Inst* coerceNumeric(Emitter& out, ir::Inst* value, const ir::Type* type) {
    value = out.cast(value, type->scalar);
    const ir::Type* from = value->type;
    if (from == type) return value;
    if (from->is(TypeKind::Scalar)) return out.fill(type, value);
    if (from->is(TypeKind::Vector) && type->is(TypeKind::Vector) && type->count < from->count && !isKnown(value)) {
        const std::vector<uint32_t> first{0, 1, 2, 3};
        if (type->count <= first.size()) return out.swizzle(value, std::span(first).first(type->count));
    }
    if (from->is(TypeKind::Matrix) && type->is(TypeKind::Matrix) && type->count <= from->count &&
        type->columns <= from->columns) {
        Values rows;
        for (uint32_t row = 0; row < type->count; ++row)
            rows.push_back(coerce(out, out.partOf(value, row), type->element));
        return out.assemble(type, rows);
    }
    // A matrix grows into its padded form.
    if (from->is(TypeKind::Matrix) && type->is(TypeKind::Matrix) && from->count * from->columns > 1 &&
        (type->count == from->count || type->columns == from->columns)) {
        Values rows(type->count, out.module().zero(type->element));
        for (uint32_t row = 0; row < from->count; ++row) rows[row] = coerce(out, out.partOf(value, row), type->element);
        return out.assemble(type, rows);
    }
    Values scalars = out.scalarsOf(value);
    const size_t count = size_t{std::max(type->count, 1U)} * std::max(type->columns, 1U);
    scalars.resize(count, scalars.size() == 1 ? scalars[0] : out.integer(type, 0));
    return out.fromScalars(type, scalars);
}

const Union::Member* memberFor(const Union& from, sema::Type owner, const ir::Type* type) {
    if (owner != nullptr) return from.find(owner);
    const auto found = std::find_if(from.members.begin(), from.members.end(),
                                    [&](const Union::Member& member) { return from.type->part(member.field) == type; });
    return found != from.members.end() ? &*found : nullptr;
}

ir::Inst* wrap(Emitter& out, ir::Inst* value, const Union& into, sema::Type owner) {
    Context& context = out.context;
    if (into.isInterfaceValue()) {
        if (owner == nullptr) owner = context.types.sourceOf(value->type);
        if (owner == nullptr) context.broken("no source type for " + ir::toString(value->type));
    }
    if (owner != nullptr && into.form == Union::Form::Tagged) context.unions.add(into.interface, {owner, {}});
    const Union::Member* member = memberFor(into, owner, value->type);
    // The type is new to the union, so this pass will be done again.
    if (member == nullptr) return out.module().undefined(into.type);
    Values parts = zeroParts(out, into.type);
    if (into.form == Union::Form::Tagged) parts[0] = out.module().uintConstant(context.unions.tagOf(member->owner));
    parts[member->field] = coerce(out, value, into.type->part(member->field));
    return out.assemble(into.type, parts);
}

ir::Inst* unwrap(Emitter& out, ir::Inst* value, const Union& from, const ir::Type* type, sema::Type owner) {
    const Union::Member* member = memberFor(from, owner, type);
    return member != nullptr ? coerce(out, out.partOf(value, member->field), type) : out.nothing(type);
}

std::vector<int64_t> tagsOf(Context& context, const Union& of) {
    std::vector<int64_t> tags;
    for (const Union::Member& member : of.members) tags.push_back(context.unions.tagOf(member.owner));
    return tags;
}

ir::Inst* pack(Emitter& out, ir::Inst* value, const Union& from, const Union& into) {
    Context& context = out.context;
    const std::vector<Conformer> conformers = context.unions.conformersOf(into.interface);
    const std::vector<int64_t> ids = context.unions.idsOf(into.interface);
    return out.cases(out.partOf(value, 0), tagsOf(context, from), into.type, [&](size_t index) {
        const Union::Member& member = from.members[index];
        const auto conformer = std::find_if(conformers.begin(), conformers.end(),
                                            [&](const Conformer& each) { return each.type == member.owner; });
        Values parts = zeroParts(out, into.type);
        ir::Inst* id = out.module().uintConstant(ids[static_cast<size_t>(conformer - conformers.begin())]);
        parts[storedIdField] = out.assemble(into.type->part(storedIdField), {id, out.module().uintConstant(0)});
        const ir::Type* stored = context.types.stored(member.owner);
        if (!isPlainData(stored)) context.fail(diag::noBytes, sema::toString(member.owner));
        Values words = toWords(out, coerce(out, out.partOf(value, member.field), stored));
        const ir::Type* data = into.type->part(storedDataField);
        words.resize(data->partCount(), out.module().uintConstant(0));
        parts[storedDataField] = out.assemble(data, words);
        return out.assemble(into.type, parts);
    });
}

ir::Inst* unpack(Emitter& out, ir::Inst* value, const Union& from) {
    ir::Inst* data = out.partOf(value, storedDataField);
    Values words;
    for (uint32_t word = 0; word < data->type->partCount(); ++word) words.push_back(out.partOf(data, word));
    return unpackInterface(out, from.interface, out.partOf(out.partOf(value, storedIdField), 0), words);
}

/// To a base interface. Tags are the same in every union, so nothing needs testing.
ir::Inst* widen(Emitter& out, ir::Inst* value, const Union& from, const Union& into) {
    Values parts = zeroParts(out, into.type);
    parts[0] = out.partOf(value, 0);
    for (const Conformer& conformer : out.context.unions.conformersOf(from.interface)) {
        if (!out.context.unions.conforms(conformer.type, into.interface)) continue;
        out.context.unions.add(into.interface, {conformer.type, {}});
        const Union::Member* source = from.find(conformer.type);
        const Union::Member* target = into.find(conformer.type);
        if (source != nullptr && target != nullptr) parts[target->field] = out.partOf(value, source->field);
    }
    return out.assemble(into.type, parts);
}

/// Between a union's differential and `IDifferentiable`, which is that type's name in the source. Only the field of
/// the actual type is ever read, and the others are zero, so no tag is needed.
ir::Inst* regroup(Emitter& out, ir::Inst* value, const Union& from, const Union& into) {
    Values parts = zeroParts(out, into.type);
    for (const Union::Member& source : from.members) {
        if (into.isInterfaceValue() && source.concrete != nullptr) {
            out.context.unions.add(into.interface, {source.concrete, {}});
        }
        for (const Union::Member& target : into.members) {
            if (into.type->part(target.field) != from.type->part(source.field)) continue;
            if (from.form == into.form && source.owner != target.owner) continue;
            ir::Inst* part = out.partOf(value, source.field);
            ir::Inst*& sum = parts[target.field];
            sum = sum == out.module().zero(sum->type) ? part : addByParts(out, sum, part);
            if (into.isInterfaceValue()) parts[0] = out.module().uintConstant(out.context.unions.tagOf(target.owner));
        }
    }
    return out.assemble(into.type, parts);
}

ir::Inst* coerceUnions(Emitter& out, ir::Inst* value, const Union& from, const Union& into, sema::Type owner) {
    if (from.form == Union::Form::Differential || into.form == Union::Form::Differential) {
        return regroup(out, value, from, into);
    }
    if (from.isInterfaceValue() && into.isInterfaceValue()) return widen(out, value, from, into);
    // An associated type may itself be an interface.
    if (owner != nullptr && !into.isInterfaceValue()) {
        const Union::Member* member = into.find(owner);
        if (member == nullptr || into.type->part(member->field) == from.type) return wrap(out, value, into, owner);
    }
    return out.cases(out.partOf(value, 0), tagsOf(out.context, from), into.type, [&](size_t index) {
        const Union::Member& member = from.members[index];
        ir::Inst* part = out.partOf(value, member.field);
        if (!into.isInterfaceValue()) return wrap(out, part, into, member.owner);
        return coerce(out, part, into.type, isDynamic(member.concrete) ? nullptr : member.concrete);
    });
}

ir::Inst* coerceDynamic(Emitter& out, ir::Inst* value, const ir::Type* type, sema::Type owner) {
    Context& context = out.context;
    const Union* from = context.unions.find(value->type);
    const Union* into = context.unions.find(type);
    if (from != nullptr && from->form == Union::Form::Stored)
        return coerce(out, unpack(out, value, *from), type, owner);
    if (into != nullptr && into->form == Union::Form::Stored) {
        ir::Inst* tagged = coerce(out, value, context.types.lower(into->interface), owner);
        return pack(out, tagged, *context.unions.find(tagged->type), *into);
    }
    if (from == nullptr) return wrap(out, value, *into, owner);
    if (into == nullptr) return unwrap(out, value, *from, type, owner);
    return coerceUnions(out, value, *from, *into, owner);
}

ir::Inst* coercePointer(Emitter& out, ir::Inst* value, const ir::Type* type) {
    if (value->op == ir::Op::Zero) return out.module().zero(type);
    const ir::Type* address = out.module().scalarType(ScalarKind::UInt64);
    if (type == out.module().boolType()) return out.binary(ir::Op::NotEqual, value, out.module().zero(value->type));
    if (type->isNumeric()) return coerce(out, out.emit(ir::Op::Convert, address, {value}), type);
    return out.emit(ir::Op::Convert, type, {value->type->isNumeric() ? coerce(out, value, address) : value});
}

}  // namespace

ir::Inst* coerce(Emitter& out, ir::Inst* value, const ir::Type* type, sema::Type owner) {
    if (type->is(TypeKind::Void)) return nullptr;
    if (value == nullptr) return out.module().zero(type);
    const ir::Type* from = value->type;
    if (from == type) return value;
    if (isPadded(from)) return coerce(out, out.partOf(value, 0), type, owner);
    if (isPadded(type))
        return out.assemble(type, {coerce(out, value, type->part(0), owner), out.module().zero(type->part(1))});
    if (from->isNumeric() && type->isNumeric()) return coerceNumeric(out, value, type);
    Context& context = out.context;
    if (context.unions.find(from) != nullptr || context.unions.find(type) != nullptr) {
        return coerceDynamic(out, value, type, owner);
    }
    if (from->is(TypeKind::Pointer) || type->is(TypeKind::Pointer)) return coercePointer(out, value, type);
    if (refines(context, from, type) && type->is(TypeKind::Struct)) context.fail(diag::runTimeFunctionValue);
    if (from->partCount() == ir::unsized || type->partCount() == ir::unsized) {
        context.fail(diag::unsupported, "copying an array of unknown length");
    }
    if (type->partCount() > partLimit) context.fail(diag::limitExceeded, "the length of a converted array", partLimit);
    if (from->is(TypeKind::Struct) && from->fields.empty()) return out.module().zero(type);
    if (type->is(TypeKind::Array) && (from->is(TypeKind::Scalar) || from == type->element))
        return out.fill(type, coerce(out, value, type->element));
    if (from->is(TypeKind::Opaque) || type->is(TypeKind::Opaque)) {
        const bool isHandle = from->is(ir::OpaqueKind::DescriptorHandle) || type->is(ir::OpaqueKind::DescriptorHandle);
        if (isHandle && isPlainData(from) && isPlainData(type)) return reinterpret(out, value, type);
    } else if (from->partCount() == type->partCount()) {
        Values parts;
        for (uint32_t index = 0; index < type->partCount(); ++index) {
            parts.push_back(coerce(out, out.partOf(value, index), type->part(index), owner));
        }
        return out.assemble(type, parts);
    }
    context.fail(diag::unsupported, "converting '" + ir::toString(from) + "' to '" + ir::toString(type) + "'");
}

bool refines(Context& context, const ir::Type* actual, const ir::Type* declared) {
    if (actual == declared) return false;
    if (declared->is(TypeKind::Pointer)) return actual->is(TypeKind::Pointer) && actual->element == declared->element;
    if (declared->is(TypeKind::Array)) return declared->count == ir::unsized && actual->is(TypeKind::Array);
    const sema::Term* source = declared->is(TypeKind::Struct) ? context.types.sourceOf(declared) : nullptr;
    return source != nullptr && source->kind == sema::TermKind::Function;
}

ir::Inst* coerceLoosely(Emitter& out, ir::Inst* value, const ir::Type* type) {
    return value != nullptr && refines(out.context, value->type, type) ? value : coerce(out, value, type);
}

ir::Inst* unpackInterface(Emitter& out, sema::Type interface, ir::Inst* id, const Values& words) {
    Context& context = out.context;
    context.unions.addHostTypes(interface);
    const ir::Type* type = context.types.lower(interface);
    const std::vector<Conformer> conformers = context.unions.conformersOf(interface);
    const std::vector<int64_t> allIds = context.unions.idsOf(interface);
    std::vector<sema::Type> owners;
    std::vector<int64_t> ids;
    for (size_t index = 0; index < conformers.size(); ++index) {
        if (!isPlainData(context.types.stored(conformers[index].type))) continue;
        owners.push_back(conformers[index].type);
        ids.push_back(allIds[index]);
    }
    return out.cases(id, ids, type, [&](size_t index) {
        ir::Inst* stored = fromWords(out, context.types.stored(owners[index]), words);
        return coerce(out, coerce(out, stored, context.types.lower(owners[index])), type, owners[index]);
    });
}

ir::Inst* taggedDifferential(Emitter& out, ir::Inst* pair, const ir::Type* type) {
    ir::Inst* differential = out.partOf(pair, 1);
    const Union& from = *out.context.unions.find(differential->type);
    if (out.context.unions.find(pair->type->part(0))->form != Union::Form::Tagged)
        return coerce(out, differential, type);
    return out.cases(out.partOf(out.partOf(pair, 0), 0), tagsOf(out.context, from), type, [&](size_t index) {
        return coerce(out, out.partOf(differential, from.members[index].field), type);
    });
}

ir::Inst* addByParts(Emitter& out, ir::Inst* left, ir::Inst* right) {
    const ir::Type* type = left->type;
    if (type->hasFloats()) return out.compute(BinaryOp::Add, left, right);
    // What is not a float marks a value's presence, like a tag, and a zero lacks it.
    if (type->isNumeric()) {
        return type->scalar == ScalarKind::Bool ? out.compute(BinaryOp::Or, left, right)
                                                : out.binary(ir::Op::Max, left, right);
    }
    if (!type->is(TypeKind::Struct) && !type->is(TypeKind::Array)) return left;
    Values parts;
    for (uint32_t index = 0; index < type->partCount(); ++index) {
        parts.push_back(addByParts(out, out.partOf(left, index), out.partOf(right, index)));
    }
    return out.assemble(type, parts);
}

}  // namespace slanglens::lower
