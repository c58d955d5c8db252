// Code actions, lenses, the commands behind them, and the requests that keep a view live.
#include <algorithm>
#include <array>

#include "base/cancellation.h"
#include "base/diagnostics/gradcheck.h"
#include "base/paths.h"
#include "protocol/uri.h"
#include "server/features/actions.h"
#include "server/features/derivative_tools.h"
#include "server/features/examples.h"
#include "server/features/pictures.h"
#include "server/features/setting_fixes.h"
#include "server/features/views.h"
#include "server/features/written_rule.h"
#include "server/lsp/examples.h"
#include "server/lsp/launches.h"
#include "server/lsp/live_values.h"
#include "server/lsp/previews.h"
#include "server/lsp/request.h"
#include "server/project/settings_file.h"
#include "server/system/files.h"

namespace slanglens::server {
namespace {

std::string optionalText(const Json& object, const char* key) {
    const Json& value = lookup(object, key);
    return value.is_null() ? "" : value.get<std::string>();
}

std::optional<uint32_t> optionalOffset(const Request& request, const Document& document, const Json& object) {
    const Json& position = lookup(object, "position");
    if (position.is_null()) return std::nullopt;
    return request.client.offset(document.source(), position);
}

RenderedView render(const Request& request, const Document& document, const Json& choice) {
    const std::string target = optionalText(choice, "target");
    if (!target.empty() && !parseTarget(target)) throw Refusal("'" + target + "' is not a target");
    return renderView(
        document, {choice.at("view").get<std::string>(), optionalText(choice, "entry"),
                   optionalText(choice, "function"), optionalOffset(request, document, choice), parseTarget(target)});
}

Json onViews(Request& request) {
    const Document document = request.document();
    const ViewChoices choices = viewChoices(document, optionalOffset(request, document, request.params));
    Json result = {{"views", Json::array()}, {"entryPoints", Json::array()}};
    for (const ViewInfo& view : choices.views) {
        result["views"].push_back({{"id", view.id}, {"title", view.title}, {"languageId", view.languageId}});
    }
    for (const EntryPointInfo& entry : choices.entryPoints) {
        result["entryPoints"].push_back(
            {{"name", entry.name}, {"stage", stageName(entry.stage)}, {"range", request.range(entry.range)}});
    }
    if (!choices.function.empty()) result["function"] = choices.function;
    return result;
}

Json onFunctions(Request& request) {
    const Document document = request.document();
    Json list = Json::array();
    for (const FunctionInfo& function : functionsOf(document)) {
        list.push_back({{"name", function.name},
                        {"parameters", function.parameters},
                        {"range", request.range(function.range)},
                        {"nameRange", request.range(function.nameRange)}});
    }
    return list;
}

Json onEmit(Request& request) {
    const Document document = request.document();
    const RenderedView view = render(request, document, request.params);
    std::string result = protocol::dump({{"text", view.text.text},
                                         {"languageId", view.languageId},
                                         {"diagnostics", request.diagnostics(view.diagnostics, document.file)}});
    result.back() = ',';
    result += R"("mappings":[)";
    // Many lines come from one place.
    std::map<std::tuple<FileId, uint32_t, uint32_t>, std::string> locations;
    for (size_t line = 0; line < view.text.lines.size(); ++line) {
        checkCancelled();
        const FileRange source = document.sources().resolve(view.text.lines[line]);
        if (!source.valid()) continue;
        std::string& members = locations[{source.file, source.begin, source.end}];
        if (members.empty()) members = protocol::dump(request.location(source)).substr(1);
        result += fmt::format(R"({}{{"line":{},{})", result.back() == '[' ? "" : ",", line, members);
    }
    return protocol::serialized(result += "]}");
}

Json onPlot(Request& request) {
    const Document document = request.document();
    const Json& params = request.params;
    gradcheck::PlotOptions options{optionalText(params, "input"), optionalText(params, "output")};
    if (!lookup(params, "from").is_null()) options.from = params.at("from").get<double>();
    if (!lookup(params, "to").is_null()) options.to = params.at("to").get<double>();
    for (const auto& held : lookup(params, "held").items()) options.held[held.key()] = held.value().get<double>();
    if (!lookup(params, "example").is_null()) options.example = params.at("example").get<size_t>();
    if (!request.client.isTrusted) options.example.reset();
    const gradcheck::Plot plot = plotAt(document, optionalOffset(request, document, params).value_or(0),
                                        optionalText(params, "function"), options);

    Json result = {{"function", plot.function}, {"mode", plot.isBackward ? "backward" : "forward"},
                   {"input", plot.input},       {"output", plot.output},
                   {"outputs", plot.outputs},   {"differences", Json::array()}};
    result["unchecked"] = plot.unchecked;
    result.update({{"from", plot.from}, {"to", plot.to}, {"examples", plot.examples}});
    if (plot.example) result["example"] = *plot.example;
    for (const auto& [name, value, hasDerivative, isElement] : plot.inputs) {
        result["inputs"].push_back({{"name", name}, {"value", value}, {"hasDerivative", hasDerivative}});
        if (isElement) result["inputs"].back()["isElement"] = true;
    }
    const auto orNull = [](std::optional<double> number) { return number ? Json(*number) : Json(); };
    for (const auto& [x, value, derivative] : plot.samples)
        result["samples"].push_back({{"x", x}, {"value", orNull(value)}, {"derivative", orNull(derivative)}});
    for (const auto& [x, slope, agrees] : plot.differences)
        result["differences"].push_back({{"x", x}, {"slope", slope}, {"agrees", agrees}});
    return result;
}

Json onDrawable(Request& request) { return drawableNamesOf(request.document()); }
Json onRender(Request& request) { return request.previews->render(request); }
Json onCloseRender(Request& request) { return request.previews->close(request); }
Json onPixel(Request& request) { return request.previews->pixel(request); }

Json onProfiles(Request& request) {
    const std::string path = request.pathAt(request.params.at("textDocument").at("uri"));
    Project& project = request.analysis.project();
    return {{"profiles", project.profilesFor(path)}, {"active", project.settingsFor(path).profile}};
}

Json showView(Request& request, const Json& argument) {
    const Document document = request.documentAt(argument.at("uri"));
    if (!argument.contains("view")) {
        request.question = {"Which view?", {}};
        for (const pipeline::View* view : viewsToOffer(document, optionalOffset(request, document, argument))) {
            Json params = request.params;
            params["arguments"][0]["view"] = view->id;
            request.question->answers.emplace_back(view->title, std::move(params));
        }
        return nullptr;
    }
    const RenderedView view = render(request, document, argument);
    refuseOnError(document, view.diagnostics);
    const std::string path =
        fmt::format("{}/views/{:016x}/{}", cacheFolder(), std::hash<std::string>()(document.path()), view.fileName);
    writeReadOnlyFile(path, view.text.text);
    const std::string uri = protocol::uriOfPath(path);
    if (request.client.can("window/showDocument/support")) {
        request.client.connection.request("window/showDocument", {{"uri", uri}, {"takeFocus", true}});
    } else {
        request.client.show(Client::MessageType::Info, "The view is in " + uri);
    }
    return uri;
}

Json reproductionJson(Request& request, const Document& document, const gradcheck::Reproduction& input) {
    const FileRange home = document.sources().resolve(input.function);
    Json flags = Json::array();
    for (const std::string& uniform : input.call.uniforms) {
        flags.push_back("--set");
        flags.push_back(uniform);
    }
    return {{"uri", request.uri(home.valid() ? home.file : document.file)},
            {"call", input.call.expression},
            {"args", flags},
            {"rules", input.needsSlangcRules ? "slangc" : "slanglens"}};
}

Json checkGradient(Request& request, const Json& argument) {
    const Document document = request.documentAt(argument.at("uri"));
    const uint32_t offset = request.client.offset(document.source(), argument.at("position"));
    const GradientVerdict verdict = checkGradientAt(document, offset, request.client.isTrusted);
    if (const OpenDocument* open = request.snapshot.findByPath(document.path()))
        open->failedChecks->add(document, offset, verdict.result.reproductions);
    const Diagnostics& found = verdict.result.diagnostics;
    const bool warns = verdict.result.tally().notFinite > 0;
    request.client.show(found.hasErrors() ? Client::MessageType::Error
                        : warns           ? Client::MessageType::Warning
                                          : Client::MessageType::Info,
                        verdict.summary);
    // A message shows one line, so the cursor goes to the rule or the operation that it blames.
    for (const Diagnostic& diagnostic : found.items()) {
        const FileRange where = document.sources().resolve(diagnostic.range);
        const bool isBlamed =
            found.hasErrors() ? diagnostic.severity == Severity::Error : diagnostic.kind == &diag::notFinite;
        if (!isBlamed || !where.valid() || !request.client.can("window/showDocument/support")) continue;
        request.client.connection.request("window/showDocument",
                                          {{"uri", request.uri(where.file)}, {"selection", request.range(where)}});
        break;
    }
    Json listed = request.diagnostics(found, document.file);
    for (size_t i = 0; i < found.size(); ++i) {
        if (const gradcheck::Reproduction* input = verdict.result.reproductionOf(found.items()[i]))
            listed[i]["data"] = reproductionJson(request, document, *input);
    }
    return {{"summary", verdict.summary}, {"diagnostics", listed}};
}

Json insertDerivative(Request& request, const Json& argument) {
    const Document document = request.documentAt(argument.at("uri"));
    const std::vector<TextEdit> edits =
        generatedRule(document, request.client.offset(document.source(), argument.at("position")),
                      argument.at("view").get<std::string>());
    return applyEdits(request, edits, "Insert derivative");
}

/// For a client whose code actions can only be commands.
Json applyEdit(Request& request, const Json& argument) {
    const OpenDocument* open = request.snapshot.findByUri(argument.at("uri").get<std::string>());
    if (open != nullptr && lookup(argument, "version") != open->version)
        throw Refusal("the text has changed meanwhile; try again");
    request.client.connection.request("workspace/applyEdit", {{"edit", argument.at("edit")}});
    return nullptr;
}

Json selectProfile(Request& request, const Json& argument) {
    const Json& name = lookup(argument, "name");
    request.analysis.project().selectProfile(name.is_null() ? std::nullopt : std::optional(name.get<std::string>()));
    return nullptr;
}

Json showSettings(Request& request, const std::string& path) {
    const std::string uri = request.snapshot.uriOf(path);
    if (request.client.can("window/showDocument/support")) {
        request.client.connection.request("window/showDocument", {{"uri", uri}, {"takeFocus", true}});
    } else {
        request.client.show(Client::MessageType::Info, "Review the settings in " + uri);
    }
    return uri;
}

Json addSetting(Request& request, const Json& argument) {
    const auto key = argument.at("key").get<std::string>();
    if (key != "slang.predefinedMacros" && key != "slang.additionalSearchPaths")
        throw Refusal("'" + key + "' cannot be added to");
    return showSettings(request, addToSetting(request.analysis.project(), request.pathAt(argument.at("uri")), key,
                                              argument.at("value").get<std::string>()));
}

Json initSettings(Request& request, const Json& argument) {
    Project& project = request.analysis.project();
    const std::vector<std::string> roots = project.roots();
    const Json& uri = lookup(argument, "uri");
    const std::string root = !uri.is_null()  ? project.workspaceOf(request.pathAt(uri))
                             : roots.empty() ? ""
                                             : roots.front();
    if (root.empty()) throw Refusal("open the project's folder first");
    const std::string path = writeFoundSettings(root);
    project.refreshSettingsFiles();
    return showSettings(request, path);
}

struct NamedCommand {
    std::string_view name;
    Json (*run)(Request&, const Json& argument);
};
/// The first are in the order of `Command::Kind`.
constexpr std::array commands{
    NamedCommand{"slanglens.showView", showView},
    NamedCommand{"slanglens.gradcheck", checkGradient},
    NamedCommand{"slanglens.insertDerivative", insertDerivative},
    NamedCommand{"slanglens.render", renderToFile},
    NamedCommand{"slanglens.recordExample", recordExample},
    NamedCommand{"slanglens.addExample", addPixelExample},
    NamedCommand{"slanglens.applyEdit", applyEdit},
    NamedCommand{"slanglens.selectProfile", selectProfile},
    NamedCommand{"slanglens.addSetting", addSetting},
    NamedCommand{"slanglens.chooseExample", chooseValues<ValueScope::Example>},
    NamedCommand{"slanglens.chooseCall", chooseValues<ValueScope::Call>},
    NamedCommand{"slanglens.chooseTrip", chooseValues<ValueScope::Trip>},
    NamedCommand{"slanglens.init", initSettings},
    NamedCommand{"slanglens.debug", showLaunch},
};

Json onExecuteCommand(Request& request) {
    const auto name = request.params.at("command").get<std::string>();
    for (const NamedCommand& command : commands) {
        if (command.name != name) continue;
        const bool isBare = command.run == initSettings && lookup(request.params, "arguments").empty();
        return command.run(request, isBare ? Json::object() : request.params.at("arguments").at(0));
    }
    throw Refusal("there is no command " + name);
}

Json commandJson(Request& request, const Document& document, const Command& command) {
    Json argument = {{"uri", request.uri(document.file)}};
    if (!command.view.empty()) argument["view"] = command.view;
    if (!command.entry.empty()) argument["entry"] = command.entry;
    if (command.subject.valid()) argument["position"] = request.position(document.file, command.subject.begin);
    return {{"title", command.title},
            {"command", commands[static_cast<size_t>(command.kind)].name},
            {"arguments", Json::array({argument})}};
}

/// A client that cannot be asked for a view gets an action for each.
std::vector<Command> commandsFor(const Client& client, const Document& document, uint32_t offset) {
    std::vector<Command> all;
    for (const Command& command : commandsAt(document, offset)) {
        if (command.kind != Command::Kind::ShowView || !client.can("experimental/listViews")) {
            all.push_back(command);
            continue;
        }
        for (const pipeline::View* view : viewsToOffer(document, offset))
            all.push_back(
                {command.kind, fmt::format("Show view: {}", view->title), command.subject, std::string(view->id)});
    }
    return all;
}

Json onCodeAction(Request& request) {
    const Document document = request.document();
    const FileRange range = request.rangeIn(document);
    const Json& only = lookup(request.params, "context/only");
    const auto isWanted = [&](std::string_view kind) {
        return only.empty() || std::any_of(only.begin(), only.end(), [&](const Json& prefix) {
                   return kind.starts_with(prefix.get<std::string>());
               });
    };
    const bool takesActions =
        !lookup(request.client.capabilities, "textDocument/codeAction/codeActionLiteralSupport").is_null();
    const bool takesEdits = request.client.can("workspace/applyEdit");
    Json list = Json::array();
    const auto add = [&](const char* kind,
                         const std::function<std::vector<CodeAction>(const Document&, FileRange)>& find) {
        if (!isWanted(kind) || (!takesActions && !takesEdits)) return;
        for (const CodeAction& action : find(document, range)) {
            Json item = {{"edit", request.workspaceEdit(action.edits)}};
            if (!takesActions) {
                item["uri"] = request.uri(document.file);
                if (const OpenDocument* open = request.snapshot.findByPath(document.path()))
                    item["version"] = open->version;
                list.push_back(
                    {{"title", action.title}, {"command", "slanglens.applyEdit"}, {"arguments", Json::array({item})}});
                continue;
            }
            item.update({{"title", action.title}, {"kind", kind}});
            if (action.isPreferred && request.client.can("textDocument/codeAction/isPreferredSupport"))
                item["isPreferred"] = true;
            if (action.diagnostic) item["diagnostics"].push_back(request.diagnostic(*action.diagnostic, document.file));
            list.push_back(std::move(item));
        }
    };
    add("quickfix", quickFixes);
    for (const SettingFix& fix : isWanted("quickfix") ? settingFixes(document, range) : std::vector<SettingFix>()) {
        const Json argument = {{"uri", request.uri(document.file)}, {"key", fix.key}, {"value", fix.value}};
        const Json call = {
            {"title", fix.title}, {"command", "slanglens.addSetting"}, {"arguments", Json::array({argument})}};
        const Json diagnostics = Json::array({request.diagnostic(fix.diagnostic, document.file)});
        list.push_back(
            takesActions
                ? Json{{"title", fix.title}, {"kind", "quickfix"}, {"command", call}, {"diagnostics", diagnostics}}
                : call);
    }
    if (const OpenDocument* open = request.snapshot.findByPath(document.path()))
        add("quickfix", std::bind_front(&FailedChecks::actions, open->failedChecks));
    add("refactor.rewrite", refactorings);
    add("refactor.rewrite", exampleActions);
    for (const Json& call : request.values->commandsAt(request, document, range.begin)) {
        if (isWanted("source"))
            list.push_back(takesActions ? Json{{"title", call["title"]}, {"kind", "source"}, {"command", call}} : call);
    }
    for (const Command& command : commandsFor(request.client, document, range.begin)) {
        // Editors show no light bulb for a source action, and these apply almost everywhere.
        const bool isEdit =
            command.kind == Command::Kind::InsertDerivative || command.kind == Command::Kind::RecordExample;
        if (command.kind == Command::Kind::RecordExample && !request.client.isTrusted) continue;
        const char* kind = isEdit ? "refactor.rewrite" : "source";
        if (!isWanted(kind) || (isEdit && !takesEdits)) continue;
        const Json call = commandJson(request, document, command);
        list.push_back(takesActions ? Json{{"title", command.title}, {"kind", kind}, {"command", call}} : call);
    }
    return list;
}

Json onCodeLens(Request& request) {
    const Document document = request.document();
    Json list = Json::array();
    for (const Command& command : codeLenses(document)) {
        list.push_back(
            {{"range", request.range(command.subject)}, {"command", commandJson(request, document, command)}});
    }
    addDebugLenses(request, document, list);
    return list;
}

Json codeActionOptions(const Client& client) {
    // Only a client that says it knows the options may get them.
    if (lookup(client.capabilities, "textDocument/codeAction/codeActionLiteralSupport").is_null()) return true;
    return {{"codeActionKinds", {"quickfix", "refactor.rewrite", "source"}}};
}

Json commandOptions(const Client&) { return {{"commands", commandNames()}}; }

constexpr std::array handlers{
    Handler{"textDocument/codeAction", Lane::Decoration, onCodeAction, {"codeActionProvider", codeActionOptions}},
    Handler{"textDocument/codeLens", Lane::Decoration, onCodeLens, {"codeLensProvider", noOptions}},
    Handler{"workspace/executeCommand", Lane::Slow, onExecuteCommand, {"executeCommandProvider", commandOptions}},
    Handler{"slanglens/views", Lane::Quick, onViews, "experimental/slanglens/views"},
    Handler{"slanglens/functions", Lane::Slow, onFunctions, "experimental/slanglens/functions"},
    Handler{"slanglens/emit", Lane::Slow, onEmit, "experimental/slanglens/emit"},
    Handler{"slanglens/plot", Lane::Slow, onPlot, "experimental/slanglens/plot"},
    Handler{"slanglens/examples", Lane::Slow, thenTrim<listExamples>, "experimental/slanglens/examples"},
    Handler{"slanglens/test", Lane::Slow, thenTrim<testExamples>, "experimental/slanglens/examples"},
    Handler{"slanglens/drawable", Lane::Quick, onDrawable, "experimental/slanglens/render"},
    Handler{"slanglens/render", Lane::Drawing, onRender, "experimental/slanglens/render"},
    Handler{"slanglens/closeRender", Lane::Drawing, onCloseRender, "experimental/slanglens/render"},
    Handler{"slanglens/pixel", Lane::Quick, onPixel, "experimental/slanglens/render"},
    Handler{"slanglens/launches", Lane::Quick, onLaunches, "experimental/slanglens/launches"},
    Handler{"slanglens/profiles", Lane::Quick, onProfiles, "experimental/slanglens/profiles"},
};

}  // namespace

std::span<const Handler> actionHandlers() { return handlers; }

Json commandNames() {
    Json names;
    for (const NamedCommand& command : commands) names.push_back(command.name);
    return names;
}

}  // namespace slanglens::server
