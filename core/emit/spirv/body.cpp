// Values and blocks of the function that is being written.
#include "emit/spirv/body.h"

#include "emit/spirv/debug_information.h"
#include "layout/program_layout.h"

namespace slanglens::emit::spirv {

using ir::Inst;
using ir::Op;
using ir::Type;
using ir::TypeKind;

Value Body::value(const Inst* inst) {
    if (const auto known = values_.find(inst); known != values_.end()) return known->second;
    if (inst->op == Op::Global) {
        if (!layout::isSpecializationConstant(inst)) return use(context.globals.variable(inst));
        // It is a value in SPIR-V, so its address is that of a copy.
        const Value copy = variable(inst->type->element);
        add(spv::OpStore, {copy.id, types.specializationConstant(inst)});
        return copy;
    }
    if (!ir::isConstant(inst)) throw InternalError(fmt::format("a {} has no SPIR-V id", ir::opName(inst->op)), source);
    const bool isBuiltHere = inst->op != Op::Undefined && holdsDevicePointer(inst->type);
    return plain(isBuiltHere ? constantWithPointers(inst) : types.constant(inst), inst->type);
}

// A device pointer has no constant, not even null.
Id Body::constantWithPointers(const Inst* constant) {
    const Type* type = constant->type;
    if (type->is(TypeKind::Pointer)) {
        if (type->space != ir::AddressSpace::Device) return types.constant(constant);
        return emit(spv::OpConvertUToPtr, type, {types.constant(Scalar::ofInteger(ScalarKind::UInt64, 0))});
    }
    Words parts;
    for (uint32_t index = 0; index < type->partCount(); ++index) {
        if (constant->op == Op::Zero) {
            parts.push_back(id(context.module.zero(type->part(index))));
        } else {
            parts.push_back(id(constant->operand(constant->op == Op::Splat ? 0 : index)));
        }
    }
    return emit(spv::OpCompositeConstruct, type, parts);
}

Words Body::ids(ir::Insts insts) {
    Words words;
    for (const Inst* inst : insts) words.push_back(id(inst));
    return words;
}

Value Body::plain(Id id, const Type* type) {
    Value value{id};
    if (!type->is(TypeKind::Pointer)) return value;
    value.storage = storageClassOf(type->space);
    if (type->space == ir::AddressSpace::Device) value.memory = types.memoryOf(type);
    value.target = types.of(type->element, value.memory);
    return value;
}

Value Body::use(const Value& global) {
    needs.variables.insert(global.id);
    return global;
}

void Body::addLine() {
    if (context.debug != nullptr) return context.debug->addLine(*this);
    const SourceManager* sources = context.options.sources;
    if (!context.options.lineDirectives || sources == nullptr || !source.valid()) return;
    const FileRange range = sources->resolve(source);
    if (!range.valid()) return;
    const SourceFile& file = sources->file(range.file);
    const LineColumn position = file.lineColumn(range.begin);
    const std::pair line{binary.string(file.path()), position.line + 1};
    if (line != line_) code.add(spv::OpLine, {line.first, line.second, position.column + 1}, source);
    line_ = line;
}

void Body::add(uint32_t opcode, const Words& operands) {
    binary.requireOpcode(opcode);
    if (opcode != spv::OpPhi) addLine();
    code.add(opcode, operands, source);
}

Id Body::emit(uint32_t opcode, Id type, const Words& operands) {
    Words all{type, binary.newId()};
    all.insert(all.end(), operands.begin(), operands.end());
    add(opcode, all);
    return all[1];
}

Id Body::extended(uint32_t instruction, Id type, const Words& operands) {
    Words all{binary.import("GLSL.std.450"), instruction};
    all.insert(all.end(), operands.begin(), operands.end());
    return emit(spv::OpExtInst, type, all);
}

Value Body::variable(const Type* type) {
    const Value value{binary.newId(), spv::StorageClassFunction, {}, types.of(type)};
    variables.add(spv::OpVariable, {types.pointer(value.storage, value.target), value.id, value.storage}, source);
    if (isDevicePointers(type)) binary.decorate(value.id, spv::DecorationAliasedPointer);
    return value;
}

void Body::beginBlock(Id label) {
    code.add(spv::OpLabel, {label}, source);
    isOpen_ = true;
    line_ = {0, 0};
    if (context.debug != nullptr) context.debug->beginBlock();
}

void Body::endBlock(uint32_t opcode, const Words& operands) {
    binary.requireOpcode(opcode);
    code.add(opcode, operands, source);
    isOpen_ = false;
}

}  // namespace slanglens::emit::spirv
