#include "lower/globals.h"

#include <algorithm>
#include <tuple>

#include "base/system_value.h"
#include "ir/formulas.h"
#include "lower/annotations.h"
#include "lower/body/aggregates.h"
#include "lower/body/function.h"
#include "lower/constants.h"
#include "lower/emitter.h"
#include "lower/parameter_order.h"
#include "sema/body.h"
#include "sema/first_value.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using ir::AddressSpace;
using sema::TermKind;
using syntax::Modifier;

constexpr unsigned initializerNestingLimit = 256;

bool isImmutable(const sema::Decl* decl) {
    return decl->has(Modifier::Const) || decl->has(Modifier::ConstExpr) ||
           (decl->syntax != nullptr && decl->syntax->keyword == "let");
}

/// Whether computing it at each use gives what computing it once would.
bool isRepeatable(Context& context, const ir::Function* function) {
    const std::vector<ir::Inst*> insts = ir::allInsts(function->body);
    return std::all_of(insts.begin(), insts.end(), [&](ir::Inst* inst) {
        if (inst->op == ir::Op::Call) {
            const Instance* callee = context.instances.find(inst->callee);
            if (callee == nullptr) return inst->callee->derivation == ir::Derivation::None;
            return inst->callee->isBuiltin || callee->callable->decl->kind == sema::DeclKind::Constructor;
        }
        if (inst->op != ir::Op::Load && inst->op != ir::Op::Store) return ir::effectOf(inst->op) != ir::Effect::Write;
        const AddressSpace space = inst->operand(0)->type->space;
        return space == AddressSpace::Function || space == AddressSpace::Uniform ||
               ir::rootOf(inst->operand(0))->has(ir::Mark::Immutable);
    });
}

Name nameOf(sema::DeclRef variable) {
    return variable->decl->parent->kind == sema::DeclKind::Struct ? Name(sema::toString(variable))
                                                                  : variable->decl->name;
}

ir::Inst* addGlobal(Context& context, sema::DeclRef variable, const ir::Type* type, AddressSpace space,
                    ir::Inst* initial = nullptr) {
    ir::Inst* global = context.module.addGlobal(nameOf(variable), type, space, initial);
    global->range = variable->decl->range;
    annotate(context, global, variableAnnotations(context, variable->decl, variable->arguments));
    return global;
}

AddressSpace spaceOf(const sema::Decl* decl) {
    return decl->has(Modifier::GroupShared) ? AddressSpace::Workgroup : AddressSpace::Private;
}

bool isVarying(const sema::Decl* decl) {
    return (decl->has(Modifier::In) || decl->has(Modifier::Out)) && !decl->has(Modifier::Static);
}

bool hasSystemSemantic(const ir::Inst* global) {
    const ir::Annotation* semantic = global->annotation(SemanticKind::Named);
    const std::string_view name = semantic != nullptr ? semantic->arguments.at(0).text.text() : "";
    return hasSystemPrefix(name);
}

struct Initializer {
    ir::Function* function = nullptr;
    /// Set when the function is not needed.
    ir::Inst* constant = nullptr;
};

Initializer lowerInitializerOf(Context& context, sema::DeclRef variable, const ir::Type* type) {
    const sema::Expr* expr = sema::firstValueOf(variable->decl);
    if (expr == nullptr &&
        (isSpecializationConstant(variable->decl) || !startsAtDefault(context, variable->decl, type)))
        return {};
    ir::Function* function = context.module.addFunction(Name("initial." + nameOf(variable).str()), type);
    function->range = variable->decl->range;
    function->isBuiltin = sema::isInLibrary(variable->decl);
    ir::Inst* value = lowerInitializer(context, function, variable, expr);
    const bool isConstant = function->body->empty() && isKnown(value);
    // One that hashed a string stays, uncalled, for the reflection to find.
    if (isConstant && function->annotations.empty()) {
        std::erase(context.module.functions, function);
        return {nullptr, value};
    }
    function->result = value->type;
    ir::Builder out(context.module, function->body);
    out.range = expr != nullptr ? expr->range : function->range;
    out.makeReturn(value);
    return isConstant ? Initializer{nullptr, value} : Initializer{function, nullptr};
}

}  // namespace

HashSet<ir::Inst*> globalsUsedBy(ir::Function* user) {
    HashSet<ir::Inst*> used;
    for (const ir::Function* function : ir::reachableFunctions({&user, 1}, true)) {
        if (function->body == nullptr) continue;
        for (const ir::Inst* inst : ir::allInsts(function->body)) {
            for (ir::Inst* operand : inst->operands()) {
                if (operand->op == ir::Op::Global) used.insert(operand);
            }
        }
    }
    return used;
}

void Globals::declareShaderParameters() {
    const sema::Module& main = *context_.request.modules.front();
    if (sema::isInLibrary(main.root)) return;
    for (sema::Decl* member : globalsInBindingOrder(main)) {
        if (!sema::genericParameters(member).empty()) continue;
        if (!sema::isShaderParameter(member) && !isSpecializationConstant(member) && !isVarying(member)) continue;
        if (std::ranges::count(context_.request.leftOut, member) > 0) continue;
        context_.where = member->range;
        get(sema::selfRef(member));
    }
}

GlobalValue Globals::get(sema::DeclRef variable) {
    if (const auto [found, isNew] = values_.insert({variable, {}}); !isNew) {
        const GlobalValue& value = found->second;
        if (value.address == nullptr && value.constant == nullptr && value.getter == nullptr) {
            context_.fail(diag::circularInitializer, variable->decl->name);
        }
        return value;
    }
    const Nesting nesting(context_, depth_, initializerNestingLimit, "the chain of initializers");
    const bool isParameter = sema::isShaderParameter(variable->decl) || isSpecializationConstant(variable->decl);
    const GlobalValue value = isParameter ? makeParameter(variable) : makeVariable(variable);
    return values_[variable] = value;
}

GlobalValue Globals::makeParameter(sema::DeclRef variable) {
    const ir::Type* type = context_.types.stored(sema::typeOf(variable));
    ir::Inst* initial =
        isSpecializationConstant(variable->decl) ? lowerInitializerOf(context_, variable, type).constant : nullptr;
    return {.address = addGlobal(context_, variable, type, AddressSpace::Uniform, initial)};
}

GlobalValue Globals::makeVariable(sema::DeclRef variable) {
    const sema::Decl* decl = variable->decl;
    const ir::Type* type = context_.types.lower(sema::typeOf(variable));
    const auto [initializer, constant] = lowerInitializerOf(context_, variable, type);
    if (initializer == nullptr && constant == nullptr && decl->has(Modifier::Extern))
        context_.fail(diag::undefinedExternal, decl->name);
    if (isImmutable(decl) && constant != nullptr) {
        const auto named = [&, plain = constant](ir::Inst* table) {
            if (!context_.request.namesConstants || sema::isInLibrary(decl)) return plain;
            return ir::namedConstant(context_.module, plain, nameOf(variable), decl->range, table);
        };
        if (!holdsArray(constant->type)) return {.constant = named(nullptr)};
        ir::Inst* table = addGlobal(context_, variable, constant->type, AddressSpace::Private, constant);
        context_.module.annotate(table, {ir::Mark::Immutable, {}});
        return {.address = table, .constant = named(table)};
    }
    if (initializer != nullptr) type = initializer->result;
    if (constant != nullptr) type = constant->type;
    const bool isTable = holdsArray(type) && !ir::holdsOpaque(type);
    if (isImmutable(decl) && initializer != nullptr && !isTable && isRepeatable(context_, initializer)) {
        initializer->annotations.push_back({AttributeKind::ForceInline, {}});
        initializer->annotations.push_back({ir::Mark::Initializer, {}});
        return {.getter = initializer};
    }
    ir::Inst* global = addGlobal(context_, variable, type, spaceOf(decl), constant);
    if (isVarying(decl)) {
        varyings_.push_back({global, decl->has(Modifier::Out) ? ir::Direction::Out : ir::Direction::In,
                             hasSystemSemantic(global), sema::isInLibrary(decl)});
    }
    if (initializer != nullptr) pending_.push_back({global, initializer, isImmutable(decl)});
    return {.address = global};
}

ir::Inst* Globals::staticLocal(sema::DeclRef variable) {
    if (const auto found = values_.find(variable); found != values_.end()) return found->second.address;
    ir::Inst* global =
        addGlobal(context_, variable, context_.types.lower(sema::typeOf(variable)), spaceOf(variable->decl));
    values_[variable] = {.address = global};
    return global;
}

ir::Inst* Globals::flagOf(ir::Inst* global) {
    ir::Inst*& flag = flags_[global];
    ir::Module& module = context_.module;
    if (flag == nullptr) {
        flag = module.addGlobal(Name(global->name.str() + "IsSet"), module.boolType(), AddressSpace::Private,
                                module.boolConstant(false));
    }
    return flag;
}

ir::Inst* Globals::specialized(const sema::Term* term) {
    term = context_.link(term);
    if (term->kind == TermKind::Constant || evaluate(context_, term) || !evaluate(context_, term, true)) return nullptr;
    if (term->kind == TermKind::Ref) return get(term).address;
    if (const auto found = specialized_.find(term); found != specialized_.end()) return found->second;

    // Terms are 64 bits wide, which few devices can specialize.
    ir::Module& module = context_.module;
    const auto narrow = [&](ScalarKind kind) {
        return module.scalarType(kind == ScalarKind::Int64 ? ScalarKind::Int32 : kind);
    };
    const ir::Type* type = narrow(evaluate(context_, term, true)->kind);
    const bool compares = term->kind == TermKind::Binary && isComparison(static_cast<BinaryOp>(term->op));
    const ir::Type* common = compares ? narrow(evaluate(context_, (*term)[0], true)->kind) : type;
    Values operands;
    for (const sema::Term* part : term->arguments) {
        const ir::Type* wanted = term->kind == TermKind::Select && operands.empty() ? module.boolType() : common;
        ir::Inst* operand = specialized(part);
        if (operand == nullptr) operand = module.constant(convert(*evaluate(context_, part), wanted->scalar));
        const ir::Type* actual = operand->op == ir::Op::Global ? operand->type->element : operand->type;
        operands.push_back(actual == wanted ? operand : module.makeInst(ir::Op::Convert, wanted, Values{operand}));
    }
    if (term->kind == TermKind::Convert) return specialized_[term] = operands[0];
    const ir::Op op = term->kind == TermKind::Unary    ? ir::toOp(static_cast<UnaryOp>(term->op))
                      : term->kind == TermKind::Binary ? ir::toOp(static_cast<BinaryOp>(term->op))
                                                       : ir::Op::Select;
    return specialized_[term] = module.makeInst(op, type, operands);
}

void Globals::foldInitializers() {
    std::erase_if(pending_, [&](const Pending& each) {
        ir::Inst* value = constantResultOf(context_.module, each.initializer);
        if (value == nullptr) return false;
        context_.module.setOperands(each.global, Values{value});
        if (each.isImmutable) context_.module.annotate(each.global, {ir::Mark::Immutable, {}});
        return true;
    });
}

/// Appends the variables that `user` can reach, each after those that its initializer can.
void Globals::order(ir::Function* user, HashSet<ir::Inst*>& seen, std::vector<Pending>& ordered) {
    const Nesting nesting(context_, depth_, initializerNestingLimit, "the chain of initializers");
    const HashSet<ir::Inst*> used = globalsUsedBy(user);
    for (const Pending& each : pending_) {
        if (!used.contains(each.global) || !seen.insert(each.global).second) continue;
        order(each.initializer, seen, ordered);
        ordered.push_back(each);
    }
}

void Globals::initializeIn(ir::Function* root) {
    if (pending_.empty() || root->body == nullptr) return;
    std::sort(pending_.begin(), pending_.end(), [](const Pending& left, const Pending& right) {
        const SourceRange a = left.global->range;
        const SourceRange b = right.global->range;
        return std::tuple(a.segment, a.first, left.global->id) < std::tuple(b.segment, b.first, right.global->id);
    });
    HashSet<ir::Inst*> seen;
    std::vector<Pending> ordered;
    order(root, seen, ordered);
    ir::Builder out(context_.module);
    out.moveTo(root->body, root->body->first);
    for (const Pending& each : ordered) {
        out.range = each.global->range;
        out.store(each.global, out.call(each.initializer, Values{}));
    }
}

}  // namespace slanglens::lower
