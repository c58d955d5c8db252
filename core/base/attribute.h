// The attributes and semantics that the language knows. The parser gives each its kind, and nothing after it asks for
// one by name.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace slanglens {

enum class AttributeKind : uint8_t {
    Custom,  ///< a user's, or an unknown one
#define ATTRIBUTE(kind, spellings, places, traits, parameters, documentation) kind,
#include "base/attributes.def"
#undef ATTRIBUTE
};

struct AttributeInfo {
    /// The first four are the values of the library's `_AttributeTargets`, which slangc fixes.
    enum Place : uint16_t {
        onStruct = 1,
        onVariable = 2,
        onCallable = 4,
        onParameter = 8,
        onInterface = 16,
        onEnum = 32,
        onField = 64,
        onFunction = 128,  ///< not a constructor or an accessor
        onOther = 256,
        onLoop = 512,
        onIf = 1024,
        onSwitch = 2048,
        onType = onStruct | onInterface | onEnum,
        onDeclaration = onType | onVariable | onCallable | onParameter | onField | onFunction | onOther,
        onStatement = onLoop | onIf | onSwitch,
    };
    enum Trait : uint8_t {
        plain = 0,
        aboutDerivatives = 1,
        inSignature = 2,      ///< a function that stands in for another has it too
        attachesToOther = 4,  ///< it gives a rule to the function that it names
        placesVariable = 8,   ///< before `struct S {...} s;` it belongs to the variable
        notInIr = 16,
        libraryOnly = 32,
        keyword = 64,  ///< the library has no declaration of it
    };

    AttributeKind kind;
    /// Separated by spaces.
    std::string_view spellings;
    unsigned places;
    unsigned traits;
    std::string_view parameters;
    std::string_view documentation;

    bool has(Trait trait) const { return (traits & trait) != 0; }
};

/// The rows of `attributes.def`.
std::span<const AttributeInfo> builtinAttributes();
const AttributeInfo& infoOf(AttributeKind kind);
/// The usual one.
std::string_view spelling(AttributeKind kind);
/// `vk_binding` for `vk::binding`, which is how the library declares it.
std::string flatSpelling(std::string_view name);
inline bool hasTrait(AttributeKind kind, AttributeInfo::Trait trait) { return infoOf(kind).has(trait); }
/// By any of its spellings.
AttributeKind findAttribute(std::string_view name);

/// What stands after a declaration's colon.
enum class SemanticKind : uint8_t {
    Named,  ///< `SV_Position`, `TEXCOORD0`
    Register,
    PackOffset,
    Read,  ///< this and the next list the stages that use a field of a ray's payload
    Write,
};

std::string_view spelling(SemanticKind kind);
SemanticKind findSemantic(std::string_view name);

}  // namespace slanglens
