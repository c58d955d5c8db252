// Hands the parts of the embedded library to one checker as it asks for them.
#pragma once

#include <vector>

#include "builtins/library.h"
#include "sema/library.h"
#include "workspace/file_store.h"
#include "workspace/library_parts.h"

namespace slanglens::workspace {

class LibraryReader final : public sema::LibrarySource {
public:
    explicit LibraryReader(FileStore& store);

    void readDeclarations(Name name, const Declare& declare) override;
    void readExtensions(Name target, const Declare& declare) override;
    void readWanted(const std::function<bool(std::string_view)>& isWanted, const Declare& declare) override;
    void readAll(const Declare& declare) override;

private:
    void readKeyed(std::span<const builtins::LibraryKey> keys, Name name, HashSet<Name>& asked, const Declare& declare);
    void readPart(size_t index, const Declare& declare);

    const builtins::Library& library_ = builtins::library();
    LibraryParts& parts_ = LibraryParts::instance();
    /// By part.
    std::vector<bool> isRead_;
    HashSet<Name> askedNames_;
    HashSet<Name> askedTargets_;
};

}  // namespace slanglens::workspace
