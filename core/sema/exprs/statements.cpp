#include "sema/exprs/statements.h"

#include <algorithm>
#include <array>

#include "base/diagnostics/common.h"
#include "base/diagnostics/constants.h"
#include "base/diagnostics/flow.h"
#include "base/diagnostics/names.h"
#include "base/diagnostics/statements.h"
#include "sema/constant_rules.h"
#include "sema/decls/references.h"
#include "sema/exprs/constants.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/error_handling.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/keywords.h"
#include "sema/exprs/members.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/switches.h"
#include "sema/exprs/variables.h"
#include "sema/exprs/written_places.h"
#include "sema/flow/capability_tables.h"
#include "sema/terms/contrast.h"

namespace slanglens::sema::exprs {
namespace {

using Syntax = syntax::StmtKind;

Stmt* makeBlock(Context& context, const syntax::Stmt& source, const std::vector<const Stmt*>& statements) {
    Stmt* block = makeStatement(context, StmtKind::Block, source);
    block->statements = context.unit.arena.copy(statements);
    return block;
}

/// Tells the probe of a cursor that is on no name, once the checker has passed all that is declared before it.
void probeBefore(Context& context, SourceRange block, SourceRange next) {
    if (context.probe == nullptr || context.probeSawName || !context.probe->onName || !context.isProbed(block)) return;
    const FileRange position = context.program.sources().resolve(next);
    if (position.file != context.probe->file || position.begin < context.probe->offset) return;
    if (position.begin == context.probe->offset && next.first != block.last) return;
    context.probeSawName = true;
    context.probe->onName(context.site, nullptr, false, nullptr);
}

/// Whether a probe can do without the statement: it declares nothing, and ends well before the cursor or starts
/// behind it. A lambda's result may be inferred from any of its statements.
bool isBesideProbe(const Context& context, const syntax::Stmt& statement) {
    if (context.probe == nullptr || context.frame == nullptr || context.frame->outer != nullptr) return false;
    const FileRange place = context.program.sources().resolve(statement.range);
    if (place.file == context.probe->file && place.begin > context.probe->offset) return true;
    return statement.kind != Syntax::Declaration && context.endsBeforeProbe(statement.range);
}

const Stmt* checkBlock(Context& context, const syntax::Stmt& block) {
    const Scope scope(context, block.range);
    declareLocalTypes(context, block);
    std::vector<const Stmt*> statements;
    for (const syntax::Stmt* statement : block.statements) {
        probeBefore(context, block.range, statement->range);
        if (!isBesideProbe(context, *statement)) appendStatement(context, *statement, statements);
    }
    probeBefore(context, block.range, {block.range.segment, block.range.last, block.range.last});
    return makeBlock(context, block, statements);
}

/// Only braces and `for` open a scope, so `if (c) int x = 1;` declares `x` in the block around it.
bool sharesScope(const syntax::Stmt& statement) {
    switch (statement.kind) {
    case Syntax::If: return statement.decls.empty();
    case Syntax::While:
    case Syntax::DoWhile:
    case Syntax::Labeled:
    case Syntax::Defer: return true;
    default: return false;
    }
}

bool declaresOutwards(const syntax::Stmt* statement) {
    if (statement == nullptr) return false;
    return statement->kind == Syntax::Declaration ||
           (sharesScope(*statement) && (declaresOutwards(statement->body) || declaresOutwards(statement->other)));
}

/// The variables are declared before the enclosing statement, so only their initializers are left here.
const Stmt* checkOutwardDeclaration(Context& context, const syntax::Stmt& statement) {
    std::vector<const Stmt*> declared;
    appendStatement(context, statement, declared);
    std::vector<const Stmt*> statements;
    for (const Stmt* variable : declared) {
        if (isStatic(variable->decl)) {
            statements.push_back(variable);
        } else if (variable->expr != nullptr) {
            const Expr* place = context.local(variable->decl, typeOf(variable->decl), variable->range, true);
            Stmt* assign = makeStatement(context, StmtKind::Expression, statement);
            assign->expr = context.make(ExprKind::Assign, place->type, variable->range, {place, variable->expr});
            statements.push_back(assign);
        }
    }
    return makeBlock(context, statement, statements);
}

/// The body of an `if`, a loop or the like, which is never null.
const Stmt* checkBranch(Context& context, const syntax::Stmt& parent, const syntax::Stmt* statement) {
    if (statement != nullptr && statement->kind == Syntax::Block) return checkStatement(context, *statement);
    if (sharesScope(parent) && declaresOutwards(statement)) {
        return statement->kind == Syntax::Declaration ? checkOutwardDeclaration(context, *statement)
                                                      : checkStatement(context, *statement);
    }
    const Scope scope(context, parent.range);
    std::vector<const Stmt*> statements;
    if (statement != nullptr) appendStatement(context, *statement, statements);
    return makeBlock(context, statement != nullptr ? *statement : parent, statements);
}

const Expr* checkCondition(Context& context, const syntax::Expr* condition) {
    if (condition == nullptr) return nullptr;
    if (condition->kind == syntax::ExprKind::Assign && condition->name == "=")
        context.report(condition->nameRange, diag::assignmentAsCondition);
    return coerceCondition(context, check(context, condition));
}

void reportUnusedResults(Context& context, const Expr* value) {
    if (value->kind == ExprKind::Call && primalOf(value->term)->decl->kind != DeclKind::Constructor &&
        primalOf(value->term)->decl->has(AttributeKind::NoDiscard)) {
        context.report(value->range, diag::resultDiscarded, primalOf(value->term)->decl->name);
    }
    const bool hasCondition = value->kind == ExprKind::Conditional || value->kind == ExprKind::ShortCircuit;
    if (!hasCondition && value->kind != ExprKind::Sequence) return;
    for (const Expr* operand : value->operands.subspan(hasCondition ? 1 : 0)) reportUnusedResults(context, operand);
}

void checkAttributePlaces(Context& context, const syntax::Stmt& statement) {
    const syntax::Stmt* marked = &statement;
    while (marked->kind == Syntax::Labeled && marked->body != nullptr) marked = marked->body;
    const Syntax kind = marked->kind;
    if (kind == Syntax::Declaration) return;
    const bool isLoop = kind == Syntax::For || kind == Syntax::While || kind == Syntax::DoWhile;
    using enum AttributeInfo::Place;
    const unsigned place = isLoop ? onLoop : kind == Syntax::If ? onIf : kind == Syntax::Switch ? onSwitch : onOther;
    for (const syntax::Attribute& attribute : statement.attributes) {
        const unsigned places = infoOf(attribute.kind).places & onStatement;
        if (places == 0 || (places & place) != 0) continue;
        context.report(attribute.range, diag::misplacedStatementAttribute, attribute.name,
                       places == onLoop     ? "a loop"
                       : places == onIf     ? "an 'if'"
                       : places == onSwitch ? "a 'switch'"
                                            : "an 'if' or a 'switch'");
    }
}

const Expr* checkDiscarded(Context& context, const syntax::Expr* expr) {
    // At the start of a statement `no_diff` is a modifier, which any function may use.
    if (expr->kind == syntax::ExprKind::NoDiff) {
        const Expr* marked = checkDiscarded(context, expr->operands[0]);
        Expr* result = context.make(ExprKind::NoDiff, marked->type, expr->range, {marked});
        result->syntax = expr;
        return result;
    }
    const Expr* value = checkValue(context, expr);
    reportUnusedResults(context, value);
    // slangc finds the place that a statement names as if to write it.
    if (value->kind == ExprKind::Index && !value->operands[0]->operands.empty() &&
        value->operands[0]->operands[0]->kind != ExprKind::Swizzle)
        checkWrittenPlace(context, value);
    const Expr* part = value;
    while (part->kind == ExprKind::Field) part = part->operands[0];
    if (part->kind == ExprKind::Swizzle && part->indices.size() == 1 && !part->operands[0]->isMutable &&
        is(part->operands[0]->type, BuiltinType::Tuple))
        context.report(part->range, diag::noAddress, "a part of a constant tuple; remove the statement");
    if (expr->kind == syntax::ExprKind::Binary && expr->name == "==")
        context.report(expr->range, diag::comparisonDiscarded);
    return value;
}

const Stmt* checkIfLet(Context& context, const syntax::Stmt& statement) {
    const syntax::Decl& declaration = *statement.decls[0];
    const Expr* optional = declaration.initializer != nullptr ? checkValue(context, declaration.initializer)
                                                              : context.error(statement.range);
    Stmt* holder = makeStatement(context, StmtKind::Variable, statement);
    holder->decl = context.makeTemporary(optional->type, optional->range);
    holder->expr = optional;
    const auto part = [&](std::string_view name) {
        const Expr* held = context.local(holder->decl, optional->type, optional->range);
        return toValue(context, memberOfValue(context, held, Name(name), {}, optional->range));
    };
    Stmt* test = makeStatement(context, StmtKind::If, statement);
    if (!optional->type->hasError && lookupMember(context.site, optional->type, Name("hasValue")).empty()) {
        optional = context.fail(optional->range, diag::noSuchMember, toString(optional->type), "hasValue",
                                "; 'if (let ...)' takes an 'Optional'");
    }
    test->expr = coerceCondition(context, part("hasValue"));
    {
        const Scope scope(context, statement.range);
        const Expr* value = part("value");
        const Stmt* variable = declareVariable(context, declaration, value->type, value);
        test->body = makeBlock(context, statement, {variable, checkBranch(context, statement, statement.body)});
    }
    if (statement.other != nullptr) test->other = checkBranch(context, statement, statement.other);
    return makeBlock(context, statement, {holder, test});
}

const Stmt* checkIf(Context& context, const syntax::Stmt& statement) {
    if (!statement.decls.empty()) return checkIfLet(context, statement);
    Stmt* result = makeStatement(context, StmtKind::If, statement);
    result->expr = statement.expr != nullptr ? checkCondition(context, statement.expr) : context.error(statement.range);
    const size_t assumed = context.assumptions.size();
    assumeTrue(context, result->expr);
    result->body = checkBranch(context, statement, statement.body);
    context.assumptions.resize(assumed);
    if (statement.other != nullptr) result->other = checkBranch(context, statement, statement.other);
    return result;
}

const Term* checkIterationLimit(Context& context, const syntax::Stmt& loop) {
    const Term* limit = nullptr;
    for (const syntax::Attribute& attribute : loop.attributes) {
        const bool isLimit = attribute.kind == AttributeKind::MaxIters;
        if (attribute.arguments.empty() || (!isLimit && attribute.kind != AttributeKind::ForceUnroll)) continue;
        const Term* value = requireConstant(context, checkValue(context, attribute.arguments[0]));
        if (const Decl* late = lateConstantIn(value); late != nullptr && isSpecializationConstant(late)) {
            context.report(attribute.arguments[0]->range, diag::notFolded,
                           fmt::format("the specialization constant '{}'", late->name));
        }
        if (isLimit || limit == nullptr) limit = value;
    }
    return limit;
}

const Stmt* checkLoop(Context& context, const syntax::Stmt& statement) {
    std::optional<Scope> scope;
    if (!sharesScope(statement)) scope.emplace(context, statement.range);
    std::vector<const Stmt*> statements;
    if (statement.other != nullptr) appendStatement(context, *statement.other, statements);
    Stmt* loop = makeStatement(context, StmtKind::Loop, statement);
    loop->testsLast = statement.kind == Syntax::DoWhile;
    loop->maxIterations = checkIterationLimit(context, statement);
    loop->expr = checkCondition(context, statement.expr);
    if (statement.step != nullptr) loop->step = checkDiscarded(context, statement.step);
    const Enclosure enclosure(context, loop);
    loop->body = checkBranch(context, statement, statement.body);
    if (statements.empty()) return loop;
    statements.push_back(loop);
    return makeBlock(context, statement, statements);
}

const Stmt* checkCompileTimeFor(Context& context, const syntax::Stmt& statement) {
    const auto bound = [&](const syntax::Expr* expr) {
        if (expr == nullptr) return context.literal(Scalar::ofInteger(ScalarKind::Int32, 0), statement.range);
        return context.constant(requireConstant(context, checkValue(context, expr)), context.intType(), expr->range);
    };
    const Scope scope(context, statement.range);
    Stmt* loop = makeStatement(context, StmtKind::CompileTimeFor, statement);
    loop->expr = bound(statement.expr);
    loop->step = bound(statement.step);
    if (statement.decls.empty()) return nullptr;
    loop->decl = declareVariable(context, *statement.decls[0], context.intType(), nullptr)->decl;
    loop->body = checkBranch(context, statement, statement.body);
    return loop;
}

bool isBreakableStatement(const syntax::Stmt* statement) {
    while (statement->kind == Syntax::Labeled && statement->body != nullptr) statement = statement->body;
    const Syntax kind = statement->kind;
    return kind == Syntax::For || kind == Syntax::While || kind == Syntax::DoWhile || kind == Syntax::Switch;
}

const Stmt* checkJump(Context& context, const syntax::Stmt& statement) {
    const bool isBreak = statement.kind == Syntax::Break;
    std::vector<Frame::Enclosing>& around = context.frame->enclosing;
    for (auto enclosing = around.rbegin(); enclosing != around.rend(); ++enclosing) {
        const StmtKind kind = enclosing->statement->kind;
        if (kind == StmtKind::Defer) {
            context.report(statement.range, isBreak ? diag::breakLeavesDefer : diag::continueLeavesDefer);
            return nullptr;
        }
        const bool isBreakable = kind != StmtKind::Catch && enclosing->label == statement.name;
        if (isBreak ? isBreakable : kind == StmtKind::Loop) {
            if (!statement.name.empty() && !isBreakableStatement(enclosing->statement->syntax))
                context.report(statement.range, diag::labelNotBreakable, statement.name);
            enclosing->isTarget = true;
            Stmt* jump = makeStatement(context, isBreak ? StmtKind::Break : StmtKind::Continue, statement);
            jump->target = enclosing->statement;
            return jump;
        }
    }
    if (!statement.name.empty()) {
        context.report(statement.range, diag::unknownLabel, statement.name);
    } else {
        context.report(statement.range, isBreak ? diag::breakOutsideLoop : diag::continueOutsideLoop);
    }
    return nullptr;
}

void checkReferent(Context& context, const Expr* place) {
    const Expr* whole = place;
    while (whole->kind == ExprKind::Field || whole->kind == ExprKind::Index || whole->kind == ExprKind::Base)
        whole = whole->operands[0];
    const bool isOwnCopy = whole->kind == ExprKind::Local && !whole->decl->has(syntax::Modifier::InOut) &&
                           !whole->decl->has(syntax::Modifier::Out) && !whole->decl->has(syntax::Modifier::Ref);
    if (place->type->hasError) return;
    if (!place->isMutable || isOwnCopy) {
        context.report(place->range, diag::referenceToValue);
    } else if (whole->kind == ExprKind::Storage &&
               (isInLibrary(whole->term->decl) || accessorOf(whole->term->decl, "get") != nullptr)) {
        context.report(place->range, diag::referenceToCopy);
    }
}

const Stmt* checkReturn(Context& context, const syntax::Stmt& statement) {
    Frame& frame = *context.frame;
    // slangc counts the 'return' of a lambda too.
    for (const Frame* around = &frame; around != nullptr;
         around = around->closure != nullptr ? around->outer : nullptr) {
        for (const Frame::Enclosing& enclosing : around->enclosing) {
            if (enclosing.statement->kind == StmtKind::Defer) context.report(statement.range, diag::returnLeavesDefer);
        }
    }
    Stmt* result = makeStatement(context, StmtKind::Return, statement);
    if (frame.infersResult) {
        if (statement.expr != nullptr) result->expr = checkValue(context, statement.expr);
        const Type type = result->expr != nullptr ? result->expr->type : voidType(context.program);
        if (frame.result == nullptr) frame.result = type;
        if (type != frame.result && !type->hasError && !frame.result->hasError) {
            context.report(statement.range, diag::lambdaResultsDiffer, toStringBeside(type, frame.result),
                           toStringBeside(frame.result, type));
        }
    } else if (frame.function->kind == DeclKind::Constructor) {
        if (statement.expr == nullptr) return result;
        // `return value` in a constructor makes that the result.
        Expr* self = context.make(ExprKind::This, frame.result, statement.range);
        self->isMutable = true;
        Stmt* assign = makeStatement(context, StmtKind::Expression, statement);
        assign->expr = context.make(ExprKind::Assign, frame.result, statement.range,
                                    {self, coerce(context, check(context, statement.expr), frame.result)});
        return makeBlock(context, statement, {assign, result});
    } else if (statement.expr != nullptr) {
        const Operand value = check(context, statement.expr);
        result->expr = isNumeric(context, frame.result) ? coerceInitializer(context, value, frame.result)
                                                        : coerce(context, value, frame.result);
        if (referenceResultOf(frame.function) != nullptr) checkReferent(context, result->expr);
    } else if (frame.returnValue != nullptr) {
        result->expr = context.local(frame.returnValue, frame.result, statement.range);
    } else if (!is(frame.result, BuiltinType::Void) && !frame.result->hasError) {
        context.report(statement.range, diag::returnNeedsValue, toString(frame.result));
    }
    return result;
}

/// A labelled Block, or a Defer.
const Stmt* checkEnclosed(Context& context, const syntax::Stmt& statement, StmtKind kind) {
    Stmt* result = makeStatement(context, kind, statement);
    const Enclosure enclosure(context, result, statement.name);
    const Stmt* body = checkBranch(context, statement, statement.body);
    if (kind == StmtKind::Defer) {
        result->body = body;
    } else {
        result->statements = context.unit.arena.copy(std::array{body});
    }
    return result;
}

const Stmt* checkThrow(Context& context, const syntax::Stmt& statement) {
    Stmt* result = makeStatement(context, StmtKind::Throw, statement);
    result->expr = statement.expr != nullptr ? checkValue(context, statement.expr) : context.error(statement.range);
    result->target = findHandler(context, result->expr->type, true, statement.range);
    return result;
}

const Stmt* checkCatch(Context& context, const syntax::Stmt& statement) {
    Stmt* result = makeStatement(context, StmtKind::Catch, statement);
    Decl* handlerScope = makeDecl(context.unit, DeclKind::Block, context.site, Name(), statement.range);
    if (!statement.decls.empty()) {
        const Override site(context.site, handlerScope);
        const syntax::Decl& caught = *statement.decls[0];
        const Type type = caught.type != nullptr
                              ? checkTypeName(context, caught.type)
                              : context.fail(caught.nameRange, diag::caughtNeedsType, caught.name)->type;
        result->decl = declareVariable(context, caught, type, nullptr)->decl;
    }
    {
        const Enclosure enclosure(context, result);
        result->body = checkBranch(context, statement, statement.body);
    }
    const Override site(context.site, handlerScope);
    result->other = checkBranch(context, statement, statement.other);
    return result;
}

const Stmt* checkIntrinsicAsm(Context& context, const syntax::Stmt& statement) {
    Stmt* result = makeStatement(context, StmtKind::IntrinsicAsm, statement);
    result->names = context.unit.arena.copy(std::array{statement.name});
    std::vector<const Expr*> arguments;
    for (const Operand& argument : checkAll(context, statement.arguments)) {
        arguments.push_back(argument.isType() ? context.make(ExprKind::Zero, argument.type, argument.range)
                                              : toValue(context, argument));
    }
    result->arguments = context.unit.arena.copy(arguments);
    return result;
}

const Stmt* checkExpressionStatement(Context& context, const syntax::Stmt& statement) {
    Stmt* result = makeStatement(context, StmtKind::Expression, statement);
    result->expr = checkDiscarded(context, statement.expr);
    return result;
}

}  // namespace

Stmt* makeStatement(Context& context, StmtKind kind, const syntax::Stmt& source) {
    Stmt* statement = context.unit.arena.make<Stmt>();
    statement->kind = kind;
    statement->range = source.range;
    statement->syntax = &source;
    return statement;
}

void appendStatement(Context& context, const syntax::Stmt& statement, std::vector<const Stmt*>& statements) {
    if (statement.kind != Syntax::Declaration) {
        const bool declares = declaresOutwards(&statement);
        const size_t known = declares ? membersOf(context.site).size() : 0;
        const Stmt* checked = checkStatement(context, statement);
        for (Decl* local : declares ? membersOf(context.site).subspan(known) : Decls()) {
            if (local->kind != DeclKind::Variable || isStatic(local)) continue;
            Stmt* variable = makeStatement(context, StmtKind::Variable, statement);
            variable->decl = local;
            statements.push_back(variable);
        }
        if (checked != nullptr) statements.push_back(checked);
        return;
    }
    for (const syntax::Decl* declaration : statement.decls) {
        if (const Stmt* checked = checkLocalDeclaration(context, *declaration)) statements.push_back(checked);
    }
}

const Stmt* checkStatement(Context& context, const syntax::Stmt& statement) {
    const Override depth(context.depth, context.depth + 1);
    if (context.depth > nestingLimit) {
        context.report(statement.range, diag::limitExceeded, "the nesting of this statement", nestingLimit);
        return makeBlock(context, statement, {});
    }
    if (!statement.attributes.empty()) {
        checkStatementAttributes(context.site, statement.attributes);
        checkAttributePlaces(context, statement);
    }
    switch (statement.kind) {
    case Syntax::Empty: return nullptr;
    case Syntax::Block: return checkBlock(context, statement);
    case Syntax::Declaration: return checkBranch(context, statement, &statement);
    case Syntax::Expression: return checkExpressionStatement(context, statement);
    case Syntax::If: return checkIf(context, statement);
    case Syntax::For:
    case Syntax::While:
    case Syntax::DoWhile: return checkLoop(context, statement);
    case Syntax::CompileTimeFor: return checkCompileTimeFor(context, statement);
    case Syntax::Switch: return checkSwitch(context, statement);
    case Syntax::Case:
    case Syntax::TargetCase:
    case Syntax::Default:
        context.report(statement.range, diag::caseOutsideSwitch,
                       statement.kind == Syntax::Default ? "default" : "case");
        return nullptr;
    case Syntax::TargetSwitch:
    case Syntax::StageSwitch: return checkTargetSwitch(context, statement);
    case Syntax::IntrinsicAsm: return checkIntrinsicAsm(context, statement);
    case Syntax::Break:
    case Syntax::Continue: return checkJump(context, statement);
    case Syntax::Return: return checkReturn(context, statement);
    case Syntax::Discard: return makeStatement(context, StmtKind::Discard, statement);
    case Syntax::Labeled: return checkEnclosed(context, statement, StmtKind::Block);
    case Syntax::Defer: return checkEnclosed(context, statement, StmtKind::Defer);
    case Syntax::Throw: return checkThrow(context, statement);
    case Syntax::Catch: return checkCatch(context, statement);
    case Syntax::RequireCapability:
        for (const syntax::Expr* name : statement.arguments) {
            if (name->kind == syntax::ExprKind::Identifier && flow::capabilityNamed(name->name.text()) == nullptr)
                context.report(name->range, diag::unknownCapability, name->name);
        }
        return makeBlock(context, statement, {});
    }
    throw InternalError("unknown kind of statement", statement.range);
}

Frame frameFor(Decl* function) {
    const Signature signature = signatureOf(selfRef(function));
    Frame frame;
    frame.function = function;
    frame.result = withoutNoDiff(signature.result);
    frame.error = signature.error;
    frame.self = signature.self;
    return frame;
}

const Stmt* checkFunctionBody(Context& context, Frame& frame, const syntax::Stmt& block) {
    frame.outer = context.frame;
    const Override current(context.frame, &frame);
    const Override site(context.site, frame.function);
    const Override expansion(context.expansion, nullptr);
    const Stmt* root = checkBlock(context, block);
    if (frame.returnValue == nullptr) return root;
    Stmt* variable = makeStatement(context, StmtKind::Variable, block);
    variable->decl = frame.returnValue;
    Stmt* last = makeStatement(context, StmtKind::Return, block);
    last->expr = context.local(frame.returnValue, frame.result, block.range);
    return makeBlock(context, block, {variable, root, last});
}

void checkNestedFunction(Context& context, Frame& frame) {
    Body* body = context.unit.arena.make<Body>(Body{&context.unit, frame.function});
    frame.function->body = body;
    body->root = checkFunctionBody(context, frame, *frame.function->syntax->body->block);
    if (context.body != nullptr) context.body->nested.push_back(frame.function);
}

}  // namespace slanglens::sema::exprs
