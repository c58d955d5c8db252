#include "interp/translate/probes.h"

#include <algorithm>

#include "base/diagnostic.h"

namespace slanglens::interp {

using namespace ir;

namespace {

using Kind = Probe::Kind;

bool startsSite(SourcePoint::Kind kind) {
    return kind != SourcePoint::Kind::After && kind != SourcePoint::Kind::Trip && kind != SourcePoint::Kind::Arm;
}

}  // namespace

const Step* probeKernel(const Step* /*step*/, Machine& /*machine*/) {
    throw InternalError("code for debugging was run with no debugger");
}

Probes::Probes(Context& context)
    : context_(context),
      source_(*context.module.sourceMap),
      map_(*(context.code.probes = std::make_shared<ProbeMap>())) {
    openRegion();
    for (uint32_t entry = 0; entry < source_.variables.size(); ++entry) {
        const SourceVariable& variable = source_.variables[entry];
        // The entry point's inputs and outputs have become its parameters.
        if (variable.global == nullptr ||
            (variable.isAddress && std::ranges::count(context.module.globals, variable.global) == 0))
            continue;
        const uint32_t probe = addKept({Kind::Variable, entry}, {}, variable.global, variable.isAddress);
        if (probe != noEntry) map_.globals.push_back(probe);
    }
}

uint32_t Probes::add(Probe probe, Step step) {
    context_.places.finishDeclarations();
    step.run = probeKernel;
    step.x = static_cast<uint32_t>(map_.probes.size());
    map_.probes.push_back(probe);
    context_.out.add(step);
    return step.x;
}

bool Probes::attach(Probe& probe, Step& step, const Inst* operand, bool isAddress) {
    probe.type = isAddress ? operand->type->element : operand->type;
    const std::optional<Place> target = context_.valueOf(operand).place;
    if (!isAddress && target && target->isVariable()) return false;
    const Place place = isAddress ? context_.placeOf(operand) : context_.places.declare(probe.type);
    if (!isAddress) {
        const bool isPointer = probe.type->is(TypeKind::Pointer);
        context_.places.store(place, probe.type,
                              isPointer ? Rows{context_.addressOf(operand)} : context_.rowsOf(operand));
    }
    probe.placement = place.placement;
    probe.shift = place.shift;
    step.a = place.base;
    step.b = place.offset;
    return true;
}

uint32_t Probes::addKept(Probe probe, Step step, const Inst* operand, bool isAddress) {
    if (!attach(probe, step, operand, isAddress)) return noEntry;
    const uint32_t number = add(probe, step);
    regions_.back().kept.emplace_back(number, Step{.a = step.a, .b = step.b});
    return number;
}

void Probes::resume(uint32_t site) {
    if (std::exchange(site_, site) != site) add({Kind::Resume, site});
}

void Probes::enter(const Function* function) {
    const Body* caller = bodies_.empty() ? nullptr : &bodies_.back();
    const Derivation mode = caller != nullptr ? caller->function->derivation : Derivation::None;
    Sweep sweep = Sweep::Plain;
    if (function->sweepOf != nullptr) {
        sweep = function->role == FunctionRole::PrimalSweep ? Sweep::Primal : Sweep::Backward;
    } else if (function->derivation == Derivation::Forward) {
        sweep = Sweep::Tangent;
    } else if (mode != Derivation::None && source_.rules.contains(function)) {
        sweep = mode == Derivation::Forward ? Sweep::ForwardRule : Sweep::BackwardRule;
    } else if (caller != nullptr && caller->activations.empty() && source_.rules.contains(caller->function) &&
               !caller->function->isBuiltin) {
        // The caller only adapts this rule's signature.
        sweep = caller->sweep;
    }
    const bool isBackward = sweep == Sweep::Backward || sweep == Sweep::BackwardRule || (caller && caller->isBackward);
    SourceRange call = caller != nullptr ? caller->call : SourceRange();
    if (caller != nullptr && !caller->activations.empty() && context_.out.origin != nullptr)
        call = context_.out.origin->range;
    bodies_.push_back({function, sweep, isBackward, call});
}

void Probes::leave() { bodies_.pop_back(); }

void Probes::closeRegion() {
    for (const auto& [probe, step] : regions_.back().kept) add({Kind::Keep, probe}, step);
    resume(regions_.back().site);
    regions_.pop_back();
}

uint32_t Probes::activationOf(uint32_t function) {
    Body& body = bodies_.back();
    std::vector<uint32_t>& open = body.activations;
    const auto isWanted = [&](uint32_t number) { return map_.activations[number].function == function; };
    if (std::ranges::any_of(open, isWanted)) {
        for (; !isWanted(open.back()); open.pop_back()) resume(map_.activations[open.back()].caller);
        return open.back();
    }
    Activation added{function, body.sweep, body.isBackward, 1, site_, body.call};
    if (site_ != noEntry) {
        const Probe& caller = map_.probes[site_];
        added.depth += map_.activations[caller.activation].depth;
        if (!open.empty()) added.call = source_.points[caller.entry].range;
    }
    open.push_back(static_cast<uint32_t>(map_.activations.size()));
    map_.activations.push_back(added);
    return open.back();
}

Value Probes::momentFor(Step& step) {
    if (bodies_.back().sweep != Sweep::Primal) return {{context_.out.constant(0, true)}};
    step.out = context_.out.addRows(2);
    return {{step.out}};
}

Value Probes::reach(const Inst* inst) {
    const auto entry = static_cast<uint32_t>(inst->immediate);
    const SourcePoint& point = source_.points[entry];
    const bool reverses = inst->operandCount() > 0;
    Probe probe{Kind::Reach, entry, activationOf(point.function)};
    probe.isSite = reverses || startsSite(point.kind);
    Step step;
    Value moment = point.kind == SourcePoint::Kind::After ? momentFor(step) : Value{context_.zeros(inst->type)};
    const uint32_t number = reverses ? addKept(probe, step, inst->operand(0), false) : add(probe, step);
    if (probe.isSite) site_ = number;
    return moment;
}

void Probes::describe(const Inst* inst) {
    const auto entry = static_cast<uint32_t>(inst->immediate);
    const SourceVariable& variable = source_.variables[entry];
    const bool isDerivative = inst->op == Op::DescribeDerivative;
    const uint32_t activation = activationOf(variable.function);
    const uint32_t probe = addKept({isDerivative ? Kind::Derivative : Kind::Variable, entry, activation}, {},
                                   inst->operand(0), isDerivative || variable.isAddress);
    if (probe != noEntry) map_.activations[activation].variables.push_back(probe);
}

Value Probes::assign(const Inst* inst) {
    const auto entry = static_cast<uint32_t>(inst->immediate);
    const SourcePoint& point = source_.points[entry];
    const bool isDerivative = inst->op == Op::AssignedDerivative;
    Probe probe{isDerivative ? Kind::AssignedDerivative : Kind::Assigned, entry, activationOf(point.function)};
    Step step;
    if (!attach(probe, step, inst->operand(0), isDerivative || point.isAddress)) return {context_.zeros(inst->type)};
    if (inst->operandCount() > 1) step.c = context_.rowsOf(inst->operand(1)).at(0);
    Value moment = isDerivative ? Value() : momentFor(step);
    add(probe, step);
    return moment;
}

void Probes::checkFinite(const Inst* inst) {
    Detail detail{.inst = inst->operand(0), .operands = {{}, {}}, .kinds = {{}, {}}};
    for (size_t index = 0; index < inst->operandCount(); ++index) {
        const Rows& rows = context_.rowsOf(inst->operand(index));
        const std::vector<ScalarKind> kinds = context_.kindsOf(inst->operand(index)->type);
        for (size_t at = 0; at < rows.size(); ++at) {
            if (!isFloat(kinds[at])) continue;
            detail.operands[index == 0 ? 0 : 1].push_back(rows[at]);
            detail.kinds[index == 0 ? 0 : 1].push_back(kinds[at]);
        }
    }
    add({Kind::CheckFinite, static_cast<uint32_t>(inst->immediate)}, {.detail = context_.out.addDetail(detail)});
}

Value Probes::useTape(const Inst* inst) {
    Assembler& out = context_.out;
    Step step{.a = context_.rowsOf(inst->operand(0)).at(0)};
    if (inst->op == Op::Recall && inst->immediate != 0) {
        Detail detail{.kinds = {context_.kindsOf(inst->type)}};
        for (const ScalarKind kind : detail.kinds[0]) detail.results.push_back(out.addRows(rowsFor(kind)));
        step.detail = out.addDetail(detail);
        add({Kind::RecallValue}, step);
        return {detail.results};
    }
    if (inst->op == Op::Remember) {
        const Inst* value = inst->operand(1);
        step.detail = out.addDetail({.operands = {context_.rowsOf(value)}, .kinds = {context_.kindsOf(value->type)}});
    }
    step.out = out.addRows(1);
    add({inst->op == Op::Remember ? Kind::Remember : Kind::RecallTicket}, step);
    return {{step.out}};
}

Value Probes::translate(const Inst* inst) {
    switch (inst->op) {
    case Op::Reach: return reach(inst);
    case Op::Describe:
    case Op::DescribeDerivative: describe(inst); return {};
    case Op::Assigned:
    case Op::AssignedDerivative: return assign(inst);
    case Op::CheckFinite: checkFinite(inst); return {};
    default: return useTape(inst);
    }
}

void locateProbes(Code& code) {
    ProbeMap& map = *code.probes;
    uint32_t site = noEntry;
    for (uint32_t at = 0; at < code.steps.size(); ++at) {
        if (const Step& step = code.steps[at]; step.run == probeKernel) {
            Probe& probe = map.probes[step.x];
            probe.step = probe.lastStep = at;
            if (probe.kind == Kind::Keep) map.probes[probe.entry].lastStep = at;
            if (probe.kind == Kind::Resume) site = probe.entry;
            if (probe.isSite) site = step.x;
        }
        map.sites.push_back(site);
    }
}

}  // namespace slanglens::interp
