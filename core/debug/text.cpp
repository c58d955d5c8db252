#include "debug/text.h"

namespace slanglens::debug {

using Kind = Value::Kind;

namespace {

/// A case, or flags that make up the number, or else the number.
std::string enumText(const ir::SourceType& type, Scalar value) {
    const auto exact = std::ranges::find(type.cases, value.integer(), &ir::SourceType::Case::value);
    if (exact != type.cases.end()) return fmt::format("{}.{}", type.name, exact->name);
    const auto isFlag = [](const auto& each) { return (each.value & (each.value - 1)) == 0; };
    std::string flags;
    int64_t rest = value.integer();
    for (const auto& [name, bit] : type.cases) {
        if ((rest & bit) == 0) continue;
        flags += fmt::format("{}{}.{}", flags.empty() ? "" : " | ", type.name, name);
        rest &= ~bit;
    }
    const bool areFlags = rest == 0 && !flags.empty() && std::ranges::all_of(type.cases, isFlag);
    return areFlags ? flags : fmt::format("{}({})", type.name, value.toString());
}

class Printer {
public:
    Printer(Reader& reader, size_t width) : reader_(reader), width_(width) {}

    void add(const Value& value) {
        switch (value.kind) {
        case Kind::Scalar: return addScalar(value);
        case Kind::Vector:
        case Kind::Matrix: return addParts(value, '(', ')');
        case Kind::Array:
        case Kind::Buffer: return addParts(value, '[', ']');
        case Kind::Struct: return addParts(value, '{', '}');
        case Kind::Optional:
            if (value.partCount > 0) return add(reader_.parts(value, 0, 1)[0]);
            text += "none";
            return;
        case Kind::Pointer: return addPointer(value);
        case Kind::Other: return addOther(value);
        }
    }

    std::string text;

private:
    void addScalar(const Value& value) {
        const Scalar scalar = reader_.scalars(value).at(0);
        const bool isEnum = value.source != nullptr && value.source->kind == ir::SourceType::Kind::Enum;
        text += isEnum ? enumText(*value.source, scalar) : scalar.toString();
    }

    void addParts(const Value& value, char opening, char closing) {
        text += opening;
        for (uint64_t index = 0; index < value.partCount; ++index) {
            if (index > 0) text += ", ";
            if (text.size() > width_) {
                text += "...";
                break;
            }
            const Value part = reader_.parts(value, index, 1)[0];
            if (value.kind == Kind::Struct) text += part.name + " = ";
            add(part);
        }
        text += closing;
    }

    void addPointer(const Value& value) {
        const uint64_t address = reader_.scalars(value).at(0).bits();
        text += address == 0 ? "nullptr" : fmt::format("{:#x}", address);
    }

    void addOther(const Value& value) {
        if (value.type->is(ir::TypeKind::String)) {
            text += '"' + reader_.stringOf(value) + '"';
        } else if (value.type->is(ir::TypeKind::Struct)) {
            text += "(no value)";
        } else if (const interp::Texture* texture =
                       value.type->is(ir::OpaqueKind::Texture) ? reader_.memoryOf(value).texture : nullptr) {
            for (uint32_t axis = 0; axis < texture->axes() && !texture->isEmpty(); ++axis)
                text += fmt::format("{}{}", axis > 0 ? " x " : "", texture->extent[axis]);
            text += texture->isEmpty() ? "(no texels)" : fmt::format(" {}", texture->format->name);
        } else {
            text += value.typeName;
        }
    }

    Reader& reader_;
    size_t width_;
};

}  // namespace

std::string textOf(Reader& reader, const Value& value, size_t width) {
    Printer printer(reader, width);
    printer.add(value);
    return std::move(printer.text);
}

}  // namespace slanglens::debug
