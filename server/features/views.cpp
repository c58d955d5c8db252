#include "server/features/views.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/paths.h"
#include "pipeline/views.h"
#include "sema/check.h"
#include "sema/header.h"
#include "server/features/support/declarations.h"
#include "server/system/text.h"

namespace slanglens::server {

pipeline::Selection selectionOf(const std::string& path, const Settings& settings) {
    pipeline::Selection selection;
    selection.path = path;
    selection.conformances = settings.conformances;
    selection.matrixLayout = settings.matrixLayout;
    selection.targetProfile = settings.targetProfile;
    selection.capabilities = settings.capabilities;
    return selection;
}

ViewChoices viewChoices(const Document& document, std::optional<uint32_t> offset) {
    ViewChoices choices;
    for (const pipeline::View& view : pipeline::allViews()) {
        if (view.id != "spirv") choices.views.push_back({view.id, view.title, view.languageId});
    }
    for (const sema::EntryPoint& entry : sema::entryPointsOf(document.module)) {
        const FileRange place = nameRangeOf(entry.function);
        if (place.file == document.file)
            choices.entryPoints.push_back({qualifiedName(entry.function), entry.stage, place});
    }
    if (Decl* function = offset ? functionAround(document, *offset) : nullptr)
        choices.function = qualifiedName(function);
    return choices;
}

std::vector<FunctionInfo> functionsOf(const Document& document) {
    std::vector<FunctionInfo> functions;
    forEachDeclIn(document, wholeOf(document), [&](Decl* decl) {
        if (!isCallable(decl) || nameRangeOf(decl).file != document.file) return;
        checkCancelled();
        std::vector<std::string> types;
        for (Decl* parameter : sema::parametersOf(decl)) types.push_back(sema::toString(sema::typeOf(parameter)));
        functions.push_back({qualifiedName(decl), joined(types, ", "), extentOf(decl), nameRangeOf(decl)});
    });
    return functions;
}

RenderedView renderView(const Document& document, const ViewQuery& query) {
    // The protocol carries text.
    const pipeline::View* view = pipeline::findView(query.view == "spirv" ? "spirv-asm" : query.view);
    if (view == nullptr) throw Refusal("there is no view '" + query.view + "'");
    const Settings settings = document.settings();
    pipeline::ViewRequest request;
    request.view = view->id;
    request.target = query.target;
    if (!query.target && !settings.targets.empty()) request.target = settings.targets.front();
    pipeline::Selection& selection = request.selection;
    selection = selectionOf(document.path(), settings);
    selection.function = query.function;

    std::string subject = query.entry.empty() ? query.function : query.entry;
    if (!query.entry.empty()) selection.entries.push_back(query.entry);
    Decl* function = query.offset ? functionAround(document, *query.offset) : nullptr;
    // Of several overloads, a name means the one at the cursor.
    if (function != nullptr && query.entry.empty() &&
        (query.function.empty() || query.function == qualifiedName(function))) {
        subject = qualifiedName(function);
        selection.function.clear();
        const std::vector<sema::EntryPoint> entries = sema::entryPointsOf(document.module);
        if (std::any_of(entries.begin(), entries.end(),
                        [&](const sema::EntryPoint& entry) { return entry.function == function; })) {
            selection.entries.push_back(subject);
        } else {
            selection.declaration = function;
        }
    }

    std::string name(fileName(selection.path));
    name = name.substr(0, name.rfind('.')) + (subject.empty() ? "" : "." + subject);
    std::replace_if(name.begin(), name.end(), [](char c) { return !isWordCharacter(c) && c != '.' && c != '-'; }, '_');
    const std::string_view extension = view->extension.substr(view->extension.starts_with('.') ? 1 : 0);
    name = name.substr(0, 150) +
           (extension == view->id ? fmt::format(".{}", extension) : fmt::format(".{}.{}", view->id, extension));
    pipeline::ViewResult result = pipeline::renderView(document.analysis.workspace(), request);
    return {std::move(result.text), std::move(result.diagnostics), view->languageId, name};
}

void refuseOnError(const Document& document, const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics.items()) {
        if (diagnostic.severity != Severity::Error) continue;
        const FileRange where = document.sources().resolve(diagnostic.range);
        if (!where.valid()) throw Refusal(diagnostic.message);
        throw Refusal(withPlace(document.sources().file(where.file), where.begin, diagnostic.message));
    }
}

}  // namespace slanglens::server
