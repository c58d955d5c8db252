#include "sema/exprs/suggestions.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/letters.h"
#include "sema/decls/name_sieve.h"
#include "sema/spelling.h"
#include "syntax/declared_names.h"

namespace slanglens::sema::exprs {
namespace {

constexpr size_t mostEdits = 3;

/// Whether so many edits can turn one text into the other. A swap of neighbours is one, and a change of case none.
bool isWithin(size_t edits, std::string_view from, std::string_view to) {
    if (from.size() > to.size() + edits || to.size() > from.size() + edits) return false;
    while (!from.empty() && !to.empty() && isSameLetter(from.front(), to.front())) {
        from.remove_prefix(1);
        to.remove_prefix(1);
    }
    if (from.empty() || to.empty()) return true;
    if (edits == 0) return false;
    const bool isSwap =
        from.size() > 1 && to.size() > 1 && isSameLetter(from[0], to[1]) && isSameLetter(from[1], to[0]);
    return (isSwap && isWithin(edits - 1, from.substr(2), to.substr(2))) ||
           isWithin(edits - 1, from.substr(1), to.substr(1)) || isWithin(edits - 1, from.substr(1), to) ||
           isWithin(edits - 1, from, to.substr(1));
}

uint64_t lettersOf(std::string_view text) {
    uint64_t letters = 0;
    for (const char letter : text) letters |= uint64_t{1} << (lowerLetter(letter) & 63);
    return letters;
}

class NearestName final : public NameSieve {
public:
    explicit NearestName(Name wanted, bool wantsCapitals = false)
        : wanted_(wanted.text()), edits_(std::min(wanted_.size() / 3, mostEdits)), wantsCapitals_(wantsCapitals) {}

    bool wants(std::string_view text) const override {
        const bool winsTie = best_.empty() || isBuiltIn_ || rankOf(text) < rankOf(best_);
        if (text.empty() || (!winsTie && edits_ == 0)) return false;
        // Nearly all names fail this quick test: an edit brings in one letter at most, and takes one away.
        if (std::cmp_greater(std::popcount(letters_ ^ lettersOf(text)), 2 * edits_)) return false;
        if (wantsCapitals_ && !syntax::looksLikeMacro(text)) return false;
        return isWithin(winsTie ? edits_ : edits_ - 1, wanted_, text) && text != wanted_;
    }
    void take(const Found& found) override {
        if (!found.isAccessible) return;
        take(found.decl->name.text(), isInLibrary(found.decl));
    }
    /// A tie goes to the program's own name, then to one that starts in the same case, and then by spelling.
    void take(std::string_view text, bool isBuiltIn) {
        const bool isNearer = best_.empty() || (edits_ > 0 && isWithin(edits_ - 1, wanted_, text));
        if (!isNearer && std::pair(isBuiltIn, rankOf(text)) > std::pair(isBuiltIn_, rankOf(best_))) return;
        best_ = text;
        isBuiltIn_ = isBuiltIn;
        while (edits_ > 0 && isWithin(edits_ - 1, wanted_, best_)) --edits_;
    }
    std::string_view best() const { return best_; }
    std::string suggestion() const { return best_.empty() ? "" : "; did you mean '" + std::string(best_) + "'?"; }

private:
    std::pair<bool, std::string_view> rankOf(std::string_view text) const {
        return {text.substr(0, 1) != wanted_.substr(0, 1), text};
    }

    std::string_view wanted_;
    uint64_t letters_ = lettersOf(wanted_);
    /// Those that lead to `best_`, or the most that are allowed.
    size_t edits_;
    bool wantsCapitals_;
    std::string_view best_;
    bool isBuiltIn_ = false;
};

/// A suggestion takes a visit to every name in view, which a flood of errors cannot afford.
bool isWorthSuggesting(const Context& context) {
    constexpr size_t mostSuggestions = 100;
    return !context.isOnTrial() && context.probe == nullptr && context.unit.diagnostics.size() < mostSuggestions;
}

/// An enum around the site that has such a case. Unlike in C, its name must stand before the case.
const Decl* enumWithCase(Decl* site, Name name) {
    for (Decl* scope = site; scope != nullptr; scope = scope->parent) {
        if (scope->kind != DeclKind::Module && scope->kind != DeclKind::Namespace && scope->kind != DeclKind::Struct)
            continue;
        for (Decl* member : membersOf(scope)) {
            if (member->kind == DeclKind::Enum && std::ranges::count(membersOf(member), name, &Decl::name) > 0)
                return member;
        }
    }
    return nullptr;
}

}  // namespace

std::string suggestVisible(const Context& context, Name name) {
    if (const Decl* owner = isWorthSuggesting(context) ? enumWithCase(context.site, name) : nullptr)
        return fmt::format("; did you mean '{}.{}'?", owner->name, name);
    // The name nearest to a missing macro is often the constant that it initializes.
    const bool mayBeMacro = syntax::looksLikeMacro(name.text());
    NearestName nearest(name, mayBeMacro);
    if (isWorthSuggesting(context)) siftVisible(context.site, nearest);
    if (mayBeMacro && nearest.best().empty())
        return "; if it is a macro, define it with -D or 'slang.predefinedMacros'";
    return nearest.suggestion();
}

std::string suggestMember(const Context& context, Type type, Name name) {
    NearestName nearest(name);
    if (isWorthSuggesting(context)) siftMembers(context.site, type, nearest);
    return nearest.suggestion();
}

std::string suggestInNamespace(const Context& context, Decl* space, Name name) {
    NearestName nearest(name);
    if (isWorthSuggesting(context)) siftNamespace(context.site, space, nearest);
    return nearest.suggestion();
}

}  // namespace slanglens::sema::exprs

std::string slanglens::sema::nearestSpelling(Name wanted, std::span<const std::string> names) {
    exprs::NearestName nearest(wanted);
    for (const std::string& name : names) {
        if (nearest.wants(name)) nearest.take(name, false);
    }
    return std::string(nearest.best());
}
