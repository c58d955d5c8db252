#include "sema/type_modifiers.h"

#include <algorithm>
#include <array>

#include "sema/decls/state.h"
#include "sema/terms/walk_memo.h"

namespace slanglens::sema {
namespace {

/// The bits of `Term::op`.
enum Bit : uint8_t { rowMajor = 1, columnMajor = 2, unorm = 4, snorm = 8 };
constexpr uint8_t orders = rowMajor | columnMajor;
constexpr uint8_t normalizations = unorm | snorm;

uint8_t bitsOf(const syntax::Modifiers& modifiers) {
    return (modifiers.has(Modifier::RowMajor)      ? rowMajor
            : modifiers.has(Modifier::ColumnMajor) ? columnMajor
                                                   : 0) |
           (modifiers.has(Modifier::Unorm)   ? unorm
            : modifiers.has(Modifier::Snorm) ? snorm
                                             : 0);
}

uint8_t bitsOf(Type type) { return takesModifiers(type->kind) ? type->op : 0; }

/// Of each pair, the outer one holds.
uint8_t merged(uint8_t outer, uint8_t inner) {
    for (const uint8_t pair : {orders, normalizations}) outer |= (outer & pair) == 0 ? inner & pair : 0;
    return outer;
}

TypeModifiers decoded(uint8_t bits) {
    TypeModifiers result;
    if ((bits & orders) != 0) result.order = (bits & rowMajor) != 0 ? Modifier::RowMajor : Modifier::ColumnMajor;
    if ((bits & normalizations) != 0) result.normalization = (bits & unorm) != 0 ? Modifier::Unorm : Modifier::Snorm;
    return result;
}

Type withBits(Type type, uint8_t bits) {
    if (bits == 0) return type;
    Program& program = type->unit->program;
    if (type->kind == TermKind::NoDiff)
        return intern(program, type->kind, nullptr, std::array{withBits((*type)[0], bits)});
    return takesModifiers(type->kind) ? intern(program, type->kind, type->decl, type->arguments, merged(bits, type->op))
                                      : type;
}

/// A user's generic hands them on to its fields.
bool keepsArguments(const Term* term) { return term->kind == TermKind::Ref && !isInLibrary(term->decl); }

const Term* stripped(const Term* term, WalkMemo<const Term*>& memo) {
    if (!term->hasModifiers || (keepsArguments(term) && term->op == 0)) return term;
    std::vector<const Term*> arguments(term->arguments.begin(), term->arguments.end());
    for (const Term*& part : arguments) {
        if (!keepsArguments(term)) part = memo.get(part, [&] { return stripped(part, memo); });
    }
    return intern(term->unit->program, term->kind, term->decl, arguments, takesModifiers(term->kind) ? 0 : term->op,
                  term->value);
}

/// Those of the element, for the library's containers.
uint8_t bitsWithin(Type type) {
    const auto part = std::ranges::find_if(type->arguments, &Term::hasModifiers);
    return merged(bitsOf(type), keepsArguments(type) || part == type->arguments.end() ? 0 : bitsWithin(*part));
}

}  // namespace

Type withTypeModifiers(Type type, const syntax::Modifiers& modifiers) { return withBits(type, bitsOf(modifiers)); }

Type withTypeModifiersOf(Type type, Type model) { return withBits(type, bitsOf(model)); }

bool differOnlyInTypeModifiers(Type left, Type right) {
    if (left == right) return true;
    return (left->hasModifiers || right->hasModifiers) && left->kind == right->kind && left->decl == right->decl &&
           (takesModifiers(left->kind) || left->op == right->op) &&
           std::ranges::equal(left->arguments, right->arguments, differOnlyInTypeModifiers);
}

Type strippedOfTypeModifiers(Type type) {
    WalkMemo<const Term*> memo;
    return stripped(type, memo);
}

void setDeclaredType(Decl* variable, Type type) {
    if (type != nullptr && type->hasModifiers) stateOf(variable).declaredType = type;
}

TypeModifiers typeModifiersOf(Decl* variable, Terms arguments) {
    const Type plain = typeOf(variable);
    const Type declared = stateOf(variable).declaredType;
    const Type type = substitute(variable->program(), declared != nullptr ? declared : plain, arguments);
    return decoded(merged(variable->syntax != nullptr ? bitsOf(variable->syntax->modifiers) : 0, bitsWithin(type)));
}

}  // namespace slanglens::sema
