#include "workspace/owners.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "base/activity.h"
#include "base/cancellation.h"
#include "base/diagnostics/workspace.h"
#include "base/file_names.h"
#include "syntax/lexer.h"
#include "workspace/paths.h"

namespace slanglens::workspace {
namespace {

using syntax::Token;
using syntax::TokenKind;
using syntax::Word;

/// Each try loads a module, and a header may have hundreds of includers.
constexpr size_t mostTries = 8;
constexpr size_t deepestSearch = 16;

bool contains(const std::vector<std::string>& names, std::string_view name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

std::string_view unquoted(const Token& token) { return token.text.text().substr(1, token.text.text().size() - 2); }

/// Reads the name after `import` or its kin. It stays empty when the word was not that keyword.
syntax::Decl readReference(syntax::Lexer& lexer) {
    syntax::Decl reference;
    std::string name;
    Token token = lexer.nextInLine();
    reference.isQuoted = token.kind == TokenKind::String;
    for (; token.kind == TokenKind::Identifier || token.kind == TokenKind::Dot || token.kind == TokenKind::String;
         token = lexer.nextInLine()) {
        name += token.kind == TokenKind::String ? unquoted(token) : token.text.text();
    }
    if (token.kind == TokenKind::Semicolon || token.kind == TokenKind::EndOfLine) reference.name = Name(name);
    return reference;
}

/// Whether the lines from `begin` to `end` hold a word that `scan` looks for, or what joins a line to the next.
bool mayAlterMentions(std::string_view text, size_t begin, size_t end) {
    const size_t start = text.substr(0, begin).find_last_of("\r\n") + 1;
    // The line ending before them may be a continuation's.
    const std::string_view lines =
        text.substr(0, text.find_first_of("\r\n", end)).substr(std::max<size_t>(start, 3) - 3);
    constexpr std::array<std::string_view, 9> marks{"imp", "include", "module", "shader", "numthreads",
                                                    "/*",  "*/",      "\"",     "\\"};
    return std::ranges::any_of(marks,
                               [&](std::string_view mark) { return lines.find(mark) != std::string_view::npos; });
}

}  // namespace

Owners::Mentions Owners::scan(const std::string& text) {
    Mentions mentions;
    syntax::Lexer lexer(FileId::None, text);
    const auto isWanted = [](std::string_view word) {
        return word == "#" || word == "[" || word.starts_with("imp") || word.starts_with("__i") || word == "module";
    };
    for (Token token = lexer.nextWanted(isWanted); token.kind != TokenKind::EndOfFile;
         token = lexer.nextWanted(isWanted)) {
        const bool opens = token.kind == TokenKind::Pound || token.kind == TokenKind::LeftBracket;
        const Name second = opens ? syntax::Lexer(lexer).nextInLine().text : Name();
        if (token.kind == TokenKind::Pound && second == "include") {
            lexer.nextInLine();
            const std::string_view line = lexer.restOfLine();
            const std::string_view path = line.empty() ? line : line.substr(1, line.find_first_of("\">", 1) - 1);
            mentions.included.push_back(fileKey(fileName(path)));
        } else if (token.kind == TokenKind::LeftBracket) {
            mentions.hasEntryPoint = mentions.hasEntryPoint || second == "shader" || second == "numthreads";
        } else if (token.word >= Word::Module && token.word <= Word::Implementing) {
            const syntax::Decl reference = readReference(lexer);
            if (reference.name.empty()) continue;
            if (token.word == Word::Module) mentions.module = fileKey(moduleKeyOf(reference));
            if (token.word == Word::Import) mentions.imported.push_back(fileKey(moduleKeyOf(reference)));
            if (token.word == Word::Include) mentions.parts.push_back(fileKey(moduleKeyOf(reference)));
            if (token.word != Word::Implementing) continue;
            mentions.implementing = reference.name;
            mentions.isImplementingQuoted = reference.isQuoted;
        }
    }
    return mentions;
}

const Owners::Mentions& Owners::mentionsOf(const std::string& path) {
    if (const auto found = mentions_.find(path); found != mentions_.end()) return found->second;
    const Activity activity("scanning", path);
    const FileId file = store_.find(path);
    return mentions_[path] =
               scan(file != FileId::None ? store_.sources().file(file).text() : store_.host().read(path).value_or(""));
}

std::vector<std::string> Owners::Mentions::keys() const {
    std::vector<std::string> keys = imported;
    keys.insert(keys.end(), parts.begin(), parts.end());
    for (const std::string& name : included) keys.push_back(ownerKeyOf(name));
    if (!module.empty()) keys.push_back(module);
    std::ranges::sort(keys);
    return keys;
}

void Owners::rescan(const std::string& path) {
    const Mentions before = mentions_.at(path);
    mentions_.erase(path);
    const Mentions& after = mentionsOf(path);
    if (after == before) return;
    chosen_.clear();
    indices_.clear();
    // A name may also have moved from an `import` to an `#include`, so the imports are compared by themselves too.
    const auto noteDifference = [&](std::vector<std::string> left, std::vector<std::string> right) {
        std::ranges::sort(left);
        std::ranges::sort(right);
        std::ranges::set_symmetric_difference(left, right, std::inserter(reassignedKeys_, reassignedKeys_.end()));
    };
    noteDifference(before.keys(), after.keys());
    noteDifference(before.imported, after.imported);
    // Any part may have looked here for its module, or may now.
    if (before.implementing == after.implementing && before.module == after.module) return;
    for (const auto& [other, mentions] : mentions_) {
        if (!mentions.implementing.empty()) reassignedKeys_.insert(ownerKeyOf(other));
    }
}

void Owners::fileReplaced(const std::string& path) {
    chosen_.clear();
    if (mentions_.contains(path)) rescan(path);
}

void Owners::fileEdited(const FileEdit& edit) {
    const std::string& path = store_.pathOf(edit.file);
    if (!mentions_.contains(path)) return chosen_.clear();
    if (followed_.insert(edit.file).second || mayAlterMentions(edit.oldText, edit.begin, edit.oldEnd) ||
        mayAlterMentions(store_.sources().file(edit.file).text(), edit.begin, edit.newEnd))
        rescan(path);
}

void Owners::watch(const std::string& path) {
    for (const FileList& files : store_.host().workspaceFiles(path)) indexOf(files);
}

std::vector<std::string> Owners::takeReassignedKeys() {
    const HashSet<std::string> keys = std::exchange(reassignedKeys_, {});
    return {keys.begin(), keys.end()};
}

const Owners::Index& Owners::indexOf(const FileList& files) {
    std::erase_if(indices_, [](const Index& index) { return index.files.expired(); });
    for (const Index& index : indices_) {
        if (index.files.lock() == files) return index;
    }
    Index index{files, {}};
    for (uint32_t position = 0; position < files->size(); ++position) {
        checkCancelled();
        for (const std::string& key : mentionsOf((*files)[position]).keys()) index.mentioners[key].push_back(position);
    }
    return indices_.emplace_back(std::move(index));
}

std::vector<std::string> Owners::mentionersOf(const std::string& path, std::initializer_list<std::string> keys) {
    std::vector<std::string> paths;
    for (const FileList& files : store_.host().workspaceFiles(path)) {
        const Index& index = indexOf(files);
        for (const std::string& key : keys) {
            const auto found = index.mentioners.find(key);
            if (found == index.mentioners.end()) continue;
            for (const uint32_t position : found->second) paths.push_back((*files)[position]);
        }
    }
    std::ranges::sort(paths);
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
    return paths;
}

template <typename Predicate>
LoadedModule* Owners::firstReaderAmong(FileId file, const std::vector<std::string>& paths, Predicate isCandidate) {
    size_t tries = 0;
    for (const std::string& path : paths) {
        if (!isCandidate(mentionsOf(path))) continue;
        const FileId candidate = store_.open(store_.host().canonical(path));
        if (candidate == FileId::None || std::find(open_.begin(), open_.end(), candidate) != open_.end()) continue;
        LoadedModule& loaded = moduleOf(candidate);
        if (loaded.readerOf(file) != nullptr) return &loaded;
        if (++tries == mostTries) break;
    }
    return nullptr;
}

LoadedModule* Owners::implementedBy(FileId file, const Mentions& mentions) {
    const std::string& path = store_.pathOf(file);
    syntax::Decl reference;
    reference.name = mentions.implementing;
    reference.isQuoted = mentions.isImplementingQuoted;
    Search search{file, pathsNamedBy(reference), graph_.optionsFor(file), {}, {}};
    for (std::string folder = parentPath(parentPath(path)); folder.size() > 1; folder = parentPath(folder)) {
        search.lastFolders.emplace_back(folder);
    }
    Diagnostics ignored;
    FileId named = store_.search(search, diag::moduleNotFound, ignored);
    if (named != FileId::None && !mentionsOf(store_.pathOf(named)).implementing.empty()) named = FileId::None;
    if (named != FileId::None) {
        LoadedModule& loaded = graph_.load({named, graph_.optionsFor(named)});
        if (loaded.readerOf(file) != nullptr) return &loaded;
    }
    // A module's file need not have the module's name.
    const std::string module = fileKey(moduleKeyOf(reference));
    const std::string part = ownerKeyOf(path);
    LoadedModule* found = firstReaderAmong(file, mentionersOf(path, {module, part}), [&](const Mentions& other) {
        return other.module == module || contains(other.parts, part);
    });
    if (found != nullptr || named == FileId::None) return found;
    return &graph_.load({named, graph_.optionsFor(named), file});
}

LoadedModule* Owners::includerOf(FileId file) {
    const std::string& path = store_.pathOf(file);
    const std::string key = ownerKeyOf(path);
    const std::vector<std::string> paths = mentionersOf(path, {key});
    const auto importsIt = [&](const std::string& other) { return contains(mentionsOf(other).imported, key); };
    if (hasExtension(path, ".slang") && std::any_of(paths.begin(), paths.end(), importsIt)) return nullptr;
    return firstReaderAmong(file, paths,
                            [&](const Mentions& other) { return contains(other.included, fileKey(fileName(path))); });
}

LoadedModule& Owners::moduleOf(FileId file) {
    if (const auto found = chosen_.find(file); found != chosen_.end()) {
        LoadedModule& loaded = graph_.load(found->second);
        if (loaded.key.file == file) loaded.hasIdleIncluder = idlyIncluded_.contains(file);
        if (loaded.readerOf(file) != nullptr) return loaded;
    }
    const Mentions mentions = mentionsOf(store_.pathOf(file));
    const bool isWhole =
        !mentions.module.empty() || (mentions.hasEntryPoint && hasExtension(store_.pathOf(file), ".slang"));
    LoadedModule* owner = nullptr;
    if (open_.size() < deepestSearch) {
        open_.push_back(file);
        try {
            if (!mentions.implementing.empty()) owner = implementedBy(file, mentions);
            if (mentions.implementing.empty() && !isWhole) owner = includerOf(file);
        } catch (...) {
            open_.pop_back();
            throw;
        }
        open_.pop_back();
    }
    if (owner == nullptr) {
        owner = &graph_.load({file, graph_.optionsFor(file)});
        const std::string& path = store_.pathOf(file);
        const auto includesIt = [&](const std::string& other) {
            return contains(mentionsOf(other).included, fileKey(fileName(path)));
        };
        const bool isIncluded = !isWhole && !hasExtension(path, ".slang") &&
                                std::ranges::any_of(mentionersOf(path, {ownerKeyOf(path)}), includesIt);
        if (isIncluded) idlyIncluded_.insert(file);
        if (!isIncluded) idlyIncluded_.erase(file);
        if (std::exchange(owner->hasIdleIncluder, isIncluded) != isIncluded) owner->findings.reset();
    }
    chosen_[file] = owner->key;
    return *owner;
}

}  // namespace slanglens::workspace
