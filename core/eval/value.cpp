#include "eval/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "interp/shapes.h"
#include "sema/header.h"
#include "sema/lookup.h"
#include "sema/types.h"

namespace slanglens::eval {
namespace {

using Kind = Value::Kind;

bool isTuple(const ir::Type* type) { return !type->range.valid() && type->name.text().starts_with("Tuple<"); }

/// The one field that its tag names.
Value heldBy(const ir::Type* type, Value whole) {
    for (size_t index = 1; index < type->fields.size(); ++index) {
        const ir::Annotation* tag = ir::findAnnotation(type->fields[index].annotations, ir::Mark::Tag);
        if (tag != nullptr && tag->arguments[0].value.integer() == whole.parts[0].number.integer())
            return std::move(whole.parts[index]);
    }
    return {};
}

std::string numberText(Scalar number, int digits) {
    if (!isFloat(number.kind)) return number.toString();
    const double real = number.real();
    if (!std::isfinite(real)) return std::isnan(real) ? "nan" : real > 0 ? "inf" : "-inf";
    return digits > 0 ? fmt::format("{:.{}g}", real, digits) : number.toString();
}

std::string plainText(Scalar number) {
    std::string text = numberText(number, 0);
    if (text.ends_with(".0")) text.resize(text.size() - 2);
    return text;
}

template <typename Write>
std::string listOf(const Value& value, std::string_view open, std::string_view close, const Write& write) {
    std::string text(open);
    for (const Value& part : value.parts) text += (&part != value.parts.data() ? ", " : "") + write(part);
    return text + std::string(close);
}

void addLeaves(const Value& value, const std::string& path, std::vector<Leaf>& leaves) {
    if (value.kind == Kind::Number) leaves.push_back({path, value.number});
    const bool isVector = value.kind == Kind::List && !value.spelling.empty() && value.parts.size() <= 4 &&
                          value.parts[0].kind == Kind::Number && !path.ends_with(']');
    for (size_t index = 0; index < value.parts.size(); ++index) {
        const Value& part = value.parts[index];
        addLeaves(part,
                  value.kind == Kind::Struct ? path + "." + part.name
                  : isVector                 ? path + "." + "xyzw"[index]
                                             : fmt::format("{}[{}]", path, index),
                  leaves);
    }
}

std::string literalOf(Scalar number, int digits) {
    std::string text = numberText(number, digits);
    if (isFloat(number.kind) && text.find_first_of(".e") == std::string::npos) text += ".0";
    switch (number.kind) {
    case ScalarKind::Bool:
    case ScalarKind::Float:
    case ScalarKind::Int32: return text;
    case ScalarKind::UInt32: return text + "u";
    case ScalarKind::Half: return text + "h";
    case ScalarKind::Double: return text + "l";
    default: return fmt::format("{}({})", scalarName(number.kind), text);
    }
}

/// As short as an initializer allows.
std::string looseLiteralOf(Scalar number, int digits) {
    const std::string text = numberText(number, digits);
    // Past these a literal needs its suffix.
    if (number.kind == ScalarKind::Double && number.real() != 0 && !std::isnormal(static_cast<float>(number.real())))
        return text + "l";
    return bitWidth(number.kind) > 32 && isInteger(number.kind) ? text + (isSignedInteger(number.kind) ? "ll" : "ull")
                                                                : text;
}

/// How much of its type the text must give. In a cast no type is expected, so even a list has to say it.
enum class Typing : uint8_t { None, Numbers, All };

std::string written(const Value& value, int digits, Typing typing);

std::string writtenBare(const Value& value, int digits, Typing typing) {
    const auto write = [&](const Value& part) { return written(part, digits, value.needsCast ? Typing::All : typing); };
    if (value.kind == Kind::Nothing || (value.kind == Kind::Number && !value.spelling.empty())) return value.spelling;
    if (value.kind == Kind::Number) {
        const std::string text = (typing == Typing::None ? looseLiteralOf : literalOf)(value.number, digits);
        return value.type.empty() ? text : fmt::format("{}({})", value.type, text);
    }
    if (value.needsCast) return listOf(value, fmt::format("reinterpret<{}>(makeTuple(", value.type), "))", write);
    const std::string& maker = value.kind == Kind::Struct ? value.type : value.spelling;
    if (!maker.empty()) return listOf(value, maker + "(", ")", write);
    return typing == Typing::All ? listOf(value, "makeTuple(", ")", write) : listOf(value, "{", "}", write);
}

std::string written(const Value& value, int digits, Typing typing) {
    const std::string text = writtenBare(value, digits, typing);
    if (typing != Typing::All || value.optional.empty()) return text;
    return value.kind == Kind::Nothing ? fmt::format("{}(none)", value.optional)
                                       : fmt::format("makeTuple({}, true)", text);
}

/// Whether calling it with the value's parts gives that value.
bool takesItsFields(sema::Type structure, const Value& value) {
    if (sema::isInLibrary(structure->decl)) return true;
    const auto isWritten = [](const sema::Found& found) { return !found.decl->isSynthesized; };
    const auto isPart = [&](sema::Decl* field, const Value& part) {
        return field->name.text() == part.name && sema::visibilityOf(field) >= sema::visibilityOf(structure->decl);
    };
    return std::ranges::none_of(sema::lookupMember(structure->decl, structure, Name("__init")), isWritten) &&
           std::ranges::equal(sema::fieldsOf(structure->decl), value.parts, isPart);
}

/// For a value whose type is not known.
void castAll(Value& value) {
    value.needsCast = value.kind == Kind::Struct;
    std::ranges::for_each(value.parts, castAll);
}

}  // namespace

Value takeValue(const ir::Type* type, std::span<const Scalar>& scalars) {
    if (type->is(ir::OpaqueKind::Atomic)) return takeValue(type->element, scalars);
    Value value;
    if (type->is(ir::TypeKind::Scalar)) {
        value = {.kind = Kind::Number, .number = scalars.front()};
        scalars = scalars.subspan(1);
    } else if (type->isNumeric() || type->is(ir::TypeKind::Array) || type->is(ir::OpaqueKind::CoopVec)) {
        value = {.kind = Kind::List, .spelling = type->isNumeric() ? ir::toString(type) : ""};
        while (value.parts.size() < interp::lengthOf(type)) value.parts.push_back(takeValue(type->element, scalars));
    } else if (type->is(ir::TypeKind::Struct)) {
        value.kind = isTuple(type) ? Kind::List : Kind::Struct;
        value.type = ir::toString(type);
        for (const ir::Field& field : type->fields) {
            value.parts.push_back(takeValue(field.type, scalars));
            value.parts.back().name = field.name.str();
        }
        if (type->isPair) std::tie(value.parts[0].name, value.parts[1].name) = std::pair("p", "d");
        if (type->is(KnownType::InterfaceValue)) return heldBy(type, std::move(value));
        if (type->is(KnownType::Optional) && value.parts.size() == 2) {
            Value held = value.parts[1].number.truth() ? std::move(value.parts[0]) : Value{.spelling = "none"};
            held.optional = value.type;
            return held;
        }
    } else if (!type->is(ir::TypeKind::Void)) {
        value.spelling = ir::toString(type);
        scalars = scalars.subspan(interp::Shapes(false).dataOf(type).size());
    }
    return value;
}

void nameCases(Value& value, sema::Type type) {
    type = sema::withoutNoDiff(type);
    if (sema::is(type, sema::BuiltinType::Optional)) return nameCases(value, (*type)[0]);
    if (sema::is(type, sema::BuiltinType::Array)) {
        for (Value& element : value.parts) nameCases(element, (*type)[0]);
    } else if (sema::is(type, sema::BuiltinType::Tuple) && (*type)[0]->kind == sema::TermKind::Pack &&
               (*type)[0]->arguments.size() == value.parts.size()) {
        for (size_t index = 0; index < value.parts.size(); ++index) nameCases(value.parts[index], (*(*type)[0])[index]);
    } else if (sema::isRefTo(type, sema::DeclKind::Enum) && value.kind == Kind::Number) {
        value.type = sema::toString(type);
        for (sema::Decl* member : sema::membersOf(type->decl)) {
            const sema::Term* number = member->kind == sema::DeclKind::EnumCase ? sema::constantOf(member) : nullptr;
            if (number != nullptr && sema::integerValue(number) == value.number.integer() && value.spelling.empty())
                value.spelling = fmt::format("{}.{}", sema::toString(type), member->name.text());
        }
    } else if (sema::isRefTo(type, sema::DeclKind::Struct) && value.kind == Kind::Struct) {
        value.needsCast = !takesItsFields(type, value);
        if (const sema::Type base = sema::baseStructOf(type); base != nullptr && !value.parts.empty())
            nameCases(value.parts[0], base);
        for (sema::Decl* field : sema::fieldsOf(type->decl)) {
            const auto part = std::ranges::find(value.parts, field->name.text(), &Value::name);
            if (part != value.parts.end()) nameCases(*part, sema::typeOf(sema::makeRef(field, type->arguments)));
        }
    } else if (type->hasParameters) {
        castAll(value);
    }
}

std::vector<Leaf> leavesOf(const Value& value) {
    std::vector<Leaf> leaves;
    addLeaves(value, "", leaves);
    return leaves;
}

std::string toText(const Value& value) {
    switch (value.kind) {
    case Kind::Nothing: return value.spelling;
    case Kind::Number: return value.spelling.empty() ? plainText(value.number) : value.spelling;
    case Kind::List: return value.spelling.empty() ? listOf(value, "[", "]", toText) : listOf(value, "(", ")", toText);
    case Kind::Struct: break;
    }
    return listOf(value, "{ ", " }", [](const Value& part) { return part.name + ": " + toText(part); });
}

std::string toSlang(const Value& value, int digits) { return written(value, digits, Typing::None); }

std::string toTypedSlang(const Value& value) { return written(value, 0, Typing::Numbers); }

}  // namespace slanglens::eval
