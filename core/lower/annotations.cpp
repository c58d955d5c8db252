#include "lower/annotations.h"

#include <algorithm>
#include <array>

#include "base/diagnostics/varyings.h"
#include "base/target_info.h"
#include "lower/constants.h"
#include "sema/type_modifiers.h"

namespace slanglens::lower {
namespace {

bool isForCheckerOnly(syntax::Modifier modifier) {
    using enum syntax::Modifier;
    static constexpr std::array modifiers{Public, Private, Internal, Static, Const, ConstExpr, Override, Inline,
                                          Dyn,    Some,    In,       Out,    InOut, Ref,       ConstRef, NoDiff};
    return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
}

/// For the reflection: the name, then the arguments. A `bool` becomes a number, so that what has that kind is text.
ir::Annotation userAttribute(Context& context, const sema::CheckedAttribute& attribute, sema::Terms generics) {
    constexpr std::string_view suffix = "Attribute";
    std::string_view name = attribute.declared->name.text();
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    ir::Annotation result{AttributeKind::Custom, {{.text = Name(name)}}};
    for (const sema::AttributeArgument& checked : attribute.arguments) {
        ir::Annotation::Argument argument = lowerArgument(context, checked, generics);
        if (checked.isString || !argument.text.empty())
            argument.value = Scalar::ofBool(false);
        else if (argument.value.kind == ScalarKind::Bool)
            argument.value = convert(argument.value, ScalarKind::Int32);
        result.arguments.push_back(argument);
    }
    return result;
}

/// `[vk::offset]` is meant only for Vulkan.
bool hasVulkanOffsets(Target target) { return infoOf(target).hasVulkanLayouts(); }

/// So the reflection says where the code really has the field.
void dropOffsetsThatTargetLacks(Context& context, const sema::Decl* decl, ir::Annotations& annotations) {
    const Target target = context.request.target;
    if (hasVulkanOffsets(target) || infoOf(target).uses(TargetInfo::Api::Direct3D)) return;
    if (std::erase_if(annotations, [](const ir::Annotation& each) { return each.kind == SemanticKind::PackOffset; }) >
        0)
        context.diagnostics.report(decl->range, diag::offsetIgnored, targetName(target), decl->name);
}

}  // namespace

ir::Annotation::Argument lowerArgument(Context& context, const sema::AttributeArgument& argument,
                                       sema::Terms generics) {
    if (argument.constant == nullptr) return {.text = argument.text};
    if (argument.constant->kind == sema::TermKind::Constant) return {.value = argument.constant->value};
    const sema::Term* term = sema::substitute(context.program, argument.constant, generics);
    const auto value = evaluate(context, term, true);
    if (!value) return {.text = argument.text};
    ir::Inst* specialized = context.globals.specialized(term);
    while (specialized != nullptr && specialized->op == ir::Op::Convert) specialized = specialized->operand(0);
    return {.value = *value, .global = specialized};
}

std::optional<int64_t> integerAttribute(Context& context, sema::Decl* decl, sema::Terms generics, AttributeKind kind) {
    const sema::CheckedAttribute* attribute = decl != nullptr ? sema::checkedAttribute(decl, kind) : nullptr;
    if (attribute == nullptr || attribute->arguments.empty()) return std::nullopt;
    return lowerArgument(context, attribute->arguments[0], generics).value.integer();
}

ir::Annotations annotationsOf(Context& context, sema::Decl* decl, sema::Terms arguments) {
    if (decl->syntax == nullptr) return {};
    ir::Annotations result;
    for (const sema::CheckedAttribute& attribute : sema::checkedAttributesOf(decl)) {
        if (hasTrait(attribute.kind, AttributeInfo::notInIr)) continue;
        if (attribute.kind == AttributeKind::Offset && !hasVulkanOffsets(context.request.target)) continue;
        if (attribute.kind == AttributeKind::Custom) {
            result.push_back(userAttribute(context, attribute, arguments));
            continue;
        }
        result.push_back({attribute.kind, {}});
        for (const sema::AttributeArgument& argument : attribute.arguments)
            result.back().arguments.push_back(lowerArgument(context, argument, arguments));
    }
    for (const syntax::WrittenModifier& written : decl->syntax->modifiers.written) {
        if (!isForCheckerOnly(written.modifier)) result.push_back({written.modifier, {}});
    }
    return result;
}

ir::Annotations semanticsOf(const sema::Decl* decl) {
    if (decl->syntax == nullptr) return {};
    ir::Annotations result;
    for (const syntax::Semantic& semantic : decl->syntax->modifiers.semantics) {
        if (semantic.kind == SemanticKind::Named) {
            result.push_back({SemanticKind::Named, {{.text = semantic.name}}});
            continue;
        }
        ir::Annotation annotation{semantic.kind, {}};
        for (const syntax::Expr* word : semantic.arguments) {
            annotation.arguments.push_back({.value = word->value, .text = sema::wordOf(word)});
        }
        result.push_back(std::move(annotation));
    }
    return result;
}

ir::Annotations variableAnnotations(Context& context, sema::Decl* decl, sema::Terms arguments) {
    ir::Annotations result = annotationsOf(context, decl, arguments);
    for (ir::Annotation& semantic : semanticsOf(decl)) result.push_back(std::move(semantic));
    if (sema::isInLibrary(decl)) return result;
    dropOffsetsThatTargetLacks(context, decl, result);
    const sema::TypeModifiers ofType = sema::typeModifiersOf(decl, arguments);
    for (const std::optional<Modifier> modifier : {ofType.order, ofType.normalization}) {
        if (modifier && !decl->has(*modifier)) result.push_back({*modifier, {}});
    }
    return result;
}

std::optional<Name> targetSpelling(const Context& context, const sema::Decl* decl) {
    const TargetInfo& target = infoOf(context.request.target);
    if (decl->syntax == nullptr || target.isInterpreted()) return std::nullopt;
    for (const syntax::Attribute& attribute : decl->syntax->modifiers.attributes) {
        if (attribute.kind != AttributeKind::TargetIntrinsic) continue;
        const syntax::Exprs arguments = attribute.arguments;
        if (!arguments.empty() && arguments[0]->name != target.caseName) continue;
        return arguments.size() > 1 ? arguments.back()->name : decl->name;
    }
    return std::nullopt;
}

std::string_view describeTarget(Target target) {
    return infoOf(target).isInterpreted() ? "the interpreter" : targetName(target);
}

void annotate(Context& context, ir::Inst* inst, ir::Annotations annotations) {
    for (ir::Annotation& annotation : annotations) context.module.annotate(inst, std::move(annotation));
}

}  // namespace slanglens::lower
