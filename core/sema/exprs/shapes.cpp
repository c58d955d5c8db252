#include "sema/exprs/shapes.h"

#include <array>

#include "base/diagnostics/shapes.h"
#include "sema/exprs/constants.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/packs.h"
#include "sema/types.h"

namespace slanglens::sema::exprs {
namespace {

/// A tuple that is written out stands for the pack of its elements.
const Term* constantArgument(Context& context, const Expr* value) {
    if (value->kind != ExprKind::Aggregate || !is(value->type, BuiltinType::Tuple))
        return requireFixedConstant(context, value);
    std::vector<const Term*> elements;
    for (const Expr* element : value->operands) elements.push_back(requireFixedConstant(context, element));
    return makePack(context.program, elements);
}

}  // namespace

const Expr* checkShapeOperation(Context& context, const syntax::Expr& expr, ShapeOperation operation) {
    const std::string_view kinds = argumentKindsOf(operation);
    if (expr.operands.size() != kinds.size()) return context.fail(expr.range, diag::badShapeArgument, expr.name);
    std::vector<const Term*> arguments;
    for (const syntax::Expr* written : expr.operands) {
        const Expr* value = checkValue(context, written);
        if (value->type->hasError) return context.error(expr.range);
        if ((packOf(value->type) != nullptr) != (kinds[arguments.size()] == 'p'))
            return context.fail(written->range, diag::badShapeArgument, expr.name);
        if (arguments.emplace_back(constantArgument(context, value))->hasError) return context.error(expr.range);
    }
    const Term* shape = makeTerm(context.program, TermKind::PackQuery, arguments, static_cast<uint8_t>(operation));
    checkShapesFit(context, shape, expr.range);
    return context.constant(shape, makeExpansion(context.program, context.intType(), {&shape, 1}), expr.range);
}

void checkShapesFit(Context& context, const Term* term, SourceRange range) {
    // In the order of `ShapeResult::Fault`.
    static constexpr std::array<const DiagnosticKind*, 7> faults{nullptr,
                                                                 &diag::shapeAxisOutside,
                                                                 &diag::shapeRanksDiffer,
                                                                 &diag::shapeLengthsDiffer,
                                                                 &diag::shapeOrderLength,
                                                                 &diag::shapeOrderOutside,
                                                                 &diag::shapeOrderRepeats};
    for (const Term* part : term->arguments) {
        if (part->kind == TermKind::PackQuery) checkShapesFit(context, part, range);
    }
    if (term->kind != TermKind::PackQuery || !isShapeOperation(term->op)) return;
    const ShapeResult result = computeShape(context.program, static_cast<ShapeOperation>(term->op), term->arguments);
    if (const DiagnosticKind* fault = faults[static_cast<size_t>(result.fault)])
        context.report(range, *fault, toString(term));
}

}  // namespace slanglens::sema::exprs
