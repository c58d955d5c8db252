#include "syntax/ast.h"

namespace slanglens::syntax {

Attribute makeAttribute(AttributeKind kind, SourceRange range) {
    return {Name(slanglens::spelling(kind)), range, range, {}, kind};
}

const Attribute* Modifiers::attribute(AttributeKind kind) const {
    for (const Attribute& candidate : attributes) {
        if (candidate.kind == kind) return &candidate;
    }
    return nullptr;
}

}  // namespace slanglens::syntax
