#include "lower/annotations.h"

#include <algorithm>
#include <array>

#include "base/diagnostics/varyings.h"
#include "lower/constants.h"
#include "sema/body.h"
#include "sema/written_modifiers.h"

namespace slanglens::lower {
namespace {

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

/// A user's attribute, or an unknown one, may have the name of an annotation such as `semantic`, but not its meaning.
bool isBuiltIn(const Context& context, sema::Decl* site, const syntax::Attribute& attribute) {
    if (context.isLibrary(site) || attribute.name.text().starts_with("__")) return true;
    const sema::Decl* declared = sema::attributeDeclOf(site, attribute);
    return declared != nullptr && context.isLibrary(declared);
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

Name usualSpelling(Name name) {
    using Alias = std::pair<std::string_view, std::string_view>;
    static constexpr std::array aliases{Alias{"NumThreads", "numthreads"},
                                        Alias{"Shader", "shader"},
                                        Alias{"gl::binding", "vk::binding"},
                                        Alias{"gl_binding", "vk::binding"},
                                        Alias{"push_constant", "vk::push_constant"},
                                        Alias{"shader_record", "vk::shader_record"},
                                        Alias{"shaderRecordEXT", "vk::shader_record"},
                                        Alias{"shaderRecordNV", "vk::shader_record"},
                                        Alias{"CUDAKernel", "CudaKernel"},
                                        Alias{"CUDAHost", "CudaHost"},
                                        Alias{"CUDADeviceExport", "CudaDeviceExport"}};
    for (const auto& [alias, usual] : aliases) {
        if (name == alias) return Name(usual);
    }
    return name.text().starts_with("vk_") ? Name("vk::" + name.str().substr(3)) : name;
}

/// Such as `rgba8` or `r32f`.
bool isImageFormat(std::string_view word) {
    const size_t channels = word.find_first_not_of("rgba");
    return word.starts_with('r') && channels < word.size() && word[channels] >= '0' && word[channels] <= '9';
}

/// GLSL's `layout(binding = 1, set = 2, ...)`, as the attributes that mean the same.
void addLayout(Context& context, sema::Decl* site, sema::Terms arguments, const syntax::Attribute& layout,
               ir::Annotations& result) {
    ir::Annotation binding{Name("vk::binding"), {{}, {}}};
    bool isBound = false;
    for (const syntax::Expr* item : layout.arguments) {
        if (item->kind != syntax::ExprKind::Assign) {
            const bool isFormat = isImageFormat(item->name.text());
            result.push_back(isFormat ? ir::Annotation{Name("format"), {{.text = item->name}}}
                                      : ir::Annotation{usualSpelling(item->name), {}});
            continue;
        }
        const Name key = item->operands[0]->name;
        const ir::Annotation::Argument value = attributeArgument(context, site, arguments, item->operands[1]);
        if (key == "binding" || key == "set") {
            binding.arguments[key == "set" ? 1 : 0] = value;
            isBound = true;
        } else {
            result.push_back({Name("vk::" + key.str()), {value}});
        }
    }
    if (isBound) result.push_back(binding);
}

/// For the reflection: the name, then the arguments. A `bool` becomes a number, so that what has that kind is text.
ir::Annotation userAttribute(Context& context, sema::Decl* site, sema::Terms arguments,
                             const syntax::Attribute& attribute) {
    constexpr std::string_view suffix = "Attribute";
    std::string_view name = sema::attributeDeclOf(site, attribute)->name.text();
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    ir::Annotation result{Name("user-attribute"), {{.text = Name(name)}}};
    for (const syntax::Expr* written : attribute.arguments) {
        ir::Annotation::Argument argument = attributeArgument(context, site, arguments, written);
        if (written->kind == syntax::ExprKind::String || !argument.text.empty())
            argument.value = Scalar::ofBool(false);
        else if (argument.value.kind == ScalarKind::Bool)
            argument.value = convert(argument.value, ScalarKind::Int32);
        result.arguments.push_back(argument);
    }
    return result;
}

bool hasVulkanOffsets(Target target) {
    return target == Target::Spirv || target == Target::Glsl || target == Target::Interpreter;
}

/// So the reflection says where the code really has the field. `[vk::offset]` is meant only for Vulkan.
void dropOffsetsThatTargetLacks(Context& context, const sema::Decl* decl, ir::Annotations& annotations) {
    const Target target = context.request.target;
    if (target == Target::Spirv || target == Target::Glsl || target == Target::Interpreter) return;
    const auto drop = [&](std::string_view name) {
        return std::erase_if(annotations, [&](const ir::Annotation& each) { return each.name == name; }) != 0;
    };
    drop("vk::offset");
    if (target != Target::Hlsl && drop("packoffset"))
        context.diagnostics.report(decl->range, diag::offsetIgnored, targetName(target), decl->name);
}

}  // namespace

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

ir::Annotations annotationsOf(Context& context, sema::Decl* decl, sema::Terms arguments) {
    if (decl->syntax == nullptr) return {};
    ir::Annotations result;
    for (const syntax::Attribute& attribute : decl->syntax->modifiers.attributes) {
        if (attribute.name == "__layout") {
            addLayout(context, decl, arguments, attribute, result);
        } else if (!isForCheckerOnly(attribute.name) && isBuiltIn(context, decl, attribute)) {
            if (usualSpelling(attribute.name) == "vk::offset" && !hasVulkanOffsets(context.request.target)) continue;
            result.push_back({usualSpelling(attribute.name), {}});
            for (const syntax::Expr* argument : attribute.arguments) {
                result.back().arguments.push_back(attributeArgument(context, decl, arguments, argument));
            }
        } else if (!isForCheckerOnly(attribute.name) && sema::attributeDeclOf(decl, attribute) != nullptr) {
            result.push_back(userAttribute(context, decl, arguments, attribute));
        }
    }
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
    if (context.isLibrary(decl)) return result;
    dropOffsetsThatTargetLacks(context, decl, result);
    for (const auto modifier : {sema::writtenMatrixOrderOf(decl), sema::writtenNormalizationOf(decl)}) {
        if (modifier && !decl->has(*modifier)) result.push_back({Name(syntax::spelling(*modifier)), {}});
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
