#include "sema/exprs/suggestions.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace slanglens::sema::exprs {
namespace {

char folded(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// A bit for each character in the text. One edit changes at most two.
uint64_t charactersOf(std::string_view text) {
    uint64_t bits = 0;
    for (const char letter : text) bits |= uint64_t{1} << (static_cast<unsigned char>(folded(letter)) % 61);
    return bits;
}

/// Edits that turn one text into the other. A swap of neighbours is one edit, and a change of case is none.
size_t editDistance(std::string_view from, std::string_view to) {
    const auto same = [](char left, char right) { return folded(left) == folded(right); };
    std::vector<size_t> older(to.size() + 1);
    std::vector<size_t> old(to.size() + 1);
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (size_t i = 1; i <= from.size(); ++i) {
        std::swap(older, old);
        std::swap(old, row);
        row[0] = i;
        for (size_t j = 1; j <= to.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(from[i - 1], to[j - 1]) ? 0 : 1)});
            if (i > 1 && j > 1 && same(from[i - 1], to[j - 2]) && same(from[i - 2], to[j - 1])) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

class NearestName {
public:
    explicit NearestName(Name wanted)
        : wanted_(wanted.text()), characters_(charactersOf(wanted_)), limit_(std::min<size_t>(wanted_.size() / 3, 3)) {}

    FoundVisitor visitor() {
        return [this](const Found& found) {
            if (found.isAccessible) consider(found.decl->name.text());
        };
    }
    std::string suggestion() const { return best_.empty() ? "" : "; did you mean '" + std::string(best_) + "'?"; }

private:
    void consider(std::string_view name) {
        const size_t difference = std::max(name.size(), wanted_.size()) - std::min(name.size(), wanted_.size());
        if (name.empty() || name == wanted_ || difference > limit_) return;
        if (static_cast<size_t>(std::popcount(characters_ ^ charactersOf(name))) > 2 * limit_) return;
        const size_t distance = editDistance(wanted_, name);
        // Ties go by spelling, since the order of the visit differs from run to run.
        if (distance < limit_ || (distance == limit_ && (best_.empty() || name < best_))) {
            best_ = name;
            limit_ = distance;
        }
    }

    std::string_view wanted_;
    uint64_t characters_;
    size_t limit_;
    std::string_view best_;
};

}  // namespace

std::string suggestVisible(Decl* site, Name name) {
    NearestName nearest(name);
    forEachVisible(site, nearest.visitor());
    return nearest.suggestion();
}

std::string suggestMember(Decl* site, Type type, Name name) {
    NearestName nearest(name);
    forEachMember(site, type, nearest.visitor());
    return nearest.suggestion();
}

std::string suggestInNamespace(Decl* site, Decl* space, Name name) {
    NearestName nearest(name);
    forEachInNamespace(site, space, nearest.visitor());
    return nearest.suggestion();
}

}  // namespace slanglens::sema::exprs
