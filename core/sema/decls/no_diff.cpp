#include "sema/no_diff.h"

#include "sema/decls/state.h"

namespace slanglens::sema {

bool isLambda(Type type) { return type != nullptr && isRefTo(type, DeclKind::Struct) && isClosure(type->decl); }

bool callsLambda(const Expr& call) {
    if (call.kind != ExprKind::Call || call.operands.empty() || !isLambda(call.operands[0]->type)) return false;
    const Term* callable = call.term;
    while (callable->kind == TermKind::Forward || callable->kind == TermKind::Backward) callable = (*callable)[0];
    return isClosure(callable->decl->parent);
}

bool hasOnlyExtraDerivative(const Term* function, Decl* site) {
    if (function->kind != TermKind::Ref || !function->decl->has(AttributeKind::ExtraDerivative)) return false;
    for (const RuleKind kind : {RuleKind::Forward, RuleKind::Backward}) {
        const DeclRef rule = writtenRuleOf(site->module, function, kind);
        if (rule != nullptr && !isInLibrary(rule->decl)) return false;
    }
    return true;
}

DeclRef plainRuleBehind(const Term* callable, Decl* site) {
    if (callable->kind != TermKind::Forward) return nullptr;
    const DeclRef rule = writtenRuleOf(site->module, (*callable)[0], RuleKind::Forward);
    return rule != nullptr && !isInLibrary(rule->decl) && differentiabilityOf(site, rule) == Differentiability::None
               ? rule
               : nullptr;
}

bool onlyWeDifferentiate(const Expr& call, Decl* site) {
    if (call.kind != ExprKind::Call) return false;
    return callsLambda(call) || plainRuleBehind(call.term, site) != nullptr || hasOnlyExtraDerivative(call.term, site);
}

}  // namespace slanglens::sema
