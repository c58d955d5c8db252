#include "pipeline/kept_calls.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <vector>

#include "autodiff/callees.h"
#include "autodiff/differentials.h"
#include "base/diagnostic.h"
#include "emit/slang/emit_slang.h"
#include "opt/passes.h"

namespace slanglens::pipeline {

using namespace ir;

namespace {

void annotate(Function* function, Mark mark) {
    function->annotations.push_back({mark, {}});
    function->annotations.push_back({AttributeKind::NoInline, {}});
}

/// Accessors, constructors and operators have no name to call or to differentiate.
bool hasName(const Function* function) {
    std::string name;
    int depth = 0;
    for (const char letter : function->name.text()) {
        depth += static_cast<int>(letter == '<');
        if (depth == 0) name += letter;
        depth -= static_cast<int>(letter == '>');
    }
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
    };
    return depth == 0 && std::all_of(name.begin(), name.end(), isPlain) && function->role != FunctionRole::Accessor &&
           name.find(".__") == std::string::npos && !name.starts_with("__") && !name.ends_with("operator");
}

bool isTensorFunction(const Function* function) {
    return function->isBuiltin &&
           (emit::isLibraryTensor(function->tensor) || function->role == FunctionRole::CudaIndex);
}

/// To differentiation it is a written rule, of which only the name is printed.
Function* standIn(Module& module, Function* function, Derivation mode) {
    const Function* model = module.derivative(function, mode);
    Function* rule = module.addFunction(model->name, model->result);
    rule->body = nullptr;
    rule->range = model->range;
    rule->standsFor = model;
    for (const Inst* like : model->parameters)
        module.addParameter(rule, like->name, like->type, like->direction)->isDifferentiable = like->isDifferentiable;
    annotate(rule, Mark::CalledByName);
    return rule;
}

void keepCalls(Module& module, const std::function<bool(Function*)>& isWanted) {
    const Derivation mode = module.roots.front()->derivation;
    std::vector<Function*> primals;
    for (const Function* root : module.roots) primals.push_back(root->primal);
    // A derivative of a derivative needs the insides of both.
    const std::vector<Function*> called = reachableFunctions(primals);
    if (std::any_of(called.begin(), called.end(), [](const Function* each) { return each->primal != nullptr; })) return;

    std::vector<Function*> kept = reachableFunctions(primals, true);
    std::erase_if(kept, [&](Function* function) {
        return function->primal != nullptr || std::find(primals.begin(), primals.end(), function) != primals.end() ||
               !hasName(function) || !isWanted(function);
    });
    for (Function* function : kept) {
        annotate(function, Mark::CalledByName);
        if (!autodiff::passesDerivatives(function, mode) && function->primalSubstitute == nullptr) continue;
        (mode == Derivation::Forward ? function->forwardRule : function->backwardRule) =
            standIn(module, function, mode);
    }
}

bool onlyStores(const Function* function) {
    return function->backwardRule != nullptr && function->result->is(TypeKind::Void) &&
           std::all_of(function->parameters.begin(), function->parameters.end(),
                       [](const Inst* parameter) { return parameter->direction == Direction::In; });
}

bool markStoresIn(Function* function, HashSet<const Function*>& seen) {
    if (!seen.insert(function).second) return true;
    if (function->body == nullptr) return function->primal != nullptr && function->derivation == Derivation::Forward;
    for (Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Call && onlyStores(inst->callee)) {
            annotate(inst->callee, Mark::OnlyStores);
        } else if (inst->op == Op::Call) {
            if (!markStoresIn(inst->callee, seen)) return false;
        } else if (effectOf(inst->op) == Effect::Write && !hasTemplate(inst->op)) {
            if (inst->op != Op::Store || !autodiff::isLocalRoot(rootOf(inst->operand(0)))) return false;
        }
    }
    return true;
}

}  // namespace

void keepTensorCalls(Module& module) { keepCalls(module, isTensorFunction); }

void keepNamedCalls(Module& module) {
    const Derivation mode = module.roots.front()->derivation;
    autodiff::Callees callees([](Function*) {});
    keepCalls(module, [&](Function* function) {
        if (function->isBuiltin) return isTensorFunction(function) || autodiff::hasRule(function);
        if (function->body == nullptr || mode == Derivation::Forward || function->backwardRule != nullptr) return true;
        // `bwd_diff(g)` would run the stores of `g` again.
        return callees.of(function).effect != Effect::Write;
    });
}

bool markStores(Function* function) {
    HashSet<const Function*> seen;
    return markStoresIn(function, seen);
}

void removeStores(Module& module, Function* derivative) {
    for (const Function* function : reachableFunctions({&derivative, 1})) {
        for (Inst* inst : allInsts(function->body)) {
            if (inst->op == Op::Call && inst->callee->has(Mark::OnlyStores)) inst->remove();
        }
    }
    opt::Effects effects;
    for (Function* function : reachableFunctions({&derivative, 1})) opt::simplify(module, function, effects);
}

}  // namespace slanglens::pipeline
