// Takes terms apart for lookup and conformance.
#include "sema/decls/terms.h"

#include <algorithm>

#include "sema/decls/declare.h"
#include "sema/terms/walk_memo.h"

namespace slanglens::sema {
namespace {

Decl* innermostParameterIn(const Term* term, WalkMemo<Decl*>& memo) {
    if (!term->hasParameters) return nullptr;
    if (term->kind == TermKind::Parameter) return term->decl;
    Decl* innermost = nullptr;
    for (const Term* part : term->arguments) {
        Decl* parameter = memo.get(part, [&] { return innermostParameterIn(part, memo); });
        if (parameter != nullptr && (innermost == nullptr || parameter->index > innermost->index)) {
            innermost = parameter;
        }
    }
    return innermost;
}

Module* youngestModuleIn(const Term* term, WalkMemo<Module*>& memo) {
    Module* youngest = term->decl != nullptr ? term->decl->module : programOf(term).core();
    for (const Term* part : term->arguments) {
        if (part->unit->serial <= youngest->unit.serial) continue;
        Module* module = memo.get(part, [&] { return youngestModuleIn(part, memo); });
        if (module->unit.serial > youngest->unit.serial) youngest = module;
    }
    return youngest;
}

}  // namespace

bool isPackTerm(const Term* term) {
    switch (term->kind) {
    case TermKind::Pack:
    case TermKind::Expand: return true;
    case TermKind::Parameter: return isPack(term->decl);
    case TermKind::PackQuery: return static_cast<PackQuery>(term->op) >= PackQuery::TrimFirst;
    default: return false;
    }
}

const Term* elementOf(const Term* pack) {
    return pack->kind == TermKind::Expand ? (*pack)[0] : intern(programOf(pack), TermKind::Each, nullptr, {&pack, 1});
}

const Term* expandOver(const Term* pattern, const Term* pack) {
    if (pattern->kind == TermKind::Each) return (*pattern)[0];
    std::vector<const Term*> parts{pattern};
    if (pack->kind == TermKind::Expand) {
        parts.insert(parts.end(), pack->arguments.begin() + 1, pack->arguments.end());
    } else {
        parts.push_back(pack);
    }
    return makeTerm(programOf(pack), TermKind::Expand, parts);
}

bool isWitness(const Term* term) {
    switch (term->kind) {
    case TermKind::Ref: return term->decl->kind == DeclKind::Inheritance;
    case TermKind::Parameter: return term->decl->kind == DeclKind::Constraint;
    case TermKind::Select: return isWitness((*term)[1]);
    case TermKind::Pack:
    case TermKind::Each:
    case TermKind::Expand:
    case TermKind::PackQuery: return !term->arguments.empty() && isWitness((*term)[0]);
    default: return term->kind >= TermKind::OpenedWitness;
    }
}

bool isSame(const Term* first, const Term* second) {
    if (first == second || (isWitness(first) && isWitness(second))) return true;
    if (first->kind != second->kind || first->decl != second->decl || first->op != second->op) return false;
    if (first->kind == TermKind::Constant) {
        return !isFloat(first->value.kind) && first->value.payload == second->value.payload;
    }
    return std::ranges::equal(first->arguments, second->arguments, isSame);
}

Decl* interfaceOf(Decl* requirement) {
    while (requirement->kind != DeclKind::Interface) requirement = requirement->parent;
    return requirement;
}

Type selfArgumentOf(DeclRef requirement) {
    return (*requirement)[genericParameters(interfaceOf(requirement->decl)).size()];
}

Witness witnessArgumentOf(DeclRef requirement) {
    return (*requirement)[genericParameters(interfaceOf(requirement->decl)).size() + 1];
}

Witness rootOf(Witness witness) {
    while (isRefTo(witness, DeclKind::Inheritance) && witness->decl->parent->kind == DeclKind::Interface) {
        witness = witnessArgumentOf(witness);
    }
    return witness;
}

Decl* innermostParameterOf(const Term* term) {
    WalkMemo<Decl*> memo;
    return innermostParameterIn(term, memo);
}

Module* youngestModuleOf(const Term* term) {
    WalkMemo<Module*> memo;
    return youngestModuleIn(term, memo);
}

Decl* siteOf(const Term* term) {
    Decl* parameter = innermostParameterOf(term);
    Module* module = youngestModuleOf(term);
    return parameter != nullptr && parameter->module == module ? parameter->parent : module->root;
}

}  // namespace slanglens::sema
