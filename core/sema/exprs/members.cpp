#include "sema/exprs/members.h"

#include <algorithm>

#include "base/diagnostics/common.h"
#include "base/diagnostics/constants.h"
#include "base/diagnostics/names.h"
#include "sema/conformance.h"
#include "sema/decls/state.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/constants.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/names.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"
#include "sema/exprs/rivals.h"
#include "sema/exprs/suggestions.h"
#include "sema/exprs/swizzles.h"
#include "sema/exprs/variables.h"

namespace slanglens::sema::exprs {
namespace {

/// After `x.`, a cursor anywhere in the blank space that follows is at the missing name.
bool isNameProbed(const Context& context, const syntax::Expr& expr) {
    if (context.probe == nullptr || !context.probe->onName || context.probeSawName) return false;
    if (!expr.name.empty() && context.isProbed(expr.nameRange)) return true;
    const SourceRange base = expr.operands[0]->range;
    if (!base.valid() || expr.range.last <= base.last) return false;
    const SourceManager& sources = context.program.sources();
    const FileRange dot = sources.resolve({base.segment, base.last + 1, base.last + 1});
    return dot.file == context.probe->file && dot.end <= context.probe->offset &&
           context.probe->offset <= sources.file(dot.file).text().find_first_not_of(" \t\r\n", dot.end);
}

Group groupNamed(Name name, SourceRange nameRange, LookupResult candidates) {
    Group group;
    group.name = name;
    group.nameRange = nameRange;
    group.candidates = std::move(candidates);
    return group;
}

/// A type's members include those of its bases, so no base can name one.
bool awaitsBase(Decl* site, Type type) {
    if (site->kind != DeclKind::Inheritance || isInLibrary(site) || type->kind != TermKind::Ref) return false;
    if (site->parent->kind == DeclKind::Extension && typeOf(site->parent) == type) return true;
    const auto isOpen = [](Decl* base) { return stateOf(base).type.openAt != 0; };
    return isTypeScope(type->decl) && std::ranges::any_of(basesOf(type->decl), isOpen);
}

Operand memberOfType(Context& context, Type type, const syntax::Expr& expr) {
    type = withoutNoDiff(type);
    if (awaitsBase(context.site, type))
        return context.fail(expr.range, diag::memberInOwnBase, expr.name, toString(type));
    LookupResult found = lookupMember(context.site, type, expr.name);
    if (!found.empty())
        return resolveName(context, groupNamed(expr.name, expr.nameRange, std::move(found)), expr.range);
    if (expr.name == "This") return Operand::ofType(type, expr.range);
    return context.fail(expr.nameRange, diag::noSuchMember, toString(type), expr.name,
                        suggestMember(context, type, expr.name));
}

Operand memberOfNamespace(Context& context, Decl* space, const syntax::Expr& expr) {
    LookupResult found = lookupInNamespace(context.site, space, expr.name);
    if (!found.empty())
        return resolveName(context, groupNamed(expr.name, expr.nameRange, std::move(found)), expr.range);
    return context.fail(expr.nameRange, diag::noSuchMember, space->name, expr.name,
                        suggestInNamespace(context, space, expr.name));
}

/// What a pointer, a buffer of constants, a descriptor handle or a library type's `__target` leads to, or null.
const Expr* forwardedValue(Context& context, const Expr* value) {
    if (is(value->type, BuiltinType::DescriptorHandle)) return coerce(context, value, (*value->type)[0]);
    if (isRefTo(value->type, DeclKind::Struct) && isInLibrary(value->type->decl)) {
        static const Name target("__target");
        Group group = groupNamed(target, {}, lookupMember(context.site, value->type, target));
        group.self = value;
        if (!group.candidates.empty()) return toValue(context, resolveName(context, std::move(group), value->range));
    }
    return dereference(context, value, value->range);
}

bool leadsElsewhere(Type type) {
    return is(type, BuiltinType::Pointer) || is(type, BuiltinType::DescriptorHandle) ||
           is(type, BuiltinType::ConstantBuffer) || is(type, BuiltinType::ParameterBlock);
}

void probeMember(Context& context, const Operand& base) {
    context.probeSawName = true;
    Type type = base.type;
    if (base.isValue()) {
        const Trial trial(context);
        if (const Expr* contents = forwardedValue(context, base.value)) type = contents->type;
    }
    context.probe->onName(context.site, type, base.isValue(), base.space);
}

Operand checkArrayType(Context& context, Type element, const syntax::Expr& expr) {
    const Term* length = nullptr;
    if (expr.operands.size() > 2) return context.fail(expr.operands[2]->range, diag::severalLengths);
    if (expr.operands.size() > 1) {
        const Expr* value = checkValue(context, expr.operands[1]);
        if (isPackTerm(value->type))
            return context.fail(value->range, diag::typeMismatch, "int", toString(value->type), "");
        length = requireConstant(context, value);
        if (integerValue(length).value_or(0) < 0) return context.fail(value->range, diag::negativeArrayLength);
        if (length->hasError) return context.error(expr.range);
    }
    if (is(element, BuiltinType::Void)) return context.fail(expr.range, diag::voidVariable);
    return Operand::ofType(element->hasError ? element : arrayType(context.program, element, length), expr.range);
}

/// The type of `base[i]` where that is built in, and otherwise null.
Type indexedType(Program& program, Type base) {
    switch (builtinOf(base)) {
    case BuiltinType::Array:
    case BuiltinType::Vector:
    case BuiltinType::Pointer: return (*base)[0];
    case BuiltinType::Matrix: return vectorType(program, (*base)[0], (*base)[2]);
    default: return nullptr;
    }
}

/// A pointer takes any integer and nothing else. The other types also take an enum, and what converts to `int`.
const Expr* asIndex(Context& context, Type base, const Operand& operand) {
    if (!operand.isValue() || operand.isError()) return coerce(context, operand, context.intType());
    const Family family = familyOf(context, operand.type);
    const bool isPointer = is(base, BuiltinType::Pointer);
    const bool takesGeneric = isPointer || isInLibrary(context.site);
    if (family == Family::Integer && (takesGeneric || is(operand.type, BuiltinType::Scalar))) return operand.value;
    if (isPointer && family != Family::Bool)
        return context.fail(operand.range, diag::doesNotConform, toString(operand.type), "__BuiltinIntegerType");
    const Type tag = withoutEnum(context, operand.type);
    const bool isIntegerEnum = tag != operand.type && familyOf(context, tag) == Family::Integer;
    return coerce(context, operand, isIntegerEnum ? tag : context.intType());
}

/// slangc's buffers can be written through any integer. Another index goes through `IRWArray`, which changes `this`.
const Expr* callSubscript(Context& context, const Group& group, Operands indices, SourceRange range) {
    const Expr* element = callGroup(context, group, indices, range);
    const bool isOfBuffer =
        element->kind == ExprKind::Storage && infoOf(element->term->decl->parent->known).isStructuredBuffer();
    const bool goesThroughInterface = isOfBuffer && familyOf(context, indices[0].type) != Family::Integer;
    if (goesThroughInterface && conversionCost(context, indices[0], context.intType()) >= cost::impossible)
        return coerce(context, indices[0], context.intType());
    return goesThroughInterface && !group.self->isMutable ? context.readOnly(element) : element;
}

const Expr* builtinIndex(Context& context, const Expr* base, Type element, const Operand& operand, SourceRange range) {
    const Expr* index = asIndex(context, base->type, operand);
    if (is(base->type, BuiltinType::Array) && index->kind == ExprKind::Literal) {
        const int64_t position = index->value.integer();
        const std::optional<int64_t> length = integerValue((*base->type)[1]);
        if (length && *length > 0 && (position < 0 || position >= *length)) {
            context.report(index->range, diag::indexOutOfRange, position, toString(base->type));
        }
    }
    Expr* result = context.make(ExprKind::Index, element, range, {base, index});
    result->isMutable =
        is(base->type, BuiltinType::Pointer) ? dereference(context, base, range)->isMutable : base->isMutable;
    return result;
}

const Expr* subscript(Context& context, const Expr* base, Operands indices, const syntax::Expr& expr) {
    if (base->type->hasError) return context.error(expr.range);
    const Type element = indices.size() == 1 ? indexedType(context.program, base->type) : nullptr;
    if (element != nullptr &&
        (indices[0].isError() || conversionCost(context, indices[0], context.intType()) < cost::impossible ||
         (indices[0].isValue() && familyOf(context, indices[0].type) == Family::Integer))) {
        return builtinIndex(context, base, element, indices[0], expr.range);
    }
    static const Name name("__subscript");
    Group group = groupNamed(name, expr.nameRange, lookupMember(context.site, base->type, name));
    if (!group.candidates.empty() && isInterfaceType(base->type)) group.candidates = findMember(context, base, name);
    group.self = base;
    // A handle that conforms to an interface by what it leads to has that subscript, and not the requirement.
    const auto isRequired = [](const Found& found) { return isRequirement(found.decl); };
    if (is(base->type, BuiltinType::DescriptorHandle) && std::ranges::all_of(group.candidates, isRequired))
        group.candidates.clear();
    const bool hasOwnSubscript = element == nullptr || OverloadResolver(context, group, indices).best() != nullptr;
    if (!group.candidates.empty() && hasOwnSubscript) return callSubscript(context, group, indices, expr.range);
    if (element != nullptr) return builtinIndex(context, base, element, indices[0], expr.range);
    if (const Expr* contents = forwardedValue(context, base)) return subscript(context, contents, indices, expr);
    if (const Type equal = equalTypeOf(context, base->type); equal != base->type) {
        return subscript(context, convertBuiltin(context, base, equal), indices, expr);
    }
    return context.fail(expr.range, diag::notSubscriptable, toString(base->type));
}

/// A local of an interface type that is not known to be assigned to.
bool isStableVariable(const Context& context, const Expr* value) {
    // slangc opens a parameter anew at each use, even a `const` one.
    if (value->kind != ExprKind::Local || value->decl->name.empty() || value->decl->kind == DeclKind::Parameter)
        return false;
    const std::vector<SourceRange>& reassigned = context.reassigned;
    return std::find(reassigned.begin(), reassigned.end(), value->decl->range) == reassigned.end();
}

}  // namespace

Operand checkMember(Context& context, const syntax::Expr& expr) {
    Operand base = check(context, expr.operands[0]);
    if (hasRivals(base)) base = chooseOwnerOf(context, base, expr.name);
    if (base.isGroup() && isCallable(base.group->candidates.front().decl) &&
        (expr.name == "fwd_diff" || expr.name == "bwd_diff")) {
        Group* derivative = context.scratch.make<Group>(*base.group);
        derivative->derivatives.push_back(
            {expr.name == "fwd_diff" ? TermKind::Forward : TermKind::Backward, expr.nameRange});
        return Operand::ofGroup(derivative, expr.range);
    }
    if (base.isGroup() && base.group->candidates.front().decl->kind == DeclKind::Function && !expr.name.empty())
        return context.fail(expr.nameRange, diag::noSuchMember, describe(base), expr.name, "; is a call missing?");
    if (base.isGroup() && base.group->candidates.front().decl->kind == DeclKind::Subscript &&
        expr.kind == syntax::ExprKind::StaticMember)
        return context.fail(expr.range, diag::needsInstance, base.group->name,
                            base.group->candidates.front().decl->parent->name);
    if (base.isGroup() || base.isList()) {
        const bool namesType = base.isGroup() && base.group->candidates.front().decl->kind != DeclKind::Function;
        base = namesType ? Operand::ofType(toType(context, base), base.range) : Operand(toValue(context, base));
    }
    if (isNameProbed(context, expr)) probeMember(context, base);
    if (base.isError() || expr.name.empty()) return context.error(expr.range);
    if (base.isType()) return memberOfType(context, base.type, expr);
    if (!base.isValue()) return memberOfNamespace(context, base.space, expr);

    const Expr* value = base.value;
    if (expr.kind == syntax::ExprKind::StaticMember) {
        const LookupResult found = lookupMember(context.site, base.type, expr.name);
        if (!found.empty() &&
            (isField(found[0].decl) ||
             (found.size() == 1 && found[0].decl->kind == DeclKind::Function && !isStatic(found[0].decl))))
            return context.fail(expr.nameRange, diag::instanceThroughScope, expr.name);
    }
    if (expr.kind == syntax::ExprKind::ArrowMember) {
        value = forwardedValue(context, value);
        if (value == nullptr) return context.fail(expr.range, diag::notPointer, toString(base.type));
    }
    return memberOfValue(context, value, expr.name, expr.nameRange, expr.range);
}

LookupResult findMember(Context& context, const Expr*& base, Name name) {
    base = opened(context, base);
    return lookupMember(context.site, base->type, name);
}

Operand memberOfValue(Context& context, const Expr* base, Name name, SourceRange nameRange, SourceRange range) {
    if (base->type->hasError) return context.error(range);
    if (const Expr* swizzle = trySwizzle(context, base, name, range)) {
        context.refer(Reference::Role::Read, nameRange, nullptr, nullptr, swizzle->type);
        return swizzle;
    }
    const Type written = base->type;
    Group group = groupNamed(name, nameRange, findMember(context, base, name));
    group.self = base;
    // After a pointer's dot slangc sees only its target, and so nothing that a user's extension gives the pointer.
    if (nameRange.valid() && leadsElsewhere(written))
        std::erase_if(group.candidates, [](const Found& found) { return !isInLibrary(found.decl); });
    if (!group.candidates.empty()) return resolveName(context, std::move(group), range);
    if (const Expr* contents = forwardedValue(context, base)) {
        return memberOfValue(context, contents, name, nameRange, range);
    }
    if (is(written, BuiltinType::Tuple) && name.text().starts_with('_')) {
        return context.fail(nameRange, diag::badSwizzle, name, toString(written));
    }
    return context.fail(nameRange, diag::noSuchMember, toString(written), name, suggestMember(context, written, name));
}

Operand checkIndex(Context& context, const syntax::Expr& expr) {
    const Operand base = check(context, expr.operands[0]);
    if (base.isGroup() && isCallable(base.group->candidates.front().decl))
        return context.fail(expr.range, diag::notSubscriptable, describe(base));
    if (base.isType() || base.isGroup()) {
        return checkArrayType(context, toType(context, base), expr);
    }
    const Expr* value = toValue(context, base);
    std::vector<Operand> indices = checkAll(context, expr.operands.subspan(1));
    spreadPacks(context, indices);
    return subscript(context, value, indices, expr);
}

const Expr* fieldOf(Context& context, const Expr* base, DeclRef field, SourceRange range) {
    Expr* result = context.make(ExprKind::Field, typeOf(field), range, {base});
    result->term = field;
    // Only a constructor that the compiler writes can set a constant field.
    const bool isFixed = field->decl->has(syntax::Modifier::Const) && field->decl->syntax->initializer != nullptr;
    const bool isBeingMade = !isFixed && base->kind == ExprKind::This && context.frame != nullptr &&
                             context.frame->function->kind == DeclKind::Constructor &&
                             context.frame->function->isSynthesized;
    result->isMutable = (base->isMutable || isClass(base->type)) && (isBeingMade || !isImmutable(field->decl));
    if (field->decl->has(AttributeKind::ReadOnly) && !isInLibrary(context.site)) {
        result->isMutable = false;
    }
    return result;
}

const Expr* elementOf(Context& context, const Expr* base, size_t index, SourceRange range) {
    if (index > UINT8_MAX)
        return context.fail(range, diag::limitExceeded, "the length of an expanded tuple", UINT8_MAX + 1);
    Expr* element = context.make(ExprKind::Swizzle, (*packOf(base->type))[index], range, {base});
    element->indices = context.unit.arena.copy(std::array{static_cast<uint8_t>(index)});
    element->isMutable = base->isMutable;
    return element;
}

const Expr* dereference(Context& context, const Expr* value, SourceRange range) {
    const Type type = value->type;
    const BuiltinType which = builtinOf(type);
    if (which != BuiltinType::Pointer && which != BuiltinType::ConstantBuffer && which != BuiltinType::TextureBuffer &&
        which != BuiltinType::ParameterBlock) {
        return nullptr;
    }
    Expr* contents = context.make(ExprKind::Dereference, (*type)[0], range, {value});
    if (which == BuiltinType::Pointer) {
        // The default access is the one that may write.
        const Term* access = (*type)[1];
        const Term* readWrite = defaultArgumentOf(genericParameters(type->decl)[1]);
        contents->isMutable = access->kind != TermKind::Constant || integerValue(access) == integerValue(readWrite);
    }
    return contents;
}

const Expr* opened(Context& context, const Expr* value) {
    if (!isInterfaceType(value->type)) return value;
    // A variable that never changes holds one type, so all its uses agree on its associated types.
    const bool isStable = isStableVariable(context, value);
    if (isStable) context.assumedStable.push_back(value->decl->range);
    Decl* holder = isStable ? value->decl : context.makeTemporary(value->type, value->range);
    const Type inside = intern(context.program, TermKind::Opened, holder, {&value->type, 1});
    const Expr* held = isStable ? value : context.local(holder, value->type, value->range, value->isMutable);
    Expr* open = context.make(ExprKind::Open, inside, value->range, {held});
    open->isMutable = held->isMutable;
    return isStable ? open : context.let(holder, value, open);
}

bool isClass(Type type) {
    return isRefTo(type, DeclKind::Struct) && type->decl->syntax != nullptr &&
           type->decl->syntax->kind == syntax::DeclKind::Class;
}

bool isStorageMutable(Decl* storage, const Expr* self) {
    const bool isSelfMutable = self == nullptr || self->isMutable || isClass(self->type);
    if (const Decl* setter = accessorOf(storage, "set")) {
        if (isSelfMutable || setter->has(AttributeKind::NonMutating)) return true;
    }
    const Decl* reference = accessorOf(storage, "ref");
    if (reference == nullptr) return false;
    // Outside the library, a `ref` changes `this` unless it says otherwise.
    const bool mutates =
        isInLibrary(storage) ? reference->has(AttributeKind::Mutating) : !reference->has(AttributeKind::NonMutating);
    return isSelfMutable || !mutates;
}

}  // namespace slanglens::sema::exprs
