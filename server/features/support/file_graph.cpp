#include "server/features/support/file_graph.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/file_names.h"
#include "server/features/support/uses.h"
#include "server/system/text.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

/// `prefix##x`, `x##suffix`, or both halves as the arguments of a macro that joins them.
bool mayPaste(std::string_view text, std::string_view word) {
    for (const std::string_view joint : {"##", ","}) {
        for (size_t at = text.find(joint); at != std::string_view::npos; at = text.find(joint, at + 1)) {
            size_t leftEnd = at;
            while (leftEnd > 0 && text[leftEnd - 1] == ' ') --leftEnd;
            size_t leftBegin = leftEnd;
            while (leftBegin > 0 && isWordCharacter(text[leftBegin - 1])) --leftBegin;
            const size_t rightBegin = std::min(text.find_first_not_of(' ', at + joint.size()), text.size());
            size_t rightEnd = rightBegin;
            while (rightEnd < text.size() && isWordCharacter(text[rightEnd])) ++rightEnd;
            const std::string_view left = text.substr(leftBegin, leftEnd - leftBegin);
            const std::string_view right = text.substr(rightBegin, rightEnd - rightBegin);
            const bool starts = !left.empty() && word.starts_with(left);
            const bool ends = !right.empty() && word.ends_with(right);
            if (joint == "##" ? starts || ends : starts && ends && left.size() + right.size() == word.size())
                return true;
        }
    }
    return false;
}

}  // namespace

FileGraph::FileGraph(const Document& start)
    : FileGraph(start.analysis,
                {start.path(), start.sources().file(start.analysis.workspace().filesOf(start.module).front()).path()}) {
}

FileGraph::FileGraph(Analysis& analysis, std::vector<std::string> starts)
    : analysis_(analysis), starts_(std::move(starts)) {
    std::vector<std::string> waiting = analysis.bufferPaths();
    waiting.insert(waiting.end(), starts_.begin(), starts_.end());
    for (const std::string& path : analysis.project().allSources()) waiting.push_back(path);
    while (!waiting.empty()) {
        checkCancelled();
        const std::string path = std::move(waiting.back());
        waiting.pop_back();
        if (isBuiltinPath(path) || files_.contains(path)) continue;
        File& file = files_[path];
        file.text = analysis.read(path).value_or("");
        for (Mention& mention : mentionsIn(file.text)) {
            std::string target = mention.kind == Mention::Kind::Module ? path : targetOf(analysis, path, mention);
            if (!target.empty()) waiting.push_back(target);
            file.links.push_back({std::move(mention), std::move(target)});
        }
    }
    for (auto& [path, file] : files_) {
        for (const auto& [mention, target] : file.links) {
            const auto named = files_.find(target);
            if (named == files_.end()) continue;
            named->second.users.push_back(path);
            // A part sees all of its module.
            if (mention.kind == Mention::Kind::Part) file.users.push_back(target);
            if (mention.kind != Mention::Kind::Include) continue;
            named->second.includers.push_back(path);
            file.headers.push_back(target);
        }
    }
}

FileGraph::Paths FileGraph::filesWith(std::string_view word) const {
    Paths found;
    for (const auto& [path, file] : files_) {
        checkCancelled();
        if (hasWord(file.text, word) || mayPaste(file.text, word)) found.insert(found.end(), path);
    }
    return found;
}

FileGraph::Paths FileGraph::spread(Paths paths, std::vector<std::string> File::* edges) const {
    std::vector<std::string> waiting(paths.begin(), paths.end());
    while (!waiting.empty()) {
        const auto file = files_.find(waiting.back());
        waiting.pop_back();
        if (file == files_.end()) continue;
        for (const std::string& next : file->second.*edges) {
            if (paths.insert(next).second) waiting.push_back(next);
        }
    }
    return paths;
}

FileGraph::Paths FileGraph::withIncluders(Paths paths) const { return spread(std::move(paths), &File::includers); }
FileGraph::Paths FileGraph::withHeaders(Paths paths) const { return spread(std::move(paths), &File::headers); }
FileGraph::Paths FileGraph::withUsers(Paths paths) const { return withHeaders(spread(std::move(paths), &File::users)); }

std::vector<Document> FileGraph::modulesReading(const Paths& paths) const {
    std::vector<Document> documents;
    HashSet<const sema::Module*> seen;
    for (const std::string& path : withIncluders(paths)) {
        checkCancelled();
        const auto file = files_.find(path);
        const bool isHeader = file != files_.end() && !file->second.includers.empty() && !hasExtension(path, ".slang");
        if (isHeader && std::ranges::find(starts_, path) == starts_.end()) continue;
        const std::optional<Document> document = openDocument(analysis_, path);
        if (document && seen.insert(&document->module).second) documents.push_back(*document);
    }
    return documents;
}

}  // namespace slanglens::server
