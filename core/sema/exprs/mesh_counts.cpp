#include "sema/exprs/mesh_counts.h"

#include "base/diagnostics/expressions.h"
#include "sema/body.h"
#include "sema/decls/checks/checks.h"
#include "sema/types.h"

namespace slanglens::sema::exprs {
namespace {

/// `uint`, or the type of the length in `out vertices T name[length]`.
Type writtenCountTypeOf(Decl* parameter) {
    const syntax::Expr* type = parameter->syntax != nullptr ? parameter->syntax->type : nullptr;
    if (type != nullptr && type->kind == syntax::ExprKind::Index && type->operands.size() == 2) {
        // The checker has seen the length already, so what it records this time is taken back.
        Unit& unit = *parameter->unit;
        const size_t diagnostics = unit.diagnostics.size();
        const size_t references = unit.references.size();
        const Type count = checkExpr(parameter, type->operands[1], nullptr)->type;
        unit.diagnostics.truncate(diagnostics);
        unit.references.resize(references);
        return count;
    }
    // An alias may hide either form.
    const bool isMarked =
        parameter->has(Modifier::Vertices) || parameter->has(Modifier::Indices) || parameter->has(Modifier::Primitives);
    return isMarked || type == nullptr ? errorType(parameter->program())
                                       : scalarType(parameter->program(), ScalarKind::UInt32);
}

}  // namespace

void checkCountType(Context& context, const Expr* output, const SignatureParameter& parameter) {
    if (output->kind != ExprKind::Local || parameter.decl == nullptr || !isMeshOutput(output->type) ||
        !isMeshOutput(typeOf(parameter.decl)))
        return;
    const Type given = writtenCountTypeOf(output->decl);
    const Type wanted = writtenCountTypeOf(parameter.decl);
    if (given == wanted || given->hasError || wanted->hasError) return;
    const auto counted = [&](Type count) {
        return toString(output->type) + " with a count of type " + toString(count);
    };
    context.report(output->range, diag::typeMismatch, counted(wanted), counted(given),
                   "; declare both in the same way, or give the array a length such as '3u'");
}

}  // namespace slanglens::sema::exprs
