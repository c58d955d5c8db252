// The loaded modules: reading them with their imports, and discarding what an edit invalidates.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "workspace/file_store.h"
#include "workspace/library_reader.h"
#include "workspace/loaded_module.h"

namespace slanglens::workspace {

class ModuleGraph {
public:
    /// Loads the built-in library.
    explicit ModuleGraph(FileStore& store);

    /// The same object for equal options.
    const FileOptions* optionsFor(FileId file);
    LoadedModule& load(const ModuleKey& key);
    /// The built-in library with its files read whole, as an editor that shows one of them needs.
    LoadedModule& openLibrary();
    LoadedModule& find(const sema::Module& module) const;
    /// The built-in library first; imports before their importers.
    const std::vector<std::unique_ptr<LoadedModule>>& modules() const { return modules_; }
    sema::Program& program() { return program_; }
    Host& host() { return store_.host(); }
    /// The sum of the modules' `spareBodies`.
    size_t& spareBodies() { return spareBodies_; }

    /// The store has the file's new text.
    void fileEdited(const FileEdit& edit);
    void fileCreatedOrDeleted(std::string_view path);
    /// Frees the modules that `isStale` picks, with their importers. The built-in library stays.
    void discard(const std::function<bool(LoadedModule&)>& isStale);

private:
    /// The one that suits the root that is being loaded or, if none is, that suits as a root itself.
    LoadedModule* find(const ModuleKey& key) const;
    FileId findBeside(FileId root, const std::vector<std::string>& paths) const;
    /// Adds all that import one of them, directly or not.
    void addImporters(HashSet<const LoadedModule*>& modules) const;
    /// Brings the module up to date after an edit, unless its header changed.
    bool update(LoadedModule& loaded, const FileEdit& edit);
    std::unique_ptr<syntax::ParsedFile> parse(LoadedModule& loaded, FileId file);
    void readParts(LoadedModule& loaded);
    void readPart(LoadedModule& loaded, const syntax::ParsedFile& from, const syntax::Decl& include);
    void import(LoadedModule& loaded, const syntax::ParsedFile& from, const syntax::Decl& decl);
    void reportCycle(const LoadedModule& first);
    FileId search(LoadedModule& loaded, const syntax::ParsedFile& from, const syntax::Decl& reference);
    LoadedModule& finish(std::unique_ptr<LoadedModule> loaded, Name name);

    FileStore& store_;
    LibraryReader library_;
    std::deque<FileOptions> options_;
    std::vector<std::unique_ptr<LoadedModule>> modules_;
    /// The same modules, by their primary files.
    HashMap<FileId, std::vector<LoadedModule*>> byFile_;
    /// Each is importing the next.
    std::vector<LoadedModule*> loading_;
    size_t spareBodies_ = 0;
    /// The reading that showed a header to have changed, for loading that module again. The next change voids it.
    struct {
        ModuleKey key;
        std::unique_ptr<syntax::ParsedFile> file;
        HashSet<std::string> soughtNames;
    } reread_;

    /// Last, so that it dies before the trees that it points into.
    sema::Program program_;
};

}  // namespace slanglens::workspace
