#include "sema/flow/capability_inference.h"

#include <algorithm>

#include "base/cancellation.h"
#include "sema/flow/capability_tables.h"
#include "sema/flow/summary.h"
#include "sema/flow/walk.h"

namespace slanglens::sema::flow {
namespace {

/// Calls below this depth are not followed.
constexpr size_t deepest = 400;

}  // namespace

const CapabilityInference::Uses* CapabilityInference::usesInside(const CapabilityUse& use) const {
    if (use.set != nullptr || use.decl == nullptr || (home_ != nullptr && use.decl->module != home_)) return nullptr;
    const BodySummary* summary = summaryOf(use.decl);
    return summary != nullptr ? &summary->capabilityUses : nullptr;
}

CapabilitySet CapabilityInference::of(const CapabilityUse& use) {
    if (use.set != nullptr) return detail_ == Detail::Features ? *use.set : CapabilitySet(use.set->places());
    if (use.decl == nullptr) return ofSwitch(use);
    // This is also the answer for a recursive call.
    if (const auto [found, isNew] = known_.insert({use.decl, CapabilitySet::everything()}); !isNew)
        return found->second;
    checkCancelled();
    const Uses* inside = depth_ < deepest ? usesInside(use) : nullptr;
    ++depth_;
    CapabilitySet set = inside != nullptr ? of(*inside) : CapabilitySet::everything();
    --depth_;
    if (use.decl->has(AttributeKind::Require)) set = declaredFor(use.decl)->joined(set);
    return known_[use.decl] = std::move(set);
}

CapabilitySet CapabilityInference::of(const Uses& uses) {
    CapabilitySet set = CapabilitySet::everything();
    for (const CapabilityUse& use : uses) {
        if (CapabilitySet narrower = set.both(of(use)); !narrower.empty()) set = std::move(narrower);
    }
    return set;
}

Places CapabilityInference::placesOf(const CapabilityUse& choice, const CapabilityUse::Case& branch) {
    Places places = branch.label != nullptr ? branch.label->places() : Places::all();
    for (const CapabilityUse::Case& other : choice.cases) {
        // A case for a newer version is optional beside one for an older.
        const bool isWeaker = other.label != nullptr &&
                              (branch.label == nullptr || (other.label->featuresMissingFrom(*branch.label).none() &&
                                                           branch.label->featuresMissingFrom(*other.label).any()));
        if (isWeaker) places = places & ~other.label->places();
    }
    return places;
}

CapabilitySet CapabilityInference::ofSwitch(const CapabilityUse& choice) {
    CapabilitySet set;
    for (const CapabilityUse::Case& branch : choice.cases) {
        const CapabilitySet inside = of(branch.uses).within(placesOf(choice, branch));
        set = set.either(branch.label != nullptr && detail_ == Detail::Features ? inside.both(*branch.label) : inside);
    }
    return set.empty() ? CapabilitySet::everything() : set;
}

CapabilityInference::Chain CapabilityInference::blame(const Uses& uses, const Test& fails) {
    Chain chain;
    for (const Uses* level = &uses; level != nullptr && chain.size() < deepest;) {
        const auto found = std::ranges::find_if(*level, [&](const CapabilityUse& use) {
            return std::ranges::find(chain, &use) == chain.end() && fails(of(use));
        });
        if (found == level->end()) break;
        const auto branch = std::ranges::find_if(found->cases, [&](const CapabilityUse::Case& each) {
            const Places chosen = placesOf(*found, each);
            return fails(of(each.uses).within(chosen).either(CapabilitySet(~chosen)));
        });
        if (branch == found->cases.end()) chain.push_back(&*found);
        level = branch != found->cases.end() ? &branch->uses : usesInside(*found);
    }
    return chain;
}

std::string describe(const CapabilityUse& use) {
    if (use.decl != nullptr) return fmt::format("'{}'", displayName(use.decl));
    if (use.set == nullptr) return "a switch with no such case";
    return use.set == capabilityNamed("fragment") ? "'discard'" : "taking an address";
}

void noteChain(Diagnostic& diagnostic, const CapabilityInference::Chain& chain) {
    constexpr size_t mostNotes = 16;
    for (size_t index = 0; index < chain.size(); ++index) {
        const bool isLast = index + 1 == chain.size();
        if (index + 1 < mostNotes || isLast)
            diagnostic.note(chain[index]->range,
                            fmt::format("it {} {}", isLast ? "uses" : "calls", describe(*chain[index])));
    }
}

}  // namespace slanglens::sema::flow
