#include "server/features/written_rule.h"

#include <algorithm>

#include "gradcheck/equivalence.h"
#include "pipeline/compile.h"
#include "pipeline/rule_body.h"
#include "sema/differentiation.h"
#include "sema/lookup.h"
#include "sema/types.h"
#include "server/features/fixes/fixes.h"
#include "server/features/support/describe.h"
#include "server/features/views.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

sema::Signature derivativeSignature(Decl* function, bool isForward) {
    const sema::Term* primal = sema::selfRef(function);
    const sema::TermKind mode = isForward ? sema::TermKind::Forward : sema::TermKind::Backward;
    return sema::signatureOf(sema::makeTerm(function->program(), mode, {&primal, 1}));
}

/// An overload has the same rule name as the others, but anything else must not be hidden.
std::string ruleName(Decl* function, const std::string& view) {
    std::string name = fmt::format("{}_{}", function->name, view);
    while (true) {
        const sema::LookupResult found = sema::lookup(function->parent, Name(name));
        if (found.empty() || found[0].decl->kind == DeclKind::Function) return name;
        name += '_';
    }
}

std::vector<TextEdit> ruleWith(Decl* function, const std::string& view, const std::string& body) {
    const bool isForward = view == "fwd";
    const sema::Signature signature = derivativeSignature(function, isForward);
    std::vector<std::string> parameters;
    for (const sema::SignatureParameter& parameter : signature.parameters)
        parameters.push_back(describeParameter(parameter, false));
    std::string modifiers = signature.self && signature.self->direction == sema::Direction::InOut ? "[mutating]\n" : "";
    if (signature.self && function->attribute("NoDiffThis") != nullptr) modifiers += "[NoDiffThis]\n";
    if (function->has(syntax::Modifier::Public)) modifiers += "public ";
    if (function->has(syntax::Modifier::Private)) modifiers += "private ";
    const bool isStatic = kindOf(function) == SymbolKind::Method && !signature.self;
    // In a static rule, slangc takes the bare name of a method for a call on `this`.
    const bool takesSelf = isStatic && !sema::isStatic(function);
    const Decls generics = sema::ownGenericParameters(function);
    const std::string name = ruleName(function, view);
    const std::string rule = fmt::format("{}{}{} {}{}({}){}\n{{\n{}}}", modifiers, isStatic ? "static " : "",
                                         sema::toString(signature.result), name, describeGenerics(generics),
                                         joined(parameters, ", "), describeWhereClauses(generics), body);
    const char* mode = isForward ? "Forward" : "Backward";
    // And it has no way to name a generic one, so that method names its rule instead.
    if (takesSelf && !generics.empty()) {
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

/// What is wrong with the file after the insertions, or nothing. It has a compiler of its own, so the
/// editor's stays as it is.
std::string trial(const Document& document, const pipeline::RuleRequest& request, const std::vector<TextEdit>& edits) {
    Analysis analysis(document.analysis.project());
    for (const std::string& path : document.analysis.bufferPaths())
        analysis.setBuffer(path, document.analysis.buffer(path));
    std::string text(document.text());
    uint32_t name = nameRangeOf(request.selection.declaration).begin;
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
        text.insert(edit->range.begin, edit->text);
        if (edit->range.begin <= name) name += static_cast<uint32_t>(edit->text.size());
    }
    analysis.setBuffer(document.path(), std::make_shared<const std::string>(text));
    const std::optional<Document> edited = openDocument(analysis, document.path());
    Diagnostics diagnostics;
    if (!edited || pipeline::checkedModules(analysis.workspace(), document.path(), diagnostics).empty()) {
        for (const Diagnostic& diagnostic : diagnostics.items()) {
            if (diagnostic.severity == Severity::Error) return "it would not compile here: " + diagnostic.message;
        }
        return "its file cannot be read";
    }
    pipeline::Selection selection = request.selection;
    selection.declaration = functionAround(*edited, name);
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
    if (sema::writtenRuleOf(&document.module, self, sema::RuleKind::Forward) == nullptr) views.emplace_back("fwd");
    return views;
}

std::vector<TextEdit> ruleSignature(Decl* function, const std::string& view) { return ruleWith(function, view, ""); }

std::vector<TextEdit> generatedRule(const Document& document, uint32_t offset, const std::string& view) {
    Decl* function = functionAround(document, offset);
    const std::vector<std::string> missing = missingRulesOf(document, function);
    if (std::find(missing.begin(), missing.end(), view) == missing.end())
        throw Refusal("there is no differentiable function here that lacks a written derivative");
    Diagnostics diagnostics;
    pipeline::checkedModules(document.analysis.workspace(), document.path(), diagnostics);
    refuseOnError(document, diagnostics);

    pipeline::RuleRequest request{selectionOf(document.path(), document.settings()),
                                  view == "fwd" ? ir::Derivation::Forward : ir::Derivation::Backward,
                                  namesFor(function, view == "fwd")};
    request.selection.declaration = function;
    std::string reason;
    // Calls read best. Where one cannot be written, as with an enum argument, the callee's code stands in its place.
    for (const bool inlinesCalls : {false, true}) {
        request.inlinesCalls = inlinesCalls;
        const pipeline::RuleBody body = pipeline::writeRuleBody(document.analysis.workspace(), request);
        std::vector<TextEdit> edits = ruleWith(function, view, body.text);
        const std::string problem = body.obstacle.empty() ? trial(document, request, edits) : body.obstacle;
        if (problem.empty()) return edits;
        if (reason.empty()) reason = problem;
        // A callee's own tests of its generic arguments would go unseen.
        if (!sema::genericParameters(function).empty()) break;
    }
    throw Refusal(
        fmt::format("the derivative of '{}' cannot be inserted, because {}; insert its signature, and copy "
                    "from the {} view",
                    function->name, reason, view));
}

}  // namespace slanglens::server
