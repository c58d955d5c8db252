// Parses the parts of the embedded library when the checker asks for them.
#pragma once

#include <memory>
#include <vector>

#include "builtins/library.h"
#include "sema/library.h"
#include "syntax/file_tokens.h"
#include "workspace/file_store.h"

namespace slanglens::workspace {

class LibraryReader final : public sema::LibrarySource {
public:
    explicit LibraryReader(FileStore& store);

    /// A file with no declarations, to be the module's primary one.
    const syntax::ParsedFile& emptyFile() const { return *emptyFile_; }

    void readDeclarations(Name name, const Declare& declare) override;
    void readExtensions(Name target, const Declare& declare) override;
    void readWanted(const std::function<bool(std::string_view)>& isWanted, const Declare& declare) override;
    void readAll(const Declare& declare) override;

private:
    struct Spelling {
        Name text;
        syntax::Word word = syntax::Word::Plain;
    };

    void readKeyed(std::span<const builtins::LibraryKey> keys, Name name, HashSet<Name>& asked, const Declare& declare);
    void readPart(size_t index, const Declare& declare);
    std::unique_ptr<syntax::ParsedFile> parse(const builtins::LibraryPart& part);
    syntax::Token unpack(const builtins::LibraryToken& packed);

    const builtins::Library& library_ = builtins::library();
    SourceManager& sources_;
    /// These three follow the library's tables. A spelling is empty, and a part null, until it is needed.
    std::vector<FileId> files_;
    std::vector<Spelling> spellings_;
    std::vector<std::unique_ptr<syntax::ParsedFile>> parts_;
    std::unique_ptr<syntax::ParsedFile> emptyFile_;
    HashSet<Name> askedNames_;
    HashSet<Name> askedTargets_;
};

}  // namespace slanglens::workspace
