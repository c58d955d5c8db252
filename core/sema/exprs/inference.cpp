#include "sema/exprs/inference.h"

#include <algorithm>

#include "sema/conformance.h"
#include "sema/exprs/constants.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/lambdas.h"
#include "sema/exprs/packs.h"
#include "sema/terms/parts.h"

namespace slanglens::sema::exprs {

bool mentionsUnknown(const Term* term, Terms arguments) {
    return term != nullptr && anyGenericPart(term, [&](const Term* part) {
               return part->kind == TermKind::Parameter && part->decl->index < arguments.size() &&
                      arguments[part->decl->index] == nullptr;
           });
}

Inference::Inference(Context& context, Decl* generic, std::vector<const Term*>& arguments)
    : context_(context), generic_(generic), parameters_(genericParameters(generic)), arguments_(arguments) {
    bindings_.reserve(arguments.size());
    for (const Term* argument : arguments) bindings_.push_back(argument != nullptr ? Binding::Given : Binding::Open);
}

bool Inference::isOpen(const Term* pattern) const {
    return pattern->kind == TermKind::Parameter && pattern->decl->kind != DeclKind::Constraint &&
           pattern->decl->index < bindings_.size() && bindings_[pattern->decl->index] != Binding::Given;
}

void Inference::match(const Term* pattern, const Term* actual, bool isExact) {
    if (!pattern->hasParameters) return;
    if (isOpen(pattern)) {
        bind(pattern->decl, actual, isExact);
        return;
    }
    actual = withoutNoDiff(actual);
    switch (pattern->kind) {
    case TermKind::NoDiff: match((*pattern)[0], actual, isExact); break;
    case TermKind::Each:
        if (elements_ != nullptr && isOpen((*pattern)[0])) elements_->emplace_back((*pattern)[0]->decl, actual);
        break;
    case TermKind::Expand: matchExpansion(pattern, actual, isExact); break;
    case TermKind::Pack:
        if (isPackTerm(actual)) {
            matchList(pattern->arguments, actual->kind == TermKind::Pack ? actual->arguments : Terms(&actual, 1));
        }
        break;
    case TermKind::Function:
        if (const DeclRef method = closureMethodOf(actual)) {
            actual = functionTypeOf(context_.program, signatureOf(method));
        }
        if (actual->kind == TermKind::Function) matchList(pattern->arguments, actual->arguments);
        break;
    case TermKind::Conjunction:
        for (const Term* interface : pattern->arguments) match(interface, actual, isExact);
        break;
    case TermKind::Binary: matchSum(pattern, actual); break;
    case TermKind::Convert: match((*pattern)[0], actual, isExact); break;
    case TermKind::Ref: matchReference(pattern, actual, isExact); break;
    default: break;
    }
}

void Inference::bind(Decl* parameter, const Term* actual, bool isExact) {
    if (isPack(parameter) != isPackTerm(actual)) return;
    const Term*& argument = arguments_[parameter->index];
    Binding& binding = bindings_[parameter->index];
    const bool isType = parameter->kind == DeclKind::TypeParameter;
    if (argument == nullptr) {
        argument = actual;
        binding = isExact ? Binding::Exact : Binding::Loose;
        return;
    }
    const Term* joined = argument == actual ? actual : isType ? join(argument, actual) : nullptr;
    if (joined == nullptr) {
        // Lengths that are not known yet may turn out equal, which converting the arguments decides.
        const bool conflicts = isType || (integerValue(argument) && integerValue(actual));
        if (conflicts && conflict_.parameter == nullptr) conflict_ = {parameter, argument, actual};
        return;
    }
    // What is written to keeps its component type.
    const Term* exact = binding == Binding::Exact ? argument : isExact ? actual : nullptr;
    const bool isWidened = exact != nullptr && is(exact, BuiltinType::Scalar);
    argument = isWidened ? withComponent(context_.program, joined, exact) : exact != nullptr ? exact : joined;
    if (isExact) binding = Binding::Exact;
}

Type Inference::join(Type left, Type right) {
    left = withoutNoDiff(left);
    right = withoutNoDiff(right);
    if (isSameType(context_, left, right)) return left;
    return joinedType(context_.program, equalTypeOf(context_, left), equalTypeOf(context_, right));
}

void Inference::matchReference(const Term* pattern, const Term* actual, bool isExact) {
    const DeclKind kind = pattern->decl->kind;
    if (kind != DeclKind::Struct && kind != DeclKind::Interface && kind != DeclKind::Enum) return;
    const BuiltinType which = builtinOf(pattern);
    if (actual->kind == TermKind::Ref && actual->decl == pattern->decl) {
        // As in slangc, `Box<int>` and a `float` give `T` the wider type, though the box then does not convert.
        for (size_t i = 0; i < std::min(pattern->arguments.size(), actual->arguments.size()); ++i) {
            match((*pattern)[i], (*actual)[i], isExact);
        }
    } else if (which == BuiltinType::Vector && is(actual, BuiltinType::Scalar)) {
        match((*pattern)[0], actual, isExact);
        if (isOpen((*pattern)[1])) lengthsOfScalars_.push_back((*pattern)[1]->decl);
    } else {
        matchSupertypes(pattern, actual);
    }
}

void Inference::matchSupertypes(const Term* pattern, Type actual) {
    if (isPackTerm(actual)) return;
    if (pattern->decl->kind == DeclKind::Interface) {
        // Of several conformances to one generic interface, one that agrees with what is known already.
        for (const Conformance& conformance : conformancesOf(context_.site, actual)) {
            if (conformance.interface->decl != pattern->decl) continue;
            const std::vector<const Term*> argumentsBefore = arguments_;
            const std::vector<Binding> bindingsBefore = bindings_;
            const Conflict conflictBefore = std::exchange(conflict_, {});
            match(pattern, conformance.interface, true);
            const bool agrees = std::exchange(conflict_, conflictBefore).parameter == nullptr;
            if (agrees) return;
            arguments_ = argumentsBefore;
            bindings_ = bindingsBefore;
        }
        return;
    }
    switch (builtinOf(actual)) {
    case BuiltinType::ConstantBuffer:
    case BuiltinType::ParameterBlock:
    case BuiltinType::DescriptorHandle: match(pattern, (*actual)[0], true); return;
    default: break;
    }
    if (const Type base = isRefTo(actual, DeclKind::Struct) ? baseStructOf(actual) : nullptr) {
        match(pattern, base, true);
    } else if (const Type equal = applyEqualities(context_.site, actual); equal != actual) {
        match(pattern, equal, true);
    }
}

void Inference::matchList(Terms patterns, Terms actuals) {
    const auto packs = static_cast<size_t>(std::count_if(patterns.begin(), patterns.end(), isPackTerm));
    const size_t singles = patterns.size() - packs;
    if (actuals.size() < singles) return;
    const size_t perPack = packs == 0 ? 0 : (actuals.size() - singles) / packs;
    for (const Term* pattern : patterns) {
        const size_t count = isPackTerm(pattern) ? perPack : 1;
        match(pattern, isPackTerm(pattern) ? makePack(context_.program, actuals.first(count)) : actuals[0], false);
        actuals = actuals.subspan(count);
    }
}

void Inference::matchExpansion(const Term* pattern, const Term* actual, bool isExact) {
    if (!isPackTerm(actual)) return;
    const Terms drivers = pattern->arguments.subspan(1);
    std::vector<std::vector<const Term*>> found(drivers.size());
    const Terms parts = actual->kind == TermKind::Pack ? actual->arguments : Terms(&actual, 1);
    for (const Term* part : parts) {
        std::vector<std::pair<Decl*, const Term*>> elements;
        std::vector<const Term*> partDrivers;
        const Override collecting(elements_, &elements);
        match((*pattern)[0], isPackTerm(part) ? currentElement(context_.program, part, partDrivers) : part, isExact);
        for (size_t i = 0; i < drivers.size(); ++i) {
            const auto element = std::find_if(elements.begin(), elements.end(),
                                              [&](const auto& each) { return each.first == drivers[i]->decl; });
            if (element == elements.end()) continue;
            found[i].push_back(isPackTerm(part) ? makeExpansion(context_.program, element->second, partDrivers)
                                                : element->second);
        }
    }
    for (size_t i = 0; i < drivers.size(); ++i) {
        if (isOpen(drivers[i]) && found[i].size() == parts.size()) {
            bind(drivers[i]->decl, makePack(context_.program, found[i]), true);
        }
    }
}

/// `N + 1` against 5 gives 4, unless another argument says what `N` is.
void Inference::matchSum(const Term* pattern, const Term* actual) {
    if (static_cast<BinaryOp>(pattern->op) != BinaryOp::Add || actual->kind != TermKind::Constant) return;
    const bool isConstantFirst = (*pattern)[0]->kind == TermKind::Constant;
    const Term* offset = (*pattern)[isConstantFirst ? 0 : 1];
    const Term* unknown = (*pattern)[isConstantFirst ? 1 : 0];
    if (offset->kind != TermKind::Constant || !isOpen(unknown) || arguments_[unknown->decl->index] != nullptr) return;
    const auto subtract = static_cast<uint8_t>(BinaryOp::Subtract);
    bind(unknown->decl,
         asGenericArgument(context_.program,
                           makeTerm(context_.program, TermKind::Binary, std::array{actual, offset}, subtract)),
         true);
}

/// `T : IArray<E>` tells `E` once `T` is known, and `T.Element == E` likewise.
void Inference::useConstraints() {
    for (size_t unknown = arguments_.size() + 1;;) {
        const auto stillUnknown = static_cast<size_t>(std::count(arguments_.begin(), arguments_.end(), nullptr));
        if (stillUnknown == unknown) return;
        unknown = stillUnknown;
        for (Decl* parameter : parameters_) {
            if (parameter->kind != DeclKind::Constraint || arguments_[parameter->index] != nullptr) continue;
            const ConstraintInfo constraint = constraintOf(parameter);
            if (constraint.subject == nullptr || constraint.bound == nullptr) continue;
            const bool knowsBound = !mentionsUnknown(constraint.bound, arguments_);
            const bool isEquality = constraint.kind == syntax::Constraint::Kind::Equals;
            if (mentionsUnknown(constraint.subject, arguments_)) {
                if (isEquality && knowsBound) {
                    match(constraint.subject, substitute(context_.program, constraint.bound, arguments_), true);
                }
                continue;
            }
            const Term* subject = substitute(context_.program, constraint.subject, arguments_);
            // The length of a pack is checked against a count, and never gives it.
            if (!knowsBound && constraint.subject->kind != TermKind::CountOf) match(constraint.bound, subject, true);
            if (constraint.kind == syntax::Constraint::Kind::Conforms &&
                !mentionsUnknown(constraint.bound, arguments_)) {
                // A later constraint may name an associated type, which needs this witness.
                const Type bound = substitute(context_.program, constraint.bound, arguments_);
                arguments_[parameter->index] = findWitness(context_.site, subject, bound);
            }
        }
    }
}

/// `sin(1)` has no integer overload, so `T` becomes the cheapest type that conforms and loses nothing.
bool Inference::widenToConform(Decl* constraint) {
    const ConstraintInfo info = constraintOf(constraint);
    if (info.subject == nullptr || !isOpen(info.subject) || info.bound == nullptr ||
        mentionsUnknown(info.bound, arguments_) || bindings_[info.subject->decl->index] != Binding::Loose) {
        return false;
    }
    const Term*& argument = arguments_[info.subject->decl->index];
    const Type bound = substitute(context_.program, info.bound, arguments_);
    Type best = nullptr;
    if (info.kind != syntax::Constraint::Kind::Conforms) return false;
    if (const std::optional<ScalarKind> from = scalarKindOf(argument)) {
        Cost lowest = cost::general;
        for (const ScalarKind kind : numberKinds) {
            if (scalarCost(*from, kind) < lowest && kind != ScalarKind::IntPtr &&
                findWitness(context_.site, context_.scalar(kind), bound) != nullptr) {
                lowest = scalarCost(*from, kind);
                best = context_.scalar(kind);
            }
        }
        // The widest unsigned integers have no signed type that holds them.
        if (lowest == cost::unsignedToSigned) return false;
        if (best != nullptr) cost_ += lowest;
    } else if (is(argument, BuiltinType::DescriptorHandle) || is(argument, BuiltinType::ConstantBuffer) ||
               is(argument, BuiltinType::ParameterBlock)) {
        best = (*argument)[0];
    }
    if (best == nullptr || best == argument) return false;
    argument = best;
    bindings_[info.subject->decl->index] = Binding::Exact;
    return true;
}

Decl* Inference::finish() {
    for (Decl* length : lengthsOfScalars_) {
        if (arguments_[length->index] == nullptr) arguments_[length->index] = makeInteger(context_.program, 1);
    }
    const auto isMissing = [&](const Decl* parameter) {
        return parameter->kind != DeclKind::Constraint && arguments_[parameter->index] == nullptr;
    };
    if (std::any_of(parameters_.begin(), parameters_.end(), isMissing)) useConstraints();
    for (Decl* parameter : parameters_) {
        if (isMissing(parameter) && isPack(parameter)) arguments_[parameter->index] = makePack(context_.program, {});
    }
    const std::vector<const Term*> inferred = arguments_;
    Decl* failed = completeArguments(context_.site, generic_, arguments_);
    while (failed != nullptr && failed->kind == DeclKind::Constraint && widenToConform(failed)) {
        for (Decl* parameter : parameters_) {
            const bool isDerived = parameter->kind == DeclKind::Constraint || inferred[parameter->index] == nullptr;
            if (isDerived && bindings_[parameter->index] != Binding::Given) arguments_[parameter->index] = nullptr;
        }
        Decl* next = completeArguments(context_.site, generic_, arguments_);
        if (next != nullptr && next->index < failed->index) {
            arguments_ = inferred;
            return failed;
        }
        failed = next;
    }
    return failed;
}

}  // namespace slanglens::sema::exprs
