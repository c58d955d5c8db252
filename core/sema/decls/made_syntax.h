// Writes the one-statement body of a synthesized function as syntax, and has the checker judge it.
#pragma once

#include "sema/decls/state.h"

namespace slanglens::sema {

class SyntaxWriter {
public:
    using Exprs = std::vector<const syntax::Expr*>;

    explicit SyntaxWriter(Decl* function) : function_(function), arena_(function->unit->arena) {}

    const syntax::Expr* node(syntax::ExprKind kind, const Exprs& operands, Name name = {});
    const syntax::Expr* named(std::string_view name);
    /// A parameter or a generic parameter as an argument, expanded when it is a pack.
    const syntax::Expr* passed(Decl* parameter);
    /// All the function's parameters, likewise.
    Exprs arguments();

    /// Makes the body return the value, or only evaluate it. False when that is an error, which is not reported.
    bool give(const syntax::Expr* value);
    bool evaluate(const syntax::Expr* value);

private:
    bool check(syntax::StmtKind kind, const syntax::Expr* expr);

    Decl* function_;
    Arena& arena_;
};

/// A synthesized struct, function or constructor, which lookup does not find.
Decl* declareMade(Decl* parent, DeclKind kind, Name name, SourceRange range);
/// For a synthesized declaration, before anything asks for its signature.
void addAttribute(Decl* decl, AttributeKind kind);
/// A synthesized declaration with the original's name and modifiers, and the attributes that are part of a signature.
Decl* declareCopy(Decl* parent, DeclKind kind, const Decl* original, SourceRange range);
/// Gives a synthesized function these parameters, this result and this error type. `self` is not its concern.
void setSignature(Decl* function, const Signature& signature);

}  // namespace slanglens::sema
