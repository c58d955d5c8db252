#include "lower/constants.h"

#include <algorithm>
#include <array>

#include "layout/type_layout.h"
#include "lower/bytes.h"
#include "sema/body.h"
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

/// Up to the end of the last scalar, without the padding after it.
uint64_t usedSize(const ir::Type* type, layout::Rules rules, MatrixLayout matrices) {
    const layout::TypeLayout whole = layout::layoutOf(type, rules, matrices);
    if (type->partCount() == 0 || type->isNumeric()) return whole.size;
    if (type->is(ir::TypeKind::Array))
        return whole.stride * (type->count - 1) + usedSize(type->element, rules, matrices);
    return whole.offsets.back() +
           usedSize(type->fields.back().type, rules, layout::matricesOf(type->fields.back(), matrices));
}

/// `row_major` or `column_major` anywhere in a written type, or in an alias that it names.
std::optional<syntax::Modifier> orderIn(sema::Decl* site, const syntax::Modifiers* modifiers,
                                        const syntax::Expr* type) {
    for (const syntax::Modifier order : {syntax::Modifier::RowMajor, syntax::Modifier::ColumnMajor}) {
        if (modifiers != nullptr && modifiers->has(order)) return order;
    }
    if (type == nullptr) return std::nullopt;
    if (type->kind == syntax::ExprKind::Identifier) {
        const sema::LookupResult found = sema::lookup(site, type->name);
        sema::Decl* alias = found.empty() ? nullptr : found[0].decl;
        if (alias == nullptr || alias == site || alias->kind != sema::DeclKind::TypeAlias || alias->syntax == nullptr)
            return std::nullopt;
        return orderIn(alias, &alias->syntax->modifiers, alias->syntax->type);
    }
    for (const syntax::Expr* operand : type->operands) {
        if (const auto order = orderIn(site, type->modifiers, operand)) return order;
    }
    return std::nullopt;
}

/// These name functions or capabilities, which mean nothing to a back end.
bool isForCheckerOnly(Name attribute) {
    static constexpr std::array<std::string_view, 15> names{"ForwardDerivative",  "ForwardDerivativeOf",
                                                            "BackwardDerivative", "BackwardDerivativeOf",
                                                            "PrimalSubstitute",   "PrimalSubstituteOf",
                                                            "DerivativeMember",   "require",
                                                            "deprecated",         "mutating",
                                                            "nonmutating",        "__op",
                                                            "__target_intrinsic", "__intrinsic_op",
                                                            "__lowered"};
    return std::find(names.begin(), names.end(), attribute.text()) != names.end();
}

bool isForCheckerOnly(syntax::Modifier modifier) {
    using enum syntax::Modifier;
    static constexpr std::array modifiers{Public, Private, Internal, Static, Const, ConstExpr, Override, Inline,
                                          Dyn,    Some,    In,       Out,    InOut, Ref,       ConstRef, NoDiff};
    return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
}

/// The checker has seen this expression already, so what it would record again is taken back.
const sema::Term* foldQuietly(Context& context, sema::Decl* site, const syntax::Expr* expr) {
    sema::Unit& unit = *site->unit;
    const size_t diagnostics = unit.diagnostics.size();
    const size_t references = unit.references.size();
    const sema::Expr* checked = sema::checkExpr(site, expr, nullptr);
    const bool isValid = checked != nullptr && checked->kind != sema::ExprKind::Error;
    const sema::Term* term = isValid ? sema::foldConstant(context.program, checked) : nullptr;
    if (term == nullptr && isValid && checked->kind == sema::ExprKind::Global) term = checked->term;
    unit.diagnostics.truncate(diagnostics);
    unit.references.resize(references);
    return term;
}

Name wordOf(const syntax::Expr* expr) {
    if (expr->kind == syntax::ExprKind::Member) return Name(wordOf(expr->operands[0]).str() + "." + expr->name.str());
    return expr->name;
}

}  // namespace

int64_t measure(Context& context, const sema::Term* query, int64_t boolSize) {
    const ir::Type* type = context.types.stored((*query)[0]);
    const syntax::Attribute* named = query->arguments.size() > 1 ? (*query)[1]->decl->attribute("__value") : nullptr;
    NaturalLayout measured = naturalLayout(context, type, boolSize);
    const auto rules = static_cast<ir::DataLayout>(named != nullptr ? named->arguments[0]->value.integer() : 0);
    if (rules != ir::DataLayout::Default) {
        const ir::Type* buffer =
            context.module.opaqueType(ir::OpaqueKind::StructuredBuffer, type, {static_cast<int64_t>(rules)});
        const layout::TypeLayout laidOut =
            layout::layoutOf(type, layout::rulesFor(buffer, Target::Spirv), context.module.matrixLayout);
        measured.alignment = laidOut.alignment;
        measured.size =
            static_cast<int64_t>(rules == ir::DataLayout::C ? laidOut.size
                                                            : usedSize(type, layout::rulesFor(buffer, Target::Spirv),
                                                                       context.module.matrixLayout));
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

int64_t integerOf(Context& context, const sema::Term* term, std::string_view what) {
    const auto value = evaluate(context, term);
    if (!value) context.fail(diag::notConstantHere, what);
    return value->integer();
}

ir::Annotation::Argument attributeArgument(Context& context, sema::Decl* site, sema::Terms arguments,
                                           const syntax::Expr* expr) {
    if (expr->kind == syntax::ExprKind::Literal) return {.value = expr->value};
    if (expr->kind == syntax::ExprKind::String) return {.text = expr->name};
    const sema::Term* term = foldQuietly(context, site, expr);
    if (term == nullptr) return {.text = wordOf(expr)};
    term = sema::substitute(context.program, term, arguments);
    const auto value = evaluate(context, term, true);
    if (!value) return {.text = wordOf(expr)};
    ir::Inst* specialized = context.globals.specialized(term);
    while (specialized != nullptr && specialized->op == ir::Op::Convert) specialized = specialized->operand(0);
    return {.value = *value, .global = specialized};
}

ir::Annotations annotationsOf(Context& context, sema::Decl* site, sema::Terms arguments,
                              std::span<const syntax::Attribute> attributes) {
    ir::Annotations result;
    for (const syntax::Attribute& attribute : attributes) {
        if (isForCheckerOnly(attribute.name)) continue;
        ir::Annotation annotation{attribute.name, {}};
        // `[vk_binding]` is another spelling of `[vk::binding]`.
        if (attribute.name.text().starts_with("vk_")) annotation.name = Name("vk::" + attribute.name.str().substr(3));
        for (const syntax::Expr* argument : attribute.arguments) {
            annotation.arguments.push_back(attributeArgument(context, site, arguments, argument));
        }
        result.push_back(std::move(annotation));
    }
    return result;
}

ir::Annotations annotationsOf(Context& context, sema::Decl* decl, sema::Terms arguments) {
    if (decl->syntax == nullptr) return {};
    ir::Annotations result = annotationsOf(context, decl, arguments, decl->syntax->modifiers.attributes);
    for (const syntax::WrittenModifier& written : decl->syntax->modifiers.written) {
        if (!isForCheckerOnly(written.modifier)) result.push_back({Name(syntax::spelling(written.modifier)), {}});
    }
    return result;
}

ir::Annotations semanticsOf(const sema::Decl* decl) {
    if (decl->syntax == nullptr) return {};
    ir::Annotations result;
    for (const syntax::Attribute& semantic : decl->syntax->modifiers.semantics) {
        if (semantic.arguments.empty() && semantic.name != "read" && semantic.name != "write") {
            result.push_back({Name("semantic"), {{.text = semantic.name}}});
            continue;
        }
        ir::Annotation annotation{semantic.name, {}};
        for (const syntax::Expr* word : semantic.arguments) {
            annotation.arguments.push_back({.value = word->value, .text = wordOf(word)});
        }
        result.push_back(std::move(annotation));
    }
    return result;
}

ir::Annotations variableAnnotations(Context& context, sema::Decl* decl, sema::Terms arguments) {
    ir::Annotations result = annotationsOf(context, decl, arguments);
    for (ir::Annotation& semantic : semanticsOf(decl)) result.push_back(std::move(semantic));
    if (decl->kind == sema::DeclKind::Variable && decl->syntax != nullptr && !context.isLibrary(decl)) {
        const auto order = orderIn(decl, &decl->syntax->modifiers, decl->syntax->type);
        if (order && !decl->has(*order)) result.push_back({Name(syntax::spelling(*order)), {}});
    }
    return result;
}

std::optional<Name> targetSpelling(const Context& context, const sema::Decl* decl) {
    if (decl->syntax == nullptr || context.request.target == Target::Interpreter) return std::nullopt;
    const Target target = context.request.target == Target::Torch ? Target::Cuda : context.request.target;
    for (const syntax::Attribute& attribute : decl->syntax->modifiers.attributes) {
        if (attribute.name != "__target_intrinsic") continue;
        const syntax::Exprs arguments = attribute.arguments;
        if (!arguments.empty() && arguments[0]->name != targetName(target)) continue;
        return arguments.size() > 1 ? arguments.back()->name : decl->name;
    }
    return std::nullopt;
}

std::string_view describeTarget(Target target) {
    return target == Target::Interpreter ? "the interpreter" : targetName(target);
}

void annotate(Context& context, ir::Inst* inst, ir::Annotations annotations) {
    for (ir::Annotation& annotation : annotations) context.module.annotate(inst, std::move(annotation));
}

}  // namespace slanglens::lower
