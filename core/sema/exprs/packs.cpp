#include "sema/exprs/packs.h"

#include <algorithm>

#include "base/diagnostics/statements.h"
#include "sema/exprs/constants.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/members.h"

namespace slanglens::sema::exprs {
namespace {

void addDriver(std::vector<const Term*>& drivers, const Term* pack) {
    if (std::find(drivers.begin(), drivers.end(), pack) == drivers.end()) drivers.push_back(pack);
}

/// The element of a pack of known length that the pattern is being checked for, or nothing when there is none.
std::optional<size_t> unrolledIndex(Context& context, size_t length, SourceRange range) {
    Expansion& expansion = *context.expansion;
    if (expansion.length.value_or(length) != length) {
        context.report(range, diag::packLengthsDiffer);
        return std::nullopt;
    }
    expansion.length = length;
    return expansion.index < length ? std::optional(expansion.index) : std::nullopt;
}

/// The types of a tuple or a pack, or the values of a pack of constants. Null for anything else.
const Term* packTermOf(const Operand& operand) {
    if (operand.isValue() && operand.value->kind == ExprKind::Constant && isPackTerm(operand.value->term)) {
        return operand.value->term;
    }
    return operand.type != nullptr ? packOf(operand.type) : nullptr;
}

bool isPackOfConstants(const Operand& operand) {
    return operand.isValue() && packTermOf(operand) != packOf(operand.type);
}

Type constantElementType(Type packType) { return packType->arguments.empty() ? packType : (*packType)[0]; }

Operand unroll(Context& context, const syntax::Expr& expr, const Operand& first) {
    Expansion& expansion = *context.expansion;
    std::vector<const Expr*> values;
    std::vector<Type> types;
    for (expansion.index = 0; expansion.index < *expansion.length; ++expansion.index) {
        const size_t references = context.unit.references.size();
        const Operand element = expansion.index == 0 ? first : check(context, expr.operands[0]);
        context.unit.references.resize(references);
        if (element.isError()) return context.error(expr.range);
        if (!first.isType()) values.push_back(toValue(context, element));
        types.push_back(first.isType() ? element.type : values.back()->type);
    }
    const Type pack = makeTerm(context.program, TermKind::Pack, types);
    if (first.isType()) return Operand::ofType(pack, expr.range);
    return context.make(ExprKind::Aggregate, pack, expr.range, values);
}

bool isKnownNonEmpty(Context& context, const Term* pack) {
    if (pack->kind == TermKind::Pack) {
        return std::any_of(pack->arguments.begin(), pack->arguments.end(),
                           [&](const Term* part) { return !isPackTerm(part) || isKnownNonEmpty(context, part); });
    }
    if (pack->kind == TermKind::Expand) return isKnownNonEmpty(context, (*pack)[1]);
    if (std::find(context.assumptions.begin(), context.assumptions.end(), pack) != context.assumptions.end())
        return true;
    const Decls parameters = genericParameters(context.site);
    return std::any_of(parameters.begin(), parameters.end(), [&](Decl* parameter) {
        if (parameter->kind != DeclKind::Constraint) return false;
        const ConstraintInfo constraint = constraintOf(parameter);
        return constraint.kind == syntax::Constraint::Kind::Other && constraint.subject == pack;
    });
}

}  // namespace

std::optional<Terms> knownElements(const Term* pack) {
    if (pack->kind != TermKind::Pack || std::any_of(pack->arguments.begin(), pack->arguments.end(), isPackTerm)) {
        return std::nullopt;
    }
    return pack->arguments;
}

const Term* packOf(Type type) {
    if (is(type, BuiltinType::Tuple)) return (*type)[0];
    return isPackTerm(type) ? type : nullptr;
}

const Term* makePack(Program& program, Terms elements) {
    if (elements.size() == 1 && isPackTerm(elements[0])) return elements[0];
    return makeTerm(program, TermKind::Pack, elements);
}

const Term* currentElement(Program& program, const Term* pack, std::vector<const Term*>& drivers) {
    if (pack->kind == TermKind::Expand) {
        for (const Term* driver : pack->arguments.subspan(1)) addDriver(drivers, driver);
        return (*pack)[0];
    }
    addDriver(drivers, pack);
    return makeTerm(program, TermKind::Each, {&pack, 1});
}

const Term* makeExpansion(Program& program, const Term* pattern, Terms drivers) {
    std::vector<const Term*> parts{pattern};
    parts.insert(parts.end(), drivers.begin(), drivers.end());
    return makeTerm(program, TermKind::Expand, parts);
}

Operand checkEach(Context& context, const syntax::Expr& expr) {
    const Operand operand = check(context, expr.operands[0]);
    if (operand.isError()) return operand;
    if (context.expansion == nullptr) return context.fail(expr.range, diag::eachOutsideExpand);
    const Term* pack = packTermOf(operand);
    if (pack == nullptr) return context.fail(expr.range, diag::eachNeedsPack, "each");

    const Term* element = nullptr;
    if (const std::optional<Terms> elements = knownElements(pack)) {
        const std::optional<size_t> index = unrolledIndex(context, elements->size(), expr.range);
        if (!index) return context.error(expr.range);
        if (operand.isValue() && !isPackOfConstants(operand)) {
            return elementOf(context, operand.value, *index, expr.range);
        }
        element = (*elements)[*index];
    } else {
        element = currentElement(context.program, pack, context.expansion->packs);
    }
    if (operand.isType()) return Operand::ofType(element, expr.range);
    if (isPackOfConstants(operand)) return context.constant(element, constantElementType(operand.type), expr.range);
    Expr* each = context.make(ExprKind::Each, element, expr.range, {operand.value});
    each->isMutable = operand.value->isMutable;
    return each;
}

Operand checkExpand(Context& context, const syntax::Expr& expr) {
    Expansion expansion;
    const Override current(context.expansion, &expansion);
    Operand pattern = check(context, expr.operands[0]);
    if (expansion.length) return unroll(context, expr, pattern);
    if (pattern.isError()) return pattern;
    if (expansion.packs.empty()) return context.fail(expr.range, diag::expandWithoutEach);
    if (!pattern.isType()) pattern = toValue(context, pattern);

    const Type type = makeExpansion(context.program, pattern.type, expansion.packs);
    if (pattern.isType()) return Operand::ofType(type, expr.range);
    Expr* expand = context.make(ExprKind::Expand, type, expr.range, {pattern.value});
    expand->term = intern(context.program, TermKind::Pack, nullptr, expansion.packs);
    expand->isMutable = pattern.value->isMutable;
    return expand;
}

Operand checkPackQuery(Context& context, const syntax::Expr& expr, PackQuery query) {
    const Operand operand = check(context, expr.operands[0]);
    if (operand.isError()) return operand;
    const Term* pack = packTermOf(operand);
    if (pack == nullptr) return context.fail(expr.range, diag::notAPack, expr.name);
    const bool picksOne = query == PackQuery::First || query == PackQuery::Last;
    if (picksOne && !isKnownNonEmpty(context, pack)) {
        return context.fail(expr.range, knownElements(pack) ? diag::emptyPackQuery : diag::possiblyEmptyPackQuery,
                            expr.name);
    }
    const Term* answer = makeTerm(context.program, TermKind::PackQuery, {&pack, 1}, static_cast<uint8_t>(query));
    if (isPackOfConstants(operand)) {
        const Type element = constantElementType(operand.type);
        return context.constant(answer, picksOne ? element : makeExpansion(context.program, element, {&answer, 1}),
                                expr.range);
    }
    const bool staysTuple = !picksOne && is(operand.type, BuiltinType::Tuple);
    const Type type = staysTuple ? builtinType(context.program, BuiltinType::Tuple, {&answer, 1}) : answer;
    if (operand.isType()) return Operand::ofType(type, expr.range);
    Expr* part = context.make(ExprKind::PackQuery, type, expr.range, {operand.value});
    part->op = static_cast<uint8_t>(query);
    return part;
}

const Expr* checkCountOf(Context& context, const syntax::Expr& expr) {
    const Operand operand = check(context, expr.operands[0]);
    if (operand.isError()) return context.error(expr.range);
    if (const Term* pack = packTermOf(operand)) {
        return context.constant(makeTerm(context.program, TermKind::CountOf, {&pack, 1}), context.intType(),
                                expr.range);
    }
    if (operand.type != nullptr && is(operand.type, BuiltinType::Array)) {
        return context.constant((*operand.type)[1], context.intType(), expr.range);
    }
    return context.fail(expr.range, diag::badCountOf);
}

void spreadPacks(Context& context, std::vector<Operand>& arguments) {
    const auto isKnownPack = [](const Operand& argument) { return argument.isValue() && knownElements(argument.type); };
    if (std::none_of(arguments.begin(), arguments.end(), isKnownPack)) return;
    std::vector<Operand> spread;
    for (const Operand& argument : arguments) {
        if (!isKnownPack(argument)) {
            spread.push_back(argument);
            continue;
        }
        const Expr* pack = argument.value;
        for (size_t i = 0; i < argument.type->arguments.size(); ++i) {
            const bool isWrittenOut = pack->kind == ExprKind::Aggregate;
            spread.emplace_back(isWrittenOut ? pack->operands[i] : elementOf(context, pack, i, argument.range));
        }
    }
    arguments = std::move(spread);
}

}  // namespace slanglens::sema::exprs
