// Terms as a user would write them.
#include <array>
#include <utility>
#include <vector>
#include "sema/terms/shapes.h"

#include "base/diagnostic.h"
#include "sema/header.h"
#include "sema/program.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace {

/// A type can double in length with each level of instantiation.
constexpr size_t maxListLength = 2000;

std::string join(Terms terms, std::string_view separator = ", ") {
    std::string text;
    for (const Term* term : terms) {
        if (text.size() > maxListLength) return text + "...";
        if (!text.empty()) text += separator;
        text += toString(term);
    }
    return text;
}

std::string operand(const Term* term, BinaryOp outer, bool isLeft) {
    const auto inner = static_cast<BinaryOp>(term->op);
    const bool bindsTighter = (inner == BinaryOp::Multiply && (outer < inner || (isLeft && outer == inner))) ||
                              (isLeft && inner <= BinaryOp::Subtract && outer <= BinaryOp::Subtract);
    const bool needsParentheses = term->kind == TermKind::Select || (term->kind == TermKind::Binary && !bindsTighter);
    return needsParentheses ? "(" + toString(term) + ")" : toString(term);
}

bool isSmallConstant(const Term* term) {
    const int64_t value = integerValue(term).value_or(0);
    return value >= 1 && value <= 4;
}

/// The alias by which code names a `_Texture`, or nothing while its kind is generic.
std::string textureName(Type type) {
    std::array<size_t, 5> flags{};
    constexpr std::array places{2, 3, 5, 6, 7};
    for (size_t index = 0; index < flags.size(); ++index) {
        const std::optional<int64_t> value = integerValue((*type)[places[index]]);
        if (!value) return {};
        flags[index] = static_cast<size_t>(*value);
    }
    const auto [isArray, isMultisampled, access, isShadow, isCombined] = flags;
    constexpr std::array prefixes{"", "RW", "RasterizerOrdered", "W", "Feedback"};
    constexpr std::string_view shapePrefix = "__Shape";
    std::string shape = toString((*type)[1]);
    if (!shape.starts_with(shapePrefix) || access >= prefixes.size()) return {};
    shape = shape.substr(shapePrefix.size()) + (isMultisampled != 0 ? "MS" : "") + (isArray != 0 ? "Array" : "");
    if (isShadow != 0) return isCombined != 0 ? "Sampler" + shape + "Shadow" : "DepthTexture" + shape;

    const bool isBuffer = shape == "Buffer";
    std::vector<const Term*> written{(*type)[0], (*type)[4], (*type)[8]};
    if (isBuffer) written.erase(written.begin() + 1);
    while (integerValue(written.back()) == 0) written.pop_back();
    const char* noun = isBuffer ? "" : isCombined != 0 ? "Sampler" : "Texture";
    return fmt::format("{}{}{}<{}>", prefixes[access], noun, shape, join(written));
}

/// The short spelling of a built-in type, or nothing.
std::string shorthand(Type type) {
    if (type->arguments.size() < 2) return {};
    if (is(type, KnownType::Texture)) return textureName(type);
    const bool ofScalars = is((*type)[0], BuiltinType::Scalar) && isSmallConstant((*type)[1]);
    if (is(type, BuiltinType::Vector) && ofScalars) return join(type->arguments, "");
    if (is(type, BuiltinType::Matrix) && ofScalars && isSmallConstant((*type)[2])) {
        return toString((*type)[0]) + join(type->arguments.subspan(1, 2), "x");
    }
    return is(type, BuiltinType::Array) ? fmt::format("{}[{}]", toString((*type)[0]), toString((*type)[1])) : "";
}

std::string argumentText(Decl* parameter, const Term* argument) {
    if (parameter->kind != DeclKind::ValueParameter || argument->kind != TermKind::Constant) return toString(argument);
    const Type type = typeOf(parameter);
    for (Decl* member : isRefTo(type, DeclKind::Enum) ? membersOf(type->decl) : Decls()) {
        if (member->kind == DeclKind::EnumCase && integerValue(constantOf(member)) == integerValue(argument)) {
            return toString(type) + "." + member->name.str();
        }
    }
    return toString(argument);
}

std::string ownArguments(Decl* decl, Terms arguments) {
    std::string text;
    std::string defaults;
    for (Decl* parameter : ownGenericParameters(decl)) {
        if (parameter->kind == DeclKind::Constraint || parameter->index >= arguments.size()) continue;
        if (text.size() + defaults.size() > maxListLength) return "<" + text + "...>";
        const Term* argument = arguments[parameter->index];
        const std::string item = argumentText(parameter, argument);
        if (item.empty()) continue;
        defaults += text.empty() ? item : ", " + item;
        // Defaults at the end are left out, as people leave them out.
        const bool isSize =
            (is(selfRef(decl), BuiltinType::Vector) || is(selfRef(decl), BuiltinType::Matrix)) && parameter->index < 3;
        const bool isDefault = !text.empty() && !isSize && argument == defaultArgumentOf(parameter);
        if (!isDefault) text += std::exchange(defaults, "");
    }
    return text.empty() ? "" : "<" + text + ">";
}

std::string qualifiedName(Decl* decl, Terms arguments);

std::string qualifier(Decl* parent, Terms arguments) {
    if (parent == nullptr) return {};
    if (parent->kind == DeclKind::Namespace && parent->syntax->isAnonymous) return qualifier(parent->parent, arguments);
    switch (parent->kind) {
    case DeclKind::Interface: {
        const size_t self = genericParameters(parent).size();
        const bool isOwnThis = self >= arguments.size() ||
                               (arguments[self]->kind == TermKind::Parameter && arguments[self]->decl->name == "This");
        return (isOwnThis ? qualifiedName(parent, arguments) : toString(arguments[self])) + ".";
    }
    case DeclKind::Extension: return toString(substitute(parent->program(), typeOf(parent), arguments)) + ".";
    case DeclKind::Struct:
        if (parent->builtin != BuiltinType::NotBuiltin && genericParameters(parent).size() <= arguments.size()) {
            return toString(makeRef(parent, arguments.first(genericParameters(parent).size()))) + ".";
        }
        [[fallthrough]];
    case DeclKind::Namespace:
    case DeclKind::Enum:
    case DeclKind::Property:
    case DeclKind::Subscript: return qualifiedName(parent, arguments) + ".";
    default: return {};
    }
}

std::string qualifiedName(Decl* decl, Terms arguments) {
    return qualifier(decl->parent, arguments) + decl->name.str() + ownArguments(decl, arguments);
}

std::string refText(DeclRef ref) {
    if (ref->decl->kind == DeclKind::Inheritance) return "conformance to " + toString(typeOf(ref));
    const std::string text = shorthand(ref);
    return text.empty() ? qualifiedName(ref->decl, ref->arguments) : text;
}

}  // namespace

std::string toString(const Term* term) {
    if (term == nullptr) return "?";
    const Terms arguments = term->arguments;
    const auto call = [&](std::string_view name) { return fmt::format("{}({})", name, join(arguments)); };
    const auto binary = static_cast<BinaryOp>(term->op);
    switch (term->kind) {
    case TermKind::Error: return "?";
    case TermKind::Ref: return refText(term);
    case TermKind::Parameter: return term->decl->name.str();
    case TermKind::Constant: return term->value.toString();
    case TermKind::Unary:
        return std::string(spelling(static_cast<UnaryOp>(term->op))) + operand(arguments[0], BinaryOp::Divide, false);
    case TermKind::Binary:
        return fmt::format("{} {} {}", operand(arguments[0], binary, true), spelling(binary),
                           operand(arguments[1], binary, false));
    case TermKind::Select: return fmt::format("{} ? {}", toString(arguments[0]), join(arguments.subspan(1), " : "));
    case TermKind::Convert: return call(scalarName(static_cast<ScalarKind>(term->op)));
    case TermKind::SizeOf: return call("sizeof");
    case TermKind::AlignOf: return call("alignof");
    case TermKind::CountOf: return call("countof");
    case TermKind::Unsized: return "";
    case TermKind::Pack: return join(arguments);
    case TermKind::Each: return "each " + toString(arguments[0]);
    case TermKind::Expand: return "expand " + toString(arguments[0]);
    case TermKind::PackQuery:
        if (isShapeOperation(term->op)) return call(spelling(static_cast<ShapeOperation>(term->op)));
        return call(std::array{"__first", "__last", "__trimFirst", "__trimLast"}[term->op]);
    case TermKind::Conjunction: return join(arguments, " & ");
    case TermKind::Function:
        return fmt::format("functype({}) -> {}", join(arguments.subspan(1)), toString(arguments[0]));
    case TermKind::NoDiff: return "no_diff " + toString(arguments[0]);
    case TermKind::Forward: return call("fwd_diff");
    case TermKind::Backward: return call("bwd_diff");
    case TermKind::Opened: return toString(arguments[0]);
    case TermKind::OpenedWitness:
    case TermKind::DynamicWitness: return join(arguments, " : ");
    case TermKind::TrivialWitness: return "true";
    case TermKind::AbsentWitness: return "none";
    }
    return {};
}

}  // namespace slanglens::sema
