// The fixes that bound a loop. A bound that is too small gives a wrong derivative and no error, so none is a guess.
#include <algorithm>

#include "sema/body.h"
#include "sema/constant_rules.h"
#include "sema/flow/counters.h"
#include "sema/flow/walk.h"
#include "sema/types.h"
#include "server/features/diagnostics.h"
#include "server/features/fixes/fixes.h"
#include "server/features/support/trial.h"
#include "server/features/support/uses.h"
#include "server/features/support/walk.h"
#include "syntax/lexer.h"

namespace slanglens::server {
namespace {

using sema::Expr;
using sema::ExprKind;
using sema::Stmt;
using sema::flow::withoutConversions;

/// A constant, which may depend on generic parameters.
struct Amount {
    /// Nothing when the text has a name: another build may give a macro or a constant another value.
    std::optional<int64_t> number;
    std::string text;
};

bool hasName(const std::string& text) {
    syntax::Lexer lexer(FileId::None, text);
    for (syntax::Token token = lexer.next(); token.kind != syntax::TokenKind::EndOfFile; token = lexer.next()) {
        if (token.kind == syntax::TokenKind::Identifier) return true;
    }
    return false;
}

class Counter {
public:
    Counter(const Document& document, Decl* function, const Stmt& loop, const Stmt& initializer)
        : document_(document), function_(function), start_(sema::flow::startOf(initializer)) {
        if (start_.counter == nullptr || start_.value == nullptr) return;
        const auto changesIt = [&](const Use& use) { return use.decl == start_.counter && use.role == Role::Write; };
        const auto isChangedIn = [&](SourceRange range) {
            return std::ranges::any_of(usesIn(document, document.sources().resolve(range)), changesIt);
        };
        if (!isChangedIn(loop.body->range) && (loop.expr == nullptr || !isChangedIn(loop.expr->range)))
            stride_ = sema::flow::strideOf(function, loop.step, start_.counter);
    }

    /// The most trips that the test allows, as source text. Empty when that is not known.
    std::string boundOf(const Expr* test) const {
        if (test == nullptr || !stride_) return {};
        const syntax::Expr* written = test->syntax;
        if (written != nullptr && written->kind == syntax::ExprKind::Binary && written->name == "&&") {
            for (const Expr* side : test->operands) {
                if (std::string bound = boundOf(side); !bound.empty()) return bound;
            }
        }
        const auto op = static_cast<BinaryOp>(test->op);
        const bool isLess = op == BinaryOp::Less || op == BinaryOp::LessEqual;
        if (test->kind != ExprKind::Binary || (!isLess && op != BinaryOp::Greater && op != BinaryOp::GreaterEqual))
            return {};
        const bool isOnLeft = isCounter(test->operands[0]);
        const bool countsUp = isLess == isOnLeft;
        if ((!isOnLeft && !isCounter(test->operands[1])) || countsUp != (*stride_ > 0)) return {};
        const Expr* limit = test->operands[isOnLeft ? 1 : 0];
        const std::optional<Amount> high = amountOf(countsUp ? limit : start_.value, "min");
        const std::optional<Amount> low = amountOf(countsUp ? start_.value : limit, "max");
        if (!high || !low) return {};
        const int64_t extra = op == BinaryOp::LessEqual || op == BinaryOp::GreaterEqual ? 1 : 0;
        const int64_t pace = std::abs(*stride_);
        if (high->number && low->number)
            return std::to_string(std::max<int64_t>((*high->number - *low->number + extra + pace - 1) / pace, 1));
        const int64_t more = extra - low->number.value_or(0);
        std::string span = low->number ? high->text : fmt::format("{} - ({})", high->text, low->text);
        if (more > 0) span += fmt::format(" + {}", more);
        return pace == 1 ? span : fmt::format("({} + {}) / {}", span, pace - 1, pace);
    }

private:
    bool isCounter(const Expr* expr) const {
        return withoutConversions(expr)->kind == ExprKind::Local && withoutConversions(expr)->decl == start_.counter;
    }

    /// Its value, or that of an operand of `limiter`, which it cannot pass.
    std::optional<Amount> amountOf(const Expr* expr, std::string_view limiter) const {
        expr = withoutConversions(expr);
        const sema::Term* value = sema::foldConstant(document_.module.unit.program, expr);
        if (value == nullptr && expr->kind == ExprKind::Call && expr->term->decl != nullptr &&
            sema::isInLibrary(expr->term->decl) && expr->term->decl->name == limiter) {
            for (const Expr* operand : expr->operands) {
                if (std::optional<Amount> amount = amountOf(operand, limiter)) return amount;
            }
        }
        const std::optional<ScalarKind> kind = sema::scalarKindOf(expr->type);
        if (value == nullptr || !kind || !isInteger(*kind) || expr->syntax == nullptr) return std::nullopt;
        std::optional<int64_t> number = sema::integerValue(value);
        if (number && (*number < INT32_MIN || *number > INT32_MAX)) return std::nullopt;
        const std::string text(textOf(document_.sources(), document_.sources().resolve(expr->syntax->range)));
        if (hasName(text) && sema::obstacleToFolding(function_, expr).empty()) number.reset();
        return Amount{number, text.find_first_of("<>&|^?") != std::string::npos ? "(" + text + ")" : text};
    }

    const Document& document_;
    Decl* function_;
    sema::flow::Start start_;
    std::optional<int64_t> stride_;
};

/// The count in "the loop runs 5 times".
std::string tripsIn(const Diagnostic& diagnostic) {
    const size_t first = diagnostic.message.find_first_of("0123456789");
    if (diagnostic.kind->code != "L4001" || first == std::string::npos) return {};
    return diagnostic.message.substr(first, diagnostic.message.find(' ', first) - first);
}

/// The checker counts other kinds of loop only to test a bound, so it is given one.
std::string countedTrips(const Document& document, FileRange loop) {
    Trial trial(document.analysis);
    const std::string bound = "[MaxIters(1)] ";
    trial.apply({{{loop.file, loop.begin, loop.begin}, bound}});
    const Diagnostics found = diagnoseOwn(trial.analysis(), document.path());
    for (const Diagnostic& diagnostic : found.items()) {
        const auto [path, offset] =
            spotOf(trial.analysis().sources(), trial.analysis().sources().resolve(diagnostic.range));
        if (path == document.path() && offset >= loop.begin && offset < loop.begin + bound.size())
            return tripsIn(diagnostic);
    }
    return {};
}

}  // namespace

void fixLoopBound(const Problem& problem) {
    const SourceManager& sources = problem.document.sources();
    Decl* function = functionAround(problem.document, problem.range.begin);
    const Stmt* loop = nullptr;
    const Stmt* wrapper = nullptr;
    for (const Stmt* root : function != nullptr ? bodiesIn(function) : std::vector<const Stmt*>()) {
        forEachStatement(root, [&](const Stmt& statement) {
            if (statement.syntax == nullptr ||
                !sources.resolve(statement.syntax->range).touches(problem.range.file, problem.range.begin))
                return;
            if (statement.kind == sema::StmtKind::Loop) loop = &statement;
            if (statement.statements.size() == 2 && statement.statements[1]->syntax == statement.syntax)
                wrapper = &statement;
        });
    }
    if (loop == nullptr) return;
    std::string trips;
    if (wrapper != nullptr && wrapper->statements[1] == loop)
        trips = Counter(problem.document, function, *loop, *wrapper->statements[0]).boundOf(loop->expr);
    for (const syntax::Attribute& attribute : loop->syntax->attributes) {
        if (attribute.kind != AttributeKind::MaxIters || attribute.arguments.empty()) continue;
        if (trips.empty()) trips = tripsIn(problem.diagnostic);
        if (!trips.empty())
            problem.offer("Raise the bound to " + trips, {{sources.resolve(attribute.arguments[0]->range), trips}});
        return;
    }
    const FileRange place = sources.resolve(loop->syntax->range);
    if (trips.empty()) trips = countedTrips(problem.document, place);
    if (trips.empty()) return;
    const std::string bound = fmt::format("[MaxIters({})]", trips);
    problem.offer("Add `" + bound + "`", {withAttribute(sources, place, bound)});
}

}  // namespace slanglens::server
