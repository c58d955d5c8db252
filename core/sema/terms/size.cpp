// `sizeof` and `alignof`, which use the natural layout: C's, with no padding at the end of a struct.
#include <algorithm>
#include <optional>
#include <vector>

#include "sema/header.h"
#include "sema/terms/normal_form.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace {

/// Also what ends the search in a struct that holds itself.
constexpr int maxNesting = 64;

struct Extent {
    uint64_t size = 0;
    uint64_t alignment = 1;
};

uint64_t roundUp(uint64_t size, uint64_t alignment) { return (size + alignment - 1) / alignment * alignment; }

std::optional<Extent> extentOf(Type type, int depth);

std::optional<Extent> repeated(std::optional<Extent> element, const Term* length) {
    const auto count = static_cast<uint64_t>(integerValue(length).value_or(0));
    if (!element || length->kind != TermKind::Constant) return std::nullopt;
    if (count == 0) return Extent{0, element->alignment};
    return Extent{roundUp(element->size, element->alignment) * (count - 1) + element->size, element->alignment};
}

std::optional<Extent> sequence(Terms parts, int depth) {
    Extent whole;
    for (const Type type : parts) {
        const std::optional<Extent> part = extentOf(type, depth + 1);
        if (!part) return std::nullopt;
        whole.size = roundUp(whole.size, part->alignment) + part->size;
        whole.alignment = std::max(whole.alignment, part->alignment);
    }
    return whole;
}

std::optional<Extent> extentOfStruct(Type type, int depth) {
    Decl* decl = type->decl;
    // What these hold is known only when the program is linked.
    if (decl->attribute("__type") != nullptr || decl->has(syntax::Modifier::Extern)) return std::nullopt;
    std::vector<Type> parts;
    if (const Type base = baseStructOf(type)) parts.push_back(base);
    for (Decl* field : fieldsOf(decl)) {
        if (field->syntax != nullptr && field->syntax->bitWidth != nullptr) return std::nullopt;
        parts.push_back(substitute(decl->program(), typeOf(field), type->arguments));
    }
    return sequence(parts, depth);
}

std::optional<Extent> extentOf(Type type, int depth) {
    type = withoutNoDiff(type);
    if (depth > maxNesting) return std::nullopt;
    if (type->kind == TermKind::Pack) return sequence(type->arguments, depth);
    if (isRefTo(type, DeclKind::Enum)) return extentOf(underlyingTypeOf(type->decl), depth + 1);
    switch (builtinOf(type)) {
    case BuiltinType::Scalar:
        // Its size depends on where it is stored.
        if (type->decl->scalar == ScalarKind::Bool) return std::nullopt;
        return Extent{bitWidth(type->decl->scalar) / 8, bitWidth(type->decl->scalar) / 8};
    case BuiltinType::Pointer: return Extent{8, 8};
    case BuiltinType::Vector:
    case BuiltinType::Array: return repeated(extentOf((*type)[0], depth + 1), (*type)[1]);
    case BuiltinType::Matrix: return repeated(repeated(extentOf((*type)[0], depth + 1), (*type)[1]), (*type)[2]);
    case BuiltinType::Tuple: return extentOf((*type)[0], depth + 1);
    case BuiltinType::NotBuiltin:
    case BuiltinType::DifferentialPair:
        return isRefTo(type, DeclKind::Struct) ? extentOfStruct(type, depth) : std::nullopt;
    default: return std::nullopt;
    }
}

}  // namespace

const Term* foldSize(Program& program, TermKind kind, Type type) {
    if (type->hasError) return errorType(program);
    const std::optional<Extent> extent = extentOf(type, 0);
    if (!extent) return nullptr;
    return makeInteger(program, static_cast<int64_t>(kind == TermKind::SizeOf ? extent->size : extent->alignment));
}

}  // namespace slanglens::sema
