#include "lower/global_varyings.h"

#include <algorithm>

#include "base/diagnostics/varyings.h"
#include "ir/builder.h"
#include "layout/location_ranges.h"
#include "lower/annotations.h"

namespace slanglens::lower {
namespace {

using ir::Direction;
using ir::Inst;

Inst* addParameterFor(Context& context, ir::Function* entry, const GlobalVarying& varying) {
    const Inst* global = varying.global;
    ir::Module& module = context.module;
    const ir::Type* value = global->type->element;
    const ir::Type* type =
        varying.direction == Direction::In ? value : module.pointerType(value, ir::AddressSpace::Function);
    Inst* parameter = module.addParameter(entry, global->name, type, varying.direction);
    parameter->range = global->range;
    if (global->annotations != nullptr) annotate(context, parameter, *global->annotations);
    return parameter;
}

uint32_t spanOf(const ir::Type* type, MatrixLayout matrices) {
    if (type->is(ir::TypeKind::Array)) return type->count * spanOf(type->element, matrices);
    if (type->is(ir::TypeKind::Matrix)) return matrices == MatrixLayout::ColumnMajor ? type->columns : type->count;
    uint32_t span = type->is(ir::TypeKind::Struct) ? 0 : 1;
    for (const ir::Field& field : type->fields) span += spanOf(field.type, matrices);
    return span;
}

/// As in slangc, each that the program declares takes its locations, even if it is unused or a system value.
HashMap<const Inst*, uint32_t> locationsOf(Context& context, Stage stage) {
    HashMap<const Inst*, uint32_t> locations;
    layout::LocationRanges inputs;
    layout::LocationRanges outputs;
    for (const bool isWritten : {true, false}) {
        for (const GlobalVarying& varying : context.globals.varyings()) {
            const std::optional<uint32_t> written = layout::writtenLocation(varying.global->annotations);
            if (varying.isBuiltin || written.has_value() != isWritten) continue;
            const ir::Type* type = varying.global->type->element;
            const bool isPerVertex = stage == Stage::Geometry && type->is(ir::TypeKind::Array);
            const uint32_t span = spanOf(isPerVertex ? type->element : type, context.module.matrixLayout);
            layout::LocationRanges& side = varying.direction == Direction::In ? inputs : outputs;
            locations[varying.global] = written ? side.take(*written, span) : side.takeGap(span);
        }
    }
    return locations;
}

void place(ir::Module& module, Inst* parameter, uint32_t location, bool isTarget) {
    if (!layout::writtenLocation(parameter->annotations))
        module.annotate(parameter, {AttributeKind::Location, {{Scalar::ofInteger(ScalarKind::UInt32, location), {}}}});
    // HLSL knows a colour only by its semantic.
    if (isTarget && !parameter->has(SemanticKind::Named))
        module.annotate(parameter, {SemanticKind::Named, {{.text = Name(fmt::format("SV_Target{}", location))}}});
}

bool canHave(Stage stage, const GlobalVarying& varying) {
    if (stage == Stage::Vertex || stage == Stage::Fragment) return true;
    if (varying.direction != Direction::In) return false;
    return varying.isSystemValue ||
           (stage == Stage::Geometry && varying.global->type->element->is(ir::TypeKind::Array));
}

void copyAtReturns(ir::Builder& builder, ir::Function* entry, Inst* parameter, Inst* global) {
    for (Inst* inst : ir::allInsts(entry->body)) {
        if (inst->op != ir::Op::Return) continue;
        builder.moveTo(inst->parent, inst);
        builder.store(parameter, builder.load(global));
    }
    if (entry->body->endsInExit()) return;
    builder.moveTo(entry->body);
    builder.store(parameter, builder.load(global));
}

}  // namespace

void passGlobalVaryings(Context& context, ir::Function* entry) {
    const std::vector<GlobalVarying>& varyings = context.globals.varyings();
    if (varyings.empty()) return;
    const HashSet<Inst*> used = globalsUsedBy(entry);
    const HashMap<const Inst*, uint32_t> locations = locationsOf(context, *entry->stage);
    for (const GlobalVarying& varying : varyings) {
        Inst* global = varying.global;
        if (!used.contains(global)) continue;
        context.where = entry->range;
        const bool isInput = varying.direction == Direction::In;
        if (!canHave(*entry->stage, varying))
            context.fail(diag::globalVaryingInStage, stageName(*entry->stage), global->name);
        if (!isInput && !entry->result->is(ir::TypeKind::Void))
            context.fail(diag::resultBesideGlobalOutputs, entry->name, global->name);

        Inst* parameter = addParameterFor(context, entry, varying);
        if (!varying.isSystemValue)
            place(context.module, parameter, locations.at(global), !isInput && entry->stage == Stage::Fragment);
        ir::Builder builder(context.module);
        builder.range = global->range;
        if (isInput) {
            builder.moveTo(entry->body, entry->body->first);
            builder.store(global, parameter);
        } else {
            copyAtReturns(builder, entry, parameter, global);
        }
    }
}

}  // namespace slanglens::lower
