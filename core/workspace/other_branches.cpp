#include "workspace/other_branches.h"

#include <algorithm>
#include <array>

#include "base/diagnostics/projects.h"
#include "base/paths.h"
#include "sema/check.h"
#include "sema/header.h"
#include "sema/lookup.h"
#include "syntax/declared_names.h"
#include "syntax/lexer.h"
#include "workspace/follow_ons.h"
#include "workspace/learned.h"
#include "workspace/lone_values.h"

namespace slanglens::workspace {
namespace {

using syntax::HostUse;
using syntax::Token;
using syntax::Tokens;
using syntax::Word;
using enum syntax::TokenKind;

/// A name where a body uses it.
struct Mention {
    Token name;
    Name macro;
    bool isPlainValue = false;
    /// Set for a call whose arguments could be counted.
    std::optional<size_t> arguments;
};

/// The first test of a host's macro in the conditional that `skipped` is a branch of, or lies in.
const HostUse* deciderOf(const syntax::PreprocessorRecord& record, FileRange skipped) {
    const HostUse* found = nullptr;
    for (const HostUse& use : record.hostUses) {
        if (use.extent.valid() && use.extent.touches(skipped.file, skipped.begin) && use.range.begin < skipped.begin &&
            (found == nullptr || use.extent.begin > found->extent.begin))
            found = &use;
    }
    return found;
}

/// Whether the token before a name shows that it is no declaration, no member and no label.
bool isUse(const Token& before, const Token& name, const Token& after, bool isInParentheses) {
    switch (before.kind) {
    case Identifier: return before.word == Word::Return;
    case Dot:
    case Arrow:
    case Scope:
    case RightBracket: return false;
    case Comma: return isInParentheses;
    case Star:
    case Greater:
    case ShiftRight: return before.hasSpaceBefore == name.hasSpaceBefore;
    case Semicolon:
    case LeftBrace:
    case RightBrace: return after.kind != Colon;
    default: return true;
    }
}

/// Finds the mentions in one skipped branch.
class BranchReader {
public:
    BranchReader(const FileOptions& options, const HashSet<Name>& macros) : options_(options), macros_(macros) {}

    /// The code of the branch, with a `#` for each directive, and without the inner branches that no host can choose.
    std::vector<Token> codeIn(const SourceManager& sources, FileRange range) const {
        std::vector<Token> code;
        std::vector<bool> areOpen;
        const std::vector<Token> tokens = tokensIn(sources, range);
        for (auto next = tokens.begin(); next != tokens.end();) {
            const auto end = std::find_if(next + 1, tokens.end(), [](const Token& token) { return token.startsLine; });
            const Tokens line(std::exchange(next, end), end);
            const bool isDirective = line.size() > 1 && line[0].kind == Pound;
            if (isDirective) follow(line, areOpen);
            if (isDirective || std::ranges::count(areOpen, false) == 0)
                code.insert(code.end(), line.begin(), isDirective ? line.begin() + 1 : line.end());
        }
        return code;
    }

    void read(Tokens code, bool isInBody, Name macro, std::vector<Mention>& mentions) const {
        // For each open brace, whether it holds statements.
        std::vector<bool> blocks{isInBody};
        int parentheses = 0;
        bool hasParameters = false;
        bool isOfType = false;
        Token before;
        before.kind = Semicolon;
        for (size_t at = 0; at + 1 < code.size(); before = code[at].kind != Pound ? code[at] : before, ++at) {
            const Token& token = code[at];
            const bool isAttribute = token.kind == LeftBracket && before.kind != Identifier;
            if (isAttribute || token.word == Word::SpirvAsm || isMacroCall(code, at)) {
                at = closerOf(code, isAttribute ? at : at + 1);
            } else if (token.kind == LeftBrace || token.kind == RightBrace || token.kind == Semicolon) {
                if (token.kind == LeftBrace) blocks.push_back(!isOfType && (blocks.back() || hasParameters));
                if (token.kind == RightBrace) blocks.pop_back();
                if (blocks.empty()) blocks.push_back(false);
                hasParameters = isOfType = false;
            } else if (token.kind == LeftParen || token.kind == RightParen) {
                parentheses += token.kind == LeftParen ? 1 : -1;
                hasParameters = true;
            } else if (token.word >= Word::Namespace && token.word <= Word::TBuffer) {
                isOfType = true;
            } else if (token.kind == Identifier && token.word == Word::Plain && blocks.back() && !isOfType &&
                       isUse(before, token, code[at + 1], parentheses > 0)) {
                mentions.push_back({token, macro, isPlainValue(token, code[at + 1]), argumentsAt(code, at + 1)});
            }
        }
    }

    /// Whether the line, which is a directive, leaves the choice of its branch to the host.
    bool isUpToHost(Tokens line) const {
        return std::ranges::any_of(line.subspan(1), [&](const Token& token) {
            const auto setsIt = [&](const std::string& macro) {
                return token.text == macro.substr(0, macro.find('='));
            };
            return token.kind == Identifier && options_.learned->macros.find(token.text) != nullptr &&
                   std::ranges::none_of(options_.macros, setsIt);
        });
    }

private:
    void follow(Tokens directive, std::vector<bool>& areOpen) const {
        const Name name = directive[1].text;
        if (name.text().starts_with("if")) areOpen.push_back(isUpToHost(directive));
        if (name == "elif" && !areOpen.empty()) areOpen.back() = areOpen.back() && isUpToHost(directive);
        if (name == "endif" && !areOpen.empty()) areOpen.pop_back();
    }

    bool isMacro(const Token& token) const {
        return token.kind == Identifier && (macros_.contains(token.text) || syntax::looksLikeMacro(token.text.text()));
    }

    /// Its arguments need not be code.
    bool isMacroCall(Tokens code, size_t at) const { return code[at + 1].kind == LeftParen && isMacro(code[at]); }

    static int nestingOf(const Token& token) {
        if (token.kind == LeftParen || token.kind == LeftBracket || token.kind == LeftBrace) return 1;
        return token.kind == RightParen || token.kind == RightBracket || token.kind == RightBrace ? -1 : 0;
    }

    /// The last token, if the bracket is not closed.
    static size_t closerOf(Tokens code, size_t at) {
        for (int depth = nestingOf(code[at]); depth > 0 && at + 1 < code.size();) depth += nestingOf(code[++at]);
        return at;
    }

    /// A directive or a macro may add or remove some, and a comma behind a `<` may belong to generic arguments.
    std::optional<size_t> argumentsAt(Tokens code, size_t open) const {
        if (code[open].kind != LeftParen) return std::nullopt;
        size_t commas = 0;
        bool mayBeGeneric = false;
        for (size_t at = open + 1; at + 1 < code.size(); at = closerOf(code, at) + 1) {
            const Token& token = code[at];
            if (token.kind == RightParen) return commas + (at == open + 1 || code[at - 1].kind == Comma ? 0 : 1);
            if (token.kind == Pound || token.word == Word::Expand || (mayBeGeneric && token.kind == Comma) ||
                (isMacro(token) && !syntax::looksLikeMacro(token.text.text())))
                break;
            mayBeGeneric = (mayBeGeneric && token.kind != Greater) || (token.kind == Less && !token.hasSpaceBefore);
            commas += token.kind == Comma ? 1 : 0;
        }
        return std::nullopt;
    }

    const FileOptions& options_;
    const HashSet<Name>& macros_;
};

/// Whether `skipped` is a branch of the decider's own conditional, and not of `#if 0` or the like inside it.
bool isBranchOf(const SourceManager& sources, const HostUse& decider, FileRange skipped, const BranchReader& reader) {
    const std::vector<Token> tokens = tokensIn(sources, {skipped.file, decider.range.begin, skipped.begin});
    int depth = 0;
    bool isOpen = true;
    for (size_t at = 1; at + 1 < tokens.size(); ++at) {
        if (tokens[at].kind != Pound || !tokens[at].startsLine) continue;
        const Name name = tokens[at + 1].text;
        depth += name.text().starts_with("if") ? 1 : name == "endif" ? -1 : 0;
        if (depth == 0 && (name == "elif" || name == "else"))
            isOpen = name == "else" || reader.isUpToHost(Tokens(tokens).subspan(at));
    }
    return depth == 0 && isOpen;
}

/// Its other branches may be in C++ or GLSL.
bool isSharedWithHost(std::string_view path) {
    constexpr std::array<std::string_view, 4> extensions{".h", ".hpp", ".inl", ".glsl"};
    return std::ranges::count(extensions, extensionOf(path)) > 0;
}

bool isInBody(const syntax::FileTokens& file, FileRange range) {
    return std::ranges::any_of(file.bodies, [&](const syntax::BodyTokens& body) {
        const FileRange open = file.all[body.begin].range;
        return open.file == range.file && open.begin < range.begin && range.end <= file.all[body.end - 1].range.end;
    });
}

class Checker {
public:
    Checker(ModuleGraph& graph, std::span<const LoadedModule* const> modules, const SkippedCode& skipped)
        : graph_(graph),
          sources_(graph.program().sources()),
          modules_(modules),
          loaded_(*modules.front()),
          skipped_(skipped) {}

    Diagnostics check(bool lacksFile) {
        readBranches();
        if (mentions_.empty()) return {};
        findDeclarations();
        const bool seesAll = !lacksFile && skipped_.readsFiles == nullptr;
        for (const Mention& mention : mentions_) {
            const Name name = mention.name.text;
            if (macros_.contains(name) || skipped_.declarations.contains(name) ||
                loaded_.key.options->learned->macros.find(name) != nullptr)
                continue;
            if (const std::vector<sema::Decl*>& found = declarations_.at(name); !found.empty()) {
                if (mention.arguments) checkCall(mention, *mention.arguments, found);
            } else if ((seesAll || mention.isPlainValue) && counts_.at(name) == 1 &&
                       !graph_.host().isDeclaredNear(sources_.file(loaded_.key.file).path(), name)) {
                errors_.report(sources_.bytes(mention.name.range), diag::undefinedInOtherBranch, name, mention.macro);
            }
        }
        return std::move(errors_);
    }

private:
    void readBranches() {
        for (const auto& file : loaded_.files) {
            for (const syntax::MacroDefinition& macro : file->tokens->record.macros) macros_.insert(macro.name);
        }
        const BranchReader reader(*loaded_.key.options, macros_);
        HashSet<uint64_t> seen;
        for (const auto& file : loaded_.files) {
            for (const FileRange range : file->tokens->record.inactive) {
                const HostUse* decider = deciderOf(file->tokens->record, range);
                if (decider == nullptr || isSharedWithHost(sources_.file(range.file).path()) ||
                    !seen.insert(uint64_t(range.file) << 32U | range.begin).second ||
                    !isBranchOf(sources_, *decider, range, reader))
                    continue;
                std::vector<Token> code = reader.codeIn(sources_, range);
                for (const Token& token : code) ++counts_[token.text];
                code.emplace_back();
                reader.read(code, isInBody(*file->tokens, range), decider->name, mentions_);
            }
        }
    }

    /// In any scope, since which are in view is not known.
    void findDeclarations() {
        for (const Mention& mention : mentions_) {
            const auto [entry, isNew] = declarations_.try_emplace(mention.name.text);
            for (const sema::Found& found :
                 isNew ? sema::lookup(loaded_.module->root, mention.name.text) : sema::LookupResult())
                entry.value().push_back(found.decl);
        }
        for (const LoadedModule* module : modules_) {
            sema::forEachDecl(module->module->root, [&](sema::Decl* decl) {
                if (const auto entry = declarations_.find(decl->name); entry != declarations_.end())
                    entry.value().push_back(decl);
            });
        }
        for (const auto& file : loaded_.files) {
            const Token* before = nullptr;
            for (const Token& token : file->tokens->all) {
                if (const auto entry = token.kind == Identifier ? counts_.find(token.text) : counts_.end();
                    entry != counts_.end()) {
                    ++entry.value();
                    // A local or a parameter, which may hide a function.
                    if (before != nullptr && before->kind == Identifier && before->word != Word::Return &&
                        (&token)[1].kind != LeftParen && (&token)[1].kind != Less)
                        variables_.insert(token.text);
                }
                before = &token;
            }
        }
    }

    /// Whether a pack, or a conditional or an unknown macro in its parameters, leaves their number open.
    bool hasOpenParameters(sema::Decl* function) const {
        if (function->kind != sema::DeclKind::Function || function->syntax == nullptr ||
            std::ranges::any_of(sema::genericParameters(function), sema::isPack))
            return true;
        if (sema::isInLibrary(function)) return false;
        const auto isBroken = [](sema::Decl* parameter) { return sema::typeOf(parameter)->hasError; };
        if (std::ranges::any_of(sema::parametersOf(function), isBroken)) return true;
        const FileRange header = restOfDeclaration(sources_, sources_.resolve(function->range));
        return !header.valid() || sources_.file(header.file).text().find('#', header.begin) < header.end;
    }

    void checkCall(const Mention& call, size_t count, const std::vector<sema::Decl*>& functions) {
        size_t most = 0;
        for (sema::Decl* function : functions) {
            if (hasOpenParameters(function)) return;
            most = std::max(most, sema::parametersOf(function).size());
        }
        if (count <= most || variables_.contains(call.name.text)) return;
        errors_.report(sources_.bytes(call.name.range), diag::arityInOtherBranch, call.name.text, most, count,
                       call.macro);
    }

    ModuleGraph& graph_;
    const SourceManager& sources_;
    std::span<const LoadedModule* const> modules_;
    const LoadedModule& loaded_;
    const SkippedCode& skipped_;
    HashSet<Name> macros_;
    std::vector<Mention> mentions_;
    /// How often the module has each word of the branches.
    HashMap<Name, size_t> counts_;
    HashMap<Name, std::vector<sema::Decl*>> declarations_;
    HashSet<Name> variables_;
    Diagnostics errors_;
};

}  // namespace

bool hasOtherBranches(const LoadedModule& loaded) {
    return std::ranges::any_of(loaded.files, [](const auto& file) {
        const syntax::PreprocessorRecord& record = file->tokens->record;
        return std::ranges::any_of(record.inactive,
                                   [&](FileRange range) { return deciderOf(record, range) != nullptr; });
    });
}

Diagnostics checkOtherBranches(ModuleGraph& graph, std::span<const LoadedModule* const> modules,
                               const SkippedCode& skipped, bool lacksFile) {
    return Checker(graph, modules, skipped).check(lacksFile);
}

}  // namespace slanglens::workspace
