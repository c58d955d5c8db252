// All that has one name across the workspace, and which of those declarations must keep sharing it.
#pragma once

#include "server/features/support/file_graph.h"
#include "server/features/support/uses.h"

namespace slanglens::server {

using Identities = std::set<Identity>;
/// Two declarations that belong together only because their names are the same.
using Tie = std::pair<Decl*, Decl*>;

/// Of each member among the module's uses, with the requirements that it satisfies; and of the declarations of one
/// function.
std::vector<Tie> tiesIn(const Document& module, const std::vector<Use>& uses, const std::vector<Name>& names);
/// Of each `extern` among the uses, with the others and the `export`s that a host may link with it.
std::vector<Tie> linkTiesAmong(const std::vector<Use>& uses);
/// Those of these declarations, in order and each place once.
std::vector<Use> usesAmong(std::vector<Use> uses, const Identities& decls);

struct Namesakes {
    /// Loads the modules that may use the declaration's name.
    Namesakes(const FileGraph& graph, Decl* decl);
    /// Searches only this one, and finds no ties by place.
    Namesakes(const Document& module, Name name) { add(module, name); }

    /// The declaration, and all that is tied to it, directly or not. Built-in requirements tie nothing further.
    std::vector<Decl*> familyOf(Decl* decl, bool followsMacros) const;

    std::vector<Document> modules;
    /// Of the name, whatever it means.
    std::vector<Use> uses;
    /// By index into `uses`: where the name is written. That is in a macro's definition for a use that a macro makes.
    std::vector<std::vector<FileRange>> spellings;
    /// Besides those above, one word in a header ties what it means to each includer.
    std::vector<Tie> ties;
    /// One word in a macro's definition likewise ties what it means at each use.
    std::vector<Tie> macroTies;

private:
    void add(const Document& module, Name name);
};

}  // namespace slanglens::server
