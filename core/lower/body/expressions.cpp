#include "lower/body/expressions.h"
#include "ir/formulas.h"

#include "base/diagnostics/target_rules.h"
#include "base/target_info.h"
#include "lower/body/aggregates.h"
#include "lower/body/assembly.h"
#include "lower/body/calls.h"
#include "lower/body/dispatch.h"
#include "lower/body/exits.h"
#include "lower/body/miscompiled_operations.h"
#include "lower/body/operators.h"
#include "lower/body/probes.h"
#include "lower/coerce.h"
#include "lower/constants.h"
#include "lower/enum_cases.h"
#include "lower/padding.h"
#include "sema/body.h"
#include "sema/flow/places.h"
#include "sema/flow/walk.h"
#include "sema/no_diff.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using sema::ExprKind;
using sema::TermKind;

const Place* globalPlace(Frame& frame, const sema::Term* term, const ir::Type* type);

ir::Inst* constantValue(Frame& frame, const sema::Term* term, const ir::Type* type) {
    Context& context = frame.context;
    term = context.link(term);
    if (term->kind == TermKind::Pack) {
        Values parts;
        for (const sema::Term* part : term->arguments)
            parts.push_back(constantValue(frame, part, type->part(parts.size())));
        return frame.out.assemble(type, parts);
    }
    if (term->hasOpened || dynamicInterfaceOf(term) != nullptr) {
        return dispatch(frame, term, type, {},
                        [&](const sema::Term* chosen, sema::Type) { return constantValue(frame, chosen, type); });
    }

    if (const auto value = evaluate(context, term)) {
        return frame.out.fill(type, asWritten(context, term, frame.module.constant(convert(*value, type->scalar))));
    }
    if (ir::Inst* specialized = context.globals.specialized(term))
        return coerce(frame.out, frame.out.repeat(specialized), type);
    if (sema::isRefTo(term, sema::DeclKind::Variable))
        return coerce(frame.out, load(frame, globalPlace(frame, term, type)), type);
    context.fail(diag::notConstantHere,
                 term->kind == TermKind::Unsized ? "the length of this array" : "'" + sema::toString(term) + "'");
}

const Place* globalPlace(Frame& frame, const sema::Term* term, const ir::Type* type) {
    Context& context = frame.context;
    term = context.link(term);
    if (const auto local = frame.locals.find(term->decl); local != frame.locals.end()) return local->second;
    const sema::DeclKind kind = term->kind == TermKind::Ref ? term->decl->kind : sema::DeclKind::Module;
    if (kind == sema::DeclKind::Function || term->kind == TermKind::Forward || term->kind == TermKind::Backward) {
        return valuePlace(frame, frame.module.zero(context.types.functionValue(term)));
    }
    if (kind != sema::DeclKind::Variable) return valuePlace(frame, constantValue(frame, term, type));
    if (term->hasOpened || dynamicInterfaceOf(term) != nullptr) {
        return valuePlace(
            frame, dispatch(frame, term, type, {}, [&](const sema::Term* chosen, sema::Type) {
                const bool isVariable = sema::isRefTo(chosen, sema::DeclKind::Variable);
                return load(frame,
                            globalPlace(frame, chosen, isVariable ? context.types.lower(sema::typeOf(chosen)) : type));
            }));
    }
    const GlobalValue global = context.globals.get(term);
    if (global.getter != nullptr) return valuePlace(frame, frame.out.call(global.getter, Values{}));
    if (global.address == nullptr) return valuePlace(frame, global.constant);
    const ir::Type* held = global.address->type->element;
    return frame.add({.kind = Place::Kind::Address,
                      .type = refines(context, held, type) ? held : type,
                      .inst = global.address,
                      .constant = global.constant});
}

const Place* localPlace(Frame& frame, const sema::Expr* expr) {
    if (const auto local = frame.locals.find(expr->decl); local != frame.locals.end()) {
        const Place* place = local->second;
        if (place->kind != Place::Kind::Erased || place->base == nullptr) return place;
        return erasedPlace(frame, load(frame, place->base), place->term, place->type);
    }
    // A constant of an enclosing function, which a lambda or a local type can use without capturing it.
    const sema::Term* constant = expr->decl->kind == sema::DeclKind::Variable ? sema::constantOf(expr->decl) : nullptr;
    if (constant == nullptr) frame.context.fail(diag::unsupported, "using '" + expr->decl->name.str() + "' here");
    return valuePlace(frame, constantValue(frame, frame.close(constant), frame.typeOf(expr->type)));
}

const Place* dereference(Frame& frame, ir::Inst* pointer, const sema::Expr* expr) {
    if (pointer->type->is(ir::TypeKind::Opaque)) {
        const ir::Type* contents = frame.module.pointerType(pointer->type->element, ir::AddressSpace::Uniform);
        pointer = frame.out.emit(ir::Op::BufferContents, contents, {pointer});
    }
    return addressPlace(frame, skipPadding(frame.out, pointer), frame.typeOf(expr->type));
}

const Place* indexPlace(Frame& frame, const sema::Expr* expr) {
    const Place* base = lowerPlace(frame, expr->operands[0]);
    ir::Inst* pointer = base->type->is(ir::TypeKind::Pointer) ? load(frame, base) : nullptr;
    ir::Inst* index = lowerValue(frame, expr->operands[1]);
    frame.at(expr->range);
    // As in slangc, a getter runs as soon as an element is taken from what it gives, so before any later index.
    if (pointer == nullptr) return elementPlace(frame, mayChangeWhatItGets(base) ? copiedIn(frame, base) : base, index);
    return dereference(frame, frame.out.emit(ir::Op::Offset, pointer->type, {pointer, index}), expr);
}

const Place* storagePlace(Frame& frame, const sema::Expr* expr) {
    const sema::DeclRef storage = frame.context.link(frame.close(expr->term));
    // The accessor that writes decides whether `this` must stay a place.
    sema::Decl* accessor = nullptr;
    for (const char* which : {"set", "ref", "get"}) {
        if (accessor == nullptr) accessor = sema::accessorOf(storage->decl, which);
    }
    if (accessor == nullptr) frame.context.fail(diag::undefinedExternal, storage->decl->name);
    Places operands = lowerArguments(frame, memberOf(storage, accessor), expr->operands);
    frame.at(expr->range);
    return accessorPlace(frame, storage, std::move(operands), frame.typeOf(expr->type));
}

const Place* expandPlace(Frame& frame, const sema::Expr* expr) {
    const Override outer(frame.packIndex, std::nullopt);
    const sema::Term* driver = expr->term->arguments.empty() ? expr->term : frame.close((*expr->term)[0]);
    Places parts;
    for (size_t index = 0; index < driver->arguments.size(); ++index) {
        frame.packIndex = index;
        const Place* part = lowerPlace(frame, expr->operands[0]);
        parts.push_back(part->type->is(ir::TypeKind::Void)
                            ? valuePlace(frame, frame.module.zero(frame.context.types.tuple({})))
                            : part);
    }
    return packOf(frame, parts);
}

const Place* queryPack(Frame& frame, const Place* pack, sema::PackQuery query) {
    const size_t count = pack->type->partCount();
    if (query == sema::PackQuery::First || query == sema::PackQuery::Last) {
        if (count == 0) frame.context.fail(diag::unsupported, "taking an element of an empty pack");
        return partPlace(frame, pack, query == sema::PackQuery::First ? 0 : count - 1);
    }
    Places parts;
    for (size_t index = 1; index < count; ++index) {
        parts.push_back(partPlace(frame, pack, query == sema::PackQuery::TrimFirst ? index : index - 1));
    }
    return packOf(frame, parts);
}

void bindTemporary(Frame& frame, const sema::Expr* let) {
    if (let->op == 1) {
        const Place* place = lowerPlace(frame, let->operands[0]);
        frame.locals[let->decl] =
            frame.usage.isWritten(let->decl) || place->kind == Place::Kind::Address ? place : snapshot(frame, place);
    } else {
        bind(frame, let->decl, lowerPlace(frame, let->operands[0]));
    }
}

ir::Inst* callFunction(Frame& frame, const sema::Expr* expr) {
    const sema::Term* callable = frame.context.link(frame.close(expr->term));
    const Places arguments = lowerArguments(frame, callable, expr->operands);
    frame.at(expr->range);
    checkGenericArguments(frame, expr, callable, arguments);
    ir::Inst* result = call(frame, callable, arguments);
    const Shape& shape = frame.context.instances.shapeOf(callable);
    if (frame.probing && expr->operands.size() == arguments.size() && shape.slots.size() == arguments.size()) {
        for (size_t index = 0; index < arguments.size(); ++index) {
            const ir::Direction direction = shape.slots[index].direction;
            const sema::Expr* operand = expr->operands[index];
            if (direction != ir::Direction::In && arguments[index]->kind == Place::Kind::Address)
                probeAssigned(frame, arguments[index], operand->type, expr->range, operand->range);
        }
    }
    const sema::Type error = shape.signature.error;
    return error != nullptr ? unwrapOutcome(frame, result, error) : result;
}

ir::Inst* defaultArgument(Frame& frame, const sema::Expr* expr) {
    const Override arguments(frame.arguments, primalOf(frame.close(expr->term))->arguments);
    const Override packIndex(frame.packIndex, std::nullopt);
    const Override isLibrary(frame.isLibrary, frame.isLibrary || sema::isInLibrary(expr->decl));
    const sema::Expr* initializer = sema::initializerOf(expr->decl);
    frame.usage.scan(initializer);
    return lowerValue(frame, initializer);
}

/// slangc reads such a place only when it needs the value, and any other at once.
/// Its value is what the place then holds, which a bit field or a setter may have changed.
const Place* assign(Frame& frame, const sema::Expr* expr) {
    const Place* target = lowerPlace(frame, expr->operands[0]);
    const Place* source = lowerPlace(frame, expr->operands[1]);
    // slangc gets the whole that it writes a part of before it reads a place on the right.
    Place written = *target;
    if (target->base != nullptr && target->kind != Place::Kind::Bits && mayChangeWhatItGets(target->base))
        written.base = copiedIn(frame, target->base);
    ir::Inst* value = load(frame, source);
    frame.at(expr->range);
    storeProbed(frame, written.base == target->base ? target : frame.add(written), value, expr);
    return mayChangeWhatItGets(target) ? target : valuePlace(frame, value);
}

ir::Inst* update(Frame& frame, const sema::Expr* expr) {
    const Override updated(frame.updated, copiedIn(frame, lowerPlace(frame, expr->operands[0])));
    const Override oldValue(frame.oldValue, nullptr);
    ir::Inst* value = lowerValue(frame, expr->operands[1]);
    frame.at(expr->range);
    storeProbed(frame, frame.updated, value, expr);
    return expr->op == 1 ? frame.oldValue : value;
}

/// For a value that is taken and then dropped. Its getter may have effects.
const Place* discard(Frame& frame, const Place* place) {
    if (mayChangeWhatItGets(place)) load(frame, place);
    return valuePlace(frame, nullptr);
}

ir::Inst* takeAddress(Frame& frame, const sema::Expr* expr) {
    const Place* place = lowerPlace(frame, expr->operands[0]);
    ir::Inst* address = addressOf(frame, place);
    if (address == nullptr) frame.context.fail(diag::needsAddress);
    return coerceLoosely(frame.out, address, frame.typeOf(expr->type));
}

ir::Inst* typeTest(Frame& frame, const sema::Expr* expr) {
    const auto test = [&](auto& self, const sema::Term* term) -> ir::Inst* {
        if (term->hasOpened) {
            return dispatch(frame, term, frame.module.boolType(), {},
                            [&](const sema::Term* chosen, sema::Type) { return self(self, chosen); });
        }
        if (expr->kind == ExprKind::Is) return frame.module.boolConstant(term->kind != TermKind::AbsentWitness);
        return holds(frame, nullptr, (*term)[0], (*term)[1]);
    };
    if (expr->operands.empty()) return test(test, frame.close(expr->term));
    ir::Inst* value = lowerValue(frame, expr->operands[0]);
    return holds(frame, value, frame.close(expr->operands[0]->type), frame.close(expr->term));
}

ir::Inst* downcast(Frame& frame, const sema::Expr* expr) {
    const sema::Type source = frame.close(expr->operands[0]->type);
    const sema::Type wanted = frame.context.link((*frame.close(expr->type))[0]);
    const ir::Type* optional = frame.typeOf(expr->type);
    ir::Inst* value = lowerValue(frame, expr->operands[0]);
    ir::Inst* isHeld = holds(frame, value, source, wanted);
    if (knownTruth(isHeld) == false) return frame.module.zero(optional);
    if (sema::isInterfaceType(wanted))
        return frame.out.assemble(optional,
                                  {load(frame, erase(frame, valuePlace(frame, value), source, wanted)), isHeld});
    const sema::Type owner = sema::isInterfaceType(source) || source->kind == TermKind::Opened ? wanted : nullptr;
    return frame.out.assemble(optional, {coerce(frame.out, value, optional->part(0), owner), isHeld});
}

ir::Inst* computeValue(Frame& frame, const sema::Expr* expr) {
    Emitter& out = frame.out;
    switch (expr->kind) {
    case ExprKind::Literal: {
        const ir::Type* type = frame.typeOf(expr->type);
        return out.fill(type, frame.module.constant(convert(expr->value, type->scalar)));
    }
    case ExprKind::String: return frame.module.string(expr->name);
    case ExprKind::Constant:
        // As in slangc, a `bool` is one byte in a type that is written out, and four, as in buffers, in a generic one.
        if ((expr->term->kind == TermKind::SizeOf || expr->term->kind == TermKind::AlignOf) &&
            !expr->term->hasParameters) {
            return out.integer(frame.typeOf(expr->type), measure(frame.context, frame.context.link(expr->term), 1));
        }
        return constantValue(frame, asCase(frame.context, frame.close(expr->type), frame.close(expr->term)),
                             frame.typeOf(expr->type));
    case ExprKind::Zero: return out.nothing(frame.typeOf(expr->type));
    case ExprKind::Default: return defaultValue(frame, expr->type);
    case ExprKind::AddressOf: return takeAddress(frame, expr);
    case ExprKind::Call: return callFunction(frame, expr);
    case ExprKind::CallValue: return callValue(frame, expr);
    case ExprKind::DefaultArgument: return defaultArgument(frame, expr);
    case ExprKind::Unary: return lowerUnary(frame, expr);
    case ExprKind::Binary: return lowerBinary(frame, expr);
    case ExprKind::ShortCircuit: return lowerShortCircuit(frame, expr);
    case ExprKind::Conditional: return lowerConditional(frame, expr);
    case ExprKind::Update: return update(frame, expr);
    case ExprKind::Current:
        if (frame.oldValue == nullptr) frame.oldValue = load(frame, frame.updated);
        return frame.oldValue;
    case ExprKind::Construct: return lowerConstruct(frame, expr);
    case ExprKind::Aggregate: return lowerAggregate(frame, expr);
    case ExprKind::Some: {
        const ir::Type* type = frame.typeOf(expr->type);
        ir::Inst* value = coerce(out, lowerValue(frame, expr->operands[0]), type->part(0));
        return out.assemble(type, {value, frame.module.boolConstant(true)});
    }

    case ExprKind::Is:
    case ExprKind::IsSame: return typeTest(frame, expr);
    case ExprKind::As: return downcast(frame, expr);
    case ExprKind::Launch: return lowerLaunch(frame, expr);
    case ExprKind::SpirvAsm: return lowerSpirvAsm(frame, expr);
    default: frame.context.broken("an expression with an error reached lowering");
    }
}

const Place* findPlace(Frame& frame, const sema::Expr* expr) {
    const auto operand = [&] {
        const Place* place = lowerPlace(frame, expr->operands[0]);
        frame.at(expr->range);
        return place;
    };
    switch (expr->kind) {
    case ExprKind::Local: return localPlace(frame, expr);
    case ExprKind::Global: return globalPlace(frame, frame.close(expr->term), frame.typeOf(expr->type));
    case ExprKind::This:
        if (frame.self == nullptr) frame.context.broken("'this' outside a member");
        return frame.self;
    case ExprKind::Field: {
        const Place* owner = operand();
        if (sema::is(expr->operands[0]->type, sema::BuiltinType::Optional) &&
            expr->term->decl->role == FunctionRole::OptionalValue && owner->kind == Place::Kind::Value &&
            owner->inst->op == ir::Op::Zero && !frame.isLibrary) {
            frame.context.reportIfReached(frame.out, diag::valueOfNone);
        }
        const Place* field = fieldPlace(frame, owner, expr->term->decl);
        const Union* dynamic = owner->type->isPair ? frame.context.unions.find(field->type) : nullptr;
        if (dynamic == nullptr || field->type == frame.typeOf(expr->type)) return field;
        return valuePlace(frame, taggedDifferential(frame.out, load(frame, owner), frame.typeOf(expr->type)));
    }
    case ExprKind::Assign: return assign(frame, expr);
    case ExprKind::Base: return partPlace(frame, operand(), 0);
    case ExprKind::Swizzle: {
        const Place* whole = operand();
        return swizzlePlace(frame, whole, expr->indices, frame.typeOf(expr->type));
    }
    case ExprKind::Index: return indexPlace(frame, expr);
    case ExprKind::Dereference: return dereference(frame, load(frame, operand()), expr);
    case ExprKind::Storage: return storagePlace(frame, expr);
    case ExprKind::Sequence:
        if (expr->operands.empty()) return valuePlace(frame, nullptr);
        for (const sema::Expr* earlier : expr->operands.first(expr->operands.size() - 1))
            discard(frame, lowerPlace(frame, earlier));
        return lowerPlace(frame, expr->operands.back());
    case ExprKind::Let: bindTemporary(frame, expr); return lowerPlace(frame, expr->operands[1]);
    case ExprKind::Convert: {
        const Place* source = operand();
        const ir::Type* type = frame.typeOf(expr->type);
        if (type->is(ir::TypeKind::Void)) return discard(frame, source);
        return convertedPlace(frame, source, type);
    }
    case ExprKind::Each: {
        const size_t index = frame.packIndex.value_or(0);
        const Override outer(frame.packIndex, std::nullopt);
        return partPlace(frame, operand(), index);
    }
    case ExprKind::PackQuery: return queryPack(frame, operand(), static_cast<sema::PackQuery>(expr->op));
    case ExprKind::Erase: return erase(frame, operand(), frame.close(expr->operands[0]->type), frame.close(expr->type));
    case ExprKind::Expand: return expandPlace(frame, expr);
    case ExprKind::Aggregate:
        if (frame.close(expr->type)->kind == TermKind::Pack) return packPlace(frame, expr);
        break;
    case ExprKind::NoDiff: {
        // On a call it only says that losing the derivative is intended.
        const ExprKind kind = expr->operands[0]->kind;
        const bool isCall = kind == ExprKind::Call || kind == ExprKind::Storage || kind == ExprKind::Let;
        if (isCall && !sema::onlyWeDifferentiate(*expr->operands[0], frame.decl)) return operand();
        ir::Inst* value = load(frame, operand());
        return valuePlace(frame, value != nullptr ? frame.out.emit(ir::Op::Detach, value->type, {value}) : nullptr);
    }
    case ExprKind::Open:
    case ExprKind::Try: return operand();
    default: break;
    }
    return valuePlace(frame, computeValue(frame, expr));
}

}  // namespace

const Place* lowerPlace(Frame& frame, const sema::Expr* expr) {
    // The parser limits a chain of operators, which may be far longer than anything nests.
    std::optional<Nesting> nesting;
    if (expr->syntax == nullptr || expr->syntax->kind != syntax::ExprKind::Binary)
        nesting.emplace(frame.context, frame.depth, codeNestingLimit, "the nesting of code");
    frame.at(expr->range);
    warnIfMiscompiled(frame, expr);
    if (expr->kind == ExprKind::Assign &&
        infoOf(frame.context.request.target).has(TargetInfo::writesMeshElementsWhole) &&
        sema::flow::isPartOfMeshElement(*expr->operands[0]))
        frame.context.reportIfReached(frame.out, diag::meshOutputInParts);
    return findPlace(frame, expr);
}

ir::Inst* lowerValue(Frame& frame, const sema::Expr* expr) { return load(frame, lowerPlace(frame, expr)); }

void lowerIgnored(Frame& frame, const sema::Expr* expr) { lowerPlace(frame, expr); }

void bind(Frame& frame, const sema::Decl* local, ir::Inst* value) {
    // An array stays in memory, where an element can be read without copying the rest.
    const bool isTable = value != nullptr && local->kind != sema::DeclKind::Parameter && holdsArray(value->type) &&
                         !ir::holdsOpaque(value->type) && frame.context.unions.find(value->type) == nullptr;
    const bool isPrecise = local->has(syntax::Modifier::Precise);
    if (value != nullptr && (frame.usage.isWritten(local) || isTable || isPrecise || needsReference(value->type))) {
        store(frame, declare(frame, local, value->type), value);
        return;
    }
    if (value != nullptr && value->parent != nullptr) {
        if (local->kind == sema::DeclKind::Variable && local->has(syntax::Modifier::NoDiff)) {
            value = frame.out.emit(ir::Op::Detach, value->type, {value});
        }
        if (value->name.empty()) value->name = local->name;
    } else if (value != nullptr && frame.context.request.namesConstants && !frame.isLibrary &&
               local->has(syntax::Modifier::Const) && value->type->isNumeric()) {
        value = ir::namedConstant(frame.module, value, local->name, local->range);
    }
    frame.locals[local] = valuePlace(frame, value);
}

void bind(Frame& frame, const sema::Decl* local, const Place* place) {
    if (place->kind == Place::Kind::Erased && !frame.usage.isWritten(local) && !local->has(syntax::Modifier::NoDiff)) {
        frame.locals[local] = place;
    } else {
        bind(frame, local, load(frame, place));
    }
}

const Place* declare(Frame& frame, const sema::Decl* local, const ir::Type* type) {
    if (type->is(ir::TypeKind::Void)) return frame.locals[local] = valuePlace(frame, nullptr);
    ir::Inst* variable = frame.out.variable(type, local->name);
    if (local->has(syntax::Modifier::Precise)) frame.module.annotate(variable, {Modifier::Precise, {}});
    const bool detaches = local->kind == sema::DeclKind::Variable && local->has(syntax::Modifier::NoDiff);
    return frame.locals[local] =
               frame.add({.kind = Place::Kind::Address, .type = type, .inst = variable, .detaches = detaches});
}

}  // namespace slanglens::lower
