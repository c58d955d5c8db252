// Attaches written derivatives to their primal functions, from either side.
#include "sema/decls/rules.h"

#include <algorithm>

#include "base/diagnostics/declarations.h"
#include "base/diagnostics/names.h"
#include "base/diagnostics/rules.h"
#include "base/diagnostics/slangc_faults.h"
#include "sema/body.h"
#include "sema/decls/access.h"
#include "sema/decls/declare.h"
#include "sema/decls/made_syntax.h"

#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

struct RuleAttribute {
    AttributeKind attribute;
    RuleKind kind;
    bool isReverse;
};

constexpr RuleAttribute ruleAttributes[] = {
    {AttributeKind::ForwardDerivative, RuleKind::Forward, false},
    {AttributeKind::BackwardDerivative, RuleKind::Backward, false},
    {AttributeKind::PrimalSubstitute, RuleKind::PrimalSubstitute, false},
    {AttributeKind::ForwardDerivativeOf, RuleKind::Forward, true},
    {AttributeKind::BackwardDerivativeOf, RuleKind::Backward, true},
    {AttributeKind::PrimalSubstituteOf, RuleKind::PrimalSubstitute, true},
};

const RuleAttribute* ruleAttributeOf(const syntax::Attribute& attribute) {
    const auto* found = std::ranges::find(ruleAttributes, attribute.kind, &RuleAttribute::attribute);
    return found != std::end(ruleAttributes) ? found : nullptr;
}

/// What the attributes promise without a look at any rule. A substitute may or may not be differentiable.
Differentiability markOf(const Decl* callable) {
    if (callable->syntax == nullptr) return Differentiability::None;
    Differentiability mark = callable->kind == DeclKind::Accessor ? markOf(callable->parent) : Differentiability::None;
    for (const syntax::Attribute& attribute : callable->syntax->modifiers.attributes) {
        using enum AttributeKind;
        switch (attribute.kind) {
        case Differentiable:
        case BackwardDifferentiable:
        case TreatAsDifferentiable:
        case MaybeDifferentiable:
        case BackwardDerivative: return Differentiability::Backward;
        case ForwardDifferentiable:
        case ForwardDerivative:
        case HasTrivialForwardDerivative: mark = std::max(mark, Differentiability::Forward); break;
        default: break;
        }
    }
    return mark;
}

Signature expectedSignature(DeclRef primal, RuleKind kind) {
    if (kind == RuleKind::PrimalSubstitute) return signatureOf(primal);
    const TermKind derivative = kind == RuleKind::Forward ? TermKind::Forward : TermKind::Backward;
    return signatureOf(intern(programOf(primal), derivative, nullptr, {&primal, 1}));
}

std::vector<SignatureParameter> operandsOf(const Signature& signature) {
    std::vector<SignatureParameter> operands = flattened(signature.parameters);
    if (signature.self) operands.insert(operands.begin(), *signature.self);
    return operands;
}

enum class Fit : uint8_t { None, Generics, Count, Unconvertible, Types, Result, Static, Adaptable, Exact };

/// Tries one candidate for the other side of a rule, in the generic context of `site`, which has the attribute.
class Pairing {
public:
    Pairing(Decl* site, const RuleAttribute& attribute) : site_(site), attribute_(attribute) {}

    Fit tryCandidate(const Found& found, WrittenRule& rule) const {
        const size_t outerCount = genericParameters(found.decl).size() - ownGenericParameters(found.decl).size();
        Decl* generic = found.decl->kind == DeclKind::Accessor ? found.decl->parent : found.decl;
        const Decl* ownGeneric = site_->kind == DeclKind::Accessor ? site_->parent : site_;
        const std::vector<const Term*> given(found.outerArguments.begin(), found.outerArguments.end());
        Fit best = Fit::Generics;
        std::vector<const Term*> arguments = given;
        const bool isUnwritten = given.size() <= outerCount || generic != found.decl;
        if (isUnwritten && given.size() < genericParameters(generic).size() &&
            appendByPosition(site_ == ownGeneric ? site_ : site_->parent, generic, arguments)) {
            best = tryArguments(found.decl, arguments, rule);
            if (best == Fit::Exact) return best;
        }
        arguments = given;
        infer(found.decl, arguments);
        WrittenRule inferred;
        const Fit fit = tryArguments(found.decl, arguments, inferred);
        if (fit > best) rule = inferred;
        return std::max(fit, best);
    }

private:
    WrittenRule pair(DeclRef other) const {
        const DeclRef own = selfRef(site_);
        return {attribute_.kind, attribute_.isReverse ? other : own, attribute_.isReverse ? own : other};
    }

    void infer(Decl* candidate, std::vector<const Term*>& arguments) const {
        arguments.resize(genericParameters(candidate).size());
        if (ownGenericParameters(candidate).empty() && std::ranges::count(arguments, nullptr) == 0) return;
        const WrittenRule open = pair(selfRef(candidate));
        Signature patterns = expectedSignature(open.primal, open.kind);
        Signature actuals = signatureOf(open.rule);
        if (!attribute_.isReverse) std::swap(patterns, actuals);
        const std::vector<SignatureParameter> left = operandsOf(patterns);
        const std::vector<SignatureParameter> right = operandsOf(actuals);
        const auto match = [&](Type pattern, Type actual) {
            // A primal's type parameter is not differentiable where only the rule says that it is.
            if (attribute_.isReverse && is(actual, BuiltinType::DifferentialPair) &&
                builtinOf(pattern) != builtinOf(actual)) {
                actual = (*actual)[0];
            }
            std::vector<const Term*> trial = arguments;
            if (unify(candidate, pattern, actual, trial)) arguments = trial;
        };
        for (size_t index = 0; index < std::min(left.size(), right.size()); ++index)
            match(left[index].type, right[index].type);
        match(patterns.result, actuals.result);
    }

    /// The generic parameters of a rule are those of a generic primal, in order, and ask for no more.
    bool coversEveryInstance(const WrittenRule& rule) const {
        Decl* primal = rule.primal->decl;
        const Terms outer = rule.primal->arguments.first(genericParameters(primal->parent).size());
        const bool isNarrowed = site_->parent->kind == DeclKind::Extension &&
                                primal->parent->kind == DeclKind::Struct &&
                                (genericParameters(site_->parent).size() > outer.size() ||
                                 std::ranges::any_of(outer, [](const Term* term) { return !term->hasParameters; }));
        if (attribute_.isReverse && isNarrowed) return false;
        if (ownGenericParameters(primal).empty() || primal->kind == DeclKind::Accessor) return true;
        Decl* other = attribute_.isReverse ? primal : rule.rule->decl;
        const DeclRef found = attribute_.isReverse ? rule.primal : rule.rule;
        const size_t outerCount = genericParameters(other).size() - ownGenericParameters(other).size();
        std::vector<const Term*> ordered;
        if (!appendByPosition(site_, other, ordered)) return !attribute_.isReverse;
        if (!std::ranges::equal(ordered, found->arguments.subspan(outerCount, ordered.size()))) return false;
        if (!attribute_.isReverse || genericParameters(site_).size() != ownGenericParameters(site_).size()) return true;
        std::vector<const Term*> arguments;
        appendByPosition(primal, site_, arguments);
        return completeArguments(primal, site_, arguments) == nullptr;
    }

    Fit tryArguments(Decl* candidate, std::vector<const Term*> arguments, WrittenRule& rule) const {
        if (completeArguments(site_, candidate, arguments) != nullptr) return Fit::Generics;
        rule = pair(makeRef(candidate, arguments));
        const Signature wanted = expectedSignature(rule.primal, rule.kind);
        const Signature actual = signatureOf(rule.rule);
        const std::vector<SignatureParameter> left = operandsOf(wanted);
        const std::vector<SignatureParameter> right = operandsOf(actual);
        if (!isInLibrary(site_) && !coversEveryInstance(rule)) return Fit::Generics;
        // A `this` that has no derivative is never a parameter.
        if (wanted.self && !actual.self && left.size() != right.size() + 1) return Fit::Count;
        const auto sameType = [&](Type first, Type second) {
            return first->hasError || second->hasError ||
                   isSame(applyEqualities(site_, first), applyEqualities(site_, second));
        };
        const auto isInput = [](const SignatureParameter& parameter) {
            return parameter.direction == Direction::In || parameter.direction == Direction::ConstRef;
        };
        const auto same = [&](const SignatureParameter& first, const SignatureParameter& second) {
            const bool isSelf = first.name == "this" && second.name == "this";
            return sameType(first.type, second.type) &&
                   (first.direction == second.direction || (isInput(first) && isInput(second)) || isSelf);
        };
        const bool hasSameResult = sameType(wanted.result, actual.result);
        if (hasSameResult && std::ranges::equal(left, right, same)) return Fit::Exact;
        if (actual.self && !wanted.self) {
            return std::ranges::equal(left, flattened(actual.parameters), same) ? Fit::Static : Fit::Count;
        }
        // A static rule may do without a `this` that has no derivative.
        const bool dropsThis = wanted.self && !actual.self && left.size() == right.size() + 1;
        const std::span<const SignatureParameter> passed = std::span(left).subspan(dropsThis ? 1 : 0);
        if (passed.size() != right.size()) return Fit::Count;
        const auto converts = [&](const SignatureParameter& first, const SignatureParameter& second) {
            return convertsImplicitly(site_, first.type, second.type);
        };
        const auto adapts = [&](const SignatureParameter& first, const SignatureParameter& second) {
            return same(first, second) || (isInput(first) && isInput(second));
        };
        if (!std::ranges::equal(passed, right, converts)) return Fit::Unconvertible;
        if (!std::ranges::equal(passed, right, adapts)) return Fit::Types;
        const bool isResultUsable =
            hasSameResult || rule.kind == RuleKind::Backward || convertsImplicitly(site_, actual.result, wanted.result);
        return isResultUsable ? Fit::Adaptable : Fit::Result;
    }

    Decl* site_;
    const RuleAttribute& attribute_;
};

/// A type stands for its constructors, and a subscript or a property for its accessors.
LookupResult callablesIn(Decl* site, const LookupResult& named) {
    LookupResult result;
    for (const Found& found : named) {
        if (found.decl->kind == DeclKind::Subscript || found.decl->kind == DeclKind::Property) {
            for (Decl* accessor : membersOf(found.decl)) result.emplace_back(found).decl = accessor;
        } else if (isCallable(found.decl)) {
            result.push_back(found);
        } else if ((found.decl->kind == DeclKind::Struct || found.decl->kind == DeclKind::TypeAlias) &&
                   found.outerArguments.size() <= genericParameters(found.decl).size()) {
            std::vector<const Term*> arguments(found.outerArguments.begin(), found.outerArguments.end());
            if (completeArguments(site, found.decl, arguments) != nullptr) continue;
            const LookupResult constructors = lookupMember(site, makeRef(found.decl, arguments), Name("__init"));
            result.insert(result.end(), constructors.begin(), constructors.end());
        }
    }
    return result;
}

void reportMisfit(Decl* site, const syntax::Attribute& attribute, Fit fit, const WrittenRule& nearest) {
    Diagnostics& diagnostics = diagnosticsOf(site);
    const Name name = lastNameOf(attribute.arguments[0]);
    if (fit <= Fit::Generics) {
        diagnostics.report(attribute.range, fit == Fit::None ? diag::ruleIsNotFunction : diag::ruleGenericsDiffer,
                           name);
        return;
    }
    const Signature wanted = expectedSignature(nearest.primal, nearest.kind);
    const bool isMember = isTypeScope(nearest.rule->decl->parent);
    Signature shown = wanted;
    if (!isMember) shown.parameters = operandsOf(wanted);
    const std::string text = (isMember && !wanted.self ? "static " : "") + toString(shown, nearest.rule->decl->name);
    const DiagnosticKind* kind = &diag::ruleParameterType;
    if (fit == Fit::Static) kind = &diag::ruleMustBeStatic;
    if (fit == Fit::Count) kind = &diag::ruleSignatureDiffers;
    if (fit == Fit::Result) kind = &diag::ruleResultDiffers;
    if (fit == Fit::Types || fit == Fit::Adaptable) kind = &diag::ruleTypesDiffer;
    Decl* other = nearest.rule->decl == site ? nearest.primal->decl : nearest.rule->decl;
    diagnostics.report(attribute.range, *kind, nearest.rule->decl->name, nearest.primal->decl->name, text)
        .note(other->range, fmt::format("`{}` is declared here", other->name));
}

/// Whether those who import `module` see `other` too.
bool isExportedTo(Module& module, Module* other) {
    std::vector<Module*> exported{&module, module.unit.program.core()};
    for (size_t next = 0; next < exported.size(); ++next) {
        if (exported[next] == other) return true;
        for (const Import& import : exported[next]->imports) {
            const bool isExported =
                import.syntax != nullptr && import.syntax->modifiers.has(syntax::Modifier::Exported);
            if (isExported && import.module != nullptr && std::ranges::find(exported, import.module) == exported.end())
                exported.push_back(import.module);
        }
    }
    return false;
}

/// To slangc, a rule is a member of an extension of its function, which importers must be able to see whole.
void checkAcrossModules(Decl* site, const syntax::Attribute& attribute, const WrittenRule& rule) {
    Diagnostics& diagnostics = diagnosticsOf(site);
    Decl* primal = rule.primal->decl;
    Decl* other = primal == site ? rule.rule->decl : primal;
    const bool isSecondSubstitute = rule.kind == RuleKind::PrimalSubstitute && isMarkedDifferentiable(primal);
    if (primal->module != site->module && !isInLibrary(primal) &&
        (rule.kind == RuleKind::Forward || isSecondSubstitute))
        diagnostics.report(attribute.range, diag::slangcIgnoresImportersRule, primal->name);
    if (primal != site && rule.kind == RuleKind::Forward) return;
    if (visibilityOf(primal) != Visibility::Public || !isAccessible(site, other)) return;
    if (visibilityOf(rule.rule->decl) != Visibility::Public) {
        if (rule.kind == RuleKind::PrimalSubstitute && isMarkedDifferentiable(rule.rule->decl))
            diagnostics.report(attribute.range, diag::substituteLessVisible, primal->name, rule.rule->decl->name);
    } else if ((primal == site || rule.kind == RuleKind::Backward) && !isExportedTo(*site->module, other->module)) {
        diagnostics.report(attribute.range, diag::ruleNotExported, other->name, other->module->name);
    }
}

bool isAllowed(Decl* site, const syntax::Attribute& attribute, const WrittenRule& rule) {
    Diagnostics& diagnostics = diagnosticsOf(site);
    if (isRequirement(rule.primal->decl) && !hasBody(rule.primal->decl)) {
        diagnostics.report(attribute.range, diag::ruleForRequirement, rule.primal->decl->name);
        return false;
    }
    if (isRequirement(rule.rule->decl) && !hasBody(rule.rule->decl)) {
        diagnostics.report(attribute.range, diag::requirementAsRule, rule.rule->decl->name);
        return false;
    }
    if (isTypeScope(rule.primal->decl->parent) && !isTypeScope(rule.rule->decl->parent) && !isInLibrary(site)) {
        const bool hasThis = expectedSignature(rule.primal, rule.kind).self.has_value();
        diagnostics.report(attribute.range, hasThis ? diag::ruleLacksThis : diag::ruleIsNotMember,
                           rule.rule->decl->name);
    }
    if (!isInLibrary(site)) checkAcrossModules(site, attribute, rule);
    if (site->syntax->keyword == "__func_extension" && rule.primal->decl->module == site->module &&
        site->module->index->defaultVisibility < visibilityOf(rule.primal->decl)) {
        diagnostics.report(attribute.range, diag::extensionLessVisible, rule.primal->decl->name);
    }
    const auto isSameKind = [&](const syntax::Attribute& other) {
        const RuleAttribute* meaning = ruleAttributeOf(other);
        return meaning != nullptr && !meaning->isReverse && meaning->kind == rule.kind;
    };
    const Decl* primal = rule.primal->decl;
    if (primal != site && primal->module == site->module && primal->syntax != nullptr &&
        std::ranges::any_of(primal->syntax->modifiers.attributes, isSameKind)) {
        diagnostics.report(attribute.range, diag::duplicateRule, primal->name);
    }
    if (rule.kind == RuleKind::PrimalSubstitute && markOf(rule.rule->decl) < markOf(rule.primal->decl)) {
        diagnostics.report(attribute.range, diag::substituteNotDifferentiable, rule.rule->decl->name);
    }
    return true;
}

/// A function with exactly the expected signature that calls the rule, or null when that call is not valid.
DeclRef adapt(Decl* site, const syntax::Attribute& attribute, const WrittenRule& rule) {
    Signature wanted = expectedSignature(rule.primal, rule.kind);
    const Signature actual = signatureOf(rule.rule);
    wanted.parameters = operandsOf(wanted);
    Decl* adapter = declareMade(site, DeclKind::Function, rule.rule->decl->name, attribute.range);
    if (differentiabilityOf(site, rule.rule) != Differentiability::None)
        addAttribute(adapter, AttributeKind::Differentiable);
    setSignature(adapter, wanted);
    SyntaxWriter writer(adapter);
    SyntaxWriter::Exprs call = writer.arguments();
    const syntax::Expr* self = actual.self ? call.front() : nullptr;
    if (call.size() > flattened(actual.parameters).size()) call.erase(call.begin());
    const Found callee{rule.rule->decl, rule.rule->arguments, actual.self ? actual.self->type : nullptr};
    call.insert(call.begin(),
                self != nullptr ? quoteMember(*site->unit, self, callee) : quoteTerm(*site->unit, rule.rule));
    if (!writer.give(writer.node(syntax::ExprKind::Call, call))) return nullptr;
    // To later stages it is the rule, so what they say of it belongs there.
    adapter->range = rule.rule->decl->range;
    return selfRef(adapter);
}

std::optional<WrittenRule> attach(Decl* site, const syntax::Attribute& attribute, const RuleAttribute& meaning) {
    const syntax::Expr* name = attribute.arguments[0];
    if (!meaning.isReverse && isRequirement(site) && !hasBody(site)) {
        diagnosticsOf(site).report(attribute.range, diag::ruleForRequirement, site->name);
        return std::nullopt;
    }
    const LookupResult named = checkCallableName(site, name);
    if (named.empty()) return std::nullopt;
    const Pairing pairing(site, meaning);
    Fit best = Fit::None;
    WrittenRule nearest;
    bool isAccessible = true;
    for (const Found& found : callablesIn(site, named)) {
        WrittenRule rule;
        const Fit fit = pairing.tryCandidate(found, rule);
        const auto genericCount = [&](const WrittenRule& of) {
            return ownGenericParameters((meaning.isReverse ? of.primal : of.rule)->decl).size();
        };
        const bool isMoreSpecific =
            fit == Fit::Exact && best == Fit::Exact && genericCount(rule) == 0 && genericCount(nearest) > 0;
        if (fit <= best && !isMoreSpecific) continue;
        best = fit;
        nearest = rule;
        isAccessible = found.isAccessible;
    }
    if (best > Fit::Generics) {
        while (name->kind == syntax::ExprKind::Generic) name = name->operands[0];
        const DeclRef other = meaning.isReverse ? nearest.primal : nearest.rule;
        const SourceRange range = name->nameRange.valid() ? name->nameRange : name->range;
        site->unit->references.push_back({Reference::Role::Read, range, other->decl, other, nullptr});
        if (!isAccessible) diagnosticsOf(site).report(range, diag::ruleNotAccessible, other->decl->name);
    }
    if (best >= Fit::Adaptable) nearest.callee = best == Fit::Exact ? nearest.rule : adapt(site, attribute, nearest);
    if (nearest.callee == nullptr) {
        reportMisfit(site, attribute, best, nearest);
        return std::nullopt;
    }
    return isAllowed(site, attribute, nearest) ? std::optional(nearest) : std::nullopt;
}

/// The rule for these arguments of the primal, when a `...Of` attribute covers them.
DeclRef instanceFor(const WrittenRule& written, DeclRef primal, Module* from) {
    Decl* rule = written.rule->decl;
    std::vector<const Term*> arguments(genericParameters(rule).size());
    if (!unify(rule, written.primal, primal, arguments)) return nullptr;
    Decl* site = primal->hasParameters || from == nullptr ? siteOf(primal) : from->root;
    std::vector<const Term*> inferred = arguments;
    if (completeArguments(site, rule, arguments) != nullptr) {
        arguments = inferred;
        if (completeArguments(siteOf(primal), rule, arguments) != nullptr) return nullptr;
    }
    return isSame(substitute(rule->program(), written.primal, arguments), primal)
               ? substitute(rule->program(), written.callee, arguments)
               : nullptr;
}

DeclRef reverseRuleIn(Module& module, DeclRef primal, RuleKind kind, Module* from) {
    const bool isNamed = primal->decl->kind == DeclKind::Function;
    for (const auto& [name, rule] : module.index->reverseRules) {
        if (isNamed ? name != primal->decl->name : isInLibrary(rule) && !isInLibrary(primal->decl)) continue;
        for (const WrittenRule& written : rulesOf(rule)) {
            if (written.kind != kind || written.primal->decl != primal->decl || written.rule->decl != rule) continue;
            if (const DeclRef instance = instanceFor(written, primal, from)) return instance;
        }
    }
    return nullptr;
}

void collectLinks(Decl* decl, std::vector<RuleLink>& links) {
    if (isCallable(decl)) {
        for (const WrittenRule& rule : rulesOf(decl)) links.push_back({rule.kind, rule.primal->decl, rule.rule->decl});
    }
    for (Decl* member : membersOf(decl)) collectLinks(member, links);
}

}  // namespace

bool isRuleAttribute(const syntax::Attribute& attribute) { return ruleAttributeOf(attribute) != nullptr; }

bool isReverseRuleAttribute(const syntax::Attribute& attribute) {
    return hasTrait(attribute.kind, AttributeInfo::attachesToOther);
}

bool isMarkedDifferentiable(const Decl* callable) { return markOf(callable) != Differentiability::None; }

std::span<const WrittenRule> rulesOf(Decl* callable) {
    if (callable->syntax == nullptr || std::ranges::none_of(callable->syntax->modifiers.attributes, isRuleAttribute))
        return {};
    DeclState& state = stateOf(callable);
    if (state.rules) return *state.rules;
    state.rules.emplace();
    std::vector<WrittenRule> rules;
    for (const syntax::Attribute& attribute : callable->syntax->modifiers.attributes) {
        const RuleAttribute* meaning = ruleAttributeOf(attribute);
        if (meaning == nullptr || attribute.arguments.empty() || !isCallable(callable)) continue;
        if (const std::optional<WrittenRule> rule = attach(callable, attribute, *meaning)) rules.push_back(*rule);
    }
    return *(state.rules = callable->unit->arena.copy(rules));
}

bool hasRivalRules(DeclRef primal, RuleKind kind) {
    Decl* decl = primal->decl;
    if (isInLibrary(decl)) return false;
    const auto countOn = [&](Decl* site) {
        return std::ranges::count_if(rulesOf(site), [&](const WrittenRule& written) {
            return written.kind == kind && written.primal->decl == decl &&
                   (site == decl || instanceFor(written, primal, decl->module) != nullptr);
        });
    };
    if (const auto own = countOn(decl); own > 0) return own > 1;
    return std::ranges::count_if(decl->module->index->reverseRules, [&](const auto& entry) {
               const auto& [name, rule] = entry;
               return name == decl->name && countOn(rule) > 0;
           }) > 1;
}

DeclRef writtenRuleOf(Module* from, DeclRef primal, RuleKind kind) {
    if (primal->kind != TermKind::Ref) return nullptr;
    Decl* decl = primal->decl;
    for (const WrittenRule& written : rulesOf(decl)) {
        if (written.kind == kind && written.primal->decl == decl)
            return substitute(decl->program(), written.callee, primal->arguments);
    }
    bool hasSearchedOwn = false;
    if (from != nullptr) {
        for (Module* module : from->index->closure) {
            hasSearchedOwn = hasSearchedOwn || module == decl->module;
            if (const DeclRef rule = reverseRuleIn(*module, primal, kind, from)) return rule;
        }
    }
    return hasSearchedOwn ? nullptr : reverseRuleIn(*decl->module, primal, kind, from);
}

Differentiability differentiabilityOf(Decl* site, const Term* callable) {
    if (isError(callable)) return Differentiability::Backward;
    if (callable->kind == TermKind::Forward) return differentiabilityOf(site, (*callable)[0]);
    if (callable->kind != TermKind::Ref) return Differentiability::None;
    Differentiability result = markOf(callable->decl);
    if (result == Differentiability::Backward) return result;
    Module* from = site != nullptr ? site->module : nullptr;
    const auto visibleRule = [&](RuleKind kind) -> DeclRef {
        const DeclRef rule = writtenRuleOf(from, callable, kind);
        const bool isHidden = rule != nullptr && from != nullptr && rule->decl->module != from &&
                              rule->decl->module != callable->decl->module &&
                              visibilityOf(rule->decl) != Visibility::Public;
        return isHidden || (rule != nullptr && hasRivalRules(callable, kind)) ? nullptr : rule;
    };
    if (visibleRule(RuleKind::Backward) != nullptr) return Differentiability::Backward;
    if (visibleRule(RuleKind::Forward) != nullptr) result = Differentiability::Forward;
    if (const DeclRef substitute = visibleRule(RuleKind::PrimalSubstitute)) {
        uint32_t openAt = 0;
        const Attempt attempt(callable->decl->program(), openAt);
        if (!attempt.isTooDeep()) result = std::max(result, differentiabilityOf(site, substitute));
    }
    if (result == Differentiability::None && isRequirement(callable->decl) && isCallable(callable->decl)) {
        if (const Term* member = resolve(callable)) return differentiabilityOf(site, member);
    }
    return result;
}

std::vector<RuleLink> ruleLinksOf(Module* module) {
    std::vector<RuleLink> links;
    collectLinks(module->root, links);
    return links;
}

}  // namespace slanglens::sema
