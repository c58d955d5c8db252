#include "lower/body/dispatch.h"

#include "base/diagnostics/miscompiled_operations.h"
#include "base/diagnostics/target_rules.h"
#include "base/target_info.h"
#include "layout/type_layout.h"
#include "lower/body/calls.h"
#include "lower/coerce.h"
#include "sema/body.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

/// The place itself, or the primal in it, if that is a union over the interface. Null otherwise.
const Place* carrierIn(Frame& frame, const Place* place, sema::Type interface) {
    if (place->type->isPair) return carrierIn(frame, partPlace(frame, place, 0), interface);
    const Union* dynamic = frame.context.unions.find(place->type);
    return dynamic != nullptr && dynamic->form == Union::Form::Tagged && dynamic->interface == interface ? place
                                                                                                         : nullptr;
}

/// What says which type is inside: the opened variable if it is in view, else the first witness that can.
const Place* findCarrier(Frame& frame, sema::Type opened, sema::Type interface, const Places& witnesses) {
    Places candidates = witnesses;
    if (opened != nullptr) {
        const auto local = frame.locals.find(opened->decl);
        if (local != frame.locals.end() && (local->second->inst == nullptr || frame.out.sees(local->second->inst))) {
            candidates.insert(candidates.begin(), local->second);
        }
    }
    for (const Place* candidate : candidates) {
        if (const Place* carrier = carrierIn(frame, candidate, interface)) return carrier;
    }
    return nullptr;
}

ir::Inst* tagOf(Frame& frame, const Place* carrier) {
    const bool isPlain = carrier->kind == Place::Kind::Address && carrier->inst->type->element == carrier->type;
    return isPlain ? load(frame, partPlace(frame, carrier, 0)) : frame.out.partOf(load(frame, carrier), 0);
}

/// `dzero` and `dadd` need no tag, since a union's differential has none.
bool isDifferentialOperation(const sema::Term* callable) {
    return callable->kind == sema::TermKind::Ref &&
           callable->decl->parent->builtin == sema::BuiltinType::IDifferentiable &&
           sema::isInterfaceType(thisArgumentOf(callable));
}

/// slangc packs a value whose type varies into bytes, which only some targets can do with a resource.
void requirePlainConformers(Frame& frame, ir::Inst* tag, sema::Type interface,
                            const std::vector<Conformer>& conformers) {
    Context& context = frame.context;
    const Target target = context.request.target;
    if (!infoOf(target).hasStaticResources()) return;
    for (const Conformer& conformer : conformers) {
        const ir::Type* type = context.types.lower(conformer.type);
        if (!layout::holdsResource(type) && !needsReference(type)) continue;
        Diagnostic error =
            context.describe(diag::conformerNotPlain, sema::toString(conformer.type), sema::toString(interface));
        error.note(std::exchange(error.range, conformer.type->decl->range), "it is chosen here");
        return context.assertions.requireKnown(frame.out, tag, std::move(error));
    }
}

/// The parameter that a type is, or is an associated type of. Null for any other type.
sema::Decl* parameterBehind(sema::Type type) {
    while (type != nullptr && sema::isRefTo(type, sema::DeclKind::AssociatedType)) type = thisArgumentOf(type);
    return type != nullptr && type->kind == sema::TermKind::Parameter ? type->decl : nullptr;
}

/// Why slangc cannot make this term's cases, if it cannot: it has no way to choose a constant, or a generic method
/// inside a generic function.
std::optional<Diagnostic> crashOfSlangc(Context& context, const sema::Term* term) {
    if (term->kind != sema::TermKind::Ref || sema::isInLibrary(term->decl)) return std::nullopt;
    if (term->decl->kind == sema::DeclKind::Variable && sema::isRequirement(term->decl))
        return context.describe(diag::slangcCrashesOnDynamicConstant, term->decl->name);
    const bool isGeneric = term->decl->kind == sema::DeclKind::Function && !sema::isRequirement(term->decl);
    const sema::Body* body = isGeneric ? sema::bodyOf(term->decl) : nullptr;
    if (body == nullptr) return std::nullopt;
    std::optional<Diagnostic> crash;
    sema::flow::forEachExpr(body->root, [&](const sema::Expr& expr) {
        if (expr.term == nullptr || expr.term->kind != sema::TermKind::Ref) return;
        const sema::Decl* parameter = parameterBehind(thisArgumentOf(expr.term));
        if (parameter == nullptr || parameter->index >= term->arguments.size() || !(*term)[parameter->index]->hasOpened)
            return;
        sema::Decl* member = expr.term->decl;
        if (member->kind == sema::DeclKind::Variable) {
            crash = context.describe(diag::slangcCrashesOnDynamicConstant, member->name);
        } else if (expr.kind == sema::ExprKind::Call && !sema::ownGenericParameters(member).empty()) {
            crash = context.describe(diag::slangcCrashesOnDynamicGeneric, term->decl->name, member->name);
        }
    });
    return crash;
}

}  // namespace

ir::Inst* dispatch(Frame& frame, const sema::Term* term, const ir::Type* result, const Places& witnesses,
                   const CaseWriter& write) {
    Context& context = frame.context;
    const sema::Type opened = firstOpened(term);
    const sema::Type interface = opened != nullptr ? context.link((*opened)[0]) : dynamicInterfaceOf(term);
    const Place* carrier = findCarrier(frame, opened, interface, witnesses);
    const bool isKnownType = carrier != nullptr && carrier->kind == Place::Kind::Erased;
    ir::Inst* tag = carrier != nullptr && !isKnownType ? tagOf(frame, carrier) : nullptr;
    const std::vector<Conformer> conformers =
        isKnownType ? std::vector<Conformer>{{carrier->term, {}}} : context.unions.conformersOf(interface);
    if (conformers.empty()) {
        context.discoveries.unfilled.push_back(interface);
        context.reportIfReached(frame.out, diag::noConformers, sema::toString(interface));
        return result->is(ir::TypeKind::Void) ? nullptr : frame.module.undefined(result);
    }
    if (tag == nullptr && conformers.size() > 1) {
        context.fail(diag::unknownDynamicType, sema::toString(term), sema::toString(interface));
    }
    if (tag != nullptr && conformers.size() > 1) {
        requirePlainConformers(frame, tag, interface, conformers);
        if (std::optional<Diagnostic> crash = crashOfSlangc(context, term))
            context.assertions.requireKnown(frame.out, tag, std::move(*crash));
    }
    std::vector<int64_t> tags;
    for (const Conformer& conformer : conformers) tags.push_back(context.unions.tagOf(conformer.type));
    return frame.out.cases(tag, tags, result, [&](size_t index) {
        const Conformer& conformer = conformers[index];
        const sema::Term* chosen = opened != nullptr ? context.unions.close(term, opened, conformer)
                                                     : context.unions.choose(term, interface, conformer);
        ir::Inst* value = write(chosen, conformer.type);
        if (result->is(ir::TypeKind::Pointer) && refines(context, value->type, result)) return value;
        return coerce(frame.out, value, result, conformer.type);
    });
}

ir::Inst* dispatchCall(Frame& frame, const sema::Term* callable, const Places& arguments) {
    Context& context = frame.context;
    const Shape& shape = context.instances.shapeOf(callable);
    if (isDifferentialOperation(callable)) {
        if (arguments.empty()) return frame.module.zero(shape.result);
        ir::Inst* left = load(frame, arguments[0]);
        return addByParts(frame.out, left, coerce(frame.out, load(frame, arguments[1]), left->type));
    }
    const bool isPointer = isRefAccessor(primalOf(callable)->decl);
    const ir::Type* result = isPointer ? frame.module.pointerType(shape.result) : shape.returned;
    return dispatch(frame, callable, result, arguments, [&](const sema::Term* chosen, sema::Type owner) {
        const std::vector<Slot>& slots = context.instances.shapeOf(chosen).slots;
        Places unpacked;
        for (size_t index = 0; index < arguments.size(); ++index) {
            const Place* argument = arguments[index];
            const Union* dynamic = context.unions.find(argument->type);
            const Union::Member* member = dynamic != nullptr ? dynamic->find(owner) : nullptr;
            const bool isUnchanged = slots[index].type == shape.slots[index].type;
            // The value inside a variable is changed where it is, since its type stays the same.
            if (!isUnchanged && member != nullptr && dynamic->isInterfaceValue() &&
                argument->kind == Place::Kind::Address && argument->inst->type->element == argument->type &&
                slots[index].direction != ir::Direction::Out) {
                argument = partPlace(frame, argument, member->field);
            }
            unpacked.push_back(isUnchanged ? argument : convertedPlace(frame, argument, slots[index].type, owner));
        }
        return call(frame, chosen, unpacked);
    });
}

void checkGenericArguments(Frame& frame, const sema::Expr* call, const sema::Term* callable, const Places& arguments) {
    Context& context = frame.context;
    if (callable->kind != sema::TermKind::Ref || callable->arguments.empty() || frame.isLibrary ||
        sema::isInLibrary(callable->decl))
        return;
    const sema::Decls parameters = sema::genericParameters(callable->decl);
    const auto constraintOn = [&](sema::Decl* parameter) {
        return std::ranges::find_if(parameters, [&](sema::Decl* each) {
            return each->kind == sema::DeclKind::Constraint &&
                   sema::constraintOf(each).subject == sema::makeParameter(parameter);
        });
    };
    const bool isInferred = call->syntax != nullptr && call->syntax->kind == syntax::ExprKind::Call &&
                            call->syntax->operands[0]->kind != syntax::ExprKind::Generic;
    for (sema::Decl* parameter : parameters) {
        const sema::Type argument = (*callable)[parameter->index];
        if (parameter->kind != sema::DeclKind::TypeParameter || parameter->parent->kind == sema::DeclKind::Interface ||
            !isDynamic(argument))
            continue;
        if (const auto constraint = constraintOn(parameter); constraint != parameters.end()) {
            const sema::Type bound = sema::constraintOf(*constraint).bound;
            if (sema::isInterfaceType(argument) && bound->decl != nullptr && !sema::isInLibrary(bound->decl))
                context.reportIfReached(frame.out, diag::genericOfInterfaceType, callable->decl->name, parameter->name);
            continue;
        }
        if (!isInferred || parameter->parent != callable->decl || !isDynamic((*call->term)[parameter->index])) continue;
        const std::vector<Slot>& slots = context.instances.shapeOf(callable).slots;
        for (size_t index = 0; index < arguments.size(); ++index) {
            const Union* dynamic = context.unions.find(arguments[index]->type);
            const bool isBare =
                slots[index].decl != nullptr && sema::typeOf(slots[index].decl) == sema::makeParameter(parameter);
            if (!isBare || dynamic == nullptr || dynamic->form != Union::Form::Tagged || dynamic->members.size() < 2 ||
                arguments[index]->kind == Place::Kind::Erased)
                continue;
            context.assertions.requireKnown(frame.out, tagOf(frame, arguments[index]),
                                            context.describe(diag::genericOfDynamicType, parameter->name));
        }
    }
}

const Place* erase(Frame& frame, const Place* value, sema::Type source, sema::Type interface) {
    Context& context = frame.context;
    source = context.link(sema::withoutNoDiff(source));
    const ir::Type* type = context.types.lower(interface);
    if (isDynamic(source)) return snapshot(frame, convertedPlace(frame, value, type));
    value = snapshot(frame, value);
    if (!source->hasOpened) {
        context.discoveries.sites.insert({source, frame.decl});
        return erasedPlace(frame, value->inst, source, type);
    }
    return valuePlace(frame, dispatch(frame, source, type, {}, [&](sema::Type chosen, sema::Type owner) {
                          return load(frame,
                                      erase(frame, convertedPlace(frame, value, context.types.lower(chosen), owner),
                                            chosen, interface));
                      }));
}

ir::Inst* holds(Frame& frame, ir::Inst* value, sema::Type source, sema::Type wanted) {
    Context& context = frame.context;
    wanted = context.link(wanted);
    const auto matches = [&](sema::Type type) {
        return type == wanted || (sema::isInterfaceType(wanted) && context.unions.conforms(type, wanted));
    };
    const Union* dynamic = value != nullptr ? context.unions.find(value->type) : nullptr;
    if (dynamic == nullptr) return frame.module.boolConstant(matches(context.link(source)));
    if (dynamic->form != Union::Form::Tagged) {
        value = coerce(frame.out, value, context.types.lower(source));
        dynamic = context.unions.find(value->type);
    }
    ir::Inst* result = frame.module.boolConstant(false);
    for (const Union::Member& member : dynamic->members) {
        if (!matches(member.concrete)) continue;
        ir::Inst* tag = frame.module.uintConstant(context.unions.tagOf(member.owner));
        result = frame.out.compute(BinaryOp::Or, result,
                                   frame.out.compute(BinaryOp::Equal, frame.out.partOf(value, 0), tag));
    }
    return result;
}

}  // namespace slanglens::lower
