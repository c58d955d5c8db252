#include "lower/rules.h"

#include <algorithm>

#include "base/diagnostics/substitutes.h"
#include "lower/body/function.h"
#include "sema/differentiation.h"

namespace slanglens::lower {
namespace {

bool haveOneSignature(const ir::Function* left, const ir::Function* right) {
    return left->result == right->result &&
           std::equal(
               left->parameters.begin(), left->parameters.end(), right->parameters.begin(), right->parameters.end(),
               [](const ir::Inst* a, const ir::Inst* b) { return a->type == b->type && a->direction == b->direction; });
}

/// The rule itself, or a function with the signature of `model` that calls it.
ir::Function* lowerRule(Context& context, sema::DeclRef rule, const ir::Function* model) {
    if (rule == nullptr) return nullptr;
    ir::Function* written = context.instances.functionOf(rule);
    if (haveOneSignature(written, model)) return written;
    ir::Function* adapter = context.module.addFunction(written->name, model->result);
    adapter->range = written->range;
    adapter->isBuiltin = written->isBuiltin;
    adapter->isDifferentiable = written->isDifferentiable;
    adapter->isResultDifferentiable = written->isResultDifferentiable;
    for (const ir::Inst* like : model->parameters) {
        ir::Inst* parameter = context.module.addParameter(adapter, like->name, like->type, like->direction);
        parameter->isDifferentiable = like->isDifferentiable;
        parameter->range = like->range;
    }
    lowerAdapter(context, adapter, rule);
    return adapter;
}

void attachTo(Context& context, ir::Function* function) {
    const Instance* instance = context.instances.find(function);
    if (instance == nullptr || instance->role == Instance::Role::Forwarder ||
        !context.instances.hasRules(instance->callable))
        return;
    if (instance->slots != context.instances.shapeOf(instance->callable).slots) return;
    context.where = instance->cause;
    if (context.instances.shapeOf(instance->callable).error != nullptr)
        context.fail(diag::unsupported, "a written derivative of a function that throws");
    const auto written = [&](sema::RuleKind kind) {
        return sema::writtenRuleOf(instance->rulesFrom, instance->callable, kind);
    };
    if (const sema::DeclRef rule = written(sema::RuleKind::Forward)) {
        function->forwardRule = lowerRule(context, rule, context.module.derivative(function, ir::Derivation::Forward));
    }
    if (const sema::DeclRef rule = written(sema::RuleKind::Backward)) {
        function->backwardRule =
            lowerRule(context, rule, context.module.derivative(function, ir::Derivation::Backward));
    }
    function->primalSubstitute = lowerRule(context, written(sema::RuleKind::PrimalSubstitute), function);
    // The checker cannot see a cycle whose steps are in modules that do not import each other.
    for (const ir::Function* next = function->primalSubstitute; next != nullptr; next = next->primalSubstitute) {
        if (next == function) context.fail(diag::circularSubstitute, function->name);
    }
}

/// Null when the checker made it, since it then works field by field.
ir::Function* writtenOperation(Context& context, const Types::Differentiable& type, std::string_view name) {
    const sema::DeclRef requirement = sema::derivativeOperationOf(type.site, type.primal, name);
    if (requirement == nullptr) return nullptr;
    const sema::DeclRef operation = context.instances.implementationOf(requirement);
    if (operation->decl->isSynthesized || operation == requirement) return nullptr;
    return context.instances.functionOf(operation);
}

}  // namespace

void attachRules(Context& context) {
    ir::Module& module = context.module;
    std::vector<ir::Function*> work;
    HashSet<ir::Function*> seen;
    const auto reach = [&](ir::Function* function) {
        if (function != nullptr && seen.insert(function).second) work.push_back(function);
    };
    for (ir::Function* root : module.roots) reach(root->isDifferentiable ? root : nullptr);
    size_t nextFunction = 0;
    size_t nextType = 0;
    while (true) {
        context.instances.drain();
        for (; nextFunction < module.functions.size(); ++nextFunction) reach(module.functions[nextFunction]->primal);
        if (!seen.empty() && nextType < context.types.differentiables().size()) {
            const Types::Differentiable type = context.types.differentiables()[nextType++];
            if (type.differential->writtenZero == nullptr)
                type.differential->writtenZero = writtenOperation(context, type, "dzero");
            if (type.differential->writtenAdd == nullptr)
                type.differential->writtenAdd = writtenOperation(context, type, "dadd");
            reach(type.differential->writtenZero);
            reach(type.differential->writtenAdd);
            continue;
        }
        if (work.empty()) return;
        ir::Function* function = work.back();
        work.pop_back();
        attachTo(context, function);
        for (ir::Function* rule : {function->forwardRule, function->backwardRule, function->primalSubstitute})
            reach(rule);
        if (function->body == nullptr) continue;
        for (const ir::Inst* inst : ir::allInsts(function->body)) {
            if (inst->op == ir::Op::Call && inst->callee->isDifferentiable) reach(inst->callee);
        }
    }
}

}  // namespace slanglens::lower
