#include "lower/body/probes.h"

#include <algorithm>

#include "layout/type_layout.h"
#include "lower/body/aggregates.h"
#include "lower/body/expressions.h"
#include "lower/source_types.h"
#include "sema/body.h"

namespace slanglens::lower {
namespace {

using ir::Op;
using ir::SourceVariable;

ir::SourceMap& mapOf(Frame& frame) { return *frame.module.sourceMap; }
const ir::Type* momentType(Frame& frame) { return frame.module.scalarType(ScalarKind::UInt64); }

uint32_t addPoint(Frame& frame, PointKind kind, SourceRange range) {
    const Probing& at = *frame.probing;
    mapOf(frame).points.push_back({kind, range, at.function, at.variable, at.loops});
    return static_cast<uint32_t>(mapOf(frame).points.size() - 1);
}

bool isLocalAddress(const Place* place) {
    if (place->kind != Place::Kind::Address || place->inst->type->space != ir::AddressSpace::Function) return false;
    const Op root = ir::rootOf(place->inst)->op;
    return root == Op::Variable || root == Op::Parameter;
}

/// Whether a variable can hold it with no change to what the code means.
bool fitsVariable(Frame& frame, const sema::Decl* local, const ir::Inst* value) {
    const ir::Type* type = value->type;
    if (type->is(ir::TypeKind::Pointer) || type->is(ir::TypeKind::String) ||
        layout::innermostElement(type)->isDifferentiablePointer)
        return false;
    if (ir::holdsOpaque(type) && frame.module.differentialOf(type) == nullptr) return false;
    if (local == nullptr || !isKnown(value)) return true;
    // The checker lets these stand where a constant is needed. One with no syntax is the counter of a `$for`.
    return local->syntax != nullptr && !local->has(syntax::Modifier::Const) &&
           !local->has(syntax::Modifier::ConstExpr) && (local->syntax->keyword != "let" || type->hasFloats());
}

/// `local` is null for `this`. Gives the place that stands for it from here on.
const Place* describe(Frame& frame, SourceVariable variable, const sema::Decl* local, sema::Type type,
                      const Place* place) {
    const bool isErased = place->kind == Place::Kind::Erased;
    const bool isValue = isErased || place->kind == Place::Kind::Value;
    if ((!isValue && place->kind != Place::Kind::Address) || place->inst == nullptr || frame.out.isClosed())
        return place;
    const Place* held = place;
    if (isValue && fitsVariable(frame, local, place->inst)) {
        held = addressPlace(frame, frame.out.variableWith(place->inst, variable.name));
        Place erased = *place;
        erased.base = held;
        place = isErased ? frame.add(erased) : held;
    }
    variable.isAddress = held->kind == Place::Kind::Address;
    variable.isDetached = local != nullptr && sema::isNoDiff(const_cast<sema::Decl*>(local));
    variable.type = frame.context.sourceTypes->of(isErased ? place->term : type,
                                                  variable.isAddress ? held->inst->type->element : held->inst->type);
    variable.function = frame.probing->function;
    std::vector<SourceVariable>& variables = mapOf(frame).variables;
    variable.previous = std::exchange(frame.probing->variable, static_cast<uint32_t>(variables.size()));
    variables.push_back(variable);
    frame.out.emit(Op::Describe, frame.module.voidType(), {held->inst}, frame.probing->variable);
    return place;
}

void describeParameter(Frame& frame, const sema::SignatureParameter& parameter) {
    const sema::Decl* decl = parameter.decl;
    const auto describePart = [&](Name name, sema::Type type, const Place* place) {
        place = describe(frame, {name, decl->range, nullptr, SourceVariable::Kind::Parameter}, decl, type, place);
        if (parameter.direction != sema::Direction::Out) probeAssigned(frame, place, type, decl->range, decl->range);
        return place;
    };
    const Place* place = frame.locals.at(decl);
    if (place->kind != Place::Kind::Parts) {
        frame.locals[decl] = describePart(decl->name, parameter.type, place);
        return;
    }
    Places parts;
    for (const Place* part : place->parts) {
        const Name name(fmt::format("{}[{}]", decl->name, parts.size()));
        parts.push_back(describePart(name, (*parameter.type)[parts.size()], part));
    }
    frame.locals[decl] = packOf(frame, parts);
}

bool holdsFloats(const ir::Type* type) {
    if (type->is(ir::TypeKind::Array)) return holdsFloats(type->element);
    return type->hasFloats() ||
           std::ranges::any_of(type->fields, [](const ir::Field& field) { return holdsFloats(field.type); });
}

}  // namespace

void startProbing(Frame& frame) {
    if (frame.module.sourceMap == nullptr || frame.isLibrary) return;
    const bool isLambda = sema::isClosure(frame.decl->parent);
    // The checker makes a lambda too, with no text, where a function is passed as a value.
    if ((frame.decl->isSynthesized && !isLambda) || !sema::bodyOf(frame.decl)->root->range.valid()) return;
    std::vector<ir::SourceFunction>& functions = mapOf(frame).functions;
    frame.probing = Probing{static_cast<uint32_t>(functions.size()), ir::noEntry};
    functions.push_back({isLambda ? Name("lambda") : frame.function->name, frame.function->range});
}

void probeEntry(Frame& frame) {
    if (!frame.probing) return;
    const sema::Signature& signature = frame.shape->signature;
    frame.at(frame.decl->range);
    if (frame.self != nullptr) {
        SourceVariable self{Name("this"), frame.decl->range, nullptr, SourceVariable::Kind::Parameter};
        self.isClosure = sema::isClosure(frame.decl->parent);
        frame.self =
            describe(frame, self, nullptr, signature.self ? signature.self->type : signature.result, frame.self);
    }
    // The entry comes first, since it starts the call that the parameters' values belong to.
    const uint32_t entry = probe(frame, PointKind::Entry, frame.decl->range);
    if (frame.self != nullptr && signature.self && !sema::isClosure(frame.decl->parent))
        probeAssigned(frame, frame.self, signature.self->type, frame.decl->range, frame.decl->range);
    for (const sema::SignatureParameter& parameter : signature.parameters) {
        if (parameter.decl != nullptr) describeParameter(frame, parameter);
    }
    probeAfter(frame, entry);
}

void finishProbing(Frame& frame) {
    if (!frame.probing) return;
    for (ir::Inst* inst : ir::allInsts(frame.function->body)) {
        const bool computes = inst->op == Op::Call ? inst->callee->isBuiltin : ir::isComputation(inst->op);
        if (!computes || !inst->type->hasFloats() || inst->op == Op::Select) continue;
        Values operands{inst};
        std::ranges::copy_if(inst->operands(), std::back_inserter(operands),
                             [](const ir::Inst* operand) { return holdsFloats(operand->type); });
        // What makes an infinity out of no float, as `asfloat` can, means to.
        if (operands.size() == 1) continue;
        ir::Builder behind(frame.module, inst);
        behind.moveTo(inst->parent, inst->next);
        behind.emit(Op::CheckFinite, frame.module.voidType(), operands);
    }
}

uint32_t probe(Frame& frame, PointKind kind, SourceRange range) {
    if (!frame.probing || frame.out.isClosed()) return ir::noEntry;
    const uint32_t point = addPoint(frame, kind, range.valid() ? range : frame.out.range);
    frame.out.emit(Op::Reach, momentType(frame), Values{}, point);
    return point;
}

void probeAfter(Frame& frame, uint32_t start) {
    if (start == ir::noEntry) return;
    const uint32_t point = probe(frame, PointKind::After, mapOf(frame).points[start].range);
    if (point != ir::noEntry) mapOf(frame).points[point].start = start;
}

void probeDeadCode(Frame& frame, SourceRange range) {
    if (frame.probing && range.valid()) addPoint(frame, PointKind::Arm, range);
}

ir::Inst* lowerProbed(Frame& frame, PointKind kind, const sema::Expr* expr) {
    const uint32_t start = probe(frame, kind, expr->range);
    ir::Inst* value = lowerValue(frame, expr);
    probeAfter(frame, start);
    return value;
}

void describeLocal(Frame& frame, const sema::Decl* local) {
    if (!frame.probing || local->name.empty()) return;
    const sema::Type type = frame.close(sema::typeOf(const_cast<sema::Decl*>(local)));
    const Place* place = describe(frame, {local->name, local->range}, local, type, frame.locals.at(local));
    frame.locals[local] = place;
}

void probeAssigned(Frame& frame, const Place* place, sema::Type type, SourceRange range, SourceRange target) {
    if (!frame.probing || frame.out.isClosed()) return;
    const bool isErased = place->kind == Place::Kind::Erased;
    type = isErased ? place->term : frame.close(type);
    if (isErased && place->base != nullptr) place = place->base;
    const bool isAddress = isLocalAddress(place);
    if (place->inst == nullptr || (!isAddress && !isErased && place->kind != Place::Kind::Value)) return;
    const ir::SourceType* described =
        frame.context.sourceTypes->of(type, isAddress ? place->inst->type->element : place->inst->type);
    const uint32_t number = addPoint(frame, PointKind::Assignment, range);
    ir::SourcePoint& point = mapOf(frame).points[number];
    point.target = target;
    point.type = described;
    point.isAddress = isAddress;
    frame.out.emit(Op::Assigned, momentType(frame), {place->inst}, number);
}

ir::Inst* probeValue(Frame& frame, ir::Inst* value, sema::Type type, SourceRange range, SourceRange target) {
    if (!frame.probing || value == nullptr || frame.out.isClosed()) return value;
    // Only a variable has a gradient that a probe can see.
    const bool hasGradient = frame.module.differentialOf(value->type) != nullptr && fitsVariable(frame, nullptr, value);
    const Place* place = hasGradient ? addressPlace(frame, frame.out.variableWith(value)) : valuePlace(frame, value);
    probeAssigned(frame, place, type, range, target);
    return load(frame, place);
}

void storeProbed(Frame& frame, const Place* place, ir::Inst* value, const sema::Expr* expr) {
    if (!frame.probing) return store(frame, place, value);
    const sema::Expr* target = expr->operands[0];
    const bool isLocal = isLocalAddress(place);
    store(frame, place, isLocal ? value : probeValue(frame, value, target->type, expr->range, target->range));
    if (isLocal) probeAssigned(frame, place, target->type, expr->range, target->range);
}

}  // namespace slanglens::lower
