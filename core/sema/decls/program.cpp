// Adds modules to a program and indexes them, resolving nothing.
#include "sema/program.h"

#include <algorithm>

#include "sema/body.h"
#include "sema/decls/declare.h"
#include "sema/library.h"
#include "syntax/parsed_file.h"

namespace slanglens::sema {
namespace {

using syntax::Modifier;

void addOnce(std::vector<Module*>& modules, Module* module) {
    if (std::ranges::find(modules, module) == modules.end()) modules.push_back(module);
}

void addWithExports(std::vector<Module*>& visible, Module* module) {
    if (std::ranges::find(visible, module) != visible.end()) return;
    visible.push_back(module);
    for (const Import& import : module->imports) {
        const bool isExported = import.syntax != nullptr && import.syntax->modifiers.has(Modifier::Exported);
        if (import.module != nullptr && isExported) addWithExports(visible, import.module);
    }
}

void indexImports(Module& module, Module* core) {
    ModuleIndex& index = *module.index;
    index.visible = {&module};
    index.closure = {&module};
    HashSet<Module*> reached;
    for (const Import& import : module.imports) {
        if (import.module == nullptr || import.module == core) continue;
        addWithExports(index.visible, import.module);
        for (Module* other : import.module->index->closure) {
            if (other != core && reached.insert(other).second) index.closure.push_back(other);
        }
    }
    addOnce(index.visible, core);
    addOnce(index.closure, core);
}

bool speaksOfVisibility(const syntax::Decl* written) {
    const syntax::Modifiers& modifiers = written->modifiers;
    return modifiers.has(Modifier::Public) || modifiers.has(Modifier::Internal) || modifiers.has(Modifier::Private) ||
           std::ranges::any_of(written->members, speaksOfVisibility);
}

/// A module that never speaks of modules or of visibility is legacy code, in which everything is public.
Visibility defaultVisibilityOf(const Module& module) {
    for (const syntax::Decl* member : module.files.front()->root->members) {
        if (member->kind == syntax::DeclKind::Module) {
            return member->modifiers.has(Modifier::Public) ? Visibility::Public : Visibility::Internal;
        }
    }
    const bool isLegacy = module.files.size() == 1 && module.version == LanguageVersion::Legacy &&
                          !speaksOfVisibility(module.files.front()->root);
    return isLegacy ? Visibility::Public : Visibility::Internal;
}

Decl* findLibraryType(Module& core, std::string_view name) {
    for (const Entry* entry = findIn(core.root, Name(name)); entry != nullptr; entry = entry->next) {
        if (entry->decl->kind == DeclKind::Struct || entry->decl->kind == DeclKind::Interface) return entry->decl;
    }
    return nullptr;
}

/// Members that were never built have no body to discard.
void discardBodies(Decl* decl) {
    if (decl->body != nullptr && !decl->isSynthesized) discardBody(decl);
    if (decl->state == nullptr || decl->state->container == nullptr) return;
    for (Decl* member : decl->state->container->members) discardBodies(member);
}

}  // namespace

Program& Decl::program() const { return unit->program; }

bool isInLibrary(const Decl* decl) { return decl->module == decl->program().core(); }

Program::Program(SourceManager& sources) : sources_(sources), caches_(std::make_shared<ProgramCaches>()) {}

Program::~Program() {
    while (!modules_.empty()) removeModule(modules_.back().get());
}

Module* Program::addModule(Name name, std::vector<const syntax::ParsedFile*> files, std::vector<Import> imports) {
    Module& module = *modules_.emplace_back(std::make_unique<Module>(*this));
    module.name = name;
    module.files = std::move(files);
    module.imports = std::move(imports);
    module.version = module.files.front()->version;
    module.index = module.unit.arena.make<ModuleIndex>();
    module.root = makeDecl(module.unit, DeclKind::Module, nullptr, name, {});
    module.root->module = &module;
    module.root->file = module.files.front();
    indexImports(module, core());
    for (const syntax::ParsedFile* file : module.files) declareFile(module.root, file);
    loadDeclarations(module, {});
    if (&module != core()) {
        module.index->defaultVisibility = defaultVisibilityOf(module);
        return &module;
    }

    const auto findBuiltin = [&](BuiltinType which, std::string_view spelling) {
        Decl* decl = builtins_[static_cast<size_t>(which)] = findLibraryType(module, spelling);
        if (decl != nullptr) decl->builtin = which;
    };
#define BUILTIN_TYPE(name, spelling) findBuiltin(BuiltinType::name, spelling);
#include "sema/builtin_types.def"
#undef BUILTIN_TYPE
    for (size_t index = 0; index < scalarKindCount; ++index) {
        const auto kind = static_cast<ScalarKind>(index);
        Decl* decl = scalars_[index] = findLibraryType(module, scalarName(kind));
        if (decl == nullptr) throw InternalError(fmt::format("the built-in library lacks `{}`", scalarName(kind)));
        decl->builtin = BuiltinType::Scalar;
        decl->scalar = kind;
    }
    return &module;
}

void Program::removeModule(Module* module) {
    discardBodies(module->root);
    // Importers go first, and they are at the end.
    const auto found =
        std::find_if(modules_.rbegin(), modules_.rend(), [&](const auto& owned) { return owned.get() == module; });
    modules_.erase(std::next(found).base());
}

}  // namespace slanglens::sema
