// The names in a file and what the checker found them to mean.
#pragma once

#include <functional>

#include "server/features/document.h"
#include "server/features/support/declarations.h"

namespace slanglens::server {

using Role = sema::Reference::Role;

struct Use {
    Role role = Role::Read;
    /// For a name that a macro's definition supplies, it is that macro's name.
    FileRange range;
    Decl* decl = nullptr;
    const sema::Term* target = nullptr;
    sema::Type type = nullptr;
    /// The function whose body holds it, if any.
    Decl* function = nullptr;
};

/// Those that overlap the range, in no order and some of them twice. With `word`, it checks only bodies that have it.
std::vector<Use> usesIn(const Document& document, FileRange range, std::string_view word = {});
/// Those of any of the names in all of the document's module, likewise. A swizzle counts by its spelling.
std::vector<Use> usesInModule(const Document& document, const std::vector<Name>& names);
/// All that the one name at the offset means, the most telling first: `S(1)` is a constructor and a type.
std::vector<Use> usesAt(const Document& document, uint32_t offset);
std::optional<Use> useAt(const Document& document, uint32_t offset);

/// A word that every use of the name has. Empty for operators, subscripts and constructors, which are used without it.
std::string_view wordOf(Name name);
/// A word must stand alone, except where it is the start of a longer name by rule, as an attribute's is.
bool hasWord(std::string_view text, std::string_view word);
/// The files of the workspace, and those that it has loaded, whose text has the word.
std::vector<Document> documentsWith(Analysis& analysis, std::string_view word);

/// A declaration, told apart by where it is written, since a header makes one for each module that includes it.
struct Identity {
    explicit Identity(Decl* decl);
    bool operator==(const Identity&) const = default;
    bool operator<(const Identity& other) const;

    Name name;
    FileRange place;
    /// In place of that for a namespace, whose blocks are one.
    std::string space;
};

}  // namespace slanglens::server
