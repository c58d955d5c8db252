#include "server/features/values/call_values.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "server/features/support/declarations.h"
#include "server/features/support/walk.h"
#include "server/features/values/value_text.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using debug::Summary;
using Span = std::pair<uint32_t, uint32_t>;

constexpr size_t longestName = 24;
constexpr size_t longestExample = 40;
constexpr std::string_view returnWord = "return";

/// One of an example's runs, and what is in view of it so far.
struct Viewing {
    const RecordedExample& example;
    const RecordedRun& run;
    std::span<const ValueChoice> choices;
    std::vector<bool> isCallShown = std::vector<bool>(run.summary.calls.size());
    std::vector<bool> isTripShown = std::vector<bool>(run.summary.trips.size());
    std::set<const ir::SourceFunction*> shownFunctions = {};

    bool isDerivedCall(size_t call) const { return &run == &example.plain && example.derivedCall == call; }
    bool shows(std::optional<size_t> trip) const { return !trip || isTripShown[*trip]; }

    uint32_t chosen(const Document& document, ValueScope scope, uint32_t anchor, size_t count) const {
        for (const ValueChoice& choice : choices) {
            if (choice.scope == scope && choice.anchor == anchor && choice.path == document.path())
                return std::min(choice.number, static_cast<uint32_t>(count));
        }
        return 0;
    }
};

class CallView {
public:
    CallView(Viewing& viewing, const Document& document, size_t call, ShownValues& shown)
        : viewing_(viewing),
          summary_(viewing.run.summary),
          document_(document),
          call_(call),
          name_(place(summary_.calls[call].function->range)),
          shown_(shown) {}

    void show() {
        readStatements();
        addLoops();
        addAssignments();
        // What a run did not get to is not untaken.
        if (viewing_.run.isWhole) addUntaken();
    }

private:
    struct Loop {
        /// Up to its body. For a `do` loop it is empty.
        FileRange head;
        FileRange step;
        std::vector<size_t> trips = {};
    };
    /// The assignments that share a hint, by their places in the summary.
    using Group = std::vector<size_t>;

    FileRange place(SourceRange range) const { return document_.sources().resolve(range); }
    static Span spanOf(FileRange range) { return {range.begin, range.end}; }
    uint32_t lineEnd(uint32_t offset) const { return endOfLine(document_.source(), offset); }

    void readStatements() {
        Decl* function = functionAround(document_, name_.begin);
        if (function == nullptr) return;
        for (const sema::Stmt* root : bodiesIn(function)) {
            forEachStatement(root, [&](const sema::Stmt& statement) {
                const FileRange whole = place(statement.range);
                if (whole.file != document_.file) return;
                if (statement.kind == sema::StmtKind::If || statement.kind == sema::StmtKind::Switch)
                    wholeOfTest_[spanOf(place(statement.expr->range))] = spanOf(whole);
                if (statement.kind != sema::StmtKind::Loop) return;
                const FileRange body = statement.body != nullptr ? place(statement.body->range) : FileRange();
                FileRange head = whole;
                if (contains(whole, body)) head.end = body.begin;
                const std::string_view text = textOf(document_.sources(), head);
                head.end = head.begin + static_cast<uint32_t>(text.find_last_not_of(" \t\r\n") + 1);
                loops_[spanOf(whole)] = {head, statement.step != nullptr ? place(statement.step->range) : FileRange()};
            });
        }
    }

    void addLoops() {
        for (size_t index = 0; index < summary_.trips.size(); ++index) {
            const Summary::Trip& trip = summary_.trips[index];
            if (trip.call != call_) continue;
            const auto loop = loops_.find(spanOf(place(trip.loop)));
            if (loop != loops_.end()) loop->second.trips.push_back(index);
            viewing_.isTripShown[index] = true;
        }
        // A loop comes before those inside it.
        for (const auto& [span, loop] : loops_) addLoop(span, loop);
    }

    void addLoop(Span span, const Loop& loop) {
        // For each time that the loop starts.
        std::vector<uint32_t> counts;
        for (const size_t index : loop.trips) {
            const Summary::Trip& trip = summary_.trips[index];
            if (!viewing_.shows(trip.outer)) continue;
            if (trip.number == 0 || counts.empty()) counts.push_back(0);
            if (trip.entersBody) ++counts.back();
        }
        const auto [least, most] =
            counts.empty() ? std::ranges::minmax_result<uint32_t>{} : std::ranges::minmax(counts);
        const uint32_t chosen = viewing_.chosen(document_, ValueScope::Trip, span.first, most);
        for (const size_t index : loop.trips) {
            const Summary::Trip& trip = summary_.trips[index];
            viewing_.isTripShown[index] =
                viewing_.shows(trip.outer) && (chosen == 0 || (trip.number + 1 == chosen && trip.entersBody));
        }
        if (counts.empty()) return;
        std::string label = chosen != 0     ? fmt::format("trip {} of {}", chosen, most)
                            : least == most ? counted(most, "trip")
                                            : fmt::format("{} .. {} trips", least, most);
        if (!viewing_.run.isWhole) label += " so far";
        shown_.controls.push_back({ValueScope::Trip, span.first, span.first, span.second, lineEnd(loop.head.end),
                                   std::move(label), most, chosen});
    }

    std::string nameOf(const Summary::Assignment& assignment) const {
        const FileRange target = place(assignment.target);
        if (target == name_) return "this";
        return target.valid() ? clipped(textOf(document_.sources(), target), longestName) : "";
    }

    /// A counter's start and its steps become one group, of the values with which the trips in view begin.
    void mergeCounters(const Loop& loop, std::map<std::pair<Span, Span>, Group>& groups, std::set<Span>& merged) const {
        const auto within = [&](FileRange outer, Span inner) {
            return contains(outer, {document_.file, inner.first, inner.second});
        };
        const auto first = [&](const Group& group) -> auto& { return summary_.assignments[group.front()]; };
        std::set<std::pair<std::optional<size_t>, uint32_t>> inView;
        for (const size_t index : loop.trips) {
            const Summary::Trip& trip = summary_.trips[index];
            if (trip.entersBody && viewing_.isTripShown[index]) inView.emplace(trip.outer, trip.number);
        }
        for (auto& [stepAt, steps] : groups) {
            if (!within(loop.step, stepAt.first) || steps.empty()) continue;
            const std::string name = nameOf(first(steps));
            const auto start = std::ranges::find_if(groups, [&](const auto& other) {
                return within(loop.head, other.first.first) && !within(loop.step, other.first.first) &&
                       !other.second.empty() && nameOf(first(other.second)) == name &&
                       std::ranges::count(loop.trips, first(other.second).trip) == 0;
            });
            if (start == groups.end()) continue;
            Group& all = start->second;
            std::erase_if(all, [&](size_t index) { return !inView.contains({summary_.assignments[index].trip, 0}); });
            for (const size_t index : std::exchange(steps, {})) {
                const Summary::Trip& trip = summary_.trips.at(summary_.assignments[index].trip.value_or(0));
                if (inView.contains({trip.outer, trip.number + 1})) all.push_back(index);
            }
            std::ranges::sort(all);
            merged.insert(start->first.second);
        }
    }

    void addAssignments() {
        std::map<std::pair<Span, Span>, Group> groups;
        for (size_t index = 0; index < summary_.assignments.size(); ++index) {
            const Summary::Assignment& assignment = summary_.assignments[index];
            const FileRange range = assignment.call == call_ ? place(assignment.range) : FileRange();
            if (range.file == document_.file)
                groups[{spanOf(range), spanOf(place(assignment.target))}].push_back(index);
        }
        std::set<Span> counters;
        for (const auto& [span, loop] : loops_) mergeCounters(loop, groups, counters);
        for (auto& [spans, group] : groups) {
            checkCancelled();
            if (!counters.contains(spans.second))
                std::erase_if(group, [&](size_t index) { return !viewing_.shows(summary_.assignments[index].trip); });
            if (!group.empty()) addNote(spans.first, group);
        }
    }

    /// The recording that has it, and the derivative of the assignment's value.
    std::pair<debug::Recording*, std::optional<debug::Value>> derivativeOf(size_t index) const {
        const RecordedExample& example = viewing_.example;
        debug::Recording& own = *viewing_.run.recording;
        const debug::Value& value = summary_.assignments[index].value;
        const bool isPlain = &viewing_.run == &example.plain && !example.twins.empty();
        const Summary::Assignment* twin = isPlain ? example.twins[index] : nullptr;
        if (value.derivative || twin == nullptr) return {&own, own.derivativeOf(value)};
        debug::Recording& other = *example.derived.recording;
        // After a substitute, say, the derivative's run has other values.
        if (twin->value.isTangent || other.scalars(twin->value) != own.scalars(value)) return {};
        return {&other, other.derivativeOf(twin->value)};
    }

    struct Derivative {
        ValueText text;
        bool isTangent = false;
    };

    std::optional<Derivative> derivativeOf(const Group& group, const std::string& name) const {
        const Summary::Assignment& first = summary_.assignments[group.front()];
        if (first.range == first.target && viewing_.isDerivedCall(call_)) {
            const auto given = std::ranges::find(viewing_.example.gradients, name, &eval::Value::name);
            if (given != viewing_.example.gradients.end()) return Derivative{valueText(*given)};
        }
        debug::Recording* recording = nullptr;
        std::vector<debug::Value> values;
        for (const size_t index : group) {
            checkCancelled();
            auto [holder, derivative] = derivativeOf(index);
            if (!derivative || (recording != nullptr && holder != recording)) return {};
            recording = holder;
            values.push_back(std::move(*derivative));
        }
        if (recording == nullptr) return {};
        return Derivative{valueText(*recording, values), first.value.isTangent};
    }

    void addNote(Span span, const Group& group) {
        const Summary::Assignment& first = summary_.assignments[group.front()];
        // A resource has no value but its type.
        if (first.value.kind == debug::Value::Kind::Buffer) return;
        std::vector<debug::Value> values;
        for (const size_t index : group) values.push_back(summary_.assignments[index].value);
        const ValueText text = valueText(*viewing_.run.recording, values);
        const std::string name = nameOf(first);
        const std::string lead = name.empty() ? "returns " : name + " = ";
        const FileRange target = place(first.target);
        ValueNote note{target.begin, target.end, lineEnd(span.second), lead + text.brief, lead + text.whole};
        if (target.file != document_.file)
            std::tie(note.begin, note.end) =
                std::pair(span.first, span.first + static_cast<uint32_t>(returnWord.size()));
        if (const std::optional<Derivative> derivative = derivativeOf(group, name)) {
            note.label += (derivative->isTangent ? " ∂ " : " ∇ ") + derivative->text.brief;
            note.whole += (derivative->isTangent ? "\ntangent = " : "\ngradient = ") + derivative->text.whole;
        }
        if (values.size() > 1) {
            debug::Recording& recording = *viewing_.run.recording;
            note.whole += fmt::format("\nfirst of {} = {}\nlast = {}", values.size(),
                                      valueText(recording, std::span(values).first(1)).whole,
                                      valueText(recording, std::span(values).last(1)).whole);
        }
        shown_.notes.push_back(std::move(note));
    }

    void addUntaken() {
        std::set<Span> missed;
        std::set<Span> reached;
        const auto add = [&](std::set<Span>& spans, SourceRange range) {
            if (const FileRange where = place(range); where.file == document_.file) spans.insert(spanOf(where));
        };
        for (const SourceRange range : summary_.calls[call_].skipped) add(missed, range);
        for (const Summary::Visit& visit : summary_.visits) {
            if (visit.call == call_) add(viewing_.shows(visit.trip) ? reached : missed, visit.range);
        }
        std::vector<Span> untaken;
        for (Span span : missed) {
            if (const auto whole = wholeOfTest_.find(span); whole != wholeOfTest_.end()) span = whole->second;
            // All that a macro expands to has one place, and a part of it may have run.
            const auto inside = reached.lower_bound({span.first, 0});
            if (inside == reached.end() || inside->first >= span.second || inside->second > span.second)
                untaken.push_back(span);
        }
        std::ranges::sort(untaken);
        std::vector<Span>& joined = shown_.untaken;
        for (const Span& span : untaken) {
            const uint32_t end = joined.empty() ? 0 : joined.back().second;
            if (joined.empty() ||
                (span.first > end && !trimmed(document_.text().substr(end, span.first - end)).empty()))
                joined.push_back(span);
            joined.back().second = std::max(joined.back().second, span.second);
        }
    }

    Viewing& viewing_;
    const Summary& summary_;
    const Document& document_;
    size_t call_;
    FileRange name_;
    ShownValues& shown_;
    std::map<Span, Loop> loops_;
    /// An `if` or a `switch`, by the expression at which it stops.
    std::map<Span, Span> wholeOfTest_;
};

/// The example's own call, or else the first that the shown calls make in their shown trips.
size_t usualCall(const Viewing& viewing, const std::vector<size_t>& calls) {
    const std::vector<Summary::Call>& all = viewing.run.summary.calls;
    auto found = std::ranges::find_if(calls, [&](size_t index) { return viewing.isDerivedCall(index); });
    if (found != calls.end()) return found - calls.begin();
    found = std::ranges::find_if(calls, [&](size_t index) {
        // A function in a closed file shows no call, so its callers decide.
        const Summary::Call* call = &all[index];
        while (call->caller && !viewing.isCallShown[*call->caller]) {
            if (viewing.shownFunctions.contains(all[*call->caller].function)) return false;
            call = &all[*call->caller];
        }
        return !call->caller || viewing.shows(call->trip);
    });
    return found != calls.end() ? found - calls.begin() : 0;
}

void addFunctions(Viewing viewing, const eval::Example& example, std::span<const Document> documents,
                  std::map<FilePlace, ShownValues>& functions) {
    const std::vector<Summary::Call>& all = viewing.run.summary.calls;
    const SourceManager& sources = documents.front().sources();
    // The instances of a generic are one function here. They are in the order of their first calls.
    std::vector<std::pair<FileRange, std::vector<size_t>>> called;
    std::map<const ir::SourceFunction*, size_t> places;
    for (size_t index = 0; index < all.size(); ++index) {
        const auto [known, isNew] = places.try_emplace(all[index].function);
        if (isNew) {
            const FileRange name = sources.resolve(all[index].function->range);
            known->second =
                std::ranges::find(called, name, [](const auto& each) { return each.first; }) - called.begin();
            if (known->second == called.size()) called.emplace_back(name, std::vector<size_t>());
        }
        called[known->second].second.push_back(index);
    }
    const FileRange own = extentOf(example.function);
    for (const auto& [name, calls] : called) {
        const auto document = std::ranges::find(documents, name.file, &Document::file);
        if (document == documents.end() || contains(example.range, name)) continue;
        const auto [entry, isNew] = functions.try_emplace({document->path(), name.begin});
        if (!isNew) continue;
        const uint32_t wanted = viewing.chosen(*document, ValueScope::Call, name.begin, calls.size());
        const size_t number = wanted != 0 ? wanted - 1 : usualCall(viewing, calls);
        viewing.isCallShown[calls[number]] = true;
        for (const size_t index : calls) viewing.shownFunctions.insert(all[index].function);

        std::vector<std::string> words;
        if (calls.size() > 1) words.push_back(fmt::format("call {} of {}", number + 1, calls.size()));
        if (!contains(own, name)) words.push_back("from " + clipped(example.text(), longestExample));
        const Decl* around = functionAround(*document, name.begin);
        // A lambda's place is all of it.
        const bool isInner = around == nullptr || contains(bodyRangeOf(around), name);
        const FileRange extent = isInner ? name : extentOf(around);
        entry->second.controls.push_back({ValueScope::Call, name.begin, extent.begin, extent.end,
                                          endOfLine(document->source(), name.begin), joined(words, " "),
                                          static_cast<uint32_t>(calls.size()), static_cast<uint32_t>(number + 1)});
        CallView(viewing, *document, calls[number], entry->second).show();
    }
}

}  // namespace

std::map<FilePlace, ShownValues> valuesOfCalls(const RecordedExample& recorded, const eval::Example& example,
                                               std::span<const Document> documents,
                                               std::span<const ValueChoice> choices) {
    std::map<FilePlace, ShownValues> functions;
    // Only the second runs the written derivatives.
    for (const RecordedRun* run : {&recorded.plain, &recorded.derived}) {
        if (run->recording != nullptr && !documents.empty())
            addFunctions({recorded, *run, choices}, example, documents, functions);
    }
    return functions;
}

uint32_t endOfLine(const SourceFile& source, uint32_t offset) {
    const uint32_t line = source.lineColumn(offset).line;
    return source.lineStart(line) + static_cast<uint32_t>(source.lineText(line).size());
}

}  // namespace slanglens::server
