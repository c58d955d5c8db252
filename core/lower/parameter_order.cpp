#include "lower/parameter_order.h"

#include <algorithm>

#include "base/hash.h"
#include "sema/header.h"
#include "sema/lookup.h"
#include "sema/program.h"

namespace slanglens::lower {
namespace {

using sema::Decl;
using Members = std::vector<Decl*>;

/// Takes the scope's variables, and gives the members of each namespace in it. Blocks of one name count as one.
std::vector<Members> visitScope(const Members& scope, Members& variables) {
    std::vector<Members> namespaces;
    HashMap<Name, size_t> places;
    for (Decl* member : scope) {
        if (member->kind == sema::DeclKind::Variable) variables.push_back(member);
        if (member->kind != sema::DeclKind::Namespace) continue;
        const auto [place, isNew] = places.insert({member->name, namespaces.size()});
        if (isNew) namespaces.emplace_back();
        std::ranges::copy(sema::membersOf(member), std::back_inserter(namespaces[place->second]));
    }
    return namespaces;
}

void visitModule(const sema::Module& module, Members& variables) {
    HashMap<const syntax::ParsedFile*, Members> byFile;
    for (Decl* member : sema::membersOf(module.root)) byFile[member->file].push_back(member);
    std::vector<Members> scopes = visitScope(byFile[module.files.front()], variables);
    for (const syntax::ParsedFile* file : std::span(module.files).subspan(1)) scopes.push_back(byFile[file]);
    for (size_t next = 0; next < scopes.size(); ++next) {
        for (Members& inner : visitScope(scopes[next], variables)) scopes.push_back(std::move(inner));
    }
}

}  // namespace

std::vector<Decl*> globalsInBindingOrder(const sema::Module& main) {
    Members variables;
    std::vector<const sema::Module*> modules{&main};
    HashSet<const sema::Module*> seen{&main, main.root->program().core(), nullptr};
    for (size_t next = 0; next < modules.size(); ++next) {
        visitModule(*modules[next], variables);
        for (const sema::Import& import : modules[next]->imports) {
            if (seen.insert(import.module).second) modules.push_back(import.module);
        }
    }
    return variables;
}

}  // namespace slanglens::lower
