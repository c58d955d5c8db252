// Choosing the instance by which a generic function is shown.
#include <algorithm>

#include "pipeline/selection.h"
#include "sema/body.h"
#include "sema/check.h"
#include "sema/conformance.h"
#include "sema/types.h"

namespace slanglens::pipeline {

using namespace sema;

namespace {

constexpr int64_t defaultValue = 4;

const Term* usedInstance(std::span<Module* const> modules, Decl* function) {
    const Term* found = nullptr;
    for (const Module* module : modules) {
        forEachDecl(module->root, [&](const Decl* decl) {
            if (found != nullptr || decl->body == nullptr) return;
            for (const Reference& reference : decl->body->unit->references) {
                const Term* target = reference.target;
                if (target == nullptr || target->kind != TermKind::Ref || target->decl != function) continue;
                const bool isWhole = target->arguments.size() == genericParameters(function).size();
                if (found == nullptr && isWhole && !target->hasParameters && !target->hasOpened && !target->hasError)
                    found = target;
            }
        });
    }
    return found;
}

std::vector<const Term*> candidateTypes(std::span<Module* const> modules) {
    Program& program = modules.front()->unit.program;
    const Type real = scalarType(program, ScalarKind::Float);
    std::vector<const Term*> types{real, scalarType(program, ScalarKind::Int32),
                                   vectorType(program, real, makeInteger(program, defaultValue))};
    for (const Module* module : modules) {
        forEachDecl(module->root, [&](Decl* decl) {
            if ((decl->kind == DeclKind::Struct || decl->kind == DeclKind::Enum) && genericParameters(decl).empty())
                types.push_back(selfRef(decl));
        });
    }
    return types;
}

const Term* defaultArgument(Decl* parameter, Type type) {
    Program& program = parameter->program();
    const Term* argument = type;
    if (parameter->kind == DeclKind::ValueParameter) {
        const Type valueType = typeOf(parameter);
        if (scalarKindOf(valueType) == ScalarKind::Bool)
            argument = makeConstant(program, Scalar::ofBool(true));
        else
            argument = makeInteger(program, isRefTo(valueType, DeclKind::Enum) ? 0 : defaultValue);
    }
    return isPack(parameter) ? makeTerm(program, TermKind::Pack, {&argument, 1}) : argument;
}

/// The first type parameter in the term.
const Decl* parameterIn(const Term* term) {
    if (term->kind == TermKind::Parameter) return term->decl->kind == DeclKind::TypeParameter ? term->decl : nullptr;
    for (const Term* argument : term->arguments) {
        if (const Decl* found = parameterIn(argument)) return found;
    }
    return nullptr;
}

}  // namespace

const Term* findInstance(std::span<Module* const> modules, Decl* function, Terms knownArguments) {
    const Decls parameters = genericParameters(function);
    if (parameters.empty()) return selfRef(function);
    const auto isKnown = [&](size_t index) {
        return index < knownArguments.size() && !knownArguments[index]->hasParameters;
    };
    if (const Term* used = isKnown(0) ? nullptr : usedInstance(modules, function)) return used;

    const std::vector<const Term*> types = candidateTypes(modules);
    std::vector<size_t> choices(parameters.size());
    while (true) {
        std::vector<const Term*> arguments(parameters.size());
        for (size_t index = 0; index < parameters.size(); ++index) {
            Decl* parameter = parameters[index];
            if (isKnown(index))
                arguments[index] = knownArguments[index];
            else if (parameter->kind != DeclKind::Constraint && defaultArgumentOf(parameter) == nullptr)
                arguments[index] = defaultArgument(parameter, types[choices[index]]);
        }
        Decl* failed = completeArguments(modules.front()->root, function, arguments);
        if (failed == nullptr) return makeRef(function, arguments);
        const Decl* culprit =
            failed->kind == DeclKind::Constraint ? parameterIn(constraintOf(failed).subject) : nullptr;
        if (culprit == nullptr || isKnown(culprit->index) || ++choices[culprit->index] == types.size()) return nullptr;
    }
}

}  // namespace slanglens::pipeline
