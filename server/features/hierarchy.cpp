#include "server/features/hierarchy.h"

#include <algorithm>

#include "sema/conformance.h"
#include "sema/types.h"
#include "server/features/support/relations.h"

namespace slanglens::server {
namespace {

Decl* declarationAt(const Document& document, uint32_t offset, bool (*isWanted)(const Decl*)) {
    for (const Use& use : usesAt(document, offset)) {
        if (use.decl != nullptr && use.decl->range.valid() && isWanted(use.decl)) return use.decl;
    }
    return nullptr;
}

Symbol itemOf(Decl* decl) {
    Symbol symbol = symbolOf(decl);
    symbol.detail = symbol.container;
    return symbol;
}

void addEdge(std::vector<CallEdge>& edges, Decl* other, FileRange site) {
    const FileRange place = nameRangeOf(other);
    if (!place.valid()) return;
    auto edge =
        std::find_if(edges.begin(), edges.end(), [&](const CallEdge& known) { return known.other.nameRange == place; });
    if (edge == edges.end()) edge = edges.insert(edge, {itemOf(other), {}});
    if (std::find(edge->sites.begin(), edge->sites.end(), site) == edge->sites.end()) edge->sites.push_back(site);
}

}  // namespace

std::optional<Symbol> callableAt(const Document& document, uint32_t offset) {
    Decl* decl = declarationAt(document, offset, isCallable);
    return decl != nullptr ? std::optional(itemOf(decl)) : std::nullopt;
}

std::vector<CallEdge> incomingCalls(const Document& document, uint32_t offset) {
    std::vector<CallEdge> edges;
    Decl* callee = declarationAt(document, offset, isCallable);
    if (callee == nullptr) return edges;
    // A call of a requirement may reach this implementation.
    std::vector<Decl*> reached = requirementsOf(callee);
    reached.insert(reached.begin(), callee);
    for (const Use& use : usesOf(document, reached, true)) {
        if (use.function != nullptr && use.role != Role::Declaration) addEdge(edges, use.function, use.range);
    }
    return edges;
}

std::vector<CallEdge> outgoingCalls(const Document& document, uint32_t offset) {
    std::vector<CallEdge> edges;
    Decl* caller = declarationAt(document, offset, isCallable);
    if (caller == nullptr || bodyRangeOf(caller).file != document.file) return edges;
    for (const Use& use : usesIn(document, bodyRangeOf(caller))) {
        if (use.function != caller || use.decl == nullptr || use.role == Role::Declaration ||
            use.role == Role::Derivative)
            continue;
        const bool isNoise = sema::isInLibrary(use.decl) && kindOf(use.decl) != SymbolKind::Function &&
                             kindOf(use.decl) != SymbolKind::Method;
        if (isCallable(use.decl) && !use.decl->isSynthesized && !isNoise) addEdge(edges, use.decl, use.range);
    }
    return edges;
}

std::optional<Symbol> typeAt(const Document& document, uint32_t offset) {
    Decl* decl = declarationAt(document, offset, isTypeDeclaration);
    return decl != nullptr ? std::optional(itemOf(decl)) : std::nullopt;
}

std::vector<Symbol> supertypes(const Document& document, uint32_t offset) {
    std::vector<Symbol> list;
    Decl* decl = declarationAt(document, offset, isTypeDeclaration);
    if (decl == nullptr) return list;
    const auto addBasesOf = [&](Decl* owner) {
        for (Decl* inheritance : sema::basesOf(owner)) {
            const sema::Type base = sema::typeOf(inheritance);
            if (base->kind == sema::TermKind::Ref && !inheritance->isSynthesized) list.push_back(itemOf(base->decl));
        }
    };
    addBasesOf(decl);
    for (const Document& other : documentsWith(document.analysis, decl->name.text())) {
        forEachDeclIn(other, wholeOf(other), [&](Decl* extension) {
            if (extension->kind == DeclKind::Extension && sema::typeOf(extension)->decl == decl) addBasesOf(extension);
        });
    }
    return list;
}

std::vector<Symbol> subtypes(const Document& document, uint32_t offset) {
    std::vector<Symbol> list;
    Decl* decl = declarationAt(document, offset, isTypeDeclaration);
    if (decl == nullptr) return list;
    for (Decl* derived : derivedFrom(document.analysis, decl)) {
        Decl* extended = derived->kind == DeclKind::Extension ? sema::typeOf(derived)->decl : nullptr;
        list.push_back(itemOf(extended != nullptr && !sema::isInLibrary(extended) ? extended : derived));
    }
    return list;
}

}  // namespace slanglens::server
