#include "workspace/module_graph.h"

#include <algorithm>

#include "base/activity.h"
#include "base/cancellation.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/syntax.h"
#include "base/diagnostics/workspace.h"
#include "base/file_names.h"
#include "builtins/library.h"
#include "sema/body.h"
#include "sema/check.h"
#include "syntax/reread.h"
#include "workspace/learned.h"
#include "workspace/paths.h"

namespace slanglens::workspace {
namespace {

using syntax::DeclKind;
using syntax::ParsedFile;

constexpr size_t maxImportDepth = 2500;

/// Reads one of a module's files, with the module's options.
class FileReader final : public syntax::IncludeResolver {
public:
    FileReader(FileStore& store, LoadedModule& loaded) : store_(store), loaded_(loaded) {}

    FileId findInclude(FileId from, std::string_view path, SourceRange where, Diagnostics& diagnostics) override {
        loaded_.soughtNames.insert(fileKey(fileName(path)));
        return store_.search({from, {std::string(path)}, loaded_.key.options, {}, where}, diag::includeNotFound,
                             diagnostics);
    }

    syntax::PreprocessorOptions optionsFor(FileId file) {
        const FileOptions& options = *loaded_.key.options;
        const bool isBuiltin = store_.pathOf(file).starts_with(builtinPrefix);
        const bool isPart = file != loaded_.key.file && !loaded_.files.empty();
        const LanguageVersion version =
            isPart ? loaded_.files.front()->version : options.version.value_or(LanguageVersion::Legacy);
        const syntax::HostMacros* host = options.learned != nullptr && !isBuiltin ? &options.learned->macros : nullptr;
        const bool isEffect = !isBuiltin && (options.readsEffects || hasExtension(store_.pathOf(file), ".vfx"));
        return {options.macros, version, this, !isBuiltin, host, isEffect};
    }

    std::unique_ptr<ParsedFile> parse(FileId file) {
        const Activity activity("reading", store_.pathOf(file));
        std::unique_ptr<ParsedFile> parsed = syntax::parseFile(store_.sources(), file, optionsFor(file));
        parsed->tokens->unscopedEnums =
            loaded_.key.options->unscopedEnums && !store_.pathOf(file).starts_with(builtinPrefix);
        parsed->tokens->release = loaded_.key.options->release;
        return parsed;
    }

private:
    FileStore& store_;
    LoadedModule& loaded_;
};

void collect(syntax::Decls decls, DeclKind kind, std::vector<const syntax::Decl*>& found) {
    for (const syntax::Decl* decl : decls) {
        if (decl->kind == kind) found.push_back(decl);
        if (decl->kind == DeclKind::Namespace) collect(decl->members, kind, found);
    }
}

std::vector<const syntax::Decl*> declsOfKind(const ParsedFile& file, DeclKind kind) {
    std::vector<const syntax::Decl*> found;
    collect(file.root->members, kind, found);
    return found;
}

Name moduleNameOf(const FileStore& store, const ParsedFile& primary) {
    const syntax::Decl* declared = findTopLevel(primary, DeclKind::Module);
    const bool isNamed = declared != nullptr && !declared->name.empty();
    return Name(isNamed ? moduleKeyOf(*declared) : moduleKeyOfPath(store.pathOf(primary.file)));
}

/// `rendering` and `printing` are common names, so they mean the playground's only beside `import playground`.
bool isPlaygroundImport(const ParsedFile& file, const syntax::Decl& reference) {
    const auto isPlayground = [](const syntax::Decl* import) { return import->name == "playground"; };
    return reference.kind == DeclKind::Import &&
           (isPlayground(&reference) || ((reference.name == "rendering" || reference.name == "printing") &&
                                         std::ranges::any_of(declsOfKind(file, DeclKind::Import), isPlayground)));
}

void addOnce(std::vector<LoadedModule::RootSearch>& searches, const LoadedModule::RootSearch& search) {
    if (std::ranges::find(searches, search) == searches.end()) searches.push_back(search);
}

bool importsAny(const LoadedModule& loaded, const HashSet<const LoadedModule*>& modules) {
    return std::any_of(loaded.links.begin(), loaded.links.end(),
                       [&](const auto& link) { return modules.contains(link.imported); });
}

}  // namespace

ModuleGraph::ModuleGraph(FileStore& store) : store_(store), library_(store), program_(store.sources()) {
    sema::useLibrary(program_, library_);
    LoadedModule& library = *modules_.emplace_back(std::make_unique<LoadedModule>());
    library.key.options = &options_.emplace_back();
    library.module = program_.addModule(Name("core"), {&LibraryParts::instance().emptyFile()}, {});
}

LoadedModule& ModuleGraph::openLibrary() {
    LoadedModule& library = *modules_.front();
    if (!library.files.empty()) return library;
    FileReader reader(store_, library);
    std::vector<std::unique_ptr<ParsedFile>> files;
    for (const builtins::LibraryFile& file : builtins::library().files) {
        if (builtins::isCompiledAlone(file)) files.push_back(reader.parse(store_.find(builtinPath(file.name))));
    }
    library.files = std::move(files);
    return library;
}

const FileOptions* ModuleGraph::optionsFor(FileId file) {
    FileOptions options = store_.host().optionsFor(store_.pathOf(file));
    const auto found = std::find(options_.begin(), options_.end(), options);
    return found != options_.end() ? &*found : &options_.emplace_back(std::move(options));
}

LoadedModule* ModuleGraph::find(const ModuleKey& key) const {
    const auto alike = byFile_.find(key.file);
    if (alike == byFile_.end()) return nullptr;
    const FileId root = loading_.empty() ? key.file : loading_.front()->key.file;
    const auto holds = [&](const LoadedModule::RootSearch& each) { return findBeside(root, each.paths) == each.found; };
    const auto found = std::ranges::find_if(alike->second, [&](const LoadedModule* loaded) {
        return loaded->key == key && (loaded->rootSearches.empty() ||
                                      parentPath(store_.pathOf(loaded->root)) == parentPath(store_.pathOf(root)) ||
                                      std::ranges::all_of(loaded->rootSearches, holds));
    });
    return found != alike->second.end() ? *found : nullptr;
}

FileId ModuleGraph::findBeside(FileId root, const std::vector<std::string>& paths) const {
    const std::string folder = parentPath(store_.pathOf(root));
    return folder.empty() ? FileId::None : store_.openIn({folder}, paths);
}

LoadedModule& ModuleGraph::find(const sema::Module& module) const {
    if (&module == program_.core()) return *modules_.front();
    if (const auto alike = byFile_.find(module.files.front()->file); alike != byFile_.end()) {
        const auto found = std::ranges::find(alike->second, &module, &LoadedModule::module);
        if (found != alike->second.end()) return **found;
    }
    throw InternalError("the module is not in this workspace");
}

FileId ModuleGraph::search(LoadedModule& loaded, const ParsedFile& from, const syntax::Decl& reference) {
    // A macro or an `#include` may have brought the declaration here from another folder.
    const FileId written = store_.sources().resolve(reference.range).file;
    Search search{written, pathsNamedBy(reference), loaded.key.options, {}, reference.nameRange};
    for (const std::string& path : search.paths) loaded.soughtNames.insert(fileKey(fileName(path)));
    for (const FileId file : {from.file, loaded.key.file}) {
        const std::string folder = parentPath(store_.pathOf(file));
        if (!folder.empty() && file != written) search.lastFolders.emplace_back(folder);
    }
    if (isPlaygroundImport(from, reference))
        search.fallback = store_.find(builtinPath(reference.name.str() + ".slangh"));
    const bool isGlsl = reference.kind == DeclKind::Import && !reference.isQuoted && reference.name == "glsl";
    const size_t diagnosticCount = loaded.diagnostics.size();
    FileId target = isGlsl ? store_.find(builtinPath("glsl.slangh"))
                           : store_.search(search, diag::moduleNotFound, loaded.diagnostics);
    if ((target == FileId::None || target == search.fallback) && !store_.pathOf(written).starts_with(builtinPrefix)) {
        const FileId besideRoot = findBeside(loaded.root, search.paths);
        addOnce(loaded.rootSearches, {search.paths, besideRoot});
        if (besideRoot != FileId::None) {
            loaded.diagnostics.truncate(diagnosticCount);
            target = besideRoot;
        }
    }
    loaded.links.push_back({&reference, target});
    return target;
}

std::unique_ptr<ParsedFile> ModuleGraph::parse(LoadedModule& loaded, FileId file) {
    if (reread_.file == nullptr || reread_.file->file != file || reread_.key != loaded.key)
        return FileReader(store_, loaded).parse(file);
    loaded.soughtNames.insert(reread_.soughtNames.begin(), reread_.soughtNames.end());
    return std::move(reread_.file);
}

void ModuleGraph::readPart(LoadedModule& loaded, const ParsedFile& from, const syntax::Decl& include) {
    const FileId file = search(loaded, from, include);
    const auto isFile = [&](const auto& parsed) { return parsed->file == file; };
    if (file == FileId::None || std::any_of(loaded.files.begin(), loaded.files.end(), isFile)) return;
    const ParsedFile& part = *loaded.files.emplace_back(parse(loaded, file));
    const std::string_view partName = fileName(store_.pathOf(file));
    const Name name = moduleNameOf(store_, *loaded.files.front());
    const syntax::Decl* implementing = findTopLevel(part, DeclKind::Implementing);
    if (implementing == nullptr || implementing != part.root->members.front()) {
        const bool isPrimary = findTopLevel(part, DeclKind::Module) != nullptr;
        loaded.diagnostics.report(include.nameRange, isPrimary ? diag::includedPrimaryFile : diag::missingImplementing,
                                  partName, name);
    } else if (const std::string key = moduleKeyOf(*implementing);
               !(name == key) && key != moduleKeyOfPath(store_.pathOf(loaded.key.file))) {
        loaded.diagnostics.report(include.nameRange, diag::implementsOtherModule, partName, key, name);
    } else {
        loaded.links.push_back({implementing, loaded.key.file});
    }
}

void ModuleGraph::readParts(LoadedModule& loaded) {
    loaded.files.push_back(parse(loaded, loaded.key.file));
    if (const syntax::Decl* implementing = findTopLevel(*loaded.files.front(), DeclKind::Implementing)) {
        loaded.diagnostics.report(implementing->nameRange, diag::ownerNotFound, implementing->name);
        for (const std::string& path : pathsNamedBy(*implementing)) loaded.soughtNames.insert(fileKey(fileName(path)));
    }
    if (loaded.key.extraPart != FileId::None) {
        const ParsedFile& part = *loaded.files.emplace_back(parse(loaded, loaded.key.extraPart));
        if (const syntax::Decl* implementing = findTopLevel(part, DeclKind::Implementing)) {
            loaded.diagnostics.report(implementing->nameRange, diag::danglingPart, implementing->name,
                                      fileName(store_.pathOf(part.file)));
            loaded.links.push_back({implementing, loaded.key.file});
        }
    }
    for (size_t index = 0; index < loaded.files.size(); ++index) {
        const ParsedFile& file = *loaded.files[index];
        for (const syntax::Decl* include : declsOfKind(file, DeclKind::Include)) readPart(loaded, file, *include);
    }
}

/// Each module in the cycle gets the error, so that it does not matter which was opened first.
void ModuleGraph::reportCycle(const LoadedModule& first) {
    const std::vector<LoadedModule*> cycle(std::find(loading_.begin(), loading_.end(), &first), loading_.end());
    constexpr size_t mostNamed = 8;
    for (size_t start = 0; start < cycle.size(); ++start) {
        LoadedModule::Link& link = cycle[start]->links.back();
        if (link.isInCycle) continue;
        link.isInCycle = true;
        const auto nameAt = [&](size_t step) {
            return fileName(store_.pathOf(cycle[(start + step) % cycle.size()]->key.file));
        };
        std::string names;
        for (size_t step = 0; step < std::min(cycle.size(), mostNamed); ++step)
            names += fmt::format("{} -> ", nameAt(step));
        names += fmt::format("{}{}", cycle.size() > mostNamed ? "... -> " : "", nameAt(0));
        cycle[start]->diagnostics.report(link.syntax->nameRange, diag::importCycle, names);
    }
}

void ModuleGraph::import(LoadedModule& loaded, const ParsedFile& from, const syntax::Decl& decl) {
    // That is the built-in library's name, and every module sees it already.
    if (decl.name == "core") return;
    const ModuleKey key{search(loaded, from, decl), loaded.key.options};
    if (key.file == FileId::None) return;
    const auto open = std::find_if(loading_.begin(), loading_.end(),
                                   [&](const LoadedModule* other) { return other->key.file == key.file; });
    if (open != loading_.end()) {
        loaded.links.back().imported = *open;
        return reportCycle(**open);
    }
    if (loading_.size() >= maxImportDepth) {
        loaded.diagnostics.report(decl.nameRange, diag::limitExceeded, "the depth of imports", maxImportDepth);
        return;
    }
    LoadedModule& imported = load(key);
    loaded.links.back().imported = &imported;
    for (const LoadedModule::RootSearch& each : imported.rootSearches) addOnce(loaded.rootSearches, each);
    if (const syntax::Decl* implementing = findTopLevel(*imported.files.front(), DeclKind::Implementing)) {
        loaded.diagnostics.report(decl.nameRange, diag::importedPart, decl.name, implementing->name);
    }
}

LoadedModule& ModuleGraph::load(const ModuleKey& key) {
    if (LoadedModule* found = find(key)) return *found;
    checkCancelled();
    auto loaded = std::make_unique<LoadedModule>();
    loaded->key = key;
    loading_.push_back(loaded.get());
    loaded->root = loading_.front()->key.file;
    try {
        readParts(*loaded);
        for (const auto& file : loaded->files) {
            for (const syntax::Decl* decl : declsOfKind(*file, DeclKind::Import)) import(*loaded, *file, *decl);
        }
    } catch (...) {
        loading_.pop_back();
        discard([&](const LoadedModule& other) { return importsAny(other, {loaded.get()}); });
        throw;
    }
    loading_.pop_back();
    const Name name = moduleNameOf(store_, *loaded->files.front());
    return finish(std::move(loaded), name);
}

LoadedModule& ModuleGraph::finish(std::unique_ptr<LoadedModule> loaded, Name name) {
    std::vector<const ParsedFile*> files;
    for (const auto& file : loaded->files) files.push_back(file.get());
    // What is missing counts as an import that was not found, since it too might have declared any name.
    std::vector<sema::Import> imports;
    for (const LoadedModule::Link& link : loaded->links) {
        if (link.syntax->kind == DeclKind::Import || link.target == FileId::None) {
            imports.push_back({link.syntax, link.imported != nullptr ? link.imported->module : nullptr});
        }
    }
    loaded->module = program_.addModule(name, std::move(files), std::move(imports));
    byFile_[loaded->key.file].push_back(loaded.get());
    return *modules_.emplace_back(std::move(loaded));
}

void ModuleGraph::addImporters(HashSet<const LoadedModule*>& modules) const {
    // In a cycle, a module comes before one that it imports.
    for (size_t count = 0; count != modules.size();) {
        count = modules.size();
        for (const auto& loaded : modules_) {
            if (importsAny(*loaded, modules)) modules.insert(loaded.get());
        }
    }
}

void ModuleGraph::discard(const std::function<bool(LoadedModule&)>& isStale) {
    reread_.file = nullptr;
    HashSet<const LoadedModule*> stale;
    for (size_t index = 1; index < modules_.size(); ++index) {
        if (importsAny(*modules_[index], stale) || isStale(*modules_[index])) stale.insert(modules_[index].get());
    }
    addImporters(stale);
    for (auto loaded = modules_.rbegin(); loaded != modules_.rend(); ++loaded) {
        if (!stale.contains(loaded->get())) continue;
        program_.removeModule((*loaded)->module);
        std::erase(byFile_[(*loaded)->key.file], loaded->get());
        spareBodies_ -= (*loaded)->spareBodies;
    }
    std::erase_if(modules_, [&](const auto& loaded) { return stale.contains(loaded.get()); });
}

bool ModuleGraph::update(LoadedModule& loaded, const FileEdit& edit) {
    FileReader reader(store_, loaded);
    for (const auto& parsed : loaded.files) {
        if (!reads(*parsed, edit.file)) continue;
        loaded.findings.reset();
        const bool isKept = reread_.file == nullptr;
        const auto changed =
            syntax::updateOrReread(*parsed, edit, reader.optionsFor(parsed->file), isKept ? &reread_.file : nullptr);
        if (!changed) {
            if (isKept) {
                reread_.key = loaded.key;
                reread_.soughtNames = loaded.soughtNames;
            }
            return false;
        }
        if (changed->empty()) continue;
        sema::forEachDecl(loaded.module->root, [&](sema::Decl* decl) {
            const syntax::Body* body =
                decl->file == parsed.get() && decl->syntax != nullptr ? decl->syntax->body : nullptr;
            if (body != nullptr && body->block == nullptr &&
                std::binary_search(changed->begin(), changed->end(), body->index)) {
                sema::discardBody(decl);
            }
        });
    }
    return true;
}

void ModuleGraph::fileEdited(const FileEdit& edit) {
    discard([&](LoadedModule& loaded) { return !update(loaded, edit); });
    HashSet<const LoadedModule*> reached;
    for (const auto& loaded : modules_) {
        if (loaded->readerOf(edit.file) != nullptr) reached.insert(loaded.get());
    }
    addImporters(reached);
    for (const auto& loaded : modules_) {
        if (reached.contains(loaded.get())) loaded->hasOldFindings = loaded->isNearEdits = true;
    }
}

void ModuleGraph::fileCreatedOrDeleted(std::string_view path) {
    const std::string name = fileKey(fileName(path));
    const auto isGone = [&](const auto& parsed) { return store_.pathOf(parsed->file) == path; };
    discard([&](const LoadedModule& loaded) {
        return loaded.soughtNames.contains(name) || std::any_of(loaded.files.begin(), loaded.files.end(), isGone);
    });
}

}  // namespace slanglens::workspace
