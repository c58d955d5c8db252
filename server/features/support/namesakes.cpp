#include "server/features/support/namesakes.h"

#include <algorithm>

#include "base/cancellation.h"
#include "sema/check.h"
#include "sema/conformance.h"
#include "sema/decls/declare.h"
#include "sema/lookup.h"
#include "sema/types.h"
#include "syntax/file_tokens.h"
#include "syntax/lexer.h"

namespace slanglens::server {
namespace {

using syntax::Modifier;

/// Finds where a name is written in the macros of one module.
class MacroSpellings {
public:
    MacroSpellings(const Document& module, Name name) : module_(module), name_(name) {}

    /// In the definition of the macro that is used at `place`, or of one that it uses.
    std::vector<FileRange> at(FileRange place) {
        const auto [known, isNew] = known_.try_emplace(Name(textOf(module_.sources(), place)));
        if (!isNew) return known->second;
        if (definitions_.empty()) {
            for (const syntax::ParsedFile* file : module_.module.files) {
                for (const syntax::MacroDefinition& macro : file->tokens->record.macros)
                    definitions_[macro.name].push_back(&macro);
            }
        }
        std::vector<Name> waiting{known->first};
        HashSet<Name> seen{known->first};
        while (!waiting.empty()) {
            const Name next = waiting.back();
            waiting.pop_back();
            for (const syntax::MacroDefinition* macro : definitions_[next]) {
                if (!macro->range.valid()) continue;
                const uint32_t start = macro->range.begin;
                const std::string text(textOf(module_.sources(), macro->range));
                for (const syntax::Token& token : syntax::lexWithComments(macro->range.file, text)) {
                    if (std::ranges::find(macro->parameters, token.text) != macro->parameters.end()) continue;
                    if (token.text == name_)
                        known.value().push_back(
                            {macro->range.file, start + token.range.begin, start + token.range.end});
                    if (definitions_.contains(token.text) && seen.insert(token.text).second)
                        waiting.push_back(token.text);
                }
            }
        }
        return known->second;
    }

private:
    const Document& module_;
    Name name_;
    HashMap<Name, std::vector<const syntax::MacroDefinition*>> definitions_;
    HashMap<Name, std::vector<FileRange>> known_;
};

bool isSameFunction(Decl* first, Decl* second) {
    return qualifiedName(first) == qualifiedName(second) && sema::haveSameSignature(first, second);
}

/// Modules that do not see each other have types of their own, so parameters are compared as they are written out.
bool mayLink(Decl* first, Decl* second) {
    if (qualifiedName(first) != qualifiedName(second)) return false;
    if (isTypeDeclaration(first)) return isTypeDeclaration(second);
    const auto isAlike = [](Decl* a, Decl* b) { return toString(typeOf(a)) == toString(typeOf(b)); };
    return first->kind == second->kind && (first->kind != DeclKind::Function ||
                                           std::ranges::equal(parametersOf(first), parametersOf(second), isAlike));
}

/// A type may take on an interface far from where the member is, as in `extension S : I {}`.
void addInheritedTies(Decl* owner, Name name, std::vector<Tie>& ties) {
    const sema::Type self = sema::thisTypeOf(owner);
    if (self == nullptr || self->hasError) return;
    for (const sema::Conformance& conformance : sema::conformancesOf(owner, self)) {
        if (!sema::isRefTo(conformance.interface, DeclKind::Interface)) continue;
        for (Decl* requirement : sema::membersOf(conformance.interface->decl)) {
            if (requirement->name != name) continue;
            for (const sema::Found& found : sema::lookupMember(owner, self, name)) {
                if (found.decl->parent != owner && !sema::isRequirement(found.decl) && !found.decl->isSynthesized &&
                    satisfies(found.decl, requirement, self, conformance))
                    ties.emplace_back(found.decl, requirement);
            }
        }
    }
}

}  // namespace

std::vector<Tie> tiesIn(const Document& module, const std::vector<Use>& uses, const std::vector<Name>& names) {
    std::vector<Tie> ties;
    std::vector<Decl*> functions;
    for (const Use& use : uses) {
        if (use.role != Role::Declaration || use.decl == nullptr) continue;
        for (Decl* requirement : requirementsOf(use.decl)) ties.emplace_back(use.decl, requirement);
        if (use.decl->kind == DeclKind::Function && !isLocal(use.decl)) functions.push_back(use.decl);
    }
    for (Decl* function : functions) {
        if (function->syntax == nullptr || function->syntax->body != nullptr || sema::isRequirement(function)) continue;
        for (Decl* other : functions) {
            if (other != function && isSameFunction(function, other)) ties.emplace_back(function, other);
        }
    }
    sema::forEachDecl(module.module.root, [&](Decl* decl) {
        if ((decl->kind != DeclKind::Struct && decl->kind != DeclKind::Extension) || sema::basesOf(decl).empty())
            return;
        for (const Name name : names) addInheritedTies(decl, name, ties);
    });
    return ties;
}

std::vector<Tie> linkTiesAmong(const std::vector<Use>& uses) {
    std::vector<Decl*> linked;
    std::vector<Decl*> externs;
    Identities seen;
    for (const Use& use : uses) {
        if (use.role != Role::Declaration || use.decl == nullptr) continue;
        const bool isExtern = use.decl->has(Modifier::Extern);
        if ((!isExtern && !use.decl->has(Modifier::Export)) || !seen.emplace(use.decl).second) continue;
        linked.push_back(use.decl);
        const auto isItsKind = [&](Decl* other) { return mayLink(other, use.decl); };
        if (isExtern && std::ranges::none_of(externs, isItsKind)) externs.push_back(use.decl);
    }
    std::vector<Tie> ties;
    for (Decl* external : externs) {
        for (Decl* other : linked) {
            if (other != external && mayLink(external, other)) ties.emplace_back(external, other);
        }
    }
    return ties;
}

std::vector<Use> usesAmong(std::vector<Use> uses, const Identities& decls) {
    std::erase_if(uses, [&](const Use& use) {
        return use.decl == nullptr || use.decl->name != decls.begin()->name || use.role == Role::Derivative ||
               !decls.contains(Identity(use.decl));
    });
    std::ranges::sort(uses, {}, [](const Use& use) { return std::tuple(use.range.file, use.range.begin, use.role); });
    uses.erase(std::ranges::unique(uses, {}, &Use::range).begin(), uses.end());
    return uses;
}

Namesakes::Namesakes(const FileGraph& graph, Decl* decl) {
    const SourceManager& sources = decl->program().sources();
    HashSet<const sema::Module*> seen;
    const auto search = [&](const FileGraph::Paths& paths) {
        for (const Document& module : graph.modulesReading(paths)) {
            if (seen.insert(&module.module).second) add(module, decl->name);
        }
    };
    const FileGraph::Paths holders = graph.filesWith(wordOf(decl->name));
    if (isLocal(decl)) {
        search({sources.file(nameRangeOf(decl).file).path()});
        // Only a header's macro can tie a local to what is in other files.
        const auto isElsewhere = [&](FileRange place) { return place.file != nameRangeOf(decl).file; };
        const auto leadsElsewhere = [&](const auto& places) { return std::ranges::any_of(places, isElsewhere); };
        for (size_t index = 0, count = uses.size(); index < count; ++index) {
            if (uses[index].decl == nullptr || Identity(uses[index].decl) != Identity(decl)) continue;
            if (!leadsElsewhere(spellings[index])) continue;
            search(holders);
            break;
        }
    } else {
        search(holders);
        // A conformance that ties a member has its type's name or its interface's, and perhaps not the member's.
        std::set<std::string> owners;
        for (Decl* member : familyOf(decl, false)) {
            if (member->parent == nullptr || !isTypeDeclaration(member->parent) || sema::isInLibrary(member)) continue;
            if (!owners.insert(member->parent->name.str()).second) continue;
            FileGraph::Paths paths = graph.filesWith(member->parent->name.text());
            std::erase_if(paths, [&](const std::string& path) {
                return !sema::isRequirement(member) && !hasWord(graph.files().at(path).text, "extension");
            });
            search(paths);
        }
    }
    for (const Tie& tie : linkTiesAmong(uses)) ties.push_back(tie);

    std::map<std::pair<FileId, uint32_t>, Decl*> meanings;
    for (size_t index = 0; index < uses.size(); ++index) {
        const Use& use = uses[index];
        if (use.decl == nullptr) continue;
        for (const FileRange place : spellings[index]) {
            Decl* first = meanings.try_emplace({place.file, place.begin}, use.decl).first->second;
            if (Identity(first) != Identity(use.decl))
                (place == use.range ? ties : macroTies).emplace_back(first, use.decl);
        }
    }
}

void Namesakes::add(const Document& module, Name name) {
    checkCancelled();
    modules.push_back(module);
    const std::vector<Use> found = usesInModule(module, {name});
    MacroSpellings macros(module, name);
    for (const Use& use : found) {
        const std::string_view written = textOf(module.sources(), use.range);
        uses.push_back(use);
        spellings.push_back(name == written || wordOf(name) == written ? std::vector{use.range} : macros.at(use.range));
    }
    for (const Tie& tie : tiesIn(module, found, {name})) ties.push_back(tie);
}

std::vector<Decl*> Namesakes::familyOf(Decl* decl, bool followsMacros) const {
    std::multimap<Identity, Decl*> edges;
    for (const std::vector<Tie>* list : {&ties, &macroTies}) {
        if (list == &macroTies && !followsMacros) continue;
        for (const auto& [first, second] : *list) {
            edges.emplace(Identity(first), second);
            edges.emplace(Identity(second), first);
        }
    }
    std::vector<Decl*> family{decl};
    Identities seen{Identity(decl)};
    for (size_t index = 0; index < family.size(); ++index) {
        // All the types that have a `dzero` are no family.
        if (sema::isInLibrary(family[index])) continue;
        for (auto [edge, end] = edges.equal_range(Identity(family[index])); edge != end; ++edge) {
            if (seen.emplace(edge->second).second) family.push_back(edge->second);
        }
    }
    return family;
}

}  // namespace slanglens::server
