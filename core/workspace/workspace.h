// Files and modules over time: loading them, and discarding only what an edit invalidates.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/release.h"
#include "base/target.h"
#include "sema/program.h"

namespace slanglens::workspace {

struct Learned;
struct Obstacle;

/// What decides how a file is read.
struct FileOptions {
    std::vector<std::string> searchPaths;
    /// Each is `NAME` or `NAME=VALUE`.
    std::vector<std::string> macros;
    std::optional<LanguageVersion> version;
    bool checksCapabilities = true;
    bool unscopedEnums = false;
    bool readsEffects = false;
    Release release;
    /// The start of a written path, and the folder that it stands for.
    std::vector<std::pair<std::string, std::string>> includeMappings;
    /// Null when nothing was. Equal ones must be the same object.
    std::shared_ptr<const Learned> learned;
    bool operator==(const FileOptions&) const = default;
};

/// It never changes, so what was learnt from one holds for as long as it lives.
using FileList = std::shared_ptr<const std::vector<std::string>>;

/// The compiler's only way to the outside. Paths are absolute and use `/`.
class Host {
public:
    virtual ~Host() = default;
    /// One spelling for all the paths of a file.
    virtual std::string canonical(const std::string& path) = 0;
    virtual bool exists(const std::string& path) = 0;
    /// The editor's buffer if the file is open, else the disk's text.
    virtual std::optional<std::string> read(const std::string& path) = 0;
    virtual FileOptions optionsFor(const std::string& path) = 0;
    /// The workspace's files whose path ends in `/suffix`: the last resort for an import or an include from `path`.
    virtual std::vector<std::string> findBySuffix(const std::string& path, const std::string& suffix) = 0;
    /// A likely reason why `suffix` was not found from `path` in `folders`, or empty.
    virtual std::string explainMissing(const std::string& /*path*/, const std::string& /*suffix*/,
                                       const std::vector<std::string>& /*folders*/) {
        return {};
    }
    /// Whether some shader in the workspace of `path` seems to declare the name.
    virtual bool isDeclaredNear(const std::string& /*path*/, Name /*name*/) { return false; }
    /// How many checked bodies to keep although nothing needs them yet. It saves checking them again to compile.
    virtual size_t spareBodyLimit() const { return 2000; }
    /// The shader files among which the owner of `path` may be. Empty for a file that was named alone.
    virtual std::vector<FileList> workspaceFiles(const std::string& path) = 0;
};

class Workspace {
public:
    explicit Workspace(Host& host);
    ~Workspace();

    /// The module through which the file is analysed: its own, or that of the file that includes it or that it
    /// implements. It and its imports are read with that file's options. Null when it cannot be read.
    /// The result, and all that is reached from it, is valid until the next `fileChanged` or `reset`.
    sema::Module* moduleOf(const std::string& path);
    /// What is wrong in the module's files, and in loading its imports, sorted, with `#pragma warning` applied. It
    /// leaves out errors that follow from a missing file or an unknown value, and says what was assumed.
    Diagnostics diagnosticsOf(sema::Module& module);
    /// The same, for a module whose checked bodies will be needed again.
    Diagnostics ownDiagnosticsOf(sema::Module& module);
    std::vector<Obstacle> obstaclesOf(sema::Module& module);
    /// Most of those in one of its files, found without checking the others. See `sema::checkFileOf`.
    Diagnostics earlyDiagnosticsOf(sema::Module& module, FileId file);
    const FileOptions& optionsOf(const sema::Module& module);
    /// The module and all that it imports, directly or not, imports first, without the built-in library.
    std::vector<sema::Module*> closureOf(sema::Module& module);
    /// Without the built-in library.
    std::vector<sema::Module*> loadedModules();
    /// Every file that the module has read, `#include`d ones too, each once and the primary one first.
    std::vector<FileId> filesOf(const sema::Module& module);
    /// The same for the module and all that it imports, also by way of a cycle.
    std::vector<FileId> filesBehind(const sema::Module& module);
    /// The one among the module's files that is `file` or `#include`s it, or null.
    const syntax::ParsedFile* parsedFileOf(const sema::Module& module, FileId file);
    /// The file that an `import`, `__include` or `implementing` of the module names, or None.
    FileId targetOf(const sema::Module& module, const syntax::Decl& reference);

    /// The file was edited, created or deleted.
    void fileChanged(const std::string& path);
    /// Reads what the possible owners of the file say about other files, so that `takeReassignedKeys` covers them.
    void watchOwnersOf(const std::string& path);
    /// The `moduleKeyOfPath` of each file that changes since the last call may have given another owner.
    std::vector<std::string> takeReassignedKeys();
    /// Frees what the modules of these files and their imports do not need: the bodies of all others, and those
    /// others that were not used for longest. What was reached from `moduleOf` becomes invalid, as after an edit.
    void trim(const std::vector<std::string>& keptPaths);
    /// The options have changed.
    void reset();

    /// None unless a loaded module has read the file. Paths of the built-in library start with `builtin:`.
    FileId findFile(const std::string& path);
    SourceManager& sources();
    sema::Program& program();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace slanglens::workspace
