#include "lower/instances.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/diagnostics/slangc_faults.h"
#include "lower/annotations.h"
#include "lower/body/function.h"
#include "sema/conformance.h"
#include "sema/decls/references.h"
#include "sema/differentiation.h"
#include "sema/program.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using sema::TermKind;

constexpr unsigned callDepthLimit = 4096;
constexpr unsigned termDepthLimit = 128;
constexpr size_t instanceLimit = 200'000;
constexpr size_t instancesOfOneLimit = 1024;
constexpr unsigned accessorNestingLimit = 64;
constexpr sema::RuleKind ruleKinds[] = {sema::RuleKind::Forward, sema::RuleKind::Backward,
                                        sema::RuleKind::PrimalSubstitute};

void warnOfSharedRules(Context& context, sema::DeclRef callable) {
    for (const sema::RuleKind kind : ruleKinds) {
        const sema::DeclRef rule = sema::writtenRuleOf(context.site->module, callable, kind);
        if (rule != nullptr && rule->decl->module != callable->decl->module)
            context.diagnostics.report(rule->decl->range, diag::slangcSharesRule, callable->decl->name);
    }
}

ir::Direction directionOf(const sema::SignatureParameter& parameter) {
    if (parameter.decl != nullptr && parameter.decl->has(syntax::Modifier::GroupShared)) return ir::Direction::Ref;
    switch (parameter.direction) {
    case sema::Direction::Out: return ir::Direction::Out;
    case sema::Direction::InOut: return ir::Direction::InOut;
    case sema::Direction::Ref: return ir::Direction::Ref;
    default: return ir::Direction::In;
    }
}

/// `this`, then each parameter, with a pack's elements one by one.
std::vector<sema::SignatureParameter> flatten(const sema::Signature& signature) {
    std::vector<sema::SignatureParameter> result;
    if (signature.self) {
        result.push_back(*signature.self);
        result.back().name = Name("this");
        result.back().decl = nullptr;
    }
    for (const sema::SignatureParameter& parameter : signature.parameters) {
        const sema::Type type = sema::withoutNoDiff(parameter.type);
        for (const sema::Type element : type->kind == TermKind::Pack ? type->arguments : sema::Terms(&type, 1)) {
            result.push_back(parameter);
            result.back().type = element;
        }
    }
    return result;
}

Name nameOf(sema::DeclRef callable) { return Name(sema::toString(callable)); }

bool differentiatesAlike(const Shape& left, const Shape& right) {
    return left.isResultDifferentiable == right.isResultDifferentiable &&
           std::equal(left.slots.begin(), left.slots.end(), right.slots.begin(), right.slots.end(),
                      [](const Slot& a, const Slot& b) {
                          return a.isDifferentiable == b.isDifferentiable && a.direction == b.direction;
                      });
}

}  // namespace

sema::DeclRef primalOf(const sema::Term* callable) {
    while (callable->kind == TermKind::Forward || callable->kind == TermKind::Backward) callable = (*callable)[0];
    return callable;
}

// A function whose result is a `Ref<T>` is one in all but its syntax.
bool isRefAccessor(const sema::Decl* decl) {
    if (decl->kind == sema::DeclKind::Accessor) return decl->name == "ref";
    return sema::referenceResultOf(const_cast<sema::Decl*>(decl)) != nullptr;
}

bool isIntrinsic(const sema::Decl* decl) {
    return sema::isInLibrary(decl) && ((decl->has(AttributeKind::Operation) && decl->syntax->body == nullptr) ||
                                       decl->has(AttributeKind::Lowered));
}

const Shape& Instances::shapeOf(const sema::Term* callable) {
    if (const auto found = shapeOf_.find(callable); found != shapeOf_.end()) return *found->second;
    if (callable->depth > termDepthLimit)
        context_.fail(diag::limitExceeded, "the nesting of generic arguments", termDepthLimit);
    Shape shape{.signature = sema::signatureOf(callable)};
    // A `ref` accessor may point into its owner, so it must not be given a copy.
    if (auto& self = shape.signature.self; self && callable->kind == TermKind::Ref && isRefAccessor(callable->decl) &&
                                           !context_.types.lower(self->type)->is(ir::TypeKind::Opaque)) {
        self->direction = sema::Direction::Ref;
    }
    for (const sema::SignatureParameter& parameter : flatten(shape.signature)) {
        const ir::Type* type = context_.types.lower(parameter.type);
        shape.slots.push_back({.type = type->is(ir::TypeKind::Void) ? context_.types.tuple({}) : type,
                               .direction = directionOf(parameter),
                               .name = parameter.name,
                               .decl = parameter.decl,
                               .source = parameter.type,
                               .isConstRef = parameter.direction == sema::Direction::ConstRef});
    }
    for (Slot& slot : shape.slots) {
        if (slot.direction != ir::Direction::In && callable->kind == TermKind::Ref && isRefAccessor(callable->decl))
            slot.direction = ir::Direction::Ref;
    }
    shape.returned = shape.result = context_.types.lower(shape.signature.result);
    if (shape.signature.error != nullptr) {
        shape.error = context_.types.lower(shape.signature.error);
        shape.returned = context_.types.outcome(shape.result, shape.error);
    }
    if (callable->kind == TermKind::Ref && !callable->hasOpened) findDifferentiability(shape, callable);
    return *(shapeOf_[callable] = &shapes_.emplace_back(std::move(shape)));
}

/// Only the checker knows whether a `float` was written so or is some `T`, which has no derivative. So what is
/// differentiable is what the forward derivative's signature pairs.
void Instances::findDifferentiability(Shape& shape, const sema::Term* callable) {
    shape.isDifferentiable =
        sema::differentiabilityOf(context_.site, callable) != sema::Differentiability::None || hasRules(callable);
    if (!shape.isDifferentiable) return;
    const sema::Signature forward =
        sema::signatureOf(sema::makeTerm(context_.program, TermKind::Forward, {&callable, 1}));
    const auto isPaired = [&](sema::Type primal, sema::Type derived) {
        if (sema::withoutNoDiff(derived) == sema::withoutNoDiff(primal)) return false;
        const ir::Type* pair = context_.types.lower(derived);
        return pair->isPair;
    };
    const std::vector<sema::SignatureParameter> paired = flatten(forward);
    for (size_t index = 0; index < std::min(paired.size(), shape.slots.size()); ++index) {
        shape.slots[index].isDifferentiable = isPaired(shape.slots[index].source, paired[index].type);
    }
    shape.isResultDifferentiable = isPaired(shape.signature.result, forward.result);
}

Instance& Instances::get(sema::DeclRef callable, const std::vector<Slot>& slots, Instance::Role role) {
    sema::Module* from = rulesFrom(callable);
    for (Instance* known : byTerm_[callable]) {
        const bool isShared = known->entry == entry_ || !context_.discoveries.dependsOnEntry;
        if (isShared && known->slots == slots && known->role == role && known->rulesFrom == from) return *known;
    }
    if (std::ranges::any_of(byTerm_[callable], [&](const Instance* known) { return known->rulesFrom != from; }))
        warnOfSharedRules(context_, callable);
    if (depth_ >= callDepthLimit) context_.fail(diag::limitExceeded, "the depth of calls", callDepthLimit);
    if (instances_.size() >= instanceLimit)
        context_.fail(diag::limitExceeded, "the number of functions", instanceLimit);
    if (byTerm_[callable].size() >= instancesOfOneLimit) {
        context_.fail(diag::limitExceeded, "the number of versions of '" + sema::toString(callable) + "'",
                      instancesOfOneLimit);
    }
    ir::Module& module = context_.module;
    sema::Decl* decl = callable->decl;
    const Shape& shape = shapeOf(callable);
    const bool isRef = isRefAccessor(decl);
    ir::Function* function =
        module.addFunction(nameOf(callable), isRef ? module.pointerType(shape.result) : shape.returned);
    function->range = decl->range;
    function->isBuiltin = sema::isInLibrary(decl);
    function->role = decl->role;
    if (const sema::Type self = sema::thisTypeOf(decl); self != nullptr && isTensorView(sema::knownOf(self)))
        function->tensor = context_.types.lower(sema::substitute(context_.program, self, callable->arguments));
    function->isDifferentiable = shape.isDifferentiable;
    function->isResultDifferentiable = shape.isResultDifferentiable && !isRef;
    if (role != Instance::Role::Forwarder) function->annotations = annotationsOf(context_, decl, callable->arguments);
    function->resultAnnotations = semanticsOf(decl);
    if (isRef) function->annotations.push_back({AttributeKind::ForceInline, {}});
    for (const Slot& slot : slots) {
        const ir::Type* type =
            slot.direction == ir::Direction::In ? slot.type : module.pointerType(slot.type, slot.space);
        ir::Inst* parameter = module.addParameter(function, slot.name, type, slot.direction);
        parameter->isDifferentiable = slot.isDifferentiable && module.differentialOf(slot.type) != nullptr;
        parameter->range = slot.decl != nullptr ? slot.decl->range : decl->range;
        if (slot.decl != nullptr)
            annotate(context_, parameter, variableAnnotations(context_, slot.decl, callable->arguments));
    }
    Instance& instance =
        instances_.emplace_back(Instance{callable, slots, function, context_.where, entry_, depth_ + 1, role, from});
    byTerm_[callable].push_back(&instance);
    byFunction_[function] = &instance;
    return instance;
}

ir::Function* Instances::functionOf(const sema::Term* callable) {
    callable = context_.link(callable);
    if (callable->kind != TermKind::Ref) {
        const auto derivation =
            callable->kind == TermKind::Forward ? ir::Derivation::Forward : ir::Derivation::Backward;
        return context_.module.derivative(functionOf((*callable)[0]), derivation);
    }
    const Shape& shape = shapeOf(callable);
    if (dynamicInterfaceOf(callable) == nullptr) {
        const sema::DeclRef implementation = implementationOf(callable);
        if (implementation->kind == TermKind::Ref && differentiatesAlike(shape, shapeOf(implementation))) {
            return get(implementation, shapeOf(implementation).slots).function;
        }
    }
    return get(callable, shape.slots, Instance::Role::Forwarder).function;
}

sema::DeclRef Instances::implementationOf(sema::DeclRef callable) {
    while (thisArgumentOf(callable) != nullptr) {
        const sema::DeclRef satisfier = sema::resolve(callable);
        if (satisfier == nullptr || satisfier == callable) break;
        callable = context_.link(satisfier);
    }
    return callable;
}

bool Instances::hasRules(sema::DeclRef callable) {
    if (const auto found = hasRules_.find(callable); found != hasRules_.end()) return found->second;
    return hasRules_[callable] = std::ranges::any_of(ruleKinds, [&](sema::RuleKind kind) {
               return sema::writtenRuleOf(context_.site->module, callable, kind) != nullptr;
           });
}

/// A rule that an importer declares does not reach the calls in a module that cannot see it. A callee with no
/// derivative at all in that module came through an interface, whose conformance may rest on such a rule.
sema::Module* Instances::rulesFrom(sema::DeclRef callable) {
    sema::Module* whole = context_.site->module;
    if (caller_ == nullptr || caller_ == whole || !hasRules(callable)) return whole;
    const bool isAlike = std::ranges::all_of(ruleKinds, [&](sema::RuleKind kind) {
        return sema::writtenRuleOf(caller_, callable, kind) == sema::writtenRuleOf(whole, callable, kind);
    });
    return isAlike || sema::differentiabilityOf(caller_->root, callable) == sema::Differentiability::None ? whole
                                                                                                          : caller_;
}

const Instance* Instances::find(const ir::Function* function) const {
    const auto found = byFunction_.find(function);
    return found != byFunction_.end() ? found->second : nullptr;
}

void Instances::lowerNow(Instance& instance) {
    if (instance.isStarted) return;
    instance.isStarted = true;
    const Nesting nesting(context_, nesting_, accessorNestingLimit, "the nesting of 'ref' accessors");
    const Override where(context_.where, instance.cause);
    const Override depth(depth_, instance.depth);
    const Override entry(entry_, instance.entry);
    const Override caller(caller_, instance.callable->decl->module);
    lowerFunction(context_, instance);
}

void Instances::drain() {
    while (next_ < instances_.size()) {
        checkCancelled();
        lowerNow(instances_[next_++]);
    }
}

void Instances::startRoot(const Root& root) { entry_ = root.stage ? &root : nullptr; }

const Root* Instances::entryPoint() {
    Discoveries& discoveries = context_.discoveries;
    if (!discoveries.dependsOnEntry && context_.request.roots.size() > 1)
        discoveries.dependsOnEntry = discoveries.isStale = true;
    return entry_;
}

}  // namespace slanglens::lower
