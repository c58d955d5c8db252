#include "sema/exprs/numeric_construction.h"

#include <algorithm>

#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"

namespace slanglens::sema::exprs {
namespace {

/// The types of one constructor's parameters.
using Parameters = std::vector<Type>;

/// A vector is made from any run of scalars and shorter vectors.
std::vector<Parameters> vectorConstructors(Context& context, Type scalar, int64_t length, size_t count) {
    const auto vectorOf = [&](int64_t size) {
        return vectorType(context.program, scalar, makeInteger(context.program, size));
    };
    const int64_t spare = length - static_cast<int64_t>(count);
    if (length > 4 || spare < 0) return {};
    if (spare == 0) return {Parameters(count, scalar)};
    std::vector<Parameters> constructors;
    for (size_t position = 0; position < count; ++position) {
        constructors.emplace_back(count, scalar)[position] = vectorOf(spare + 1);
        // These two repeat the scalar.
        if (spare == 2) constructors.emplace_back(count, scalar)[position] = vectorOf(2);
    }
    if (spare == 2) constructors.emplace_back(count, vectorOf(2));
    return constructors;
}

/// A matrix is made from its scalars, from its rows, or from a shorter matrix and its last row.
std::vector<Parameters> constructorsOf(Context& context, Type type, size_t count) {
    const Shape shape = shapeOf(type);
    if (shape.isScalar() || !shape.componentCount() || count < 2) return {};
    const int64_t rows = *integerValue(shape.rows);
    if (shape.isVector()) return vectorConstructors(context, shape.component, rows, count);
    if (rows > 4 || *integerValue(shape.columns) > 4) return {};
    Program& program = context.program;
    const Type row = vectorType(program, shape.component, shape.columns);
    std::vector<Parameters> constructors;
    if (static_cast<int64_t>(count) == shape.componentCount()) constructors.emplace_back(count, shape.component);
    if (static_cast<int64_t>(count) == rows) constructors.emplace_back(count, row);
    if (count == 2 && rows > 2)
        constructors.push_back(
            {matrixType(program, shape.component, makeInteger(program, rows - 1), shape.columns), row});
    return constructors;
}

/// A list plays no part in the choice, and a literal is cheap only as a scalar.
Cost costOf(Context& context, const Operand& piece, Type parameter) {
    if (piece.isList()) return 0;
    const bool isSpread = piece.isValue() && is(piece.type, BuiltinType::Scalar) && !shapeOf(parameter).isScalar();
    const Cost cost = conversionCost(context, isSpread ? placeholder(context, piece.type) : piece, parameter);
    return isSpread && cost >= cost::impossible ? conversionCost(context, piece, parameter) : cost;
}

/// Those that take the pieces most cheaply.
std::vector<Parameters> cheapest(Context& context, std::vector<Parameters> constructors, Operands pieces) {
    std::vector<Parameters> best;
    Cost least = cost::impossible - 1;
    for (Parameters& parameters : constructors) {
        Cost total = 0;
        for (size_t index = 0; index < pieces.size() && total <= least; ++index)
            total += costOf(context, pieces[index], parameters[index]);
        if (total < least) best.clear();
        if (total <= least) best.push_back(std::move(parameters));
        least = std::min(least, total);
    }
    return best;
}

const Expr* assemble(Context& context, Type type, const Parameters& parameters, Operands pieces, SourceRange range) {
    std::vector<const Expr*> parts;
    int64_t total = 0;
    for (const Operand& piece : pieces) {
        const Type part = parameters[parts.size()];
        // It reads as a cast, so it does not warn.
        const bool isNumber = piece.isValue() && numericCost(piece.type, part, nullptr) < cost::impossible;
        parts.push_back(isNumber ? convertBuiltin(context, piece.value, part) : coerce(context, piece, part));
        total += shapeOf(part).componentCount().value_or(1);
    }
    if (total < shapeOf(type).componentCount()) {
        if (context.version() >= LanguageVersion::V2026)
            context.report(range, diag::removedUse, "a vector of four from three components", "write the scalar twice");
        const size_t scalar = shapeOf(parameters[0]).isScalar() ? 0 : 1;
        parts[scalar] = convertBuiltin(context, parts[scalar], parameters[1 - scalar]);
    }
    return context.make(ExprKind::Construct, type, range, parts);
}

}  // namespace

const Expr* tryConstructFromPieces(Context& context, Type type, Operands pieces, SourceRange range) {
    const std::vector<Parameters> best = cheapest(context, constructorsOf(context, type, pieces.size()), pieces);
    return best.size() == 1 ? assemble(context, type, best[0], pieces, range) : nullptr;
}

bool hasOneConstructorOf(Context& context, Type type, size_t count) {
    return constructorsOf(context, type, count).size() == 1;
}

const Expr* constructFromPieces(Context& context, Type type, Operands pieces, SourceRange range) {
    std::vector<Parameters> constructors = constructorsOf(context, type, pieces.size());
    if (constructors.size() > 1) constructors = cheapest(context, std::move(constructors), pieces);
    if (constructors.size() == 1) return assemble(context, type, constructors[0], pieces, range);
    context.report(range, diag::noOverload, toString(type), describe(pieces));
    return context.make(ExprKind::Error, type, range);
}

}  // namespace slanglens::sema::exprs
