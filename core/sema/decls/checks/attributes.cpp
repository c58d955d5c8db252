// Finds what an attribute names, and checks its place and its arguments.
#include <algorithm>
#include <bit>
#include <cctype>

#include "base/diagnostics/attributes.h"
#include "base/diagnostics/constants.h"
#include "base/diagnostics/placement.h"
#include "sema/body.h"
#include "sema/constant_rules.h"
#include "sema/decls/checks/checks.h"
#include "sema/decls/rules.h"
#include "sema/library.h"
#include "syntax/parsed_file.h"

namespace slanglens::sema {
namespace {

using syntax::Attribute;

/// The first four are the bits of `_AttributeTargets`.
enum Place : unsigned {
    OnStruct = 1,
    OnVariable = 2,
    OnFunction = 4,
    OnParameter = 8,
    OnInterface = 16,
    OnEnum = 32,
    OnField = 64,
    OnStatement = 128,
    OnOther = 256,
    /// Not a constructor or an accessor.
    OnPlainFunction = 512,
    OnDeclaration = 1023 - OnStatement,
};

struct Placement {
    unsigned places;
    /// Separated by spaces. An attribute that no row names may stand on any declaration.
    std::string_view names;
};

constexpr Placement placements[] = {
    {OnFunction,
     "Differentiable ForwardDifferentiable BackwardDifferentiable ForwardDerivative BackwardDerivative "
     "ForwardDerivativeOf BackwardDerivativeOf PrimalSubstitute PrimalSubstituteOf NoDiffThis PreferCheckpoint "
     "PreferRecompute mutating nonmutating constref ForceInline noinline NoDiscard NonUniformReturn OverloadRank "
     "__ref"},
    {OnPlainFunction,
     "numthreads NumThreads shader Shader WaveSize DerivativeGroupQuad DerivativeGroupLinear MaximallyReconverges "
     "QuadDerivatives RequireFullQuads Shader64BitIndexing earlydepthstencil maxvertexcount instance domain "
     "partitioning outputtopology outputcontrolpoints patchconstantfunc maxtessfactor noRefInline vk_spirv_instruction "
     "spv_target_env_1_3 DllImport DllExport CudaKernel CUDAKernel CudaHost CUDAHost CudaDeviceExport CUDADeviceExport "
     "AutoPyBindCUDA TorchEntryPoint"},
    {OnVariable, "DerivativeMember"},
    {OnVariable | OnParameter,
     "vk_location vk_index vk_input_attachment_index vk_push_constant push_constant vk_shader_record shader_record "
     "vk_constant_id vk_specialization_constant SpecializationConstant vk_image_format format "
     "disable_array_flattening"},
    {OnField, "vk_offset"},
    {OnEnum, "Flags UnscopedEnum"},
    {OnInterface, "anyValueSize COM Specialize"},
    {OnStruct, "raypayload __AttributeUsage"},
    {OnStruct | OnInterface | OnEnum, "sealed open PyExport __NonCopyableType"},
    {OnStatement, "unroll ForceUnroll MaxIters loop fastopt allow_uav_condition branch flatten forcecase call"},
};

bool isListed(std::string_view word, std::string_view words) {
    for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
        const size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
    }
    return false;
}

bool isThreadCount(const Attribute& attribute) {
    return attribute.name == "numthreads" || attribute.name == "NumThreads";
}

unsigned placeOf(const Decl* decl) {
    // A user writes a function's attribute on the accessors.
    if (decl->kind == DeclKind::Property || decl->kind == DeclKind::Subscript)
        return isInLibrary(decl) ? OnFunction : OnOther;
    if (isCallable(decl)) return decl->kind == DeclKind::Function ? OnFunction | OnPlainFunction : OnFunction;
    switch (decl->kind) {
    case DeclKind::Struct: return OnStruct;
    case DeclKind::Variable: return isField(decl) ? OnVariable | OnField : OnVariable;
    case DeclKind::Parameter: return OnParameter;
    case DeclKind::Interface: return OnInterface;
    case DeclKind::Enum: return OnEnum;
    default: return OnOther;
    }
}

/// The one place that an `[__AttributeUsage]` names.
std::optional<unsigned> usedPlace(Decl* declared, const Attribute& usage) {
    const int64_t place = integerArgumentOf(declared, usage, 0).value_or(0);
    const bool isPlace = place == OnStruct || place == OnVariable || place == OnFunction || place == OnParameter;
    return isPlace ? std::optional(static_cast<unsigned>(place)) : std::nullopt;
}

unsigned placesFor(Decl* declared) {
    if (declared->kind == DeclKind::Attribute) {
        const auto* found = std::ranges::find_if(
            placements, [&](const Placement& row) { return isListed(declared->name.text(), row.names); });
        return found != std::end(placements) ? found->places : OnDeclaration;
    }
    unsigned places = 0;
    for (const Attribute& usage : declared->syntax->modifiers.attributes) {
        if (usage.name == "__AttributeUsage") places |= usedPlace(declared, usage).value_or(OnDeclaration);
    }
    return places;
}

/// A user's attribute takes a value for each field of its struct.
Decls parametersOfAttribute(Decl* declared) {
    return declared->kind == DeclKind::Attribute ? parametersOf(declared) : fieldsOf(declared);
}

/// Null for a parameter that takes a name and not an expression.
Type typeOfArgument(Decl* declared, size_t index) {
    const Decls parameters = declared != nullptr ? parametersOfAttribute(declared) : Decls();
    if (index >= parameters.size()) return nullptr;
    const syntax::Decl* written = parameters[index]->syntax;
    const bool isUntyped = declared->kind == DeclKind::Attribute && (written->type == nullptr || written->name.empty());
    return isUntyped ? nullptr : typeOf(parameters[index]);
}

/// Null when the attribute is unknown or misused.
Decl* checkUse(Decl* site, const Attribute& attribute, unsigned place, std::string_view description) {
    Diagnostics& diagnostics = diagnosticsOf(site);
    Decl* declared = attributeDeclOf(site, attribute);
    if (declared == nullptr) {
        // The parser passes on such modifiers as `layout(...)` and `__target_intrinsic(...)` as attributes.
        if (!hasMissingImport(*site->module) && !attribute.name.text().starts_with("__")) {
            diagnostics.report(attribute.nameRange, diag::unknownAttribute, attribute.name);
        }
        return nullptr;
    }
    site->unit->references.push_back({Reference::Role::Read, attribute.nameRange, declared, nullptr, nullptr});
    if ((placesFor(declared) & place) == 0) {
        diagnostics.report(attribute.range, diag::misplacedAttribute, attribute.name, description);
        return nullptr;
    }
    const Decls parameters = parametersOfAttribute(declared);

    const auto isRequired = [&](const Decl* parameter) {
        return parameter->syntax->initializer == nullptr || (isThreadCount(attribute) && parameter->index == 0);
    };
    const auto required = static_cast<size_t>(std::ranges::count_if(parameters, isRequired));
    const size_t given = attribute.arguments.size();
    const bool hasTooMany =
        given > parameters.size() &&
        (declared->kind == DeclKind::Struct || (parameters.empty() && !attribute.name.text().starts_with("__")));
    if (given < required || hasTooMany) {
        const std::string count = required == parameters.size() ? std::to_string(required)
                                                                : fmt::format("{} to {}", required, parameters.size());
        diagnostics.report(attribute.range, hasTooMany ? diag::tooManyAttributeArguments : diag::attributeArgumentCount,
                           attribute.name, count, given);
        return nullptr;
    }
    return declared;
}

void checkIntegerArgument(Decl* decl, const Attribute& attribute, const Expr* argument) {
    Diagnostics& diagnostics = diagnosticsOf(decl);
    const Term* value = foldConstant(decl->program(), argument);
    if (value == nullptr) {
        diagnostics.report(argument->range, diag::attributeNeedsConstant, attribute.name);
    } else if (const std::string obstacle = obstacleToFolding(decl, argument); !obstacle.empty()) {
        diagnostics.report(argument->range, diag::notFolded, obstacle);
    } else if (const Decl* late = lateConstantIn(value); late != nullptr && !isThreadCount(attribute)) {
        diagnostics.report(argument->range, diag::knownTooLate, late->name);
    }
}

void checkArguments(Decl* decl, const Attribute& attribute, Decl* declared) {
    for (size_t index = 0; index < attribute.arguments.size(); ++index) {
        const Type type = typeOfArgument(declared, index);
        if (type == nullptr) continue;
        const syntax::Expr* written = attribute.arguments[index];
        if (declared->kind == DeclKind::Attribute && is(type, BuiltinType::String)) {
            if (written->kind != syntax::ExprKind::String && written->kind != syntax::ExprKind::Error) {
                diagnosticsOf(decl).report(written->range, diag::attributeNeedsString, attribute.name);
            }
            continue;
        }
        const Expr* argument = attributeArgumentOf(decl, attribute, index);
        const std::optional<ScalarKind> kind = scalarKindOf(type);
        if (kind && !isFloat(*kind) && !argument->type->hasError) checkIntegerArgument(decl, attribute, argument);
    }
}

bool isGuid(std::string_view text) {
    constexpr ptrdiff_t digitCount = 32;
    const auto isDigit = [](unsigned char character) { return std::isxdigit(character) != 0; };
    return std::ranges::count_if(text, isDigit) == digitCount &&
           std::ranges::all_of(text, [&](unsigned char character) { return character == '-' || isDigit(character); });
}

bool isImageFormat(std::string_view word) {
    return isListed(
        word,
        "unknown rgba32f rgba16f rg32f rg16f r11f_g11f_b10f r32f r16f rgba16 rgb10_a2 rgba8 rg16 rg8 r16 r8 "
        "rgba16_snorm rgba8_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i rg32i rg16i rg8i r32i "
        "r16i r8i rgba32ui rgba16ui rgb10_a2ui rgba8ui rg32ui rg16ui rg8ui r32ui r16ui r8ui r64ui r64i bgra8");
}

/// An attribute also takes the spellings of DXC.
bool isFormatOfAttribute(std::string_view word) {
    return isImageFormat(word) ||
           isListed(word, "r11g11b10f rgb10a2 rgb10a2ui rgba16snorm rgba8snorm rg16snorm rg8snorm r16snorm r8snorm");
}

/// GLSL's `layout(...)`.
void checkLayout(Decl* decl, const Attribute& layout) {
    for (const syntax::Expr* item : layout.arguments) {
        if (item->kind == syntax::ExprKind::Assign) {
            const Name key = item->operands[0]->name;
            if (!isListed(key.text(), "binding set location index offset constant_id input_attachment_index"))
                diagnosticsOf(decl).report(item->range, diag::unknownLayoutKey, key);
        } else if (item->kind == syntax::ExprKind::Identifier && !isImageFormat(item->name.text()) &&
                   !isListed(item->name.text(), "std140 std430 scalar push_constant shaderRecordEXT shaderRecordNV")) {
            diagnosticsOf(decl).report(item->range, diag::badLayoutQualifier, item->name);
        }
    }
}

void checkValues(Decl* decl, const Attribute& attribute) {
    Diagnostics& diagnostics = diagnosticsOf(decl);
    const Name name = attribute.name;
    const auto integer = [&](size_t index) { return integerArgumentOf(decl, attribute, index); };
    if (isThreadCount(attribute)) {
        for (size_t index = 0; index < attribute.arguments.size(); ++index) {
            if (integer(index).value_or(1) < 1)
                diagnostics.report(attribute.range, diag::badThreadCount, *integer(index));
        }
    } else if (name == "WaveSize") {
        const int64_t size = integer(0).value_or(4);
        if (size < 4 || size > 128 || !std::has_single_bit(static_cast<uint64_t>(size))) {
            diagnostics.report(attribute.range, diag::badWaveSize, size);
        }
    } else if (name == "anyValueSize" && integer(0).value_or(0) > INT16_MAX) {
        diagnostics.report(attribute.range, diag::anyValueSizeTooLarge);
    } else if (name == "RemovedSince" && (integer(0).value_or(0) < -1 || integer(0).value_or(0) > 9999)) {
        diagnostics.report(attribute.range, diag::badRemovedVersion);
    } else if (name == "COM" && !isGuid(attribute.arguments[0]->name.text())) {
        diagnostics.report(attribute.range, diag::badGuid, attribute.arguments[0]->name);
    } else if ((name == "shader" || name == "Shader") && !parseStage(attribute.arguments[0]->name.text())) {
        diagnostics.report(attribute.range, diag::unknownStage, attribute.arguments[0]->name);
    } else if (name == "UnscopedEnum" && decl->syntax->isScoped) {
        diagnostics.report(attribute.range, diag::conflictingModifier, name, "class");
    } else if (name == "MaybeDifferentiable" && isCallable(decl) && (!isRequirement(decl) || hasBody(decl))) {
        diagnostics.report(attribute.range, diag::maybeDifferentiableOutsideInterface);
    } else if (name == "patchconstantfunc") {
        const Name function = attribute.arguments[0]->name;
        const LookupResult found = lookup(decl, function);
        if (found.empty() || !isCallable(found[0].decl))
            diagnostics.report(attribute.range, found.empty() ? diag::noPatchConstantFunction : diag::notPatchFunction,
                               function);
    } else if ((name == "format" || name == "vk::image_format") &&
               attribute.arguments[0]->kind == syntax::ExprKind::String &&
               !isFormatOfAttribute(attribute.arguments[0]->name.text())) {
        diagnostics.report(attribute.range, diag::unknownImageFormat, attribute.arguments[0]->name);
    } else if (name == "nonmutating" && decl->kind != DeclKind::Accessor && !isInLibrary(decl)) {
        diagnostics.report(attribute.range, diag::misplacedAttribute, name, describe(decl));
    } else if (name == "DerivativeMember" && !isTypeScope(decl->parent)) {
        diagnostics.report(attribute.range, diag::derivativeMemberOutsideStruct);
    } else if (name == "TreatAsDifferentiable" && isRequirement(decl) && !isInLibrary(decl)) {
        diagnostics.report(attribute.range, diag::treatedRequirement);

    } else if (name == "DerivativeMember") {
        derivativeFieldOf(decl);
    } else if (name == "NoDiscard" && isCallable(decl) && is(typeOf(decl), BuiltinType::Void)) {
        report(decl, diag::noDiscardOnVoid, decl->name);
    } else if ((name == "CudaKernel" || name == "CUDAKernel") && isCallable(decl) &&
               !is(typeOf(decl), BuiltinType::Void)) {
        report(decl, diag::kernelResult);
    }
}

void checkUsage(Decl* decl, const Attribute& usage) {
    if (!ownGenericParameters(decl).empty()) diagnosticsOf(decl).report(usage.range, diag::genericAttribute);
    const Expr* target = attributeArgumentOf(decl, usage, 0);
    if (!target->type->hasError && !usedPlace(decl, usage))
        diagnosticsOf(decl).report(usage.range, diag::badAttributeTarget);
}

void checkRepetition(Decl* decl, const Attribute& attribute) {
    const Attribute* first = decl->syntax->modifiers.attributes.data();
    if (isThreadCount(attribute) && std::any_of(first, &attribute, isThreadCount)) {
        diagnosticsOf(decl).report(attribute.range, diag::conflictingModifier, attribute.name, "numthreads");
    }
}

}  // namespace

Decl* attributeDeclOf(Decl* site, const Attribute& attribute) {
    std::string flat = attribute.name.str();
    for (size_t colons = flat.find("::"); colons != std::string::npos; colons = flat.find("::"))
        flat.replace(colons, 2, "_");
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
            if (found != nullptr && found->kind == DeclKind::Struct && found->attribute("__AttributeUsage") != nullptr)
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

const Expr* attributeArgumentOf(Decl* decl, const Attribute& attribute, size_t index) {
    if (index >= attribute.arguments.size()) return nullptr;
    const syntax::Expr* written = attribute.arguments[index];
    for (const auto& [known, checked] : stateOf(decl).attributeArguments) {
        if (known == written) return checked;
    }
    const Expr* checked = checkExpr(decl, written, typeOfArgument(attributeDeclOf(decl, attribute), index));
    stateOf(decl).attributeArguments.emplace_back(written, checked);
    return checked;
}

std::optional<int64_t> integerArgumentOf(Decl* decl, const Attribute& attribute, size_t index) {
    const Expr* argument = attributeArgumentOf(decl, attribute, index);
    const Term* value = argument != nullptr ? foldConstant(decl->program(), argument) : nullptr;
    return value != nullptr ? integerValue(value) : std::nullopt;
}

void checkAttributes(Decl* decl) {
    for (const Attribute& attribute : decl->syntax->modifiers.attributes) {
        if (isInLibrary(decl) && attribute.name.text().starts_with("__")) continue;
        if (attribute.name == "__layout") checkLayout(decl, attribute);
        if (isListed(attribute.name.text(), "__op __lowered __type __value")) {
            diagnosticsOf(decl).report(attribute.range, diag::misplacedAttribute, attribute.name,
                                       "code outside the built-in library");
            continue;
        }
        Decl* declared = checkUse(decl, attribute, placeOf(decl), describe(decl));
        if (declared == nullptr) continue;
        if (attribute.name == "__AttributeUsage") {
            checkUsage(decl, attribute);
            continue;
        }
        checkRepetition(decl, attribute);
        checkArguments(decl, attribute, declared);
        if (declared->kind == DeclKind::Attribute) checkValues(decl, attribute);
    }
}

void checkDirectiveAttributes(Decl* root) {
    for (const syntax::ParsedFile* file : root->module->files) {
        for (const syntax::Decl* member : file->root->members) {
            if (member->kind != syntax::DeclKind::Module && member->kind != syntax::DeclKind::Import) continue;
            for (const Attribute& attribute : member->modifiers.attributes)
                checkUse(root, attribute, OnOther, member->kind == syntax::DeclKind::Module ? "a module" : "an import");
        }
    }
}

void checkStatementAttributes(Decl* site, std::span<const Attribute> attributes) {
    for (const Attribute& attribute : attributes) checkUse(site, attribute, OnStatement, "a statement");
}

}  // namespace slanglens::sema
