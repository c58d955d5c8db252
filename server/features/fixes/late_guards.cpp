// The safe form of an operation whose guard comes too late: the guard also chooses a harmless operand.
#include "sema/flow/late_guards.h"

#include "base/diagnostics/late_guards.h"
#include "sema/types.h"
#include "server/features/fixes/fixes.h"
#include "server/features/support/uses.h"
#include "server/features/support/walk.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

std::string literalOf(sema::Type type, int number) {
    const std::optional<ScalarKind> kind = sema::scalarKindOf(type);
    if (kind == ScalarKind::Int32) return std::to_string(number);
    return kind == ScalarKind::Float ? fmt::format("{}.0", number)
                                     : fmt::format("{}({})", sema::toString(type), number);
}

void offerSafeOperand(const Problem& problem, const sema::flow::LateGuard& late) {
    const SourceManager& sources = problem.document.sources();
    const sema::Expr& operand = *late.point.operand;
    const FileRange place = sources.resolve(operand.range);
    if (!contains(problem.range, place) || place == problem.range) return;
    const std::string_view text = textOf(sources, place);
    const std::string safe = literalOf(operand.type, late.point.safeValue);
    const auto offer = [&](std::string_view condition, bool isSafeFirst) {
        problem.offer("Guard the operand too",
                      {{place, fmt::format("select({}, {}, {})", condition, isSafeFirst ? std::string_view(safe) : text,
                                           isSafeFirst ? text : std::string_view(safe))}});
    };
    if (late.isConditionRepeatable) offer(sources.text(late.condition->range), late.dropsWhen);
    if (!late.isOperandTestable) return;
    const bool isPlain = operand.kind != sema::ExprKind::Binary && operand.kind != sema::ExprKind::Conditional;
    const std::string isZero = fmt::format("{} == 0", isPlain ? std::string(text) : fmt::format("({})", text));
    // `normalize` is the one function that needs only some component to be other than zero.
    const bool isWhole =
        late.operation->kind == sema::ExprKind::Call && late.operation->term->decl->name == "normalize";
    offer(isWhole ? fmt::format("all({})", isZero) : isZero, true);
}

}  // namespace

void fixLateGuard(const Problem& problem) {
    if (problem.diagnostic.kind != &diag::guardComesTooLate) return;
    Decl* function = functionAround(problem.document, problem.range.begin);
    const sema::Body* body = function != nullptr ? sema::bodyOf(function) : nullptr;
    if (body == nullptr) return;
    const sema::flow::ValueGraph graph(*body);
    for (const sema::flow::LateGuard& late : sema::flow::lateGuardsOf(graph)) {
        if (late.operation->range == problem.diagnostic.range) offerSafeOperand(problem, late);
    }
}

}  // namespace slanglens::server
