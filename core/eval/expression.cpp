#include "eval/expression.h"

#include <algorithm>

#include "eval/clauses.h"
#include "sema/flow/walk.h"
#include "syntax/parser/grammar.h"

namespace slanglens::eval {
namespace {

using syntax::TokenKind;

bool atExpectation(const syntax::Parser& parser) {
    return parser.at(TokenKind::Tilde) && parser.peek(1).kind == TokenKind::Assign;
}

/// After an error, so that the later clauses still declare their names.
void skipToClause(syntax::Parser& parser) {
    parser.accept(TokenKind::Semicolon);
    const auto isThere = [&] {
        return parser.at(TokenKind::EndOfFile) || parser.at(syntax::Word::Where) || atExpectation(parser);
    };
    if (!isThere()) parser.expected("'~=', 'where' or the end");
    while (!isThere()) parser.take();
}

Clauses parseClauses(syntax::Parser& parser, SourceRange& expectation) {
    Clauses clauses{parseAssignment(parser)};
    for (skipToClause(parser); !parser.at(TokenKind::EndOfFile); skipToClause(parser)) {
        if (parser.accept(syntax::Word::Where)) {
            do {
                clauses.items.push_back(parseAssignment(parser));
            } while (parser.accept(TokenKind::Comma));
            continue;
        }
        if (clauses.expected != nullptr) parser.expected("one expectation");
        const syntax::Mark first = parser.mark();
        parser.take();
        parser.take();
        clauses.expected = parseAssignment(parser);
        expectation = parser.since(first);
        if (parser.peek().text != "within") continue;
        parser.take();
        clauses.tolerance = parseAssignment(parser);
    }
    return clauses;
}

void place(SourceManager& sources, SegmentId segment, const Reading& reading) {
    sources.borrowPositions(segment, syntax::Tokens(reading.tokens));
}

}  // namespace

Expression::Expression(sema::Decl* scope, Reading reading, std::span<const Local> locals, const sema::Probe* probe)
    : sources_(scope->program().sources()), reading_(std::move(reading)), segment_(sources_.addSegment()) {
    place(sources_, segment_, reading_);
    const bool hasThis = std::ranges::find(locals, "this", &Local::name) != locals.end();
    for (syntax::Token& token : reading_.tokens) {
        if (hasThis && token.word == syntax::Word::This) token.word = syntax::Word::Plain;
    }
    const syntax::Tokens tokens = reading_.tokens;
    // As in a body, the checker may find that the parser took a `<` or a `(` for the wrong thing.
    std::vector<syntax::ParseHint> hints;
    constexpr int attemptLimit = 16;
    for (int attempt = 0; attempt < attemptLimit; ++attempt) {
        unit = std::make_unique<sema::Unit>(scope->program());
        syntax::Parser parser(tokens.first(tokens.size() - 1), tokens.back(), segment_, unit->arena, unit->diagnostics);
        parser.version = scope->module->version;
        parser.hints = hints;
        const Clauses clauses = parseClauses(parser, expectationRange);
        valueRange = clauses.value->range;
        function = makeFunction(*unit, scope, parser.since(0));
        sema::exprs::Context context(*unit, function);
        context.probe = probe;
        checkClauses(context, clauses, locals, *this);
        const size_t before = hints.size();
        for (const syntax::ParseHint& hint : context.hints) {
            if (std::ranges::count(hints, hint.token, &syntax::ParseHint::token) == 0) hints.push_back(hint);
        }
        if (hints.size() == before || probe != nullptr) break;
        std::ranges::sort(hints, {}, &syntax::ParseHint::token);
    }
}

Expression::~Expression() { sources_.removeSegment(segment_); }

std::unique_ptr<Expression> Expression::ofText(sema::Decl* scope, std::string text, std::span<const Local> locals) {
    SourceManager& sources = scope->program().sources();
    const auto size = static_cast<uint32_t>(text.size());
    const FileRange whole{sources.addFile("<expression>", std::move(text)), 0, size};
    return std::make_unique<Expression>(scope, read(sources, *scope->module->files.front(), SIZE_MAX, {&whole, 1}),
                                        locals);
}

bool Expression::moveTo(Reading& reading) {
    if (!syntax::parseAlike(reading_.tokens, reading.tokens)) return false;
    reading_ = std::move(reading);
    place(sources_, segment_, reading_);
    return true;
}

bool Expression::moveBy(uint32_t distance) {
    if (reading_.namesMacro || reading_.diagnostics.size() > 0) return false;
    const auto move = [&](FileRange& range) { range = {range.file, range.begin + distance, range.end + distance}; };
    for (syntax::Token& token : reading_.tokens) move(token.range);
    std::ranges::for_each(reading_.written, move);
    return true;
}

SourceRange Expression::lasting(SourceRange range) const {
    return range.segment == segment_ ? sources_.bytes(sources_.resolve(range)) : range;
}

FileRange Expression::extentOf(SourceRange range) const {
    FileRange extent = sources_.resolve(range);
    const uint32_t next = sources_.resolve({segment_, range.last + 1, range.last + 1}).begin;
    for (const FileRange token : reading_.written) {
        if (token.end <= next) extent.end = std::max(extent.end, token.end);
    }
    return extent;
}

Diagnostics Expression::diagnostics() const {
    // What follows from a character that was left out would only mislead.
    if (reading_.diagnostics.hasErrors()) return reading_.diagnostics;
    Diagnostics all = reading_.diagnostics;
    for (Diagnostic diagnostic : unit->diagnostics.items()) {
        constexpr std::string_view ofFile = "the end of the file";
        if (const size_t at = diagnostic.message.find(ofFile); at != std::string::npos)
            diagnostic.message.replace(at, ofFile.size(), "the end of the expression");
        diagnostic.range = lasting(diagnostic.range);
        for (RelatedLocation& related : diagnostic.related) related.range = lasting(related.range);
        all.add(std::move(diagnostic));
    }
    return all;
}

const sema::Expr* Expression::callOf(const sema::Decl* wanted) const {
    const auto isCall = [](const sema::Expr& expr) {
        return (expr.kind == sema::ExprKind::Call || expr.kind == sema::ExprKind::Storage) && !expr.term->hasError;
    };
    const sema::Expr* found = nullptr;
    sema::flow::forEachExpr(value, [&](const sema::Expr& expr) {
        if (found == nullptr && isCall(expr) && expr.term->decl == wanted && wanted != nullptr) found = &expr;
    });
    const sema::Expr* whole = value;
    while (whole->kind == sema::ExprKind::Let) whole = whole->operands[1];
    return found == nullptr && isCall(*whole) ? whole : found;
}

}  // namespace slanglens::eval
