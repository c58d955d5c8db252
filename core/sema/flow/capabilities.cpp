#include "sema/flow/capabilities.h"

#include <algorithm>

#include "base/diagnostics/flow.h"
#include "sema/check.h"
#include "sema/flow/capability_inference.h"
#include "sema/flow/capability_tables.h"
#include "sema/flow/summary.h"
#include "sema/flow/walk.h"
#include "sema/types.h"
#include "syntax/parsed_file.h"

namespace slanglens::sema::flow {
namespace {

using Detail = CapabilityInference::Detail;
using Uses = CapabilityInference::Uses;

bool hasCode(const Decl* decl) { return decl->syntax != nullptr && decl->syntax->body != nullptr; }

/// With the features that come with it.
const CapabilitySet& capabilityOf(Stage stage) { return *capabilityNamed(stageName(stage)); }

std::string stagesIn(const Places& places) {
    std::vector<std::string_view> names;
    for (unsigned stage = 0; stage <= static_cast<unsigned>(Stage::Node); ++stage) {
        if ((places.anyStages() >> stage & 1U) != 0) names.push_back(stageName(static_cast<Stage>(stage)));
    }
    std::string text;
    for (size_t index = 0; index < names.size(); ++index)
        text += fmt::format("{}{}", index == 0 ? "" : index + 1 < names.size() ? ", " : " and ", names[index]);
    return text;
}

void checkEntryPoint(CapabilityInference& inference, Decl* function, Stage stage, std::optional<size_t> target,
                     Diagnostics& diagnostics) {
    const BodySummary* summary = summaryOf(function);
    if (summary == nullptr) return;
    Arena arena;
    Uses uses;
    if (const std::optional<CapabilitySet> declared = declaredFor(function))
        uses.push_back({arena.make<CapabilitySet>(*declared), function, function->range, {}});
    for (Decl* parameter : parametersOf(function)) addTypeUses(typeOf(parameter), parameter->range, true, arena, uses);
    addTypeUses(typeOf(function), function->range, true, arena, uses);
    uses.insert(uses.end(), summary->capabilityUses.begin(), summary->capabilityUses.end());

    const Places targets = target ? Places::ofTarget(*target) : Places::all();
    Places left = Places::ofStage(stage) & targets;
    const auto fails = [&](const CapabilitySet& set) { return (set.places() & left).empty(); };
    for (const CapabilityUse& use : uses) {
        if (const CapabilitySet set = inference.of(use); !fails(set)) {
            left = left & set.places();
            continue;
        }
        const CapabilityInference::Chain chain = inference.blame(uses, fails);
        const CapabilityUse& cause = chain.empty() ? use : *chain.back();
        const Places offered = inference.of(cause).places();
        const std::string what = cause.decl == function ? "its '[require]'" : describe(cause);
        const std::string where = target ? fmt::format(" on '{}'", capabilityTargets[*target]) : "";
        const std::string reason =
            (offered & targets).empty() ? fmt::format("{} is not available{}", what, where)
            : (offered & targets & Places::ofStage(stage)).empty()
                ? fmt::format("{} is only for {} shaders{}", what, stagesIn(offered & targets), where)
                : fmt::format("no target has both {} and the rest that it uses", what);
        return noteChain(diagnostics.report(function->range, diag::entryPointLacksCapability, stageName(stage),
                                            function->name, reason),
                         chain);
    }
}

/// With `[numthreads]` alone, the command line may make it an amplification or a mesh shader.
void checkAsWritten(CapabilityInference& inference, Decl* function, Stage stage, Diagnostics& diagnostics) {
    const bool isGuessed = stage == Stage::Compute && !function->has(AttributeKind::Shader);
    const Places others = Places::ofStage(Stage::Amplification) | Places::ofStage(Stage::Mesh);
    if (!isGuessed || (inference.of(CapabilityUse{.decl = function}).places() & others).empty())
        checkEntryPoint(inference, function, stage, std::nullopt, diagnostics);
}

class DeclarationChecker {
public:
    explicit DeclarationChecker(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    void check(Decl* decl) {
        const std::optional<CapabilitySet> own = writtenOn(decl->syntax, &diagnostics_);
        if (own) checkExtended(decl, *own);
        if (own && decl->kind == DeclKind::Struct) {
            checkBases(decl, *own);
            Arena arena;
            Uses uses;
            for (Decl* field : fieldsOf(decl)) addTypeUses(typeOf(field), field->range, false, arena, uses);
            checkUses(decl, *declaredFor(decl), uses);
        }
        const std::optional<CapabilitySet> declared = hasCode(decl) ? declaredFor(decl) : std::nullopt;
        if (!declared) return;
        const std::optional<Stage> stage = stageOf(*decl);
        checkUses(decl, stage ? declared->both(capabilityOf(*stage)) : *declared, summaryOf(decl)->capabilityUses);
    }

    /// A method that needs anything must need what its requirement declares.
    void checkMethods(Decl* type) {
        for (Decl* inheritance : basesOf(type)) {
            const Type base = typeOf(inheritance);
            if (!isRefTo(base, DeclKind::Interface) || isInLibrary(base->decl)) continue;
            for (Decl* requirement : membersOf(base->decl)) {
                if (const std::optional<CapabilitySet> inherited = declaredFor(requirement))
                    checkMethod(type, requirement, *inherited);
            }
        }
    }

private:
    void checkMethod(Decl* type, Decl* requirement, const CapabilitySet& inherited) {
        const auto matches = [&](Decl* member) {
            return member->kind == DeclKind::Function && member->name == requirement->name &&
                   parametersOf(member).size() == parametersOf(requirement).size();
        };
        if (requirement->kind != DeclKind::Function || std::ranges::count_if(membersOf(type), matches) != 1) return;
        Decl* method = *std::ranges::find_if(membersOf(type), matches);
        const std::optional<CapabilitySet> declared = declaredFor(method);
        const CapabilitySet own = declared ? *declared : inference_.of(CapabilityUse{.decl = method});
        if (!own.isEverything()) compare(method, own, requirement, inherited, diag::methodLacksCapability);
    }

    void checkExtended(Decl* decl, const CapabilitySet& own) {
        Decl* extension = decl->kind == DeclKind::Accessor    ? decl->parent->parent
                          : decl->kind == DeclKind::Extension ? decl
                                                              : decl->parent;
        if (extension == nullptr || extension->kind != DeclKind::Extension ||
            (decl->kind == DeclKind::Function && isStatic(decl)))
            return;
        const Type type = typeOf(extension);
        const std::optional<CapabilitySet> extended =
            type->kind == TermKind::Ref ? declaredFor(type->decl) : std::nullopt;
        if (extended && extended->both(own).empty())
            diagnostics_.report(decl->range, diag::extensionCapabilityConflict, toString(type));
    }

    /// A type has the targets and stages of its base, and a method those of its requirement.
    void compare(Decl* decl, const CapabilitySet& own, const Decl* base, const CapabilitySet& inherited,
                 const DiagnosticKind& lacking) {
        const Name baseName = base->kind == DeclKind::Function ? base->parent->name : base->name;
        const std::optional<std::string_view> target = inherited.targetMissingFrom(own);
        if (const std::optional<std::string_view> missing = target ? target : inherited.stageMissingFrom(own)) {
            diagnostics_.report(decl->range, lacking, decl->name, *missing, baseName)
                .note(base->range, "it is required here");
        } else if (const std::optional<std::string_view> extra = own.targetMissingFrom(inherited)) {
            diagnostics_.report(decl->range, diag::targetNotSupported, decl->name, *extra,
                                fmt::format("'{}'", baseName));
        } else if (const Features more = own.featuresMissingFrom(inherited); more.any()) {
            diagnostics_.report(decl->range, diag::capabilityAboveBase, decl->name, describe(more), baseName);
        }
    }

    void checkBases(Decl* type, const CapabilitySet& own) {
        for (Decl* inheritance : basesOf(type)) {
            const Type base = typeOf(inheritance);
            const std::optional<CapabilitySet> inherited =
                base->kind == TermKind::Ref ? writtenOn(base->decl->syntax) : std::nullopt;
            if (inherited) compare(type, own, base->decl, *inherited, diag::typeLacksCapability);
        }
    }

    /// Like slangc, it reports only the first target at fault.
    void checkUses(Decl* decl, const CapabilitySet& declared, const Uses& uses) {
        for (size_t target = 0; target < capabilityTargets.size() && isHeldToDeclaration(decl); ++target) {
            const CapabilitySet part = declared.within(Places::ofTarget(target));
            if (!part.empty() && reportUses(decl, part, uses)) return;
        }
    }

    bool reportUses(Decl* decl, const CapabilitySet& declared, const Uses& uses) {
        const auto report = [&](const CapabilityInference::Test& fails, const DiagnosticKind& kind, const auto& lack) {
            const CapabilityInference::Chain chain = inference_.blame(uses, fails);
            if (chain.empty()) return false;
            const std::string missing(lack(inference_.of(*chain.front())));
            noteChain(diagnostics_.report(decl->range, kind, displayName(decl), missing, describe(*chain.back())),
                      chain);
            return true;
        };
        const auto target = [&](const CapabilitySet& set) { return declared.targetMissingFrom(set).value_or(""); };
        const auto stage = [&](const CapabilitySet& set) { return declared.stageMissingFrom(set).value_or(""); };
        const auto features = [&](const CapabilitySet& set) { return set.featuresMissingFrom(declared); };
        return report([&](const CapabilitySet& set) { return !target(set).empty(); }, diag::targetNotSupported,
                      target) ||
               report([&](const CapabilitySet& set) { return !stage(set).empty(); }, diag::stageNotSupported, stage) ||
               report([&](const CapabilitySet& set) { return features(set).any(); }, diag::undeclaredCapability,
                      [&](const CapabilitySet& set) { return describe(features(set)); });
    }

    Diagnostics& diagnostics_;
    CapabilityInference inference_{Detail::Features};
};

/// Whatever a function declares, it must be able to run somewhere, and so must each of its cases.
class AgreementChecker {
public:
    AgreementChecker(const Module& module, Diagnostics& diagnostics)
        : diagnostics_(diagnostics), inference_(Detail::Places, &module) {}

    void check(Decl* function, const Uses& uses) {
        Places left = Places::all();
        for (const CapabilityUse& use : uses) {
            for (const CapabilityUse::Case& branch : use.cases) checkCase(function, use, branch);
            const Places narrower = left & inference_.of(use).places();
            if (!narrower.empty()) {
                left = narrower;
                continue;
            }
            diagnostics_.report(use.range, use.decl != nullptr ? diag::conflictingUses : diag::conflictingStatement,
                                use.cases.empty() ? describe(use) : "this switch", displayName(function));
            return;
        }
    }

private:
    void checkCase(Decl* function, const CapabilityUse& choice, const CapabilityUse::Case& branch) {
        check(function, branch.uses);
        const Places chosen =
            branch.label != nullptr ? branch.label->places() : CapabilityInference::placesOf(choice, branch);
        if (!chosen.empty() && (chosen & inference_.of(branch.uses).places()).empty())
            diagnostics_.report(branch.range, diag::impossibleCase);
        for (const CapabilityUse::Case* earlier = choice.cases.data(); earlier != &branch; ++earlier) {
            if (branch.label != nullptr && earlier->label != nullptr &&
                branch.label->featuresMissingFrom(*earlier->label).any() &&
                earlier->label->featuresMissingFrom(*branch.label).any())
                diagnostics_.report(branch.range, diag::casesConflict).note(earlier->range, "the other case");
        }
    }

    Diagnostics& diagnostics_;
    CapabilityInference inference_;
};

void checkRequiredNames(const syntax::Expr& names, Diagnostics& diagnostics) {
    if (names.kind == syntax::ExprKind::Identifier && capabilityNamed(names.name.text()) == nullptr)
        diagnostics.report(names.range, diag::unknownCapability, names.name);
    for (const syntax::Expr* operand : names.operands) checkRequiredNames(*operand, diagnostics);
}

}  // namespace

CapabilityCheck::CapabilityCheck(Module& module)
    : module_(module), hasRequirements_(moduleRequirementsOf(module) != nullptr) {}

void CapabilityCheck::visit(Decl* decl) {
    hasRequirements_ = hasRequirements_ || decl->has(AttributeKind::Require);
    if (hasCode(decl)) functions_.push_back(decl);
    if (decl->kind == DeclKind::Struct || decl->kind == DeclKind::Extension) conformers_.push_back(decl);
}

void CapabilityCheck::finish(Diagnostics& diagnostics) {
    // The library's own cases stand in for what a target lacks.
    if (isInLibrary(module_.root)) return;
    CapabilityInference inference(Detail::Places);
    Places common = Places::all();
    for (Decl* function : functions_) {
        common = common & summaryOf(function)->ownPlaces;
        const bool hasAttributes = !function->syntax->modifiers.attributes.empty();
        if (const std::optional<Stage> stage = hasAttributes ? stageOf(*function) : std::nullopt)
            checkAsWritten(inference, function, *stage, diagnostics);
    }
    // In most modules some place suits every function.
    if (common.empty() || hasRequirements_) {
        AgreementChecker agreement(module_, diagnostics);
        for (Decl* function : functions_) agreement.check(function, summaryOf(function)->capabilityUses);
    }
    DeclarationChecker checker(diagnostics);
    writtenOn(moduleRequirementsOf(module_), &diagnostics);
    if (hasRequirements_) forEachDecl(module_.root, [&](Decl* decl) { checker.check(decl); });
    for (Decl* type : conformers_) checker.checkMethods(type);
    for (const syntax::ParsedFile* file : module_.files) {
        for (const syntax::Decl* decl : file->root->members) {
            if (decl->kind == syntax::DeclKind::RequireCapability && decl->initializer != nullptr)
                checkRequiredNames(*decl->initializer, diagnostics);
        }
    }
}

void checkEntryPoint(Decl* function, Stage stage, std::optional<Target> target, Diagnostics& diagnostics) {
    const auto named = std::ranges::find(capabilityTargets, target ? targetName(*target) : "");
    CapabilityInference inference(Detail::Places);
    checkEntryPoint(
        inference, function, stage,
        named != capabilityTargets.end() ? std::optional<size_t>(named - capabilityTargets.begin()) : std::nullopt,
        diagnostics);
}

bool isAboutEntryPoint(const Diagnostic& diagnostic) { return diagnostic.kind == &diag::entryPointLacksCapability; }

}  // namespace slanglens::sema::flow
