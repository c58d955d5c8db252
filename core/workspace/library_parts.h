// The trees of the built-in library. They never change, so all compilers of a process share them.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "builtins/library.h"
#include "syntax/file_tokens.h"

namespace slanglens::workspace {

/// Any thread may use it. Its ranges assume that the library's files are the first that a SourceManager gets.
class LibraryParts {
public:
    static LibraryParts& instance();

    /// Parses it on first use.
    const syntax::ParsedFile& part(size_t index);
    /// A file with no declarations, to be the module's primary one.
    const syntax::ParsedFile& emptyFile() const { return *emptyFile_; }
    /// It holds their segments.
    const SourceManager& sources() const { return sources_; }

private:
    struct Spelling {
        Name text;
        syntax::Word word = syntax::Word::Plain;
    };

    LibraryParts();
    std::unique_ptr<syntax::ParsedFile> parse(const builtins::LibraryPart& part);
    syntax::Token unpack(const builtins::LibraryToken& packed);

    const builtins::Library& library_ = builtins::library();
    std::mutex mutex_;
    SourceManager sources_;
    /// These two follow the library's tables. A spelling is empty, and a part null, until it is needed.
    std::vector<Spelling> spellings_;
    std::vector<std::unique_ptr<syntax::ParsedFile>> parts_;
    std::unique_ptr<syntax::ParsedFile> emptyFile_;
};

}  // namespace slanglens::workspace
