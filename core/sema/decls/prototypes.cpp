#include "sema/decls/prototypes.h"

#include "sema/decls/checks/checks.h"
#include "sema/decls/satisfy.h"
#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

/// Default arguments are written on the prototype, and calls are checked against the definition.
void inheritDefaults(Decl* definition, Decl* prototype) {
    for (Decl* parameter : parametersOf(definition)) {
        const syntax::Expr* fallback = parametersOf(prototype)[parameter->index]->syntax->initializer;
        if (fallback == nullptr || parameter->syntax->initializer != nullptr) continue;
        auto* written = parameter->unit->arena.make<syntax::Decl>(*parameter->syntax);
        written->initializer = fallback;
        parameter->syntax = written;
    }
}

/// Equal for functions of the same signature.
size_t hashSignature(Decl* function) {
    size_t hash = 0;
    for (Decl* parameter : parametersOf(function))
        hash = hashCombine(hash + 1, typeOf(parameter)->hasParameters ? 0 : hashPointer(typeOf(parameter)));
    return hash;
}

}  // namespace

const LookupResult& Prototypes::rivalsOf(Decl* function) {
    constexpr size_t mostCompared = 32;
    if (overloads_.size() <= mostCompared) return overloads_;
    if (bySignature_.empty()) {
        for (const Found& found : overloads_) {
            if (isCallable(found.decl) && !isInLibrary(found.decl))
                bySignature_[hashSignature(found.decl)].push_back(found);
        }
    }
    return bySignature_[hashSignature(function)];
}

Decl* Prototypes::definitionOf(Decl* function) {
    if (hasBody(function) || function->syntax == nullptr || isInLibrary(function) || isRequirement(function) ||
        function->kind == DeclKind::Subscript || function->isSynthesized) {
        return function;
    }
    Decl* best = nullptr;
    for (const Found& found : rivalsOf(function)) {
        Decl* other = found.decl;
        const bool isComparable =
            other->parent == function->parent ||
            (isGlobalScope(other->parent) && isGlobalScope(function->parent) && !isInLibrary(other) &&
             (other->parent->name == function->parent->name ||
              (other->parent->parent == nullptr && function->parent->parent == nullptr)));
        if (other != function && (!isComparable || !haveSameSignature(function, other))) continue;
        if (best == nullptr || (hasBody(other) && !hasBody(best))) best = other;
    }
    if (best != function && best->unit == function->unit) inheritDefaults(best, function);
    return best;
}

}  // namespace slanglens::sema
