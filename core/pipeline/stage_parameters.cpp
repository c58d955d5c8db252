#include "pipeline/stage_parameters.h"

#include "base/diagnostics/stages.h"
#include "sema/decls/checks/checks.h"
#include "sema/header.h"
#include "sema/types.h"

namespace slanglens::pipeline {

using namespace sema;

void checkStageParameters(const Term* function, Stage stage, Diagnostics& diagnostics) {
    const Signature signature = signatureOf(function);
    if ((stage == Stage::RayGeneration || stage == Stage::Intersection) && !is(signature.result, BuiltinType::Void))
        diagnostics.report(function->decl->range, diag::stageHasNoOutputs, stageName(stage));
    for (const SignatureParameter& parameter : signature.parameters) {
        Type type = parameter.type;
        while (is(type, BuiltinType::Array)) type = (*type)[0];
        if (parameter.decl->has(syntax::Modifier::Uniform) || isResource(type) || is(type, BuiltinType::Pointer))
            continue;
        const bool isOutput = parameter.direction == Direction::Out || parameter.direction == Direction::InOut;
        const bool isSystemValue = !parameter.decl->syntax->modifiers.semantics.empty();
        if ((stage == Stage::Miss || stage == Stage::Callable) && !isOutput && !isSystemValue) {
            diagnostics.report(parameter.decl->range, diag::stageHasNoInputs, stageName(stage), parameter.name);
        } else if ((stage == Stage::Vertex || stage == Stage::Fragment) && containsType(type, isInterfaceType)) {
            diagnostics.report(parameter.decl->range, diag::interfaceVaries, stageName(stage));
        }
    }
}

}  // namespace slanglens::pipeline
