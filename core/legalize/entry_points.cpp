// Wraps each entry point in one that reads and writes globals, as SPIR-V and GLSL need.
#include <algorithm>

#include "base/diagnostics/legalize.h"
#include "base/target_info.h"
#include "legalize/ports.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::AddressSpace;
using ir::Builder;
using ir::Direction;
using ir::Function;
using ir::Inst;
using ir::Op;
using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;

bool isPatch(const Type* type) { return type->is(OpaqueKind::InputPatch) || type->is(OpaqueKind::OutputPatch); }

bool isMeshOutput(const Type* type) {
    return type->is(OpaqueKind::OutputVertices) || type->is(OpaqueKind::OutputIndices) ||
           type->is(OpaqueKind::OutputPrimitives);
}

/// The vertices of each primitive of a stream; 0 for other types.
uint32_t streamVertices(const Type* type) {
    if (type->is(OpaqueKind::PointStream)) return 1;
    if (type->is(OpaqueKind::LineStream)) return 2;
    return type->is(OpaqueKind::TriangleStream) ? 3 : 0;
}

uint32_t lengthOf(const Type* type) {
    return type->is(TypeKind::Opaque) ? static_cast<uint32_t>(type->arguments.at(0)) : type->count;
}

/// How one parameter gets its value, and where its value goes.
struct Argument {
    Inst* parameter = nullptr;
    Port* input = nullptr;
    Port* output = nullptr;
    /// The length of an input that has a value for each vertex.
    uint32_t vertices = 0;
    /// A hull shader's patch function reads what the shader wrote.
    bool readsOutputs = false;
    /// A payload, or the stand-in for a mesh output.
    Inst* global = nullptr;
    std::optional<AddressSpace> payloadSpace;
    /// Its field of `global`, when it shares that with other parameters.
    std::optional<size_t> field;

    Inst* address(Builder& builder) const { return field ? builder.fieldAddress(global, *field) : global; }
};

struct Stream {
    const Type* type = nullptr;
    Name name;
    Port* port = nullptr;
};

struct Signature {
    Function* function = nullptr;
    std::vector<Argument> arguments;
    Port* result = nullptr;
};

class EntryPointWrapper {
public:
    EntryPointWrapper(ir::Module& module, Function* entry, const VaryingOptions& options, SystemGlobals& system,
                      Diagnostics& diagnostics)
        : module_(module),
          entry_(entry),
          stage_(*entry->stage),
          system_(system),
          diagnostics_(diagnostics),
          inputs_(module, stage_, AddressSpace::Input, options, system, diagnostics),
          outputs_(module, stage_, AddressSpace::Output, options, system, diagnostics) {}

    /// Puts the wrapper in `root`.
    void run(Function*& root) {
        const Signature shader = describe(entry_);
        const Signature patch = entry_->patchConstants != nullptr ? describe(entry_->patchConstants) : Signature();
        inputs_.declare();
        outputs_.declare();
        if (diagnostics_.hasErrors()) return;

        Function* wrapper = module_.addFunction(entry_->name, module_.voidType());
        wrapper->range = entry_->range;
        wrapper->stage = stage_;
        wrapper->annotations = entry_->annotations;
        setPrimitives(wrapper, primitives_);
        entry_->stage.reset();
        root = wrapper;

        Builder builder(module_, wrapper->body);
        builder.range = entry_->range;
        Inst* controlPoint = stage_ == Stage::Hull ? system_.read(builder, SystemValue::OutputControlPointID) : nullptr;
        std::vector<Inst*> calls{call(builder, shader, controlPoint)};
        if (patch.function != nullptr) {
            builder.emit(Op::Barrier, module_.voidType(), {}, ir::barrierSync);
            Inst* isFirst = builder.makeIf(builder.binary(Op::Equal, controlPoint, module_.intConstant(0)));
            Builder once = builder.at(isFirst->regions[0]);
            calls.push_back(call(once, patch, nullptr));
        }
        for (Inst* made : calls) opt::inlineCall(module_, made);
        propagateAddressSpaces(module_, wrapper);
        lowerStreamsAndMeshes(wrapper);
    }

private:
    Port pattern(const Inst* parameter, const Type* type, bool isPatchFunction) const {
        Port port{type, {}, parameter->name.str(), parameter->range};
        if (parameter->annotations != nullptr) port.annotations = *parameter->annotations;
        port.varying.perPatch = isPatchFunction;
        return port;
    }

    Signature describe(Function* function) {
        Signature signature{function};
        const bool isPatchFunction = function != entry_;
        for (Inst* parameter : function->parameters) {
            Argument& argument = signature.arguments.emplace_back(Argument{parameter});
            if (!describePayload(argument) && !describeMeshOutput(argument)) describeVarying(argument, isPatchFunction);
        }
        declarePayloads(signature.arguments);
        if (function->result->is(TypeKind::Void)) return signature;
        Port result{
            function->result, {}, isPatchFunction ? "patch" : "out", function->range, function->resultAnnotations};
        result.varying.perPatch = isPatchFunction;
        if (stage_ == Stage::Hull && !isPatchFunction) result.copies = outputControlPoints();
        signature.result = outputs_.add(std::move(result));
        if (!isPatchFunction) controlPoints_ = signature.result;
        return signature;
    }

    uint32_t outputControlPoints() const {
        const ir::Annotation* count = entry_->annotation(AttributeKind::OutputControlPoints);
        return count != nullptr ? std::max(static_cast<uint32_t>(count->arguments.at(0).value.integer()), 1U) : 1;
    }

    bool describePayload(Argument& argument) {
        const Inst* parameter = argument.parameter;
        AddressSpace space = AddressSpace::TaskPayload;
        if (stage_ >= Stage::Intersection && stage_ <= Stage::Callable) {
            const ir::Annotation* semantic = parameter->annotation(SemanticKind::Named);
            if (semantic != nullptr && findSystemValue(semantic->arguments.at(0).text.text()) != SystemValue::None)
                return false;
            space =
                parameter->direction == Direction::In ? AddressSpace::HitAttribute : AddressSpace::IncomingRayPayload;
            if (stage_ == Stage::Miss) space = AddressSpace::IncomingRayPayload;
            if (stage_ == Stage::Callable) space = AddressSpace::IncomingCallableData;
        } else if (stage_ != Stage::Mesh || !parameter->has(Modifier::Payload)) {
            return false;
        }
        argument.payloadSpace = space;
        return true;
    }

    /// A stage has one payload of each kind, so several parameters become the fields of a struct.
    void declarePayloads(std::vector<Argument>& arguments) {
        for (Argument& first : arguments) {
            if (!first.payloadSpace || first.global != nullptr) continue;
            std::vector<Argument*> members;
            for (Argument& other : arguments) {
                if (other.payloadSpace == first.payloadSpace) members.push_back(&other);
            }
            const Type* type = valueTypeOf(first.parameter);
            if (members.size() > 1) {
                Type* combined = module_.makeStruct(Name("Payloads"));
                for (Argument* member : members) {
                    member->field = combined->fields.size();
                    combined->fields.push_back({member->parameter->name, valueTypeOf(member->parameter)});
                }
                type = combined;
            }
            Inst* global = module_.addGlobal(first.parameter->name, type, *first.payloadSpace);
            global->range = first.parameter->range;
            for (Argument* member : members) member->global = global;
        }
    }

    bool describeMeshOutput(Argument& argument) {
        const Inst* parameter = argument.parameter;
        const Type* type = valueTypeOf(parameter);
        const auto is = [&](OpaqueKind kind, Modifier modifier) {
            return type->is(kind) || (type->is(TypeKind::Array) && parameter->has(modifier));
        };
        const bool isVertices = is(OpaqueKind::OutputVertices, Modifier::Vertices);
        const bool isIndices = is(OpaqueKind::OutputIndices, Modifier::Indices);
        if (!isVertices && !isIndices && !is(OpaqueKind::OutputPrimitives, Modifier::Primitives)) return false;
        Port port = pattern(parameter, type->element, false);
        port.copies = lengthOf(type);
        port.varying.perPrimitive = !isVertices && !isIndices;
        (isVertices ? primitives_.maxVertices : primitives_.maxPrimitives) = port.copies;
        if (isIndices) {
            primitives_.outputVertices = std::clamp(type->element->count, 1U, 3U);
            port.varying.system = static_cast<SystemValue>(static_cast<uint32_t>(SystemValue::PointIndices) +
                                                           primitives_.outputVertices - 1);
        }
        Inst* standIn =
            module_.addGlobal(parameter->name, module_.arrayType(type->element, port.copies), AddressSpace::Output);
        meshPorts_[standIn] = outputs_.add(std::move(port));
        meshGlobals_[type] = standIn;
        if (type->is(TypeKind::Array)) argument.global = standIn;
        return true;
    }

    void describeVarying(Argument& argument, bool isPatchFunction) {
        const Inst* parameter = argument.parameter;
        const Type* type = valueTypeOf(parameter);
        if (const uint32_t vertices = streamVertices(type)) {
            primitives_.outputVertices = vertices;
            Port port = pattern(parameter, type->element, false);
            const auto number = Scalar::ofInteger(ScalarKind::UInt32, static_cast<int64_t>(streams_.size()));
            if (!streams_.empty()) port.annotations.push_back({ir::Mark::Stream, {{number, {}}}});
            streams_.push_back({type, parameter->name, outputs_.add(std::move(port))});
        } else if (isPatch(type) || (stage_ == Stage::Geometry && type->is(TypeKind::Array))) {
            argument.vertices = lengthOf(type);
            primitives_.inputVertices = argument.vertices;
            argument.readsOutputs =
                stage_ == Stage::Hull && type->is(OpaqueKind::OutputPatch) && controlPoints_ != nullptr;
            if (argument.readsOutputs) return;
            Port port = pattern(parameter, type->element, false);
            port.copies = argument.vertices;
            // A hull shader and its patch function take the same patch.
            if (!isPatchFunction || patchInput_ == nullptr || patchInput_->type != type->element)
                patchInput_ = inputs_.add(std::move(port));
            argument.input = patchInput_;
        } else {
            if (parameter->direction != Direction::Out)
                argument.input = inputs_.add(pattern(parameter, type, stage_ == Stage::Domain));
            if (parameter->direction != Direction::Out && parameter->direction != Direction::InOut) return;
            Port port = pattern(parameter, type, isPatchFunction);
            if (stage_ == Stage::Hull && !isPatchFunction) port.copies = outputControlPoints();
            argument.output = outputs_.add(std::move(port));
        }
    }

    Inst* valueOf(Builder& builder, const Argument& argument) {
        const Type* type = valueTypeOf(argument.parameter);
        if (argument.global != nullptr) return builder.load(argument.address(builder));
        if (argument.vertices == 0) {
            return argument.input != nullptr ? inputs_.read(builder, *argument.input) : module_.undefined(type);
        }
        std::vector<Inst*> vertices;
        for (uint32_t index = 0; index < argument.vertices; ++index) {
            Inst* copy = module_.intConstant(index);
            vertices.push_back(argument.readsOutputs ? outputs_.read(builder, *controlPoints_, copy)
                                                     : inputs_.read(builder, *argument.input, copy));
        }
        return builder.emit(Op::Construct, type, vertices);
    }

    Inst* call(Builder& builder, const Signature& signature, Inst* copy) {
        std::vector<Inst*> values;
        for (const Argument& argument : signature.arguments) {
            const Inst* parameter = argument.parameter;
            if (parameter->direction == Direction::In) {
                values.push_back(valueOf(builder, argument));
            } else if (argument.global != nullptr) {
                values.push_back(argument.address(builder));
            } else if (argument.input == nullptr && !argument.readsOutputs) {
                values.push_back(builder.variable(parameter->type->element, parameter->name));
            } else {
                values.push_back(builder.variableWith(valueOf(builder, argument), parameter->name));
            }
        }
        Inst* result = builder.call(signature.function, values);
        for (size_t index = 0; index < values.size(); ++index) {
            if (const Port* port = signature.arguments[index].output)
                outputs_.write(builder, *port, builder.load(values[index]), copy);
        }
        if (signature.result != nullptr) outputs_.write(builder, *signature.result, result, copy);
        return result;
    }

    void lowerStreamsAndMeshes(Function* wrapper) {
        if (streams_.empty() && meshPorts_.empty()) return;
        // The same helper may serve another entry point, with other outputs.
        opt::inlineCalls(module_, wrapper, [&](const Inst* call) {
            const ir::Insts arguments = call->operands();
            return call->callee->body != nullptr &&
                   std::any_of(arguments.begin(), arguments.end(), [&](Inst* argument) {
                       const Type* type =
                           argument->type->is(TypeKind::Pointer) ? argument->type->element : argument->type;
                       const Inst* root = ir::rootOf(argument);
                       return streamVertices(type) != 0 || isMeshOutput(type) || meshPorts_.count(root) != 0 ||
                              (root->op == Op::BufferElement && isMeshOutput(root->operand(0)->type));
                   });
        });
        for (Inst* inst : ir::allInsts(wrapper->body)) {
            Builder builder(module_, inst);
            if (inst->op == Op::StreamAppend || inst->op == Op::StreamRestart) lowerStreamUse(builder, inst);
            if (inst->op == Op::BufferElement && isMeshOutput(inst->operand(0)->type)) {
                inst->replaceWith(builder.elementAddress(meshGlobals_.at(inst->operand(0)->type), inst->operand(1)));
            }
        }
        propagateAddressSpaces(module_, wrapper);
        for (Inst* inst : ir::allInsts(wrapper->body)) {
            const bool isAccess = inst->op == Op::Load || inst->op == Op::Store;
            if (isAccess && meshPorts_.count(ir::rootOf(inst->operand(0))) != 0) lowerMeshAccess(inst);
        }
    }

    /// A stream is told by its type, or among several of one type by the name of its variable.
    void lowerStreamUse(Builder& builder, Inst* use) {
        Inst* value = use->operand(0);
        const Name name = (value->op == Op::Load ? ir::rootOf(value->operand(0)) : value)->name;
        const auto hasType = [&](const Stream& stream) { return stream.type == value->type; };
        const bool isOnly = std::count_if(streams_.begin(), streams_.end(), hasType) == 1;
        const auto found = std::find_if(streams_.begin(), streams_.end(), [&](const Stream& stream) {
            return hasType(stream) && (isOnly || stream.name == name);
        });
        if (found == streams_.end()) return void(diagnostics_.report(use->range, diag::streamNotKnown));
        if (use->op == Op::StreamAppend) outputs_.write(builder, *found->port, use->operand(1));
        Inst* number = module_.intConstant(found - streams_.begin());
        module_.setOperands(use, ir::Insts(&number, streams_.size() > 1 ? 1 : 0));
    }

    void lowerMeshAccess(Inst* access) {
        std::vector<Inst*> steps;
        Inst* root = access->operand(0);
        for (; root->op != Op::Global; root = root->operand(0)) steps.insert(steps.begin(), root);
        Builder builder(module_, access);
        const Port* port = meshPorts_.at(root);
        if (steps.empty()) return lowerWholeMeshAccess(builder, access, *port);
        Inst* copy = steps[0]->operand(1);
        size_t depth = 1;
        for (; depth < steps.size() && !port->parts.empty() && !port->type->is(TypeKind::Matrix); ++depth) {
            const Inst* step = steps[depth];
            const std::optional<int64_t> index =
                step->op == Op::FieldAddress ? step->immediate : ir::constantInteger(step->operand(1));
            if (!index || static_cast<size_t>(*index) >= port->parts.size()) break;
            port = port->parts[static_cast<size_t>(*index)];
        }
        if (depth == steps.size()) {
            if (access->op == Op::Load) return access->replaceWith(outputs_.read(builder, *port, copy));
            outputs_.write(builder, *port, access->operand(1), copy);
            return access->remove();
        }
        if (access->op == Op::Store && layout::innermostElement(port->type)->is(TypeKind::Matrix) &&
            !port->parts.empty() && !infoOf(module_.target).has(TargetInfo::writesMeshElementsWhole)) {
            storeInMatrices(builder, *port, ir::Insts(steps).subspan(depth), access->operand(1), copy);
            return access->remove();
        }
        // A part of a leaf. It is reached in place where the Global has the leaf's type, and else through a copy.
        const bool isInverted = outputs_.isInverted(*port);
        const bool isInPlace = port->global != nullptr && port->global->type->element->element == port->type &&
                               (!isInverted || access->op == Op::Store);
        Inst* whole = isInPlace ? builder.elementAddress(port->global, copy)
                                : builder.variableWith(outputs_.read(builder, *port, copy));
        Inst* address = whole;
        for (; depth < steps.size(); ++depth) {
            address = steps[depth]->op == Op::FieldAddress
                          ? builder.fieldAddress(address, static_cast<size_t>(steps[depth]->immediate))
                          : builder.elementAddress(address, steps[depth]->operand(1));
        }
        access->setOperand(0, address);
        if (isInPlace && isInverted) {
            Inst* sign = builder.element(signsOfInversion(builder), steps.back()->operand(1));
            access->setOperand(1, builder.multiply(access->operand(1), sign));
        }
        if (isInPlace || access->op == Op::Load) return;
        Builder behind = after(module_, access);
        outputs_.write(behind, *port, behind.load(whole), copy);
    }

    /// Writes a part of a matrix, or of an array of them, without reading the rest, which Vulkan forbids.
    void storeInMatrices(Builder& builder, const Port& port, ir::Insts steps, Inst* value, Inst* copy) {
        if (steps.empty()) return outputs_.write(builder, port, value, copy);
        Inst* index = steps[0]->operand(1);
        if (port.type->is(TypeKind::Array)) {
            for (size_t at = 0; at < port.parts.size(); ++at) {
                Inst* isHere = builder.binary(Op::Equal, index, module_.number(index->type, static_cast<double>(at)));
                Builder inner = builder.at(builder.makeIf(isHere)->regions[0]);
                storeInMatrices(inner, *port.parts[at], steps.subspan(1), value, copy);
            }
            return;
        }
        Inst* lines = builder.elementAddress(port.parts[0]->global, copy);
        const auto store = [&](Inst* column, Inst* scalar) {
            Inst* line = builder.elementAddress(lines, port.isByColumn ? column : index);
            Inst* address = builder.elementAddress(line, port.isByColumn ? index : column);
            builder.store(address, builder.convert(scalar, address->type->element->scalar));
        };
        if (steps.size() > 1) return store(steps[1]->operand(1), value);
        for (uint32_t column = 0; column < port.type->columns; ++column)
            store(module_.intConstant(column), builder.part(value, column));
    }

    void lowerWholeMeshAccess(Builder& builder, Inst* access, const Port& port) {
        std::vector<Inst*> elements;
        for (uint32_t index = 0; index < access->operand(0)->type->element->count; ++index) {
            Inst* copy = module_.intConstant(index);
            if (access->op == Op::Load) elements.push_back(outputs_.read(builder, port, copy));
            if (access->op == Op::Store) outputs_.write(builder, port, builder.part(access->operand(1), index), copy);
        }
        if (access->op == Op::Load) return access->replaceWith(builder.construct(access->type, elements));
        access->remove();
    }

    ir::Module& module_;
    Function* entry_;
    Stage stage_;
    SystemGlobals& system_;
    Diagnostics& diagnostics_;
    PortSet inputs_;
    PortSet outputs_;
    Primitives primitives_;
    Port* patchInput_ = nullptr;
    Port* controlPoints_ = nullptr;
    std::vector<Stream> streams_;
    HashMap<const Type*, Inst*> meshGlobals_;
    HashMap<const Inst*, Port*> meshPorts_;
};

void lowerPatchesAndSystemValues(ir::Module& module, SystemGlobals& system, Diagnostics& diagnostics) {
    for (Function* function : definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            Builder builder(module, inst);
            if (inst->op == Op::BufferElement && isPatch(inst->operand(0)->type)) {
                Inst* patch = builder.variableWith(inst->operand(0));
                inst->replaceWith(builder.emit(Op::ElementAddress, inst->type, {patch, inst->operand(1)}));
            }
            if (inst->op != Op::SystemValue) continue;
            const SystemValue value = findSystemValue(inst->name.text());
            if (value == SystemValue::None) {
                diagnostics.report(inst->range, diag::unknownSystemValue, inst->name);
            } else {
                inst->replaceWith(reshape(builder, system.read(builder, value), inst->type));
            }
        }
        propagateAddressSpaces(module, function);
    }
    TypeMap arrays(module, [&](const Type* type) {
        return isPatch(type) ? module.arrayType(type->element, lengthOf(type)) : nullptr;
    });
    arrays.applyToModule();
}

}  // namespace

void lowerVaryings(ir::Module& module, const VaryingOptions& options, Diagnostics& diagnostics) {
    SystemGlobals system(module, options);
    for (Function*& root : module.roots) {
        if (root->stage) EntryPointWrapper(module, root, options, system, diagnostics).run(root);
    }
    if (diagnostics.hasErrors()) return;
    lowerPatchesAndSystemValues(module, system, diagnostics);
    // Calls may now pass pointers into payloads.
    specializePointerArguments(module, PointerArguments::ByAddressSpace);
    for (Function* root : module.roots) {
        if (root->stage) opt::simplify(module, root);
    }
}

}  // namespace slanglens::legalize
