#include "server/features/support/declarations.h"

#include <algorithm>

#include "sema/conformance.h"
#include "sema/types.h"
#include "server/system/text.h"
#include "syntax/file_tokens.h"

namespace slanglens::server {
namespace {

bool isInType(const Decl* decl) {
    const DeclKind kind = decl->parent != nullptr ? decl->parent->kind : DeclKind::Module;
    return kind == DeclKind::Struct || kind == DeclKind::Interface || kind == DeclKind::Enum ||
           kind == DeclKind::Extension;
}

bool isOperator(const Decl* decl) {
    return decl->name.text().starts_with("operator") && !isIdentifier(decl->name.text());
}

/// `arguments` are those of the requirement's interface, with `This` and its witness.
bool hasSameParameters(Decl* member, Decl* requirement, sema::Terms arguments) {
    const sema::Decls own = sema::parametersOf(member);
    const sema::Decls required = sema::parametersOf(requirement);
    return std::equal(own.begin(), own.end(), required.begin(), required.end(), [&](Decl* a, Decl* b) {
        return sema::toString(sema::typeOf(a)) ==
               sema::toString(sema::substitute(b->program(), sema::typeOf(b), arguments));
    });
}

/// A member may satisfy a requirement through conversions, but not when an overload beside it fits as it is.
bool fitsBest(Decl* member, Decl* requirement, sema::Type self, const sema::Conformance& conformance) {
    if (sema::parametersOf(requirement).size() != sema::parametersOf(member).size()) return false;
    std::vector<const sema::Term*> arguments(conformance.interface->arguments.begin(),
                                             conformance.interface->arguments.end());
    arguments.insert(arguments.end(), {self, conformance.witness});
    const auto fitsExactly = [&](Decl* other) {
        return other->name == member->name && isCallable(other) && hasSameParameters(other, requirement, arguments);
    };
    const sema::Decls siblings = sema::membersOf(member->parent);
    return fitsExactly(member) || std::none_of(siblings.begin(), siblings.end(), fitsExactly);
}

void visitOverlapping(Decl* parent, FileRange range, const std::function<void(Decl*)>& visit) {
    for (Decl* member : sema::membersOf(parent)) {
        if (member->syntax == nullptr || member->isSynthesized) continue;
        const FileRange extent = extentOf(member);
        if (overlaps(extent, range)) visit(member);
        // A scope in another file may hold an `#include` of this one.
        const bool mayInclude = extent.file != range.file && !member->syntax->members.empty();
        if (mayInclude || overlaps(extent, range)) visitOverlapping(member, range, visit);
    }
}

}  // namespace

std::string_view textOf(const SourceManager& sources, FileRange range) { return sources.text(sources.bytes(range)); }

FileRange nameRangeOf(const Decl* decl) { return decl->program().sources().resolve(decl->range); }

FileRange extentOf(const Decl* decl) {
    const FileRange name = nameRangeOf(decl);
    if (decl->syntax == nullptr || decl->isSynthesized) return name;
    FileRange extent = decl->program().sources().resolve(decl->syntax->range);
    if (extent.file != name.file) return name;
    return {name.file, std::min(extent.begin, name.begin), std::max(extent.end, name.end)};
}

FileRange bodyRangeOf(const Decl* decl) {
    const syntax::Body* body = decl->syntax != nullptr && !decl->isSynthesized ? decl->syntax->body : nullptr;
    return body != nullptr && body->block == nullptr ? decl->file->tokens->rangeOf(*body) : FileRange();
}

bool isCallable(const Decl* decl) {
    return decl->kind == DeclKind::Function || decl->kind == DeclKind::Constructor || decl->kind == DeclKind::Accessor;
}

bool isTypeDeclaration(const Decl* decl) {
    switch (decl->kind) {
    case DeclKind::Struct:
    case DeclKind::Interface:
    case DeclKind::Enum:
    case DeclKind::TypeAlias:
    case DeclKind::AssociatedType:
    case DeclKind::TypeParameter: return true;
    default: return false;
    }
}

bool isInstalled(const Decl* decl) {
    return isInstalledPath(decl->program().sources().file(nameRangeOf(decl).file).path());
}

bool isInstalledPath(const std::string& path) {
    return path.find("/site-packages/") != std::string::npos ||
           path.find("/slang-standard-module") != std::string::npos;
}

bool isLocal(const Decl* decl) {
    for (const Decl* scope = decl->parent; scope != nullptr; scope = scope->parent) {
        if (scope->kind == DeclKind::Block || isCallable(scope)) return true;
    }
    return false;
}

SymbolKind kindOf(const Decl* decl) {
    switch (decl->kind) {
    case DeclKind::Module: return SymbolKind::Module;
    case DeclKind::Block:
    case DeclKind::Namespace: return SymbolKind::Namespace;
    case DeclKind::Struct: return SymbolKind::Struct;
    case DeclKind::Inheritance:
    case DeclKind::Constraint:
    case DeclKind::Interface: return SymbolKind::Interface;
    case DeclKind::Enum: return SymbolKind::Enum;
    case DeclKind::EnumCase: return SymbolKind::EnumCase;
    case DeclKind::Extension: return SymbolKind::Extension;
    case DeclKind::TypeAlias: return SymbolKind::TypeAlias;
    case DeclKind::AssociatedType:
    case DeclKind::TypeParameter: return SymbolKind::TypeParameter;
    case DeclKind::ValueParameter: return SymbolKind::Constant;
    case DeclKind::Parameter: return SymbolKind::Parameter;
    case DeclKind::Constructor: return SymbolKind::Constructor;
    case DeclKind::Subscript: return SymbolKind::Operator;
    case DeclKind::Property: return SymbolKind::Property;
    case DeclKind::Accessor: return SymbolKind::Method;
    case DeclKind::Attribute: return SymbolKind::Attribute;
    case DeclKind::Function:
        if (isOperator(decl)) return SymbolKind::Operator;
        return isInType(decl) ? SymbolKind::Method : SymbolKind::Function;
    case DeclKind::Variable: break;
    }
    if (decl->has(syntax::Modifier::Static) && decl->has(syntax::Modifier::Const)) return SymbolKind::Constant;
    return isInType(decl) ? SymbolKind::Field : SymbolKind::Variable;
}

static bool isFileBlock(const Decl* decl) { return decl->kind == DeclKind::Namespace && decl->syntax->isAnonymous; }

std::string displayName(Decl* decl) {
    if (decl->kind == DeclKind::Extension) return sema::toString(sema::typeOf(decl));
    if (isFileBlock(decl)) return decl->syntax->keyword.str();
    return decl->name.empty() ? "(unnamed)" : decl->name.str();
}

std::string qualifiedName(Decl* decl) {
    Decl* parent = decl->parent;
    const bool isQualified = parent != nullptr && !isFileBlock(parent) && parent->kind != DeclKind::Module &&
                             parent->kind != DeclKind::Block && decl->kind != DeclKind::Parameter &&
                             decl->kind != DeclKind::TypeParameter && decl->kind != DeclKind::ValueParameter &&
                             decl->kind != DeclKind::Extension;
    return isQualified ? qualifiedName(parent) + "." + displayName(decl) : displayName(decl);
}

Symbol symbolOf(Decl* decl) {
    const bool hasContainer =
        decl->parent != nullptr && decl->parent->kind != DeclKind::Module && decl->parent->kind != DeclKind::Block;
    return {displayName(decl), {}, hasContainer ? qualifiedName(decl->parent) : "", kindOf(decl), extentOf(decl),
            nameRangeOf(decl), {}};
}

std::vector<Decl*> writtenMembersOf(Decl* decl) {
    std::vector<Decl*> members;
    for (Decl* member : sema::membersOf(decl)) {
        // A `cbuffer` is both a struct and a variable.
        const bool isTwin = !members.empty() && members.back()->syntax == member->syntax;
        if (member->syntax != nullptr && !member->isSynthesized && !isTwin) members.push_back(member);
    }
    return members;
}

void forEachDeclIn(const Document& document, FileRange range, const std::function<void(Decl*)>& visit) {
    visitOverlapping(document.module.root, range, visit);
}

FileRange wholeOf(const Document& document) {
    return {document.file, 0, static_cast<uint32_t>(document.text().size())};
}

Decl* declarationAround(const Document& document, uint32_t offset) {
    Decl* innermost = document.module.root;
    forEachDeclIn(document, {document.file, offset, offset}, [&](Decl* decl) {
        if (decl->syntax != innermost->syntax) innermost = decl;
    });
    return innermost;
}

Decl* functionAround(const Document& document, uint32_t offset) {
    Decl* decl = declarationAround(document, offset);
    return isCallable(decl) ? decl : nullptr;
}

bool satisfies(Decl* member, Decl* requirement, sema::Type self, const sema::Conformance& conformance) {
    if (isCallable(requirement) != isCallable(member)) return false;
    return !isCallable(member) || fitsBest(member, requirement, self, conformance);
}

std::vector<Decl*> requirementsOf(Decl* member) {
    std::vector<Decl*> found;
    if (!isInType(member) || member->kind == DeclKind::TypeParameter || member->kind == DeclKind::ValueParameter)
        return found;
    const sema::Type self = sema::thisTypeOf(member->parent);
    if (self == nullptr || self->hasError) return found;
    for (const sema::Conformance& conformance : sema::conformancesOf(member->parent, self)) {
        if (!sema::isRefTo(conformance.interface, DeclKind::Interface)) continue;
        for (Decl* requirement : sema::membersOf(conformance.interface->decl)) {
            if (requirement == member || requirement->name != member->name ||
                !satisfies(member, requirement, self, conformance))
                continue;
            if (std::find(found.begin(), found.end(), requirement) == found.end()) found.push_back(requirement);
        }
    }
    return found;
}

}  // namespace slanglens::server
