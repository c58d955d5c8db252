// Collects the bases, constraints and extensions of a type.
#include "sema/decls/facets.h"

#include <algorithm>

#include "base/diagnostics/common.h"
#include "sema/decls/constraint_order.h"
#include "sema/decls/declare.h"
#include "sema/decls/terms.h"
#include "sema/library.h"

namespace slanglens::sema {
namespace {

using ConstraintKind = syntax::Constraint::Kind;

constexpr uint16_t extensionDistance = 1;
constexpr uint16_t baseStructDistance = 2;
constexpr uint16_t interfaceDistance = 100;
constexpr uint16_t blanketDistance = 300;
/// Conditional conformances can ask about ever larger types.
constexpr uint16_t typeDepthLimit = 64;
/// While a constraint on `T.A.A.A` is read, no answer about `T` is final, and each step asks about all before it.
constexpr uint32_t searchLimit = 100000;

/// An entry outlives the units that it does not live in, whose addresses may be used again. Serials never are.
struct FacetKey {
    Type type = nullptr;
    Decl* lastParameter = nullptr;
    uint64_t typeSerial = 0;
    uint64_t parameterSerial = 0;
    uint64_t moduleSerial = 0;
    bool operator==(const FacetKey&) const = default;
};

struct FacetKeyHash {
    size_t operator()(const FacetKey& key) const {
        return hashCombine(hashPointer(key.type) ^ key.moduleSerial, hashPointer(key.lastParameter));
    }
};

struct FacetList {
    /// What has been found so far, which is all that a question from inside the search gets.
    std::vector<Facet> growing;
    std::span<const Facet> finished;
    uint32_t openAt = 0;
    uint32_t searches = 0;
    bool isDone = false;
};

}  // namespace

struct UnitCaches {
    HashMap<FacetKey, FacetList*, FacetKeyHash> facets;
    /// From then on, the first answer stands.
    bool isPastLimit = false;
    /// For a module: `demandOf` each of its blanket extensions, once that is known.
    std::vector<std::optional<Type>> blanketDemands;
};

namespace {

bool isOpen(Decl* decl) {
    const DeclState& state = stateOf(decl);
    return runsInto(decl->program(), state.type.openAt) ||
           (state.firstPart != nullptr && runsInto(decl->program(), stateOf(state.firstPart).type.openAt));
}

bool isPlainConformance(Decl* constraint) {
    const syntax::Constraint* written = stateOf(constraint).constraint;
    return written == nullptr || (written->kind == ConstraintKind::Conforms && written->subject != nullptr &&
                                  written->subject->kind == syntax::ExprKind::Identifier);
}

/// Whether the constraint cannot be read yet. One that names `T.A.B` needs the plain ones and those before it.
bool isSubjectOpen(Decl* constraint) {
    Program& program = constraint->program();
    const DeclState& state = stateOf(constraint);
    if (runsInto(program, state.value.openAt)) return true;
    if (state.constraint == nullptr || (state.value.isDone && state.type.isDone)) return false;
    const bool isRequired = constraint->kind == DeclKind::Inheritance;
    const std::vector<Decl*> required =
        isRequired ? associatedConstraintsOf(interfaceOf(constraint)) : std::vector<Decl*>();
    const bool isPlain = isPlainConformance(constraint);
    bool isEarlier = true;
    for (Decl* sibling : isRequired ? Decls(required) : genericParameters(constraint)) {
        isEarlier = isEarlier && sibling != constraint;
        if (sibling == constraint || sibling->kind != constraint->kind) continue;
        const DeclState& other = stateOf(sibling);
        const bool sharesSubject =
            other.constraint != nullptr && other.constraint->subject == state.constraint->subject;
        if (sharesSubject && runsInto(program, other.value.openAt)) return true;
        if (isPlain || (!isEarlier && !isPlainConformance(sibling))) continue;
        const bool isInProgress = other.value.openAt != 0 || other.type.openAt != 0 || other.firstPart != nullptr;
        if (!isInProgress || (!isRequired && !mayDependOn(constraint, sibling))) continue;
        if (runsInto(program, other.value.openAt) || isOpen(sibling)) return true;
    }
    return false;
}

/// The struct or enum that the extension names, if the tables alone say so beyond doubt. Resolving a target looks
/// for extensions in its turn, so doing that for all would nest as deep as there are extensions.
Decl* plainTargetOf(Decl* extension) {
    const syntax::Expr* written = extension->syntax->type;
    Decl* target = written != nullptr ? peekName(extension, written) : nullptr;
    if (target == nullptr || (target->kind != DeclKind::Struct && target->kind != DeclKind::Enum)) return nullptr;
    if (isInLibrary(extension)) return target;
    if (written->kind == syntax::ExprKind::Generic) written = written->operands[0];
    if (written->kind != syntax::ExprKind::Identifier || extension->parent->kind != DeclKind::Module ||
        target->parent->kind != DeclKind::Module || isLinkTime(target))
        return nullptr;
    for (Module* module : extension->module->index->visible) {
        const Entry* entry = findIn(module->root, written->name);
        if (entry != nullptr && (entry->decl != target || entry->next != nullptr)) return nullptr;
        if (!containerOf(module->root).usings.empty()) return nullptr;
    }
    return target;
}

void sortExtensions(ModuleIndex& index) {
    for (size_t next = 0; next < index.unsortedExtensions.size();) {
        Decl* extension = index.unsortedExtensions[next];
        Decl* target = plainTargetOf(extension);
        bool isBlanket = false;
        if (target == nullptr) {
            if (isOpen(extension)) {
                ++next;
                continue;
            }
            const Type type = typeOf(extension);
            isBlanket = type->kind == TermKind::Parameter;
            target = type->kind == TermKind::Ref ? type->decl : nullptr;
        }
        // Resolving the target may have sorted others, or this one.
        const auto position = std::ranges::find(index.unsortedExtensions, extension);
        next = 0;
        if (position == index.unsortedExtensions.end()) continue;
        index.unsortedExtensions.erase(position);
        if (isBlanket) index.blanketExtensions.push_back(extension);
        if (target != nullptr) index.extensions[target].push_back(extension);
    }
}

/// The length of the interface's longest line of bases.
uint16_t heightOf(Type interface, uint16_t depth) {
    constexpr uint16_t heightLimit = 8;
    uint16_t height = 0;
    if (!isRefTo(interface, DeclKind::Interface) || depth == heightLimit) return height;
    for (Decl* base : basesOf(interface->decl)) {
        if (!isOpen(base)) height = std::max(height, heightOf(typeOf(base), depth + 1));
    }
    return height + 1;
}

UnitCaches& cachesOf(Unit& unit) {
    if (unit.caches == nullptr) unit.caches = unit.arena.make<UnitCaches>();
    return *unit.caches;
}

/// An interface that a type must conform to for the blanket extension to apply, or null. Nothing while the
/// extension's header is still being read.
std::optional<Type> demandOf(Decl* extension) {
    Type demand = nullptr;
    for (Decl* parameter : genericParameters(extension)) {
        if (parameter->kind != DeclKind::Constraint) continue;
        if (!stateOf(parameter).type.isDone || !stateOf(parameter).value.isDone) return std::nullopt;
        const ConstraintInfo info = constraintOf(parameter);
        if (demand == nullptr && info.kind == ConstraintKind::Conforms && !info.isOptional && !info.bound->hasError &&
            info.subject == typeOf(extension) && isRefTo(info.bound, DeclKind::Interface)) {
            demand = info.bound;
        }
    }
    return demand;
}

/// It lasts as long as the unit. A search asks many times for what it has so far, and gets one copy for each change.
std::span<const Facet> keptCopy(Unit& unit, FacetList& list) {
    const auto isEqual = [](const Facet& a, const Facet& b) {
        return a.container == b.container && a.arguments.data() == b.arguments.data() && a.owner == b.owner &&
               a.witness == b.witness && a.distance == b.distance;
    };
    if (!std::ranges::equal(list.growing, list.finished, isEqual)) list.finished = unit.arena.copy(list.growing);
    return list.finished;
}

class Collector {
public:
    Collector(Decl* site, Decls parameters, Type type, Unit& unit, std::vector<Facet>& facets)
        : program_(unit.program), site_(site), parameters_(parameters), type_(type), unit_(unit), facets_(facets) {}

    void collect() {
        addDeclared();
        if (type_->hasParameters) addConstraints();
        if (isRefTo(type_, DeclKind::Struct)) addBaseStruct();
        addExtensions();
    }

private:
    Type substituted(Type type, Terms arguments) const {
        return type->hasParameters ? substitute(program_, type, arguments) : type;
    }

    Witness pairWitness(TermKind kind, Type interface) const {
        const Term* parts[] = {type_, interface};
        return intern(program_, kind, nullptr, parts);
    }

    void addInterface(Type interface, Witness witness, uint16_t depth = 0) {
        if (!isRefTo(interface, DeclKind::Interface) || depth > typeDepthLimit || interfaceCount_ > interfaceLimit)
            return;
        const auto distance = static_cast<uint16_t>(interfaceDistance + depth);
        for (Facet& facet : facets_) {
            if (facet.container != interface->decl || facet.owner != type_ || !isSame(facet.interface, interface)) {
                continue;
            }
            facet.distance = std::max(facet.distance, distance);
            if (!isOptionalWitness(facet.witness) || isOptionalWitness(witness)) return;
            facets_.erase(facets_.begin() + (&facet - facets_.data()));
            break;
        }
        if (witness->kind == TermKind::DynamicWitness) witness = pairWitness(TermKind::DynamicWitness, interface);
        std::vector<const Term*> all(interface->arguments.begin(), interface->arguments.end());
        all.push_back(type_);
        all.push_back(witness);
        const Terms arguments = unit_.arena.copy(all);
        ++interfaceCount_;
        facets_.push_back({interface->decl, arguments, type_, interface, witness, distance});
        for (Decl* base : basesOf(interface->decl)) {
            if (isOpen(base)) continue;
            const Witness inherited =
                witness->kind == TermKind::DynamicWitness ? witness : intern(program_, TermKind::Ref, base, arguments);
            addInterface(substituted(typeOf(base), arguments), inherited, depth + 1);
        }
    }

    void addContainer(Decl* container, Terms arguments, uint16_t distance) {
        facets_.push_back({container, arguments, type_, nullptr, nullptr, distance});
        for (Decl* base : basesOf(container)) {
            if (isOpen(base)) continue;
            addInterface(substituted(typeOf(base), arguments), intern(program_, TermKind::Ref, base, arguments));
        }
    }

    void addExistential(Type interface, TermKind witnessKind) {
        const Terms parts = interface->kind == TermKind::Conjunction ? interface->arguments : Terms(&interface, 1);
        for (const Type part : parts) addInterface(part, pairWitness(witnessKind, part));
    }

    void addDeclared() {
        if (isInterfaceType(type_)) {
            addExistential(type_, TermKind::DynamicWitness);
        } else if (type_->kind == TermKind::Opened) {
            addExistential((*type_)[0], TermKind::OpenedWitness);
        } else if (isRefTo(type_, DeclKind::Struct) || isRefTo(type_, DeclKind::Enum)) {
            addContainer(type_->decl, type_->arguments, 0);
        } else if (isRefTo(type_, DeclKind::AssociatedType) && isRequirement(type_->decl)) {
            addAssociated();
        } else if (type_->kind == TermKind::PackQuery || type_->kind == TermKind::Each) {
            addPackElement();
        } else if (type_->kind == TermKind::Select) {
            addBranches();
        }
    }

    /// A type that depends on a pack's length conforms to what both of its alternatives do.
    void addBranches() {
        for (const Facet& facet : facetsOf(site_, (*type_)[1])) {
            const Witness other =
                facet.interface != nullptr ? findWitness(site_, (*type_)[2], facet.interface) : nullptr;
            if (other == nullptr) continue;
            const Term* parts[] = {(*type_)[0], facet.witness, other};
            addInterface(facet.interface, intern(program_, TermKind::Select, nullptr, parts));
        }
    }

    /// The constraints on `T.A.B` are in the interfaces that declare `B` and `A`, and in those that refine them.
    void addAssociated() {
        addAssociatedConstraints(interfaceOf(type_->decl), type_->arguments);
        for (Type step = type_; isRefTo(step, DeclKind::AssociatedType) && isRequirement(step->decl);) {
            step = selfArgumentOf(step);
            const std::span<const Facet> outer = facetsOf(site_, step);
            for (const Facet& facet : outer) {
                if (facet.interface != nullptr) addAssociatedConstraints(facet.container, facet.arguments);
            }
        }
    }

    void addAssociatedConstraints(Decl* interface, Terms arguments) {
        const std::vector<Decl*> constraints = associatedConstraintsOf(interface);
        // After `A == B`, what is said of `A` is said of `B`.
        const auto mayBeThis = [&](const Decl* subject) {
            return subject == type_->decl || std::ranges::any_of(constraints, [&](Decl* equality) {
                       return constraintKindOf(equality) == ConstraintKind::Equals && !isConstraintOpen(equality) &&
                              subjectOf(equality)->decl == subject && typeOf(equality)->decl == type_->decl;
                   });
        };
        for (Decl* constraint : constraints) {
            const bool isPlain = stateOf(constraint).constraint == nullptr;
            if (isPlain ? !mayBeThis(constraint->parent) : isSubjectOpen(constraint)) continue;
            const Type subject = subjectOf(constraint);
            if (!mayBeThis(subject->decl) || isOpen(constraint)) continue;
            if (constraintKindOf(constraint) != ConstraintKind::Conforms) continue;
            if (!isSame(substituted(subject, arguments), type_)) continue;
            addInterface(substituted(typeOf(constraint), arguments),
                         intern(program_, TermKind::Ref, constraint, arguments));
        }
    }

    /// An element of a part of a pack conforms as the elements of the whole do.
    void addPackElement() {
        const Term* pack = (*type_)[0];
        if (type_->kind == TermKind::Each && pack->kind != TermKind::PackQuery) return;
        const Term* query = type_->kind == TermKind::Each ? pack : type_;
        if ((*query)[0]->kind == TermKind::Pack) return;
        for (const Facet& facet : facetsOf(site_, elementOf((*query)[0]))) {
            if (facet.interface == nullptr || rootOf(facet.witness) != facet.witness) continue;
            const Term* witnesses = expandOver(facet.witness, (*query)[0]);
            const Witness part = makeTerm(program_, TermKind::PackQuery, {&witnesses, 1}, query->op);
            addInterface(facet.interface, type_->kind == TermKind::Each ? elementOf(part) : part);
        }
    }

    void addConstraints() {
        std::vector<Type> equals;
        // A subject such as `T.A` needs what the plain constraints say about `T`.
        std::vector<Decl*> ordered;
        for (const bool isPlain : {true, false}) {
            for (Decl* parameter : parameters_) {
                if (parameter->kind == DeclKind::Constraint && isPlainConformance(parameter) == isPlain)
                    ordered.push_back(parameter);
            }
        }
        for (Decl* constraint : ordered) {
            if (isSubjectOpen(constraint)) continue;
            const ConstraintKind kind = constraintKindOf(constraint);
            const Type subject = subjectOf(constraint);
            const bool isForEach = isPackTerm(subject) && subject->kind != TermKind::Pack;
            const bool applies = isSame(isForEach ? elementOf(subject) : subject, type_);
            if (kind == ConstraintKind::Conforms && applies && !isOpen(constraint)) {
                const Witness witness = makeParameter(constraint);
                addInterface(typeOf(constraint), isForEach ? elementOf(witness) : witness);

            } else if (kind == ConstraintKind::Equals && !isOpen(constraint)) {
                if (applies) equals.push_back(typeOf(constraint));
                if (isSame(typeOf(constraint), type_)) equals.push_back(subject);
            }
        }
        for (const Type other : equals) addAll(other, 0);
    }

    /// Takes on the facets of a base struct or of an equal type.
    void addAll(Type other, uint16_t distance) {
        for (Facet facet : facetsOf(site_, other)) {
            const auto isKnown = [&](const Facet& known) {
                return known.container == facet.container && known.interface == facet.interface;
            };
            if (std::ranges::any_of(facets_, isKnown)) continue;
            facet.distance = static_cast<uint16_t>(facet.distance + distance);
            facet.arguments = unit_.arena.copy(facet.arguments);
            facets_.push_back(facet);
        }
    }

    void addBaseStruct() {
        if (const Type base = baseStructOf(type_)) addAll(base, baseStructDistance);
    }

    bool tryExtension(Decl* extension, uint16_t distance) {
        if (isOpen(extension)) return false;
        const Type target = typeOf(extension);
        const Decls parameters = genericParameters(extension);
        std::vector<const Term*> arguments(parameters.size());
        if (!unify(extension, target, type_, arguments)) return false;
        for (Decl* parameter : parameters) {
            if (parameter->kind == DeclKind::Constraint && isConstraintOpen(parameter)) return false;
        }
        if (completeArguments(site_, extension, arguments) != nullptr) return false;
        if (!isSame(substituted(target, arguments), type_)) return false;
        // Of two extensions that apply to any conforming type, the one that asks for more is the nearer.
        if (distance == blanketDistance) {
            for (Decl* parameter : parameters) {
                if (parameter->kind == DeclKind::Constraint)
                    distance =
                        std::max<uint16_t>(distance - heightOf(typeOf(parameter), 0), blanketDistance - typeDepthLimit);
            }
        }
        addContainer(extension, unit_.arena.copy(arguments), distance);
        return true;
    }

    /// The names of the interfaces to which `findWitness` may find a conformance that the facets do not list, as it
    /// does for a bound that is being read. Nothing when it might be any.
    std::optional<std::vector<Name>> unlistedInterfaces() const {
        if (isPackTerm(type_)) return std::nullopt;
        std::vector<Name> names;
        const auto addIfPending = [&](const DeclState& state) {
            if (state.type.openAt != 0 && state.bound != nullptr) names.push_back(lastNameOf(state.bound));
        };
        for (Decl* constraint : innerParameters(site_)) {
            if (constraint->kind != DeclKind::Constraint) continue;
            const DeclState& state = stateOf(constraint);
            if (state.value.isDone && !isSame(state.value.value, type_)) continue;
            // Constraints on a type with no parameters give it no facets.
            if (!type_->hasParameters && state.origin == nullptr) return std::nullopt;
            addIfPending(state);
        }
        for (Decl* base : type_->kind == TermKind::Ref ? basesOf(type_->decl) : Decls()) addIfPending(stateOf(base));
        return names;
    }

    /// False only if no interface so far can be the demanded one, whatever its generic parameters stand for.
    bool mayMeet(Type demand) const {
        const auto mayBeSame = [&](const Term* wanted, const Term* actual) {
            if (wanted->kind != TermKind::Constant || isSame(wanted, actual)) return true;
            return actual->kind != TermKind::Constant && (actual->kind != TermKind::Parameter || hasEqualities());
        };
        return std::ranges::any_of(facets_, [&](const Facet& facet) {
            return facet.container == demand->decl &&
                   std::ranges::equal(demand->arguments, facet.interface->arguments, mayBeSame);
        });
    }

    bool hasEqualities() const {
        return std::ranges::any_of(innerParameters(site_), [](const Decl* parameter) {
            return parameter->kind == DeclKind::Constraint && constraintKindOf(parameter) == ConstraintKind::Equals;
        });
    }

    void addExtensions() {
        struct Waiting {
            Decl* extension;
            uint16_t distance;
            /// See `demandOf`. A library may have a hundred blanket extensions, of which most types take none.
            Type demand = nullptr;
        };
        std::vector<Waiting> waiting;
        std::vector<Module*> modules = site_->module->index->visible;
        if (type_->decl != nullptr && std::ranges::find(modules, type_->decl->module) == modules.end()) {
            modules.push_back(type_->decl->module);
        }
        // The library's come first, so that a user's extension does not change the witnesses of built-in types.
        std::ranges::reverse(modules);
        if (type_->kind == TermKind::Ref) {
            for (Module* module : modules) {
                for (Decl* extension : extensionsOf(*module, type_->decl))
                    waiting.push_back({extension, extensionDistance});
            }
        }
        const std::optional<std::vector<Name>> unlisted = unlistedInterfaces();
        for (Module* module : modules) {
            sortExtensions(*module->index);
            const std::vector<Decl*>& blankets = module->index->blanketExtensions;
            if (blankets.empty()) continue;
            std::vector<std::optional<Type>>& demands = cachesOf(module->unit).blanketDemands;
            demands.resize(blankets.size());
            for (size_t index = 0; index < blankets.size(); ++index) {
                if (!demands[index]) demands[index] = demandOf(blankets[index]);
                const Type demand = demands[index].value_or(nullptr);
                const bool isDecisive = demand != nullptr && unlisted &&
                                        std::ranges::find(*unlisted, demand->decl->name) == unlisted->end();
                waiting.push_back({blankets[index], blanketDistance, isDecisive ? demand : nullptr});
            }
        }
        // One extension may give the conformance that another depends on.
        for (bool gained = true; gained;) {
            gained = false;
            bool hasFailed = false;
            for (auto& [extension, distance, demand] : waiting) {
                if (extension == nullptr) continue;
                if ((demand != nullptr && !mayMeet(demand)) || !tryExtension(extension, distance)) {
                    hasFailed = true;
                    continue;
                }
                gained = gained || (hasFailed && !basesOf(extension).empty());
                extension = nullptr;
            }
        }
    }

    Program& program_;
    Decl* site_;
    Decls parameters_;
    Type type_;
    Unit& unit_;
    std::vector<Facet>& facets_;
    size_t interfaceCount_ = 0;
};

/// The generic parameters whose constraints may bear on the type.
Decls parametersInView(Decl* site, Type type) {
    Decl* innermost = innermostParameterOf(type);
    if (innermost == nullptr) return {};
    const Decls atSite = innerParameters(site);
    const bool isInScope = innermost->index < atSite.size() && atSite[innermost->index] == innermost;
    return isInScope ? atSite : innerParameters(innermost->parent);
}

}  // namespace

bool isConstraintOpen(Decl* constraint) { return isSubjectOpen(constraint) || isOpen(constraint); }

std::vector<Decl*> extensionsOf(Module& module, Decl* target) {
    if (isInLibrary(target)) loadExtensions(module, target->name);
    sortExtensions(*module.index);
    const auto found = module.index->extensions.find(target);
    return found != module.index->extensions.end() ? found->second : std::vector<Decl*>();
}

std::vector<Decl*> associatedConstraintsOf(Decl* interface) {
    std::vector<Decl*> constraints;
    for (Decl* member : membersOf(interface)) {
        if (member->kind != DeclKind::AssociatedType) continue;
        const Decls bases = basesOf(member);
        constraints.insert(constraints.end(), bases.begin(), bases.end());
    }
    return constraints;
}

std::span<const Facet> facetsOf(Decl* site, Type type) {
    type = withoutNoDiff(type);
    if (type->hasError || type->depth > typeDepthLimit * 4) return {};
    if (site == nullptr) site = siteOf(type);
    const Decls parameters = parametersInView(site, type);
    Decl* last = parameters.empty() ? nullptr : parameters.back();
    Unit* unit = &site->module->unit;
    const FacetKey key{type, last, type->unit->serial, last != nullptr ? last->unit->serial : 0, unit->serial};
    if (key.typeSerial > unit->serial) unit = type->unit;
    if (key.parameterSerial > unit->serial) unit = last->unit;

    FacetList*& slot = cachesOf(*unit).facets[key];
    if (slot == nullptr) slot = unit->arena.make<FacetList>();
    FacetList& list = *slot;
    if (list.isDone) return list.finished;
    if (runsInto(unit->program, list.openAt)) return keptCopy(*unit, list);

    const Attempt attempt(unit->program, list.openAt);
    list.growing.clear();
    if (!attempt.isTooDeep()) Collector(site, parameters, type, *unit, list.growing).collect();
    keptCopy(*unit, list);
    list.growing = std::vector<Facet>();
    list.isDone = attempt.isComplete() && !attempt.isTooDeep();
    if (!list.isDone && !unit->caches->isPastLimit && ++list.searches > searchLimit) {
        diagnosticsOf(site).report(site->range, diag::limitExceeded,
                                   "the number of searches for one type's constraints", searchLimit);
        unit->caches->isPastLimit = true;
    }
    list.isDone |= unit->caches->isPastLimit;
    return list.finished;
}

void forgetFacets(Unit& unit) {
    if (unit.caches == nullptr) return;
    for (const auto& [key, list] : unit.caches->facets) {
        if (key.type->decl != nullptr && isClosure(key.type->decl)) list->isDone = false;
    }
}

}  // namespace slanglens::sema
