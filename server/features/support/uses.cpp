#include "server/features/support/uses.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/cancellation.h"
#include "sema/body.h"
#include "sema/check.h"
#include "server/features/support/example_places.h"
#include "server/system/text.h"
#include "syntax/file_tokens.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

class Collector {
public:
    /// With no range, it takes all.
    Collector(const Document& document, FileRange range) : sources_(document.sources()), range_(range) {}

    void addDeclaration(Decl* decl, Decl* function) {
        addName(decl, function);
        for (Decl* parameter : sema::ownGenericParameters(decl)) addName(parameter, function);
        if (!isCallable(decl) && decl->kind != DeclKind::Subscript && decl->kind != DeclKind::Attribute) return;
        for (Decl* parameter : sema::parametersOf(decl)) addName(parameter, function);
    }

    void addUnit(const sema::Unit& unit, Decl* function) {
        // Asking about a declaration may add to the list.
        for (size_t index = 0; index < unit.references.size(); ++index) {  // NOLINT(modernize-loop-convert)
            const sema::Reference reference = unit.references[index];
            if (function != nullptr && reference.role == Role::Declaration && reference.decl != nullptr)
                addNested(reference.decl, function);
            const FileRange where = sources_.resolve(reference.range);
            if (!isWanted(where)) continue;
            uses.push_back({reference.role, where, reference.decl, reference.target, reference.type, function});
        }
    }

    /// Returns whether it has one.
    bool addBody(Decl* function) {
        checkCancelled();
        const sema::Body* body = sema::bodyOf(function);
        if (body == nullptr) return false;
        addUnit(*body->unit, function);
        for (Decl* nested : body->nested) addDeclaration(nested, function);
        return true;
    }

    /// With words, it checks only the examples that have one of them.
    void addExamples(const Document& document, FileRange range, std::span<const Name> words) {
        for (const eval::Example& example : examplesIn(document, range)) {
            checkCancelled();
            const std::vector<syntax::Token> tokens =
                words.empty() ? std::vector<syntax::Token>() : readingOf(example).tokens;
            const auto isThere = [&](Name word) {
                return word.empty() || std::ranges::count(tokens, word, &syntax::Token::text) > 0;
            };
            if (words.empty() || std::ranges::any_of(words, isThere)) addUnit(*eval::checked(example).unit, nullptr);
        }
    }

    void addNested(Decl* decl, Decl* function) {
        if (decl->kind == DeclKind::Variable || decl->kind == DeclKind::Parameter) return;
        addDeclaration(decl, function);
        for (Decl* member : writtenMembersOf(decl)) {
            addName(member, function);
            addNested(member, function);
        }
    }

    std::vector<Use> uses;

private:
    bool isWanted(FileRange where) const { return range_.valid() ? overlaps(where, range_) : where.valid(); }

    void addName(Decl* decl, Decl* function) {
        if (decl->syntax == nullptr || decl->isSynthesized || decl->syntax->name.empty()) return;
        const FileRange where = nameRangeOf(decl);
        if (isWanted(where)) uses.push_back({Role::Declaration, where, decl, nullptr, nullptr, function});
    }

    const SourceManager& sources_;
    FileRange range_;
};

bool bodyHas(const Decl* function, Name word) {
    const syntax::FileTokens& tokens = *function->file->tokens;
    const syntax::BodyTokens& body = tokens.bodies[function->syntax->body->index];
    return std::any_of(tokens.all.begin() + body.begin, tokens.all.begin() + body.end,
                       [&](const syntax::Token& token) { return token.text == word; });
}

int interestOf(const Use& use) {
    if (use.role == Role::Declaration) return 0;
    if (use.role != Role::Call || use.decl == nullptr) return 2;
    const bool isImplicit =
        use.decl->kind == DeclKind::Constructor && (use.decl->isSynthesized || sema::isInLibrary(use.decl));
    return isImplicit ? 3 : 1;
}

}  // namespace

std::string_view wordOf(Name name) {
    constexpr std::string_view suffix = "Attribute";
    const std::string_view text = name.text();
    if (text.size() > suffix.size() && text.ends_with(suffix)) return text.substr(0, text.size() - suffix.size());
    return isIdentifier(text) && text != "__init" && text != "__subscript" ? text : "";
}

bool hasWord(std::string_view text, std::string_view word) {
    if (!isIdentifier(word)) return text.find(word) != std::string_view::npos;
    for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        const std::string_view rest = text.substr(at + word.size());
        const bool ends = rest.empty() || !isWordCharacter(rest[0]) || rest.starts_with("Attribute");
        if (ends && (at == 0 || !isWordCharacter(text[at - 1]))) return true;
    }
    return false;
}

std::vector<Use> usesIn(const Document& document, FileRange range, std::string_view word) {
    Collector collector(document, range);
    bool isInOneBody = false;
    Decl* innermost = document.module.root;
    forEachDeclIn(document, range, [&](Decl* decl) {
        collector.addDeclaration(decl, nullptr);
        if (contains(extentOf(decl), range) && decl->kind != DeclKind::Variable) innermost = decl;
        const FileRange braces = bodyRangeOf(decl);
        if (!overlaps(braces, range) || (!word.empty() && !bodyHas(decl, Name(word)))) return;
        if (!collector.addBody(decl)) return;
        isInOneBody = isInOneBody || (contains(braces, range) && braces.begin < range.begin);
    });
    if (!isInOneBody) {
        const Name wanted(word);
        collector.addExamples(document, range, {&wanted, word.empty() ? 0U : 1U});
        sema::checkHeader(innermost);
        collector.addUnit(document.module.unit, nullptr);
    }
    return std::move(collector.uses);
}

std::vector<Use> usesInModule(const Document& document, const std::vector<Name>& names) {
    Collector collector(document, {});
    std::vector<Name> words = names;
    for (const Name name : names) words.emplace_back(wordOf(name));
    sema::forEachDecl(document.module.root, [&](Decl* decl) {
        if (decl->syntax == nullptr || decl->isSynthesized || decl == document.module.root) return;
        collector.addDeclaration(decl, nullptr);
        const auto isInBody = [&](Name word) { return word.empty() || bodyHas(decl, word); };
        if (bodyRangeOf(decl).valid() && std::ranges::any_of(words, isInBody)) collector.addBody(decl);
    });
    for (const FileId file : document.analysis.workspace().filesOf(document.module))
        collector.addExamples(document, wholeOf({document.analysis, document.module, file}), words);
    sema::checkHeader(document.module.root);
    collector.addUnit(document.module.unit, nullptr);
    std::erase_if(collector.uses, [&](const Use& use) {
        return use.role == Role::Derivative || std::ranges::none_of(names, [&](Name name) {
                   return use.decl != nullptr ? use.decl->name == name : name == textOf(document.sources(), use.range);
               });
    });
    return std::move(collector.uses);
}

std::vector<Use> usesAt(const Document& document, uint32_t offset) {
    std::vector<Use> uses = usesIn(document, {document.file, offset, offset});
    if (uses.empty()) return uses;
    // A cursor between two tokens is on the word, or else on the second.
    const auto fit = [&](const Use& use) {
        const bool isWord = isIdentifier(textOf(document.sources(), use.range));
        return std::tuple(!isWord, use.range.end == offset, use.range.end - use.range.begin);
    };
    const FileRange best =
        std::min_element(uses.begin(), uses.end(), [&](const Use& a, const Use& b) { return fit(a) < fit(b); })->range;
    std::erase_if(uses, [&](const Use& use) { return use.range != best; });
    std::vector<Use> sorted;
    for (int interest = 0; interest <= 3; ++interest) {
        std::copy_if(uses.begin(), uses.end(), std::back_inserter(sorted),
                     [&](const Use& use) { return interestOf(use) == interest; });
    }
    return sorted;
}

std::optional<Use> useAt(const Document& document, uint32_t offset) {
    const std::vector<Use> uses = usesAt(document, offset);
    return uses.empty() ? std::nullopt : std::optional(uses.front());
}

std::vector<Document> documentsWith(Analysis& analysis, std::string_view word) {
    workspace::Workspace& workspace = analysis.workspace();
    std::set<std::string> paths;
    for (const std::string& path : analysis.project().ownFiles()) paths.insert(path);
    for (const std::string& path : analysis.bufferPaths()) {
        paths.insert(path);
        workspace.moduleOf(path);
    }
    for (const sema::Module* module : workspace.loadedModules()) {
        for (const FileId file : workspace.filesOf(*module)) paths.insert(analysis.sources().file(file).path());
    }
    std::vector<Document> documents;
    for (const std::string& path : paths) {
        checkCancelled();
        if (isBuiltinPath(path)) continue;
        const FileId loaded = workspace.findFile(path);
        const bool isFound = loaded != FileId::None ? hasWord(analysis.sources().file(loaded).text(), word)
                                                    : hasWord(analysis.read(path).value_or(""), word);
        if (!isFound) continue;
        if (const std::optional<Document> document = openDocument(analysis, path)) documents.push_back(*document);
    }
    return documents;
}

Identity::Identity(Decl* decl) : name(decl->name) {
    if (decl->kind == DeclKind::Namespace) {
        space = qualifiedName(decl);
    } else {
        place = nameRangeOf(decl);
    }
}

bool Identity::operator<(const Identity& other) const {
    const auto key = [](const Identity& it) {
        return std::tuple(it.place.file, it.place.begin, it.place.end, it.name.text(), std::string_view(it.space));
    };
    return key(*this) < key(other);
}

}  // namespace slanglens::server
