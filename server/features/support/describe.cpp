#include "server/features/support/describe.h"

#include <algorithm>
#include <array>

#include "sema/types.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using sema::toString;
using syntax::Modifier;

std::string writtenText(const Decl* decl, const syntax::Expr* expr) {
    return excerptOf(decl->program().sources().text(expr->range));
}

/// A type that did not resolve is shown as it was written.
std::string typeText(sema::Type type, const Decl* decl) {
    const bool isWritten = decl != nullptr && decl->syntax != nullptr && decl->syntax->type != nullptr;
    return (type == nullptr || type->hasError) && isWritten ? writtenText(decl, decl->syntax->type) : toString(type);
}

std::string modifiersOf(const Decl* decl) {
    std::string text;
    if (decl->syntax == nullptr) return text;
    for (const syntax::WrittenModifier& written : decl->syntax->modifiers.written) {
        if (written.modifier != Modifier::NoDiff || !isCallable(decl)) text.append(spelling(written.modifier)) += ' ';
    }
    return text;
}

std::string semanticsOf(const Decl* decl) {
    std::string text;
    if (decl == nullptr || decl->syntax == nullptr) return text;
    for (const syntax::Semantic& semantic : decl->syntax->modifiers.semantics) {
        text += " : " + excerptOf(decl->program().sources().text(semantic.range));
    }
    return text;
}

std::string initializerOf(const Decl* decl) {
    if (decl == nullptr || decl->syntax == nullptr || decl->syntax->initializer == nullptr) return {};
    return " = " + writtenText(decl, decl->syntax->initializer);
}

std::string describeBases(Decl* decl) {
    std::vector<std::string> bases;
    for (Decl* base : sema::basesOf(decl)) {
        if (!base->isSynthesized) bases.push_back(toString(sema::typeOf(base)));
    }
    return bases.empty() ? "" : " : " + joined(bases, ", ");
}

bool isImplicit(const Decl* parameter) {
    return parameter->kind == DeclKind::TypeParameter && parameter->name == "This";
}

/// The parameter that the constraint can be written on, or null when it needs a `where`.
Decl* holderOf(Decl* constraint) {
    const sema::ConstraintInfo info = sema::constraintOf(constraint);
    if (info.kind != syntax::Constraint::Kind::Conforms || info.isOptional || info.subject == nullptr) return nullptr;
    const sema::Type subject = info.subject->kind == sema::TermKind::Each ? (*info.subject)[0] : info.subject;
    return subject->kind == sema::TermKind::Parameter && subject->decl->parent == constraint->parent ? subject->decl
                                                                                                     : nullptr;
}

std::string describeGenericParameter(Decl* parameter) {
    const std::string name = (sema::isPack(parameter) ? "each " : "") + parameter->name.str();
    if (parameter->kind == DeclKind::ValueParameter) {
        return "let " + name + " : " + toString(sema::typeOf(parameter)) + initializerOf(parameter);
    }
    std::vector<std::string> bounds;
    for (Decl* other : sema::ownGenericParameters(parameter->parent)) {
        if (other->kind == DeclKind::Constraint && holderOf(other) == parameter)
            bounds.push_back(toString(sema::constraintOf(other).bound));
    }
    return name + (bounds.empty() ? "" : " : " + joined(bounds, " & ")) + initializerOf(parameter);
}

std::string callableName(const sema::Term* callable) {
    if (callable->kind == sema::TermKind::Forward) return "fwd_diff(" + callableName((*callable)[0]) + ")";
    if (callable->kind == sema::TermKind::Backward) return "bwd_diff(" + callableName((*callable)[0]) + ")";
    if (callable->kind != sema::TermKind::Ref) return {};
    Decl* decl = callable->decl;
    if (!sema::isInLibrary(decl) ||
        (decl->parent->kind != DeclKind::Extension && decl->parent->kind != DeclKind::Struct))
        return qualifiedName(decl);
    // The library extends whole families of types, whose general form says nothing to a reader.
    const sema::Type owner = sema::substitute(decl->program(), sema::typeOf(decl->parent), callable->arguments);
    return toString(owner) + "." + decl->name.str();
}

std::string describeStorage(Decl* decl) {
    std::string accessors = " { ";
    for (const Decl* accessor : sema::membersOf(decl)) accessors += accessor->name.str() + "; ";
    return accessors + "}";
}

}  // namespace

std::string excerptOf(std::string_view text) {
    constexpr size_t limit = 120;
    std::string result;
    for (const char c : trimmed(text)) {
        const bool isSpace = c == ' ' || c == '\t' || c == '\r' || c == '\n';
        if (isSpace && result.size() > limit) return result + " ...";
        if (!isSpace || !result.ends_with(' ')) result += isSpace ? ' ' : c;
    }
    return result;
}

std::string describeParameter(const sema::SignatureParameter& parameter, bool withDefault) {
    constexpr std::array directions{"", "out ", "inout ", "__ref ", "__constref "};
    std::string text = directions[static_cast<size_t>(parameter.direction)];
    if (parameter.decl != nullptr && sema::isNoDiff(parameter.decl)) text += "no_diff ";
    text += typeText(parameter.type, parameter.decl);
    if (!parameter.name.empty()) text += " " + (parameter.name == "this" ? "self" : parameter.name.str());
    return withDefault ? text + semanticsOf(parameter.decl) + initializerOf(parameter.decl) : text;
}

std::string describeGenerics(Decls parameters) {
    std::vector<std::string> items;
    for (Decl* parameter : parameters) {
        if (parameter->kind != DeclKind::Constraint && !isImplicit(parameter))
            items.push_back(describeGenericParameter(parameter));
    }
    return items.empty() ? "" : "<" + joined(items, ", ") + ">";
}

std::string describeWhereClauses(Decls parameters) {
    std::string text;
    for (Decl* parameter : parameters) {
        if (parameter->kind != DeclKind::Constraint || holderOf(parameter) != nullptr) continue;
        const sema::ConstraintInfo info = sema::constraintOf(parameter);
        const std::string subject = toString(info.subject);
        const std::string bound = toString(info.bound);
        const char* opening = info.isOptional ? " where optional " : " where ";
        switch (info.kind) {
        case syntax::Constraint::Kind::Conforms: text += fmt::format("{}{} : {}", opening, subject, bound); break;
        case syntax::Constraint::Kind::Equals: text += fmt::format("{}{} == {}", opening, subject, bound); break;
        case syntax::Constraint::Kind::Converts: text += fmt::format("{}{}({})", opening, bound, subject); break;
        case syntax::Constraint::Kind::Other: break;
        }
    }
    return text;
}

Described describeCallable(const sema::Term* callable) {
    const sema::Signature signature = sema::signatureOf(callable);
    Decl* decl = callable->kind == sema::TermKind::Ref ? callable->decl : nullptr;
    Decls generics = decl != nullptr ? sema::ownGenericParameters(decl) : Decls();
    if (!generics.empty() && (*callable)[generics[0]->index] != sema::makeParameter(generics[0])) generics = {};
    Described result;
    std::string& text = result.text;
    if (decl != nullptr && decl->kind == DeclKind::Constructor) {
        text = toString(signature.result);
    } else {
        if (decl != nullptr) text = modifiersOf(decl) + (sema::isNoDiff(decl) ? "no_diff " : "");
        text += typeText(signature.result, decl) + " " + callableName(callable);
    }
    text += describeGenerics(generics) + "(";
    for (const sema::SignatureParameter& parameter : signature.parameters) {
        if (!result.parameters.empty()) text += ", ";
        const size_t begin = text.size();
        text += describeParameter(parameter, decl != nullptr);
        result.parameters.emplace_back(begin, text.size());
    }
    text += ")" + (signature.error != nullptr ? " throws " + toString(signature.error) : "") + semanticsOf(decl) +
            describeWhereClauses(generics);
    return result;
}

std::string describe(Decl* decl, sema::Type type) {
    const auto nominal = [&](const char* keyword) {
        const Decls generics = sema::ownGenericParameters(decl);
        return fmt::format("{}{} {}{}{}{}", modifiersOf(decl), keyword, qualifiedName(decl), describeGenerics(generics),
                           describeBases(decl), describeWhereClauses(generics));
    };
    const auto valueType = [&] { return typeText(type != nullptr ? type : sema::typeOf(decl), decl); };
    switch (decl->kind) {
    case DeclKind::Module: return "module " + decl->module->name.str();
    case DeclKind::Namespace: return "namespace " + qualifiedName(decl);
    case DeclKind::Struct:
        return nominal(decl->syntax != nullptr && decl->syntax->kind == syntax::DeclKind::Class ? "class" : "struct");
    case DeclKind::Interface: return nominal("interface");
    case DeclKind::Enum: return nominal("enum");
    case DeclKind::AssociatedType: return nominal("associatedtype");
    case DeclKind::Extension:
        return "extension" + describeGenerics(sema::ownGenericParameters(decl)) + " " + displayName(decl) +
               describeBases(decl);
    case DeclKind::TypeAlias:
        return fmt::format("{}typealias {}{} = {}", modifiersOf(decl), qualifiedName(decl),
                           describeGenerics(sema::ownGenericParameters(decl)), typeText(sema::typeOf(decl), decl));
    case DeclKind::EnumCase: return qualifiedName(decl);
    case DeclKind::TypeParameter:
    case DeclKind::ValueParameter: return describeGenericParameter(decl);
    case DeclKind::Property:
        return modifiersOf(decl) + "property " + valueType() + " " + qualifiedName(decl) + describeStorage(decl);
    case DeclKind::Subscript: return describeCallable(sema::selfRef(decl)).text + describeStorage(decl);
    case DeclKind::Function:
    case DeclKind::Constructor:
    case DeclKind::Accessor: return describeCallable(sema::selfRef(decl)).text;
    case DeclKind::Attribute: {
        const std::string_view written = decl->program().sources().text(decl->syntax->range);
        const size_t open = std::min(written.find('('), written.size());
        return "[" + attributeSpelling(decl) + excerptOf(written.substr(open, written.rfind(')') + 1 - open)) + "]";
    }
    case DeclKind::Variable:
    case DeclKind::Parameter: {
        const bool showsValue = decl->kind == DeclKind::Parameter || decl->has(Modifier::Const) || sema::isField(decl);
        return modifiersOf(decl) + valueType() + " " + qualifiedName(decl) + semanticsOf(decl) +
               (showsValue ? initializerOf(decl) : "");
    }
    default: return displayName(decl);
    }
}

std::string attributeSpelling(const Decl* decl) {
    const std::string name = decl->name.str();
    if (decl->kind == DeclKind::Struct)
        return name.substr(0, name.ends_with("Attribute") ? name.rfind("Attribute") : name.size());
    return name.starts_with("vk_") ? "vk::" + name.substr(3) : name;
}

std::string describeArguments(const sema::Term* instance) {
    if (instance == nullptr || instance->kind != sema::TermKind::Ref) return {};
    std::vector<std::string> items;
    for (Decl* parameter : sema::genericParameters(instance->decl)) {
        if (parameter->kind == DeclKind::Constraint || parameter->index >= instance->arguments.size()) continue;
        const sema::Term* argument = (*instance)[parameter->index];
        if (argument != sema::makeParameter(parameter))
            items.push_back(parameter->name.str() + " = " + toString(argument));
    }
    return joined(items, ", ");
}

}  // namespace slanglens::server
