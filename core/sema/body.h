// Checking bodies, and the expressions that appear in headers.
#pragma once

#include <functional>
#include <vector>

#include "sema/header.h"
#include "sema/lookup.h"
#include "sema/program.h"
#include "sema/tree.h"

namespace slanglens::sema {

struct BodySummary;

struct Body {
    /// Its own, unless the function is synthesized or is inside another body: those use their declaration's.
    Unit* unit = nullptr;
    Decl* function = nullptr;
    const Stmt* root = nullptr;
    /// The functions declared in it, lambdas' among them, whose bodies are checked with it.
    std::vector<Decl*> nested;
    /// Set by the flow checks.
    BodySummary* summary = nullptr;
};

/// Parses and checks it on first use. Null for a function without one.
Body* bodyOf(Decl* function);
/// Frees it and its unit, so that the next `bodyOf` checks it again.
void discardBody(Decl* function);

/// The checked initializer of a global, a field or a parameter, converted to its type. Null when it has none.
const Expr* initializerOf(Decl* variable);

// These report to `site->unit` and record references there.
Type checkType(Decl* site, const syntax::Expr* type);
/// A type, a pack or a constant, as in a generic argument.
const Term* checkTerm(Decl* site, const syntax::Expr* expr);
/// Converts to `expected` unless that is null.
const Expr* checkExpr(Decl* site, const syntax::Expr* expr, Type expected);
/// The value of a checked scalar or enum expression, perhaps symbolic. Null when it is not constant.
const Term* foldConstant(Program& program, const Expr* expr);
bool convertsImplicitly(Decl* site, Type from, Type to);
/// The declarations that `f`, `S.f`, `S::__init` or `f<float>` may mean. Written generic arguments are appended to
/// `outerArguments`. It records a reference for the qualifiers but not for the last name.
LookupResult checkCallableName(Decl* site, const syntax::Expr* name);
/// Resolves overloads and infers generic arguments as a call with such arguments would, and reports nothing.
/// Null when none fits or several do.
DeclRef chooseOverload(Decl* site, const LookupResult& candidates, std::span<const SignatureParameter> arguments);

/// For synthesized syntax: an expression that means this type, constant, global or callable. A method's `this` is
/// that of the function around the expression.
const syntax::Expr* quoteTerm(Unit& unit, const Term* term);
/// Likewise `base.member`, with no lookup. The base is a value, or null for a static member.
const syntax::Expr* quoteMember(Unit& unit, const syntax::Expr* base, const Found& member);

/// What an editor needs to know at a cursor, which only the checker sees.
struct Probe {
    FileId file = FileId::None;
    uint32_t offset = 0;
    /// The cursor is on a name. After `x.` or `T.` it has the base's type, and after `n::` the namespace.
    std::function<void(Decl* site, Type base, bool baseIsValue, Decl* space)> onName;
    /// The cursor is in a call's parentheses; the innermost call comes first. Candidates are callable terms.
    std::function<void(const syntax::Expr& call, Terms candidates, const Term* chosen)> onCall;
};
/// Checks the body again in a scratch unit, which lives only during this call.
void probeBody(Decl* function, const Probe& probe);
/// Likewise for one type, initializer or attribute argument of a header.
void probeExpr(Decl* site, const syntax::Expr* expr, const Probe& probe);

}  // namespace slanglens::sema
