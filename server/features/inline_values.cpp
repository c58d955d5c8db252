#include "server/features/inline_values.h"

#include <algorithm>
#include <set>

#include "base/activity.h"
#include "server/features/diagnostics.h"
#include "server/features/support/declarations.h"
#include "server/features/support/example_places.h"
#include "server/features/values/call_values.h"
#include "server/features/values/value_text.h"
#include "server/features/views.h"
#include "server/system/files.h"

namespace slanglens::server {
namespace {

constexpr size_t longestRemark = 100;

/// Where an offset of the old text is in the new one. Nothing if it is in the part that differs.
std::optional<uint32_t> moved(uint32_t offset, std::string_view before, std::string_view after) {
    const size_t prefix = std::ranges::mismatch(before, after).in1 - before.begin();
    const size_t suffix =
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
    // A line that is put in above may start as this one does, so the longer match counts.
    const size_t fromStart = offset < prefix ? prefix - offset : 0;
    if (offset + suffix >= before.size()) {
        const size_t shifted = offset + after.size() - before.size();
        const bool lineStays = before.substr(offset, fromStart).find('\n') != std::string_view::npos;
        return static_cast<uint32_t>(lineStays ? offset : shifted);
    }
    return fromStart > 0 ? std::optional(offset) : std::nullopt;
}

bool showsValues(Analysis& analysis, const std::string& path) {
    return !analysis.project().quarantine().skips(path) && analysis.project().settingsFor(path).valueHints;
}

}  // namespace

bool mentionsExamples(std::string_view text) { return text.find(eval::exampleMark) != std::string_view::npos; }

void InlineValues::moveChoices(const OpenTexts& open) {
    std::vector<ValueChoice> kept;
    for (ValueChoice choice : choices_) {
        const auto now = open.find(choice.path);
        const auto& before = texts_.at(choice.path);
        const std::optional<uint32_t> anchor = now == open.end()       ? std::nullopt
                                               : now->second == before ? choice.anchor
                                                                       : moved(choice.anchor, *before, *now->second);
        if (!anchor) continue;
        choice.anchor = *anchor;
        kept.push_back(std::move(choice));
    }
    choices_ = std::move(kept);
    texts_ = open;
}

void InlineValues::takeIn(Analysis& analysis, const OpenTexts& open) {
    const bool isUpset = std::exchange(outsideRevision_, analysis.outsideRevision()) != analysis.outsideRevision();
    const size_t dropped = std::erase_if(sources_, [&](const auto& entry) {
        const auto isEdited = [&](const auto& text) {
            return !open.contains(text.first) || open.at(text.first) != text.second;
        };
        const auto isWritten = [](const auto& file) { return fileStamp(file.first) != file.second; };
        return isUpset || std::ranges::any_of(entry.second.basis, isEdited) ||
               std::ranges::any_of(entry.second.dataStamps, isWritten);
    });
    version_ += dropped;
    if (dropped == 0 && !isUpset && open == texts_ && revision_ == analysis.revision()) return;
    revision_ = 0;
    moveChoices(open);
    for (const auto& [path, text] : open) {
        if (!mentionsExamples(*text) || !showsValues(analysis, path)) continue;
        const Activity activity("the examples of", path);
        if (const std::optional<Document> document = openDocument(analysis, path)) prepare(*document, open);
    }
    revision_ = analysis.revision();
}

void InlineValues::prepare(const Document& document, const OpenTexts& open) {
    Source source{{*open.find(document.path())}, {}};
    for (const std::string& input : filesBehind(document.analysis, document.path())) {
        if (open.contains(input)) source.basis.insert(*open.find(input));
    }
    if (const auto known = sources_.find(document.path());
        known != sources_.end() && known->second.basis == source.basis)
        return;
    const std::vector<eval::Example> examples = examplesIn(document, wholeOf(document));
    size_t due = 0;
    for (const eval::Example& example : examples) {
        const FileRange range = example.range;
        const FileRange extent = extentOf(example.function);
        Item item{{ValueScope::Example, range.begin, range.begin, range.end, range.end, {}, 1},
                  {extent.begin, extent.end},
                  std::ranges::count(examples, example.function, &eval::Example::function) > 1};
        const bool isFirst = source.items.empty() || source.items.back().extent != item.extent;
        if (isFirst || rankOf(document.path(), item) > rankOf(document.path(), source.items[due])) {
            if (!isFirst) source.items[due].isDue = false;
            due = source.items.size();
            item.isDue = true;
        }
        source.items.push_back(std::move(item));
    }
    sources_.insert_or_assign(document.path(), std::move(source));
    ++version_;
}

size_t InlineValues::rankOf(const std::string& path, const Item& item) const {
    const auto found = std::ranges::find_if(choices_, [&](const ValueChoice& choice) {
        return choice.scope == ValueScope::Example && choice.anchor == item.control.anchor && choice.path == path;
    });
    return found != choices_.end() ? found - choices_.begin() + 1 : 0;
}

bool InlineValues::run(Analysis& analysis, const std::string& path, Clock::time_point deadline,
                       const std::function<void()>& pause) {
    return std::ranges::all_of(sources_, [&](const auto& entry) {
        return !entry.second.basis.contains(path) || runSource(analysis, entry.first, deadline, pause);
    });
}

bool InlineValues::runSource(Analysis& analysis, const std::string& path, Clock::time_point deadline,
                             const std::function<void()>& pause) {
    Source& source = sources_.at(path);
    if (std::ranges::none_of(source.items, &Item::isDue)) return true;
    const Activity activity("the examples of", path);
    std::vector<Document> documents;
    for (const auto& entry : source.basis) {
        if (!showsValues(analysis, entry.first)) continue;
        if (const std::optional<Document> opened = openDocument(analysis, entry.first)) documents.push_back(*opened);
    }
    const auto document = std::ranges::find(documents, path, &Document::path);
    if (document == documents.end()) return true;
    const std::vector<eval::Example> examples = examplesIn(*document, wholeOf(*document));
    Diagnostics general;
    eval::Compiler compiler(analysis.workspace(), selectionOf(path, document->settings()), general);
    for (size_t index = 0; index < source.items.size(); ++index) {
        Item& item = source.items[index];
        if (!item.isDue) continue;
        if (compiler.module() == nullptr) {
            item.remark = "no values: the settings have an error";
        } else {
            const RecordedExample recorded = recordExample(*document, compiler, examples.at(index), pause);
            item.functions = valuesOfCalls(recorded, examples[index], documents, choices_);
            item.remark = recorded.remark;
            source.dataStamps.insert(recorded.dataStamps.begin(), recorded.dataStamps.end());
        }
        item.isDue = false;
        ++version_;
        const auto hasDue = [](const auto& entry) { return std::ranges::any_of(entry.second.items, &Item::isDue); };
        if (Clock::now() >= deadline && std::ranges::any_of(sources_, hasDue)) return false;
    }
    return true;
}

void InlineValues::choose(const ValueChoice& choice) {
    std::erase_if(choices_, [&](const ValueChoice& other) {
        // Another example makes other calls.
        return (choice.scope == ValueScope::Example && other.scope == ValueScope::Call) ||
               (other.scope == choice.scope && other.anchor == choice.anchor && other.path == choice.path);
    });
    choices_.push_back(choice);
    sources_.clear();
    revision_ = 0;
    ++version_;
}

std::map<std::string, FileValues> InlineValues::values() const {
    struct Claim {
        /// The user's choice, then the function's own example, then one of its file. The first wins a tie.
        std::tuple<size_t, bool, bool> strength;
        const Item* item = nullptr;
    };
    std::map<FilePlace, Claim> claims;
    std::map<std::string, FileValues> files;
    for (const auto& [path, source] : sources_) {
        for (const auto& reached : source.basis)
            files[reached.first].basis.insert(source.basis.begin(), source.basis.end());
        for (const Item& item : source.items) {
            for (const auto& [place, shown] : item.functions) {
                const bool isOwn =
                    place.first == path && item.extent.first <= place.second && place.second < item.extent.second;
                const Claim claim{{rankOf(path, item), isOwn, place.first == path}, &item};
                Claim& best = claims[place];
                if (best.item == nullptr || claim.strength > best.strength) best = claim;
            }
        }
    }
    std::set<const Item*> shown;
    for (const auto& [place, claim] : claims) {
        files[place.first].append(claim.item->functions.at(place));
        if (std::get<1>(claim.strength)) shown.insert(claim.item);
    }
    for (const auto& [path, source] : sources_) {
        for (const Item& item : source.items) {
            ValueControl control = item.control;
            control.chosen = shown.contains(&item) ? 1 : 0;
            if (control.chosen == 0 && !item.isDue && item.remark.empty()) control.label = "show values";
            if (control.chosen == 1 && item.hasSiblings) control.label = "shown";
            files[path].controls.push_back(control);
            if (!item.remark.empty()) {
                files[path].notes.push_back({control.end, control.end, control.end, clipped(item.remark, longestRemark),
                                             clipped(item.remark, SIZE_MAX)});
            }
        }
    }
    return files;
}

}  // namespace slanglens::server
