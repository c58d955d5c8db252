#include "workspace/workspace.h"

#include <algorithm>

#include "workspace/module_diagnostics.h"
#include "workspace/owners.h"
#include "workspace/paths.h"
#include "workspace/trim.h"

namespace slanglens::workspace {
namespace {

void appendClosure(sema::Module* module, HashSet<sema::Module*>& seen, std::vector<sema::Module*>& closure) {
    if (module == nullptr || !seen.insert(module).second) return;
    for (const sema::Import& import : module->imports) appendClosure(import.module, seen, closure);
    closure.push_back(module);
}

}  // namespace

struct Workspace::State {
    explicit State(Host& host) : store(host) {}

    std::string canonical(const std::string& path) {
        return path.starts_with(builtinPrefix) ? path : store.host().canonical(path);
    }

    FileStore store;
    ModuleGraph graph{store};
    Owners owners{store, graph};
    uint64_t uses = 0;
};

Workspace::Workspace(Host& host) : state_(std::make_unique<State>(host)) {}

Workspace::~Workspace() = default;

sema::Module* Workspace::moduleOf(const std::string& path) {
    if (path.starts_with(builtinPrefix))
        return findFile(path) != FileId::None ? state_->graph.openLibrary().module : nullptr;
    const FileId file = state_->store.open(state_->canonical(path));
    if (file == FileId::None) return nullptr;
    LoadedModule& loaded = state_->owners.moduleOf(file);
    loaded.lastUse = ++state_->uses;
    return loaded.module;
}

Diagnostics Workspace::diagnosticsOf(sema::Module& module) {
    return collectDiagnostics(state_->graph, state_->graph.find(module), Bodies::Spared);
}

const FileOptions& Workspace::optionsOf(const sema::Module& module) { return *state_->graph.find(module).key.options; }

Diagnostics Workspace::ownDiagnosticsOf(sema::Module& module) {
    return collectDiagnostics(state_->graph, state_->graph.find(module), Bodies::Kept);
}

std::vector<Obstacle> Workspace::obstaclesOf(sema::Module& module) {
    return collectObstacles(state_->graph, state_->graph.find(module));
}

Diagnostics Workspace::earlyDiagnosticsOf(sema::Module& module, FileId file) {
    return collectEarlyDiagnostics(state_->graph, state_->graph.find(module), file);
}

std::vector<sema::Module*> Workspace::closureOf(sema::Module& module) {
    HashSet<sema::Module*> seen{program().core()};
    std::vector<sema::Module*> closure;
    appendClosure(&module, seen, closure);
    return closure;
}

std::vector<sema::Module*> Workspace::loadedModules() {
    std::vector<sema::Module*> modules;
    for (const auto& loaded : state_->graph.modules()) {
        if (loaded->module != program().core()) modules.push_back(loaded->module);
    }
    return modules;
}

std::vector<FileId> Workspace::filesOf(const sema::Module& module) { return state_->graph.find(module).filesRead(); }

std::vector<FileId> Workspace::filesBehind(const sema::Module& module) {
    std::vector<FileId> files;
    std::vector<const LoadedModule*> reached{&state_->graph.find(module)};
    HashSet<const LoadedModule*> seen{reached.front(), nullptr};
    for (size_t next = 0; next < reached.size(); ++next) {
        const LoadedModule& loaded = *reached[next];
        for (const FileId file : loaded.filesRead()) files.push_back(file);
        for (const LoadedModule::Link& link : loaded.links) {
            if (seen.insert(link.imported).second) reached.push_back(link.imported);
        }
    }
    return files;
}

const syntax::ParsedFile* Workspace::parsedFileOf(const sema::Module& module, FileId file) {
    return state_->graph.find(module).readerOf(file);
}

FileId Workspace::targetOf(const sema::Module& module, const syntax::Decl& reference) {
    for (const LoadedModule::Link& link : state_->graph.find(module).links) {
        if (link.syntax == &reference) return link.target;
    }
    return FileId::None;
}

void Workspace::fileChanged(const std::string& path) {
    if (path.starts_with(builtinPrefix)) return;
    const std::string canonical = state_->canonical(path);
    const FileStore::Change change = state_->store.refresh(canonical);
    if (path != canonical) {
        // It was a file of its own before it became a link, and may be one again.
        if (const FileId former = state_->store.find(path); former != FileId::None) {
            reset();
            state_->store.forget(former);
        }
        state_->owners.fileReplaced(path);
    }
    if (change.edit) {
        state_->owners.fileEdited(*change.edit);
        state_->graph.fileEdited(*change.edit);
    } else {
        // Even with no change: the store may have read the new text since the owners scanned the old one.
        state_->owners.fileReplaced(canonical);
        if (change.isCreatedOrDeleted) state_->graph.fileCreatedOrDeleted(canonical);
    }
}

void Workspace::watchOwnersOf(const std::string& path) { state_->owners.watch(path); }

std::vector<std::string> Workspace::takeReassignedKeys() { return state_->owners.takeReassignedKeys(); }

void Workspace::trim(const std::vector<std::string>& keptPaths) {
    std::vector<FileId> kept;
    for (const std::string& path : keptPaths) {
        if (const FileId file = findFile(path); file != FileId::None) kept.push_back(file);
    }
    // An owner that was chosen may be among the files that are forgotten.
    if (trimModules(state_->graph, state_->store, kept)) state_->owners.reset();
}

void Workspace::reset() {
    state_->owners.reset();
    state_->graph.discard([](const LoadedModule&) { return true; });
}

FileId Workspace::findFile(const std::string& path) { return state_->store.find(state_->canonical(path)); }

SourceManager& Workspace::sources() { return state_->store.sources(); }

sema::Program& Workspace::program() { return state_->graph.program(); }

}  // namespace slanglens::workspace
