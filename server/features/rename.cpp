#include "server/features/rename.h"

#include <algorithm>
#include <map>
#include <set>

#include "server/features/diagnostics.h"
#include "server/features/references.h"
#include "server/features/support/directives.h"
#include "server/features/support/guesses.h"
#include "server/features/support/relations.h"
#include "server/system/paths.h"
#include "server/system/text.h"
#include "syntax/lexer.h"

namespace slanglens::server {
namespace {

/// Of the meanings of the word, the one that has it as its name.
std::optional<Use> namedUseAt(const Document& document, uint32_t offset) {
    const std::vector<Use> uses = usesAt(document, offset);
    for (const Use& use : uses) {
        if (use.decl != nullptr && use.decl->name == textOf(document.sources(), use.range)) return use;
    }
    if (!uses.empty()) throw Refusal("this is not a name that can be changed");
    if (likelyUseAt(document, offset))
        throw Refusal("the meaning of a name here is only a guess; rename it at its declaration");
    return std::nullopt;
}

void refuseIfFixed(Decl* decl) {
    const SourceManager& sources = decl->program().sources();
    if (isBuiltin(decl)) throw Refusal(fmt::format("'{}' is built in", qualifiedName(decl)));
    const bool isKeyword =
        decl->kind == DeclKind::Constructor || decl->kind == DeclKind::Subscript || decl->kind == DeclKind::Accessor;
    if (isKeyword || !isIdentifier(decl->name.text()))
        throw Refusal(fmt::format("the language gives '{}' its name", decl->name));
    if (decl->name != textOf(sources, nameRangeOf(decl))) {
        throw Refusal(fmt::format("'{}' is declared by a macro or by the compiler", decl->name));
    }
    if (isInstalled(decl)) {
        throw Refusal(fmt::format("'{}' belongs to an installed package", decl->name));
    }
}

/// Where the name is written in the definition of the macro that is used at `place`, or of one that it uses.
void findInMacro(const Document& document, FileRange place, Name name, std::set<const void*>& seen,
                 std::vector<FileRange>& found) {
    const syntax::PreprocessorRecord& record = recordOf(document);
    for (const syntax::MacroUse& use : record.uses) {
        const syntax::MacroDefinition& macro = record.macros[use.macro];
        if (!contains(place, use.nameRange) || !macro.range.valid() || !seen.insert(&macro).second) continue;
        findInMacro(document, macro.range, name, seen, found);
        if (std::find(macro.parameters.begin(), macro.parameters.end(), name) != macro.parameters.end()) continue;
        for (const syntax::Token& token :
             syntax::lexWithComments(macro.range.file, std::string(textOf(document.sources(), macro.range)))) {
            if (token.text == name)
                found.push_back(
                    {macro.range.file, macro.range.begin + token.range.begin, macro.range.begin + token.range.end});
        }
    }
}

std::vector<TextEdit> editsFor(const Document& document, uint32_t offset, Name oldName, const std::string& newName) {
    constexpr std::string_view suffix = "Attribute";
    std::vector<TextEdit> edits;
    for (const Occurrence& occurrence : references(document, offset)) {
        const std::string written(textOf(document.sources(), occurrence.range));
        if (oldName == written) {
            edits.push_back({occurrence.range, newName});
        } else if (oldName == written + std::string(suffix)) {
            const bool keepsSuffix = newName.size() > suffix.size() && newName.ends_with(suffix);
            edits.push_back({occurrence.range, newName.substr(0, newName.size() - (keepsSuffix ? suffix.size() : 0))});
        } else if (const auto user =
                       openDocument(document.analysis, document.sources().file(occurrence.range.file).path())) {
            std::set<const void*> seen;
            std::vector<FileRange> places;
            findInMacro(*user, occurrence.range, oldName, seen, places);
            for (const FileRange& place : places) edits.push_back({place, newName});
        }
    }
    std::sort(edits.begin(), edits.end(),
              [](const TextEdit& a, const TextEdit& b) { return precedes(a.range, b.range); });
    const auto isSame = [](const TextEdit& a, const TextEdit& b) { return a.range == b.range; };
    edits.erase(std::unique(edits.begin(), edits.end(), isSame), edits.end());
    return edits;
}

/// A local is sought in its function, and anything else in the files that use it.
std::vector<TextEdit> guessesFor(const Document& document, uint32_t offset, Name oldName, const std::string& newName,
                                 const std::vector<TextEdit>& edits) {
    const std::optional<Use> use = macroAt(document, offset) ? std::nullopt : namedUseAt(document, offset);
    const Decl* holder = use ? use->decl : nullptr;
    while (holder != nullptr && isLocal(holder)) holder = holder->parent;
    const FileRange scope = use && holder != use->decl ? extentOf(holder) : FileRange();
    std::set<FileId> files;
    for (const TextEdit& edit : edits) files.insert(edit.range.file);

    std::vector<TextEdit> guesses;
    for (const FileId file : files) {
        const std::optional<Document> other = openDocument(document.analysis, document.sources().file(file).path());
        if (!other) continue;
        for (const syntax::Token& token : syntax::lexWithComments(file, other->source().text())) {
            const auto isEdited = [&](const TextEdit& edit) { return edit.range == token.range; };
            if (token.text == oldName && (!scope.valid() || contains(scope, token.range)) &&
                std::none_of(edits.begin(), edits.end(), isEdited) && isUnseen(*other, token.range) &&
                !macroAt(*other, token.range.begin))
                guesses.push_back({token.range, newName});
        }
    }
    return guesses;
}

/// A file's text replaced for as long as this lives.
class Trial {
public:
    explicit Trial(Analysis& analysis) : analysis_(analysis) {}
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    ~Trial() {
        for (const auto& [path, buffer] : originals_) analysis_.setBuffer(path, buffer);
    }

    void replace(const std::string& path, std::string text) {
        originals_.try_emplace(path, analysis_.buffer(path));
        analysis_.setBuffer(path, std::make_shared<const std::string>(std::move(text)));
    }

private:
    Analysis& analysis_;
    std::map<std::string, std::shared_ptr<const std::string>> originals_;
};

/// How often each error appears, by code, in these files' modules, with the message of one.
std::map<std::string_view, std::pair<size_t, std::string>> errorsIn(Analysis& analysis,
                                                                    const std::map<std::string, std::string>& files) {
    std::map<std::string_view, std::pair<size_t, std::string>> errors;
    for (const auto& file : files) {
        const Diagnostics diagnostics = diagnoseOwn(analysis, file.first);
        for (const Diagnostic& diagnostic : diagnostics.items()) {
            if (diagnostic.severity != Severity::Error) continue;
            const FileRange where = analysis.sources().resolve(diagnostic.range);
            auto& [count, message] = errors[diagnostic.kind->code];
            ++count;
            message = withPlace(analysis.sources().file(where.file), where.begin, diagnostic.message);
        }
    }
    return errors;
}

/// Makes the edits for a moment. No error may appear, and the name must keep exactly its uses.
void tryEdits(const Document& document, FileRange name, const std::vector<TextEdit>& edits,
              const std::string& newName) {
    Analysis& analysis = document.analysis;
    const std::string path = document.path();
    const size_t useCount = references(document, name.begin).size();
    std::map<std::string, std::string> texts;
    uint32_t offset = name.begin;
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
        const SourceFile& file = document.sources().file(edit->range.file);
        const uint32_t length = edit->range.end - edit->range.begin;
        texts.try_emplace(file.path(), file.text()).first->second.replace(edit->range.begin, length, edit->text);
        if (edit->range.file == name.file && edit->range.begin < name.begin)
            offset += static_cast<uint32_t>(edit->text.size()) - length;
    }
    auto before = errorsIn(analysis, texts);
    Trial trial(analysis);
    for (const auto& [changed, text] : texts) trial.replace(changed, text);
    for (const auto& [code, errors] : errorsIn(analysis, texts)) {
        if (errors.first > before[code].first) throw Refusal("the new name would cause an error at " + errors.second);
    }
    const std::optional<Document> renamed = openDocument(analysis, path);
    if (!renamed || references(*renamed, offset).size() != useCount) {
        throw Refusal(fmt::format("'{}' is taken: some name would come to mean another declaration", newName));
    }
}

}  // namespace

std::optional<FileRange> prepareRename(const Document& document, uint32_t offset) {
    if (const std::optional<MacroAt> macro = macroAt(document, offset)) {
        if (!macro->definition->nameRange.valid())
            throw Refusal("this macro is predefined, or comes from the settings");
        return macro->range;
    }
    const std::optional<Use> use = namedUseAt(document, offset);
    if (!use) return std::nullopt;
    refuseIfFixed(use->decl);
    for (Decl* requirement : requirementsOf(use->decl)) refuseIfFixed(requirement);
    return use->range;
}

Renaming rename(const Document& document, uint32_t offset, const std::string& newName) {
    const std::optional<FileRange> range = prepareRename(document, offset);
    if (!range) throw Refusal("there is no name here");
    const syntax::Word word = syntax::wordOf(Name(newName));
    const bool isReserved = syntax::isStatementWord(word) ||
                            (word >= syntax::Word::True && word <= syntax::Word::This) || word == syntax::Word::Struct;
    if (!isIdentifier(newName) || isReserved) throw Refusal("'" + newName + "' is not an identifier");
    const Name oldName(textOf(document.sources(), *range));
    if (oldName == newName) return {};

    std::vector<TextEdit> edits = editsFor(document, offset, oldName, newName);
    if (edits.empty()) return {};
    Renaming renaming{edits, guessesFor(document, offset, oldName, newName, edits)};
    tryEdits(document, *range, edits, newName);
    // The caller turns offsets into lines, by the text as it was.
    edits.insert(edits.end(), renaming.guesses.begin(), renaming.guesses.end());
    for (const TextEdit& edit : edits)
        openDocument(document.analysis, document.analysis.sources().file(edit.range.file).path());
    return renaming;
}

}  // namespace slanglens::server
