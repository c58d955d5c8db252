// Statements.
#include "base/diagnostics/syntax.h"
#include "syntax/limits.h"
#include "syntax/parser/grammar.h"
#include "syntax/parser/lookahead.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

const Stmt* parseStatement(Parser& parser);

Decls single(Parser& parser, const Decl* decl) {
    return decl != nullptr ? parser.arena.copy(Decls(&decl, 1)) : Decls();
}

/// `isWholeBody` says that only the last token can close them.
Stmts parseStatements(Parser& parser, bool stopsAtCase, bool isWholeBody = false) {
    std::vector<const Stmt*> statements;
    while (!parser.at(EndOfFile)) {
        if (parser.at(RightBrace)) {
            if (!isWholeBody || parser.isAtLast()) break;
            parser.diagnostics.report(parser.here(), diag::unexpectedToken, "a statement", "a '}' that closes nothing");
            parser.take();
            continue;
        }
        if (stopsAtCase && (parser.at(Word::Case) || parser.at(Word::Default))) break;
        const Mark start = parser.mark();
        statements.push_back(parseStatement(parser));
        if (parser.isLost()) skipToNextItem(parser, start);
    }
    return parser.arena.copy(statements);
}

const Expr* parseCondition(Parser& parser) {
    if (!parser.expect(LeftParen)) return parser.makeExpr(ExprKind::Error, parser.mark());
    const Expr* condition = parseFullExpression(parser);
    parser.expect(RightParen);
    return condition;
}

const Stmt* parseBranch(Parser& parser) {
    if (parser.at(Semicolon) && !parser.isLost()) parser.diagnostics.report(parser.here(), diag::emptyIfBody);
    return parseStatement(parser);
}

/// A chain of `else if` is read in a loop, so that it does not count as nesting.
void parseIf(Parser& parser, Stmt& head) {
    std::vector<Stmt*> chain{&head};
    while (true) {
        Stmt& stmt = *chain.back();
        stmt.kind = StmtKind::If;
        stmt.range = parser.here();
        parser.take();
        if (parser.at(LeftParen) && parser.peek(1).word == Word::Let && parser.peek(2).kind == Identifier) {
            parser.take();
            if (parser.peek(2).kind == Colon)
                parser.diagnostics.report(parser.here(), diag::unexpectedToken, "'=' after the name", "a type");
            stmt.decls = single(parser, parseKeywordVariable(parser, {parser.mark(), {}, {}}));
            if (stmt.decls.empty() || stmt.decls[0]->initializer == nullptr) {
                parser.expected("'='");
                stmt.decls = {};
                stmt.expr = parser.makeExpr(ExprKind::Error, parser.mark());
            }
            parser.expect(RightParen);
        } else {
            stmt.expr = parseCondition(parser);
        }
        stmt.body = parseBranch(parser);
        if (!parser.accept(Word::Else)) break;
        if (chain.size() >= maxChainLength) parser.giveUp("the length of this 'else if' chain", maxChainLength);
        if (!parser.at(Word::If)) {
            stmt.other = parseBranch(parser);
            break;
        }
        stmt.other = chain.emplace_back(parser.arena.make<Stmt>());
    }
    for (Stmt* stmt : chain) stmt->range = parser.since(stmt->range.first);
}

void parseFor(Parser& parser, Stmt& stmt) {
    stmt.kind = StmtKind::For;
    if (parser.expect(LeftParen)) {
        if (!parser.accept(Semicolon)) stmt.other = parseStatement(parser);
        if (stmt.other != nullptr && stmt.other->kind != StmtKind::Expression &&
            stmt.other->kind != StmtKind::Declaration) {
            parser.diagnostics.report(stmt.other->range, diag::unexpectedToken, "an expression or a declaration",
                                      "a statement");
        }
        if (!parser.at(Semicolon)) stmt.expr = parseFullExpression(parser);
        if (parser.expect(Semicolon) && !parser.at(RightParen)) stmt.step = parseFullExpression(parser);
        parser.expect(RightParen);
    }
    stmt.body = parseStatement(parser);
}

void parseCompileTimeFor(Parser& parser, Stmt& stmt) {
    parser.take();
    parser.take();
    if (!parser.expect(LeftParen)) return;
    const Prefix prefix{parser.mark(), {}, {}};
    Decl* variable = makeDecl(parser, DeclKind::Variable, prefix);
    if (!parser.expectName(variable->name, variable->nameRange, "the loop variable's name")) return;
    stmt.decls = single(parser, finishDecl(parser, variable, prefix));
    for (const std::string_view word : {"in", "Range"}) {
        if (parser.peek().text != word)
            parser.diagnostics.report(parser.here(), diag::expectedWord, word, describe(parser.peek()));
        if (!parser.accept(Identifier)) return parser.loseFooting();
    }
    if (!parser.expect(LeftParen)) return;
    stmt.step = parseAssignment(parser);
    if (parser.accept(Comma)) {
        stmt.expr = stmt.step;
        stmt.step = parseAssignment(parser);
    }
    parser.expect(RightParen);
    parser.expect(RightParen);
    stmt.kind = StmtKind::CompileTimeFor;
    stmt.body = parseStatement(parser);
}

void parseDo(Parser& parser, Stmt& stmt, Mark first) {
    stmt.body = parseStatement(parser);
    if (!parser.at(Word::Catch)) {
        stmt.kind = StmtKind::DoWhile;
        if (!parser.accept(Word::While)) parser.fail(diag::expectedWhileOrCatch);
        stmt.expr = parseCondition(parser);
        parser.expect(Semicolon);
        return;
    }
    for (size_t count = 0; parser.accept(Word::Catch); ++count) {
        if (count >= maxNesting) parser.giveUp("the number of 'catch' clauses", maxNesting);
        if (count != 0) stmt.body = parser.arena.make<Stmt>(stmt);
        stmt.kind = StmtKind::Catch;
        stmt.decls = {};
        if (parser.accept(LeftParen)) {
            stmt.decls = single(parser, parseParameter(parser, ParameterStyle::Modern));
            parser.expect(RightParen);
        }
        stmt.other = parseStatement(parser);
        stmt.range = parser.since(first);
    }
}

void parseTargetSwitch(Parser& parser, Stmt& stmt) {
    if (!parser.expect(LeftBrace)) return;
    std::vector<const Stmt*> cases;
    while (!parser.at(RightBrace) && !parser.at(EndOfFile)) {
        const Mark first = parser.mark();
        Stmt* branch = parser.arena.make<Stmt>();
        branch->kind = StmtKind::TargetCase;
        SourceRange range;
        if (parser.accept(Word::Case)) {
            parser.expectName(branch->name, range, "a capability's name");
        } else if (!parser.accept(Word::Default)) {
            parser.expected("'case' or 'default'");
        }
        parser.expect(Colon);
        branch->statements = parseStatements(parser, true);
        branch->range = parser.since(first);
        cases.push_back(branch);
    }
    parser.expect(RightBrace);
    stmt.statements = parser.arena.copy(cases);
}

void parseIntrinsicAsm(Parser& parser, Stmt& stmt) {
    if (!parser.at(String)) return parser.expected("a string");
    stmt.kind = StmtKind::IntrinsicAsm;
    stmt.name = parsePrimary(parser)->name;
    std::vector<const Expr*> arguments;
    while (parser.accept(Comma)) arguments.push_back(parseAssignment(parser));
    stmt.arguments = parser.arena.copy(arguments);
}

/// Those that end in a `;`, which the caller takes.
void parseSimpleStatement(Parser& parser, Stmt& stmt, Word word) {
    switch (word) {
    case Word::Break:
    case Word::Continue:
        stmt.kind = word == Word::Break ? StmtKind::Break : StmtKind::Continue;
        if (word == Word::Break && parser.at(Identifier) && parser.peek(1).kind == Semicolon)
            stmt.name = parser.take().text;
        break;
    case Word::Return:
        stmt.kind = StmtKind::Return;
        if (!parser.at(Semicolon)) stmt.expr = parseFullExpression(parser);
        break;
    case Word::Throw:
        stmt.kind = StmtKind::Throw;
        stmt.expr = parseFullExpression(parser);
        break;
    case Word::Discard: stmt.kind = StmtKind::Discard; break;
    case Word::IntrinsicAsm: parseIntrinsicAsm(parser, stmt); break;
    default: {
        stmt.kind = StmtKind::RequireCapability;
        std::vector<const Expr*> arguments;
        parseArguments(parser, arguments);
        stmt.arguments = parser.arena.copy(arguments);
    }
    }
}

void parseKeywordStatement(Parser& parser, Stmt& stmt) {
    const Mark first = parser.mark();
    if (parser.at(Word::If)) return parseIf(parser, stmt);
    if (parser.at(Word::Else) || parser.at(Word::Catch)) {
        // slangc takes the word for a type when a name follows it.
        if (parser.at(Word::Else) && parser.peek(1).kind == Identifier) parser.fail(diag::strayElse);
        parser.expected("a statement");
        parser.take();
        return;
    }
    switch (const Word word = parser.take().word) {
    case Word::For: return parseFor(parser, stmt);
    case Word::Do: return parseDo(parser, stmt, first);
    case Word::While:
    case Word::Switch:
        stmt.kind = word == Word::While ? StmtKind::While : StmtKind::Switch;
        stmt.expr = parseCondition(parser);
        stmt.body = word == Word::While ? parseStatement(parser) : parseBlock(parser);
        break;
    case Word::Case:
    case Word::Default:
        stmt.kind = word == Word::Case ? StmtKind::Case : StmtKind::Default;
        if (word == Word::Case) stmt.expr = parseFullExpression(parser);
        parser.expect(Colon);
        break;
    case Word::TargetSwitch:
    case Word::StageSwitch:
        stmt.kind = word == Word::TargetSwitch ? StmtKind::TargetSwitch : StmtKind::StageSwitch;
        return parseTargetSwitch(parser, stmt);
    case Word::Defer:
        stmt.kind = StmtKind::Defer;
        stmt.body = parseStatement(parser);
        break;
    default: parseSimpleStatement(parser, stmt, word); parser.expect(Semicolon);
    }
}

/// No statement starts with `else` or `catch`, so `catch = true;` assigns to a variable.
bool atStatementWord(const Parser& parser) {
    const TokenKind next = parser.peek(1).kind;
    if (parser.at(Word::Else) || parser.at(Word::Catch)) return !isAssignment(next) && next != Dot;
    return isStatementWord(parser.peek().word);
}

const Stmt* parseStatement(Parser& parser) {
    const Nesting nesting(parser);
    const Mark first = parser.mark();
    std::vector<Attribute> attributes;
    parseAttributes(parser, attributes);
    if (parser.at(LeftBrace) && attributes.empty()) return parseBlock(parser);

    Stmt* stmt = parser.arena.make<Stmt>();
    if (parser.at(LeftBrace)) {
        *stmt = *parseBlock(parser);
    } else if (parser.at(Semicolon)) {
        parser.expect(Semicolon);
    } else if (parser.at(Dollar) && parser.peek(1).word == Word::For) {
        parseCompileTimeFor(parser, *stmt);
    } else if (atStatementWord(parser)) {
        parseKeywordStatement(parser, *stmt);
    } else if (parser.at(Identifier) && parser.peek(1).kind == Colon) {
        stmt->kind = StmtKind::Labeled;
        stmt->name = parser.take().text;
        parser.take();
        stmt->body = parseStatement(parser);
    } else if (startsDeclaration(parser)) {
        stmt->kind = StmtKind::Declaration;
        std::vector<const Decl*> decls;
        parseDeclaration(parser, parsePrefix(parser, std::move(attributes)), decls);
        attributes = {};
        stmt->decls = parser.arena.copy(decls);
    } else {
        stmt->kind = StmtKind::Expression;
        const bool isUnclosed = startsUnclosedGeneric(parser);
        if (const size_t at = brokenConjunctionAt(parser))
            parser.diagnostics.report(parser.here(), diag::unexpectedToken,
                                      "a type after '&', at the start of a statement", describe(parser.peek(at)));
        stmt->expr = parseFullExpression(parser);
        if (isUnclosed && !parser.isLost()) parser.diagnostics.report(parser.here(), diag::unclosedGenericArguments);
        parser.expect(Semicolon);
    }
    stmt->attributes = parser.arena.copy(attributes);
    stmt->range = parser.since(first);
    return stmt;
}

}  // namespace

const Stmt* parseBlock(Parser& parser) {
    const Mark first = parser.mark();
    Stmt* block = parser.arena.make<Stmt>();
    block->kind = StmtKind::Block;
    if (parser.expect(LeftBrace)) {
        const BracketScope scope(parser, false);
        ++parser.statementDepth;
        // Only a body that is parsed on its own starts with the first token.
        block->statements = parseStatements(parser, false, first == 0);
        --parser.statementDepth;
        parser.expect(RightBrace);
    }
    block->range = parser.since(first);
    return block;
}

}  // namespace slanglens::syntax
