#include "gradcheck/given_choices.h"

#include "sema/body.h"
#include "sema/check.h"
#include "sema/flow/walk.h"
#include "sema/header.h"
#include "sema/program.h"

namespace slanglens::gradcheck {

namespace {

using syntax::Modifier;

/// Empty for a variable that the check varies, or that nothing can change.
std::string assumptionOn(const sema::Decl* variable) {
    if (variable->kind != sema::DeclKind::Variable || sema::isInLibrary(variable)) return {};
    if (variable->has(Modifier::Extern) || sema::isSpecializationConstant(variable))
        return fmt::format("'{}' has the value that the source gives it, and not a host's", variable->name);
    const bool isShared = variable->has(Modifier::Const) || variable->has(Modifier::GroupShared);
    return variable->has(Modifier::Static) && !isShared ? fmt::format("'{}' starts at its first value", variable->name)
                                                        : "";
}

}  // namespace

ChoiceFinder::ChoiceFinder(std::span<sema::Module* const> modules) {
    for (const sema::Module* module : modules) {
        sema::forEachDecl(module->root, [&](sema::Decl* decl) {
            if (!decl->isSynthesized && decl->syntax != nullptr && decl->syntax->body != nullptr)
                functions_[{decl->range.segment, decl->range.first}] = decl;
        });
    }
}

GivenChoices ChoiceFinder::find(ir::Function* function) const {
    const auto declarationOf = [&](const ir::Function* lowered) {
        const auto found =
            lowered != nullptr ? functions_.find({lowered->range.segment, lowered->range.first}) : functions_.end();
        return found != functions_.end() ? found->second : nullptr;
    };
    std::set<const sema::Decl*> tested{declarationOf(function)};
    std::set<sema::Decl*> reached;
    for (const ir::Function* each : ir::reachableFunctions({&function, 1}, true)) {
        tested.insert({declarationOf(each->forwardRule), declarationOf(each->backwardRule)});
        reached.insert(declarationOf(each));
    }
    GivenChoices choices;
    for (sema::Decl* decl : reached) {
        const sema::Body* body = decl != nullptr ? sema::bodyOf(decl) : nullptr;
        if (body == nullptr) continue;
        for (const sema::Reference& reference : body->unit->references) {
            if (reference.decl != nullptr) choices.assumptions.insert(assumptionOn(reference.decl));
        }
        sema::flow::forEachStmt(body->root, [&](const sema::Stmt& statement) {
            if (statement.kind != sema::StmtKind::TargetSwitch || statement.statements.size() < 2) return;
            const Name name(sema::flow::displayName(decl));
            if (tested.contains(decl)) choices.switches.emplace_back(statement.syntax->range, name);
            choices.assumptions.insert(
                fmt::format("the cases of the '__target_switch' in '{}' compute the same", name));
        });
    }
    choices.assumptions.erase("");
    return choices;
}

}  // namespace slanglens::gradcheck
