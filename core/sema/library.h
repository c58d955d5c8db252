// The built-in library is declared piece by piece, as its names are first looked up.
#pragma once

#include <functional>

#include "sema/program.h"

namespace slanglens::sema {

/// Each part is handed to `declare` at most once, and lives as long as the source.
class LibrarySource {
public:
    using Declare = std::function<void(const syntax::ParsedFile&)>;

    virtual ~LibrarySource() = default;
    /// The empty name stands for what every program needs.
    virtual void readDeclarations(Name name, const Declare& declare) = 0;
    virtual void readExtensions(Name target, const Declare& declare) = 0;
    virtual void readWanted(const std::function<bool(std::string_view)>& isWanted, const Declare& declare) = 0;
    virtual void readAll(const Declare& declare) = 0;
};

/// Comes before the program's first module is added.
void useLibrary(Program& program, LibrarySource& source);

/// These do nothing for a module other than the library.
void loadDeclarations(Module& module, Name name);
void loadExtensions(Module& module, Name target);
void loadWanted(Module& module, const std::function<bool(std::string_view)>& isWanted);
void loadEverything(Module& module);

}  // namespace slanglens::sema
