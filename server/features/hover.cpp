#include "server/features/hover.h"

#include <algorithm>

#include "sema/activity.h"
#include "sema/types.h"
#include "server/features/hover_derivatives.h"
#include "server/features/hover_layout.h"
#include "server/features/support/describe.h"
#include "server/features/support/directives.h"
#include "server/features/support/documentation.h"
#include "server/features/support/guesses.h"
#include "server/features/support/vocabulary.h"
#include "server/system/text.h"
#include "syntax/file_tokens.h"
#include "workspace/learned.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

constexpr size_t lineWidth = 90;

Hover sections(FileRange range, std::vector<std::string> parts) {
    std::erase(parts, "");
    return {range, joined(parts, "\n\n")};
}

/// What the preprocessor made of the macro's use, with its arguments.
std::string expansionOf(const Document& document, FileRange name, bool takesArguments) {
    uint32_t end = name.end;
    const std::string_view text = document.text();
    for (int depth = 0; takesArguments && end < text.size(); ++end) {
        if (text[end] == '(') ++depth;
        if (text[end] == ')' && --depth <= 0) break;
    }
    std::string expansion;
    for (const syntax::Token& token : parseOf(document).tokens->all) {
        if (!contains({name.file, name.begin, end}, token.range) || expansion.size() > 2000) continue;
        expansion.append(token.hasSpaceBefore && !expansion.empty() ? " " : "").append(token.text.text());
    }
    return expansion;
}

Hover hoverOnMacro(const Document& document, const MacroAt& macro) {
    const syntax::MacroDefinition& definition = *macro.definition;
    std::string written = fmt::format("#define {} {}", definition.name, definition.value);
    std::string comment = "Predefined, or defined by the settings.";
    if (definition.host != nullptr) comment = "Taken from " + codeSpan(definition.host->origin) + ".";
    if (definition.range.valid()) {
        const SourceFile& file = document.sources().file(definition.range.file);
        written = "#define " + std::string(textOf(document.sources(), definition.range));
        comment =
            commentAround(file, file.lineStart(file.lineColumn(definition.range.begin).line), definition.range.end);
    }
    const std::string expansion = expansionOf(document, macro.range, definition.isFunctionLike);
    const bool addsSomething = !expansion.empty() && !written.ends_with(expansion);
    return sections(macro.range,
                    {codeBlock(trimmed(written)), comment, addsSomething ? "Expands to\n" + codeBlock(expansion) : ""});
}

std::string commentOfModule(const sema::Module& module) {
    const SourceManager& sources = module.unit.program.sources();
    for (const syntax::Decl* decl : module.files.front()->root->members) {
        if (decl->kind != syntax::DeclKind::Module) continue;
        const FileRange place = sources.resolve(decl->range);
        return commentAround(sources.file(place.file), place.begin, place.end);
    }
    return {};
}

Hover hoverOnFile(const Document& document, const FileLink& link) {
    const std::string title = link.import != nullptr ? codeBlock("module " + link.import->module->name.str()) : "";
    const std::string comment = link.import != nullptr ? commentOfModule(*link.import->module) : "";
    return sections(link.range, {title, comment, codeSpan(document.sources().file(link.target).path())});
}

/// For a word that names no declaration.
std::optional<Hover> hoverOnWord(const Document& document, FileRange word) {
    const Cursor cursor(document, word.end);
    if (cursor.word != word || word.begin == word.end) return std::nullopt;
    const std::string_view text = textOf(document.sources(), word);
    if (cursor.before().word == syntax::Word::Module)
        return sections(word, {codeBlock("module " + std::string(text)), commentOfModule(document.module)});
    std::string meaning(meaningOfKeyword(text));
    if (isAtCapability(cursor)) meaning = meaningOfCapability(text);
    if (isAtSemantic(document, cursor)) meaning = meaningOfSemantic(text);
    if (cursor.tokensOnLine > 1 && cursor.before(cursor.tokensOnLine).kind == TokenKind::Pound) {
        const std::string_view directive = cursor.before(cursor.tokensOnLine - 1).text.text();
        const bool isTested = (directive.starts_with("if") || directive == "elif") && text != "defined";
        meaning = isTested ? "Not defined here. The setting `slang.predefinedMacros` can define it." : "";
    }
    const auto& learned = document.analysis.workspace().optionsOf(document.module).learned;
    if (const syntax::HostMacro* macro = learned != nullptr ? learned->macros.find(Name(text)) : nullptr) {
        meaning =
            fmt::format("Set by {}, {}. The setting `slang.predefinedMacros` can define it.", codeSpan(macro->origin),
                        macro->value ? "but not known to be set for this file" : "to a value that is not known");
    }
    return meaning.empty() ? std::nullopt : std::optional(sections(word, {codeBlock(text), meaning}));
}

/// A long signature gets a line for each parameter.
std::string wrapped(const Described& signature) {
    std::string text = signature.text;
    if (text.size() <= lineWidth || signature.parameters.size() < 2) return text;
    for (auto parameter = signature.parameters.rbegin(); parameter != signature.parameters.rend(); ++parameter) {
        const size_t space = text[parameter->first - 1] == ' ' ? 1 : 0;
        text.replace(parameter->first - space, space, "\n    ");
    }
    return text;
}

std::string attributesOf(const Decl* decl) {
    std::string text;
    if (decl->syntax == nullptr || decl->isSynthesized || sema::isInLibrary(decl)) return text;
    for (const syntax::Attribute& attribute : decl->syntax->modifiers.attributes) {
        const std::string written = excerptOf(decl->program().sources().text(attribute.range));
        text += written.starts_with('[') ? written + '\n' : '[' + written + "]\n";
    }
    return text;
}

std::string valueOf(Decl* decl) {
    if (decl->kind != DeclKind::EnumCase && (decl->kind != DeclKind::Variable || !decl->has(syntax::Modifier::Const)))
        return {};
    const sema::Term* value = sema::constantOf(decl);
    return value != nullptr && !value->hasError ? "Value: " + codeSpan(sema::toString(value)) : "";
}

std::string activityOf(const Document& document, const Use& use) {
    if (!isLocal(use.decl)) return {};
    Decl* function = use.function != nullptr ? use.function : use.decl->parent;
    if (!isCallable(function)) return {};
    const auto listed = [](std::vector<std::string> names) {
        for (std::string& name : names) name = name.starts_with("the ") ? name : codeSpan(name);
        return joined(names, ", ");
    };
    for (const sema::VariableActivity& activity : sema::activityOf(function)) {
        if (document.sources().resolve(activity.range) != use.range) continue;
        if (!activity.isActive && sema::keepsGradients(function, sema::typeOf(use.decl)))
            return "What is loaded from it and stored in it carries a derivative: " +
                   placeOfGradients(sema::typeOf(use.decl)) + ".";
        if (!activity.isActive) return "Its derivative is zero here: " + activity.whyZero + ".";
        return fmt::format("Carries a derivative from {} to {}.", listed(activity.inputs), listed(activity.outputs));
    }
    return {};
}

Hover hoverOnDeclaration(const Document& document, const Use& use, const LinkMaker& link) {
    Decl* decl = use.decl;
    const bool isInstance = use.target != nullptr && use.target->kind == sema::TermKind::Ref &&
                            use.target->decl == decl && !use.target->hasError;
    const std::string arguments = isInstance ? describeArguments(use.target) : "";
    const std::string instance = arguments.empty() ? "" : "Here " + codeSpan(arguments) + ".";
    if (!isCallable(decl)) {
        const bool isValue = decl->kind == DeclKind::Variable || decl->kind == DeclKind::Property;
        return sections(use.range, {codeBlock(attributesOf(decl) + describe(decl, isValue ? use.type : nullptr)),
                                    isValue ? "" : instance, documentationOf(decl), valueOf(decl),
                                    describeLayout(document, use), activityOf(document, use)});
    }
    // The library's generics stand for families of plain functions, so their instance says more.
    const sema::Term* callable = isInstance ? use.target : sema::selfRef(decl);
    const Described signature = describeCallable(sema::isInLibrary(decl) ? callable : sema::selfRef(decl));
    const std::string derivatives = describeDerivatives(document, callable, link);
    return sections(use.range, {codeBlock(attributesOf(decl) + wrapped(signature)),
                                sema::isInLibrary(decl) ? "" : instance, documentationOf(decl),
                                describeRuleRole(document, decl, link), derivatives.empty() ? "" : "---", derivatives});
}

}  // namespace

std::optional<Hover> hover(const Document& document, uint32_t offset, const LinkMaker& link) {
    if (const std::optional<MacroAt> macro = macroAt(document, offset)) return hoverOnMacro(document, *macro);
    if (const std::optional<FileLink> file = fileLinkAt(document, offset)) return hoverOnFile(document, *file);
    const std::optional<Use> use = likelyUseAt(document, offset);
    if (!use) return hoverOnWord(document, wordAt(document, offset));
    if (use->role == Role::Derivative && use->target != nullptr) {
        const std::string derivatives = describeDerivatives(document, use->target, link);
        return derivatives.empty() ? std::nullopt : std::optional(Hover{use->range, derivatives});
    }
    if (use->decl != nullptr) return hoverOnDeclaration(document, *use, link);
    if (use->type == nullptr) return std::nullopt;
    return Hover{use->range,
                 codeBlock(fmt::format("{} {}", sema::toString(use->type), textOf(document.sources(), use->range)))};
}

}  // namespace slanglens::server
