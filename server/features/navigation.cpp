#include "server/features/navigation.h"

#include <algorithm>

#include "sema/differentiation.h"
#include "sema/types.h"
#include "server/features/support/directives.h"
#include "server/features/support/guesses.h"
#include "server/features/support/relations.h"

namespace slanglens::server {
namespace {

using sema::RuleKind;
using sema::TermKind;

std::vector<FileRange> placesOf(const std::vector<Decl*>& decls) {
    std::vector<FileRange> places;
    for (const Decl* decl : decls) {
        if (decl != nullptr && decl->range.valid()) places.push_back(nameRangeOf(decl));
    }
    return places;
}

/// The written function that `fwd_diff(f)` or `bwd_diff(f)` runs, or else the one that it is generated from.
sema::DeclRef sourceOfDerivative(const Document& document, const sema::Term* derivative) {
    if (derivative->kind != TermKind::Forward && derivative->kind != TermKind::Backward) return derivative;
    const sema::DeclRef primal = sourceOfDerivative(document, (*derivative)[0]);
    if (primal->kind != TermKind::Ref) return primal;
    const RuleKind kind = derivative->kind == TermKind::Forward ? RuleKind::Forward : RuleKind::Backward;
    if (const sema::DeclRef rule = sema::writtenRuleOf(&document.module, primal, kind)) return rule;
    if (const sema::DeclRef substitute = sema::writtenRuleOf(&document.module, primal, RuleKind::PrimalSubstitute)) {
        const sema::DeclRef rule = sema::writtenRuleOf(&document.module, substitute, kind);
        return rule != nullptr ? rule : substitute;
    }
    return primal;
}

/// The type that someone means by an array, a pointer or a buffer of it.
Decl* declarationOfType(sema::Type type) {
    if (type == nullptr) return nullptr;
    if (type->kind == TermKind::Parameter) return type->decl;
    if (type->kind != TermKind::Ref) return type->arguments.empty() ? nullptr : declarationOfType((*type)[0]);
    if (sema::isInLibrary(type->decl) && !type->arguments.empty()) {
        Decl* element = declarationOfType((*type)[0]);
        if (element != nullptr && isTypeDeclaration(element) && !sema::isInLibrary(element)) return element;
    }
    return type->decl;
}

Decl* declarationAt(const Document& document, uint32_t offset) {
    const std::optional<Use> use = useAt(document, offset);
    return use ? use->decl : nullptr;
}

}  // namespace

std::vector<FileRange> definitions(const Document& document, uint32_t offset) {
    if (const std::optional<MacroAt> macro = macroAt(document, offset)) return {macro->definition->nameRange};
    if (const std::optional<FileLink> link = fileLinkAt(document, offset)) return {{link->target, 0, 0}};
    const std::optional<Use> use = likelyUseAt(document, offset);
    if (!use) return {};
    if (use->role == Role::Derivative && use->target != nullptr)
        return placesOf({sourceOfDerivative(document, use->target)->decl});
    if (use->decl != nullptr && use->decl->kind == DeclKind::Module)
        return {{use->decl->module->files.front()->file, 0, 0}};
    if (use->decl != nullptr) return placesOf({use->decl});
    const std::string_view word = textOf(document.sources(), use->range);
    return word == "this" || word == "This" ? placesOf({declarationOfType(use->type)}) : std::vector<FileRange>();
}

std::vector<FileRange> declarations(const Document& document, uint32_t offset) {
    if (Decl* decl = declarationAt(document, offset)) {
        std::vector<Decl*> found = requirementsOf(decl);
        for (const sema::RuleLink& link : sema::ruleLinksOf(&document.module)) {
            if (link.rule == decl) found.push_back(link.primal);
        }
        if (!found.empty()) return placesOf(found);
    }
    return definitions(document, offset);
}

std::vector<FileRange> typeDefinitions(const Document& document, uint32_t offset) {
    const std::optional<Use> use = useAt(document, offset);
    if (!use) return {};
    const bool hasType = use->decl != nullptr && use->decl->kind != DeclKind::Namespace &&
                         use->decl->kind != DeclKind::Module && use->decl->kind != DeclKind::Attribute;
    return placesOf({declarationOfType(use->type == nullptr && hasType ? sema::typeOf(use->decl) : use->type)});
}

std::vector<FileRange> implementations(const Document& document, uint32_t offset) {
    Decl* decl = declarationAt(document, offset);
    if (decl == nullptr) return {};
    std::vector<Decl*> found;
    const auto append = [&](const std::vector<Decl*>& more) {
        for (Decl* other : more) {
            if (std::find(found.begin(), found.end(), other) == found.end()) found.push_back(other);
        }
    };
    if (decl->kind == DeclKind::Interface || decl->kind == DeclKind::Struct) {
        append(derivedFrom(document.analysis, decl));
        for (size_t index = 0; index < found.size(); ++index) {
            if (found[index]->kind == DeclKind::Interface) append(derivedFrom(document.analysis, found[index]));
        }
    }
    if (sema::isRequirement(decl)) append(satisfiersOf(document.analysis, decl));
    if (isCallable(decl)) append(rulesOf(document.analysis, decl));
    return placesOf(found);
}

std::vector<DocumentLink> documentLinks(const Document& document) {
    std::vector<DocumentLink> links;
    for (const FileLink& link : fileLinksOf(document)) links.push_back({link.range, link.target});
    return links;
}

}  // namespace slanglens::server
