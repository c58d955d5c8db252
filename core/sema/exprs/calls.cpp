#include "sema/exprs/calls.h"

#include <algorithm>

#include "base/diagnostics/initialization.h"
#include "base/diagnostics/overloads.h"
#include "base/diagnostics/places.h"
#include "base/diagnostics/statements.h"
#include "sema/decls/access.h"
#include "sema/decls/references.h"
#include "sema/decls/rules.h"
#include "sema/differentiation.h"
#include "sema/exprs/construction.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/generics.h"
#include "sema/exprs/members.h"
#include "sema/exprs/mesh_counts.h"
#include "sema/exprs/names.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"
#include "sema/exprs/rivals.h"
#include "sema/exprs/shapes.h"
#include "sema/exprs/variables.h"
#include "sema/exprs/written_places.h"
#include "sema/terms/contrast.h"
#include "sema/type_modifiers.h"

namespace slanglens::sema::exprs {
namespace {

/// The same place as another type, so that what the callee writes is converted back.
const Expr* passPlace(Context& context, const Operand& argument, Type type) {
    const Expr* place = toValue(context, argument);
    if (place->type->hasError || type->hasError) return place;
    if (!place->isMutable) return context.fail(argument.range, diag::argumentNotAssignable, whyImmutable(place));
    context.markWritten(place);
    if (place->type == type) return place;
    if (const Expr* base = toBase(context, place, type)) return base;
    if (isInterfaceType(type)) {
        if (isInterfaceType(place->type)) {
            return context.fail(argument.range, diag::argumentNotAssignable, ", of type '" + toString(type) + "'");
        }
        return context.fail(argument.range, diag::concreteInterfaceOutput, toStringBeside(type, place->type),
                            toStringBeside(place->type, type));
    }
    const Shape from = shapeOf(place->type);
    const Shape to = shapeOf(type);
    const bool areIntegers =
        familyOf(context, from.component) == Family::Integer && familyOf(context, to.component) == Family::Integer;
    const std::optional<ScalarKind> source = scalarKindOf(from.component);
    const std::optional<ScalarKind> target = scalarKindOf(to.component);
    const bool differInWidth = source && target && bitWidth(*source) != bitWidth(*target);
    const bool converts = isSameType(context, place->type, type) || is(type, BuiltinType::Array) ||
                          (from.hasSizeOf(to) && ((areIntegers && !differInWidth) || from.component == to.component));
    if (!converts) {
        return context.fail(argument.range, diag::argumentNotAssignable, ", of type '" + toString(type) + "'");
    }
    Expr* converted = context.make(ExprKind::Convert, type, place->range, {place});
    converted->isMutable = true;
    return converted;
}

const Expr* pass(Context& context, const Operand& argument, Type type, Direction direction) {
    type = withoutNoDiff(type);
    // A `__ref` parameter may only read, so it also takes what cannot be assigned to.
    const bool isReadOnlyReference = direction == Direction::Ref && argument.isValue() && !argument.value->isMutable &&
                                     argument.value->kind != ExprKind::Literal;
    if (!isWritten(direction) || isReadOnlyReference) return coerce(context, argument, type);
    return passPlace(context, argument, type);
}

/// For slangc, matrices of different orders are different types, and one that is written to is not converted.
void checkMatrixOrder(Context& context, const Expr* place, const SignatureParameter& parameter) {
    const bool isNamed = place->kind == ExprKind::Field || place->kind == ExprKind::Global;
    Decl* variable = isNamed ? place->term->decl : place->kind == ExprKind::Local ? place->decl : nullptr;
    if (variable == nullptr || parameter.decl == nullptr || !is(typeOf(parameter.decl), BuiltinType::Matrix) ||
        typeOf(parameter.decl)->hasParameters || variable->syntax == nullptr || variable->syntax->type == nullptr)
        return;
    const Terms arguments = isNamed ? place->term->arguments : Terms();
    if (typeModifiersOf(variable, arguments).order != typeModifiersOf(parameter.decl, {}).order) {
        context.report(place->range, diag::argumentNotAssignable,
                       ", with the parameter's 'row_major' or 'column_major', or with neither if it has none");
    }
}

/// What a user's function takes by `__ref` must be a variable. The library's may also only read.
const Expr* passArgument(Context& context, const Operand& argument, const SignatureParameter& parameter, bool isUsers) {
    if (isUsers && argument.isValue()) checkCountType(context, argument.value, parameter);
    if (isUsers && isWritten(parameter.direction) && argument.isValue())
        checkMatrixOrder(context, argument.value, parameter);
    if (parameter.direction != Direction::Ref || !argument.isValue())
        return pass(context, argument, parameter.type, parameter.direction);
    if (isUsers && !argument.value->isMutable) return passPlace(context, argument, withoutNoDiff(parameter.type));
    const Expr* passed = pass(context, argument, parameter.type, parameter.direction);
    if (isUsers) checkHasAddress(context, passed);
    if (passed->kind == ExprKind::Convert && is(componentType(passed->type), BuiltinType::Scalar) &&
        !isSameType(context, argument.type, passed->type)) {
        return context.fail(argument.range, diag::argumentNotAssignable, ", of type '" + toString(passed->type) + "'");
    }
    return passed;
}

/// A static member reads nothing of the value before the dot, but its type may be the one that the value opens.
const Expr* afterOpening(Context& context, const Group& group, const Expr* call) {
    if (group.self == nullptr || group.self->kind != ExprKind::Let || !group.self->type->hasOpened) return call;
    return context.make(ExprKind::Sequence, call->type, call->range, {group.self, call});
}

void checkHasDerivative(Context& context, const Group& group, const Term* callable) {
    const Term* primal = primalOf(callable);
    if (group.derivatives.empty() || primal->kind != TermKind::Ref) return;
    const Group::Derivative& innermost = group.derivatives.front();
    const bool isForward = innermost.kind == TermKind::Forward;
    const Differentiability needed = isForward ? Differentiability::Forward : Differentiability::Backward;
    if (!innermost.keyword.valid()) return;
    const RuleKind kind = isForward ? RuleKind::Forward : RuleKind::Backward;
    const DeclRef rule = isInLibrary(primal->decl) ? nullptr : writtenRuleOf(context.site->module, primal, kind);
    const DeclRef original = rule != nullptr ? writtenRuleOf(primal->decl->module, primal, kind) : nullptr;
    const bool isReplaced =
        !isForward && original != nullptr && original->decl != rule->decl && isAccessible(context.site, original->decl);
    if (isReplaced || hasRivalRules(primal, kind)) {
        context.report(innermost.keyword, diag::rivalRules, group.name, isForward ? "forward" : "backward");
    } else if (differentiabilityOf(context.site, primal) < needed) {
        context.report(innermost.keyword, diag::noDerivative, group.name, isForward ? "forward" : "backward");
    } else if (rule != nullptr && rule == original && !isAccessible(context.site, rule->decl)) {
        context.report(innermost.keyword, diag::hiddenRule, rule->decl->name, group.name);
    }
}

const Expr* passPack(Context& context, Operands arguments, const SignatureParameter& parameter, SourceRange range) {
    const Type pack = withoutNoDiff(parameter.type);
    if (pack->kind != TermKind::Pack) return pass(context, arguments[0], pack, parameter.direction);
    std::vector<const Expr*> elements;
    for (const Operand& argument : arguments) {
        elements.push_back(pass(context, argument, (*pack)[elements.size()], parameter.direction));
    }
    Expr* aggregate = context.make(ExprKind::Aggregate, pack, range, elements);
    aggregate->isMutable = isWritten(parameter.direction);
    return aggregate;
}

bool isInMeshOutput(const Expr* place) {
    while (place->kind == ExprKind::Field) place = place->operands[0];
    if (place->kind != ExprKind::Storage || place->operands.empty()) return false;
    const Type container = place->operands[0]->type;
    return is(container, KnownType::OutputVertices) || is(container, KnownType::OutputPrimitives);
}

bool isPassedByValue(const Decl* parameter) {
    return !parameter->has(syntax::Modifier::Out) && !parameter->has(syntax::Modifier::InOut) &&
           !parameter->has(syntax::Modifier::Ref);
}

/// `GetAttributeAtVertex` reads an input that is not interpolated. slangc asks that only of a scalar.
void checkVertexInput(Context& context, const Expr* input) {
    if (!is(input->type, BuiltinType::Scalar)) return;
    const Expr* part = input->kind == ExprKind::Convert ? input->operands[0] : input;
    const bool isNamed = part->kind == ExprKind::Field || part->kind == ExprKind::Global;
    const Decl* decl = isNamed ? part->term->decl : part->decl;
    const bool isFlat =
        decl != nullptr && (decl->has(syntax::Modifier::NoInterpolation) || decl->has(syntax::Modifier::PerVertex));
    if (!isFlat && !input->type->hasError) context.report(input->range, diag::notVertexInput);
}

/// A variable that is passed as it is cannot lose what it says about its memory.
void checkMemoryQualifiers(Context& context, const Operand& argument, const SignatureParameter& parameter) {
    using enum syntax::Modifier;
    if (!argument.isValue() || argument.type != parameter.type || parameter.decl == nullptr ||
        argument.syntax == nullptr || argument.syntax->kind == syntax::ExprKind::Parenthesized)
        return;
    const Expr* value = argument.value;
    const Decl* variable = value->kind == ExprKind::Global  ? value->term->decl
                           : value->kind == ExprKind::Local ? value->decl
                                                            : nullptr;
    // The library's functions on textures take any.
    if (variable == nullptr || (isInLibrary(parameter.decl) && !is(value->type, BuiltinType::Scalar))) return;
    for (const syntax::Modifier qualifier : {GloballyCoherent, Coherent, Volatile, ReadOnly, WriteOnly}) {
        if (variable->has(qualifier) && !parameter.decl->has(qualifier))
            context.report(argument.range, diag::qualifierDropped, variable->name, spelling(qualifier));
    }
}

const Expr* passSelf(Context& context, const Group& group, const Candidate& chosen, SourceRange range) {
    const Expr* self = selfFor(context, group, chosen.found, range);
    const Direction direction = chosen.signature.self->direction;
    if ((direction != Direction::InOut && (direction != Direction::Ref || isInLibrary(chosen.found.decl))) ||
        self->type->hasError || chosen.found.decl->kind == DeclKind::Subscript)
        return self;
    if (isInMeshOutput(self)) return context.fail(range, diag::meshOutputRead);
    if (!self->isMutable && !isClass(self->type)) {
        const Decl* setter = self->kind == ExprKind::Storage ? accessorOf(self->term->decl, "set") : nullptr;
        if (setter == nullptr) {
            context.report(range, diag::mutatingOnImmutable, group.name, whyImmutable(self));
        } else {
            context.report(range, diag::mutatingThroughSetter, group.name, whyImmutable(self))
                .note(setter->range, "this setter is not [nonmutating]");
        }
    }
    const bool isInParameter =
        self->kind == ExprKind::Local && self->decl->kind == DeclKind::Parameter && isPassedByValue(self->decl);
    if (isInParameter && isRefTo(self->type, DeclKind::Struct) && self->type->decl->has(AttributeKind::NonCopyable))
        context.report(range, diag::mutatingOnCopy, group.name, self->decl->name);
    context.markWritten(self);
    return self;
}

/// The value before the dot with a zero derivative, for the derivative of a method whose `this` has one.
const Expr* pairedSelf(Context& context, const Group& group, const Candidate& chosen, SourceRange range) {
    const Operand self = selfFor(context, group, chosen.found, range);
    const SignatureParameter& parameter = chosen.signature.parameters[0];
    const Type differential = differentialOf(context.site, self.type);
    if (differential == nullptr) return coerce(context, self, parameter.type);
    const std::array<Operand, 2> parts{self, context.make(ExprKind::Zero, differential, range)};
    const Expr* pair = construct(context, parameter.type, parts, {}, range);
    if (!isWritten(parameter.direction)) return pair;
    Decl* temporary = context.makeTemporary(pair->type, range);
    return context.let(temporary, pair, context.local(temporary, pair->type, range, true));
}

void warnOfAliases(Context& context, const Signature& signature, Exprs arguments) {
    const auto isCopiedBack = [&](size_t index) {
        const Direction direction = signature.parameters[index].direction;
        return arguments[index]->kind == ExprKind::Local &&
               (direction == Direction::Out || direction == Direction::InOut);
    };
    for (size_t second = 1; second < arguments.size(); ++second) {
        for (size_t first = 0; first < second && isCopiedBack(second); ++first) {
            if (isCopiedBack(first) && arguments[first]->decl == arguments[second]->decl) {
                context.report(arguments[second]->range, diag::aliasedArguments, arguments[second]->decl->name);
                return;
            }
        }
    }
}

const Expr* callFunctionValue(Context& context, const Expr* function, Operands arguments, SourceRange range) {
    const Terms parameters = function->type->arguments.subspan(1);
    if (parameters.size() != arguments.size()) {
        return context.fail(range, diag::callArity, toString(function->type), parameters.size(), arguments.size());
    }
    std::vector<const Expr*> operands{function};
    for (size_t i = 0; i < arguments.size(); ++i) operands.push_back(coerce(context, arguments[i], parameters[i]));
    return context.make(ExprKind::CallValue, (*function->type)[0], range, operands);
}

/// slangc infers no arguments for a generic type, so only its defaults can complete it.
const Expr* constructGeneric(Context& context, const Group& type, Operands arguments, SourceRange range) {
    bool isComplete = false;
    {
        const Trial trial(context);
        toType(context, specialize(context, type, range));
        isComplete = !trial.failed();
    }
    if (!isComplete && !type.hasWritten && type.candidates.front().decl->kind == DeclKind::Struct)
        return context.fail(range, diag::genericTypeNotInferred, type.name, type.name);
    return construct(context, toType(context, specialize(context, type, range)), arguments, type.nameRange, range);
}

const Group* functionAliasOf(const Context& context, const Operand& callee) {
    if (!callee.isValue() || callee.value->kind != ExprKind::Local) return nullptr;
    for (const auto& [variable, group] : context.functionAliases) {
        if (variable == callee.value->decl) return group;
    }
    return nullptr;
}

/// What the callee's overloads are, where it has any.
std::optional<Group> overloadsOf(Context& context, const Operand& callee) {
    if (const Group* alias = functionAliasOf(context, callee)) return *alias;
    if (callee.isGroup()) return *callee.group;
    if (callee.isType()) return constructorsOf(context, callee.type, {});
    if (!callee.isValue() || callee.type->kind == TermKind::Function) return std::nullopt;
    Group group;
    group.name = Name("operator()");
    group.self = callee.value;
    group.candidates = findMember(context, group.self, group.name);
    if (group.candidates.empty()) return std::nullopt;
    return group;
}

bool isCallProbed(const Context& context, const syntax::Expr& expr) {
    if (context.probe == nullptr || !context.probe->onCall || !expr.range.valid()) return false;
    const SourceManager& sources = context.program.sources();
    const FileRange callee = sources.resolve(expr.operands[0]->range);
    const FileRange whole = sources.resolve(expr.range);
    const uint32_t offset = context.probe->offset;
    if (whole.file != context.probe->file || offset <= callee.end) return false;
    if (offset < whole.end) return true;
    // A call that is still being typed has no `)`, and reaches to the next token.
    const std::string& text = sources.file(whole.file).text();
    return text[whole.end - 1] != ')' && offset <= text.find_first_not_of(" \t\r\n", whole.end);
}

void probeCall(Context& context, const syntax::Expr& expr, const Operand& callee, Operands arguments) {
    const std::optional<Group> group = callee.isError() ? std::nullopt : overloadsOf(context, callee);
    if (!group) return;
    const OverloadResolver resolver(context, *group, arguments);
    std::vector<const Term*> callables;
    for (const Candidate& candidate : resolver.candidates()) {
        if (!isCallable(candidate.found.decl) || !candidate.found.isAccessible) continue;
        if (candidate.status == Candidate::Status::Applicable) {
            callables.push_back(candidate.callable);
            continue;
        }
        const Terms own = selfRef(candidate.found.decl)->arguments;
        std::vector<const Term*> generics(own.begin(), own.end());
        std::copy(candidate.found.outerArguments.begin(), candidate.found.outerArguments.end(), generics.begin());
        const DeclRef ref = intern(context.program, TermKind::Ref, candidate.found.decl, generics);
        callables.push_back(applyDerivatives(context.program, *group, ref));
    }
    context.probe->onCall(expr, callables, resolver.best() != nullptr ? resolver.best()->callable : nullptr);
}

/// `__dispatch_kernel(kernel, groups, groupSize)(arguments)`.
const Expr* launch(Context& context, const Expr* call, const syntax::Expr& keyword) {
    const Type size = vectorType(context.program, context.scalar(ScalarKind::UInt32), makeInteger(context.program, 3));
    const Expr* groups = coerce(context, check(context, keyword.operands[1]), size);
    const Expr* groupSize = coerce(context, check(context, keyword.operands[2]), size);
    if (call->kind == ExprKind::Call)
        return context.make(ExprKind::Launch, voidType(context.program), call->range, {call, groups, groupSize});
    return call->type->hasError ? call : context.fail(keyword.range, diag::derivativeOfNonFunction, keyword.name);
}

bool declaresConstructor(Decl* type) {
    const Decls members = membersOf(type);
    return std::any_of(members.begin(), members.end(),
                       [](const Decl* member) { return member->kind == DeclKind::Constructor; });
}

SourceRange nameRangeOf(const syntax::Expr* callee) {
    while (callee->kind == syntax::ExprKind::Generic) callee = callee->operands[0];
    return callee->nameRange;
}

/// `S.method` with no object, which only a derivative of it takes as an argument.
bool lacksObject(const Group& group) {
    const auto needsObject = [](const Found& found) {
        return found.decl->kind == DeclKind::Function && found.owner != nullptr && !isStatic(found.decl);
    };
    return group.self == nullptr && !group.mayUseThis && group.derivatives.empty() && group.nameRange.valid() &&
           std::ranges::all_of(group.candidates, needsObject);
}

const Expr* call(Context& context, const syntax::Expr& expr, const Operand& callee, Operands arguments) {
    if (callee.isError()) return context.error(expr.range);
    if (callee.isGroup() && !isInLibrary(context.site) && callee.group->nameRange.valid()) {
        const Group& group = *callee.group;
        if (lacksObject(group))
            return context.fail(group.nameRange, diag::needsInstance, group.name,
                                toString(group.candidates.front().owner));
        if (group.name == "__init" && group.candidates.front().owner != nullptr)
            return context.fail(group.nameRange,
                                group.mayUseThis ? diag::constructorByBareName : diag::constructorByName,
                                toString(group.candidates.front().owner));
    }
    if (callee.isType() && isClass(callee.type) && declaresConstructor(callee.type->decl))
        context.report(expr.range, diag::classNeedsNew, toString(callee.type));
    if (callee.isType()) return construct(context, callee.type, arguments, nameRangeOf(expr.operands[0]), expr.range);
    if (callee.isGroup()) {
        const bool isFunction = isCallable(callee.group->candidates.front().decl);
        return (isFunction ? callGroup : constructGeneric)(context, *callee.group, arguments, expr.range);
    }
    if (const std::optional<Group> group = overloadsOf(context, callee)) {
        return callGroup(context, *group, arguments, expr.range);
    }
    if (callee.isValue() && callee.type->kind == TermKind::Function) {
        return callFunctionValue(context, callee.value, arguments, expr.range);
    }
    return context.fail(callee.range, callee.isValue() ? diag::noCallOperator : diag::notCallable, describe(callee));
}

}  // namespace

const Expr* checkCall(Context& context, const syntax::Expr& expr) {
    const syntax::Expr& written = *expr.operands[0];
    const bool isLaunch = written.kind == syntax::ExprKind::Keyword && written.name == "__dispatch_kernel" &&
                          written.operands.size() == 3;
    Operand callee = check(context, isLaunch ? written.operands[0] : &written);
    if (hasRivals(callee)) callee = chooseCallee(context, callee);
    std::vector<Operand> arguments = checkAll(context, expr.operands.subspan(1));
    spreadPacks(context, arguments);
    if (isCallProbed(context, expr)) probeCall(context, expr, callee, arguments);
    const Expr* result = call(context, expr, callee, arguments);
    if (isLaunch) return launch(context, result, written);
    if (result->kind == ExprKind::Call && context.triedCall != &expr) {
        const Decl* function = primalOf(result->term)->decl;
        if (function->syntax != nullptr && function->syntax->errorType != nullptr) {
            context.report(expr.range, diag::callNeedsTry);
        }
    }
    const bool isStaticCall =
        callee.isGroup() && result->kind == ExprKind::Call && isStatic(primalOf(result->term)->decl);
    return isStaticCall && context.triedCall != &expr ? afterOpening(context, *callee.group, result) : result;
}

const Expr* callGroup(Context& context, const Group& group, Operands arguments, SourceRange range) {
    const OverloadResolver resolver(context, group, arguments);
    const bool hasError =
        std::any_of(arguments.begin(), arguments.end(), [](const auto& each) { return each.isError(); });
    if (resolver.best() != nullptr && (!hasError || group.candidates.size() == 1)) {
        return buildCall(context, group, *resolver.best(), arguments, range);
    }
    if (group.mayUseThis && !hasError && !group.hasWritten && group.derivatives.empty()) {
        if (Group types = hiddenTypes(context, group); !types.candidates.empty()) {
            const Operand hidden = resolveName(context, std::move(types), group.nameRange);
            if (hidden.isType()) return construct(context, hidden.type, arguments, group.nameRange, range);
        }
    }
    resolver.reportFailure(range);
    if (!group.candidates.empty()) {
        context.refer(Reference::Role::Call, group.nameRange, group.candidates.front().decl, nullptr, nullptr);
    }
    return context.error(range);
}

const Expr* buildCall(Context& context, const Group& group, const Candidate& chosen, Operands arguments,
                      SourceRange range) {
    checkUsable(context, chosen.found, group.nameRange.valid() ? group.nameRange : range);
    referToCallable(context, group, chosen.callable, Reference::Role::Call);
    checkHasDerivative(context, group, chosen.callable);
    if (!chosen.adjusted.empty()) {
        for (const Operand& argument : arguments) {
            if (argument.isGroup()) toValue(context, argument);
        }
        arguments = chosen.adjusted;
    }
    const Signature& signature = chosen.signature;
    std::vector<const Expr*> operands;
    if (chosen.takesSelfAsArgument) {
        operands.push_back(pass(context, arguments[0], signature.self->type, signature.self->direction));
        arguments = arguments.subspan(1);
    } else if (signature.self) {
        operands.push_back(passSelf(context, group, chosen, range));
    }
    for (size_t i = 0; i < signature.parameters.size(); ++i) {
        const SignatureParameter& parameter = signature.parameters[i];
        if (i == 0 && chosen.pairsSelf) {
            operands.push_back(pairedSelf(context, group, chosen, range));
        } else if (isPackTerm(withoutNoDiff(parameter.type))) {
            operands.push_back(passPack(context, arguments.first(chosen.counts[i]), parameter, range));
        } else if (chosen.counts[i] == 0) {
            Expr* fallback = context.make(ExprKind::DefaultArgument, parameter.type, range);
            fallback->decl = parameter.decl;
            fallback->term = chosen.callable;
            operands.push_back(fallback);
        } else {
            const bool isUsers = !isInLibrary(chosen.found.decl);
            operands.push_back(passArgument(context, arguments[0], parameter, isUsers));
        }
        if (chosen.counts[i] == 1 && !group.name.text().starts_with("operator"))
            checkMemoryQualifiers(context, arguments[0], parameter);
        arguments = arguments.subspan(chosen.counts[i]);
    }
    if (chosen.found.decl->role == FunctionRole::AttributeAtVertex) checkVertexInput(context, operands[0]);
    checkShapesFit(context, signature.result, range);
    warnOfAliases(context, signature, Exprs(operands).last(signature.parameters.size()));
    const bool isStorage = chosen.found.decl->kind == DeclKind::Subscript && group.derivatives.empty();
    Expr* result = context.make(isStorage ? ExprKind::Storage : ExprKind::Call, signature.result, range, operands);
    result->term = chosen.callable;
    result->isMutable = isStorage && isStorageMutable(chosen.found.decl, signature.self ? operands[0] : nullptr);
    const Type reference = group.derivatives.empty() ? referenceResultOf(chosen.found.decl) : nullptr;
    if (reference == nullptr) return result;
    result->type = substitute(context.program, reference, chosen.callable->arguments);
    Expr* place = context.make(ExprKind::Dereference, signature.result, range, {result});
    place->isMutable = integerValue((*result->type)[1]).value_or(0) == 0;
    return place;
}

void referToCallable(Context& context, const Group& group, const Term* callable, Reference::Role role) {
    for (auto derivative = group.derivatives.rbegin(); derivative != group.derivatives.rend(); ++derivative) {
        context.refer(Reference::Role::Derivative, derivative->keyword, primalOf(callable)->decl, callable, nullptr);
        callable = (*callable)[0];
    }
    context.refer(role, group.nameRange, callable->decl, callable, nullptr);
}

std::string whyImmutable(const Expr* place) {
    switch (place->kind) {
    case ExprKind::This: return "; mark the method [mutating]";
    case ExprKind::Local: return "; '" + place->decl->name.str() + "' is a constant";
    case ExprKind::Global:
        if (place->term->kind != TermKind::Ref) return "";
        return "; '" + place->term->decl->name.str() +
               (isShaderParameter(place->term->decl) ? "' is a shader parameter, since it is not 'static'"
                                                     : "' is a constant");
    case ExprKind::Storage:
        if (accessorOf(place->term->decl, "set") == nullptr) return "; it has no setter";
        return place->operands.empty() ? "" : whyImmutable(place->operands[0]);
    case ExprKind::Swizzle:
        return place->operands[0]->isMutable ? "; it names a component twice" : whyImmutable(place->operands[0]);
    case ExprKind::Field:
        if (isClosure(place->term->decl->parent))
            return "; a lambda holds a read-only copy of each variable that it captures, and of 'this'";
        if (place->term->decl->has(AttributeKind::ReadOnly)) {
            return "; '." + place->term->decl->name.str() + "' is read-only, so assign the whole '" +
                   toString(place->operands[0]->type) + "'";
        }
        if (isImmutable(place->term->decl)) return "; '" + place->term->decl->name.str() + "' is a constant";
        return whyImmutable(place->operands[0]);
    case ExprKind::Base:
    case ExprKind::Index: return whyImmutable(place->operands[0]);
    case ExprKind::Dereference: return "; that memory is read-only";
    default: return "";
    }
}

}  // namespace slanglens::sema::exprs
