// Finds declarations by name in scopes, namespaces and types.
#include "sema/lookup.h"

#include <algorithm>

#include "base/diagnostics/declarations.h"
#include "sema/decls/access.h"
#include "sema/decls/audience.h"
#include "sema/decls/checks/checks.h"
#include "sema/decls/declare.h"
#include "sema/decls/facets.h"
#include "sema/decls/name_sieve.h"
#include "sema/decls/prototypes.h"
#include "sema/decls/rival_members.h"
#include "sema/decls/satisfy.h"
#include "sema/decls/synthesize.h"
#include "sema/decls/terms.h"
#include "sema/library.h"

namespace slanglens::sema {
namespace {

/// More than any facet's distance, so that every member of a type is nearer than what is outside it.
constexpr uint16_t typeScopeDistance = 400;
/// Leaves room for imports and for the namespaces that are in use.
constexpr uint16_t namespaceDistance = 32;
constexpr uint16_t usingDistance = 16;

/// Every block of the namespace that the module can see.
Decls blocksOf(Module& module, Decl* space) {
    auto& cache = module.index->namespaceBlocks;
    if (const auto known = cache.find(space); known != cache.end()) return known->second;
    std::vector<Decl*> blocks;
    if (space->kind == DeclKind::Module) {
        for (Module* visible : module.index->visible) blocks.push_back(visible->root);
    } else if (isGlobalScope(space->parent)) {
        for (Decl* outer : blocksOf(module, space->parent)) {
            for (const Entry* entry = findIn(outer, space->name); entry != nullptr; entry = entry->next) {
                if (entry->decl->kind == DeclKind::Namespace) blocks.push_back(entry->decl);
            }
        }
    }
    if (std::ranges::find(blocks, space) == blocks.end()) blocks.push_back(space);
    const Decls result = module.unit.arena.copy(blocks);
    if (space->unit->serial <= module.unit.serial) cache.emplace(space, result);
    return result;
}

Decls rootsDeclaring(Module& module, Name name) {
    auto& cache = module.index->rootsByName;
    if (const auto known = cache.find(name); known != cache.end()) return known->second;
    std::vector<Decl*> roots;
    for (Module* visible : module.index->visible) {
        if (findIn(visible->root, name) != nullptr) roots.push_back(visible->root);
    }
    // A name that means nothing is probably half typed, and will not be asked for again.
    return roots.empty() ? Decls() : cache[name] = module.unit.arena.copy(roots);
}

/// The table's own order differs from run to run.
std::span<const Entry* const> sortedNamesOf(Decl* scope) {
    Container& container = containerOf(scope);
    std::vector<const Entry*>& sorted = container.sortedNames;
    if (sorted.size() == container.names.size()) return sorted;
    sorted.clear();
    for (const auto& [name, chain] : container.names) sorted.push_back(chain.first);
    std::ranges::sort(sorted, {}, [](const Entry* entry) { return entry->decl->name.text(); });
    return sorted;
}

Decl* findNamespace(Decl* scope, const syntax::Expr* name) {
    LookupResult found;
    if (name->kind == syntax::ExprKind::Identifier) {
        found = lookup(scope, name->name);
    } else if (name->kind == syntax::ExprKind::GlobalName) {
        found = lookupGlobal(scope, name->name);
    } else if (name->kind == syntax::ExprKind::Member || name->kind == syntax::ExprKind::StaticMember) {
        Decl* outer = findNamespace(scope, name->operands[0]);
        if (outer == nullptr) return nullptr;
        found = lookupInNamespace(scope, outer, name->name);
    } else if (name->kind == syntax::ExprKind::Error) {
        return nullptr;
    }
    if (!found.empty() && found[0].decl->kind == DeclKind::Namespace) {
        const SourceRange range = name->nameRange.valid() ? name->nameRange : name->range;
        scope->unit->references.push_back({Reference::Role::Read, range, found[0].decl, nullptr, nullptr});
        return found[0].decl;
    }
    if (!found.empty() || !hasMissingImport(*scope->module)) {
        diagnosticsOf(scope).report(name->range, found.empty() ? diag::undefinedNamespace : diag::expectedNamespace,
                                    name->name);
    }
    return nullptr;
}

bool isReopened(const Decl* block, Decls blocks) {
    return std::ranges::any_of(blocks, [&](const Decl* other) {
        return other->range.segment == block->range.segment && other->range.first > block->range.first;
    });
}

/// One search for a name, or with no name for everything.
class Search {
public:
    Search(Decl* site, Name name) : site_(site), name_(name) {}
    Search(Decl* site, NameSieve& sieve) : site_(site), sieve_(&sieve) {}

    void inScopes(bool searchesBases) {
        Decl* inner = nullptr;
        for (Decl* scope = site_; scope != nullptr && !isFinished(); inner = scope, scope = scope->parent) {
            levelStart_ = distance_;
            if (isGlobalScope(scope)) {
                inNamespace(scope, scope);
                continue;
            }
            if (scope->kind == DeclKind::Block) {
                inTable(scope, innerArguments(scope), nullptr, distance_);
                inUsings(scope);
            } else if (isCallable(scope)) {
                inParameters(scope, inner);
            } else if (isTypeScope(scope) && !isClosure(scope)) {
                // What a type's own header says must not wait for the bases that it is about to give the type.
                const bool isInHeader = inner == nullptr
                                            ? stateOf(scope).type.openAt != 0
                                            : isGenericParameter(inner) || inner->kind == DeclKind::Inheritance;
                const bool precedesTarget =
                    scope->kind == DeclKind::Extension && inner != nullptr && isGenericParameter(inner);
                const bool isInBase = inner != nullptr && inner->kind == DeclKind::Inheritance && !isInLibrary(scope);
                if (!precedesTarget && !isInBase) inEnclosingType(scope, searchesBases || !isInHeader);
            }
            if (!isFinished()) inGenerics(scope);
            ++distance_;
        }
    }

    void inType(Type type) {
        for (const Facet& facet : facetsOf(site_, type)) {
            const auto distance = static_cast<uint16_t>(distance_ + facet.distance);
            if (facet.interface != nullptr && isInThunkFor(facet)) continue;
            if (name_ != constructorName()) {
                inTable(facet.container, facet.arguments, facet.owner, distance);
            } else if (facet.distance < 2 || facet.owner == type || !isRefTo(type, DeclKind::Struct)) {
                // A struct does not inherit its base's constructors.
                inTable(facet.container, facet.arguments, facet.owner, distance);
                for (Decl* constructor : synthesizedConstructorsOf(facet.container)) {
                    add({constructor, facet.arguments, facet.owner, nullptr, static_cast<uint16_t>(distance + 2)});
                }
            }
        }
        distance_ += typeScopeDistance;
    }

    /// Inside a namespace, only the `using`s of the block `around` the site count. From outside, slangc sees those
    /// of the last block in each file.
    void inNamespace(Decl* space, Decl* around = nullptr) {
        const Decls blocks = blocksOf(*site_->module, space);
        if (std::ranges::find(searched_, blocks.front()) != searched_.end()) {
            if (around != nullptr) inUsings(around);
            return;
        }
        searched_.push_back(blocks.front());
        const bool isRoot = space->kind == DeclKind::Module;
        for (Decl* block : isRoot && !name_.empty() ? rootsDeclaring(*site_->module, name_) : blocks) {
            const int remoteness = block->module == site_->module ? 0 : isInLibrary(block) ? namespaceDistance - 1 : 1;
            // A namespace has generic parameters in view only in half-typed code, which puts it inside a function.
            inTable(block, isRoot ? Terms() : innerArguments(block), nullptr,
                    static_cast<uint16_t>(distance_ + remoteness));
        }
        // A `using` at the top of another module is that module's own.
        if (isRoot || around != nullptr) {
            inUsings(isRoot ? blocks.front() : around);
        } else {
            for (Decl* block : blocks) {
                if (!containerOf(block).usings.empty() && !isReopened(block, blocks)) inUsings(block);
            }
        }
        distance_ += namespaceDistance;
    }

    bool skippedBases() const { return skippedBases_; }
    const LookupResult& everything() const { return found_; }

    /// Drops what is hidden by something nearer, and second declarations of one thing.
    LookupResult finish() {
        if (found_.size() <= 1) return std::move(found_);
        sortByDistance(found_);
        if (std::ranges::any_of(found_, &Found::isAccessible)) {
            const bool isOverloaded =
                std::ranges::all_of(found_, [](const Found& each) { return isCallable(each.decl); });
            if (!isOverloaded) std::erase_if(found_, [](const Found& each) { return !each.isAccessible; });
        }
        preferPlainExtension(found_);
        const Found nearest = found_.front();
        Prototypes prototypes(found_);
        LookupResult result;
        for (const Found& each : found_) {
            if (isCallable(nearest.decl) && isCallable(each.decl)) {
                if (prototypes.definitionOf(each.decl) == each.decl) result.push_back(each);
            } else if (&each == found_.data() || (isRival(nearest, each) && !absorbs(result, each))) {
                result.push_back(each);
            }
        }
        return result;
    }

private:
    static Name constructorName() {
        static const Name name("__init");
        return name;
    }

    /// A scope's own declarations hide neither those of imports nor those of the namespaces in use there.
    bool isRival(const Found& nearest, const Found& other) const {
        if (nearest.owner != nullptr || other.owner != nullptr) return areRivalMembers(nearest, other);
        const auto isOutermost = [](const Decl* decl) {
            return isInLibrary(decl) && audienceOf(decl) != Audience::Glsl;
        };
        if (isOutermost(other.decl)) return isCallable(nearest.decl) && !isCallable(other.decl);
        return nearest.distance >= levelStart_ && !isGenericParameter(nearest.decl);
    }

    /// Whether `other` declares the same thing as the first result, which becomes the better of the two.
    bool absorbs(LookupResult& result, const Found& other) const {
        if (result.empty() || isInLibrary(result[0].decl) != isInLibrary(other.decl)) return false;
        Decl* first = result[0].decl;
        const auto isForward = [](const Decl* decl) {
            return isLinkTime(decl) ||
                   (decl->kind == DeclKind::Struct && decl->syntax != nullptr && !decl->syntax->hasMembers);
        };
        if (isForward(first) && !isForward(other.decl)) {
            result[0] = other;
            return true;
        }
        // A redeclaration in one scope is reported where it is, and not at each use.
        const auto isBlockOf = [&](Decl* space, Decl* block) {
            const Decls blocks = blocksOf(*site_->module, space);
            return std::ranges::find(blocks, block) != blocks.end();
        };
        const auto isSameSpace = [&](const Found& known) {
            return known.decl->kind == DeclKind::Namespace && isBlockOf(known.decl, other.decl);
        };
        Decl* scope = other.decl->parent;
        return isForward(other.decl) || (first->parent == scope && first != other.decl) ||
               std::ranges::any_of(result, isSameSpace) ||
               (scope->kind == DeclKind::Namespace && first->module == scope->module &&
                isBlockOf(scope, first->parent));
    }

    /// A thunk looks for the member that satisfies a requirement, and must not find a requirement that leads back.
    bool isInThunkFor(const Facet& facet) const {
        const Entry* entry = containerOf(facet.container).find(name_);
        if (entry == nullptr) return false;
        for (Decl* scope = site_; scope != nullptr; scope = scope->parent) {
            if (scope->state == nullptr || !scope->state->isStandIn || scope->name != name_) continue;
            if (!isSame(facet.owner, thisTypeOf(scope))) return false;
            for (; entry != nullptr; entry = entry->next) {
                if (canSatisfy(entry->decl, facet.witness, scope->state->origin)) return false;
            }
            return true;
        }
        return false;
    }

    bool isFinished() const { return isFinished_ && !name_.empty(); }

    void add(Found found) {
        // In `Light Light;` the type is not the variable.
        if (found.decl == site_ && stateOf(site_).type.openAt != 0) return;
        found.isAccessible = isAccessible(site_, found.decl);
        isFinished_ = isFinished_ || (found.isAccessible && !isCallable(found.decl));
        keep(found);
    }

    void keep(const Found& found) {
        found_.push_back(found);
        if (sieve_ != nullptr) sieve_->take(found);
    }

    bool isWanted(Name name) const {
        return name_.empty() ? sieve_ == nullptr || sieve_->wants(name.text()) : name == name_;
    }

    void addChain(const Entry* entry, Decl* scope, Terms arguments, Type owner, uint16_t distance) {
        for (; entry != nullptr; entry = entry->next) {
            if (!isInAudience(site_, audienceOf(entry->decl))) continue;
            // The cases of an unscoped enum and the fields of a `cbuffer` are guests in this scope.
            const bool isGuest = entry->decl->parent != scope;
            const bool needsMore = isGuest && innerParameters(entry->decl->parent).size() > arguments.size();
            add({entry->decl, needsMore ? innerArguments(entry->decl->parent) : arguments, isGuest ? nullptr : owner,
                 entry->through, distance});
        }
    }

    void inTable(Decl* scope, Terms arguments, Type owner, uint16_t distance) {
        if (!name_.empty()) {
            addChain(findIn(scope, name_), scope, arguments, owner, distance);
            return;
        }
        if (scope->kind == DeclKind::Module && sieve_ == nullptr) loadEverything(*scope->module);
        if (scope->kind == DeclKind::Module && sieve_ != nullptr)
            loadWanted(*scope->module, [this](std::string_view name) { return sieve_->wants(name); });
        for (const Entry* chain : sortedNamesOf(scope)) {
            if (isWanted(chain->decl->name)) addChain(chain, scope, arguments, owner, distance);
        }
    }

    void inUsings(Decl* scope) {
        if (containerOf(scope).usings.empty()) return;
        checkUsings(scope);
        const uint16_t distance = distance_;
        for (const Using& directive : containerOf(scope).usings) {
            if (directive.space == nullptr) continue;
            // Of several namespaces in use, the less deeply nested is the nearer.
            distance_ = distance;
            for (Decl* outer = directive.space; outer != nullptr && distance_ < distance + usingDistance;
                 outer = outer->parent)
                ++distance_;
            inNamespace(directive.space);
        }
        distance_ = scope->kind == DeclKind::Block ? distance + namespaceDistance : distance;
    }

    void addIfNamed(Decl* decl, Terms arguments) {
        if (!decl->name.empty() && isWanted(decl->name)) {
            keep({decl, arguments, nullptr, nullptr, distance_});
            isFinished_ = true;
        }
    }

    void inParameters(Decl* callable, const Decl* inner) {
        // `Light Light` and `int N, float a[N]` do not mean the parameter in their types.
        if (stateOf(callable).type.openAt != 0 && inner == nullptr) return;
        if (inner != nullptr && inner->kind != DeclKind::Block && inner->kind != DeclKind::Accessor &&
            inner->state != nullptr && inner->state->type.openAt != 0) {
            return;
        }
        for (Decl* parameter : parametersOf(callable)) {
            if (parameter->parent == callable && parameter != inner) addIfNamed(parameter, innerArguments(callable));
        }
    }

    void inGenerics(Decl* scope) {
        if (scope->syntax == nullptr && scope->kind == DeclKind::Block) return;
        for (Decl* parameter : ownGenericParameters(scope)) {
            if (!parameter->isSynthesized) addIfNamed(parameter, {});
        }
    }

    void inEnclosingType(Decl* scope, bool searchesBases) {
        const bool isTargetOpen = stateOf(scope).type.openAt != 0;
        const size_t first = found_.size();
        if (isTargetOpen || !searchesBases) {
            skippedBases_ = skippedBases_ || !isTargetOpen;
            inGenerics(scope);
            if (isFinished() || isTargetOpen) return;
        } else {
            // A generic parameter hides an inherited or an added member, as in `extension<T> Box<T>`.
            if (containerOf(scope).find(name_) == nullptr) inGenerics(scope);
            if (isFinished()) return;
            const uint16_t distance = distance_;
            inType(thisTypeOf(scope));
            // An extension's own members are the nearest inside it, even where it does not seem to apply.
            for (size_t index = first; index < found_.size(); ++index) {
                if (found_[index].decl->parent == scope) found_[index].distance = distance;
            }
            const auto isOwn = [&](const Found& each) { return each.decl->parent == scope; };
            if (scope->kind != DeclKind::Extension ||
                std::any_of(found_.begin() + static_cast<ptrdiff_t>(first), found_.end(), isOwn)) {
                return;
            }
            inTable(scope, innerArguments(scope), thisTypeOf(scope), distance);
            return;
        }
        inTable(scope, innerArguments(scope), thisTypeOf(scope), distance_);
    }

    Decl* site_;
    Name name_;
    NameSieve* sieve_ = nullptr;
    LookupResult found_;
    std::vector<Decl*> searched_;
    uint16_t distance_ = 0;
    /// The distance of the last scope that was searched.
    uint16_t levelStart_ = 0;
    bool isFinished_ = false;
    bool skippedBases_ = false;
};

}  // namespace

void sortByDistance(LookupResult& found) {
    for (auto next = found.begin(); next != found.end(); ++next) {
        std::rotate(std::ranges::upper_bound(found.begin(), next, next->distance, {}, &Found::distance), next,
                    next + 1);
    }
}

void checkUsings(Decl* scope) {
    for (size_t index = 0; index < containerOf(scope).usings.size(); ++index) {
        Using& directive = containerOf(scope).usings[index];
        if (directive.isStarted || directive.syntax->type == nullptr) continue;
        directive.isStarted = true;
        directive.space = findNamespace(scope, directive.syntax->type);
    }
}

LookupResult lookup(Decl* site, Name name) {
    if (name.empty()) return {};
    Search search(site, name);
    search.inScopes(false);
    LookupResult found = search.finish();
    if (!found.empty() || !search.skippedBases()) return found;
    Search again(site, name);
    again.inScopes(true);
    return again.finish();
}

LookupResult lookupMember(Decl* site, Type type, Name name) {
    if (name.empty()) return {};
    Search search(site, name);
    search.inType(type);
    return search.finish();
}

LookupResult lookupInNamespace(Decl* site, Decl* space, Name name) {
    if (name.empty()) return {};
    Search search(site, name);
    search.inNamespace(space);
    return search.finish();
}

LookupResult lookupGlobal(Decl* site, Name name) { return lookupInNamespace(site, site->module->root, name); }

void forEachVisible(Decl* site, const std::function<bool(std::string_view)>& wantsName, const FoundVisitor& visit) {
    struct Sieve final : NameSieve {
        explicit Sieve(const std::function<bool(std::string_view)>& test) : wantsName(test) {}
        bool wants(std::string_view name) const override { return wantsName(name); }
        void take(const Found& /*found*/) override {}
        const std::function<bool(std::string_view)>& wantsName;
    } sieve(wantsName);
    Search search(site, sieve);
    search.inScopes(true);
    std::ranges::for_each(search.everything(), visit);
}

void forEachMember(Decl* site, Type type, const FoundVisitor& visit) {
    Search search(site, Name());
    search.inType(type);
    std::ranges::for_each(search.everything(), visit);
}

void forEachInNamespace(Decl* site, Decl* space, const FoundVisitor& visit) {
    Search search(site, Name());
    search.inNamespace(space);
    std::ranges::for_each(search.everything(), visit);
}

void siftVisible(Decl* site, NameSieve& sieve) { Search(site, sieve).inScopes(true); }
void siftMembers(Decl* site, Type type, NameSieve& sieve) { Search(site, sieve).inType(type); }
void siftNamespace(Decl* site, Decl* space, NameSieve& sieve) { Search(site, sieve).inNamespace(space); }

}  // namespace slanglens::sema
