#include "sema/flow/capability_uses.h"

#include <algorithm>

#include "base/diagnostics/flow.h"
#include "sema/decls/audience.h"
#include "sema/differentiation.h"
#include "sema/flow/capability_tables.h"
#include "sema/flow/walk.h"
#include "sema/types.h"
#include "syntax/parsed_file.h"

namespace slanglens::sema::flow {
namespace {

using Uses = std::vector<CapabilityUse>;

void add(const CapabilitySet* set, Decl* decl, SourceRange range, Uses& uses) {
    // Many built-ins share a set. Only recent uses are searched, so that a huge body stays linear.
    constexpr size_t searched = 32;
    const auto isSame = [&](const CapabilityUse& use) { return set != nullptr ? use.set == set : use.decl == decl; };
    const auto recent = uses.end() - static_cast<ptrdiff_t>(std::min(uses.size(), searched));
    if (std::none_of(recent, uses.end(), isSame)) uses.push_back({set, decl, range, {}});
}

void addDeclared(Decl* decl, SourceRange range, Arena& arena, Uses& uses) {
    std::optional<CapabilitySet> declared = declaredFor(decl);
    if (declared) add(arena.make<CapabilitySet>(std::move(*declared)), decl, range, uses);
}

std::string keyOf(Decl* builtin) {
    const Type owner = thisTypeOf(builtin->parent);
    const std::string_view name = builtin->kind == DeclKind::Constructor ? "init"
                                  : builtin->kind == DeclKind::Subscript ? "subscript"
                                                                         : builtin->name.text();
    if (owner == nullptr || owner->decl == nullptr) return std::string(name);
    return fmt::format("{}.{}", is(owner, KnownType::SubpassInput) ? "SubpassInput" : owner->decl->name.text(), name);
}

const CapabilitySet* requirementOfCall(const Expr& call, Decl* builtin) {
    const std::string key = keyOf(builtin);
    const CapabilitySet* least = builtinRequirement(key);
    if (least == nullptr) return nullptr;
    const bool hasSelf = builtin->kind != DeclKind::Constructor && !isStatic(builtin) && key.find('.') != key.npos;
    auto written = std::ranges::count_if(
        call.operands, [](const Expr* operand) { return operand->kind != ExprKind::DefaultArgument; });
    // The tables' `Load/2` takes a sample. With an offset in its place, it needs what a sample and an offset do.
    if (key == "_Texture.Load" && written == 3 && parametersOf(builtin)[1]->name == "offset") ++written;
    const CapabilitySet* exact = builtinRequirement(fmt::format("{}/{}", key, written - (hasSelf ? 1 : 0)));
    return exact != nullptr ? exact : least;
}

class Collector {
public:
    explicit Collector(const Body& body) : function_(body.function), arena_(body.unit->arena) {}

    void addStatements(const Stmt* stmt, Uses& uses) {
        for (; stmt != nullptr; stmt = stmt->other) {
            if (stmt->kind == StmtKind::TargetSwitch || stmt->kind == StmtKind::StageSwitch)
                return addSwitch(*stmt, uses);
            if (stmt->kind == StmtKind::Variable) addType(typeOf(stmt->decl), stmt->decl->range, uses);
            if (stmt->kind == StmtKind::Discard) add(capabilityNamed("fragment"), nullptr, stmt->range, uses);
            for (const Expr* root : {stmt->expr, stmt->step})
                forEachExpr(root, [&](const Expr& expr) { addExpression(expr, uses); });
            addStatements(stmt->body, uses);
            for (const Stmt* child : stmt->statements) addStatements(child, uses);
        }
    }

    void addType(Type type, SourceRange range, Uses& uses) { addTypeUses(type, range, false, arena_, uses); }

private:
    void addSwitch(const Stmt& stmt, Uses& uses) {
        CapabilityUse use{.range = stmt.range};
        for (const Stmt* branch : stmt.statements) {
            Uses inside;
            addStatements(branch, inside);
            if (branch->isDefault) use.cases.push_back({nullptr, branch->range, inside});
            for (const Name name : branch->names) {
                if (const CapabilitySet* label = capabilityNamed(name.text()))
                    use.cases.push_back({label, branch->range, inside});
            }
        }
        if (!use.cases.empty()) uses.push_back(std::move(use));
    }

    void addExpression(const Expr& expr, Uses& uses) {
        if (expr.kind == ExprKind::Global || expr.kind == ExprKind::Field) addType(expr.type, expr.range, uses);
        if (expr.kind == ExprKind::AddressOf && expr.syntax != nullptr && !isInLibrary(function_)) {
            const bool isOperator = expr.syntax->kind == syntax::ExprKind::Prefix;
            add(capabilityNamed(isOperator ? "cpp_cuda_spirv_llvm" : "cpp_cuda_metal_spirv_llvm"), nullptr, expr.range,
                uses);
        }
        if (expr.kind != ExprKind::Call && expr.kind != ExprKind::Storage) return;
        addCallee(calleeOf(expr), expr, uses);
        if (expr.term->kind == TermKind::Ref) return;
        const RuleKind kind = expr.term->kind == TermKind::Forward ? RuleKind::Forward : RuleKind::Backward;
        if (const DeclRef rule = writtenRuleOf(function_->module, (*expr.term)[0], kind))
            addCallee(rule->decl, expr, uses);
    }

    void addCallee(Decl* callee, const Expr& call, Uses& uses) {
        if (callee == nullptr || callee->unit != &callee->module->unit) return;
        if (isInLibrary(callee)) {
            // GLSL's names stand for other built-ins, and need what those do.
            const CapabilitySet* set = requirementOfCall(call, callee);
            if (set != nullptr || audienceOf(callee) == Audience::Glsl) add(set, callee, call.range, uses);
            return;
        }
        const bool isOnType = callee->parent->kind == DeclKind::Struct && isStatic(callee);
        if (isOnType) addType(thisTypeOf(callee), call.range, uses);
        // slangc overlooks a plain static member of a generic type.
        if (isOnType && ownGenericParameters(callee).empty() && !genericParameters(callee).empty()) return;
        const bool isOnlyDeclared = call.kind == ExprKind::Storage || isHeldToDeclaration(callee);
        if ((callee->has(AttributeKind::Require) && isOnlyDeclared) || isRequirement(callee)) {
            addDeclared(callee, call.range, arena_, uses);
        } else if (call.kind == ExprKind::Call && !callee->isSynthesized) {
            add(nullptr, callee, call.range, uses);
        }
    }

    Decl* function_;
    Arena& arena_;
};

}  // namespace

const syntax::Decl* moduleRequirementsOf(const Module& module) {
    const syntax::Decls decls = module.files.empty() ? syntax::Decls() : module.files.front()->root->members;
    const bool isThere =
        !decls.empty() && decls[0]->kind == syntax::DeclKind::Module && decls[0]->modifiers.has(AttributeKind::Require);
    return isThere ? decls[0] : nullptr;
}

std::optional<CapabilitySet> writtenOn(const syntax::Decl* decl, Diagnostics* diagnostics) {
    std::optional<CapabilitySet> alternatives;
    for (const syntax::Attribute& attribute :
         decl != nullptr ? decl->modifiers.attributes : std::span<const syntax::Attribute>()) {
        if (attribute.kind != AttributeKind::Require) continue;
        CapabilitySet set = CapabilitySet::everything();
        for (const syntax::Expr* argument : attribute.arguments) {
            const bool isName = argument->kind == syntax::ExprKind::Identifier;
            const CapabilitySet* named = isName ? capabilityNamed(argument->name.text()) : nullptr;
            if (named != nullptr && !(set.places() & named->places()).empty()) {
                set = set.both(*named);
            } else if (diagnostics != nullptr) {
                diagnostics->report(argument->range,
                                    named != nullptr ? diag::incompatibleAtom
                                    : isName         ? diag::unknownCapability
                                                     : diag::expectedCapability,
                                    argument->name);
            }
        }
        alternatives = alternatives ? alternatives->either(set) : set;
    }
    return alternatives;
}

std::optional<CapabilitySet> declaredFor(const Decl* decl) {
    const std::optional<CapabilitySet> own = writtenOn(decl->syntax);
    const std::optional<CapabilitySet> outer =
        decl->parent != nullptr ? declaredFor(decl->parent) : writtenOn(moduleRequirementsOf(*decl->module));
    if (!own || !outer) return own ? own : outer;
    return own->joined(*outer);
}

bool isHeldToDeclaration(Decl* decl) { return visibilityOf(decl) == Visibility::Public; }

void addTypeUses(Type type, SourceRange range, bool withGenerics, Arena& arena, Uses& uses) {
    constexpr uint16_t deepest = 6;
    if (type == nullptr || type->kind != TermKind::Ref || is(componentType(type), BuiltinType::Scalar)) return;
    Decl* decl = type->decl;
    if (decl->kind != DeclKind::Struct && decl->kind != DeclKind::Interface && decl->kind != DeclKind::Enum) return;
    if (isInLibrary(decl)) {
        const bool isTexelBuffer = is(type, KnownType::Texture) && is((*type)[1], KnownType::BufferShape);
        if (const CapabilitySet* set = builtinRequirement(isTexelBuffer ? "Buffer" : decl->name.text()))
            add(set, decl, range, uses);
        // The tables hold no layouts, since those are only ever arguments of other types.
        if (is(type, KnownType::Std140Layout) || is(type, KnownType::Std430Layout))
            add(capabilityNamed("glsl_spirv"), decl, range, uses);
        if (is(type, KnownType::CLayout)) add(capabilityNamed("cpp_cuda_spirv"), decl, range, uses);
    } else if (decl->unit == &decl->module->unit && (withGenerics || type->arguments.empty())) {
        addDeclared(decl, range, arena, uses);
    }
    // Terms share their parts, so a deep one can have very many.
    for (const Term* argument : type->depth <= deepest ? type->arguments : Terms())
        addTypeUses(argument, range, withGenerics, arena, uses);
}

Uses capabilityUsesOf(const Body& body) {
    Uses uses;
    Collector collector(body);
    Decl* function = body.function;
    for (Decl* parameter : parametersOf(function)) collector.addType(typeOf(parameter), parameter->range, uses);
    collector.addStatements(body.root, uses);
    for (const Decl* nested : body.nested) collector.addStatements(nested->body->root, uses);
    collector.addType(typeOf(function), function->range, uses);
    if (function->parent->kind == DeclKind::Struct && !isStatic(function))
        collector.addType(thisTypeOf(function), function->range, uses);
    return uses;
}

}  // namespace slanglens::sema::flow
