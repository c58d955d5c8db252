// The requests whose answers an editor draws over the text.
#include <algorithm>
#include <array>

#include "server/features/inlay_hints.h"
#include "server/features/semantic_tokens.h"
#include "server/features/structure.h"
#include "server/lsp/kinds.h"
#include "server/lsp/live_values.h"
#include "server/lsp/request.h"

namespace slanglens::server {
namespace {

constexpr std::array<std::string_view, 16> tokenTypes{
    "namespace", "type",     "struct",   "interface", "enum",  "enumMember", "typeParameter", "function",
    "method",    "property", "variable", "parameter", "macro", "decorator",  "keyword",       "operator"};

struct TokenModifier {
    std::string_view name;
    bool SemanticToken::* member;
};
constexpr std::array tokenModifiers{
    TokenModifier{"declaration", &SemanticToken::isDeclaration},
    TokenModifier{"readonly", &SemanticToken::isReadOnly},
    TokenModifier{"static", &SemanticToken::isStatic},
    TokenModifier{"defaultLibrary", &SemanticToken::isBuiltin},
    TokenModifier{"modification", &SemanticToken::isWritten},
    TokenModifier{"active", &SemanticToken::isActive},
};

Json onSemanticTokens(Request& request) {
    const Document document = request.document();
    const auto units = [&](uint32_t begin, uint32_t end) {
        return countUnits(document.text().substr(begin, end - begin), request.client.encoding);
    };
    std::vector<size_t> data;
    uint32_t previousLine = 0;
    uint32_t previousBegin = 0;
    for (const SemanticToken& token : semanticTokens(document, request.rangeIn(document))) {
        const uint32_t line = document.source().lineColumn(token.range.begin).line;
        if (line != previousLine) previousBegin = document.source().lineStart(line);
        size_t modifiers = 0;
        for (size_t bit = 0; bit < tokenModifiers.size(); ++bit) {
            modifiers |= static_cast<size_t>(token.*tokenModifiers[bit].member) << bit;
        }
        const auto type =
            std::find(tokenTypes.begin(), tokenTypes.end(), numbersOf(token.kind).token) - tokenTypes.begin();
        data.insert(data.end(), {line - previousLine, units(previousBegin, token.range.begin),
                                 units(token.range.begin, token.range.end), static_cast<size_t>(type), modifiers});
        previousLine = line;
        previousBegin = token.range.begin;
    }
    Json result;
    result["data"] = data;
    return result;
}

Json onInlayHints(Request& request) {
    const Document document = request.document();
    Json list = Json::array();
    const OpenDocument* open = request.snapshot.findByPath(document.path());
    for (const InlayHint& hint :
         inlayHints(document, request.rangeIn(document), open != nullptr ? open->costs.get() : nullptr)) {
        Json item = {{"position", request.position(document.file, hint.offset)}, {"label", hint.label}};
        switch (hint.kind) {
        case InlayHint::Kind::Type: item["kind"] = 1; break;
        case InlayHint::Kind::Parameter: item.update({{"kind", 2}, {"paddingRight", true}}); break;
        case InlayHint::Kind::Cost: item["paddingLeft"] = true; break;
        }
        if (!hint.tooltip.empty()) item["tooltip"] = {{"kind", "markdown"}, {"value", hint.tooltip}};
        list.push_back(std::move(item));
    }
    request.values->addHints(request, document, request.rangeIn(document), list);
    return list;
}

Json onFolding(Request& request) {
    constexpr std::array kinds{"", "comment", "imports", "region"};
    Json list = Json::array();
    for (const Fold& fold : folds(request.document())) {
        list.push_back({{"startLine", fold.firstLine}, {"endLine", fold.lastLine}});
        if (fold.kind != Fold::Kind::Code) list.back()["kind"] = kinds[static_cast<size_t>(fold.kind)];
    }
    return list;
}

Json onSelectionRanges(Request& request) {
    const Document document = request.document();
    Json list = Json::array();
    for (const Json& position : request.params.at("positions")) {
        const std::vector<FileRange> ranges =
            selectionRanges(document, request.client.offset(document.source(), position));
        Json chain;
        for (auto range = ranges.rbegin(); range != ranges.rend(); ++range) {
            Json inner = {{"range", request.range(*range)}};
            if (!chain.is_null()) inner["parent"] = std::move(chain);
            chain = std::move(inner);
        }
        list.push_back(std::move(chain));
    }
    return list;
}

Json semanticTokensOptions(const Client&) {
    Json modifiers;
    for (const TokenModifier& modifier : tokenModifiers) modifiers.push_back(modifier.name);
    return {{"legend", {{"tokenTypes", tokenTypes}, {"tokenModifiers", modifiers}}}, {"full", true}, {"range", true}};
}

constexpr std::array handlers{
    Handler{"textDocument/semanticTokens/full",
            Lane::Decoration,
            onSemanticTokens,
            {"semanticTokensProvider", semanticTokensOptions}},
    Handler{"textDocument/semanticTokens/range", Lane::Decoration, onSemanticTokens, "semanticTokensProvider"},
    Handler{"textDocument/inlayHint", Lane::SlowDecoration, onInlayHints, "inlayHintProvider"},
    Handler{"textDocument/foldingRange", Lane::Decoration, onFolding, "foldingRangeProvider"},
    Handler{"textDocument/selectionRange", Lane::Quick, onSelectionRanges, "selectionRangeProvider"},
};

}  // namespace

std::span<const Handler> decorationHandlers() { return handlers; }

}  // namespace slanglens::server
