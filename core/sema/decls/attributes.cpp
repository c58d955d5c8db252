// Finds what an attribute names, and turns its arguments into values.
#include "sema/decls/attributes.h"

#include <algorithm>

#include "base/words.h"
#include "sema/body.h"
#include "sema/decls/checks/checks.h"
#include "sema/library.h"

namespace slanglens::sema {
namespace {

constexpr std::pair<std::string_view, AttributeKind> layoutKeys[] = {
    {"binding", AttributeKind::Binding},
    {"set", AttributeKind::Binding},
    {"location", AttributeKind::Location},
    {"index", AttributeKind::Index},
    {"offset", AttributeKind::Offset},
    {"constant_id", AttributeKind::ConstantId},
    {"input_attachment_index", AttributeKind::InputAttachmentIndex},
};

constexpr std::pair<std::string_view, AttributeKind> layoutWords[] = {
    {"push_constant", AttributeKind::PushConstant},
    {"shaderRecordEXT", AttributeKind::ShaderRecord},
    {"shaderRecordNV", AttributeKind::ShaderRecord},
    {"std140", AttributeKind::Layout},
    {"std430", AttributeKind::Layout},
    {"scalar", AttributeKind::Layout},
    {"unknown", AttributeKind::Layout},
};

/// A number keeps the type that it was written in, which is how the reflection shows it.
AttributeArgument valueOf(Decl* decl, const syntax::Expr* written, Type expected) {
    Program& program = decl->program();
    if (written->kind == syntax::ExprKind::Literal) return {.constant = makeConstant(program, written->value)};
    if (written->kind == syntax::ExprKind::String) return {.text = written->name, .isString = true};
    if (expected == nullptr || is(expected, BuiltinType::String)) return {.text = wordOf(written)};
    const Expr* checked = checkedArgument(decl, written, expected);
    while (checked->kind == ExprKind::Convert && checked->syntax == nullptr) checked = checked->operands[0];
    const Term* constant = checked->kind != ExprKind::Error ? foldConstant(program, checked) : nullptr;
    // Lowering can work out more constants than the checker.
    if (constant == nullptr && checked->kind == ExprKind::Global) constant = checked->term;
    return {.constant = constant, .text = wordOf(written)};
}

Decl* plainFunctionNamed(Decl* site, Name name) {
    for (const Found& found : lookup(site, name)) {
        if (found.decl->kind == DeclKind::Function && genericParameters(found.decl).empty()) return found.decl;
    }
    return nullptr;
}

void addLayout(Decl* decl, const syntax::Attribute& layout, std::vector<CheckedAttribute>& result) {
    Program& program = decl->program();
    const auto add = [&](AttributeKind kind, const std::vector<AttributeArgument>& arguments) {
        result.push_back({kind, layout.range, nullptr, decl->unit->arena.copy(arguments)});
    };
    std::vector<AttributeArgument> binding;
    for (const syntax::Expr* item : layout.arguments) {
        const AttributeKind kind = meaningOfLayoutItem(item);
        if (kind == AttributeKind::Custom || kind == AttributeKind::Layout) continue;
        if (item->kind != syntax::ExprKind::Assign) {
            add(kind, std::vector<AttributeArgument>(kind == AttributeKind::ImageFormat ? 1 : 0, {.text = item->name}));
            continue;
        }
        const AttributeArgument value = valueOf(decl, item->operands[1], scalarType(program, ScalarKind::Int32));
        if (kind != AttributeKind::Binding) {
            add(kind, {value});
            continue;
        }
        binding.resize(2, {.constant = makeConstant(program, Scalar::ofInteger(ScalarKind::Int32, 0))});
        binding[item->operands[0]->name == "set" ? 1 : 0] = value;
    }
    if (!binding.empty()) add(AttributeKind::Binding, binding);
}

void addAttribute(Decl* decl, const syntax::Attribute& attribute, std::vector<CheckedAttribute>& result) {
    const bool isCustom = attribute.kind == AttributeKind::Custom;
    Decl* declared = isCustom || !attribute.arguments.empty() ? attributeDeclOf(decl, attribute) : nullptr;
    if (isCustom && declared == nullptr) return;
    std::vector<AttributeArgument> arguments;
    for (const syntax::Expr* written : attribute.arguments)
        arguments.push_back(valueOf(decl, written, typeOfArgument(declared, arguments.size())));
    if (attribute.kind == AttributeKind::PatchConstantFunction && !arguments.empty())
        arguments[0].function = plainFunctionNamed(decl, arguments[0].text);
    result.push_back(
        {attribute.kind, attribute.range, isCustom ? declared : nullptr, decl->unit->arena.copy(arguments)});
}

/// The struct of a `cbuffer` shares its syntax with a variable, which is the one that is checked.
Decl* ownerOfAttributes(Decl* decl) {
    if (decl->kind != DeclKind::Struct || decl->syntax->kind != syntax::DeclKind::Buffer) return decl;
    const Decls members = membersOf(decl->parent);
    return *std::next(std::ranges::find(members, decl));
}

}  // namespace

Name wordOf(const syntax::Expr* expr) {
    if (expr->kind == syntax::ExprKind::Member) return Name(wordOf(expr->operands[0]).str() + "." + expr->name.str());
    return expr->name;
}

bool isImageFormat(std::string_view word) {
    return isListed(
        word,
        "unknown rgba32f rgba16f rg32f rg16f r11f_g11f_b10f r32f r16f rgba16 rgb10_a2 rgba8 rg16 rg8 r16 r8 "
        "rgba16_snorm rgba8_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i rg32i rg16i rg8i r32i "
        "r16i r8i rgba32ui rgba16ui rgb10_a2ui rgba8ui rg32ui rg16ui rg8ui r32ui r16ui r8ui r64ui r64i bgra8");
}

AttributeKind meaningOfLayoutItem(const syntax::Expr* item) {
    using Rows = std::span<const std::pair<std::string_view, AttributeKind>>;
    const bool hasValue = item->kind == syntax::ExprKind::Assign;
    const Name word = hasValue ? item->operands[0]->name : item->name;
    for (const auto& [written, kind] : hasValue ? Rows(layoutKeys) : Rows(layoutWords)) {
        if (word == written) return kind;
    }
    return !hasValue && isImageFormat(word.text()) ? AttributeKind::ImageFormat : AttributeKind::Custom;
}

Decl* attributeDeclOf(Decl* site, const syntax::Attribute& attribute) {
    const std::string flat = flatSpelling(attribute.name.text());
    const Name name(flat);
    const auto declaredIn = [&](Module* module) -> Decl* {
        loadDeclarations(*module, name);
        const auto found = module->index->attributes.find(name);
        return found != module->index->attributes.end() ? found->second : nullptr;
    };
    // The compiler relies on the parameters of the library's attributes, so nothing hides those.
    if (Decl* found = declaredIn(site->program().core())) return found;
    for (Module* module : site->module->index->visible) {
        if (Decl* found = declaredIn(module)) return found;
    }
    std::string_view rest = attribute.name.text();
    Decl* space = nullptr;
    const auto find = [&](const std::string& text) {
        const LookupResult found =
            space != nullptr ? lookupInNamespace(site, space, Name(text)) : lookup(site, Name(text));
        return found.empty() ? nullptr : found[0].decl;
    };
    const auto findStruct = [&](const std::string& text) -> Decl* {
        for (Decl* found : {find(text + "Attribute"), find(text)}) {
            if (found != nullptr && found->kind == DeclKind::Struct && found->has(AttributeKind::AttributeUsage))
                return found;
        }
        return nullptr;
    };
    if (Decl* found = findStruct(flat)) return found;
    for (size_t colons = rest.find("::"); colons != std::string_view::npos; colons = rest.find("::")) {
        space = find(std::string(rest.substr(0, colons)));
        if (space == nullptr || space->kind != DeclKind::Namespace) return nullptr;
        rest.remove_prefix(colons + 2);
    }
    return findStruct(std::string(rest));
}

Decls parametersOfAttribute(Decl* declared) {
    return declared->kind == DeclKind::Attribute ? parametersOf(declared) : fieldsOf(declared);
}

Type typeOfArgument(Decl* declared, size_t index) {
    const Decls parameters = declared != nullptr ? parametersOfAttribute(declared) : Decls();
    if (index >= parameters.size()) return nullptr;
    const syntax::Decl* written = parameters[index]->syntax;
    const bool isUntyped = declared->kind == DeclKind::Attribute && (written->type == nullptr || written->name.empty());
    return isUntyped ? nullptr : typeOf(parameters[index]);
}

const Expr* checkedArgument(Decl* decl, const syntax::Expr* written, Type expected) {
    for (const auto& [known, checked] : stateOf(decl).attributeArguments) {
        if (known == written) return checked;
    }
    const Expr* checked = checkExpr(decl, written, expected);
    stateOf(decl).attributeArguments.emplace_back(written, checked);
    return checked;
}

std::optional<int64_t> integerArgumentOf(Decl* decl, const syntax::Attribute& attribute, size_t index) {
    if (index >= attribute.arguments.size()) return std::nullopt;
    const syntax::Expr* written = attribute.arguments[index];
    if (written->kind == syntax::ExprKind::Literal && written->value.kind == ScalarKind::Int32)
        return written->value.integer();
    const Expr* argument = checkedArgument(decl, written, typeOfArgument(attributeDeclOf(decl, attribute), index));
    const Term* value = foldConstant(decl->program(), argument);
    return value != nullptr ? integerValue(value) : std::nullopt;
}

std::span<const CheckedAttribute> checkedAttributesOf(Decl* decl) {
    if (decl->syntax == nullptr || decl->syntax->modifiers.attributes.empty()) return {};
    decl = ownerOfAttributes(decl);
    DeclState& state = stateOf(decl);
    if (state.attributes != nullptr) return *state.attributes;
    std::vector<CheckedAttribute> result;
    for (const syntax::Attribute& attribute : decl->syntax->modifiers.attributes)
        (attribute.kind == AttributeKind::Layout ? addLayout : addAttribute)(decl, attribute, result);
    state.attributes = decl->unit->arena.make<std::vector<CheckedAttribute>>(std::move(result));
    return *state.attributes;
}

const CheckedAttribute* checkedAttribute(Decl* decl, AttributeKind kind) {
    if (!decl->has(kind) && !decl->has(AttributeKind::Layout)) return nullptr;
    const std::span<const CheckedAttribute> all = checkedAttributesOf(decl);
    const auto found = std::ranges::find(all, kind, &CheckedAttribute::kind);
    return found != all.end() ? &*found : nullptr;
}

}  // namespace slanglens::sema
