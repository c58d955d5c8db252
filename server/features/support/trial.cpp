#include "server/features/support/trial.h"

#include <algorithm>

namespace slanglens::server {

Spot spotOf(const SourceManager& sources, FileRange range) {
    return range.valid() ? Spot(sources.file(range.file).path(), range.begin) : Spot();
}

std::vector<Diagnostic> addedDiagnostics(const Diagnostics& before, const Diagnostics& after) {
    std::map<std::pair<std::string_view, std::string_view>, int> counts;
    for (const Diagnostic& diagnostic : before.items()) ++counts[{diagnostic.kind->code, diagnostic.message}];
    std::vector<Diagnostic> added;
    for (const Diagnostic& diagnostic : after.items()) {
        if (--counts[{diagnostic.kind->code, diagnostic.message}] < 0 && diagnostic.severity != Severity::Note)
            added.push_back(diagnostic);
    }
    return added;
}

Trial::Trial(Analysis& original) : original_(original), analysis_(original.project()) {
    for (const std::string& path : original.bufferPaths()) analysis_.setBuffer(path, original.buffer(path));
}

void Trial::apply(std::vector<TextEdit> edits) {
    const SourceManager& sources = original_.sources();
    std::map<FileId, std::string> texts;
    for (const auto& edited : shifts_) texts[edited.first];
    shifts_.clear();
    std::map<FileId, uint32_t> copied;
    std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return edit.range.begin; });
    for (const auto& [range, inserted] : edits) {
        std::string& text = texts[range.file];
        uint32_t& from = copied[range.file];
        text.append(sources.file(range.file).text(), from, range.begin - from).append(inserted);
        from = range.end;
        shifts_[range.file][range.end] = static_cast<uint32_t>(text.size()) - range.end;
    }
    for (auto& [file, text] : texts) {
        text.append(sources.file(file).text(), copied[file]);
        analysis_.setBuffer(sources.file(file).path(), std::make_shared<const std::string>(std::move(text)));
    }
}

Document Trial::open(const Document& document) {
    const std::optional<Document> edited = openDocument(analysis_, document.path());
    if (!edited) throw Refusal("'" + document.path() + "' cannot be read");
    return *edited;
}

Spot Trial::moved(FileRange range) const {
    if (const auto shifts = shifts_.find(range.file); shifts != shifts_.end()) {
        const auto next = shifts->second.upper_bound(range.begin);
        if (next != shifts->second.begin()) range.begin += std::prev(next)->second;
    }
    return spotOf(original_.sources(), range);
}

}  // namespace slanglens::server
