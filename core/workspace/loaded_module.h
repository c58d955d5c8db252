// A module as the workspace keeps it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/hash.h"
#include "syntax/file_tokens.h"
#include "workspace/workspace.h"

namespace slanglens::workspace {

/// One file may be read as several modules: once for each set of options.
struct ModuleKey {
    FileId file = FileId::None;
    const FileOptions* options = nullptr;
    /// A file that says it implements the module, which does not include it yet.
    FileId extraPart = FileId::None;
    bool operator==(const ModuleKey&) const = default;
};

struct LoadedModule {
    /// An `import`, `__include` or `implementing`.
    struct Link {
        const syntax::Decl* syntax = nullptr;
        FileId target = FileId::None;
        /// Set for an import that was found.
        LoadedModule* imported = nullptr;
        bool isInCycle = false;
    };

    /// A search that nothing answered but, perhaps, the folder of the first module in the chain of imports.
    struct RootSearch {
        std::vector<std::string> paths;
        /// What that folder had, or None.
        FileId found = FileId::None;
        bool operator==(const RootSearch&) const = default;
    };

    /// The one among `files` that is `file` or includes it, or null.
    const syntax::ParsedFile* readerOf(FileId file) const;
    /// See `Workspace::filesOf`.
    std::vector<FileId> filesRead() const;

    ModuleKey key;
    std::vector<std::unique_ptr<syntax::ParsedFile>> files;
    std::vector<Link> links;
    /// Null while it is being loaded.
    sema::Module* module = nullptr;
    /// About `links`.
    Diagnostics diagnostics;
    /// The last parts of the paths that it looked for. A new or deleted file of such a name may change the result.
    HashSet<std::string> soughtNames;
    /// With those of its imports. For a root whose folder answers them otherwise, the module is read once more.
    std::vector<RootSearch> rootSearches;
    /// The root that it was read for.
    FileId root = FileId::None;

    /// Some file has an `#include` of this one's name, but in a branch that is not taken.
    bool hasIdleIncluder = false;

    /// All that is wrong in its own files. An edit to one of them empties it.
    std::optional<Diagnostics> findings;
    /// The errors that `findings` leaves out, each worded for whoever needs the code that has it.
    Diagnostics excused;
    /// A body in it or in an import was edited since those were found, which may change a few.
    bool hasOldFindings = false;
    /// That has happened at some time, and so is likely to happen again.
    bool isNearEdits = false;
    /// How many of its bodies were checked, and kept, although nothing needs them yet.
    size_t spareBodies = 0;
    /// Larger when it, or a module that imports it, was asked for more lately.
    uint64_t lastUse = 0;
};

bool reads(const syntax::ParsedFile& parsed, FileId file);
/// The file's first declaration of that kind, or null.
const syntax::Decl* findTopLevel(const syntax::ParsedFile& file, syntax::DeclKind kind);

}  // namespace slanglens::workspace
