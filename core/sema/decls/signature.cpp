// The signatures of functions and of their derivatives.
#include "sema/body.h"
#include "sema/decls/declare.h"
#include "sema/decls/facets.h"
#include "sema/decls/references.h"
#include "sema/decls/rules.h"
#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

using syntax::Modifier;

Direction selfDirectionOf(Decl* callable, Type self) {
    const auto has = [&](AttributeKind kind) {
        return callable->has(kind) || (callable->kind == DeclKind::Accessor && callable->parent->has(kind));
    };
    if (isClass(self->decl)) return Direction::In;
    if (has(AttributeKind::Ref)) return Direction::Ref;
    if (has(AttributeKind::Mutating)) return Direction::InOut;
    if (has(AttributeKind::ConstRef)) return Direction::ConstRef;
    const bool isSetter = callable->kind == DeclKind::Accessor && callable->name == "set";
    return isSetter && !has(AttributeKind::NonMutating) ? Direction::InOut : Direction::In;
}

/// What has no derivative in a generic function's own context has none in its instances either.
void fixDifferentiability(Decl* callable, Signature& signature) {
    const auto isInert = [&](Type type) {
        return type->hasParameters && !isPackTerm(type) && differentialOf(callable, type) == nullptr;
    };
    if (signature.self && isInert(signature.self->type)) signature.self->isNoDiff = true;
    for (SignatureParameter& parameter : signature.parameters) {
        const bool isAbstractPack = isPackTerm(parameter.type) && parameter.type->kind != TermKind::Pack;
        if (isInert(isAbstractPack ? elementOf(parameter.type) : parameter.type)) parameter.isNoDiff = true;
    }
    if (isInert(signature.result)) signature.isResultNoDiff = true;
}

Type errorTypeOf(Decl* callable) {
    if (stateOf(callable).value.isDone) return stateOf(callable).value.value;
    if (callable->syntax == nullptr || callable->syntax->errorType == nullptr) return nullptr;
    return force(callable, stateOf(callable).value, [&] { return checkType(callable, callable->syntax->errorType); });
}

Signature ownSignatureOf(Decl* callable) {
    DeclState& state = stateOf(callable);
    if (state.signature != nullptr) return *state.signature;
    Signature signature;
    Decl* owner = callable->kind == DeclKind::Accessor ? callable->parent->parent : callable->parent;
    if (isTypeScope(owner) && !isStatic(callable) && callable->kind != DeclKind::Constructor) {
        const Type self = thisTypeOf(owner);
        const bool noDiff = callable->has(AttributeKind::NoDiffThis) ||
                            (callable->kind == DeclKind::Accessor && callable->parent->has(AttributeKind::NoDiffThis));
        signature.self = {Name("this"), self, selfDirectionOf(callable, self), noDiff, nullptr};
    }
    for (Decl* parameter : parametersOf(callable)) {
        signature.parameters.push_back(
            {parameter->name, typeOf(parameter), directionOf(parameter), isNoDiff(parameter), parameter});
    }
    // A lambda's result is known only once its body has been checked.
    const bool awaitsResult = isClosure(owner) && !state.type.isDone && callable->syntax->type == nullptr;
    signature.result = awaitsResult ? voidType(callable->program()) : typeOf(callable);
    if (const Type reference = referenceResultOf(callable)) signature.result = (*reference)[0];
    signature.isResultNoDiff = !awaitsResult && isNoDiff(callable);
    signature.error = errorTypeOf(callable);
    if (isMarkedDifferentiable(callable) && (!isInLibrary(callable) || callable->isSynthesized)) {
        fixDifferentiability(callable, signature);
    }
    if (!isClosure(owner)) state.signature = callable->unit->arena.make<Signature>(signature);
    return signature;
}

void substituteInto(Program& program, Type& type, bool& noDiff, Terms arguments) {
    if (!type->hasParameters) return;
    type = substitute(program, type, arguments);
    noDiff = noDiff || type->kind == TermKind::NoDiff;
    type = withoutNoDiff(type);
}

/// The transformation of a signature, as seen from one place.
class Derivation {
public:
    Derivation(Program& program, Decl* site) : program_(program), site_(site) {}

    Signature forward(const Signature& primal) const {
        Signature result = withoutParameters(primal);
        for (SignatureParameter parameter : operandsOf(primal, result)) {
            if (const Type pair = pairFor(parameter)) parameter.type = pair;
            result.parameters.push_back(parameter);
        }
        const Type pair = primal.isResultNoDiff ? nullptr : pairOf(site_, primal.result);
        if (pair != nullptr) result.result = pair;
        return result;
    }

    Signature backward(const Signature& primal) const {
        Signature result = withoutParameters(primal);
        for (SignatureParameter parameter : operandsOf(primal, result)) {
            const Type pair = pairFor(parameter);
            if (pair == nullptr) {
                if (parameter.direction == Direction::Out) continue;
                if (parameter.direction == Direction::InOut) parameter.direction = Direction::In;
            } else if (parameter.direction == Direction::Out) {
                parameter.type = mapped(parameter.type, differentialOf);
                parameter.direction = Direction::In;
            } else {
                parameter.type = pair;
                const Type element = isPackTerm(pair) ? elementOf(pair) : pair;
                if (!is(element, BuiltinType::DifferentialPtrPair)) parameter.direction = Direction::InOut;
            }
            result.parameters.push_back(parameter);
        }
        if (result.self && result.self->direction == Direction::InOut) result.self->direction = Direction::In;
        const Type pair = primal.isResultNoDiff ? nullptr : pairOf(site_, primal.result);
        if (pair != nullptr && !is(pair, BuiltinType::DifferentialPtrPair)) {
            result.parameters.push_back({Name("dResult"), differentialOf(site_, primal.result)});
        }
        result.result = voidType(program_);
        result.isResultNoDiff = false;
        return result;
    }

private:
    static Signature withoutParameters(Signature signature) {
        signature.parameters.clear();
        return signature;
    }

    /// The parameters, after `this` when that is differentiable, in which case `derived` loses it.
    std::vector<SignatureParameter> operandsOf(const Signature& primal, Signature& derived) const {
        std::vector<SignatureParameter> operands = flattened(primal.parameters);
        if (primal.self && pairFor(*primal.self) != nullptr) {
            operands.insert(operands.begin(), *primal.self);
            derived.self.reset();
        }
        return operands;
    }

    Type mapped(Type type, Type (*transform)(Decl*, Type)) const {
        if (!isPackTerm(type)) return transform(site_, type);
        const Type element = transform(site_, elementOf(type));
        return element != nullptr ? expandOver(element, type) : nullptr;
    }

    Type pairFor(const SignatureParameter& parameter) const {
        return parameter.isNoDiff ? nullptr : mapped(parameter.type, pairOf);
    }

    Program& program_;
    Decl* site_;
};

std::string_view spelling(Direction direction) {
    switch (direction) {
    case Direction::In: break;
    case Direction::Out: return "out ";
    case Direction::InOut: return "inout ";
    case Direction::Ref: return "__ref ";
    case Direction::ConstRef: return "__constref ";
    }
    return "";
}

}  // namespace

Direction directionOf(const Decl* parameter) {
    if (parameter->has(Modifier::Ref)) return Direction::Ref;
    if (parameter->has(Modifier::ConstRef) ||
        (parameter->has(Modifier::Payload) && !parameter->has(Modifier::Out) && !parameter->has(Modifier::InOut))) {
        return Direction::ConstRef;
    }
    if (parameter->has(Modifier::InOut)) return Direction::InOut;
    if (!parameter->has(Modifier::Out)) return Direction::In;
    return parameter->has(Modifier::In) ? Direction::InOut : Direction::Out;
}

std::vector<SignatureParameter> flattened(const std::vector<SignatureParameter>& parameters) {
    std::vector<SignatureParameter> result;
    for (const SignatureParameter& parameter : parameters) {
        if (parameter.type->kind != TermKind::Pack) {
            result.push_back(parameter);
            continue;
        }
        for (const Type element : parameter.type->arguments) {
            SignatureParameter& added = result.emplace_back(parameter);
            added.type = withoutNoDiff(element);
            added.isNoDiff = parameter.isNoDiff || element->kind == TermKind::NoDiff;
        }
    }
    return result;
}

Signature signatureOf(const Term* callable) {
    Program& program = programOf(callable);
    Signature signature;
    switch (callable->kind) {
    case TermKind::Forward:
    case TermKind::Backward: {
        const Derivation derivation(program, siteOf(callable));
        const Signature primal = signatureOf((*callable)[0]);
        return callable->kind == TermKind::Forward ? derivation.forward(primal) : derivation.backward(primal);
    }
    case TermKind::Function:
        signature.result = withoutNoDiff((*callable)[0]);
        for (const Type type : callable->arguments.subspan(1)) {
            signature.parameters.push_back({{}, withoutNoDiff(type), Direction::In, type->kind == TermKind::NoDiff});
        }
        return signature;
    case TermKind::Ref: break;
    default: signature.result = errorType(program); return signature;
    }

    signature = ownSignatureOf(callable->decl);
    const Terms arguments = callable->arguments;
    if (arguments.empty()) return signature;
    if (signature.self) substituteInto(program, signature.self->type, signature.self->isNoDiff, arguments);
    for (SignatureParameter& parameter : signature.parameters) {
        substituteInto(program, parameter.type, parameter.isNoDiff, arguments);
    }
    substituteInto(program, signature.result, signature.isResultNoDiff, arguments);
    if (signature.error != nullptr) signature.error = substitute(program, signature.error, arguments);
    return signature;
}

bool haveSameSignature(Decl* first, Decl* second) {
    const Decls firstGenerics = ownGenericParameters(first);
    const Decls secondGenerics = ownGenericParameters(second);
    const Decls firstParameters = parametersOf(first);
    const Decls secondParameters = parametersOf(second);
    if (first->kind != second->kind || firstParameters.size() != secondParameters.size() ||
        firstGenerics.size() != secondGenerics.size() ||
        genericParameters(first).size() != genericParameters(second).size() ||
        first->has(Modifier::Postfix) != second->has(Modifier::Postfix)) {
        return false;
    }
    const auto same = [&](const Term* ofFirst, const Term* ofSecond) {
        return !ofFirst->hasError && ofFirst == substitute(first->program(), ofSecond, innerArguments(first));
    };
    for (size_t index = 0; index < firstGenerics.size(); ++index) {
        Decl* left = firstGenerics[index];
        Decl* right = secondGenerics[index];
        if (left->kind != right->kind || isPack(left) != isPack(right)) return false;
        if (left->kind == DeclKind::Constraint && !same(subjectOf(left), subjectOf(right))) return false;
        if (left->kind != DeclKind::TypeParameter && !same(typeOf(left), typeOf(right))) return false;
    }
    for (size_t index = 0; index < firstParameters.size(); ++index) {
        Decl* left = firstParameters[index];
        Decl* right = secondParameters[index];
        const auto passing = [](const Decl* parameter) {
            const Direction direction = directionOf(parameter);
            return direction == Direction::InOut ? Direction::Out : direction;
        };
        if (passing(left) != passing(right) || !same(typeOf(left), typeOf(right))) return false;
    }
    return true;
}

std::string toString(const Signature& signature, Name name) {
    std::string text = fmt::format("{} {}(", toString(signature.result), name);
    for (const SignatureParameter& parameter : signature.parameters) {
        if (&parameter != signature.parameters.data()) text += ", ";
        text += spelling(parameter.direction);
        text += toString(parameter.type);
        if (!parameter.name.empty()) text += " " + (parameter.name == "this" ? "self" : parameter.name.str());
    }
    return text + ")";
}

}  // namespace slanglens::sema
