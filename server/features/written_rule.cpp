#include "server/features/written_rule.h"

#include <algorithm>

#include "gradcheck/equivalence.h"
#include "pipeline/compile.h"
#include "pipeline/rule_body.h"
#include "sema/differentiation.h"
#include "sema/lookup.h"
#include "sema/types.h"
#include "server/features/diagnostics.h"
#include "server/features/fixes/fixes.h"
#include "server/features/support/describe.h"
#include "server/features/support/trial.h"
#include "server/features/support/uses.h"
#include "server/features/views.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

sema::Signature derivativeSignature(Decl* function, bool isForward) {
    const sema::Term* primal = sema::selfRef(function);
    const sema::TermKind mode = isForward ? sema::TermKind::Forward : sema::TermKind::Backward;
    return sema::signatureOf(sema::makeTerm(function->program(), mode, {&primal, 1}));
}

/// An overload has the same rule name as the others, unless it has to name its rule. Nothing else must be hidden.
std::string ruleName(Decl* function, const std::string& view, bool isUnique) {
    std::string name = fmt::format("{}_{}", function->name, view);
    while (true) {
        const sema::LookupResult found = sema::lookup(function->parent, Name(name));
        if (found.empty() || (!isUnique && found[0].decl->kind == DeclKind::Function)) return name;
        name += '_';
    }
}

/// For `[...DerivativeOf(f)]`, slangc infers a generic's arguments from the parameters, and then tries no overload.
bool slangcFindsPrimal(Decl* function) {
    const Decls generics = sema::ownGenericParameters(function);
    if (generics.empty()) return true;
    const auto isInferred = [&](Decl* generic) {
        return generic->kind == DeclKind::Constraint ||
               std::ranges::any_of(sema::parametersOf(function), [&](Decl* parameter) {
                   return hasWord(sema::toString(sema::typeOf(parameter)), generic->name.text());
               });
    };
    return sema::lookup(function->parent, function->name).size() == 1 && std::ranges::all_of(generics, isInferred);
}

std::vector<TextEdit> ruleWith(Decl* function, const std::string& view, const std::string& body) {
    const bool isForward = view == "fwd";
    const sema::Signature signature = derivativeSignature(function, isForward);
    std::vector<std::string> parameters;
    for (const sema::SignatureParameter& parameter : signature.parameters)
        parameters.push_back(describeParameter(parameter, false));
    std::string modifiers = signature.self && signature.self->direction == sema::Direction::InOut ? "[mutating]\n" : "";
    if (signature.self && function->has(AttributeKind::NoDiffThis)) modifiers += "[NoDiffThis]\n";
    if (function->has(syntax::Modifier::Public)) modifiers += "public ";
    if (function->has(syntax::Modifier::Private)) modifiers += "private ";
    const bool isStatic = kindOf(function) == SymbolKind::Method && !signature.self;
    // In a static rule, slangc takes the bare name of a method for a call on `this`.
    const bool takesSelf = isStatic && !sema::isStatic(function);
    const Decls generics = sema::ownGenericParameters(function);
    // And it has no way to name a generic one, so that method names its rule instead.
    const bool namesItsRule = (takesSelf && !generics.empty()) || !slangcFindsPrimal(function);
    const std::string name = ruleName(function, view, namesItsRule);
    const std::string rule = fmt::format("{}{}{} {}{}({}){}\n{{\n{}}}", modifiers, isStatic ? "static " : "",
                                         sema::toString(signature.result), name, describeGenerics(generics),
                                         joined(parameters, ", "), describeWhereClauses(generics), body);
    const char* mode = isForward ? "Forward" : "Backward";
    if (namesItsRule) {
        return {withAttribute(function->program().sources(), extentOf(function),
                              fmt::format("[{}Derivative({})]", mode, name)),
                declaredAfter(function, rule)};
    }
    return {declaredAfter(
        function, fmt::format("[{}DerivativeOf({}{})]\n{}", mode, takesSelf ? "This." : "", function->name, rule))};
}

emit::RuleNames namesFor(Decl* function, bool isForward) {
    const sema::Signature signature = derivativeSignature(function, isForward);
    emit::RuleNames names;
    if (signature.self) names.parameters.emplace_back("this");
    for (const sema::SignatureParameter& parameter : signature.parameters) {
        const std::string name = parameter.name == "this" ? "self" : parameter.name.str();
        // The generated code holds an enum as its number.
        const bool isEnum = sema::isRefTo(parameter.type, DeclKind::Enum) && parameter.direction == sema::Direction::In;
        names.parameters.push_back(
            isEnum ? fmt::format("{}({})", sema::toString(sema::underlyingTypeOf(parameter.type->decl)), name) : name);
    }
    for (const Decl* parameter : sema::genericParameters(function)) names.taken.push_back(parameter->name.str());
    return names;
}

/// slangc takes `bwd_diff(Type.method)` only for a plain method of that type itself, with no overload.
bool slangcCanName(Decl* site, Decl* method) {
    if (kindOf(method) != SymbolKind::Method || sema::isStatic(method)) return true;
    const sema::Type self = sema::thisTypeOf(method->parent);
    if (sema::isInLibrary(method) || sema::isRequirement(method) || !sema::ownGenericParameters(method).empty() ||
        (method->has(AttributeKind::NoDiffThis) && sema::differentialOf(site, self) != nullptr))
        return false;
    return std::ranges::count_if(sema::lookupMember(site, self, method->name),
                                 [](const sema::Found& found) { return !sema::isRequirement(found.decl); }) == 1;
}

/// The errors that the derivative reaches.
Diagnostics errorsOnTheWay(workspace::Workspace& workspace, const pipeline::Selection& selection, ir::Derivation mode) {
    Diagnostics found;
    if (!pipeline::checkedModules(workspace, selection.path, found).empty()) return {};
    found = {};
    pipeline::lowerSelection(workspace, selection,
                             {Target::Interpreter, pipeline::Fallback::DifferentiableFunctions, mode}, found);
    return found;
}

/// What is wrong with the file after the insertions, or nothing. The last of them holds the rule.
std::string trial(const Document& document, const pipeline::RuleRequest& request, const std::vector<TextEdit>& edits) {
    Trial attempt(document.analysis);
    attempt.apply(edits);
    Analysis& analysis = attempt.analysis();
    const uint32_t name = attempt.moved(nameRangeOf(request.selection.declaration)).second;
    const Document edited = attempt.open(document);
    const Diagnostics known = diagnoseOwn(document.analysis, document.path());
    std::string warning;
    for (const Diagnostic& added : addedDiagnostics(known, diagnoseOwn(analysis, document.path()))) {
        if (added.kind->severity == Severity::Error) return "it would not compile here: " + added.message;
        if (warning.empty()) warning = "it would bring a warning: " + added.message;
    }
    if (!warning.empty()) return warning;
    pipeline::Selection selection = request.selection;
    selection.declaration = functionAround(edited, name);
    const Diagnostics reached = errorsOnTheWay(analysis.workspace(), selection, request.mode);
    for (const Diagnostic& diagnostic : reached.items()) {
        if (diagnostic.severity == Severity::Error) return "it would not compile here: " + diagnostic.message;
    }
    const uint32_t end = attempt.moved(edits.back().range).second;
    for (const Use& use : usesIn(edited, {edited.file, end - static_cast<uint32_t>(edits.back().text.size()), end})) {
        // The inlined code of a built-in type reads fields that slangc's type lacks.
        if (use.decl != nullptr && use.decl->kind == DeclKind::Variable && sema::isInLibrary(use.decl) &&
            use.decl->name.text().starts_with("__"))
            return fmt::format("it would use '{}', which slangc lacks", qualifiedName(use.decl));
        if (use.role != Role::Derivative || use.target == nullptr) continue;
        Decl* primal = use.target->arguments.front()->decl;
        if (primal != nullptr && !slangcCanName(use.function, primal))
            return fmt::format("slangc has no way to name the derivative of '{}' there", qualifiedName(primal));
    }
    const bool isGeneric = !sema::genericParameters(selection.declaration).empty();
    for (int64_t value = isGeneric ? 1 : 4; value <= 4; ++value) {
        const auto before =
            pipeline::compileSample(document.analysis.workspace(), request.selection, request.mode, value);
        if (before == nullptr) continue;
        const auto after = pipeline::compileSample(analysis.workspace(), selection, request.mode, value);
        if (after == nullptr) return "it would not compile for every instance";
        const gradcheck::Equivalence found = gradcheck::compareRoots(*before, *after);
        if (found.differs) return "in this file it would give another answer for " + found.problem;
    }
    return {};
}

}  // namespace

std::vector<std::string> missingRulesOf(const Document& document, Decl* function) {
    if (!isEditable(function) || function->kind != DeclKind::Function || !isIdentifier(function->name.text()) ||
        sema::isRequirement(function))
        return {};
    const sema::DeclRef self = sema::selfRef(function);
    if (sema::differentiabilityOf(document.module.root, self) == sema::Differentiability::None) return {};
    std::vector<std::string> views;
    if (sema::writtenRuleOf(&document.module, self, sema::RuleKind::Backward) == nullptr) views.emplace_back("bwd");
    // slangc crashes on a written forward derivative of a kernel that it binds for Python.
    if (function->has(AttributeKind::AutoPyBind)) return views;
    if (sema::writtenRuleOf(&document.module, self, sema::RuleKind::Forward) == nullptr) views.emplace_back("fwd");
    return views;
}

std::vector<TextEdit> ruleSignature(Decl* function, const std::string& view) { return ruleWith(function, view, ""); }

std::vector<TextEdit> generatedRule(const Document& document, uint32_t offset, const std::string& view) {
    Decl* function = functionAround(document, offset);
    const std::vector<std::string> missing = missingRulesOf(document, function);
    if (std::find(missing.begin(), missing.end(), view) == missing.end())
        throw Refusal("there is no differentiable function here that lacks a written derivative");
    pipeline::RuleRequest request{selectionOf(document.path(), document.settings()),
                                  view == "fwd" ? ir::Derivation::Forward : ir::Derivation::Backward,
                                  namesFor(function, view == "fwd")};
    request.selection.declaration = function;
    refuseOnError(document, errorsOnTheWay(document.analysis.workspace(), request.selection, request.mode));
    std::string reason;
    // Calls read best. Where one cannot be written, as with an enum argument, the callee's code stands in its place.
    for (const auto& [wrapsMethods, inlinesCalls] : {std::pair(false, false), {true, false}, {false, true}}) {
        // slangc cannot differentiate a method of a struct inside a generic function.
        if (wrapsMethods && !sema::ownGenericParameters(function).empty()) continue;
        // A callee's own tests of its generic arguments would go unseen.
        if (inlinesCalls && !sema::genericParameters(function).empty()) continue;
        request.wrapsMethods = wrapsMethods;
        request.inlinesCalls = inlinesCalls;
        const pipeline::RuleBody body = pipeline::writeRuleBody(document.analysis.workspace(), request);
        std::vector<TextEdit> edits = ruleWith(function, view, body.text);
        const std::string problem = body.obstacle.empty() ? trial(document, request, edits) : body.obstacle;
        if (problem.empty()) return edits;
        if (reason.empty()) reason = problem;
    }
    throw Refusal(
        fmt::format("the derivative of '{}' cannot be inserted, because {}; insert its signature, and copy "
                    "from the {} view",
                    function->name, reason, view));
}

}  // namespace slanglens::server
