#include "lower/body/function.h"

#include <algorithm>

#include "base/target_info.h"
#include "lower/annotations.h"
#include "lower/body/aggregates.h"
#include "lower/body/assembly.h"
#include "lower/body/calls.h"
#include "lower/body/exits.h"
#include "lower/body/expressions.h"
#include "lower/body/intrinsics.h"
#include "lower/body/probes.h"
#include "lower/body/statements.h"
#include "lower/body/unset_interfaces.h"
#include "lower/coerce.h"
#include "sema/body.h"

namespace slanglens::lower {
namespace {

const Place* parameterPlace(Frame& frame, ir::Inst* parameter) {
    return parameter->direction == ir::Direction::In ? valuePlace(frame, parameter) : addressPlace(frame, parameter);
}

/// The parameter as the body sees it, whatever the instance is specialized on.
const Place* receive(Frame& frame, const Slot& slot, const Slot& declared, ir::Inst* parameter) {
    if (slot.direction != ir::Direction::In) {
        const Place* place = addressPlace(frame, parameter);
        const bool isOwnCopy = declared.direction == ir::Direction::In && slot.decl != nullptr &&
                               frame.usage.isWritten(slot.decl) && !needsReference(slot.type) &&
                               slot.type->count != ir::unsized;
        return isOwnCopy ? valuePlace(frame, load(frame, place)) : place;
    }
    if (slot.constant != nullptr) parameter = slot.constant;
    if (slot.concrete != nullptr) return erasedPlace(frame, parameter, slot.concrete, declared.type);
    return valuePlace(frame, coerceLoosely(frame.out, parameter, declared.type));
}

void bindParameters(Frame& frame, const Instance& instance) {
    const sema::Signature& signature = frame.shape->signature;
    size_t next = 0;
    const auto take = [&] {
        const size_t index = next++;
        return receive(frame, instance.slots[index], frame.shape->slots[index], frame.function->parameters[index]);
    };
    if (signature.self) frame.self = take();
    for (const sema::SignatureParameter& parameter : signature.parameters) {
        if (parameter.type->kind != sema::TermKind::Pack) {
            const Place* place = take();
            if (parameter.decl == nullptr) continue;
            frame.locals[parameter.decl] = place;
            if (place->kind != Place::Kind::Address) bind(frame, parameter.decl, place);
            continue;
        }
        Places parts;
        while (parts.size() < parameter.type->arguments.size()) {
            const Place* part = take();
            if (part->kind != Place::Kind::Address && frame.usage.isWritten(parameter.decl)) {
                part = addressPlace(frame, frame.out.variableWith(load(frame, part), parameter.name));
            }
            parts.push_back(part);
        }
        frame.locals[parameter.decl] = packOf(frame, parts);
    }
}

void beginConstructor(Frame& frame) {
    const ir::Type* type = frame.shape->result;
    ir::Inst* object = frame.out.variable(type, Name("this"));
    if (!ir::holdsOpaque(type)) frame.out.store(object, frame.module.zero(type));
    frame.self = addressPlace(frame, object);
    // A synthesized constructor takes a field's initializer as a default argument, and must not run it again.
    const auto& parameters = frame.shape->signature.parameters;
    initializeFields(frame, frame.self, frame.context.link(frame.shape->signature.result),
                     [&](const sema::Decl* field) {
                         return frame.decl->isSynthesized &&
                                std::any_of(parameters.begin(), parameters.end(),
                                            [&](const auto& parameter) { return parameter.name == field->name; });
                     });
}

void finish(Frame& frame, ir::Inst* result) {
    if (isRefAccessor(frame.decl)) frame.function->result = result->type;
    frame.out.makeReturn(coerce(frame.out, result, frame.function->result));
}

}  // namespace

void lowerFunction(Context& context, Instance& instance) {
    if (instance.role == Instance::Role::Forwarder) {
        lowerAdapter(context, instance.function, instance.callable);
        return;
    }
    Frame frame(context, instance.function, instance.callable);
    frame.shape = &context.instances.shapeOf(instance.callable);
    frame.parameters = instance.function->parameters;
    for (size_t index = 0; index < instance.slots.size(); ++index) {
        if (instance.slots[index].constant != nullptr) frame.parameters[index] = instance.slots[index].constant;
    }
    if (isIntrinsic(frame.decl)) {
        ir::Inst* result = lowerIntrinsic(frame, instance.callable, frame.parameters);
        finish(frame, givesPointer(frame.decl) && !isRefAccessor(frame.decl) ? frame.out.load(result) : result);
        return;
    }
    if (const auto result = lowerByAttribute(frame)) {
        finish(frame, *result);
        return;
    }
    const sema::Body* body = sema::bodyOf(frame.decl);
    if (body == nullptr) {
        context.where = instance.cause;
        if (frame.decl->has(AttributeKind::TargetIntrinsic) || frame.decl->has(AttributeKind::SpirvInstruction)) {
            context.reportIfReached(frame.out, diag::missingOnTarget, frame.decl->name,
                                    describeTarget(context.request.target));
        } else if (infoOf(context.request.target).has(TargetInfo::linksFunctions) && !frame.isLibrary) {
            instance.function->body = nullptr;
            return;
        } else {
            context.reportIfReached(frame.out, diag::undefinedExternal, instance.function->name);
        }
        frame.out.makeReturn(frame.out.nothing(instance.function->result));
        return;
    }
    if (frame.isLibrary && body->unit->diagnostics.hasErrors()) {
        context.broken(fmt::format("in the library's '{}': {}", instance.function->name,
                                   body->unit->diagnostics.items()[0].message));
    }
    frame.usage.scan(body->root);
    bindParameters(frame, instance);
    if (frame.decl->kind == sema::DeclKind::Constructor) beginConstructor(frame);
    startProbing(frame);
    probeEntry(frame);
    lowerBranch(frame, body->root);
    const bool hasResult = !instance.function->result->is(ir::TypeKind::Void);
    if (hasResult && !frame.out.isClosed()) {
        returnValue(frame, nullptr);
        const bool lacksValue =
            frame.decl->kind != sema::DeclKind::Constructor && !frame.shape->result->is(ir::TypeKind::Void);
        if (lacksValue) frame.out.region()->last->immediate = 1;
    }
    finishProbing(frame);
    reportUnsetInterfaces(context, instance.function, frame.unsetInterfaces);
}

ir::Inst* lowerInitializer(Context& context, ir::Function* function, sema::DeclRef variable,
                           const sema::Expr* initializer) {
    const Override where(context.where, context.where);
    Frame frame(context, function, variable);
    if (initializer == nullptr) return defaultOf(frame, variable->decl);
    frame.usage.scan(initializer);
    return coerceLoosely(frame.out, lowerValue(frame, initializer), function->result);
}

void lowerAdapter(Context& context, ir::Function* function, const sema::Term* callable) {
    Frame frame(context, function, primalOf(callable));
    const std::vector<Slot>& slots = context.instances.shapeOf(callable).slots;
    Places arguments;
    for (ir::Inst* parameter : function->parameters) arguments.push_back(parameterPlace(frame, parameter));
    // A rule may be static where its primal is not, and the reverse.
    if (arguments.size() == slots.size() + 1) arguments.erase(arguments.begin());
    if (arguments.size() + 1 == slots.size())
        arguments.insert(arguments.begin(), valuePlace(frame, frame.module.zero(slots[0].type)));
    if (arguments.size() != slots.size()) context.fail(diag::unsupported, "a derivative with this signature");
    for (size_t index = 0; index < slots.size(); ++index) {
        const Place*& argument = arguments[index];
        const ir::Type* wanted = slots[index].type;
        if (argument->type->isPair && argument->type->part(0) == wanted) argument = partPlace(frame, argument, 0);
        if (wanted->isPair && wanted->part(0) == argument->type) {
            argument = valuePlace(
                frame, frame.out.assemble(wanted, {load(frame, argument), frame.module.zero(wanted->part(1))}));
        }
    }
    finish(frame, call(frame, callable, arguments));
}

}  // namespace slanglens::lower
