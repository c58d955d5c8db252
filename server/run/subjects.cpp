#include "server/run/subjects.h"

#include <algorithm>

#include "base/diagnostics/pictures.h"
#include "pipeline/compile.h"
#include "sema/attributes.h"
#include "sema/body.h"
#include "sema/check.h"
#include "sema/types.h"
#include "server/run/directives.h"

namespace slanglens::server {
namespace {

using namespace sema;

bool isCoordinate(Decl* parameter) {
    const Type type = withoutNoDiff(typeOf(parameter));
    return type == vectorType(parameter->program(), scalarType(parameter->program(), ScalarKind::Float),
                              makeConstant(parameter->program(), Scalar::ofInteger(ScalarKind::Int32, 2))) &&
           !parameter->has(Modifier::Out);
}

bool isCalled(Decl* function) {
    return std::ranges::any_of(checkedAttributesOf(function), [](const CheckedAttribute& attribute) {
        const auto directive =
            attribute.declared != nullptr ? directiveNamed(attribute.declared->name.text()) : std::nullopt;
        return directive == Directive::Call || directive == Directive::CallSizeOf ||
               directive == Directive::CallIndirect;
    });
}

std::vector<Decl*> allOfKind(Module& module, Drawable kind) {
    std::vector<Decl*> found;
    forEachDecl(module.root, [&](Decl* decl) {
        if (drawableAs(decl) == kind) found.push_back(decl);
    });
    return found;
}

pipeline::Selection narrowed(pipeline::Selection selection, Decl* function) {
    selection.entries.clear();
    selection.stages.clear();
    selection.function.clear();
    selection.declaration = function;
    return selection;
}

/// The numbers that a type holds: 1 for anything but a vector.
size_t lengthOf(Type type) {
    type = withoutNoDiff(type);
    return is(type, BuiltinType::Vector) ? integerValue((*type)[1]).value_or(1) : 1;
}

bool addNumbers(Program& program, const Expr* expr, std::vector<Scalar>& numbers) {
    if (const Term* term = foldConstant(program, expr); term != nullptr && term->kind == TermKind::Constant) {
        numbers.push_back(term->value);
        return true;
    }
    const size_t start = numbers.size();
    const auto add = [&](const Expr* part) { return part != nullptr && addNumbers(program, part, numbers); };
    switch (expr->kind) {
    case ExprKind::Construct:
    case ExprKind::Aggregate: return std::ranges::all_of(expr->operands, add);
    case ExprKind::Global: return expr->term->decl->has(Modifier::Static) && add(initializerOf(expr->term->decl));
    case ExprKind::Convert:
        if (!is(withoutNoDiff(expr->type), BuiltinType::Vector) || !add(expr->operands[0])) return false;
        numbers.resize(start + lengthOf(expr->type), numbers.back());
        return true;
    default: return false;
    }
}

}  // namespace

Drawable drawableAs(Decl* function) {
    if (function == nullptr || function->kind != DeclKind::Function || function->syntax == nullptr ||
        function->syntax->body == nullptr)
        return Drawable::No;
    if (const std::optional<Stage> stage = stageOf(*function)) {
        if (stage == Stage::Compute) return isCalled(function) ? Drawable::Playground : Drawable::Compute;
        return stage == Stage::Fragment ? Drawable::Fragment : Drawable::No;
    }
    return std::ranges::any_of(parametersOf(function), isCoordinate) ? Drawable::Function : Drawable::No;
}

std::vector<pipeline::Selection> playgroundCallsOf(workspace::Workspace& workspace, const pipeline::Selection& file) {
    std::vector<pipeline::Selection> calls;
    Module* module = workspace.moduleOf(file.path);
    for (const EntryPoint& entry : module != nullptr ? entryPointsOf(*module) : std::vector<EntryPoint>()) {
        if (drawableAs(entry.function) == Drawable::Playground) calls.push_back(narrowed(file, entry.function));
    }
    return calls;
}

Stage stageToRun(workspace::Workspace& workspace, const pipeline::Selection& selection) {
    std::optional<Stage> stage;
    Module* module = workspace.moduleOf(selection.path);
    for (const EntryPoint& entry : module != nullptr ? entryPointsOf(*module) : std::vector<EntryPoint>()) {
        const bool isMeant = selection.entries.empty() || entry.function->name == selection.entries[0];
        if (isMeant && (!stage || entry.stage == Stage::Compute)) stage = entry.stage;
    }
    return stage.value_or(Stage::Compute);
}

Subject subjectOf(workspace::Workspace& workspace, const pipeline::Selection& selection, Diagnostics& diagnostics) {
    const std::vector<Module*> modules = pipeline::modulesOf(workspace, selection.path, diagnostics);
    if (modules.empty()) return {};
    Module& module = *modules.front();
    const auto whole = [&](Decl* function) -> Subject {
        const Drawable kind = drawableAs(function);
        if (kind == Drawable::Playground) return {kind, playgroundCallsOf(workspace, selection)};
        return {kind == Drawable::No ? Drawable::Function : kind, {narrowed(selection, function)}};
    };
    if (selection.declaration != nullptr) return whole(selection.declaration);
    const std::string& named = selection.entries.empty() ? selection.function : selection.entries[0];
    for (const EntryPoint& entry : entryPointsOf(module)) {
        if (entry.function->name == named &&
            (selection.entries.empty() || drawableAs(entry.function) == Drawable::Playground))
            return whole(entry.function);
    }
    if (!selection.function.empty()) return {Drawable::Function, {selection}};
    // Its stage decides, once it is lowered.
    if (!selection.entries.empty()) return {Drawable::Fragment, {selection}};
    for (const Drawable kind : {Drawable::Playground, Drawable::Fragment, Drawable::Compute, Drawable::Function}) {
        const std::vector<Decl*> found = allOfKind(module, kind);
        if (found.empty()) continue;
        if (found.size() == 1 || kind == Drawable::Playground) return whole(found[0]);
        std::string names;
        for (const Decl* function : found)
            names += fmt::format("{}--{} {}", names.empty() ? "" : ", ",
                                 kind == Drawable::Function ? "function" : "entry", function->name);
        diagnostics.report(found[0]->range, diag::chooseWhatToDraw, names);
        return {};
    }
    // An error may be why.
    diagnostics.append(pipeline::errorsOf(workspace, modules));
    if (!diagnostics.hasErrors()) diagnostics.report({}, diag::nothingToDraw, "this file has nothing to draw");
    return {};
}

std::map<std::string, std::vector<Scalar>> defaultsOf(workspace::Workspace& workspace, const std::string& path,
                                                      SourceRange function) {
    std::map<std::string, std::vector<Scalar>> defaults;
    const auto add = [&](Decl* variable) {
        const Expr* initializer = initializerOf(variable);
        if (initializer == nullptr) return;
        std::vector<Scalar>& numbers = defaults[variable->name.str()] = {};
        if (!addNumbers(variable->program(), initializer, numbers)) numbers.clear();
    };
    for (Module* module : workspace.closureOf(*workspace.moduleOf(path))) {
        forEachDecl(module->root, [&](Decl* decl) {
            if (decl->kind == DeclKind::Function && decl->range == function)
                std::ranges::for_each(parametersOf(decl), add);
        });
    }
    return defaults;
}

}  // namespace slanglens::server
