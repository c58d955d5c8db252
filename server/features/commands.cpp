// The commands that code actions and code lenses offer.
#include <algorithm>

#include "pipeline/views.h"
#include "sema/check.h"
#include "sema/differentiation.h"
#include "server/features/actions.h"
#include "server/features/support/declarations.h"
#include "server/features/support/example_places.h"
#include "server/features/written_rule.h"
#include "server/run/subjects.h"

namespace slanglens::server {
namespace {

using sema::Differentiability;

Differentiability differentiabilityOf(const Document& document, Decl* function) {
    if (function == nullptr || !bodyRangeOf(function).valid()) return Differentiability::None;
    return sema::differentiabilityOf(document.module.root, sema::selfRef(function));
}

}  // namespace

std::vector<const pipeline::View*> viewsToOffer(const Document& document, std::optional<uint32_t> offset) {
    const Differentiability level = differentiabilityOf(document, offset ? functionAround(document, *offset) : nullptr);
    std::vector<const pipeline::View*> views;
    for (const pipeline::View& view : pipeline::allViews()) {
        const bool isMissing = (view.id.ends_with("fwd") && level == Differentiability::None) ||
                               (view.id.ends_with("bwd") && level != Differentiability::Backward);
        if (view.id != "spirv" && !isMissing) views.push_back(&view);
    }
    return views;
}

std::vector<Command> commandsAt(const Document& document, uint32_t offset) {
    std::vector<Command> commands;
    for (const eval::Example& example : examplesIn(document, {document.file, offset, offset}))
        commands.push_back(
            {Command::Kind::RecordExample, "Record this example's value as the expected one", example.range});
    Decl* function = functionAround(document, offset);
    const FileRange subject = function != nullptr ? nameRangeOf(function) : FileRange();
    const std::string of = function != nullptr ? " of " + qualifiedName(function) : "";
    const Differentiability level = differentiabilityOf(document, function);
    commands.push_back({Command::Kind::ShowView, fmt::format("Show view{}...", of), subject});
    if (drawableAs(function) != Drawable::No)
        commands.push_back({Command::Kind::Render, "Show a picture" + of, subject});
    if (level == Differentiability::None) return commands;
    commands.push_back({Command::Kind::Gradcheck, "Check the gradients" + of, subject, {}, {}});
    if (offset > bodyRangeOf(function).begin) return commands;
    for (const std::string& view : missingRulesOf(document, function)) {
        if (view == "bwd" && level != Differentiability::Backward) continue;
        commands.push_back(
            {Command::Kind::InsertDerivative,
             fmt::format("Insert the generated {} derivative, to tune by hand", view == "fwd" ? "forward" : "backward"),
             subject,
             view,
             {}});
    }
    return commands;
}

std::vector<Command> codeLenses(const Document& document) {
    std::vector<Command> lenses;
    if (!document.settings().codeLens || isBuiltinPath(document.path())) return lenses;
    const std::vector<sema::EntryPoint> entries = sema::entryPointsOf(document.module);
    forEachDeclIn(document, wholeOf(document), [&](Decl* decl) {
        if (!isCallable(decl)) return;
        const FileRange subject = nameRangeOf(decl);
        if (std::any_of(entries.begin(), entries.end(),
                        [&](const sema::EntryPoint& entry) { return entry.function == decl; })) {
            lenses.push_back({Command::Kind::ShowView, "HLSL", subject, "hlsl", qualifiedName(decl)});
            lenses.push_back({Command::Kind::ShowView, "SPIR-V", subject, "spirv-asm", qualifiedName(decl)});
        }
        const Differentiability level = differentiabilityOf(document, decl);
        // Most functions of a `float2`, and most compute shaders, are not meant as pictures.
        const Drawable drawable = drawableAs(decl);
        if (drawable == Drawable::Fragment || drawable == Drawable::Playground)
            lenses.push_back({Command::Kind::Render, "preview", subject});
        if (level == Differentiability::None) return;
        lenses.push_back({Command::Kind::ShowView, "forward", subject, "fwd", {}});
        if (level == Differentiability::Backward)
            lenses.push_back({Command::Kind::ShowView, "backward", subject, "bwd", {}});
        lenses.push_back({Command::Kind::Gradcheck, "check gradients", subject, {}, {}});
    });
    return lenses;
}

}  // namespace slanglens::server
