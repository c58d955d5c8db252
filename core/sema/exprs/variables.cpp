#include "sema/exprs/variables.h"

#include "sema/exprs/construction.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/statements.h"
#include "sema/type_modifiers.h"

namespace slanglens::sema::exprs {
namespace {

bool isUnsized(Type type) { return is(type, BuiltinType::Array) && (*type)[1]->kind == TermKind::Unsized; }

/// A struct whose last field, or that field's, is an array of numbers with no length.
bool endsUnsized(Type type) {
    constexpr int depthLimit = 64;
    for (int depth = 0; depth < depthLimit && isRefTo(type, DeclKind::Struct); ++depth) {
        const Decls fields = fieldsOf(type->decl);
        if (fields.empty()) break;
        type = typeOf(makeRef(fields.back(), type->arguments));
        if (isUnsized(type)) return is(componentType((*type)[0]), BuiltinType::Scalar);
    }
    return false;
}

/// The bodies inside a local type or function are checked with the body around them.
void checkNestedBodies(Context& context, Decl* decl) {
    if (decl->syntax != nullptr && decl->syntax->body != nullptr && decl->syntax->body->block != nullptr) {
        Frame frame = frameFor(decl);
        checkNestedFunction(context, frame);
        return;
    }
    if (decl->syntax == nullptr || decl->syntax->members.empty()) return;
    for (Decl* member : membersOf(decl)) checkNestedBodies(context, member);
}

/// `let f = bwd_diff(g)` makes `f` another name for the derivative.
void rememberAlias(Context& context, Decl* variable, const Group& named) {
    Group* alias = context.scratch.make<Group>(named);
    alias->nameRange = {};
    for (Group::Derivative& derivative : alias->derivatives) derivative.keyword = {};
    context.functionAliases.emplace_back(variable, alias);
}

/// Whether a probe can do without the initializer, as it does not bear on what the variable's name means.
bool isValueBesideProbe(const Context& context, const syntax::Decl& declaration, Type type) {
    if (context.probe == nullptr || type == nullptr || isUnsized(type)) return false;
    return declaration.keyword.empty() && declaration.modifiers.written.empty() &&
           context.endsBeforeProbe(declaration.range);
}

const Stmt* checkVariable(Context& context, const syntax::Decl& declaration) {
    const Type declared = declaration.type != nullptr ? checkTypeName(context, declaration.type) : nullptr;
    Type type = declared != nullptr ? withoutNoDiff(declared) : nullptr;
    const Expr* value = nullptr;
    Operand initializer;
    if (isValueBesideProbe(context, declaration, type)) return declareVariable(context, declaration, type, nullptr);
    if (declaration.initializer != nullptr) {
        initializer = check(context, declaration.initializer);
        value = coerceInitializer(context, initializer, type);
        if (type == nullptr || isUnsized(type)) type = value->type;
    } else if (type == nullptr) {
        type = context.fail(declaration.nameRange, diag::cannotInferVariable, declaration.name)->type;
    } else if (isUnsized(type)) {
        type = context.fail(declaration.nameRange, diag::unsizedVariable)->type;
    } else {
        value = tryDefaultConstructor(context, type, declaration.nameRange);
    }
    if (endsUnsized(type)) context.report(declaration.nameRange, diag::unsizedVariable);
    const Stmt* statement = declareVariable(context, declaration, type, value);
    setDeclaredType(statement->decl, declared);
    if (initializer.isGroup() && declaration.type == nullptr && !type->hasError) {
        rememberAlias(context, statement->decl, *initializer.group);
    }
    return statement;
}

bool isHoisted(const syntax::Decl& declaration) {
    return declaration.kind == syntax::DeclKind::Struct || declaration.kind == syntax::DeclKind::TypeAlias;
}

}  // namespace

void declareLocalTypes(Context& context, const syntax::Stmt& block) {
    for (const syntax::Stmt* statement : block.statements) {
        for (const syntax::Decl* declaration : statement->decls) {
            if (isHoisted(*declaration)) declareLocal(context.site, declaration);
        }
    }
}

const Stmt* checkLocalDeclaration(Context& context, const syntax::Decl& declaration) {
    if (declaration.kind == syntax::DeclKind::Variable) return checkVariable(context, declaration);
    const Decls early = isHoisted(declaration) ? membersOf(context.site) : Decls();
    const auto known = std::ranges::find(early, &declaration, &Decl::syntax);
    if (Decl* decl = known != early.end() ? *known : declareLocal(context.site, &declaration)) {
        checkHeader(decl);
        checkNestedBodies(context, decl);
    }
    return nullptr;
}

Stmt* declareVariable(Context& context, const syntax::Decl& declaration, Type type, const Expr* initializer) {
    Decl* variable = declareLocal(context.site, &declaration);
    setType(variable, type);
    rememberInitializer(variable, initializer);
    checkHeader(variable);
    Stmt* statement = context.unit.arena.make<Stmt>();
    statement->kind = StmtKind::Variable;
    statement->range = declaration.range;
    statement->decl = variable;
    statement->expr = initializer;
    return statement;
}

const Expr* coerceInitializer(Context& context, const Operand& initializer, Type declared) {
    if (declared == nullptr) return toValue(context, initializer);
    if (isUnsized(declared) && initializer.isValue() && is(initializer.type, BuiltinType::Array) &&
        !isUnsized(initializer.type)) {
        return context.fail(initializer.range, diag::typeMismatch, toString(declared), toString(initializer.type),
                            "; only a list can give an array its length");
    }
    return coerce(context, initializer, declared);
}

void rememberInitializer(Decl* variable, const Expr* initializer) {
    Arena& arena = variable->unit->arena;
    Stmt* statement = arena.make<Stmt>();
    statement->kind = StmtKind::Expression;
    statement->expr = initializer;
    variable->body = arena.make<Body>(Body{variable->unit, variable, statement});
}

bool isImmutable(const Decl* variable) {
    if (variable->kind == DeclKind::Variable && variable->has(syntax::Modifier::ConstExpr)) return true;
    return variable->has(syntax::Modifier::Const) ||
           (variable->syntax != nullptr && variable->syntax->keyword == "let");
}

}  // namespace slanglens::sema::exprs
