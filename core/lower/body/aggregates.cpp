#include "lower/body/aggregates.h"

#include <algorithm>

#include "lower/body/calls.h"
#include "lower/body/expressions.h"
#include "lower/coerce.h"
#include "sema/body.h"
#include "sema/first_value.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

/// The operands, with each that is a pack replaced by its elements.
Places spread(Frame& frame, sema::Exprs operands, bool readsNow, bool keepsPacks = false) {
    Places parts;
    for (const sema::Expr* operand : operands) {
        const Place* place = lowerPlace(frame, operand);
        const bool isPack = !keepsPacks && frame.close(operand->type)->kind == sema::TermKind::Pack;
        for (size_t index = 0; index < (isPack ? place->type->partCount() : 1); ++index) {
            const Place* part = isPack ? partPlace(frame, place, index) : place;
            parts.push_back(readsNow ? valuePlace(frame, load(frame, part)) : part);
        }
    }
    return parts;
}

bool hasInitializers(Context& context, sema::Type type) {
    type = context.link(sema::withoutNoDiff(type));
    if (sema::is(type, sema::BuiltinType::Array)) return hasInitializers(context, (*type)[0]);
    if (sema::is(type, sema::BuiltinType::Tuple)) {
        const sema::Terms parts = (*type)[0]->arguments;
        const auto isKnownPart = [](sema::Type part) { return part->kind != sema::TermKind::Expand; };
        return (*type)[0]->kind == sema::TermKind::Pack && std::ranges::all_of(parts, isKnownPart) &&
               std::ranges::any_of(parts, [&](sema::Type part) { return hasInitializers(context, part); });
    }
    if (!sema::isRefTo(type, sema::DeclKind::Struct) || type->decl->builtin != sema::BuiltinType::NotBuiltin)
        return false;
    const sema::Type base = sema::baseStructOf(type);
    const sema::Decls fields = sema::fieldsOf(type->decl);
    return (base != nullptr && hasInitializers(context, base)) ||
           std::any_of(fields.begin(), fields.end(), [&](sema::Decl* field) {
               return sema::firstValueOf(field) != nullptr ||
                      hasInitializers(context, sema::typeOf(memberOf(type, field)));
           });
}

bool hasWrittenConstructor(sema::Type type) {
    return std::ranges::any_of(sema::membersOf(type->decl),
                               [](const sema::Decl* member) { return member->kind == sema::DeclKind::Constructor; });
}

/// Runs the `__init()` that the struct's author wrote. Null when there is none.
ir::Inst* constructByDefault(Frame& frame, sema::Type type) {
    type = frame.context.link(sema::withoutNoDiff(type));
    if (!sema::isRefTo(type, sema::DeclKind::Struct) || sema::isInLibrary(type->decl)) return nullptr;
    for (sema::Decl* member : sema::membersOf(type->decl)) {
        if (member->kind == sema::DeclKind::Constructor && sema::parametersOf(member).empty() &&
            sema::ownGenericParameters(member).empty()) {
            return call(frame, memberOf(type, member), {});
        }
    }
    return nullptr;
}

/// Null when the field has none of its own. The struct's type may still name generic parameters.
ir::Inst* firstValue(Frame& frame, sema::Type type, sema::Decl* field) {
    const sema::Expr* initializer = sema::firstValueOf(field);
    if (initializer == nullptr) return nullptr;
    const Override arguments(frame.arguments, frame.context.link(frame.close(type))->arguments);
    const Override packIndex(frame.packIndex, std::nullopt);
    const Override isLibrary(frame.isLibrary, frame.isLibrary || sema::isInLibrary(field));
    frame.usage.scan(initializer);
    return lowerValue(frame, initializer);
}

ir::Inst* defaultOfField(Frame& frame, sema::Type type, sema::Decl* field) {
    ir::Inst* first = firstValue(frame, type, field);
    return first != nullptr ? first : defaultValue(frame, sema::typeOf(memberOf(type, field)));
}

bool hasBitFields(sema::Decls fields) {
    return std::any_of(fields.begin(), fields.end(), [](const sema::Decl* field) {
        return field->syntax != nullptr && field->syntax->bitWidth != nullptr;
    });
}

}  // namespace

ir::Inst* lowerConstruct(Frame& frame, const sema::Expr* expr) {
    Emitter& out = frame.out;
    const Places operands = spread(frame, expr->operands, true);
    frame.at(expr->range);
    const ir::Type* type = frame.typeOf(expr->type);
    Values values;
    if (type->is(ir::TypeKind::Array)) {
        for (const Place* operand : operands) {
            const bool isComponent = !operand->type->is(ir::TypeKind::Array);
            for (uint32_t index = 0; index < (isComponent ? 1 : operand->type->count); ++index) {
                values.push_back(
                    coerce(out, isComponent ? operand->inst : out.partOf(operand->inst, index), type->element));
            }
        }
        values.resize(type->count, frame.module.zero(type->element));
        return out.assemble(type, values);
    }
    for (const Place* operand : operands) values.push_back(out.cast(operand->inst, type->scalar));
    const auto all = [&](auto test) { return std::all_of(values.begin(), values.end(), test); };
    if (values.size() == type->count && all([&](const ir::Inst* value) { return value->type == type->element; })) {
        return out.assemble(type, values);
    }
    const size_t count = size_t{std::max(type->count, 1U)} * std::max(type->columns, 1U);
    size_t given = 0;
    for (const ir::Inst* value : values) given += std::max(value->type->count, 1U);
    if (type->is(ir::TypeKind::Vector) && values.size() > 1 && given == count && !all(isKnown) &&
        all([](const ir::Inst* value) { return !value->type->is(ir::TypeKind::Matrix); })) {
        return out.construct(type, values);
    }
    Values scalars;
    for (ir::Inst* value : values) {
        for (ir::Inst* scalar : out.scalarsOf(value)) scalars.push_back(scalar);
    }
    scalars.resize(count, out.integer(type, 0));
    return out.fromScalars(type, scalars);
}

ir::Inst* lowerAggregate(Frame& frame, const sema::Expr* expr) {
    Emitter& out = frame.out;
    const sema::Type source = frame.context.link(frame.close(expr->type));
    const bool isUsers =
        sema::isRefTo(source, sema::DeclKind::Struct) && source->decl->builtin == sema::BuiltinType::NotBuiltin;
    const Places operands = spread(frame, expr->operands, true, isUsers);
    frame.at(expr->range);
    const ir::Type* type = frame.context.types.lower(source);
    if (type->count == ir::unsized)
        type = frame.module.arrayType(type->element, static_cast<uint32_t>(operands.size()));
    if (type->is(ir::TypeKind::Scalar))
        return operands.empty() ? frame.module.zero(type) : coerce(out, operands[0]->inst, type);
    ir::Inst* rest =
        type->is(ir::TypeKind::Array) && operands.size() < type->count
            ? defaultValue(frame, (*(sema::is(expr->type, sema::BuiltinType::Array) ? expr->type : source))[0])
            : nullptr;
    if (rest != nullptr && operands.empty()) return out.fill(type, rest);
    if (type->partCount() > partLimit)
        frame.context.fail(diag::limitExceeded, "the length of an initialized array", partLimit);
    Values parts;
    for (size_t index = 0; index < type->partCount(); ++index) {
        parts.push_back(coerce(out, index < operands.size() ? operands[index]->inst : rest, type->part(index)));
    }
    return out.assemble(type, parts);
}

const Place* packPlace(Frame& frame, const sema::Expr* expr) {
    return packOf(frame, spread(frame, expr->operands, !expr->isMutable));
}

const Place* packOf(Frame& frame, const Places& parts) {
    std::vector<const ir::Type*> types;
    for (const Place* part : parts) types.push_back(part->type);
    return frame.add({.kind = Place::Kind::Parts, .type = frame.context.types.tuple(types), .parts = parts});
}

ir::Inst* defaultValue(Frame& frame, sema::Type type) {
    Context& context = frame.context;
    Emitter& out = frame.out;
    const Nesting nesting(context, frame.depth, codeNestingLimit, "the nesting of code");
    type = context.link(sema::withoutNoDiff(type));
    const ir::Type* lowered = frame.typeOf(type);
    if (!hasInitializers(context, type)) return out.nothing(lowered);
    if (lowered->is(ir::TypeKind::Array)) return out.fill(lowered, defaultValue(frame, (*type)[0]));
    Values parts;
    if (sema::is(type, sema::BuiltinType::Tuple)) {
        for (const sema::Type part : (*type)[0]->arguments) parts.push_back(defaultValue(frame, part));
        return out.assemble(lowered, parts);
    }
    const sema::Type base = sema::baseStructOf(type);
    const sema::Decls fields = sema::fieldsOf(type->decl);
    const bool readsFields = std::any_of(fields.begin(), fields.end(), [](sema::Decl* field) {
        return sema::initializerOf(field) != nullptr && sema::mentionsThis(sema::initializerOf(field));
    });
    if (readsFields || hasBitFields(fields)) {
        const Place* object = addressPlace(frame, out.variableWith(frame.module.zero(lowered)));
        const Override self(frame.self, object);
        if (base != nullptr) store(frame, partPlace(frame, object, 0), defaultValue(frame, base));
        for (sema::Decl* field : fields)
            store(frame, fieldPlace(frame, object, field), defaultOfField(frame, type, field));
        return load(frame, object);
    }
    // Without a variable, so that it can be a constant.
    if (base != nullptr) parts.push_back(defaultValue(frame, base));
    for (sema::Decl* field : fields)
        parts.push_back(coerce(out, defaultOfField(frame, type, field), lowered->part(parts.size())));
    return out.assemble(lowered, parts);
}

bool startsAtDefault(const Context& context, const sema::Decl* variable, const ir::Type* type) {
    return context.request.initializesAll && !sema::isInLibrary(variable) && !ir::holdsOpaque(type) &&
           !type->is(ir::TypeKind::Void) && !variable->has(syntax::Modifier::GroupShared) &&
           !variable->has(syntax::Modifier::Extern);
}

ir::Inst* defaultOf(Frame& frame, sema::Decl* variable) {
    return defaultValue(frame, frame.close(sema::typeOf(variable)));
}

void initializeFields(Frame& frame, const Place* object, sema::Type type,
                      const std::function<bool(const sema::Decl*)>& skip) {
    if (!sema::isRefTo(type, sema::DeclKind::Struct)) return;
    const Override self(frame.self, object);
    const sema::Type base = sema::baseStructOf(type);
    if (ir::Inst* inherited = base != nullptr ? constructByDefault(frame, base) : nullptr) {
        store(frame, partPlace(frame, object, 0), inherited);
    } else if (base != nullptr && !hasWrittenConstructor(base)) {
        initializeFields(frame, partPlace(frame, object, 0), base, skip);
    }
    for (sema::Decl* field : sema::fieldsOf(type->decl)) {
        ir::Inst* value = skip(field) ? nullptr : firstValue(frame, type, field);
        if (value != nullptr) store(frame, fieldPlace(frame, object, field), value);
    }
}

}  // namespace slanglens::lower
