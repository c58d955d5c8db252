// Checking a whole module: its header, each body, the flow in each, and what crosses bodies.
#include "sema/check.h"

#include "base/cancellation.h"
#include "base/diagnostic_limit.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/expressions.h"
#include "sema/body.h"
#include "sema/check_file.h"
#include "sema/flow/capabilities.h"
#include "sema/flow/checks.h"
#include "sema/flow/slangc_faults.h"
#include "sema/header.h"
#include "sema/program.h"

namespace slanglens::sema {

std::optional<Stage> stageOf(const Decl& function) {
    const syntax::Attribute* shader = function.attribute(AttributeKind::Shader);
    if (shader != nullptr)
        return shader->arguments.empty() ? std::nullopt : parseStage(shader->arguments[0]->name.text());
    if (function.has(AttributeKind::OutputTopology) && function.has(AttributeKind::NumThreads)) return Stage::Mesh;
    if (function.has(AttributeKind::NumThreads)) return Stage::Compute;
    if (function.has(AttributeKind::PatchConstantFunction)) return Stage::Hull;
    return std::nullopt;
}

void forEachDecl(Decl* root, const std::function<void(Decl*)>& visit) {
    visit(root);
    for (Decl* member : membersOf(root)) forEachDecl(member, visit);
}

namespace {

/// With no file, it checks them all.
Diagnostics check(Module& module, FileId file, bool withCapabilities) {
    const auto isChosen = [&](Decl* member) {
        return file == FileId::None || member->program().sources().resolve(member->range).file == file;
    };
    checkRootHeader(module.root, isChosen);
    Diagnostics diagnostics;
    std::vector<const BodySummary*> callers;
    std::vector<const BodySummary*> differentiators;
    std::vector<const BodySummary*> globalUsers;
    flow::CapabilityCheck capabilities(module);
    size_t errors = 0;
    size_t undeclared = 0;
    const std::function<void(Decl*)> visit = [&](Decl* decl) {
        if (errors > errorLimit) return;
        capabilities.visit(decl);
        flow::warnOfSlangcFaults(decl, diagnostics);
        if (decl->syntax == nullptr || decl->syntax->body == nullptr) return;
        checkCancelled();
        const BodySummary* summary = flow::summaryOf(decl);
        if (!summary->opaqueCalls.empty()) callers.push_back(summary);
        if (summary->hasErrors || !summary->globalReads.empty() || !summary->globalWrites.empty())
            globalUsers.push_back(summary);
        flow::confirmSuspicions(*summary, diagnostics);
        if (!summary->forwardCalls.empty() || !summary->backwardCalls.empty()) differentiators.push_back(summary);
        if (decl->body->unit == &module.unit) return;
        const Diagnostics& own = decl->body->unit->diagnostics;
        diagnostics.append(own);
        for (const Diagnostic& diagnostic : own.items()) {
            // One missing header leaves thousands of names undeclared, and those errors are never shown.
            constexpr size_t namesForOneError = 10;
            const bool counts = diagnostic.kind != &diag::undefinedName || ++undeclared % namesForOneError == 0;
            errors += diagnostic.severity == Severity::Error && counts ? 1 : 0;
        }
        if (errors > errorLimit)
            diagnostics.report(own.items().back().range, diag::limitExceeded, "the number of errors", errorLimit);
    };
    visit(module.root);
    for (Decl* member : membersOf(module.root)) {
        if (isChosen(member)) forEachDecl(member, visit);
    }
    if (withCapabilities) capabilities.finish(diagnostics);
    if (file == FileId::None) flow::checkUnsetGlobals(globalUsers, diagnostics);
    flow::checkWrittenRules(module, diagnostics);
    flow::checkOpaqueCalls(module, callers, diagnostics);
    flow::checkDerivativeCalls(module, differentiators, diagnostics);
    // Last, because a body may be the first to need something of the header.
    diagnostics.append(module.unit.diagnostics);
    return diagnostics;
}

}  // namespace

Diagnostics checkModule(Module& module, bool withCapabilities) { return check(module, FileId::None, withCapabilities); }

Diagnostics checkFileOf(Module& module, FileId file) { return check(module, file, false); }

std::vector<EntryPoint> entryPointsOf(Module& module) {
    std::vector<EntryPoint> entryPoints;
    forEachDecl(module.root, [&](Decl* decl) {
        if (decl->kind != DeclKind::Function) return;
        if (const std::optional<Stage> stage = stageOf(*decl)) entryPoints.push_back({decl, *stage});
    });
    return entryPoints;
}

}  // namespace slanglens::sema
