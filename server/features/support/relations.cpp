#include "server/features/support/relations.h"

#include <algorithm>

#include "sema/differentiation.h"
#include "sema/types.h"
#include "server/features/support/namesakes.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

void addOnce(std::vector<Decl*>& list, Decl* decl) {
    const Identity identity(decl);
    if (std::none_of(list.begin(), list.end(), [&](Decl* other) { return Identity(other) == identity; }))
        list.push_back(decl);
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
    for (const Document& document : documentsWith(analysis, wordOf(primal->name))) {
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

std::vector<Use> usesOf(const Document& document, const std::vector<Decl*>& decls, bool isWorkspaceWide) {
    Decl* first = decls.front();
    const Decl* outermost = first;
    while (isLocal(outermost)) outermost = outermost->parent;
    std::vector<Use> found;
    if (isWorkspaceWide && outermost == first) {
        found = Namesakes(FileGraph(document), first).uses;
    } else {
        const bool isConfined = outermost != first && extentOf(outermost).file == document.file;
        found = usesIn(document, isConfined ? extentOf(outermost) : wholeOf(document), wordOf(first->name));
    }
    return usesAmong(std::move(found), Identities(decls.begin(), decls.end()));
}

}  // namespace slanglens::server
