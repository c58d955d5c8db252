// The functions that hold an expression.
#include "eval/clauses.h"
#include "sema/decls/state.h"

namespace slanglens::eval {
namespace {

using syntax::Modifier;

constexpr uint64_t bitOf(Modifier modifier) { return uint64_t{1} << static_cast<unsigned>(modifier); }

sema::Decl* declare(sema::Unit& unit, sema::DeclKind kind, sema::Decl* parent, syntax::Decl written) {
    written.nameRange = written.range;
    sema::Decl* decl = sema::makeDecl(unit, kind, parent, written.name, written.range);
    decl->syntax = unit.arena.make<syntax::Decl>(written);
    return decl;
}

}  // namespace

sema::Decl* makeFunction(sema::Unit& unit, sema::Decl* scope, SourceRange range) {
    static const syntax::Stmt block{.kind = syntax::StmtKind::Block};
    static const syntax::Body body{&block};
    sema::Decl* function = declare(unit, sema::DeclKind::Function, scope,
                                   {.kind = syntax::DeclKind::Function,
                                    .range = range,
                                    .name = Name("<expression>"),
                                    .modifiers = {.bits = bitOf(Modifier::Static)},
                                    .body = &body});
    function->isSynthesized = true;
    static const sema::Stmt nothing;
    function->body = unit.arena.make<sema::Body>(sema::Body{&unit, function, &nothing});
    return function;
}

sema::Decl* addParameter(sema::Decl* function, const sema::SignatureParameter& like, SourceRange range) {
    sema::Unit& unit = *function->unit;
    sema::Decl* parameter = declare(unit, sema::DeclKind::Parameter, function,
                                    {.kind = syntax::DeclKind::Parameter, .range = range, .name = like.name});
    setDirection(parameter, like.direction);
    sema::setType(parameter, like.type);
    sema::stateOf(parameter).isNoDiff = like.isNoDiff;
    const sema::Decls earlier = sema::parametersOf(function);
    std::vector<sema::Decl*> all(earlier.begin(), earlier.end());
    parameter->index = static_cast<uint32_t>(all.size());
    all.push_back(parameter);
    sema::stateOf(function).parameters = unit.arena.copy(all);
    return parameter;
}

void setDirection(sema::Decl* parameter, sema::Direction direction) {
    using enum sema::Direction;
    auto* written = parameter->unit->arena.make<syntax::Decl>(*parameter->syntax);
    written->modifiers.bits = direction == Out        ? bitOf(Modifier::Out)
                              : direction == InOut    ? bitOf(Modifier::InOut)
                              : direction == Ref      ? bitOf(Modifier::Ref)
                              : direction == ConstRef ? bitOf(Modifier::ConstRef)
                                                      : 0;
    parameter->syntax = written;
}

}  // namespace slanglens::eval
