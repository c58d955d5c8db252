#include "gradcheck/functions.h"

#include <algorithm>
#include <set>

#include "pipeline/compile.h"
#include "pipeline/selection.h"
#include "sema/check.h"
#include "sema/differentiation.h"
#include "sema/header.h"
#include "sema/types.h"

namespace slanglens::gradcheck {

namespace {

constexpr size_t mostVariants = 16;
constexpr size_t mostUsed = 8;

void findFunctions(sema::Decl* scope, std::vector<sema::Decl*>& found) {
    using sema::DeclKind;
    for (sema::Decl* decl : sema::membersOf(scope)) {
        if (decl->kind == DeclKind::Function || decl->kind == DeclKind::Constructor ||
            decl->kind == DeclKind::Accessor) {
            const bool isBare = sema::isRequirement(decl) && (decl->syntax == nullptr || decl->syntax->body == nullptr);
            if (!isBare && sema::differentiabilityOf(decl, sema::selfRef(decl)) != sema::Differentiability::None)
                found.push_back(decl);
        } else if (decl->kind == DeclKind::Namespace || decl->kind == DeclKind::Struct ||
                   decl->kind == DeclKind::Extension || decl->kind == DeclKind::Property ||
                   decl->kind == DeclKind::Subscript || decl->kind == DeclKind::Interface) {
            findFunctions(decl, found);
        }
    }
}

/// The type parameters that one of the program's own interfaces constrains.
std::set<uint32_t> dispatchingParameters(sema::Decl* function) {
    std::set<uint32_t> found;
    for (sema::Decl* parameter : sema::genericParameters(function)) {
        if (parameter->kind != sema::DeclKind::Constraint) continue;
        const sema::ConstraintInfo constraint = sema::constraintOf(parameter);
        if (constraint.subject->kind == sema::TermKind::Parameter && !sema::isPack(constraint.subject->decl) &&
            constraint.bound != nullptr && sema::isRefTo(constraint.bound, sema::DeclKind::Interface) &&
            constraint.bound->decl->module != function->program().core())
            found.insert(constraint.subject->decl->index);
    }
    return found;
}

/// A rule may be right for only some of the types that conform.
void addConformers(std::span<sema::Module* const> modules, sema::Decl* function,
                   std::vector<std::vector<const sema::Term*>>& variants) {
    const sema::DeclRef self = sema::selfRef(function);
    const auto isWritten = [&](sema::RuleKind kind) {
        return sema::writtenRuleOf(modules.front(), self, kind) != nullptr;
    };
    if (!isWritten(sema::RuleKind::Backward) && !isWritten(sema::RuleKind::Forward)) return;
    for (const uint32_t index : dispatchingParameters(function)) {
        const auto tryType = [&](sema::Decl* decl) {
            if (decl->kind != sema::DeclKind::Struct || variants.size() >= mostUsed ||
                !sema::genericParameters(decl).empty())
                return;
            std::vector<const sema::Term*> arguments(self->arguments.begin(), self->arguments.end());
            arguments[index] = sema::selfRef(decl);
            if (pipeline::findInstance(modules, function, arguments) != nullptr)
                variants.push_back(std::move(arguments));
        };
        for (const sema::Module* module : modules) sema::forEachDecl(module->root, tryType);
    }
}

}  // namespace

std::vector<sema::Decl*> functionsOf(workspace::Workspace& workspace, sema::Module* module, const std::string& path) {
    const auto isInFile = [&](const sema::Decl* decl) {
        return workspace.sources().resolve(decl->range).file == workspace.findFile(path);
    };
    std::vector<sema::Decl*> functions;
    findFunctions(module->root, functions);
    std::erase_if(functions, [&](const sema::Decl* decl) { return !isInFile(decl); });
    for (const sema::RuleLink& link : sema::ruleLinksOf(module)) {
        if (link.primal->module != module && isInFile(link.rule) &&
            std::find(functions.begin(), functions.end(), link.primal) == functions.end()) {
            functions.push_back(link.primal);
        }
    }
    return functions;
}

std::vector<std::vector<const sema::Term*>> variantsOf(std::span<sema::Module* const> modules, sema::Decl* function) {
    std::vector<std::vector<const sema::Term*>> variants(1);
    if (function == nullptr) return variants;
    const std::vector<const sema::Term*> used = pipeline::usedInstances(modules, function, mostUsed);
    for (size_t i = 1; i < used.size(); ++i)
        variants.emplace_back(used[i]->arguments.begin(), used[i]->arguments.end());
    addConformers(modules, function, variants);
    for (sema::Decl* parameter : sema::genericParameters(function)) {
        if (parameter->kind != sema::DeclKind::ValueParameter || sema::isPack(parameter)) continue;
        const auto add = [&](const sema::Term* value) {
            if (value == nullptr || variants.size() == mostVariants) return;
            const sema::Terms open = sema::selfRef(function)->arguments;
            variants.emplace_back(open.begin(), open.end())[parameter->index] = value;
        };
        const sema::Type type = sema::typeOf(parameter);
        if (sema::scalarKindOf(type) == ScalarKind::Bool) {
            for (const bool value : {false, true}) add(sema::makeConstant(function->program(), Scalar::ofBool(value)));
        }
        for (sema::Decl* member :
             sema::isRefTo(type, sema::DeclKind::Enum) ? sema::membersOf(type->decl) : sema::Decls()) {
            const sema::Term* value = member->kind == sema::DeclKind::EnumCase ? sema::constantOf(member) : nullptr;
            if (const std::optional<int64_t> number = value != nullptr ? sema::integerValue(value) : std::nullopt)
                add(sema::makeInteger(function->program(), *number));
        }
    }
    return variants;
}

std::vector<std::vector<const sema::Term*>> smallerVariantsOf(sema::Decl* function) {
    std::vector<std::vector<const sema::Term*>> variants;
    for (sema::Decl* parameter : function != nullptr ? sema::genericParameters(function) : sema::Decls()) {
        if (parameter->kind != sema::DeclKind::ValueParameter || sema::isPack(parameter) ||
            !isInteger(sema::scalarKindOf(sema::typeOf(parameter)).value_or(ScalarKind::Float)))
            continue;
        const sema::Terms open = sema::selfRef(function)->arguments;
        variants.emplace_back(open.begin(), open.end())[parameter->index] = sema::makeInteger(function->program(), 1);
    }
    return variants;
}

std::unique_ptr<ir::Module> lowerDerivative(workspace::Workspace& workspace, const pipeline::Selection& selection,
                                            Diagnostics& diagnostics, sema::Terms arguments) {
    for (const ir::Derivation mode : {ir::Derivation::Backward, ir::Derivation::Forward}) {
        diagnostics = {};
        std::unique_ptr<ir::Module> module = pipeline::lowerSelection(
            workspace, selection,
            {.fallback = pipeline::Fallback::DifferentiableFunctions, .derivation = mode, .arguments = arguments},
            diagnostics);
        if (module != nullptr) return module;
    }
    return nullptr;
}

}  // namespace slanglens::gradcheck
