#include "sema/matrix_order.h"

#include "base/hash.h"
#include "sema/body.h"

namespace slanglens::sema {
namespace {

/// What a name in a written type means. The checker has seen it already, so what it records again is taken back.
Decl* meaningOf(Decl* site, const syntax::Expr* name) {
    if (name->kind == syntax::ExprKind::Identifier) {
        const LookupResult found = lookup(site, name->name);
        return found.empty() ? nullptr : found[0].decl;
    }
    Unit& unit = *site->unit;
    const size_t diagnostics = unit.diagnostics.size();
    const size_t references = unit.references.size();
    checkTerm(site, name);
    Decl* meaning = unit.references.size() > references ? unit.references.back().decl : nullptr;
    unit.diagnostics.truncate(diagnostics);
    unit.references.resize(references);
    return meaning;
}

std::optional<syntax::Modifier> orderIn(Decl* site, const syntax::Modifiers* modifiers, const syntax::Expr* type,
                                        HashSet<Decl*>& seen) {
    for (const syntax::Modifier order : {syntax::Modifier::RowMajor, syntax::Modifier::ColumnMajor}) {
        if (modifiers != nullptr && modifiers->has(order)) return order;
    }
    if (type == nullptr) return std::nullopt;
    using enum syntax::ExprKind;
    if (type->kind == Identifier || type->kind == GlobalName || type->kind == Member || type->kind == StaticMember) {
        Decl* alias = meaningOf(site, type);
        if (alias == nullptr || alias->kind != DeclKind::TypeAlias || alias->syntax == nullptr ||
            !seen.insert(alias).second)
            return std::nullopt;
        if (const auto order = orderIn(alias, &alias->syntax->modifiers, alias->syntax->type, seen)) return order;
    }
    for (const syntax::Expr* operand : type->operands) {
        if (const auto order = orderIn(site, type->modifiers, operand, seen)) return order;
    }
    return std::nullopt;
}

}  // namespace

std::optional<syntax::Modifier> writtenMatrixOrderOf(Decl* variable) {
    if (variable->syntax == nullptr) return std::nullopt;
    HashSet<Decl*> seen;
    return orderIn(variable, &variable->syntax->modifiers, variable->syntax->type, seen);
}

}  // namespace slanglens::sema
