#include "pipeline/stage_parameters.h"

#include "base/diagnostics/stages.h"
#include "base/target_info.h"
#include "sema/decls/checks/checks.h"
#include "sema/header.h"
#include "sema/stage_checks.h"
#include "sema/types.h"

namespace slanglens::pipeline {

using namespace sema;

namespace {

void checkRegister(const syntax::Semantic& semantic, Diagnostics& diagnostics) {
    const auto lettersOf = [](const syntax::Expr* word) {
        return word->name.text().substr(0, word->name.text().find_first_of("0123456789"));
    };
    const syntax::Expr* slot = semantic.arguments[0];
    if (slot->kind != syntax::ExprKind::Identifier) return;
    const std::string_view kind = lettersOf(slot);
    if (kind != "b" && kind != "t" && kind != "u" && kind != "s" && kind != "space") {
        diagnostics.report(slot->range, diag::unknownRegisterClass, slot->name);
    } else if (slot->name == kind) {
        diagnostics.report(slot->range, diag::registerNeedsIndex, slot->name);
    }
    if (semantic.arguments.size() < 2) return;
    const syntax::Expr* space = semantic.arguments[1];
    if (lettersOf(space) != "space") diagnostics.report(space->range, diag::expectedSpace, space->name);
    if (space->name == "space") diagnostics.report(space->range, diag::spaceNeedsIndex);
}

}  // namespace

void checkWrittenBindings(Decl* scope, Target target, Diagnostics& diagnostics) {
    const bool isVulkan = infoOf(target).bindsDescriptors();
    if (!isVulkan && !infoOf(target).bindsRegisters()) return;
    for (Decl* global : membersOf(scope)) {
        if (global->kind == DeclKind::Namespace) checkWrittenBindings(global, target, diagnostics);
        if (!isShaderParameter(global)) continue;
        if (isVulkan && global->has(AttributeKind::Location) && containsType(typeOf(global), isResource))
            diagnostics.report(global->range, diag::locationOnResource, global->name);
        if (isVulkan && global->has(AttributeKind::Binding)) continue;
        for (const syntax::Semantic& semantic : global->syntax->modifiers.semantics) {
            if (semantic.kind == SemanticKind::Register) checkRegister(semantic, diagnostics);
        }
    }
}

void checkStageParameters(const Term* function, Stage stage, Diagnostics& diagnostics) {
    const size_t before = diagnostics.size();
    checkAsStage(function->decl, stage, diagnostics);
    if (std::ranges::count(std::span(diagnostics.items()).subspan(before), Severity::Error, &Diagnostic::severity) != 0)
        return;
    const Signature signature = signatureOf(function);
    if ((stage == Stage::RayGeneration || stage == Stage::Intersection) && !is(signature.result, BuiltinType::Void))
        diagnostics.report(function->decl->range, diag::stageHasNoOutputs, stageName(stage));
    for (const SignatureParameter& parameter : signature.parameters) {
        Type type = parameter.type;
        while (is(type, BuiltinType::Array)) type = (*type)[0];
        if (parameter.decl->has(syntax::Modifier::Uniform) || isResource(type) || is(type, BuiltinType::Pointer))
            continue;
        const bool isOutput = parameter.direction == Direction::Out || parameter.direction == Direction::InOut;

        if ((stage == Stage::Miss || stage == Stage::Callable) && !isOutput) {
            diagnostics.report(parameter.decl->range, diag::stageHasNoInputs, stageName(stage), parameter.name);
        } else if ((stage == Stage::Vertex || stage == Stage::Fragment) && containsType(type, isInterfaceType)) {
            diagnostics.report(parameter.decl->range, diag::interfaceVaries, stageName(stage));
        }
    }
}

}  // namespace slanglens::pipeline
