#include "server/features/rename.h"

#include <algorithm>
#include <array>

#include "sema/check.h"
#include "server/features/rename/meaning.h"
#include "server/features/support/directives.h"
#include "server/features/support/guesses.h"
#include "server/features/support/namesakes.h"
#include "server/features/support/words.h"
#include "server/system/text.h"
#include "syntax/file_tokens.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

using Paths = FileGraph::Paths;
using Place = WrittenWord::Place;
using Starts = std::set<std::pair<FileId, uint32_t>>;

std::string placeOf(const SourceManager& sources, FileRange range) {
    std::string text = withPlace(sources.file(range.file), range.begin, "");
    return text.erase(text.rfind(':'));
}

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
    if (sema::isInLibrary(decl)) throw Refusal(fmt::format("'{}' is built in", qualifiedName(decl)));
    const bool isKeyword =
        decl->kind == DeclKind::Constructor || decl->kind == DeclKind::Subscript || decl->kind == DeclKind::Accessor;
    if (isKeyword || !isIdentifier(decl->name.text()))
        throw Refusal(fmt::format("the language gives '{}' its name", decl->name));
    if (isInstalled(decl)) throw Refusal(fmt::format("'{}' belongs to an installed package", decl->name));
}

/// Returns the files that they change.
Paths refuseIfInstalled(const SourceManager& sources, const std::vector<TextEdit>& edits) {
    Paths paths;
    for (const TextEdit& edit : edits) {
        const std::string& path = sources.file(edit.range.file).path();
        if (paths.insert(path).second && isInstalledPath(path))
            throw Refusal("an installed package has the name too, at " + placeOf(sources, edit.range));
    }
    return paths;
}

void warnIfSharedWithHost(const SourceManager& sources, FileRange declaration, Renaming& renaming) {
    if (renaming.warnings.empty() && hasWord(sources.file(declaration.file).text(), "__cplusplus")) {
        renaming.warnings.push_back(fmt::format("C++ reads {} too, and is not changed", placeOf(sources, declaration)));
    }
}

/// A build may name one that has no `[shader]`, which its name or its semantics then give away.
bool isEntryPoint(Decl* decl) {
    if (decl->kind != DeclKind::Function || decl->syntax == nullptr) return false;
    const auto hasSemantic = [](const Decl* it) {
        return it->syntax != nullptr && !it->syntax->modifiers.semantics.empty();
    };
    return sema::stageOf(*decl) || decl->name == "main" || hasSemantic(decl) ||
           std::ranges::any_of(sema::parametersOf(decl), hasSemantic) || decl->has(AttributeKind::CudaKernel) ||
           decl->has(AttributeKind::TorchEntryPoint);
}

/// Where a module tests the macro while it is not defined, so that a build may define it.
std::optional<FileRange> openTestOf(const MacroReach& reach) {
    for (const Document& module : reach.modules) {
        for (const WrittenWord& word : reach.words) {
            if (word.place != Place::Test) continue;
            const syntax::ParsedFile* file = module.analysis.workspace().parsedFileOf(module.module, word.range.file);
            if (file == nullptr) continue;
            const auto& uses = file->tokens->record.uses;
            if (std::ranges::find(uses, word.range, &syntax::MacroUse::nameRange) == uses.end()) return word.range;
        }
    }
    return std::nullopt;
}

Renaming renameMacro(const Document& document, Name oldName, Name newName) {
    const SourceManager& sources = document.sources();
    const FileGraph graph(document);
    const MacroReach reach(graph, document, oldName);
    const auto definition = std::ranges::find(reach.words, Place::Definition, &WrittenWord::place);
    if (definition == reach.words.end()) throw Refusal("no file defines this macro, so it can only come from a build");
    for (const Document& module : reach.modules) {
        for (const syntax::MacroDefinition& macro : recordOf(module).macros) {
            if (!macro.nameRange.valid() && (macro.name == oldName || macro.name == newName))
                throw Refusal(fmt::format("'{}' is predefined, or comes from the settings", macro.name));
        }
    }
    for (const std::string& path : graph.filesWith(newName.text())) {
        if (!reach.files.contains(path)) continue;
        for (const WrittenWord& word : writtenWords(document.analysis, path, newName))
            throw Refusal(fmt::format("'{}' is taken, at {}", newName, placeOf(sources, word.range)));
    }
    Renaming renaming;
    for (const WrittenWord& word : reach.words) renaming.edits.push_back({word.range, newName.str()});
    refuseIfInstalled(sources, renaming.edits);
    Trial trial(document.analysis);
    trial.apply(renaming.edits);
    for (const Document& module : reach.modules) {
        refuseIfTokensChange(trial, module, {}, {});
        trial.analysis().workspace().trim({});
    }
    if (const std::optional<FileRange> test = openTestOf(reach)) {
        renaming.warnings.push_back(
            fmt::format("{} asks whether '{}' is defined. A build that defines it must now define '{}'",
                        placeOf(sources, *test), oldName, newName));
    }
    warnIfSharedWithHost(sources, definition->range, renaming);
    return renaming;
}

/// A header may have hundreds of includers. A local in it means the same to all, unless a macro has one of the names or
/// a directive is in its function.
bool isConfined(const FileGraph& graph, const Decl* decl, Name newName) {
    if (!isLocal(decl)) return false;
    const Decl* function = decl;
    while (isLocal(function)) function = function->parent;
    const SourceManager& sources = decl->program().sources();
    if (textOf(sources, extentOf(function)).find('#') != std::string_view::npos) return false;
    for (const std::string& path :
         graph.withHeaders(graph.withIncluders({sources.file(nameRangeOf(decl).file).path()}))) {
        const auto file = graph.files().find(path);
        if (file == graph.files().end()) return false;
        for (const Name name : {decl->name, newName}) {
            if (!hasWord(file->second.text, name.text())) continue;
            for (const WrittenWord& word : writtenWords(file->second.text, FileId::None, name)) {
                // A local's name never follows a dot.
                if (word.place != Place::Code && word.place != Place::Parameter && !word.isQualified) return false;
            }
        }
    }
    return true;
}

class DeclarationRenamer {
public:
    DeclarationRenamer(const Document& document, Decl* decl, Name newName)
        : document_(document),
          sources_(document.sources()),
          decl_(decl),
          oldName_(decl->name),
          newName_(newName),
          graph_(document),
          isConfined_(isConfined(graph_, decl, newName)),
          namesakes_(isConfined_ ? Namesakes(document, decl->name) : Namesakes(graph_, decl)),
          family_(namesakes_.familyOf(decl, true)) {}

    Renaming run() {
        for (Decl* member : family_) refuseIfFixed(member);
        findEdits();
        const Paths edited = refuseIfInstalled(sources_, renaming_.edits);
        const Paths seeing =
            isLocal(decl_) ? graph_.withHeaders(graph_.withIncluders(edited)) : graph_.withUsers(edited);
        const std::vector<Document> modules = modulesToCheck(seeing);
        refuseIfNamespacesMerge(modules);
        findWarnings();
        findGuesses(seeing);
        Trial trial(document_.analysis);
        trial.apply(renaming_.edits);
        refuseIfMeaningChanges(trial, modules, oldName_, newName_);
        return std::move(renaming_);
    }

private:
    void findEdits() {
        const Identities family(family_.begin(), family_.end());
        Starts edited;
        for (size_t index = 0; index < namesakes_.uses.size(); ++index) {
            Decl* meaning = namesakes_.uses[index].decl;
            if (meaning == nullptr || !family.contains(Identity(meaning))) continue;
            for (const FileRange place : namesakes_.spellings[index]) {
                if (!edited.emplace(place.file, place.begin).second) continue;
                const bool isShort = !(oldName_ == textOf(sources_, place));
                renaming_.edits.push_back({place, isShort ? std::string(wordOf(newName_)) : newName_.str()});
            }
        }
        std::ranges::sort(renaming_.edits, precedes, &TextEdit::range);
    }

    /// Those that were searched, and those in which the new name may be captured or linked.
    std::vector<Document> modulesToCheck(const Paths& seeing) const {
        if (isConfined_) return namesakes_.modules;
        const bool isLinked = decl_->has(syntax::Modifier::Extern) || decl_->has(syntax::Modifier::Export);
        Paths paths = graph_.filesWith(wordOf(newName_));
        for (const Document& module : namesakes_.modules) paths.insert(module.path());
        std::erase_if(paths, [&](const std::string& path) { return !isLinked && !seeing.contains(path); });
        std::vector<Document> modules;
        for (const Document& module : graph_.modulesReading(paths)) {
            if (isLinked || seeing.contains(module.path())) modules.push_back(module);
        }
        return modules;
    }

    /// Names of any spelling could then find other members.
    void refuseIfNamespacesMerge(const std::vector<Document>& modules) const {
        if (decl_->kind != DeclKind::Namespace) return;
        std::string merged = qualifiedName(decl_);
        merged.replace(merged.size() - oldName_.text().size(), std::string::npos, newName_.text());
        for (const Document& module : modules) {
            for (const sema::Module* seen : module.analysis.workspace().closureOf(module.module)) {
                sema::forEachDecl(seen->root, [&](Decl* other) {
                    if (other->kind == DeclKind::Namespace && qualifiedName(other) == merged)
                        throw Refusal(
                            fmt::format("'{}' is taken, at {}", newName_, placeOf(sources_, nameRangeOf(other))));
                });
            }
        }
    }

    void findWarnings() {
        std::vector<std::string>& warnings = renaming_.warnings;
        const auto anyHas = [&](syntax::Modifier modifier) {
            return std::ranges::any_of(family_, [&](Decl* member) { return member->has(modifier); });
        };
        if (anyHas(syntax::Modifier::Extern) != anyHas(syntax::Modifier::Export) || anyHas(syntax::Modifier::ExternCpp))
            warnings.push_back(
                fmt::format("'{}' is linked by its name. A host that has it must now use '{}'", oldName_, newName_));
        if (isEntryPoint(decl_))
            warnings.push_back(fmt::format("'{}' is an entry point. A build or a host that names it must now name '{}'",
                                           oldName_, newName_));
        if (!isLocal(decl_)) warnIfSharedWithHost(sources_, nameRangeOf(decl_), renaming_);
        const std::vector<Decl*> asked = namesakes_.familyOf(decl_, false);
        const Identities expected(asked.begin(), asked.end());
        const auto other = std::ranges::find_if(family_, [&](Decl* it) { return !expected.contains(Identity(it)); });
        if (other != family_.end()) {
            warnings.push_back(fmt::format("The '{}' at {} is renamed too, since one macro names both", oldName_,
                                           placeOf(sources_, nameRangeOf(*other))));
        }
    }

    /// Whether the word could name one of the family, by what stands around it.
    bool mayMeanIt(const WrittenWord& word) const {
        if (word.place != Place::Code && word.place != Place::Replacement) return false;
        return std::ranges::any_of(family_, [&](const Decl* member) {
            const Decl* holder = member;
            while (isLocal(holder)) holder = holder->parent;
            const bool isParameter =
                member->kind == DeclKind::TypeParameter || member->kind == DeclKind::ValueParameter;
            if (holder == member && isParameter) holder = member->parent;
            if (holder != member) return !word.isQualified && contains(extentOf(holder), word.range);
            return !word.isQualified || member->parent->kind != DeclKind::Module;
        });
    }

    bool isReadWithErrors(FileId file) const {
        workspace::Workspace& workspace = document_.analysis.workspace();
        return std::ranges::any_of(namesakes_.modules, [&](const Document& module) {
            return workspace.parsedFileOf(module.module, file) != nullptr &&
                   workspace.ownDiagnosticsOf(module.module).hasErrors();
        });
    }

    /// It ends the life of the declarations in bodies.
    void findGuesses(const Paths& seeing) {
        Starts known;
        for (const std::vector<FileRange>& places : namesakes_.spellings) {
            for (const FileRange place : places) known.emplace(place.file, place.begin);
        }
        for (const Document& module : namesakes_.modules) {
            for (const syntax::MacroUse& use : recordOf(module).uses) {
                if (recordOf(module).macros[use.macro].name == oldName_)
                    known.emplace(use.nameRange.file, use.nameRange.begin);
            }
        }
        std::vector<FileRange> unknown;
        const Paths own{sources_.file(nameRangeOf(decl_).file).path()};
        for (const std::string& path : isConfined_ ? own : graph_.filesWith(oldName_.text())) {
            if (!seeing.contains(path) || isInstalledPath(path)) continue;
            const std::vector<FileGraph::Link>& links = graph_.files().at(path).links;
            for (const WrittenWord& word : writtenWords(document_.analysis, path, oldName_)) {
                const auto holdsIt = [&](const FileGraph::Link& link) {
                    return link.mention.begin <= word.range.begin && word.range.end <= link.mention.end;
                };
                if (!known.contains({word.range.file, word.range.begin}) && mayMeanIt(word) &&
                    std::ranges::none_of(links, holdsIt))
                    unknown.push_back(word.range);
            }
        }
        // A word that was checked and has no meaning is a semantic or the like, unless an error hid its meaning.
        const Starts checked = plainTokens(namesakes_.modules, oldName_);
        std::map<FileId, bool> hasErrors;
        for (const FileRange word : unknown) {
            const bool isChecked = checked.contains({word.file, word.begin});
            if (isChecked && !hasErrors.contains(word.file)) hasErrors[word.file] = isReadWithErrors(word.file);
            if (!isChecked || hasErrors[word.file]) renaming_.guesses.push_back({word, newName_.str()});
        }
    }

    const Document& document_;
    const SourceManager& sources_;
    Decl* decl_;
    Name oldName_;
    Name newName_;
    FileGraph graph_;
    bool isConfined_;
    Namesakes namesakes_;
    std::vector<Decl*> family_;
    Renaming renaming_;
};

}  // namespace

std::optional<FileRange> prepareRename(const Document& document, uint32_t offset) {
    if (const std::optional<WrittenWord> word = macroWordAt(document, offset)) {
        const std::optional<MacroAt> macro = macroAt(document, offset);
        if (macro && !macro->definition->nameRange.valid())
            throw Refusal("this macro is predefined, or comes from the settings");
        return word->range;
    }
    const std::optional<Use> use = namedUseAt(document, offset);
    if (!use) return std::nullopt;
    refuseIfFixed(use->decl);
    if (use->decl->name != textOf(document.sources(), nameRangeOf(use->decl)))
        throw Refusal(fmt::format("'{}' is declared by a macro or by the compiler", use->decl->name));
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
    if (macroWordAt(document, offset)) return renameMacro(document, oldName, Name(newName));
    return DeclarationRenamer(document, namedUseAt(document, offset)->decl, Name(newName)).run();
}

}  // namespace slanglens::server
