// Choosing the instance by which a generic function is shown.
#include <algorithm>

#include "base/cancellation.h"
#include "pipeline/selection.h"
#include "sema/body.h"
#include "sema/check.h"
#include "sema/conformance.h"
#include "sema/header.h"
#include "sema/program.h"
#include "sema/types.h"

namespace slanglens::pipeline {

using namespace sema;

namespace {

constexpr int64_t defaultValue = 4;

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

/// For a parameter that none of those fits: generic structs, the library's, and last the interface itself, which
/// serves for a function that only passes the value on.
std::vector<const Term*> furtherTypes(std::span<Module* const> modules, Type interface) {
    if (interface == nullptr || !isRefTo(interface, DeclKind::Interface) || interface->hasParameters) return {};
    std::vector<const Term*> types = genericConformers(modules, interface);
    Module* library = modules.front()->unit.program.core();
    for (Decl* decl : interface->decl->module == library ? membersOf(library->root) : Decls()) {
        if (decl->kind == DeclKind::Struct && genericParameters(decl).empty()) types.push_back(selfRef(decl));
    }
    types.push_back(interface);
    return types;
}

const Term* defaultArgument(Decl* parameter, Type type, size_t packLength) {
    Program& program = parameter->program();
    const Term* argument = type;
    if (parameter->kind == DeclKind::ValueParameter) {
        const Type valueType = typeOf(parameter);
        if (scalarKindOf(valueType) == ScalarKind::Bool)
            argument = makeConstant(program, Scalar::ofBool(true));
        else
            argument = makeInteger(program, isRefTo(valueType, DeclKind::Enum) ? 0 : defaultValue);
    }
    return isPack(parameter) ? makeTerm(program, TermKind::Pack, std::vector(packLength, argument)) : argument;
}

/// The first type parameter in the term.
const Decl* parameterIn(const Term* term) {
    if (term->kind == TermKind::Parameter) return term->decl->kind == DeclKind::TypeParameter ? term->decl : nullptr;
    for (const Term* argument : term->arguments) {
        if (const Decl* found = parameterIn(argument)) return found;
    }
    return nullptr;
}

/// Each constraint that fails moves its parameter on to the next type.
const Term* searchInstance(std::span<Module* const> modules, Decl* function, Terms known, size_t packLength) {
    const Decls parameters = genericParameters(function);
    const auto isKnown = [&](size_t index) { return index < known.size() && !known[index]->hasParameters; };
    const std::vector<const Term*> common = candidateTypes(modules);
    std::vector<std::vector<const Term*>> types(parameters.size(), common);
    std::vector<size_t> choices(parameters.size());
    while (true) {
        std::vector<const Term*> arguments(parameters.size());
        for (size_t index = 0; index < parameters.size(); ++index) {
            Decl* parameter = parameters[index];
            if (isKnown(index))
                arguments[index] = known[index];
            else if (parameter->kind != DeclKind::Constraint && defaultArgumentOf(parameter) == nullptr)
                arguments[index] = defaultArgument(parameter, types[index][choices[index]], packLength);
        }
        Decl* failed = completeArguments(modules.front()->root, function, arguments);
        if (failed == nullptr) return makeRef(function, arguments);
        if (failed->kind != DeclKind::Constraint) return nullptr;
        const ConstraintInfo constraint = constraintOf(failed);
        const Decl* culprit = parameterIn(constraint.subject);
        if (culprit == nullptr || isKnown(culprit->index)) return nullptr;
        std::vector<const Term*>& options = types[culprit->index];
        if (++choices[culprit->index] == common.size() && constraint.bound != nullptr) {
            for (const Term* type : furtherTypes(modules, substitute(function->program(), constraint.bound, arguments)))
                options.push_back(type);
        }
        if (choices[culprit->index] == options.size()) return nullptr;
    }
}

}  // namespace

std::vector<Type> genericConformers(std::span<Module* const> modules, Type interface) {
    std::vector<Type> types;
    Decl* site = modules.front()->root;
    const auto tryStruct = [&](Decl* decl) {
        if (decl->kind != DeclKind::Struct || genericParameters(decl).empty()) return;
        for (const Conformance& conformance : conformancesOf(decl, selfRef(decl))) {
            std::vector<const Term*> arguments(genericParameters(decl).size());
            if (conformance.interface->decl != interface->decl ||
                !unify(decl, conformance.interface, interface, arguments))
                continue;
            for (Decl* parameter : genericParameters(decl)) {
                if (arguments[parameter->index] == nullptr && parameter->kind != DeclKind::Constraint)
                    arguments[parameter->index] =
                        defaultArgument(parameter, scalarType(decl->program(), ScalarKind::Float), 1);
            }
            if (completeArguments(site, decl, arguments) == nullptr) return types.push_back(makeRef(decl, arguments));
        }
    };
    for (const Module* module : modules) forEachDecl(module->root, tryStruct);
    return types;
}

std::vector<const Term*> usedInstances(std::span<Module* const> modules, Decl* function, size_t most) {
    std::vector<const Term*> found;
    const size_t count = genericParameters(function).size();
    // Checked bodies are dropped to save memory, and the answer must not depend on which.
    std::vector<Decl*> dropped;
    if (count > 0 && most > 0) {
        forEachDecl(modules.front()->root, [&](Decl* decl) {
            if (decl->body == nullptr && decl->syntax != nullptr && decl->syntax->body != nullptr)
                dropped.push_back(decl);
        });
    }
    for (Decl* decl : dropped) {
        checkCancelled();
        bodyOf(decl);
    }
    for (const Module* module : count > 0 ? modules : std::span<Module* const>()) {
        forEachDecl(module->root, [&](const Decl* decl) {
            if (found.size() == most || decl->body == nullptr) return;
            for (const Reference& reference : decl->body->unit->references) {
                const Term* target = reference.target;
                if (target == nullptr || target->kind != TermKind::Ref || target->decl != function) continue;
                const bool isWhole = target->arguments.size() == count && !target->hasParameters &&
                                     !target->hasOpened && !target->hasError;
                if (isWhole && found.size() < most && std::ranges::count(found, target) == 0) found.push_back(target);
            }
        });
    }
    return found;
}

const Term* findInstance(std::span<Module* const> modules, Decl* function, Terms knownArguments) {
    const Decls parameters = genericParameters(function);
    if (parameters.empty()) return selfRef(function);
    const bool isOpen = std::all_of(knownArguments.begin(), knownArguments.end(),
                                    [](const Term* argument) { return argument->hasParameters; });
    if (const std::vector<const Term*> used = usedInstances(modules, function, isOpen ? 1 : 0); !used.empty())
        return used.front();
    // A constraint may tie the length of a pack to a value parameter.
    const size_t longestPack = std::any_of(parameters.begin(), parameters.end(), isPack) ? defaultValue : 1;
    for (size_t length = 1; length <= longestPack; ++length) {
        if (const Term* instance = searchInstance(modules, function, knownArguments, length)) return instance;
    }
    return nullptr;
}

}  // namespace slanglens::pipeline
