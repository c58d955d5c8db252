// Checks each attribute's place and arguments.
#include <algorithm>
#include <bit>
#include <cctype>

#include "base/diagnostics/attributes.h"
#include "base/diagnostics/constants.h"
#include "base/diagnostics/placement.h"
#include "base/words.h"
#include "sema/body.h"
#include "sema/constant_rules.h"
#include "sema/decls/attributes.h"
#include "sema/decls/checks/checks.h"
#include "sema/decls/rules.h"
#include "syntax/parsed_file.h"

namespace slanglens::sema {
namespace {

using syntax::Attribute;
using enum AttributeInfo::Place;

unsigned placeOf(const Decl* decl) {
    // A user writes a function's attribute on the accessors.
    if (decl->kind == DeclKind::Property || decl->kind == DeclKind::Subscript)
        return isInLibrary(decl) ? onCallable : onOther;
    if (isCallable(decl)) return onCallable | (decl->kind == DeclKind::Function ? onFunction : 0);
    switch (decl->kind) {
    case DeclKind::Struct: return onStruct;
    case DeclKind::Variable: return onVariable | (isField(decl) ? onField : 0);
    case DeclKind::Parameter: return onParameter;
    case DeclKind::Interface: return onInterface;
    case DeclKind::Enum: return onEnum;
    default: return onOther;
    }
}

/// The one place that an `[__AttributeUsage]` names.
std::optional<unsigned> usedPlace(Decl* declared, const Attribute& usage) {
    const int64_t place = integerArgumentOf(declared, usage, 0).value_or(0);
    const bool isPlace = place == onStruct || place == onVariable || place == onCallable || place == onParameter;
    return isPlace ? std::optional(static_cast<unsigned>(place)) : std::nullopt;
}

unsigned placesFor(const Attribute& attribute, Decl* declared) {
    if (declared->kind == DeclKind::Attribute) return infoOf(attribute.kind).places;
    unsigned places = 0;
    for (const Attribute& usage : declared->syntax->modifiers.attributes) {
        if (usage.kind == AttributeKind::AttributeUsage) places |= usedPlace(declared, usage).value_or(onDeclaration);
    }
    return places;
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
    if ((placesFor(attribute, declared) & place) == 0) {
        diagnostics.report(attribute.range, diag::misplacedAttribute, attribute.name, description);
        return nullptr;
    }
    const Decls parameters = parametersOfAttribute(declared);
    const auto isRequired = [&](const Decl* parameter) {
        return parameter->syntax->initializer == nullptr ||
               (attribute.kind == AttributeKind::NumThreads && parameter->index == 0);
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
    } else if (const Decl* late = lateConstantIn(value);
               late != nullptr && attribute.kind != AttributeKind::NumThreads) {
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
        const Expr* argument = checkedArgument(decl, written, type);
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

/// An attribute also takes the spellings of DXC.
bool isFormatOfAttribute(std::string_view word) {
    return isImageFormat(word) ||
           isListed(word, "r11g11b10f rgb10a2 rgb10a2ui rgba16snorm rgba8snorm rg16snorm rg8snorm r16snorm r8snorm");
}

/// GLSL's `layout(...)`.
void checkLayout(Decl* decl, const Attribute& layout) {
    for (const syntax::Expr* item : layout.arguments) {
        const bool isKnown = meaningOfLayoutItem(item) != AttributeKind::Custom;
        if (item->kind == syntax::ExprKind::Identifier && !isKnown)
            diagnosticsOf(decl).report(item->range, diag::badLayoutQualifier, item->name);
        if (item->kind != syntax::ExprKind::Assign) continue;
        if (!isKnown) {
            diagnosticsOf(decl).report(item->range, diag::unknownLayoutKey, item->operands[0]->name);
            continue;
        }
        const Expr* value = checkedArgument(decl, item->operands[1], scalarType(decl->program(), ScalarKind::Int32));
        if (!value->type->hasError && foldConstant(decl->program(), value) == nullptr)
            diagnosticsOf(decl).report(value->range, diag::attributeNeedsConstant, item->operands[0]->name);
    }
}

void checkValues(Decl* decl, const Attribute& attribute) {
    const auto integer = [&](size_t index) { return integerArgumentOf(decl, attribute, index); };
    const auto refuse = [&](const DiagnosticKind& kind, const auto&... parts) {
        diagnosticsOf(decl).report(attribute.range, kind, parts...);
    };
    const Name text = attribute.arguments.empty() ? Name() : attribute.arguments[0]->name;
    switch (attribute.kind) {
    case AttributeKind::NumThreads:
        for (size_t index = 0; index < attribute.arguments.size(); ++index) {
            if (integer(index).value_or(1) < 1) refuse(diag::badThreadCount, *integer(index));
        }
        break;
    case AttributeKind::WaveSize:
        if (const int64_t size = integer(0).value_or(4);
            size < 4 || size > 128 || !std::has_single_bit(static_cast<uint64_t>(size)))
            refuse(diag::badWaveSize, size);
        break;
    case AttributeKind::AnyValueSize:
        if (integer(0).value_or(0) > INT16_MAX) refuse(diag::anyValueSizeTooLarge);
        break;
    case AttributeKind::RemovedSince:
        if (integer(0).value_or(0) < -1 || integer(0).value_or(0) > 9999) refuse(diag::badRemovedVersion);
        break;
    case AttributeKind::Com:
        if (!isGuid(text.text())) refuse(diag::badGuid, text);
        break;
    case AttributeKind::Shader:
        if (!parseStage(text.text())) refuse(diag::unknownStage, text);
        break;
    case AttributeKind::UnscopedEnum:
        if (decl->syntax->isScoped) refuse(diag::conflictingModifier, attribute.name, "class");
        break;
    case AttributeKind::MaybeDifferentiable:
        if (isCallable(decl) && (!isRequirement(decl) || hasBody(decl)))
            refuse(diag::maybeDifferentiableOutsideInterface);
        break;
    case AttributeKind::PatchConstantFunction:
        if (const LookupResult found = lookup(decl, text); found.empty() || !isCallable(found[0].decl))
            refuse(found.empty() ? diag::noPatchConstantFunction : diag::notPatchFunction, text);
        break;
    case AttributeKind::ImageFormat:
        if (attribute.arguments[0]->kind == syntax::ExprKind::String && !isFormatOfAttribute(text.text()))
            refuse(diag::unknownImageFormat, text);
        break;
    case AttributeKind::NonMutating:
        if (decl->kind != DeclKind::Accessor && !isInLibrary(decl))
            refuse(diag::misplacedAttribute, attribute.name, describe(decl));
        break;
    case AttributeKind::DerivativeMember:
        if (isTypeScope(decl->parent))
            derivativeFieldOf(decl);
        else
            refuse(diag::derivativeMemberOutsideStruct);
        break;
    case AttributeKind::TreatAsDifferentiable:
        if (isRequirement(decl) && !isInLibrary(decl)) refuse(diag::treatedRequirement);
        break;
    case AttributeKind::NoDiscard:
        if (isCallable(decl) && is(typeOf(decl), BuiltinType::Void)) report(decl, diag::noDiscardOnVoid, decl->name);
        break;
    case AttributeKind::CudaKernel:
        if (isCallable(decl) && !is(typeOf(decl), BuiltinType::Void)) report(decl, diag::kernelResult);
        break;
    default: break;
    }
}

void checkUsage(Decl* decl, const Attribute& usage) {
    if (!ownGenericParameters(decl).empty()) diagnosticsOf(decl).report(usage.range, diag::genericAttribute);
    const Expr* target = checkedArgument(decl, usage.arguments[0], scalarType(decl->program(), ScalarKind::Int32));
    if (!target->type->hasError && !usedPlace(decl, usage))
        diagnosticsOf(decl).report(usage.range, diag::badAttributeTarget);
}

void checkRepetition(Decl* decl, const Attribute& attribute) {
    if (attribute.kind == AttributeKind::NumThreads && decl->attribute(attribute.kind) != &attribute) {
        diagnosticsOf(decl).report(attribute.range, diag::conflictingModifier, attribute.name, "numthreads");
    }
}

}  // namespace

void checkAttributes(Decl* decl) {
    for (const Attribute& attribute : decl->syntax->modifiers.attributes) {
        if (attribute.kind == AttributeKind::Layout) checkLayout(decl, attribute);
        if (infoOf(attribute.kind).has(AttributeInfo::libraryOnly) && !isInLibrary(decl)) {
            diagnosticsOf(decl).report(attribute.range, diag::misplacedAttribute, attribute.name,
                                       "code outside the built-in library");
            continue;
        }
        Decl* declared = checkUse(decl, attribute, placeOf(decl), describe(decl));
        if (declared == nullptr) continue;
        if (attribute.kind == AttributeKind::AttributeUsage) {
            checkUsage(decl, attribute);
            continue;
        }
        checkRepetition(decl, attribute);
        checkArguments(decl, attribute, declared);
        checkValues(decl, attribute);
    }
}

void checkDirectiveAttributes(Decl* root) {
    for (const syntax::ParsedFile* file : root->module->files) {
        for (const syntax::Decl* member : file->root->members) {
            if (member->kind != syntax::DeclKind::Module && member->kind != syntax::DeclKind::Import) continue;
            for (const Attribute& attribute : member->modifiers.attributes)
                checkUse(root, attribute, onOther, member->kind == syntax::DeclKind::Module ? "a module" : "an import");
        }
    }
}

void checkStatementAttributes(Decl* site, std::span<const Attribute> attributes) {
    for (const Attribute& attribute : attributes) checkUse(site, attribute, onStatement, "a statement");
}

}  // namespace slanglens::sema
