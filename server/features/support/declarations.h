// Where declarations are, and what an editor calls them.
#pragma once

#include <functional>

#include "sema/header.h"
#include "sema/program.h"
#include "server/features/document.h"

namespace slanglens::sema {
struct Conformance;
}

namespace slanglens::server {

using sema::Decl;
using sema::DeclKind;

inline bool contains(FileRange outer, FileRange inner) {
    return outer.file == inner.file && outer.begin <= inner.begin && inner.end <= outer.end;
}
inline bool overlaps(FileRange a, FileRange b) { return a.file == b.file && a.begin <= b.end && b.begin <= a.end; }
inline bool precedes(FileRange a, FileRange b) { return a.file != b.file ? a.file < b.file : a.begin < b.begin; }
std::string_view textOf(const SourceManager& sources, FileRange range);

FileRange nameRangeOf(const Decl* decl);
/// With its attributes and its body.
FileRange extentOf(const Decl* decl);
/// Not valid unless it is a function with a body outside any other.
FileRange bodyRangeOf(const Decl* decl);

bool isCallable(const Decl* decl);
bool isTypeDeclaration(const Decl* decl);
/// It is in a Python package, which is not the user's to edit.
bool isInstalled(const Decl* decl);
bool isInstalledPath(const std::string& path);
/// Only one function can name it.
bool isLocal(const Decl* decl);
SymbolKind kindOf(const Decl* decl);
/// The name alone, or what stands in for one that it lacks.
std::string displayName(Decl* decl);
/// `space.Type.name`, with no generic arguments.
std::string qualifiedName(Decl* decl);
Symbol symbolOf(Decl* decl);

/// The written members, without those that the checker adds.
std::vector<Decl*> writtenMembersOf(Decl* decl);
/// Those outside bodies that overlap the range, parents first, without parameters.
void forEachDeclIn(const Document& document, FileRange range, const std::function<void(Decl*)>& visit);
FileRange wholeOf(const Document& document);
/// The innermost of those, or else the module's root.
Decl* declarationAround(const Document& document, uint32_t offset);
/// Null outside functions, constructors and accessors.
Decl* functionAround(const Document& document, uint32_t offset);

/// Whether a member of `self` that has the requirement's name is the one that serves for it.
bool satisfies(Decl* member, Decl* requirement, sema::Type self, const sema::Conformance& conformance);
/// The interface members that this one satisfies.
std::vector<Decl*> requirementsOf(Decl* member);

}  // namespace slanglens::server
