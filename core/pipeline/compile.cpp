#include "pipeline/compile.h"

#include "autodiff/differentiate.h"
#include "base/cancellation.h"
#include "base/diagnostics/execution.h"
#include "base/diagnostics/profiles.h"
#include "ir/verifier.h"
#include "opt/passes.h"
#include "pipeline/target_profile.h"
#include "sema/check.h"
#include "sema/flow/capabilities.h"
#include "sema/stage_checks.h"

namespace slanglens::pipeline {
namespace {

void refuseExperiments(std::span<sema::Module* const> modules, Diagnostics& diagnostics) {
    for (const sema::Module* module : modules) {
        if (sema::isInLibrary(module->root)) continue;
        sema::forEachDecl(module->root, [&](const sema::Decl* decl) {
            if (decl->syntax != nullptr && decl->syntax->keyword == "__func_extension")
                diagnostics.report(decl->range, diag::needsExperimentalFeature);
        });
    }
}

}  // namespace

std::vector<sema::Module*> checkedModules(workspace::Workspace& workspace, const std::string& path,
                                          Diagnostics& diagnostics) {
    sema::Module* module = workspace.moduleOf(path);
    if (module == nullptr) {
        diagnostics.report({}, diag::cannotRead, path);
        return {};
    }
    // Only the entry points that are compiled count, and those are checked for their stage and their target.
    // slangc holds those of an import to their stages all the same.
    const Diagnostics own = workspace.diagnosticsOf(*module);
    for (const Diagnostic& diagnostic : own.items()) {
        if (!sema::flow::isAboutEntryPoint(diagnostic) && !sema::isAboutStage(diagnostic)) diagnostics.add(diagnostic);
    }
    std::vector<sema::Module*> modules{module};
    for (sema::Module* imported : workspace.closureOf(*module)) {
        if (imported == module) continue;
        modules.push_back(imported);
        // What lies behind each import is in this list too, so it need not be walked again for each.
        const Diagnostics theirs = workspace.ownDiagnosticsOf(*imported);
        for (const Diagnostic& diagnostic : theirs.items()) {
            if (diagnostic.severity == Severity::Error && !sema::flow::isAboutEntryPoint(diagnostic))
                diagnostics.add(diagnostic);
        }
    }
    if (diagnostics.hasErrors()) return {};
    return modules;
}

std::unique_ptr<ir::Module> lowerSelection(workspace::Workspace& workspace, const Selection& selection,
                                           const Goal& goal, Diagnostics& diagnostics) {
    lower::Request request;
    request.modules = checkedModules(workspace, selection.path, diagnostics);
    request.target = goal.target;
    request.matrixLayout = selection.matrixLayout;
    request.initializesAll = selection.initializesAll;
    if (!selection.allowsExperiments) refuseExperiments(request.modules, diagnostics);
    if (request.modules.empty() || !select(selection, goal.fallback, goal.derivation, request, diagnostics))
        return nullptr;
    for (const lower::Root& root : request.roots) {
        if (root.stage && root.function->kind == sema::TermKind::Ref &&
            workspace.optionsOf(*request.modules.front()).checksCapabilities) {
            sema::flow::checkEntryPoint(root.function->decl, *root.stage, goal.target, diagnostics);
            if (selection.isHeldToProfile)
                holdToProfile(selection, root.function->decl, *root.stage, goal.target, diagnostics);
        }
    }
    if (diagnostics.hasErrors()) return nullptr;
    if (!goal.arguments.empty()) {
        const sema::Term* instance = findInstance(request.modules, selection.declaration, goal.arguments);
        if (instance == nullptr) {
            diagnostics.report(selection.declaration->range, diag::noInstance, selection.declaration->name);
            return nullptr;
        }
        const sema::Term*& root = request.roots.front().function;
        root = sema::makeTerm(selection.declaration->program(), root->kind, {&instance, 1});
    }
    checkCancelled();
    std::unique_ptr<ir::Module> module = lower::lower(request, diagnostics);
    if (module != nullptr) ir::verifyIfAsked(*module, "lowering");
    return module;
}

bool finish(ir::Module& module, Diagnostics& diagnostics) {
    if (!autodiff::differentiate(module, diagnostics)) return false;
    ir::verifyIfAsked(module, "differentiation");
    opt::optimize(module);
    return true;
}

}  // namespace slanglens::pipeline
