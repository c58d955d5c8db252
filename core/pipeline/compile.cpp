#include "pipeline/compile.h"

#include "autodiff/differentiate.h"
#include "base/cancellation.h"
#include "base/diagnostics/execution.h"
#include "base/diagnostics/profiles.h"
#include "base/diagnostics/projects.h"
#include "ir/verifier.h"
#include "opt/passes.h"
#include "pipeline/own_roots.h"
#include "pipeline/reach.h"
#include "pipeline/target_profile.h"
#include "sema/check.h"
#include "sema/flow/capabilities.h"
#include "sema/header.h"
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

/// Only the entry points that are compiled count, and those are checked for their stage and their target. slangc
/// holds those of an import to their stages all the same.
bool isCheckedLater(const Diagnostic& diagnostic, bool isOfImport) {
    return sema::flow::isAboutEntryPoint(diagnostic) || (!isOfImport && sema::isAboutStage(diagnostic));
}

/// The note about an older form, where an error says the same to whoever needs that code.
bool isRefusedLater(const Diagnostic& note, const Obstacles& obstacles) {
    return note.kind == &diag::olderForm &&
           std::ranges::any_of(obstacles, [&](const auto& obstacle) { return obstacle.error.range == note.range; });
}

/// Reports all but the errors, and returns what stands in the way of each module.
std::vector<Obstacles> checkAll(workspace::Workspace& workspace, std::span<sema::Module* const> modules,
                                Diagnostics& diagnostics) {
    std::vector<Obstacles> obstacles;
    for (sema::Module* module : modules) {
        const bool isImport = module != modules.front();
        obstacles.push_back(workspace.obstaclesOf(*module));
        const Diagnostics found = workspace.diagnosticsOf(*module);
        for (const Diagnostic& diagnostic : found.items()) {
            // The warnings of an import are not this file's business, but a value that it was given is.
            const bool counts = !isImport || diagnostic.kind == &diag::assumedValue;
            if (counts && diagnostic.severity != Severity::Error && diagnostic.kind != &diag::unknownValue &&
                !isRefusedLater(diagnostic, obstacles.back()) && !isCheckedLater(diagnostic, isImport))
                diagnostics.add(diagnostic);
        }
        std::erase_if(obstacles.back(), [&](const auto& obstacle) { return isCheckedLater(obstacle.error, isImport); });
    }
    return obstacles;
}

/// Reports the errors that `check` shows. Where there is none, it reports what else is in the way.
void reportAll(workspace::Workspace& workspace, std::span<sema::Module* const> modules,
               std::span<const Obstacles> obstacles, Diagnostics& diagnostics) {
    const Diagnostics shown = errorsOf(workspace, modules);
    diagnostics.append(shown);
    for (const Obstacles& ofModule : obstacles) {
        if (shown.size() == 0 && !ofModule.empty()) diagnostics.add(ofModule.front().error);
    }
}

/// Selects in modules that have errors. Returns false when it reported one.
bool selectAround(workspace::Workspace& workspace, const Selection& selection, const Goal& goal,
                  std::span<const Obstacles> obstacles, lower::Request& request, Diagnostics& diagnostics) {
    Diagnostics ofSelection;
    if (selection.stopsAtAnyError || !select(selection, goal.fallback, goal.derivation, request, ofSelection)) {
        // An error may be why the function was not found, or does not fit.
        reportAll(workspace, request.modules, obstacles, diagnostics);
        diagnostics.append(ofSelection);
        return false;
    }
    diagnostics.append(ofSelection);
    const Diagnostics shown = errorsOf(workspace, request.modules);
    const Diagnostics reached = avoidObstacles(request, obstacles, goal.arguments);
    if (reached.size() == 0 && shown.size() > 0)
        diagnostics.report(shown.items().front().range, diag::errorsElsewhere, shown.items().front().message);
    if (reached.size() == 0) return true;
    // A missing file is the likely cause of whatever was reached that `check` does not show.
    bool lacksFile = false;
    for (const Diagnostic& error : shown.items()) {
        if (!diag::isMissingFile(error.kind)) continue;
        diagnostics.add(error);
        lacksFile = true;
    }
    for (const Diagnostic& error : reached.items()) {
        const bool isShown = std::ranges::count(shown.items(), error.range, &Diagnostic::range) != 0;
        if (!lacksFile || (isShown ? !diag::isMissingFile(error.kind) : diag::isOwnCause(error.kind)))
            diagnostics.add(error);
    }
    return false;
}

}  // namespace

std::vector<sema::Module*> modulesOf(workspace::Workspace& workspace, const std::string& path,
                                     Diagnostics& diagnostics) {
    sema::Module* module = workspace.moduleOf(path);
    if (module == nullptr) {
        diagnostics.report({}, diag::cannotRead, path);
        return {};
    }
    std::vector<sema::Module*> modules{module};
    for (sema::Module* imported : workspace.closureOf(*module)) {
        if (imported != module) modules.push_back(imported);
    }
    return modules;
}

Diagnostics errorsOf(workspace::Workspace& workspace, std::span<sema::Module* const> modules) {
    Diagnostics errors;
    for (sema::Module* module : modules) {
        const Diagnostics found = workspace.diagnosticsOf(*module);
        for (const Diagnostic& diagnostic : found.items()) {
            if (diagnostic.severity == Severity::Error && !diag::isOfOtherBranch(diagnostic.kind) &&
                !isCheckedLater(diagnostic, module != modules.front()))
                errors.add(diagnostic);
        }
    }
    return errors;
}

std::vector<sema::Module*> checkedModules(workspace::Workspace& workspace, const std::string& path,
                                          Diagnostics& diagnostics) {
    std::vector<sema::Module*> modules = modulesOf(workspace, path, diagnostics);
    reportAll(workspace, modules, checkAll(workspace, modules, diagnostics), diagnostics);
    if (diagnostics.hasErrors()) return {};
    return modules;
}

std::unique_ptr<ir::Module> lowerSelection(workspace::Workspace& workspace, const Selection& selection,
                                           const Goal& goal, Diagnostics& diagnostics) {
    lower::Request request;
    request.modules = modulesOf(workspace, selection.path, diagnostics);
    Diagnostics remarks;
    const std::vector<Obstacles> obstacles = checkAll(workspace, request.modules, remarks);
    request.target = goal.target;
    request.namesConstants = goal.namesConstants;
    request.matrixLayout = selection.matrixLayout;
    request.initializesAll = selection.initializesAll;
    request.keepsSource = goal.keepsSource;
    if (!selection.allowsExperiments) refuseExperiments(request.modules, diagnostics);
    if (request.modules.empty()) return nullptr;
    for (sema::Decl* function : goal.companions) request.roots.push_back({sema::selfRef(function), std::nullopt});
    const bool isSelected = std::ranges::all_of(obstacles, &Obstacles::empty)
                                ? select(selection, goal.fallback, goal.derivation, request, diagnostics)
                                : selectAround(workspace, selection, goal, obstacles, request, diagnostics);
    diagnostics.append(remarks);
    if (!isSelected) return nullptr;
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

OwnRoots::OwnRoots(workspace::Workspace& workspace, const Selection& selection, Diagnostics& diagnostics) {
    request.modules = modulesOf(workspace, selection.path, diagnostics);
    request.matrixLayout = selection.matrixLayout;
    request.initializesAll = selection.initializesAll;
    Diagnostics remarks;
    obstacles_ = checkAll(workspace, request.modules, remarks);
    for (const Diagnostic& remark : remarks.items()) {
        if (remark.kind == &diag::assumedValue) diagnostics.add(remark);
    }
    if (!request.modules.empty() && !selectConformances(selection, request, diagnostics)) request.modules.clear();
}

std::unique_ptr<ir::Module> OwnRoots::lower(const sema::Term* root, sema::Terms named, Diagnostics& diagnostics) const {
    lower::Request own = request;
    own.roots = {{root, std::nullopt}};
    if (!std::ranges::all_of(obstacles_, &Obstacles::empty)) {
        const Diagnostics reached = avoidObstacles(own, obstacles_, named);
        diagnostics.append(reached);
        if (reached.size() > 0) return nullptr;
    }
    std::unique_ptr<ir::Module> module = lower::lower(own, diagnostics);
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
