#include "pipeline/views.h"

#include <algorithm>
#include <array>

#include "autodiff/differentiate.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/execution.h"
#include "base/diagnostics/projects.h"
#include "base/target_info.h"
#include "emit/slang/emit_slang.h"
#include "emit/slang/value_names.h"
#include "emit/spirv/spirv.h"
#include "ir/printer.h"
#include "ir/too_large.h"
#include "layout/reflection.h"
#include "legalize/target_rules.h"
#include "opt/passes.h"
#include "pipeline/compile.h"
#include "pipeline/host_interface.h"
#include "pipeline/kept_calls.h"
#include "pipeline/local_values.h"
#include "pipeline/mappings.h"
#include "pipeline/target_profile.h"
#include "sema/check.h"
#include "sema/stage_checks.h"
#include "syntax/file_tokens.h"
#include "syntax/preprocessor.h"

namespace slanglens::pipeline {
namespace {

constexpr std::array commonViews{
    View{"preprocessed", "Preprocessed source", "slang", "slang"},
    View{"ir", "IR", "slang-ir", "slangir"},
    View{"ir-fwd", "IR of the forward derivative", "slang-ir", "slangir"},
    View{"ir-bwd", "IR of the backward derivative", "slang-ir", "slangir"},
    View{"ir-final", "Final IR", "slang-ir", "slangir"},
    View{"fwd", "Forward derivative", "slang", "slang"},
    View{"bwd", "Backward derivative", "slang", "slang"},
};

/// Source text comes before a binary module, which its disassembly follows.
std::vector<View> listViews() {
    std::vector<View> views(commonViews.begin(), commonViews.end());
    for (const bool isText : {true, false}) {
        for (const TargetInfo* target : allTargets()) {
            if (!target->isInterpreted() && (target->grammar != TargetInfo::Grammar::None) == isText)
                views.push_back({target->name, target->title, target->languageId, target->extension});
        }
    }
    views.push_back({"spirv-asm", "SPIR-V", "spirv", "spvasm"});
    views.push_back({"reflection", "Reflection", "json", "json"});
    return views;
}

Goal goalOf(const ViewRequest& request) {
    const std::string_view view = request.view;
    Goal goal;
    goal.target = parseTarget(view == "spirv-asm" ? "spirv" : view)
                      .value_or(request.target.value_or(view == "reflection" ? Target::Spirv : Target::Hlsl));
    goal.keepsSource = request.output.debugInformation && view.starts_with("spirv");
    if (view == "reflection") goal.fallback = Fallback::EntryPointsIfAny;
    if (view.ends_with("fwd") || view.ends_with("bwd")) {
        goal.fallback = Fallback::DifferentiableFunctions;
        goal.derivation = view.ends_with("fwd") ? ir::Derivation::Forward : ir::Derivation::Backward;
        goal.namesConstants = !view.starts_with("ir");
    }
    return goal;
}

/// A view of a generic says first which instance it shows.
MappedText withInstanceNamed(const ir::Function& root, MappedText body) {
    if (root.name.text().find('<') == std::string_view::npos) return body;
    MappedText text;
    text.addLine(fmt::format("// {}", root.name), root.range);
    text.append(body);
    return text;
}

/// As `finish`, under the rules of the module's target.
bool finishForTarget(ir::Module& module, Diagnostics& diagnostics) {
    if (!autodiff::differentiate(module, diagnostics)) return false;
    legalize::optimizeForTarget(module, diagnostics);
    return !diagnostics.hasErrors();
}

/// As `finish`, always with a backward sweep, since only that follows the lines of the source.
bool finishForReading(ir::Module& module, Diagnostics& diagnostics) {
    keepTensorCalls(module);
    emit::nameTentatively(module);
    if (!autodiff::differentiate(module, diagnostics, nullptr, autodiff::Jacobians::Never)) return false;
    opt::optimize(module);
    return true;
}

MappedText emitCode(ir::Module& module, const ViewRequest& request, const SourceManager& sources,
                    Diagnostics& diagnostics) {
    if (request.view == "fwd" || request.view == "bwd") return emit::emitSlang(module, sources, diagnostics);
    refuseSpecializedLengths(module, diagnostics);
    if (diagnostics.hasErrors()) return {};
    bufferPushConstants(module);
    emit::Options options = request.output;
    options.sources = &sources;
    options.device = deviceOf(request.selection, module.target);
    options.passesOnly = request.view == "ir-final";
    options.disassemble = request.view == "spirv-asm";
    emit::Code code = emit::emit(module, options, diagnostics);
    if (options.passesOnly) return ir::print(module);
    if (request.view != "spirv") return std::move(code.text);
    return {std::string(reinterpret_cast<const char*>(code.words.data()), code.words.size() * sizeof(uint32_t)), {}};
}

MappedText preprocessed(workspace::Workspace& workspace, const std::string& path, Diagnostics& diagnostics) {
    const sema::Module* module = workspace.moduleOf(path);
    if (module == nullptr) {
        diagnostics.report({}, diag::cannotRead, path);
        return {};
    }
    const syntax::ParsedFile* file = workspace.parsedFileOf(*module, workspace.findFile(path));
    if (file == nullptr) file = module->files.front();
    // Errors of later stages do not hide the text, which is often what explains them.
    for (const Diagnostic& diagnostic : file->diagnostics.items()) {
        if (diagnostic.kind->code < "E20000") diagnostics.add(diagnostic);
    }
    for (const syntax::HostUse& use : file->tokens->record.hostUses) {
        if (use.kind == syntax::HostUse::Kind::Unknown)
            diagnostics.report(workspace.sources().bytes(use.range), diag::needsUnknownValue, use.name);
    }
    return syntax::printTokens(workspace.sources(), file->tokens->all);
}

MappedText render(workspace::Workspace& workspace, const ViewRequest& request, Diagnostics& diagnostics) {
    const std::string_view view = request.view;
    if (view == "preprocessed") return preprocessed(workspace, request.selection.path, diagnostics);
    if (view.starts_with("spirv") && request.output.validate) emit::spirv::prepareValidator();
    if (const sema::Decl* chosen = request.selection.declaration;
        (view == "fwd" || view == "bwd") && chosen != nullptr && chosen->kind == sema::DeclKind::Accessor &&
        chosen->name == "ref") {
        diagnostics.report(chosen->range, diag::unsupported, "a derivative of a 'ref' accessor apart from its caller");
        return {};
    }
    const std::unique_ptr<ir::Module> module =
        lowerSelection(workspace, request.selection, goalOf(request), diagnostics);
    if (module == nullptr) return {};
    if (view == "reflection") {
        // What is used is known only once the derivatives exist and dead code is gone.
        if (!finish(*module, diagnostics)) return {};
        bufferPushConstants(*module);
        const std::vector<Name> strings = stringsOf(workspace, request.selection.path);
        return mapReflection(layout::reflectionJson(*module, request.output.layout, strings, diagnostics), *module);
    }
    const ir::Function root = *module->roots.front();
    const bool isOne = module->roots.size() == 1;
    const bool showsIr = view.starts_with("ir") && view != "ir-final";
    if (module->sourceMap != nullptr) keepOnlyValues(*module);
    const auto complete = showsIr ? finish : view == "fwd" || view == "bwd" ? finishForReading : finishForTarget;
    if (view != "ir" && !complete(*module, diagnostics)) return {};
    MappedText text = showsIr ? ir::print(*module) : emitCode(*module, request, workspace.sources(), diagnostics);
    return isOne && !view.starts_with("spirv") ? withInstanceNamed(root, std::move(text)) : text;
}

}  // namespace

std::span<const View> allViews() {
    static const std::vector<View> views = listViews();
    return views;
}

const View* findView(std::string_view id) {
    const std::span<const View> views = allViews();
    const auto found = std::find_if(views.begin(), views.end(), [&](const View& view) { return view.id == id; });
    return found != views.end() ? &*found : nullptr;
}

ViewResult renderView(workspace::Workspace& workspace, const ViewRequest& request) {
    ViewResult result;
    try {
        result.text = render(workspace, request, result.diagnostics);
    } catch (const ir::TooLarge&) {
        ir::TooLarge::report(result.diagnostics);
    }
    if (result.diagnostics.hasErrors()) result.text = {};
    completeMappings(result.text);
    return result;
}

Diagnostics checkTargets(workspace::Workspace& workspace, const Selection& selection, std::span<const Target> targets) {
    Diagnostics found;
    if (targets.empty()) return found;
    const std::vector<sema::Module*> modules = modulesOf(workspace, selection.path, found);
    if (modules.empty() || errorsOf(workspace, modules).size() != 0) return {};
    const Diagnostics front = workspace.diagnosticsOf(*modules.front());
    if (front.hasErrors()) return {};
    const auto addOnce = [&](Diagnostic diagnostic) {
        // The code is right for its release, but its target code goes unchecked.
        if (diagnostic.kind == &diag::olderFormNotCompiled) diagnostic.severity = Severity::Warning;
        const auto isSame = [&](const Diagnostic& other) {
            return other.range == diagnostic.range && other.message == diagnostic.message;
        };
        // The note about an unknown value says already that its code is not fully checked.
        if (std::ranges::none_of(found.items(), isSame) && std::ranges::none_of(front.items(), isSame) &&
            !sema::isAboutStage(diagnostic) && diagnostic.kind != &diag::needsUnknownValue &&
            !diag::isAssumption(diagnostic.kind))
            found.add(std::move(diagnostic));
    };
    const std::vector<sema::EntryPoint> entryPoints = sema::entryPointsOf(*modules.front());
    for (const Target target : targets) {
        // One at a time, since a target's rules bind each entry point on its own.
        for (const sema::EntryPoint& entry : entryPoints) {
            ViewRequest request{selection, std::string(targetName(target))};
            request.selection.declaration = entry.function;
            const ViewResult result = renderView(workspace, request);
            std::ranges::for_each(result.diagnostics.items(), addOnce);
        }
        if (hasExports(*modules.front(), target)) {
            const ViewResult result = renderView(workspace, {selection, std::string(targetName(target))});
            std::ranges::for_each(result.diagnostics.items(), addOnce);
        }
    }
    return found;
}

}  // namespace slanglens::pipeline
