// Splits each shader parameter into one Global for each resource in it, and a constant buffer for its plain data.
// Parameters never change, so a value loaded from one is followed just as its address is.
#include <algorithm>
#include <array>

#include "base/diagnostics/legalize.h"
#include "legalize/resources.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::AddressSpace;
using ir::Builder;
using ir::Inst;
using ir::Op;
using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;
using layout::Parameter;

/// A part of a parameter, as an instruction has reached it.
struct Place {
    const Parameter* node = nullptr;
    /// Points to its plain data; null when it has none.
    Inst* plain = nullptr;
    /// Counts the elements of the arrays around it as one array; null outside arrays.
    Inst* index = nullptr;
};

/// A parameter that the source declares.
struct Root {
    const Parameter* node = nullptr;
    /// The constant buffer of its scope, and its field there.
    Inst* scopeBuffer = nullptr;
    size_t field = 0;
};

class Splitter {
public:
    Splitter(ir::Module& module, const TypePredicate& isStatic, Diagnostics& diagnostics)
        : module_(module), isStatic_(isStatic), diagnostics_(diagnostics) {}

    SecondBindings run(const layout::ProgramLayout& layout) {
        declare(layout.globals, "globalParams");
        for (const layout::Scope& scope : layout.entryPoints) declare(scope, "entryPointParams");
        for (ir::Function* function : definedFunctions(module_)) {
            places_.clear();
            for (Inst* inst : ir::allInsts(function->body)) visit(inst);
        }
        opt::removeDeadCode(module_);
        std::erase_if(module_.globals, [&](Inst* global) { return roots_.count(global) != 0; });
        return std::move(secondBindings_);
    }

private:
    const Type* constantBuffer(const Type* contents, layout::Rules rules) {
        auto named = ir::DataLayout::Default;
        if (rules == layout::Rules::Std430) named = ir::DataLayout::Std430;
        if (rules == layout::Rules::Scalar) named = ir::DataLayout::Scalar;
        if (rules == layout::Rules::C) named = ir::DataLayout::C;
        return module_.opaqueType(OpaqueKind::ConstantBuffer, contents, {static_cast<int64_t>(named)});
    }

    void declare(const layout::Scope& scope, std::string_view bufferName) {
        Inst* buffer = nullptr;
        if (scope.buffer) {
            buffer =
                module_.addGlobal(Name(bufferName), constantBuffer(scope.plain, scope.rules), AddressSpace::Uniform);
            layout::addBinding(module_, buffer, *scope.buffer);
        }
        size_t field = 0;
        for (const Parameter& parameter : scope.parameters) {
            if (const layout::Binding* id = parameter.binding(layout::Slot::SpecializationConstant)) {
                layout::addBinding(module_, parameter.declaration, *id);
                continue;
            }
            roots_[parameter.declaration->resolved()] = {&parameter, buffer, field};
            if (parameter.isInOuterBuffer()) ++field;
            declareGlobals(parameter, parameter.name.str(), nullptr);
        }
    }

    /// `arrays` has the length of all the arrays around the node together, or is null.
    void declareGlobals(const Parameter& node, const std::string& name, const Type* arrays) {
        const bool isLeaf = isResource(node.type) && node.parts.empty();
        if (isLeaf || node.buffer) {
            const Type* type = node.type;
            if (!isLeaf && !isKeptWhole(node)) type = constantBuffer(contentsType(node), node.parts[0].rules);
            if (arrays != nullptr) type = module_.arrayType(type, arrays->count, arrays->length);
            Inst* global = module_.addGlobal(Name(name), type, AddressSpace::Uniform);
            global->range = node.range;
            copyAnnotations(module_, global, node.annotations);
            bind(global, node);
            globals_[&node] = global;
        }
        if (node.type->is(TypeKind::Array)) {
            const uint64_t count = uint64_t{node.type->count} * (arrays != nullptr ? arrays->count : 1);
            arrays = arrays == nullptr
                         ? node.type
                         : module_.arrayType(node.type, static_cast<uint32_t>(std::min<uint64_t>(count, ir::unsized)));
        }
        for (const Parameter& part : node.parts) {
            declareGlobals(part, part.name.empty() ? name : name + "_" + part.name.str(), arrays);
        }
    }

    /// Whether the group holds a bare matrix with an order of its own, which only a field can carry.
    bool needsWrapper(const Parameter& group) const {
        if (group.parts.empty() || group.parts[0].plain == nullptr) return false;
        return group.parts[0].matrices != module_.matrixLayout &&
               layout::innermostElement(group.parts[0].plain)->is(TypeKind::Matrix);
    }

    const Type* contentsType(const Parameter& group) {
        const Parameter& contents = group.parts[0];
        if (!needsWrapper(group)) return contents.plain;
        Type* wrapper = module_.makeStruct(Name("OrderedMatrix"));
        wrapper->fields.push_back({Name("value"), contents.plain, -1, contents.matrices});
        return wrapper;
    }

    /// Whether a parameter group keeps its type, so that it can still be chosen at run time.
    bool isKeptWhole(const Parameter& group) const {
        return layout::isParameterGroup(group.type) && group.buffer && group.buffer->slot < layout::Slot::Space &&
               !layout::holdsResource(group.type->element) && !needsWrapper(group);
    }

    void bind(Inst* global, const Parameter& node) {
        if (node.buffer) return layout::addBinding(module_, global, *node.buffer);
        for (const layout::Binding& binding : node.bindings) layout::addBinding(module_, global, binding);
        if (node.bindings.size() > 1) secondBindings_[global] = node.bindings[1];
    }

    Inst* loadGlobal(Builder& builder, const Place& place) {
        Inst* global = globals_.at(place.node);
        return builder.load(place.index != nullptr ? builder.elementAddress(global, place.index) : global);
    }

    static Inst* contentsOf(Builder& builder, Inst* buffer) {
        return builder.emit(Op::BufferContents,
                            builder.module().pointerType(buffer->type->element, AddressSpace::Uniform), {buffer});
    }

    Place enterGroup(Builder& builder, const Place& group) {
        Inst* plain = group.node->buffer ? contentsOf(builder, loadGlobal(builder, group)) : nullptr;
        if (needsWrapper(*group.node)) plain = builder.fieldAddress(plain, 0);
        return {group.node->parts.data(), plain, group.index};
    }

    Place fieldOf(Builder& builder, const Place& place, size_t index) {
        const std::vector<Parameter>& parts = place.node->parts;
        Inst* plain = nullptr;
        if (parts[index].plain != nullptr) {
            const auto before = std::count_if(parts.begin(), parts.begin() + static_cast<ptrdiff_t>(index),
                                              [](const Parameter& part) { return part.plain != nullptr; });
            plain = builder.fieldAddress(place.plain, static_cast<size_t>(before));
        }
        return {&parts[index], plain, place.index};
    }

    Place elementOf(Builder& builder, const Place& place, Inst* index) {
        Inst* plain = place.plain != nullptr ? builder.elementAddress(place.plain, index) : nullptr;
        if (place.index != nullptr) {
            Inst* row = builder.multiply(builder.convert(place.index, ScalarKind::UInt32),
                                         module_.uintConstant(place.node->type->count));
            index = builder.add(row, builder.convert(index, ScalarKind::UInt32));
        }
        return {place.node->parts.data(), plain, index};
    }

    std::optional<Place> placeOf(Builder& builder, Inst* value) {
        if (const auto known = places_.find(value); known != places_.end()) return known->second;
        const auto found = roots_.find(value);
        if (found == roots_.end()) return std::nullopt;
        const Root& root = found->second;
        Place place{root.node};
        if (root.node->isInOuterBuffer()) {
            place.plain = builder.fieldAddress(contentsOf(builder, builder.load(root.scopeBuffer)), root.field);
        }
        const bool isImplicitBuffer = root.node->buffer && !layout::isParameterGroup(root.node->type);
        return isImplicitBuffer ? enterGroup(builder, place) : place;
    }

    /// Puts the whole value together again.
    Inst* valueOf(Builder& builder, const Place& place) {
        const Type* type = place.node->type;
        if (!layout::holdsResource(type))
            return place.plain != nullptr ? builder.load(place.plain) : module_.zero(type);
        if (isResource(type) && (place.node->parts.empty() || isKeptWhole(*place.node)))
            return loadGlobal(builder, place);
        if (type->is(TypeKind::Array) && place.index == nullptr && isResource(type->element) &&
            !isStatic_(type->element)) {
            return builder.load(globals_.at(place.node->parts.data()));
        }
        if (isResource(type) || type->count == ir::unsized) {
            diagnostics_.report(builder.range, diag::resourceNotStatic, ir::toString(type));
            return module_.undefined(type);
        }
        std::vector<Inst*> parts;
        for (uint32_t index = 0; index < type->partCount(); ++index) {
            parts.push_back(valueOf(builder, type->is(TypeKind::Struct)
                                                 ? fieldOf(builder, place, index)
                                                 : elementOf(builder, place, module_.intConstant(index))));
        }
        return builder.construct(type, parts);
    }

    Inst* addressOf(Builder& builder, const Place& place) {
        const bool isPlain = place.plain != nullptr && !layout::holdsResource(place.node->type);
        return isPlain ? place.plain : builder.variableWith(valueOf(builder, place));
    }

    /// Remembered, since a derivative's context has about as many fields as uses.
    bool holdsResource(const Type* type) {
        if (const auto known = holdsResource_.find(type); known != holdsResource_.end()) return known->second;
        return holdsResource_[type] = layout::holdsResource(type);
    }

    /// The place that `inst` reaches from its first operand, when it is a step into a parameter.
    std::optional<Place> step(Builder& builder, Inst* inst) {
        constexpr std::array steps{Op::Load,    Op::Field,          Op::FieldAddress,
                                   Op::Element, Op::ElementAddress, Op::BufferContents};
        if (std::find(steps.begin(), steps.end(), inst->op) == steps.end()) return std::nullopt;
        const Type* baseType = inst->operand(0)->type;
        if (!holdsResource(baseType->is(TypeKind::Pointer) ? baseType->element : baseType)) return std::nullopt;
        const std::optional<Place> base = placeOf(builder, inst->operand(0));
        if (!base || inst->op == Op::Load) return base;
        if (base->node->parts.empty()) return std::nullopt;
        if (inst->op == Op::BufferContents) return enterGroup(builder, *base);
        if (inst->operandCount() == 1) return fieldOf(builder, *base, static_cast<size_t>(inst->immediate));
        substituteOperand(builder, inst, 1);
        return elementOf(builder, *base, inst->operand(1));
    }

    void substituteOperand(Builder& builder, Inst* inst, size_t index) {
        Inst* operand = inst->operand(index);
        const std::optional<Place> place = placeOf(builder, operand);
        if (!place) return;
        const bool isAddress = operand->type != place->node->type;
        inst->setOperand(index, isAddress ? addressOf(builder, *place) : valueOf(builder, *place));
    }

    void visit(Inst* inst) {
        Builder builder(module_, inst);
        const std::optional<Place> place = step(builder, inst);
        if (!place) {
            for (size_t index = 0; index < inst->operandCount(); ++index) substituteOperand(builder, inst, index);
        } else if (layout::holdsResource(place->node->type)) {
            places_[inst] = *place;
        } else {
            inst->replaceWith(isAddressStep(inst) ? addressOf(builder, *place) : valueOf(builder, *place));
        }
    }

    ir::Module& module_;
    const TypePredicate& isStatic_;
    Diagnostics& diagnostics_;
    HashMap<Inst*, Root> roots_;
    HashMap<const Parameter*, Inst*> globals_;
    HashMap<Inst*, Place> places_;
    HashMap<const Type*, bool> holdsResource_;
    SecondBindings secondBindings_;
};

}  // namespace

SecondBindings splitParameters(ir::Module& module, const layout::ProgramLayout& layout, const TypePredicate& isStatic,
                               Diagnostics& diagnostics) {
    return Splitter(module, isStatic, diagnostics).run(layout);
}

}  // namespace slanglens::legalize
