// `sizeof` and `alignof`, which use the natural layout: C's, with no padding at the end of a struct.
#include <algorithm>
#include <optional>
#include <vector>

#include "base/hash.h"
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

struct Search {
    int depth = 0;
    /// Without these, structs that each hold the one before twice would take exponential time.
    HashMap<Type, std::optional<Extent>> known;
};

uint64_t roundUp(uint64_t size, uint64_t alignment) { return (size + alignment - 1) / alignment * alignment; }

std::optional<Extent> extentOf(Type type, Search& search);

std::optional<Extent> repeated(std::optional<Extent> element, const Term* length) {
    const auto count = static_cast<uint64_t>(integerValue(length).value_or(0));
    if (!element || length->kind != TermKind::Constant) return std::nullopt;
    if (count == 0) return Extent{0, element->alignment};
    return Extent{roundUp(element->size, element->alignment) * (count - 1) + element->size, element->alignment};
}

std::optional<Extent> sequence(Terms parts, Search& search) {
    Extent whole;
    for (const Type type : parts) {
        const std::optional<Extent> part = extentOf(type, search);
        if (!part) return std::nullopt;
        whole.size = roundUp(whole.size, part->alignment) + part->size;
        whole.alignment = std::max(whole.alignment, part->alignment);
    }
    return whole;
}

std::optional<Extent> extentOfStruct(Type type, Search& search) {
    Decl* decl = type->decl;
    // What these hold is known only when the program is linked.
    if (decl->has(AttributeKind::OpaqueType) || decl->has(syntax::Modifier::Extern)) return std::nullopt;
    std::vector<Type> parts;
    if (const Type base = baseStructOf(type)) parts.push_back(base);
    for (Decl* field : fieldsOf(decl)) {
        if (field->syntax != nullptr && field->syntax->bitWidth != nullptr) return std::nullopt;
        parts.push_back(substitute(decl->program(), typeOf(field), type->arguments));
    }
    return sequence(parts, search);
}

std::optional<Extent> measure(Type type, Search& search) {
    if (type->kind == TermKind::Pack) return sequence(type->arguments, search);
    if (isRefTo(type, DeclKind::Enum)) return extentOf(underlyingTypeOf(type->decl), search);
    switch (builtinOf(type)) {
    case BuiltinType::Scalar:
        // Its size depends on where it is stored.
        if (type->decl->scalar == ScalarKind::Bool) return std::nullopt;
        return Extent{bitWidth(type->decl->scalar) / 8, bitWidth(type->decl->scalar) / 8};
    case BuiltinType::Pointer: return Extent{8, 8};
    case BuiltinType::Vector:
    case BuiltinType::Array: return repeated(extentOf((*type)[0], search), (*type)[1]);
    case BuiltinType::Matrix: return repeated(repeated(extentOf((*type)[0], search), (*type)[1]), (*type)[2]);
    case BuiltinType::Tuple: return extentOf((*type)[0], search);
    case BuiltinType::NotBuiltin:
    case BuiltinType::DifferentialPair:
        return isRefTo(type, DeclKind::Struct) ? extentOfStruct(type, search) : std::nullopt;
    default: return std::nullopt;
    }
}

std::optional<Extent> extentOf(Type type, Search& search) {
    if (search.depth > maxNesting) return std::nullopt;
    if (const auto found = search.known.find(type); found != search.known.end()) return found->second;
    ++search.depth;
    const std::optional<Extent> extent = measure(withoutNoDiff(type), search);
    --search.depth;
    return search.known[type] = extent;
}

}  // namespace

const Term* foldSize(Program& program, TermKind kind, Type type) {
    if (type->hasError) return errorType(program);
    Search search;
    const std::optional<Extent> extent = extentOf(type, search);
    if (!extent) return nullptr;
    return makeInteger(program, static_cast<int64_t>(kind == TermKind::SizeOf ? extent->size : extent->alignment));
}

}  // namespace slanglens::sema
