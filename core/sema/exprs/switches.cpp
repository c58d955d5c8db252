#include "sema/exprs/switches.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/diagnostics/constants.h"
#include "sema/constant_rules.h"
#include "sema/exprs/constants.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/statements.h"
#include "sema/exprs/variables.h"
#include "sema/flow/capability_tables.h"

namespace slanglens::sema::exprs {
namespace {

bool isLabel(const syntax::Stmt* statement) {
    return statement->kind == syntax::StmtKind::Case || statement->kind == syntax::StmtKind::Default;
}

void checkCaseName(Context& context, const syntax::Stmt& written, bool isForStages) {
    const std::string_view name = written.name.text();
    const SourceRange range{written.range.segment, written.range.first + 1, written.range.first + 1};
    const flow::CapabilitySet* set = flow::capabilityNamed(name);
    if (set == nullptr) {
        context.report(range, diag::unknownTargetCase, name, isForStages ? "stage" : "target");
    } else if (parseStage(name).has_value() != isForStages) {
        context.report(range, isForStages ? diag::targetInStageSwitch : diag::stageInTargetSwitch, name);
    } else if (!isForStages && std::ranges::count_if(set->places().stages, std::identity()) > 1) {
        context.report(range, diag::caseOfSeveralTargets, name);
    }
}

/// Sorts the statements of a switch into its cases.
class CaseCollector {
public:
    CaseCollector(Context& context, Type type) : context_(context), type_(type) {}

    void add(const syntax::Stmt& statement) {
        if (isLabel(&statement)) {
            addLabel(statement);
        } else {
            // What comes before the first label goes into a case that nothing selects.
            if (current_ == nullptr) current_ = makeStatement(context_, StmtKind::Case, statement);
            appendStatement(context_, statement, statements_);
        }
    }

    Stmts finish() {
        closeCase();
        return context_.unit.arena.copy(cases_);
    }

private:
    void addLabel(const syntax::Stmt& label) {
        if (!statements_.empty()) closeCase();
        if (current_ == nullptr) current_ = makeStatement(context_, StmtKind::Case, label);
        if (label.kind == syntax::StmtKind::Default) {
            if (std::exchange(hasDefault_, true)) context_.report(label.range, diag::duplicateDefault);
            current_->isDefault = true;
            return;
        }
        const Term* constant =
            requireFixedConstant(context_, coerceInitializer(context_, check(context_, label.expr), type_));
        if (constant->hasError) return;
        if (const Decl* late = lateConstantIn(constant)) {
            context_.report(label.expr->range, diag::knownTooLate, late->name);
        } else if (constant->hasParameters && !isInLibrary(context_.site)) {
            context_.report(label.expr->range, diag::genericCaseLabel);
        }
        if (!seen_.insert(constant).second) context_.report(label.expr->range, diag::duplicateCase);
        labels_.push_back(constant);
    }

    void closeCase() {
        if (current_ == nullptr) return;
        current_->labels = context_.unit.arena.copy(std::exchange(labels_, {}));
        current_->statements = context_.unit.arena.copy(std::exchange(statements_, {}));
        cases_.push_back(std::exchange(current_, nullptr));
    }

    Context& context_;
    Type type_;
    std::vector<const Stmt*> cases_;
    Stmt* current_ = nullptr;
    std::vector<const Term*> labels_;
    std::vector<const Stmt*> statements_;
    HashSet<const Term*> seen_;
    bool hasDefault_ = false;
};

}  // namespace

const Stmt* checkSwitch(Context& context, const syntax::Stmt& statement) {
    Stmt* result = makeStatement(context, StmtKind::Switch, statement);
    const Expr* value = checkValue(context, statement.expr);
    const Family family = familyOf(context, value->type);
    // Only the library may switch on a generic integer.
    const bool isIntegerHere =
        family == Family::Integer && (is(value->type, BuiltinType::Scalar) || isInLibrary(context.site));
    if (family == Family::Bool) {
        value = convertBuiltin(context, value, context.intType());
    } else if (!isIntegerHere && !isRefTo(value->type, DeclKind::Enum) && !value->type->hasError) {
        value = context.fail(value->range, diag::badSwitchType, toString(value->type));
    }
    result->expr = value;

    const Scope scope(context, statement.range);
    const Enclosure enclosure(context, result);
    const bool isGenericInteger = family == Family::Integer && !is(value->type, BuiltinType::Scalar);
    CaseCollector cases(context, isGenericInteger ? context.scalar(ScalarKind::Int64) : value->type);
    if (statement.body != nullptr) {
        for (const syntax::Stmt* inner : statement.body->statements) cases.add(*inner);
    }
    result->statements = cases.finish();
    return result;
}

const Stmt* checkTargetSwitch(Context& context, const syntax::Stmt& statement) {
    const bool isForStages = statement.kind == syntax::StmtKind::StageSwitch;
    Stmt* result = makeStatement(context, isForStages ? StmtKind::StageSwitch : StmtKind::TargetSwitch, statement);
    // A `break` leaves this block, so that the switch itself needs no exit.
    Stmt* exit = makeStatement(context, StmtKind::Block, statement);
    const Enclosure enclosure(context, exit);
    std::vector<const Stmt*> cases;
    std::vector<Name> names;
    bool isDefault = false;
    for (const syntax::Stmt* written : statement.statements) {
        isDefault |= written->name.empty();
        if (!written->name.empty()) names.push_back(written->name);
        // The library also names the interpreter.
        if (!written->name.empty() && !isInLibrary(context.site)) checkCaseName(context, *written, isForStages);
        if (written->statements.empty() && written != statement.statements.back()) continue;

        const Scope scope(context, written->range);
        std::vector<const Stmt*> statements;
        for (const syntax::Stmt* inner : written->statements) {
            if (inner->kind == syntax::StmtKind::Break && inner->name.empty()) break;
            appendStatement(context, *inner, statements);
        }
        Stmt* branch = makeStatement(context, StmtKind::Case, *written);
        branch->isDefault = std::exchange(isDefault, false);
        branch->names = context.unit.arena.copy(std::exchange(names, {}));
        branch->statements = context.unit.arena.copy(statements);
        cases.push_back(branch);
    }
    result->statements = context.unit.arena.copy(cases);
    if (!context.frame->enclosing.back().isTarget) return result;
    exit->statements = context.unit.arena.copy(std::array<const Stmt*, 1>{result});
    return exit;
}

}  // namespace slanglens::sema::exprs
