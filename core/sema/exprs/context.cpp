#include "sema/exprs/context.h"
#include "sema/exprs/written_places.h"

#include <algorithm>

namespace slanglens::sema::exprs {

void Context::refer(Reference::Role role, SourceRange range, Decl* decl, const Term* target, Type type) {
    if (quiet_ == 0 && range.valid()) unit.references.push_back({role, range, decl, target, type});
}

void Context::markWritten(const Expr* place) {
    // What is passed as an output before the variable is first opened cannot disagree with anything.
    if (place->kind == ExprKind::Local && isInterfaceType(place->type) && quiet_ == 0 &&
        std::find(assumedStable.begin(), assumedStable.end(), place->decl->range) != assumedStable.end())
        reassigned.push_back(place->decl->range);
    checkWrittenPlace(*this, place);
    while (place->kind == ExprKind::Index || place->kind == ExprKind::Swizzle) place = place->operands[0];
    if (quiet_ > 0 || place->syntax == nullptr) return;
    // The reference was made while checking this same statement, so it is near the end.
    constexpr size_t window = 256;
    std::vector<Reference>& references = unit.references;
    for (size_t i = references.size(); i > 0 && references.size() - i < window; --i) {
        Reference& reference = references[i - 1];
        if (reference.range == place->syntax->nameRange && reference.role == Reference::Role::Read) {
            reference.role = Reference::Role::Write;
            return;
        }
    }
}

Expr* Context::make(ExprKind kind, Type type, SourceRange range, std::initializer_list<const Expr*> operands) {
    Expr* expr = unit.arena.make<Expr>();
    expr->kind = kind;
    expr->type = withoutNoDiff(type);
    expr->range = range;
    expr->operands = unit.arena.copy(operands);
    return expr;
}

Expr* Context::make(ExprKind kind, Type type, SourceRange range, const std::vector<const Expr*>& operands) {
    Expr* expr = make(kind, type, range);
    expr->operands = unit.arena.copy(operands);
    return expr;
}

const Expr* Context::literal(Scalar value, SourceRange range) {
    Expr* expr = make(ExprKind::Literal, scalar(value.kind), range);
    expr->value = value;
    return expr;
}

const Expr* Context::constant(const Term* term, Type type, SourceRange range) {
    if (term->hasError) return error(range);
    Expr* expr = make(ExprKind::Constant, type, range);
    expr->term = term;
    return expr;
}

const Expr* Context::readOnly(const Expr* expr) {
    if (!expr->isMutable) return expr;
    Expr* result = copy(expr);
    result->isMutable = false;
    return result;
}

Decl* Context::makeTemporary(Type type, SourceRange range) {
    // A Block as its parent marks it as a local, also in a header's initializer.
    Decl* block = site->kind == DeclKind::Block ? site : makeDecl(unit, DeclKind::Block, site, Name(), range);
    Decl* temporary = makeDecl(unit, DeclKind::Variable, block, Name(), range);
    setType(temporary, type);
    return temporary;
}

const Expr* Context::local(Decl* variable, Type type, SourceRange range, bool isMutable) {
    Expr* expr = make(ExprKind::Local, type, range);
    expr->decl = variable;
    expr->isMutable = isMutable;
    return expr;
}

const Expr* Context::let(Decl* temporary, const Expr* value, const Expr* rest) {
    Expr* expr = make(ExprKind::Let, rest->type, rest->range, {value, rest});
    expr->decl = temporary;
    expr->op = value->isMutable ? 1 : 0;
    expr->isMutable = rest->isMutable;
    return expr;
}

LanguageVersion Context::version() const {
    for (const Decl* decl = site; decl != nullptr; decl = decl->parent) {
        if (decl->file != nullptr) return decl->file->version;
    }
    return LanguageVersion::Legacy;
}

bool Context::endsBeforeProbe(SourceRange range) const {
    const FileRange place = program.sources().resolve({range.segment, range.first, range.last + 1});
    return place.file == probe->file && place.end < probe->offset;
}

bool Context::isProbed(SourceRange range) const {
    return probe != nullptr && range.valid() && program.sources().resolve(range).touches(probe->file, probe->offset);
}

SourceRange Context::located(SourceRange range) const {
    for (const Decl* decl = site; !range.valid() && decl != nullptr; decl = decl->parent) range = decl->range;
    return range;
}

}  // namespace slanglens::sema::exprs
