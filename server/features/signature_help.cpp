#include "server/features/signature_help.h"

#include <algorithm>

#include "server/features/support/cursor.h"
#include "server/features/support/describe.h"
#include "server/features/support/directives.h"
#include "server/features/support/documentation.h"
#include "server/features/support/guesses.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

constexpr size_t signatureLimit = 40;

/// A signature from text such as `NAME(a, b)` or `Name<A, B>`.
CallSignature parsedSignature(std::string label, std::string documentation, char opening = '(', char closing = ')') {
    CallSignature signature{std::move(label), {}, std::move(documentation), {}};
    const std::string& text = signature.label;
    const size_t close = text.rfind(closing);
    int depth = 0;
    for (size_t begin = text.find(opening) + 1, at = begin; close != std::string::npos && begin < close; ++at) {
        if (at < close) depth += text[at] == '<' || text[at] == '(' ? 1 : text[at] == '>' || text[at] == ')' ? -1 : 0;
        if (at < close && (text[at] != ',' || depth > 0)) continue;
        signature.parameters.emplace_back(begin, at);
        begin = text.find_first_not_of(' ', at + 1);
    }
    return signature;
}

std::optional<CallSignature> macroNamed(const Document& document, Name name) {
    const std::vector<syntax::MacroDefinition>& macros = recordOf(document).macros;
    for (auto macro = macros.rbegin(); macro != macros.rend(); ++macro) {
        if (macro->name != name || !macro->isFunctionLike || !macro->range.valid()) continue;
        const std::string_view written = textOf(document.sources(), macro->range);
        return parsedSignature(excerptOf(written.substr(0, written.find(')') + 1)), {});
    }
    return std::nullopt;
}

/// By name, since the declaration that it will stand on may not be written yet.
std::optional<CallSignature> attributeNamed(const Document& document, const std::string& name) {
    Decl* decl = name.empty() ? nullptr : sema::attributeDeclOf(document.module.root, {Name(name)});
    if (decl == nullptr) return std::nullopt;
    if (decl->kind == DeclKind::Attribute) return parsedSignature(describe(decl), documentationOf(decl));
    std::vector<std::string> fields;
    for (Decl* field : sema::fieldsOf(decl))
        fields.push_back(sema::toString(sema::typeOf(field)) + " " + field->name.str());
    return parsedSignature(fmt::format("[{}({})]", name, joined(fields, ", ")), documentationOf(decl));
}

std::optional<SignatureHelp> helpForGeneric(const Document& document, const Cursor& cursor) {
    const std::optional<OpenBracket> open = cursor.enclosing(TokenKind::Less);
    if (!open || cursor.before(open->distance + 1).kind != TokenKind::Identifier) return std::nullopt;
    const FileRange name = cursor.before(open->distance + 1).range;
    std::optional<Use> use = useAt(document, name.begin);
    if (!use || use->decl == nullptr || use->decl->kind == DeclKind::Constructor) use = guessUse(document, name);
    if (!use || use->role == Role::Declaration) return std::nullopt;
    const std::string generics = describeGenerics(sema::ownGenericParameters(use->decl));
    if (generics.empty()) return std::nullopt;
    return SignatureHelp{
        {parsedSignature(use->decl->name.str() + generics, documentationOf(use->decl), '<', '>')}, 0, open->commas};
}

Decl* declarationOf(const sema::Term* callable) {
    while (callable->kind == sema::TermKind::Forward || callable->kind == sema::TermKind::Backward)
        callable = (*callable)[0];
    return callable->kind == sema::TermKind::Ref ? callable->decl : nullptr;
}

/// Without the requirements that others among them satisfy, and with generic constructors last.
std::vector<const sema::Term*> worthShowing(sema::Terms candidates) {
    std::vector<Decl*> satisfied;
    for (const sema::Term* candidate : candidates) {
        Decl* decl = declarationOf(candidate);
        if (decl == nullptr || sema::isInLibrary(decl)) continue;
        for (Decl* requirement : requirementsOf(decl)) satisfied.push_back(requirement);
    }
    std::vector<const sema::Term*> shown;
    for (const bool isGeneric : {false, true}) {
        std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(shown), [&](const sema::Term* candidate) {
            Decl* decl = declarationOf(candidate);
            return std::find(satisfied.begin(), satisfied.end(), decl) == satisfied.end() &&
                   isGeneric == (decl != nullptr && decl->kind == DeclKind::Constructor &&
                                 !sema::ownGenericParameters(decl).empty());
        });
    }
    return shown;
}

CallSignature signatureOfCall(const sema::Term* callable) {
    Described described = describeCallable(callable);
    Decl* decl = declarationOf(callable);
    CallSignature signature{
        std::move(described.text), std::move(described.parameters), decl != nullptr ? documentationOf(decl) : "", {}};
    for (const sema::SignatureParameter& parameter : sema::signatureOf(callable).parameters)
        signature.parameterDocumentation.push_back(parameter.decl != nullptr ? documentationOf(parameter.decl) : "");
    return signature;
}

SignatureHelp helpFor(const Document& document, uint32_t offset, const syntax::Expr& call, sema::Terms candidates,
                      const sema::Term* chosen) {
    SignatureHelp help;
    for (const syntax::Expr* argument : call.operands.subspan(1)) {
        const FileRange place = document.sources().resolve(argument->range);
        if (argument->kind == syntax::ExprKind::Error || place.file != document.file || place.end > offset) continue;
        if (document.text().substr(place.end, offset - place.end).find(',') != std::string_view::npos)
            ++help.activeParameter;
    }
    std::optional<size_t> active;
    for (const sema::Term* candidate : worthShowing(candidates)) {
        const bool isChosen = chosen != nullptr && declarationOf(chosen) == declarationOf(candidate);
        if (help.signatures.size() >= signatureLimit && !isChosen) continue;
        help.signatures.push_back(signatureOfCall(isChosen ? chosen : candidate));
        if (isChosen && help.signatures.back().parameters.size() > help.activeParameter)
            active = help.signatures.size() - 1;
    }
    const auto hasRoom = [&](const CallSignature& signature) {
        return signature.parameters.size() > help.activeParameter;
    };
    const auto roomy = std::find_if(help.signatures.begin(), help.signatures.end(), hasRoom);
    help.activeSignature =
        active.value_or(roomy != help.signatures.end() ? static_cast<size_t>(roomy - help.signatures.begin()) : 0);
    return help;
}

}  // namespace

std::optional<SignatureHelp> signatureHelp(const Document& document, uint32_t offset) {
    const Cursor cursor(document, offset);
    if (cursor.isInComment) return std::nullopt;
    if (std::optional<SignatureHelp> help = helpForGeneric(document, cursor)) return help;
    const std::optional<OpenBracket> open = cursor.enclosing(TokenKind::LeftParen);
    if (!open) return std::nullopt;
    std::optional<CallSignature> written = macroNamed(document, cursor.before(open->distance + 1).text);
    if (written && cursor.before(open->distance + 2).text == "define") return std::nullopt;
    if (!written) written = attributeNamed(document, cursor.attributeNameAt(open->distance + 1));
    if (written) return SignatureHelp{{*written}, 0, open->commas};
    std::optional<SignatureHelp> help;
    sema::Probe probe{document.file, offset};
    probe.onCall = [&](const syntax::Expr& call, sema::Terms candidates, const sema::Term* chosen) {
        if (!help && !candidates.empty()) help = helpFor(document, offset, call, candidates, chosen);
    };
    runProbe(document, probe);
    return help;
}

}  // namespace slanglens::server
