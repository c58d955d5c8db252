#include "server/features/inlay_hints.h"

#include <algorithm>
#include <tuple>

#include "server/features/support/uses.h"
#include "server/features/support/walk.h"

namespace slanglens::server {
namespace {

void addTypeHints(const Document& document, FileRange range, std::vector<InlayHint>& hints) {
    for (const Use& use : usesIn(document, range)) {
        if (use.role != Role::Declaration || use.decl == nullptr || use.decl->kind != DeclKind::Variable) continue;
        const syntax::Decl* written = use.decl->syntax;
        if (written == nullptr || written->kind != syntax::DeclKind::Variable || written->type != nullptr) continue;
        const sema::Type type = sema::typeOf(use.decl);
        if (type == nullptr || type->hasError || use.decl->name != textOf(document.sources(), use.range)) continue;
        const std::string name = sema::toString(type);
        const std::string_view value =
            written->initializer != nullptr ? document.sources().text(written->initializer->range) : "";
        if (!value.starts_with(name + "(")) hints.push_back({InlayHint::Kind::Type, use.range.end, ": " + name, {}});
    }
}

void addParameterHints(const Document& document, const sema::Expr& call, std::vector<InlayHint>& hints) {
    if (call.kind != sema::ExprKind::Call || call.syntax == nullptr || call.syntax->kind != syntax::ExprKind::Call)
        return;
    const sema::Signature signature = sema::signatureOf(call.term);
    const syntax::Exprs arguments = call.syntax->operands.subspan(1);
    const bool isOfLibrary = call.term->kind == sema::TermKind::Ref && sema::isInLibrary(call.term->decl);
    if (isOfLibrary && (arguments.size() < 2 || call.term->decl->kind == DeclKind::Constructor)) return;
    // `fwd_diff(x.f)` takes `x` as a parameter that the call does not write.
    const bool bindsSelf =
        arguments.size() < signature.parameters.size() && signature.parameters.front().name == "this";
    const FileRange callee = document.sources().resolve(call.syntax->operands[0]->range);
    for (size_t index = 0; index < arguments.size() && index + (bindsSelf ? 1 : 0) < signature.parameters.size();
         ++index) {
        const sema::SignatureParameter& parameter = signature.parameters[index + (bindsSelf ? 1 : 0)];
        const std::string name = parameter.name.str();
        const FileRange place = document.sources().resolve(arguments[index]->range);
        if (place.file != document.file || place.begin < callee.end || name.empty() ||
            (isOfLibrary && name.size() == 1))
            continue;
        const bool isWritten =
            parameter.direction == sema::Direction::Out || parameter.direction == sema::Direction::InOut;
        const std::string prefix = parameter.direction == sema::Direction::Out ? "out" : "inout";
        if (arguments[index]->name != name) {
            hints.push_back(
                {InlayHint::Kind::Parameter, place.begin, (isWritten ? prefix + " " : "") + name + ":", {}});
        } else if (isWritten) {
            hints.push_back({InlayHint::Kind::Parameter, place.begin, prefix, {}});
        }
    }
}

}  // namespace

std::vector<InlayHint> inlayHints(const Document& document, FileRange range, CostNotes* costs) {
    const Settings settings = document.settings();
    std::vector<InlayHint> hints;
    if (settings.typeHints) addTypeHints(document, range, hints);
    forEachDeclIn(document, range, [&](Decl* decl) {
        if (!settings.parameterHints || !overlaps(bodyRangeOf(decl), range)) return;
        for (const sema::Stmt* root : bodiesIn(decl)) {
            forEachExpression(root, [&](const sema::Expr& expr) { addParameterHints(document, expr, hints); });
        }
    });
    if (costs != nullptr && settings.costHints) {
        for (const CostNote& note : costs->compute(document, range)) {
            if (!note.label.empty())
                hints.push_back({InlayHint::Kind::Cost, note.hintOffset, note.label, note.markdown});
        }
    }
    std::erase_if(hints, [&](const InlayHint& hint) { return !range.touches(document.file, hint.offset); });
    std::sort(hints.begin(), hints.end(), [](const InlayHint& a, const InlayHint& b) {
        return std::tie(a.offset, a.label) < std::tie(b.offset, b.label);
    });
    const auto isSame = [](const InlayHint& a, const InlayHint& b) { return a.offset == b.offset && a.kind == b.kind; };
    hints.erase(std::unique(hints.begin(), hints.end(), isSame), hints.end());
    return hints;
}

}  // namespace slanglens::server
