#include "workspace/excuses.h"

#include <algorithm>

#include "base/diagnostics/declarations.h"
#include "base/diagnostics/expressions.h"
#include "base/diagnostics/projects.h"
#include "base/diagnostics/syntax.h"
#include "base/file_names.h"
#include "sema/check.h"
#include "sema/header.h"
#include "syntax/declared_names.h"
#include "syntax/lexer.h"
#include "workspace/follow_ons.h"
#include "workspace/guessed_branches.h"
#include "workspace/learned.h"
#include "workspace/lone_values.h"
#include "workspace/older_slang.h"
#include "workspace/other_branches.h"
#include "workspace/paths.h"

namespace slanglens::workspace {
namespace {

using syntax::HostMacro;
using syntax::HostUse;
using syntax::Token;
using syntax::TokenKind;

bool isUndeclared(const Diagnostic& error) {
    return error.kind == &diag::undefinedName || error.kind == &diag::undefinedNamespace;
}

/// An extension could have supplied it.
bool isMissingMember(const Diagnostic& error) {
    return error.kind == &diag::noSuchMember || error.kind == &diag::notSubscriptable ||
           error.kind == &diag::noSuchDerivativeMember;
}

bool lacksInclude(const LoadedModule& loaded) {
    return std::ranges::any_of(loaded.files, [](const auto& file) {
        return std::ranges::count(file->tokens->record.includes, FileId::None, &syntax::IncludeRecord::target) > 0;
    });
}

bool isBroken(const LoadedModule::Link& link) {
    return link.target == FileId::None ||
           (link.syntax->kind == syntax::DeclKind::Import && (link.imported == nullptr || link.isInCycle));
}

/// Whether a module that it imports, or that one of those passes on, is missing.
bool lacksImport(const LoadedModule& loaded) {
    std::vector<const LoadedModule*> open{&loaded};
    HashSet<const LoadedModule*> seen{&loaded, nullptr};
    for (size_t next = 0; next < open.size(); ++next) {
        // A module that is nothing but a missing header.
        if (lacksInclude(*open[next]) && sema::membersOf(open[next]->module->root).empty()) return true;
        for (const LoadedModule::Link& link : open[next]->links) {
            const bool isInView = next == 0 || link.syntax->kind != syntax::DeclKind::Import ||
                                  link.syntax->modifiers.has(syntax::Modifier::Exported);
            if (!isInView) continue;
            if (isBroken(link)) return true;
            if (seen.insert(link.imported).second) open.push_back(link.imported);
        }
    }
    return false;
}

std::vector<const LoadedModule*> withImports(const LoadedModule& loaded) {
    std::vector<const LoadedModule*> all{&loaded};
    HashSet<const LoadedModule*> seen{&loaded, nullptr};
    for (size_t next = 0; next < all.size(); ++next) {
        for (const LoadedModule::Link& link : all[next]->links) {
            if (seen.insert(link.imported).second) all.push_back(link.imported);
        }
    }
    return all;
}

class Judge {
public:
    Judge(ModuleGraph& graph, const LoadedModule& loaded)
        : graph_(graph), loaded_(loaded), options_(*loaded.key.options), sources_(graph.program().sources()) {}

    Verdicts judge(const Diagnostics& found) {
        noteLearned();
        const bool hasOthers = hasOtherBranches(loaded_);
        if (found.size() != 0 || hasOthers) {
            lacksInclude_ = lacksInclude(loaded_);
            lacksFile_ = lacksInclude_ || lacksImport(loaded_);
            modules_ = withImports(loaded_);
            if (lacksFile_ || loaded_.hasIdleIncluder) loneValues_ = loneValuesIn(graph_, loaded_, found);
        }
        for (const Diagnostic& error : found.items()) {
            if (isOfSyntax(error) && isSyntaxExcused(error))
                misread_.push_back(restOfDeclaration(sources_, sources_.resolve(error.range)));
        }
        for (const Diagnostic& diagnostic : found.items()) {
            if (diag::isOlderForm(diagnostic.kind)) noteRelease(diagnostic.range);
            if (diagnostic.severity == Severity::Error ? !isExcused(diagnostic) : !followsFromMissingFile(diagnostic))
                verdicts_.shown.add(withLastRelease(diagnostic));
        }
        if (hasOthers) checkOthers();
        return std::move(verdicts_);
    }

private:
    template <typename... Arguments>
    void assume(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
        Diagnostic note = Diagnostics().report(range, kind, arguments...);
        if (assumed_.insert(note.message).second) verdicts_.remarks.add(std::move(note));
    }

    SourceRange start() const { return sources_.bytes({loaded_.key.file, 0, 0}); }
    const std::string& path() const { return sources_.file(loaded_.key.file).path(); }

    void noteLearned() {
        if (options_.learned == nullptr) return;
        for (const Stated& flag : options_.learned->flags)
            assume(start(), diag::assumedOption, flag.value, flag.origin);
        for (const auto& file : loaded_.files) {
            for (const HostUse& use : file->tokens->record.hostUses) {
                const SourceRange range = sources_.bytes(use.range);
                const std::string value = use.macro->value.value_or("");
                if (use.kind == HostUse::Kind::Unknown)
                    assume(range, diag::unknownValue, nameOf(*use.macro), use.macro->origin);
                if (use.kind == HostUse::Kind::Value)
                    assume(range, diag::assumedValue, use.name.str() + (value.empty() ? "" : "=") + value,
                           use.macro->origin);
            }
        }
    }

    static std::string nameOf(const HostMacro& macro) {
        return macro.name.str() + (macro.name.text().ends_with('_') && !macro.name.text().starts_with('_') ? "*" : "");
    }

    void checkOthers() {
        SkippedCode skipped{true};
        for (const LoadedModule* module : modules_) skipped.add(sources_, *module);
        const bool lacksAny = lacksFile_ || isFragment() ||
                              std::ranges::any_of(modules_, [](const auto* each) { return lacksInclude(*each); });
        verdicts_.remarks.append(checkOtherBranches(graph_, modules_, skipped, lacksAny));
    }

    std::optional<Release> lastReleaseWith(const Diagnostic& error) const {
        const auto name = [&] { return nameAt(error.range); };
        return lastAccepting(error, name, [&] { return isConstExpr(name()); });
    }

    /// A project that pins no release may still build with an older one.
    Diagnostic withLastRelease(Diagnostic diagnostic) const {
        if (const auto last = options_.release == Release() ? lastReleaseWith(diagnostic) : std::nullopt) {
            diagnostic.note(diagnostic.range,
                            fmt::format("Slang accepted this up to {}; if you build with such a release, name it in "
                                        "'slanglens.slangVersion'",
                                        last->text()));
        }
        return diagnostic;
    }

    void noteRelease(SourceRange range) {
        if (options_.learned != nullptr && !options_.learned->releaseOrigin.empty())
            assume(range, diag::assumedOption, "Slang " + options_.release.text(), options_.learned->releaseOrigin);
    }

    Name nameAt(SourceRange range) const {
        for (const auto& file : loaded_.files) {
            if (const Token* token = file->tokens->tokenAt({range.segment, range.last, range.last})) return token->text;
        }
        return {};
    }

    bool isConstExpr(Name name) const {
        bool isFound = false;
        for (const LoadedModule* loaded : modules_) {
            sema::forEachDecl(loaded->module->root, [&](const sema::Decl* decl) {
                isFound =
                    isFound || (decl->name == name && decl->has(Modifier::ConstExpr) && !decl->has(Modifier::Const));
            });
        }
        return isFound;
    }

    const HostMacro* hostMacro(Name name) const {
        return options_.learned != nullptr && !name.empty() ? options_.learned->macros.find(name) : nullptr;
    }

    bool blame(const Diagnostic& error, Name name, const HostMacro& macro) {
        assume(error.range, diag::unknownValue, nameOf(macro), macro.origin);
        verdicts_.excused.report(error.range, diag::needsUnknownValue, name);
        return true;
    }

    bool setAside(const Diagnostic& error) {
        verdicts_.excused.add(error);
        return true;
    }

    /// Looks at the imports, once, for what they might have declared.
    void surveyImports() {
        if (std::exchange(hasSurveyed_, true)) return;
        for (const LoadedModule* module : modules_) {
            skipped_.add(sources_, *module);
            // A header that an import lacks may hold anything, but one such import deep in an engine must not hide
            // every typo. So only the names that the import uses are put down to it.
            if (module == &loaded_ || !lacksInclude(*module)) continue;
            for (const auto& file : module->files) {
                for (const Token& token : file->tokens->all) {
                    if (token.kind == TokenKind::Identifier) usedByIncomplete_.insert(token.text);
                }
            }
        }
    }

    /// A header that is checked alone, since nothing includes it.
    bool isFragment() {
        if (!isFragment_) {
            const syntax::ParsedFile& file = *loaded_.files.front();
            const bool isOfProgram = hasExtension(path(), ".slang") || hasExtension(path(), ".hlsl");
            syntax::Lexer lexer(FileId::None, sources_.file(file.file).text());
            const Name first = lexer.next().kind == TokenKind::Pound ? lexer.nextInLine().text : Name();
            const bool isGuarded = first == "ifndef" || (first == "pragma" && lexer.nextInLine().text == "once");
            isFragment_ = (!isOfProgram || isGuarded) && findTopLevel(file, syntax::DeclKind::Module) == nullptr &&
                          sema::entryPointsOf(*loaded_.module).empty();
        }
        return *isFragment_;
    }

    bool isNameExcused(const Diagnostic& error) {
        const Name name = nameAt(error.range);
        if (const HostMacro* macro = isUndeclared(error) ? hostMacro(name) : nullptr) return blame(error, name, *macro);
        if (lacksFile_ && !loneValues_.contains(&error)) return setAside(error);
        surveyImports();
        if (const auto found = skipped_.declarations.find(name); found != skipped_.declarations.end())
            return blame(error, found->second->name, *found->second->macro);
        if (!isUndeclared(error)) return false;
        if (usedByIncomplete_.contains(name)) return setAside(error);
        // What its includer has read before it is not known, and may be missing too.
        const bool isOfIncluder = loaded_.hasIdleIncluder && isFragment() && !loneValues_.contains(&error);
        if (lacksFile_) return false;
        if (isOfIncluder ||
            ((skipped_.readsFiles != nullptr || isFragment()) && graph_.host().isDeclaredNear(path(), name))) {
            if (!isFragment()) return blame(error, skipped_.readsFiles->name, *skipped_.readsFiles->macro);
            assume(start(), diag::loneFragment);
            return setAside(error);
        }
        // One definition mends every use of a macro.
        return syntax::looksLikeMacro(name.text()) && !missingMacros_.insert(name).second && setAside(error);
    }

    /// A macro that is not defined can make any syntax. The error is on its line, or at the token after that.
    bool isSyntaxExcused(const Diagnostic& error) {
        if (!lacksInclude_ && options_.learned == nullptr) return false;
        const FileRange where = sources_.resolve(error.range);
        if (!where.valid()) return false;
        const SourceFile& file = sources_.file(where.file);
        const size_t before = std::string_view(file.text()).substr(0, where.begin).find_last_not_of(" \t\r\n");
        const uint32_t begin = before == std::string::npos ? 0 : file.lineStart(file.lineColumn(before).line);
        const std::string text = file.text().substr(begin, where.end - begin);
        syntax::Lexer lexer(FileId::None, text);
        Token last;
        for (Token token = lexer.next(); token.kind != TokenKind::EndOfFile; last = token, token = lexer.next()) {
            const HostMacro* macro = token.kind == TokenKind::Identifier ? hostMacro(token.text) : nullptr;
            // A value is followed by an operator, so then the error is another.
            const syntax::TokenKind next = syntax::Lexer(lexer).next().kind;
            const bool isOutOfPlace = next == TokenKind::Identifier || next == TokenKind::EndOfFile ||
                                      next == TokenKind::LeftParen || next == TokenKind::LeftBrace;
            if (macro != nullptr && isOutOfPlace) return blame(error, token.text, *macro);
            if (!lacksInclude_) continue;
            const bool isCallOfMacro = last.kind == TokenKind::Identifier && token.kind == TokenKind::LeftParen &&
                                       !graph_.host().isDeclaredNear(path(), last.text);
            if (isCallOfMacro || (syntax::looksLikeMacro(token.text.text()) && isOutOfPlace)) return setAside(error);
        }
        return false;
    }

    bool isMisread(const Diagnostic& error) const {
        // A missing include is a cause, wherever it stands.
        if (misread_.empty() || diag::isMissingFile(error.kind)) return false;
        const FileRange where = sources_.resolve(error.range);
        return std::ranges::any_of(misread_, [&](FileRange part) { return part.touches(where.file, where.begin); });
    }

    /// Whether it is about a member of a parameter whose declaration the parser may have lost.
    bool usesMisreadName(const Diagnostic& error) const {
        if (misread_.empty() || !isMissingMember(error)) return false;
        const FileRange where = sources_.resolve(error.range);
        if (!where.valid()) return false;
        const SourceFile& file = sources_.file(where.file);
        const std::vector<Token> line =
            tokensIn(sources_, {where.file, file.lineStart(file.lineColumn(where.begin).line), where.end});
        const auto base = std::find_if(line.rbegin(), line.rend(), [](const Token& token) {
            return token.kind == TokenKind::Dot || token.kind == TokenKind::LeftBracket;
        });
        const Name name = base != line.rend() && base + 1 != line.rend() ? base[1].text : nameAt(error.range);
        return std::ranges::any_of(misread_, [&](FileRange part) {
            return part.file == where.file && part.end <= where.begin &&
                   std::ranges::count(syntax::declaredNames(tokensIn(sources_, part)), name) > 0;
        });
    }

    bool isErrorDirectiveExcused(const Diagnostic& error) {
        const FileRange where = sources_.resolve(error.range);
        for (const auto& file : loaded_.files) {
            for (const HostUse& use : file->tokens->record.hostUses) {
                if (use.kind == HostUse::Kind::Unknown && use.extent.touches(where.file, where.begin))
                    return blame(error, use.name, *use.macro);
            }
        }
        // It may ask for what that header defines.
        return followsMissingInclude(error) && setAside(error);
    }

    bool followsMissingInclude(const Diagnostic& diagnostic) const {
        const FileRange where = sources_.resolve(diagnostic.range);
        return std::ranges::any_of(loaded_.files, [&](const auto& file) {
            return std::ranges::any_of(file->tokens->record.includes, [&](const syntax::IncludeRecord& include) {
                return include.target == FileId::None &&
                       (include.range.file != where.file || include.range.begin < where.begin);
            });
        });
    }

    bool isExcused(const Diagnostic& error) {
        if (const std::optional<Release> last = lastReleaseWith(error); last && options_.release <= *last) {
            noteRelease(error.range);
            verdicts_.shown.report(error.range, diag::olderForm, options_.release.text(), error.message).related =
                error.related;
            // The parser has read that one as the older Slang did.
            if (error.kind != &diag::attributeAfterTypedef)
                verdicts_.excused.report(error.range, diag::olderFormNotCompiled, options_.release.text(),
                                         error.message);
            return true;
        }
        if (isMisread(error) || usesMisreadName(error) || followsFromBrokenFunction(error, modules_))
            return setAside(error);
        if (isUndeclared(error) || isMissingMember(error)) return isNameExcused(error);
        if (error.kind == &diag::typeDeclaredInType) return isSyntaxExcused(error);
        return error.kind == &diag::errorDirective && isErrorDirectiveExcused(error);
    }

    bool followsFromMissingFile(const Diagnostic& warning) const {
        return (warning.kind == &diag::undefinedInCondition || warning.kind->code == "E31000") &&
               followsMissingInclude(warning);
    }

    ModuleGraph& graph_;
    const LoadedModule& loaded_;
    const FileOptions& options_;
    const SourceManager& sources_;
    Verdicts verdicts_;
    /// It and all that it imports.
    std::vector<const LoadedModule*> modules_;
    /// Where a macro that is not known has misled the parser.
    std::vector<FileRange> misread_;
    HashSet<std::string> assumed_;
    HashSet<Name> missingMacros_;
    HashSet<const Diagnostic*> loneValues_;
    bool lacksInclude_ = false;
    bool lacksFile_ = false;
    std::optional<bool> isFragment_;
    bool hasSurveyed_ = false;
    SkippedCode skipped_;
    HashSet<Name> usedByIncomplete_;
};

}  // namespace

Verdicts excuse(ModuleGraph& graph, const LoadedModule& loaded, const Diagnostics& found) {
    return Judge(graph, loaded).judge(found);
}

}  // namespace slanglens::workspace
