#include "server/features/support/relations.h"

#include <algorithm>

#include "sema/differentiation.h"
#include "sema/types.h"
#include "server/features/support/directives.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

void addOnce(std::vector<Decl*>& list, Decl* decl) {
    const Identity identity(decl);
    if (std::none_of(list.begin(), list.end(), [&](Decl* other) { return Identity(other) == identity; }))
        list.push_back(decl);
}

/// A word that every use of it has. Operators, subscripts and constructors are used without their name.
std::string_view wordOf(const Decl* decl) {
    const std::string_view name = decl->name.text();
    if (decl->kind == DeclKind::Struct && name.ends_with("Attribute")) return name.substr(0, name.rfind("Attribute"));
    return isIdentifier(name) && decl->kind != DeclKind::Constructor && decl->kind != DeclKind::Subscript ? name : "";
}

/// Those that have the word, or that use a macro that has it.
std::vector<Document> documentsReaching(Analysis& analysis, std::string_view word) {
    std::vector<Document> documents;
    HashSet<FileId> seen;
    std::vector<Name> words{Name(word)};
    for (size_t index = 0; index < words.size(); ++index) {
        for (const Document& document : documentsWith(analysis, words[index].text())) {
            if (seen.insert(document.file).second) documents.push_back(document);
            for (const syntax::MacroDefinition& macro : recordOf(document).macros) {
                if (word.empty() || macro.range.file != document.file) continue;
                const bool hasWord =
                    textOf(document.sources(), macro.range).find(words[index].text()) != std::string_view::npos;
                if (hasWord && std::find(words.begin(), words.end(), macro.name) == words.end())
                    words.push_back(macro.name);
            }
        }
    }
    return documents;
}

}  // namespace

std::vector<Decl*> derivedFrom(Analysis& analysis, Decl* base) {
    std::vector<Decl*> found;
    const Identity identity(base);
    for (const Document& document : documentsWith(analysis, base->name.text())) {
        forEachDeclIn(document, wholeOf(document), [&](Decl* decl) {
            if (decl->syntax->bases.empty() || decl->kind == DeclKind::AssociatedType) return;
            for (Decl* inheritance : sema::basesOf(decl)) {
                const sema::Type type = sema::typeOf(inheritance);
                if (type->kind == sema::TermKind::Ref && Identity(type->decl) == identity) addOnce(found, decl);
            }
        });
    }
    return found;
}

std::vector<Decl*> satisfiersOf(Analysis& analysis, Decl* requirement) {
    std::vector<Decl*> found;
    const Identity identity(requirement);
    for (const Document& document :
         documentsWith(analysis, isIdentifier(requirement->name.text()) ? requirement->name.text() : "operator")) {
        forEachDeclIn(document, wholeOf(document), [&](Decl* decl) {
            if (decl->name != requirement->name) return;
            for (Decl* satisfied : requirementsOf(decl)) {
                if (Identity(satisfied) == identity) addOnce(found, decl);
            }
        });
    }
    return found;
}

std::vector<Decl*> rulesOf(Analysis& analysis, Decl* primal) {
    std::vector<sema::Module*> modules{primal->module};
    for (const Document& document : documentsWith(analysis, wordOf(primal))) {
        if (std::find(modules.begin(), modules.end(), &document.module) == modules.end())
            modules.push_back(&document.module);
    }
    std::vector<Decl*> found;
    const Identity identity(primal);
    for (sema::Module* module : modules) {
        for (const sema::RuleLink& link : sema::ruleLinksOf(module)) {
            if (Identity(link.primal) == identity) addOnce(found, link.rule);
        }
    }
    return found;
}

std::vector<Decl*> familyOf(Analysis& analysis, Decl* decl) {
    std::vector<Decl*> family{decl};
    for (size_t index = 0; index < family.size(); ++index) {
        Decl* member = family[index];
        for (Decl* requirement : requirementsOf(member)) addOnce(family, requirement);
        // All the types that have a `dzero` are no family.
        if (!sema::isRequirement(member) || isBuiltin(member)) continue;
        for (Decl* satisfier : satisfiersOf(analysis, member)) addOnce(family, satisfier);
    }
    return family;
}

std::vector<Use> usesOf(const Document& document, const std::vector<Decl*>& family, bool isWorkspaceWide) {
    Decl* first = family.front();
    const std::vector<Identity> identities(family.begin(), family.end());
    std::vector<Document> documents;
    if (isWorkspaceWide && !isLocal(first)) documents = documentsReaching(document.analysis, wordOf(first));
    if (std::none_of(documents.begin(), documents.end(),
                     [&](const Document& other) { return other.file == document.file; })) {
        documents.push_back(document);
    }
    const Decl* outermost = first;
    while (isLocal(outermost)) outermost = outermost->parent;

    std::vector<Use> found;
    for (const Document& other : documents) {
        const bool isConfined = outermost != first && extentOf(outermost).file == other.file;
        const size_t start = found.size();
        for (const Use& use : usesIn(other, isConfined ? extentOf(outermost) : wholeOf(other), wordOf(first))) {
            if (use.decl == nullptr || use.decl->name != first->name || use.role == Role::Derivative) continue;
            if (std::find(identities.begin(), identities.end(), Identity(use.decl)) != identities.end())
                found.push_back(use);
        }
        std::sort(found.begin() + static_cast<ptrdiff_t>(start), found.end(), [](const Use& a, const Use& b) {
            return std::pair(a.range.begin, a.role) < std::pair(b.range.begin, b.role);
        });
    }
    found.erase(std::unique(found.begin(), found.end(), [](const Use& a, const Use& b) { return a.range == b.range; }),
                found.end());
    return found;
}

}  // namespace slanglens::server
