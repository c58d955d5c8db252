#include "sema/decls/audience.h"

#include <algorithm>

#include "sema/decls/state.h"
#include "syntax/parsed_file.h"

namespace slanglens::sema {
namespace {

bool isGlslFile(const Decl* decl) {
    return decl->file != nullptr && decl->program().sources().file(decl->file->file).path().starts_with("builtin:glsl");
}

}  // namespace

Audience audienceOf(const Decl* decl) {
    if (!isInLibrary(decl)) return Audience::Everyone;
    if (decl->has(syntax::Modifier::Internal)) return Audience::Library;
    return decl->parent->kind == DeclKind::Module && isGlslFile(decl) ? Audience::Glsl : Audience::Everyone;
}

bool isInAudience(const Decl* site, Audience audience) {
    switch (audience) {
    case Audience::Everyone: return true;
    case Audience::Library: return isInLibrary(site);
    case Audience::Glsl:
        if (isInLibrary(site)) return isGlslFile(site);
        return std::ranges::any_of(site->module->index->visible,
                                   [](const Module* module) { return isGlslFile(module->root); });
    }
    return false;
}

}  // namespace slanglens::sema
