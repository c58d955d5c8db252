#include "lower/body/calls.h"

#include <algorithm>

#include "base/diagnostics/names.h"
#include "base/diagnostics/target_rules.h"
#include "layout/type_layout.h"
#include "lower/body/dispatch.h"
#include "lower/body/expressions.h"
#include "lower/body/intrinsics.h"
#include "lower/coerce.h"
#include "sema/decls/satisfy.h"
#include "sema/differentiation.h"
#include "sema/no_diff.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using ir::AddressSpace;
using ir::Direction;

void appendArgument(Frame& frame, const sema::SignatureParameter& parameter, const Place* place, Places& arguments) {
    const bool isPack = sema::withoutNoDiff(parameter.type)->kind == sema::TermKind::Pack;
    for (size_t index = 0; index < (isPack ? place->type->partCount() : 1); ++index) {
        const Place* argument = isPack ? partPlace(frame, place, index) : place;
        // A later argument may change it, so it is read now, unless the callee must see the original.
        const bool isInMemory = argument->kind == Place::Kind::Address && argument->constant == nullptr;
        const bool isShared = parameter.decl != nullptr && parameter.decl->has(syntax::Modifier::GroupShared);
        const bool staysInPlace =
            isInMemory && (isShared || needsReference(argument->type) || argument->type->count == ir::unsized);
        if (parameter.direction == sema::Direction::In && !staysInPlace) argument = snapshot(frame, argument);
        arguments.push_back(argument);
    }
}

bool isSharedMemory(AddressSpace space) {
    return space == AddressSpace::Workgroup || space == AddressSpace::Storage || space == AddressSpace::Device;
}

/// Whether a callee that gets the address could also reach its memory by name. It cannot read a mesh's outputs.
bool mayBeNamedElsewhere(ir::Inst* address) {
    const ir::Inst* root = ir::rootOf(address);
    if (root->op == ir::Op::BufferElement) return layout::isStructuredBuffer(root->operand(0)->type);
    return isSharedMemory(address->type->space) || address->type->space == AddressSpace::Private;
}

/// The operands of one call, and the copies to assign back after it.
class Passing {
public:
    /// A callee that `isFlexible` gets an instance whose slots fit the arguments.
    Passing(Frame& frame, std::vector<Slot> declared, bool isFlexible, bool isDifferentiable)
        : slots(std::move(declared)), frame_(frame), isFlexible_(isFlexible), isDifferentiable_(isDifferentiable) {}

    void pass(const Places& arguments) {
        if (arguments.size() != slots.size()) frame_.context.broken("a call has the wrong number of arguments");
        Places targets = arguments;
        for (size_t index = 0; index < slots.size(); ++index) {
            if (slots[index].direction != Direction::In) targets[index] = forWriting(frame_, targets[index]);
        }
        for (size_t index = 0; index < slots.size(); ++index) operands.push_back(passOne(slots[index], targets, index));
    }

    /// The instance has such a string built in, and most targets could not pass it. Later passes drop an empty value.
    void omitKnownStrings() {
        for (size_t index = 0; index < slots.size(); ++index) {
            if (slots[index].constant == nullptr || slots[index].constant->op != ir::Op::String) continue;
            slots[index].type = frame_.context.types.lower(sema::tupleType(frame_.context.program, {}));
            operands[index] = frame_.module.zero(slots[index].type);
        }
    }

    void copyBack() {
        for (const auto& [target, copy] : copies_) store(frame_, target, frame_.out.load(copy));
    }

    std::vector<Slot> slots;
    Values operands;
    bool unpacksKnownTypes = true;
    bool isUsers = false;

private:
    ir::Inst* passOne(Slot& slot, const Places& arguments, size_t index) {
        const Place* argument = arguments[index];
        ir::Inst* address = argument->kind == Place::Kind::Address ? argument->inst : nullptr;
        if (slot.direction == Direction::Ref) address = addressOf(frame_, argument);
        if (address != nullptr && passesAddress(slot, arguments, index, address)) {
            if (slot.direction == Direction::In || mayBeNamedElsewhere(address)) slot.direction = Direction::Ref;
            slot.type = address->type->element;
            slot.space = address->type->space;
            return address;
        }
        // Atomic operations on a converted copy would be lost.
        if (address != nullptr && address->type->space == AddressSpace::Device && address->type->element != slot.type &&
            needsReference(slot.type) && slot.type->is(ir::TypeKind::Struct)) {
            frame_.context.fail(diag::unsupported,
                                "passing '" + ir::toString(slot.type) + "' from memory where its layout differs");
        }
        if (slot.direction == Direction::In) return passValue(slot, argument);
        if (isFlexible_ && refines(frame_.context, argument->type, slot.type)) slot.type = argument->type;
        ir::Inst* copy = frame_.out.variable(slot.type);
        // A callee that writes only part of an `out` argument leaves the rest, as when it is given the variable itself.
        if (slot.direction != Direction::Out || (address != nullptr && address->type->space == AddressSpace::Private))
            frame_.out.store(copy, coerce(frame_.out, load(frame_, argument), slot.type));
        if (!slot.isConstRef) copies_.emplace_back(argument, copy);
        return copy;
    }

    bool passesAddress(const Slot& slot, const Places& arguments, size_t index, ir::Inst* address) const {
        const AddressSpace space = address->type->space;
        const ir::Type* held = address->type->element;
        const bool isExact = held == slot.type && space == AddressSpace::Function;
        if (!isExact && (!isFlexible_ || (held != slot.type && !refines(frame_.context, held, slot.type))))
            return false;
        const bool mustRefer = needsReference(held) || held->count == ir::unsized;
        if (slot.direction == Direction::In) {
            return isFlexible_ && (mustRefer || (slot.isConstRef && isSharedMemory(space) && !isDifferentiable_));
        }
        if (slot.direction == Direction::Ref || mustRefer) return true;
        // Other threads may write shared memory during the call, and the callee itself may name a static variable.
        if (space != AddressSpace::Function) {
            const bool isComponent =
                address->op == ir::Op::ElementAddress && address->operand(0)->type->element->isNumeric();
            if (isSharedMemory(space) && !held->isNumeric()) return !isDifferentiable_;
            return mayBeNamedElsewhere(address) && !isDifferentiable_ && isUsers && !isComponent;
        }
        if (arguments[index]->detaches) return false;
        for (size_t other = 0; other < arguments.size(); ++other) {
            if (other != index && slots[other].direction != Direction::In && overlaps(arguments[other], address))
                return false;
        }
        return true;
    }

    static bool overlaps(const Place* place, ir::Inst* address) {
        if (place->kind == Place::Kind::Address) return ir::rootOf(place->inst) == ir::rootOf(address);
        if (place->base != nullptr) return overlaps(place->base, address);
        return std::any_of(place->parts.begin(), place->parts.end(),
                           [&](const Place* part) { return overlaps(part, address); });
    }

    ir::Inst* passValue(Slot& slot, const Place* argument) {
        if (!isFlexible_) return coerce(frame_.out, load(frame_, argument), slot.type);
        if (unpacksKnownTypes && argument->kind == Place::Kind::Erased && argument->type == slot.type)
            slot.concrete = argument->term;
        ir::Inst* value =
            slot.concrete != nullptr ? argument->inst : coerceLoosely(frame_.out, load(frame_, argument), slot.type);
        slot.type = value->type;
        // What a lambda captures keeps its derivative, whatever type the parameter has.
        if (isDifferentiable_ && sema::isLambda(frame_.context.types.sourceOf(slot.type))) slot.isDifferentiable = true;
        const bool wantsConstant = slot.decl != nullptr && slot.decl->has(syntax::Modifier::ConstExpr);
        if (isKnown(value) && (wantsConstant || value->op == ir::Op::String)) slot.constant = value;
        return value;
    }

    Frame& frame_;
    bool isFlexible_;
    bool isDifferentiable_;
    std::vector<std::pair<const Place*, ir::Inst*>> copies_;
};

ir::Inst* emitCall(Frame& frame, ir::Function* callee, Passing& passing) {
    ir::Inst* result = frame.out.call(callee, passing.operands);
    passing.copyBack();
    return callee->result->is(ir::TypeKind::Void) ? nullptr : result;
}

ir::Inst* callDerivative(Frame& frame, const sema::Term* callable, const Places& arguments) {
    if (frame.context.instances.shapeOf(callable).error != nullptr)
        frame.context.fail(diag::unsupported, "calling the derivative of a function that throws");
    ir::Function* callee = frame.context.instances.functionOf(callable);
    std::vector<Slot> slots;
    for (const ir::Inst* parameter : callee->parameters) {
        const bool isValue = parameter->direction == Direction::In;
        slots.push_back(
            {.type = isValue ? parameter->type : parameter->type->element, .direction = parameter->direction});
    }
    Passing passing(frame, std::move(slots), false, true);
    passing.pass(arguments);
    return emitCall(frame, callee, passing);
}

/// A synthesized constructor that takes each field and does nothing else.
bool isMemberwise(const sema::Decl* callee, const Shape& shape) {
    if (callee->kind != sema::DeclKind::Constructor || !callee->isSynthesized || shape.slots.empty()) return false;
    const std::vector<ir::Field>& fields = shape.result->fields;
    return std::equal(fields.begin(), fields.end(), shape.slots.begin(), shape.slots.end(),
                      [](const ir::Field& field, const Slot& slot) {
                          return field.type == slot.type && slot.decl != nullptr && field.range == slot.decl->range;
                      });
}

/// A lambda's own derivative does not count, since slangc gives it none.
bool isDifferentiableRequirement(Context& context, sema::DeclRef requirement, sema::DeclRef implementation) {
    // As in slangc, what satisfies a plain accessor of the user's has a say only when it is inlined.
    const sema::Decl* required = requirement->decl;
    if (required->kind == sema::DeclKind::Accessor && !sema::isInLibrary(required) &&
        !implementation->decl->attribute(AttributeKind::ForceInline))
        return sema::differentiabilityOf(context.site, sema::selfRef(requirement->decl)) !=
               sema::Differentiability::None;
    if (!sema::isClosure(implementation->decl->parent)) return context.instances.shapeOf(requirement).isDifferentiable;
    return requirement->decl->has(AttributeKind::Differentiable);
}

ir::Inst* callInstance(Frame& frame, sema::DeclRef callable, const Places& arguments) {
    Instances& instances = frame.context.instances;
    const Shape& shape = instances.shapeOf(callable);
    if (isMemberwise(callable->decl, shape)) {
        Passing fields(frame, shape.slots, false, false);
        fields.pass(arguments);
        return frame.out.assemble(shape.result, fields.operands);
    }
    // A written rule has the declared signature, so its function must keep that, and must stay a function.
    const bool keepsRules = frame.function->isDifferentiable && instances.hasRules(callable);
    const bool isDifferentiated = shape.isDifferentiable && frame.function->isDifferentiable;
    Passing passing(frame, shape.slots, !keepsRules, isDifferentiated);
    passing.unpacksKnownTypes = !isIntrinsic(callable->decl);
    passing.isUsers = !sema::isInLibrary(callable->decl);
    passing.pass(arguments);
    if (isIntrinsic(callable->decl) && !keepsRules) {
        ir::Inst* result = lowerIntrinsic(frame, callable, passing.operands);
        passing.copyBack();
        return result;
    }
    if (callable->decl->syntax != nullptr && callable->decl->syntax->body != nullptr) passing.omitKnownStrings();
    Instance& instance = instances.get(callable, passing.slots);
    // What it points into decides the type of its result.
    if (isRefAccessor(callable->decl)) instances.lowerNow(instance);
    return emitCall(frame, instance.function, passing);
}

}  // namespace

void refuseAtomicCopy(Frame& frame, sema::Decl* variable, const sema::Expr* value) {
    if (frame.isLibrary || !sema::is(value->type, sema::BuiltinType::Atomic)) return;
    // With no variable, it is the `this` of a method.
    if (variable == nullptr ||
        (sema::is(sema::typeOf(variable), sema::BuiltinType::Atomic) && !variable->has(syntax::Modifier::Const) &&
         variable->syntax != nullptr && variable->syntax->keyword != "let"))
        frame.context.diagnostics.report(value->range, diag::atomicCopied);
}

Places lowerArguments(Frame& frame, const sema::Term* callable, sema::Exprs operands) {
    const sema::Signature& signature = frame.context.instances.shapeOf(callable).signature;
    std::vector<sema::SignatureParameter> parameters = signature.parameters;
    if (signature.self) parameters.insert(parameters.begin(), *signature.self);
    if (operands.size() > parameters.size()) frame.context.broken("too many arguments for " + sema::toString(callable));
    const sema::Decl* callee = primalOf(callable)->decl;
    const bool isAccessor = callee->kind == sema::DeclKind::Accessor;
    Places arguments;
    for (size_t index = 0; index < operands.size(); ++index) {
        const Place* place = lowerPlace(frame, operands[index]);
        // Each call of an accessor reads its object anew, so after the indices. The library's objects never change.
        if (isAccessor && index == 0 && signature.self && callee->module != callee->program().core()) {
            arguments.push_back(place);
            continue;
        }
        if (parameters[index].direction == sema::Direction::In && !sema::isInLibrary(callee))
            refuseAtomicCopy(frame, parameters[index].decl, operands[index]);
        const bool isCopied = parameters[index].direction == sema::Direction::InOut && index + 1 < operands.size() &&
                              !isAccessor && !callable->hasOpened &&
                              sema::withoutNoDiff(parameters[index].type)->kind != sema::TermKind::Pack;
        appendArgument(frame, parameters[index], isCopied ? copiedIn(frame, place) : place, arguments);
    }
    return arguments;
}

ir::Inst* call(Frame& frame, const sema::Term* callable, const Places& arguments) {
    Context& context = frame.context;
    callable = context.link(callable);
    const bool isDerivative = callable->kind != sema::TermKind::Ref;
    if (callable->hasOpened || (!isDerivative && dynamicInterfaceOf(callable) != nullptr)) {
        return dispatchCall(frame, callable, arguments);
    }
    if (isDerivative) return callDerivative(frame, callable, arguments);
    const sema::DeclRef implementation = context.instances.implementationOf(callable);
    if (implementation != callable && implementation->kind != sema::TermKind::Ref)
        return call(frame, implementation, arguments);
    if (sema::isUndefinedInSlangc(implementation->decl))
        context.reportIfReached(frame.out, diag::constructorSkipped, sema::toString(sema::typeOf(implementation)));
    ir::Inst* result = callInstance(frame, implementation, arguments);
    // A requirement that is not differentiable passes no derivative on, whatever satisfies it.
    if (implementation != callable && frame.function->isDifferentiable && result != nullptr &&
        frame.module.differentialOf(result->type) != nullptr &&
        context.instances.shapeOf(implementation).isDifferentiable &&
        !isDifferentiableRequirement(context, callable, implementation)) {
        return frame.out.emit(ir::Op::Detach, result->type, {result});
    }
    return result;
}

ir::Inst* callValue(Frame& frame, const sema::Expr* expr) {
    const Place* function = lowerPlace(frame, expr->operands[0]);
    const sema::Term* callable = frame.context.types.sourceOf(function->type);
    if (callable == nullptr || callable->kind == sema::TermKind::Function)
        frame.context.fail(diag::runTimeFunctionValue);
    Places arguments;
    if (sema::isRefTo(callable, sema::DeclKind::Struct)) {
        callable = memberOf(callable, sema::membersOf(callable->decl).front());
        arguments.push_back(function);
    }
    for (const sema::Expr* operand : expr->operands.subspan(1)) {
        appendArgument(frame, {.type = frame.close(operand->type)}, lowerPlace(frame, operand), arguments);
    }
    frame.at(expr->range);
    return call(frame, callable, arguments);
}

bool givesPointer(const sema::Decl* accessor) {
    const syntax::Attribute* op = accessor->attribute(AttributeKind::Operation);
    return op != nullptr && (op->arguments[0]->name == "BufferElement" || op->arguments[0]->name == "BufferContents");
}

}  // namespace slanglens::lower
