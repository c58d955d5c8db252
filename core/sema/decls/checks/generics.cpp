// Checks generic parameter lists and `where` clauses.
#include <algorithm>

#include "base/diagnostics/placement.h"
#include "sema/decls/checks/checks.h"
#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

using ConstraintKind = syntax::Constraint::Kind;

Decl* findLaterParameter(const Term* term, const Decl* parameter) {
    if (isWitness(term)) return nullptr;
    if (term->kind == TermKind::Parameter) return term->decl->index >= parameter->index ? term->decl : nullptr;
    for (const Term* part : term->arguments) {
        if (Decl* later = findLaterParameter(part, parameter)) return later;
    }
    return nullptr;
}

void checkParameter(Decl* parameter, Decls outer) {
    checkName(parameter);
    if (parameter->kind == DeclKind::ValueParameter) {
        const Type type = typeOf(parameter);
        const std::optional<ScalarKind> kind = scalarKindOf(type);
        if (parameter->syntax->type == nullptr && parameter->syntax->initializer == nullptr) {
            report(parameter, diag::valueParameterNeedsType, parameter->name);
        } else if (!type->hasError && !isRefTo(type, DeclKind::Enum) && (!kind || isFloat(*kind))) {
            report(parameter, diag::valueParameterType, toString(type));
        }
    }
    if (const Term* fallback = defaultArgumentOf(parameter)) {
        const bool isType = isRefTo(fallback, DeclKind::Struct) || isRefTo(fallback, DeclKind::Enum);
        if (isType && parameter->kind == DeclKind::ValueParameter)
            report(parameter, diag::defaultOfWrongKind, parameter->name);
        if (Decl* later = findLaterParameter(fallback, parameter)) {
            report(parameter, diag::defaultUsesLaterParameter, parameter->name, later->name);
        }
    }
    const auto hides = [&](const Decl* other) { return other->name == parameter->name; };
    if (parameter->kind == DeclKind::TypeParameter && !isInLibrary(parameter) && std::ranges::any_of(outer, hides))
        report(parameter, diag::shadowedGenericParameter, parameter->name);
}

bool isCountOf(const syntax::Expr* expr) {
    return expr != nullptr && expr->kind == syntax::ExprKind::Keyword && expr->name == "countof" &&
           !expr->operands.empty();
}

/// `nonempty` and `countof` speak of a pack of the declaration that they are on.
bool checkPackOperand(Decl* constraint, const syntax::Expr* operand, const DiagnosticKind& notPack,
                      const DiagnosticKind& outerPack) {
    const Decls parameters = genericParameters(constraint);
    const auto named = std::find_if(parameters.rbegin(), parameters.rend(), [&](const Decl* parameter) {
        return operand->kind == syntax::ExprKind::Identifier && parameter->name == operand->name;
    });
    if (named == parameters.rend() || !isPack(*named)) {
        diagnosticsOf(constraint).report(operand->range, notPack);
    } else if ((*named)->parent != constraint->parent) {
        diagnosticsOf(constraint).report(operand->range, outerPack, operand->name);
    } else {
        return true;
    }
    return false;
}

bool isCount(const Term* bound) {
    if (bound->kind == TermKind::Constant) return !isFloat(bound->value.kind);
    const bool isType = bound->kind == TermKind::Parameter
                            ? bound->decl->kind == DeclKind::TypeParameter
                            : bound->kind == TermKind::Ref && bound->decl->kind != DeclKind::Variable;
    return !isType;
}

/// False when the constraint is too wrong to resolve.
bool checkPackConstraint(Decl* constraint, const syntax::Constraint& written) {
    Diagnostics& diagnostics = diagnosticsOf(constraint);
    if (written.kind == ConstraintKind::Other && written.name == "nonempty") {
        if (written.isOptional) diagnostics.report(written.range, diag::nonEmptyOptional);
        return checkPackOperand(constraint, written.subject, diag::nonEmptyNeedsPack, diag::nonEmptyOuterPack);
    }
    if (written.kind == ConstraintKind::Other && written.isOptional)
        diagnostics.report(written.range, diag::optionalPredicate, written.name);
    if (written.kind != ConstraintKind::Equals) return true;
    if (isCountOf(written.subject)) {
        if (written.isOptional) diagnostics.report(written.range, diag::countOptional);
        if (!isCount(constraintOf(constraint).bound)) diagnostics.report(written.bound->range, diag::countNotInteger);
        return checkPackOperand(constraint, written.subject->operands[0], diag::countNeedsPack, diag::countOuterPack);
    }
    if (isCountOf(written.bound)) diagnostics.report(written.range, diag::countReversed);
    return !isCountOf(written.bound);
}

bool isConstrainable(const Term* subject) {
    if (subject->kind == TermKind::Expand || subject->kind == TermKind::Each) return isConstrainable((*subject)[0]);
    return subject->kind == TermKind::Parameter || (subject->kind == TermKind::Ref && subject->hasParameters);
}

/// A `where` clause cannot add to what is known of the parameters of an enclosing generic.
bool speaksOfOwnParameter(const Decl* constraint, const Term* side) {
    if (constraint->kind != DeclKind::Constraint || isInLibrary(constraint)) return side->hasParameters;
    const Decl* innermost = innermostParameterOf(side);
    return innermost != nullptr && innermost->parent == constraint->parent;
}

/// A bound inside `<...>` sees only the parameters before its own.
bool usesLaterParameter(Decl* constraint, const ConstraintInfo& info) {
    const syntax::Constraint* written = stateOf(constraint).constraint;
    Decl* parameter = info.subject->kind == TermKind::Parameter ? info.subject->decl : nullptr;
    if (written == nullptr || parameter == nullptr || written->subject->range != parameter->range ||
        isInLibrary(constraint))
        return false;
    const Decl* later = findLaterParameter(info.bound, parameter);
    if (later != nullptr) report(constraint, diag::constraintUsesLaterParameter, parameter->name, later->name);
    return later != nullptr;
}

void checkConstraint(Decl* constraint) {
    const syntax::Constraint* written = stateOf(constraint).constraint;
    if (written != nullptr && !checkPackConstraint(constraint, *written)) return;
    const ConstraintInfo info = constraintOf(constraint);
    if (info.subject->hasError || info.bound->hasError || usesLaterParameter(constraint, info)) return;
    if (info.kind == ConstraintKind::Conforms) {
        if (info.subject->kind == TermKind::Parameter && info.subject->decl->kind == DeclKind::ValueParameter) {
            report(constraint, diag::valueConstrained, toString(info.subject));
        } else if (!isConstrainable(info.subject) || !speaksOfOwnParameter(constraint, info.subject)) {
            report(constraint, diag::badConstraintSubject, toString(info.subject));
        } else if (!isInterfaceType(info.bound) && info.bound->kind != TermKind::Each &&
                   info.bound->kind != TermKind::Expand) {
            report(constraint, diag::badConstraintBound, toString(info.bound));
        }
    } else if (info.kind == ConstraintKind::Equals && isInterfaceType(info.bound)) {
        report(constraint, diag::badEqualityBound, toString(info.bound));
    } else if (info.kind == ConstraintKind::Equals && !speaksOfOwnParameter(constraint, info.subject) &&
               !speaksOfOwnParameter(constraint, info.bound)) {
        report(constraint, diag::equalityWithoutParameter);
    }
    const bool isOnThis = info.subject->kind == TermKind::Parameter && info.subject->decl->isSynthesized;
    if (isOnThis && constraint->kind == DeclKind::Inheritance && constraint->parent->name.empty()) {
        report(constraint, diag::constraintOnThis);
    }
}

}  // namespace

void checkGenerics(Decl* decl) {
    const Decls own = ownGenericParameters(decl);
    const Decls outer = genericParameters(decl).first(genericParameters(decl).size() - own.size());
    const bool isUnfounded = decl->syntax->genericParameters.empty() && !decl->syntax->constraints.empty();
    if (isUnfounded && decl->kind != DeclKind::AssociatedType && !isInLibrary(decl)) {
        diagnosticsOf(decl).report(decl->syntax->constraints[0].range, diag::whereWithoutGenerics);
        return;
    }
    bool followsPack = false;
    for (Decl* parameter : own) {
        if (parameter->kind == DeclKind::Constraint) {
            checkConstraint(parameter);
            continue;
        }
        checkParameter(parameter, outer);
        if (followsPack && !isPack(parameter)) report(parameter, diag::parameterAfterPack, parameter->name);
        followsPack = followsPack || isPack(parameter);
    }
    if (decl->kind != DeclKind::AssociatedType || decl->parent->kind != DeclKind::Interface) return;
    for (Decl* constraint : basesOf(decl)) checkConstraint(constraint);
}

}  // namespace slanglens::sema
