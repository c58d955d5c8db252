// What threads do together: atomics, barriers, waves, quads and derivatives; also streams, discard and printf.
#include "emit/spirv/body.h"

namespace slanglens::emit::spirv {
namespace {

using ir::Inst;
using ir::Op;
using ir::Type;
using ir::TypeKind;

spv::Op byKind(ScalarKind kind, spv::Op real, spv::Op signedInteger, spv::Op unsignedInteger) {
    if (isFloat(kind)) return real;
    return isSignedInteger(kind) ? signedInteger : unsignedInteger;
}

spv::Op atomicOpcode(Op op, ScalarKind kind) {
    switch (op) {
    case Op::AtomicExchange: return spv::OpAtomicExchange;
    case Op::AtomicAdd: return isFloat(kind) ? spv::OpAtomicFAddEXT : spv::OpAtomicIAdd;
    case Op::AtomicSubtract: return isFloat(kind) ? spv::OpAtomicFAddEXT : spv::OpAtomicISub;
    case Op::AtomicMin: return byKind(kind, spv::OpAtomicFMinEXT, spv::OpAtomicSMin, spv::OpAtomicUMin);
    case Op::AtomicMax: return byKind(kind, spv::OpAtomicFMaxEXT, spv::OpAtomicSMax, spv::OpAtomicUMax);
    case Op::AtomicAnd: return spv::OpAtomicAnd;
    case Op::AtomicOr: return spv::OpAtomicOr;
    case Op::AtomicXor: return spv::OpAtomicXor;
    default: throw Inexpressible{fmt::format("the operation {}", ir::opName(op))};
    }
}

void requireAtomics(Binary& binary, Op op, const Type* type) {
    const uint32_t width = bitWidth(type->scalar);
    if (!isFloat(type->scalar)) {
        if (width > 32) binary.requireCapability(spv::CapabilityInt64Atomics);
    } else if (op == Op::AtomicCompareExchange) {
        throw Inexpressible{"an atomic compare-exchange of floats"};
    } else if (type->is(TypeKind::Vector)) {
        binary.requireCapability(requireEntry("Capability", "AtomicFloat16VectorNV").value);
    } else if (isCombiningAtomic(op)) {
        const std::string name =
            fmt::format("AtomicFloat{}{}EXT", width, op == Op::AtomicMin || op == Op::AtomicMax ? "MinMax" : "Add");
        binary.requireCapability(requireEntry("Capability", name).value);
    }
}

spv::Op waveOpcode(ir::WaveOperation operation, ScalarKind kind) {
    const bool isBool = kind == ScalarKind::Bool;
    switch (operation) {
    case ir::WaveOperation::Sum: return isFloat(kind) ? spv::OpGroupNonUniformFAdd : spv::OpGroupNonUniformIAdd;
    case ir::WaveOperation::Product: return isFloat(kind) ? spv::OpGroupNonUniformFMul : spv::OpGroupNonUniformIMul;
    case ir::WaveOperation::Min:
        return byKind(kind, spv::OpGroupNonUniformFMin, spv::OpGroupNonUniformSMin, spv::OpGroupNonUniformUMin);
    case ir::WaveOperation::Max:
        return byKind(kind, spv::OpGroupNonUniformFMax, spv::OpGroupNonUniformSMax, spv::OpGroupNonUniformUMax);
    case ir::WaveOperation::And: return isBool ? spv::OpGroupNonUniformLogicalAnd : spv::OpGroupNonUniformBitwiseAnd;
    case ir::WaveOperation::Or: return isBool ? spv::OpGroupNonUniformLogicalOr : spv::OpGroupNonUniformBitwiseOr;
    case ir::WaveOperation::Xor: break;
    }
    return isBool ? spv::OpGroupNonUniformLogicalXor : spv::OpGroupNonUniformBitwiseXor;
}

void writeBarrier(Body& body, int64_t flags) {
    const bool isDevice = (flags & ir::barrierDeviceMemory) != 0;
    uint32_t semantics = 0;
    if ((flags & ir::barrierGroupMemory) != 0) semantics |= spv::MemorySemanticsWorkgroupMemoryMask;
    if (isDevice) semantics |= spv::MemorySemanticsUniformMemoryMask | spv::MemorySemanticsImageMemoryMask;
    if (semantics != 0) semantics |= spv::MemorySemanticsAcquireReleaseMask;
    const spv::Scope threads = (flags & ir::barrierWave) != 0 ? spv::ScopeSubgroup : spv::ScopeWorkgroup;
    spv::Scope memory = isDevice && threads == spv::ScopeWorkgroup ? spv::ScopeDevice : threads;
    if (semantics == 0) memory = spv::ScopeInvocation;
    Words operands{body.types.uintConstant(memory), body.types.uintConstant(semantics)};
    const bool waits = (flags & ir::barrierSync) != 0;
    if (waits) operands.insert(operands.begin(), body.types.uintConstant(threads));
    if (waits || semantics != 0) body.add(waits ? spv::OpControlBarrier : spv::OpMemoryBarrier, operands);
}

Id writeDerivative(Body& body, const Inst* inst) {
    constexpr std::array alongX{spv::OpDPdx, spv::OpDPdxCoarse, spv::OpDPdxFine};
    constexpr std::array alongY{spv::OpDPdy, spv::OpDPdyCoarse, spv::OpDPdyFine};
    body.needs.derivatives = true;
    const Type* single = body.context.module.withScalar(inst->type, ScalarKind::Float);
    const Id operand = convert(body, body.id(inst->operand(0)), inst->type, ScalarKind::Float);
    const spv::Op opcode = (inst->op == Op::DerivativeX ? alongX : alongY).at(static_cast<size_t>(inst->immediate));
    return convert(body, body.emit(opcode, single, {operand}), single, inst->type->scalar);
}

Id writeWave(Body& body, const Inst* inst) {
    Words operands = body.ids(inst->operands());
    if (operands.size() > 1) operands[1] = convert(body, operands[1], inst->operand(1)->type, ScalarKind::UInt32);
    operands.insert(operands.begin(), body.types.uintConstant(spv::ScopeSubgroup));
    spv::Op opcode = spv::OpNop;
    switch (inst->op) {
    case Op::WaveIsFirstLane: opcode = spv::OpGroupNonUniformElect; break;
    case Op::WaveBallot: opcode = spv::OpGroupNonUniformBallot; break;
    case Op::WaveAllEqual: opcode = spv::OpGroupNonUniformAllEqual; break;
    case Op::WaveReadFirst: opcode = spv::OpGroupNonUniformBroadcastFirst; break;
    case Op::WaveReadLane: opcode = spv::OpGroupNonUniformShuffle; break;
    case Op::QuadReadLane:
        opcode = spv::OpGroupNonUniformQuadBroadcast;
        if (!ir::isConstant(inst->operand(1))) body.binary.requireVersion(5);
        break;
    case Op::QuadSwap:
        opcode = spv::OpGroupNonUniformQuadSwap;
        operands.push_back(body.types.uintConstant(static_cast<uint32_t>(inst->immediate)));
        break;
    default:
        opcode = waveOpcode(static_cast<ir::WaveOperation>(inst->immediate), inst->type->scalar);
        body.binary.requireCapability(spv::CapabilityGroupNonUniformArithmetic);
        operands.insert(operands.begin() + 1,
                        inst->op == Op::WaveReduce ? spv::GroupOperationReduce : spv::GroupOperationExclusiveScan);
        break;
    }
    return body.emit(opcode, inst->type, operands);
}

}  // namespace

Id writeAtomic(Body& body, const Inst* inst) {
    const Type* type = inst->op == Op::AtomicStore ? inst->operand(1)->type : inst->type;
    requireAtomics(body.binary, inst->op, type);
    const Value pointer = body.value(inst->operand(0));
    if (pointer.storage == spv::StorageClassFunction || pointer.storage == spv::StorageClassPrivate) {
        throw Inexpressible{"an atomic operation on a variable that no other thread can see"};
    }
    const Id relaxed = body.types.uintConstant(spv::MemorySemanticsMaskNone);
    const Id scope =
        body.types.uintConstant(pointer.storage == spv::StorageClassWorkgroup ? spv::ScopeWorkgroup : spv::ScopeDevice);
    if (inst->op == Op::AtomicLoad) return body.emit(spv::OpAtomicLoad, type, {pointer.id, scope, relaxed});
    Id value = body.id(inst->operand(1));
    if (inst->op == Op::AtomicStore) {
        body.add(spv::OpAtomicStore, {pointer.id, scope, relaxed, value});
        return 0;
    }
    if (inst->op == Op::AtomicCompareExchange) {
        return body.emit(spv::OpAtomicCompareExchange, type,
                         {pointer.id, scope, relaxed, relaxed, body.id(inst->operand(2)), value});
    }
    if (inst->op == Op::AtomicSubtract && isFloat(type->scalar)) value = body.emit(spv::OpFNegate, type, {value});
    return body.emit(atomicOpcode(inst->op, type->scalar), type, {pointer.id, scope, relaxed, value});
}

Id writeGroup(Body& body, const Inst* inst) {
    switch (inst->op) {
    case Op::Barrier: writeBarrier(body, inst->immediate); return 0;
    case Op::StreamAppend:
        body.add(inst->operandCount() == 0 ? spv::OpEmitVertex : spv::OpEmitStreamVertex, body.ids(inst->operands()));
        return 0;
    case Op::StreamRestart:
        body.add(inst->operandCount() == 0 ? spv::OpEndPrimitive : spv::OpEndStreamPrimitive,
                 body.ids(inst->operands()));
        return 0;
    case Op::Discard:
        if (body.context.options.device.demotes) {
            body.add(spv::OpDemoteToHelperInvocation, {});
        } else {
            body.endBlock(spv::OpKill);
        }
        return 0;
    case Op::Print: {
        Words operands = body.ids(inst->operands());
        operands.insert(operands.begin(), {body.binary.import("NonSemantic.DebugPrintf"), 1});
        return body.emit(spv::OpExtInst, body.context.module.voidType(), operands);
    }
    case Op::WaveLaneIndex:
    case Op::WaveLaneCount:
        body.binary.requireCapability(spv::CapabilityGroupNonUniform);
        return loadBuiltIn(
            body, inst->op == Op::WaveLaneIndex ? spv::BuiltInSubgroupLocalInvocationId : spv::BuiltInSubgroupSize,
            inst->type);
    case Op::DerivativeX:
    case Op::DerivativeY: return writeDerivative(body, inst);
    default:
        if (isWave(inst->op)) return writeWave(body, inst);
        throw Inexpressible{fmt::format("the operation {}", ir::opName(inst->op))};
    }
}

}  // namespace slanglens::emit::spirv
