// What the source and the passes say about an instruction, a function, a type or a field.
#pragma once

#include <optional>
#include <vector>

#include "base/attribute.h"
#include "base/modifier.h"
#include "base/name.h"
#include "base/scalar.h"

namespace slanglens::ir {

struct Inst;

enum class Mark : uint8_t {
#define MARK(name, spelling) name,
#include "ir/marks.def"
#undef MARK
};

/// An attribute, a modifier, a semantic or a pass's mark. None of one sort equals any of another.
class AnnotationKind {
public:
    constexpr AnnotationKind(AttributeKind kind) : AnnotationKind(Sort::Attribute, static_cast<uint8_t>(kind)) {}
    constexpr AnnotationKind(Modifier kind) : AnnotationKind(Sort::Modifier, static_cast<uint8_t>(kind)) {}
    constexpr AnnotationKind(SemanticKind kind) : AnnotationKind(Sort::Semantic, static_cast<uint8_t>(kind)) {}
    constexpr AnnotationKind(Mark kind) : AnnotationKind(Sort::Mark, static_cast<uint8_t>(kind)) {}

    /// As the IR's text has it.
    std::string_view spelling() const;
    static std::optional<AnnotationKind> parse(std::string_view spelling);

    bool operator==(const AnnotationKind& other) const = default;

private:
    enum class Sort : uint8_t { Attribute, Modifier, Semantic, Mark };
    constexpr AnnotationKind(Sort sort, uint8_t value) : sort_(sort), value_(value) {}

    Sort sort_;
    uint8_t value_;
};

/// A user's own attribute is `AttributeKind::Custom`, with its name as the first argument. A semantic such as
/// `SV_Target0` is `SemanticKind::Named`, likewise.
struct Annotation {
    struct Argument {
        Scalar value;
        /// A string or a bare word.
        Name text;
        /// A specialization constant's Global, as in `[numthreads(size, 1, 1)]`.
        Inst* global = nullptr;
    };
    AnnotationKind kind;
    std::vector<Argument> arguments;
};
using Annotations = std::vector<Annotation>;

inline const Annotation* findAnnotation(const Annotations& annotations, AnnotationKind kind) {
    for (const Annotation& annotation : annotations) {
        if (annotation.kind == kind) return &annotation;
    }
    return nullptr;
}

/// Null stands for none.
inline const Annotation* findAnnotation(const Annotations* annotations, AnnotationKind kind) {
    return annotations != nullptr ? findAnnotation(*annotations, kind) : nullptr;
}

}  // namespace slanglens::ir
