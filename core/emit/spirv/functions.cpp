// Functions and their control flow. The IR's regions are already SPIR-V's structured constructs.
#include <algorithm>

#include "base/diagnostics/legalize.h"
#include "emit/spirv/body.h"
#include "emit/spirv/debug_information.h"
#include "legalize/stage_objects.h"

namespace slanglens::emit::spirv {
namespace {

using ir::Inst;
using ir::Op;
using ir::TypeKind;

/// An index that is computed by it from one that is not uniform is not uniform either.
bool passesOnNonUniform(Op op) {
    return isFunction(op) ? op == Op::Abs || op == Op::Sign || op == Op::Min || op == Op::Max : isComputation(op);
}

bool isContractible(const Inst* inst) {
    const Op op = inst->op;
    return inst->type->hasFloats() &&
           ((isArithmetic(op) && op != Op::Negate) || op == Op::Fma || op == Op::Dot || op == Op::MatrixMultiply);
}

uint32_t selectionControl(const Inst* inst) {
    if (inst->has(AttributeKind::Flatten)) return spv::SelectionControlFlattenMask;
    return inst->has(AttributeKind::Branch) ? spv::SelectionControlDontFlattenMask : spv::SelectionControlMaskNone;
}

uint32_t loopControl(const Inst* loop) {
    if (loop->has(AttributeKind::Unroll)) return spv::LoopControlUnrollMask;
    return loop->has(AttributeKind::Loop) ? spv::LoopControlDontUnrollMask : spv::LoopControlMaskNone;
}

class FunctionWriter {
public:
    FunctionWriter(Context& context, const ir::Function* function) : body_(context), function_(function) {}

    Needs run() {
        body_.source = function_->range;
        try {
            write();
        } catch (const Inexpressible& failure) {
            body_.context.diagnostics.report(body_.source, diag::notInSpirv, failure.what);
        }
        return std::move(body_.needs);
    }

private:
    struct Labels {
        Id merge = 0;
        Id next = 0;
    };

    void write() {
        Instructions head = writeSignature();
        if (function_->body != nullptr) {
            head.add(spv::OpLabel, {body_.binary.newId()}, function_->range);
            if (body_.context.debug != nullptr) body_.context.debug->beginFunction(body_, function_);
            if (isInterlocked()) beginInterlock();
            writeRegion(function_->body);
            body_.source = function_->range;
            if (body_.isOpen() && function_->result->is(TypeKind::Void)) writeReturn({});
            if (body_.isOpen()) body_.endBlock(spv::OpUnreachable);
        }
        Instructions& section =
            body_.binary.section(function_->body != nullptr ? Section::Definitions : Section::Declarations);
        section.append(head);
        section.append(body_.variables);
        section.append(body_.code);
        section.add(spv::OpFunctionEnd, {}, function_->range);
    }

    bool isInterlocked() const {
        return function_->stage == Stage::Fragment && legalize::hasOrderedResource(body_.context.module);
    }

    void beginInterlock() {
        body_.binary.requireCapability(spv::CapabilityFragmentShaderPixelInterlockEXT);
        body_.needs.executionModes.insert(Words{spv::ExecutionModePixelInterlockOrderedEXT});
        body_.add(spv::OpBeginInvocationInterlockEXT, {});
    }

    void writeReturn(const Words& result) {
        if (isInterlocked()) body_.add(spv::OpEndInvocationInterlockEXT, {});
        body_.endBlock(result.empty() ? spv::OpReturn : spv::OpReturnValue, result);
    }

    Instructions writeSignature() {
        Binary& binary = body_.binary;
        Words signature{body_.types.of(function_->result)};
        for (const Inst* parameter : function_->parameters) signature.push_back(body_.types.of(parameter->type));
        const Id id = body_.context.functions.at(function_);
        const bool staysCalled = function_->has(AttributeKind::NoInline);
        Instructions head;
        head.add(spv::OpFunction,
                 {signature[0], id, staysCalled ? spv::FunctionControlDontInlineMask : spv::FunctionControlMaskNone,
                  binary.intern(spv::OpTypeFunction, signature)},
                 function_->range);
        binary.name(id, function_->name.text());
        for (const Inst* parameter : function_->parameters) {
            const Value value = body_.plain(binary.newId(), parameter->type);
            head.add(spv::OpFunctionParameter, {body_.types.of(parameter->type), value.id}, parameter->range);
            binary.name(value.id, parameter->name.text());
            decorateAliasing(value.id, parameter->type);
            body_.define(parameter, value);
        }
        return head;
    }

    void decorateAliasing(Id parameter, const ir::Type* type) {
        if (isDevicePointers(type)) {
            body_.binary.decorate(parameter, spv::DecorationAliased);
        } else if (type->is(TypeKind::Pointer) && isDevicePointers(type->element)) {
            body_.binary.decorate(parameter, spv::DecorationAliasedPointer);
        }
    }

    void writeRegion(const ir::Region* region) {
        for (const Inst* inst : *region) {
            if (!body_.isOpen()) return;
            if (inst->op == Op::Describe) {
                if (body_.context.debug != nullptr) body_.context.debug->describeValue(body_, inst);
                continue;
            }
            if (inst->range.valid()) body_.source = inst->range;
            if (classOf(inst->op) == ir::OpClass::Control) {
                writeControl(inst);
                continue;
            }
            const Id firstNew = body_.binary.bound();
            Value value = writeValue(inst);
            if (inst->type->is(TypeKind::Scalar)) value.isNonUniform = isNonUniform(inst);
            body_.define(inst, value);
            if (body_.context.debug != nullptr) body_.context.debug->describeLocal(body_, inst, value.id);
            if (value.id < firstNew) continue;
            body_.binary.name(value.id, inst->name.text());
            if (isContractible(inst) && (body_.context.options.precise || inst->has(Modifier::Precise)))
                body_.binary.decorate(value.id, spv::DecorationNoContraction);
        }
    }

    bool isNonUniform(const Inst* inst) {
        if (inst->op == Op::NonUniform) return true;
        const ir::Insts operands = inst->operands();
        return passesOnNonUniform(inst->op) && std::any_of(operands.begin(), operands.end(), [&](const Inst* operand) {
                   return operand->parent != nullptr && body_.value(operand).isNonUniform;
               });
    }

    Value writeValue(const Inst* inst) {
        using enum ir::OpClass;
        const auto plain = [&](Id id) { return body_.plain(id, inst->type); };
        switch (classOf(inst->op)) {
        case Marker: return body_.value(inst->operand(0));
        case Memory:
        case Buffer: return writeMemory(body_, inst);
        case Texture: return writeImage(body_, inst);
        case Assembly: return writeInlineAssembly(body_, inst);
        case Aggregate: return plain(writeAggregate(body_, inst));
        case Operator:
        case Selection:
        case Conversion:
        case Mathematics:
        case Composite: return plain(writeArithmetic(body_, inst));
        case Atomic: return plain(writeAtomic(body_, inst));
        case Barrier:
        case Wave:
        case ScreenDerivative:
        case Stage: return plain(writeGroup(body_, inst));
        case Call: return plain(writeCall(inst));
        case Template: throw Inexpressible{fmt::format("the target code \"{}\"", inst->name)};
        case Constant:
        case Control: break;
        }
        throw InternalError(fmt::format("{} is not a value in a function", opName(inst->op)), inst->range);
    }

    Id writeCall(const Inst* inst) {
        Words operands = body_.ids(inst->operands());
        operands.insert(operands.begin(), body_.context.functions.at(inst->callee));
        return body_.emit(spv::OpFunctionCall, inst->type, operands);
    }

    void writeControl(const Inst* inst) {
        switch (inst->op) {
        case Op::If: return writeIf(inst);
        case Op::Loop: return writeLoop(inst);
        case Op::Switch: return writeSwitch(inst);
        case Op::Break: return branch(labels_.at(inst->target).merge);
        case Op::Continue: return branch(labels_.at(inst->target).next);
        case Op::Return: return writeReturn(body_.ids(inst->operands()));
        case Op::Unreachable: return body_.endBlock(spv::OpUnreachable);
        default: throw InternalError("a Block is left for the SPIR-V writer", inst->range);
        }
    }

    void branch(Id label) {
        reached_.insert(label);
        body_.endBlock(spv::OpBranch, {label});
    }

    void writeBlock(Id label, const ir::Region* region, Id next) {
        body_.beginBlock(label);
        writeRegion(region);
        if (body_.isOpen()) branch(next);
    }

    void beginMerge(Id merge) {
        body_.beginBlock(merge);
        if (!reached_.contains(merge)) body_.endBlock(spv::OpUnreachable);
    }

    /// The label that a branch to the region goes to.
    Id entryOf(const ir::Region* region, Id merge) {
        if (!region->empty()) return body_.binary.newId();
        reached_.insert(merge);
        return merge;
    }

    void writeIf(const Inst* inst) {
        if (inst->regions[0]->empty() && inst->regions[1]->empty()) return;
        const Id condition = body_.id(inst->operand(0));
        const Id merge = body_.binary.newId();
        const Words entries{entryOf(inst->regions[0], merge), entryOf(inst->regions[1], merge)};
        body_.add(spv::OpSelectionMerge, {merge, selectionControl(inst)});
        body_.endBlock(spv::OpBranchConditional, {condition, entries[0], entries[1]});
        for (size_t index = 0; index < entries.size(); ++index) {
            if (entries[index] != merge) writeBlock(entries[index], inst->regions[index], merge);
        }
        beginMerge(merge);
    }

    void writeLoop(const Inst* loop) {
        const Id header = body_.binary.newId();
        const Id first = body_.binary.newId();
        const Labels labels{body_.binary.newId(), body_.binary.newId()};
        labels_[loop] = labels;
        branch(header);
        body_.beginBlock(header);
        body_.add(spv::OpLoopMerge, {labels.merge, labels.next, loopControl(loop)});
        branch(first);
        writeBlock(first, loop->regions[0], labels.next);
        body_.beginBlock(labels.next);
        if (reached_.contains(labels.next)) writeRegion(loop->regions[1]);
        branch(header);
        beginMerge(labels.merge);
    }

    void writeSwitch(const Inst* inst) {
        const Id merge = body_.binary.newId();
        labels_[inst] = {merge};
        const ScalarKind kind = inst->operand(0)->type->scalar;
        Words operands{body_.id(inst->operand(0)), merge};
        Words entries;
        for (const ir::Region* region : inst->regions) {
            entries.push_back(body_.binary.newId());
            if (region->isDefault) operands[1] = entries.back();
            for (const int64_t label : region->labels) {
                const auto bits = static_cast<uint64_t>(Scalar::ofInteger(kind, label).payload);
                operands.push_back(static_cast<uint32_t>(bits));
                if (bitWidth(kind) > 32) operands.push_back(static_cast<uint32_t>(bits >> 32));
                operands.push_back(entries.back());
            }
        }
        if (operands[1] == merge) reached_.insert(merge);
        body_.add(spv::OpSelectionMerge, {merge, selectionControl(inst)});
        body_.endBlock(spv::OpSwitch, operands);
        for (size_t index = 0; index < entries.size(); ++index) {
            const ir::Region* region = inst->regions[index];
            if (region->isDefault || !region->labels.empty()) writeBlock(entries[index], region, merge);
        }
        beginMerge(merge);
    }

    Body body_;
    const ir::Function* function_;
    HashMap<const Inst*, Labels> labels_;
    HashSet<Id> reached_;
};

}  // namespace

Needs writeFunction(Context& context, const ir::Function* function) { return FunctionWriter(context, function).run(); }

}  // namespace slanglens::emit::spirv
