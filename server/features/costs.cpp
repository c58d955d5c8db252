#include "server/features/costs.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "autodiff/differentiate.h"
#include "base/cancellation.h"
#include "pipeline/compile.h"
#include "sema/differentiation.h"
#include "sema/header.h"
#include "server/features/support/declarations.h"
#include "server/features/support/documentation.h"
#include "server/features/support/walk.h"
#include "server/features/views.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using autodiff::KeptValue;

constexpr size_t listLimit = 12;
/// This bounds the memory, and the work that a cancellation loses.
constexpr size_t mostTogether = 128;

/// Behind the parenthesis that closes the first one from `offset` on.
uint32_t afterParentheses(std::string_view text, uint32_t offset) {
    int depth = 0;
    for (size_t at = offset; at < text.size() && (depth > 0 || text[at] != '{'); ++at) {
        if (text[at] == '(') ++depth;
        if (text[at] == ')' && --depth == 0) return static_cast<uint32_t>(at + 1);
    }
    return offset;
}

CostNote noteOn(const Document& document, FileRange word, const char* subject, const std::string& instance,
                std::vector<KeptValue> kept, const std::vector<Name>& recomputed) {
    std::sort(kept.begin(), kept.end(), [](const KeptValue& a, const KeptValue& b) {
        return std::pair(b.bytes, a.name.text()) < std::pair(a.bytes, b.name.text());
    });
    uint64_t total = 0;
    std::string list;
    for (size_t index = 0; index < kept.size(); ++index) {
        total += kept[index].bytes;
        if (index < listLimit)
            list += fmt::format("\n- {}: {}", codeSpan(kept[index].name.text()), counted(kept[index].bytes, "byte"));
        if (index == listLimit) list += fmt::format("\n- and {} more", kept.size() - listLimit);
    }
    const std::string amount = total > 0 ? counted(total, "byte") : "nothing";
    std::string markdown =
        fmt::format("{}{} keeps {}{}{}\n\n", subject, instance.empty() ? "" : ", for " + codeSpan(instance) + ",",
                    amount, total > 0 ? ":" : ".", list);
    std::vector<std::string> names;
    for (const Name name : recomputed) {
        if (names.size() < listLimit) names.push_back(codeSpan(name.text()));
    }
    if (!names.empty())
        markdown += fmt::format("It recomputes {}{}.\n\n", joined(names, ", "),
                                recomputed.size() > listLimit ? " and more" : "");
    markdown +=
        "These are slanglens's figures, for each thread. slangc's differ, since it chooses otherwise what to keep.";
    return {word.begin, word.end, afterParentheses(document.text(), word.end),
            total > 0 ? "backward keeps " + amount + (instance.empty() ? "" : " for " + instance) : "", markdown};
}

std::vector<CostNote> notesOf(const Document& document, Decl* function, const std::string& instance,
                              const autodiff::BackwardCost& cost) {
    const SourceManager& sources = document.sources();
    std::vector<CostNote> notes{
        noteOn(document, nameRangeOf(function), "Its backward pass", instance, cost.kept, cost.recomputed)};
    forEachStatement(bodiesIn(function).front(), [&](const sema::Stmt& loop) {
        if (loop.kind != sema::StmtKind::Loop || loop.syntax == nullptr) return;
        std::vector<KeptValue> kept;
        std::copy_if(cost.kept.begin(), cost.kept.end(), std::back_inserter(kept), [&](const KeptValue& value) {
            return std::find(value.loops.begin(), value.loops.end(), loop.range) != value.loops.end();
        });
        FileRange keyword = sources.resolve(loop.syntax->range);
        if (!loop.syntax->attributes.empty())
            keyword.begin = std::max(keyword.begin, sources.resolve(loop.syntax->attributes.back().range).end);
        const std::string_view text = document.text();
        while (keyword.begin < text.size() && !isWordCharacter(text[keyword.begin])) ++keyword.begin;
        for (keyword.end = keyword.begin; keyword.end < text.size() && isWordCharacter(text[keyword.end]);)
            ++keyword.end;
        if (keyword.file == document.file && !kept.empty())
            notes.push_back(noteOn(document, keyword, "For this loop, the backward pass", instance, kept, {}));
    });
    return notes;
}

using NotesFound = std::function<void(Decl*, std::vector<CostNote>)>;

/// Compiles the functions together, so that a callee that they share is differentiated once. A generic one comes alone.
void findNotes(const Document& document, std::span<Decl* const> functions, const NotesFound& found) {
    checkCancelled();
    pipeline::Selection selection = selectionOf(document.path(), document.settings());
    selection.declaration = functions.back();
    Diagnostics ignored;
    pipeline::Goal goal{Target::Spirv, pipeline::Fallback::DifferentiableFunctions, ir::Derivation::Backward};
    goal.companions = functions.first(functions.size() - 1);
    std::unique_ptr<ir::Module> module =
        pipeline::lowerSelection(document.analysis.workspace(), selection, goal, ignored);
    const bool isInstance = module != nullptr && !sema::genericParameters(functions.back()).empty();
    const std::string instance = isInstance ? module->roots.front()->primal->name.str() : "";
    std::vector<autodiff::BackwardCost> costs;
    const bool compiles = module != nullptr && autodiff::differentiate(*module, ignored, &costs);
    module = nullptr;
    if (!compiles && functions.size() > 1) {
        findNotes(document, functions.first(functions.size() / 2), found);
        return findNotes(document, functions.subspan(functions.size() / 2), found);
    }
    std::vector<FileRange> places;
    places.reserve(costs.size());
    for (const autodiff::BackwardCost& cost : costs) places.push_back(document.sources().resolve(cost.function));
    for (Decl* function : functions) {
        const FileRange extent = extentOf(function);
        const FileRange name = nameRangeOf(function);
        const auto place = std::ranges::find_if(
            places, [&](FileRange each) { return contains(extent, each) && overlaps(name, each); });
        found(function, place != places.end() ? notesOf(document, function, instance, costs[place - places.begin()])
                                              : std::vector<CostNote>());
    }
}

}  // namespace

std::vector<CostNote> CostNotes::compute(const Document& document, FileRange range) {
    if (std::exchange(revision_, document.analysis.revision()) != document.analysis.revision()) {
        const std::lock_guard lock(mutex_);
        notes_.clear();
    }
    std::vector<uint32_t> keys;
    std::vector<Decl*> plain;
    std::vector<Decl*> generic;
    forEachDeclIn(document, range, [&](Decl* decl) {
        if (!bodyRangeOf(decl).valid() ||
            sema::differentiabilityOf(document.module.root, sema::selfRef(decl)) != sema::Differentiability::Backward)
            return;
        keys.push_back(nameRangeOf(decl).begin);
        // Only this thread writes, so it may read without the lock.
        if (!notes_.contains(keys.back())) (sema::genericParameters(decl).empty() ? plain : generic).push_back(decl);
    });
    const NotesFound keep = [&](Decl* function, std::vector<CostNote> notes) {
        const std::lock_guard lock(mutex_);
        notes_.try_emplace(nameRangeOf(function).begin, std::move(notes));
    };
    for (size_t start = 0; start < plain.size(); start += mostTogether)
        findNotes(document, std::span(plain).subspan(start, std::min(mostTogether, plain.size() - start)), keep);
    for (Decl* const& function : generic) findNotes(document, {&function, 1}, keep);
    std::vector<CostNote> found;
    for (const uint32_t key : keys) found.insert(found.end(), notes_.at(key).begin(), notes_.at(key).end());
    return found;
}

std::optional<CostNote> CostNotes::find(uint32_t offset) {
    const std::lock_guard lock(mutex_);
    const auto next = notes_.upper_bound(offset);
    if (next == notes_.begin()) return std::nullopt;
    for (const CostNote& note : std::prev(next)->second) {
        if (note.begin <= offset && offset <= note.end) return note;
    }
    return std::nullopt;
}

}  // namespace slanglens::server
