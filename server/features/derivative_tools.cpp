#include "server/features/derivative_tools.h"

#include "gradcheck/gradcheck.h"
#include "sema/lookup.h"
#include "server/features/fixes/fixes.h"
#include "server/features/views.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

Decl* requiredFunction(const Document& document, uint32_t offset) {
    Decl* function = functionAround(document, offset);
    if (function == nullptr) throw Refusal("there is no function here");
    return function;
}

/// The last word before a declaration's parameters, members, length or value.
std::string_view declaredName(std::string_view line) {
    line = trimmed(line.substr(0, line.find_first_of("({[=;")));
    return line.substr(line.rfind(' ') + 1);
}

/// A view is a file that compiles by itself. This leaves out what the user's file declares already, and makes the
/// derivative the function's rule.
std::string asRule(Decl* function, const std::string& view, std::string_view text) {
    const bool isForward = view == "fwd";
    const std::string root = fmt::format("{}_diff_", view);
    std::string rule;
    bool isSkipping = false;
    size_t rootAt = std::string::npos;
    for (const std::string_view line : split(text, '\n')) {
        const bool declares = !line.empty() && isWordCharacter(line.front());
        if (declares) {
            const std::string_view name = declaredName(line);
            isSkipping = !sema::lookup(function->parent, Name(name)).empty();
            // The view's structs are plain copies, with none of the constructors and defaults of the user's.
            if (isSkipping &&
                (line.starts_with("struct ") || name.ends_with("_primal") || name.ends_with("_backward"))) {
                throw Refusal(
                    fmt::format("slanglens cannot yet insert a derivative that uses '{}'; insert the signature, and "
                                "copy from the {} view",
                                name, view));
            }
            if (!isSkipping && name.starts_with(root)) rootAt = rule.size();
        }
        if (!isSkipping) rule.append(line) += '\n';
    }
    if (rootAt == std::string::npos) throw Refusal("the function has a written derivative already");
    const size_t name = rule.find(root, rootAt);
    rule.replace(name, rule.find('(', name) - name, fmt::format("{}_{}", function->name, view));
    return rule.insert(rootAt, fmt::format("[{}DerivativeOf({})]\n{}", isForward ? "Forward" : "Backward",
                                           function->name, function->has(syntax::Modifier::Public) ? "public " : ""));
}

}  // namespace

GradientVerdict checkGradientAt(const Document& document, uint32_t offset) {
    pipeline::Selection selection = selectionOf(document.path(), document.settings());
    selection.declaration = requiredFunction(document, offset);
    gradcheck::Result result = gradcheck::check(document.analysis.workspace(), selection, {});
    if (result.failed == 0) refuseOnError(document, result.diagnostics);
    std::string summary = fmt::format("Gradients of {}: {}", qualifiedName(selection.declaration), result.summary());
    for (const Diagnostic& diagnostic : result.diagnostics.items()) {
        if (diagnostic.severity != (result.failed > 0 ? Severity::Error : Severity::Note)) continue;
        summary += ". " + diagnostic.message;
        break;
    }
    return {summary, std::move(result.diagnostics)};
}

TextEdit derivativeAsRule(const Document& document, uint32_t offset, const std::string& view) {
    Decl* function = requiredFunction(document, offset);
    const RenderedView rendered = renderView(document, {view, {}, {}, offset, {}});
    refuseOnError(document, rendered.diagnostics);
    return declaredAfter(function, asRule(function, view, rendered.text.text));
}

}  // namespace slanglens::server
