#include "builtins/embed/generated.h"

#include <fmt/core.h>

#include "base/attribute.h"
#include "base/words.h"

namespace slanglens::builtins {

std::string attributeDeclarations() {
    std::string text = fmt::format(
        "// The attributes. A parameter with no type takes a name, which is not checked as an expression.\n\n"
        "/// The kinds of declaration that a user-defined attribute can be put on.\n"
        "enum _AttributeTargets {{ Struct = {}, Var = {}, Function = {}, Param = {} }}\n\n",
        +AttributeInfo::onStruct, +AttributeInfo::onVariable, +AttributeInfo::onCallable, +AttributeInfo::onParameter);
    for (const AttributeInfo& row : builtinAttributes()) {
        if (row.has(AttributeInfo::keyword)) continue;
        const std::string parameters = row.parameters.empty() ? "" : fmt::format("({})", row.parameters);
        forEachWord(row.spellings, [&](std::string_view name) {
            text +=
                fmt::format("/// {}\nattribute_syntax [{}{}];\n", row.documentation, flatSpelling(name), parameters);
        });
    }
    return text;
}

}  // namespace slanglens::builtins
