#include "sema/exprs/written_places.h"

#include "base/diagnostics/constants.h"
#include "base/diagnostics/statements.h"
#include "sema/header.h"
#include "sema/types.h"

namespace slanglens::sema::exprs {
namespace {

/// A literal, or the counter of a `$for`, which is the one variable with no type and no keyword.
bool isLiteralIndex(const Expr* index) {
    if (index->kind == ExprKind::Convert) index = index->operands[0];
    const syntax::Decl* variable = index->kind == ExprKind::Local ? index->decl->syntax : nullptr;
    return index->kind == ExprKind::Literal || index->kind == ExprKind::Error ||
           (variable != nullptr && variable->type == nullptr && variable->keyword.empty());
}

bool isVectorSwizzle(const Expr* place) {
    return place->kind == ExprKind::Swizzle && is(componentType(place->operands[0]->type), BuiltinType::Scalar);
}

/// A property or a subscript that only `set` writes. In slangc those of the library's resources also have a `ref`.
bool isSetOnly(const Expr* place) {
    if (place->kind != ExprKind::Storage) return false;
    Decl* storage = place->term->decl;
    return (!isInLibrary(storage) || isRequirement(storage)) && accessorOf(storage, "ref") == nullptr;
}

}  // namespace

void checkWrittenPlace(Context& context, const Expr* place) {
    if (!place->isMutable || isInLibrary(context.site)) return;

    for (; place->kind == ExprKind::Index || place->kind == ExprKind::Swizzle || place->kind == ExprKind::Field;
         place = place->operands[0]) {
        if (place->kind != ExprKind::Index) continue;
        if (is(place->operands[0]->type, BuiltinType::Pointer)) return;

        if (isVectorSwizzle(place->operands[0]) && !isLiteralIndex(place->operands[1]))
            context.report(place->operands[1]->range, diag::swizzleIndexVaries);
    }
}

void checkHasAddress(Context& context, const Expr* place) {
    if (isInLibrary(context.site)) return;
    if (isVectorSwizzle(place) && place->indices.size() > 1)
        context.report(place->range, diag::noAddress, "several components");
    if (isSetOnly(place)) context.report(place->range, diag::noAddress, "reached through 'get' and 'set'");
    const syntax::Decl* field = place->kind == ExprKind::Field ? place->term->decl->syntax : nullptr;
    if (field != nullptr && field->bitWidth != nullptr) context.report(place->range, diag::noAddress, "a bit field");
}

}  // namespace slanglens::sema::exprs
