// Generic parameters and `where` clauses.
#include "base/diagnostics/syntax.h"
#include "syntax/parser/grammar.h"
#include "syntax/parser/lookahead.h"
#include "syntax/precedence.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

bool acceptBeforeName(Parser& parser, Word word) { return parser.peek(1).kind == Identifier && parser.accept(word); }

void addConformance(Parser& parser, Generics& generics, const Decl& parameter) {
    Expr* subject = parser.makeExpr(ExprKind::Identifier, parameter.nameRange.first);
    subject->name = parameter.name;
    subject->range = subject->nameRange = parameter.nameRange;
    Constraint constraint;
    constraint.subject = subject;
    constraint.bound = parseTrailingType(parser);
    constraint.range = parser.since(parameter.nameRange.first);
    generics.constraints.push_back(constraint);
}

void parseGenericParameter(Parser& parser, Generics& generics) {
    const Prefix prefix{parser.mark(), {}, {}};
    const bool hasLet = acceptBeforeName(parser, Word::Let);
    Decl* parameter = makeDecl(parser, hasLet ? DeclKind::ValueParameter : DeclKind::TypeParameter, prefix);
    parameter->isPack = acceptBeforeName(parser, Word::Each);
    if (!hasLet && !acceptBeforeName(parser, Word::TypeName)) {
        const size_t end = skipType(parser, 0);
        const TokenKind after = parser.peek(end + 1).kind;
        if (atTypeDeclaration(parser) || (end != 0 && parser.peek(end).kind == Identifier &&
                                          (after == Comma || after == Greater || after == Assign))) {
            parameter->kind = DeclKind::ValueParameter;
            parameter->type = parseType(parser);
        }
    }
    if (!parser.expectName(parameter->name, parameter->nameRange, "a generic parameter's name")) return;
    if (parameter->kind == DeclKind::TypeParameter) parser.typeNames.insert(parameter->name);
    if (parameter->type == nullptr && parser.accept(Colon)) {
        if (hasLet) {
            parameter->type = parseTrailingType(parser);
        } else {
            addConformance(parser, generics, *parameter);
        }
    }
    if (!parameter->isPack && parser.accept(Assign)) {
        parameter->initializer =
            parameter->kind == DeclKind::TypeParameter ? parseTrailingType(parser) : parseGenericArgument(parser);
    }
    generics.parameters.push_back(finishDecl(parser, parameter, prefix));
}

/// After `name` or `Type` in `name(subject)`.
void parseCallConstraint(Parser& parser, Constraint& constraint, const Expr* head) {
    const bool isPredicate =
        head->kind == ExprKind::Identifier && (head->name == "nonempty" || head->name.text().starts_with("__has"));
    constraint.kind = isPredicate ? Constraint::Kind::Other : Constraint::Kind::Converts;
    constraint.name = isPredicate ? head->name : Name();
    constraint.bound = isPredicate ? nullptr : head;
    constraint.subject = parseType(parser);
    parser.expect(RightParen);
    constraint.isImplicit = parser.accept(Word::Implicit);
}

}  // namespace

void parseGenericParameters(Parser& parser, Generics& generics) {
    if (parser.at(Less) && !generics.parameters.empty())
        parser.diagnostics.report(parser.here(), diag::secondGenericList);
    if (!parser.accept(Less)) return;
    while (!parser.at(Greater)) {
        parseGenericParameter(parser, generics);
        if (!parser.accept(Comma)) break;
    }
    if (parser.accept(Greater)) return;
    parser.expected("',' or '>'");
    // What follows the list is usually whole.
    for (size_t at = 0; !parser.peek(at).startsLine && parser.peek(at).kind != LeftParen &&
                        parser.peek(at).kind != EndOfFile && at < 16;
         ++at) {
        if (parser.peek(at).kind != Greater) continue;
        while (parser.take().kind != Greater) continue;
        return;
    }
}

void parseConstraint(Parser& parser, Generics& generics) {
    const Mark first = parser.mark();
    Constraint constraint;
    constraint.isOptional = acceptBeforeName(parser, Word::Optional);
    const Expr* head = parser.at(Number) ? parsePrimary(parser) : parseTrailingType(parser);
    constraint.subject = head;
    if (parser.accept(Colon)) {
        do {
            constraint.bound = parseTrailingType(parser);
            constraint.range = parser.since(first);
            generics.constraints.push_back(constraint);
        } while (parser.accept(Comma));
        return;
    }
    if (parser.accept(EqualEqual)) {
        constraint.kind = Constraint::Kind::Equals;
        const bool isValue = head->kind == ExprKind::Keyword || parser.at(Number) || parser.at(Word::CountOf);
        constraint.bound = isValue ? parseGenericArgument(parser) : parseTrailingType(parser);
    } else if (parser.accept(LeftParen)) {
        parseCallConstraint(parser, constraint, head);
    } else if (const Operator op = peekOperator(parser); precedenceOf(op.kind) != 0) {
        const SourceRange range = parser.here();
        for (size_t index = 0; index < op.length; ++index) parser.take();
        const Expr* right = parseGenericArgument(parser);
        const bool counts = head->kind == ExprKind::Keyword || right->kind == ExprKind::Keyword;
        if (!counts)
            parser.diagnostics.report(range, diag::unexpectedToken, "':' or '=='",
                                      fmt::format("'{}'", spelling(op.kind)));
        if (counts)
            parser.diagnostics.report(
                range, head->kind == ExprKind::Keyword ? diag::countNeedsEquality : diag::countOnTheRight);
        return;
    } else {
        return parser.expected("':' or '=='");
    }
    constraint.range = parser.since(first);
    generics.constraints.push_back(constraint);
}

void parseWhereClauses(Parser& parser, Generics& generics) {
    while (parser.accept(Word::Where)) parseConstraint(parser, generics);
}

}  // namespace slanglens::syntax
