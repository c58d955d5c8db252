// Declares synthesized functions, and checks the syntax that is made up for them.
#include "sema/decls/made_syntax.h"

#include <algorithm>

#include "sema/body.h"
#include "sema/decls/declare.h"
#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

syntax::Modifier modifierFor(Direction direction) {
    switch (direction) {
    case Direction::Out: return syntax::Modifier::Out;
    case Direction::InOut: return syntax::Modifier::InOut;
    case Direction::Ref: return syntax::Modifier::Ref;
    case Direction::ConstRef: return syntax::Modifier::ConstRef;
    default: return syntax::Modifier::In;
    }
}

}  // namespace

const syntax::Expr* SyntaxWriter::node(syntax::ExprKind kind, const Exprs& operands, Name name) {
    auto* expr = arena_.make<syntax::Expr>();
    expr->kind = kind;
    expr->range = expr->nameRange = function_->range;
    expr->name = name;
    expr->operands = arena_.copy(operands);
    return expr;
}

const syntax::Expr* SyntaxWriter::named(std::string_view name) {
    return node(syntax::ExprKind::Identifier, {}, Name(name));
}

const syntax::Expr* SyntaxWriter::passed(Decl* parameter) {
    const syntax::Expr* name = named(parameter->name.text());
    const bool isExpanded = isGenericParameter(parameter) ? isPack(parameter) : isPackTerm(typeOf(parameter));
    return isExpanded ? node(syntax::ExprKind::Expand, {node(syntax::ExprKind::Each, {name})}) : name;
}

SyntaxWriter::Exprs SyntaxWriter::arguments() {
    Exprs result;
    for (Decl* parameter : parametersOf(function_)) result.push_back(passed(parameter));
    return result;
}

bool SyntaxWriter::give(const syntax::Expr* value) {
    return is(typeOf(function_), BuiltinType::Void) ? evaluate(value) : check(syntax::StmtKind::Return, value);
}

bool SyntaxWriter::evaluate(const syntax::Expr* value) { return check(syntax::StmtKind::Expression, value); }

bool SyntaxWriter::check(syntax::StmtKind kind, const syntax::Expr* expr) {
    auto* statement = arena_.make<syntax::Stmt>();
    auto* block = arena_.make<syntax::Stmt>();
    statement->kind = kind;
    statement->expr = expr;
    block->kind = syntax::StmtKind::Block;
    block->range = statement->range = function_->range;
    block->statements = arena_.copy(std::vector<const syntax::Stmt*>{statement});
    auto* written = arena_.make<syntax::Decl>(*function_->syntax);
    written->body = arena_.make<syntax::Body>(syntax::Body{block});
    function_->syntax = written;
    function_->body = nullptr;

    // What the trial reports about itself is taken back, but not what it provokes in real declarations.
    Unit& unit = *function_->unit;
    const size_t reported = unit.diagnostics.size();
    const auto referred = static_cast<ptrdiff_t>(unit.references.size());
    bodyOf(function_);
    const auto isOwn = [&](const auto& item) { return item.range == function_->range; };
    unit.references.erase(std::remove_if(unit.references.begin() + referred, unit.references.end(), isOwn),
                          unit.references.end());
    const std::vector<Diagnostic> added(unit.diagnostics.items().begin() + static_cast<ptrdiff_t>(reported),
                                        unit.diagnostics.items().end());
    unit.diagnostics.truncate(reported);
    bool isValid = true;
    for (const Diagnostic& diagnostic : added) {
        if (!isOwn(diagnostic)) unit.diagnostics.add(diagnostic);
        isValid = isValid && !(isOwn(diagnostic) && diagnostic.severity == Severity::Error);
    }
    return isValid;
}

Decl* declareMade(Decl* parent, DeclKind kind, Name name, SourceRange range) {
    auto* written = parent->unit->arena.make<syntax::Decl>();
    written->kind = kind == DeclKind::Struct ? syntax::DeclKind::Struct : syntax::DeclKind::Function;
    written->name = name;
    written->hasMembers = kind == DeclKind::Struct;
    written->range = written->nameRange = range;
    Decl* decl = declareChild(parent, kind, written);
    decl->isSynthesized = true;
    return decl;
}

void addAttribute(Decl* decl, AttributeKind kind) {
    Arena& arena = decl->unit->arena;
    auto* written = arena.make<syntax::Decl>(*decl->syntax);
    std::vector<syntax::Attribute> attributes(written->modifiers.attributes.begin(),
                                              written->modifiers.attributes.end());
    attributes.push_back(syntax::makeAttribute(kind, decl->range));
    written->modifiers.attributes = arena.copy(attributes);
    decl->syntax = written;
}

Decl* declareCopy(Decl* parent, DeclKind kind, const Decl* original, SourceRange range) {
    Arena& arena = parent->unit->arena;
    auto* shell = arena.make<syntax::Decl>();
    shell->name = original->name;
    shell->range = shell->nameRange = range;
    if (original->syntax != nullptr) {
        shell->kind = original->syntax->kind;
        shell->isPack = original->syntax->isPack;
        shell->modifiers.bits = original->syntax->modifiers.bits;
        std::vector<syntax::Attribute> kept;
        for (const syntax::Attribute& attribute : original->syntax->modifiers.attributes) {
            if (hasTrait(attribute.kind, AttributeInfo::inSignature))
                kept.push_back(syntax::makeAttribute(attribute.kind, range));
        }
        shell->modifiers.attributes = arena.copy(kept);
    }
    Decl* copy = declareChild(parent, kind, shell);
    // Among generic parameters the mark means `This`.
    copy->isSynthesized = !isGenericParameter(copy);
    return copy;
}

void setSignature(Decl* function, const Signature& signature) {
    std::vector<Decl*> parameters;
    for (const SignatureParameter& original : flattened(signature.parameters)) {
        auto* written = function->unit->arena.make<syntax::Decl>();
        written->kind = syntax::DeclKind::Parameter;
        written->range = written->nameRange = function->range;
        written->modifiers.bits = uint64_t{1} << static_cast<unsigned>(modifierFor(original.direction));
        const auto isTaken = [&](const Decl* other) { return other->name == original.name; };
        const bool keepsName =
            !original.name.empty() && original.name != "this" && std::ranges::none_of(parameters, isTaken);
        written->name = keepsName ? original.name : Name(fmt::format("argument{}", parameters.size()));
        Decl* parameter = declareChild(function, DeclKind::Parameter, written);
        parameter->isSynthesized = true;
        parameter->index = static_cast<uint32_t>(parameters.size());
        setType(parameter, original.type);
        stateOf(parameter).isNoDiff = original.isNoDiff;
        parameters.push_back(parameter);
    }
    DeclState& state = stateOf(function);
    state.parameters = function->unit->arena.copy(parameters);
    setType(function, signature.result);
    state.isNoDiff = signature.isResultNoDiff;
    state.value.set(signature.error);
}

}  // namespace slanglens::sema
