#include "sema/exprs/names.h"

#include <algorithm>

#include "base/diagnostics/placement.h"
#include "base/diagnostics/statements.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/lambdas.h"
#include "sema/exprs/members.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"
#include "sema/exprs/rivals.h"
#include "sema/exprs/suggestions.h"
#include "sema/exprs/variables.h"
#include "syntax/token.h"

namespace slanglens::sema::exprs {
namespace {

using Role = Reference::Role;

Decl* enclosingFunction(Decl* decl) {
    while (decl != nullptr && decl->kind == DeclKind::Block) decl = decl->parent;
    return decl;
}

bool isInside(const Decl* site, const Decl* decl) {
    while (site != nullptr && site != decl) site = site->parent;
    return site != nullptr;
}

bool isLocal(const Decl* variable) {
    return variable->kind == DeclKind::Parameter ||
           (variable->parent->kind == DeclKind::Block && !variable->has(syntax::Modifier::Static));
}

const Expr* localValue(Context& context, Decl* variable, SourceRange range) {
    if (isInside(context.site, variable)) return context.fail(range, diag::undefinedName, variable->name, "");
    const bool isUsersPack = isPackTerm(typeOf(variable)) && !variable->isSynthesized && !isInLibrary(variable);
    const bool isCounter = variable->kind == DeclKind::Variable && variable->syntax != nullptr &&
                           variable->syntax->type == nullptr && variable->syntax->keyword.empty();
    // The error that a `catch` names.
    const bool isCaught = variable->syntax != nullptr && variable->syntax->kind == syntax::DeclKind::Parameter &&
                          variable->parent->kind == DeclKind::Block;
    const bool isMutable =
        !isCaught && !isImmutable(variable) && !variable->has(syntax::Modifier::ConstRef) && !isUsersPack && !isCounter;
    const Expr* value = context.local(variable, typeOf(variable), range, isMutable);
    if (context.frame == nullptr) return value;
    Decl* owner = enclosingFunction(variable->parent);
    if (owner == context.frame->function || owner == context.frame->function->parent) return value;
    if (const Term* constant = foldConstant(context.program, value)) {
        return context.constant(constant, value->type, range);
    }
    return capture(context, owner, variable, value);
}

const Expr* globalValue(Context& context, Decl* variable, const Term* term, Type type, SourceRange range) {
    // A requirement's constant may have resolved to its value.
    if (!isRefTo(term, DeclKind::Variable)) return context.constant(term, type, range);
    Expr* global = context.make(ExprKind::Global, type, range);
    global->term = term;
    global->isMutable = !isImmutable(variable) && !isShaderParameter(variable);
    return global;
}

const Expr* variableValue(Context& context, const Group& group, const Found& found, Terms arguments,
                          SourceRange range) {
    Decl* variable = found.decl;
    if (isLocal(variable)) {
        context.refer(Role::Read, group.nameRange, variable, nullptr, typeOf(variable));
        return localValue(context, variable, range);
    }
    const Term* term = makeRef(variable, arguments);
    const Type type = substitute(context.program, typeOf(variable), arguments);
    context.refer(Role::Read, group.nameRange, variable, term, type);
    if (!isField(variable)) return globalValue(context, variable, term, type, range);
    const Expr* self = selfFor(context, group, found, range);
    return self->type->hasError ? self : fieldOf(context, self, term, range);
}

const Expr* propertyValue(Context& context, const Group& group, const Found& found, Terms arguments,
                          SourceRange range) {
    const DeclRef property = makeRef(found.decl, arguments);
    const Type type = substitute(context.program, typeOf(found.decl), arguments);
    context.refer(Role::Read, group.nameRange, found.decl, property, type);
    const bool hasSelf = found.owner != nullptr && !isStatic(found.decl);
    const Expr* self = hasSelf ? selfFor(context, group, found, range) : nullptr;
    if (hasSelf && self->type->hasError) return self;
    Expr* storage =
        hasSelf ? context.make(ExprKind::Storage, type, range, {self}) : context.make(ExprKind::Storage, type, range);
    storage->term = property;
    storage->isMutable = isStorageMutable(found.decl, self);
    return storage;
}

const Expr* genericValue(Context& context, const Group& group, Decl* parameter, Terms arguments, SourceRange range) {
    const Term* term =
        group.mayUseThis ? makeParameter(parameter) : substitute(context.program, makeParameter(parameter), arguments);
    Type type = typeOf(parameter);
    context.refer(Role::Read, group.nameRange, parameter, term, type);
    if (isPack(parameter) && !isPackTerm(type)) type = makeExpansion(context.program, type, {&term, 1});
    return context.constant(term, type, range);
}

const Expr* enumCaseValue(Context& context, const Group& group, Decl* enumCase, Terms arguments, SourceRange range) {
    Type type = makeRef(enumCase->parent, arguments);
    context.refer(Role::Read, group.nameRange, enumCase, intern(context.program, TermKind::Ref, enumCase, arguments),
                  type);
    const Term* value = constantOf(enumCase);
    if (value == nullptr) return context.error(range);
    // In the value of a later case, a case is a plain integer.
    if (context.site->kind == DeclKind::EnumCase && context.site->parent == enumCase->parent) {
        type = underlyingTypeOf(enumCase->parent);
    }
    return context.constant(substitute(context.program, value, arguments), type, range);
}

/// `__return_val` is a local that the function returns when it ends.
const Expr* returnValue(Context& context, SourceRange range) {
    Frame& frame = *context.frame;
    const bool isInPlace = frame.result->decl != nullptr && frame.result->decl->has(AttributeKind::NonCopyable);
    if (!isInPlace && !frame.result->hasError) return context.fail(range, diag::returnValueUnavailable);
    if (frame.returnValue == nullptr) frame.returnValue = context.makeTemporary(frame.result, range);
    return context.local(frame.returnValue, frame.result, range, true);
}

bool needsArguments(const Found& found) {
    switch (found.decl->kind) {
    case DeclKind::Struct:
    case DeclKind::Interface:
    case DeclKind::Enum:
    case DeclKind::TypeAlias:
    case DeclKind::AssociatedType:
        return found.decl->syntax != nullptr && !found.decl->syntax->genericParameters.empty();
    default: return false;
    }
}

/// A nearer declaration hides the rest, and one that can be used hides those that cannot.
void keepBest(LookupResult& candidates) {
    if (candidates.size() < 2) return;
    if (std::any_of(candidates.begin(), candidates.end(), [](const Found& found) { return found.isAccessible; })) {
        std::erase_if(candidates, [](const Found& found) { return !found.isAccessible && !isCallable(found.decl); });
    }
    const auto isNearer = [](const Found& left, const Found& right) { return left.distance < right.distance; };
    for (auto next = candidates.begin(); next != candidates.end(); ++next) {
        std::rotate(std::upper_bound(candidates.begin(), next, *next, isNearer), next, next + 1);
    }
}

const Term* untestedOptionalWitness(Context& context, const Term* witness) {
    if (witness->kind == TermKind::Ref && witness->decl->kind == DeclKind::Inheritance &&
        witness->decl->parent->kind == DeclKind::Interface && !witness->arguments.empty()) {
        return untestedOptionalWitness(context, witness->arguments.back());
    }
    if (witness->kind != TermKind::Parameter || witness->decl->kind != DeclKind::Constraint) return nullptr;
    if (!constraintOf(witness->decl).isOptional) return nullptr;
    const auto& tested = context.assumptions;
    return std::find(tested.begin(), tested.end(), witness) == tested.end() ? witness : nullptr;
}

}  // namespace

Operand checkIdentifier(Context& context, const syntax::Expr& expr) {
    Group group;
    group.name = expr.name;
    group.nameRange = expr.nameRange;
    group.mayUseThis = true;
    if (context.isProbed(expr.nameRange) && context.probe->onName && !std::exchange(context.probeSawName, true)) {
        context.probe->onName(context.site, nullptr, false, nullptr);
    }
    const bool isInBase = context.site->kind == DeclKind::Inheritance &&
                          context.site->parent->kind != DeclKind::AssociatedType && !isInLibrary(context.site);
    if (expr.name == "This") {
        if (const Type type = thisTypeOf(isInBase ? context.site->parent->parent : context.site)) {
            context.refer(Role::Read, expr.nameRange, nullptr, type, type);
            return Operand::ofType(type, expr.range);
        }
    }
    group.candidates = expr.kind == syntax::ExprKind::GlobalName ? lookupGlobal(context.site, expr.name)
                                                                 : lookup(context.site, expr.name);
    if (!group.candidates.empty()) return resolveName(context, std::move(group), expr.range);
    if (expr.name == "__return_val" && context.frame != nullptr && context.frame->result != nullptr) {
        return returnValue(context, expr.range);
    }
    if (expr.name.empty()) return context.error(expr.range);
    if (syntax::isCallLikeWord(syntax::wordOf(expr.name)))
        return context.fail(expr.range, diag::keywordNeedsOperand, expr.name);
    return context.fail(expr.range, diag::undefinedName, expr.name, suggestVisible(context, expr.name));
}

Group hiddenTypes(const Context& context, Group group) {
    const auto isFunction = [](const Found& found) { return isCallable(found.decl); };
    for (Decl* scope = context.site; scope != nullptr && std::ranges::all_of(group.candidates, isFunction);
         scope = scope->parent) {
        group.candidates = lookup(scope->parent != nullptr ? scope->parent : context.program.core()->root, group.name);
    }
    std::erase_if(group.candidates, isFunction);
    return group;
}

const Expr* implicitThis(Context& context, SourceRange range) {
    Frame* frame = context.frame;
    while (frame != nullptr && frame->closure != nullptr && frame->outer != nullptr) frame = frame->outer;
    Decl* member = frame == nullptr            ? enclosingFunction(context.site)
                   : frame->closure != nullptr ? enclosingFunction(frame->closure->parent)
                                               : frame->function;
    if (member == nullptr || member->kind == DeclKind::Parameter) return nullptr;
    const Type type = thisTypeOf(member);
    if (type == nullptr) return nullptr;

    bool isMutable = member->kind == DeclKind::Constructor;
    if (member->kind == DeclKind::Function || member->kind == DeclKind::Accessor) {
        const bool isFramed = frame != nullptr && frame->function == member;
        const std::optional<SignatureParameter> self = isFramed ? frame->self : signatureOf(selfRef(member)).self;
        if (!self) return nullptr;
        isMutable = isWritten(self->direction);
    } else if (!isMutable && !isField(member)) {
        return nullptr;
    }
    Expr* self = context.make(ExprKind::This, type, range);
    self->isMutable = isMutable;
    return context.frame == nullptr ? self : capture(context, member, nullptr, self);
}

const Expr* checkThis(Context& context, SourceRange range) {
    const Expr* self = implicitThis(context, range);
    if (self == nullptr) {
        return context.fail(range, thisTypeOf(context.site) != nullptr ? diag::thisInStatic : diag::thisOutsideType);
    }
    context.refer(Role::Read, range, nullptr, nullptr, self->type);
    return self;
}

Operand resolveName(Context& context, Group group, SourceRange range) {
    keepBest(group.candidates);
    const Found first = group.candidates.front();
    if (isCallable(first.decl) || needsArguments(first) || hasRivals(group.candidates)) {
        return Operand::ofGroup(context.scratch.make<Group>(std::move(group)), range);
    }
    return referTo(context, group, first, first.outerArguments, range);
}

Operand referTo(Context& context, const Group& group, const Found& found, Terms arguments, SourceRange range) {
    Decl* decl = found.decl;
    checkUsable(context, found, group.nameRange);
    switch (decl->kind) {
    case DeclKind::Module:
    case DeclKind::Namespace: {
        context.refer(Role::Read, group.nameRange, decl, nullptr, nullptr);
        Operand space;
        space.kind = Operand::Kind::Namespace;
        space.space = decl;
        space.range = range;
        return space;
    }
    case DeclKind::Variable:
    case DeclKind::Parameter: return variableValue(context, group, found, arguments, range);
    case DeclKind::Property: return propertyValue(context, group, found, arguments, range);
    case DeclKind::ValueParameter: return genericValue(context, group, decl, arguments, range);
    case DeclKind::EnumCase: return enumCaseValue(context, group, decl, arguments, range);
    case DeclKind::TypeParameter: {
        const Type type =
            group.mayUseThis ? makeParameter(decl) : substitute(context.program, makeParameter(decl), arguments);
        context.refer(Role::Read, group.nameRange, decl, type, type);
        return Operand::ofType(type, range);
    }
    case DeclKind::Struct:
    case DeclKind::Interface:
    case DeclKind::Enum:
    case DeclKind::TypeAlias:
    case DeclKind::AssociatedType: {
        const Type type = makeRef(decl, arguments);
        context.refer(Role::Read, group.nameRange, decl, type, type);
        return Operand::ofType(type, range);
    }
    default: return context.fail(range, diag::undefinedName, group.name, "");
    }
}

const Expr* selfFor(Context& context, const Group& group, const Found& found, SourceRange range) {
    if (found.through != nullptr) {
        const DeclRef buffer = selfRef(found.through);
        const Expr* variable = globalValue(context, found.through, buffer, typeOf(found.through), range);
        const Expr* contents = dereference(context, variable, range);
        return contents != nullptr ? contents : variable;
    }
    const Expr* self = group.self;
    if (self == nullptr) self = implicitThis(context, range);
    if (self != nullptr && (found.owner == nullptr || self->type == found.owner)) return self;
    if (const Expr* base = self != nullptr ? toBase(context, self, found.owner) : nullptr) return base;
    if (group.self != nullptr) return self;
    return context.fail(range, diag::needsInstance, found.decl->name,
                        found.owner != nullptr ? toString(found.owner) : found.decl->parent->name.str());
}

void checkUsable(Context& context, const Found& found, SourceRange range) {
    Decl* decl = found.decl;
    if (!found.isAccessible) {
        context
            .report(range, diag::notAccessible, decl->name,
                    visibilityOf(decl) == Visibility::Private ? "private" : "internal to its module")
            .note(decl->range, "it is declared here");
    }
    if (found.isAccessible && decl->kind == DeclKind::Struct && decl->has(syntax::Modifier::Private) &&
        !isInside(context.site, decl))
        context.report(range, diag::privateType, decl->name);
    if (const syntax::Attribute* deprecated = decl->attribute(AttributeKind::Deprecated)) {
        const bool hasReason = !deprecated->arguments.empty();
        context.report(range, diag::deprecatedUse, decl->name,
                       hasReason ? deprecated->arguments[0]->name.text() : "it may be removed");
    }
    if (const syntax::Attribute* removed = decl->attribute(AttributeKind::RemovedSince);
        removed != nullptr && removed->arguments.size() > 1) {
        // -1, which is no literal, stands for every version.
        const syntax::Expr* since = removed->arguments[0];
        if (since->kind != syntax::ExprKind::Literal ||
            since->value.integer() <= static_cast<int64_t>(context.version())) {
            context.report(range, diag::removedUse, decl->name, removed->arguments[1]->name);
        }
    }
    if (decl->parent != nullptr && decl->parent->kind == DeclKind::Interface && !found.outerArguments.empty() &&
        context.frame != nullptr && untestedOptionalWitness(context, found.outerArguments.back()) != nullptr) {
        context.report(range, diag::uncheckedOptionalConstraint, decl->name);
    }
}

}  // namespace slanglens::sema::exprs
