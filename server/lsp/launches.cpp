#include "server/lsp/launches.h"

#include "server/features/debug_starts.h"

namespace slanglens::server {
namespace {

Json launchOf(const Document& document, const DebugStart& start) {
    Json launch = {{"type", "slanglens"},
                   {"request", "launch"},
                   {"name", start.entry.empty() ? start.expression : start.entry},
                   {"program", document.path()},
                   {"stopOnEntry", true}};
    if (!start.entry.empty()) {
        launch["entry"] = start.entry;
        return launch;
    }
    // The adapter counts UTF-16 units, whatever this client does.
    ColumnCounter columns(Encoding::Utf16);
    launch.update({{"expression", start.expression},
                   {"grad", start.hasGradient},
                   {"position", positionIn(document.source(), start.name.begin, columns)}});
    return launch;
}

}  // namespace

Json onLaunches(Request& request) {
    const Document document = request.document();
    std::vector<DebugStart> starts = debugStartsOf(document);
    if (!lookup(request.params, "position").is_null()) {
        const uint32_t offset = request.offsetIn(document);
        for (const auto part : {&DebugStart::extent, &DebugStart::place}) {
            const auto isElsewhere = [&](const DebugStart& start) {
                return !(start.*part).touches(document.file, offset);
            };
            if (!std::ranges::all_of(starts, isElsewhere)) std::erase_if(starts, isElsewhere);
        }
    }
    Json list = Json::array();
    for (const DebugStart& start : starts) list.push_back(launchOf(document, start));
    return list;
}

void addDebugLenses(Request& request, const Document& document, Json& lenses) {
    if (!document.settings().codeLens || isBuiltinPath(document.path())) return;
    for (const DebugStart& start : debugStartsOf(document)) {
        const Json command = {{"title", "debug"},
                              {"command", "slanglens.debug"},
                              {"arguments", Json::array({launchOf(document, start)})}};
        lenses.push_back({{"range", request.range(start.place)}, {"command", command}});
    }
}

Json showLaunch(Request& request, const Json& launch) {
    request.client.show(Client::MessageType::Info, "Launch 'slanglens dap' with " + protocol::dump(launch));
    return launch;
}

Json launchOfFinding(const Diagnostic& finding) {
    const std::optional<Suspect> suspect = suspectOf(finding);
    if (!suspect) return nullptr;
    return {{suspect->isPixel ? "pixel" : "thread", suspect->coordinates}, {"stopOn", Json::array({suspect->filter})}};
}

}  // namespace slanglens::server
