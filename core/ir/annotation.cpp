#include "ir/annotation.h"

#include <algorithm>

namespace slanglens::ir {
namespace {

constexpr std::string_view markSpellings[] = {
#define MARK(name, spelling) spelling,
#include "ir/marks.def"
#undef MARK
};

}  // namespace

std::string_view AnnotationKind::spelling() const {
    switch (sort_) {
    case Sort::Attribute: return slanglens::spelling(static_cast<AttributeKind>(value_));
    case Sort::Modifier: return slanglens::spelling(static_cast<Modifier>(value_));
    case Sort::Semantic: return slanglens::spelling(static_cast<SemanticKind>(value_));
    case Sort::Mark: break;
    }
    return markSpellings[value_];
}

std::optional<AnnotationKind> AnnotationKind::parse(std::string_view spelling) {
    if (const auto* mark = std::ranges::find(markSpellings, spelling); mark != std::end(markSpellings))
        return static_cast<Mark>(mark - markSpellings);
    for (const AnnotationKind kind :
         {AnnotationKind(findSemantic(spelling)), AnnotationKind(findAttribute(spelling))}) {
        if (kind.spelling() == spelling) return kind;
    }
    // Last, since the modifiers `const` and `__ref` share their spellings and never reach the IR.
    const auto* modifier = std::ranges::find(modifierSpellings, spelling);
    if (modifier == std::end(modifierSpellings)) return std::nullopt;
    return static_cast<Modifier>(modifier - modifierSpellings);
}

}  // namespace slanglens::ir
