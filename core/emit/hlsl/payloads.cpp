// What the ray-tracing stages pass to each other in HLSL.
#include "emit/hlsl/hlsl.h"
#include "ir/printer.h"
#include "layout/program_layout.h"
#include "legalize/ports.h"
#include "legalize/rewrite.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// Its last operand is a ray's payload.
bool carriesPayload(const Inst* inst) { return inst->op == Op::TraceRay || inst->op == Op::InvokeHit; }

/// Its last operand goes to or comes from another stage.
bool reachesOtherStage(const Inst* inst) {
    return carriesPayload(inst) || inst->op == Op::CallShader || inst->op == Op::ReportHit ||
           inst->op == Op::ReadHitAttributes;
}

const Type* heldBy(const Inst* operand) { return isPlace(operand) ? operand->type->element : operand->type; }

/// From shader model 6.7 on, each field of a payload says which stages use it.
void addPayload(HlslStageTypes& types, const Type* type) {
    if (!types.payloads.insert(type).second) return;
    for (const Field& field : type->fields) {
        if (findAnnotation(field.type->annotations, AttributeKind::RayPayload) != nullptr) {
            addPayload(types, field.type);
            continue;
        }
        for (const SemanticKind access : {SemanticKind::Read, SemanticKind::Write}) {
            const Annotation* written = findAnnotation(field.annotations, access);
            std::vector<std::string> stages;
            for (size_t index = 0; written != nullptr && index < written->arguments.size(); ++index)
                stages.push_back(argumentText(written, index));
            types.suffixes[&field] += fmt::format(
                " : {}({})", spelling(access), written != nullptr ? join(stages) : "caller, anyhit, closesthit, miss");
        }
    }
}

class Wrappers {
public:
    explicit Wrappers(Module& module) : module_(module) {}

    void wrapParameter(Function* entry, Inst*& parameter) {
        const Type* type = legalize::valueTypeOf(parameter);
        const std::string semantic = argumentText(parameter->annotation(SemanticKind::Named));
        if (type->is(TypeKind::Struct) || findSystemValue(semantic) != SystemValue::None) return;
        const bool isValue = parameter->direction == Direction::In;
        Inst* wrapped = module_.makeInst(Op::Parameter, isValue ? of(type) : module_.pointerType(of(type)));
        wrapped->name = parameter->name;
        wrapped->range = parameter->range;
        wrapped->immediate = parameter->immediate;
        wrapped->direction = parameter->direction;
        Builder builder = legalize::atStartOf(module_, entry);
        parameter->replaceWith(isValue ? builder.field(wrapped, 0) : builder.fieldAddress(wrapped, 0));
        parameter = wrapped;
    }

    void wrapLastOperand(Inst* inst) {
        const size_t last = inst->operandCount() - 1;
        Inst* given = inst->operand(last);
        if (heldBy(given)->is(TypeKind::Struct)) return;
        Builder builder(module_, inst);
        Inst* wrapped = builder.variable(of(heldBy(given)), Name("wrapped"));
        builder.store(builder.fieldAddress(wrapped, 0), isPlace(given) ? builder.load(given) : given);
        inst->setOperand(last, wrapped);
        if (!isPlace(given)) return;
        Builder behind = legalize::after(module_, inst);
        behind.store(given, behind.load(behind.fieldAddress(wrapped, 0)));
    }

private:
    const Type* of(const Type* type) {
        const Type*& known = wrappers_[type];
        if (known != nullptr) return known;
        Type* wrapper = module_.makeStruct(Name("Wrapped " + toString(type)));
        wrapper->fields.push_back({Name("value"), type});
        return known = wrapper;
    }

    Module& module_;
    HashMap<const Type*, const Type*> wrappers_;
};

}  // namespace

void wrapHlslPayloads(Module& module) {
    Wrappers wrappers(module);
    for (Function* root : module.roots) {
        if (!root->stage || !layout::isRayTracing(*root->stage)) continue;
        for (Inst*& parameter : root->parameters) wrappers.wrapParameter(root, parameter);
    }
    for (const Function* function : legalize::definedFunctions(module)) {
        for (Inst* inst : allInsts(function->body)) {
            if (reachesOtherStage(inst)) wrappers.wrapLastOperand(inst);
        }
    }
}

void describeHlslPayloads(Module& module, HlslStageTypes& types) {
    for (const Function* root : module.roots) {
        const bool takesRay =
            root->stage == Stage::AnyHit || root->stage == Stage::ClosestHit || root->stage == Stage::Miss;
        if (takesRay && !root->parameters.empty()) addPayload(types, heldBy(root->parameters[0]));
    }
    for (const Function* function : legalize::definedFunctions(module)) {
        for (const Inst* inst : allInsts(function->body)) {
            if (carriesPayload(inst)) addPayload(types, heldBy(inst->operands().back()));
        }
    }
}

}  // namespace slanglens::emit
