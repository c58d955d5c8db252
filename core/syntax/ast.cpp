#include "syntax/ast.h"

#include "syntax/token.h"

namespace slanglens::syntax {

std::string_view spelling(Modifier modifier) {
    return spelling(static_cast<Word>(static_cast<unsigned>(modifier) + 1)).text();
}

const Attribute* Modifiers::attribute(std::string_view name) const {
    for (const Attribute& candidate : attributes) {
        if (candidate.name == name) return &candidate;
    }
    return nullptr;
}

}  // namespace slanglens::syntax
