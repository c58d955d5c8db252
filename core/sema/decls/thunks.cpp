// Matches members against callable requirements, and writes a thunk where the match is not exact.
//
// Each requirement first gets a stand-in: itself, declared as a member of the conforming type. That gives its generic
// parameters a context in which members can be compared with it. With a body, the stand-in is the thunk.
#include <algorithm>

#include "sema/body.h"
#include "sema/decls/declare.h"
#include "sema/decls/equalities.h"
#include "sema/decls/made_syntax.h"
#include "sema/decls/rules.h"
#include "sema/decls/satisfy.h"
#include "sema/decls/synthesize.h"
#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

using Flaw = Satisfaction::Flaw;
using Written = syntax::ExprKind;

/// Appends the copies to `arguments`, which then maps all that the requirement sees.
void copyGenerics(Decl* standIn, Decl* requirement, std::vector<const Term*>& arguments) {
    Program& program = standIn->program();
    const Decls outer = innerParameters(standIn->parent);
    const Decls originals = ownGenericParameters(requirement);
    std::vector<Decl*> all(outer.begin(), outer.end());
    uint32_t openAt = 0;
    const Attempt attempt(program, openAt);
    for (Decl* original : originals) {
        Decl* copy = declareCopy(standIn, original->kind, original, standIn->range);
        copy->index = static_cast<uint32_t>(all.size());
        DeclState& state = stateOf(copy);
        state.constraint = stateOf(original).constraint;
        state.type.openAt = state.value.openAt = openAt;
        all.push_back(copy);
        arguments.push_back(makeParameter(copy));
    }
    DeclState& state = stateOf(standIn);
    state.outerGenericCount = static_cast<uint32_t>(outer.size());
    state.generics = state.innerGenerics = standIn->unit->arena.copy(all);
    for (size_t index = 0; index < originals.size(); ++index) {
        DeclState& copy = stateOf(all[outer.size() + index]);
        if (originals[index]->kind == DeclKind::Constraint) {
            copy.value.set(substitute(program, subjectOf(originals[index]), arguments));
        }
        copy.value.openAt = 0;
        copy.type.set(substitute(program, typeOf(originals[index]), arguments));
        copy.type.openAt = 0;
    }
}

Decl* declareStandIn(Decl* parent, Decl* requirement, SourceRange range, std::vector<const Term*>& arguments) {
    Decl* standIn = declareCopy(parent, requirement->kind, requirement, range);
    stateOf(standIn).isStandIn = true;
    stateOf(standIn).origin = requirement;
    copyGenerics(standIn, requirement, arguments);
    return standIn;
}

Decl* makeStandIn(const Claim& claim, Decl* requirement) {
    Program& program = requirement->program();
    const SourceRange range = claim.inheritance->range;
    std::vector<const Term*> arguments = claim.arguments;
    Decl* parent = claim.owner();
    if (requirement->kind == DeclKind::Accessor) {
        parent = declareStandIn(parent, requirement->parent, range, arguments);
        setType(parent, substitute(program, typeOf(requirement->parent), arguments));
    }
    Decl* standIn = declareStandIn(parent, requirement, range, arguments);
    if (parent != claim.owner()) containerOf(parent).members.push_back(standIn);

    const Signature signature = signatureOf(intern(program, TermKind::Ref, requirement, arguments));
    setSignature(standIn, signature);
    if (signature.self && signature.self->isNoDiff) addAttribute(standIn, AttributeKind::NoDiffThis);
    return standIn;
}

/// The member with the stand-in's generic parameters as its own arguments, or null when they do not fit it.
DeclRef instantiate(Decl* standIn, const Found& found) {
    Decl* generic = standIn->kind == DeclKind::Accessor ? standIn->parent : standIn;
    std::vector<const Term*> arguments(found.outerArguments.begin(), found.outerArguments.end());
    if (!appendByPosition(generic, found.decl, arguments)) return nullptr;
    if (completeArguments(standIn, found.decl, arguments) != nullptr) return nullptr;
    Decl* member = standIn->kind == DeclKind::Accessor ? accessorOf(found.decl, standIn->name.text()) : found.decl;
    return member != nullptr ? intern(standIn->program(), TermKind::Ref, member, arguments) : nullptr;
}

/// The first difference between what the stand-in promises and what the member does.
Flaw compare(Decl* standIn, DeclRef member, bool& needsThunk) {
    const Signature wanted = signatureOf(selfRef(standIn));
    const Signature actual = signatureOf(member);
    const std::vector<SignatureParameter> parameters = flattened(actual.parameters);
    if (parameters.size() != wanted.parameters.size()) return Flaw::Signature;
    const bool isDifferentiable = isMarkedDifferentiable(standIn);
    const auto sameType = [&](Type first, Type second) {
        return first->hasError || second->hasError || isSame(first, second) || areEquated(standIn, first, second);
    };
    const auto sameActivity = [&](Type type, bool first, bool second) {
        return first == second || !isDifferentiable || differentialOf(standIn, type) == nullptr;
    };
    const auto isInput = [](Direction direction) {
        return direction == Direction::In || direction == Direction::ConstRef;
    };
    Flaw flaw = Flaw::None;
    for (size_t index = 0; index < parameters.size(); ++index) {
        const SignatureParameter& left = wanted.parameters[index];
        const SignatureParameter& right = parameters[index];
        if (!sameType(left.type, right.type)) return Flaw::Signature;
        if (left.direction != right.direction &&
            (left.direction != Direction::InOut || right.direction == Direction::Ref) &&
            (left.direction != Direction::Ref || !isInput(right.direction)) &&
            (left.direction != Direction::ConstRef || right.direction != Direction::In)) {
            flaw = Flaw::Direction;
        }
        needsThunk =
            needsThunk || left.direction != right.direction || !sameActivity(left.type, left.isNoDiff, right.isNoDiff);
    }
    if (flaw != Flaw::None) return flaw;
    if (!sameType(wanted.result, actual.result)) return Flaw::Result;
    needsThunk = needsThunk || !sameActivity(wanted.result, wanted.isResultNoDiff, actual.isResultNoDiff) ||
                 wanted.error != actual.error || wanted.self.has_value() != actual.self.has_value();
    if (wanted.self && actual.self) {
        needsThunk = needsThunk || wanted.self->direction != actual.self->direction ||
                     !sameType(wanted.self->type, actual.self->type) ||
                     !sameActivity(wanted.self->type, wanted.self->isNoDiff, actual.self->isNoDiff);
    }
    return Flaw::None;
}

bool isCopy(Decl* standIn) {
    const Decls parameters = parametersOf(standIn);
    return standIn->kind == DeclKind::Constructor && parameters.size() == 1 &&
           isSame(typeOf(parameters[0]), thisTypeOf(standIn));
}

/// Writes the statement that forwards a stand-in's parameters, and tries it on the checker.
class Thunk : SyntaxWriter {
public:
    Thunk(const Claim& claim, Decl* standIn) : SyntaxWriter(standIn), claim_(claim), standIn_(standIn) {}

    bool callMember(bool passesGenerics, bool tries) {
        if (standIn_->kind == DeclKind::Accessor) return accessStorage(passesGenerics);
        std::vector<const syntax::Expr*> operands = arguments();
        if (standIn_->kind == DeclKind::Constructor) {
            operands.insert(operands.begin(), named("This"));
            return assignThis(node(Written::Call, operands));
        }
        const syntax::Expr* callee =
            node(Written::Member, {isStatic(standIn_) ? named("This") : self()}, standIn_->name);
        operands.insert(operands.begin(), passesGenerics ? withGenerics(callee, standIn_) : callee);
        const syntax::Expr* call = node(Written::Call, operands);
        return give(tries ? node(Written::Try, {call}) : call);
    }

    bool keepInitializers() { return isRefTo(claim_.self, DeclKind::Struct) && evaluate(self()); }

    /// What needs no member: a copy, and the operators and conversions of built-in types and enums.
    bool useLanguage(bool hasConstructors) {
        const Decls parameters = parametersOf(standIn_);
        const bool isEnum = isRefTo(claim_.self, DeclKind::Enum) && isInLibrary(claim_.interface->decl);
        const bool isBuiltin = builtinOf(claim_.self) != BuiltinType::NotBuiltin;
        if (standIn_->kind == DeclKind::Constructor) {
            if (isCopy(standIn_) && (isEnum || isBuiltin || isInLibrary(claim_.owner())))
                return assignThis(arguments()[0]);
            if (parameters.empty() && (hasConstructors || hasDefaultValue()))
                return assignThis(node(Written::InitializerList, {})) || evaluate(self());
            return !parameters.empty() && (isEnum || isBuiltin) && callMember(false, false);
        }
        if (!isEnum && !isBuiltin) return false;
        if (standIn_->kind == DeclKind::Accessor) return accessStorage(false);
        const std::string_view symbol = operatorFor(standIn_->name.text());
        if (symbol.empty() || parameters.size() > 1 || isStatic(standIn_)) return false;
        const auto operand = [&](const syntax::Expr* value) {
            return isEnum ? node(Written::Cast,
                                 {named(scalarName(*scalarKindOf(underlyingTypeOf(claim_.self->decl)))), value})
                          : value;
        };
        const syntax::Expr* result =
            parameters.empty() ? node(Written::Prefix, {operand(self())}, Name(symbol))
                               : node(Written::Binary, {operand(self()), operand(arguments()[0])}, Name(symbol));
        return give(isSame(typeOf(standIn_), claim_.self) ? node(Written::Cast, {named("This"), result}) : result);
    }

private:
    bool hasDefaultValue() const {
        const Type self = claim_.self;
        if (self->decl != nullptr && isInLibrary(self->decl) && !is(self, BuiltinType::Array)) return true;
        const Type interface = selfRef(standIn_->program().builtin(BuiltinType::IDefaultInitializable));
        return isInLibrary(claim_.owner()) || findWitness(claim_.owner(), self, interface) != nullptr;
    }

    static std::string_view operatorFor(std::string_view method) {
        static constexpr std::pair<std::string_view, std::string_view> operators[] = {
            {"add", "+"},     {"sub", "-"},      {"mul", "*"},    {"div", "/"},
            {"mod", "%"},     {"neg", "-"},      {"shl", "<<"},   {"shr", ">>"},
            {"bitAnd", "&"},  {"bitOr", "|"},    {"bitXor", "^"}, {"bitNot", "~"},
            {"and", "&&"},    {"or", "||"},      {"not", "!"},    {"lessThanOrEquals", "<="},
            {"equals", "=="}, {"lessThan", "<"},
        };
        for (const auto& [name, symbol] : operators) {
            if (name == method) return symbol;
        }
        return {};
    }

    const syntax::Expr* self() { return node(Written::This, {}); }

    const syntax::Expr* withGenerics(const syntax::Expr* callee, Decl* generic) {
        std::vector<const syntax::Expr*> operands{callee};
        for (Decl* parameter : ownGenericParameters(generic)) {
            if (parameter->kind != DeclKind::Constraint) operands.push_back(passed(parameter));
        }
        return node(Written::Generic, operands);
    }

    bool accessStorage(bool passesGenerics) {
        if (passesGenerics) return false;
        std::vector<const syntax::Expr*> operands = arguments();
        const syntax::Expr* newValue = nullptr;
        if (standIn_->name == "set" && !operands.empty()) {
            newValue = operands.back();
            operands.pop_back();
        }
        operands.insert(operands.begin(), self());
        const syntax::Expr* place = standIn_->parent->kind == DeclKind::Property
                                        ? node(Written::Member, operands, standIn_->parent->name)
                                        : node(Written::Index, operands);
        return give(newValue != nullptr ? node(Written::Assign, {place, newValue}, Name("=")) : place);
    }

    bool assignThis(const syntax::Expr* value) { return evaluate(node(Written::Assign, {self(), value}, Name("="))); }

    const Claim& claim_;
    Decl* standIn_;
};

DeclRef calleeIn(const Expr* expr, Name name) {
    const bool isCall = expr->kind == ExprKind::Call || expr->kind == ExprKind::Storage;
    if (isCall && expr->term->decl != nullptr && expr->term->decl->name == name) return expr->term;
    for (const Expr* operand : expr->operands) {
        if (const DeclRef callee = calleeIn(operand, name)) return callee;
    }
    return nullptr;
}

DeclRef calleeIn(const Stmt* statement, Name name) {
    if (statement->expr != nullptr) return calleeIn(statement->expr, name);
    return statement->statements.empty() ? nullptr : calleeIn(statement->statements.back(), name);
}

/// The member that a checked thunk uses, or null when it uses a field or an operator.
DeclRef targetOf(Decl* thunk) {
    const bool isAccessor = thunk->kind == DeclKind::Accessor;
    const DeclRef callee = calleeIn(thunk->body->root, isAccessor ? thunk->parent->name : thunk->name);
    if (callee == nullptr || !isAccessor || callee->decl->kind == DeclKind::Accessor) return callee;
    Decl* accessor = accessorOf(callee->decl, thunk->name.text());
    return accessor != nullptr ? intern(thunk->program(), TermKind::Ref, accessor, callee->arguments) : nullptr;
}

bool tryThunks(Thunk& thunk, Decl* standIn, const LookupResult& candidates) {
    const auto throws = [](const Found& found) {
        return found.decl->syntax != nullptr && found.decl->syntax->errorType != nullptr;
    };
    const bool tries = stateOf(standIn).value.value != nullptr && std::ranges::any_of(candidates, throws);
    // A cast to its own type would pass for a copy constructor, and a field for a `ref` accessor.
    const auto isGeneric = [](const Found& found) { return !ownGenericParameters(found.decl).empty(); };
    if (isCopy(standIn) && std::ranges::none_of(candidates, isGeneric)) return false;
    if (standIn->kind == DeclKind::Accessor && standIn->name == "ref" &&
        accessorOf(candidates.front().decl, "ref") == nullptr)
        return false;
    return thunk.callMember(!ownGenericParameters(standIn).empty(), tries);
}

}  // namespace

bool isUndefinedInSlangc(Decl* function) {
    if (function->kind != DeclKind::Constructor || !stateOf(function).isStandIn || !parametersOf(function).empty())
        return false;
    const Type self = thisTypeOf(function);
    return stateOf(function).origin->parent->builtin != BuiltinType::IDefaultInitializable &&
           isRefTo(self, DeclKind::Struct) && !isInLibrary(self->decl) && !fieldsOf(self->decl).empty() &&
           containerOf(self->decl).find(function->name) != nullptr;
}

const Term* satisfyCallable(const Claim& claim, Satisfaction& satisfaction) {
    Decl* requirement = satisfaction.requirement;
    Decl* named = requirement->kind == DeclKind::Accessor ? requirement->parent : requirement;
    Decl* standIn = satisfaction.standIn = makeStandIn(claim, requirement);
    const bool isOptionallyDifferentiable = requirement->has(AttributeKind::MaybeDifferentiable);
    const LookupResult candidates = candidatesFor(claim, named);

    Flaw flaw = candidates.empty() ? Flaw::Missing : Flaw::Signature;
    if (!candidates.empty()) satisfaction.nearMiss = candidates.front().decl;
    for (const Found& found : candidates) {
        const DeclRef member = found.decl->kind == named->kind ? instantiate(standIn, found) : nullptr;
        if (member == nullptr) continue;
        bool needsThunk = false;
        const Flaw difference = compare(standIn, member, needsThunk);
        if (isOptionallyDifferentiable && differentiabilityOf(claim.owner(), member) != Differentiability::Backward) {
            needsThunk = true;
        }
        if (difference == Flaw::None && !needsThunk) {
            // A prototype leaves the work to its definition.
            const auto defines = [&](const Found& other) {
                return hasBody(other.decl) && other.decl->parent == found.decl->parent &&
                       haveSameSignature(found.decl, other.decl);
            };
            if (!hasBody(found.decl) && !isInLibrary(found.decl) && std::ranges::any_of(candidates, defines)) continue;
            return satisfaction.implementation = member;
        }
        if (difference == Flaw::None) {
            flaw = Flaw::Signature;
            satisfaction.nearMiss = found.decl;
            break;
        }
        if (difference != Flaw::Signature) {
            flaw = difference;
            satisfaction.nearMiss = found.decl;
        }
    }

    Thunk thunk(claim, standIn);
    // That gives the fields their initializers, even if a constructor has a default for each parameter.
    if (requirement->parent->builtin == BuiltinType::IDefaultInitializable && !candidates.empty() &&
        !isInLibrary(claim.owner()) && thunk.keepInitializers()) {
        return selfRef(standIn);
    }
    const bool dropsResult = flaw == Flaw::Result && is(typeOf(standIn), BuiltinType::Void);
    if (flaw != Flaw::Missing && flaw != Flaw::Direction && !dropsResult && tryThunks(thunk, standIn, candidates)) {
        satisfaction.implementation = targetOf(standIn);
        if (isOptionallyDifferentiable) {
            const bool isActive =
                satisfaction.implementation != nullptr &&
                differentiabilityOf(claim.owner(), satisfaction.implementation) != Differentiability::None;
            addAttribute(standIn, isActive ? AttributeKind::Differentiable : AttributeKind::TreatAsDifferentiable);
        }
        return selfRef(standIn);
    }
    if (hasBody(requirement)) return nullptr;
    // A written `dzero` or `dadd` that does not fit is a mistake, so none is made in its place.
    const auto isWritten = [&](const Found& found) {
        const Decl* scope = found.decl->parent;
        return !isInLibrary(scope) && (scope == claim.self->decl || scope->kind == DeclKind::Extension);
    };
    if (requirement->parent->builtin == BuiltinType::IDifferentiable && std::ranges::none_of(candidates, isWritten) &&
        synthesizeDerivativeOperation(claim, standIn)) {
        return selfRef(standIn);
    }
    if (thunk.useLanguage(!candidates.empty())) return selfRef(standIn);
    satisfaction.flaw =
        named->kind == DeclKind::Constructor && flaw == Flaw::Signature && !isCopy(standIn) ? Flaw::Missing : flaw;
    return nullptr;
}

}  // namespace slanglens::sema
