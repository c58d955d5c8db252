// Mesh and amplification shaders, which in Metal get their outputs as objects with methods.
#include <algorithm>
#include <array>
#include <functional>

#include "emit/metal/metal.h"
#include "emit/text/passes.h"
#include "legalize/rewrite.h"
#include "legalize/varying.h"
#include "opt/passes.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// The library's code for `SetMeshOutputCounts` and `DispatchMesh` names one operand more than they have: the object.
bool lacksObject(const Inst* inst) { return inst->op == Op::SetMeshOutputCounts || inst->op == Op::DispatchMesh; }

std::vector<Inst*> passObject(Module& module, Function* entry, Inst* object) {
    inlineCallsThatReach(module, entry, lacksObject);
    std::vector<Inst*> users = allInsts(entry->body);
    std::erase_if(users, std::not_fn(lacksObject));
    for (Inst* inst : users) {
        std::vector<Inst*> operands(inst->operands().begin(), inst->operands().end());
        operands.push_back(Builder(module, inst).load(object));
        module.setOperands(inst, operands);
    }
    return users;
}

void lowerAmplification(Module& module, Function* entry) {
    Inst* grid = module.addGlobal(
        Name("grid"),
        module.opaqueType(OpaqueKind::Other, nullptr, {}, Name("mesh_grid_properties"), KnownType::MeshGrid),
        AddressSpace::Input);
    Inst* payload = nullptr;
    for (Inst* dispatch : passObject(module, entry, grid)) {
        Builder builder(module, dispatch);
        builder.emit(Op::Barrier, module.voidType(), {}, barrierSync | barrierGroupMemory);
        Inst* given = dispatch->operand(3);
        Inst* value = isPlace(given) ? builder.load(given) : given;
        if (payload == nullptr) {
            payload = module.addGlobal(Name("meshPayload"), value->type, AddressSpace::TaskPayload);
            module.annotate(payload, {Mark::Written, {}});
        }
        builder.store(payload, value);
    }
}

class MeshLowering {
public:
    MeshLowering(Module& module, Function* entry)
        : module_(module), entry_(entry), sizes_(legalize::primitivesOf(entry)) {}

    void run() {
        gatherOutputs();
        const Type* vertex = structOf(vertices_, "_Vertex");
        const Type* primitive = primitives_.empty() ? module_.voidType() : structOf(primitives_, "_Primitive");
        Type* both = module_.makeStruct({});
        both->fields = {{Name("vertex"), vertex}, {Name("primitive"), primitive}};
        const Name topology(std::array{"triangle", "point", "line", "triangle"}.at(sizes_.outputVertices));
        mesh_ = module_.addGlobal(
            Name("output"),
            module_.opaqueType(OpaqueKind::OutputVertices, both, {sizes_.maxVertices, sizes_.maxPrimitives}, topology),
            AddressSpace::Input);
        passObject(module_, entry_, mesh_);

        if (entry_->body->endsInExit()) entry_->body->last->remove();
        Builder builder(module_, entry_->body);
        builder.range = entry_->range;
        builder.emit(Op::Barrier, module_.voidType(), {}, barrierSync | barrierGroupMemory);
        shareOut(builder, sizes_.maxVertices, [&](Builder& inner, Inst* index) {
            set(inner, ".set_vertex", index, valueOf(inner, vertex, vertices_, index));
        });
        shareOut(builder, sizes_.maxPrimitives, [&](Builder& inner, Inst* index) {
            if (!primitives_.empty())
                set(inner, ".set_primitive", index, valueOf(inner, primitive, primitives_, index));
            if (indices_ != nullptr) setIndices(inner, index);
        });
    }

private:
    struct Leaf {
        Inst* output;
        Inst* staged;
    };

    /// Replaces each output that the shader writes by an array in the group's memory.
    void gatherOutputs() {
        HashMap<Inst*, Inst*> staged;
        for (Inst* inst : allInsts(entry_->body)) {
            for (size_t index = 0; index < inst->operandCount(); ++index) {
                Inst* output = inst->operand(index);
                if (output->op != Op::Global || output->type->space != AddressSpace::Output) continue;
                if (!staged.contains(output)) staged[output] = stage(output);
                inst->setOperand(index, staged[output]);
            }
        }
        legalize::propagateAddressSpaces(module_, entry_);
    }

    Inst* stage(Inst* output) {
        Inst* staged = module_.addGlobal(output->name, output->type->element, AddressSpace::Workgroup);
        staged->range = output->range;
        const legalize::Varying varying = legalize::varyingOf(output).value_or(legalize::Varying());
        if (isMeshIndices(varying.system))
            indices_ = staged;
        else
            (varying.perPrimitive ? primitives_ : vertices_).push_back({output, staged});
        return staged;
    }

    const Type* structOf(const std::vector<Leaf>& leaves, std::string_view suffix) {
        Type* type = module_.makeStruct(Name(entry_->name.str() + std::string(suffix)));
        type->range = entry_->range;
        const auto add = [&](Name name, const Type* value, const std::string& attribute) {
            type->fields.push_back({name, value});
            type->fields.back().annotations.push_back({Mark::MetalAttribute, {{.text = Name(attribute)}}});
        };
        bool needsPosition = &leaves == &vertices_;
        for (const Leaf& leaf : leaves) {
            const SystemValue system = legalize::varyingOf(leaf.output).value_or(legalize::Varying()).system;
            const Type* value = leaf.output->type->element->element;
            // Indices are unsigned here.
            if (system != SystemValue::None && value == module_.intType()) value = module_.uintType();
            add(leaf.output->name, value, metalVaryingAttribute(leaf.output, Stage::Mesh));
            needsPosition &= system != SystemValue::Position;
        }
        if (needsPosition) add(Name("position"), module_.vectorType(ScalarKind::Float, 4), "position");
        return type;
    }

    Inst* valueOf(Builder& builder, const Type* type, const std::vector<Leaf>& leaves, Inst* index) {
        Inst* whole =
            builder.variableWith(module_.zero(type), Name(&leaves == &vertices_ ? "vertexData" : "primitiveData"));
        for (size_t field = 0; field < leaves.size(); ++field) {
            Inst* value = builder.load(builder.elementAddress(leaves[field].staged, index));
            Inst* target = builder.fieldAddress(whole, field);
            if (!value->type->is(TypeKind::Array))
                builder.store(target, builder.convert(value, type->part(field)->scalar));
            // Clip distances are a plain C array, which cannot be assigned whole.
            for (uint32_t part = 0; value->type->is(TypeKind::Array) && part < value->type->count; ++part)
                targetCode(builder, "$0 = $1", module_.voidType(),
                           {builder.partAddress(target, part), builder.part(value, part)});
        }
        return builder.load(whole);
    }

    void set(Builder& builder, std::string_view method, Inst* index, Inst* value) {
        targetCode(builder, method, module_.voidType(), {builder.load(mesh_), index, value});
    }

    void setIndices(Builder& builder, Inst* primitive) {
        Inst* corners = builder.load(builder.elementAddress(indices_, primitive));
        const uint32_t count = sizes_.outputVertices;
        Inst* first = builder.multiply(primitive, module_.uintConstant(count));
        for (uint32_t corner = 0; corner < count; ++corner) {
            set(builder, ".set_index", builder.add(first, module_.uintConstant(corner)),
                count > 1 ? builder.part(corners, corner) : corners);
        }
    }

    Inst* threadIndex() {
        for (Inst* global : module_.globals) {
            const std::optional<legalize::Varying> varying = legalize::varyingOf(global);
            if (varying && varying->system == SystemValue::GroupIndex) return global;
        }
        Inst* global = module_.addGlobal(Name("SV_GroupIndex"), module_.uintType(), AddressSpace::Input);
        legalize::setVarying(module_, global, {SystemValue::GroupIndex});
        return global;
    }

    /// A loop in which the group's threads take turns over `count` items.
    void shareOut(Builder& builder, uint32_t count, const std::function<void(Builder&, Inst*)>& body) {
        // A size that the host may change counts as 1: a shorter step only repeats work.
        int64_t step = 1;
        if (const Annotation* threads = entry_->annotation(AttributeKind::NumThreads)) {
            for (const Annotation::Argument& size : threads->arguments)
                step *= size.global != nullptr ? 1 : std::max<int64_t>(size.value.integer(), 1);
        }
        legalize::countUpTo(builder, builder.load(threadIndex()), count, step, body);
    }

    Module& module_;
    Function* entry_;
    legalize::Primitives sizes_;
    std::vector<Leaf> vertices_;
    std::vector<Leaf> primitives_;
    Inst* indices_ = nullptr;
    Inst* mesh_ = nullptr;
};

}  // namespace

void lowerMetalMeshStages(Module& module) {
    for (Function* root : module.roots) {
        if (root->stage == Stage::Mesh) MeshLowering(module, root).run();
        if (root->stage == Stage::Amplification) lowerAmplification(module, root);
    }
    opt::removeUnreachable(module, true);
}

}  // namespace slanglens::emit
