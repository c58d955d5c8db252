#include "server/features/pictures.h"

#include <algorithm>

#include "server/features/support/declarations.h"
#include "server/features/views.h"

namespace slanglens::server {

Subject subjectAt(const Document& document, const std::string& entry, const std::string& function,
                  std::optional<uint32_t> offset, Diagnostics& diagnostics) {
    pipeline::Selection selection = selectionOf(document.path(), document.settings());
    Decl* around = offset ? functionAround(document, *offset) : nullptr;
    // Of several overloads, a name means the one at the cursor.
    if (!entry.empty())
        selection.entries = {entry};
    else if (drawableAs(around) != Drawable::No && (function.empty() || function == qualifiedName(around)))
        selection.declaration = around;
    else
        selection.function = function;
    return subjectOf(document.analysis.workspace(), selection, diagnostics);
}

std::vector<std::string> drawableNamesOf(const Document& document) {
    std::map<Drawable, std::vector<std::string>, std::greater<>> byKind;
    forEachDeclIn(document, wholeOf(document), [&](Decl* decl) {
        const Drawable kind = drawableAs(decl);
        if (kind == Drawable::No) return;
        std::vector<std::string>& names = byKind[kind];
        if (kind == Drawable::Playground) names.clear();
        std::erase(names, qualifiedName(decl));
        names.insert(kind == Drawable::Function ? names.begin() : names.end(), qualifiedName(decl));
    });
    std::vector<std::string> all;
    for (const auto& entry : byKind) all.insert(all.end(), entry.second.begin(), entry.second.end());
    return all;
}

}  // namespace slanglens::server
