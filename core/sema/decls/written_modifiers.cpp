#include "sema/written_modifiers.h"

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

using Choices = std::initializer_list<syntax::Modifier>;

std::optional<syntax::Modifier> findIn(Decl* site, const syntax::Modifiers* modifiers, const syntax::Expr* type,
                                       Choices choices, HashSet<Decl*>& seen) {
    for (const syntax::Modifier found : choices) {
        if (modifiers != nullptr && modifiers->has(found)) return found;
    }
    if (type == nullptr) return std::nullopt;
    using enum syntax::ExprKind;
    if (type->kind == Identifier || type->kind == GlobalName || type->kind == Member || type->kind == StaticMember) {
        Decl* alias = meaningOf(site, type);
        if (alias == nullptr || alias->kind != DeclKind::TypeAlias || alias->syntax == nullptr ||
            !seen.insert(alias).second)
            return std::nullopt;
        if (const auto found = findIn(alias, &alias->syntax->modifiers, alias->syntax->type, choices, seen))
            return found;
    }
    for (const syntax::Expr* operand : type->operands) {
        if (const auto found = findIn(site, type->modifiers, operand, choices, seen)) return found;
    }
    return std::nullopt;
}

std::optional<syntax::Modifier> findOn(Decl* variable, Choices choices) {
    if (variable->syntax == nullptr) return std::nullopt;
    HashSet<Decl*> seen;
    return findIn(variable, &variable->syntax->modifiers, variable->syntax->type, choices, seen);
}

}  // namespace

std::optional<syntax::Modifier> writtenMatrixOrderOf(Decl* variable) {
    return findOn(variable, {syntax::Modifier::RowMajor, syntax::Modifier::ColumnMajor});
}

std::optional<syntax::Modifier> writtenNormalizationOf(Decl* variable) {
    return findOn(variable, {syntax::Modifier::Unorm, syntax::Modifier::Snorm});
}

}  // namespace slanglens::sema
