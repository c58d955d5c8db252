#include "sema/written_modifiers.h"

#include "base/hash.h"
#include "sema/body.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace {

/// The checker has seen a written type already, so what it records when it looks again is taken back.
class SecondLook {
public:
    explicit SecondLook(Unit& unit)
        : unit_(unit), diagnostics_(unit.diagnostics.size()), references_(unit.references.size()) {}
    SecondLook(const SecondLook&) = delete;
    SecondLook& operator=(const SecondLook&) = delete;
    ~SecondLook() {
        unit_.diagnostics.truncate(diagnostics_);
        unit_.references.resize(references_);
    }

    Decl* lastNamed() const { return unit_.references.size() > references_ ? unit_.references.back().decl : nullptr; }

private:
    Unit& unit_;
    size_t diagnostics_;
    size_t references_;
};

/// What a name in a written type means.
Decl* meaningOf(Decl* site, const syntax::Expr* name) {
    if (name->kind == syntax::ExprKind::Identifier) {
        const LookupResult found = lookup(site, name->name);
        return found.empty() ? nullptr : found[0].decl;
    }
    const SecondLook look(*site->unit);
    checkTerm(site, name);
    return look.lastNamed();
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

Type writtenCountTypeOf(Decl* parameter) {
    const syntax::Expr* type = parameter->syntax != nullptr ? parameter->syntax->type : nullptr;
    const bool isArray = type != nullptr && type->kind == syntax::ExprKind::Index && type->operands.size() == 2;
    if (isArray) {
        const SecondLook look(*parameter->unit);
        return checkExpr(parameter, type->operands[1], nullptr)->type;
    }
    // An alias may hide either form.
    const bool isMarked = parameter->has(syntax::Modifier::Vertices) || parameter->has(syntax::Modifier::Indices) ||
                          parameter->has(syntax::Modifier::Primitives);
    return isMarked || type == nullptr ? errorType(parameter->program())
                                       : scalarType(parameter->program(), ScalarKind::UInt32);
}

}  // namespace slanglens::sema
