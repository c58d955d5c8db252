// The requests that read code and lead elsewhere in it.
#include <array>

#include "server/features/costs.h"
#include "server/features/hierarchy.h"
#include "server/features/hover.h"
#include "server/features/navigation.h"
#include "server/features/references.h"
#include "server/features/symbols.h"
#include "server/lsp/kinds.h"
#include "server/lsp/live_values.h"
#include "server/lsp/request.h"

namespace slanglens::server {
namespace {

Json onHover(Request& request) {
    const Document document = request.document();
    const auto link = [&](FileRange range) {
        return fmt::format("{}#L{}", request.uri(range.file),
                           document.sources().file(range.file).lineColumn(range.begin).line + 1);
    };
    const uint32_t offset = request.offsetIn(document);
    std::optional<Hover> found = hover(document, offset, link);
    const OpenDocument* open = request.snapshot.findByPath(document.path());
    if (const std::optional<CostNote> cost = open != nullptr ? open->costs->find(offset) : std::nullopt) {
        found = Hover{{document.file, cost->begin, cost->end},
                      (found ? found->markdown + "\n\n---\n\n" : "") + cost->markdown};
    }
    if (const std::optional<Hover> value = request.values->hover(request, document, offset))
        found = found ? Hover{found->range, found->markdown + "\n\n---\n\n" + value->markdown} : value;
    if (!found) return nullptr;
    return {{"contents", request.markup(found->markdown, "textDocument/hover/contentFormat")},
            {"range", request.range(found->range)}};
}

template <std::vector<FileRange> (*find)(const Document&, uint32_t)>
Json onJump(Request& request) {
    const Document document = request.document();
    return request.locations(find(document, request.offsetIn(document)));
}

Json onLinks(Request& request) {
    Json list = Json::array();
    for (const DocumentLink& link : documentLinks(request.document())) {
        list.push_back({{"range", request.range(link.range)}, {"target", request.uri(link.target)}});
    }
    return list;
}

Json onReferences(Request& request) {
    const Document document = request.document();
    const bool wantsDeclarations = lookup(request.params, "context/includeDeclaration") != false;
    Json list = Json::array();
    for (const Occurrence& occurrence : references(document, request.offsetIn(document))) {
        if (wantsDeclarations || !occurrence.isDeclaration) list.push_back(request.location(occurrence.range));
    }
    return list;
}

Json onHighlight(Request& request) {
    const Document document = request.document();
    Json list = Json::array();
    for (const Occurrence& occurrence : highlights(document, request.offsetIn(document))) {
        const int useKind = occurrence.isWrite ? 3 : 2;
        list.push_back({{"range", request.range(occurrence.range)}, {"kind", occurrence.isDeclaration ? 1 : useKind}});
    }
    return list;
}

Json outlineItem(Request& request, const Symbol& symbol) {
    Json item = {{"name", symbol.name},
                 {"detail", symbol.detail},
                 {"kind", numbersOf(symbol.kind).symbol},
                 {"range", request.range(symbol.range)},
                 {"selectionRange", request.range(symbol.nameRange)}};
    for (const Symbol& child : symbol.children) item["children"].push_back(outlineItem(request, child));
    return item;
}

void appendFlat(Request& request, const Symbol& symbol, FileRange Symbol::* range, Json& list) {
    list.push_back({{"name", symbol.name},
                    {"kind", numbersOf(symbol.kind).symbol},
                    {"location", request.location(symbol.*range)},
                    {"containerName", symbol.container}});
    for (const Symbol& child : symbol.children) appendFlat(request, child, range, list);
}

Json onDocumentSymbols(Request& request) {
    const bool isNested = request.client.can("textDocument/documentSymbol/hierarchicalDocumentSymbolSupport");
    Json list = Json::array();
    for (const Symbol& symbol : documentSymbols(request.document())) {
        isNested ? list.push_back(outlineItem(request, symbol)) : appendFlat(request, symbol, &Symbol::range, list);
    }
    return list;
}

Json onWorkspaceSymbols(Request& request) {
    Json list = Json::array();
    for (const Symbol& symbol : workspaceSymbols(request.analysis, request.params.at("query").get<std::string>())) {
        appendFlat(request, symbol, &Symbol::nameRange, list);
    }
    return list;
}

Json hierarchyItem(Request& request, const Symbol& symbol) {
    Json item = outlineItem(request, symbol);
    item["uri"] = request.uri(symbol.range.file);
    return item;
}

template <std::optional<Symbol> (*find)(const Document&, uint32_t)>
Json onPrepareHierarchy(Request& request) {
    const Document document = request.document();
    const std::optional<Symbol> symbol = find(document, request.offsetIn(document));
    return symbol ? Json::array({hierarchyItem(request, *symbol)}) : Json();
}

template <typename Result>
Result fromItem(Request& request, Result (*find)(const Document&, uint32_t)) {
    const Json& item = request.params.at("item");
    const Document document = request.documentAt(item.at("uri"));
    return find(document, request.client.offset(document.source(), item.at("selectionRange").at("start")));
}

Json callList(Request& request, const std::vector<CallEdge>& edges, const char* direction) {
    Json list = Json::array();
    for (const CallEdge& edge : edges) {
        Json sites = Json::array();
        for (const FileRange& site : edge.sites) sites.push_back(request.range(site));
        list.push_back({{direction, hierarchyItem(request, edge.other)}, {"fromRanges", std::move(sites)}});
    }
    return list;
}

Json onIncomingCalls(Request& request) { return callList(request, fromItem(request, incomingCalls), "from"); }
Json onOutgoingCalls(Request& request) { return callList(request, fromItem(request, outgoingCalls), "to"); }

template <std::vector<Symbol> (*find)(const Document&, uint32_t)>
Json onRelatedTypes(Request& request) {
    Json list = Json::array();
    for (const Symbol& symbol : fromItem(request, find)) list.push_back(hierarchyItem(request, symbol));
    return list;
}

constexpr std::array handlers{
    Handler{"textDocument/hover", Lane::Quick, onHover, "hoverProvider"},
    Handler{"textDocument/definition", Lane::Quick, onJump<definitions>, "definitionProvider"},
    Handler{"textDocument/declaration", Lane::Quick, onJump<declarations>, "declarationProvider"},
    Handler{"textDocument/typeDefinition", Lane::Quick, onJump<typeDefinitions>, "typeDefinitionProvider"},
    Handler{"textDocument/implementation", Lane::Slow, onJump<implementations>, "implementationProvider"},
    Handler{"textDocument/documentLink", Lane::Decoration, onLinks, {"documentLinkProvider", noOptions}},
    Handler{"textDocument/references", Lane::Slow, thenTrim<onReferences>, "referencesProvider"},
    Handler{"textDocument/documentHighlight", Lane::Decoration, onHighlight, "documentHighlightProvider"},
    Handler{"textDocument/documentSymbol", Lane::Quick, onDocumentSymbols, "documentSymbolProvider"},
    Handler{"workspace/symbol", Lane::Slow, onWorkspaceSymbols, "workspaceSymbolProvider"},
    Handler{"textDocument/prepareCallHierarchy", Lane::Quick, onPrepareHierarchy<callableAt>, "callHierarchyProvider"},
    Handler{"callHierarchy/incomingCalls", Lane::Slow, onIncomingCalls, "callHierarchyProvider"},
    Handler{"callHierarchy/outgoingCalls", Lane::Slow, onOutgoingCalls, "callHierarchyProvider"},
    Handler{"textDocument/prepareTypeHierarchy", Lane::Quick, onPrepareHierarchy<typeAt>, "typeHierarchyProvider"},
    Handler{"typeHierarchy/supertypes", Lane::Slow, onRelatedTypes<supertypes>, "typeHierarchyProvider"},
    Handler{"typeHierarchy/subtypes", Lane::Slow, onRelatedTypes<subtypes>, "typeHierarchyProvider"},
};

}  // namespace

std::span<const Handler> navigationHandlers() { return handlers; }

}  // namespace slanglens::server
