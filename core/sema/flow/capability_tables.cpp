#include "sema/flow/capability_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <ranges>

#include "base/hash.h"

namespace slanglens::sema::flow {
namespace {

/// Without empty parts.
std::vector<std::string_view> partsOf(std::string_view text, char separator = ' ') {
    std::vector<std::string_view> parts;
    for (const auto part : std::views::split(text, separator)) {
        if (!part.empty()) parts.emplace_back(part.begin(), part.end());
    }
    return parts;
}

/// Each line has the form `name name = meaning`. One literal for all would be too long for MSVC.
template <typename Meaning>
class Table {
public:
    using Reader = Meaning (*)(std::string_view);

    Table(Reader read, std::initializer_list<std::string_view> lines) : read_(read) {
        for (const std::string_view line : lines) {
            const size_t equals = line.find('=');
            entries_.emplace_back().text = line.substr(equals + 1);
            for (const std::string_view name : partsOf(line.substr(0, equals))) {
                positions_[name] = {names.size(), &entries_.back()};
                names.push_back(name);
            }
        }
    }

    size_t indexOf(std::string_view name) const { return positions_.at(name).first; }

    const Meaning* find(std::string_view name) const {
        const auto found = positions_.find(name);
        if (found == positions_.end()) return nullptr;
        Entry& entry = *found->second.second;
        std::call_once(entry.isRead, [&] { entry.meaning = read_(entry.text); });
        return &entry.meaning;
    }

    std::vector<std::string_view> names;

private:
    struct Entry {
        std::string_view text;
        std::once_flag isRead;
        Meaning meaning;
    };

    Reader read_;
    std::deque<Entry> entries_;
    HashMap<std::string_view, std::pair<size_t, Entry*>> positions_;
};

Features readFeatures(std::string_view text);

/// The meaning of each is what it implies.
const Table<Features>& featureTable() {
    static const Table<Features> table(readFeatures, {
#include "sema/flow/capability_features.def"
                                                     });
    return table;
}

Features withImplied(std::string_view name) {
    return Features(*featureTable().find(name)).set(featureTable().indexOf(name));
}

Features readFeatures(std::string_view text) {
    Features features;
    for (const std::string_view name : partsOf(text)) features |= withImplied(name);
    return features;
}

CapabilitySet readSet(std::string_view text) {
    Places all;
    std::vector<CapabilitySet::Demand> demands;
    for (const std::string_view alternative : partsOf(text, '|')) {
        Places targets;
        Places stages;
        Features features;
        for (const std::string_view word : partsOf(alternative)) {
            if (const auto target = std::ranges::find(capabilityTargets, word); target != capabilityTargets.end()) {
                targets = targets | Places::ofTarget(static_cast<size_t>(target - capabilityTargets.begin()));
            } else if (const std::optional<Stage> stage = parseStage(word)) {
                stages = stages | Places::ofStage(*stage);
            } else {
                features |= withImplied(word);
            }
        }
        const Places places = stages.empty() ? targets : targets & stages;
        all = all | places;
        if (features.any()) demands.push_back({places, features});
    }
    return CapabilitySet(all, std::move(demands));
}

const Table<CapabilitySet>& nameTable() {
    static const Table<CapabilitySet> table(readSet, {
#include "sema/flow/capability_names.def"
                                                     });
    return table;
}

}  // namespace

const CapabilitySet* capabilityNamed(std::string_view name) { return nameTable().find(name); }

std::vector<std::string_view> capabilityNames() {
    std::vector<std::string_view> names = nameTable().names;
    std::erase_if(names, [](std::string_view name) { return name.starts_with('_'); });
    return names;
}

const CapabilitySet* builtinRequirement(std::string_view key) {
    static const Table<CapabilitySet> table(readSet, {
#include "sema/flow/capability_builtins.def"
                                                     });
    return table.find(key);
}

std::string describe(const Features& features) {
    constexpr size_t mostNamed = 4;
    const std::vector<std::string_view>& names = featureTable().names;
    Features highest = features;
    for (size_t index = 0; index < names.size(); ++index) {
        if (features[index]) highest &= ~*featureTable().find(names[index]);
    }
    std::string text;
    for (size_t index = 0, count = 0; index < names.size() && count < mostNamed; ++index) {
        if (highest[index]) text += fmt::format("{}'{}'", count++ == 0 ? "" : ", ", names[index]);
    }
    return highest.count() > mostNamed ? fmt::format("{} and {} more", text, highest.count() - mostNamed) : text;
}

}  // namespace slanglens::sema::flow
