#include "server/features/dimming.h"

#include <algorithm>

#include "base/diagnostics/server.h"
#include "sema/body.h"
#include "server/features/support/declarations.h"
#include "server/features/support/directives.h"
#include "server/system/text.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

void addUnusedLocals(const sema::Unit& unit, Diagnostics& result) {
    std::vector<const Decl*> unused;
    for (const sema::Reference& reference : unit.references) {
        if (reference.decl == nullptr || reference.decl->kind != DeclKind::Variable || reference.decl->unit != &unit)
            continue;
        if (reference.role != sema::Reference::Role::Declaration) {
            std::erase(unused, reference.decl);
        } else if (reference.decl->parent->kind == DeclKind::Block && !reference.decl->name.text().starts_with('_')) {
            unused.push_back(reference.decl);
        }
    }
    for (const Decl* decl : unused) {
        if (decl->name == decl->program().sources().text(decl->range))
            result.report(decl->range, diag::unusedLocal, decl->name);
    }
}

/// Whether importing the module that holds it can matter although no name of that module is used.
bool actsUnnamed(Decl* decl) {
    if (decl->kind == DeclKind::Namespace) {
        const sema::Decls members = sema::membersOf(decl);
        return std::any_of(members.begin(), members.end(), actsUnnamed);
    }
    if (decl->kind == DeclKind::Extension || decl->has(syntax::Modifier::Export) || sema::isShaderParameter(decl))
        return true;
    const auto isRule = [](const syntax::Attribute& attribute) {
        return hasTrait(attribute.kind, AttributeInfo::attachesToOther) || attribute.kind == AttributeKind::Shader;
    };
    return decl->syntax != nullptr &&
           std::any_of(decl->syntax->modifiers.attributes.begin(), decl->syntax->modifiers.attributes.end(), isRule);
}

bool isNeeded(const sema::Module& module, const HashSet<const sema::Module*>& used,
              HashSet<const sema::Module*>& seen) {
    if (!seen.insert(&module).second) return false;
    const sema::Decls members = sema::membersOf(module.root);
    if (used.contains(&module) || std::any_of(members.begin(), members.end(), actsUnnamed)) return true;
    return std::any_of(module.imports.begin(), module.imports.end(), [&](const sema::Import& import) {
        return import.module != nullptr && import.syntax->modifiers.has(syntax::Modifier::Exported) &&
               isNeeded(*import.module, used, seen);
    });
}

}  // namespace

Diagnostics dimmedCode(const Document& document) {
    Diagnostics result;
    const SourceManager& sources = document.sources();
    std::vector<FileRange> inactive;
    for (const FileRange& range : recordOf(document).inactive) {
        if (range.file != document.file || trimmed(textOf(sources, range)).empty()) continue;
        inactive.push_back(range);
        result.report(sources.bytes(range), diag::inactiveCode);
    }

    // A name in skipped or broken code is a use that we cannot see.
    bool seesAll = inactive.empty() && document.analysis.workspace().filesOf(document.module).size() == 1 &&
                   !document.module.unit.diagnostics.hasErrors();
    HashSet<const sema::Module*> used;
    const auto noteModules = [&](const sema::Unit& unit) {
        for (const sema::Reference& reference : unit.references) {
            if (reference.decl != nullptr && reference.decl->module != &document.module)
                used.insert(reference.decl->module);
        }
    };
    forEachDeclIn(document, wholeOf(document), [&](Decl* decl) {
        const FileRange braces = bodyRangeOf(decl);
        const sema::Body* body = braces.valid() ? sema::bodyOf(decl) : nullptr;
        if (body == nullptr) return;
        const bool isWhole =
            !body->unit->diagnostics.hasErrors() &&
            std::none_of(inactive.begin(), inactive.end(), [&](FileRange range) { return overlaps(range, braces); });
        if (isWhole) addUnusedLocals(*body->unit, result);
        seesAll = seesAll && isWhole;
        if (seesAll) noteModules(*body->unit);
    });
    if (!seesAll) return result;
    noteModules(document.module.unit);
    for (const sema::Import& import : document.module.imports) {
        HashSet<const sema::Module*> seen;
        if (import.module == nullptr || import.syntax->modifiers.has(syntax::Modifier::Exported) ||
            isNeeded(*import.module, used, seen))
            continue;
        result.report(import.syntax->range, diag::unusedImport, import.syntax->name);
    }
    return result;
}

}  // namespace slanglens::server
