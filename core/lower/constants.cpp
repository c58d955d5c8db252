#include "lower/constants.h"

#include <algorithm>

#include "ir/formulas.h"
#include "layout/type_layout.h"
#include "lower/annotations.h"
#include "lower/bytes.h"
#include "sema/header.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using sema::TermKind;

Scalar wide(int64_t value) { return Scalar::ofInteger(ScalarKind::Int64, value); }

std::optional<Scalar> evaluateVariable(Context& context, sema::DeclRef ref, bool useDefaults) {
    const bool isSpecialized = isSpecializationConstant(ref->decl);
    if (isSpecialized && !useDefaults) return std::nullopt;
    if (ref->decl->kind == sema::DeclKind::EnumCase) {
        const sema::Term* value = sema::constantOf(ref->decl);
        if (value == nullptr || value == ref) return std::nullopt;
        return evaluate(context, sema::substitute(context.program, value, ref->arguments), useDefaults);
    }
    if (ref->decl->kind != sema::DeclKind::Variable || isDynamic(ref)) return std::nullopt;
    const GlobalValue global = context.globals.get(ref);
    const ir::Inst* value = global.constant;
    if (isSpecialized) {
        if (global.address->operandCount() == 0) return wide(0);
        value = global.address->operand(0);
    }
    if (value != nullptr && value->op == ir::Op::Constant) return value->value;
    return std::nullopt;
}

std::optional<Scalar> evaluateBinary(Context& context, const sema::Term* term, bool useDefaults) {
    const auto left = evaluate(context, (*term)[0], useDefaults);
    const auto right = evaluate(context, (*term)[1], useDefaults);
    if (!left || !right) return std::nullopt;
    const auto op = static_cast<BinaryOp>(term->op);
    if (op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight) return slanglens::evaluate(op, *left, *right);
    const ScalarKind kind = std::max(left->kind, right->kind);
    return slanglens::evaluate(op, convert(*left, kind), convert(*right, kind));
}

/// Up to the end of the last scalar, without the padding after it. A matrix counts as an array of its rows.
uint64_t usedSize(const ir::Type* type, layout::Rules rules) {
    const layout::TypeLayout whole = layout::layoutOf(type, rules, MatrixLayout::RowMajor);
    if (type->partCount() == 0 || type->is(ir::TypeKind::Vector)) return whole.size;
    if (!type->is(ir::TypeKind::Struct)) return whole.stride * (type->count - 1) + usedSize(type->element, rules);
    return whole.offsets.back() + usedSize(type->fields.back().type, rules);
}

}  // namespace

int64_t measure(Context& context, const sema::Term* query, int64_t boolSize) {
    const ir::Type* type = context.types.stored((*query)[0]);
    sema::Decl* named = query->arguments.size() > 1 ? (*query)[1]->decl : nullptr;
    NaturalLayout measured = naturalLayout(context, type, boolSize);
    const auto rules =
        static_cast<ir::DataLayout>(integerAttribute(context, named, {}, AttributeKind::TypeValue).value_or(0));
    if (rules != ir::DataLayout::Default && rules != ir::DataLayout::Scalar) {
        const ir::Type* buffer =
            context.module.opaqueType(ir::OpaqueKind::StructuredBuffer, type, {static_cast<int64_t>(rules)});
        const layout::Rules chosen = layout::rulesFor(buffer, Target::Spirv);
        const layout::TypeLayout laidOut = layout::layoutOf(type, chosen, MatrixLayout::RowMajor);
        measured.alignment = laidOut.alignment;
        measured.size = static_cast<int64_t>(rules == ir::DataLayout::Std430 ? usedSize(type, chosen) : laidOut.size);
    }
    return query->kind == TermKind::SizeOf ? measured.size : measured.alignment;
}

std::optional<Scalar> evaluate(Context& context, const sema::Term* term, bool useDefaults) {
    term = context.link(term);
    switch (term->kind) {
    case TermKind::Constant: return term->value;
    case TermKind::Ref: return evaluateVariable(context, term, useDefaults);
    case TermKind::Binary: return evaluateBinary(context, term, useDefaults);
    case TermKind::SizeOf:
    case TermKind::AlignOf: return wide(measure(context, term, 4));
    case TermKind::CountOf: return wide(context.types.lower((*term)[0])->partCount());
    case TermKind::Unary:
    case TermKind::Convert:
    case TermKind::Select: break;
    default: return std::nullopt;
    }
    const auto first = evaluate(context, (*term)[0], useDefaults);
    if (!first) return std::nullopt;
    if (term->kind == TermKind::Unary) return slanglens::evaluate(static_cast<UnaryOp>(term->op), *first);
    if (term->kind == TermKind::Convert) return convert(*first, static_cast<ScalarKind>(term->op));
    return evaluate(context, (*term)[first->truth() ? 1 : 2], useDefaults);
}

ir::Inst* asWritten(Context& context, const sema::Term* term, ir::Inst* constant) {
    if (!context.request.namesConstants || term->kind != TermKind::Ref || sema::isInLibrary(term->decl))
        return constant;
    const sema::Decl* decl = term->decl;
    if (decl->kind == sema::DeclKind::EnumCase)
        return ir::enumCase(context.module, constant, Name(decl->parent->name.str() + "." + decl->name.str()),
                            decl->range);
    ir::Inst* named = decl->kind == sema::DeclKind::Variable ? context.globals.get(term).constant : nullptr;
    return named != nullptr && named->type == constant->type ? named : constant;
}

int64_t integerOf(Context& context, const sema::Term* term, std::string_view what) {
    const auto value = evaluate(context, term);
    if (!value) context.fail(diag::notConstantHere, what);
    return value->integer();
}

}  // namespace slanglens::lower
