#include "sema/exprs/keywords.h"

#include <algorithm>

#include "base/diagnostics/common.h"
#include "base/diagnostics/opened_types.h"
#include "base/diagnostics/statements.h"
#include "sema/conformance.h"
#include "sema/decls/facets.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/members.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"
#include "sema/exprs/shapes.h"
#include "sema/exprs/written_places.h"
#include "sema/terms/contrast.h"

namespace slanglens::sema::exprs {
namespace {

/// In `sizeof(S.T)` slangc finds both the associated type and what `S` gives for it, and chooses neither.
bool namesAssociatedTypeOfStruct(Context& context, const syntax::Expr& written) {
    if (written.kind != syntax::ExprKind::Member && written.kind != syntax::ExprKind::StaticMember) return false;
    const Trial trial(context);
    const Operand owner = check(context, written.operands[0]);
    if (!owner.isType() || !isRefTo(owner.type, DeclKind::Struct)) return false;
    return std::ranges::any_of(facetsOf(context.site, owner.type), [&](const Facet& facet) {
        return std::ranges::any_of(membersOf(facet.container), [&](const Decl* member) {
            return member->kind == DeclKind::AssociatedType && member->name == written.name;
        });
    });
}

const Expr* checkLayoutQuery(Context& context, const syntax::Expr& expr, TermKind kind) {
    const Operand operand = check(context, expr.operands[0]);
    if (operand.isError()) return context.error(expr.range);
    Type type = operand.type;
    if (operand.isGroup() && !isCallable(operand.group->candidates.front().decl)) type = toType(context, operand);
    if (type == nullptr || type->kind == TermKind::Function)
        return context.fail(expr.range, diag::badSizeOf, expr.name);
    if (operand.isType() && !isInLibrary(context.site) && namesAssociatedTypeOfStruct(context, *expr.operands[0]))
        return context.fail(expr.range, diag::sizeOfAssociatedType, expr.name);
    std::vector<const Term*> arguments{withoutNoDiff(type)};
    if (expr.operands.size() > 1) {
        const Type layout = arguments.emplace_back(checkTypeName(context, expr.operands[1]));
        const Type interface = selfRef(
            lookupGlobal(context.program.core()->root, Name(infoOf(KnownType::IBufferDataLayout).name)).front().decl);
        if (findWitness(context.site, layout, interface) == nullptr)
            return context.fail(expr.operands[1]->range, diag::badSizeOfLayout, toString(layout));
    }
    return context.constant(makeTerm(context.program, kind, arguments), context.intType(), expr.range);
}

Operand checkDerivative(Context& context, const syntax::Expr& expr, TermKind kind) {
    const Operand function = check(context, expr.operands[0]);
    if (function.isError()) return context.error(expr.range);
    Group* group = context.scratch.make<Group>();
    if (function.isGroup()) {
        *group = *function.group;
    } else if (function.isValue()) {
        group->name = Name("operator()");
        group->self = function.value;
        group->candidates = findMember(context, group->self, group->name);
        for (const auto& [variable, alias] : context.functionAliases) {
            if (function.value->kind == ExprKind::Local && variable == function.value->decl) *group = *alias;
        }
    }
    if (group->candidates.empty() || !isCallable(group->candidates.front().decl)) {
        return context.fail(expr.range, diag::derivativeOfNonFunction, expr.name);
    }
    group->derivatives.push_back({kind, expr.nameRange});
    return Operand::ofGroup(group, expr.range);
}

const Expr* checkFloatBits(Context& context, const syntax::Expr& expr) {
    const Expr* value = checkValue(context, expr.operands[0]);
    if (value->type->hasError) return value;
    const Term* constant = foldConstant(context.program, value);
    if (constant == nullptr || constant->kind != TermKind::Constant || !isFloat(constant->value.kind)) {
        return context.fail(expr.range, diag::floatBitsNotConstant);
    }
    const ScalarKind kind = constant->value.kind == ScalarKind::Half    ? ScalarKind::Int16
                            : constant->value.kind == ScalarKind::Float ? ScalarKind::Int32
                                                                        : ScalarKind::Int64;
    return context.literal(Scalar::ofBits(kind, constant->value.bits()), expr.range);
}

/// `__packBranch(pack, whenEmpty, otherwise)`.
Operand checkPackBranch(Context& context, const syntax::Expr& expr) {
    const Term* pack = toTerm(context, check(context, expr.operands[0]));
    if (pack->hasError) return context.error(expr.range);
    pack = packOf(pack);
    if (pack == nullptr || expr.operands.size() != 3) return context.fail(expr.range, diag::eachNeedsPack, expr.name);
    const Type whenEmpty = checkTypeName(context, expr.operands[1]);
    context.assumptions.push_back(pack);
    const Type otherwise = checkTypeName(context, expr.operands[2]);
    context.assumptions.pop_back();
    const std::array sizes{makeTerm(context.program, TermKind::CountOf, {&pack, 1}), makeInteger(context.program, 0)};
    const Term* isEmpty = makeTerm(context.program, TermKind::Binary, sizes, static_cast<uint8_t>(BinaryOp::Equal));
    return Operand::ofType(makeTerm(context.program, TermKind::Select, std::array{isEmpty, whenEmpty, otherwise}),
                           expr.range);
}

/// The variable or the pointer's target that a place is part of.
const Expr* rootOf(const Expr* place) {
    while (place->kind == ExprKind::Field || place->kind == ExprKind::Base || place->kind == ExprKind::Swizzle ||
           (place->kind == ExprKind::Index && !is(place->operands[0]->type, BuiltinType::Pointer))) {
        place = place->operands[0];
    }
    return place;
}

/// The value of a case of the enum that is the type of one of `Ptr`'s parameters.
const Term* pointerOption(Context& context, size_t parameter, std::string_view name) {
    const Type enumeration = typeOf(genericParameters(context.program.builtin(BuiltinType::Pointer))[parameter]);
    const LookupResult found = lookupMember(context.site, enumeration, Name(name));
    if (found.empty()) throw InternalError("the library lacks the pointer option " + std::string(name));
    return makeInteger(context.program, constantOf(found[0].decl)->value.integer());
}

/// Unlike `&`, it says in the pointer's type that the place is `groupshared`.
const Expr* checkGetAddress(Context& context, const syntax::Expr& expr) {
    const Expr* place = checkValue(context, expr.operands[0]);
    const bool isValue =
        place->kind == ExprKind::Literal || place->kind == ExprKind::Call || place->kind == ExprKind::Storage;
    if (isValue && !isInLibrary(context.site)) return context.fail(expr.range, diag::noAddressToGet);
    const Expr* address = addressOf(context, place, expr.range);
    const Expr* root = rootOf(place);
    const Decl* variable = root->kind == ExprKind::Global  ? root->term->decl
                           : root->kind == ExprKind::Local ? root->decl
                                                           : nullptr;
    if (address->type->hasError || variable == nullptr || !variable->has(syntax::Modifier::GroupShared)) return address;
    const std::array arguments{place->type, pointerOption(context, 1, "ReadWrite"),
                               pointerOption(context, 2, "GroupShared")};
    return context.make(ExprKind::AddressOf, applyGeneric(context.site, BuiltinType::Pointer, arguments), expr.range,
                        {place});
}

/// `T is I` asks whether a `where optional` constraint holds.
const Expr* testInterface(Context& context, const syntax::Expr& expr, Type tested, Type interface) {
    if (expr.kind == syntax::ExprKind::As) return context.fail(expr.range, diag::asWithInterface);
    const Witness witness = isInterfaceType(tested) ? nullptr : findWitness(context.site, tested, interface);
    if (witness == nullptr) return context.fail(expr.range, diag::isWithInterface);
    Expr* test = context.make(ExprKind::Is, context.boolType(), expr.range);
    test->term = witness;
    return test;
}

}  // namespace

Operand checkKeyword(Context& context, const syntax::Expr& expr) {
    std::string_view name = expr.name.text();
    if (name.starts_with("__")) name.remove_prefix(2);

    if (name == "sizeof") return checkLayoutQuery(context, expr, TermKind::SizeOf);
    if (name == "alignof") return checkLayoutQuery(context, expr, TermKind::AlignOf);
    if (name == "countof") return checkCountOf(context, expr);
    if (name == "fwd_diff") return checkDerivative(context, expr, TermKind::Forward);
    if (name == "bwd_diff") return checkDerivative(context, expr, TermKind::Backward);
    if (name == "first") return checkPackQuery(context, expr, PackQuery::First);
    if (name == "last") return checkPackQuery(context, expr, PackQuery::Last);
    if (name == "trimFirst") return checkPackQuery(context, expr, PackQuery::TrimFirst);
    if (name == "trimLast") return checkPackQuery(context, expr, PackQuery::TrimLast);
    if (const std::optional<ShapeOperation> shape = shapeOperationNamed(expr.name.text()))
        return checkShapeOperation(context, expr, *shape);
    if (name == "packBranch") return checkPackBranch(context, expr);
    if (name == "floatAsInt") return checkFloatBits(context, expr);
    if (name == "getAddress") return checkGetAddress(context, expr);
    return context.fail(expr.range, diag::unsupported, expr.name);
}

const Expr* addressOf(Context& context, const Expr* place, SourceRange range) {
    if (place->type->hasError) return place;
    checkHasAddress(context, place);
    const Expr* root = rootOf(place);
    std::vector<const Term*> arguments{place->type};
    switch (root->kind) {
    case ExprKind::Dereference:
    case ExprKind::Index:
        if (const Type pointer = root->operands[0]->type; is(pointer, BuiltinType::Pointer)) {
            arguments.insert(arguments.end(), pointer->arguments.begin() + 1, pointer->arguments.end());
            return context.make(ExprKind::AddressOf, builtinType(context.program, BuiltinType::Pointer, arguments),
                                range, {place});
        }
        break;
    case ExprKind::Local:
    case ExprKind::Global:
    case ExprKind::This:
    case ExprKind::Storage: break;
    default: return context.fail(range, diag::notAddressable);
    }
    context.markWritten(place);
    return context.make(ExprKind::AddressOf, applyGeneric(context.site, BuiltinType::Pointer, arguments), range,
                        {place});
}

const Expr* checkTypeTest(Context& context, const syntax::Expr& expr) {
    Operand tested = check(context, expr.operands[0]);
    const Type target = checkTypeName(context, expr.operands[1]);
    const bool isCast = expr.kind == syntax::ExprKind::As;
    if (isCast || !tested.isType()) tested = toValue(context, tested);
    if (tested.isError() || target->hasError) return context.error(expr.range);
    if (isInterfaceType(target)) return testInterface(context, expr, tested.type, target);
    if (tested.type->kind == TermKind::Opened)
        return context.fail(expr.range, diag::testOfOpenedType, toString((*tested.type)[0]));

    const bool isDynamic = tested.isValue() && isInterfaceType(tested.type);
    const auto isFixed = [](Type type) { return !type->hasParameters && !type->hasOpened; };
    if (!isDynamic && tested.type != target && isFixed(tested.type) && isFixed(target) &&
        !isInterfaceType(tested.type)) {
        return context.fail(expr.range, diag::unrelatedTypeTest, toStringBeside(tested.type, target),
                            toStringBeside(target, tested.type));
    }
    if (isCast) {
        const Type optional = applyGeneric(context.site, BuiltinType::Optional, {&target, 1});
        return context.make(ExprKind::As, optional, expr.range, {tested.value});
    }
    Expr* test = isDynamic ? context.make(ExprKind::Is, context.boolType(), expr.range, {tested.value})
                           : context.make(ExprKind::IsSame, context.boolType(), expr.range);
    test->term = isDynamic ? target : intern(context.program, TermKind::Pack, nullptr, std::array{tested.type, target});
    return test;
}

void assumeTrue(Context& context, const Expr* condition) {
    if (condition->kind == ExprKind::Is && condition->operands.empty()) context.assumptions.push_back(condition->term);
    if (condition->kind == ExprKind::ShortCircuit && static_cast<BinaryOp>(condition->op) == BinaryOp::And) {
        for (const Expr* side : condition->operands) assumeTrue(context, side);
    }
}

}  // namespace slanglens::sema::exprs
