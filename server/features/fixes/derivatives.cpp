// Fixes for lost derivatives and written derivatives, and the action that starts one.
#include <algorithm>

#include "sema/body.h"
#include "sema/differentiation.h"
#include "sema/types.h"
#include "server/features/fixes/fixes.h"
#include "server/features/support/uses.h"
#include "server/features/support/walk.h"
#include "server/features/written_rule.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using sema::ExprKind;

/// The smallest that is wanted around the problem.
const sema::Expr* expressionAround(const Problem& problem, bool (*isWanted)(const sema::Expr&)) {
    Decl* function = functionAround(problem.document, problem.range.begin);
    const sema::Expr* found = nullptr;
    for (const sema::Stmt* root : function != nullptr ? bodiesIn(function) : std::vector<const sema::Stmt*>()) {
        forEachExpression(root, [&](const sema::Expr& expr) {
            if (expr.syntax != nullptr && isWanted(expr) &&
                contains(problem.document.sources().resolve(expr.syntax->range), problem.range))
                found = &expr;
        });
    }
    return found;
}

TextEdit marked(const Decl* decl, AttributeKind kind) {
    const std::string_view name = spelling(kind);
    const SourceManager& sources = decl->program().sources();
    const syntax::Attribute* weaker =
        kind == AttributeKind::Differentiable ? decl->attribute(AttributeKind::ForwardDifferentiable) : nullptr;
    return weaker != nullptr ? TextEdit{sources.resolve(weaker->nameRange), std::string(name)}
                             : withAttribute(sources, extentOf(decl), fmt::format("[{}]", name));
}

/// It, and what it calls, directly or not, that could pass a derivative on and does not.
std::vector<Decl*> withPlainCallees(Decl* function) {
    std::vector<Decl*> found{function};
    for (size_t index = 0; index < found.size(); ++index) {
        Decl* caller = found[index];
        const auto carries = [&](const sema::Expr* value) {
            return value->type != nullptr && sema::differentialOf(caller, value->type) != nullptr;
        };
        for (const sema::Stmt* root : bodiesIn(caller)) {
            forEachExpression(root, [&](const sema::Expr& expr) {
                Decl* callee = expr.kind == ExprKind::Call ? expr.term->decl : nullptr;
                if (isEditable(callee) && isCallable(callee) && carries(&expr) &&
                    std::ranges::any_of(expr.operands, carries) &&
                    sema::differentiabilityOf(caller, expr.term) == sema::Differentiability::None &&
                    std::ranges::find(found, callee) == found.end())
                    found.push_back(callee);
            });
        }
    }
    return found;
}

void offerAttribute(const Problem& problem, Decl* decl, AttributeKind kind) {
    if (!isEditable(decl) || !isCallable(decl) || decl->has(kind)) return;
    const std::string title = fmt::format("Mark `{}` as `[{}]`", qualifiedName(decl), spelling(kind));
    problem.offer(title, {marked(decl, kind)});
    if (kind != AttributeKind::Differentiable) return;
    std::vector<TextEdit> edits;
    for (const Decl* callee : withPlainCallees(decl)) edits.push_back(marked(callee, kind));
    if (edits.size() > 1)
        problem.offer(fmt::format("{}, and {} that it calls", title, counted(edits.size() - 1, "function")), edits);
}

void offerConformance(const Problem& problem, sema::Type type) {
    if (type == nullptr || !sema::isRefTo(type, DeclKind::Struct) || !isEditable(type->decl)) return;
    Decl* decl = type->decl;
    if (sema::differentialOf(decl, sema::selfRef(decl)) != nullptr) return;
    const SourceManager& sources = problem.document.sources();
    const syntax::Decl& written = *decl->syntax;
    FileRange before = written.bases.empty() ? nameRangeOf(decl) : sources.resolve(written.bases.back()->range);
    if (written.bases.empty() && !written.genericParameters.empty() &&
        sources.resolve(written.genericParameters.back()->range).end > before.end) {
        before.end = static_cast<uint32_t>(
            sources.file(before.file).text().find('>', sources.resolve(written.genericParameters.back()->range).end) +
            1);
    }
    problem.offer(fmt::format("Make `{}` conform to `IDifferentiable`", decl->name),
                  {insertion(sources, before.file, before.end,
                             written.bases.empty() ? " : IDifferentiable" : ", IDifferentiable")});
}

std::vector<TextEdit> detached(const SourceManager& sources, const syntax::Expr* value) {
    const FileRange place = sources.resolve(value->range);
    return {insertion(sources, place.file, place.begin, "detach("), insertion(sources, place.file, place.end, ")")};
}

void fixCall(const Problem& problem) {
    const sema::Expr* call =
        expressionAround(problem, [](const sema::Expr& expr) { return expr.kind == ExprKind::Call; });
    if (call == nullptr) return;
    offerAttribute(problem, call->term->decl, AttributeKind::Differentiable);
    const FileRange place = problem.document.sources().resolve(call->syntax->range);
    if (call->syntax->kind != syntax::ExprKind::Call) return;
    // In `no_diff g(x).y` it would mark the member.
    const std::string_view rest = trimmed(problem.document.text().substr(place.end));
    const bool isOperand = rest.starts_with('.') || rest.starts_with('[') || rest.starts_with("->");
    std::vector<TextEdit> edits{{{place.file, place.begin, place.begin}, isOperand ? "(no_diff " : "no_diff "}};
    if (isOperand) edits.push_back({{place.file, place.end, place.end}, ")"});
    problem.offer("Mark the call `no_diff`, to drop its derivative", edits, Effect::DropsDerivative);
}

void fixStore(const Problem& problem) {
    const sema::Expr* store =
        expressionAround(problem, [](const sema::Expr& expr) { return expr.syntax->kind == syntax::ExprKind::Assign; });
    if (store == nullptr) return;
    for (const sema::Expr* place = store; !place->operands.empty(); place = place->operands[0]) {
        if (place->kind == ExprKind::Field) offerConformance(problem, place->operands[0]->type);
    }
    problem.offer("Wrap the value in `detach`, to drop its derivative",
                  detached(problem.document.sources(), store->syntax->operands[1]), Effect::DropsDerivative);
}

/// `x.d = value` becomes `x = diffPair(x.p, value)`, and `x.d += value` likewise.
void fixPairStore(const Problem& problem) {
    const SourceManager& sources = problem.document.sources();

    const syntax::Expr* store = nullptr;
    Decl* function = functionAround(problem.document, problem.range.begin);
    for (const sema::Stmt* root : function != nullptr ? bodiesIn(function) : std::vector<const sema::Stmt*>()) {
        forEachStatement(root, [&](const sema::Stmt& statement) {
            const syntax::Expr* written = statement.syntax != nullptr ? statement.syntax->expr : nullptr;
            if (written != nullptr && written->kind == syntax::ExprKind::Assign &&
                sources.resolve(written->operands[0]->range) == problem.range)
                store = written;
        });
    }
    const syntax::Expr* place = store != nullptr ? store->operands[0] : nullptr;
    if (place == nullptr || place->kind != syntax::ExprKind::Member || (place->name != "p" && place->name != "d"))
        return;
    const std::string pair(textOf(sources, sources.resolve(place->operands[0]->range)));
    // A call in the pair's place would be made more than once.
    if (pair.find_first_of("(+") != std::string::npos) return;
    std::string value(textOf(sources, sources.resolve(store->operands[1]->range)));
    if (const std::string_view symbol = store->name.text(); symbol != "=")
        value = fmt::format("{}.{} {} ({})", pair, place->name, symbol.substr(0, symbol.size() - 1), value);
    const std::string parts = place->name == "d" ? pair + ".p, " + value : value + ", " + pair + ".d";
    problem.offer("Assign the whole pair with `diffPair`",
                  {{sources.resolve(store->range), fmt::format("{} = diffPair({})", pair, parts)}}, Effect::Uncovers);
}

std::vector<std::string_view> splitParameters(std::string_view list) {
    std::vector<std::string_view> parameters;
    int depth = 0;
    size_t begin = 0;
    for (size_t at = 0; at <= list.size() && !list.empty(); ++at) {
        const char c = at < list.size() ? list[at] : ',';
        depth += static_cast<int>(c == '<' || c == '(') - static_cast<int>(c == '>' || c == ')');
        if (c != ',' || depth != 0) continue;
        parameters.push_back(trimmed(list.substr(begin, at - begin)));
        begin = at + 1;
    }
    return parameters;
}

/// The message ends with the right signature.
void fixSignature(const Problem& problem) {
    const SourceManager& sources = problem.document.sources();
    const std::vector<std::string_view> quotes = problem.quotes();
    if (quotes.empty()) return;
    Decl* rule = functionAround(problem.document, problem.range.begin);
    if (rule != nullptr && rule->name != quotes.front()) {
        const std::vector<Use> named = usesIn(problem.document, problem.range);
        const auto use = std::find_if(named.begin(), named.end(), [&](const Use& other) {
            return other.decl != nullptr && other.decl->name == quotes.front();
        });
        rule = use != named.end() ? use->decl : nullptr;
    }
    std::string_view wanted = quotes.back();
    const size_t name = isEditable(rule) ? wanted.find(" " + rule->name.str() + "(") : std::string_view::npos;
    if (name == std::string_view::npos || rule->syntax->type == nullptr) return;
    const size_t open = wanted.find('(', name);
    const std::vector<std::string_view> parameters = splitParameters(wanted.substr(open + 1, wanted.size() - open - 2));
    std::string result(wanted.substr(0, name));
    if (result.starts_with("static ") && sema::isStatic(rule)) result.erase(0, result.find(' ') + 1);

    // The body already uses the names that the parameters have.
    const syntax::Decls old = rule->syntax->parameters;
    std::vector<std::string> list;
    for (size_t index = 0; index < parameters.size(); ++index) {
        const std::string_view item = parameters[index];
        list.push_back(old.size() == parameters.size()
                           ? std::string(item.substr(0, item.rfind(' ') + 1)) + old[index]->name.str()
                           : std::string(item));
    }
    FileRange inside = nameRangeOf(rule);
    inside.begin = inside.end = static_cast<uint32_t>(sources.file(inside.file).text().find('(', inside.end) + 1);
    if (!old.empty()) inside = sources.resolve(old.front()->range.to(old.back()->range));
    problem.offer(fmt::format("Correct the signature of `{}`", rule->name),
                  {{sources.resolve(rule->syntax->type->range), result}, {inside, joined(list, ", ")}},
                  Effect::Uncovers);
}

}  // namespace

void fixDerivatives(const Problem& problem) {
    if (problem.says("assign the whole 'DifferentialPair<")) fixPairStore(problem);
    if (problem.says("declare it as")) return fixSignature(problem);
    if (problem.says("MaxIters")) return fixLoopBound(problem);
    if (problem.says("write 'no_diff' before the call")) return fixCall(problem);
    if (problem.is("L4003") && !problem.diagnostic.related.empty()) {
        const FileRange name = problem.document.sources().resolve(problem.diagnostic.related.back().range);
        const std::optional<Document> home =
            openDocument(problem.document.analysis, problem.document.sources().file(name.file).path());
        if (home) offerConformance(problem, sema::thisTypeOf(declarationAround(*home, name.begin)));
    }
    if (problem.is("E41031") || problem.says("detach")) fixStore(problem);
    if (problem.says("[mutating]") && !problem.is("E30050")) {
        Decl* function = functionAround(problem.document, problem.range.begin);
        if (function != nullptr && kindOf(function) == SymbolKind::Method && !sema::isStatic(function))
            offerAttribute(problem, function, AttributeKind::Mutating);
    }
    const bool wantsAttribute = problem.says("Differentiable]");
    if (!wantsAttribute && !problem.says("IDifferentiable") && !problem.says("not differentiable")) return;
    const std::vector<std::string_view> quotes = problem.quotes();
    const uint32_t line = problem.document.source().lineColumn(problem.range.begin).line;
    for (const Use& use :
         usesIn(problem.document, {problem.range.file, problem.document.source().lineStart(line), problem.range.end})) {
        const auto isNamed = [&](const std::string& name) {
            return std::find(quotes.begin(), quotes.end(), name) != quotes.end();
        };
        if (wantsAttribute && use.decl != nullptr &&
            (isNamed(use.decl->name.str()) || isNamed(qualifiedName(use.decl)))) {
            offerAttribute(problem, use.decl, AttributeKind::Differentiable);
        }
        if (use.type != nullptr && isNamed(sema::toString(use.type))) offerConformance(problem, use.type);
    }
}

std::vector<CodeAction> refactorings(const Document& document, FileRange range) {
    std::vector<CodeAction> actions;
    Decl* function = functionAround(document, range.begin);
    if (function == nullptr || range.begin > bodyRangeOf(function).begin) return actions;
    for (const std::string& view : missingRulesOf(document, function)) {
        actions.push_back(
            {fmt::format("Insert the signature of a {} derivative", view == "fwd" ? "forward" : "backward"),
             ruleSignature(function, view)});
    }
    return actions;
}

}  // namespace slanglens::server
