#include "lower/global_varyings.h"

#include <algorithm>

#include "base/diagnostics/varyings.h"
#include "ir/builder.h"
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

bool hasSemantic(const Inst* inst) { return inst->annotation("semantic") != nullptr; }

const ir::Annotation* writtenLocation(const Inst* inst) {
    const ir::Annotation* plain = inst->annotation("location");
    return plain != nullptr ? plain : inst->annotation("vk::location");
}

/// HLSL knows a colour only by its semantic.
void nameTarget(ir::Module& module, Inst* parameter, int64_t& next) {
    if (const ir::Annotation* location = writtenLocation(parameter)) next = location->arguments.at(0).value.integer();
    module.annotate(parameter, {Name("semantic"), {{.text = Name(fmt::format("SV_Target{}", next))}}});
    const ir::Type* type = parameter->type->element;
    next += type->is(ir::TypeKind::Array) ? type->count : 1;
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
    const auto needsNumbers = [&](Direction direction) {
        return std::ranges::any_of(varyings, [&](const GlobalVarying& other) {
            return other.direction == direction && !other.isSystemValue && used.contains(other.global) &&
                   writtenLocation(other.global) == nullptr;
        });
    };
    int64_t nextTarget = 0;
    for (const GlobalVarying& varying : varyings) {
        Inst* global = varying.global;
        const bool isUsed = used.contains(global);
        // One that is not used still counts when the others are numbered.
        if (!isUsed && (varying.isSystemValue || !needsNumbers(varying.direction))) continue;
        context.where = entry->range;
        const bool isInput = varying.direction == Direction::In;
        if (!canHave(*entry->stage, varying))
            context.fail(diag::globalVaryingInStage, stageName(*entry->stage), global->name);
        if (isUsed && !isInput && !entry->result->is(ir::TypeKind::Void))
            context.fail(diag::resultBesideGlobalOutputs, entry->name, global->name);

        Inst* parameter = addParameterFor(context, entry, varying);
        if (!isInput && entry->stage == Stage::Fragment && !hasSemantic(parameter))
            nameTarget(context.module, parameter, nextTarget);
        if (!isUsed) continue;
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
