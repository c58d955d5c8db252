#include "server/features/signature_help.h"

#include <algorithm>

#include "server/features/support/cursor.h"
#include "server/features/support/describe.h"
#include "server/features/support/directives.h"
#include "server/features/support/documentation.h"
#include "server/features/support/uses.h"

namespace slanglens::server {
namespace {

constexpr size_t signatureLimit = 40;

/// The innermost parenthesis that is open at the cursor.
struct OpenCall {
    /// How far before the cursor it is, in tokens.
    size_t distance = 0;
    size_t commas = 0;
};

std::optional<OpenCall> openCallAt(const Cursor& cursor) {
    OpenCall call;
    int depth = 0;
    for (call.distance = 1; call.distance <= cursor.tokens.size(); ++call.distance) {
        switch (cursor.before(call.distance).kind) {
        case TokenKind::RightParen:
        case TokenKind::RightBracket:
        case TokenKind::RightBrace: ++depth; break;
        case TokenKind::LeftParen:
            if (depth-- == 0) return call;
            break;
        case TokenKind::LeftBracket:
        case TokenKind::LeftBrace:
            if (depth == 0) call.commas = 0;
            depth = std::max(depth - 1, 0);
            break;
        case TokenKind::Comma: call.commas += depth == 0 ? 1 : 0; break;
        case TokenKind::Semicolon: return std::nullopt;
        default: break;
        }
    }
    return std::nullopt;
}

/// A signature from text such as `NAME(a, b)`.
CallSignature parsedSignature(std::string label, std::string documentation) {
    CallSignature signature{std::move(label), {}, std::move(documentation)};
    const std::string& text = signature.label;
    const size_t close = text.rfind(')');
    for (size_t begin = text.find('(') + 1; close != std::string::npos && begin < close;) {
        const size_t end = std::min(text.find(',', begin), close);
        signature.parameters.emplace_back(begin, end);
        begin = text.find_first_not_of(' ', end + 1);
    }
    return signature;
}

std::optional<CallSignature> macroOrAttributeAt(const Document& document, const Token& name) {
    const std::vector<syntax::MacroDefinition>& macros = recordOf(document).macros;
    for (auto macro = macros.rbegin(); macro != macros.rend(); ++macro) {
        if (macro->name != name.text || !macro->isFunctionLike || !macro->range.valid()) continue;
        const std::string_view written = textOf(document.sources(), macro->range);
        return parsedSignature(excerptOf(written.substr(0, written.find(')') + 1)), {});
    }
    const std::optional<Use> use = useAt(document, name.range.begin);
    if (!use || use->decl == nullptr || use->decl->kind != DeclKind::Attribute) return std::nullopt;
    return parsedSignature(describe(use->decl), documentationOf(use->decl));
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
    const auto declOf = [](const sema::Term* term) {
        while (term->kind == sema::TermKind::Forward || term->kind == sema::TermKind::Backward) term = (*term)[0];
        return term->kind == sema::TermKind::Ref ? term->decl : nullptr;
    };
    std::optional<size_t> active;
    for (const sema::Term* candidate : candidates) {
        const bool isChosen = chosen != nullptr && declOf(chosen) == declOf(candidate);
        if (help.signatures.size() >= signatureLimit && !isChosen) continue;
        Described described = describeCallable(isChosen ? chosen : candidate);
        if (isChosen && described.parameters.size() > help.activeParameter) active = help.signatures.size();
        Decl* decl = declOf(candidate);
        help.signatures.push_back(
            {std::move(described.text), std::move(described.parameters), decl != nullptr ? documentationOf(decl) : ""});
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
    const std::optional<OpenCall> open = openCallAt(cursor);
    if (!open || cursor.isInComment) return std::nullopt;
    if (const Token& name = cursor.before(open->distance + 1); name.kind == TokenKind::Identifier) {
        if (const std::optional<CallSignature> signature = macroOrAttributeAt(document, name))
            return SignatureHelp{{*signature}, 0, open->commas};
    }
    std::optional<SignatureHelp> help;
    sema::Probe probe{document.file, offset};
    probe.onCall = [&](const syntax::Expr& call, sema::Terms candidates, const sema::Term* chosen) {
        if (!help && !candidates.empty()) help = helpFor(document, offset, call, candidates, chosen);
    };
    runProbe(document, probe);
    return help;
}

}  // namespace slanglens::server
