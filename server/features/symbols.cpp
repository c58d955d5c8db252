#include "server/features/symbols.h"

#include <algorithm>
#include <tuple>

#include "server/features/support/describe.h"
#include "server/features/support/directives.h"
#include "server/features/support/matching.h"
#include "server/features/support/uses.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

constexpr size_t resultLimit = 500;

std::string detailOf(Decl* decl) {
    if (decl->kind == DeclKind::Variable || decl->kind == DeclKind::Property || decl->kind == DeclKind::TypeAlias) {
        return sema::toString(sema::typeOf(decl));
    }
    if (decl->kind != DeclKind::Function && decl->kind != DeclKind::Constructor && decl->kind != DeclKind::Subscript) {
        return decl->kind == DeclKind::Extension ? "extension" : "";
    }
    const sema::Signature signature = sema::signatureOf(sema::selfRef(decl));
    std::vector<std::string> parameters;
    for (const sema::SignatureParameter& parameter : signature.parameters)
        parameters.push_back(describeParameter(parameter, false));
    return fmt::format("({}) -> {}", joined(parameters, ", "), sema::toString(signature.result));
}

void appendOutline(const Document& document, Decl* parent, std::vector<Symbol>& list) {
    for (Decl* member : writtenMembersOf(parent)) {
        if (nameRangeOf(member).file != document.file) {
            appendOutline(document, member, list);
        } else if (member->kind != DeclKind::Accessor) {
            Symbol symbol = symbolOf(member);
            symbol.detail = detailOf(member);
            appendOutline(document, member, symbol.children);
            list.push_back(std::move(symbol));
        }
    }
}

std::vector<Symbol> macrosOf(const Document& document) {
    std::vector<Symbol> list;
    for (const syntax::MacroDefinition& macro : recordOf(document).macros) {
        const bool isNew = list.empty() || list.back().range.begin < macro.range.begin;
        if (macro.nameRange.file == document.file && isNew)
            list.push_back({macro.name.str(), {}, {}, SymbolKind::Macro, macro.range, macro.nameRange, {}});
    }
    return list;
}

}  // namespace

std::vector<Symbol> documentSymbols(const Document& document) {
    std::vector<Symbol> list = macrosOf(document);
    appendOutline(document, document.module.root, list);
    std::sort(list.begin(), list.end(),
              [](const Symbol& a, const Symbol& b) { return a.nameRange.begin < b.nameRange.begin; });
    return list;
}

std::vector<Symbol> workspaceSymbols(Analysis& analysis, std::string_view query) {
    const size_t separator = query.find_last_of(".:");
    const std::string_view name = query.substr(separator + 1);
    const std::string_view container =
        separator == std::string_view::npos ? "" : query.substr(0, query.find_first_of(".:"));
    std::vector<std::pair<Match, Symbol>> matches;
    for (const Document& document : documentsWith(analysis, "")) {
        const auto consider = [&](Match quality, Symbol symbol) {
            if (matchName(container, symbol.container)) matches.emplace_back(quality, std::move(symbol));
        };
        forEachDeclIn(document, wholeOf(document), [&](Decl* decl) {
            if (decl->name.empty() || decl->kind == DeclKind::Accessor) return;
            if (const auto quality = matchName(name, decl->name.text())) consider(*quality, symbolOf(decl));
        });
        for (Symbol& macro : macrosOf(document)) {
            if (const auto quality = matchName(name, macro.name)) consider(*quality, std::move(macro));
        }
    }
    const auto orderOf = [](const auto& match) {
        return std::tuple(match.first, match.second.name.size(), std::string_view(match.second.name),
                          std::string_view(match.second.container));
    };
    std::sort(matches.begin(), matches.end(), [&](const auto& a, const auto& b) { return orderOf(a) < orderOf(b); });
    std::vector<Symbol> list;
    for (auto& match : matches) {
        if (list.size() < resultLimit) list.push_back(std::move(match.second));
    }
    return list;
}

}  // namespace slanglens::server
