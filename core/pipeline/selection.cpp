#include "pipeline/selection.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>

#include "base/diagnostics/execution.h"
#include "base/diagnostics/target_rules.h"
#include "base/target_info.h"
#include "pipeline/own_roots.h"
#include "pipeline/stage_parameters.h"
#include "sema/body.h"
#include "sema/check.h"
#include "sema/conformance.h"
#include "sema/differentiation.h"
#include "sema/types.h"
#include "syntax/parsed_file.h"

namespace slanglens::pipeline {

using namespace sema;

namespace {

bool hasBody(const Decl* decl) { return decl->syntax != nullptr && decl->syntax->body != nullptr; }

bool isKernel(const Decl* decl, Target target) {
    return infoOf(target).has(TargetInfo::hasKernels) && decl->has(AttributeKind::CudaKernel);
}

bool isExport(Decl* decl, Target target) {
    if (decl->kind != DeclKind::Function || !hasBody(decl) || !genericParameters(decl).empty()) return false;
    // It runs on the host, so the code for the device leaves it out.
    if (decl->has(AttributeKind::TorchEntryPoint)) return infoOf(target).has(TargetInfo::bindsToPython);
    return isKernel(decl, target) || decl->has(syntax::Modifier::ExternCpp) ||
           decl->has(AttributeKind::CudaDeviceExport);
}

class Selector {
public:
    Selector(lower::Request& request, Diagnostics& diagnostics)
        : request_(request),
          module_(*request.modules.front()),
          program_(module_.unit.program),
          scratch_(program_),
          diagnostics_(diagnostics),
          site_(makeDecl(scratch_, DeclKind::Block, module_.root, {}, {})),
          fileStart_(program_.sources().bytes({module_.files.front()->file, 0, 0})) {
        site_->file = module_.files.front();
    }

    void addEntry(const std::string& name, std::optional<Stage> stage) {
        const LookupResult found = functionsNamed(parse(name));
        if (found.size() != 1) {
            diagnostics_.report(fileStart_, found.empty() ? diag::entryPointNotFound : diag::entryPointAmbiguous, name);
            return;
        }
        Decl* function = found[0].decl;
        for (const EntryPoint& entry : entryPointsOf(*function->module)) {
            if (entry.function == function && !stage) stage = entry.stage;
        }
        if (!stage)
            diagnostics_.report(function->range, diag::entryPointNeedsStage, name);
        else if (const Term* instance = entryInstanceOf(function, found[0].outerArguments))
            request_.roots.push_back({instance, stage});
    }

    void addFunction(const std::string& text) {
        if (const Term* callable = callableOf(parse(text), text)) request_.roots.push_back({callable, std::nullopt});
    }

    void addDeclaration(Decl* function, bool asEntry) {
        std::optional<Stage> stage;
        for (const EntryPoint& entry : entryPointsOf(*function->module)) {
            if (entry.function == function && asEntry) stage = entry.stage;
        }
        if (const Term* instance = stage ? entryInstanceOf(function, {}) : instanceOf(function, {}))
            request_.roots.push_back({instance, stage});
    }

    void addFallback(Fallback fallback, ir::Derivation derivation, std::optional<Stage> stage) {
        for (const EntryPoint& entry :
             fallback != Fallback::DifferentiableFunctions ? entryPointsOf(module_) : std::vector<EntryPoint>()) {
            if (!stage || entry.stage == stage) addDeclaration(entry.function, true);
        }
        if (request_.roots.empty() && stage) return addEntry("main", stage);
        if (fallback == Fallback::EntryPointsIfAny) return;
        if (fallback == Fallback::EntryPointsOrFunctions && infoOf(request_.target).holdsResourcesInMemory())
            addExports();
        if (request_.roots.empty() && fallback != Fallback::EntryPoints) {
            forEachDecl(module_.root, [&](Decl* decl) {
                if (decl->kind != DeclKind::Function || !hasBody(decl) || isRequirement(decl) ||
                    !hasDerivative(selfRef(decl), derivation))
                    return;
                if (const Term* instance = findInstance(request_.modules, decl, {}))
                    request_.roots.push_back({instance, std::nullopt});
            });
        }
        static constexpr std::array<std::string_view, 3> missing{"entry point", "entry point or function to show",
                                                                 "differentiable function"};
        if (request_.roots.empty() && !diagnostics_.hasErrors())
            diagnostics_.report(fileStart_, diag::nothingToCompile, missing[static_cast<size_t>(fallback)]);
    }

    const Term* derive(const Term* callable, ir::Derivation derivation) {
        const bool isForward = derivation == ir::Derivation::Forward;
        if (hasDerivative(callable, derivation))
            return makeTerm(program_, isForward ? TermKind::Forward : TermKind::Backward, {&callable, 1});
        diagnostics_.report(callable->decl != nullptr ? callable->decl->range : fileStart_, diag::notDifferentiableView,
                            toString(callable), isForward ? "forward" : "backward");
        return nullptr;
    }

    void addConformance(std::string_view text) {
        const auto fail = [&](std::string_view why) {
            diagnostics_.report(fileStart_, diag::badConformance, text, why);
        };
        const size_t equals = std::min(text.rfind('='), text.size());
        size_t colon = text.find(':');
        while (colon < equals && text.substr(colon, 2) == "::") colon = text.find(':', colon + 2);
        if (colon >= equals) return fail("write it as TYPE:INTERFACE or TYPE:INTERFACE=ID");
        lower::Conformance conformance{checkType(site_, parse(text.substr(0, colon))),
                                       checkType(site_, parse(text.substr(colon + 1, equals - colon - 1))),
                                       {}};
        if (conformance.type->hasError || !isRefTo(conformance.interface, DeclKind::Interface))
            return fail("its type or its interface is not declared");
        if (findWitness(site_, conformance.type, conformance.interface) == nullptr)
            return fail("the type does not conform to the interface");
        if (equals < text.size()) {
            const auto [end, error] =
                std::from_chars(text.data() + equals + 1, text.data() + text.size(), conformance.id.emplace());
            if (error != std::errc() || end != text.data() + text.size()) return fail("its ID is not a number");
        }
        request_.conformances.push_back(conformance);
    }

    /// Lowering finds the plain structs that a host may pass as an interface, but not the instances of generic ones.
    void addGenericConformers(const Term* function) {
        for (const SignatureParameter& parameter : signatureOf(function).parameters) {
            const Type interface = withoutNoDiff(parameter.type);
            if (!isRefTo(interface, DeclKind::Interface) || genericParameters(interface->decl).empty()) continue;
            bool isFilled = std::any_of(request_.conformances.begin(), request_.conformances.end(),
                                        [&](const lower::Conformance& named) { return named.interface == interface; });
            for (const Module* module : request_.modules) {
                forEachDecl(module->root, [&](Decl* decl) {
                    isFilled = isFilled || (decl->kind == DeclKind::Struct && genericParameters(decl).empty() &&
                                            findWitness(site_, selfRef(decl), interface) != nullptr);
                });
            }
            const std::vector<Type> types =
                isFilled ? std::vector<Type>() : genericConformers(request_.modules, interface);
            if (!types.empty()) request_.conformances.push_back({types.front(), interface, {}});
        }
    }

private:
    /// What a host program calls in C++ and CUDA: kernels with their derivatives, and exported functions.
    void addExports() {
        forEachDecl(module_.root, [&](Decl* decl) {
            if (!isExport(decl, request_.target)) return;
            request_.roots.push_back({selfRef(decl), std::nullopt});
            for (const ir::Derivation derivation : {ir::Derivation::Forward, ir::Derivation::Backward}) {
                if (isKernel(decl, request_.target) && hasDerivative(selfRef(decl), derivation))
                    request_.roots.push_back({derive(selfRef(decl), derivation), std::nullopt});
            }
        });
    }

    const syntax::Expr* parse(std::string_view text) {
        return syntax::parseExpression(text, scratch_.arena, scratch_.diagnostics);
    }

    bool hasDerivative(const Term* callable, ir::Derivation derivation) const {
        if (derivation == ir::Derivation::None) return true;
        return differentiabilityOf(module_.root, callable) >=
               (derivation == ir::Derivation::Forward ? Differentiability::Forward : Differentiability::Backward);
    }

    LookupResult functionsNamed(const syntax::Expr* name) {
        LookupResult found = name->kind != syntax::ExprKind::Error ? checkCallableName(site_, name) : LookupResult();
        std::erase_if(found, [&](const Found& item) { return !hasBody(item.decl) || sema::isInLibrary(item.decl); });
        const auto isOwn = [&](const Found& item) { return item.decl->module == &module_; };
        if (std::any_of(found.begin(), found.end(), isOwn)) std::erase_if(found, std::not_fn(isOwn));
        return found;
    }

    const Term* callableOf(const syntax::Expr* expr, const std::string& text) {
        if (expr->kind == syntax::ExprKind::Keyword && expr->operands.size() == 1 &&
            (expr->name == "fwd_diff" || expr->name == "bwd_diff")) {
            const Term* primal = callableOf(expr->operands[0], text);
            return primal != nullptr
                       ? derive(primal, expr->name == "fwd_diff" ? ir::Derivation::Forward : ir::Derivation::Backward)
                       : nullptr;
        }
        const LookupResult found = functionsNamed(expr);
        if (!found.empty()) return instanceOf(found[0].decl, found[0].outerArguments);
        diagnostics_.report(fileStart_, diag::functionNotFound, text);
        return nullptr;
    }

    /// What ships must not be a guess, so an entry point's arguments are written out.
    const Term* entryInstanceOf(Decl* function, Terms known) {
        if (!known.empty() || ownGenericParameters(function).empty()) return instanceOf(function, known);
        diagnostics_.report(function->range, diag::genericEntryPoint, function->name, function->name);
        return nullptr;
    }

    const Term* instanceOf(Decl* function, Terms known) {
        const Term* instance = findInstance(request_.modules, function, known);
        if (instance == nullptr) diagnostics_.report(function->range, diag::noInstance, function->name);
        return instance;
    }

    lower::Request& request_;
    Module& module_;
    Program& program_;
    /// Takes the references and errors of text that is in no file.
    Unit scratch_;
    Diagnostics& diagnostics_;
    Decl* site_;
    SourceRange fileStart_;
};

}  // namespace

bool select(const Selection& selection, Fallback fallback, ir::Derivation derivation, lower::Request& request,
            Diagnostics& diagnostics) {
    Selector selector(request, diagnostics);
    const auto stageOf = [&](size_t index) {
        return index < selection.stages.size() ? selection.stages[index] : std::nullopt;
    };
    if (selection.declaration != nullptr) {
        selector.addDeclaration(selection.declaration, derivation == ir::Derivation::None);
    } else if (!selection.function.empty()) {
        selector.addFunction(selection.function);
    } else if (selection.entries.empty() || fallback == Fallback::DifferentiableFunctions) {
        selector.addFallback(fallback, derivation, selection.entries.empty() ? stageOf(0) : std::nullopt);
    } else {
        for (size_t index = 0; index < selection.entries.size(); ++index)
            selector.addEntry(selection.entries[index], stageOf(index));
    }
    for (const lower::Root& root : request.roots) {
        if (root.stage) checkStageParameters(root.function, *root.stage, diagnostics);
    }
    for (const Module* module : request.modules) checkWrittenBindings(module->root, request.target, diagnostics);
    for (const std::string& conformance : selection.conformances) selector.addConformance(conformance);
    if (derivation != ir::Derivation::None) {
        for (lower::Root& root : request.roots) {
            selector.addGenericConformers(root.function);
            root.function = selector.derive(root.function, derivation);
        }
    }
    return !diagnostics.hasErrors();
}

bool selectConformances(const Selection& selection, lower::Request& request, Diagnostics& diagnostics) {
    Diagnostics own;
    Selector selector(request, own);
    for (const std::string& conformance : selection.conformances) selector.addConformance(conformance);
    diagnostics.append(own);
    return !own.hasErrors();
}

bool hasExports(sema::Module& module, Target target) {
    if (!infoOf(target).holdsResourcesInMemory()) return false;
    bool found = false;
    forEachDecl(module.root, [&](Decl* decl) { found = found || isExport(decl, target); });
    return found;
}

}  // namespace slanglens::pipeline
