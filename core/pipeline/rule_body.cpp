// The IR has no generics, so a generic's rule is what the rules of several instances have in common: `double` stands
// for a floating-point parameter, and a number that follows the value parameters becomes a sum of them.
#include "pipeline/rule_body.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <vector>

#include "autodiff/callees.h"
#include "emit/slang/value_names.h"
#include "emit/slang/wrapping.h"
#include "pipeline/compile.h"
#include "pipeline/kept_calls.h"
#include "sema/body.h"
#include "sema/conformance.h"
#include "sema/flow/walk.h"
#include "sema/header.h"
#include "sema/types.h"

namespace slanglens::pipeline {

using namespace sema;

namespace {

/// Longer than any loop whose conditions are kept as bits, so that the samples have one shape.
constexpr int64_t firstSample = 37;
constexpr int64_t sampleStep = 6;
constexpr int64_t farSample = 1030;

struct Obstacle {
    std::string reason;
};

/// The generic parameters that a rule can follow.
struct Generics {
    Decl* real = nullptr;
    std::vector<Decl*> values;
};

bool mentions(const Term* term, const Decl* parameter) {
    if (term == nullptr || !term->hasParameters) return false;
    return term->decl == parameter || std::any_of(term->arguments.begin(), term->arguments.end(),
                                                  [&](const Term* part) { return mentions(part, parameter); });
}

bool bodyMentions(Decl* function, const Decl* parameter) {
    bool isFound = false;
    flow::forEachExpr(bodyOf(function)->root, [&](const Expr& expr) {
        isFound = isFound || mentions(expr.type, parameter) || mentions(expr.term, parameter);
    });
    return isFound;
}

bool isAlwaysFloat(Decl* function, Decl* parameter) {
    const std::vector<Conformance> conformances = conformancesOf(function, makeParameter(parameter));
    return std::any_of(conformances.begin(), conformances.end(), [](const Conformance& conformance) {
        return sema::is(conformance.interface, KnownType::BuiltinFloat);
    });
}

Generics genericsOf(Decl* function) {
    Generics generics;
    for (Decl* parameter : genericParameters(function)) {
        if (parameter->kind == DeclKind::Constraint || isPack(parameter)) continue;
        const std::optional<ScalarKind> kind =
            parameter->kind == DeclKind::ValueParameter ? scalarKindOf(typeOf(parameter)) : std::nullopt;
        if (kind && isInteger(*kind))
            generics.values.push_back(parameter);
        else if (parameter->kind == DeclKind::TypeParameter && generics.real == nullptr &&
                 isAlwaysFloat(function, parameter))
            generics.real = parameter;
    }
    return generics;
}

/// Samples show nothing of a branch that other instances take.
void requireOneShape(Decl* function, const Generics& generics) {
    for (const Decl* parameter : genericParameters(function)) {
        const bool isFollowed = parameter == generics.real || parameter->kind == DeclKind::Constraint ||
                                std::count(generics.values.begin(), generics.values.end(), parameter) > 0;
        if (!isFollowed && bodyMentions(function, parameter))
            throw Obstacle{fmt::format("its derivative depends on what '{}' is", parameter->name)};
    }
    flow::forEachExpr(bodyOf(function)->root, [&](const Expr& expr) {
        const bool isTest = expr.type != nullptr && scalarKindOf(expr.type) == ScalarKind::Bool;
        const Term* value = isTest ? foldConstant(function->program(), &expr) : nullptr;
        if ((value != nullptr && value->hasParameters) || expr.kind == ExprKind::IsSame || expr.kind == ExprKind::Is)
            throw Obstacle{"it tests its generic arguments"};
    });
}

std::unique_ptr<ir::Module> lowerSample(workspace::Workspace& workspace, const Selection& selection,
                                        ir::Derivation mode, ScalarKind real, const std::vector<int64_t>& values,
                                        Diagnostics& diagnostics) {
    Decl* function = selection.declaration;
    Program& program = function->program();
    const Generics generics = genericsOf(function);
    const Terms open = selfRef(function)->arguments;
    std::vector<const Term*> known(open.begin(), open.end());
    if (generics.real != nullptr) known[generics.real->index] = scalarType(program, real);
    for (size_t i = 0; i < values.size(); ++i) known[generics.values[i]->index] = makeInteger(program, values[i]);
    return lowerSelection(workspace, selection, {.derivation = mode, .arguments = known}, diagnostics);
}

std::vector<int64_t> valuesFrom(int64_t first, int64_t step, size_t count) {
    std::vector<int64_t> values;
    for (size_t index = 0; index < count; ++index) values.push_back(first + step * static_cast<int64_t>(index));
    return values;
}

std::string writeSample(workspace::Workspace& workspace, const RuleRequest& request, const Decl* real,
                        const std::vector<int64_t>& values) {
    Diagnostics diagnostics;
    const auto fail = [&] {
        const auto error = std::find_if(diagnostics.items().begin(), diagnostics.items().end(),
                                        [](const Diagnostic& item) { return item.severity == Severity::Error; });
        return Obstacle{error != diagnostics.items().end() ? error->message : "no instance of it was found"};
    };
    const std::unique_ptr<ir::Module> module =
        lowerSample(workspace, request.selection, request.mode,
                    real != nullptr ? ScalarKind::Double : ScalarKind::Float, values, diagnostics);
    if (module == nullptr) throw fail();
    ir::Function* derivative = module->roots.front();
    if (derivative->parameters.size() != request.names.parameters.size()) throw Obstacle{"it takes a pack"};
    const bool isBackward = request.mode == ir::Derivation::Backward;
    if (isBackward && !markStores(derivative->primal))
        throw Obstacle{"it has a side effect, which a written derivative would repeat"};
    for (ir::Inst* inst : ir::allInsts(derivative->primal->body)) {
        if (inst->op == ir::Op::Store && ir::rootOf(inst->operand(0))->type->space == ir::AddressSpace::Private)
            throw Obstacle{"it uses a static variable"};
        if (inst->op == ir::Op::Loop && !request.inlinesCalls) inst->annotations = nullptr;
    }
    for (const ir::Function* function : ir::reachableFunctions({&derivative->primal, 1})) {
        if (!isBackward && function->backwardRule != nullptr && !function->isBuiltin &&
            !autodiff::passesDerivatives(function, request.mode)) {
            throw Obstacle{
                fmt::format("'{}' has only a backward derivative, so it would be zero until that is marked "
                            "[Differentiable]",
                            function->name)};
        }
    }
    if (!request.inlinesCalls) keepNamedCalls(*module);
    emit::RuleNames names = request.names;
    for (const ir::Function* function : module->functions) {
        const ir::Function* rule = isBackward ? function->backwardRule : function->forwardRule;
        if (request.wrapsMethods && rule != nullptr && rule->has(ir::Mark::CalledByName) &&
            !function->parameters.empty() && function->parameters[0]->name == "this")
            names.wrapped.emplace_back(rule, function);
    }
    emit::nameTentatively(*module);
    if (!finish(*module, diagnostics)) throw fail();
    if (isBackward) removeStores(*module, derivative);

    if (real != nullptr) names.genericFloat = real->name.str();
    std::string text = emit::emitRuleBody(*module, names, diagnostics);
    if (diagnostics.hasErrors()) throw fail();
    return text;
}

/// Names, numbers and single other characters, which make up the text.
std::vector<std::string> wordsOf(const std::string& text) {
    std::vector<std::string> words;
    for (size_t at = 0; at < text.size();) {
        const bool isNumber = std::isdigit(static_cast<unsigned char>(text[at])) != 0;
        const auto continues = [&](unsigned char c) {
            return std::isalnum(c) != 0 || c == '_' || (isNumber && c == '.');
        };
        size_t end = at + 1;
        while (continues(text[at]) && end < text.size() && continues(text[end])) ++end;
        words.push_back(text.substr(at, end - at));
        at = end;
    }
    return words;
}

struct Sample {
    std::vector<int64_t> values;
    std::vector<std::string> words;

    /// Of `37`, `37u` and `37.0`.
    int64_t numberAt(size_t index) const {
        char* rest = nullptr;
        const int64_t number = std::strtoll(words[index].c_str(), &rest, 10);
        const std::string_view suffix = rest;
        if (rest == words[index].c_str() || (!suffix.empty() && suffix != "u" && suffix != ".0"))
            throw Obstacle{"its derivative has another shape for each instance"};
        return number;
    }
};

/// The first sample is the base, each next one moves one parameter, and the last is a test of the result.
std::string formulaAt(const std::vector<Sample>& samples, const Generics& generics, size_t index) {
    const Sample& base = samples.front();
    int64_t constant = base.numberAt(index);
    int64_t predicted = constant;
    std::string sum;
    for (size_t i = 0; i < generics.values.size(); ++i) {
        const int64_t factor =
            (samples[i + 1].numberAt(index) - base.numberAt(index)) / (samples[i + 1].values[i] - base.values[i]);
        constant -= factor * base.values[i];
        predicted += factor * (samples.back().values[i] - base.values[i]);
        if (factor == 0) continue;
        sum += fmt::format("{}{}{}", sum.empty() ? "" : " + ", factor == 1 ? "" : fmt::format("{} * ", factor),
                           generics.values[i]->name);
    }
    if (sum.empty() || predicted != samples.back().numberAt(index))
        throw Obstacle{"its derivative holds a number that is no sum of its generic arguments"};
    if (constant != 0) sum += fmt::format(" {} {}", constant < 0 ? '-' : '+', std::abs(constant));

    const std::string& before = base.words[index - 1];
    const std::string& after = base.words[index + 1];
    const bool isOnlyArgument = before == "(" && after == ")";
    if (base.words[index].ends_with(".0") && !isOnlyArgument) return fmt::format("float({})", sum);
    const bool isWhole = (before == "[" && after == "]") || isOnlyArgument ||
                         (after == ";" && (base.words[index - 2] == "=" || base.words[index - 2] == "<"));
    return isWhole || sum.find(' ') == std::string::npos ? sum : "(" + sum + ")";
}

std::string writeForAll(workspace::Workspace& workspace, const RuleRequest& request) {
    Decl* function = request.selection.declaration;
    if (bodyOf(function) == nullptr) throw Obstacle{"it has no body"};
    const Generics generics = genericsOf(function);
    flow::forEachStmt(bodyOf(function)->root, [](const Stmt& stmt) {
        if (stmt.kind == StmtKind::TargetSwitch || stmt.kind == StmtKind::StageSwitch)
            throw Obstacle{"its code differs between targets or stages"};
    });
    if (!genericParameters(function).empty()) requireOneShape(function, generics);
    const std::vector<int64_t> base = valuesFrom(firstSample, sampleStep, generics.values.size());
    if (generics.real != nullptr && writeSample(workspace, request, nullptr, base).find("double") != std::string::npos)
        throw Obstacle{fmt::format("it mixes '{}' and 'double'", generics.real->name)};

    std::vector<Sample> samples;
    const auto addSample = [&](const std::vector<int64_t>& values) {
        samples.push_back({values, wordsOf(writeSample(workspace, request, generics.real, values))});
        if (samples.back().words.size() != samples.front().words.size())
            throw Obstacle{"its derivative has another shape for each instance"};
    };
    addSample(base);
    for (size_t index = 0; index < base.size(); ++index) {
        std::vector<int64_t> moved = base;
        moved[index] += firstSample;
        addSample(moved);
    }
    if (!base.empty()) addSample(valuesFrom(farSample, firstSample, base.size()));

    std::string text;
    for (size_t index = 0; index < samples.front().words.size(); ++index) {
        const std::string& word = samples.front().words[index];
        if (std::any_of(samples.begin(), samples.end(),
                        [&](const Sample& other) { return other.words[index] != word; }))
            text += formulaAt(samples, generics, index);
        else
            text += word == "double" && generics.real != nullptr ? generics.real->name.str() : word;
    }
    return text;
}

}  // namespace

RuleBody writeRuleBody(workspace::Workspace& workspace, const RuleRequest& request) {
    try {
        std::string text = writeForAll(workspace, request);
        if (text.empty()) return {};
        text.pop_back();
        MappedText body;
        body.addLine(text);
        // A method's rule is indented once more.
        return {emit::wrapLines(body, emit::viewWidth - 4).text, {}};
    } catch (const Obstacle& obstacle) {
        return {{}, obstacle.reason};
    }
}

std::unique_ptr<ir::Module> compileSample(workspace::Workspace& workspace, const Selection& selection,
                                          ir::Derivation mode, int64_t value) {
    Diagnostics diagnostics;
    const size_t count = genericsOf(selection.declaration).values.size();
    std::unique_ptr<ir::Module> module =
        lowerSample(workspace, selection, mode, ScalarKind::Float, valuesFrom(value, 1, count), diagnostics);
    if (module == nullptr) return nullptr;
    module->roots.push_back(module->roots.front()->primal);
    return finish(*module, diagnostics) ? std::move(module) : nullptr;
}

}  // namespace slanglens::pipeline
