// How declarations are tied to others across the workspace.
#pragma once

#include "server/features/support/uses.h"

#include "server/features/document.h"

namespace slanglens::server {

/// The types, extensions and interfaces that name this type among their bases.
std::vector<Decl*> derivedFrom(Analysis& analysis, Decl* base);
/// The members that satisfy an interface's.
std::vector<Decl*> satisfiersOf(Analysis& analysis, Decl* requirement);
/// A function's written derivatives and substitutes.
std::vector<Decl*> rulesOf(Analysis& analysis, Decl* primal);
/// Every use of one of them, and their declarations, in order. They have one name.
std::vector<Use> usesOf(const Document& document, const std::vector<Decl*>& decls, bool isWorkspaceWide);

}  // namespace slanglens::server
